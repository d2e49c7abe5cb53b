"""Rows and cues, and the chunks that they make: ready-made chunks, segments, single words, captions or a chat."""

import html
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

from mega_brain_dagster.core.records import Chunk, Source
from mega_brain_dagster.sources.columns import CHANNELS, find_speakers, find_starts, flatten, has_end, names_of_ids
from mega_brain_dagster.sources.fields import Fields, first, names, short_text
from mega_brain_dagster.sources.layer_marks import LAYER_KEYS
from mega_brain_dagster.sources.lines import unwrap
from mega_brain_dagster.sources.metadata import describe
from mega_brain_dagster.sources.notes import Declared, Notes
from mega_brain_dagster.sources.notices import without_placeholder
from mega_brain_dagster.sources.pieces import UNNAMED, Join, Outline, Piece, clean, ends_sentence, make_chunks
from mega_brain_dagster.sources.stamps import CHAT_PAUSE
from mega_brain_dagster.sources.turns import find_turns

_ID_KEYS = ("chunkid", "idchunk", "id")
_SOURCE_KEYS = ("sourceid", "source", "fonte")
_PEOPLE_KEYS = ("people", "persons", "pessoas")
_THEME_KEYS = ("themes", "temas", "theme", "tema", "topics")
_ROW_KEYS = frozenset({"id", "duration", "durationseconds", "duracao", *LAYER_KEYS})
"""On a row, these are about the row and not about its source."""
_CHAT_MARKUP = re.compile(r"<(?:@(\w++)|(?:https?:|mailto:|[#!])[^<>|]*+)(?:\|([^<>]*+))?>|&(?:amp|lt|gt);")
_HTML = re.compile(r"<(?:p|div)[ >].*>\s*+", re.DOTALL)
_EMPHASIS = re.compile(r"(?<![\w*])(\*\*?|_)(?=\w)([^*_]++)(?<=\S)\1(?![\w*])")
_EVENT = re.compile(r"service|system|(?:channel|group)_\w+")
_LONGEST_WORD_GAP = 2
_MOST_ROLLING_LINES = 4
_FULL_STOP = re.compile(r"[.!?…](?!\w)")
_LONGEST_SENTENCE = 80
"""Words. Captions with fewer full stops than that are not punctuated."""
_SHORTEST_PAUSE = 0.6
_DASH = re.compile(r"[-–—] ?(?=[^\d>-])")


class Row(NamedTuple):
    """A text with the other fields of its record."""

    text: str
    fields: Fields
    line: int | None = None
    unnamed: bool = False
    """The row has a key for its speaker, and leaves it empty."""


class Cue(NamedTuple):
    """What is on the screen at one time."""

    lines: tuple[tuple[str | None, str], ...]
    """Each with its speaker, where the format names one."""
    start_seconds: float | None
    line: int | None = None


class _Said(NamedTuple):
    row: Row
    speaker: str | None
    start: float | None


def read_rows(
    rows: Sequence[Row],
    format_name: str,
    header: Fields,
    file_notes: Notes,
    *,
    segments: bool | None = None,
    roster: Mapping[str, str] | None = None,
) -> list[Source]:
    """Return one source for each that the rows declare. `header` is what the file declares for them all.

    `segments` says whether the rows are captions, to be joined into turns; without it, the rows have to show it.
    `roster` gives the names of speakers' ids.
    """
    default = short_text(first(header, ("sourceid", "id", *_SOURCE_KEYS)))
    declared = [short_text(first(row.fields, _SOURCE_KEYS)) for row in rows]
    are_channels = all(name is None or name.lower() in CHANNELS for name in declared)
    groups: dict[str | None, list[Row]] = {}
    for row, name in zip(rows, declared, strict=True):
        groups.setdefault(default if are_channels else name or default, []).append(row)
    sources = []
    for name, group in groups.items():
        notes = file_notes.part()
        chunks = _chunks(group, roster or {}, header, notes, segments=segments)
        source = notes.onto(Source(chunks, format_name, declared_id=name))
        # A source has one layer, so its most private row decides.
        for layer in sorted({str(layer) for row in group if (layer := first(row.fields, LAYER_KEYS)) is not None}):
            source = describe(source, {"layer": layer})
        sources.append(describe(source, {**_shared(group), **header}))
    return sources


def word_count(rows: Iterable[Row]) -> int:
    """Count the words in the texts of these rows."""
    return sum(len(row.text.split()) for row in rows)


