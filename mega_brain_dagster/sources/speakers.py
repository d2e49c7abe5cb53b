"""The inference of speakers: which readings of a file's lines are turns, and which are in doubt.

One line cannot tell "Kofi:" from "Churn:", but the whole file can. The readings are grouped by shape, and a shape is
the file's own if its names and times behave as those of a conversation. Every other reading is then judged against
these turns, as a turn, as plain text, or as a doubt.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from enum import Enum, auto
from functools import cached_property
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from mega_brain_dagster.core.text import fold
from mega_brain_dagster.sources.headers import BARE, BRACKETS, COLON, FULL_STOP, Header, Shape, repeated_above
from mega_brain_dagster.sources.labels import (
    INITIALS,
    WORDS,
    Likeness,
    has_word,
    is_avatar,
    is_handle,
    is_talk,
    is_title,
)
from mega_brain_dagster.sources.pieces import Join, ends_sentence
from mega_brain_dagster.sources.readings import Readings
from mega_brain_dagster.sources.times import Kind, find_stamp, is_time_of_day, keep_time

LONGEST_TURN = 300
"""Seconds."""
_NEARLY_ALL = 0.85
_name = attrgetter("name")
_position = attrgetter("first")


class Speakers(NamedTuple):
    """What the inference found, in the order of the file."""

    turns: list[Header]
    doubts: list[Header]
    """The lines that look like labels, but whose speaker is not sure."""
    shape: Shape | None
    """That of most turns."""


class _Verdict(Enum):
    TURN = auto()
    DOUBT = auto()
    TEXT = auto()


def infer_speakers(file: Readings) -> Speakers:
    """Choose the turns among the readings of a file's lines."""
    return _Inference(file).result()


def is_chat(header: Header) -> bool:
    """Return whether a header has a time of day, as a chat's have."""
    return bool(header.stamp and is_time_of_day(header.stamp))


