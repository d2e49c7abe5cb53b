"""Pieces to chunks: join each turn or paragraph, then split the long ones."""

import math
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate

from mega_brain_dagster.core.records import Chunk
from mega_brain_dagster.core.text import Span, sentence_spans
from mega_brain_dagster.sources.pieces import Join, Piece, clean

MOST_WORDS = 200
MOST_CHARACTERS = 2400

_WORD = re.compile(r"\w")
_FULL_CHUNK = re.compile(rf"(?:[^ \n]++[ \n]){{{MOST_WORDS}}}")


def make_chunks(pieces: Iterable[Piece]) -> tuple[Chunk, ...]:
    """Every word of the pieces, once and in order."""
    chunks: list[Chunk] = []
    parts: list[str] = []
    block: list[Piece] = []
    join: Join | None = None
    for piece in pieces:
        # An empty piece hands its break on to the next.
        join = piece.join if join is None else max(join, piece.join)
        if not (text := clean(piece.text)):
            continue
        if block and _starts_chunk(piece, join, block[-1]):
            chunks += _split(parts, block)
            parts, block = [], []
        parts.append(("\n" if join else " ") + text if block else text)
        block.append(piece)
        join = None
    if block:
        chunks += _split(parts, block)
    return tuple(chunks)


def _starts_chunk(piece: Piece, join: Join, before: Piece) -> bool:
    if piece.speaker != before.speaker or piece.heading != before.heading:
        return True
    return join >= (Join.CHUNK if piece.speaker else Join.PARAGRAPH)


def _split(parts: list[str], block: list[Piece]) -> list[Chunk]:
    text = "".join(parts)
    if not _WORD.search(text):
        return []
    words = _count_words(text, 0, len(text))
    if words <= MOST_WORDS and len(text) <= MOST_CHARACTERS:
        return [_chunk(text, block[0])]
    offsets = [0, *accumulate(map(len, parts))]
    return [_chunk(text[start:end], block[bisect_right(offsets, start) - 1]) for start, end in _spans(text, words)]


def _chunk(text: str, first: Piece) -> Chunk:
    return Chunk(text, first.speaker, first.start_seconds, first.line, first.page, first.heading)


def _count_words(text: str, start: int, end: int) -> int:
    return text.count(" ", start, end) + text.count("\n", start, end) + 1


def _spans(text: str, words: int) -> Iterator[Span]:
    """Spans of about equal length, so that no short tail is left without its context."""
    start = 0
    while (shares := math.ceil(max(words / MOST_WORDS, (len(text) - start) / MOST_CHARACTERS))) > 1:
        full = _FULL_CHUNK.match(text, start, start + MOST_CHARACTERS)
        limit = full.end() - 1 if full else min(len(text) - 1, start + MOST_CHARACTERS)
        end = _best_cut(text, start, min(limit, start + (len(text) - start) // shares), limit)
        yield start, end
        between_words = text[end] in " \n"
        words -= _count_words(text, start, end) - (not between_words)
        start = end + between_words
    yield start, len(text)


def _best_cut(text: str, start: int, goal: int, limit: int) -> int:
    """A line's end near the goal, else a sentence's, else a word's, else the limit."""
    near = text.find(" ", start + (goal - start) * 2 // 3, goal) + 1 or start
    cuts = [cut for cut in (text.rfind("\n", near, goal), text.find("\n", goal, limit + 1)) if cut > start]
    cuts = cuts or _sentence_ends(text, near, goal, limit) or _sentence_ends(text, start, goal, limit)
    if cuts:
        return min(cuts, key=lambda cut: abs(cut - goal))
    space = text.rfind(" ", start, goal + 1)
    space = space if space > start else text.find(" ", goal, limit + 1)
    return space if space > start else limit


def _sentence_ends(text: str, start: int, goal: int, limit: int) -> list[int]:
    """Up to the first one past the goal. Finding every sentence of a long turn would double the time of reading."""
    ends = []
    # What follows a full stop tells whether it ends a sentence.
    window = text[start : limit + 3]
    for _, end in sentence_spans(window):
        if end == len(window) or start + end > limit:
            break
        ends.append(start + end)
        if start + end >= goal:
            break
    return ends
