"""Rows with named fields, from JSON or a table: ready-made chunks, or the timed segments of a transcript."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from mega_brain_dagster.foundation.records import Chunk, Source
from mega_brain_dagster.sources.captions import Cue, caption_chunks
from mega_brain_dagster.sources.chunking import make_chunks
from mega_brain_dagster.sources.fields import Fields, first, names, short_text
from mega_brain_dagster.sources.labels import speaker_name
from mega_brain_dagster.sources.lines import unwrap
from mega_brain_dagster.sources.metadata import LAYER_KEYS, describe
from mega_brain_dagster.sources.pieces import Join, Piece, clean, ends_sentence
from mega_brain_dagster.sources.times import groups_thousands, parse_seconds
from mega_brain_dagster.sources.turns import find_turns

TEXT_KEYS = (
    *("text", "content", "texto", "conteudo", "chunktext", "pagecontent", "body", "transcript", "transcription"),
    *("transcricao", "utterance", "sentence", "speech", "dialogue", "caption", "fala"),
)
SPEAKER_KEYS = ("speakername", "speaker", "speakerlabel", "speakerid", "falante", "orador", "locutor", "participant")
_ID_KEYS = ("chunkid", "idchunk", "id")
_SOURCE_KEYS = ("sourceid", "source", "fonte")
_SECOND_KEYS = ("startseconds", "start", "starttime", "starts", "startsec", "starttimes", "starttimeseconds", "begin")
_CLOCK_KEYS = ("timestamp", "timecode", "starttimecode", "time", "inicio", "tempo")
_MILLISECOND_KEYS = ("startms", "starttimems", "startmilliseconds")
_START_KEYS = (*_SECOND_KEYS, *_CLOCK_KEYS)
_END_KEYS = ("end", "endtime", "endseconds", "ends", "endms", "endtimems", "fim")
_PEOPLE_KEYS = ("people", "persons", "pessoas")
_THEME_KEYS = ("themes", "temas", "theme", "tema", "topics")
_ROW_KEYS = frozenset({"id", "duration", "durationseconds", "duracao", *LAYER_KEYS})
"""On a row, these are about the row and not about its source."""


class Row(NamedTuple):
    text: str
    fields: Fields
    line: int | None = None


def read_rows(
    rows: Sequence[Row],
    format_name: str,
    header: Fields,
    warnings: tuple[str, ...] = (),
    *,
    segments: bool | None = None,
) -> list[Source]:
    """One source for each that the rows declare. `header` is what the file declares for them all.

    `segments` says whether the rows are captions, to be joined into turns; without it, the rows have to show it.
    """
    default = short_text(first(header, ("sourceid", "id", *_SOURCE_KEYS)))
    groups: dict[str | None, list[Row]] = {}
    for row in rows:
        groups.setdefault(short_text(first(row.fields, _SOURCE_KEYS)) or default, []).append(row)
    sources = []
    for name, group in groups.items():
        starts, time_warnings = _start_times(group)
        if _are_captions(group, starts) if segments is None else segments:
            chunks = caption_chunks([_cue(row, start) for row, start in zip(group, starts, strict=True)])
        else:
            chunks = tuple(chunk for row, start in zip(group, starts, strict=True) for chunk in _ready_made(row, start))
        source = Source(chunks, format_name, declared_id=name, warnings=warnings + time_warnings)
        # A source has one layer, so its most private row decides.
        for layer in sorted({str(layer) for row in group if (layer := first(row.fields, LAYER_KEYS)) is not None}):
            source = describe(source, {"layer": layer})
        sources.append(describe(source, {**_shared(group), **header}))
    return sources


def _shared(rows: Sequence[Row]) -> Fields:
    """What every row says alike, such as a title, is about the source."""
    return {
        key: value
        for key, value in rows[0].fields.items()
        if key not in _ROW_KEYS and all(row.fields.get(key) == value for row in rows)
    }


def _start_times(rows: Sequence[Row]) -> tuple[list[float | None], tuple[str, ...]]:
    scale = 1000 if _counts_milliseconds(rows) else 1
    grouped = groups_thousands([first(row.fields, _START_KEYS) for row in rows])
    starts: list[float | None] = []
    warnings: tuple[str, ...] = ()
    for row in rows:
        milliseconds = first(row.fields, _MILLISECOND_KEYS)
        given = first(row.fields, _START_KEYS) if milliseconds is None else milliseconds
        given = given[0] if isinstance(given, list) else given
        starts.append(parse_seconds(given, per_second=scale if milliseconds is None else 1000, grouped=grouped))
        if starts[-1] is None and given is not None and not warnings:
            warnings = (f'"{short_text(given)}" is no time in a recording, and was left out. Use seconds or h:mm:ss.',)
    return starts, warnings


def _counts_milliseconds(rows: Sequence[Row]) -> bool:
    """Whisper's TSV does not say so, but nobody takes twenty seconds over each word."""
    length = words = 0
    for row in rows:
        start, end = str(first(row.fields, _START_KEYS)), str(first(row.fields, _END_KEYS))
        if start.isdecimal() and end.isdecimal() and len(start + end) < 20:
            length += int(end) - int(start)
            words += len(row.text.split())
    return length > 20 * words


def _are_captions(rows: Sequence[Row], starts: Sequence[float | None]) -> bool:
    """Timed rows that declare nothing of their own, and that have an end time or stop in mid-sentence."""
    own = (*_PEOPLE_KEYS, *_THEME_KEYS, "chunkid", "idchunk")
    if starts.count(None) > len(rows) / 2 or any(first(row.fields, own) is not None for row in rows):
        return False
    fields = rows[0].fields
    if first(fields, _END_KEYS) is not None:
        # Transcribers number their segments; only chunks have names.
        return str(fields.get("id", 0)).isdecimal()
    if isinstance(fields.get("timestamp"), list):
        return True
    return "id" not in fields and sum(not ends_sentence(row.text) for row in rows[:-1]) > len(rows) / 5


def _speaker(row: Row) -> str | None:
    label = short_text(first(row.fields, SPEAKER_KEYS))
    if label and (label.isdecimal() or len(label) == 1):
        # A bare number or letter is a diarizer's placeholder, not a name.
        return f"Speaker {label}"
    return (speaker_name(label) or None) if label else None


def _cue(row: Row, start: float | None) -> Cue:
    text = clean(row.text)
    return Cue(((_speaker(row), text),) if text else (), start, row.line)


def _ready_made(row: Row, start: float | None) -> Iterator[Chunk]:
    """One chunk, unless the text is too long for one or holds labelled turns."""
    speaker = _speaker(row)
    lines = row.text.splitlines()
    pieces: Iterable[Piece] = [Piece(row.text.strip(), line=row.line, speaker=speaker)]
    if len(lines) > 1:
        unwrapped = unwrap([(line, row.line, None) for line in lines])
        pieces = (piece._replace(join=min(piece.join, Join.LINE), speaker=speaker) for piece in unwrapped)
    if ":" in row.text:
        pieces = find_turns(pieces)
    declared_id = short_text(first(row.fields, _ID_KEYS))
    people, themes = names(first(row.fields, _PEOPLE_KEYS)), names(first(row.fields, _THEME_KEYS))
    for chunk in make_chunks(pieces):
        seconds = start if chunk.start_seconds is None else chunk.start_seconds
        yield chunk._replace(start_seconds=seconds, declared_id=declared_id, people=people, themes=themes)
