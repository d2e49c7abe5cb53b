"""Pieces, the short runs of text that every format is reduced to, and how they are joined into chunks."""

import math
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from itertools import accumulate
from typing import NamedTuple

from mega_brain_dagster.core.decoding import compose
from mega_brain_dagster.core.records import Chunk
from mega_brain_dagster.core.text import Span, bare_words, sentence_spans

_TERMINAL_CODE = re.compile(r"\x1b\[[0-9;]{0,20}[A-Za-z]")
# Control characters other than white space, lone surrogates, and marks that only steer the display.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069"
    "\ud800-\udfff\ufeff\ufffe\uffff]"
)
_SUPERSCRIPTS = str.maketrans("0123456789+-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻")
LONGEST_HEADING = 200
_MOST_OUTLINE_WORDS = 7
BRANCH = re.compile(r"[\s│┃|]*+(?:[├└┣┗╰][─━]*+>?|[+`\\]--++|(?<=\|)--++|[↳⮑]) *+(?=[^\s─━+-])(?!.*[┤┘┫┛╯+]\s*$)")
"""The signs that open a line of a drawn tree."""
_GENERIC_TITLE = re.compile(
    r"(?:(?:full|raw|the) )?(?:transcript(?:ion)?|transcricao|captions|subtitles|legendas?|index|readme|leia ?me"
    r"|untitled|sem titulo|notes|notas|texto?|content|conteudo|audio|recording|gravacao)"
    r"(?: (?:completa|en|pt|br|us|\d{1,2}))*|"
)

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
    """Return the text as one line in NFC: trimmed, with single spaces and nothing invisible."""
    if not text.isprintable():
        text = " ".join(_INVISIBLE.sub("", _TERMINAL_CODE.sub("", text)).split())
    elif "  " in text:
        text = " ".join(text.split())
    return compose(text.strip())


def ends_sentence(text: str) -> bool:
    """Tell whether a text ends with a full stop or the like, before any closing quotation mark or bracket."""
    return text[-4:].rstrip("\"'”’)] ").endswith((".", "!", "?", "…"))


def paragraph_pieces(text: str, join: Join, heading: str | None) -> Iterator[Piece]:
    """Yield the lines of a word processor's paragraph. Their tabs stay, since they may part the columns of a header."""
    for line in text.split("\n"):
        if shown := clean(line):
            yield Piece(line.strip(), Join.SPACE if join == Join.LINE and shown[0].islower() else join, heading=heading)
            join = Join.LINE


def row_piece(cells: Iterable[str], number: int, heading: str | None) -> Piece:
    """Return a table's row as one piece, with bars between its cells. Row 0 starts a chunk."""
    return Piece(" | ".join(filter(None, map(clean, cells))), Join.ITEM if number else Join.PARAGRAPH, heading=heading)


def raised(text: str) -> str:
    """Return the figures as superscripts, so that they do not read as part of the number or word before them."""
    return text.translate(_SUPERSCRIPTS)


def is_outline(lines: Sequence[str]) -> bool:
    """Tell whether lines in a row are a tree or a mind map, set out by branch signs or by indents alone."""
    if len(lines) < 3:
        return False
    if sum(bool(BRANCH.match(line)) for line in lines) > 1:
        return True
    top, *indents = (len(line) - len(line.lstrip()) for line in lines)
    if min(indents) < top or sum(indent > top for indent in indents) < 2:
        return False
    # Wrapped prose may hang below its first line too, but its lines are long, and it has no deeper levels.
    most = _MOST_OUTLINE_WORDS * (2 if len({top, *indents}) > 2 else 1)
    return sum(len(line.split()) > most for line in lines) <= len(lines) // 5


def is_generic_title(text: str) -> bool:
    """Tell whether a heading or a file's name, such as "Transcript", could be that of any source."""
    return bool(_GENERIC_TITLE.fullmatch(bare_words(text)))


class Outline:
    """The headings above the place that a reader has reached."""

    def __init__(self) -> None:
        self.first: str | None = None
        self.path: str | None = None
        self._open: list[tuple[int, str]] = []
        self._entered: list[str] = []

    def enter(self, level: int, text: str) -> None:
        """Open a section below the open ones of a lower level, and close all others."""
        if title := clean(text)[:LONGEST_HEADING].strip():
            self._entered.append(clean(text))
            self._open = [*(entry for entry in self._open if entry[0] < level), (level, title)]
            self.path = " > ".join(name for _, name in self._open)
            self.first = self.first or (None if is_generic_title(title) else title)

    def unread(self, chunks: Iterable[Chunk]) -> str:
        """Return the headings that stand above no chunk."""
        shown = {name for path in {chunk.heading for chunk in chunks} if path for name in path.split(" > ")}
        return "\n".join(title for title in self._entered if title not in shown and title != self.first)


MOST_WORDS = 200
MOST_CHARACTERS = 2400

_LETTER = re.compile(r"\w")
_FULL_CHUNK = re.compile(rf"(?:[^ \n]++[ \n]){{{MOST_WORDS}}}")


def make_chunks(pieces: Iterable[Piece]) -> tuple[Chunk, ...]:
    """Join the pieces of each turn or paragraph into a chunk, and split the long ones. No word is lost."""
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
    if not _LETTER.search(text):
        return []
    # A text of so few characters cannot hold too many words.
    words = _count_words(text, 0, len(text)) if len(text) >= 2 * MOST_WORDS else 0
    if words <= MOST_WORDS and len(text) <= MOST_CHARACTERS:
        return [_chunk(text, block[0])]
    offsets = [0, *accumulate(map(len, parts))]
    return [_chunk(text[start:end], block[bisect_right(offsets, start) - 1]) for start, end in _spans(text, words)]


def _chunk(text: str, first: Piece) -> Chunk:
    return Chunk(text, first.speaker, first.start_seconds, first.line, first.page, first.heading)


def _count_words(text: str, start: int, end: int) -> int:
    return text.count(" ", start, end) + text.count("\n", start, end) + 1


def _spans(text: str, words: int) -> Iterator[Span]:
    """Yield spans of about equal length, so that no short tail is left without its context."""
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
    """Return where to cut: at a line's end near the goal, else a sentence's, else a word's, else at the limit."""
    near = text.find(" ", start + (goal - start) * 2 // 3, goal) + 1 or start
    cuts = [cut for cut in (text.rfind("\n", near, goal), text.find("\n", goal, limit + 1)) if cut > start]
    cuts = cuts or _sentence_ends(text, near, goal, limit) or _sentence_ends(text, start, goal, limit)
    if cuts:
        return min(cuts, key=lambda cut: abs(cut - goal))
    space = text.rfind(" ", start, goal + 1)
    space = space if space > start else text.find(" ", goal, limit + 1)
    return space if space > start else limit


def _sentence_ends(text: str, start: int, goal: int, limit: int) -> list[int]:
    """Return where sentences end, up to the first past the goal. Finding all would double the time of reading."""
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
