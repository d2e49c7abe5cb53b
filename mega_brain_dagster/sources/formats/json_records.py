"""A parsed JSON file, as each shape receives it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from mega_brain_dagster.foundation.text import count_of
from mega_brain_dagster.sources.fields import fields_of, first, key_of
from mega_brain_dagster.sources.rows import TEXT_KEYS, Row


class Record(NamedTuple):
    value: Any
    line: int | None


class JsonFile(NamedTuple):
    records: list[Record]
    """The lines of JSON Lines, the items of a list, or the file's one object."""
    warnings: tuple[str, ...] = ()


def text_rows(records: Sequence[Record]) -> tuple[list[Row], tuple[str, ...]] | None:
    """The records that have text, and a warning about the others. None when most have none."""
    rows, others = [], []
    for position, (value, line) in enumerate(records, 1):
        fields = fields_of(value) if isinstance(value, dict) else {}
        text = first(fields, TEXT_KEYS) if isinstance(value, dict) else value
        if isinstance(text, list) and all(isinstance(part, str) for part in text):
            text = "\n".join(text)
        if isinstance(text, str) or (fields and isinstance(text, int | float)):
            rows.append(Row(str(text), fields, line))
        elif not _is_empty(value, text):
            others.append(f"line {line}" if line else f"item {position}")
    if len(others) > len(rows):
        return None
    count = count_of(len(others), "item")
    return rows, (f"Left out for want of a `text`: {count}, from {others[0]}. Add the key.",) if others else ()


def _is_empty(value: Any, text: Any) -> bool:
    return not value or (text is None and isinstance(value, dict) and any(key_of(key) in TEXT_KEYS for key in value))
