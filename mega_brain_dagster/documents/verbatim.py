"""The proof that each quote in each document on disk stands word for word in its source."""

from collections.abc import Callable
from dataclasses import dataclass

from mega_brain_dagster.core.home import Home
from mega_brain_dagster.documents.inventory import DocumentKind, document_files, read_stamp, read_text
from mega_brain_dagster.documents.markdown import one_line
from mega_brain_dagster.documents.quote_blocks import QuoteBlock, read_quotes
from mega_brain_dagster.registry.database import open_registry


@dataclass(frozen=True, slots=True)
class Verbatim:
    quotes: int
    """How many were checked."""
    findings: tuple[str, ...]


def check_verbatim(
    home: Home, kind: DocumentKind | None = None, *, skip: Callable[[str], bool] = lambda _: False
) -> Verbatim:
    """Compare each cited quote in our documents, hand-written ones included, with the shared (L2) chunk it cites.

    `skip` is asked of the text of each faulty quote, and says whether another check reports it.
    """
    findings: list[str] = []
    quotes: list[tuple[str, QuoteBlock]] = []
    for _, path in document_files(home, kind):
        place, text = home.relative(path), read_text(path)
        if text is None:
            findings.append(f"{place} is not text, so it is neither checked nor updated. Save it as UTF-8, or move it.")
        elif read_stamp(text, place):
            quotes += [(place, quote) for quote in read_quotes(text)]
    with open_registry(home, private=False) as registry:
        texts = registry.texts(quote.citation for _, quote in quotes)
    for place, quote in quotes:
        where = f"{place}, line {quote.line}"
        if (quote.citation in texts and one_line(quote.text) in one_line(texts[quote.citation])) or skip(quote.text):
            continue
        if quote.citation not in texts:
            findings.append(
                f"{where}: no shared source has the citation {quote.citation}. "
                "Run `mega-brain run`; if the quote stays, it was edited by hand, so delete it."
            )
        else:
            findings.append(
                f"{where}: the quote is not verbatim. "
                f"Restore its words from `mega-brain show {quote.citation}`, or delete it."
            )
    return Verbatim(len(quotes), tuple(findings))