class _Inference:
    """The search for the shapes that make a conversation."""

    def __init__(self, file: Readings) -> None:
        self._file, self._pieces, self._cast = file, file.pieces, file.cast
        self._turns: list[Header] = []
        self._taken: set[int] = set()
        self._styles: list[Shape] = []

    def result(self) -> Speakers:
        """Take the shapes that make a conversation, the best first, and judge what they leave over."""
        fitting = [turns for found in self._file.by_shape.values() if (turns := self._conversation(found))]
        for turns in sorted(fitting, key=_merit, reverse=True):
            shape = turns[0].shape
            if self._styles and shape.kind and any(style.kind for style in self._styles):
                continue
            free = list(filter(self._is_free, turns)) if self._styles else turns
            if not self._styles or len(free) > len(turns) / 2:
                self._styles.append(shape)
                self._take(free)
            if is_chat(self._turns[0]):
                # A message may quote anyone, and name any hour.
                return Speakers(self._turns, [], shape)
        if not (self._turns or self._cast.speakers):
            return Speakers([], [], None)
        self._turns.sort(key=_position)
        judge, doubts = _Judge(self._file, list(self._turns), self._styles), []
        others = [
            header for found in self._file.by_shape.values() for header in found if header.first not in self._taken
        ]
        for header in sorted(others, key=lambda header: (header.shape not in self._styles, not header.stamp)):
            verdict = judge.verdict(header) if self._is_free(header) else _Verdict.TEXT
            self._take([header] if verdict == _Verdict.TURN else [])
            doubts += [header] if verdict == _Verdict.DOUBT else []
        doubts = sorted(filter(self._is_free, doubts), key=_position)
        return Speakers(sorted(self._turns, key=_position), doubts, next(iter(self._styles), None))

    def _is_free(self, header: Header) -> bool:
        return header.first not in self._taken and header.last not in self._taken

    def _take(self, headers: Sequence[Header]) -> None:
        self._turns += headers
        self._taken.update(map(_position, headers), (header.last for header in headers))
        self._taken.update(
            index for header in headers if header.stamp for index in repeated_above(header, self._pieces)
        )

    def _conversation(self, found: list[Header]) -> list[Header]:
        """Return the readings of one shape that are surely turns; none if they make no conversation."""
        if found[0].stamp:
            return self._timed_turns(found)
        shape = found[0].shape
        named = self._file.labels_among(found)
        if not named:
            return []
        counts = Counter(map(_name, named))
        regulars = [header for header in _people(named) if counts[header.name] > 3] if shape == COLON else []
        if len(regulars) >= max(20, 0.9 * len(named)) and _converse(regulars):
            # The usual transcript needs no closer look, and the judge sees to its few other labels.
            return regulars
        if shape == COLON and self._take_turns(named):
            sure = [header for header in named if counts[header.name] > 1]
        else:
            placed = list(filter(self._file.is_placed, named))
            counts = Counter(map(_name, placed))
            sure = [header for header in placed if self._is_sure(header, counts)]
        if self._is_script(sure, found):
            sure = _people(sure)
        if not sure or not (shape == COLON or self._is_talk(sure, len(named))) or self._is_form(sure):
            return []
        is_expected = self._cast.speakers or self._pieces[0].start_seconds is not None
        if is_expected or _converse(_people(sure)):
            return sure
        names = set(map(_name, sure))
        if len(names) == 1 and sure[0].first and not _people(sure):
            return []
        return (
            sure if self._file.spoken_share(sure) >= (0.25 if len(set(map(_name, _people(sure)))) > 1 else 0.5) else []
        )

    def _timed_turns(self, found: list[Header]) -> list[Header]:
        shape, counts = found[0].shape, Counter(map(_name, found))
        has_colon = "NAME: " in shape.template
        chat = has_colon and is_chat(found[0])
        kept = [header for header in found if _is_name(header, counts[header.name], is_chat=chat)]
        if not kept or not self._have_speech(kept) or self._stop_short(kept):
            return []
        # "[5:00] Ana Reis:" is plain enough to stand alone, and to have round times.
        is_plain = _is_plain(shape) and len(_people(kept)) > len(kept) / 2
        if not is_plain:
            sure = sum(_recurs_or_is_known(header, counts) or (chat and header.is_name_shaped) for header in kept)
            # A few lines that fit by chance leave most of the file's times unexplained.
            explains = has_colon or len(kept) >= 0.3 * self._file.lead_kinds[shape.kind or Kind.CLOCK]
            if len(kept) < max(2, 0.6 * len(found)) or sure < 0.4 * len(found) or not explains:
                return []
            # With no known name, one label alone is a field, and so are labels beside numbers that could be anything.
            least = Likeness.NAME_SHAPED if len(set(map(_name, kept))) == 1 else Likeness.LEAD_IN
            if max(header.likeness for header in kept) < (Likeness.PLACEHOLDER if shape.kind == Kind.NUMBER else least):
                return []
            if not keep_time([header.stamp for header in kept if header.stamp]):
                return []
        return kept if self._file.spoken_share(kept) >= 0.25 else []

    def _have_speech(self, headers: Sequence[Header]) -> bool:
        """Return whether text follows most headers, unlike a list in which one follows another."""
        nexts = [*(header.first for header in headers[1:]), len(self._pieces)]
        said = sum(
            header.end < len(self._pieces[header.last].text)
            or following - header.last > 1 + self._file.is_time(header.last + 1)
            for header, following in zip(headers, nexts, strict=True)
        )
        return said >= 0.7 * len(headers)

    def _stop_short(self, headers: Sequence[Header]) -> bool:
        """Return whether the real header stands below: there the name comes again, or in full after an avatar."""
        again = 0
        for header in headers:
            if header.end == len(self._pieces[header.last].text):
                name, below = header.name, self._file.speech(header)
                again += (is_avatar(name.removeprefix("Speaker "), below) and not ends_sentence(below)) or (
                    below.startswith(name) and find_stamp(below, len(name) + 4) is not None
                )
        return again > len(headers) / 2

    def _take_turns(self, named: Sequence[Header]) -> bool:
        """Return whether a few labels open nearly every line, or answer one another. Then any label will do."""
        counts = Counter(map(_name, named))
        if len(named) < max(4, 2 * len(counts)):
            return False
        if len(_people(named)) < len(named) and not self._are_parties(named, counts):
            return False
        if self._file.labelled_share(named) >= 0.9:
            return True
        often = [header for header in named if counts[header.name] > 2 and self._file.is_placed(header)]
        is_talked = len(often) >= 0.9 * len(named) and len(_people(often)) < len(often) and _converse(often)
        return is_talked and sum(is_talk(self._file.speech(header)) for header in often) > len(often) / 2

    def _are_parties(self, named: Sequence[Header], counts: Counter[str]) -> bool:
        """Return whether the labels could be people, and are not nearly all everyday words such as "Next Action"."""
        parties = {
            name
            for name, likeness in {(header.name, header.likeness) for header in named}
            if likeness > Likeness.ANYTHING
            or not is_title(name)
            or has_word(name, "jobs")
            or has_word(name, "pronouns")
        }
        is_pair = (
            len(counts) == 2 and " " not in "".join(counts) and self._pieces[0].heading == self._pieces[-1].heading
        )
        return is_pair or sum(counts[name] for name in parties) >= len(named) / 3

    def _is_sure(self, header: Header, counts: Counter[str]) -> bool:
        name, likeness = header.name, header.likeness
        recurs = counts[name] > 1
        if likeness >= Likeness.PLACEHOLDER:
            if header.shape not in (COLON, BRACKETS):
                return (
                    recurs
                    or name[-1].isdigit()
                    or fold(name) in self._cast.names
                    or (header.shape != BARE and has_word(name, "honorifics"))
                )
            return likeness == Likeness.PLACEHOLDER or recurs or " " in name or not self._file.is_everyday(name)
        if fold(name) in WORDS["pronouns"]:
            return recurs or any(fold(other) in WORDS["pronouns"] for other in counts if other != name)
        if likeness != Likeness.NAME_SHAPED or self._file.is_everyday(name):
            return False
        if header.shape != COLON:
            return recurs
        if self._pieces[header.first].start_seconds is not None and not self._file.speech(header)[:1].islower():
            # Captions have no fields or lists to mistake a label for.
            return recurs or not header.first or name.isupper() or ends_sentence(self._pieces[header.first - 1].text)
        if " " in name:
            # A title such as "Dark Horse: a memoir" opens a document too, but then sections follow.
            return recurs or (not header.first and self._pieces[0].heading == self._pieces[-1].heading)
        return recurs and (name.istitle() or "." in name)

    def _is_talk(self, sure: Sequence[Header], readings: int) -> bool:
        """Return whether names with no colon or time take turns at sentences, unlike the rows of a table."""
        names, people = list(map(_name, sure)), _people(sure)
        if len(people) == len(sure) and sure[0].shape == BRACKETS:
            return True
        if all(header.likeness == Likeness.PLACEHOLDER and header.name[-1].isdigit() for header in sure):
            return len(set(names)) > 1 or len(names) > 3
        if sure[0].shape == BARE and people and readings > 3:
            return True
        ends = [*(header.first - 1 for header in sure[1:]), len(self._pieces) - 1]
        if sum(ends_sentence(self._pieces[end].text) for end in ends) < 0.6 * len(sure):
            return False
        if any(name in self._cast.speakers for name in names) and len(names) > 1:
            return True
        one_section = self._pieces[sure[0].first].heading == self._pieces[sure[-1].first].heading
        several = len({name.removeprefix("The ").split()[0] for name in names}) > 1 or len(people) == len(sure)
        changes = sum(one != other for one, other in pairwise(names))
        return several and changes > 2 and len(sure) >= readings / 2 and (one_section or _converse(people))

    def _is_script(self, sure: Sequence[Header], found: Sequence[Header]) -> bool:
        """Return whether the unknown labels name the parts of a text, as "Example:" does, and not people.

        They do where lead-ins stand among them about as often, or where none comes back within its section.
        """
        unknown = [(self._pieces[h.first].heading, h.name) for h in sure if h.likeness < Likeness.PLACEHOLDER]
        if not unknown or sure[0].shape != COLON or _converse(people := _people(sure)):
            return False
        names = set(map(_name, sure))
        parts = sum(
            not header.is_name_shaped and header.name not in names and header.name.count(" ") < 3
            for header in found
            if header.first > sure[0].first and self._pieces[header.first].join >= Join.PARAGRAPH
        )
        are_fields = len({heading for heading, _ in unknown}) > 2 and len(set(unknown)) > 0.9 * len(unknown)
        return parts >= max(2, len(sure) / 3) or (are_fields and not people and not all(" " in n for _, n in unknown))

    def _is_form(self, turns: Sequence[Header]) -> bool:
        """Return whether these are the fields of a document with sections. Only talk shows that they are people."""
        if _people(turns) or len({piece.heading for piece in self._pieces}) < 3:
            return False
        talk = sum(is_talk(self._pieces[turn.last].text[turn.end : turn.end + 300]) for turn in turns)
        return talk < len(turns) / 2 or len(set(map(_name, turns))) < 2


