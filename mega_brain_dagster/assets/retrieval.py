"""What recall searches: the knowledge items of the inbox, and the index."""

import dagster as dg

from mega_brain_dagster.assets.metadata import CODE_VERSION
from mega_brain_dagster.assets.registry import entity_registry
from mega_brain_dagster.resources import BrainResource
from mega_brain_dagster.retrieval.index import update_index


@dg.asset(deps=[entity_registry], group_name="recall", kinds={"tantivy"}, code_version=CODE_VERSION)
def search_index(brain: BrainResource) -> dg.MaterializeResult[None]:
    """One entry for each chunk, stemmed for BM25. Only new and changed sources are indexed."""
    with brain.stage("search_index") as home:
        update = update_index(home)
    return dg.MaterializeResult(
        metadata={
            "dagster/row_count": update.chunks,
            **{"sources": update.sources, "sources_added": update.added, "sources_removed": update.removed},
            "rebuilt": update.rebuilt,
        }
    )
