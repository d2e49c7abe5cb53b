"""Speaker labels and timestamps in running text become the speaker and time of each piece."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise

from mega_brain_dagster.sources.cast import choose_speakers
from mega_brain_dagster.sources.headers import lead_of
from mega_brain_dagster.sources.label_words import PARTICLES
from mega_brain_dagster.sources.labels import Likeness, read_label
from mega_brain_dagster.sources.layout import apply_layout
from mega_brain_dagster.sources.notes import Notes
from mega_brain_dagster.sources.notices import is_notice, opens_notes, without_placeholder
from mega_brain_dagster.sources.openings import TEMPLATES, Opening, find_opening, leading_time
from mega_brain_dagster.sources.pieces import UNNAMED, Join, Piece, ends_sentence
from mega_brain_dagster.sources.times import CLOCK, parse_seconds

_STAMP = re.compile(rf"\[(?:([A-Za-zÀ-ÿ]{{1,20}}) )?\\?({CLOCK})\]")
_SECTION_MARK = re.compile(rf"\w{{1,20}}: ?\[{CLOCK}\](?: ?\S{{1,3}} ?\[{CLOCK}\])?")
_COLON = re.compile(r":(?: [^a-zà-ÿ]|$)")
_LABEL_AFTER_SENTENCE = re.compile(r"[.?!…] ((?:(?:Sra?|Dra?|Mrs?|Ms)\. )?[A-ZÀ-Þ][^.?!:]{1,60})$")
_LABEL_IN_RUN = re.compile(
    r"(?:^|[.?!…] +|  )((?:(?:Sra?|Dra?|Mrs?|Ms|Hon|Prof)\. )?[A-ZÀ-Þ][\w'’-]{0,30}"
    rf"(?: (?:(?:{'|'.join(sorted(PARTICLES))}) )?[A-ZÀ-Þ\d][\w'’-]{{0,30}}){{0,3}}): "
)
_CHANGE_OF_SPEAKER = re.compile(r"(?:^|(?<=\s))(?:-? ?>>++|\[SPEAKER_TURN\])\s*+")
_NO_SPEAKERS = (
    "This looks like a transcript, but no speakers were found, so its quotes carry no name. "
    'If it should have some, export it with names, or start each turn with "Name:".'
)
_LONG_PAUSE = 30
_LONGEST_TITLE = 30
_LONGEST_CAPTION = 60


def find_turns(given: Iterable[Piece], notes: Notes) -> Iterator[Piece]:
    """The pieces without their headers, labels and times. A speaker goes on until the next label or heading."""
    pieces = [
        piece._replace(text=piece.text.replace("\xa0", " ")) if "\xa0" in piece.text else piece
        for piece in given
        if piece.text or piece.join >= Join.PARAGRAPH
    ]
    pieces = _split_runs_of_turns(pieces)
    pieces, turns, is_chat, has_times = apply_layout(pieces, notes)
    if is_chat:
        # A message may quote anyone, and name any hour.
        return _follow(_without_notices(pieces, turns, notes, is_chat=True), turns, set())
    pieces, timed = _take_leading_times(pieces, turns)
    openings = _beside_headers(_openings(pieces, timed, turns), turns, pieces)
    turns = choose_speakers(pieces, openings | turns) | turns if openings else turns
    if turns and "NAME" not in (notes.layout or ""):
        [(layout, _)] = Counter(turn.layout for turn in turns.values()).most_common(1)
        notes.layout = (notes.layout or "TEXT").replace("TEXT", TEMPLATES[layout])
    times = sum(piece.start_seconds is not None for piece in pieces)
    named = bool(turns) or any(piece.speaker for piece in pieces)
    if not named and (has_times or times >= max(4, len(pieces) / 4) or _labels_take_turns(pieces, openings)):
        notes.warnings.append(_NO_SPEAKERS)
    if not (named or times):
        return _follow(pieces, {}, set()) if any("]" in piece.text for piece in pieces) else iter(pieces)
    pieces = _without_notices(pieces, turns, notes, is_chat=False)
    for index in _nobodys(pieces, turns):
        pieces[index] = pieces[index]._replace(speaker=UNNAMED)
    names = {turn.label.name for turn in turns.values()} | _names_inside_lines(pieces, turns) if turns else set()
    return _follow(pieces, turns, names)


def _split_runs_of_turns(pieces: list[Piece]) -> list[Piece]:
    """Cut a line at each mark of a new speaker, and at each label where a whole dialogue stands on one line."""
    marks = {
        index
        for index, piece in enumerate(pieces)
        if (">" in piece.text and ">>" in piece.text) or ("_" in piece.text and "_TURN]" in piece.text)
    }
    if marks and _marks_are_turns(marks, pieces):
        pieces = [
            part
            for index, piece in enumerate(pieces)
            for part in (_split_at_marks(piece) if index in marks else [piece])
        ]
    runs = {
        index: parts
        for index, piece in enumerate(pieces)
        if piece.text.find(":") < piece.text.rfind(":") and not piece.speaker and (parts := _split_at_labels(piece))
    }
    return [part for index, piece in enumerate(pieces) for part in runs.get(index, [piece])] if runs else pieces


def _marks_are_turns(marks: set[int], pieces: Sequence[Piece]) -> bool:
    """Without times, a ">>" is more likely an arrow, or an e-mail's quotation."""
    if any(piece.start_seconds is not None or lead_of(piece.text) for piece in pieces[:20]):
        return True
    return sum(pieces[at].text.startswith(">> ") and pieces[at].join != Join.SPACE for at in marks) > len(pieces) / 5


