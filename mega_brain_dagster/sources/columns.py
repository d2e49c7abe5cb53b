"""Columns: which fields of a record give its speaker and its time, by the pattern of their keys and their values."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise, takewhile
from typing import NamedTuple

from mega_brain_dagster.sources.fields import SPEAKER_KEYS, TEXT_KEYS, Fields, first, key_of, short_text
from mega_brain_dagster.sources.labels import LONGEST_LABEL, Likeness, read_label, speaker_name
from mega_brain_dagster.sources.notes import Notes
from mega_brain_dagster.sources.pieces import UNNAMED, Join, Piece, ends_sentence
from mega_brain_dagster.sources.times import (
    Kind,
    elapsed,
    from_first,
    groups_thousands,
    parse_instant,
    parse_seconds,
    stamp_at,
)

_SPEAKER = "(?:speaker|spk|falante|orador|locutor|interlocutor|participante?|talker)"
_SENDER = "(?:sender|author|autor|from|user|usuario|remetente|person|pessoa|attendee|member|actor|contact)"
_FULL_NAME = "(?:realname|fullname|nomecompleto)"
_NUMBER = "(?:label|id|tag|index|idx|number|uuid)"
_WHO = [
    re.compile(pattern)
    for who in (_SPEAKER, _SENDER)
    for pattern in (
        rf"\w*{who}\w*{_FULL_NAME}",
        rf"\w*{who}\w*(?:displayname|globalname|nickname)",
        rf"\w*{who}\w*(?<!last)(?<!file)(?:name|nome)|nome(?:d[oa])?{who}",
        rf"(?:detected)?{who}(?:label)?" + "|who|quem" * (who == _SPEAKER),
        rf"{who}\w*?{_NUMBER}",
    )
] + [re.compile(rf"{_FULL_NAME}|displayname|name|nome|role")]
"""Keys that name a speaker, the best first. Those after the first five do so only in a conversation."""
_SURE = 5
_IDS = (3, 4, 8, 9)
CHANNELS = {"microphone": "Me", "mic": "Me", "system": "Them", "speaker": "Them", "speakers": "Them"}
"""A recorder on one's own computer knows only which side of the call a sound came from."""
_SCALES = {"ms": 10**3, "milli": 10**3, "us": 10**6, "micro": 10**6, "tick": 10**7, "ns": 10**9, "nano": 10**9}
_UNIT = (
    r"(?:in)?(?:(?P<unit>ms|milli|us|micro|tick|ns|nano)(?:s|ec|ecs|seconds?)?|(?P<seconds>s|secs?|seconds|segundos))"
)
_WHEN = "(?:at|ts|time|timestamp|timecode|offset|tempo)"
_START = rf"(?:t|audio)?(?:start|started|begin|inicio){_WHEN}{{0,2}}(?:relative|absolute)?"
_STARTS = [
    re.compile(pattern)
    for pattern in (
        rf"(?:{_START}|{_WHEN}|from){_UNIT}",
        rf"{_START}|tempo(?:de)?inicio|tempoinicial",
        r"offsetsfrom|timestamps?(?:from|start)?|time(?:code|start|from)?|tempo|horario|hora|ts|t|secs?|seconds",
        r"offset|from",
        r"dateunixtime|(?:created|sent|posted|create)(?:at|time|date|datetime)|date|datetime|data|datahora",
    )
]
_LOOSE = 3
_END = re.compile(rf"(?:end|ended|stop|fim|to){_WHEN}{{0,2}}(?:relative|absolute)?(?:{_UNIT})?")
_DEEPEST = 3
_BORDER = " | "
_LONGEST_HEADER = 150


class Starts(NamedTuple):
    """When each record starts, in seconds from the start of the recording."""

    seconds: list[float | None]
    instants: list[float | None] | None = None
    """Where the records have times of day, these."""
    warnings: tuple[str, ...] = ()


