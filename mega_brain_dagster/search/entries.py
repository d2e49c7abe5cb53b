"""What the index holds: the passages and insights that may be quoted, by the version of their source.

A version is a hash of a source's passages, of its insights and of which chunks are left out, so a source is indexed
again only when these change.
"""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from mega_brain_dagster.core.database import literal, parquet_files
from mega_brain_dagster.language import Language, guess_language
from mega_brain_dagster.language.terms import index_terms
from mega_brain_dagster.memory.store import KnowledgeItem
from mega_brain_dagster.passages.cutter import joined_context
from mega_brain_dagster.registry.database import Registry
from mega_brain_dagster.registry.insights import Insight
from mega_brain_dagster.search.insights import INSIGHT_HASHES, pack_insight, searchable_insights, searched_text

BATCH = 4096
ITEM_SOURCE = "item"
_ITEM_USEFULNESS, _INSIGHT_USEFULNESS = 0.6, 0.7
_USEFUL = 0.38
# tantivy's BM25 favours short texts strongly, and a scrap is seldom the answer. Each is filled up to this many terms.
_FEWEST_TERMS = 25

Versions = Mapping[int, str]
"""From a source's key in the segments to the version of its text."""
Segments = Mapping[str, Mapping[str, str]]
"""For each segment, a hash of the passages of each source in it."""
Entry = tuple[str, str, str, bool, bytes]
"""One passage as it is indexed: its source's version, its chunk's key, its terms, whether it is useful, and the fields
of its `IndexedPassage`, joined by NUL."""


class IndexedPassage(NamedTuple):
    """One passage, insight or knowledge item, as the index stores it."""

    source: str
    """The version of its source, or `ITEM_SOURCE`."""
    place: str
    """The ordinal of its chunk, or the id of the item."""
    start: int
    usefulness: float
    language: Language
    speaker: str
    context: str
    lead_in: str
    """For an insight, the question that it answers."""
    insight: str
    """Packed, and empty for all else."""
    text: str
    """For an insight this holds a model's words too, so it is ranked and never shown."""

    @property
    def chunk(self) -> str:
        """Return the key of its chunk or item."""
        return f"{self.source}:{self.place}"

    @property
    def above(self) -> str:
        """Return the question or headings above it."""
        return joined_context(self.context, self.lead_in)

    @classmethod
    def unpack(cls, data: bytes) -> "IndexedPassage":
        """Read a passage from the bytes that the index stores."""
        source, place, start, usefulness, language, *texts = data.decode().split("\0", len(cls._fields) - 1)
        return cls(source, place, int(start), float(usefulness), "pt" if language == "pt" else "en", *texts)


def item_passage(item: KnowledgeItem) -> IndexedPassage:
    """Return a knowledge item as a passage, so that it is searched like one."""
    title = (item.title or "").replace("\0", " ") if item.kind == "adr" else ""
    language = guess_language(item.text)
    return IndexedPassage(ITEM_SOURCE, item.id, 0, _ITEM_USEFULNESS, language, "", title, "", "", item.text)


def _insight_passage(version: str, insight: Insight) -> IndexedPassage:
    """Return an insight as a passage of its first quote's chunk, so that it is filtered and ranked like one."""
    first, text = insight.quotes[0], searched_text(insight)
    place, language = first.citation.rpartition(":")[2], guess_language(text)
    context, question = ((each or "").replace("\0", " ") for each in (first.context, insight.question))
    return IndexedPassage(
        version,
        place,
        -1,
        _INSIGHT_USEFULNESS,
        language,
        first.speaker or "",
        context,
        question,
        pack_insight(insight),
        text,
    )


def entry_of(passage: IndexedPassage) -> Entry:
    """Return what the index takes for an item or an insight. `_entries_sql` does the same for a source's passages."""
    terms = index_terms(f"{passage.speaker} {passage.above} {passage.text}", passage.language)
    filled = terms + "_ " * (_FEWEST_TERMS - terms.count(" "))
    return passage.source, passage.chunk, filled, passage.usefulness >= _USEFUL, "\0".join(map(str, passage)).encode()


