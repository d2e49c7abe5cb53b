"""Stamps: which times in a file's lines are places in its recording, and how they leave the text."""

import re
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from mega_brain_dagster.sources.fields import SPEAKER_KEYS, TEXT_KEYS, key_of
from mega_brain_dagster.sources.headers import (
    Header,
    Lead,
    repeated_above,
)
from mega_brain_dagster.sources.labels import LONGEST_LABEL
from mega_brain_dagster.sources.notes import Notes
from mega_brain_dagster.sources.pieces import Join, Piece, clean, ends_sentence
from mega_brain_dagster.sources.speakers import LONGEST_TURN, is_chat
from mega_brain_dagster.sources.times import Kind, Stamp, elapsed, find_stamp, keep_time

CHAT_PAUSE = 300
"""Seconds. Messages of one sender that follow sooner are one turn."""

_CHAPTER = re.compile(r"(?:Chapter|Capítulo) \d{1,3}: (.+)")
_CELL_BORDER = re.compile(r" \| |\t|\s\s")


class Turn(NamedTuple):
    """The start of a turn, in the piece that holds the end of its header."""

    name: str
    end: int
    """Where the speech begins in its piece."""
    join: Join | None
    """How it follows a turn by the same speaker, where the layout tells."""


def are_timed(pieces: Sequence[Piece], timed: Sequence[int]) -> bool:
    """Return whether many lines have a rising time near their start."""
    if len(timed) < max(4, len(pieces) / 4):
        return False
    found = (find_stamp(pieces[index].text, LONGEST_LABEL) for index in timed[:100])
    stamps = [stamp for stamp in found if stamp and stamp.kind != Kind.NUMBER]
    return len(stamps) >= max(4, 0.8 * len(timed[:100])) and keep_time(stamps)


def take_headers(
    pieces: list[Piece], headers: Sequence[Header], leads: dict[int, Lead], notes: Notes
) -> dict[int, Turn]:
    """Move the times of headers and lines into `pieces`, and return the turns by the position of their speech."""
    taken = {index for header in headers for index in (header.first, header.last)}
    timed = [header for header in headers if header.stamp]
    if _are_hours_and_minutes(timed, pieces):
        timed = [header._replace(stamp=header.stamp and _as_time_of_day(header.stamp)) for header in timed]
        leads = {index: lead._replace(stamp=_as_time_of_day(lead.stamp)) for index, lead in leads.items()}
    joins = dict(zip((header.last for header in timed), _joins(timed, pieces), strict=True)) if timed else {}
    for header in timed:
        for index in takewhile(lambda index: index not in taken, repeated_above(header, pieces)):
            pieces[index] = pieces[index]._replace(text="", join=Join.SPACE)
    if headers:
        _blank_column_names(headers[0].first - 1, pieces)
    free = {index: lead for index, lead in leads.items() if index not in taken and pieces[index].text}
    nameless = (
        _times_between(free, timed, leads.get(timed[0].first), pieces) if timed else _times_of_lines(free, pieces)
    )
    stamps = {header.last: header.stamp for header in timed if header.stamp}
    for index, lead in nameless.items():
        text = pieces[index].text[lead.end :]
        if (timed and lead.stamp.day) or text == "No text":
            # A dated line of a chat that no one sent is the program's: "Ana added Rui".
            notes.leave_out("notices", text)
            text = ""
        stamps |= {} if timed and lead.stamp.day else {index: lead.stamp}
        pieces[index] = pieces[index]._replace(text=text)
    order = sorted(stamps)
    for index, seconds in zip(order, elapsed([stamps[index] for index in order]) if order else (), strict=True):
        pieces[index] = pieces[index]._replace(start_seconds=seconds)
    if nameless and not timed:
        _mark_timed_text(pieces, nameless, notes)
    for header in headers:
        if header.first != header.last:
            pieces[header.first] = pieces[header.first]._replace(text="")
        if (join := joins.get(header.last)) is not None and header.end == len(pieces[header.last].text):
            pieces[header.last + 1 : header.last + 2] = [
                below._replace(join=join) for below in pieces[header.last + 1 : header.last + 2]
            ]
    return {header.last: Turn(header.name, header.end, joins.get(header.last)) for header in headers}


def _is_bracketed(lead: Lead) -> bool:
    return lead.stamp.kind == Kind.CLOCK and lead.marks.startswith(("[TIME]", "(TIME)"))


def _times_between(
    free: Mapping[int, Lead], headers: Sequence[Header], first: Lead | None, pieces: Sequence[Piece]
) -> dict[int, Lead]:
    """Choose the times without a name that stand among timed headers. `first` opens the first of these."""
    opener = first and first.marks.partition("TIME")[0]
    kind = headers[0].stamp and headers[0].stamp.kind

    def fits(index: int, lead: Lead) -> bool:
        if lead.stamp.kind != kind or (index < headers[0].first and not first):
            return False
        is_wrapped = lead.marks == "TIME" and not pieces[index].join
        if is_wrapped and first and first.marks != lead.marks and not ends_sentence(pieces[index - 1].text):
            return lead.end == len(pieces[index].text)
        in_style = lead.marks.partition("TIME")[0] == opener and _is_in_order(
            lead.stamp, index, headers, is_wrapped=is_wrapped
        )
        return in_style or lead.end == len(pieces[index].text)

    return {
        at: lead for at, lead in free.items() if fits(at, lead) or (_is_bracketed(lead) and not is_chat(headers[0]))
    }


