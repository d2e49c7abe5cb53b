"""Markdown, read line by line.

A full CommonMark parser in Python takes longer than all the rest of a run, and we need no tree: only the words, the
real breaks and the headings.
"""

import re

from mega_brain_dagster.core.records import Source
from mega_brain_dagster.sources.formats.adr import as_decision_record
from mega_brain_dagster.sources.formats.html import html_pieces, is_prose, prose_pieces
from mega_brain_dagster.sources.formats.markdown_inline import BLOCK_TAGS, plain
from mega_brain_dagster.sources.metadata import describe, split_front_matter
from mega_brain_dagster.sources.notes import Notes
from mega_brain_dagster.sources.pieces import Join, Outline, Piece, ends_sentence, make_chunks
from mega_brain_dagster.sources.turns import find_turns

_ITEM = re.compile(r"(?:(?:[-*+•]|\d{1,3}[.)])(?:\s++|$)){1,4}(?:\[[ xX]\](?:\s++|$))?")
_HEADING = re.compile(r"(#{1,6})(?:\s|$)|(#{2,6})(?=\w)")
_FENCE = re.compile(r"`{3,}+(?!.*`)|~{3,}+(?!.*~)")
_RULE = re.compile(r"[-*_= ]{3,}+|==?")
_TABLE_RULE = re.compile(r"[-:| \t]++")
_DEFINITION = re.compile(r"\[[^\[\]^]++\]:\s*+<?(?:\w++:(?=\S)|[/#.]|[\w-]++[./]\w)\S*+(?:\s++[\"'(].*)?")
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_HTML_BLOCK = re.compile(rf"<(?:!--|/?(script|style|{BLOCK_TAGS})(?=[\s/>]|$))", re.IGNORECASE)
_CLOSERS = {"": "-->", "script": "</script>", "style": "</style>", "pre": "</pre>", "table": "</table>"}
_LINE_MARK = re.compile(r"^#{1,6} |(?<=^[-*] )\[[ xX]\] |^\| ?| ?\|$")
# Obsidian's comments. In code, and after a figure, the signs mean something else.
_PRIVATE = re.compile(r"```(?:[^`]++|`(?!``))*+(?:```)?|`[^`\n]++`|(?<![\d%])%%((?:[^%]++|%(?!%))*+)%%")
_CALLOUT = re.compile(r"\[![\w-]{1,30}\][-+]?\s*+")
_BLOCK_ID = re.compile(r"(?:^| )\^[A-Za-z0-9-]{4,40}$")
_BLOCK_STARTS = frozenset("#-*+•_=`~<[0123456789")


def read(text: str, notes: Notes) -> list[Source]:
    fields, warnings, body = split_front_matter(text)
    reader = _Reader(body)
    reader.notes = notes
    chunks = make_chunks(find_turns(reader.read(), reader.notes))
    source = reader.notes.onto(Source(chunks, "markdown", title=reader.outline.first))
    return [as_decision_record(describe(source, fields, warnings), body, fields)]


def markdown_pieces(text: str) -> list[Piece]:
    """The prose of Markdown that stands inside another format, without any fenced block."""
    return _Reader(text, reads_fences=False).read()


