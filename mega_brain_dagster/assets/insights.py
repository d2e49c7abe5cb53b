"""The assets of what a model has read: the stored readings, and the insights that stand."""

import dagster as dg

from mega_brain_dagster import steps
from mega_brain_dagster.assets.evidence import counted_chunks
from mega_brain_dagster.assets.inputs import journal, vocabulary
from mega_brain_dagster.assets.metadata import (
    Made,
    MadeAndChecked,
    check_result,
    made,
    reader_link,
    table,
    table_metadata,
)
from mega_brain_dagster.checks import INSIGHTS_SOUND, check_insights
from mega_brain_dagster.core.code import code_version
from mega_brain_dagster.resources import BrainResource

_COVERAGE = """
    SELECT count(*) AS sources, count(read_words) AS sources_read, coalesce(sum(read_words), 0)::BIGINT AS words_read,
        round(100 * words_read / greatest(coalesce(sum(word_count), 0), 1), 1) AS percent_of_words_read
    FROM counted_sources LEFT JOIN placed_readings USING (source_key) WHERE status = 'indexed' AND kind = 'prose'
"""
_KINDS = "SELECT kind, count(DISTINCT insight_id) AS insights FROM placed_insights GROUP BY ALL ORDER BY 2 DESC, 1"


@dg.asset(group_name="inputs", kinds={"json"})
def readings(brain: BrainResource) -> Made:
    """What your model wrote of the sources, in insights/. `mega-brain distill` and the job `distill` add to it."""
    version = brain.observe("readings")
    return made(version, {"files": len(brain.run.roots.readings), "path": dg.MetadataValue.path(brain.home.insights)})


@dg.asset(
    deps=[counted_chunks, readings, vocabulary, journal],
    group_name="evidence",
    kinds={"duckdb"},
    code_version=code_version(),
    check_specs=[
        dg.AssetCheckSpec(
            INSIGHTS_SOUND,
            asset="insights",
            description="Each stored reading can be read, and each insight on unchanged text passes its checks.",
        )
    ],
)
def insights(brain: BrainResource) -> MadeAndChecked:
    """One row for each model-written claim whose quotes stand in a source. No model runs here."""
    version = brain.make(steps.load_insights)
    build = brain.run.build()
    [coverage] = build.rows(_COVERAGE)
    metadata = {**table_metadata(build, "placed_insights"), **coverage, "kinds": table(build.rows(_KINDS))}
    yield made(version, {"reader": reader_link(brain.home, "sources"), **metadata})
    yield check_result("insights", check_insights(brain.home))
