"""From the inbox to stored evidence, and to the tables that are staged from it."""

from typing import Any

import dagster as dg

from mega_brain_dagster.assets.metadata import CODE_VERSION, preview
from mega_brain_dagster.build.build import Build, Stage, load_inputs
from mega_brain_dagster.build.counting import COUNTING
from mega_brain_dagster.build.extraction import extract_evidence
from mega_brain_dagster.build.listing import list_inbox
from mega_brain_dagster.build.stages import NAMES, ROLES, THEMES
from mega_brain_dagster.foundation.home import Home
from mega_brain_dagster.resources import BrainResource


@dg.asset(group_name="evidence", kinds={"file"}, code_version=CODE_VERSION)
def inbox_sources(brain: BrainResource) -> dg.MaterializeResult[None]:
    """One row for each file in the inbox: its path and the hash of its content, or why it is not read."""
    with brain.stage("inbox_sources") as home:
        files = list_inbox(home).files
    unread = [{"path": file.path, "status": file.status, "reason": file.reason} for file in files if file.status]
    megabytes = round(sum(file.size for file in files) / 1e6, 2)
    return dg.MaterializeResult(
        metadata={"files": len(files), "megabytes": megabytes, "not_read": len(unread), "why_not": preview(unread)}
    )


@dg.asset(deps=[inbox_sources], group_name="evidence", kinds={"parquet"}, code_version=CODE_VERSION)
def chunks(brain: BrainResource) -> dg.MaterializeResult[None]:
    """One row for each turn or paragraph, with its mentions, themes and passages. Only new content is scanned."""
    with brain.stage("chunks") as home:
        result = extract_evidence(home)
    return dg.MaterializeResult(
        metadata={
            "files_extracted": len(result.extracted),
            "segments": len(result.manifest.segments),
            "extractor": result.manifest.extractor,
            "extracted": preview([{"path": path} for path in result.extracted]),
        }
    )


@dg.asset(deps=[chunks], group_name="staging", kinds={"duckdb", "parquet"}, code_version=CODE_VERSION)
def counted_chunks(brain: BrainResource) -> dg.MaterializeResult[None]:
    """One row for each chunk of a source that is no duplicate, marked where its text is counted elsewhere."""
    with brain.stage("counted_chunks") as home:
        return _staged(
            home,
            COUNTING,
            "counted_chunks",
            counts="""
                SELECT count_if(status = 'indexed') AS indexed, count_if(status = 'duplicate') AS duplicates,
                    count_if(status = 'skipped') AS skipped, count_if(status = 'failed') AS failed,
                    sum(repeated_chunks) AS repeated_chunks
                FROM counted_sources""",
            not_indexed="SELECT path, status, reason FROM counted_sources WHERE reason NOTNULL ORDER BY status, path",
        )


@dg.asset(deps=[counted_chunks], group_name="staging", kinds={"duckdb", "parquet"}, code_version=CODE_VERSION)
def detected_roles(brain: BrainResource) -> dg.MaterializeResult[None]:
    """One row for each role mention: its chunk, span, level and weight."""
    with brain.stage("detected_roles") as home:
        return _staged(
            home,
            ROLES,
            "role_mentions",
            counts="""
                SELECT count(DISTINCT name) AS roles, count_if(detection_type = 'direct') AS direct,
                    count_if(detection_type = 'inferred') AS inferred, count_if(detection_type = 'emergent') AS emergent
                FROM role_mentions""",
            top_roles="""
                SELECT name AS role, sum(weight) AS points, count(DISTINCT source_id) AS sources
                FROM role_mentions GROUP BY ALL ORDER BY points DESC, role""",
        )


@dg.asset(deps=[detected_roles], group_name="staging", kinds={"duckdb", "parquet"}, code_version=CODE_VERSION)
def normalized_entities(brain: BrainResource) -> dg.MaterializeResult[None]:
    """One row for each name of a role, person, theme or concept, with the entity that it resolves to."""
    with brain.stage("normalized_entities") as home:
        return _staged(
            home,
            NAMES,
            "names",
            counts="""
                SELECT count(DISTINCT (entity_type, canonical)) AS entities,
                    (SELECT count(*) FROM name_merges) AS merges, (SELECT count(*) FROM doubts) AS to_review
                FROM names""",
            merged="SELECT entity_type, name, other, method, score FROM name_merges ORDER BY method, name",
        )


@dg.asset(deps=[normalized_entities], group_name="staging", kinds={"duckdb", "parquet"}, code_version=CODE_VERSION)
def theme_assignments(brain: BrainResource) -> dg.MaterializeResult[None]:
    """One row for each chunk and each theme that it is about, with the confidence and the matched keywords."""
    with brain.stage("theme_assignments") as home:
        return _staged(
            home,
            THEMES,
            "chunk_themes",
            counts="SELECT count(DISTINCT chunk_id) AS chunks_with_a_theme FROM chunk_themes",
            themes="""
                SELECT theme_code, count(*) AS chunks, count(DISTINCT source_id) AS sources
                FROM chunk_themes GROUP BY ALL ORDER BY theme_code""",
        )


def _staged(home: Home, stage: Stage, table: str, *, counts: str, **previews: str) -> dg.MaterializeResult[None]:
    """Bring a stage up to date, and describe its main table with these queries."""
    with Build(home, load_inputs(home)) as build:
        build.need(stage)
        columns = [dg.TableColumn(row["column_name"], row["column_type"]) for row in build.rows(f"DESCRIBE {table}")]
        metadata: dict[str, Any] = {
            "dagster/row_count": build.rows(f"SELECT count(*) AS n FROM {table}")[0]["n"],
            "dagster/column_schema": dg.TableSchema(columns),
            **{name: int(count or 0) for name, count in build.rows(counts)[0].items()},
            **{name: preview(build.rows(f"{sql} LIMIT 25")) for name, sql in previews.items()},
        }
    return dg.MaterializeResult(metadata=metadata)
