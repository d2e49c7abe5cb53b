"""DuckDB connections as the product needs them: in memory, offline, with files attached by name."""

import glob
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import duckdb

Connection = duckdb.DuckDBPyConnection
Parameters = Sequence[object] | Mapping[str, object]
Row = dict[str, Any]


def connect() -> Connection:
    """A new in-memory connection. Files are attached, since connecting to a path can return old data."""
    connection = duckdb.connect(
        ":memory:",
        config={
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "python_enable_replacements": False,
            "temp_directory": "",
        },
    )
    connection.execute("SET enable_progress_bar = false")
    return connection


def literal(value: str | Path) -> str:
    """A string as SQL, for the statements that take no parameters."""
    return "'" + str(value).replace("'", "''") + "'"


def parquet_files(paths: Iterable[Path]) -> str:
    """The SQL that reads exactly these files. DuckDB takes a path for a glob, and `a=b` in it for a column."""
    escaped = (literal(glob.escape(path.as_posix())) for path in paths)
    return f"read_parquet([{', '.join(escaped)}], hive_partitioning = false)"


def fetch_rows(connection: Connection, sql: str, parameters: Parameters = ()) -> list[Row]:
    result = connection.execute(sql, parameters)
    names = [column[0] for column in result.description]
    return [dict(zip(names, row, strict=True)) for row in result.fetchall()]
