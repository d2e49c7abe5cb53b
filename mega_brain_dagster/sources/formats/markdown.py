"""Markdown, read line by line.

A full CommonMark parser in Python takes longer than all the rest of a run, and we need no tree: only the words, the
real breaks and the headings.
"""

import re

from mega_brain_dagster.foundation.decoding import decode
from mega_brain_dagster.foundation.records import Source
from mega_brain_dagster.sources.chunking import make_chunks
from mega_brain_dagster.sources.formats.markdown_inline import plain
from mega_brain_dagster.sources.metadata import describe, split_front_matter
from mega_brain_dagster.sources.pieces import Join, Outline, Piece
from mega_brain_dagster.sources.turns import find_turns

_ITEM = re.compile(r"(?:(?:[-*+•]|\d{1,3}[.)])(?:\s+|$)){1,4}(?:\[[ xX]\](?:\s+|$))?")
_HEADING = re.compile(r"(#{1,6})(?:\s|$)|(#{2,6})(?=\w)")
_FENCE = re.compile(r"`{3,}+(?!.*`)|~{3,}")
_RULE = re.compile(r"[-*_= ]{3,}")
_TABLE_RULE = re.compile(r"[-:| \t]+")
_DEFINITION = re.compile(r"\[[^\[\]^]+\]:\s*<?(?:\w+:|[/#.]|\S+\.\w)\S*(?:\s+[\"'(].*)?")
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_HIDDEN = re.compile(r"<!--|<(script|style|pre)\b", re.IGNORECASE)
_SPECIAL = frozenset("#-*+•_=`~|<>[{0123456789")


def read(data: bytes) -> list[Source]:
    fields, warnings, body = split_front_matter(decode(data))
    reader = _Reader(body)
    chunks = make_chunks(find_turns(reader.read()))
    return [describe(Source(chunks, "markdown", title=reader.outline.first), fields, warnings)]


class _Reader:
    def __init__(self, text: str) -> None:
        self.outline = Outline()
        self._lines = text.split("\n")
        self._next = 0
        self._pieces: list[Piece] = []
        self._paragraph: list[str] = []
        self._start = 0
        self._join = Join.PARAGRAPH
        self._in_list = False
        self._in_table = False

    def read(self) -> list[Piece]:
        while self._next < len(self._lines):
            raw = self._lines[self._next]
            self._next += 1
            text = raw.strip()
            if text.startswith(">"):
                text = text.lstrip("> \t")
            if not text:
                self._flush()
                self._in_table = False
            elif not ((text[0] in _SPECIAL and self._block(text)) or ("|" in text and self._row(text))):
                self._prose(text, indented=raw.startswith(("  ", "\t")))
        self._flush()
        return self._pieces

    def _prose(self, text: str, *, indented: bool) -> None:
        if not self._paragraph:
            self._in_list = self._in_list and indented
            self._open(Join.ITEM if self._in_list else Join.PARAGRAPH)
        self._paragraph.append(text)

    def _open(self, join: Join) -> None:
        self._flush()
        self._start, self._join = self._next, join

    def _flush(self) -> None:
        if not self._paragraph:
            return
        join = self._join
        for number, text in enumerate(plain("\n".join(self._paragraph)).split("\n"), self._start):
            self._pieces.append(Piece(text.strip(), join, number, self.outline.path))
            join = Join.SPACE
        self._paragraph = []

    def _block(self, text: str) -> bool:
        """Take a line that is no plain prose; False if it is."""
        if heading := _HEADING.match(text):
            self._heading(len(heading[1] or heading[2]), text[heading.end() :].rstrip("#"))
        elif _RULE.fullmatch(text):
            self._rule(text)
        elif item := _ITEM.match(text):
            self._open(Join.ITEM)
            self._in_list = True
            self._paragraph.append(text[item.end() :])
        elif fence := _FENCE.match(text):
            self._skip_code(fence[0])
        else:
            return bool(_DEFINITION.fullmatch(text))
        return True

    def _heading(self, level: int, text: str) -> None:
        self._flush()
        self._in_list = False
        self.outline.enter(level, plain(text))

    def _rule(self, text: str) -> None:
        if len(self._paragraph) == 1 and self._join == Join.PARAGRAPH and set(text) in ({"="}, {"-"}):
            self._heading(1 if "=" in text else 2, self._paragraph.pop())
        self._flush()

    def _skip_code(self, fence: str) -> None:
        self._flush()
        while self._next < len(self._lines):
            self._next += 1
            if self._lines[self._next - 1].lstrip("> \t").startswith(fence):
                return

    def _row(self, text: str) -> bool:
        if _TABLE_RULE.fullmatch(text):
            return True
        below = self._lines[self._next] if self._next < len(self._lines) else ""
        opens = "-" in below and "|" in below and bool(_TABLE_RULE.fullmatch(below))
        if not (opens or self._in_table or text[0] == "|"):
            return False
        self._flush()
        cells = (plain(cell).strip() for cell in _CELL_BORDER.split(text))
        join = Join.PARAGRAPH if opens else Join.ITEM
        self._pieces.append(Piece(" | ".join(filter(None, cells)), join, self._next, self.outline.path))
        self._in_table = True
        return True
