"""Speaker labels and timestamps in running text become the speaker and time of each piece."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise

from mega_brain_dagster.sources.cast import choose_speakers
from mega_brain_dagster.sources.labels import Likeness, read_label
from mega_brain_dagster.sources.openings import Opening, find_opening, leading_time
from mega_brain_dagster.sources.pieces import Join, Piece, ends_sentence
from mega_brain_dagster.sources.times import CLOCK, parse_seconds

_STAMP = re.compile(rf"\[(?:([A-Za-zÀ-ÿ]{{1,20}}) )?\\?({CLOCK})\]")
_SECTION_MARK = re.compile(rf"\w{{1,20}}: ?\[{CLOCK}\](?: ?\S{{1,3}} ?\[{CLOCK}\])?")
_COLON = re.compile(r":(?: [^a-zà-ÿ]|$)")
_LABEL_AFTER_SENTENCE = re.compile(r"[.?!…] ((?:(?:Sra?|Dra?|Mrs?|Ms)\. )?[A-ZÀ-Þ][^.?!:]{1,60})$")
_LONG_PAUSE = 30
_LONGEST_CAPTION = 60


def find_turns(given: Iterable[Piece]) -> Iterator[Piece]:
    """The pieces without their labels and timestamps. A speaker goes on until the next label or heading."""
    pieces, timed = _take_leading_times([piece for piece in given if piece.text or piece.join >= Join.PARAGRAPH])
    # Most lines of a handbook are items, and they are worth a look only if they could be a list of remarks.
    items = [piece.text for piece in pieces if piece.join == Join.ITEM]
    unlabelled = None if sum(":" in item for item in items) > len(items) * 0.6 else Join.ITEM
    openings = {
        index: opening
        for index, piece in enumerate(pieces)
        if not piece.speaker
        and (piece.join != unlabelled or index in timed)
        and (opening := find_opening(piece.text, timed=index in timed))
    }
    turns = choose_speakers(pieces, openings)
    if turns or any(piece.start_seconds is not None or piece.speaker or "]" in piece.text for piece in pieces):
        return _follow(pieces, turns)
    return iter(pieces)


def _take_leading_times(pieces: list[Piece]) -> tuple[list[Piece], set[int]]:
    starts = [index for index, piece in enumerate(pieces) if piece.text[:1] in "[(0123456789"]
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


def _follow(pieces: Sequence[Piece], turns: Mapping[int, Opening]) -> Iterator[Piece]:
    names = {opening.label.name for opening in turns.values()}
    names |= _names_inside_lines(pieces, turns) if turns else set()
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
            join = _join_after_label(piece, before)
        elif seconds is not None and join == Join.LINE:
            join = Join.SPACE
        speaker = piece.speaker or speaker
        if seconds is not None:
            if now is not None and seconds - now > _LONG_PAUSE and (ends_sentence(before) or seconds - now > 90):
                join = Join.CHUNK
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
