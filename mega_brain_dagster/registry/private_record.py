"""`logs/private-sources.parquet`: the record of what has been private, which stops a run that would share it.

A source is known by its marks: its path, its file, its words, and the fingerprints by which an edited copy is found.
The record holds the marks that private sources have had and that no shared source has. It holds no text, and changes
no output.
"""

import json
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import duckdb

from mega_brain_dagster.core.database import Connection, borrow, literal, parquet_files
from mega_brain_dagster.core.errors import MegaBrainError, require_format
from mega_brain_dagster.core.files import write_file
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import InboxFile
from mega_brain_dagster.core.text import count_of
from mega_brain_dagster.registry.layers import Ruling, SourcePlace, source_rulings

if TYPE_CHECKING:
    from mega_brain_dagster.registry.build import Build

_FORMAT_VERSION = 1
_NAME_LINE = "\n  inbox/"
_NAMED = 20
_EMPTY = "SELECT '' AS path, '' AS kind, 0::UBIGINT AS mark LIMIT 0"
_RULED = "STRUCT(path VARCHAR, key VARCHAR, part INTEGER, is_private BOOLEAN)[]"
# In: layered(path, source_key, speech_hash, is_private).
_MARKS = """
    CREATE OR REPLACE TEMP VIEW marks AS
    SELECT path, source_key, is_private, 'path' AS kind, md5_number_lower(path) AS mark FROM layered
    UNION ALL SELECT path, source_key, is_private, 'file', source_key::UBIGINT FROM layered WHERE source_key >= 0
    UNION ALL SELECT path, source_key, is_private, 'words', md5_number_lower(speech_hash) FROM layered
    UNION ALL SELECT path, source_key, is_private, 'gram', gram
        FROM layered JOIN evidence_fingerprints USING (source_key)
"""
# An edited copy has a quarter of its text from the record. A longer source holds half of one recorded file.
_EXPOSED = """
    WITH hits AS MATERIALIZED (
        SELECT m.path, m.source_key, kind, mark, r.path AS was FROM marks m JOIN record r USING (kind, mark)
        WHERE NOT is_private
    ),
    own AS (
        SELECT source_key, count(*) AS grams FROM evidence_fingerprints SEMI JOIN hits USING (source_key) GROUP BY 1
    ),
    held AS (SELECT path AS was, count(*) AS grams FROM record WHERE kind = 'gram' GROUP BY 1)
    SELECT path FROM hits WHERE kind <> 'gram'
    UNION SELECT path FROM hits JOIN own USING (source_key) GROUP BY path, source_key, grams
        HAVING count(DISTINCT mark) >= grams / 4
    UNION SELECT path FROM hits JOIN held USING (was) GROUP BY path, source_key, was, grams
        HAVING count(DISTINCT mark) >= greatest(grams / 2, 3)
"""
_UPDATED = """
    WITH private AS MATERIALIZED (SELECT DISTINCT path, kind, mark FROM marks WHERE is_private AND mark NOTNULL)
    FROM (FROM private UNION ALL FROM record ANTI JOIN private USING (kind, mark))
    ANTI JOIN (FROM marks WHERE NOT is_private) USING (kind, mark)
"""


def guard_private_sources(build: "Build", *, accepted: bool = False) -> None:
    """Raise if the build would share a source that was private, unless a person has `accepted` that.

    Otherwise bring the record up to date.
    """
    home, evidence, files = build.home, build.connection, build.inputs.listing.files
    seed_private_record(home)
    rulings = source_rulings(evidence, build.inputs.policy.layers, files)
    exposed = sorted(were_private(home, evidence, files, rulings))
    if exposed and not accepted:
        more = f"\n  … and {len(exposed) - _NAMED:,} more" if exposed[_NAMED:] else ""
        raise MegaBrainError(
            f"This would share {count_of(len(exposed), 'source')} whose path or text was private, so nothing was "
            "changed. Restore the rule, folder or mark that made it private, or confirm that it is to be shared "
            f"with `mega-brain run --accept-shared-sources`.{_NAME_LINE}{_NAME_LINE.join(exposed[:_NAMED])}{more}"
        )
    if _has_rows(evidence) or any(ruling.layer == "L3" for ruling in rulings.values()):
        _save(home, evidence, _UPDATED)
    elif not record_path(home).exists():
        _save(home, evidence, _EMPTY)


def without_private_paths(message: str) -> str:
    """Return an error's message without the list of files that `guard_private_sources` puts at its end."""
    return message.partition(_NAME_LINE)[0]


