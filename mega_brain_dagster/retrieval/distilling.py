"""The knowledge items of a registry's agent logs and decision records."""

from mega_brain_dagster.retrieval.items import KnowledgeItem
from mega_brain_dagster.store.registry import Registry


def items_of(registry: Registry) -> list[KnowledgeItem]:
    return []
