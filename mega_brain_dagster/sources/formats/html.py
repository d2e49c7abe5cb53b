"""HTML: the text that a browser shows, without menus, scripts and code. Markdown is read through this too."""

import re
from collections.abc import Iterator, Sequence

from lxml import etree

from mega_brain_dagster.core.records import Source
from mega_brain_dagster.language import LANGUAGES, stopwords
from mega_brain_dagster.sources.fields import key_of, short_text
from mega_brain_dagster.sources.limits import DEEPEST_HTML, Unreadable
from mega_brain_dagster.sources.lines import Line, unwrap
from mega_brain_dagster.sources.metadata import describe, split_front_matter
from mega_brain_dagster.sources.notes import Notes
from mega_brain_dagster.sources.pieces import (
    BRANCH,
    LONGEST_HEADING,
    Join,
    Outline,
    Piece,
    clean,
    ends_sentence,
    is_outline,
    make_chunks,
    raised,
)
from mega_brain_dagster.sources.times import CLOCK
from mega_brain_dagster.sources.turns import find_turns

Element = etree._Element

_CLOCK = re.compile(CLOCK)
_ENDLESS = re.compile(r"</(?:body|html)\s*+>|&#\d{10,}+;?", re.IGNORECASE)
"""Browsers show what follows the end of the body."""
_ESCAPED_AGAIN = re.compile(r"&(?:amp;)++(#\d{1,7}|#x[\da-fA-F]{1,6}|quot|apos|nbsp|lt|gt|[lr][sd]quo);")
_HIDING_STYLE = re.compile(r"display\s*+:\s*+none")

_STYLING = ("strong", "em", "b", "i", "u", "code", "del", "mark", "img", "input")
_NO_TEXT = frozenset({"script", "style", "textarea", "xml", "template", "svg", "iframe", "rt", "rp"})
_CONTROLS = frozenset({"nav", "footer", "noscript", "select", "button"})
_HIDEABLE = frozenset({"div", "span", "section", "p"})
_APART = _NO_TEXT | _CONTROLS | {"pre", "title", "meta"}
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_ITEMS = frozenset({"li", "tr"})
_SPANS = frozenset({"span", "a", "small"})
_LISTS = frozenset({"ul", "ol", "table"})
_BLOCKS = (
    _ITEMS
    | _LISTS
    | {
        *("article", "aside", "body", "details", "div", "fieldset", "figure", "form", "header", "main", "address"),
        *("blockquote", "caption", "center", "dl", "figcaption", "hr", "p", "section", "summary"),
    }
)
_META = {"ogtitle": "title", "date": "date", "articlepublishedtime": "date", "ogurl": "url", "layer": "layer"}
_LONGEST_CELL = 200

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


def read(text: str, notes: Notes) -> list[Source]:
    """Return the one source in an HTML page."""
    fields, warnings, body = split_front_matter(text)
    tree = parse_html(_ENDLESS.sub("", body))
    reader = TreeReader(Outline(), notes)
    if not (pieces := reader.read(tree)):
        # Some tools wrap a whole transcript in <pre>.
        pieces = [
            piece for block in tree.iter("pre") for piece in prose_pieces(_lines_of(block, block.sourceline or 1))
        ]
    source = Source(make_chunks(find_turns(pieces, notes, fields)), "html", title=reader.title or reader.outline.first)
    return [describe(notes.onto(source, reader.outline), reader.meta | fields, warnings)]


def html_pieces(text: str, outline: Outline, notes: Notes) -> list[Piece]:
    """Return the pieces of some HTML that stands inside another document."""
    return TreeReader(outline, notes).read(parse_html(_ENDLESS.sub("", text)))


def parse_html(text: str, *also_styling: str) -> Element:
    """Return the tree of a page, without the tags that only style their text, and with text escaped twice mended."""
    if "&amp;" in text:
        text = _ESCAPED_AGAIN.sub(r"&\1;", text)
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, collect_ids=False)
    tree = etree.fromstring(f"{text}<p>".replace("\0", "").encode(errors="replace"), parser)
    if tree is None:
        return etree.Element("html")
    etree.strip_tags(tree, *_STYLING, *also_styling)
    return tree


