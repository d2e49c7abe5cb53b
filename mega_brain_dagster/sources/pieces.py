"""What every format is reduced to before chunking: short runs of text, each with its place."""

import re
from collections.abc import Iterable, Iterator
from enum import IntEnum
from typing import NamedTuple

from mega_brain_dagster.core.decoding import compose

_TERMINAL_CODE = re.compile(r"\x1b\[[0-9;]{0,20}[A-Za-z]")
# Control characters other than white space, lone surrogates, and marks that only steer the display.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069"
    "\ud800-\udfff\ufeff\ufffe\uffff]"
)
_SUPERSCRIPTS = str.maketrans("0123456789+-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻")
_LONGEST_HEADING = 200

UNNAMED = ""


class Join(IntEnum):
    """How a piece follows the one before it."""

    SPACE = 0
    """A wrapped line, or the next caption."""
    LINE = 1
    """A real break inside one chunk."""
    ITEM = 2
    """A list item or table row: a real break, and seldom a speaker's turn."""
    PARAGRAPH = 3
    """A new chunk, unless the same speaker goes on."""
    CHUNK = 4
    """A new chunk in any case."""


class Piece(NamedTuple):
    """A line, caption or paragraph. Its text need not be clean yet."""

    text: str
    join: Join = Join.PARAGRAPH
    line: int | None = None
    heading: str | None = None
    speaker: str | None = None
    """`UNNAMED` where someone else starts to speak. With None, the last speaker goes on."""
    start_seconds: float | None = None
    page: int | None = None


def clean(text: str) -> str:
    """One line of NFC text: trimmed, with single spaces and nothing invisible."""
    if not text.isprintable():
        text = " ".join(_INVISIBLE.sub("", _TERMINAL_CODE.sub("", text)).split())
    elif "  " in text:
        text = " ".join(text.split())
    return compose(text.strip())


def ends_sentence(text: str) -> bool:
    return text[-4:].rstrip("\"'”’)] ").endswith((".", "!", "?", "…"))


def paragraph_pieces(text: str, join: Join, heading: str | None) -> Iterator[Piece]:
    """The lines of a word processor's paragraph. Their tabs stay, since they may part the columns of a header."""
    for line in text.split("\n"):
        if shown := clean(line):
            yield Piece(line.strip(), Join.SPACE if join == Join.LINE and shown[0].islower() else join, heading=heading)
            join = Join.LINE


def row_piece(cells: Iterable[str], number: int, heading: str | None) -> Piece:
    """A table's row. Row 0 starts a chunk."""
    return Piece(" | ".join(filter(None, map(clean, cells))), Join.ITEM if number else Join.PARAGRAPH, heading=heading)


def raised(text: str) -> str:
    """A superscript. Its figures must not read as part of the number or word before them."""
    return text.translate(_SUPERSCRIPTS)


class Outline:
    """The headings above the place that a reader has reached."""

    def __init__(self) -> None:
        self.first: str | None = None
        self.path: str | None = None
        self._open: list[tuple[int, str]] = []

    def enter(self, level: int, text: str) -> None:
        if title := clean(text)[:_LONGEST_HEADING].strip():
            self._open = [*(entry for entry in self._open if entry[0] < level), (level, title)]
            self.path = " > ".join(name for _, name in self._open)
            self.first = self.first or title
