"""Apply the layout that `headers` infers: take each header out of the text, and keep its name and time."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from itertools import chain, groupby, pairwise
from operator import attrgetter
from typing import NamedTuple

from mega_brain_dagster.core.text import fold
from mega_brain_dagster.sources.fields import SPEAKER_KEYS, TEXT_KEYS, key_of
from mega_brain_dagster.sources.headers import (
    LONGEST_TURN,
    Header,
    Headers,
    Lead,
    hinted_lines,
    infer_headers,
    is_initials,
    keep_time,
    lead_of,
    leading_stamps,
)
from mega_brain_dagster.sources.label_words import PRONOUNS
from mega_brain_dagster.sources.labels import LONGEST_LABEL, Likeness, read_label
from mega_brain_dagster.sources.notes import Notes
from mega_brain_dagster.sources.openings import Layout, Opening
from mega_brain_dagster.sources.pieces import Join, Piece, clean, ends_sentence
from mega_brain_dagster.sources.stamps import HINT, Kind, Stamp, elapsed, find_stamp, is_time_of_day
from mega_brain_dagster.sources.turn_tables import with_tables_as_turns

_HEADING = attrgetter("heading")
_CHAPTER = re.compile(r"(?:Chapter|Capítulo) \d{1,3}: (.+)")
_CELL_BORDER = re.compile(r" \| |\t|\s\s")
CHAT_PAUSE = 300
"""Seconds. Messages of one sender that follow sooner are one turn."""


class Laid(NamedTuple):
    pieces: list[Piece]
    turns: dict[int, Opening]
    """By the position of their piece."""
    is_chat: bool = False
    has_times: bool = False
    """Many lines have a rising time near their start, in no layout that was understood."""


def apply_layout(pieces: list[Piece], notes: Notes) -> Laid:
    pieces = with_tables_as_turns(pieces, notes)
    lowered = _headings_as_lines(pieces)
    laid = _lay(lowered, notes) if lowered else None
    if laid and (notes.layout or any(piece.speaker for piece in laid.pieces)):
        return laid
    return _lay(pieces, notes)


def _lay(pieces: list[Piece], notes: Notes) -> Laid:
    hinted = hinted_lines(pieces)
    leads = leading_stamps(pieces, hinted)
    if echoes := _echoes(pieces, leads):
        return _lay([piece for index, piece in enumerate(pieces) if index not in echoes], notes)
    if headers := infer_headers(pieces, hinted, leads):
        notes.layout = headers.shape.template
        return _with_headers(list(pieces), headers, leads, notes)
    return Laid(_with_times(pieces, leads, notes), {}, has_times=_has_times(pieces, hinted))


def _has_times(pieces: Sequence[Piece], hinted: Sequence[int]) -> bool:
    if len(hinted) < max(4, len(pieces) / 4):
        return False
    found = (find_stamp(pieces[index].text, LONGEST_LABEL) for index in hinted[:100])
    stamps = [stamp for stamp in found if stamp and stamp.kind != Kind.NUMBER]
    return len(stamps) >= max(4, 0.8 * len(hinted[:100])) and keep_time(stamps)


def _echoes(pieces: list[Piece], leads: dict[int, Lead]) -> set[int]:
    """Pages give each time twice, as "1:03" and, for screen readers, as "1 minute, 3 seconds"."""
    alone = {index: lead.stamp for index, lead in leads.items() if lead.end == len(pieces[index].text)}
    return {
        index
        for index, stamp in alone.items()
        for other in (alone.get(index - 1), alone.get(index + 1))
        if stamp.kind == Kind.ELAPSED and other and other.kind == Kind.CLOCK and other.seconds == stamp.seconds
    }


def _with_times(pieces: list[Piece], leads: dict[int, Lead], notes: Notes) -> list[Piece]:
    """The pieces of a file whose lines open with a time and no name. Plain clocks are left to `turns`."""
    untimed = {index: lead for index, lead in leads.items() if pieces[index].start_seconds is None}
    kinds = Counter(lead.stamp.kind for lead in untimed.values())
    alone = [index for index, lead in untimed.items() if lead.end == len(pieces[index].text)]
    if kinds[Kind.ELAPSED] >= max(2, len(pieces) / 10):
        chosen = [index for index, lead in untimed.items() if lead.stamp.kind == Kind.ELAPSED]
    elif len(alone) > 1 and not kinds[Kind.NUMBER] and all(after - before > 1 for before, after in pairwise(alone)):
        chosen = alone
    else:
        return pieces
    stamps = [leads[index].stamp for index in chosen]
    if not keep_time(stamps) or (stamps[0].day and chosen == alone and len(stamps) < len(pieces) / 10):
        return pieces
    notes.layout = f"{leads[chosen[0]].marks} {'/ ' * (chosen == alone)}TEXT"
    pieces = list(pieces)
    for index, seconds in zip(chosen, elapsed(stamps), strict=True):
        pieces[index] = pieces[index]._replace(text=pieces[index].text[leads[index].end :], start_seconds=seconds)
    pieces[chosen[0]] = pieces[chosen[0]]._replace(join=Join.CHUNK)
    return _with_chapters(pieces, set(chosen))


def _with_chapters(pieces: list[Piece], timed: set[int]) -> list[Piece]:
    """A video's page puts "Chapter 2: Pricing" between the timed lines."""
    chapter = None
    for index, piece in enumerate(pieces):
        is_speech = index in timed or (index - 1 in timed and not pieces[index - 1].text)
        if not is_speech and index + 1 in timed and (title := _CHAPTER.fullmatch(piece.text)):
            chapter, pieces[index] = clean(title[1]), piece._replace(text="")
        elif chapter:
            pieces[index] = piece._replace(heading=chapter)
    return pieces