class _Reader:
    def __init__(self, text: str, *, reads_fences: bool = True) -> None:
        self._reads_fences = reads_fences
        self.outline = Outline()
        self.notes = Notes()
        self._lines = (_PRIVATE.sub(self._without_comment, text) if "%%" in text else text).split("\n")
        self._next = 0
        """The position of the next line, which is also the number of the current one."""
        self._pieces: list[Piece] = []
        self._paragraph: list[str] = []
        self._start = 0
        self._join = Join.PARAGRAPH
        self._in_list = False
        self._in_table = False
        self._never_closed: set[str] = set()

    def read(self) -> list[Piece]:
        lines = self._lines
        while self._next < len(lines):
            raw = lines[self._next]
            self._next += 1
            text = raw.strip()
            if text.startswith(">"):
                text = text.lstrip("> \t")
                if callout := _CALLOUT.match(text):
                    self._callout(text[callout.end() :])
                    continue
            if "^" in text:
                text = _BLOCK_ID.sub("", text)
            if not text:
                self._flush()
                self._in_table = False
            elif not ((text[0] in _BLOCK_STARTS and self._block(text)) or ("|" in text and self._row(text))):
                self._prose(text, raw)
        self._flush()
        return self._pieces

    def _without_comment(self, match: re.Match[str]) -> str:
        if match[1] is None:
            return match[0]
        self.notes.leave_out("comments", match[1])
        return "\n" * match[1].count("\n")

    def _callout(self, title: str) -> None:
        """The title is a line of its own, in one chunk with the text below it."""
        self._open(Join.PARAGRAPH)
        self._paragraph.append(title)
        self._open(Join.LINE if title else Join.PARAGRAPH)
        self._paragraph.append("")

    def _prose(self, text: str, raw: str) -> None:
        if not self._paragraph:
            self._in_list = self._in_list and raw.startswith(("  ", "\t"))
            if raw.startswith(("    ", "\t")) and self._is_indented_code(text):
                self.notes.leave_out("code", text)
                return
            self._open(Join.ITEM if self._in_list else Join.PARAGRAPH)
        elif text.startswith("{:toc"):
            # Kramdown replaces the item above this mark with a table of contents.
            self._paragraph.clear()
            return
        elif self._breaks_line(text):
            self._open(Join.LINE)
        self._paragraph.append(text)

    def _is_indented_code(self, text: str) -> bool:
        """People indent prose too, and losing that is worse than keeping a line of code."""
        if self._in_list or not self._pieces:
            return False
        is_prose = text.count(" ") > 3 and (ends_sentence(text) or text.replace(" ", "").replace(",", "").isalpha())
        return not (is_prose or text.startswith(("**", "[", "<")) or text[:2].istitle())

    def _breaks_line(self, text: str) -> bool:
        hard_break = self._lines[self._next - 2].endswith(("  ", "\\", "<br>", "<br/>", "<br />"))
        return (hard_break and not text[0].islower()) or (text.startswith("**") and ":" in text[:60])

    def _open(self, join: Join) -> None:
        self._flush()
        self._start, self._join = self._next, join

    def _flush(self) -> None:
        if not self._paragraph:
            return
        join = self._join
        for number, text in enumerate(plain("\n".join(self._paragraph)).split("\n"), self._start):
            if text := text.strip():
                self._pieces.append(Piece(text, join, number, self.outline.path))
                join = Join.SPACE
        self._paragraph = []

    def _block(self, text: str) -> bool:
        """Take a line that is no plain prose; False if it is."""
        if text.startswith("**") and text[2:3].isalpha():
            return False
        if heading := _HEADING.match(text):
            self._heading(len(heading[1] or heading[2]), text[heading.end() :])
        elif self._next == 1 and text[0] == "#" and text[1:3].istitle():
            self._heading(1, text[1:])
        elif _RULE.fullmatch(text):
            self._rule(text)
        elif item := _ITEM.match(text):
            self._item(text[item.end() :])
        elif fence := _FENCE.match(text):
            self._fenced(fence)
        elif tag := _HTML_BLOCK.match(text):
            return self._html(text, (tag[1] or "").lower())
        else:
            return bool(_DEFINITION.fullmatch(text))
        return True

    def _heading(self, level: int, text: str) -> None:
        self._flush()
        self._in_list = self._in_table = False
        bare = text.rstrip("#")
        self.outline.enter(level, plain(bare if bare.endswith(" ") else text))

    def _rule(self, text: str) -> None:
        underlines = len(self._paragraph) == 1 and self._join == Join.PARAGRAPH and set(text) in ({"="}, {"-"})
        # A rule right under a sentence was meant as a rule.
        if underlines and len(self._paragraph[0]) < 120 and not self._paragraph[0].endswith("."):
            self._heading(1 if "=" in text else 2, self._paragraph.pop())
        self._flush()

    def _item(self, text: str) -> None:
        self._open(Join.ITEM)
        self._in_list = True
        if fence := _FENCE.match(text):
            self._fenced(fence)
        else:
            self._paragraph.append(text.lstrip("#>") if text.startswith(("# ", "##", "> ")) else text)

    def _fenced(self, fence: re.Match[str]) -> None:
        self._flush()
        opened, block = self._next, []
        while self._next < len(self._lines):
            line = self._lines[self._next].strip("> \t")
            self._next += 1
            if line.startswith(fence[0]) or line.endswith(fence[0]):
                block.append("" if line.startswith(fence[0]) else line.removesuffix(fence[0]))
                break
            block.append(line)
        else:
            self.notes.warnings.append(f"The code block on line {opened} is never closed. Close it.")
        if not (self._reads_fences and is_prose(block, fence.string[fence.end() :].strip().partition(" ")[0])):
            self.notes.leave_out("code", " ".join(block))
            return
        lines = [(plain(_LINE_MARK.sub("", line)), number, None) for number, line in enumerate(block, opened + 1)]
        self._pieces += [piece._replace(heading=self.outline.path) for piece in prose_pieces(lines)]

    def _html(self, text: str, tag: str) -> bool:
        if tag in _CLOSERS and not text.startswith("</") and (end := self._find(_CLOSERS[tag])) is not None:
            self._flush()
            block = "\n".join(self._lines[self._next - 1 : end + 1])
            for piece in html_pieces(block, self.outline, self.notes, first_line=self._next):
                self._pieces.append(piece._replace(text=plain(piece.text)))
            self._next = end + 1
        elif tag[1:].isdecimal() and text.lower().endswith(f"</{tag}>"):
            self._heading(int(tag[1:]), text)
        elif tag in ("", "br") or tag in _CLOSERS:
            return False
        else:
            self._open(Join.ITEM if tag in ("li", "ul", "ol") else Join.PARAGRAPH)
            self._paragraph.append(text)
        return True

    def _find(self, closer: str) -> int | None:
        if closer not in self._never_closed:
            for index in range(self._next - 1, len(self._lines)):
                if closer in self._lines[index].lower():
                    return index
            self._never_closed.add(closer)
        return None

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