def _split_at_marks(piece: Piece) -> list[Piece]:
    first, *others = _CHANGE_OF_SPEAKER.split(piece.text)
    parts = [piece._replace(text=first)] if first or not others else []
    for text in others:
        speaker = UNNAMED if parts else piece.speaker or UNNAMED
        parts.append(piece._replace(text=text, join=Join.SPACE if parts else piece.join, speaker=speaker))
    return parts


def _split_at_labels(piece: Piece) -> list[Piece]:
    """None unless the line opens with a label, and a few labels take turns in it."""
    if piece.text.count(": ") < 3 or not _LABEL_IN_RUN.match(piece.text):
        return []
    labels = list(_LABEL_IN_RUN.finditer(piece.text))
    names = [label[1] for label in labels]
    least = Likeness.ANYTHING if len(names) >= 3 * len(set(names)) else Likeness.NAME_SHAPED
    plausible = all(read_label(name).likeness >= least for name, count in Counter(names).items() if count > 1)
    if len(names) < 3 or not 1 < len(set(names)) <= (len(names) + 1) / 2 or not plausible:
        return []
    cuts = [label.start(1) for label in labels if label.start(1)]
    texts = [piece.text[start:end].strip() for start, end in pairwise([0, *cuts, len(piece.text)])]
    return [piece._replace(text=text, join=Join.LINE if at else piece.join) for at, text in enumerate(texts)]


def _openings(pieces: Sequence[Piece], timed: set[int], headers: Mapping[int, Opening]) -> dict[int, Opening]:
    # Most lines of a handbook are items, and they are worth a look only if they could be a list of remarks.
    items = [piece.text for piece in pieces if piece.join == Join.ITEM]
    unlabelled = None if sum(":" in item for item in items) > len(items) * 0.6 else Join.ITEM
    return {
        index: opening
        for index, piece in enumerate(pieces)
        if not piece.speaker
        and index not in headers
        and (piece.join != unlabelled or index in timed)
        and (opening := find_opening(piece.text, timed=index in timed))
    }


def _beside_headers(
    openings: dict[int, Opening], headers: Mapping[int, Opening], pieces: Sequence[Piece]
) -> dict[int, Opening]:
    """Where turns have headers, another label must look like a name, and must not open a header's own speech."""
    if not headers:
        return openings
    names = {header.label.name for header in headers.values()}
    return {
        index: opening
        for index, opening in openings.items()
        if opening.label.likeness >= Likeness.NAME_SHAPED or opening.label.name in names
        if index - 1 not in headers or headers[index - 1].end < len(pieces[index - 1].text)
    }


