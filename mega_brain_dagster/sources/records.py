"""The one reader of records, whether they come from JSON, a table, XML or front matter.

The list of turns is found at any depth. All the records at one path make a candidate, so the words of every result
count as one list. A record that names no speaker or time has those of the turn that holds it.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, groupby
from typing import Any, NamedTuple

from mega_brain_dagster.core.records import Chunk, Source
from mega_brain_dagster.core.text import count_of
from mega_brain_dagster.sources.columns import (
    find_speakers,
    find_starts,
    flatten,
    is_speaker_key,
    is_turn_key,
    name_columns,
)
from mega_brain_dagster.sources.fields import TEXT_KEYS, Fields, fields_of, first, key_of, short_text
from mega_brain_dagster.sources.labels import Likeness, read_label
from mega_brain_dagster.sources.layer_marks import LAYER_KEYS
from mega_brain_dagster.sources.lines import unwrap
from mega_brain_dagster.sources.metadata import describe
from mega_brain_dagster.sources.notes import Notes
from mega_brain_dagster.sources.pieces import make_chunks
from mega_brain_dagster.sources.rows import Row, read_rows, word_count
from mega_brain_dagster.sources.turns import find_turns

_SEGMENT_KEYS = ("segments", "utterances", "transcription", "transcript", "sentences")
_TRANSCRIPT_KEYS = (*_SEGMENT_KEYS, "transcricao", "dialogue")
_SHORTEST_TRANSCRIPT = 20
"""Words. A shorter text under such a key is a link or a note."""
_ROSTER = re.compile(r"\w*(?:speaker|participant|user|member|part(?:y|ie)|attendee|falante|people)\w*")
_ROSTER_IDS = ("speakerid", "speaker", "speakerlabel", "label", "userid", "id", "index")
_ROSTER_NAMES = ("realname", "fullname", "displayname", "name", "nome", "speakername")
_TITLE_KEYS = ("title", "titulo", "topic", "subject", "sourceid", "meetingid", "callid")
_Path = tuple[str, ...]
ALTERNATIVES = ("alternatives", "nbest")
_TEXT_KEYS = (
    *TEXT_KEYS,
    *("punctuatedword", "word", "palavra", "utf8", "message", "mensagem", "msg", "display", "displaytext", "rawtext"),
    *("transcripttext", "phrase", "line", "value", "words"),
)


class Record(NamedTuple):
    """A value in a file, with the line on which it starts, if that is known."""

    value: Any
    line: int | None


class RecordFile(NamedTuple):
    """The records of a file: the lines of JSON Lines, the rows of a table, the items of a list, or one object."""

    records: list[Record]
    format: str = "json"


@dataclass(frozen=True, slots=True)
class _Node:
    """An object in a file, with the keys that lead to it."""

    value: dict[str, Any]
    line: int | None
    parent: "_Node | None"
    path: _Path
    listed: bool
    """Whether it is one of a list."""


class _Candidate:
    """The records at one path, as rows."""

    def __init__(self, nodes: Sequence[_Node]) -> None:
        self.path = nodes[0].path
        self.parts: list[tuple[_Node | None, list[Row]]] = []
        """The rows of each recording, with the object that holds it."""
        self.warnings: tuple[str, ...] = ()
        self._tells = False
        """Whether the records themselves name a speaker or time, unlike the styled runs of a message."""
        families = [list(family) for _, family in groupby(nodes, key=lambda node: id(node.parent))]
        for family in families:
            owner, inherited = _context(family[0])
            records = [Record(node.value, None if self.path else node.line) for node in family]
            rows, warnings = text_rows(records) or ([], ())
            if not self.parts or self.parts[-1][0] is not owner:
                self.parts.append((owner, []))
            self._tells = self._tells or any(is_turn_key(*field) for row in rows[:1] for field in row.fields.items())
            self.parts[-1][1].extend(_inheriting(rows, inherited))
            self.warnings = self.warnings or warnings
        self.parts = [(owner, _without_first_pass(rows)) for owner, rows in self.parts if rows]
        self.rows = [row for _, rows in self.parts for row in rows]
        self.words = word_count(self.rows)

    @cached_property
    def _flat(self) -> list[dict[str, object]]:
        return [flatten(row.fields) for row in self.rows[:: 1 + len(self.rows) // 500]]

    @cached_property
    def is_timed(self) -> bool:
        starts = find_starts(self._flat, self.words * len(self._flat) // len(self.rows))
        return bool(starts.instants) or starts.seconds.count(None) < len(self._flat)

    @cached_property
    def speakers(self) -> set[str]:
        return {name for name in find_speakers(self._flat, {}, timed=self.is_timed) if name}

    @property
    def is_turns(self) -> bool:
        return bool(self.rows) and (
            self.is_timed or bool(self.speakers) or not set(_SEGMENT_KEYS).isdisjoint(self.path[-1:])
        )

    def merit(self) -> tuple[object, ...]:
        """Rank the list: one with speakers first, then with real names, with times, and with whole sentences."""
        named = any(read_label(name).likeness != Likeness.PLACEHOLDER for name in self.speakers)
        are_words = self.words <= 1.1 * len(self.rows)
        are_chunks = self.path[-1:] == ("chunks",)
        return bool(self.speakers), named, self.is_timed, not are_words, are_chunks, self._tells, len(self.rows)


def read_records(file: RecordFile, notes: Notes) -> list[Source] | None:
    """Return the sources in a file's records: turns at any depth, unnamed columns or ready-made chunks; else None."""
    nodes: defaultdict[_Path, list[_Node]] = defaultdict(list)
    for record in file.records:
        for node in _walk(record.value, record.line, None, (), listed=len(file.records) > 1):
            nodes[node.path].append(node)
    sources = _read_turns(file, nodes, notes) or _read_cells(file, notes) or _read_chunks(file, notes)
    if sources:
        notes.leave_out("other fields", "\n".join(_other_prose(chain.from_iterable(nodes.values()))))
        sources[0] = notes.onto(sources[0])
    return sources


