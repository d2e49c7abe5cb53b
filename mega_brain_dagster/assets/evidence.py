"""The assets that read the sources: their chunks, the roles and other mentions in them, and which of it counts."""

import dagster as dg

from mega_brain_dagster import steps
from mega_brain_dagster.assets.inputs import inbox_sources, policy, vocabulary
from mega_brain_dagster.assets.metadata import (
    Made,
    MadeAndChecked,
    check_result,
    made,
    reader_link,
    table,
    table_metadata,
)
from mega_brain_dagster.automation.transcription import transcribe_inbox
from mega_brain_dagster.checks import LAYER_RULES, check_layer_rules
from mega_brain_dagster.core.code import code_version
from mega_brain_dagster.core.runs import run_stage
from mega_brain_dagster.evidence.segments import query_evidence
from mega_brain_dagster.resources import BrainResource
from mega_brain_dagster.resources.brain import as_failure

_ROLES = """
    SELECT name AS role, count(*) AS mentions, count(DISTINCT source_key) AS sources,
        count_if(detection_type = 'inferred') AS inferred, count_if(detection_type = 'emergent') AS emergent
    FROM evidence WHERE entity_type = 'role' GROUP BY ALL ORDER BY mentions DESC, role
"""
_NOT_INDEXED = """
    SELECT path, status, reason FROM counted_sources WHERE reason NOTNULL ORDER BY status = 'duplicate', status, path
"""


@dg.asset(deps=[inbox_sources], group_name="evidence", kinds={"file"}, code_version=code_version())
def transcripts(brain: BrainResource) -> Made:
    """One WebVTT file in transcripts/ for each recording of the inbox. It is made once, and is yours to correct."""
    with as_failure(), run_stage(brain.home, "transcripts"):
        transcribed = transcribe_inbox(brain.run)
    version, files = brain.observe("transcripts"), [file for file in brain.run.roots.listing.files if file.recording]
    rows = [{"recording": file.path, "transcript": file.transcript, "reason": file.reason} for file in files]
    return made(
        version,
        {
            "dagster/row_count": sum(bool(file.transcript) for file in files),
            "transcribed": len(transcribed),
            "recordings": table(rows),
            "path": dg.MetadataValue.path(brain.home.transcripts),
        },
    )


@dg.asset(deps=[inbox_sources, transcripts], group_name="evidence", kinds={"parquet"}, code_version=code_version())
def chunks(brain: BrainResource) -> Made:
    """One row for each speaker's turn or paragraph of your files. Only new or changed files are parsed."""
    version = brain.make(steps.parse_sources)
    sql = "SELECT format, count(*) AS sources, sum(chunk_count) AS chunks FROM evidence GROUP BY ALL ORDER BY 3 DESC, 1"
    formats, parsed = query_evidence(brain.home, "sources", sql), brain.run.changes.parsed
    return made(
        version,
        {
            "reader": reader_link(brain.home, "sources"),
            "dagster/row_count": sum(row["chunks"] for row in formats),
            "formats": table(formats),
            "files_extracted": len(parsed),
            "extracted": table([{"path": path} for path in parsed]),
        },
    )


@dg.asset(deps=[chunks, vocabulary], group_name="evidence", kinds={"parquet"}, code_version=code_version())
def detected_roles(brain: BrainResource) -> Made:
    """One row for each place where a job role is named or described.

    The same pass finds the people, concepts, themes and quotes. A source is searched once for each vocabulary.
    """
    version = brain.make(steps.detect_roles)
    roles = query_evidence(brain.home, "mentions", _ROLES)
    return made(
        version,
        {
            "reader": reader_link(brain.home, "roles"),
            "dagster/row_count": sum(role["mentions"] for role in roles),
            "roles": len(roles),
            "top_roles": table(roles),
            "files_searched": len(brain.run.changes.searched),
        },
    )


@dg.asset(
    deps=[chunks, detected_roles, policy],
    group_name="evidence",
    kinds={"duckdb"},
    code_version=code_version(),
    check_specs=[
        dg.AssetCheckSpec(
            LAYER_RULES,
            asset="counted_chunks",
            description="Each layer mark is understood, and each pattern in layers.yaml matches a file.",
        )
    ],
)
def counted_chunks(brain: BrainResource) -> MadeAndChecked:
    """One row for each chunk that counts as evidence. Copies and repeated text, such as advertising, count once."""
    version = brain.make(steps.count_chunks)
    build = brain.run.build()
    sources = build.rows("SELECT status, count(*) AS sources FROM counted_sources GROUP BY ALL ORDER BY ALL")
    yield made(
        version,
        {
            "reader": reader_link(brain.home, "sources"),
            **table_metadata(build, "counted_chunks", repeated_chunks="count_if(repeated)"),
            **{row["status"]: row["sources"] for row in sources},
            "not_indexed": table(build.rows(_NOT_INDEXED)),
        },
    )
    yield check_result("counted_chunks", check_layer_rules(brain.home))
