"""A conversation in JSON whose records have no key that we know: arrays, short keys, or a name as the key."""

from collections.abc import Iterator
from typing import Any

from mega_brain_dagster.core.records import Source
from mega_brain_dagster.sources.fields import Fields, fields_of
from mega_brain_dagster.sources.formats.json_records import JsonFile, Record, text_rows
from mega_brain_dagster.sources.layer_marks import LAYER_KEYS
from mega_brain_dagster.sources.rows import read_rows
from mega_brain_dagster.sources.unnamed_columns import conversation_rows


def read(file: JsonFile) -> list[Source] | None:
    """None where no list is such a conversation."""
    for records, header in sorted(_lists(file.records, {}), key=lambda found: -len(found[0])):
        values = [record.value for record in records]
        if isinstance(values[0], dict) and text_rows(records[:5]):
            return None
        if rows := conversation_rows(list(map(_cells, values)), [record.line for record in records]):
            rows = [
                row._replace(fields={**row.fields, **_layer(value)}) for row, value in zip(rows, values, strict=True)
            ]
            return read_rows(rows, "json transcript", header, file.warnings, segments=True)
    return None


def _lists(records: list[Record], header: Fields) -> Iterator[tuple[list[Record], Fields]]:
    """Each list that only objects hold, with what these declare."""
    if len(records) > 1:
        yield records, header
    elif records and isinstance(holder := records[0].value, dict):
        for value in holder.values():
            inner = [Record(item, None) for item in (value if isinstance(value, list) else [value])]
            yield from _lists(inner, _declared(header, fields_of(holder)))


def _declared(outer: Fields, inner: Fields) -> Fields:
    """Two layers that differ make one that is not known, and so is private."""
    layers = {str(fields[key]) for fields in (outer, inner) for key in LAYER_KEYS if key in fields}
    return {**outer, **inner} | ({"layer": " and ".join(sorted(layers))} if layers else {})


def _layer(value: Any) -> Fields:
    return (
        {key: entry for key, entry in fields_of(value).items() if key in LAYER_KEYS} if isinstance(value, dict) else {}
    )


def _cells(value: Any) -> list[object]:
    if isinstance(value, dict):
        return list(next(iter(value.items())) if len(value) == 1 else value.values())
    return value if isinstance(value, list) else []