def _with_headers(pieces: list[Piece], headers: Headers, leads: dict[int, Lead], notes: Notes) -> Laid:
    found, kind = headers.found, headers.shape.kind
    if _are_hours_and_minutes(found, pieces):
        found = [header._replace(stamp=header.stamp and _as_time_of_day(header.stamp)) for header in found]
        leads = {index: lead._replace(stamp=_as_time_of_day(lead.stamp)) for index, lead in leads.items()}
        kind = Kind.OF_DAY
    is_chat = bool(found[0].stamp and is_time_of_day(found[0].stamp))
    joins = _joins(found, pieces, is_chat=is_chat)
    taken = {index for header in found for index in (header.first, header.last)}
    for header in found:
        _clear_around(header, pieces, taken)
    _clear_column_names(found[0].first - 1, pieces)
    opener = leads[found[0].first].marks.partition("TIME")[0] if found[0].first in leads else None
    nameless = {
        index: lead
        for index, lead in leads.items()
        if index not in taken
        and pieces[index].text
        and lead.stamp.kind == kind
        and (index > found[0].first or opener is not None)
        if lead.end == len(pieces[index].text)
        or (
            lead.marks.partition("TIME")[0] == opener
            and _is_in_order(lead.stamp, index, found, is_wrapped=lead.marks == "TIME" and not pieces[index].join)
        )
    }
    stamps = {header.last: header.stamp for header in found if header.stamp}
    stamps = dict(
        sorted((stamps | {index: lead.stamp for index, lead in nameless.items() if not lead.stamp.day}).items())
    )
    times = dict(zip(stamps, elapsed(list(stamps.values())), strict=True)) if stamps else {}
    for index, lead in nameless.items():
        text = pieces[index].text[lead.end :]
        if lead.stamp.day:
            # A dated line of a chat that no one sent is the program's: "Ana added Rui".
            notes.leave_out("notices", text)
        pieces[index] = pieces[index]._replace(text="" if lead.stamp.day else text, start_seconds=times.get(index))
    turns = {}
    for header, join in zip(found, joins, strict=True):
        piece = pieces[header.last]
        if header.first != header.last:
            pieces[header.first] = pieces[header.first]._replace(text="")
        if header.last in leads or header.first != header.last:
            pieces[header.last] = piece._replace(start_seconds=times.get(header.last))
        if join is not None and header.end == len(piece.text) and header.last + 1 < len(pieces):
            pieces[header.last + 1] = pieces[header.last + 1]._replace(join=join)
        turns[header.last] = Opening(header.label, Layout.TIMED, header.end, times.get(header.last), join)
    return Laid(pieces, turns, is_chat)


def _is_in_order(stamp: Stamp, index: int, headers: Sequence[Header], *, is_wrapped: bool) -> bool:
    """Whether a time falls between those of the headers around it. A wrapped line of speech may open with any."""
    place = bisect_left(headers, index, key=lambda header: header.last)
    before, after = headers[place - 1].stamp if place else None, headers[place].stamp if place < len(headers) else None
    if stamp.day or (before and after and after.seconds < before.seconds):
        return True
    earliest = before.seconds if before else 0
    latest = after.seconds + 5 if after else earliest + LONGEST_TURN
    return earliest <= stamp.seconds and (stamp.seconds <= latest or not (after or is_wrapped))


def _are_hours_and_minutes(headers: Sequence[Header], pieces: Sequence[Piece]) -> bool:
    """Whether "14:05" is a time of day: as minutes and seconds, the times would leave no room for the words."""
    first, last = headers[0].stamp, headers[-1].stamp
    if not (first and last and first.kind == Kind.CLOCK and 6 * 60 <= first.seconds <= last.seconds < 24 * 60):
        return False
    words = sum(piece.text.count(" ") + 1 for piece in pieces[headers[0].last : headers[-1].first])
    return first.end - first.start <= len("14:05") and words > 10 * (last.seconds - first.seconds)


