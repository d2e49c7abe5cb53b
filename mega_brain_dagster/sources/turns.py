"""Speaker labels and timestamps in running text become the speaker and time of each piece."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from mega_brain_dagster.sources.pieces import Join, Piece
from mega_brain_dagster.sources.times import CLOCK, parse_seconds

_LABEL = re.compile(r"([A-ZÀ-Þ][\w.'-]+(?: [A-ZÀ-Þ][\w.'-]+){0,3}):\s*")
_STAMP = re.compile(rf"\[({CLOCK})\]")


def find_turns(given: Iterable[Piece]) -> Iterator[Piece]:
    pieces = list(given)
    labels = [_LABEL.match(piece.text) if piece.join != Join.ITEM else None for piece in pieces]
    dialogue = sum(map(bool, labels)) > len(pieces) * 0.4
    speaker = time = None
    for piece, label in zip(pieces, labels, strict=True):
        text = piece.text
        if label and dialogue:
            speaker, text = label[1], text[label.end() :]
        if stamp := _STAMP.search(text):
            time, text = parse_seconds(stamp[1]), _STAMP.sub("", text)
        yield Piece(text, piece.join, piece.line, piece.heading, speaker, time, piece.page)
