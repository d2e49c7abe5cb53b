"""Headers: every way in which a line could open a turn, with a name, a time or both.

Nothing is decided here. Each reading has a shape, which is the order of name and time and the marks around them, and
`speakers` finds the shapes that make a conversation.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from mega_brain_dagster.sources.labels import (
    LONGEST_LABEL,
    Label,
    Likeness,
    is_affiliation,
    is_avatar,
    is_title,
    read_label,
)
from mega_brain_dagster.sources.pieces import Join, Piece, clean, ends_sentence
from mega_brain_dagster.sources.times import HINT, Kind, Stamp, find_stamp, stamp_at

_BEFORE_TIME = re.compile(r"[\s\u200e\u200f]*+[\[(<{@#]{0,2} ?")
_ROW_NUMBER = re.compile(r"\d{1,5}(?: \| |\t|\. )(?=[^\s|])")
_AFTER_TIME = re.compile(r" ?[\])>}]?\s*+(?:[-–—|•·:,;>]{1,2}(?=\s|$)|[|:;])?\s*+")
_AROUND_TIME = " \t\xa0[(<{@-–—|•·,;:"
_NAME_ENDS = (
    re.compile(r"(?P<name>[^:\t|]{1,100}?) ?(?P<mark>:)(?:\s++|$)"),
    re.compile(r"[\[(<](?P<name>[^\[\]()<>]{1,60})(?P<mark>[\])>]):?\s*+"),
    re.compile(r"(?P<name>[^:\t|]{1,60}?)(?P<mark> ?\| ?| [-–—>•·] |;(?=\S)| *\t|\s\s)\s*+"),
    re.compile(
        r"(?P<name>[^\W\d_]++[ _-]?\d{1,3}|(?:[A-ZÀ-Þ][\w'’-]++ ){1,3}?[A-ZÀ-Þ][\w'’-]++(?= [A-ZÀ-Þ]))(?P<mark> )"
    ),
)
_WHOLE_NAME = re.compile(r"[^:\t|]{1,60}(?<![.,;?!…]) ?:?")
_ADDRESSED = re.compile(r"(?:From|FROM|De|Von)\s++(.+?)(?:\s++(?:to|To|TO|para|Para|a|an)\s.*)?")
_NAME_WORD = r"(?:(?i:mrs?|ms|dra?|sra?|prof|hon|sen|rep)\.|(?:[A-Z]\.)++|\+?\w++(?:[-'’.]\w++)*+)"
_MARK = r"[^\w\s.,;?!…'’\"“”%$&(]"
_MARKED_NAME = re.compile(
    rf"(?P<open>(?:\(|{_MARK}){{0,3}}+) ?(?P<name>{_NAME_WORD}(?: (?:[a-z]{{1,3}} )?(?![a-z]){_NAME_WORD}){{0,4}}+"
    rf"(?: [(\[][^()\[\]]{{1,60}}[)\]])?+)"
    rf"(?P<mark>[.;]? ?{_MARK}{{1,3}}+(?![\da-z])| *+\t|\s\s|[.;](?= )|(?<=[\d)\]]) |$)\s*+"
)
_MENTION = re.compile(r"(?P<open>@)(?P<name>\+[\d ]{6,20}(?= )|\S{2,40}+)(?P<mark> )")
_TIME_IN_SPEECH = re.compile(r"[^\d:(\[]++: (?:[^\W\d]|\[[\d:.]++\] .)|(?:\D*? [a-zà-ÿ]{4,}+){2}")
_SAYS = re.compile(r" (?:said|says|asked|asks|replied|replies|wrote|disse|diz|perguntou|respondeu|escreveu)$")
_OPENING = re.compile(r"\W{0,3}+(?:\d++(?:[:.]\d| ?[sm])|([^\d:|\t()\[\]<>–—.-]{1,50}+))")
_MOST_SECTIONS = 4
_LATEST_TIME = 80
_SHORTEST_CHAPTER = 20
"""Seconds."""


class Shape(NamedTuple):
    """How a header is written."""

    template: str
    """Such as "[TIME] NAME: TEXT". A slash stands for a line's end, and GAP for a tab or several spaces."""
    kind: Kind | None = None