class _Judge:
    """The judge of the readings that are no sure turns, in a file that has some or declares its speakers."""

    def __init__(self, file: Readings, turns: Sequence[Header], styles: Sequence[Shape]) -> None:
        self._file, self._turns, self._styles = file, turns, styles
        self._names = set(map(_name, turns))
        self._counts = Counter(header.name for style in styles for header in file.by_shape[style])
        self._own_line = {turn.last + 1 for turn in turns if turn.end == len(file.pieces[turn.last].text)}

    def verdict(self, header: Header) -> _Verdict:
        """Tell someone who speaks once or is written oddly from a line that only looks so."""
        file, name, likeness = self._file, header.name, header.likeness
        if likeness == Likeness.LEAD_IN or not any(map(str.isalnum, name)):
            return _Verdict.TEXT
        is_plain = header.shape == COLON or _is_plain(header.shape)
        in_style = header.shape in self._styles
        if name in self._names and (is_plain or in_style) and header.shape != BARE:
            return _Verdict.TURN if header.stamp or file.may_speak(header) else _Verdict.TEXT
        if not (
            file.may_speak(header)
            or (in_style and header.shape == BARE)
            or header.stamp
            or (is_handle(name) and header.shape != FULL_STOP)
        ):
            return _Verdict.TEXT
        if not file.is_placed(header) or (header.first in self._own_line and not in_style and not header.stamp):
            return _Verdict.TEXT
        if file.speech(header)[:1] in '"“' and not (header.stamp or self._share >= _NEARLY_ALL):
            return _Verdict.TEXT
        if likeness < Likeness.PLACEHOLDER and not self._is_dense and self._is_point(header):
            return _Verdict.TEXT
        if in_style and self._joins_in(header):
            return _Verdict.TURN
        is_word = likeness == Likeness.PERSON and " " not in name and not header.stamp and file.is_everyday(name)
        if is_plain and likeness >= Likeness.PLACEHOLDER and not is_word:
            return _Verdict.TURN
        if not self._is_suspect(header):
            return _Verdict.TEXT
        return _Verdict.TURN if self._is_expected(header) else _Verdict.DOUBT

    def _is_expected(self, header: Header) -> bool:
        """Return whether a label in an odd shape is that of a declared speaker, an audience or an operator."""
        cast = self._file.cast
        if fold(header.name) in cast.names:
            return header.name not in cast.others
        is_operator = header.shape == BARE and header.likeness == Likeness.PLACEHOLDER and self._is_dense
        return is_operator or (bool(cast.speakers) and has_word(header.name, "audience"))

    def _is_point(self, header: Header) -> bool:
        """Return whether a label is one of several topics that a speaker goes through in a long turn."""
        return header.shape == COLON and self._topics[bisect_left(self._turns, header.first, key=_position)] > 2

    @cached_property
    def _topics(self) -> Counter[int]:
        """How many unknown labels that stand only once there are in each turn."""
        found = self._file.by_shape[COLON]
        counts = Counter(map(_name, found))
        once = (h for h in found if h.likeness < Likeness.PLACEHOLDER and counts[h.name] == 1)
        return Counter(bisect_left(self._turns, h.first, key=_position) for h in once if is_title(h.name))

    def _joins_in(self, header: Header) -> bool:
        """Return whether a label in the file's own shape is written like those of its speakers."""
        file, name, likeness = self._file, header.name, header.likeness
        if header.stamp:
            return name.count(" ") < 4 and self._is_in_order(header) and (self._share > 0.5 or " " not in name)
        if likeness >= Likeness.PLACEHOLDER:
            return (
                header.shape != BARE
                or " " in name
                or name in self._names
                or likeness == Likeness.PLACEHOLDER
                or self._share >= _NEARLY_ALL
            )
        speech = file.speech(header)
        if header.shape == COLON and self._share >= _NEARLY_ALL and self._opens_like_turns(speech):
            is_title_line = header.first < self._turns[0].first and (
                has_word(name, "organizations")
                or is_title(speech)
                or (
                    header.first < 2
                    and has_word(speech, "titles")
                    and not is_talk(speech)
                    and not ends_sentence(speech)
                )
            )
            return (
                name.count(" ") < 4 and not is_title_line and (file.opens_line(header.first) or not name[0].islower())
            )
        # What stands once above the first turn is a title, or a company's name.
        if (
            likeness != Likeness.NAME_SHAPED
            or (header.first < self._turns[0].first and self._counts[name] < 2)
            or file.is_everyday(name)
        ):
            return False
        if header.shape == BARE:
            return (" " in name or self._share >= _NEARLY_ALL) and not is_title(speech)
        if all(other.isupper() for other in self._names) or (INITIALS.fullmatch(name) and self._is_dense):
            return name.isupper() and (self._counts[name] > 1 or all(other.isupper() for other in self._names))
        if " " in name:
            return not name.isupper()
        return name.istitle() and self._opens_like_turns(speech) and (self._is_dense or self._counts[name] > 1)

    def _is_suspect(self, header: Header) -> bool:
        """Return whether a label that is no sure turn could yet be one, so that the speaker before must not go on."""
        file, name, likeness = self._file, header.name, header.likeness
        speech = file.speech(header)
        if not file.opens_line(header.first) or name.count(" ") > 3:
            return False
        if name in self._names and " " in name:
            return True
        if not self._opens_like_turns(speech) or (header.stamp and header.stamp.kind == Kind.NUMBER):
            return False
        if header.shape == BARE:
            is_wrapped = header.end > len(name) and file.pieces[header.last + 1].join == Join.SPACE
            stands_out = " " in name or name in self._names or likeness == Likeness.PLACEHOLDER or self._is_dense
            return stands_out and not (is_wrapped or is_title(speech) or file.is_everyday(name))
        if name in self._names or likeness >= Likeness.PLACEHOLDER or (is_handle(name) and self._is_dense):
            return True
        if header.shape == FULL_STOP or (file.is_everyday(name) and not has_word(name, "jobs")):
            return header.shape == FULL_STOP and name.isupper() and header.is_name_shaped and self._is_dense
        if likeness == Likeness.NAME_SHAPED:
            return self._is_dense or " " in name or (header.shape == COLON and name.istitle())
        if header.stamp or header.shape.template[0] in "[(":
            # Brackets also hold sounds and asides.
            return has_word(name, "jobs") or name[0] == "+"
        is_odd = not name[0].isupper() or name[-1].isdigit() or has_word(name, "jobs") or has_word(name, "audience")
        if not self._is_dense and not (" " in name and name.istitle() and header.shape in self._styles):
            return (
                is_odd and header.shape == COLON and name.count(" ") < 2 and file.pieces[header.first].join > Join.SPACE
            )
        return (is_odd and not name.isdecimal()) or (is_title(name) and (header.shape == COLON or " " in name))

    def _opens_like_turns(self, speech: str) -> bool:
        return (
            speech[:1] not in "/<"
            and (not speech[:1].islower() or self._are_lower_case)
            and not speech.startswith("http")
        )

    def _is_in_order(self, header: Header) -> bool:
        """Return whether a time falls between those of the turns around it. A line of speech may end in one too."""
        place = bisect_left(self._turns, header.first, key=_position)
        times = [turn.stamp.seconds for turn in self._turns[max(0, place - 1) : place + 1] if turn.stamp]
        if not (times and header.stamp):
            return False
        earliest = times[0] if place else 0
        return earliest <= header.stamp.seconds <= (times[-1] if place < len(self._turns) else earliest + LONGEST_TURN)

    @cached_property
    def _share(self) -> float:
        """The share of the lines that open with a label in the file's own shape, or of its times that have a name."""
        if not self._styles:
            return 0
        file, shape = self._file, self._styles[0]
        if shape.kind:
            return len(self._turns) / max(len(file.by_shape[shape]), file.lead_kinds[shape.kind])
        return file.labelled_share(
            [header for header in file.by_shape[shape] if header.likeness > Likeness.LEAD_IN]
        ) * (len(self._turns) > 2 or shape != COLON)

    @cached_property
    def _is_dense(self) -> bool:
        """Whether turns are short, so that a line which opens oddly is more likely a turn than a speaker's point."""
        return bool(self._turns) and self._file.labelled_share(self._turns) >= 0.25

    @cached_property
    def _are_lower_case(self) -> bool:
        return sum(self._file.speech(turn)[:1].islower() for turn in self._turns[:50]) > len(self._turns[:50]) / 4


