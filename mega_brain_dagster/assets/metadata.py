"""Turning results into what the Dagster UI shows: data versions, tables, links and check results."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import dagster as dg

from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import EntityType
from mega_brain_dagster.core.text import count_of
from mega_brain_dagster.curation.review import quotes_for, review_items
from mega_brain_dagster.documents.pages import ReaderLinks, reader_address
from mega_brain_dagster.registry.build import Build
from mega_brain_dagster.registry.database import Registry
from mega_brain_dagster.registry.integrity import CheckResult

Made = dg.MaterializeResult[None]
MadeAndChecked = Iterator[Made | dg.AssetCheckResult]

ROWS = 25
_MOST_FINDINGS = 1000


def made(version: str, metadata: Mapping[str, Any]) -> Made:
    """Report an asset as made, with its data version."""
    return dg.MaterializeResult(data_version=dg.DataVersion(version), metadata=metadata)


def reader_link(home: Home, page: str) -> dg.MetadataValue[Any]:
    """Link to a page of this home's reader."""
    return dg.MetadataValue.url(reader_address(home) + ReaderLinks().page(page))


def check_result(asset: str, check: CheckResult) -> dg.AssetCheckResult:
    """Turn the result of one of our checks into that of an asset check."""
    metadata = {"findings": len(check.findings), "applies": not check.skipped, "waived": check.waived}
    found = {"first": table([{"finding": text} for text in check.findings], _MOST_FINDINGS)} if check.findings else {}
    return dg.AssetCheckResult(
        asset_key=asset,
        check_name=check.name,
        passed=check.passed,
        severity=dg.AssetCheckSeverity.ERROR if check.blocking else dg.AssetCheckSeverity.WARN,
        description=f"Does not apply. {check.skipped}" if check.skipped else next(iter(check.findings), None),
        metadata=metadata | found,
    )


def table_metadata(build: Build, name: str, **counts: str) -> dict[str, Any]:
    """Describe a table of a build by its columns, its number of rows, and these further counts, given as SQL."""
    selected = "".join(f", {sql} AS {label}" for label, sql in counts.items())
    [figures] = build.rows(f'SELECT count(*) AS "dagster/row_count"{selected} FROM {name}')
    columns = [dg.TableColumn(row["column_name"], row["column_type"]) for row in build.rows(f"DESCRIBE {name}")]
    return {label: int(n or 0) for label, n in figures.items()} | {"dagster/column_schema": dg.TableSchema(columns)}


def table(rows: Sequence[Mapping[str, Any]], limit: int = ROWS, total: int | None = None) -> dg.MetadataValue[Any]:
    """Show the first rows, and a last one that counts the rest. Unlike Markdown, a table shows users' text as text."""
    if not rows:
        return dg.MetadataValue.text("None.")
    records = [{name: _plain(value) for name, value in row.items()} for row in rows[:limit]]
    columns = list(records[0])
    if more := (total or len(rows)) - len(records):
        records.append(dict.fromkeys(columns, "") | {columns[0]: f"… and {more:,} more"})
    schema = dg.TableSchema([dg.TableColumn(name) for name in columns])
    return dg.MetadataValue.table([dg.TableRecord(dict(record)) for record in records], schema=schema)


def review_table(registry: Registry) -> dg.MetadataValue[Any]:
    """Show the open pairs of names, each with enough to decide on it."""
    items = review_items(registry)
    quotes = quotes_for(registry, items[:ROWS])

    def example(entity_type: EntityType, name: str, mentions: int) -> str:
        quote = quotes.get((entity_type, name))
        return count_of(mentions, "mention") + (f": “{quote.text}” {quote.credit}" if quote else "")

    rows = [
        {
            "review id": item.review_id,
            "question": f"Are {item.name} and {item.candidate} the same {item.entity_type}? {item.score:.0%} alike.",
            "the first": example(item.entity_type, item.name, item.name_mentions),
            "the second": example(item.entity_type, item.candidate, item.candidate_mentions),
        }
        for item in items[:ROWS]
    ]
    return table(rows, total=len(items))


def _plain(value: object) -> str:
    return "" if value is None else ", ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