def text_of(element: Element) -> str:
    """Return all the text inside an element, with a line feed for each `<br>`."""
    for line_break in element.iter("br"):
        line_break.text = "\n"
    return etree.tostring(element, method="text", encoding=str, with_tail=False)


def _lines_of(element: Element, first: int) -> list[Line]:
    return [(text, number, None) for number, text in enumerate(text_of(element).split("\n"), first)]


class TreeReader:
    """Turns a tree of HTML into pieces: one for each paragraph, line, list item or table row."""

    def __init__(self, outline: Outline, notes: Notes) -> None:
        self.outline = outline
        self.notes = notes
        self.title: str | None = None
        self.meta: dict[str, str] = {}
        self._pieces: list[Piece] = []
        self._parts: list[str] = []
        """The text of the piece under way."""
        self._line = self._first_line = 1
        self._join = Join.PARAGRAPH
        self._level = self._lists = 0
        self._in_row = self._in_cell = self._new_cell = False

    def read(self, tree: Element) -> list[Piece]:
        """Return the pieces of a tree, and enter its headings into the outline."""
        self.walk(tree)
        self._break(Join.PARAGRAPH)
        return self._pieces

    def walk(self, tree: Element) -> None:
        """Take an element with all that is inside it, and the text that follows it."""
        walk = etree.iterwalk(tree, ("start", "end", "comment", "pi"))
        whole, depth = None, 0
        for event, element in walk:
            depth += (event == "start") - (event == "end")
            if event == "start":
                # A little deeper, the parser would stop without an error.
                if depth > DEEPEST_HTML:
                    raise Unreadable(f"The HTML nests over the limit of {DEEPEST_HTML:,} levels. Save it as text.")
                if self._enter(element):
                    whole = element
                    walk.skip_subtree()
                continue
            if event != "end":
                self.notes.leave_out("comments", element.text or "")
            elif (
                element is not whole
                and (name := element.tag) not in ("br", "hr")
                and not (name == "p" and self._in_cell)
            ):
                # The last paragraph of a cell does not end its row.
                self._structure(str(name), opens=False)
            if tail := element.tail:
                self._add(tail)

    def _enter(self, element: Element) -> bool:
        """Open an element. Return whether it has been taken whole, with its children."""
        name = str(element.tag)
        self._line = max(self._line, element.sourceline or 0)
        return self._open(element, name)

    def _open(self, element: Element, name: str) -> bool:
        if name in _APART:
            self._take_apart(element, name)
            return True
        if name in _HIDEABLE and (element.get("hidden") is not None or _HIDING_STYLE.search(element.get("style", ""))):
            self.notes.leave_out("hidden text", text_of(element))
            return True
        self._structure(name, opens=True)
        if text := element.text:
            if len(text) < 20 and (name == "time" or name in _SPANS) and _CLOCK.fullmatch(text.strip()):
                # Only a style sheet parts a time in its own element from the name beside it.
                text = f" [{text.strip()}] " if name == "time" else f" {text} "
            self._add(raised(text) if name == "sup" else text)
        return False

    def _take_apart(self, element: Element, name: str) -> None:
        if name == "pre":
            self._break(Join.PARAGRAPH)
            self._preformatted(element)
        elif name == "title":
            self.title = self.title or short_text(element.text)
        elif name == "meta":
            self.notes.leave_out("properties", content := element.get("content", ""))
            if key := _META.get(key_of(element.get("name") or element.get("property") or "")):
                self.meta.setdefault(key, content)
        elif name not in ("script", "style"):
            self.notes.leave_out(
                "menus and footers" if name in _CONTROLS else "hidden text", " ".join(element.itertext())
            )

    def _preformatted(self, element: Element) -> None:
        lines = _lines_of(element, self._line)
        if is_prose([text for text, _, _ in lines]):
            self._pieces += [piece._replace(heading=self.outline.path) for piece in prose_pieces(lines)]
        else:
            self.notes.leave_out("code", " ".join(text for text, _, _ in lines))

    def _add(self, text: str) -> None:
        if not text.isspace():
            if not self._parts:
                self._first_line = self._line + text.count("\n", 0, len(text) - len(text.lstrip()))
            elif self._new_cell:
                self._parts.append(" | ")
            self._new_cell = False
            self._parts.append(text)
        elif self._parts:
            self._parts.append(text)
        self._line += text.count("\n")

    def _structure(self, name: str, *, opens: bool) -> None:
        if name in _BLOCKS:
            self._block(name, opens=opens)
        elif name in ("td", "th"):
            self._in_cell, self._new_cell = opens, True
        elif name in _HEADINGS:
            self._break(Join.PARAGRAPH)
            self._level = _HEADINGS[name] if opens else 0
        elif name == "br" or (name == "dd" and opens):
            self._break(Join.LINE)
        elif name == "dt" and opens:
            self._break(Join.PARAGRAPH)

    def _block(self, name: str, *, opens: bool) -> None:
        if name in ("tr", "table"):
            self._in_cell = False
        if name in _LISTS:
            self._lists = max(0, self._lists + (1 if opens else -1))
        if self._in_cell and sum(map(len, self._parts[-50:])) < _LONGEST_CELL and name not in _ITEMS:
            self._parts += [" "] if self._parts else []
        elif name in ("ul", "ol") and opens:
            self._break(Join.ITEM)
            self._join = Join.ITEM
        else:
            self._break(Join.ITEM if self._lists and not (name == "table" and opens) else Join.PARAGRAPH)
            self._level = 0 if name == "p" else self._level
        self._in_row = opens if name == "tr" else self._in_row

    def _break(self, join: Join) -> None:
        if not self._parts:
            # Two line breaks in a row end a paragraph.
            self._join = Join.PARAGRAPH if self._join == join == Join.LINE else max(self._join, join)
            return
        text, self._parts = "".join(self._parts), []
        # A heading of several sentences is prose in large type.
        if self._level and len(text.strip()) <= LONGEST_HEADING:
            self.outline.enter(self._level, text)
            self._join = Join.PARAGRAPH
        else:
            self._emit(text)
            self._join = join

    def _emit(self, text: str) -> None:
        """Add the piece that has just ended."""
        if text := clean(text):
            goes_on = self._join == Join.LINE and text[0].islower() and self._pieces
            join = Join.SPACE if goes_on and not ends_sentence(self._pieces[-1].text) else self._join
            self._pieces.append(Piece(text, join, self._first_line, self.outline.path))


def is_prose(lines: Sequence[str], language: str = "") -> bool:
    """Tell whether a preformatted block is prose: mostly plain words, small ones among them, and hardly any code.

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
    """Yield the lines of a preformatted block without their frames. A capital opens a new one unless a word dangles."""
    if is_outline([text for text, _, _ in lines if text.strip()]):
        yield from (
            Piece(
                _FRAME.sub(" ", BRANCH.sub("", text, 1)).strip().removeprefix("- "),
                Join.ITEM if at else Join.PARAGRAPH,
                line,
            )
            for at, (text, line, _) in enumerate(lines)
        )
        return
    bare = ((_FRAME.sub(" ", text) if any(map(str.isalnum, text)) else "", line, page) for text, line, page in lines)
    before = ""
    for piece in unwrap(list(bare)):
        last = before.rpartition(" ")[2]
        dangles = last.endswith(",") or any(last in stopwords(language) for language in LANGUAGES)
        breaks = piece.join == Join.SPACE and not piece.text[:1].islower() and not dangles
        yield piece._replace(join=Join.LINE) if breaks else piece
        before = piece.text
