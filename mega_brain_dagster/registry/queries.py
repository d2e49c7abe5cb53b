"""Queries on the published registry: the lists and summaries that commands show, and a user's own SQL."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import duckdb

from mega_brain_dagster.core.database import Row
from mega_brain_dagster.core.errors import MegaBrainError, UsageError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import LAYERS, EntityType
from mega_brain_dagster.registry.database import Registry, WithheldError, open_registry
from mega_brain_dagster.registry.exclusions import Exclusions


@dataclass(frozen=True, slots=True)
class Overview:
    """A registry in a few counts, for `status` and the summary of a run."""

    built_at: str
    policy_version: str
    sources: dict[str, int]
    """By status."""
    layers: dict[str, int]
    """The sources, by layer."""
    entities: dict[str, int]
    """By type."""
    chunks: int
    agents_ready: int
    dossiers_ready: int
    to_review: int
    nearest: list[Row]
    """The roles and themes that lack the least, with what that is."""


def overview(registry: Registry) -> Overview:
    """Count a registry's sources, entities, triggers and reviews."""

    def counts(sql: str, *keys: str) -> dict[str, int]:
        return dict.fromkeys(keys, 0) | {row["key"]: row["n"] for row in registry.rows(sql)}

    ready = counts(
        """SELECT kind AS key, count(DISTINCT (entity_type, coalesce(job, subject))) AS n
        FROM triggers LEFT JOIN jobs ON entity_type = 'role' AND role = subject
        WHERE tier = 'established' AND refusal IS NULL GROUP BY ALL""",
        "agent",
        "dossier",
    )
    nearest = """
        SELECT e.entity_type, e.canonical AS subject, coalesce(t.refusal, t.reason, e.reason) AS reason
        FROM entities e LEFT JOIN triggers t ON t.entity_type = e.entity_type AND t.subject = e.canonical
        WHERE e.entity_type IN ('role', 'theme') AND (t.tier IS DISTINCT FROM 'established' OR t.refusal NOTNULL)
        QUALIFY row_number() OVER (PARTITION BY e.entity_type ORDER BY e.weighted_score DESC, e.canonical) <= 3
        ORDER BY e.entity_type, e.weighted_score DESC, e.canonical
    """
    return Overview(
        built_at=registry.facts.built_at,
        policy_version=registry.facts.policy_version,
        sources=counts(
            "SELECT status AS key, count(*) AS n FROM sources GROUP BY ALL", "indexed", "duplicate", "skipped", "failed"
        ),
        layers=counts("SELECT layer AS key, count(*) AS n FROM sources GROUP BY ALL", *LAYERS),
        entities=counts(
            "SELECT entity_type AS key, count(*) AS n FROM entities GROUP BY ALL", "role", "person", "theme", "concept"
        ),
        chunks=registry.value("SELECT count(*) FROM chunks"),
        agents_ready=ready["agent"],
        dossiers_ready=ready["dossier"],
        to_review=registry.value("SELECT count(*) FROM review_queue"),
        nearest=registry.rows(nearest),
    )


def home_overview(home: Home, *, private: bool = False) -> Overview:
    """Return the overview of the shared build, unless `private`.

    Its counts of sources are always of the whole inbox.
    """
    with open_registry(home, private=True) as registry:
        whole = overview(registry)
    if private:
        return whole
    with suppress(WithheldError), open_registry(home) as registry:
        return replace(overview(registry), sources=whole.sources, layers=whole.layers) if whole.layers["L3"] else whole
    return replace(whole, nearest=[])


def list_entities(registry: Registry, entity_type: EntityType, *, limit: int | None = None) -> list[Row]:
    """Return the entities of a type, the strongest first. People and concepts go by sources, not by mentions."""
    first = "source_count" if entity_type in ("person", "concept") else "weighted_score"
    return registry.rows(
        f"""SELECT canonical, title, status, weighted_score, mention_count, source_count, quote_count FROM entities
        WHERE entity_type = ? ORDER BY {first} DESC, weighted_score DESC, canonical LIMIT ?""",
        [entity_type, limit],
    )


def list_sources(registry: Registry, status: str | None = None) -> list[Row]:
    """Return the sources, or those with one status, by path."""
    return registry.rows(
        """SELECT * EXCLUDE (source_key, facts), facts ->> 'left_out' AS left_out,
            coalesce((facts ->> 'left_out_words')::INTEGER, 0) AS left_out_words
        FROM sources WHERE status = coalesce(?, status) ORDER BY path, source_id""",
        [status],
    )