def _as_time_of_day(stamp: Stamp) -> Stamp:
    return stamp._replace(kind=Kind.OF_DAY, seconds=stamp.seconds * 60) if stamp.kind == Kind.CLOCK else stamp


def _joins(headers: Sequence[Header], pieces: Sequence[Piece], *, is_chat: bool) -> list[Join | None]:
    """Where headers often cut a sentence, they are those of captions. In a chat, messages in a row are one turn."""
    cuts = [False]
    for before, header in pairwise(headers):
        speech = pieces[header.last].text[header.end :] or pieces[min(header.last + 1, len(pieces) - 1)].text
        goes_on = speech[:1].islower() and not ends_sentence(pieces[header.first - 1].text)
        cuts.append(goes_on and before.label.name == header.label.name)
    dated = bool(headers[0].stamp and headers[0].stamp.kind == Kind.OF_DAY)
    if sum(cuts) > len(headers) / 5 and not dated:
        return [Join.SPACE] * len(headers)
    if not is_chat:
        return [None] * len(headers)
    stamps = [header.stamp for header in headers if header.stamp]
    near = (one.day == other.day and other.seconds - one.seconds < CHAT_PAUSE for one, other in pairwise(stamps))
    return [Join.CHUNK, *(Join.LINE if is_near else Join.CHUNK for is_near in near)]


def _clear_around(header: Header, pieces: list[Piece], taken: set[int]) -> None:
    """Pages repeat parts of a header above it: the name, the time, and the initials in an avatar."""
    for index in range(header.first - 1, max(-1, header.first - 5), -1):
        text = clean(pieces[index].text[:LONGEST_LABEL])
        is_avatar = is_initials(text, header.label.name)
        lead = lead_of(text) if header.stamp else None
        is_time = lead and header.stamp and lead.end == len(text) and abs(lead.stamp.seconds - header.stamp.seconds) < 2
        if index in taken or not (is_avatar or is_time or text == header.label.name):
            return
        pieces[index] = pieces[index]._replace(text="", join=Join.SPACE)


def _clear_column_names(index: int, pieces: list[Piece]) -> None:
    keys = {key_of(cell) for cell in _CELL_BORDER.split(pieces[index].text[:200])} if index >= 0 else set()
    if len(keys) > 1 and not keys.isdisjoint((*TEXT_KEYS, *SPEAKER_KEYS)):
        pieces[index] = pieces[index]._replace(text="")


def _headings_as_lines(pieces: Sequence[Piece]) -> list[Piece] | None:
    """The pieces with each heading that is a turn's header as a line of its own; None if there are none."""
    paths = [heading.split(" > ") for heading, _ in groupby(map(_HEADING, pieces)) if heading]
    titles = {title for title in set(chain.from_iterable(paths)) if HINT.search(title) and _is_header(title)}
    names = _speaker_headings(paths)
    if len(titles) < 2 and not names:
        return None
    lowered: list[Piece] = []
    above: list[str] = []
    for heading, section in groupby(pieces, key=lambda piece: piece.heading):
        path, body = heading.split(" > ") if heading else [], list(section)
        rest = " > ".join(title for title in path if title not in titles and title not in names) or None
        for level, title in enumerate(path):
            if path[: level + 1] != above[: level + 1] and (title in titles or title in names):
                text, speaker = (title, None) if title in titles else ("", read_label(title).name)
                lowered.append(Piece(text, Join.CHUNK, body[0].line, rest, speaker, page=body[0].page))
        lowered += [piece._replace(heading=rest) for piece in body]
        above = path
    return lowered


def _is_header(title: str) -> bool:
    stamp = find_stamp(title, LONGEST_LABEL)
    return stamp is not None and stamp.kind != Kind.NUMBER


def _speaker_headings(paths: Sequence[list[str]]) -> set[str]:
    """The names of people whose headings take turns under one parent, or under times."""
    if len(paths) - len({path[-1] for path in paths}) < 2:
        return set()
    parents = [tuple(title for title in path[:-1] if not HINT.search(title)) for path in paths]
    [(parent, _)] = Counter(parents).most_common(1)
    names = [path[-1] for path, above in zip(paths, parents, strict=True) if above == parent]
    if len(names) < max(4, 2 * len(set(names))):
        return set()
    is_name = (read_label(name).likeness >= Likeness.NAME_SHAPED or fold(name) in PRONOUNS for name in names)
    return set(names) if sum(is_name) >= 0.9 * len(names) else set()
