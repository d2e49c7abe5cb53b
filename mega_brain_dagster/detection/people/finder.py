"""The people of a source: its speakers, those whom it declares, and those named in its text."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from mega_brain_dagster.core.records import Mention, Speaker
from mega_brain_dagster.core.text import fold
from mega_brain_dagster.detection.names.forms import format_person, is_placeholder, person_key
from mega_brain_dagster.detection.people.cues import Cues, cues_for, word_lists
from mega_brain_dagster.detection.people.hosts import speaker_parts
from mega_brain_dagster.detection.people.name_index import NameIndex
from mega_brain_dagster.detection.people.scan import Candidate, candidates, likely_people, listed_names
from mega_brain_dagster.detection.people.speakers import name_in_label
from mega_brain_dagster.detection.people.words import Word
from mega_brain_dagster.detection.source_text import SourceText

_CLEARLY_A_THING = -4


@dataclass(frozen=True, slots=True)
class People:
    mentions: list[Mention]
    speakers: list[Speaker]


class _Place(NamedTuple):
    start: int
    end: int
    name: str


def find_people(source: SourceText, *, guests: Sequence[str] = (), known: Sequence[str] = ()) -> People:
    """Find the people of one source. `guests` are those of its front matter; `known` names are always people."""
    cues, known = cues_for(source.folded), tuple(known)
    labels = {
        label: _label_name(label, cues, known)
        for label in dict.fromkeys(chunk.speaker for chunk in source.chunks)
        if label is not None
    }
    declared = list(_declared(source, guests))
    present = {*filter(None, labels.values()), *(format_person(name) for _, name in declared)}
    found = candidates(source, cues)
    people = likely_people(found, source)
    full = _full_names(source, found, people, present, known)
    index = NameIndex(present, {place.name for place in full})

    said_by = (
        _speakers_of_names(source, full, index) if any(name and " " not in name for name in labels.values()) else {}
    )
    names = {label: name and _speaker_name(label, name, index, said_by, present) for label, name in labels.items()}
    mentions = [
        _mention(position, 0, 0, name, chunk.speaker, "speaker")
        for position, chunk in enumerate(source.chunks)
        if chunk.speaker is not None and (name := names[chunk.speaker])
    ]
    mentions += _declared_mentions(declared, index)
    placed = [(start, end, index.fullest(name), "named") for start, end, name in full]
    by_first_name = {fold(name): names[label] or name for label, name in labels.items() if name and " " not in name}
    placed += _lone_names(source, found, people, full, index, by_first_name)
    mentions += [
        _mention(*source.locate(start, end), name, source.text[start:end], how) for start, end, name, how in placed
    ]

    persons = {label: name or label for label, name in names.items()}
    invited = {_declared_name(guest, index) for guest in guests if source.chunks and not is_placeholder(guest)}
    parts = speaker_parts(source.chunks, persons, invited) if persons else {}
    return People(sorted(mentions), [Speaker(label, name, parts.get(persons[label])) for label, name in names.items()])


def _mention(chunk: int, start: int, end: int, name: str, surface: str, how: str) -> Mention:
    return Mention(chunk, start, end, "person", name, surface, how, 1.0)


@lru_cache(4)
def _known_forms(known: tuple[str, ...]) -> tuple[tuple[str, ...], frozenset[str]]:
    """The listed names as they are searched for, and their keys."""
    shown = {format_person(name) for name in known} - {""}
    return tuple(sorted(shown)), frozenset(map(person_key, shown))


def _label_name(label: str, cues: Cues, known: tuple[str, ...]) -> str | None:
    return format_person(label) if person_key(label) in _known_forms(known)[1] else name_in_label(label, cues)


def _declared(source: SourceText, guests: Sequence[str]) -> Iterator[tuple[int, str]]:
    for position, chunk in enumerate(source.chunks):
        for name in chunk.people if position else (*guests, *chunk.people):
            if not is_placeholder(name):
                yield position, name


def _declared_name(name: str, index: NameIndex) -> str:
    shown = format_person(name)
    matches = [] if " " in shown else [other for other in index.matches(fold(shown)) if index.is_present(other)]
    return matches[0] if len(matches) == 1 else index.fullest(shown)


def _declared_mentions(declared: Sequence[tuple[int, str]], index: NameIndex) -> list[Mention]:
    resolved = {name: _declared_name(name, index) for name in {name for _, name in declared}}
    once = {(position, resolved[name]): name for position, name in declared}
    return [_mention(position, 0, 0, name, surface, "declared") for (position, name), surface in once.items()]


def _full_names(
    source: SourceText,
    found: Sequence[Candidate],
    people: set[tuple[Word, ...]],
    present: set[str],
    known: tuple[str, ...],
) -> list[_Place]:
    """The places that need no resolving, in order. Of two that overlap, the earlier and then the longer stays."""
    searched = (_known_forms(known)[0], tuple(sorted(name for name in present if " " in name)))
    places = [_Place(*place) for names in searched for place in listed_names(source, names)]
    places += [
        _Place(start, end, source.text[start:end])
        for start, end, words, _, _ in found
        if len(words) > 1 and words in people
    ]
    kept: list[_Place] = []
    for place in sorted(places, key=lambda place: (place.start, -place.end)):
        if not kept or place.start >= kept[-1].end:
            kept.append(place)
    return kept


def _speakers_of_names(source: SourceText, full: Sequence[_Place], index: NameIndex) -> dict[str, set[str | None]]:
    """For each full name, the labels of those who say it. None stands for a speaker who introduces themselves."""
    said_by: defaultdict[str, set[str | None]] = defaultdict(set)
    for start, end, name in full:
        introduced = source.folded.endswith(word_lists().introductions, 0, start - 1)
        said_by[index.fullest(name)].add(None if introduced else source.chunks[source.locate(start, end)[0]].speaker)
    return said_by


def _speaker_name(
    label: str, name: str, index: NameIndex, said_by: Mapping[str, set[str | None]], present: set[str]
) -> str:
    """A speaker who goes by one name gets the only full name that fits, unless no one else says that name."""
    matches = () if " " in name else index.matches(fold(name))
    # "Kevin Martin" is two people where Kevin and Martin both speak.
    apart = [other for other in matches if not present.issuperset(other.split())]
    fitting = [other for other in apart if index.is_present(other)] or apart
    if len(fitting) == 1 and (index.is_present(fitting[0]) or said_by[fitting[0]] != {label}):
        return fitting[0]
    return index.fullest(name)


def _lone_names(
    source: SourceText,
    found: Sequence[Candidate],
    people: set[tuple[Word, ...]],
    full: Sequence[_Place],
    index: NameIndex,
    speakers: Mapping[str, str],
) -> Iterator[tuple[int, int, str, str]]:
    taken = iter(full)
    place = next(taken, None)
    for start, end, words, shape, context in found:
        while place and place.end <= start:
            place = next(taken, None)
        if len(words) > 1 or (place and place.start < end):
            continue
        word = words[0].folded
        matches = {speakers[word]} if word in speakers else index.matches(word)
        if matches and (context <= _CLEARLY_A_THING or shape < 0):
            continue
        if len(matches) == 1:
            yield start, end, next(iter(matches)), "named"
        elif matches or words in people:
            yield start, end, format_person(source.text[start:end]), "unresolved"
