"""The way in: a file's bytes and suffix to its sources."""

from importlib import import_module
from typing import NamedTuple

from mega_brain_dagster.foundation.decoding import decode
from mega_brain_dagster.foundation.records import GENERATED_MARK, Source
from mega_brain_dagster.sources.errors import Unreadable

__all__ = ["Unreadable", "read_file", "refusal_before_reading"]

LARGEST_FILE = 100 * 2**20


class Format(NamedTuple):
    module: str
    """In `sources.formats`. It is imported on first use."""
    suffixes: tuple[str, ...]


FORMATS = (
    Format("text", (".txt", ".text", "")),
    Format("markdown", (".md", ".markdown", ".mdx")),
    Format("json_shapes", (".json", ".jsonl", ".ndjson")),
)
_BY_SUFFIX = {suffix: entry for entry in FORMATS for suffix in entry.suffixes}


def refusal_before_reading(suffix: str, size: int) -> Unreadable | None:
    """Why a file is not worth opening, if its type or size already tells."""
    if suffix not in _BY_SUFFIX:
        return Unreadable(f"Files of type {suffix} are not read. Save it as text.", "skipped")
    if size > LARGEST_FILE:
        return Unreadable("The file is larger than 100 MB. Split it.")
    return None


def read_file(data: bytes, suffix: str, sidecar: bytes | None = None) -> list[Source]:
    """The sources in a file, each with at least one chunk. Raises `Unreadable`, and nothing else."""
    if refusal := refusal_before_reading(suffix, len(data)):
        raise refusal
    try:
        if GENERATED_MARK in decode(data)[:4096]:
            raise Unreadable("Mega Brain wrote this file. Take it out of the inbox.", "skipped")
        sources = import_module(f"mega_brain_dagster.sources.formats.{_BY_SUFFIX[suffix].module}").read(data)
    except UnicodeError:
        raise Unreadable("The content is not text. Save it as UTF-8 text.", "skipped") from None
    if not (sources := [source for source in sources if source.chunks]):
        raise Unreadable("The file holds no text. Fill it or delete it.", "skipped")
    return list(sources)
