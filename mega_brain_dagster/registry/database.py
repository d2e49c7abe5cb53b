"""The registry file: its schema, reading it, and making a new one aside that then takes its place."""

import json
import os
import re
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass, fields
from functools import cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

import duckdb

from mega_brain_dagster.core.database import Connection, Parameters, Row, borrow, fetch_rows, literal, parquet_files
from mega_brain_dagster.core.errors import MegaBrainError, require_format
from mega_brain_dagster.core.files import DERIVED_FORMAT, aside, rename, replace, write_file
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import Layer
from mega_brain_dagster.core.sealed import is_whole
from mega_brain_dagster.registry.gate import withdrawn_sources


class Column(NamedTuple):
    """The name, SQL type and description of a column of the registry."""

    name: str
    type: str
    about: str


@dataclass(frozen=True, slots=True)
class Table:
    """A table of the registry, as `schema.yaml` describes it."""

    name: str
    about: str
    columns: tuple[Column, ...]


@cache
def registry_tables() -> dict[str, Table]:
    """Return the registry's tables by name, from `schema.yaml`."""
    # Imported here, since a command that only reads the registry should not wait for the config models.
    from mega_brain_dagster.core.config import packaged

    return {
        name: Table(name, table["about"], tuple(Column(column, *facts) for column, facts in table["columns"].items()))
        for name, table in packaged(Path(__file__).with_name("schema.yaml")).items()
    }


_PLAIN = ("chunk_id", "text", "text_hash", "context")
"""Columns whose values seldom recur. Compressing them would double the time to write the file."""
# DuckDB's words on POSIX, and on Windows, where the system's own may be in any language.
_OPEN_ELSEWHERE = re.compile("Could not set lock|File is already open in|being used by another process")
_NOT_OPENED = re.compile(r'Cannot open file ".*": (.+)')


class NoRegistryError(MegaBrainError):
    """Nothing is published yet, or what was published cannot be opened."""


class WithheldError(NoRegistryError):
    """The shared build holds a source that is private now, so nothing of it is given out until the next run."""


@dataclass(frozen=True, slots=True)
class BuildFacts:
    """What a registry was built from. It is kept in `internal.build`, apart from the tables."""

    built_at: str
    ceiling: Layer
    policy_version: str
    content: str
    """A hash of the evidence, policy and journal: two builds with the same one have the same tables, insights apart."""
    inbox_state: str
    decisions: str
    segments: list[str]
    """The segments of chunks."""
    mention_segments: list[str]
    """For each segment of chunks, that of its mentions and passages."""
    language: Literal["en", "pt"]
    """The language in which most of the shared text is written."""
    weights: dict[str, float]
    """The points of a role's mention, by level."""
    team_registry: str | None = None
    """The file in `evidence/registries` that holds the L2 build. None where that is this registry itself."""


