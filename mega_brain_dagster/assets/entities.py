"""The assets that look across sources: which names are one entity, each chunk's themes, and each entity's score."""

import dagster as dg

from mega_brain_dagster import steps
from mega_brain_dagster.assets.evidence import counted_chunks
from mega_brain_dagster.assets.inputs import journal, policy, vocabulary
from mega_brain_dagster.assets.metadata import (
    ROWS,
    Made,
    made,
    reader_link,
    table,
    table_metadata,
)
from mega_brain_dagster.core.code import code_version
from mega_brain_dagster.resources import BrainResource

_MERGES = "SELECT entity_type, name, other, method, score FROM name_merges ORDER BY method, name"
_THEMES = """
    SELECT theme_code, count(*) AS chunks, count(DISTINCT source_key) AS sources
    FROM chunk_themes GROUP BY ALL ORDER BY theme_code
"""
_STRONGEST = f"""
    SELECT entity_type, canonical, weighted_score AS points, len(sources) AS sources, quote_count AS quotes
    FROM figures ORDER BY points DESC, canonical LIMIT {ROWS}
"""


@dg.asset(
    deps=[counted_chunks, vocabulary, policy, journal],
    group_name="entities",
    kinds={"duckdb"},
    code_version=code_version(),
)
def normalized_entities(brain: BrainResource) -> Made:
    """One row for each spelling of a role, person, theme or concept, with the one name that it is counted under."""
    version = brain.make(steps.normalize_entities)
    build = brain.run.build()
    counts = {
        "entities": "count(DISTINCT (entity_type, canonical))",
        "merges": "(SELECT count(*) FROM name_merges)",
        "to_review": "(SELECT count(*) FROM review_pairs)",
    }
    return made(
        version,
        {
            "reader": reader_link(brain.home, "review"),
            **table_metadata(build, "names", **counts),
            "merged": table(build.rows(_MERGES)),
        },
    )


@dg.asset(deps=[normalized_entities], group_name="entities", kinds={"duckdb"}, code_version=code_version())
def theme_assignments(brain: BrainResource) -> Made:
    """One row for each chunk and each theme that it is about, with the words that show it."""
    version = brain.make(steps.assign_themes)
    build = brain.run.build()
    return made(
        version,
        {
            "reader": reader_link(brain.home, "topics"),
            **table_metadata(build, "chunk_themes", chunks_with_a_theme="count(DISTINCT (source_key, ordinal))"),
            "themes": table(build.rows(_THEMES)),
        },
    )


@dg.asset(
    deps=[normalized_entities, theme_assignments, journal],
    group_name="entities",
    kinds={"duckdb"},
    code_version=code_version(),
)
def entity_scores(brain: BrainResource) -> Made:
    """One row for each entity, with its points, sources and usable quotes. The triggers judge these figures."""
    version = brain.make(steps.score_entities)
    build = brain.run.build()
    figures = table_metadata(build, "figures")
    return made(version, figures | {"strongest": table(build.rows(_STRONGEST), total=figures["dagster/row_count"])})
