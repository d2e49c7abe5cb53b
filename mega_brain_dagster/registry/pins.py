"""The passages that the user pinned, as rows for the registry's quotes."""

from mega_brain_dagster.core.aligned import fold_aligned
from mega_brain_dagster.core.text import text_hash
from mega_brain_dagster.passages.facets import facet_of
from mega_brain_dagster.registry.build import Build
from mega_brain_dagster.registry.name_forms import name_key

# The journal holds no text, so a pinned chunk is known by its hash, among those of about its length.
_OF_LENGTH = """
    SELECT c.chunk_id, c.source_id, e.text, arg_min(p.context, p.start_offset) AS context
    FROM counted_chunks c JOIN evidence_chunks e USING (source_key, ordinal)
    JOIN evidence_passages p USING (source_key, ordinal)
    WHERE abs(c.word_count - ?) <= 2 AND NOT (c.has_secret OR c.repeated)
    GROUP BY c.chunk_id, c.source_id, e.text ORDER BY c.chunk_id
"""


def put_pins(build: Build) -> None:
    """Make the table `pinned_quotes`. A pin lies dormant while its chunk or its subject is absent."""
    rows = {}
    for pin in build.inputs.decisions.pins:
        key = name_key(pin.name, pin.entity_type)
        names = build.rows("FROM names WHERE entity_type = ? ORDER BY name", [pin.entity_type])
        subject = next(
            (n["canonical"] for n in names if key in (name_key(n[c], pin.entity_type) for c in ("name", "canonical"))),
            None,
        )
        chunks = build.rows(_OF_LENGTH, [pin.word_count]) if subject else []
        if chunk := next((chunk for chunk in chunks if text_hash(chunk["text"]) == pin.text_hash), None):
            text, context = chunk["text"], chunk["context"]
            facet = pin.facet or facet_of(pin.entity_type, fold_aligned(text), context or "")
            place = chunk["chunk_id"], chunk["source_id"], pin.entity_type, subject
            rows[place] = (*place, facet, text, pin.text_hash, context)
    columns = ("chunk_id", "source_id", "entity_type", "canonical", "facet", "text", "text_hash", "context")
    build.put("pinned_quotes", list(rows.values()), **dict.fromkeys(columns, str))