def chunks_in_front_matter(fields: Fields, notes: Notes) -> tuple[Chunk, ...]:
    """Return the turns of a transcript that stands in the front matter, as a list of records or as one text."""
    given = first(fields, _TRANSCRIPT_KEYS)
    if isinstance(given, str) and given.count(" ") >= _SHORTEST_TRANSCRIPT:
        return make_chunks(find_turns(unwrap([(line, None, None) for line in given.split("\n")]), notes, fields))
    lists = {key: value for key, value in fields.items() if isinstance(value, list | dict)}
    if given is None:
        # Under another key, it has to show that it is one.
        lists = {key: value for key, value in lists.items() if _names_speakers(value)}
    sources = read_records(RecordFile([Record(lists, None)]), notes.part()) if lists else None
    return tuple(chunk for source in sources or () for chunk in source.chunks)


def _names_speakers(value: object) -> bool:
    records = [fields_of(item) for item in value[:5] if isinstance(item, dict)] if isinstance(value, list) else []
    return any(any(map(is_speaker_key, fields)) and first(fields, _TEXT_KEYS) for fields in records)


def _other_prose(nodes: Iterable[_Node]) -> Iterator[str]:
    for node in nodes:
        for key, value in node.value.items():
            if isinstance(value, str) and value.count(" ") > 2 and key_of(key) not in _TEXT_KEYS:
                yield value


def _read_turns(file: RecordFile, nodes: dict[_Path, list[_Node]], notes: Notes) -> list[Source] | None:
    """Read the best list of turns. Return None where there is none, or the file is itself a list of rows."""
    lists = [found for path, found in nodes.items() if found[0].listed or (not path and len(nodes) == 1)]
    candidates = list(map(_Candidate, lists)) if any(nodes) else []
    most = max((candidate.words for candidate in candidates), default=0)
    whole = [candidate for candidate in candidates if candidate.is_turns and candidate.words >= 0.6 * most]
    best = max(whole, key=_Candidate.merit, default=None)
    if best is None:
        return _read_strings(file, notes)
    if best.path in ((), ("chunks",)):
        return None
    notes.warnings += best.warnings
    roster = dict(_roster(nodes))
    sources = []
    for owner, rows in best.parts:
        if not best.speakers and len(best.parts) == 1:
            rows = _diarized(rows, lists)
        headers = list(_headers(owner))
        header = {key: value for fields in reversed(headers) for key, value in fields.items() if key not in LAYER_KEYS}
        for source in read_rows(rows, f"{file.format} transcript", header, notes, segments=True, roster=roster):
            sources.append(_with_layers(source, headers))
    return sources


def _walk(value: Any, line: int | None, parent: _Node | None, path: _Path, *, listed: bool) -> Iterator[_Node]:
    if isinstance(value, dict) and len(value) > 1 and path and all(map(_is_numbered, value.items())):
        value = list(value.values())
    if isinstance(value, list):
        for item in value[:1] if path and path[-1] in ALTERNATIVES else value:
            if isinstance(item, dict | list):
                yield from _walk(item, line, parent, path, listed=not (path and path[-1] in ALTERNATIVES))
    elif isinstance(value, dict):
        yield (node := _Node(value, line, parent, path, listed))
        for key, inner in value.items():
            if isinstance(inner, dict | list):
                yield from _walk(inner, line, node, (*path, key_of(str(key))), listed=False)


