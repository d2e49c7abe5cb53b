"""Versions of one text: which sources they are, which is the newest, and what each older one has of its own."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from mega_brain_dagster.core.text import fold
from mega_brain_dagster.language.figures import without_figures
from mega_brain_dagster.registry.alignment import Counterpart, counterparts

_SHORT_WORDS = 100
_EARLIER = "old|older|previous|draft|archived?|outdated|antig[ao]s?|anterior|rascunho"
_LATER = "new|newer|final|updated|revised|latest|current|nov[ao]|atual|atualizad[ao]|revisad[ao]"
_MARK = re.compile(
    rf"""(?<![a-z0-9])(?:
        (?:v|ver|version|versao|rev|revision|revisao)[ ._-]?(?P<number>\d{{1,4}}(?:\.\d{{1,4}})*)
        | \((?P<copy>\d{{1,2}})\)
        | (?P<earlier>{_EARLIER}) | (?P<later>{_LATER}) | copy|copia
    )(?![a-z0-9])""",
    re.VERBOSE,
)
_MONTHS = (
    *("jan(?:uary|eiro)?", "feb(?:ruary)?|fev(?:ereiro)?", "mar(?:ch|co)?", "apr(?:il)?|abr(?:il)?", "may|maio?"),
    *("jun(?:e|ho)?", "jul(?:y|ho)?", "aug(?:ust)?|ago(?:sto)?", "sep(?:t|tember)?|set(?:embro)?"),
    *("oct(?:ober)?|out(?:ubro)?", "nov(?:ember|embro)?", "dec(?:ember)?|dez(?:embro)?"),
)
# A year, with what a name may say before it: a month, a quarter, or two numbers. Or with a month and day after it.
_DATE = re.compile(
    rf"""(?:(?<![a-z0-9])(?:(?P<name>{"|".join(_MONTHS)})(?:[ _-]de)?|[qt](?P<quarter>[1-4]))[ ._-]?
        | (?<!\d)(?P<one>[0-3]?\d)[._-](?P<other>[0-3]?\d)[._-])?
    (?<!\d)(?P<year>(?:19|20)\d\d)
    (?:[-_.]?(?P<month>0[1-9]|1[0-2])(?:[-_.]?(?P<day>[0-3]\d))?|[ _-]?[qt](?P<quarter_after>[1-4]))?(?!\d)""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Candidate:
    """A source of prose that may be a version of another."""

    key: int
    path: str
    title: str | None
    date: str | None
    declared_id: str | None
    word_count: int
    has_turns: bool
    """Whether it has speakers or times."""

    @property
    def is_short(self) -> bool:
        """Whether it has too few fingerprints to show that it is a version of another."""
        return self.word_count < _SHORT_WORDS

    @cached_property
    def name(self) -> str:
        """What its versions are called too: its declared id, or its path without suffix, dates and version marks."""
        return self.declared_id or " ".join(re.findall(r"[^\W_]+", _MARK.sub(" ", _DATE.sub(" ", self._stem))))

    @cached_property
    def named_day(self) -> tuple[int, ...]:
        """The date or year in its path, else in its title. Empty if there is none."""
        return _day_in(self.path) or _day_in(self.title)

    @cached_property
    def day(self) -> tuple[int, ...]:
        """Its declared date, else the one that it is named after."""
        return _day_in(self.date) or self.named_day

    @cached_property
    def edition(self) -> tuple[tuple[int, ...], int, int]:
        """What its path or title says: the version number, whether it is called old or new, and the copy number."""
        marks = [*_MARK.finditer(fold(self.title or "")), *_MARK.finditer(self._stem)]
        said = {name: value for mark in marks for name, value in mark.groupdict().items() if value}
        number = tuple(map(int, said.get("number", "1").split(".")))
        return number, ("later" in said) - ("earlier" in said), int(said.get("copy", 0))

    @property
    def _stem(self) -> str:
        return re.sub(r"\.\w+$", "", fold(self.path))


class SharedChunk(NamedTuple):
    """A chunk of an older version that a newer one has too, in the same words or revised."""

    ordinal: int
    revised_by: tuple[int, int] | None
    """The source key and ordinal of the chunk that has other words for it. None where the words are the same."""


class Version(NamedTuple):
    """One source among its versions."""

    key: int
    rank: int
    """1 for the newest. Versions that nothing puts in order have the same."""
    shared: list[SharedChunk]
    adds_nothing: bool
    """Whether all of its words stand in a newer version."""


def short_namesakes(sources: Iterable[Candidate]) -> Iterator[tuple[int, int]]:
    """Yield the keys of each pair of short sources with one name. Only their text can show if they are versions."""
    first: dict[str, int] = {}
    for source in sources:
        if source.is_short and (other := first.setdefault(source.name, source.key)) != source.key:
            yield source.key, other


