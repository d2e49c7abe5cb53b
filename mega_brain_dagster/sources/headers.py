"""Turn headers: one layout for the whole file, inferred from what repeats.

Each line is read in every way in which it could be a header. The readings are grouped by their shape: the order of name
and time, and the marks around them. The commonest shape wins, if its names and times behave as those of a conversation.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from mega_brain_dagster.core.text import fold
from mega_brain_dagster.sources.label_words import PRONOUNS
from mega_brain_dagster.sources.labels import LONGEST_LABEL, Label, Likeness, read_label
from mega_brain_dagster.sources.pieces import Join, Piece, clean, ends_sentence
from mega_brain_dagster.sources.stamps import HINT, Kind, Stamp, find_stamp, is_time_of_day, stamp_at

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
_SAMPLE = 12
_LATEST_TIME = 80
LONGEST_TURN = 300
_LONGEST_BARE = 40
_MOST_SECTIONS = 4


class Shape(NamedTuple):
    template: str
    """Such as "[TIME] NAME: TEXT". A slash stands for a line's end, and GAP for a tab or several spaces."""
    kind: Kind | None


class Header(NamedTuple):
    first: int
    last: int
    """The positions of its first and last piece."""
    end: int
    """Where the speech begins in the last piece."""
    label: Label
    stamp: Stamp | None


class Lead(NamedTuple):
    """A time that opens a line."""

    stamp: Stamp
    end: int
    marks: str


class Headers(NamedTuple):
    shape: Shape
    found: list[Header]


def leading_stamps(pieces: Sequence[Piece], hinted: Sequence[int]) -> dict[int, Lead]:
    return {index: lead for index in hinted if (lead := lead_of(pieces[index].text))}


def hinted_lines(pieces: Sequence[Piece]) -> list[int]:
    """The positions of the lines that may have a time near their start."""
    search = HINT.search
    return [
        index
        for index, piece in enumerate(pieces)
        if piece.start_seconds is None and search(piece.text, 0, _LATEST_TIME) and not piece.speaker
    ]


def lead_of(text: str) -> Lead | None:
    number = _ROW_NUMBER.match(text)
    for start in (number.end(), 0) if number else (0,):
        before = _BEFORE_TIME.match(text, start)
        stamp = before and stamp_at(text, before.end())
        if before and stamp and (after := _AFTER_TIME.match(text, stamp.end)):
            apart = after.end() > stamp.end or stamp.end == len(text) or stamp.kind == Kind.ELAPSED
            if apart and not (start and stamp.kind == Kind.NUMBER):
                return Lead(stamp, after.end(), f"{_marks(before[0])}TIME{_closing(after[0])}")
    return None


def infer_headers(pieces: Sequence[Piece], hinted: Sequence[int], leads: dict[int, Lead]) -> Headers | None:
    """The headers of the file's one layout, if it has one. `NAME: TEXT` alone is left to `cast`."""
    shapes: defaultdict[Shape, list[Header]] = defaultdict(list)
    for index in hinted:
        lead = leads.get(index)
        for shape, header in _time_first(pieces, index, lead) if lead else _name_first(pieces[index].text, index):
            name = header.label.name
            # Beside a time, a lone letter is a diarizer's placeholder.
            lettered = len(name) == 1 and name.isupper() and name.isascii()
            shapes[shape].append(header._replace(label=read_label(f"Speaker {name}")) if lettered else header)
    for shape, header in _untimed(pieces):
        shapes[shape].append(header)
    fitting = [Headers(shape, kept) for shape, found in shapes.items() if (kept := _turns_of(shape, found, pieces))]
    # A few lines that fit by chance leave most of the file's times unexplained.
    timed = Counter(lead.stamp.kind for lead in leads.values())
    whole = [headers for headers in fitting if len(headers.found) >= 0.3 * timed[headers.shape.kind or Kind.CLOCK]]
    if not (best := max(whole, key=_merit, default=None)):
        return None
    return Headers(
        best.shape, list(_with_odd_names(best.found, shapes[best.shape], timed[best.shape.kind or Kind.CLOCK]))
    )


