"""A parsed JSON file, as each shape receives it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from mega_brain_dagster.core.text import count_of
from mega_brain_dagster.sources.columns import is_speaker_key
from mega_brain_dagster.sources.fields import TEXT_KEYS, fields_of, first, key_of
from mega_brain_dagster.sources.rows import Row

ALTERNATIVES = ("alternatives", "nbest")
_TEXT_KEYS = (
    *TEXT_KEYS,
    *("punctuatedword", "word", "palavra", "utf8", "message", "mensagem", "msg", "display", "displaytext", "rawtext"),
    *("transcripttext", "phrase", "line", "value", "words"),
)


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
        fields = record_fields(value) if isinstance(value, dict) else {}
        text = _text(first(fields, _TEXT_KEYS) if isinstance(value, dict) else value)
        if isinstance(text, str) or isinstance(first(fields, TEXT_KEYS), int | float):
            unnamed = bool(fields) and any(
                entry is None and is_speaker_key(key_of(key)) for key, entry in value.items()
            )
            rows.append(Row(str(text), fields, line, unnamed))
        elif not _is_empty(value, text):
            others.append(f"line {line}" if line else f"item {position}")
    if len(others) > len(rows):
        return None
    count = count_of(len(others), "item")
    return rows, (f"Left out for want of a `text`: {count}, from {others[0]}. Add the key.",) if others else ()


def record_fields(record: dict[str, Any]) -> dict[str, Any]:
    """The fields of a record, with those of the best of its alternatives."""
    fields = fields_of(record)
    best = first(fields, ALTERNATIVES)
    return fields_of(best[0]) | fields if isinstance(best, list) and isinstance(best[0], dict) else fields


def _text(value: Any) -> Any:
    """A text may come as lines, as runs of which some have a style, or wrapped in an object."""
    if isinstance(value, dict):
        value = first(fields_of(value), (*TEXT_KEYS, "parts"))
    if not isinstance(value, list):
        return value
    if all(isinstance(part, str) for part in value):
        return "\n".join(value)
    runs = [part.get("text") if isinstance(part, dict) and "type" in part and len(part) < 4 else part for part in value]
    return "".join(map(str, runs)) if all(isinstance(run, str) for run in runs) else value


def _is_empty(value: Any, text: Any) -> bool:
    return not value or (text is None and isinstance(value, dict) and any(key_of(key) in _TEXT_KEYS for key in value))
