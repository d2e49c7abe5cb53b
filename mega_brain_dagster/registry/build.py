"""One build of `registry = f(evidence, policy, journal)`: a DuckDB connection in which steps make their tables."""

import json
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import get_origin

import pyarrow as pa

from mega_brain_dagster.core.database import Parameters, Row, connect, fetch_rows, limit_memory, literal, parquet_files
from mega_brain_dagster.core.errors import MegaBrainError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import Layer
from mega_brain_dagster.core.text import digest
from mega_brain_dagster.detection.vocabulary import Vocabulary, load_vocabulary
from mega_brain_dagster.evidence.manifest import Listing, Manifest, segment_folder
from mega_brain_dagster.evidence.segments import CHUNK_SCHEMAS, SCHEMAS
from mega_brain_dagster.registry.decisions import Decisions
from mega_brain_dagster.registry.journal import read_journal
from mega_brain_dagster.registry.policy import Policy, load_policy

_SQL = Path(__file__).with_name("sql")
_ARROW_TYPES = {str: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_(), list: pa.list_(pa.string())}


@dataclass(frozen=True, slots=True)
class Inputs:
    """What a build is made from."""

    manifest: Manifest
    """That of the mentions, whose segments name those of their chunks."""
    vocabulary: Vocabulary
    policy: Policy
    decisions: Decisions
    ceiling: Layer = "L3"

    @property
    def digest(self) -> str:
        """Return a hash of all this and of the code. Two builds with the same one differ at most in their insights."""
        files = json.dumps(
            [(file.path, file.key, file.status, file.reason, file.target) for file in self.listing.files]
        )
        return digest(self.manifest.extractor, files, self.policy.version, self.decisions.digest, self.ceiling)

    @property
    def listing(self) -> Listing:
        """Return the inbox that the evidence covers."""
        return self.manifest.listing or Listing.of(())


def stored_inputs(home: Home) -> Inputs:
    """Return the stored evidence with the present config and journal, for a build that changes nothing."""
    from mega_brain_dagster.evidence.extraction import whole_evidence

    vocabulary = load_vocabulary(home)
    if not (manifest := whole_evidence(home, vocabulary)):
        raise MegaBrainError(f"The evidence in {home.evidence} is unfinished or outdated. Run `mega-brain run` first.")
    return Inputs(manifest, vocabulary, load_policy(home), Decisions.of(read_journal(home)))


class Build:
    """The tables of one build. The evidence is there from the start, as views named `evidence_<table>`."""

    def __init__(self, home: Home, inputs: Inputs) -> None:
        self.home = home
        self.inputs = inputs
        self.connection = connect()
        limit_memory(self.connection, home.evidence)
        self._present: set[str] = set()
        for name, schema in SCHEMAS.items():
            segments = [s.parent if name in CHUNK_SCHEMAS else s.id for s in inputs.manifest.segments]
            if segments:
                self._view(f"evidence_{name}", [segment_folder(home, id) / f"{name}.parquet" for id in segments])
            else:
                self.connection.register(f"evidence_{name}", schema.empty_table())

    def __enter__(self) -> "Build":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the connection, and with it every table that was not stored."""
        self.connection.close()

    def derive(self, make: Callable[["Build"], None], tables: Collection[str], folder: Path) -> None:
        """Run a step, store the tables that it leaves for later ones in the folder, and drop its others."""
        made = "SELECT table_name FROM duckdb_tables()"
        before = set(self.connection.execute(made).fetchall())
        make(self)
        folder.mkdir(parents=True, exist_ok=True)
        for name in tables:
            self.connection.execute(f"COPY {name} TO {literal(folder / f'{name}.parquet')} (FORMAT parquet)")
        scratch = {name for (name,) in set(self.connection.execute(made).fetchall()) - before} - set(tables)
        self.connection.execute("".join(f"DROP TABLE {name};" for name in scratch))
        self._present.update(tables)

    def load(self, folder: Path, tables: Collection[str]) -> None:
        """Make the tables that `derive` stored in the folder available, unless this build has them already."""
        for name in set(tables) - self._present:
            self._view(name, [folder / f"{name}.parquet"])
        self._present.update(tables)

    def has_private_sources(self) -> bool:
        """Tell whether any of the counted sources is private."""
        return bool(self.rows("SELECT 1 FROM counted_sources WHERE layer = 'L3' LIMIT 1"))

    def script(self, name: str, **variables: object) -> None:
        """Run the named steps in `sql/<name>.sql`, which read the variables with `getvariable`."""
        for variable, value in variables.items():
            self.connection.execute(f"SET VARIABLE {variable} = ?", [value])
        self.connection.execute((_SQL / f"{name}.sql").read_text("utf-8"))

    def rows(self, sql: str, parameters: Parameters = ()) -> list[Row]:
        """Run a query, and return its rows as dicts."""
        return fetch_rows(self.connection, sql, parameters)

    def put(self, name: str, rows: Sequence[Sequence[object]], /, **columns: type) -> None:
        """Make a table of rows that Python computed. A `list` column holds strings."""
        values = zip(*rows, strict=True) if rows else [()] * len(columns)
        arrays = [
            pa.array(column, _ARROW_TYPES[get_origin(kind) or kind])
            for column, kind in zip(values, columns.values(), strict=True)
        ]
        self.connection.from_arrow(pa.table(arrays, names=list(columns))).create(name)

    def _view(self, name: str, files: Sequence[Path]) -> None:
        self.connection.execute(f"CREATE VIEW {name} AS FROM {parquet_files(files)}")
