"""The places in a text where a person may be named, and which of them hold a person."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick

from mega_brain_dagster.core.aligned import fold_aligned
from mega_brain_dagster.detection.people.context import context_points, opens_sentence
from mega_brain_dagster.detection.people.cues import Cues, word_lists
from mega_brain_dagster.detection.people.runs import runs_with_names
from mega_brain_dagster.detection.people.shapes import ENOUGH, shapes_in
from mega_brain_dagster.detection.people.words import Kind, Word, is_ordinary_phrase
from mega_brain_dagster.detection.source_text import SourceText

_LIST_JOINTS = frozenset({", ", " and ", ", and ", " e ", " & ", " or ", " ou "})
_BESIDE_A_PERSON = 3
_CUE = 4
_MAY_BE_A_VERB = -2
_STRONG_SHAPE = 8
_UNLISTED = (Kind.UNKNOWN, Kind.FOREIGN_GIVEN)
_ALSO_WORDS = (Kind.AMBIGUOUS_GIVEN, Kind.WORD_SURNAME, Kind.WORD)


class Candidate(NamedTuple):
    start: int
    end: int
    words: tuple[Word, ...]
    shape: int
    context: int


def candidates(source: SourceText, cues: Cues) -> list[Candidate]:
    """All that has the shape of a name, in the order of the text."""
    folded, verbs, found = source.folded, word_lists().verbs, []
    for run in runs_with_names(source, cues):
        offset = run.start()
        for start, end, words, points in shapes_in(run[0], cues):
            start, end = start + offset, end + offset
            context = context_points(folded, start, end, cues)
            if words[0].folded in verbs and len(words) > 1 and opens_sentence(folded, start):
                points += _MAY_BE_A_VERB
            # A label of ordinary words, such as "Key Takeaway:", is written as a speaker's is.
            is_label = folded.startswith((":", "**:", "]"), end) and opens_sentence(folded, start)
            if is_label and is_ordinary_phrase(source.text[start:end], words):
                continue
            # "Mark the date" and "Grant access" owe their capital to the sentence; "Mark, you go" does not.
            doubtful = len(words) == 1 and words[0].kind in _ALSO_WORDS and points < ENOUGH and context < _CUE
            if not (doubtful and opens_sentence(folded, start) and folded[end : end + 1] != ","):
                found.append(Candidate(start, end, words, points, context))
    return found


def likely_people(found: Sequence[Candidate], source: SourceText) -> set[tuple[Word, ...]]:
    """The names that are people's. A name means one thing in a source, so all its places are weighed together."""
    places: defaultdict[tuple[Word, ...], list[int]] = defaultdict(list)
    for candidate in found:
        places[candidate.words].append(candidate.shape + candidate.context)
    points = {words: _pooled(each, len(words)) for words, each in places.items()}
    ordinary = _also_in_lower_case(
        source,
        {
            words
            for _, _, words, shape, _ in found
            if shape < _STRONG_SHAPE and points[words] + _BESIDE_A_PERSON >= ENOUGH
        },
    )
    points.update(dict.fromkeys(ordinary, 0))
    people = {words for words, total in points.items() if total >= ENOUGH}
    if people:
        listed = [
            (a.words, b.words)
            for a, b in pairwise(found)
            if b.start - a.end < 7 and source.folded[a.end : b.start] in _LIST_JOINTS
        ]
        for known, other in (*listed, *((b, a) for a, b in reversed(listed))):
            if known in people and points[other] + _BESIDE_A_PERSON >= ENOUGH:
                people.add(other)
    return people


def _pooled(points: Sequence[int], length: int) -> float:
    """The mean. For a full name, one good place in four lifts it."""
    mean = sum(points) / len(points)
    return mean if length == 1 else (mean + sorted(points)[len(points) * 3 // 4]) / 2


def _also_in_lower_case(source: SourceText, names: set[tuple[Word, ...]]) -> set[tuple[Word, ...]]:
    """The names with a word that no list vouches for and that this source also writes without a capital."""
    doubtful = sorted({word.folded for words in names for word in words if word.kind in _UNLISTED})
    if not doubtful:
        return set()
    hits = AhoCorasick([f" {word} " for word in doubtful]).find_matches_as_indexes(source.folded, overlapping=True)
    ordinary = {doubtful[index] for index, start, _ in hits if source.text[start + 1].islower()}
    return {words for words in names if any(word.folded in ordinary for word in words)}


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
