"""Transcripts and chats in JSON: the list of turns is found at any depth, by the shape of its records.

All the records at one path make a candidate, so the words of every result count as one list. A record that names no
speaker or time has those of the turn that holds it.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Any

from mega_brain_dagster.core.records import Source
from mega_brain_dagster.sources.columns import find_speakers, find_starts, flatten, is_speaker_key, is_turn_key
from mega_brain_dagster.sources.fields import TEXT_KEYS, Fields, fields_of, first, key_of, short_text
from mega_brain_dagster.sources.formats.json_records import ALTERNATIVES, JsonFile, Record, record_fields, text_rows
from mega_brain_dagster.sources.labels import Likeness, read_label
from mega_brain_dagster.sources.layer_marks import LAYER_KEYS
from mega_brain_dagster.sources.metadata import describe
from mega_brain_dagster.sources.rows import Row, read_rows, word_count

_SEGMENT_KEYS = ("segments", "utterances", "transcription", "transcript", "sentences")
_ROSTER = re.compile(r"\w*(?:speaker|participant|user|member|part(?:y|ie)|attendee|falante|people)\w*")
_ROSTER_IDS = ("speakerid", "speaker", "speakerlabel", "label", "userid", "id", "index")
_ROSTER_NAMES = ("realname", "fullname", "displayname", "name", "nome", "speakername")
_TITLE_KEYS = ("title", "titulo", "topic", "subject", "sourceid", "meetingid", "callid")

_Path = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class _Node:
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
        named = any(read_label(name).likeness != Likeness.PLACEHOLDER for name in self.speakers)
        are_words = self.words <= 1.1 * len(self.rows)
        are_chunks = self.path[-1:] == ("chunks",)
        return bool(self.speakers), named, self.is_timed, not are_words, are_chunks, self._tells, len(self.rows)


def read(file: JsonFile) -> list[Source] | None:
    """None where the file has no list of turns, or is itself a list of rows or ready-made chunks."""
    nodes: defaultdict[_Path, list[_Node]] = defaultdict(list)
    for record in file.records:
        for node in _walk(record.value, record.line, None, (), listed=len(file.records) > 1):
            nodes[node.path].append(node)
    lists = [found for path, found in nodes.items() if found[0].listed or (not path and len(nodes) == 1)]
    candidates = list(map(_Candidate, lists))
    most = max((candidate.words for candidate in candidates), default=0)
    whole = [candidate for candidate in candidates if candidate.is_turns and candidate.words >= 0.6 * most]
    best = max(whole, key=_Candidate.merit, default=None)
    if best is None:
        return _strings(file)
    if best.path in ((), ("chunks",)):
        return None
    roster = dict(_roster(nodes))
    sources = []
    for owner, rows in best.parts:
        if not best.speakers and len(best.parts) == 1:
            rows = _diarized(rows, lists)
        headers = list(_headers(owner))
        header = {key: value for fields in reversed(headers) for key, value in fields.items() if key not in LAYER_KEYS}
        warnings = file.warnings + best.warnings
        for source in read_rows(rows, "json transcript", header, warnings, segments=True, roster=roster):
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
                yield from _walk(inner, line, node, (*path, key_of(key)), listed=False)


def _is_numbered(entry: tuple[str, Any]) -> bool:
    """Whether this is a turn under its number, in an object that stands for a list."""
    key, value = entry
    return key.isdecimal() and isinstance(value, dict) and first(fields_of(value), TEXT_KEYS) is not None


def _context(node: _Node) -> tuple[_Node | None, dict[str, Any]]:
    """The object that stands for the whole recording, and the speaker and time of the turns between it and the node."""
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
    """Of a turn's own start, only the first row has need."""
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
    """Some services list every word, and then all of them again with their speakers."""
    named = next((at for at, row in enumerate(rows) if any(map(is_speaker_key, row.fields))), 0)
    again = named and [row.text for row in rows[:named][:5]] == [row.text for row in rows[named : named + 5]]
    return rows[named:] if again else rows


def _diarized(rows: list[Row], lists: Sequence[Sequence[_Node]]) -> list[Row]:
    """The rows with the speakers of another list, which says who speaks from when but has no text."""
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
    """The name of each id, from a list or a mapping of the participants."""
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
    """What each object around a recording declares, innermost first."""
    while owner:
        yield fields_of(owner.value)
        owner = owner.parent


def _with_layers(source: Source, headers: Sequence[Fields]) -> Source:
    for fields in headers:
        source = describe(source, {key: fields[key] for key in LAYER_KEYS if key in fields})
    return source


def _strings(file: JsonFile) -> list[Source] | None:
    """A transcript whose segments are bare strings."""
    sources: list[Source] = []
    for record in file.records:
        header = fields_of(record.value) if isinstance(record.value, dict) else {}
        segments = first(header, _SEGMENT_KEYS)
        found = isinstance(segments, list) and text_rows([Record(segment, None) for segment in segments])
        if not found or "chunks" in header:
            return None
        sources += read_rows(found[0], "json transcript", header, file.warnings + found[1], segments=True)
    return sources
