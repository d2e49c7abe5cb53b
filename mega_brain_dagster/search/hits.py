"""What a search gives."""

from dataclasses import dataclass
from typing import Any

from mega_brain_dagster.search.ranking import Term
from mega_brain_dagster.store.items import KnowledgeItem
from mega_brain_dagster.store.quotes import Quote


@dataclass(frozen=True, slots=True)
class Hit:
    quote: Quote
    """Its text and place. For a remembered item, the path and the source's id are empty."""
    score: float
    matched: tuple[str, ...]
    """The query's words that it holds, in its text or its heading."""
    coverage: float
    """Their share of the query, from 0 to 1, with each word weighed by its rarity."""
    item: KnowledgeItem | None = None
    """The knowledge item that it is, or is a part of."""
    speaker_part: str | None = None
    """host or guest, where the source shows it."""
    similarity: float | None = None
    """The cosine of its embedding and the query's, where a model is configured."""

    @property
    def credit(self) -> str:
        """Who said it and where, as plain text."""
        if self.quote.path or not self.item:
            return self.quote.credit
        return f"remembered {(self.item.date or '')[:10]} [{self.item.id}]"

    def as_dict(self) -> dict[str, Any]:
        quote, item = self.quote, self.item
        return {
            **{"text": quote.text, "path": quote.path or None, "speaker": quote.speaker},
            **{"start_seconds": quote.start_seconds, "url": quote.url, "citation": quote.citation, "score": self.score},
            **{"kind": item.kind if item else "quote", "title": quote.title or None, "context": quote.context},
            **{"source_id": quote.source_id or None, "line": quote.line, "page": quote.page},
            **{"status": item and item.status, "superseded_by": item and item.superseded_by},
            "id": item and item.id,
            **{"date": item and item.date, "matched": list(self.matched)},
        }


@dataclass(frozen=True, slots=True)
class Results:
    hits: tuple[Hit, ...]
    """Best first."""
    terms: tuple[Term, ...]
    """The query's words, without stop words, each with how rare it is in all that may be shown."""
    size: int
    """The chunks and items that may be shown."""


def unplaced(text: str, citation: str, source_id: str, context: str | None = None) -> Quote:
    """A remembered item has no place, and that of a chunk is looked up only for the hits that are chosen."""
    return Quote(text, None, "", "", None, None, None, None, citation, source_id, context)
