"""The cast: who a file says will speak, in its front matter, its lists of participants and its tables of initials."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise

from mega_brain_dagster.core.text import fold, words
from mega_brain_dagster.sources.fields import Fields, first, key_of, names
from mega_brain_dagster.sources.labels import (
    INITIALS,
    LONGEST_LABEL,
    WORDS,
    Label,
    Likeness,
    has_word,
    initials_of,
    is_affiliation,
    is_title,
    read_label,
    speaker_name,
)
from mega_brain_dagster.sources.notes import Declared
from mega_brain_dagster.sources.pieces import Piece

_SPEAKER_KEYS = (
    *("speakers", "speaker", "presenters", "presenter", "presentedby", "lecturer", "instructor"),
    *("palestrantes", "palestrante", "oradores", "orador", "oradora", "instrutor", "instrutora"),
)
_GUEST_KEYS = (
    *("guests", "guest", "participants", "attendees", "panelists", "present"),
    *("convidados", "convidado", "convidada", "participantes", "presentes"),
)
_HOST_KEYS = ("host", "hosts", "moderator", "interviewer", "apresentador", "apresentadora", "moderador", "moderadora")
_LIST_TITLE = re.compile(
    r"(?:\w++ ){0,2}(?:participants|attendees|speakers|executives|analysts|panelists|participantes|presentes):?",
    re.IGNORECASE,
)
_AND = re.compile(r" (?:and|e|&) ")
_ASIDE = re.compile(r"\([^()]*\)")
_NAME_AND_INITIALS = re.compile(r"([^:,;()|]{3,60}?) [(\[]([A-ZÀ-Þ.]{2,8})[)\]]")
_CAPITALS = re.compile(r"[A-ZÀ-Þ]\.?[A-ZÀ-Þ]")
_CELL_BORDER = re.compile(r" [-–—|=] |: |\t|[,;] ")


def declared_in(fields: Fields) -> Declared:
    """Return the speakers, guests and host that a file's front matter names."""
    hosts = _people(first(fields, _HOST_KEYS))
    guests = tuple(name for key in _GUEST_KEYS for name in _people(fields.get(key)))
    return Declared(_people(first(fields, _SPEAKER_KEYS)), guests + hosts[1:], next(iter(hosts), None))


def _people(value: object) -> tuple[str, ...]:
    """Return the names in a list, or those in a text without the jobs and companies that stand between them."""
    listed = names(_ASIDE.sub("", value) if isinstance(value, str) else value)
    labels = [read_label(name[:LONGEST_LABEL]) for entry in listed for name in _AND.split(entry)]
    if isinstance(value, str):
        labels[1:] = [
            Label(name, likeness)
            for name, likeness in labels[1:]
            if likeness == Likeness.PERSON
            or (likeness == Likeness.NAME_SHAPED and (" " in name) == (" " in labels[0].name))
        ]
    return tuple(label.name for label in labels)


