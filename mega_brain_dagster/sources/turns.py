"""Turns: the way from a file's pieces to the speaker and time of each, with their labels and stamps taken out."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain, groupby, pairwise
from operator import attrgetter

from mega_brain_dagster.core.text import fold
from mega_brain_dagster.sources.cast import Cast, declared_in
from mega_brain_dagster.sources.columns import with_tables_as_turns
from mega_brain_dagster.sources.doubts import Change, check_speakers, without_run_on_turns
from mega_brain_dagster.sources.fields import Fields, first
from mega_brain_dagster.sources.headers import (
    Header,
    chapter_lines,
    is_document,
    lead_of,
    timed_headers,
    timed_lines,
    untimed_headers,
)
from mega_brain_dagster.sources.labels import LONGEST_LABEL, WORDS, Likeness, is_handle, is_title, read_label
from mega_brain_dagster.sources.notes import Declared, Notes
from mega_brain_dagster.sources.notices import is_notice, without_placeholder
from mega_brain_dagster.sources.pieces import UNNAMED, Join, Piece, ends_sentence
from mega_brain_dagster.sources.readings import Readings
from mega_brain_dagster.sources.speakers import infer_speakers, is_chat
from mega_brain_dagster.sources.stamps import Turn, are_timed, take_headers
from mega_brain_dagster.sources.times import CLOCK, HINT, Kind, Stamp, find_stamp, keep_time, parse_seconds

_STAMP = re.compile(rf"\[(?:([A-Za-zÀ-ÿ]{{1,20}}) )?\\?({CLOCK})\]")
_SECTION_MARK = re.compile(rf"\w{{1,20}}: ?\[{CLOCK}\](?: ?\S{{1,3}} ?\[{CLOCK}\])?")
_LABEL_IN_LINE = re.compile(
    r"(?:(?<!\b[A-Z][a-z])(?<!\b[A-Z])(?<!Mrs|Sra|Dra|Hon|rof)\. +|[?!…] +|  )"
    r"((?:(?:Sra?|Dra?|Mrs?|Ms|Hon|Prof)\. )?[A-ZÀ-Þ][^.?!:]{0,60})$"
)
_CHANGE_OF_SPEAKER = re.compile(r"(?:^|(?<=\s))(?:-? ?>>++|\[SPEAKER_TURN\])\s*+")
_HEADING = attrgetter("heading")
_NO_SPEAKERS = "This looks like a transcript, but no speakers were found, so its quotes carry no name."
_HEAD = 20
"""The pieces in which a document may name its speaker."""
_LONG_PAUSE = 30
_SILENCE = 4
"""Seconds."""
_SLOW_SPEECH = 2
"""Words in a second."""
_LONGEST_CAPTION = 60


def find_turns(given: Iterable[Piece], notes: Notes, fields: Fields | None = None) -> Iterator[Piece]:
    """Yield the pieces with their speakers and times, and without the labels and stamps that gave these.

    `fields` are what the file declares, as in its front matter. A speaker goes on until the next label, heading or
    doubt.
    """
    pieces = [
        piece._replace(text=piece.text.replace("\xa0", " ")) if "\xa0" in piece.text else piece
        for piece in given
        if piece.text or piece.join >= Join.PARAGRAPH
    ]
    pieces = _headings_as_lines(with_tables_as_turns(pieces, notes))
    declared = declared_in(fields or {})
    is_plain_document = is_document(pieces) and not Cast(pieces[:_HEAD], declared, notes.settled).names
    if is_plain_document and not any("]" in piece.text and _STAMP.search(piece.text) for piece in pieces):
        return iter(pieces)
    pieces = _without_echoes(_split_at_labels(_split_at_changes(pieces)))
    timed = timed_lines(pieces)
    chapters = chapter_lines(pieces, timed)
    timed = [index for index in timed if index not in chapters]
    leads = {index: lead for index in timed if (lead := lead_of(pieces[index].text))}
    cast = Cast(pieces, declared, notes.settled)
    headers = chain(timed_headers(pieces, timed, leads), untimed_headers(pieces))
    readings = Readings(pieces, headers, leads, cast)
    found = infer_speakers(readings)
    named = bool(found.turns) or any(piece.speaker for piece in pieces)
    title = str(first(fields or {}, ("title", "titulo")) or "")
    changes = check_speakers(pieces, found, cast, notes, title) if named or cast.speakers else {}
    changes |= dict.fromkeys(_unnamed_captions(pieces, found.turns), Change(UNNAMED))
    for index in cast.lines:
        pieces[index] = pieces[index]._replace(join=max(pieces[index].join, Join.LINE))
    is_transcript = not named and (are_timed(pieces, timed) or readings.look_like_turns())
    turns = take_headers(pieces, found.turns, leads, notes)
    if found.shape:
        notes.layout = (
            found.shape.template if found.shape.kind else (notes.layout or "TEXT").replace("TEXT", found.shape.template)
        )
    times = sum(piece.start_seconds is not None for piece in pieces)
    if not (named or any(change.speaker for change in changes.values())):
        if is_transcript or times >= max(4, len(pieces) / 4):
            notes.doubt(None, None, _NO_SPEAKERS)
        if not (times or any("]" in piece.text for piece in pieces)):
            return iter(pieces)
    if named or times:
        _blank_notices(pieces, turns, notes, is_chat=bool(found.turns) and is_chat(found.turns[0]))
        _blank_title(pieces, cast, min(turns, default=0), notes)
    spoken = _follow(pieces, turns, changes, chapters, notes.settled)
    names = {turn.name for turn in turns.values() if turn.name}
    return without_run_on_turns(spoken, names, notes) if names else spoken


def _split_at_changes(pieces: list[Piece]) -> list[Piece]:
    """Cut each line at its marks of a new speaker. Without times, ">>" is more likely an arrow or a quotation."""
    marked = [
        piece
        for piece in pieces
        if (">" in piece.text and ">>" in piece.text) or ("_" in piece.text and "_TURN]" in piece.text)
    ]
    if not marked:
        return pieces
    are_timed = any(piece.start_seconds is not None or lead_of(piece.text) for piece in pieces[:20])
    opening = sum(piece.text.startswith(">> ") and piece.join != Join.SPACE for piece in marked)
    if not (are_timed or opening > len(pieces) / 5):
        return pieces
    parts = []
    for piece in pieces:
        first, *others = _CHANGE_OF_SPEAKER.split(piece.text)
        if (
            others
            and first[-1:] == " "
            and first.count(" ") < 5
            and (is_title(first) or is_handle(first.strip()))
            and not lead_of(first)
        ):
            # In "Ana Reis >> text" the mark ends a label.
            first, others = piece.text, []
        if first or not others:
            parts.append(piece._replace(text=first))
        else:
            parts.append(piece._replace(text=others.pop(0), speaker=piece.speaker or UNNAMED))
        parts += [piece._replace(text=text, join=Join.SPACE, speaker=UNNAMED) for text in others]
    return parts


def _split_at_labels(pieces: list[Piece]) -> list[Piece]:
    """Cut each line before the labels inside it, as PDF extractors and some recorders run turns together.

    A label that stands once must be a full name, since a given name alone is more likely someone who is quoted.
    """
    inner = {
        index: labels
        for index, piece in enumerate(pieces)
        if (colon := piece.text.rfind(":")) > 0 and (colon > 30 or not _is_one_label(piece.text[:colon]))
        if not piece.speaker and (labels := list(_labels_inside(piece.text)))
    }
    if not inner:
        return pieces
    names = Counter(read_label(match[1]).name for labels in inner.values() for match in labels)
    starts = {name[:3] for name in names}
    opening = {
        read_label(piece.text[:colon]).name
        for piece in pieces
        if piece.text[:3] in starts and (colon := piece.text.find(":", 0, 60)) > 0
    }

    def is_cut(match: re.Match[str]) -> bool:
        name, likeness = read_label(match[1])
        recurs = names[name] > 1 or name in opening
        if likeness == Likeness.PLACEHOLDER or (likeness == Likeness.PERSON and (" " in name or len(pieces) < 3)):
            return True
        return (
            recurs
            and name.count(" ") < 4
            and (
                likeness >= Likeness.NAME_SHAPED
                or (names[name] > 1 and likeness > 0 and len(inner) < 3 and " " not in name)
            )
        )

    parts = []
    for index, piece in enumerate(pieces):
        if cuts := [match.start(1) for match in inner.get(index, ()) if is_cut(match)]:
            for start, end in pairwise([0, *cuts, len(piece.text)]):
                parts.append(
                    piece._replace(text=piece.text[start:end].strip(), join=Join.SPACE if start else piece.join)
                )
        else:
            parts.append(piece)
    return parts


@lru_cache(maxsize=1024)
def _is_one_label(text: str) -> bool:
    return set(".?!…:").isdisjoint(text)


def _labels_inside(text: str) -> Iterator[re.Match[str]]:
    colon = 0
    while (colon := text.find(":", colon + 1)) > 0:
        if text[colon + 1 : colon + 2] in " " and (match := _LABEL_IN_LINE.search(text, max(0, colon - 70), colon)):
            yield match


def _headings_as_lines(pieces: list[Piece]) -> list[Piece]:
    """Make a line of each heading that is a turn's header: one with a time, or a name that takes turns."""
    paths = [heading.split(" > ") for heading, _ in groupby(map(_HEADING, pieces)) if heading]
    stamps = {
        title: stamp
        for title in dict.fromkeys(chain.from_iterable(paths))
        if HINT.search(title) and (stamp := find_stamp(title, LONGEST_LABEL)) and stamp.kind != Kind.NUMBER
    }
    rests = [_rest_of(title, stamp) for title, stamp in stamps.items()]
    are_headers = (
        len(rests) > 1
        and keep_time(list(stamps.values()))
        and (
            2 * len(set(rests)) <= len(rests)
            or all(not rest or read_label(rest).likeness >= Likeness.NAME_SHAPED for rest in rests)
        )
    )
    titles, names = set(stamps) if are_headers else set(), _speaker_headings(paths)
    if not titles and not names:
        return pieces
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


