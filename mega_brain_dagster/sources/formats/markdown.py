"""Markdown. comrak makes HTML of it, which the HTML reader reads.

What is done here bridges the gap between GitHub's Markdown and what people and their tools write.
"""

import re
from collections.abc import Callable, Sized
from functools import cached_property

import comrak
from lxml.html.defs import tags

from mega_brain_dagster.core.records import Source
from mega_brain_dagster.sources.formats.adr import as_decision_record
from mega_brain_dagster.sources.formats.html import Element, TreeReader, is_prose, parse_html, prose_pieces, text_of
from mega_brain_dagster.sources.metadata import describe, split_front_matter
from mega_brain_dagster.sources.notes import Notes
from mega_brain_dagster.sources.pieces import BRANCH, Join, Outline, Piece, ends_sentence, is_outline, make_chunks
from mega_brain_dagster.sources.records import chunks_in_front_matter
from mega_brain_dagster.sources.turns import find_turns

_EXTENSIONS, _OPTIONS = comrak.ExtensionOptions(), comrak.RenderOptions()
_EXTENSIONS.table = _EXTENSIONS.strikethrough = _EXTENSIONS.tasklist = True
_OPTIONS.sourcepos = _OPTIONS.unsafe_ = True
# One tilde means "about", and strikes nothing out. While comrak reads, a noncharacter stands in for it.
_LONE_TILDE, _STAND_IN = re.compile(r"~(?<![~\\]~)(?!~)"), "\ufdd0"

_Rewrite = tuple[str, re.Pattern[str], str | Callable[[re.Match[str]], str]]
"""A sign without which a pattern cannot match, the pattern, and what takes its place. Line feeds always stay."""

_CODE = r"```(?:[^`]++|`(?!``))*+(?:```)?|`[^`\n]++`"
# Obsidian's comments, whose signs mean something else after a figure; HTML's; and links to nowhere, as in `[note]: #`.
_COMMENT = re.compile(
    rf"{_CODE}|%%(?<![\d%]%%)((?:[^%]++|%(?!%))*+)%%|<!--((?:[^<-]++|<(?!!--)|-(?!->))*+)-->"
    r"|(\[(?<![^\n]\[)[^\[\]\n]*+\]: #(?!\S).*+)"
)
_TAG = re.compile(r"<(?:/?([A-Za-z][\w-]*+)(?=[\s/>])|[!?])")
_HTML_TAGS = tags | {"details", "summary", "main", "picture", "path", "embed"}
_SWALLOWING = frozenset(
    {"script", "style", "pre", "textarea", "title", "iframe", "svg", "select", "button", "nav", "footer"}
    | {f"h{level}" for level in range(1, 7)}
)
_WRAPPERS = "a|br|center|details|div|figure|img|p|section|span|summary"
_FENCES = ("```", "~~~")
_LINE_MARK = re.compile(r"^\s*+(?:#{1,6} |\| ?)|(?<=^[-*] )\[[ xX]\] | ?\|$")
_INLINE_MARK = re.compile(r"[*_`\[\\]")
_PROSE_START = re.compile(r"\*\*|[\[<>|]|[-*+] |\d{1,3}[.)] |#{2,6} |[A-ZÀ-Þ][a-zà-ÿ ]")
_BULLET = re.compile(r"(?:[-*+]|\d{1,2}[.)]) ")
_CELL_BORDER = re.compile(r"\|(?<!\\\|)")
_TABLE_RULE = re.compile(r"[-:| \t]*+")
_LONGEST_UNDERLINED = 120
_MOST_DRIFT = 50


def _line_feeds(match: re.Match[str]) -> str:
    return "\n" * match[0].count("\n")


def _wiki_link(match: re.Match[str]) -> str:
    return "" if match[1] else match[2].partition("#^")[0].replace("#", " > ").strip(" >")