def segment_versions(registry: Registry, known: Mapping[str, dict[str, str]]) -> dict[str, dict[str, str]]:
    """Hash the passages and the text of each source in each segment. A segment in `known` is not read again."""
    sql = """
        SELECT source_key::VARCHAR, hex(hash(source_key, passages, texts))
        FROM (SELECT source_key, bit_xor(hash(p)) AS passages FROM {} p GROUP BY 1)
        JOIN (SELECT source_key, bit_xor(hash(ordinal, text)) AS texts FROM {} GROUP BY 1) USING (source_key)
    """
    with registry.reading_segments():
        return {
            segment: known.get(segment) or dict(registry.connection.sql(sql.format(*tables)).fetchall())
            for segment, *tables in _segment_files(registry)
        }


def indexed_versions(registry: Registry, segments: Segments) -> dict[int, str]:
    """Return the version of each of the registry's sources that has anything to quote, by its key."""
    texts = {int(key): version for segment in segments.values() for key, version in segment.items()}
    sql = f"""
        SELECT source_key, concat('-' || hex(left_out), '+' || hex(insights_hash))
        FROM sources LEFT JOIN ({INSIGHT_HASHES}) USING (source_id) LEFT JOIN (
            SELECT source_id, bit_xor(hash(ordinal)) AS left_out, count(*) AS hidden FROM chunks WHERE NOT quotable
            GROUP BY source_id
        ) USING (source_id)
        WHERE status = 'indexed' AND coalesce(hidden, 0) < chunk_count
    """
    return {key: texts[key] + rest for key, rest in registry.connection.sql(sql).fetchall() if key in texts}


def entries_of(registry: Registry, segments: Segments, versions: Versions) -> Iterator[Entry]:
    """Yield what the index takes for each passage and insight of these sources that may be quoted."""
    with registry.reading_segments():
        for sql in _entries_sql(registry, segments, versions):
            result = registry.connection.execute(sql)
            while rows := result.fetchmany(BATCH):
                yield from rows
    for key, insight in searchable_insights(registry, versions):
        yield entry_of(_insight_passage(versions[key], insight))


def _entries_sql(registry: Registry, segments: Segments, versions: Versions) -> Iterator[str]:
    """Yield a query for each segment that holds any of these sources, so that little text is in memory at once.

    DuckDB puts the entries together, since Python would take longer for that than tantivy takes to index them.
    """
    for segment, passages, texts in _segment_files(registry):
        if wanted := {key: versions[key] for key in map(int, segments[segment]) if key in versions}:
            keys = ", ".join(map(str, wanted))
            yield f"""
                SELECT version, version || ':' || ordinal,
                    terms || repeat('_ ', {_FEWEST_TERMS} + 1 - len(string_split(terms, ' '))), usefulness >= {_USEFUL},
                    encode(concat_ws(
                        chr(0), version, ordinal, start_offset, usefulness::DOUBLE, language,
                        speaker, coalesce(context, ''), coalesce(lead_in, ''), '',
                        substr(text, start_offset + 1, end_offset - start_offset)
                    ))
                FROM {passages} passages JOIN {texts} texts USING (source_key, ordinal)
                JOIN ({versions_sql(wanted)}) USING (source_key) ANTI JOIN (
                    SELECT source_key, ordinal FROM chunks JOIN sources USING (source_id)
                    WHERE NOT quotable AND source_key IN ({keys})
                ) USING (source_key, ordinal)
                WHERE source_key IN ({keys})"""


def versions_sql(versions: Versions) -> str:
    """Return a query whose rows are these pairs of `source_key` and `version`."""
    keys, names = listed_sql(map(str, versions)), listed_sql(versions.values())
    return f"SELECT unnest({keys})::BIGINT AS source_key, unnest({names}) AS version"


def listed_sql(texts: Iterable[str]) -> str:
    """Return a list of strings as SQL. DuckDB takes far longer to bind a long list than to parse it from JSON."""
    return f"{literal(json.dumps(list(texts)))}::JSON::VARCHAR[]"


def _segment_files(registry: Registry) -> Iterator[tuple[str, str, str]]:
    """Yield each segment's id, with its passages and its chunks as tables for SQL."""
    files = zip(registry.facts.mention_segments, registry.passage_files, registry.text_files, strict=True)
    return ((segment, parquet_files([passages]), parquet_files([chunks])) for segment, passages, chunks in files)
