"""The text of a source that a model may read, what of it is still unread, and its windows of whole turns."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from mega_brain_dagster.core.records import Chunk
from mega_brain_dagster.detection.source_text import SourceText
from mega_brain_dagster.insights.quotes import Turn
from mega_brain_dagster.insights.store import Reading
from mega_brain_dagster.passages.models import promoting_chunks
from mega_brain_dagster.registry.exclusions import Exclusions


class SourceChunk(NamedTuple):
    """A chunk with what windows and readings need to know of it."""

    turn: Turn
    mark: str
    words: int
    has_secret: bool


def withheld_chunks(chunks: Sequence[SourceChunk], exclusions: Exclusions) -> set[int]:
    """Return the ordinals of a source's chunks that no model gets: advertising, secrets and excluded passages."""
    text = SourceText.of([Chunk(chunk.turn.text, chunk.turn.speaker) for chunk in chunks])
    unfit = (c.turn.ordinal for c in chunks if c.has_secret or not c.words or exclusions.cover(c.turn.text))
    return {*unfit, *(chunks[at].turn.ordinal for at in promoting_chunks(text))}


def read_chunks(chunks: Sequence[SourceChunk], source_key: int, readings: Iterable[Reading]) -> set[int]:
    """Return the ordinals of a source's chunks that these readings have read to the end."""
    present, marks, spans = {chunk.mark for chunk in chunks}, set(), []
    for reading in readings:
        if reading.finished:
            marks.update(own := reading.chunks.split())
            # The same file with other chunks: a later release cuts it otherwise.
            if reading.source_key == source_key and not present.issuperset(own):
                spans.append(range(reading.first_word, reading.last_word))
    return {
        chunk.turn.ordinal
        for chunk, start in zip(chunks, word_offsets(chunks), strict=False)
        if chunk.mark in marks or any(start + chunk.words // 2 in span for span in spans)
    }


def word_offsets(chunks: Sequence[SourceChunk]) -> list[int]:
    """Return the number of words before each chunk, and that of all."""
    return list(accumulate((chunk.words for chunk in chunks), initial=0))


def cut_windows(chunks: Sequence[SourceChunk], size: int, hidden: Collection[int] = ()) -> Iterator[list[SourceChunk]]:
    """Yield windows of at most `size` words, or of one chunk, without the chunks whose ordinals are `hidden`.

    A text that is too long is cut in two near its middle, at a heading, a question or a new turn. Among equally good
    places the words that follow decide, and not their distance from the start, so an edit leaves the other cuts alone.
    """
    offsets = word_offsets(chunks)
    if offsets[-1] <= size or len(chunks) == 1:
        if window := [chunk for chunk in chunks if chunk.turn.ordinal not in hidden]:
            yield window
        return

    def cost(at: int) -> tuple[int, bool, int, str]:
        before, turn = chunks[at - 1].turn, chunks[at].turn
        off_centre = max(0, abs(2 * offsets[at] - offsets[-1]) - offsets[-1] // 3)
        opens = turn.heading != before.heading or (turn.speaker != before.speaker and "?" in turn.text)
        depth = (turn.heading or "").count(" > ") if opens else 9
        return off_centre, bool(turn.speaker) and turn.speaker == before.speaker, depth, chunks[at].mark

    cut = min(range(1, len(chunks)), key=cost)
    yield from cut_windows(chunks[:cut], size, hidden)
    yield from cut_windows(chunks[cut:], size, hidden)
