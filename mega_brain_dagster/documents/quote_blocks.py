"""A quote as a Markdown block, and such a block read back. All of a source's words stay inside the block."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from mega_brain_dagster.documents.markdown import code, escape, link, unescape, web_address
from mega_brain_dagster.store.quotes import Quote

_LONGEST_TITLE = 70
_CREDIT = re.compile(r"— .*· (`+) ?(?P<citation>[^`].*?:\d+) ?\1")
_CONTEXT = re.compile(r"\*\*.+\*\*")


class QuoteBlock(NamedTuple):
    line: int
    text: str
    citation: str


def shorten(title: str) -> str:
    return title if len(title) <= _LONGEST_TITLE else title[:_LONGEST_TITLE].rsplit(" ", 1)[0].rstrip(" ,:;|(-") + "…"


def write_quote(quote: Quote, place: str) -> str:
    """The question or heading, the words, and who said them where."""
    title = shorten(quote.title)
    if quote.start_seconds is not None and web_address(quote.url):
        where = [f"*{escape(title)}*", link(place, quote.url)]
    else:
        where = [link(title, quote.url) if web_address(quote.url) else f"*{escape(title)}*"]
        where.append(escape(f"{quote.path}, {place}" if place else quote.path))
    credit = ", ".join([escape(quote.speaker), *where] if quote.speaker else where)
    context = escape((quote.context or "").replace(" > ", " › "))
    said = [escape(line) for line in quote.text.split("\n") if line.strip()]
    paragraphs = [*([f"**{context}**"] if context else []), *said, f"— {credit} · {code(quote.citation)}"]
    return "\n>\n".join(f"> {paragraph}" for paragraph in paragraphs)


def read_quotes(document: str) -> Iterator[QuoteBlock]:
    """Each block that ends in a citation, whoever wrote it."""
    numbered = enumerate(document.split("\n"), 1)
    for quoted, lines in groupby(numbered, key=lambda pair: pair[1].startswith(">")):
        said: list[tuple[int, str]] = []
        for number, line in lines if quoted else ():
            line = line[1:].strip()
            if credit := _CREDIT.match(line):
                if said:
                    yield QuoteBlock(said[0][0], " ".join(text for _, text in said), credit["citation"])
                said = []
            elif line and (said or not _CONTEXT.fullmatch(line)):
                said.append((number, unescape(line)))
