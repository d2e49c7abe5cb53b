"""`recall`."""

import logging
from typing import Any

from mega_brain_dagster.api.protocol import logged
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.search import search
from mega_brain_dagster.search.filters import Day, Filters, Folder, Speakers


@logged
def recall(
    query: str,
    *,
    k: int = 5,
    private: bool = False,
    speaker: Speakers = None,
    folder: Folder = None,
    since: Day = None,
    until: Day = None,
) -> list[dict[str, Any]]:
    """The `k` quotes and knowledge items that best match `query`, best first. `private` adds L3 material.

    Each has `text`, `path`, `speaker`, `start_seconds`, `url`, `citation` and `score`, None where unknown. Its `kind`
    is `quote` or that of a knowledge item, which also has a `status`, a `date` and maybe `superseded_by`.

    `speaker` (a name or a list), `folder` (relative to the inbox), and `since` and `until` (a year, month or day, both
    inclusive) narrow the sources. Where the ranking model cannot be had, a warning says so.
    """
    filters = Filters.of(speaker, folder, since, until)
    hits, warning = search.recall(Home.locate(), query, k=int(k), private=private, filters=filters)
    if warning:
        logging.getLogger("mega_brain_dagster").warning(warning)
    return [hit.as_dict() for hit in hits]