def _rest_of(title: str, stamp: Stamp) -> str:
    return (title[: stamp.start] + title[stamp.end :]).strip(" [](){}-–—|•·:,@")


def _speaker_headings(paths: Sequence[list[str]]) -> set[str]:
    """Return the names of people whose headings take turns under one parent, or under times."""
    if len(paths) - len({path[-1] for path in paths}) < 2:
        return set()
    parents = [tuple(title for title in path[:-1] if not HINT.search(title)) for path in paths]
    [(parent, _)] = Counter(parents).most_common(1)
    names = [path[-1] for path, above in zip(paths, parents, strict=True) if above == parent]
    if len(names) < max(4, 2 * len(set(names))):
        return set()
    is_name = (read_label(name).likeness >= Likeness.NAME_SHAPED or fold(name) in WORDS["pronouns"] for name in names)
    return set(names) if sum(is_name) >= 0.9 * len(names) else set()


def _without_echoes(pieces: list[Piece]) -> list[Piece]:
    """Drop the second form of each time that a page gives twice: as "1:03", and in words for screen readers."""
    short = (index for index, piece in enumerate(pieces) if len(piece.text) < 45 and piece.text[:1].isdigit())
    alone = {at: lead.stamp for at in short if (lead := lead_of(pieces[at].text)) and lead.end == len(pieces[at].text)}
    echoes = {
        index
        for index, stamp in alone.items()
        for other in (alone.get(index - 1), alone.get(index + 1))
        if stamp.kind == Kind.ELAPSED and other and other.kind == Kind.CLOCK and other.seconds == stamp.seconds
    }
    return [piece for index, piece in enumerate(pieces) if index not in echoes] if echoes else pieces


