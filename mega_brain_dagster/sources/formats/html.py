"""HTML: the text that a browser shows, without menus, scripts and code."""

import re
from collections.abc import Iterator, Mapping, Sequence

from lxml import etree

from mega_brain_dagster.core.records import Source
from mega_brain_dagster.language import LANGUAGES, stopwords
from mega_brain_dagster.sources.fields import key_of, short_text
from mega_brain_dagster.sources.limits import DEEPEST_HTML, Unreadable
from mega_brain_dagster.sources.lines import Line, unwrap
from mega_brain_dagster.sources.metadata import describe, split_front_matter
from mega_brain_dagster.sources.notes import Notes
from mega_brain_dagster.sources.pieces import Join, Outline, Piece, clean, ends_sentence, make_chunks, raised
from mega_brain_dagster.sources.times import CLOCK
from mega_brain_dagster.sources.turns import find_turns

_CLOCK = re.compile(CLOCK)
_WHOLE_TAGS = re.compile(r"[^>]*+(?:>[^\n]*>|>)?")
_ENDLESS = re.compile(r"</(?:body|html)\s*+>|&#\d{10,}+;?", re.IGNORECASE)
"""Browsers show what follows the end of the body."""
_HIDING_STYLE = re.compile(r"display\s*+:\s*+none")

_NO_TEXT = frozenset({"script", "style", "title", "textarea", "xml", "template", "svg", "iframe", "rt", "rp"})
_CONTROLS = frozenset({"nav", "footer", "noscript", "select", "button"})
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_ITEMS = frozenset({"li", "tr"})
_SPANS = frozenset({"span", "a", "small"})
_LISTS = frozenset({"ul", "ol", "table"})
_SECTIONS = frozenset({"article", "aside", "body", "details", "div", "fieldset", "figure", "form", "header", "main"})
_BLOCKS = _SECTIONS | {
    "address",
    "blockquote",
    "caption",
    "center",
    "dl",
    "figcaption",
    "hr",
    "p",
    "pre",
    "section",
    "summary",
}
_META = {"ogtitle": "title", "date": "date", "articlepublishedtime": "date", "ogurl": "url", "layer": "layer"}


def read(text: str, notes: Notes) -> list[Source]:
    fields, warnings, body = split_front_matter(text)
    reader = _Reader(Outline(), notes, 1)
    pieces = reader.read(body)
    if not pieces:
        # Some tools wrap a whole transcript in <pre>.
        reader = _Reader(Outline(), notes.part(), 1, keeps_code=True)
        pieces = reader.read(body)
    chunks = make_chunks(find_turns(pieces, reader.notes))
    source = Source(chunks, "html", title=reader.title or reader.outline.first)
    return [describe(reader.notes.onto(source), reader.meta | fields, warnings)]


def html_pieces(text: str, outline: Outline, notes: Notes, *, first_line: int = 1) -> list[Piece]:
    """The pieces of some HTML that stands inside another document."""
    return _Reader(outline, notes, first_line).read(text)