class Registry:
    """A read-only connection to one registry file.

    It stays the same while it is open, whatever is published meanwhile.
    """

    def __init__(self, home: Home, path: Path, *, shared: bool = False, any_release: bool = False) -> None:
        """Open a registry file or, with `shared`, the L2 build that was published with it.

        One that an earlier release built opens only with `any_release`, and then lacks the newer columns and facts.
        """
        self.home = home
        self._any_release = any_release
        self._closing = ExitStack()
        self._scratch = self._closing.enter_context(ExitStack())
        self.connection = self._closing.enter_context(borrow())
        self.deleted: frozenset[int] = frozenset()
        """The keys of its sources whose files have left the inbox since. Only the shared build is told of them."""
        self._has_text = False
        self._attach(path)
        if shared and self.facts.team_registry:
            self.connection.execute("USE memory; DETACH registry")
            self._attach(registries_folder(home) / self.facts.team_registry)

    def _attach(self, path: Path) -> None:
        self.path = file = path
        try:
            if _log_of(path).exists():
                # DuckDB would replay a write-ahead log that another program left, so the file is read away from it.
                folder = self._scratch.enter_context(tempfile.TemporaryDirectory(prefix="mega-brain-"))
                file = shutil.copyfile(path, Path(folder, path.name))
            self.connection.execute(f"ATTACH {literal(file)} AS registry (READ_ONLY); USE registry")
            [stored] = self.rows("SELECT format_version, facts FROM internal.build")
            require_format(path, stored["format_version"], DERIVED_FORMAT)
            facts = json.loads(stored["facts"])
            self.facts: BuildFacts = BuildFacts(**{fact.name: facts.get(fact.name) for fact in fields(BuildFacts)})
        except (duckdb.Error, TypeError, ValueError, AttributeError, FileNotFoundError) as error:
            self._closing.__exit__(type(error), error, None)
            raise _unopened(path, error) from None
        if stored["format_version"] < DERIVED_FORMAT and not self._any_release:
            self.close()
            raise NoRegistryError(f"An earlier release built {path}. Run `mega-brain run` to bring it up to date.")

    def __enter__(self) -> "Registry":
        return self

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, trace: Any) -> None:
        self._closing.__exit__(kind, error, trace)
        self.explain(error)

    def close(self) -> None:
        """Close the connection. Leaving a `with` block does that too."""
        self._closing.close()

    def explain(self, error: BaseException | None) -> None:
        """Raise a clear error if this one comes from damage or a lack of memory, which show only during a query."""
        if isinstance(error, duckdb.OutOfMemoryException):
            raise _unopened(self.path, error) from error
        if isinstance(error, duckdb.Error | UnicodeDecodeError):
            if "Corrupt database" in str(error):
                raise _unopened(self.path, error) from error
            if not all(is_whole(file.parent) for file in self.text_files):
                raise self._lost_text() from error

    def rows(self, sql: str, parameters: Parameters = ()) -> list[Row]:
        """Run a query, and return its rows as dicts."""
        return fetch_rows(self.connection, sql, parameters)

    def column(self, sql: str, parameters: Parameters = ()) -> list[Any]:
        """Run a query, and return its first column."""
        return [row[0] for row in self.connection.execute(sql, parameters).fetchall()]

    def value(self, sql: str, parameters: Parameters = ()) -> Any:
        """Run a query, and return the first value of its first row, or None."""
        return next(iter(self.column(sql, parameters)), None)

    def checksums(self) -> dict[str, int]:
        """Return a checksum of each table that does not depend on the order of its rows."""
        return {name: self.value(f"SELECT coalesce(sum(hash(t)), 0) FROM {name} t") for name in registry_tables()}

    @property
    def text_files(self) -> list[Path]:
        """The Parquet files of the evidence that hold the text of this registry's chunks."""
        return [self.home.evidence / "segments" / segment / "chunks.parquet" for segment in self.facts.segments]

    @property
    def passage_files(self) -> list[Path]:
        """Return, for each of `text_files`, the file with the passages that were cut from its chunks."""
        return [self.home.evidence / "segments" / name / "passages.parquet" for name in self.facts.mention_segments]

    def with_text(self) -> "Registry":
        """Add the view `chunk_text(chunk_id, source_id, ordinal, text)`, which reads the segments.

        The segments hold every layer, so each view is of this registry's own sources only.
        """
        if not self._has_text:
            stored = "(SELECT 0::BIGINT AS source_key, 0 AS ordinal, '' AS text LIMIT 0)"
            with self.reading_segments():
                self.connection.execute(f"""
                    CREATE TEMP VIEW stored_text AS SELECT source_key, ordinal, text
                    FROM {parquet_files(self.text_files) if self.facts.segments else stored}
                    SEMI JOIN registry.main.sources USING (source_key);
                    CREATE TEMP VIEW chunk_text AS
                    SELECT s.source_id || ':' || t.ordinal AS chunk_id, s.source_id, t.ordinal, t.text
                    FROM stored_text t JOIN registry.main.sources s USING (source_key) WHERE s.status = 'indexed'
                """)
            self._has_text = True
        return self

    def with_text_in_memory(self, is_hidden: Callable[[str], bool] | None = None) -> "Registry":
        """Load `chunk_text` into memory, and bar the connection from all files, so that any query may run on it.

        A chunk has no text there if it holds a secret, if its file was deleted, or if `is_hidden` says so.
        The quotes of a deleted file are left out too.
        """
        with self.reading_segments():
            self.with_text().connection.execute(
                """CREATE TEMP TABLE own_text AS
                SELECT source_key, ordinal, CASE WHEN NOT (has_secret OR source_key IN ?) THEN text END AS text
                FROM stored_text JOIN (FROM chunks JOIN sources USING (source_id)) USING (source_key, ordinal)""",
                [sorted(self.deleted)],
            )
            if is_hidden:
                hidden = [text for text in self.column("SELECT text FROM own_text") if text and is_hidden(text)]
                self.connection.execute("UPDATE own_text SET text = NULL WHERE text IN ?", [hidden])
            for table in ("quotes", "insight_quotes") if self.deleted else ():
                self.connection.execute(f"""
                    CREATE TEMP VIEW {table} AS FROM registry.main.{table} WHERE chunk_id NOT IN (
                        SELECT chunk_id FROM chunks JOIN sources USING (source_id)
                        WHERE source_key IN ({", ".join(map(str, self.deleted))})
                    )
                """)
            self.connection.execute("""
                DROP VIEW stored_text;
                ALTER TABLE own_text RENAME TO stored_text;
                SET enable_external_access = false;
                SET lock_configuration = true
            """)
        return self

    def texts(self, chunk_ids: Iterable[str]) -> dict[str, str]:
        """Return the text of each of these chunks, by id. An unknown id is left out."""
        wanted = set(chunk_ids)
        source_ids = sorted({chunk_id.rpartition(":")[0] for chunk_id in wanted})
        keys = self.column("SELECT source_key FROM sources WHERE source_id IN (SELECT unnest(?))", [source_ids])
        if not (keys := [str(key) for key in keys if key is not None]):
            return {}
        # Keys as constants let DuckDB pass over the row groups of other sources.
        sql = f"""
            SELECT s.source_id || ':' || t.ordinal AS chunk_id, t.text
            FROM stored_text t JOIN sources s USING (source_key)
            WHERE t.source_key IN ({", ".join(keys)}) AND s.status = 'indexed' AND chunk_id IN (SELECT unnest(?))
        """
        with self.reading_segments():
            return dict(self.with_text().connection.execute(sql, [sorted(wanted)]).fetchall())

    @contextmanager
    def reading_segments(self) -> Iterator[None]:
        """Turn a database error inside the block into one that says that the evidence is missing or damaged."""
        try:
            yield
        except duckdb.Error as error:
            self.explain(error)
            raise self._lost_text() from error

    def _lost_text(self) -> NoRegistryError:
        folder = self.home.evidence / "segments"
        return NoRegistryError(f"The text in {folder} is missing or damaged. Run `mega-brain run` to mend it.")


