"""DuckDB connections as the product needs them: in memory, offline, with files attached by name."""

import glob
import os
import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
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
_MOST_IDLE = 3
_idle: list[Connection] = []
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_idle.clear)  # A child would get the databases without their threads.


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


@contextmanager
def borrow() -> Iterator[Connection]:
    """Lend a connection to an empty database in memory. Starting one takes 20 ms, so they are used again.

    A database is not kept if it was given tables that are not temporary, was locked, or met an error.
    """
    try:
        database = _idle.pop()
    except IndexError:
        database = connect()
    with ExitStack() as unless_kept:
        unless_kept.enter_context(database)
        with database.cursor() as connection:
            connection.execute("SET enable_progress_bar = false")
            yield connection
        with suppress(duckdb.Error):
            if len(_idle) < _MOST_IDLE and _is_reset(database):
                _idle.append(database)
                unless_kept.pop_all()


def _is_reset(database: Connection) -> bool:
    """Detach a database's files, and tell whether it is as it was when it started."""
    for (name,) in database.execute("SELECT database_name FROM duckdb_databases() WHERE path NOTNULL").fetchall():
        database.execute(f'DETACH "{name}"')
    used = "SELECT current_setting('lock_configuration') OR EXISTS (FROM duckdb_tables()) OR EXISTS (FROM duckdb_views)"
    return database.execute(used).fetchall() == [(False,)]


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
