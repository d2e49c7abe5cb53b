"""Transcripts with timed segments: Whisper and its ports, the podcast namespace, and lists of utterances."""

from typing import Any

from mega_brain_dagster.foundation.records import Source
from mega_brain_dagster.sources.fields import fields_of, first
from mega_brain_dagster.sources.formats.json_records import JsonFile, Record, text_rows
from mega_brain_dagster.sources.rows import read_rows

_SEGMENT_KEYS = ("segments", "utterances", "transcription", "transcript", "sentences")


def read(file: JsonFile) -> list[Source] | None:
    sources: list[Source] = []
    for record in file.records:
        header = fields_of(record.value) if isinstance(record.value, dict) else {}
        segments = first(header, _SEGMENT_KEYS)
        if not isinstance(segments, list) or "chunks" in header:
            return None
        if not (found := text_rows([Record(_with_start(segment), None) for segment in segments])):
            return None
        sources += read_rows(found[0], "json transcript", header, file.warnings + found[1], segments=True)
    return sources


def _with_start(segment: Any) -> Any:
    """whisper.cpp keeps its times one level down."""
    if isinstance(segment, dict) and isinstance(offsets := segment.get("offsets"), dict):
        return segment | {"start_ms": offsets.get("from")}
    return segment