def _blank_notices(pieces: list[Piece], turns: dict[int, Turn], notes: Notes, *, is_chat: bool) -> None:
    """Blank what the recorder added. A turn whose label is part of a notice is taken out of `turns`."""
    speakers = {turn.name for turn in turns.values()}
    for index, piece in enumerate(pieces):
        turn = turns.get(index)
        start = turn.end if turn else 0
        if is_chat and (said := without_placeholder(piece.text[start:])) != piece.text[start:]:
            notes.leave_out("notices", piece.text[start + len(said) :])
            pieces[index] = piece._replace(text=piece.text[:start] + said)
        elif (
            (not turn or turn.name.isupper())
            and piece.start_seconds is None
            and is_notice(piece.text, speakers)
            and _stands_alone(index, pieces)
        ):
            notes.leave_out("notices", piece.text)
            pieces[index] = piece._replace(text="")
            turns.pop(index, None)


def _stands_alone(index: int, pieces: Sequence[Piece]) -> bool:
    """Return whether a line is no part of a wrapped sentence."""
    below = pieces[index + 1] if index + 1 < len(pieces) else None
    return not pieces[index].text[:1].islower() and not (
        below and below.join == Join.SPACE and below.text[:1].islower()
    )


def _blank_title(pieces: list[Piece], cast: Cast, first_turn: int, notes: Notes) -> None:
    """Blank the line above the list of participants that opens a transcript. It is the title, and nobody's words."""
    if {1, 2} <= cast.lines and 0 not in cast.lines and first_turn > 2 and not ends_sentence(pieces[0].text):
        notes.leave_out("title", pieces[0].text)
        pieces[0] = pieces[0]._replace(text="")