def _labels_take_turns(pieces: Sequence[Piece], openings: Mapping[int, Opening]) -> bool:
    """Whether a few labels open many paragraphs, in a text with no sections."""
    names = [opening.label.name for opening in openings.values()]
    if len(names) < max(6, 3 * len(set(names))) or len({piece.heading for piece in pieces}) > 2:
        return False
    return len(set(names)) > 1 and len(names) > sum(piece.join != Join.SPACE for piece in pieces) / 3


def _without_notices(pieces: list[Piece], turns: dict[int, Opening], notes: Notes, *, is_chat: bool) -> list[Piece]:
    """Blank what the recorder added. A turn whose label is part of a notice is taken out of `turns`."""
    speakers = {turn.label.name for turn in turns.values()}
    for index, piece in enumerate(pieces):
        start = turns[index].end if index in turns else 0
        if is_chat and (said := without_placeholder(piece.text[start:])) != piece.text[start:]:
            notes.leave_out("notices", piece.text[start + len(said) :])
            pieces[index] = piece._replace(text=piece.text[:start] + said)
        elif piece.start_seconds is None and is_notice(piece.text, speakers) and _stands_alone(index, pieces):
            notes.leave_out("notices", piece.text)
            pieces[index] = piece._replace(text="")
            turns.pop(index, None)
    return pieces


def _nobodys(pieces: Sequence[Piece], turns: Mapping[int, Opening]) -> Iterator[int]:
    """Where the last speaker does not go on: at a summary's title, and at a caption that lacks the usual name."""
    if not turns:
        return
    for index, piece in enumerate(pieces):
        if len(piece.text) < _LONGEST_TITLE and piece.join and index not in turns and opens_notes(piece.text):
            yield from [index] * (index - 1 not in turns or turns[index - 1].end < len(pieces[index - 1].text))
    if pieces[0].start_seconds is not None and pieces[-1].start_seconds is not None:
        yield from _unnamed_captions(pieces, turns)


def _unnamed_captions(pieces: Sequence[Piece], turns: Mapping[int, Opening]) -> Iterator[int]:
    """Where each caption repeats its speaker's name, one without it between two speakers may be either's."""
    cues = [index for index, (one, other) in enumerate(pairwise(pieces), 1) if one.start_seconds != other.start_seconds]
    bare = [index for index in cues if index not in turns and not pieces[index].speaker]
    named = sorted(turns)
    names = [turns[index].label.name for index in named]
    if len(bare) < len(cues) / 4 and sum(one == other for one, other in pairwise(names)) > len(names) / 4:
        for index in bare:
            place = bisect_left(named, index)
            if len(set(names[max(0, place - 1) : place + 1])) > 1 and not pieces[index].text[:1].islower():
                yield index


def _stands_alone(index: int, pieces: Sequence[Piece]) -> bool:
    """Whether a line is no part of a wrapped sentence."""
    below = pieces[index + 1] if index + 1 < len(pieces) else None
    return not pieces[index].text[:1].islower() and not (
        below and below.join == Join.SPACE and below.text[:1].islower()
    )


def _take_leading_times(pieces: list[Piece], turns: Mapping[int, Opening]) -> tuple[list[Piece], set[int]]:
    starts = [index for index, piece in enumerate(pieces) if piece.text[:1] in "[(0123456789" and index not in turns]
    bare = _has_bare_times([pieces[index].text for index in starts], len(pieces))
    timed = set()
    for index in starts:
        piece = pieces[index]
        if piece.start_seconds is None:
            seconds, end = leading_time(piece.text, bare=bare)
            if seconds is not None:
                text = piece.text[end:]
                pieces[index] = piece._replace(text=text, start_seconds=seconds)
                timed.add(index)
    return pieces, timed


def _has_bare_times(lines: Sequence[str], total: int) -> bool:
    """Times without brackets are stamps when they are many and rising, and do not read as the hours of a day."""
    found = [(seconds, line) for line in lines if (seconds := leading_time(line, bare=True)[0]) is not None]
    if not found or len(found) < total / 10:
        return False
    first, line = found[0]
    falls = sum(later < earlier for (earlier, _), (later, _) in pairwise(found))
    return falls <= len(found) / 10 and (line.startswith("00:") or (first < 300 and len(found) > 2))