def _with_odd_names(kept: list[Header], found: list[Header], timed_lines: int) -> Iterator[Header]:
    """Someone who speaks once may go by "iPad 2" or a phone number. Where nearly every time has a name, so has theirs.

    Their time has to fall between those of their neighbours, since a line of speech may end in a time too.
    """
    if len(kept) < 0.75 * max(len(found), timed_lines) or not kept[0].stamp:
        yield from kept
        return
    place = 0
    for header in found:
        if place < len(kept) and header is kept[place]:
            place += 1
            yield header
        elif header.stamp and header.label.likeness > Likeness.LEAD_IN and header.label.name.count(" ") < 4:
            times = [other.stamp.seconds for other in kept[max(0, place - 1) : place + 1] if other.stamp]
            earliest = times[0] if place else 0
            latest = times[-1] if place < len(kept) else earliest + LONGEST_TURN
            if earliest <= header.stamp.seconds <= latest and (not place or header.first > kept[place - 1].last):
                yield header


def _merit(headers: Headers) -> tuple[int, bool, int, bool]:
    """A header with a time counts thrice. Of two shapes that fit the same lines, the one with the fewest names has cut
    them in the right place, unless it has only one; and else the one in which more than a space ends the name.
    """
    names = len({header.label.name for header in headers.found})
    weight = len(headers.found) * (3 if headers.shape.kind else 1)
    return weight, names > 1, -names, not headers.shape.template.endswith("NAME TEXT")


def _marks(text: str) -> str:
    """Autocorrection turns some hyphens into dashes."""
    return "".join(clean(text).split()).replace("–", "-").replace("—", "-")


def _closing(text: str) -> str:
    return re.sub("(?=[-–—|•·])", " ", _marks(text), count=1)


def _spaced(marks: str) -> str:
    """The marks between a name and a time, as people type them."""
    mark = marks.rstrip("[(<{@")
    return f"{' ' * (mark not in ':,;')}{mark} {marks[len(mark) :]}"


def _label(text: str) -> Label:
    text = clean(text).lstrip("~@> ")
    return read_label(addressed[1] if (addressed := _ADDRESSED.fullmatch(text)) else text)


def _names_at(text: str, start: int) -> Iterator[tuple[str, Label, int]]:
    """Each way in which a name could stand here: its marks, the name, and where the speech begins."""
    for pattern in _NAME_ENDS:
        if match := pattern.match(text, start):
            mark = _marks(match["mark"]) or ("GAP" if match["mark"] != " " else "")
            opener = text[start : match.start("name")]
            yield f"{opener}NAME{mark if mark in ':])>' else f' {mark}'} TEXT", _label(match["name"]), match.end()


def _time_first(pieces: Sequence[Piece], index: int, lead: Lead) -> Iterator[tuple[Shape, Header]]:
    text, stamp = pieces[index].text, lead.stamp
    alone = lead.end == len(text)
    for marks, label, end in _names_at(text, lead.end):
        yield Shape(f"{lead.marks} {marks}", stamp.kind), Header(index, index, end, label, stamp)
    if name := _WHOLE_NAME.fullmatch(text, lead.end):
        yield Shape(f"{lead.marks} NAME / TEXT", stamp.kind), Header(index, index, len(text), _label(name[0]), stamp)
    if (
        index
        and (name := _WHOLE_NAME.fullmatch(pieces[index - 1].text))
        and not HINT.search(name[0].lstrip("+0123456789 -"))
    ):
        shape = Shape(f"NAME / {lead.marks} {'/ ' * alone}TEXT", stamp.kind)
        yield shape, Header(index - 1, index, lead.end, _label(name[0]), stamp)
    if alone and index + 1 < len(pieces):
        below = pieces[index + 1].text
        if _WHOLE_NAME.fullmatch(below) and not lead_of(below):
            shape = Shape(f"{lead.marks} / NAME / TEXT", stamp.kind)
            yield shape, Header(index, index + 1, len(below), _label(below), stamp)


def _name_first(text: str, index: int) -> Iterator[tuple[Shape, Header]]:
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
        below = "/ " * (after.end() == len(text) and not closing.endswith(":"))
        gap = "GAP " * (not (below or closing) and after[0] != " ")
        shape = Shape(f"NAME{_spaced(between)}TIME{closing} {below}{gap}TEXT", stamp.kind)
        # "[Ana, 0:05]" opens its bracket before the name.
        label = _label(name[1:] if name[0] in "[(" and name[-1] not in "])" else name)
        yield shape, Header(index, index, after.end(), label, stamp)