COLON = Shape("NAME: TEXT")
BRACKETS = Shape("[NAME] TEXT")
BARE = Shape("NAME / TEXT")
FULL_STOP = Shape("NAME. TEXT")


class Header(NamedTuple):
    """One reading of a line or two as the opening of a turn."""

    shape: Shape
    first: int
    last: int
    """The positions of its first and last piece."""
    end: int
    """Where the speech begins in the last piece."""
    name: str
    likeness: Likeness
    stamp: Stamp | None = None

    @property
    def is_name_shaped(self) -> bool:
        """Whether its label is written as names are."""
        return self.likeness >= Likeness.NAME_SHAPED


class Lead(NamedTuple):
    """A time that opens a line."""

    stamp: Stamp
    end: int
    marks: str


def is_document(pieces: Sequence[Piece]) -> bool:
    """Return whether a file has several sections, and so few lines that open alike that it is no conversation.

    Most files that are no transcripts are ruled out here, far more quickly than by reading each line.
    """
    if len({piece.heading for piece in pieces}) <= _MOST_SECTIONS or any(piece.speaker for piece in pieces):
        return False
    for are_items, share in ((False, 0.1), (True, 0.5)):
        lines = [piece for piece in pieces if (piece.join == Join.ITEM) == are_items]
        openings = Counter(match[1] for piece in lines if (match := _OPENING.match(piece.text)))
        alike = sum(count for count in openings.values() if count > 1)
        if alike >= max(3, share * sum(piece.join > Join.SPACE for piece in (pieces if are_items else lines))):
            return False
    return True


def timed_lines(pieces: Sequence[Piece]) -> list[int]:
    """Return the positions of the lines that may have a time in their header, and not only in their speech."""
    search = HINT.search
    timed = [
        index
        for index, piece in enumerate(pieces)
        if piece.start_seconds is None and search(piece.text, 0, _LATEST_TIME) and not piece.speaker
    ]
    if len(timed) > len(pieces) / 5:
        return timed
    return [index for index in timed if not _TIME_IN_SPEECH.match(pieces[index].text)]


def chapter_lines(pieces: Sequence[Piece], timed: Sequence[int]) -> set[int]:
    """Return the lines that list chapters: titles in a row, each with a time, and far too few words to fill it."""
    runs: list[list[tuple[int, float]]] = [[]]
    for index in timed:
        text = pieces[index].text
        stamp = len(text) < _LATEST_TIME and find_stamp(text, _LATEST_TIME)
        if stamp and stamp.kind == Kind.CLOCK and (stamp.start < 2 or stamp.end > len(text) - 2):
            goes_on = runs[-1] and index - runs[-1][-1][0] <= 2 and stamp.seconds > runs[-1][-1][1]
            runs += [] if goes_on else [[]]
            runs[-1].append((index, stamp.seconds))
    return {index for run in runs if len(run) > 1 and _are_chapters(run, pieces) for index, _ in run}


def _are_chapters(run: Sequence[tuple[int, float]], pieces: Sequence[Piece]) -> bool:
    lines = pieces[run[0][0] : run[-1][0] + 1]
    titles = [title for piece in lines if (title := "".join(filter(str.isalpha, piece.text[:200])))]
    if len(set(titles)) < len(titles) or sum(ends_sentence(piece.text) for piece in lines) > len(run) / 3:
        return False
    if len(run) < 3 and any(piece.join != Join.ITEM for piece in lines[1:]):
        return False
    if len(lines) > len(run) and any(len(piece.text) > _LATEST_TIME / 2 or piece.text.endswith(":") for piece in lines):
        return False
    named = (_NAME_ENDS[0].match(piece.text.lstrip("[(0123456789:.)] -")) for piece in lines)
    if sum(read_label(label["name"]).likeness >= Likeness.NAME_SHAPED for label in named if label) > len(run) / 3:
        return False
    step = median(later - earlier for (_, earlier), (_, later) in pairwise(run))
    words = sum(piece.text.count(" ") + 1 for piece in lines) / len(run)
    return step >= max(_SHORTEST_CHAPTER, 3 * words) and len(lines) < len(pieces) - 1