class _Reader:
    """A target of lxml's parser, which calls `start`, `data`, `end` and `close`. No tree is built."""

    def __init__(self, outline: Outline, notes: Notes, line: int, *, keeps_code: bool = False) -> None:
        self.outline = outline
        self.notes = notes
        self.title: str | None = None
        self.meta: dict[str, str] = {}
        self._keeps_code = keeps_code
        self._pieces: list[Piece] = []
        self._parts: list[str] = []
        self._run: list[str] = []
        self._line = self._first_line = self._run_line = line
        self._join = Join.PARAGRAPH
        self._level = self._lists = self._depth = 0
        self._in_cell = self._new_cell = False
        self._inline = ""
        """The element that has just opened."""
        self._apart: tuple[str, int, int] | None = None
        """An element that is not read as it comes: its name, depth and line."""

    def read(self, text: str) -> list[Piece]:
        parser = etree.HTMLParser(target=self, huge_tree=True)  # type: ignore[call-overload]
        # The parser tells a target no line numbers, so it is fed up to the end of one line's tags at a time.
        for part in _WHOLE_TAGS.findall(_ENDLESS.sub("", text)):
            self._line += part.count("\n")
            parser.feed(part)
        parser.feed("<p>")
        parser.close()
        return self._pieces

    def start(self, name: str, attributes: Mapping[str, str]) -> None:
        self._depth += 1
        if self._depth > DEEPEST_HTML:
            raise Unreadable(f"The HTML nests over the limit of {DEEPEST_HTML:,} levels. Save it as text.")
        if self._apart:
            self._run += ["\n"] if name == "br" else []
            return
        self._end_run()
        hidden = "hidden" in attributes or _HIDING_STYLE.search(attributes.get("style", ""))
        if (
            name in _NO_TEXT
            or name in _CONTROLS
            or name == "pre"
            or (hidden and name in ("div", "span", "section", "p"))
        ):
            self._apart = (name, self._depth, self._line)
        elif name == "meta":
            if key := _META.get(key_of(attributes.get("name") or attributes.get("property") or "")):
                self.meta.setdefault(key, attributes.get("content", ""))
        else:
            self._inline = name
            self._structure(name, True)

    def data(self, text: str) -> None:
        self._run.append(text)

    def end(self, name: str) -> None:
        self._depth -= 1
        if not self._apart:
            self._end_run()
            self._inline = ""
            # The last paragraph of a cell does not end its row.
            if name not in ("br", "hr") and not (name == "p" and self._in_cell):
                self._structure(name, False)
        elif self._depth < self._apart[1]:
            self._take_apart(self._apart[0], "".join(self._run), self._apart[2])
            self._apart, self._run = None, []

    def close(self) -> None:
        self._end_run()
        self._break(Join.PARAGRAPH)

    def _take_apart(self, name: str, text: str, line: int) -> None:
        if name == "title":
            self.title = self.title or short_text(text)
        elif name == "pre":
            self._break(Join.PARAGRAPH)
            lines = text.split("\n")
            if self._keeps_code or is_prose(lines):
                numbered = [(text, number, None) for number, text in enumerate(lines, line)]
                self._pieces += [piece._replace(heading=self.outline.path) for piece in prose_pieces(numbered)]
            else:
                self.notes.leave_out("code", text)
        elif name not in _NO_TEXT:
            self.notes.leave_out("menus and footers" if name in _CONTROLS else "hidden text", text)

    def _end_run(self) -> None:
        """Take the text between two tags, which the parser may have handed over in several parts."""
        text, self._run = "".join(self._run), []
        line, self._run_line = self._run_line, self._line
        if not text.strip():
            self._parts += [" "] if text and self._parts else []
            return
        if not self._parts:
            self._first_line = min(self._line, line + text.count("\n", 0, len(text) - len(text.lstrip())))
        elif self._new_cell:
            self._parts.append(" | ")
        self._new_cell = False
        if self._inline and len(text) < 20 and _CLOCK.fullmatch(text.strip()):
            # Only a style sheet parts a time in its own element from the name beside it.
            text = f" [{text.strip()}] " if self._inline == "time" else f" {text} " if self._inline in _SPANS else text
        self._parts.append(raised(text) if self._inline == "sup" else text)

    def _structure(self, name: str, opens: bool) -> None:
        if name in ("td", "th"):
            self._in_cell, self._new_cell = opens, True
        elif name in ("tr", "table"):
            self._in_cell = False
        if name in _LISTS:
            self._lists = max(0, self._lists + (1 if opens else -1))
        if name in _HEADINGS:
            self._break(Join.PARAGRAPH)
            self._level = _HEADINGS[name] if opens else 0
        elif name == "br" or (name == "dd" and opens):
            self._break(Join.LINE)
        elif name == "dt" and opens:
            self._break(Join.PARAGRAPH)
        elif name in _ITEMS or name in _LISTS or name in _BLOCKS:
            self._block(name, opens)

    def _block(self, name: str, opens: bool) -> None:
        if self._in_cell and sum(map(len, self._parts[-50:])) < 200 and name not in _ITEMS:
            self._parts += [" "] if self._parts else []
        elif name in ("ul", "ol") and opens:
            self._break(Join.ITEM)
            self._join = Join.ITEM
        else:
            self._break(Join.ITEM if self._lists and not (name == "table" and opens) else Join.PARAGRAPH)
            self._level = 0 if name == "p" else self._level

    def _break(self, join: Join) -> None:
        if not (text := clean("".join(self._parts))):
            # Two line breaks in a row end a paragraph.
            self._join = Join.PARAGRAPH if self._join == join == Join.LINE else max(self._join, join)
        elif self._level:
            self.outline.enter(self._level, text)
            self._join = Join.PARAGRAPH
        else:
            wrapped = self._join == Join.LINE and text[0].islower() and not ends_sentence(self._pieces[-1].text)
            self._pieces.append(Piece(text, Join.SPACE if wrapped else self._join, self._first_line, self.outline.path))
            self._join = join
        self._parts = []


