"""The frameworks: those concepts that a source explains as a method or a model, and their uses in other sources."""

import re
from collections.abc import Iterator, Mapping

from mega_brain_dagster.core.aligned import fold_aligned
from mega_brain_dagster.core.text import text_hash
from mega_brain_dagster.detection.concept_names import without_head
from mega_brain_dagster.passages.cutter import joined_context
from mega_brain_dagster.passages.frameworks import use_or_objection
from mega_brain_dagster.registry.build import Build

# The scan of a source finds each use of a listed concept, but another only where the source introduces it.
_PASSAGES = """
    WITH found AS MATERIALIZED (
        SELECT source_key, ordinal, text FROM evidence_chunks WHERE regexp_matches(text, ?, 'i')
    )
    SELECT source_key, ordinal, text[start_offset + 1 : end_offset] AS said, start_offset, end_offset, usefulness,
        context, lead_in
    FROM found JOIN evidence_passages USING (source_key, ordinal)
    SEMI JOIN (FROM counted_chunks WHERE quotable AND NOT (repeated OR by_host)) USING (source_key, ordinal)
    SEMI JOIN (FROM counted_sources WHERE status = 'indexed' AND kind = 'prose') USING (source_key)
    ORDER BY ALL
"""


def find_frameworks(build: Build) -> None:
    """Make the table `explained`, with a row for each framework, and the table `further_uses`.

    The latter holds quotes from sources that use a framework's name without introducing it, which their scan missed.
    """
    build.script("frameworks")
    listed = build.inputs.vocabulary.taxonomy.concepts
    rows = build.rows("FROM explained JOIN names USING (entity, canonical) ORDER BY name")
    # One word alone may mean anything in another source.
    names = {
        " ".join(parts): row["entity"]
        for row in rows
        for name in (row["name"], without_head(row["name"]))
        if row["canonical"] not in listed and len(parts := re.findall(r"\w+", name.lower())) > 1
    }
    columns = dict.fromkeys(("source_key", "ordinal", "start_offset", "end_offset", "entity"), int)
    texts = dict.fromkeys(("text", "text_hash", "context", "facet"), str)
    build.put("further_uses", list(_uses(build, names)) if names else [], **columns, **texts, score=float)
    build.connection.execute("""
        DELETE FROM further_uses WHERE text_hash IN (FROM excluded_quotes)
            OR (source_key, entity) IN (SELECT (source_key, entity) FROM counted_quotes)
    """)


def _uses(build: Build, names: Mapping[str, int]) -> Iterator[tuple[object, ...]]:
    """Yield a row for each passage that has one of these names and is worth quoting, with the name's entity."""
    patterns = {name: name.replace(" ", "[ '’/-]") for name in names}
    finders = [(re.compile(rf"\b{fold_aligned(patterns[name])}s?\b"), entity) for name, entity in names.items()]
    for row in build.rows(_PASSAGES, ["|".join(patterns.values())]):
        said, folded = row["said"], fold_aligned(row["said"])
        place = row["source_key"], row["ordinal"], row["start_offset"], row["end_offset"]
        context = joined_context(row["context"], row["lead_in"]) or None
        for entity, span in {entity: m.span() for finder, entity in finders if (m := finder.search(folded))}.items():
            if use := use_or_objection(said, span, row["usefulness"]):
                yield (*place, entity, said, text_hash(said), context, *use)
