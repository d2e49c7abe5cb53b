"""HTML: the text that a browser shows, without menus, scripts and code.

The tags are scanned here because `html.parser` takes quadratic time on broken input, and tree builders know no lines.
"""

import html
import re
from collections.abc import Iterator

from mega_brain_dagster.foundation.records import Source
from mega_brain_dagster.sources.chunking import make_chunks
from mega_brain_dagster.sources.fields import key_of, short_text
from mega_brain_dagster.sources.metadata import describe, split_front_matter
from mega_brain_dagster.sources.pieces import Join, Outline, Piece, clean, ends_sentence
from mega_brain_dagster.sources.times import CLOCK
from mega_brain_dagster.sources.turns import find_turns

_TAG = re.compile(
    r"""<(?:!--|(?P<end>/?)(?P<name>[A-Za-z][\w:.-]*+)(?P<rest>(?:=\s*+"[^"<]*+"|=\s*+'[^'<]*+'|[^<>])*+)>"""
    r"|[!?][^<>]*+>)"
)
_ATTRIBUTE = re.compile(r"""(?<![\w:-])([\w:-]++)(?:\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s"']++)))?""")
_TITLE = re.compile(r"<title(?:\s[^<>]*+)?>([^<]*+)", re.IGNORECASE)
_CLOCK = re.compile(CLOCK)
_ENDLESS_NUMBER = re.compile(r"&#\d{10,}+;?")

_RAW = {name: re.compile(rf"</{name}\s*+>", re.IGNORECASE) for name in ("script", "style", "title", "textarea", "xml")}
_COMMENT_END = re.compile("-->")
_UNSHOWN = frozenset({"nav", "footer", "noscript", "template", "svg", "select", "button", "iframe", "pre", "rt"})
_VOID = frozenset(
    {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"}
)
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_ITEMS = frozenset({"li", "tr", "dt", "dd"})
_LISTS = frozenset({"ul", "ol", "dl", "table"})
_SECTIONS = frozenset({"article", "aside", "body", "details", "div", "fieldset", "figure", "form", "header", "main"})
_BLOCKS = _SECTIONS | {
    "address",
    "blockquote",
    "caption",
    "center",
    "figcaption",
    "hr",
    "p",
    "pre",
    "section",
    "summary",
}
_META = {"ogtitle": "title", "date": "date", "articlepublishedtime": "date", "ogurl": "url", "layer": "layer"}


def read(text: str) -> list[Source]:
    fields, warnings, body = split_front_matter(text)
    reader = _Reader(Outline(), 1, _UNSHOWN)
    pieces = reader.read(body)
    if not pieces:
        # Some tools wrap a whole transcript in <pre>.
        reader = _Reader(Outline(), 1, _UNSHOWN - {"pre"})
        pieces = reader.read(body)
    title = _TITLE.search(body, 0, 100_000)
    name = (short_text(_unescape(title[1])) if title else None) or reader.outline.first
    return [describe(Source(make_chunks(find_turns(pieces)), "html", title=name), reader.meta | fields, warnings)]


def html_pieces(text: str, outline: Outline, *, first_line: int) -> list[Piece]:
    """The pieces of some HTML that stands inside another document."""
    return _Reader(outline, first_line, _UNSHOWN).read(text)


def _unescape(text: str) -> str:
    return html.unescape(_ENDLESS_NUMBER.sub("", text)) if "&" in text else text


def _tokens(text: str) -> Iterator[tuple[str, int, re.Match[str] | None]]:
    """Each run of text, where it starts, and the tag after it. Comments and scripts are passed over."""
    position = 0
    while tag := _TAG.search(text, position):
        yield text[position : tag.start()], position, tag
        position = tag.end()
        opens = tag["name"] and not tag["end"] and not tag["rest"].endswith("/")
        if closer := (_COMMENT_END if tag[0] == "<!--" else _RAW.get(tag["name"].lower()) if opens else None):
            end = closer.search(text, position)
            position = end.end() if end else len(text)
    yield text[position:], position, None


def _attributes(text: str) -> dict[str, str]:
    return {name.lower(): _unescape("".join(value)) for name, *value in _ATTRIBUTE.findall(text)}


class _Reader:
    def __init__(self, outline: Outline, line: int, unshown: frozenset[str]) -> None:
        self.outline = outline
        self.meta: dict[str, str] = {}
        self._unshown = unshown
        self._pieces: list[Piece] = []
        self._parts: list[str] = []
        self._line = self._first_line = line
        self._join = Join.PARAGRAPH
        self._level = 0
        self._lists = 0
        self._in_cell = self._new_cell = self._in_time = self._in_pre = False
        self._hidden: tuple[str, int] | None = None
        """The element being passed over, and how many of its name are open."""

    def read(self, text: str) -> list[Piece]:
        counted = 0
        for run, start, tag in _tokens(text):
            if run and not self._hidden:
                words_start = start + len(run) - len(run.lstrip())
                self._line += text.count("\n", counted, words_start)
                counted = words_start
                self._text(_unescape(run))
            if tag and tag["name"]:
                self._tag(tag["name"].lower(), not tag["end"], tag["rest"])
        self._break(Join.PARAGRAPH)
        return self._pieces

    def _text(self, text: str) -> None:
        if text.isspace():
            self._parts += [" "] if self._parts else []
            return
        if not self._parts:
            self._first_line = self._line
        elif self._new_cell:
            self._parts.append(" | ")
        self._new_cell = False
        if self._in_pre:
            for number, line in enumerate(text.lstrip().split("\n"), self._line):
                self._pieces.append(Piece(clean(line), Join.SPACE, number, self.outline.path))
        else:
            self._parts.append(f" [{text.strip()}] " if self._in_time and _CLOCK.fullmatch(text.strip()) else text)

    def _tag(self, name: str, opens: bool, rest: str) -> None:
        if self._hidden:
            if name == self._hidden[0]:
                depth = self._hidden[1] + (1 if opens else -1)
                self._hidden = (name, depth) if depth else None
        elif opens and self._hides(name, rest):
            self._hidden = (name, 1)
        elif name == "meta":
            attributes = _attributes(rest)
            if key := _META.get(key_of(attributes.get("name") or attributes.get("property") or "")):
                self.meta.setdefault(key, attributes.get("content", ""))
        else:
            self._in_time = name == "time" and opens
            self._in_pre = opens if name == "pre" else self._in_pre
            self._structure(name, opens)

    def _hides(self, name: str, rest: str) -> bool:
        if name in _VOID or rest.endswith("/"):
            return False
        # The end tag of a paragraph, item or cell may be left out, and then all the rest would be lost.
        may_hide = "hidden" in rest and name in ("div", "span", "section")
        return name in self._unshown or (may_hide and "hidden" in _attributes(rest))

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
        elif name == "br":
            self._break(Join.LINE)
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