def were_private(
    home: Home, evidence: Connection, files: Sequence[InboxFile], rulings: Mapping[SourcePlace, Ruling]
) -> set[str]:
    """Return the paths of the sources that these rulings share, and that the record knows as private."""
    key_of = {file.path: file.key for file in files}
    ruled = [
        {"path": path, "key": key_of[path], "part": part, "is_private": ruling.layer == "L3"}
        for (path, part), ruling in rulings.items()
        if key_of.get(path)
    ]
    evidence.execute(f"""
        CREATE OR REPLACE TEMP TABLE layered AS
        SELECT path, source_key, speech_hash, is_private
        FROM (SELECT unnest({literal(json.dumps(ruled))}::JSON::{_RULED}, recursive := true))
        JOIN evidence_sources USING (key, part);
        {_MARKS}
    """)
    _load(home, evidence)
    return {path for (path,) in evidence.execute(_EXPOSED).fetchall()} if _has_rows(evidence) else set()


def seed_private_record(home: Home) -> None:
    """Start a missing record from the published registry, whichever release wrote that, or from its stored sources."""
    counted = home.evidence / "tables" / "counted_chunks" / "L3" / "counted_sources.parquet"
    if record_path(home).exists() or not (home.registry.exists() or counted.exists()):
        return
    with borrow() as evidence:
        evidence.execute(f"""
            CREATE TEMP TABLE record AS {_EMPTY};
            CREATE TEMP TABLE evidence_sources (source_key BIGINT, speech_hash VARCHAR);
            CREATE TEMP TABLE evidence_fingerprints (source_key BIGINT, gram UBIGINT)
        """)
        try:
            sources = parquet_files([counted])
            if home.registry.exists():
                evidence.execute(f"ATTACH {literal(home.registry)} AS published (READ_ONLY)")
                sources = "published.sources"
            evidence.execute(f"""
                CREATE TEMP TABLE known AS SELECT path, source_key, layer = 'L3' AS is_private FROM {sources}
                WHERE source_key NOTNULL
            """)
        except duckdb.Error:
            return  # A damaged registry tells nothing, and the run replaces it.
        has_private = evidence.execute("FROM known WHERE is_private").fetchone()
        for table, column in (("sources", "speech_hash"), ("fingerprints", "gram")) if has_private else ():
            for file in (home.evidence / "segments").glob(f"*/{table}.parquet"):
                with suppress(duckdb.Error):  # Without its evidence, a source is still known by its path and file.
                    stored = f"SELECT source_key, {column} FROM {parquet_files([file])}"
                    evidence.execute(f"INSERT INTO evidence_{table} {stored} SEMI JOIN known USING (source_key)")
        evidence.execute(
            f"CREATE TEMP TABLE layered AS FROM known LEFT JOIN evidence_sources USING (source_key); {_MARKS}"
        )
        _save(home, evidence, _UPDATED)


def record_path(home: Home) -> Path:
    """Return the path of the record."""
    return home.logs / "private-sources.parquet"


def _has_rows(evidence: Connection) -> bool:
    """Tell whether the loaded record holds any mark."""
    return bool(evidence.execute("FROM record LIMIT 1").fetchone())


def _load(home: Home, evidence: Connection) -> None:
    """Read the record into the table `record`, which is empty if there is none."""
    path = record_path(home)
    stored = f"FROM {parquet_files([path])}"
    try:
        rows = f"SELECT path, kind, mark {stored}" if path.exists() else _EMPTY
        evidence.execute(f"CREATE OR REPLACE TEMP TABLE record AS {rows}")
        if path.exists():
            [(version,)] = evidence.execute(f"SELECT coalesce(max(version), 0) {stored}").fetchall()
            require_format(path, version, _FORMAT_VERSION)
    except duckdb.Error as error:
        raise MegaBrainError(
            f"{path} cannot be read ({str(error).splitlines()[0]}), so nothing was changed. It records which sources "
            "were private. Restore it, or delete it to start again from the published registry."
        ) from None


def _save(home: Home, evidence: Connection, rows: str) -> None:
    """Write the rows of a query as the record. The file is left alone if it already holds them."""
    with tempfile.TemporaryDirectory(prefix="mega-brain-") as folder:
        draft = Path(folder) / "record.parquet"
        ordered = f"SELECT *, {_FORMAT_VERSION} AS version FROM ({rows}) ORDER BY ALL"
        evidence.execute(f"COPY ({ordered}) TO {literal(draft)} (FORMAT parquet)")
        write_file(record_path(home), draft.read_bytes())
