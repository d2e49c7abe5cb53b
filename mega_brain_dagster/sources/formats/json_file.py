"""JSON and JSON Lines: parse the file, then offer it to each shape that we know."""

import json
import re
from collections.abc import Callable

from mega_brain_dagster.core.records import Source
from mega_brain_dagster.core.text import count_of
from mega_brain_dagster.sources.formats import agent_log, json_cells, json_chunks, json_turns
from mega_brain_dagster.sources.formats.json_records import JsonFile, Record
from mega_brain_dagster.sources.limits import DEEPEST_NESTING, Unreadable
from mega_brain_dagster.sources.notes import Notes

SHAPES: tuple[Callable[[JsonFile], list[Source] | None], ...] = (
    agent_log.read,
    json_turns.read,
    json_cells.read,
    json_chunks.read,
)
"""Tried in order. Each returns None for a file that is not its own."""

# Between values there may be commas, comments, or the code fence of the chat that the JSON was copied from.
_SPACE = re.compile(r"(?:[\s,]++|(?://|#|```).*+)*+")
_NOT_BRACKETS = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[^"\[\]{}]++', re.DOTALL)
# Exporters leave raw line feeds and tabs inside strings.
_DECODER = json.JSONDecoder(strict=False)


def read(text: str, notes: Notes) -> list[Source]:
    _check_nesting(text)
    file = _parse(text)
    for shape in SHAPES:
        if (sources := shape(file)) is not None:
            return sources
    raise Unreadable(
        "This is JSON of another shape. Give a list of chunks or an object with `chunks`, each a string or an object "
        "with `text`; or a list of turns, each with a text and a speaker or a time."
    )


def _check_nesting(text: str) -> None:
    """A stated limit, since the parser's own depends on how deep its caller is."""
    depth = 0
    for bracket in _NOT_BRACKETS.sub("", text):
        depth += 1 if bracket in "[{" else -1
        if depth > DEEPEST_NESTING:
            raise Unreadable(f"The JSON nests over the limit of {DEEPEST_NESTING} levels. Export it in a flatter form.")


def _parse(text: str) -> JsonFile:
    try:
        records = _values(text)
    except ValueError as error:
        return _whole_lines(text, error)
    if len(records) == 1 and isinstance(records[0].value, list):
        return JsonFile([Record(value, None) for value in records[0].value])
    return JsonFile(records)


def _values(text: str) -> list[Record]:
    """One value, or several in a row."""
    records, line, counted, position = [], 1, 0, 0
    while (space := _SPACE.match(text, position)) and space.end() < len(text):
        line += text.count("\n", counted, space.end())
        counted = space.end()
        value, position = _DECODER.raw_decode(text, counted)
        records.append(Record(value, line))
    return records


def _whole_lines(text: str, error: ValueError) -> JsonFile:
    """JSON Lines in which a few lines are damaged, as the last one is when a writer was cut off."""
    records, broken = [], []
    for number, line in enumerate(text.split("\n"), 1):
        try:
            records += [Record(_DECODER.decode(line), number)] if line.strip() else []
        except (ValueError, RecursionError):
            broken.append(number)
    if not broken or len(records) < len(broken) or text.lstrip().startswith("["):
        place = f" at line {error.lineno}, column {error.colno}" if isinstance(error, json.JSONDecodeError) else ""
        cause = getattr(error, "msg", "a number is too long").removesuffix(" at").removesuffix(" starting")
        raise Unreadable(f"The JSON is broken{place} ({cause}). Mend it, or export it again.")
    lines = count_of(len(broken), "line")
    return JsonFile(records, (f"Broken JSON was left out: {lines}, from line {broken[0]}. Mend or export it again.",))
