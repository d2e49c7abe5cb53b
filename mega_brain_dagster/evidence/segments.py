"""Evidence on disk: immutable segments, each a sealed folder with one Parquet file for each table."""

import uuid
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.sealed import sealing
from mega_brain_dagster.evidence.manifest import Segment

Evidence = Mapping[str, pa.Table]

_TEXT, _TEXTS, _INT, _FLAG, _REAL = pa.string(), pa.list_(pa.string()), pa.int32(), pa.bool_(), pa.float64()
_IN_CHUNK = {"source_key": pa.int64(), "ordinal": _INT}
_SPAN = {**_IN_CHUNK, "start_offset": _INT, "end_offset": _INT, "entity_type": _TEXT, "name": _TEXT}

# A change here changes the extractor's hash, so older segments are replaced and need no migration.
SCHEMAS = {
    "refusals": pa.schema({"key": _TEXT, "status": _TEXT, "reason": _TEXT, "layer": _TEXT}),
    "sources": pa.schema(
        {"key": _TEXT, "part": _INT, "source_key": pa.int64(), "format": _TEXT, "kind": _TEXT, "declared_id": _TEXT}
        | {"title": _TEXT, "date": _TEXT, "url": _TEXT, "guests": _TEXTS, "layer": _TEXT, "warnings": _TEXTS}
        | {"facts": _TEXT, "speech_hash": _TEXT, "word_count": _INT, "chunk_count": _INT, "richness": _INT}
    ),
    "chunks": pa.schema(
        _IN_CHUNK
        | {"text": _TEXT, "label": _TEXT, "person": _TEXT, "speaker_part": _TEXT, "start_seconds": _REAL}
        | {"line": _INT, "page": _INT, "heading": _TEXT, "declared_id": _TEXT, "has_secret": _FLAG}
        | {"word_count": _INT, "words_hash": pa.uint64()}
    ),
    "mentions": pa.schema(_SPAN | {"surface": _TEXT, "detection_type": _TEXT, "weight": _REAL, "detail": _TEXT}),
    "theme_hits": pa.schema(_IN_CHUNK | {"theme_code": _TEXT, "confidence": _REAL, "keywords": _TEXTS, "name": _TEXT}),
    "passages": pa.schema(
        _IN_CHUNK
        | {"start_offset": _INT, "end_offset": _INT, "usefulness": _REAL, "language": _TEXT}
        | {"context": _TEXT, "lead_in": _TEXT, "terms": _TEXT}
    ),
    "quotes": pa.schema(
        _SPAN | {"facet": _TEXT, "score": _REAL, "context": _TEXT, "related": _TEXT, "text": _TEXT, "text_hash": _TEXT}
    ),
    "fingerprints": pa.schema(_IN_CHUNK | {"stretch": _INT, "gram": pa.uint64()}),
}
# Small row groups let a reader fetch one chunk's text without unpacking a whole segment.
_CHUNKS_IN_ROW_GROUP = 4096


def segment_folder(home: Home, segment_id: str = "") -> Path:
    return home.evidence / "segments" / segment_id


def table_of(name: str, rows: Sequence[Sequence[object]]) -> pa.Table:
    """Rows whose values are in the order of the schema's columns."""
    schema = SCHEMAS[name]
    columns = zip(*rows, strict=True) if rows else [()] * len(schema)
    return pa.table(
        [pa.array(column, field.type) for column, field in zip(columns, schema, strict=True)], schema=schema
    )


def to_bytes(evidence: Evidence) -> dict[str, bytes]:
    """Arrow's stream format, in which evidence leaves a worker."""
    streams = {}
    for name, table in evidence.items():
        sink = pa.BufferOutputStream()
        with pa.ipc.new_stream(sink, table.schema) as writer:
            writer.write_table(table)
        streams[name] = sink.getvalue().to_pybytes()
    return streams


def from_bytes(streams: Mapping[str, bytes]) -> Evidence:
    return {name: pa.ipc.open_stream(stream).read_all() for name, stream in streams.items()}


def size_of(evidence: Evidence) -> int:
    return sum(table.nbytes for table in evidence.values())


def write_segment(home: Home, parts: Sequence[Evidence]) -> Segment:
    evidence = {name: pa.concat_tables(part[name] for part in parts) for name in SCHEMAS}
    keys = {key for name in ("sources", "refusals") for key in evidence[name]["key"].to_pylist()}
    segment = Segment(uuid.uuid4().hex[:16], sorted(keys), size_of(evidence))
    with sealing(segment_folder(home, segment.id)) as draft:
        for name, table in evidence.items():
            pq.write_table(
                table,
                draft / f"{name}.parquet",
                row_group_size=_CHUNKS_IN_ROW_GROUP if name == "chunks" else None,
                use_dictionary=[column for column in table.column_names if column not in ("text", "terms", "gram")],
            )
    return segment


def read_segment(home: Home, segment: Segment, keys: Iterable[str]) -> Evidence:
    """The evidence that a segment holds for these file contents."""
    folder = segment_folder(home, segment.id)
    tables = {name: pq.ParquetFile(folder / f"{name}.parquet").read().cast(SCHEMAS[name]) for name in SCHEMAS}
    wanted = pa.array(sorted(keys), _TEXT)
    kept = {name: tables[name].filter(pc.is_in(tables[name]["key"], wanted)) for name in ("sources", "refusals")}
    source_keys = kept["sources"]["source_key"]
    return {
        name: kept[name] if name in kept else table.filter(pc.is_in(table["source_key"], source_keys))
        for name, table in tables.items()
    }