def flatten(fields: Fields, depth: int = _DEEPEST) -> dict[str, object]:
    """Return the scalars at any depth by their joined keys: `speaker.display_name` is "speakerdisplayname"."""
    flat: dict[str, object] = {}
    for key, value in fields.items():
        if isinstance(value, list) and value and len(value) <= 2 and not isinstance(value[0], dict):
            value = value[0]
        if isinstance(value, dict) and depth > 1:
            inner = flatten({key_of(str(name)): entry for name, entry in value.items()}, depth - 1)
            if inner.keys() & {"seconds", "nanos"} and inner.keys() <= {"seconds", "nanos"}:
                flat[key] = (parse_seconds(inner.get("seconds")) or 0) + (
                    parse_seconds(inner.get("nanos"), per_second=10**9) or 0
                )
            else:
                flat |= {key + name: entry for name, entry in inner.items()}
        elif isinstance(value, str | int | float) and not isinstance(value, bool) and value != "":
            flat[key] = value
    return flat


def _ranked(records: Sequence[Fields], patterns: list[re.Pattern[str]]) -> list[tuple[int, str]]:
    keys = dict.fromkeys(key for record in records for key in record)
    return sorted((rank, key) for key in keys if (rank := _rank(key, tuple(patterns))) is not None)


@lru_cache(maxsize=4096)
def _rank(key: str, patterns: tuple[re.Pattern[str], ...]) -> int | None:
    return next((rank for rank, pattern in enumerate(patterns) if len(key) < 60 and pattern.fullmatch(key)), None)


def is_speaker_key(key: str) -> bool:
    """Return whether a key surely names a speaker."""
    rank = _rank(key, tuple(_WHO))
    return rank is not None and rank < _SURE


def is_turn_key(key: str, value: object) -> bool:
    """Return whether a field may tell who speaks, or when."""
    return any(
        _rank(name, tuple(patterns)) is not None for name in flatten({key: value}) for patterns in (_WHO, _STARTS)
    )


def has_end(record: Fields) -> bool:
    """Return whether a flat record has an end time."""
    return any(_END.fullmatch(key) for key in record)


def find_speakers(records: Sequence[Fields], roster: Mapping[str, str], *, timed: bool) -> list[str | None]:
    """Return the speaker of each flat record. `roster` has the names that the file gives to ids elsewhere."""
    ranked = _ranked(records, _WHO)
    keys = [key for rank, key in ranked if rank < _SURE]
    if not keys:
        keys = [
            key
            for rank, key in ranked
            if _converse([record.get(key) for record in records], timed and rank < len(_WHO) - 1)
        ]
    known = {**roster, **dict(_ids_with_names(records, [entry for entry in ranked if entry[1] in keys]))}
    numbers: dict[str, int] = {}
    speakers = []
    for record in records:
        key = next((key for key in keys if key in record), "")
        label = short_text(record.get(key)) or CHANNELS.get(str(record.get("source")).lower() if timed else "")
        if label and label not in known and key not in SPEAKER_KEYS and _is_opaque(label):
            label = str(numbers.setdefault(label, len(numbers) + 1))
        elif label:
            label = known.get(label, label)
        speakers.append(_as_speaker(label) if label else None)
    return speakers


def names_of_ids(records: Sequence[Fields]) -> dict[str, str]:
    """Return the name of each speaker's id, from the records that have both."""
    return dict(_ids_with_names(records, _ranked(records, _WHO)))


def _ids_with_names(records: Sequence[Fields], ranked: Sequence[tuple[int, str]]) -> Iterator[tuple[str, str]]:
    """Yield each id with its name, which may stand on only some of the records with that id."""
    ids = [key for rank, key in ranked if rank in _IDS]
    names = [key for rank, key in ranked if rank not in _IDS and rank < len(_WHO) - 1]
    for record in records if ids and names else ():
        if name := short_text(first(record, names)):
            yield from ((str(record[key]), name) for key in ids if key in record)


def _converse(values: Sequence[object], timed: bool) -> bool:
    """Return whether an `author` or `name` is a speaker: in timed messages, or where a few take turns."""
    names = [value for value in values if isinstance(value, str) and parse_seconds(value) is None]
    if timed or not names:
        return bool(names)
    changes = sum(one != other for one, other in pairwise(names))
    return 1 < len(set(names)) <= len(names) / 2 and changes >= len(set(names))


def _is_opaque(label: str) -> bool:
    return len(label) > 7 and " " not in label and sum(map(str.isdecimal, label)) > 2 and label[0] != "+"


@lru_cache(maxsize=1024)
def _as_speaker(label: str) -> str | None:
    # A bare number or letter is a diarizer's placeholder, not a name.
    return f"Speaker {label}" if label.isdecimal() or len(label) == 1 else speaker_name(label) or None