def _chunks(
    rows: Sequence[Row], roster: Mapping[str, str], header: Fields, notes: Notes, *, segments: bool | None
) -> tuple[Chunk, ...]:
    flat = [flatten(row.fields) for row in rows]
    starts = find_starts(flat, word_count(rows))
    notes.warnings += starts.warnings
    speakers = find_speakers(flat, roster, timed=bool(starts.instants) or starts.seconds.count(None) < len(rows))
    said = list(map(_Said, rows, speakers, starts.seconds))
    own = (*_PEOPLE_KEYS, *_THEME_KEYS, "chunkid", "idchunk")
    declares = segments is False or (not segments and any(first(row.fields, own) is not None for row in rows))
    if starts.instants and any(speakers) and not declares and not has_end(flat[0]):
        notes.layout = "messages"
        return make_chunks(_messages(said, starts.instants, {**roster, **names_of_ids(flat)}, notes))
    if segments or (not declares and ((starts.instants and has_end(flat[0])) or _are_captions(said, flat[0]))):
        are_words = len(rows) > 3 and word_count(rows) <= 1.1 * len(rows)
        notes.layout = "words" if are_words else "segments"
        return caption_chunks(list(_cues(_in_order(list(_sentences(said)) if are_words else said))), notes, header)
    return tuple(chunk for entry in said for chunk in _ready_made(*entry, notes))


def _shared(rows: Sequence[Row]) -> Fields:
    """Return the fields that are alike in every row, such as a title. These are about the source."""
    return {
        key: value
        for key, value in rows[0].fields.items()
        if key not in _ROW_KEYS and all(row.fields.get(key) == value for row in rows)
    }


def _are_captions(said: Sequence[_Said], flat: Fields) -> bool:
    """Return whether the rows are captions: timed, and with an end time or cut in mid-sentence."""
    if sum(entry.start is None for entry in said) > len(said) / 2:
        return False
    if has_end(flat):
        # Transcribers number their segments; only chunks have names.
        return str(flat.get("id", 0)).isdecimal()
    if isinstance(said[0].row.fields.get("timestamp"), list):
        return True
    return "id" not in flat and sum(not ends_sentence(entry.row.text) for entry in said[:-1]) > len(said) / 5


def _sentences(words: Sequence[_Said]) -> Iterator[_Said]:
    """Join single words up to each full stop, pause or change of speaker. Punctuation may have its own rows."""
    held: list[str] = []
    opening, before = words[0], words[0].start
    for word in words:
        text = word.row.text.strip()
        if held and not any(map(str.isalnum, text)) and text[:1] not in "([“¿¡$&-–—>":
            held[-1] += text
        elif text:
            paused = word.start is not None and before is not None and word.start - before > _LONGEST_WORD_GAP
            if held and (paused or ends_sentence(held[-1]) or word.speaker not in (None, opening.speaker)):
                yield opening._replace(row=opening.row._replace(text=" ".join(held)))
                held = []
            opening, before = opening if held else word, word.start
            held.append(text)
    yield opening._replace(row=opening.row._replace(text=" ".join(held)))


def _in_order(said: list[_Said]) -> list[_Said]:
    """Sort the rows by time if they list all that one person said, and then all that the next did."""
    runs = [speaker for speaker, _ in groupby(entry.speaker for entry in said)]
    if len(runs) > len(set(runs)) or any(entry.start is None or not entry.speaker for entry in said):
        return said
    return sorted(said, key=lambda entry: entry.start or 0) if len(runs) > 1 else said


def _cues(said: Iterable[_Said]) -> Iterator[Cue]:
    """Yield a cue for each row. One that leaves its speaker empty ends the turn of the last one named."""
    named = False
    for row, speaker, start in said:
        if text := clean(row.text):
            yield Cue(((speaker or (UNNAMED if named and row.unnamed else None), text),), start, row.line)
            named = bool(speaker) or (named and not row.unnamed)


def _messages(
    said: Sequence[_Said], instants: Sequence[float | None], roster: Mapping[str, str], notes: Notes
) -> Iterator[Piece]:
    """Yield the lines of a chat, oldest message first, without the program's own."""

    def shown(markup: re.Match[str]) -> str:
        if markup[1]:
            return f"@{roster.get(markup[1]) or markup[2] or 'someone'}"
        return html.unescape(markup[0]) if markup[0][0] == "&" else markup[2] or ""

    timed = list(zip(said, (instant or 0 for instant in instants), strict=True))
    if sum(later < earlier for (_, earlier), (_, later) in pairwise(timed)) > len(timed) / 2:
        timed.reverse()
    before = 0.0
    for (row, speaker, start), instant in timed:
        is_event = any(_EVENT.fullmatch(str(row.fields.get(key))) for key in ("type", "subtype"))
        text = "" if is_event else without_placeholder(_CHAT_MARKUP.sub(shown, _without_html(row.text, notes)))
        if not text:
            notes.leave_out("notices", row.text)
        speaker = notes.settled.person(short_text(row.fields.get("forwardedfrom")) or speaker)
        join = Join.LINE if speaker and instant - before < CHAT_PAUSE else Join.CHUNK
        for line in text.splitlines():
            if line.startswith("> "):
                notes.leave_out("quoted messages", line[2:])
                continue
            yield Piece(_EMPHASIS.sub(r"\2", line), join, row.line, None, speaker, start)
            join = Join.LINE
        before = instant


