"""Finding text again after it was edited or cut into other chunks.

`counterparts` aligns two texts that are both at hand. `find_sketch` finds a passage of which only a sketch was kept:
one byte for each word, which is enough to align two passages, and too little to read one.
"""

import re
import zlib
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import accumulate, chain
from typing import Literal, NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.distance import Indel

from mega_brain_dagster.core.text import fold
from mega_brain_dagster.language.figures import FIGURE_SIGN

_TOKEN = re.compile(rf"[^\W_]+|{FIGURE_SIGN}")
_KEPT_SHARE = 0.6
_SHORT_WORDS = 8
_NEARBY_CHUNKS = 5
_MOST_PLACES = 32


class Counterpart(NamedTuple):
    """The chunk of a new text that stands for a chunk of an old one."""

    position: int
    kind: Literal["same", "recut", "revised"]
    """`recut`: the words are all there, but begin or end inside a chunk. `revised`: some of them differ."""


def counterparts(old: Sequence[str], new: Sequence[str]) -> list[Counterpart | None]:
    """Return the counterpart of each old chunk among the new ones, or None for a chunk that was removed.

    Equal chunks are paired first, so only the text that differs is compared word by word.
    """
    found = _equal_chunks(old, new)
    if all(found):
        return found
    rest = _Remainder(new, {counterpart.position for counterpart in found if counterpart})
    tokens = {at: _tokens(old[at]) for at, counterpart in enumerate(found) if not counterpart}
    for at, words in tokens.items():
        if at - 1 not in tokens and at and (before := found[at - 1]):
            rest.move_past(before.position)
        edges = tokens.get(at - 1, [])[-1:], tokens.get(at + 1, [])[:1]
        found[at] = rest.find_whole(words, *edges) or rest.find_revised(words)
    return found


def _equal_chunks(old: Sequence[str], new: Sequence[str]) -> list[Counterpart | None]:
    """Pair the chunks with equal text. A short one that recurs, such as "Yes.", also needs an equal neighbour."""
    places: defaultdict[str, list[int]] = defaultdict(list)
    for at, text in enumerate(new):
        places[text].append(at)
    uses, expected = Counter(old), 0
    found: list[Counterpart | None] = [None] * len(old)
    for at, text in enumerate(old):
        if not (same := places.get(text)):
            continue
        place = same[min(bisect_left(same, expected), len(same) - 1)]
        is_distinct = text.count(" ") >= _SHORT_WORDS or uses[text] == len(same) == 1
        if is_distinct or old[at - 1 : at] == new[place - 1 : place] or old[at : at + 2] == new[place : place + 2]:
            found[at], expected = Counterpart(place, "same"), place + 1
    return found


class _Remainder:
    """The new chunks that equal no old one, as one stream of words, with a cursor after the latest match."""

    def __init__(self, chunks: Sequence[str], taken: Collection[int]) -> None:
        self._positions = [at for at in range(len(chunks)) if at not in taken]
        self._chunks = [_tokens(chunks[at]) for at in self._positions]
        self._starts = [0, *accumulate(map(len, self._chunks))]
        self._edges = set(self._starts)
        self._words = list(chain.from_iterable(self._chunks))
        self._cursor = 0
        self._places: defaultdict[tuple[str, ...], list[int]] = defaultdict(list)
        for at, triple in enumerate(_triples(self._words)):
            if len(places := self._places[triple]) < _MOST_PLACES:
                places.append(at)

    def move_past(self, position: int) -> None:
        """Put the cursor on the first of these chunks after that position in the new text."""
        self._cursor = self._starts[bisect_right(self._positions, position)]

    def find_whole(self, words: list[str], before: list[str], after: list[str]) -> Counterpart | None:
        """Find these words in a row, between chunk edges or between the words that stood `before` and `after` them.

        So "Discounts are allowed" is not found in "No discounts are allowed".
        """
        for start in (self._cursor, *self._places.get(tuple(words[:3]), ())) if words else ():
            end = start + len(words)
            if (
                self._words[start:end] == words
                and (start in self._edges or self._words[start - 1 : start] == before)
                and (end in self._edges or self._words[end : end + 1] == after)
            ):
                self._cursor, chunk = end, self._chunk_at(start)
                return Counterpart(self._positions[chunk], "same" if self._chunks[chunk] == words else "recut")
        return None

    def find_revised(self, words: list[str]) -> Counterpart | None:
        """Find the chunk that has most of these words: one after the cursor, or the one with most of their triples."""
        holders = [{self._chunk_at(at) for at in self._places.get(triple, ())} for triple in _triples(words)]
        voted = [chunk for chunk, _ in Counter(chain.from_iterable(map(sorted, holders))).most_common(1)]
        first = self._chunk_at(self._cursor)
        candidates = [*range(first, min(first + _NEARBY_CHUNKS, len(self._chunks))), *voted]
        scores = {chunk: Indel.normalized_similarity(words, self._chunks[chunk]) for chunk in candidates}
        best = max(scores, key=scores.__getitem__, default=None)
        if best is None or not words:
            return None
        if scores[best] < _KEPT_SHARE:
            # The words may be spread over several chunks, or be a small part of one.
            best = voted[0] if voted else best
            kept = sum(any(abs(chunk - best) <= _NEARBY_CHUNKS for chunk in chunks) for chunks in holders)
            if not kept or kept < _KEPT_SHARE * len(holders):
                return None
        self._cursor = self._starts[best + 1]
        return Counterpart(self._positions[best], "revised")

    def _chunk_at(self, word: int) -> int:
        return bisect_right(self._starts, word) - 1


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(fold(text))


def _triples(words: Sequence[str]) -> list[tuple[str, ...]]:
    return list(zip(words, words[1:], words[2:], strict=False))


FEWEST_WORDS = 6
"""A shorter text may match by chance, so only its hash identifies it."""
_LEAST_SIMILARITY = 80
_WORD = re.compile(r"[^\W_]+")


class Found(NamedTuple):
    """The span of a text that matches a sketch, and the share of words that agree, from 0 to 1."""

    start: int
    end: int
    similarity: float


def sketch(text: str) -> str:
    """Return the sketch of a text, in hex. Case, accents and punctuation do not change it."""
    return _word_bytes(text).hex()


def find_sketch(wanted: str, text: str) -> Found | None:
    """Return where `text` best matches the sketched passage, or None if under four fifths of the words agree.

    A text that is shorter than the passage matches if it is a part of it.
    """
    passage, searched = bytes.fromhex(wanted), _word_bytes(text)
    if min(len(passage), len(searched)) < FEWEST_WORDS:
        return None
    if not (match := fuzz.partial_ratio_alignment(passage, searched, score_cutoff=_LEAST_SIMILARITY)):
        return None
    spans = [word.span() for word in _WORD.finditer(text)]
    return Found(spans[match.dest_start][0], spans[match.dest_end - 1][1], match.score / 100)


@lru_cache(maxsize=256)
def _word_bytes(text: str) -> bytes:
    return bytes(map(_word_byte, _WORD.findall(text)))


@lru_cache(maxsize=65536)
def _word_byte(word: str) -> int:
    # Sketches are stored in the journal, so this hash must never change.
    return zlib.crc32(fold(word).encode()) & 0xFF