def _times_of_lines(free: Mapping[int, Lead], pieces: Sequence[Piece]) -> dict[int, Lead]:
    """Choose the times that open lines, where no header has one. Without brackets they must be many, and rise."""
    units = {index: lead for index, lead in free.items() if lead.stamp.kind == Kind.ELAPSED}
    alone = {index: lead for index, lead in free.items() if lead.end == len(pieces[index].text)}
    clocks = {index: lead for index, lead in free.items() if lead.stamp.kind == Kind.CLOCK}
    chosen: dict[int, Lead] = {}
    if len(units) >= max(2, len(pieces) / 10):
        chosen = units
    elif len(alone) > 1 and all(after - before > 1 for before, after in pairwise(alone)):
        is_diary = next(iter(alone.values())).stamp.day and len(alone) < len(pieces) / 10
        chosen = {} if is_diary or any(lead.stamp.kind == Kind.NUMBER for lead in free.values()) else alone
    if not (chosen and keep_time([lead.stamp for lead in chosen.values()])):
        chosen = {}
    if clocks and len(clocks) >= len(pieces) / 10 and not units:
        # Clocks that start late are the hours of a day.
        first, seconds = next(iter(clocks)), [lead.stamp.seconds for lead in clocks.values()]
        starts_early = pieces[first].text.startswith("00:") or (seconds[0] < 300 and len(seconds) > 2)
        if starts_early and sum(later < earlier for earlier, later in pairwise(seconds)) <= len(seconds) / 10:
            chosen = chosen | clocks
    return chosen | {index: lead for index, lead in clocks.items() if _is_bracketed(lead)}


def _mark_timed_text(pieces: list[Piece], leads: Mapping[int, Lead], notes: Notes) -> None:
    """Start a chunk at the first time, and make a heading of each "Chapter 2: Pricing" between the timed lines."""
    first = min(leads)
    notes.layout = f"{leads[first].marks} {'/ ' * (not pieces[first].text)}TEXT"
    if len(leads) > 1 and not _is_bracketed(leads[first]):
        pieces[first] = pieces[first]._replace(join=Join.CHUNK)
    chapter = None
    for index, piece in enumerate(pieces):
        is_speech = index in leads or (index - 1 in leads and not pieces[index - 1].text)
        if not is_speech and index + 1 in leads and (title := _CHAPTER.fullmatch(piece.text)):
            chapter, pieces[index] = clean(title[1]), piece._replace(text="")
        elif chapter:
            pieces[index] = piece._replace(heading=chapter)


def _is_in_order(stamp: Stamp, index: int, headers: Sequence[Header], *, is_wrapped: bool) -> bool:
    """Return whether a time falls between those of the headers around it. A wrapped line may open with any."""
    place = bisect_left(headers, index, key=lambda header: header.last)
    before, after = headers[place - 1].stamp if place else None, headers[place].stamp if place < len(headers) else None
    if stamp.day or (before and after and after.seconds < before.seconds):
        return True
    earliest = before.seconds if before else 0
    latest = after.seconds + 5 if after else earliest + LONGEST_TURN
    return earliest <= stamp.seconds and (stamp.seconds <= latest or not (after or is_wrapped))


def _are_hours_and_minutes(headers: Sequence[Header], pieces: Sequence[Piece]) -> bool:
    """Return whether "14:05" is a time of day: as minutes and seconds, the times would leave no room for the words."""
    first, last = (headers[0].stamp, headers[-1].stamp) if headers else (None, None)
    if not (first and last and first.kind == Kind.CLOCK and 6 * 60 <= first.seconds <= last.seconds < 24 * 60):
        return False
    words = sum(piece.text.count(" ") + 1 for piece in pieces[headers[0].last : headers[-1].first])
    return first.end - first.start <= len("14:05") and words > 10 * (last.seconds - first.seconds)


def _as_time_of_day(stamp: Stamp) -> Stamp:
    return stamp._replace(kind=Kind.OF_DAY, seconds=stamp.seconds * 60) if stamp.kind == Kind.CLOCK else stamp


def _joins(headers: Sequence[Header], pieces: Sequence[Piece]) -> list[Join | None]:
    """Return how each turn follows one by the same speaker: as a caption, as a message in a chat, or not known."""
    cuts = [False]
    for before, header in pairwise(headers):
        speech = pieces[header.last].text[header.end :] or pieces[min(header.last + 1, len(pieces) - 1)].text
        goes_on = speech[:1].islower() and not ends_sentence(pieces[header.first - 1].text)
        cuts.append(goes_on and before.name == header.name)
    dated = bool(headers[0].stamp and headers[0].stamp.kind == Kind.OF_DAY)
    if sum(cuts) > len(headers) / 5 and not dated:
        return [Join.SPACE] * len(headers)
    if not is_chat(headers[0]):
        return [None] * len(headers)
    stamps = [header.stamp for header in headers if header.stamp]
    near = (one.day == other.day and other.seconds - one.seconds < CHAT_PAUSE for one, other in pairwise(stamps))
    return [Join.CHUNK, *(Join.LINE if is_near else Join.CHUNK for is_near in near)]


def _blank_column_names(index: int, pieces: list[Piece]) -> None:
    keys = {key_of(cell) for cell in _CELL_BORDER.split(pieces[index].text[:200])} if index >= 0 else set()
    if len(keys) > 1 and not keys.isdisjoint((*TEXT_KEYS, *SPEAKER_KEYS)):
        pieces[index] = pieces[index]._replace(text="")