def find_starts(records: Sequence[Fields], words: int) -> Starts:
    """Return the start of each flat record. `words`, their count in all, tells the unit where no key does."""
    for rank, key in _ranked(records, _STARTS):
        values = [record.get(key) for record in records]
        instants = [parse_instant(value) for value in values]
        if _are_instants(instants, values, _stated_scale(key)):
            if rank < _LOOSE or _ranked(records, _WHO):
                return Starts(from_first(instants), instants)
        elif dated := _dated(values):
            return dated
        elif rank < _LOOSE or (rank == _LOOSE and any(has_end(record) or "duration" in record for record in records)):
            return _elapsed(
                records, [key for other, key in _ranked(records, _STARTS) if other <= max(rank, _LOOSE - 1)], words
            )
    return Starts([None] * len(records))


def _are_instants(instants: Sequence[float | None], values: Sequence[object], scale: int | None) -> bool:
    """Return whether the values are epoch times. Counts of small units grow as large, but start small."""
    counts = [count for value in values if (count := _whole(value)) is not None]
    return any(instants) and (not counts or min(counts) >= 10**9 * (scale or 1))


def _dated(values: Sequence[object]) -> Starts | None:
    """Return the starts in times such as "04/03/2025 14:10" and "2:10 PM"; None unless all are such."""
    stamps = []
    for value in values:
        stamp = stamp_at(value, 0) if isinstance(value, str) else None
        if not (stamp and stamp.kind == Kind.OF_DAY):
            return None
        stamps.append(stamp)
    return Starts(elapsed(stamps)) if stamps else None


def _elapsed(records: Sequence[Fields], keys: Sequence[str], words: int) -> Starts:
    given = [next(((key, record[key]) for key in keys if key in record), ("", None)) for record in records]
    grouped = groups_thousands([value for _, value in given])
    unstated = _unstated_scale(records, [value for _, value in given], words)
    seconds: list[float | None] = []
    warnings: tuple[str, ...] = ()
    for key, value in given:
        seconds.append(parse_seconds(value, per_second=_stated_scale(key) or unstated, grouped=grouped))
        if seconds[-1] is None and value is not None and not warnings:
            warnings = (f'"{short_text(value)}" is no time in a recording, and was left out. Use seconds or h:mm:ss.',)
    return Starts(seconds, None, warnings)


@lru_cache(maxsize=256)
def _stated_scale(key: str) -> int | None:
    if key == "offsetsfrom":
        return _SCALES["ms"]
    match = _STARTS[0].fullmatch(key)
    return _SCALES.get(match["unit"], 1) if match else None


def _unstated_scale(records: Sequence[Fields], starts: Sequence[object], words: int) -> int:
    """Estimate how many units make a second, given that nobody takes twenty seconds over each word."""
    end_key = next((key for key in records[0] if _END.fullmatch(key)), "")
    spans = [(_whole(start), _whole(record.get(end_key))) for start, record in zip(starts, records, strict=True)]
    counts = [start for start, _ in spans if start is not None]
    if lengths := [end - start for start, end in spans if start is not None and end is not None]:
        pace, slowest = sum(lengths) / max(words, 1) * len(records) / len(lengths), 20
    elif len(counts) > 3:
        # With no ends, the pauses count too.
        pace, slowest = (max(counts) - min(counts)) / max(words, 1), 100
    else:
        return 1
    return (
        1 if pace <= slowest else 10**3 if pace < 50_000 else next((s for s in (10**6, 10**7) if pace < 2 * s), 10**9)
    )


def _whole(value: object) -> int | None:
    text = str(value).removesuffix(".0")
    return int(text) if text.isascii() and text.isdecimal() and len(text) < 18 else None


def name_columns(table: Sequence[Sequence[object]]) -> list[dict[str, object]]:
    """Return rows that have no known keys as records, if a few people take turns at sentences in them."""
    if len(table) < 3 or len({len(cells) for cells in table}) > 1:
        return []
    columns = list(zip(*table, strict=True))
    worded = [column for column in columns if all(isinstance(cell, str) for cell in column)]
    texts = max(worded, key=lambda column: sum(cell.count(" ") for cell in column), default=())
    speakers = next((column for column in worded if column is not texts and _take_turns(column)), None)
    if not speakers or sum(ends_sentence(text) or text.count(" ") > 5 for text in texts) <= len(texts) / 2:
        return []
    named = {"text": texts, "speaker": speakers, **dict(zip(("start", "end"), filter(_rise, columns), strict=False))}
    return [dict(zip(named, cells, strict=True)) for cells in zip(*named.values(), strict=True)]