def _log_of(path: Path) -> Path:
    return path.with_name(f"{path.name}.wal")


def _unopened(path: Path, error: Exception) -> MegaBrainError:
    """Return the error that says why a registry cannot be read. It is called damaged only for want of another cause."""
    if isinstance(error, duckdb.OutOfMemoryException):
        return MegaBrainError(f"The memory ran out while {path} was read. Free some, then try again.")
    if not path.exists():
        return NoRegistryError(f"There is no registry at {path}. Run `mega-brain run` to build it.")
    if not os.access(path, os.R_OK):
        return NoRegistryError(f"{path} may not be read. Check its permissions.")
    if _OPEN_ELSEWHERE.search(str(error)):
        return NoRegistryError(f"Another program has {path} open for writing. Close it, or have it open it read-only.")
    if refused := _NOT_OPENED.search(str(error)):
        return NoRegistryError(f"{path} cannot be opened: {refused[1].rstrip('.')}. Mend that, then try again.")
    return NoRegistryError(f"{path} is damaged. Run `mega-brain run` to build it.")


def open_registry(home: Home, *, private: bool = False) -> Registry:
    """Open the shared (L2) build, which never saw a private source. With `private`, open the whole registry.

    All that leaves the home is read through here, so this is where the shared build passes the gate. It raises
    `WithheldError` if one of its sources has turned private since it was published.
    """
    registry = Registry(home, home.registry, shared=not private)
    if not private:
        with ExitStack() as on_error:
            on_error.enter_context(registry)
            withdrawn = withdrawn_sources(registry)
            if withdrawn.private:
                raise WithheldError(withdrawn.notice)
            registry.deleted = withdrawn.deleted
            on_error.pop_all()
    return registry


