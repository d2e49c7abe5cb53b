"""Timed captions to pieces, whichever format they came in."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from mega_brain_dagster.core.records import Chunk
from mega_brain_dagster.sources.notes import Notes
from mega_brain_dagster.sources.pieces import UNNAMED, Join, Piece, ends_sentence, make_chunks
from mega_brain_dagster.sources.turns import find_turns

_MOST_ROLLING_LINES = 4
_DASH = re.compile(r"[-–—] ?(?=[^\d>-])")


class Cue(NamedTuple):
    """What is on the screen at one time."""

    lines: tuple[tuple[str | None, str], ...]
    """Each with its speaker, where the format names one."""
    start_seconds: float | None
    line: int | None = None


def caption_chunks(cues: Sequence[Cue], notes: Notes) -> tuple[Chunk, ...]:
    """The cues joined into turns. A cue without a speaker goes on with the last one."""
    return make_chunks(find_turns(_pieces([cue for cue in cues if cue.lines]), notes))


def _pieces(cues: Sequence[Cue]) -> Iterator[Piece]:
    repeats = [0, *(_overlap(before, cue) for before, cue in pairwise(cues))]
    # People repeat themselves too, so repeats are dropped only where the captions plainly roll.
    rolls = sum(bool(repeat) and repeat < len(cue.lines) for repeat, cue in zip(repeats, cues, strict=False))
    rolling = rolls > 0 and sum(map(bool, repeats)) >= len(cues) * 0.3
    before = ""
    for cue, repeat in zip(cues, repeats, strict=False):
        for speaker, text in cue.lines[repeat if rolling else 0 :]:
            if dash := _DASH.match(text):
                # A dash opens another speaker's line, unless it only goes on with a sentence.
                text = text[dash.end() :]
                speaker = speaker or (None if text[:1].islower() and not ends_sentence(before) else UNNAMED)
            yield Piece(text, Join.SPACE, cue.line, None, speaker, cue.start_seconds)
            before = text


def _overlap(before: Cue, cue: Cue) -> int:
    """How many lines stay on the screen from the cue before."""
    most = min(len(before.lines), len(cue.lines), _MOST_ROLLING_LINES)
    return next((count for count in range(most, 0, -1) if before.lines[-count:] == cue.lines[:count]), 0)