_BEFORE: tuple[_Rewrite, ...] = (
    ("\0", re.compile("\0"), ""),
    # Kramdown replaces the item above this mark with a table of contents.
    ("{", re.compile(r"\n[-*1].{0,80}+\n *+\{:toc.*+"), _line_feeds),
    # The tags of Liquid, Hugo and Kramdown.
    ("{", re.compile(r"\{(?:%[^{%]*+%\}|\{[<%][^{}]*+\}\}|:[^{}]*+\}|#[\w:.-]++\})"), _line_feeds),
    ("<", re.compile(r"<%[^<%]*+%>"), _line_feeds),
    # Such a line would make raw HTML of the Markdown below it.
    ("<", re.compile(rf"\n *+(?:</?(?:{_WRAPPERS})\b[^<>]*+> *+)++(?=\n)"), _line_feeds),
    # HTML that was copied from a rendered page has positions that are not this file's.
    ("<", re.compile(r"(<\w++[^<>]*?) data-sourcepos\b"), r"\1 data-copied"),
    # Obsidian's links, callouts, block ids and highlights.
    ("[[", re.compile(r"(!)?\[\[(?:[^\[\]|\n]*+\|)?([^\[\]\n]++)\]\](?!\()"), _wiki_link),
    ("[!", re.compile(r"> ?\[![\w-]{1,30}\][-+]? *+(.*+)"), r"> \1  "),
    ("^", re.compile(r"\^(?<=\s\^)[A-Za-z0-9-]{4,40}(?=\n|\Z)|\[\^[^\[\]\s]++\]:?"), ""),
    ("=", re.compile(r"==(?<![\w=]==)([^\s=][^=\n]*+)(?<=\S)==(?!=)"), r"\1"),
    # A heading without its space, a typed bullet, and "[Ana]: Yes.", which is no link's definition.
    ("#", re.compile(r"\n#(?:#{1,5}+(?=\w)|(?<=\A\n#)(?=[A-Z][a-z]))"), r"\g<0> "),
    ("•", re.compile(r"\n( *+)• "), r"\n\1- "),
    ("]:", re.compile(r"\n( *+)(?=\[[^\[\]\n]++\]:\s*+(?!<?(?:[A-Za-z]++:\S|[/#.]|[\w-]++[./]\w)))"), r"\n\1\\"),
)
_AFTER: tuple[_Rewrite, ...] = (
    (_STAND_IN, re.compile(_STAND_IN), "~"),
    # Only blocks are placed by their positions.
    ("<", re.compile(r'(<(?:a|br|code|del|em|img|strong)) data-sourcepos="[^"]*+"'), r"\1"),
    # An address is no prose, whether it is a link's own text or stands in brackets after it.
    ("/", re.compile(r"<a href[^<>]*+>https?://[^<>]*+</a>"), ""),
    ("(", re.compile(r" \(https?://[^\s()]*+\)"), ""),
    # A link with a space in its target, or with no definition.
    ("!", re.compile(r"!\[[^\[\]]*+\]\([^()\n]*+\)"), ""),
    ("[", re.compile(r"\[([^\[\]]*+)\](?:\((?:[^()\n]++|\([^()\n]*+\))*+\)|\[(?!\d+:\d\d)[^\[\]\n]*+\])"), r"\1"),
    # A bold label opens a line of its own.
    ("\n<strong>", re.compile(r"\n(?<!>\n)(?=<strong>[^:\n]{0,75}:)"), "<br />\n"),
    # Bold that has a space on its inner side.
    ("*", re.compile(r"\*\*(?<!\*\*\*)(?!\*)(?:(?<!\w\*\*)|(?!\w))"), ""),
)


def read(text: str, notes: Notes) -> list[Source]:
    """Return the one source in a Markdown file."""
    fields, warnings, body = split_front_matter(text)
    reader = _Reader(body, Outline(), notes)
    chunks = chunks_in_front_matter(fields, notes) + make_chunks(find_turns(reader.pieces(), notes, fields))
    source = notes.onto(Source(chunks, "markdown", title=reader.outline.first), reader.outline)
    return [as_decision_record(describe(source, fields, warnings), body, fields)]


def markdown_pieces(text: str) -> list[Piece]:
    """Return the prose of Markdown that stands inside another format, without any fenced block."""
    return _Reader(text, Outline(), Notes(), reads_fences=False).pieces()


def _rewritten(text: str, rewrites: tuple[_Rewrite, ...]) -> str:
    for sign, pattern, replacement in rewrites:
        if sign in text:
            text = pattern.sub(replacement, text)
    return text


def _without_stray_tags(text: str) -> str:
    """Escape what only looks like a tag, as `<name>` does, and any tag that would swallow all the text after it."""
    if "<" not in text:
        return text
    last_closed = {
        name: text.lower().rfind(f"</{name}") for name in _SWALLOWING & set(map(str.lower, _TAG.findall(text)))
    }

    def escaped(tag: re.Match[str]) -> str:
        name = (tag[1] or "").lower()
        is_tag = name in _HTML_TAGS and last_closed.get(name, len(text)) >= tag.start()
        return tag[0] if is_tag else f"&lt;{tag[0][1:]}"

    return _TAG.sub(escaped, text)