def _is_numbered(entry: tuple[str, Any]) -> bool:
    """Return whether this is a turn under its number, in an object that stands for a list."""
    key, value = entry
    return key.isdecimal() and isinstance(value, dict) and first(fields_of(value), TEXT_KEYS) is not None


def _context(node: _Node) -> tuple[_Node | None, dict[str, Any]]:
    """Return the object that stands for the recording, and the speaker and time of the turns around a node."""
    inherited: dict[str, Any] = {}
    holder, above = node.parent, node.parent
    while above:
        if above.listed:
            fields = record_fields(above.value)
            if above.path and _ROSTER.fullmatch(above.path[-1][:60]) and (name := first(fields, _ROSTER_NAMES)):
                fields["speakername"] = name
            if _is_recording(above, fields, node):
                return holder, inherited
            inherited = {
                key: value for key, value in fields.items() if key in LAYER_KEYS or is_turn_key(key, value)
            } | inherited
            holder = above.parent
        above = above.parent
    return holder, inherited


def _is_recording(holder: _Node, fields: Fields, node: _Node) -> bool:
    if any(is_speaker_key(key) for key in flatten(fields)):
        return False
    at_top = not holder.path and node.path[0] in (*_SEGMENT_KEYS, "chunks")
    return at_top or first(fields, _TITLE_KEYS) is not None or ("id" in fields and "name" in fields)


def _inheriting(rows: list[Row], inherited: Fields) -> list[Row]:
    """Give rows the speaker of the turn that holds them, and the first its start if it has none."""
    who = {key: value for key, value in inherited.items() if key in LAYER_KEYS or not _is_time(key, value)}
    has_times = bool(rows) and any(_is_time(key, value) for key, value in rows[0].fields.items())
    return [
        row._replace(fields={**(who if at or has_times else inherited), **row.fields}) if inherited else row
        for at, row in enumerate(rows)
    ]


def _is_time(key: str, value: object) -> bool:
    starts = find_starts([flatten({key: value})], 1)
    return bool(starts.instants) or starts.seconds[0] is not None


def _without_first_pass(rows: list[Row]) -> list[Row]:
    """Drop the first copy of the words, where a service lists them all again with their speakers."""
    named = next((at for at, row in enumerate(rows) if any(map(is_speaker_key, row.fields))), 0)
    again = named and [row.text for row in rows[:named][:5]] == [row.text for row in rows[named : named + 5]]
    return rows[named:] if again else rows


def _diarized(rows: list[Row], lists: Sequence[Sequence[_Node]]) -> list[Row]:
    """Give rows the speakers of another list, which says who speaks from when but has no text."""
    for nodes in lists:
        if not any(is_speaker_key(key_of(key)) for key in nodes[0].value):
            continue
        flat = [flatten(fields_of(node.value)) for node in nodes]
        pairs = zip(find_starts(flat, word_count(rows)).seconds, find_speakers(flat, {}, timed=True), strict=True)
        turns = sorted((start, name) for start, name in pairs if start is not None and name)
        if turns:
            starts = find_starts([flatten(row.fields) for row in rows], word_count(rows)).seconds
            # Two clocks never agree to the millisecond.
            places = (None if start is None else bisect_right(turns, (start + 0.1, "")) for start in starts)
            return [
                row if place is None else row._replace(fields={**row.fields, "speaker": turns[max(0, place - 1)][1]})
                for row, place in zip(rows, places, strict=True)
            ]
    return rows


def _roster(nodes: dict[_Path, list[_Node]]) -> Iterator[tuple[str, str]]:
    """Yield the name of each id, from a list or a mapping of the participants."""
    for path, found in nodes.items():
        for position, node in enumerate(found if path and _ROSTER.fullmatch(path[-1][:60]) else ()):
            fields = fields_of(node.value)
            if name := short_text(first(fields, _ROSTER_NAMES)):
                given = first(fields, _ROSTER_IDS)
                yield from [(str(position if given is None else given), name)] * (node.listed or given is not None)
            elif not node.listed and first(fields, _ROSTER_IDS) is None:
                yield from (
                    (key, name)
                    for key, value in node.value.items()
                    if (name := short_text(value)) and not name.isdecimal()
                )


def _headers(owner: _Node | None) -> Iterator[Fields]:
    """Yield what each object around a recording declares, innermost first."""
    while owner:
        yield fields_of(owner.value)
        owner = owner.parent


