"""Named values in front matter, JSON objects and table rows, however their keys are spelled."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from mega_brain_dagster.core.text import words
from mega_brain_dagster.sources.pieces import clean

Fields = Mapping[str, Any]

TEXT_KEYS = (
    *("text", "content", "texto", "conteudo", "chunktext", "pagecontent", "body", "transcript", "transcription"),
    *("transcricao", "utterance", "sentence", "speech", "dialogue", "caption", "fala"),
)
SPEAKER_KEYS = ("speakername", "speaker", "speakerlabel", "speakerid", "falante", "orador", "locutor", "participant")

_LONGEST_VALUE = 300
_LIST_SEPARATOR = re.compile(r"[,;|\n]")


@lru_cache(maxsize=1024)
def key_of(name: str) -> str:
    """Return the one spelling of `Source ID`, `source_id` and `sourceId`."""
    return "".join(words(name))


def fields_of(given: Mapping[Any, Any]) -> dict[str, Any]:
    """Return the values that are not empty, by `key_of`. Those under `meta` or `metadata` fill the gaps."""
    fields = {key_of(str(key)): value for key, value in given.items() if value not in (None, "", [], {})}
    for name in ("meta", "metadata"):
        if isinstance(inner := fields.get(name), Mapping):
            fields = {key_of(str(key)): value for key, value in inner.items() if value not in (None, "")} | fields
    return fields


def first(fields: Fields, keys: Iterable[str]) -> Any:
    """Return the value of the first of these keys that is there, or None."""
    for key in keys:
        if key in fields:
            return fields[key]
    return None


def short_text(value: object) -> str | None:
    """Return a name, id or title as one clean line, from a scalar or from an object with a name."""
    if isinstance(value, Mapping):
        value = first(fields_of(value), ("name", "nome", "id", "title"))
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return None
    return clean(str(value))[:_LONGEST_VALUE].strip() or None


def names(value: object) -> tuple[str, ...]:
    """Return the distinct entries of a list, or of a text that lists them."""
    if isinstance(value, str):
        value = [entry.strip(" []'\"") for entry in _LIST_SEPARATOR.split(value)]
    entries = map(short_text, value if isinstance(value, list) else [value])
    return tuple(dict.fromkeys(entry for entry in entries if entry))