def _tree(markdown: str) -> Element:
    html = comrak.render_markdown(_LONE_TILDE.sub(_STAND_IN, markdown), _EXTENSIONS, render_options=_OPTIONS)
    return parse_html(_rewritten(html, _AFTER), "a")


def _plain(line: str) -> str:
    """Return a line without its inline marks. The letter in front keeps it from opening a block."""
    return text_of(_tree(f"x {line}"))[2:].rstrip() if _INLINE_MARK.search(line) else line


class _Reader(TreeReader):
    """Reads the HTML made of Markdown, with one piece for each line of the Markdown, under that line's number."""

    def __init__(self, text: str, outline: Outline, notes: Notes, *, reads_fences: bool = True) -> None:
        super().__init__(outline, notes)
        self._reads_fences = reads_fences
        if "<!--" in text or "%%" in text or "]: #" in text:
            text = _COMMENT.sub(self._without_comment, text)
        self._text = _without_stray_tags(_rewritten(f"\n{text}\n", _BEFORE)[1:])
        self._is_raw = True
        """Whether the text under way has no position of its own, like HTML that stood in the Markdown."""

    def pieces(self) -> list[Piece]:
        """Return the pieces of the text."""
        for body in _tree(self._text):
            self._add(body.text or " ")
            for element in body:
                position = element.get("data-sourcepos")
                if not (position and self._take_plain(element, str(element.tag), position)):
                    self.walk(element)
                elif element.tail != "\n":
                    self._add(element.tail or " ")
        self._break(Join.PARAGRAPH)
        return self._pieces

    @cached_property
    def _lines(self) -> list[str]:
        return self._text.split("\n")

    def _without_comment(self, match: re.Match[str]) -> str:
        if match.lastindex is None:
            return match[0]
        self.notes.leave_out("comments", match[match.lastindex])
        return _line_feeds(match)

    def _enter(self, element: Element) -> bool:
        name, position = str(element.tag), element.get("data-sourcepos")
        if not position:
            return self._open(element, name)
        if self._take_plain(element, name, position):
            return True
        line = int(position.partition(":")[0])
        if name not in ("td", "th"):
            self._break(Join.SPACE)
        # The parser may misplace a table's header, and the paragraph right above it.
        is_header = name == "th" or (name == "tr" and element.find("th") is not None)
        self._line, self._is_raw = line or self._line, is_header or not line
        if name == "tr" and not is_header:
            element.append(cell := element.makeelement("td"))
            cell.text = self._extra_cells(element[:-1], self._line)
        elif name in ("h1", "h2") and self._is_underlined_prose(element):
            name = element.tag = "p"
        return self._open(element, name)

    def _take_plain(self, element: Element, name: str, position: str) -> bool:
        """Take a paragraph, item or row that holds only text, as most do, with no walk. Return whether it is one."""
        if self._parts or not (line := int(position.partition(":")[0])):
            return False
        if name in ("p", "li") and not len(element):
            text = element.text or ""
        elif name == "tr" and all(cell.tag == "td" and not len(cell) for cell in element):
            text = " | ".join(
                filter(None, [*((cell.text or "").strip() for cell in element), self._extra_cells(element, line)])
            )
        else:
            return False
        after = Join.ITEM if self._lists else Join.PARAGRAPH
        self._line, self._join = line, max(self._join, after)
        if "\n" in text or text.startswith("|"):
            self._first_line, self._is_raw = line, False
            self._emit(text)
        elif text := text.strip():
            self._pieces.append(Piece(text, self._join, line, self.outline.path))
        self._join, self._is_raw = after, True
        return True

    def _structure(self, name: str, *, opens: bool) -> None:
        if name == "br" and (self._in_cell or self._level or not self._parts):
            self._add(" ")
            return
        super()._structure(name, opens=opens)
        self._is_raw = self._is_raw or (not opens and not self._parts)

    def _extra_cells(self, row: Sized, line: int) -> str:
        """Return the cells that a row has beyond those of the header, which comrak drops."""
        cells = _CELL_BORDER.split(self._lines[line - 1].strip("> \t").removeprefix("|"))
        return " | ".join(_plain(cell.strip()) for cell in cells[len(row) :] if cell.strip())

    def _is_underlined_prose(self, heading: Element) -> bool:
        """Tell whether a heading is only a paragraph with a rule right below it."""
        if "#" in self._lines[self._line - 1][:12]:
            return False
        text = text_of(heading)
        return "\n" in text or len(text) >= _LONGEST_UNDERLINED or text.endswith(".")

    def _emit(self, text: str) -> None:
        join, number, heading = self._join, self._first_line, self.outline.path
        lines = text.strip().split("\n")
        if self._is_raw:
            number, lines = self._located(number, lines[0]), [_plain(line.strip()) for line in lines]
        if self._in_row:
            lines = [" ".join(" ".join(lines).split())]
        elif join == Join.LINE and lines[0][:1].islower() and ":" not in lines[0][:60]:
            join = Join.SPACE
        are_items = len(lines) > 2 and is_outline(self._source_of(number, len(lines)))
        for at, line in enumerate(lines, number):
            if line.startswith("|"):
                # A table without the rule below its header.
                cells = () if _TABLE_RULE.fullmatch(line) else map(str.strip, line.split("|"))
                line, join = " | ".join(filter(None, cells)), max(join, Join.ITEM)
            elif at > number and (bullet := _BULLET.match(line)):
                # An item that is indented too far, or numbered from above one, does not end a paragraph in comrak.
                line, join = line[bullet.end() :], Join.ITEM
            if line := (BRANCH.sub("", line, 1) if are_items else line).strip():
                self._pieces.append(Piece(line, join, at, heading))
                join = Join.ITEM if are_items else Join.SPACE

    def _source_of(self, first: int, count: int) -> list[str]:
        """Return the lines of a paragraph as they were written. An item's hanging indent is no outline's."""
        lines = self._lines[first - 1 : first - 1 + count]
        return lines[1:] if self._lists else lines

    def _located(self, number: int, text: str) -> int:
        """Return the first line from this one on that holds the text's start."""
        start = text.strip()[:30].partition("|")[0].strip()
        lines = list(enumerate(self._lines[number - 1 : number + _MOST_DRIFT], number))
        found = (at for part in (start, start[:8]) for at, line in lines if part in line)
        located = next(found, number)
        self._line += located - number
        return min(located, len(self._lines))

    def _preformatted(self, element: Element) -> None:
        if not (position := element.get("data-sourcepos")):
            super()._preformatted(element)
            return
        lines, opening = text_of(element).split("\n")[:-1], self._lines[self._line - 1]
        if fence := next((fence for fence in _FENCES if fence in opening and lines[:1] != [opening.strip()]), None):
            last = int(position.partition("-")[2].partition(":")[0])
            if not any(fence in line for line in self._lines[self._line : last + 1]):
                self.notes.warnings.append(f"The code block on line {self._line} is never closed. Close it.")
            self._fenced(lines, opening.partition(fence)[2].lstrip("`~ ").partition(" ")[0])
        else:
            self._indented(lines)

    def _fenced(self, lines: list[str], language: str) -> None:
        if not (self._reads_fences and is_prose(lines, language)):
            self.notes.leave_out("code", " ".join([language, *lines]))
            return
        plain = [
            (line[: len(line) - len(line.lstrip())] + _plain(_LINE_MARK.sub("", line).strip()), number, None)
            for number, line in enumerate(lines, self._line + 1)
        ]
        self._pieces += [piece._replace(heading=self.outline.path) for piece in prose_pieces(plain)]

    def _indented(self, lines: list[str]) -> None:
        """Read an indented block as Markdown if any of it is prose. Losing prose is worse than keeping some code."""
        bare = [line.strip() for line in lines]
        if self._pieces and not (self._lists or any(map(_is_prose_line, bare))):
            self.notes.leave_out("code", " ".join(bare))
            return
        first, are_items = self._line, is_outline([line for line in lines if line.strip()])
        text = "\n".join(f"- {line}" if are_items and line else line for line in bare)
        pieces = _Reader(text, self.outline, self.notes, reads_fences=self._reads_fences).pieces()
        for piece in pieces:
            join = min(piece.join, Join.ITEM) if self._lists else piece.join
            self._pieces.append(piece._replace(line=(piece.line or 1) + first - 1, join=join))
        self._join = Join.ITEM if self._lists else Join.PARAGRAPH


def _is_prose_line(line: str) -> bool:
    is_sentence = line.count(" ") > 3 and (ends_sentence(line) or line.replace(" ", "").replace(",", "").isalpha())
    return is_sentence or bool(_PROSE_START.match(line))
