"""Insights as the index stores them. Each is found by its claim, question and quotes."""

import json
from collections.abc import Callable, Collection
from dataclasses import fields, replace
from typing import Any

from mega_brain_dagster.registry.database import Registry
from mega_brain_dagster.registry.insights import Insight, Step, read_insights
from mega_brain_dagster.registry.quotes import Quote
from mega_brain_dagster.search.hits import unplaced

_TABLES = ("insights", "insight_steps", "insight_quotes", "insight_subjects")
INSIGHT_HASHES = f"""
    SELECT source_id, bit_xor(part) AS insights_hash FROM insights
    JOIN ({" UNION ALL ".join(f"SELECT insight_id, hash(t) AS part FROM {table} t" for table in _TABLES)})
        USING (insight_id)
    GROUP BY source_id
"""
"""A query for a hash of all that is stored of each source's insights."""


def searchable_insights(registry: Registry, source_keys: Collection[int]) -> list[tuple[int, Insight]]:
    """Return the insights of these sources, each with its source's key."""
    sql = "SELECT insight_id, source_key FROM insights JOIN sources USING (source_id)"
    keys = {one: key for one, key in registry.connection.sql(sql).fetchall() if key in source_keys}
    return [(keys[insight.insight_id], insight) for insight in read_insights(registry, ids=keys)] if keys else []


def searched_text(insight: Insight) -> str:
    """Join the words by which an insight is ranked, one part on each line."""
    said = (quote.text for quote in insight.quotes)
    return "\n".join(filter(None, (insight.name, insight.claim, *said, *(step.claim for step in insight.steps))))


def with_quotes(insight: Insight, change: Callable[[Any], Quote]) -> Insight:
    """Return an insight in which each quote, also of a step, has gone through `change`."""
    steps = tuple(replace(step, quotes=tuple(map(change, step.quotes))) for step in insight.steps)
    return replace(insight, quotes=tuple(map(change, insight.quotes)), steps=steps)


def pack_insight(insight: Insight) -> str:
    """Write an insight as JSON. Its quotes' places are left out, since a file can move without a change of text."""

    def plain(record: Any) -> object:
        if isinstance(record, Quote):
            return record.text, record.citation, record.source_id, record.context
        return {field.name: getattr(record, field.name) for field in fields(record)}

    return json.dumps(insight, default=plain)


def unpack_insight(packed: str) -> Insight:
    """Read what `pack_insight` wrote."""
    stored = json.loads(packed)
    nested = {"steps": [Step(**step) for step in stored["steps"]], "subjects": tuple(map(tuple, stored["subjects"]))}
    return with_quotes(Insight(**stored | nested), lambda quote: unplaced(*quote))