def alike_but_for_figures(texts: Mapping[int, Sequence[str]]) -> Iterator[tuple[int, int]]:
    """Yield the keys of each pair of these texts whose words differ only in figures and negations."""
    first: dict[tuple[str, ...], int] = {}
    for key in sorted(texts):
        if (other := first.setdefault(without_figures(" ".join(texts[key])), key)) != key:
            yield key, other


def mostly_shared(one: Sequence[str], other: Sequence[str]) -> bool:
    """Return whether over half of one source's text has a counterpart in the other."""
    shared = sum(len(text) for text, found in zip(one, counterparts(one, other), strict=True) if found)
    return 2 * shared > sum(map(len, one))


def group_versions(sources: Sequence[Candidate], pairs: Iterable[tuple[int, int]]) -> list[list[Candidate]]:
    """Return the sets of sources that these pairs of keys link, each in the order of `sources`."""
    parent: dict[int, int] = {}

    def root(key: int) -> int:
        while parent.setdefault(key, key) != key:
            parent[key] = parent[parent[key]]
            key = parent[key]
        return key

    for one, other in pairs:
        parent[root(one)] = root(other)
    groups: defaultdict[int, list[Candidate]] = defaultdict(list)
    for source in sources:
        if source.key in parent:
            groups[root(source.key)].append(source)
    return list(groups.values())


def compare_versions(group: Sequence[Candidate], texts: Mapping[int, Sequence[str]]) -> Iterator[Version]:
    """Yield the versions newest first, each with the chunks that it shares with the newest or the next newer one."""
    ages = _ages(group)
    ranks = {age: rank for rank, age in enumerate(sorted(set(ages.values()), reverse=True), 1)}
    newest, *older = sorted(ages, key=lambda key: ranks[ages[key]])
    yield Version(newest, 1, [], adds_nothing=False)
    # For each chunk that is left out as the same as a newer one, the chunk that stands for it.
    standing: dict[tuple[int, int], tuple[int, int]] = {}
    previous = newest
    for key in older:
        shared = []
        for ordinal, (newer, found) in _best_counterparts(key, [newest, previous], texts).items():
            place = standing.get((newer, found.position + 1), (newer, found.position + 1))
            shared.append(SharedChunk(ordinal, place if found.kind == "revised" else None))
            if found.kind != "revised":
                standing[key, ordinal] = place
        adds_nothing = len(shared) == len(texts[key]) and not any(chunk.revised_by for chunk in shared)
        yield Version(key, ranks[ages[key]], shared, adds_nothing)
        previous = previous if adds_nothing else key


def _ages(group: Sequence[Candidate]) -> dict[int, tuple[object, ...]]:
    """Return a sort key for each source, the highest for the newest. Dates count only where all of them have one.

    A file's own time is never used, since copying a folder changes it. Names do not put a bare text before a
    transcript that has the speakers.
    """
    clues = [[source.day for source in group], [source.named_day for source in group]]
    # A year alone is not before a month of that year.
    known: list[Sequence[object]] = [[day[: min(map(len, days))] for day in days] for days in clues if all(days)]
    if len({source.has_turns for source in group}) == 1:
        known.append([source.edition for source in group])
    return {source.key: tuple(clue[at] for clue in known) for at, source in enumerate(group)}


def _day_in(text: str | None) -> tuple[int, ...]:
    """Return the year, month and day of the last date in a name, as far as they are certain. Empty if it has none."""
    if not (dates := list(_DATE.finditer(fold(text or "")))):
        return ()
    date, year = dates[-1], int(dates[-1]["year"])
    if date["month"]:
        return year, *(int(part) for part in date.group("month", "day") if part)
    if date["name"]:
        return year, next(number for number, month in enumerate(_MONTHS, 1) if re.fullmatch(month, date["name"]))
    if quarter := date["quarter"] or date["quarter_after"]:
        return year, 3 * int(quarter) - 2
    month, day = sorted(int(part or 0) for part in date.group("one", "other"))
    return (year, month, day) if month and (day > 12 or day == month) else (year,)


def _best_counterparts(
    key: int, newer: Sequence[int], texts: Mapping[int, Sequence[str]]
) -> dict[int, tuple[int, Counterpart]]:
    """Return the newer source and counterpart of each chunk, by ordinal. The same words go before revised ones."""
    best: dict[int, tuple[int, Counterpart]] = {}
    for other in dict.fromkeys(newer):
        for ordinal, found in enumerate(counterparts(texts[key], texts[other]), 1):
            if found and (ordinal not in best or best[ordinal][1].kind == "revised" != found.kind):
                best[ordinal] = other, found
    return best