def _follow(pieces: Sequence[Piece], turns: Mapping[int, Opening], names: set[str]) -> Iterator[Piece]:
    """`names` are those whose labels count inside a line too."""
    speaker: str | None = None
    now: float | None = None
    heading, before = None, ""
    for index, piece in enumerate(pieces):
        text, join, seconds = piece.text, piece.join, piece.start_seconds
        if piece.heading != heading:
            speaker, heading = None, piece.heading
        if turn := turns.get(index):
            text, speaker = text[turn.end :].lstrip(), turn.label.name
            seconds = seconds if turn.seconds is None else turn.seconds
            join = _join_after_label(piece, before) if turn.join is None else turn.join
        elif piece.speaker == UNNAMED:
            speaker, join = None, Join.CHUNK
        elif seconds is not None and join == Join.LINE:
            join = Join.SPACE
        speaker = piece.speaker or speaker
        if seconds is not None:
            paused = now is not None and seconds - now > (_LONG_PAUSE if ends_sentence(before) else 3 * _LONG_PAUSE)
            join = Join.CHUNK if paused else join
            now = seconds
        before = text or before
        if ":" not in text:
            yield Piece(text, join, piece.line, heading, speaker, now, piece.page)
            continue
        for part, name, stamp in _parts(text, names):
            speaker, now = name or speaker, now if stamp is None else stamp
            yield Piece(part, join, piece.line, heading, speaker, now, piece.page)
            join = Join.SPACE


def _join_after_label(piece: Piece, before: str) -> Join:
    """A label starts a chunk, unless it only repeats on each short caption of one turn."""
    if piece.join >= Join.ITEM:
        return Join.CHUNK
    is_caption = piece.start_seconds is not None or len(before) < _LONGEST_CAPTION or not ends_sentence(before)
    return Join.SPACE if is_caption else Join.CHUNK


def _parts(text: str, names: set[str]) -> Iterator[tuple[str, str | None, float | None]]:
    """The text cut at each timestamp and label inside it, with the speaker or time that a part brings."""
    if names and _SECTION_MARK.fullmatch(text):
        # "Break: [12:34]" is nobody's words.
        yield "", None, parse_seconds(_STAMP.findall(text)[-1][1])
        return
    start, seconds = 0, None
    for stamp in _STAMP.finditer(text):
        # Of "[inaudible 12:34]" the word stays, since it marks a gap in the quote.
        said = text[start : stamp.start()] + (f"[{stamp[1]}]" if stamp[1] else "")
        start = stamp.end()
        while text[start : start + 1] in (",", ".", "?", "!", ";") and start < stamp.end() + 3:
            said, start = said.rstrip() + text[start], start + 1
        yield from _cut_at_labels(said, names, seconds)
        seconds = parse_seconds(stamp[2])
    yield from _cut_at_labels(text[start:], names, seconds)


def _names_inside_lines(pieces: Sequence[Piece], turns: Mapping[int, Opening]) -> set[str]:
    """PDF extractors often run a label into the line before it."""
    counts = Counter(
        read_label(match[1])
        for index, piece in enumerate(pieces)
        if piece.text.find(":", turns[index].end if index in turns else 0) > 0
        for match in _labels_inside(piece.text)
    )
    # Elsewhere, a given name alone is more likely someone whom the speaker quotes.
    on_one_line = len(turns) == 1
    return {
        name
        for (name, likeness), count in counts.items()
        if (likeness == Likeness.PERSON and (" " in name or on_one_line))
        or (likeness >= Likeness.NAME_SHAPED and " " in name and count > 1)
    }


def _labels_inside(text: str) -> Iterator[re.Match[str]]:
    for colon in _COLON.finditer(text):
        if match := _LABEL_AFTER_SENTENCE.search(text, max(0, colon.start() - 70), colon.start()):
            yield match


def _cut_at_labels(text: str, names: set[str], seconds: float | None) -> Iterator[tuple[str, str | None, float | None]]:
    start, speaker = 0, None
    for match in _labels_inside(text) if names else ():
        if (name := read_label(match[1]).name) in names:
            yield text[start : match.start(1)], speaker, seconds
            start, speaker = match.end() + 1, name
    yield text[start:], speaker, seconds