def _people(headers: Sequence[Header]) -> list[Header]:
    least = Likeness.PLACEHOLDER
    return [header for header in headers if header.likeness >= least]


def _converse(headers: Sequence[Header]) -> bool:
    names = list(map(_name, headers))
    return sum(one != other for one, other in pairwise(names)) >= max(5, 2 * len(set(names)))


def _is_plain(shape: Shape) -> bool:
    """Return whether a timed shape is one that a sentence or an agenda hardly has by chance."""
    template = shape.template
    if template.startswith("NAME") and "NAME /" not in template:
        return shape.kind == Kind.CLOCK and template.endswith((") TEXT", "] TEXT", ": TEXT", "/ TEXT"))
    return shape.kind == Kind.CLOCK and template[0] in "[(" and template.endswith(("NAME: TEXT", "[NAME] TEXT"))


def _merit(turns: Sequence[Header]) -> tuple[int, bool, int, bool]:
    """Rank a shape. A header with a time counts thrice.

    Of two shapes that fit the same lines, the one with the fewest names has cut them in the right place, unless it has
    only one; and else the one in which more than a space ends the name.
    """
    names, shape = len(set(map(_name, turns))), turns[0].shape
    return len(turns) * (3 if shape.kind else 1), names > 1, -names, not shape.template.endswith("NAME TEXT")


def _is_name(header: Header, count: int, *, is_chat: bool) -> bool:
    """Return whether a label beside a time is a name. In a chat any is; elsewhere one that stands once must look so."""
    name, likeness = header.name, header.likeness
    if count > 1 or is_chat:
        return (is_chat or any(map(str.isalnum, name))) and (
            name.count(" ") < (6 if count > 1 else 4) or header.is_name_shaped
        )
    return header.is_name_shaped or (likeness == Likeness.ANYTHING and " " not in name)


def _recurs_or_is_known(header: Header, counts: Counter[str]) -> bool:
    name, likeness = header.name, header.likeness
    return likeness >= Likeness.PLACEHOLDER or fold(name) in WORDS["pronouns"] or (counts[name] > 1 and likeness > 0)
