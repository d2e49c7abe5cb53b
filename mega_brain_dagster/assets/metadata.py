"""What the assets show of themselves in the Dagster UI."""

from collections.abc import Mapping, Sequence
from importlib.metadata import version
from typing import Any

import dagster as dg

CODE_VERSION = version("mega-brain-dagster")
_PREVIEW_ROWS = 25


def preview(rows: Sequence[Mapping[str, Any]]) -> dg.MetadataValue[Any]:
    """The first rows as a table. Unlike Markdown, a table shows users' text as text."""
    if not rows:
        return dg.MetadataValue.text("No rows.")
    records = [{name: _plain(value) for name, value in row.items()} for row in rows[:_PREVIEW_ROWS]]
    schema = dg.TableSchema([dg.TableColumn(name) for name in records[0]])
    return dg.MetadataValue.table([dg.TableRecord(dict(record)) for record in records], schema=schema)


def _plain(value: object) -> str:
    return "" if value is None else ", ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
