"""The knowledge item: one thing worth knowing, remembered by hand or distilled from a source."""

from dataclasses import dataclass, field
from typing import Literal

from mega_brain_dagster.core.records import Layer

ItemKind = Literal["note", "decision", "failure", "change_of_course", "adr"]

SUPERSEDED = "superseded"
PARTLY_SUPERSEDED = "partly superseded"


@dataclass(frozen=True, slots=True)
class KnowledgeItem:
    id: str
    """`memory:<hash>` where it is remembered, else the id of its chunk; a chunk's second item adds `#2`."""
    kind: ItemKind
    text: str
    title: str | None = None
    status: str = "current"
    """For an ADR, the status that it declares, in lower case."""
    superseded_by: str | None = None
    date: str | None = None
    layer: Layer = "L2"
    source_id: str | None = None
    """None where it is remembered."""
    metadata: dict[str, str] = field(default_factory=dict)

    @property
    def citation(self) -> str:
        head, _, number = self.id.rpartition("#")
        return head if number.isdecimal() else self.id