def _unnamed_captions(pieces: Sequence[Piece], headers: Sequence[Header]) -> Iterator[int]:
    """Yield the captions without a name that may be someone else's, in a file that names most.

    These are the ones that open a sentence between two speakers, or after a silence.
    """
    if not pieces or pieces[0].start_seconds is None or pieces[-1].start_seconds is None:
        return
    turns = {header.last: header for header in headers}
    cues = [0, *(at for at, (one, other) in enumerate(pairwise(pieces), 1) if one.start_seconds != other.start_seconds)]
    named = [index for index, piece in enumerate(pieces) if index in turns or piece.speaker]
    names = [turns[index].name if index in turns else pieces[index].speaker for index in named]
    bare = [(before, at) for before, at in pairwise(cues) if at not in turns and pieces[at].speaker is None]
    repeats = len(bare) < len(cues) / 4 and sum(one == other for one, other in pairwise(names)) > len(names) / 4
    for before, index in bare if named and (len(bare) <= len(cues) / 2 or not turns) else ():
        place = bisect_left(named, index)
        spoken = sum(piece.text.count(" ") + 1 for piece in pieces[before:index]) / _SLOW_SPEECH
        silence = (pieces[index].start_seconds or 0) - (pieces[before].start_seconds or 0) - spoken
        is_between = repeats and bool(turns) and len(set(names[max(0, place - 1) : place + 1])) > 1
        if silence > _SILENCE or (is_between and not pieces[index].text[:1].islower()):
            yield index


def _follow(
    pieces: Sequence[Piece],
    turns: Mapping[int, Turn],
    changes: Mapping[int, Change],
    chapters: set[int],
    settled: Declared,
) -> Iterator[Piece]:
    """Yield each piece with the speaker and time that hold there. The last time of all ends with its section."""
    speaker: str | None = None
    now: float | None = None
    heading, before = None, ""
    last_time = next((at for at in range(len(pieces))[::-1] if pieces[at].start_seconds is not None), -1)
    for index, piece in enumerate(pieces):
        text, join, line, section, given, seconds, page = piece
        if section != heading:
            speaker, heading, now = None, section, now if index <= last_time else None
        if turn := turns.get(index):
            text, speaker = text[turn.end :].lstrip(), turn.name
            join = _join_after_label(piece, before) if turn.join is None else turn.join
        elif given == UNNAMED:
            speaker, join = (changes[index].speaker or None if index in changes else None), Join.CHUNK
        elif change := changes.get(index):
            text, join = text[change.end :], join if (change.speaker or None) == speaker else Join.CHUNK
            speaker = change.speaker or None
        elif seconds is not None and join == Join.LINE:
            join = Join.SPACE
        speaker = settled.person(given) if given else speaker
        if seconds is not None:
            paused = now is not None and seconds - now > (_LONG_PAUSE if ends_sentence(before) else 3 * _LONG_PAUSE)
            join, now = Join.CHUNK if paused else join, seconds
        before = text or before
        if "]" not in text or index in chapters:
            yield Piece(text, join, line, heading, speaker, now, page)
            continue
        for part, stamp in _timed_parts(text, in_talk=bool(turns)):
            now = now if stamp is None else stamp
            yield Piece(part, join, line, heading, speaker, now, page)
            join = Join.SPACE


def _join_after_label(piece: Piece, before: str) -> Join:
    """Return how a labelled piece follows: as a new chunk, unless the label only repeats on each short caption."""
    if piece.join >= Join.ITEM:
        return Join.CHUNK
    is_caption = piece.start_seconds is not None or len(before) < _LONGEST_CAPTION or not ends_sentence(before)
    return Join.SPACE if is_caption else Join.CHUNK


def _timed_parts(text: str, *, in_talk: bool) -> Iterator[tuple[str, float | None]]:
    """Cut a text at each stamp inside it, and yield the parts with their times."""
    if in_talk and _SECTION_MARK.fullmatch(text):
        # "Break: [12:34]" is nobody's words.
        yield "", parse_seconds(_STAMP.findall(text)[-1][1])
        return
    start, seconds = 0, None
    for stamp in _STAMP.finditer(text):
        # Of "[inaudible 12:34]" the word stays, since it marks a gap in the quote.
        said = text[start : stamp.start()] + (f"[{stamp[1]}]" if stamp[1] else "")
        start = stamp.end()
        while text[start : start + 1] in (",", ".", "?", "!", ";") and start < stamp.end() + 3:
            said, start = said.rstrip() + text[start], start + 1
        yield said, seconds
        seconds = parse_seconds(stamp[2])
    yield text[start:], seconds