@contextmanager
def published_builds(home: Home) -> Iterator[list[Registry]]:
    """Open the team's build, where there is a separate one, and the whole registry, in that order."""
    with open_registry(home, private=True) as whole:
        if not whole.facts.team_registry:
            yield [whole]
            return
        with Registry(home, home.registry, shared=True) as team:
            yield [team, whole]


def open_previous(home: Home, *, private: bool = False) -> Registry:
    """Open the registry that the published one replaced. What was shared then may be private now."""
    return Registry(home, previous_path(home), shared=not private, any_release=True)


def history_is_private(home: Home) -> bool:
    """Return whether the journal and the logs may name something private, which is so once any source has been."""
    facts = facts_of(home, home.registry)
    return bool(facts and facts.team_registry) or _history_mark(home).exists()


def mark_history_private(home: Home) -> None:
    """Record in `logs/` that this home has had a private source."""
    if not _history_mark(home).exists():
        write_file(_history_mark(home), "This home has had private sources, so its logs and journal may name them.\n")


def _history_mark(home: Home) -> Path:
    return home.logs / "PRIVATE"


def registries_folder(home: Home) -> Path:
    """Return the folder of the previous registry, the shared builds and the drafts."""
    return home.evidence / "registries"


def previous_path(home: Home) -> Path:
    """Return the path of the registry that the published one replaced."""
    return registries_folder(home) / "previous.duckdb"


def facts_of(home: Home, path: Path) -> BuildFacts | None:
    """Return what a registry file was built from, or None if it cannot be opened. A newer format is refused."""
    if path.exists():
        with suppress(NoRegistryError), Registry(home, path, any_release=True) as registry:
            return registry.facts
    return None


def write_registry(connection: Connection, path: Path, facts: BuildFacts) -> None:
    """Make a registry file from the connection's `registry_<table>` views."""
    if "?" not in str(path):
        _write_tables(connection, path, facts)
        return
    # DuckDB takes the mark for the start of a URL's query, and puts its write-ahead log in a folder that is not there.
    with tempfile.TemporaryDirectory(prefix="mega-brain-") as folder:
        _write_tables(connection, Path(folder) / path.name, facts)
        shutil.copyfile(Path(folder) / path.name, path)


def _write_tables(connection: Connection, path: Path, facts: BuildFacts) -> None:
    # The older storage version lets tools that embed DuckDB 1.x open the file.
    connection.execute(f"ATTACH {literal(path)} AS draft (STORAGE_VERSION 'v1.4.0'); BEGIN")
    for table in registry_tables().values():
        name = f"draft.{table.name}"
        columns = (
            f'"{c.name}" {c.type}{" USING COMPRESSION uncompressed" * (c.name in _PLAIN)}' for c in table.columns
        )
        selected = ", ".join(f'"{column.name}"' for column in table.columns)
        connection.execute(f"CREATE TABLE {name} ({', '.join(columns)})")
        connection.execute(f"INSERT INTO {name} SELECT {selected} FROM registry_{table.name}")
        comments = [f'COMMENT ON COLUMN {name}."{column.name}" IS {literal(column.about)}' for column in table.columns]
        connection.execute(";".join([f"COMMENT ON TABLE {name} IS {literal(table.about)}", *comments]))
    connection.execute("CREATE SCHEMA draft.internal")
    connection.execute(
        "CREATE TABLE draft.internal.build AS SELECT ?::INTEGER AS format_version, ?::JSON AS facts",
        [DERIVED_FORMAT, json.dumps(asdict(facts))],
    )
    connection.execute("COMMIT; CHECKPOINT draft; DETACH draft")


def swap_registry(home: Home, draft: Path, *, keep_previous: bool = False) -> None:
    """Publish `draft`. What it replaces becomes the previous registry, unless that is to be kept."""
    if not keep_previous and facts_of(home, home.registry):
        copy = aside(previous_path(home))
        try:
            os.link(home.registry, copy)
        except OSError:
            shutil.copyfile(home.registry, copy)
        rename(copy, previous_path(home))
    # A write-ahead log that another program left would make the new file unopenable.
    _log_of(home.registry).unlink(missing_ok=True)
    replace(draft, home.registry)
