"""Evidence on disk: immutable segments, each a sealed folder with one Parquet file for each table."""

import uuid
from collections.abc import Collection, Mapping, Sequence

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from mega_brain_dagster.core.database import Row, borrow, fetch_rows, parquet_files
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.sealed import sealing
from mega_brain_dagster.evidence.manifest import Kind, Segment, load_manifest, segment_folder

Evidence = Mapping[str, pa.Table]

_TEXT, _TEXTS, _INT, _FLAG, _REAL = pa.string(), pa.list_(pa.string()), pa.int32(), pa.bool_(), pa.float64()
_IN_CHUNK = {"source_key": pa.int64(), "ordinal": _INT}
_SPAN = {**_IN_CHUNK, "start_offset": _INT, "end_offset": _INT, "entity_type": _TEXT, "name": _TEXT}

# A change here changes the extractor's hash, so older segments are replaced and need no migration.
CHUNK_SCHEMAS = {
    "refusals": pa.schema({"key": _TEXT, "status": _TEXT, "reason": _TEXT, "layer": _TEXT}),
    "sources": pa.schema(
        {"key": _TEXT, "part": _INT, "source_key": pa.int64(), "format": _TEXT, "kind": _TEXT, "declared_id": _TEXT}
        | {"title": _TEXT, "date": _TEXT, "url": _TEXT, "guests": _TEXTS, "layer": _TEXT, "warnings": _TEXTS}
        | {"facts": _TEXT, "speech_hash": _TEXT, "word_count": _INT, "chunk_count": _INT, "richness": _INT}
        | {"host": _TEXT}
    ),
    "chunks": pa.schema(
        _IN_CHUNK
        | {"text": _TEXT, "label": _TEXT, "start_seconds": _REAL, "people": _TEXTS, "themes": _TEXTS}
        | {"line": _INT, "page": _INT, "heading": _TEXT, "declared_id": _TEXT, "has_secret": _FLAG}
        | {"word_count": _INT, "words_hash": pa.uint64()}
    ),
    "fingerprints": pa.schema(_IN_CHUNK | {"stretch": _INT, "gram": pa.uint64()}),
}
MENTION_SCHEMAS = {
    "speakers": pa.schema({"source_key": pa.int64(), "label": _TEXT, "person": _TEXT, "speaker_part": _TEXT}),
    "mentions": pa.schema(_SPAN | {"surface": _TEXT, "detection_type": _TEXT, "weight": _REAL, "detail": _TEXT}),
    "theme_hits": pa.schema(_IN_CHUNK | {"theme_code": _TEXT, "confidence": _REAL, "keywords": _TEXTS, "name": _TEXT}),
    "topic_hits": pa.schema(
        _IN_CHUNK
        | {"theme_code": _TEXT, "confidence": _REAL, "keywords": _TEXTS, "name": _TEXT}
        | {"key": _TEXT, "title": _TEXT, "listed": _FLAG, "titled": _FLAG, "subject_share": _REAL}
    ),
    "passages": pa.schema(
        _IN_CHUNK
        | {"start_offset": _INT, "end_offset": _INT, "usefulness": _REAL, "language": _TEXT}
        | {"speaker": _TEXT, "context": _TEXT, "lead_in": _TEXT, "terms": _TEXT}
    ),
    "quotes": pa.schema(_SPAN | {"facet": _TEXT, "score": _REAL, "context": _TEXT, "text": _TEXT, "text_hash": _TEXT}),
}
SCHEMAS = CHUNK_SCHEMAS | MENTION_SCHEMAS
SCHEMAS_OF = {"chunks": CHUNK_SCHEMAS, "mentions": MENTION_SCHEMAS}
# Small row groups let a reader fetch one chunk's text without unpacking a whole segment.
_CHUNKS_IN_ROW_GROUP = 4096


def table_of(name: str, rows: Sequence[Sequence[object]]) -> pa.Table:
    """Make one of the evidence tables from rows whose values are in the order of the schema's columns."""
    schema = SCHEMAS[name]
    columns = zip(*rows, strict=True) if rows else [()] * len(schema)
    return pa.table(
        [pa.array(column, field.type) for column, field in zip(columns, schema, strict=True)], schema=schema
    )


def to_bytes(evidence: Evidence) -> dict[str, bytes]:
    """Serialize tables to Arrow's stream format, in which evidence leaves a worker."""
    streams = {}
    for name, table in evidence.items():
        sink = pa.BufferOutputStream()
        with pa.ipc.new_stream(sink, table.schema) as writer:
            writer.write_table(table)
        streams[name] = sink.getvalue().to_pybytes()
    return streams


def from_bytes(streams: Mapping[str, bytes]) -> Evidence:
    """Read the tables that `to_bytes` serialized."""
    return {name: pa.ipc.open_stream(stream).read_all() for name, stream in streams.items()}


def size_of(evidence: Evidence) -> int:
    """Return the bytes that these tables take in memory."""
    return sum(table.nbytes for table in evidence.values())


def write_segment(
    home: Home, kind: Kind, parts: Sequence[Evidence], keys: Collection[str], parent: str = ""
) -> Segment:
    """Join the evidence of these file contents, and store it as a new segment."""
    evidence = {
        name: pa.concat_tables([schema.empty_table(), *(part[name] for part in parts)])
        for name, schema in SCHEMAS_OF[kind].items()
    }
    segment = Segment(uuid.uuid4().hex[:16], sorted(keys), size_of(evidence), parent)
    with sealing(segment_folder(home, segment.id)) as draft:
        for name, table in evidence.items():
            pq.write_table(
                table,
                draft / f"{name}.parquet",
                row_group_size=_CHUNKS_IN_ROW_GROUP if name == "chunks" else None,
                use_dictionary=[column for column in table.column_names if column not in ("text", "terms", "gram")],
            )
    return segment


def read_table(home: Home, segment: Segment, name: str) -> pa.Table:
    """Read one table of a segment."""
    return pq.ParquetFile(segment_folder(home, segment.id) / f"{name}.parquet").read().cast(SCHEMAS[name])


def read_segment(home: Home, kind: Kind, segment: Segment, sources: pa.Table) -> dict[str, pa.Table]:
    """Read what a segment holds on these rows of the table `sources`."""
    return {
        name: rows_with(read_table(home, segment, name), "source_key", sources["source_key"].to_pylist())
        for name in SCHEMAS_OF[kind]
        if name != "refusals"
    }


def rows_with(table: pa.Table, column: str, values: Collection[object]) -> pa.Table:
    """Keep the rows that have one of these values in the column."""
    return table.filter(pc.is_in(table[column], pa.array(list(values), table.schema.field(column).type)))


def query_evidence(home: Home, table: str, sql: str) -> list[Row]:
    """Run a query on the view `evidence`: the rows of one stored table that belong to files now in the inbox."""
    manifest = load_manifest(home, "chunks" if table in CHUNK_SCHEMAS else "mentions")
    if not manifest or not manifest.listing or not manifest.segments:
        return []
    files = parquet_files(segment_folder(home, s.id) / f"{table}.parquet" for s in manifest.segments)
    sources = parquet_files(segment_folder(home, s.parent or s.id) / "sources.parquet" for s in manifest.segments)
    live = f"SELECT source_key FROM {sources} WHERE key IN (SELECT unnest(string_split(?, ' ')))"
    with borrow() as connection:
        keys = " ".join(file.key for file in manifest.listing.files if file.key)
        return fetch_rows(connection, f"WITH evidence AS (FROM {files} WHERE source_key IN ({live})) {sql}", [keys])
