"""The places in a text where a person may be named, and which of them hold a person."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick

from mega_brain_dagster.detection.people.context import context_points, opens_sentence
from mega_brain_dagster.detection.people.language import Language
from mega_brain_dagster.detection.people.runs import ENOUGH, run_pattern, shapes_in
from mega_brain_dagster.detection.people.words import Kind, Word
from mega_brain_dagster.detection.source_text import SourceText
from mega_brain_dagster.foundation.aligned import fold_aligned

_LIST_JOINTS = frozenset({", ", " and ", ", and ", " e ", " & ", " or ", " ou "})
_BESIDE_A_PERSON = 3
_ALSO_WORDS = (Kind.AMBIGUOUS_GIVEN, Kind.WORD_SURNAME, Kind.WORD)


class Candidate(NamedTuple):
    start: int
    end: int
    words: tuple[Word, ...]
    shape: int
    context: int


def candidates(source: SourceText, language: Language) -> list[Candidate]:
    """All that has the shape of a name, in the order of the text."""
    pieces = run_pattern().split(source.text)
    runs = pieces[1::2]
    shapes = {run: found for run in set(runs) if (found := shapes_in(run, language))}
    if not shapes:
        return []
    starts = list(accumulate(map(len, pieces)))[::2]
    folded, found_here = source.folded, []
    for run, offset in zip(runs, starts, strict=False):
        if run in shapes:
            for start, end, words, points in shapes[run]:
                start, end = start + offset, end + offset
                context = context_points(folded, start, end, language)
                plain_word = len(words) == 1 and words[0].kind in _ALSO_WORDS and points < ENOUGH
                if plain_word and opens_sentence(folded, start) and context < 4 and folded[end : end + 1] != ",":
                    continue
                found_here.append(Candidate(start, end, words, points, context))
    return found_here


def convincing(found: Sequence[Candidate], folded: str) -> set[tuple[Word, ...]]:
    """The names that are people's. A name means one thing in a source, so all its places are weighed together."""
    places: defaultdict[tuple[Word, ...], list[int]] = defaultdict(list)
    for candidate in found:
        places[candidate.words].append(candidate.shape + candidate.context)
    points = {words: _pooled(each, len(words)) for words, each in places.items()}
    people = {words for words, total in points.items() if total >= ENOUGH}
    if people:
        listed = [
            (a.words, b.words)
            for a, b in pairwise(found)
            if b.start - a.end < 7 and folded[a.end : b.start] in _LIST_JOINTS
        ]
        for known, other in (*listed, *((b, a) for a, b in reversed(listed))):
            if known in people and points[other] + _BESIDE_A_PERSON >= ENOUGH:
                people.add(other)
    return people


def _pooled(points: Sequence[int], length: int) -> float:
    mean = sum(points) / len(points)
    return mean if length == 1 else (mean + max(points)) / 2


@lru_cache(4)
def _automaton(names: tuple[str, ...]) -> AhoCorasick:
    return AhoCorasick([fold_aligned(name) for name in names])


def listed_names(source: SourceText, names: tuple[str, ...]) -> Iterator[tuple[int, int, str]]:
    """Each place where one of these names stands, in any case. A name of one word must have its capital."""
    if not names:
        return
    text, folded = source.text, source.folded
    for index, start, end in _automaton(names).find_matches_as_indexes(folded, overlapping=True):
        name = names[index]
        whole = not (start and folded[start - 1].isalnum()) and not folded[end : end + 1].isalnum()
        # The fold writes all letters outside the Latin alphabet alike.
        exact = not any(mark in folded[start:end] for mark in "_~") or text[start:end].lower() == name.lower()
        if whole and exact and (" " in name or not text[start].islower()):
            yield start, end, name
