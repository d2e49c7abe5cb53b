"""A shared file as the words that it shows. Each line keeps its number."""

import html
import re

_PLOTLY = "<script>/**\n* plotly.js v"
_ESCAPE = re.compile(r"\\u[0-9a-fA-F]{4}|\\[nt]|&#?\w{2,8};|</?(?:b|i|em|strong|mark|span|br)\b[^<>\n]{0,80}>")


def without_library(text: str) -> str:
    """The report embeds megabytes of a plotting library, which are nobody's words."""
    before, found, rest = text.partition(_PLOTLY)
    library, closed, after = rest.partition("</script>")
    return before + "\n" * (found + library).count("\n") + after if closed else text


def shown_text(text: str) -> str:
    """With the escapes of JSON and HTML undone. Those of Markdown are punctuation, which is never compared."""
    return _ESCAPE.sub(_unescaped, without_library(text))


def _unescaped(match: re.Match[str]) -> str:
    found = match[0]
    meant = chr(int(found[2:], 16)) if found.startswith("\\u") else html.unescape(found) if found[0] == "&" else " "
    return meant.replace("\n", " ")
