"""A user's own query, and tables as CSV."""

import glob

import duckdb
import pandas as pd

from mega_brain_dagster.foundation.errors import MegaBrainError, UsageError
from mega_brain_dagster.store.database import Row
from mega_brain_dagster.store.registry import Registry

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def run_query(registry: Registry, sql: str) -> pd.DataFrame:
    """One SELECT on the registry and `chunk_text`. It can write nothing, and read no other file."""
    connection = registry.with_text().connection
    segments = (registry.home.evidence / "segments").as_posix()
    connection.execute("SET allowed_directories = ?", [[segments, glob.escape(segments)]])
    connection.execute("SET enable_external_access = false; SET lock_configuration = true")
    try:
        # A read-only database still allows COPY TO, and the allowed folder could be its target.
        if [statement.type for statement in connection.extract_statements(sql)] != [duckdb.StatementType.SELECT]:
            raise UsageError("Give one SELECT statement: the registry is read-only. `SHOW TABLES` lists its tables.")
        frame: pd.DataFrame = connection.sql(sql).select("*").to_arrow_table().to_pandas(types_mapper=pd.ArrowDtype)
    except duckdb.Error as error:
        registry.explain(error)
        raise MegaBrainError(f"The query failed. {error}") from None
    return frame


def to_rows(frame: pd.DataFrame) -> list[Row]:
    rows = frame.itertuples(index=False)
    return [
        {name: None if value is pd.NA else value for name, value in zip(frame.columns, row, strict=True)}
        for row in rows
    ]


def to_csv(frame: pd.DataFrame) -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe before it. Lists are joined by semicolons."""
    cells = [[_cell(value) for value in row] for row in frame.itertuples(index=False)]
    return pd.DataFrame(cells, columns=[_cell(name) for name in frame.columns], dtype=object).to_csv(index=False)


def _cell(value: object) -> object:
    if isinstance(value, list):
        value = "; ".join(map(str, value))
    return f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA_STARTS) else value
