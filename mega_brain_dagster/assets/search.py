"""The assets that questions are answered from: knowledge items, and the search index."""

from collections import Counter

import dagster as dg

from mega_brain_dagster import steps
from mega_brain_dagster.assets.inputs import settings
from mega_brain_dagster.assets.metadata import (
    Made,
    made,
    reader_link,
    table,
)
from mega_brain_dagster.assets.registry import entity_registry
from mega_brain_dagster.core.code import code_version
from mega_brain_dagster.registry.knowledge_items import items_of
from mega_brain_dagster.resources import BrainResource


@dg.asset(deps=[entity_registry], group_name="recall", kinds={"json"}, code_version=code_version())
def knowledge_items(brain: BrainResource) -> Made:
    """One item for each decision or failure found in decision records and in the logs of coding agents."""
    version = brain.make(steps.collect_knowledge)
    items = items_of(brain.run.registry(private=True))
    decay = brain.run.roots.policy.config.decay
    return made(
        version,
        {
            "reader": reader_link(brain.home, "search"),
            "dagster/row_count": len(items),
            **Counter(f"{item.kind}_items" for item in items),
            "decayed": sum(decay.of(item.status) < 1 for item in items),
            "first": table([{"id": i.id, "kind": i.kind, "status": i.status, "text": i.text} for i in items]),
        },
    )


@dg.asset(
    deps=[entity_registry, knowledge_items, settings],
    group_name="recall",
    kinds={"tantivy"},
    code_version=code_version(),
)
def search_index(brain: BrainResource) -> Made:
    """The index of passages in which questions and searches are looked up. Only what is new is added."""
    version = brain.make(steps.index_passages)
    update = brain.run.changes.index
    return made(
        version,
        {
            "reader": reader_link(brain.home, "search"),
            **({"dagster/row_count": update.passages} if update else {}),
            "sources_added": update.added if update else 0,
            "sources_removed": update.removed if update else 0,
            "rebuilt": bool(update and update.rebuilt),
            "texts_embedded": brain.run.changes.embedded,
        },
    )
