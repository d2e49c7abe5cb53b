"""Pieces to chunks: join each turn or paragraph, then split the long ones."""

import math
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator

from mega_brain_dagster.foundation.records import Chunk
from mega_brain_dagster.foundation.text import Span, sentence_spans
from mega_brain_dagster.sources.pieces import Join, Piece, clean

MOST_WORDS = 200
MOST_CHARACTERS = 2400

_WORDS = re.compile(rf"[^ ]+(?: [^ ]+){{0,{MOST_WORDS - 1}}}")


def make_chunks(pieces: Iterable[Piece]) -> tuple[Chunk, ...]:
    """Every word of the pieces, once and in order."""
    chunks: list[Chunk] = []
    parts: list[str] = []
    block: list[Piece] = []
    join = Join.SPACE
    for piece in pieces:
        # An empty piece hands its break on to the next.
        join = max(join, piece.join)
        if not (text := clean(piece.text)):
            continue
        if block and _starts_chunk(piece, join, block[-1]):
            chunks += _split(parts, block)
            parts, block = [], []
        parts.append(("\n" if join else " ") + text if block else text)
        block.append(piece)
        join = Join.SPACE
    if block:
        chunks += _split(parts, block)
    return tuple(chunks)


def _starts_chunk(piece: Piece, join: Join, before: Piece) -> bool:
    if piece.speaker != before.speaker or piece.heading != before.heading:
        return True
    return join >= (Join.CHUNK if piece.speaker else Join.PARAGRAPH)


def _split(parts: list[str], block: list[Piece]) -> list[Chunk]:
    text = "".join(parts)
    words = text.count(" ") + text.count("\n") + 1
    if words <= MOST_WORDS and len(text) <= MOST_CHARACTERS:
        return [_chunk(text, block[0])]
    offsets = [0]
    for part in parts:
        offsets.append(offsets[-1] + len(part))
    return [_chunk(text[start:end], block[bisect_right(offsets, start) - 1]) for start, end in _pack(text, words)]


def _chunk(text: str, first: Piece) -> Chunk:
    return Chunk(text, first.speaker, first.start_seconds, first.line, first.page, first.heading)


def _pack(text: str, words: int) -> Iterator[Span]:
    """Spans of about equal length, so that no short tail is left without its context."""
    share = words / math.ceil(words / MOST_WORDS)
    start = end = held = 0
    for first, last, count in _sentences(text):
        # A line's end is a better place to cut than a sentence's, so it is taken a little early.
        enough = share * 0.75 if text[first - 1] == "\n" else share
        if held and (held >= enough or held + count > MOST_WORDS or last - start > MOST_CHARACTERS):
            yield start, end
            start, held = first, 0
        end = last
        held += count
    yield start, end


def _sentences(text: str) -> Iterator[tuple[int, int, int]]:
    """Start, end and word count of each sentence. One too long for a chunk is cut between words, else anywhere."""
    for start, end in sentence_spans(text):
        count = text.count(" ", start, end) + 1
        if count <= MOST_WORDS and end - start <= MOST_CHARACTERS:
            yield start, end, count
            continue
        while match := _WORDS.search(text, start, min(end, start + MOST_CHARACTERS)):
            start, stop = match.span()
            if stop < end and text[stop] != " ":
                space = text.rfind(" ", start, stop)
                stop = space if space > 0 else stop
            yield start, stop, text.count(" ", start, stop) + 1
            start = stop
