"""Whether a source's title, date and link are its own. They are trusted or withheld together."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median
from typing import Any

from rapidfuzz import fuzz

from mega_brain_dagster.core.records import Chunk, Source
from mega_brain_dagster.core.text import bare_words, words
from mega_brain_dagster.language import nicknames
from mega_brain_dagster.sources.labels import WORDS, Likeness, read_label
from mega_brain_dagster.sources.metadata import UNCLEAR_DATE
from mega_brain_dagster.sources.notes import how_to_settle
from mega_brain_dagster.sources.times import clock

DESCRIPTION = {"title": "title", "date": "date", "link": "url"}
"""The keys of an entry in `config/sources.yaml` that describe a source, and the field that each one sets."""

_SLACK_SHARE, _LEAST_SLACK = 0.1, 45
_WORDS_PER_SECOND = 2
_FEWEST_TIMES, _MANY_TIMES = 4, 20
_GUEST_SHARE = 0.15
_NEAR_SPELLING = 75


def with_trusted_description(source: Source, entry: Mapping[str, Any]) -> Source:
    """Return the source without a title, date and link that seem another recording's, and with the user's own.

    `entry` is the file's entry in `config/sources.yaml`. What it gives always stands.
    """
    if source.title or source.date or source.url:
        other_guest = _other_guest(source)
        doubt = other_guest or _other_duration(source)
        if doubt or source.url:
            source = replace(source, chunks=_without_heading(source.chunks, source.title))
        if doubt:
            warnings = (*source.warnings, *withholding(doubt, entry))
            guests = () if other_guest else source.guests
            source = replace(source, title=None, date=None, url=None, guests=guests, warnings=warnings)
    if "date" in entry:
        source = replace(source, warnings=tuple(w for w in source.warnings if not w.startswith(UNCLEAR_DATE)))
    settled: dict[str, Any] = {name: entry[key] or None for key, name in DESCRIPTION.items() if key in entry}
    return replace(source, **settled, host=entry.get("host") or source.host) if entry else source


def withholding(doubt: str, settled: Collection[str]) -> list[str]:
    """Return the warning for a withheld description, or none if the user has settled all three of its keys."""
    if not (keys := [key for key in DESCRIPTION if key not in settled]):
        return []
    remedy = how_to_settle(dict.fromkeys(keys, ""))
    return [f"{doubt}, so the title, date and link that it declares are withheld. {remedy}"]


def _without_heading(chunks: Sequence[Chunk], title: str | None) -> tuple[Chunk, ...]:
    """Take the title out of each chunk's headings, where it would outlive being withheld."""
    kept = {
        heading: " > ".join(name for name in heading.split(" > ") if bare_words(name) != bare_words(title or ""))
        or None
        for heading in {chunk.heading for chunk in chunks}
        if heading
    }
    if all(heading == rest for heading, rest in kept.items()):
        return tuple(chunks)
    return tuple(chunk._replace(heading=kept.get(chunk.heading or "")) for chunk in chunks)


def _other_duration(source: Source) -> str | None:
    """Return the doubt if the transcript runs past its declared duration, or stops well before it."""
    if not source.durations:
        return None
    times = sorted({chunk.start_seconds for chunk in source.chunks if chunk.start_seconds is not None})
    if not times:
        return None
    # The last turn takes as long as its words need, or as long as turns usually do.
    said = sum(chunk.text.count(" ") + 1 for chunk in source.chunks if chunk.start_seconds == times[-1])
    end = times[-1] + max(said / _WORDS_PER_SECOND, median([b - a for a, b in pairwise(times)] or [0]))
    for duration in source.durations:
        slack = max(_LEAST_SLACK, _SLACK_SHARE * duration)
        is_excerpt = len(times) < (_MANY_TIMES if times[0] > slack else _FEWEST_TIMES)
        if times[-1] <= duration + slack and (is_excerpt or end >= duration - slack):
            return None
    return f"Its duration is given as {clock(source.durations[0])}, but its last time is {clock(times[-1])}"


def _other_guest(source: Source) -> str | None:
    """Return the doubt if no declared guest speaks, and those who do speak are all known to be others."""
    guests = [guest for guest in source.guests if _is_name(guest)]
    if not guests:
        return None
    spoken: Counter[str | None] = Counter()
    for chunk in source.chunks:
        spoken[chunk.speaker] += len(chunk.text)
    if any(_may_be(label, guest) for label in spoken if label for guest in source.guests):
        return None
    named = [label for label, _ in spoken.most_common() if label and _is_name(label)]
    if sum(size for label, size in spoken.items() if label not in named) > _GUEST_SHARE * spoken.total():
        return None
    # A guest who is introduced in full may go by a pet name that no list has.
    opening = bare_words(" ".join(chunk.text for chunk in source.chunks[:10]))
    if any(bare_words(guest) in opening for guest in guests) and " " not in named[0]:
        return None
    return f"Its guest is given as {guests[0]}, but the speakers are {', '.join(named[:3])}"


def _is_name(text: str) -> bool:
    """Tell a person's name from a placeholder, a job, and a word such as "Various"."""
    name, likeness = read_label(text)
    return likeness == Likeness.PERSON or (likeness == Likeness.NAME_SHAPED and " " in name)


def _may_be(label: str, guest: str) -> bool:
    """Tell whether a label can stand for the guest: by initials, by its one name, or by two names in common."""
    small = WORDS["particles"] | WORDS["honorifics"]
    ours, theirs = ([w for w in words(name) if w not in small] for name in (label, guest))
    if not (ours and theirs) or "".join(ours) in ("".join(theirs), "".join(word[0] for word in theirs)):
        return True
    shared = sum(any(_same_name(one, other) for other in theirs) for one in ours)
    return shared >= min(2, len(ours), len(theirs))


def _same_name(one: str, other: str) -> bool:
    if one.startswith(other) or other.startswith(one) or fuzz.ratio(one, other) >= _NEAR_SPELLING:
        return True
    return other in nicknames().get(one, ())