_PROSE_LANGUAGES = frozenset({"", "markdown", "md", "none", "plain", "plaintext", "text", "texto", "txt"})
_WORD = re.compile(r"[^\W\d_]+(?:[-'’][^\W\d_]+)*|(?:R?\$|€|£)?\d[\d.,:]*[%ºªxkhms]?|R\$")
_AROUND_WORD = "\"'“”‘’*_()[].,;:!?…"
_CODE_LINE = re.compile(
    r"""^(?:\$ |//|/\*|#!|</?[a-z]+[ >]|[\w.\[\]]++ ?[-+:]?= ?\S|[a-z_]++: |"\w++": )|[{}]$|\);$|\w\(\)|[a-z]_\w++\("""
    r"|\s--\w|^(?:SELECT|FROM|WHERE|import|def|return|const|function|sudo|git|npm|pip|cd|export) "
)
_COMMENT = ("#", "--", ";", "%")
_FRAME = re.compile("[\u2500-\u259f]+")
_SAMPLE_LINES = 400


def is_prose(lines: Sequence[str], language: str = "") -> bool:
    """Whether a block is mostly plain words, with the small ones that sentences need, and hardly a line of code.

    `language` is the one that the block declares. Where it may be a programming language, no sign of code is allowed.
    """
    texts = [text[:1000] for line in lines[:_SAMPLE_LINES] if any(map(str.isalnum, text := line.strip()))]
    strict = language.lower() not in _PROSE_LANGUAGES
    code = sum(bool(_CODE_LINE.search(text)) or (strict and text.startswith(_COMMENT)) for text in texts)
    if code > (0 if strict else len(texts) / 4):
        return False
    tokens = [token.strip(_AROUND_WORD) for text in texts for token in text.split() if any(map(str.isalnum, token))]
    words = [token.lower() for token in tokens if _WORD.fullmatch(token)]
    small = max(([word for word in words if word in stopwords(language)] for language in LANGUAGES), key=len)
    if strict and not any(text.rstrip('"”').endswith((".", "?", "!")) for text in texts):
        return False
    return len(words) >= max(5, 0.8 * len(tokens)) and len(small) >= len(words) / 10 and len(set(small)) > 1


def prose_pieces(lines: Sequence[Line]) -> Iterator[Piece]:
    """The lines without their frames. They were broken by hand, so a capital opens a new one unless a word dangles."""
    bare = ((_FRAME.sub(" ", text) if any(map(str.isalnum, text)) else "", line, page) for text, line, page in lines)
    before = ""
    for piece in unwrap(list(bare)):
        last = before.rpartition(" ")[2]
        dangles = last.endswith(",") or any(last in stopwords(language) for language in LANGUAGES)
        breaks = piece.join == Join.SPACE and not piece.text[:1].islower() and not dangles
        yield piece._replace(join=Join.LINE) if breaks else piece
        before = piece.text
