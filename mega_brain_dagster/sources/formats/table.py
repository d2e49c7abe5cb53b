"""CSV and TSV: a transcript or ready-made chunks, one to a row, under a header that names a text column."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from mega_brain_dagster.core.records import Source
from mega_brain_dagster.sources.columns import is_turn_key
from mega_brain_dagster.sources.fields import SPEAKER_KEYS, TEXT_KEYS, first, key_of
from mega_brain_dagster.sources.limits import LARGEST_FILE, Unreadable
from mega_brain_dagster.sources.notes import Notes
from mega_brain_dagster.sources.rows import Row, read_rows
from mega_brain_dagster.sources.unnamed_columns import conversation_rows

_SEPARATORS = "\t,;|"
_MOST_TITLE_ROWS = 30
_UNIT = re.compile(r"\((?!ms\))[^()]*\)")
_LONGEST_NAME = 60
_ALIASES = {"name": "speaker", "nome": "speaker", "who": "speaker", "message": "text", "mensagem": "text"}


def read(text: str, notes: Notes) -> list[Source]:
    csv.field_size_limit(max(csv.field_size_limit(), LARGEST_FILE))
    if not (header := _find_header(text)):
        return _without_header(text)
    separator, skipped, keys = header
    body = text.split("\n", skipped)[-1]
    try:
        records = list(_records(body, separator, skipped, quoted=True))
    except Unreadable:
        # Whisper writes TSV without any quoting, so a quotation mark there is just text.
        if separator != "\t":
            raise
        records = list(_records(body, separator, skipped, quoted=False))
    text_key = next(key for key in TEXT_KEYS if key in keys)
    rows = []
    for line, cells in records[1:]:
        if cells != records[0][1]:
            fields = _fields(keys, cells, separator, text_key, line)
            rows += [Row(fields[text_key], fields, line)] if text_key in fields else []
    return read_rows(rows, "table", {})


def _find_header(text: str) -> tuple[str, int, list[str]] | None:
    """The separator, the number of lines above the header, and the key of each column."""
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


def _without_header(text: str) -> list[Source]:
    for separator in _SEPARATORS:
        with suppress(Unreadable):
            records = [record for record in _records(text, separator, 0, quoted=True) if any(record[1])]
            if rows := conversation_rows([cells for _, cells in records], [line for line, _ in records]):
                return read_rows(rows, "table", {}, segments=True)
    raise Unreadable(
        "The table has no column of text. Give it a header row with `text`, and if you like `speaker` and `start`."
    )


def _keys(cells: list[str]) -> list[str]:
    keys = [key_of(_UNIT.sub("", cell)) if len(cell) <= _LONGEST_NAME else "" for cell in cells]
    taken = {"speaker": first(dict.fromkeys(keys, True), SPEAKER_KEYS), "text": not set(keys).isdisjoint(TEXT_KEYS)}
    return [_ALIASES[key] if key in _ALIASES and not taken[_ALIASES[key]] else key for key in keys]


def _records(body: str, separator: str, skipped: int, *, quoted: bool) -> Iterator[tuple[int, list[str]]]:
    """Each row with the line on which it starts."""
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
