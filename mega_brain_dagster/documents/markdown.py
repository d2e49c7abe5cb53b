"""Users' text as Markdown that GitHub and Obsidian show as that very text."""

import re
from urllib.parse import quote

_UNSEEN = re.compile("[\x00-\x1f\x7f-\x9f\ufeff\ufffe\uffff]")
# Only what would be taken for markup is escaped, since agents and diffs read the source.
_MARKUP = re.compile(
    r"""[\\`*\[\]|~<]
    | (?<![^\W_])_ | _(?![^\W_])    # emphasis, but not snake_case
    | (?<!\w)\#                     # a tag, or the end of a heading
    | (?<=%)% | %(?=%)              # a comment
    | (?<==)= | =(?==)              # a highlight
    | \{(?=\{) | (?<=\{)[{%]        # a placeholder of a site builder
    | (?<!\S)\^                     # a block id
    | &(?=\#?\w+;)
    | ^[-+=>]""",
    re.VERBOSE,
)
# Most text has none of these, and they are many times quicker to look for.
_SIGNS = re.compile(r"[\\`*\[\]|~<_#%={^&]")
# GitHub and Obsidian take no price for mathematics: its closing sign has no space before it and no digit after it.
_MATH = re.compile(r"\$\$|\$(?!\s)[^$]*(?<!\s)\$(?!\d)")
_NUMBERED = re.compile(r"^(\d+)([.)])(?= |$)")
_ENTITIES = {"<": "&lt;", "&": "&amp;"}
_ESCAPED = re.compile(r"\\([!-/:-@\[-`{-~])|&(lt|amp);")
_WEB = re.compile(r"https?://", re.IGNORECASE)


def one_line(text: str) -> str:
    return " ".join(_UNSEEN.sub(" ", text).split())


def escape(text: str) -> str:
    """One line of plain text, safe in a paragraph, a heading, a list item, a link's label and a table cell."""
    text = one_line(text)
    if text.startswith(("-", "+", ">")) or _SIGNS.search(text):
        text = _MARKUP.sub(lambda match: _ENTITIES.get(match[0], "\\" + match[0]), text)
    if _MATH.search(text):
        text = text.replace("$", "\\$")
    return _NUMBERED.sub(r"\1\\\2", text)


def unescape(markdown: str) -> str:
    """The text that `escape` was given, on one line."""
    return _ESCAPED.sub(lambda match: match[1] or {"lt": "<", "amp": "&"}[match[2]], markdown)


def code(text: str) -> str:
    """A code span. Not for table cells, which a bar would end."""
    text = one_line(text)
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text else f"{fence}{text}{fence}"


def web_address(url: str | None) -> str | None:
    """The address, if it is one of the web. A source may declare any, `javascript:` included."""
    return quote(url, safe="%/:?#=&@+,;!~") if url and _WEB.match(url) else None


def link(label: str, url: str | None) -> str:
    """A link to the web, or the label alone."""
    address = web_address(url)
    return f"[{escape(label)}]({address})" if address else escape(label)
