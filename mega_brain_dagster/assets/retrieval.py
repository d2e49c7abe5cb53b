"""What recall searches: the knowledge items of the inbox, and the index."""

from collections import Counter
from dataclasses import asdict

import dagster as dg

from mega_brain_dagster.assets.metadata import CODE_VERSION, preview
from mega_brain_dagster.assets.registry import entity_registry
from mega_brain_dagster.build.knowledge_items import update_items
from mega_brain_dagster.build.runs import report_progress
from mega_brain_dagster.foundation.home import Home
from mega_brain_dagster.foundation.settings import load_settings
from mega_brain_dagster.resources import BrainResource
from mega_brain_dagster.search.index import update_index

_PREVIEWED = ("id", "kind", "status", "superseded_by", "text")


@dg.asset(deps=[entity_registry], group_name="recall", kinds={"json"}, code_version=CODE_VERSION)
def knowledge_items(brain: BrainResource) -> dg.MaterializeResult[None]:
    """One item for each ADR, and for each decision, failure and change of course in a coding agent's log."""
    with brain.stage("knowledge_items") as home:
        items = update_items(home)
    return dg.MaterializeResult(
        metadata={
            "dagster/row_count": len(items),
            **Counter(f"{item.kind}_items" for item in items),
            "decayed": sum(item.weight < 1 for item in items),
            "first": preview([{name: asdict(item)[name] for name in _PREVIEWED} for item in items[:25]]),
        }
    )


@dg.asset(deps=[entity_registry, knowledge_items], group_name="recall", kinds={"tantivy"}, code_version=CODE_VERSION)
def search_index(brain: BrainResource) -> dg.MaterializeResult[None]:
    """One entry for each chunk, stemmed for BM25, with a vector where a model is set. Only what is new is indexed."""
    with brain.stage("search_index") as home:
        update = update_index(home)
        embedded = _embed(home)
    return dg.MaterializeResult(
        metadata={
            "dagster/row_count": update.chunks,
            **{"sources": update.sources, "sources_added": update.added, "sources_removed": update.removed},
            **{"rebuilt": update.rebuilt, "texts_embedded": embedded},
        }
    )


def _embed(home: Home) -> int:
    if not (model := load_settings(home).recall.embedding_model):
        return 0
    from mega_brain_dagster.search.semantic import update_vectors

    return update_vectors(home, model, lambda done, total: report_progress(home, "search_index", done, total))
