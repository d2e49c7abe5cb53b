"""A user's own query, and tables as CSV."""

import re

import duckdb
import pandas as pd

from mega_brain_dagster.core.database import Row
from mega_brain_dagster.core.errors import MegaBrainError, UsageError
from mega_brain_dagster.registry.database import Registry

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_TERMINAL_CODE = re.compile(r"\x1b\[[0-9;]{0,20}[A-Za-z]|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")


def run_query(registry: Registry, sql: str) -> pd.DataFrame:
    """One SELECT on the registry and `chunk_text`. It can write nothing, and read no file."""
    connection = registry.with_text_in_memory().connection
    try:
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
    """Without terminal codes, and with an apostrophe before what a spreadsheet would run. Lists join by semicolons."""
    cells = [[_cell(value) for value in row] for row in frame.itertuples(index=False)]
    return pd.DataFrame(cells, columns=[_cell(name) for name in frame.columns], dtype=object).to_csv(index=False)


def _cell(value: object) -> object:
    if isinstance(value, list):
        value = "; ".join(map(str, value))
    if not isinstance(value, str):
        return value
    text = _TERMINAL_CODE.sub("", value)
    return f"'{text}" if text.startswith(_FORMULA_STARTS) else text