def _take_turns(names: Sequence[str]) -> bool:
    if not 1 < len(set(names)) <= (len(names) + 1) / 2:
        return False
    shaped = sum(read_label(name[:LONGEST_LABEL]).likeness >= Likeness.NAME_SHAPED for name in names)
    return shaped >= 0.7 * len(names) and sum(one != other for one, other in pairwise(names)) >= len(set(names))


def _rise(column: Sequence[object]) -> bool:
    """Return whether these are times, and not the rows' numbers."""
    times = [time for cell in column if (time := parse_instant(cell) or parse_seconds(cell)) is not None]
    steps = {later - earlier for earlier, later in pairwise(times)}
    return len(times) == len(column) and min(steps) >= 0 and not steps <= {0, 1}


def with_tables_as_turns(pieces: list[Piece], notes: Notes) -> list[Piece]:
    """Return a document's pieces with turns in place of each table whose header names a speaker and a text."""
    tops = [index for index, piece in enumerate(pieces) if "|" in piece.text and len(piece.text) < _LONGEST_HEADER]
    laid: list[Piece] = []
    done = looked = 0
    for top in tops:
        if top < looked:
            continue
        below = (pieces[index] for index in range(top + 1, len(pieces)))
        rows = list(takewhile(lambda piece: piece.join == Join.ITEM, below))
        looked = top + 1 + len(rows)
        if len(rows) > 1 and (turns := _table_turns([key_of(cell) for cell in pieces[top].text.split(_BORDER)], rows)):
            # What follows the table is not its last speaker's.
            laid += [*pieces[done:top], *turns, turns[-1]._replace(text="", speaker=UNNAMED, start_seconds=None)]
            done, notes.layout = looked, "table"
    return laid + pieces[done:] if laid else pieces


def _table_turns(keys: Sequence[str], rows: Sequence[Piece]) -> list[Piece]:
    """Return a table's rows as turns; none for an agenda, which names speakers too but has no sentences."""
    text_key = next((key for key in (*TEXT_KEYS, "message", "mensagem") if key in keys), None)
    if not text_key or not any(is_speaker_key(key) or key in ("name", "nome") for key in keys):
        return []
    records = [dict(_table_cells(row.text.split(_BORDER), keys, text_key)) for row in rows]
    texts = [record.pop(text_key) for record in records]
    speakers = find_speakers(records, {}, timed=False)
    if not any(speakers) or sum(ends_sentence(text) or text.count(" ") > 8 for text in texts) <= len(rows) / 2:
        return []
    starts = find_starts(records, sum(text.count(" ") + 1 for text in texts)).seconds
    return [
        row._replace(text=text, join=Join.CHUNK, speaker=speaker, start_seconds=start)
        for row, text, speaker, start in zip(rows, texts, speakers, starts, strict=True)
    ]


def _table_cells(cells: list[str], keys: Sequence[str], text_key: str) -> Iterator[tuple[str, str]]:
    """Yield each cell with its key. A short row has lost its empty cells, so the others go by their looks."""
    if len(cells) >= len(keys):
        start = keys.index(text_key)
        end = start + 1 + len(cells) - len(keys)
        yield from zip(keys, [*cells[:start], _BORDER.join(cells[start:end]), *cells[end:]], strict=True)
        return
    names = [cell for cell in cells if not stamp_at(cell, 0) and not cell.isdecimal()]
    text = max(names, key=lambda cell: (ends_sentence(cell), len(cell)), default="")
    yield text_key, text
    speaker_key = next((key for key in keys if is_speaker_key(key)), "speaker")
    yield from [(speaker_key, name) for name in names if name != text][:1]
    time_key = next((key for key in keys if find_starts([{key: "0:01"}], 1).seconds[0]), "start")
    yield from [(time_key, cell) for cell in cells if stamp_at(cell, 0)][:1]
