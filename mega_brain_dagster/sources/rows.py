"""Rows with named fields, from JSON or a table: ready-made chunks, or the timed segments of a transcript."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from mega_brain_dagster.foundation.records import Chunk, Source
from mega_brain_dagster.sources.chunking import make_chunks
from mega_brain_dagster.sources.fields import Fields, first, names, short_text
from mega_brain_dagster.sources.lines import text_pieces
from mega_brain_dagster.sources.metadata import describe
from mega_brain_dagster.sources.pieces import Join, Piece
from mega_brain_dagster.sources.times import parse_seconds

TEXT_KEYS = ("text", "content", "texto", "conteudo", "body", "transcript", "utterance", "sentence", "fala")
_ID_KEYS = ("chunkid", "idchunk", "id")
_SOURCE_KEYS = ("sourceid", "source", "fonte")
_SPEAKER_KEYS = ("speaker", "speakername", "falante", "orador", "locutor")
_START_KEYS = ("startseconds", "start", "starttime", "timestamp", "time", "inicio", "tempo")
_PEOPLE_KEYS = ("people", "persons", "pessoas")
_THEME_KEYS = ("themes", "temas", "theme", "tema", "topics")


class Row(NamedTuple):
    text: str
    fields: Fields
    line: int | None = None


def read_rows(rows: Sequence[Row], format_name: str, header: Fields) -> list[Source]:
    """One source for each source that the rows declare. `header` is what the file declares for them all."""
    default = short_text(first(header, (*_SOURCE_KEYS, "id")))
    groups: dict[str | None, list[Row]] = {}
    for row in rows:
        groups.setdefault(short_text(first(row.fields, _SOURCE_KEYS)) or default, []).append(row)
    return [
        describe(Source(tuple(_ready_made(group)), format_name, declared_id=name), header)
        for name, group in groups.items()
    ]


def _ready_made(rows: Sequence[Row]) -> Iterator[Chunk]:
    for text, fields, line in rows:
        speaker, start = short_text(first(fields, _SPEAKER_KEYS)), parse_seconds(first(fields, _START_KEYS))
        pieces = (Piece(p.text, min(p.join, Join.LINE), line, None, speaker, start) for p in text_pieces(text))
        for chunk in make_chunks(pieces):
            yield chunk._replace(
                declared_id=short_text(first(fields, _ID_KEYS)),
                people=names(first(fields, _PEOPLE_KEYS)),
                themes=names(first(fields, _THEME_KEYS)),
            )