def _untimed(pieces: Sequence[Piece]) -> Iterator[tuple[Shape, Header]]:
    """Names parted from the speech by something other than a colon. A sample shows whether it is worth looking."""
    sample = pieces[:: 1 + len(pieces) // _SAMPLE | 1]
    if len({piece.heading for piece in sample}) > _MOST_SECTIONS:
        return
    yield from _above_speech(pieces, sample)
    for position in (1, 2, 3):
        pattern = _NAME_ENDS[position]
        names = [match["name"] for piece in sample if not piece.speaker and (match := pattern.match(piece.text))]
        if len(names) < len(sample) / 4 or len(set(names)) == len(names) > 3:
            continue
        for index, piece in enumerate(pieces):
            if (match := pattern.match(piece.text)) and match.end() < len(piece.text):
                label, mark = _label(match["name"]), _marks(match["mark"])
                # Brackets also hold sounds and a script's directions, which `cast` tells from names.
                if piece.text[0] == "[" and (position > 1 or label.name.isupper() or not label.name[:1].isupper()):
                    continue
                if match["mark"] != " " or label.likeness == Likeness.PLACEHOLDER:
                    template = f"{piece.text[0]}NAME{mark} TEXT" if position == 1 else f"NAME {mark or 'GAP'} TEXT"
                    yield Shape(template, None), Header(index, index, match.end(), label, None)


def _above_speech(pieces: Sequence[Piece], sample: Sequence[Piece]) -> Iterator[tuple[Shape, Header]]:
    """A name alone on its line."""

    def is_alone(text: str) -> bool:
        return len(text) < _LONGEST_BARE and text[:1].isupper() and text[-1].isalnum() and ":" not in text

    if sum(is_alone(piece.text) and piece.join != Join.ITEM for piece in sample) < len(sample) / 5:
        return
    lines = [index for index, piece in enumerate(pieces) if is_alone(piece.text) and not piece.speaker]
    if len({pieces[index].text for index in lines}) <= len(lines) / 2:
        for index in lines:
            text = pieces[index].text
            yield Shape("NAME / TEXT", None), Header(index, index, len(text), _label(text), None)


def _turns_of(shape: Shape, found: list[Header], pieces: Sequence[Piece]) -> list[Header]:
    """The readings of one shape that are turns; none if they do not make a conversation."""
    if len(found) < 2 or _are_few(found, pieces):
        return []
    counts = Counter(header.label.name for header in found)
    is_chat = bool(found[0].stamp and is_time_of_day(found[0].stamp)) and "NAME: " in shape.template
    kept = [header for header in found if _is_name(header.label, counts[header.label.name], is_chat=is_chat)]
    sure = sum(
        _is_sure(header.label, counts[header.label.name]) or (is_chat and header.label.likeness == Likeness.NAME_SHAPED)
        for header in kept
    )
    if len(kept) < 2 or sure < 0.4 * len(found) or len(kept) < 0.6 * len(found):
        return []
    # With no known name, one label alone is a field, and so are labels beside numbers that could be anything.
    likeliest = max(header.label.likeness for header in kept)
    alone = len({header.label.name for header in kept}) == 1
    if likeliest < (Likeness.PLACEHOLDER if shape.kind == Kind.NUMBER else Likeness.NAME_SHAPED if alone else 0):
        return []
    if not _have_speech(kept, pieces) or not _govern(kept, pieces) or _stop_short(kept, pieces):
        return []
    stamps = [header.stamp for header in kept if header.stamp]
    return kept if (keep_time(stamps) if stamps else _is_talk(kept, pieces)) else []


def _are_few(headers: Sequence[Header], pieces: Sequence[Piece]) -> bool:
    """Whether most turns have a plain label, and only a few a time as well."""
    if len(headers) > len(pieces) / 2 or (headers[0].stamp and is_time_of_day(headers[0].stamp)):
        return False
    labels = tuple({f"{header.label.name}: " for header in headers[:50]})
    own = sum(pieces[index].text.startswith(labels) for header in headers for index in {header.first, header.last})
    return sum(piece.text.startswith(labels) for piece in pieces) - own > len(headers)


def _stop_short(headers: Sequence[Header], pieces: Sequence[Piece]) -> bool:
    """Whether the real header stands below: there the name comes again, or in full after an avatar's initials."""
    again = 0
    for header in headers:
        if header.end == len(pieces[header.last].text) and header.last + 1 < len(pieces):
            name, below = header.label.name, pieces[header.last + 1].text[:LONGEST_LABEL]
            is_avatar = is_initials(name.removeprefix("Speaker "), below) and not ends_sentence(below)
            again += is_avatar or (below.startswith(name) and find_stamp(below, len(name) + 4) is not None)
    return again > len(headers) / 2


def is_initials(text: str, name: str) -> bool:
    return 0 < len(text) <= 3 and text[0].isalpha() and set(text) <= {word[0].upper() for word in name.split()}


def _is_name(label: Label, count: int, *, is_chat: bool) -> bool:
    """In a chat, people go by any name or number. Elsewhere one that stands only once has to look like a name."""
    if not any(map(str.isalnum, label.name)) and not is_chat:
        return False
    if count > 1 or is_chat:
        return label.name.count(" ") < (6 if count > 1 else 4) or label.likeness >= Likeness.NAME_SHAPED
    return label.likeness >= Likeness.NAME_SHAPED or (label.likeness == Likeness.ANYTHING and " " not in label.name)


def _is_sure(label: Label, count: int) -> bool:
    if label.likeness >= Likeness.PLACEHOLDER or fold(label.name) in PRONOUNS:
        return True
    if count == 1:
        return False
    return label.likeness > Likeness.LEAD_IN or label.name.startswith("+")


def _have_speech(headers: Sequence[Header], pieces: Sequence[Piece]) -> bool:
    """Unlike a list of chapters, in which one header follows another."""
    nexts = [*(header.first for header in headers[1:]), len(pieces)]
    said = sum(
        header.end < len(pieces[header.last].text)
        or (header.last + 1 < following and not _is_time(pieces[header.last + 1].text, following - header.last))
        for header, following in zip(headers, nexts, strict=True)
    )
    return said >= 0.7 * len(headers)


def _is_time(text: str, distance: int) -> bool:
    return distance == 2 and (lead := lead_of(text)) is not None and lead.end == len(text)


def _govern(headers: Sequence[Header], pieces: Sequence[Piece]) -> bool:
    """Whether the turns, each up to the next heading, hold a good part of the text. A summary may stand above them."""
    firsts = {header.first for header in headers}
    spoken = whole = 0
    heading, speaking = None, False
    for index, piece in enumerate(pieces):
        speaking, heading = index in firsts or (speaking and piece.heading == heading), piece.heading
        spoken += len(piece.text) * speaking
        whole += len(piece.text)
    return spoken >= whole / (4 if headers[0].stamp else 2)


def keep_time(stamps: Sequence[Stamp]) -> bool:
    """Whether the times run forward, and are not the round hours of an agenda."""
    falls = sum(after.seconds < before.seconds and after.day == before.day for before, after in pairwise(stamps))
    step = 5 if stamps[0].kind == Kind.CLOCK and stamps[0].seconds < 1500 else 300
    is_agenda = stamps[0].seconds >= 300 and not stamps[0].day and all(stamp.seconds % step == 0 for stamp in stamps)
    # "30 seconds" and "200s" are lengths and ranges. A recording's times are round only if they start at zero.
    are_round = stamps[0].kind == Kind.ELAPSED and all(stamp.seconds and not stamp.seconds % 10 for stamp in stamps)
    stands_still = stamps[0].kind != Kind.OF_DAY and len({stamp.seconds for stamp in stamps}) < len(stamps) / 4
    return falls <= len(stamps) / 5 and not (is_agenda or are_round or stands_still)


def _is_talk(headers: Sequence[Header], pieces: Sequence[Piece]) -> bool:
    """With no times to go by: a few people who take turns at saying sentences, unlike the rows of a table."""
    names = [header.label.name for header in headers]
    if all(header.label.likeness == Likeness.PLACEHOLDER for header in headers):
        return len(set(names)) > 1 or len(names) > 3
    people = sum(header.label.likeness >= Likeness.NAME_SHAPED for header in headers)
    ends = [*(header.first - 1 for header in headers[1:]), len(pieces) - 1]
    sentences = sum(ends_sentence(pieces[end].text) for end in ends)
    changes = sum(one != other for one, other in pairwise(names))
    one_section = pieces[headers[0].first].heading == pieces[headers[-1].first].heading
    enough = len(names) >= max(4, 2 * len(set(names))) and changes >= len(set(names))
    return enough and one_section and min(people, sentences) >= 0.7 * len(names)
