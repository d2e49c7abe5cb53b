"""Readings: all the ways in which a file's lines could open turns, each seen among the lines around it."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from mega_brain_dagster.sources.cast import Cast
from mega_brain_dagster.sources.headers import BARE, BRACKETS, COLON, FULL_STOP, Header, Lead, Shape
from mega_brain_dagster.sources.labels import (
    LONGEST_LABEL,
    Likeness,
    is_title,
)
from mega_brain_dagster.sources.pieces import Join, Piece, ends_sentence
from mega_brain_dagster.sources.times import Kind

_DANGLING = re.compile(r"(?:,|\b[a-z]{1,3})$")
_SAMPLE = 30_000
"""Characters."""


class Readings:
    """A file's lines with all their readings as headers, and what the lines around a reading tell of it."""

    def __init__(
        self, pieces: Sequence[Piece], headers: Iterable[Header], leads: Mapping[int, Lead], cast: Cast
    ) -> None:
        self.pieces, self.cast, self._leads = pieces, cast, leads
        self.by_shape: defaultdict[Shape, list[Header]] = defaultdict(list)
        self._labelled: dict[int, Header] = {}
        for header in headers:
            if header.first not in cast.lines:
                if (header.shape != BARE or cast.names) and (label := cast.resolve(header.name, header.likeness)):
                    header = header._replace(name=label.name, likeness=label.likeness)
                self.by_shape[header.shape].append(header)
                if not header.stamp:
                    self._labelled[header.first] = header

    def is_time(self, index: int) -> bool:
        """Return whether a line holds only a time."""
        return index in self._leads and self._leads[index].end == len(self.pieces[index].text)

    def speech(self, header: Header) -> str:
        """Return the first words after a header, on its own line or the next."""
        own = self.pieces[header.last].text[header.end : header.end + LONGEST_LABEL].strip()
        return own or "".join(piece.text[:LONGEST_LABEL] for piece in self.pieces[header.last + 1 : header.last + 2])

    def labels_among(self, headers: Sequence[Header]) -> list[Header]:
        """Return the readings of one shape that are no lead-ins, and whose labels may speak."""
        lead_in, item = Likeness.LEAD_IN, Join.ITEM
        named = [header for header in headers if header.likeness > lead_in]
        if headers[0].shape == COLON and all(self.pieces[header.first].join != item for header in named):
            return named
        return list(filter(self.may_speak, named))

    def may_speak(self, header: Header) -> bool:
        """Return whether a label is no item of a list, and no word that merely opens a sentence or a title."""
        if self.pieces[header.first].join == Join.ITEM and not self._is_list_of_remarks:
            return False
        if header.shape == FULL_STOP:
            name = header.name
            return name.isupper() or header.likeness == Likeness.PLACEHOLDER or (" " in name and header.is_name_shaped)
        return header.shape != BARE or header.is_name_shaped

    @cached_property
    def _is_list_of_remarks(self) -> bool:
        """Whether the items are the remarks of a meeting's minutes, and no list of people with their titles."""
        remarks = [
            header.likeness
            for header in self._labelled.values()
            if header.is_name_shaped and self.pieces[header.last].text.count(" ", header.end) > 4
        ]
        starts = sum(piece.join != Join.SPACE for piece in self.pieces)
        return len(remarks) > 0.6 * starts and remarks.count(Likeness.PERSON) > len(remarks) / 3

    def is_placed(self, header: Header) -> bool:
        """Return whether a label stands where a turn could start, and has speech after it."""
        if header.stamp:
            return True
        pieces, piece = self.pieces, self.pieces[header.last]
        below = self._labelled.get(header.last + 1)
        if header.end >= len(piece.text):
            if header.last + 1 == len(pieces) or pieces[header.last + 1].heading != piece.heading:
                return False
            if below and below.is_name_shaped and below.shape in (header.shape, COLON) and self.may_speak(below):
                return False
        elif len(piece.text) - header.end < 60 and _is_value(piece.text[header.end :].strip()):
            runs_on = not below and header.last + 1 < len(pieces) and pieces[header.last + 1].join == Join.SPACE
            if not runs_on:
                return False
        # In the middle of a wrapped sentence, only a plain name is trusted.
        is_plain = header.shape in (COLON, BRACKETS)
        if header.shape == BARE:
            dangles = _DANGLING.search(pieces[header.first - 1].text[-5:]) or self.speech(header)[:1].islower()
            is_plain = piece.text != header.name or not dangles
        is_trusted = is_plain and header.likeness >= Likeness.PLACEHOLDER and self.speech(header)[:1] not in '"“'
        return self.opens_line(header.first) or is_trusted

    def opens_line(self, index: int) -> bool:
        """Return whether a piece starts anew, and does not only go on with the sentence above it."""
        piece, before = self.pieces[index], self.pieces[index - 1]
        if (
            piece.join != Join.SPACE
            or not index
            or ends_sentence(before.text)
            or self.is_time(index - 1)
            or index - 1 in self.cast.lines
        ):
            return True
        return before.start_seconds != piece.start_seconds or index - 1 in self._headed

    @cached_property
    def _headed(self) -> set[int]:
        """The lines that end although no sentence does: headers, and in a file without wrapped lines their speech."""
        likely = [h for found in self.by_shape.values() for h in found if h.is_name_shaped or h.shape == COLON]
        whole = {header.last for header in likely if header.end == len(self.pieces[header.last].text)}
        wraps = sum(piece.join == Join.SPACE and piece.text[:1].islower() for piece in self.pieces)
        if wraps > len(self.pieces) / 3:
            return whole
        return {header.last for header in likely} | {index + 1 for index in whole}

    def labelled_share(self, headers: Sequence[Header]) -> float:
        """Return the share of the lines and captions that open with one of these. A title may stand above the first."""
        return len(headers) / max(
            1, len(self._starts) - (bisect_left(self._starts, headers[0].first) if headers[0].first < 4 else 0)
        )

    @cached_property
    def _starts(self) -> list[int]:
        pieces, labelled = self.pieces, self._labelled
        own_line = {header.last + 1 for header in labelled.values() if header.end == len(pieces[header.last].text)}
        return [
            index
            for index, piece in enumerate(pieces)
            if piece.join != Join.SPACE
            or piece.start_seconds != pieces[index - 1].start_seconds
            or (index in labelled and labelled[index].shape == COLON)
            if index not in self.cast.lines and not self.is_time(index)
            if index not in own_line or (index in labelled and labelled[index].likeness > Likeness.LEAD_IN)
        ]

    def look_like_turns(self) -> bool:
        """Return whether a few labels open many paragraphs, in a text with no sections."""
        names = [header.name for header in self.by_shape.get(COLON, ())]
        if len(names) < max(6, 3 * len(set(names))) or len({piece.heading for piece in self.pieces}) > 2:
            return False
        return len(set(names)) > 1 and self.labelled_share(self.by_shape[COLON]) > 1 / 3

    def spoken_share(self, headers: Sequence[Header]) -> float:
        """Return the share of the text that these turns hold, each up to the next heading."""
        firsts = {header.first for header in headers}
        spoken = whole = 0
        heading, speaking = None, False
        for index, piece in enumerate(self.pieces):
            speaking, heading = index in firsts or (speaking and piece.heading == heading), piece.heading
            spoken += len(piece.text) * speaking
            whole += len(piece.text)
        return spoken / whole

    def is_everyday(self, name: str) -> bool:
        """Return whether the file also writes each of these words in lower case."""
        return name[:1].isupper() and self._vocabulary.issuperset(name.lower().split())

    @cached_property
    def _vocabulary(self) -> set[str]:
        step = 1 + sum(len(piece.text) for piece in self.pieces) // _SAMPLE
        text = " ".join(piece.text for piece in self.pieces[::step])[: 2 * _SAMPLE]
        return {word.strip(".,;!?()") for word in set(text.split())}

    @cached_property
    def lead_kinds(self) -> Counter[Kind]:
        """How many lines open with a time of each kind."""
        return Counter(lead.stamp.kind for lead in self._leads.values())


def _is_value(text: str) -> bool:
    """Return whether a text is what follows "Host:" in a header or a name in a tally: a title, or a number."""
    return text.isdecimal() or (text.count(" ") > 0 and text[-1] not in ".?!" and is_title(text) and text.istitle())