def _without_html(message: str, notes: Notes) -> str:
    if not _HTML.fullmatch(message):
        return message
    from mega_brain_dagster.sources.formats.html import html_pieces

    return "\n".join(piece.text for piece in html_pieces(message, Outline(), notes))


def _ready_made(row: Row, speaker: str | None, start: float | None, notes: Notes) -> Iterator[Chunk]:
    """Yield a row as one chunk, or as several if it is too long or holds labelled turns."""
    lines = row.text.splitlines()
    pieces: Iterable[Piece] = [Piece(row.text.strip(), line=row.line, speaker=speaker)]
    if len(lines) > 1:
        unwrapped = unwrap([(line, row.line, None) for line in lines])
        pieces = (piece._replace(join=min(piece.join, Join.LINE), speaker=speaker) for piece in unwrapped)
    if ":" in row.text or notes.settled != Declared():
        pieces = find_turns(pieces, notes)
    declared_id = short_text(first(row.fields, _ID_KEYS))
    people, themes = names(first(row.fields, _PEOPLE_KEYS)), names(first(row.fields, _THEME_KEYS))
    for chunk in make_chunks(pieces):
        seconds = start if chunk.start_seconds is None else chunk.start_seconds
        yield chunk._replace(start_seconds=seconds, declared_id=declared_id, people=people, themes=themes)


def caption_chunks(cues: Sequence[Cue], notes: Notes, fields: Fields | None = None) -> tuple[Chunk, ...]:
    """Join cues into turns, and return their chunks. `fields` are what the file declares."""
    pieces = find_turns(_caption_pieces([cue for cue in cues if cue.lines]), notes, fields)
    return make_chunks(_broken_at_pauses(list(pieces)))


def _broken_at_pauses(pieces: list[Piece]) -> list[Piece]:
    """Start a new line after each pause, where captions have no full stops to be cut at.

    A pause is the time that a cue lasts beyond what its words take at the usual pace.
    """
    said = " ".join(piece.text for piece in pieces)
    if len(_FULL_STOP.findall(said)) * _LONGEST_SENTENCE >= said.count(" "):
        return pieces
    timed = [(piece.start_seconds, at) for at, piece in enumerate(pieces) if piece.start_seconds is not None]
    cues = [next(group) for _, group in groupby(timed, lambda pair: pair[0])]
    spans = [
        (later - start, sum(len(piece.text) + 1 for piece in pieces[first:following]), following)
        for (start, first), (later, following) in pairwise(cues)
    ]
    pace = median(seconds / size for seconds, size, _ in spans) if spans else 0
    for seconds, size, following in spans:
        if seconds - pace * size >= _SHORTEST_PAUSE:
            pieces[following] = pieces[following]._replace(join=max(pieces[following].join, Join.LINE))
    return pieces


def _caption_pieces(cues: Sequence[Cue]) -> Iterator[Piece]:
    repeats = [0, *(_overlap(before, cue) for before, cue in pairwise(cues))]
    # People repeat themselves too, so repeats are dropped only where the captions plainly roll.
    rolls = sum(bool(repeat) and repeat < len(cue.lines) for repeat, cue in zip(repeats, cues, strict=False))
    rolling = rolls > 0 and sum(map(bool, repeats)) >= len(cues) * 0.3
    before = ""
    for cue, repeat in zip(cues, repeats, strict=False):
        for speaker, text in cue.lines[repeat if rolling else 0 :]:
            if dash := _DASH.match(text):
                # A dash opens another speaker's line, unless it only goes on with a sentence.
                text = text[dash.end() :]
                speaker = speaker or (None if text[:1].islower() and not ends_sentence(before) else UNNAMED)
            yield Piece(text, Join.SPACE, cue.line, None, speaker, cue.start_seconds)
            before = text


def _overlap(before: Cue, cue: Cue) -> int:
    """Count the lines that stay on the screen from the cue before."""
    most = min(len(before.lines), len(cue.lines), _MOST_ROLLING_LINES)
    return next((count for count in range(most, 0, -1) if before.lines[-count:] == cue.lines[:count]), 0)