class Cast:
    """The people whom a file, or its entry in the config, names as speakers."""

    def __init__(self, pieces: Sequence[Piece], declared: Declared, settled: Declared) -> None:
        self._pieces = pieces
        self._settled = {fold(label): person for label, person in settled.labels.items()}
        self.speakers: dict[str, int | None] = dict.fromkeys(
            [settled.speaker] if settled.speaker else declared.speakers + settled.speakers
        )
        """Those who are said to speak, each with the line that says so. Guests and attendees may only listen."""
        self.others = {*declared.guests, *settled.guests}
        self.host = settled.host or declared.host
        self.lines: set[int] = set()
        """The positions of the lines that list people. They are nobody's words."""
        self._resolved: dict[str, Label | None] = {}
        self._read_lists()
        named = {*self.speakers, *self.others, *self._settled.values(), self.host, settled.speaker}
        self.names = {fold(name): name for name in sorted(filter(None, named))}

    def resolve(self, name: str, likeness: Likeness) -> Label | None:
        """Return the label of the person whom another stands for, where the file or the config tells."""
        if name not in self._resolved:
            self._resolved[name] = self._resolve(name, likeness)
        return self._resolved[name]

    def person(self, name: str) -> str | None:
        """Return the one declared person who has this name, or this part of a name."""
        if exact := self.names.get(fold(name)):
            return exact
        parts = [self._by_word.get(word, set()) for word in set(words(name)) - WORDS["honorifics"]]
        fitting = set.intersection(*sorted(parts, key=len)) if parts else set()
        return next(iter(fitting)) if len(fitting) == 1 else None

    @cached_property
    def _by_word(self) -> dict[str, set[str]]:
        people = defaultdict(set)
        for person in self.names.values():
            for word in words(person):
                people[word].add(person)
        return people

    def _resolve(self, name: str, likeness: Likeness) -> Label | None:
        if self._settled and (person := self._settled.get(fold(name))) is not None:
            return Label(person, Likeness.PERSON) if person else Label(name, Likeness.LEAD_IN)
        if INITIALS.fullmatch(name) and (person := self._behind(name.replace(".", "").replace(" ", ""))):
            return Label(person, Likeness.PERSON)
        if self.host and likeness == Likeness.PLACEHOLDER and fold(name) in WORDS["hosts"]:
            return Label(self.host, Likeness.PERSON)
        is_declared = self.names and (fold(name) in self.names or (likeness > Likeness.LEAD_IN and self.person(name)))
        return Label(name, Likeness.PERSON) if is_declared and likeness != Likeness.PLACEHOLDER else None

    def _behind(self, initials: str) -> str | None:
        """Return the one person whom the file gives these initials, or else the one whose name has them."""
        given, spelled = self._initials
        people = given.get(initials) or spelled.get(initials, set())
        return next(iter(people)) if len(people) == 1 else None

    @cached_property
    def _initials(self) -> tuple[dict[str, set[str]], dict[str, set[str]]]:
        """The people by the initials that the file gives them, and by those of their names."""
        given, spelled = defaultdict(set), defaultdict(set)
        people = set(self.names.values())
        for piece in self._pieces:
            opening, colon, _ = piece.text[:LONGEST_LABEL].partition(": ")
            if colon and " " in opening and read_label(opening).likeness == Likeness.PERSON:
                people.add(speaker_name(opening))
            for written, initials in _initials_in(piece.text) if _CAPITALS.search(piece.text, 0, 400) else ():
                name, likeness = read_label(written)
                is_spelled = initials_of(name) == initials and piece.text.startswith(name)
                is_likely = is_spelled or (likeness == Likeness.NAME_SHAPED and name[0] == initials[0])
                if " " in name and (likeness == Likeness.PERSON or (is_likely and self._openings[initials])):
                    given[initials].add(name)
        for person in people:
            initials = initials_of(person)
            for form in {initials, initials[:1] + initials[-1:]} if len(initials) > 1 else ():
                spelled[form].add(person)
        return given, spelled

    @cached_property
    def _openings(self) -> Counter[str]:
        return Counter(piece.text[:9].partition(" ")[0].replace(".", "").rstrip(":") for piece in self._pieces)

    def _read_lists(self) -> None:
        """Take the people from lines such as "Speaker: Ana Reis", and from those below "Participants"."""
        heading = None
        for index, (text, _, _, section, _, _, _) in enumerate(self._pieces):
            if section != heading and _LIST_TITLE.fullmatch(((heading := section) or "").rpartition(" > ")[2]):
                self._read_list(index, heading or "")
            elif len(text) < 40 and text[-1:] in "sS:" and _LIST_TITLE.fullmatch(text):
                self.lines |= {index} if self._read_list(index + 1, text) else set()
            elif (colon := text.find(":", 0, 17)) > 0 and (key := _field_key(text[:colon])):
                self._read_field(index, key, text[colon + 1 :].strip())

    def _read_field(self, index: int, key: str, value: str) -> None:
        if value.endswith(("?", "!")) or not is_title(value[:LONGEST_LABEL].rstrip(", ")):
            return
        people = _people(value)
        if any(read_label(name).likeness >= Likeness.NAME_SHAPED for name in people):
            self.lines.add(index)
            if key in _SPEAKER_KEYS:
                self.speakers |= dict.fromkeys(people, self._pieces[index].line)
            else:
                self.others |= set(people)
                self.host = self.host or (people[0] if key in _HOST_KEYS else None)

    def _read_list(self, start: int, title: str) -> bool:
        """Take one person from each line, up to the first that is no name or opens a turn. Return whether any was."""
        listed: dict[str, int | None] = {}
        with_jobs = False
        for index in range(start, len(self._pieces)):
            text, heading = self._pieces[index].text, self._pieces[index].heading
            name, likeness = read_label(text[:LONGEST_LABEL].partition(": ")[0])
            is_entry = is_title(text) or (text.startswith(f"{name} - ") and " " in name and text[-1] not in ".?!")
            if not is_entry or heading != self._pieces[start].heading or text.endswith(":"):
                break
            if listed and is_affiliation(name):
                self.lines.add(index)
                continue
            is_person = likeness in (Likeness.NAME_SHAPED, Likeness.PERSON) or (name != text and " " in name)
            if not is_person or name in listed or name in self.speakers or (with_jobs and name == text):
                break
            with_jobs = with_jobs or (not listed and name != text)
            listed[name] = self._pieces[index].line
            self.lines.add(index)
        if has_word(title, "listeners"):
            self.others |= set(listed)
        else:
            self.speakers |= listed
        return bool(listed)


@lru_cache(maxsize=1024)
def _field_key(label: str) -> str | None:
    return key if (key := key_of(label)) in _SPEAKER_KEYS + _GUEST_KEYS + _HOST_KEYS else None


def _initials_in(text: str) -> Iterator[tuple[str, str]]:
    """Yield each name that a line gives beside initials, as in "Ana Reis (AR)" or in two cells of a row."""
    if "(" in text[:400] or "[" in text[:400]:
        for name, initials in _NAME_AND_INITIALS.findall(text[:400]):
            yield _AND.split(name)[-1].strip(), initials.replace(".", "")
    if len(text) < LONGEST_LABEL and len(cells := _CELL_BORDER.split(text, 3)) > 1:
        for one, other in pairwise(cells[:3]):
            for name, initials in ((one, other), (other, one)):
                if INITIALS.fullmatch(initials) and name[:1] == initials[0] and is_title(name):
                    yield name, initials.replace(".", "")