def lead_of(text: str) -> Lead | None:
    """Return the time that opens a line, perhaps after a row's number."""
    number = _ROW_NUMBER.match(text)
    for start in (number.end(), 0) if number else (0,):
        before = _BEFORE_TIME.match(text, start)
        stamp = before and stamp_at(text, before.end())
        if before and stamp and (after := _AFTER_TIME.match(text, stamp.end)):
            apart = after.end() > stamp.end or stamp.end == len(text) or stamp.kind == Kind.ELAPSED
            if apart and not (start and stamp.kind == Kind.NUMBER):
                return Lead(stamp, after.end(), f"{_marks(before[0])}TIME{_closing(after[0])}")
    return None


def timed_headers(pieces: Sequence[Piece], timed: Sequence[int], leads: dict[int, Lead]) -> Iterator[Header]:
    """Yield each reading of these lines as a name with a time."""
    for index in timed:
        lead = leads.get(index)
        yield from _time_first(pieces, index, lead) if lead else ()
        if not lead or lead.stamp.kind == Kind.NUMBER:
            yield from _name_first(pieces[index].text, index)


def _time_first(pieces: Sequence[Piece], index: int, lead: Lead) -> Iterator[Header]:
    text, stamp = pieces[index].text, lead.stamp
    alone = lead.end == len(text)

    def header(template: str, first: int, last: int, end: int, name: str) -> Header:
        return Header(Shape(template, stamp.kind), first, last, end, *_timed_label(name), stamp)

    for pattern in _NAME_ENDS:
        if match := pattern.match(text, lead.end):
            template = _template(text[lead.end : match.start("name")], match["mark"])
            yield header(f"{lead.marks} {template}", index, index, match.end(), match["name"])
    if name := _WHOLE_NAME.fullmatch(text, lead.end):
        yield header(f"{lead.marks} NAME / TEXT", index, index, len(text), name[0])
    above = _WHOLE_NAME.fullmatch(pieces[index - 1].text) if index else None
    if above and not HINT.search(above[0].lstrip("+0123456789 -")):
        yield header(f"NAME / {lead.marks} {'/ ' * alone}TEXT", index - 1, index, lead.end, above[0])
    below = pieces[index + 1].text if alone and index + 1 < len(pieces) else ""
    if _WHOLE_NAME.fullmatch(below) and not lead_of(below):
        yield header(f"{lead.marks} / NAME / TEXT", index, index + 1, len(below), below)


def _name_first(text: str, index: int) -> Iterator[Header]:
    start = number.end() if (number := _ROW_NUMBER.match(text)) else 0
    # No name holds a colon, so the time comes before the first one or just after it.
    colon = text.find(": ", 0, LONGEST_LABEL)
    stamp = find_stamp(text, LONGEST_LABEL if colon < 0 else colon + 5)
    if not stamp or not (after := _AFTER_TIME.match(text, stamp.end)):
        return
    name = text[start : stamp.start].rstrip(_AROUND_TIME)
    in_sentence = text[after.end() : after.end() + 1].islower() and name.count(" ") > 4
    if name and ":" not in name and not in_sentence and (after.end() > stamp.end or stamp.end == len(text)):
        between, closing = _marks(text[start + len(name) : stamp.start]), _closing(after[0])
        mark = between.rstrip("[(<{@")
        below = "/ " * (after.end() == len(text) and not closing.endswith(":"))
        gap = "GAP " * (not (below or closing) and after[0] != " ")
        template = f"NAME{' ' * (mark not in ':,;')}{mark} {between[len(mark) :]}TIME{closing} {below}{gap}TEXT"
        # "[Ana, 0:05]" opens its bracket before the name.
        label = _timed_label(name[1:] if name[0] in "[(" and not {"]", ")"} & set(name) else name)
        yield Header(Shape(template, stamp.kind), index, index, after.end(), *label, stamp)


def _timed_label(text: str) -> Label:
    text = clean(text).lstrip("~@> ").rstrip(": ")
    # Beside a time, a lone letter is a diarizer's placeholder.
    if len(text) == 1 and text.isupper() and text.isascii():
        return read_label(f"Speaker {text}")
    return read_label(addressed[1] if (addressed := _ADDRESSED.fullmatch(text)) else text)


