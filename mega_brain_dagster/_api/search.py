"""`recall`."""

from typing import Any

from mega_brain_dagster._api.protocol import logged
from mega_brain_dagster.foundation.home import Home
from mega_brain_dagster.search import search


@logged
def recall(query: str, *, k: int = 5, private: bool = False) -> list[dict[str, Any]]:
    """The `k` quotes and knowledge items that best match `query`, best first. `private` adds L3 material.

    Each has `text`, `path`, `speaker`, `start_seconds`, `url`, `citation` and `score`, None where unknown. Its `kind`
    is `quote` or that of a knowledge item, which also has a `status`, a `date` and maybe `superseded_by`.
    """
    return [hit.as_dict() for hit in search.recall(Home.locate(), query, k=k, private=private)]
