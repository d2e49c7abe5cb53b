"""Data files: JSON, JSON Lines, CSV and TSV, parsed into records."""

import csv
import io
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from mega_brain_dagster.core.records import Source
from mega_brain_dagster.core.text import count_of
from mega_brain_dagster.sources.columns import is_turn_key, name_columns
from mega_brain_dagster.sources.fields import SPEAKER_KEYS, TEXT_KEYS, first, key_of
from mega_brain_dagster.sources.formats import agent_log
from mega_brain_dagster.sources.limits import DEEPEST_NESTING, LARGEST_FILE, Unreadable
from mega_brain_dagster.sources.notes import Notes
from mega_brain_dagster.sources.records import Record, RecordFile, read_records

# Between values there may be commas, comments, or the code fence of the chat that the JSON was copied from.
_SPACE = re.compile(r"(?:[\s,]++|(?://|#|```).*+)*+")
_NOT_BRACKETS = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[^"\[\]{}]++', re.DOTALL)
# Exporters leave raw line feeds and tabs inside strings.
_DECODER = json.JSONDecoder(strict=False)
_SEPARATORS = "\t,;|"
_MOST_TITLE_ROWS = 30
_UNIT = re.compile(r"\((?!ms\))[^()]*\)")
_LONGEST_NAME = 60
_ALIASES = {"name": "speaker", "nome": "speaker", "message": "text", "mensagem": "text"}


def read_json(text: str, notes: Notes) -> list[Source]:
    """Return the sources in JSON or JSON Lines."""
    _check_nesting(text)
    file = RecordFile(_parse(text, notes))
    if (sources := agent_log.read(file.records, notes)) is None and (sources := read_records(file, notes)) is None:
        raise Unreadable(
            "This is JSON of another shape. Give a list of chunks or an object with `chunks`, each a string or an "
            "object with `text`; or a list of turns, each with a text and a speaker or a time."
        )
    return sources


def _check_nesting(text: str) -> None:
    """Refuse JSON that nests over the stated limit. The parser's own depends on how deep its caller is."""
    depth = 0
    for bracket in _NOT_BRACKETS.sub("", text):
        depth += 1 if bracket in "[{" else -1
        if depth > DEEPEST_NESTING:
            raise Unreadable(f"The JSON nests over the limit of {DEEPEST_NESTING} levels. Export it in a flatter form.")


def _parse(text: str, notes: Notes) -> list[Record]:
    try:
        records = _values(text)
    except ValueError as error:
        return _whole_lines(text, error, notes)
    if len(records) == 1 and isinstance(records[0].value, list):
        return [Record(value, None) for value in records[0].value]
    return records


def _values(text: str) -> list[Record]:
    """Parse one JSON value, or several in a row."""
    records, line, counted, position = [], 1, 0, 0
    while (space := _SPACE.match(text, position)) and space.end() < len(text):
        line += text.count("\n", counted, space.end())
        counted = space.end()
        value, position = _DECODER.raw_decode(text, counted)
        records.append(Record(value, line))
    return records


def _whole_lines(text: str, error: ValueError, notes: Notes) -> list[Record]:
    """Parse JSON Lines in which a few lines are damaged, as the last is when a writer was cut off."""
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
    notes.warnings.append(f"Broken JSON was left out: {lines}, from line {broken[0]}. Mend or export it again.")
    return records


def read_table(text: str, notes: Notes) -> list[Source]:
    """Return the sources in CSV or TSV: a transcript or ready-made chunks, one to a row."""
    csv.field_size_limit(max(csv.field_size_limit(), LARGEST_FILE))
    header = _find_header(text)
    for records in [_under_header(text, *header)] if header else _without_header(text):
        if (sources := read_records(RecordFile(records, "table"), notes)) is not None:
            return sources
    raise Unreadable(
        "The table has no column of text. Give it a header row with `text`, and if you like `speaker` and `start`."
    )


def _under_header(text: str, separator: str, skipped: int, keys: list[str]) -> list[Record]:
    body = text.split("\n", skipped)[-1]
    try:
        rows = list(_split_rows(body, separator, skipped, quoted=True))
    except Unreadable:
        # Whisper writes TSV without any quoting, so a quotation mark there is just text.
        if separator != "\t":
            raise
        rows = list(_split_rows(body, separator, skipped, quoted=False))
    text_key = next(key for key in TEXT_KEYS if key in keys)
    named = ((_fields(keys, cells, separator, text_key, line), line) for line, cells in rows[1:] if cells != rows[0][1])
    return [Record(fields, line) for fields, line in named if text_key in fields]


def _find_header(text: str) -> tuple[str, int, list[str]] | None:
    """Return the separator, the number of lines above the header, and the key of each column."""
    lines = islice(io.StringIO(text[:100_000]), _MOST_TITLE_ROWS)
    headers = [
        (separator, number, keys)
        for number, line in enumerate(lines)
        for separator in _SEPARATORS
        if not set(keys := _keys(next(csv.reader([line], delimiter=separator), []))).isdisjoint(TEXT_KEYS)
    ]
    # A title row may hold the word "Transcript", alone or beside a date, so a header of several names goes first.
    return min(headers, key=lambda header: (_how_unlikely(header[2]), header[1], -len(header[2])), default=None)


def _how_unlikely(keys: list[str]) -> tuple[bool, bool]:
    names = {key for key in keys if key[:1].isalpha()}
    return not any(is_turn_key(key, "0") for key in names), len(names) < 2


def _without_header(text: str) -> Iterator[list[Record]]:
    """Yield the rows as each separator would cut them."""
    for separator in _SEPARATORS:
        with suppress(Unreadable):
            rows = [Record(cells, line) for line, cells in _split_rows(text, separator, 0, quoted=True) if any(cells)]
            yield from [rows] if name_columns([row.value for row in rows]) else ()


def _keys(cells: list[str]) -> list[str]:
    keys = [key_of(_UNIT.sub("", cell)) if len(cell) <= _LONGEST_NAME else "" for cell in cells]
    taken = {"speaker": first(dict.fromkeys(keys, True), SPEAKER_KEYS), "text": not set(keys).isdisjoint(TEXT_KEYS)}
    return [_ALIASES[key] if key in _ALIASES and not taken[_ALIASES[key]] else key for key in keys]


def _split_rows(body: str, separator: str, skipped: int, *, quoted: bool) -> Iterator[tuple[int, list[str]]]:
    """Yield the cells of each row with the line on which it starts."""
    if quoted:
        # Spaces between a closing quote and the separator are harmless, but a strict reader refuses them.
        body = re.sub(
            rf'(?<=[^"{re.escape(separator)}])" ++(?=$|{re.escape(separator)})', '"', body, flags=re.MULTILINE
        )
    reader = csv.reader(
        io.StringIO(body), delimiter=separator, quotechar='"' if quoted else None, strict=True, skipinitialspace=quoted
    )
    line = skipped + 1
    try:
        for cells in reader:
            yield line, cells
            line = skipped + reader.line_num + 1
    except csv.Error:
        raise Unreadable(
            f"The row on line {line} has a quotation mark that is not closed or not doubled. Mend it, or export again."
        ) from None


def _fields(keys: list[str], cells: list[str], separator: str, text_key: str, line: int) -> dict[str, str]:
    if any(cell.strip() for cell in cells[len(keys) :]):
        if keys[-1] != text_key:
            raise Unreadable(f"The row on line {line} has more cells than the header. Put its text in double quotes.")
        joiner = " " if separator == "\t" else f"{separator} "
        cells = [*cells[: len(keys) - 1], joiner.join(cells[len(keys) - 1 :])]
    return {key: cell.strip() for key, cell in reversed(list(zip(keys, cells, strict=False))) if cell.strip()}
