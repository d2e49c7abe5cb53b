"""JSON and JSON Lines."""

import json

from mega_brain_dagster.foundation.decoding import decode
from mega_brain_dagster.foundation.records import Source
from mega_brain_dagster.sources.errors import Unreadable
from mega_brain_dagster.sources.fields import fields_of, first
from mega_brain_dagster.sources.rows import TEXT_KEYS, Row, read_rows


def read(data: bytes) -> list[Source]:
    text = decode(data)
    try:
        try:
            value = json.loads(text)
        except ValueError:
            value = [json.loads(line) for line in text.split("\n") if line.strip()]
    except ValueError as error:
        raise Unreadable(f"This is not valid JSON ({error}). Export it again.") from None
    header = fields_of(value) if isinstance(value, dict) and "chunks" in value else {}
    items = header.get("chunks", []) if header else value if isinstance(value, list) else [value]
    rows = []
    for item in items:
        fields = fields_of(item) if isinstance(item, dict) else {"text": item}
        if not isinstance(words := first(fields, TEXT_KEYS), str):
            raise Unreadable("This is JSON of another shape. Give a list of chunks, each with a `text`.")
        rows.append(Row(words, fields))
    return read_rows(rows, "json", header)
