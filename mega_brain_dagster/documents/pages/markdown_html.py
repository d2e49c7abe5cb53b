"""Our Markdown as HTML, with its links and citations led to other pages. Raw HTML and images are left out."""

import html
import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

import cmarkgfm
from markupsafe import Markup

from mega_brain_dagster.documents.markdown import web_address

# These read the library's own output, in which every bracket and quotation mark of the text is escaped.
_TITLE = re.compile(r"\A<h1>.*</h1>\n")
_HEADING = re.compile(r"^<h2>(.*)</h2>$", re.MULTILINE)
_IMAGE = re.compile(r'<img src="([^"]*)" alt="([^"]*)"[^>]*>')
_LINK = re.compile(r'<a href="([^"]*)"[^>]*>(.*?)</a>', re.DOTALL)
_CONTEXT = re.compile(r"<blockquote>\n<p><strong>([^<]*)</strong></p>")
_CREDIT = re.compile(r"(<p>|” )— ([^\n]*) · <code>([^<]*:\d+)</code>")
_TAG = re.compile(r"<[^>]*>")

Resolve = Callable[[str], str | None]
Credit = Callable[[str, str], str]


class Article(NamedTuple):
    opening: Markup
    """What stands between the title and the first section that holds a quote."""
    body: Markup
    headings: Sequence[tuple[str, str]]
    """The id and the text of each section of the body."""


def article(markdown: str, *, resolve: Resolve, credit: Credit) -> Article:
    """`resolve` gives the address for a link to a local file, if there is one.

    `credit` rewrites a quote's last line, from the HTML that stands before the citation and the citation itself.
    """

    def link(match: re.Match[str]) -> str:
        target = html.unescape(match[1])
        if address := web_address(target):
            return f'<a href="{html.escape(address)}" rel="noreferrer">{match[2]}</a>'
        address = resolve(unquote(target.partition("#")[0]))
        return f'<a href="{html.escape(address)}">{match[2]}</a>' if address else match[2]

    def cited(match: re.Match[str]) -> str:
        return f"{match[1]}{credit(match[2], html.unescape(match[3]))}"

    text = _IMAGE.sub(r'<a href="\1">\2</a>', _TITLE.sub("", _rendered(markdown)))
    text = _CONTEXT.sub(r'<blockquote>\n<p class="context">\1</p>', _CREDIT.sub(cited, _LINK.sub(link, text)))
    text = text.replace("<table>", '<div class="scroll" tabindex="0"><table>').replace("</table>", "</table></div>")
    text = text.replace("></th>", ">#</th>")
    start = text.rfind("<h2>", 0, text.find("<blockquote>")) if "<blockquote>" in text else 0
    headings: list[tuple[str, str]] = []

    def heading(match: re.Match[str]) -> str:
        headings.append((f"section-{len(headings) + 1}", html.unescape(_TAG.sub("", match[1]))))
        return f'<h2 id="{headings[-1][0]}">{match[1]}</h2>'

    return Article(Markup(text[: max(start, 0)]), Markup(_HEADING.sub(heading, text[max(start, 0) :])), headings)


@lru_cache(maxsize=1024)
def _rendered(markdown: str) -> str:
    """Kept, since the library frees nothing, and a reader that applies decisions writes the report many times."""
    return str(cmarkgfm.markdown_to_html_with_extensions(markdown, extensions=["table", "strikethrough"]))