def _with_layers(source: Source, headers: Sequence[Fields]) -> Source:
    for fields in headers:
        source = describe(source, {key: fields[key] for key in LAYER_KEYS if key in fields})
    return source


def _read_strings(file: RecordFile, notes: Notes) -> list[Source] | None:
    """Read a transcript whose segments are bare strings."""
    sources: list[Source] = []
    for record in file.records:
        header = fields_of(record.value) if isinstance(record.value, dict) else {}
        segments = first(header, _SEGMENT_KEYS)
        found = isinstance(segments, list) and text_rows([Record(segment, None) for segment in segments])
        if not found or "chunks" in header:
            return None
        notes.warnings += found[1]
        sources += read_rows(found[0], f"{file.format} transcript", header, notes, segments=True)
    return sources


def text_rows(records: Sequence[Record]) -> tuple[list[Row], tuple[str, ...]] | None:
    """Return the records that have text as rows, with a warning about the others; None when most have none."""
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
    """Return the fields of a record, with those of the best of its alternatives."""
    fields = fields_of(record)
    best = first(fields, ALTERNATIVES)
    return fields_of(best[0]) | fields if isinstance(best, list) and isinstance(best[0], dict) else fields


def _text(value: Any) -> Any:
    """Return a text that comes as lines, as runs of which some have a style, or wrapped in an object."""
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


def _read_cells(file: RecordFile, notes: Notes) -> list[Source] | None:
    """Read a conversation whose records have no key that we know: arrays, short keys, or a name as the key."""
    for records, header in sorted(_lists(file.records, {}), key=lambda found: -len(found[0])):
        if isinstance(records[0].value, dict) and text_rows(records[:5]):
            return None
        if named := name_columns([_cells(record.value) for record in records]):
            rows = [
                Row(str(fields["text"]), {**fields, **_layer(value)}, line)
                for fields, (value, line) in zip(named, records, strict=True)
            ]
            return read_rows(rows, f"{file.format} transcript", header, notes, segments=True)
    return None


def _lists(records: list[Record], header: Fields) -> Iterator[tuple[list[Record], Fields]]:
    """Yield each list that only objects hold, with what these declare."""
    if len(records) > 1:
        yield records, header
    elif records and isinstance(holder := records[0].value, dict):
        for value in holder.values():
            inner = [Record(item, None) for item in (value if isinstance(value, list) else [value])]
            yield from _lists(inner, _declared(header, fields_of(holder)))


def _declared(outer: Fields, inner: Fields) -> Fields:
    """Merge what two objects declare. Two layers that differ make an unknown one, which is private."""
    layers = {str(fields[key]) for fields in (outer, inner) for key in LAYER_KEYS if key in fields}
    return {**outer, **inner} | ({"layer": " and ".join(sorted(layers))} if layers else {})


def _layer(value: Any) -> Fields:
    return (
        {key: entry for key, entry in fields_of(value).items() if key in LAYER_KEYS} if isinstance(value, dict) else {}
    )


def _cells(value: Any) -> list[object]:
    if isinstance(value, dict):
        return list(next(iter(value.items())) if len(value) == 1 else value.values())
    return value if isinstance(value, list) else []


def _read_chunks(file: RecordFile, notes: Notes) -> list[Source] | None:
    """Read a list of rows or ready-made chunks, or one or more objects with `chunks`."""
    sources: list[Source] = []
    loose = []
    for record in file.records:
        if (items := _chunks_in(record.value)) is None:
            loose.append(record)
        elif found := text_rows([Record(item, record.line if len(file.records) > 1 else None) for item in items]):
            notes.warnings += found[1]
            # Whisper under Hugging Face Transformers calls its segments chunks, too.
            segments = any(isinstance(row.fields.get("timestamp"), list) for row in found[0])
            sources += read_rows(found[0], file.format, fields_of(record.value), notes, segments=segments)
        else:
            return None
    header = {}
    if len(loose) > 1 and isinstance(loose[0].value, dict) and text_rows(loose[:1]) is None:
        # JSON Lines has no outer object, so a first line without text may speak for the file.
        fields = fields_of(loose[0].value)
        header = fields if fields.keys() & {"sourceid", "layer", "title"} else {}
    if not (found := text_rows(loose[1:] if header else loose)):
        return None
    notes.warnings += found[1]
    return sources + read_rows(found[0], file.format, header, notes)


def _chunks_in(value: object) -> list[object] | None:
    entries = value.items() if isinstance(value, dict) else ()
    return next((items for key, items in entries if key_of(key) == "chunks" and isinstance(items, list)), None)