def repeated_above(header: Header, pieces: Sequence[Piece]) -> Iterator[int]:
    """Yield the lines above a timed header in which a page repeats its name, its time or an avatar's initials."""
    for index in range(header.first - 1, max(-1, header.first - 5), -1):
        if not header.stamp or len(text := pieces[index].text) > LONGEST_LABEL:
            return
        lead = lead_of(text := clean(text))
        is_time = lead and lead.end == len(text) and abs(lead.stamp.seconds - header.stamp.seconds) < 2
        if not (is_time or text == header.name or is_avatar(text, header.name)):
            return
        yield index


def untimed_headers(pieces: Sequence[Piece]) -> Iterator[Header]:
    """Yield the one reading of each line that opens with a label and no time."""
    item, wrapped = Join.ITEM, Join.SPACE
    # Most lines of a handbook are items, and they are worth a look only if they could be a list of remarks.
    items = [piece.text for piece in pieces if piece.join == item]
    unlabelled = None if sum(":" in text for text in items) > len(items) * 0.6 else item
    for index, piece in enumerate(pieces):
        if piece.join == unlabelled or piece.speaker or not (text := piece.text):
            continue
        colon = text.find(":", 1, LONGEST_LABEL)
        header, is_clear = None, False
        if colon > 0 and (text[colon + 1 : colon + 2] in " :\t" or text[colon + 1].isupper()):
            label, is_clear = _before_colon(text[:colon])
            header = label and Header(COLON, index, index, colon + 1 + text.startswith("::", colon), *label)
        goes_on = piece.join == wrapped and text[0].islower() and not ends_sentence(pieces[index - 1].text)
        if not (is_clear or goes_on) and (other := _with_other_marks(pieces, index)):
            # The colon may belong to the speech, as in "Ana - Here is the point: we wait."
            is_earlier = other.is_name_shaped and other.end < colon and not is_affiliation(text[other.end : colon])
            header = other if is_earlier or not header else header
        if header:
            yield header


@lru_cache(maxsize=8192)
def _before_colon(text: str) -> tuple[Label | None, bool]:
    """Read the text before a line's first colon as a speaker's label. Returns None where it cannot be one.

    The flag is true where the text is so short or so like a title that no sentence can stand before the label.
    """
    label = _SAYS.sub("", text).lstrip("~@>–— ")
    is_speech = (
        label.startswith("[")
        and "]" in label[:-1]
        and read_label(label.partition("]")[0] + "]").likeness >= Likeness.PLACEHOLDER
    )
    if is_speech or text.count("(") > text.count(")"):
        return None, False
    return read_label(label), len(text) < 11 or is_title(label)


def _with_other_marks(pieces: Sequence[Piece], index: int) -> Header | None:
    """Read a name alone on its line, perhaps with a job, or one that any other mark parts from the speech."""
    text = pieces[index].text
    if len(text) < LONGEST_LABEL and text[0].isupper() and ":" not in text and is_title(text):
        label, below = read_label(text), pieces[index + 1].text if index + 1 < len(pieces) else ""
        if label.likeness >= Likeness.NAME_SHAPED and label.name == text and is_affiliation(below):
            return Header(BARE, index, index + 1, len(below), *label)
        return Header(BARE, index, index, len(text), *label)
    if not (match := _MARKED_NAME.match(text) or _MENTION.match(text)):
        return None
    shape = Shape(_template(match["open"], match["mark"]))
    if not (match["open"] or match["mark"]):
        shape = BARE
    return Header(shape, index, index, match.end(), *read_label(match["name"]))


def _template(opener: str, mark: str) -> str:
    shown = _marks(mark) or ("GAP" if mark.strip(" ") or len(mark) > 1 else "")
    shown = (shown.removesuffix(":") or shown).replace("/", "SLASH")
    return f"{opener}NAME{shown if shown in ':.])>' else f' {shown}'} TEXT"


def _marks(text: str) -> str:
    """Return the marks without spaces. Autocorrection turns some hyphens into dashes, so these count alike."""
    return "".join(clean(text).split()).replace("–", "-").replace("—", "-")


def _closing(text: str) -> str:
    return re.sub("(?=[-–—|•·])", " ", _marks(text), count=1)
