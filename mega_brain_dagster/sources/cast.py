"""Which labels in a document are speakers. One line cannot tell "Kofi:" from "Churn:"; the whole document can."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import pairwise

from mega_brain_dagster.core.text import fold, words
from mega_brain_dagster.sources.label_words import CONVERSATION, PRONOUNS
from mega_brain_dagster.sources.labels import Likeness
from mega_brain_dagster.sources.openings import Layout, Opening
from mega_brain_dagster.sources.pieces import Join, Piece, ends_sentence

_WORD = re.compile(r"\w+")
_SAMPLE = 30_000


def choose_speakers(pieces: Sequence[Piece], openings: Mapping[int, Opening]) -> dict[int, Opening]:
    """The openings that start a turn, by the position of their piece."""
    return _Cast(pieces, openings).turns() if openings else {}


class _Cast:
    def __init__(self, pieces: Sequence[Piece], openings: Mapping[int, Opening]) -> None:
        self._pieces = pieces
        self._length = sum(len(piece.text) for piece in pieces)
        self._all = _without_directions(pieces, openings)
        self._placed = {index: opening for index, opening in self._all.items() if self._is_placed(index, opening)}
        self._counts = Counter(opening.label.name for opening in self._placed.values())
        self._layouts = Counter(opening.layout for opening in self._placed.values())

    def turns(self) -> dict[int, Opening]:
        if not self._placed:
            return {}
        if (relentless := self._every_line_labelled()) and not self._is_form(relentless):
            return relentless
        sure = {index: opening for index, opening in self._placed.items() if self._is_sure(index, opening)}
        if self._is_script(sure):
            sure = {index: opening for index, opening in sure.items() if opening.label.likeness >= Likeness.PLACEHOLDER}
            self._placed = sure
        if not sure or not self._is_dialogue(sure) or self._is_form(sure):
            return {}
        names = {opening.label.name for opening in sure.values()}
        layouts = {opening.layout for opening in sure.values()}
        capitals = all(name.isupper() for name in names)
        return {
            index: opening
            for index, opening in self._all.items()
            if index in sure
            or (opening.label.name in names and opening.layout != Layout.BARE and not self._is_listed(index))
            or (index in self._placed and self._joins_in(opening, names, layouts, capitals))
        }

    def _is_listed(self, index: int) -> bool:
        return self._pieces[index].join == Join.ITEM and not self._is_list_of_remarks

    @cached_property
    def _is_list_of_remarks(self) -> bool:
        """Minutes that give each remark as an item, unlike a list of people and their titles."""
        remarks = [
            opening.label.likeness
            for index, opening in self._all.items()
            if opening.label.likeness >= Likeness.NAME_SHAPED and self._pieces[index].text.count(" ", opening.end) > 4
        ]
        starts = sum(piece.join != Join.SPACE for piece in self._pieces)
        return len(remarks) > 0.6 * starts and remarks.count(Likeness.PERSON) > len(remarks) / 3

    def _is_placed(self, index: int, opening: Opening) -> bool:
        """Whether the label stands where a turn could start, and has speech after it."""
        piece = self._pieces[index]
        if opening.label.likeness == Likeness.LEAD_IN or (self._is_listed(index) and opening.layout != Layout.TIMED):
            return False
        speech = piece.text[opening.end : opening.end + 60].strip()
        if not speech:
            below = self._all.get(index + 1)
            another = below and below.layout == opening.layout and below.label.likeness >= Likeness.NAME_SHAPED
            if index + 1 == len(self._pieces) or another:
                return False
        elif opening.layout == Layout.INLINE and _is_value(speech) and not self._runs_on(index):
            return False
        if piece.join != Join.SPACE or opening.layout == Layout.TIMED or not index:
            return True
        before = self._pieces[index - 1]
        if ends_sentence(before.text) or before.start_seconds != piece.start_seconds or index - 1 in self._all:
            return True
        # In the middle of a wrapped sentence, only a plain name is trusted.
        plain = opening.label.likeness >= Likeness.PLACEHOLDER
        return plain and (opening.layout != Layout.BARE or piece.text != opening.label.name)

    def _is_wrapped(self, index: int) -> bool:
        """Whether a line only goes on with the sentence above it."""
        piece, before = self._pieces[index], self._pieces[index - 1]
        same_caption = piece.join == Join.SPACE and piece.start_seconds == before.start_seconds
        return same_caption and piece.text[0].islower() and not ends_sentence(before.text)

    def _runs_on(self, index: int) -> bool:
        return (
            index + 1 < len(self._pieces) and self._pieces[index + 1].join == Join.SPACE and index + 1 not in self._all
        )

    def _every_line_labelled(self) -> dict[int, Opening]:
        """Where a few labels take turns on nearly every line, they are speakers whatever they look like."""
        turns = {
            index: opening
            for index, opening in self._all.items()
            if opening.label.likeness > Likeness.LEAD_IN
            and opening.layout not in (Layout.BARE, Layout.BRACKETED)
            and not self._is_listed(index)
        }
        names = [opening.label.name for opening in turns.values()]
        if len(names) < 4 or len(names) < 2 * len(set(names)):
            return {}
        starts = 1 + sum(
            piece.join != Join.SPACE or piece.start_seconds != before.start_seconds or index in self._all
            for index, (before, piece) in enumerate(pairwise(self._pieces), 1)
        )
        # A title or two may stand above the first turn.
        starts -= sum(piece.join != Join.SPACE for piece in self._pieces[1 : min(turns) + 1]) if min(turns) < 4 else 0
        if len(turns) < 0.9 * starts:
            return {}
        counts = Counter(names)
        return {
            index: opening
            for index, opening in turns.items()
            if counts[opening.label.name] > 1
            or opening.label.likeness >= Likeness.NAME_SHAPED
            or (" " not in opening.label.name and not self._is_wrapped(index))
            or (len(turns) >= starts and opening.label.name.count(" ") < 4 and self._opens_sentence(index, opening))
        }

    def _is_sure(self, index: int, opening: Opening) -> bool:
        name, likeness = opening.label
        recurs = self._counts[name] > 1
        if opening.layout == Layout.BARE:
            return recurs and self._layouts[Layout.BARE] > 3 and likeness >= Likeness.PLACEHOLDER
        if likeness >= Likeness.PLACEHOLDER:
            return likeness == Likeness.PLACEHOLDER or recurs or " " in name or not self._is_everyday(name)
        if fold(name) in PRONOUNS:
            return recurs or any(fold(other) in PRONOUNS for other in self._counts if other != name)
        if opening.layout == Layout.TIMED:
            return recurs or (likeness == Likeness.NAME_SHAPED and not self._is_everyday(name))
        if " " in name and name.istitle() and self._counts[name] > 4 and opening.layout != Layout.BRACKETED:
            return True
        # Brackets mostly hold sounds.
        if likeness != Likeness.NAME_SHAPED or opening.layout == Layout.BRACKETED:
            return False
        if self._pieces[index].start_seconds is not None and self._opens_caption(index, opening):
            return not self._is_everyday(name)
        if " " in name:
            # A title such as "Dark Horse: a memoir" opens a document too, but then sections follow.
            opens = index == 0 and self._pieces[0].heading == self._pieces[-1].heading
            return (recurs or opens) and not self._is_everyday(name)
        return recurs and name.istitle() and not self._is_everyday(name)

    def _opens_caption(self, index: int, opening: Opening) -> bool:
        """Whether a label stands between two sentences. Captions have no fields or lists to mistake it for."""
        after_sentence = not index or ends_sentence(self._pieces[index - 1].text) or opening.label.name.isupper()
        return after_sentence and self._opens_sentence(index, opening)

    def _opens_sentence(self, index: int, opening: Opening) -> bool:
        return not self._pieces[index].text[opening.end :].lstrip()[:1].islower()

    def _is_dialogue(self, sure: Mapping[int, Opening]) -> bool:
        """The labels govern most of the text, or known people answer one another."""
        people = [opening.label.name for opening in sure.values() if opening.label.likeness >= Likeness.PLACEHOLDER]
        if _people_converse(sure):
            return True
        captions = self._pieces[0].start_seconds is not None
        if captions and (people or self._pieces[-1].start_seconds is not None):
            return True
        if not people and 0 not in sure and len({opening.label.name for opening in sure.values()}) == 1:
            return False
        spoken = 0
        heading, speaking = None, False
        for index, piece in enumerate(self._pieces):
            speaking = index in sure or (speaking and piece.heading == heading)
            heading = piece.heading
            spoken += len(piece.text) * speaking
        enough = self._length / (4 if len(set(people)) > 1 else 2)
        return bool(spoken) and spoken >= enough

    def _is_script(self, sure: Mapping[int, Opening]) -> bool:
        """Whether the unknown labels name the parts of a text, as "Example:" does, and not people.

        They do where lead-ins stand among them about as often, or where none comes back within its section.
        """
        unknown = [
            (self._pieces[index].heading, opening.label.name)
            for index, opening in sure.items()
            if opening.label.likeness < Likeness.PLACEHOLDER and opening.layout != Layout.TIMED
        ]
        if not unknown or _people_converse(sure):
            return False
        start = min(sure)
        lead_ins = sum(
            index > start and opening.label.likeness == Likeness.LEAD_IN and opening.label.name.count(" ") < 3
            for index, opening in self._all.items()
            if self._pieces[index].join >= Join.PARAGRAPH
        )
        sections = len({heading for heading, _ in unknown})
        people = {opening.label.name for opening in sure.values() if opening.label.likeness >= Likeness.PLACEHOLDER}
        fields = sections > 2 and len(set(unknown)) > 0.9 * len(unknown) and not people
        return lead_ins >= max(2, len(sure) / 3) or (fields and not all(" " in name for _, name in unknown))

    def _is_form(self, turns: Mapping[int, Opening]) -> bool:
        """A document with sections repeats labels such as "Industry:". Only talk shows that they are people."""
        if len({piece.heading for piece in self._pieces}) < 3:
            return False
        if any(turn.label.likeness >= Likeness.PLACEHOLDER or turn.layout == Layout.TIMED for turn in turns.values()):
            return False
        said = [self._pieces[index].text[turn.end : turn.end + 300] for index, turn in turns.items()]
        talk = sum("?" in text or not CONVERSATION.isdisjoint(words(text)) for text in said)
        return talk < len(turns) / 2 or len({turn.label.name for turn in turns.values()}) < 2

    def _joins_in(self, opening: Opening, names: set[str], layouts: set[Layout], capitals: bool) -> bool:
        """Someone who speaks once is written like those who speak often."""
        name, likeness = opening.label
        if name in names:
            return True
        if opening.layout not in layouts:
            return False
        if likeness >= Likeness.PLACEHOLDER:
            return opening.layout != Layout.BARE or " " in name
        if opening.layout == Layout.TIMED:
            return likeness == Likeness.NAME_SHAPED or " " not in name
        styled = name.isupper() if capitals else name.istitle() or (" " in name and not name.isupper())
        if opening.layout == Layout.BARE:
            styled = styled and " " in name and opening.end > len(name)
        # A surname may end as a topic does, like Manning or Nascimento.
        shaped = likeness == Likeness.NAME_SHAPED or (self._counts[name] > 2 and " " in name)
        return shaped and styled and not self._is_everyday(name)

    def _is_everyday(self, name: str) -> bool:
        """Whether the document also writes each of these words in lower case."""
        return all(word in self._vocabulary for word in _WORD.findall(name.lower()))

    @cached_property
    def _vocabulary(self) -> set[str]:
        text = " ".join(piece.text for piece in self._pieces[:: 1 + self._length // _SAMPLE])[: 2 * _SAMPLE]
        return {word.strip(".,;:!?()") for word in set(text.split())}


def _people_converse(turns: Mapping[int, Opening]) -> bool:
    people = [turn.label.name for turn in turns.values() if turn.label.likeness >= Likeness.PLACEHOLDER]
    return sum(one != other for one, other in pairwise(people)) >= max(5, 2 * len(set(people)))


def _without_directions(pieces: Sequence[Piece], openings: Mapping[int, Opening]) -> Mapping[int, Opening]:
    """Brackets in a script hold directions, and some begin like a name: "[MARK THE BOARD]", "[TOM SÉRIO]".

    In capitals or alone on a line, they are speakers only if most of them are people, and not all of one first name.
    """
    tags = {
        index: opening
        for index, opening in openings.items()
        if opening.layout == Layout.BRACKETED
        and opening.label.likeness != Likeness.PLACEHOLDER
        and (opening.label.name.isupper() or opening.end == len(pieces[index].text))
    }
    if not tags:
        return openings
    people = [tag.label.name.split()[0] for tag in tags.values() if tag.label.likeness == Likeness.PERSON]
    bracketed = sum(piece.text.startswith("[") and piece.start_seconds is None for piece in pieces)
    if (len(set(people)) > 1 and len(people) > bracketed / 2) or all(" " not in t.label.name for t in tags.values()):
        return openings
    names = Counter(tag.label.name for tag in tags.values())
    firsts = {name.split()[0] for name in names}
    takes_turns = len(firsts) == len(names) > 1 and min(names.values()) > 1 and len(tags) > 0.8 * bracketed
    return openings if takes_turns else {index: opening for index, opening in openings.items() if index not in tags}


def _is_value(text: str) -> bool:
    """What follows "Host:" in a header, or a name in a tally: a few capitalised words, or a number."""
    return text.isdecimal() or (text.count(" ") in (1, 2, 3) and text.istitle() and text[-1].isalpha())
