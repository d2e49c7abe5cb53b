"""One build of `registry = f(evidence, policy, journal)`, as stages that leave tables in a DuckDB connection.

A stage's tables are kept in `evidence/staged` under a hash of its inputs. So a stage runs only when these have
changed, and a later stage can never meet stale tables, whichever assets were materialized before it.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import get_origin

import pyarrow as pa

from mega_brain_dagster.core.code import code_digest
from mega_brain_dagster.core.database import Parameters, Row, connect, fetch_rows, limit_memory, literal, parquet_files
from mega_brain_dagster.core.errors import MegaBrainError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import Layer
from mega_brain_dagster.core.sealed import is_whole, remove_others, sealing
from mega_brain_dagster.core.text import digest
from mega_brain_dagster.detection.vocabulary import Vocabulary, load_vocabulary
from mega_brain_dagster.evidence.extraction import current_evidence, whole_evidence
from mega_brain_dagster.evidence.manifest import Listing, Manifest
from mega_brain_dagster.evidence.segments import SCHEMAS, segment_folder
from mega_brain_dagster.registry.decisions import Decisions
from mega_brain_dagster.registry.journal import read_journal
from mega_brain_dagster.registry.policy import Policy, load_policy

_SQL = Path(__file__).with_name("sql")
_ARROW_TYPES = {str: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_(), list: pa.list_(pa.string())}


@dataclass(frozen=True, slots=True)
class Inputs:
    manifest: Manifest
    vocabulary: Vocabulary
    policy: Policy
    decisions: Decisions
    ceiling: Layer = "L3"

    @property
    def listing(self) -> Listing:
        return self.manifest.listing or Listing.of(())


def load_inputs(home: Home) -> Inputs:
    """The present inputs. Missing or damaged evidence is extracted first, so the caller must hold the writer's lock."""
    policy, decisions = load_policy(home), Decisions.of(read_journal(home))
    return Inputs(current_evidence(home), load_vocabulary(home), policy, decisions)


def stored_inputs(home: Home) -> Inputs:
    """The inputs as they are stored. Unlike `load_inputs` it extracts nothing, so a reader may call it."""
    if not (manifest := whole_evidence(home)):
        raise MegaBrainError(f"The evidence in {home.evidence} is unfinished or outdated. Run `mega-brain run` first.")
    return Inputs(manifest, load_vocabulary(home), load_policy(home), Decisions.of(read_journal(home)))


@dataclass(frozen=True, slots=True)
class Stage:
    name: str
    tables: tuple[str, ...]
    run: Callable[["Build"], None]
    after: tuple["Stage", ...] = ()
    reads: Callable[[Inputs], object] = lambda _: None
    """What its result depends on, besides the earlier stages."""

    def folder(self, home: Home, ceiling: Layer = "L3") -> Path:
        return home.evidence / "staged" / ceiling / self.name

    def digest(self, inputs: Inputs) -> str:
        own = json.dumps(self.reads(inputs), sort_keys=True)
        return digest(code_digest(), own, *(stage.digest(inputs) for stage in self.after))


class Build:
    """The evidence tables are views named `evidence_<table>`.

    Without `keep`, nothing is written to the home. Without `reuse`, every stage runs, whatever is kept there.
    """

    def __init__(self, home: Home, inputs: Inputs, *, keep: bool = True, reuse: bool = True) -> None:
        self.home = home
        self.inputs = inputs
        self.connection = connect()
        limit_memory(self.connection, home.evidence)
        self._keep, self._reuse = keep, reuse
        self._ready: set[str] = set()
        for name, schema in SCHEMAS.items():
            files = [segment_folder(home, segment.id) / f"{name}.parquet" for segment in inputs.manifest.segments]
            if files:
                self.connection.execute(f"CREATE VIEW evidence_{name} AS FROM {parquet_files(files)}")
            else:
                self.connection.register(f"evidence_{name}", schema.empty_table())

    def __enter__(self) -> "Build":
        return self

    def __exit__(self, *_: object) -> None:
        self.connection.close()

    def need(self, *stages: Stage) -> "Build":
        """Make the tables of these stages, and of the stages before them, available in the connection."""
        for stage in stages:
            if stage.name not in self._ready:
                self.need(*stage.after)
                self._provide(stage)
                self._ready.add(stage.name)
        return self

    def script(self, name: str, **variables: object) -> None:
        """Run the named steps in `sql/<name>.sql`, which read the variables with `getvariable`."""
        for variable, value in variables.items():
            self.connection.execute(f"SET VARIABLE {variable} = ?", [value])
        self.connection.execute((_SQL / f"{name}.sql").read_text("utf-8"))

    def rows(self, sql: str, parameters: Parameters = ()) -> list[Row]:
        return fetch_rows(self.connection, sql, parameters)

    def put(self, name: str, rows: Sequence[Sequence[object]], /, **columns: type) -> None:
        """Make a table of rows that Python computed. A `list` column holds strings."""
        values = zip(*rows, strict=True) if rows else [()] * len(columns)
        arrays = [
            pa.array(column, _ARROW_TYPES[get_origin(kind) or kind])
            for column, kind in zip(values, columns.values(), strict=True)
        ]
        self.connection.from_arrow(pa.table(arrays, names=list(columns))).create(name)

    def _provide(self, stage: Stage) -> None:
        folder = stage.folder(self.home, self.inputs.ceiling) / stage.digest(self.inputs)
        if self._reuse and is_whole(folder):
            for table in stage.tables:
                self.connection.execute(f"CREATE VIEW {table} AS FROM {parquet_files([folder / f'{table}.parquet'])}")
            return
        stage.run(self)
        if self._keep:
            with sealing(folder) as draft:
                for table in stage.tables:
                    self.connection.execute(f"COPY {table} TO {literal(draft / f'{table}.parquet')} (FORMAT parquet)")
            remove_others(folder.parent, {folder.name})
