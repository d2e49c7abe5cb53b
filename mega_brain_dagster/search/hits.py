"""What a search gives."""

from dataclasses import dataclass
from typing import Any

from mega_brain_dagster.registry.items import KnowledgeItem
from mega_brain_dagster.registry.quotes import Quote


@dataclass(frozen=True, slots=True)
class Hit:
    quote: Quote
    """Its text and place. For a remembered item, the path and the source's id are empty."""
    score: float
    """From 0 to 1."""
    matched: tuple[str, ...]
    """The query's words that it holds, in its text or its context."""
    item: KnowledgeItem | None = None
    """The knowledge item that it is, or is a part of."""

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


def unplaced(text: str, citation: str, source_id: str, context: str | None = None) -> Quote:
    """A remembered item has no place, and that of a chunk is looked up only for the hits that are chosen."""
    return Quote(text, None, "", "", None, None, None, None, citation, source_id, context)
