"""A search that is noted in memory, so that feedback and friction can be told of it."""

from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.text import well_formed
from mega_brain_dagster.memory.activity import record_recall
from mega_brain_dagster.search.filters import Filters
from mega_brain_dagster.search.hits import Hit
from mega_brain_dagster.search.search import NO_FILTERS, search


def recall(
    home: Home, query: str, *, k: int = 5, private: bool = False, filters: Filters = NO_FILTERS, history: bool = False
) -> tuple[list[Hit], str | None]:
    """The hits, best first, and a warning where the ranking model could not be used."""
    hits, warning = search(home, query, k=k, private=private, filters=filters, history=history)
    record_recall(home, well_formed(query), [hit.quote.citation for hit in hits], private=private)
    return hits, warning