def list_set_aside(registry: Registry) -> list[Row]:
    """Return the texts that stand in more than one place and count in only one, the most repeated first."""
    rows = registry.with_text().rows("""
        SELECT count(*) AS times, min(chunk_id) AS citation, t.text
        FROM chunks c JOIN chunk_text t USING (chunk_id) WHERE c.repeated AND NOT c.has_secret
        GROUP BY t.text ORDER BY times DESC, citation
    """)
    exclusions = Exclusions.of(registry.home)
    return [row for row in rows if not exclusions.cover(row["text"])]


def list_themes(registry: Registry) -> list[Row]:
    """Return each theme with its counts, its tier and its three top voices."""
    return registry.rows("""
        SELECT a.theme_code, e.canonical, e.title, e.mention_count AS chunk_count, e.source_count, t.tier,
            (SELECT list(person ORDER BY rank) FROM voices WHERE theme = e.canonical AND rank <= 3) AS top_voices
        FROM entities e
        LEFT JOIN (SELECT theme, min(theme_code) AS theme_code FROM theme_assignments GROUP BY ALL) a
            ON a.theme = e.canonical
        LEFT JOIN triggers t ON t.entity_type = 'theme' AND t.subject = e.canonical
        WHERE e.entity_type = 'theme' ORDER BY a.theme_code, e.canonical
    """)


def list_voices(registry: Registry, theme: str, *, limit: int | None = None) -> list[Row]:
    """Return the people who speak on a theme, the one who says most first."""
    return registry.rows("FROM voices WHERE theme = ? ORDER BY rank LIMIT ?", [theme, limit])


def list_triggers(registry: Registry, kind: str | None = None) -> list[Row]:
    """Return the triggers, the established first, and among them the strongest."""
    rows = registry.rows(
        """SELECT t.* FROM triggers t JOIN entities e ON e.entity_type = t.entity_type AND e.canonical = t.subject
        WHERE t.kind = coalesce(?, t.kind) ORDER BY t.tier DESC, t.kind, e.weighted_score DESC, t.subject""",
        [kind],
    )
    return [row | {"needs": json.loads(row["needs"])} for row in rows]


if TYPE_CHECKING:
    import pandas as pd

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_TERMINAL_CODE = re.compile(r"\x1b\[[0-9;]{0,20}[A-Za-z]|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")


def run_query(registry: Registry, sql: str) -> "pd.DataFrame":
    """Run a user's SELECT on the registry and `chunk_text`. It can write nothing, and read no file."""
    import pandas as pd

    exclusions = Exclusions.of(registry.home)
    connection = registry.with_text_in_memory(exclusions.cover if exclusions else None).connection
    try:
        if [statement.type for statement in connection.extract_statements(sql)] != [duckdb.StatementType.SELECT]:
            raise UsageError("Give one SELECT statement: the registry is read-only. `SHOW TABLES` lists its tables.")
        frame: pd.DataFrame = connection.sql(sql).select("*").to_arrow_table().to_pandas(types_mapper=pd.ArrowDtype)
    except duckdb.Error as error:
        registry.explain(error)
        raise MegaBrainError(f"The query failed. {error}") from None
    return frame


def to_rows(frame: "pd.DataFrame") -> list[Row]:
    """Return a query's result as dicts, with None for missing values."""
    import pandas as pd

    rows = frame.itertuples(index=False)
    return [
        {name: None if value is pd.NA else value for name, value in zip(frame.columns, row, strict=True)}
        for row in rows
    ]


def to_csv(frame: "pd.DataFrame") -> str:
    """Return a query's result as CSV that is safe to open.

    Terminal codes are dropped, and an apostrophe stands before what a spreadsheet would run. Lists are joined by
    semicolons.
    """
    import pandas as pd

    cells = [[_cell(value) for value in row] for row in frame.itertuples(index=False)]
    return pd.DataFrame(cells, columns=[_cell(name) for name in frame.columns], dtype=object).to_csv(index=False)


def _cell(value: object) -> object:
    if isinstance(value, list):
        value = "; ".join(map(str, value))
    if not isinstance(value, str):
        return value
    text = _TERMINAL_CODE.sub("", value)
    return f"'{text}" if text.startswith(_FORMULA_STARTS) else text
