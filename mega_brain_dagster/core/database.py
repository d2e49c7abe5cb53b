"""DuckDB connections as the product needs them: in memory, offline, with files attached by name."""

import glob
import uuid
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import duckdb

from mega_brain_dagster.core.machine import usable_memory

Connection = duckdb.DuckDBPyConnection
Parameters = Sequence[object] | Mapping[str, object]
Row = dict[str, Any]

SPILL_PREFIX = ".spill-"
_MEMORY_SHARE = 5
_MEMORY_PER_THREAD = 256_000_000


def connect() -> Connection:
    """Open a new in-memory connection. Files are attached to it, since connecting to a path can return old data."""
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


def limit_memory(connection: Connection, spill_in: Path) -> None:
    """Keep the connection within a share of the memory. What does not fit goes to a folder of its own in `spill_in`.

    DuckDB makes that folder only when it needs it, and removes it when the connection is closed.
    """
    limit = max(usable_memory() // _MEMORY_SHARE, _MEMORY_PER_THREAD)
    [(threads,)] = connection.execute("SELECT current_setting('threads')").fetchall()
    connection.execute(f"""
        SET memory_limit = '{limit}B';
        SET threads = {min(threads, limit // _MEMORY_PER_THREAD)};
        SET temp_directory = {literal(spill_in / f"{SPILL_PREFIX}{uuid.uuid4().hex}")}
    """)


def literal(value: str | Path) -> str:
    """Quote a string as SQL, for the statements that take no parameters."""
    return "'" + str(value).replace("'", "''") + "'"


def parquet_files(paths: Iterable[Path]) -> str:
    """Return the SQL that reads exactly these files. DuckDB would take a path for a glob, and `a=b` for a column."""
    escaped = (literal(glob.escape(path.as_posix())) for path in paths)
    return f"read_parquet([{', '.join(escaped)}], hive_partitioning = false)"


def fetch_rows(connection: Connection, sql: str, parameters: Parameters = ()) -> list[Row]:
    """Run a query, and return each row as a dict by column name."""
    result = connection.execute(sql, parameters)
    names = [column[0] for column in result.description]
    return [dict(zip(names, row, strict=True)) for row in result.fetchall()]
