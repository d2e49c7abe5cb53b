"""The people finder: a source's speakers and declared guests, the names in its text, and who is host or guest."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, groupby, pairwise
from typing import Literal, NamedTuple

from mega_brain_dagster.core.records import Chunk, Mention, Speaker
from mega_brain_dagster.core.text import bare_words, fold, well_formed
from mega_brain_dagster.detection.name_similarity import SURE, name_similarity
from mega_brain_dagster.detection.names import (
    format_person,
    is_placeholder,
    parse_name,
    person_key,
    usual_spelling,
)
from mega_brain_dagster.detection.person_candidates import Candidate, candidates, likely_people, listed_names
from mega_brain_dagster.detection.person_words import (
    GIVEN_KINDS,
    Cues,
    Kind,
    Word,
    cues_for,
    is_no_name,
    read_word,
    word_lists,
)
from mega_brain_dagster.detection.source_text import SourceText
from mega_brain_dagster.language import nicknames


class NameIndex:
    """The full names of one source, with whom each first name, last name or variant means there."""

    def __init__(self, present: Iterable[str], named: Iterable[str]) -> None:
        """Index the names of those `present` (speakers, guests, declared people) and of those who are only `named`."""
        present = [format_person(name) for name in present]
        self._fullest = _fullest_forms(Counter([*present, *map(format_person, named)]))
        self._present = {self._fullest[name] for name in present}
        self._matches: defaultdict[str, set[str]] = defaultdict(set)
        for name in self._fullest.values():
            tokens = parse_name(name).tokens
            if len(tokens) > 1:
                for token in (tokens[0], tokens[-1], *_outer_words(name)):
                    self._matches[token].add(name)

    def fullest(self, name: str) -> str:
        """Return the fullest form in which the source gives this person's name."""
        return self._fullest[format_person(name)]

    def is_present(self, name: str) -> bool:
        """Tell whether this fullest name is that of a speaker, guest or declared person."""
        return name in self._present

    def matches(self, word: str) -> set[str]:
        """Return the full names that start or end with this folded word, else those present whose nickname it is."""
        if word in self._matches:
            return self._matches[word]
        return {
            name
            for given in nicknames().get(word, ())
            if len(given) > len(word)
            for name in self._matches.get(given, ())
            if name in self._present and parse_name(name).tokens[0] == given
        }


def _outer_words(name: str) -> tuple[str, ...]:
    """Return a name's first and last word, where hyphens or apostrophes make them differ from its tokens."""
    written = fold(name).split()
    return tuple(word for word in (written[0], written[-1]) if "-" in word or "'" in word)


def _fullest_forms(names: Mapping[str, int]) -> dict[str, str]:
    """Map each name to the fullest form that is surely the same person's. Doubtful pairs are left to the registry."""
    groups: defaultdict[tuple[str, ...], dict[str, list[str]]] = defaultdict(dict)
    for name in names:
        parsed = parse_name(name)
        groups[parsed.tokens[:1] + parsed.tokens[-1:]].setdefault(parsed.key, []).append(name)
    fullest = {}
    for group in groups.values():
        forms = {usual_spelling({name: names[name] for name in same}): same for same in group.values()}
        # Among three forms, the short one could be either of the others.
        if len(forms) == 2 and name_similarity(*forms) >= SURE:
            forms = {max(forms, key=lambda name: (len(name), names[name], name)): [*chain(*forms.values())]}
        for shown, same in forms.items():
            fullest.update(dict.fromkeys(same, shown))
    return fullest


_AFFILIATION = re.compile(r" [-–—|/@] |: ")
_ASIDE = re.compile(r"\(([^()]{1,80})\)")
_DEVICE = re.compile(r"['’]s \w+$")
_ACRONYM = re.compile(r"[A-Z]{3,5}(?:$| [A-Z]?[a-z])")
_LONGEST_NAME = 8
_NAME_KINDS = (*GIVEN_KINDS, Kind.SURNAME, Kind.UNKNOWN)


def name_in_label(label: str, cues: Cues) -> str | None:
    """Return the person whom a label such as "Dr. Ana Reis (CFO)" or "Ana Reis, Acme" names, or None."""
    for field in (*_AFFILIATION.split(_DEVICE.sub("", label)), *_ASIDE.findall(label)):
        name = format_person(_without_affiliation(field, cues))
        if not is_placeholder(name) and _could_be_a_person(name, field, cues):
            return name
    return None


def _without_affiliation(field: str, cues: Cues) -> str:
    before, _, after = _ASIDE.sub("", field).partition(",")
    following = after.split()
    if not following:
        return before
    kind = read_word(following[0].strip(",").title(), cues).kind
    alone = " " not in before.strip()
    surname_first = kind in GIVEN_KINDS or (alone and kind is Kind.INITIAL)
    if alone and kind in (Kind.UNKNOWN, Kind.SURNAME):
        surname_first = read_word(before.strip().title(), cues).kind is not Kind.GIVEN
    return field if surname_first or fold(after).strip(".") in ("jr", "sr") else before


def _could_be_a_person(name: str, field: str, cues: Cues) -> bool:
    """Tell whether a speaker can be a person: the label is not plainly a role, team, company, place or heading."""
    lists, tokens = word_lists(), name.split()
    if len(tokens) > _LONGEST_NAME or "@" in name or fold(name) in lists.brands:
        return False
    found = [read_word(token, cues) for token in tokens]
    if not any(letter.islower() or letter.isupper() for letter in name):
        return True
    if found[0].kind is Kind.UNKNOWN and _ACRONYM.match(field):
        return False
    if is_no_name(name, found):
        return False
    if len(found) == 1:
        return found[0].kind in _NAME_KINDS or found[0].kind in (Kind.WORD_SURNAME, Kind.WORD_GIVEN, Kind.INITIAL)
    if found[0].kind is Kind.GIVEN:
        return found[-1].folded not in lists.thing_nouns
    if any(word.folded in lists.thing_nouns or word.folded in lists.role_nouns for word in found):
        return False
    if found[0].kind is Kind.THING and not found[-1].is_surname:
        return False
    return any(word.kind in _NAME_KINDS for word in found) or found[-1].is_surname


Part = Literal["host", "guest"]

_QUESTION_REACH = 250
"""A question further than this from the end of a turn is one that the speaker answers themselves."""
_FEWEST_QUESTIONS = 3
_GREETING_TURNS = 8
_GREETING_REACH = 600
_LECTURE_SHARE = 0.75
_SHORTEST_LECTURE = 2000
_LARGEST_HOST_SHARE = 0.55
_SMALLEST_GUEST_SHARE = 0.1


class _Turn(NamedTuple):
    person: str
    text: str


def _speaker_parts(
    chunks: Sequence[Chunk], people: Mapping[str, str], guests: Collection[str], hosts: Collection[str]
) -> dict[str, Part]:
    """Return who is host and who is guest, where the source shows it. `people` gives the person behind each label.

    Declared `hosts` are hosts whatever they say, and no one else is taken for one by their conduct.
    """
    spoken = ((people[chunk.speaker], chunk.text) for chunk in chunks if chunk.speaker is not None)
    turns = [_Turn(person, " ".join(text for _, text in run)) for person, run in groupby(spoken, lambda said: said[0])]
    length: Counter[str] = Counter()
    for person, text in turns:
        length[person] += len(text)
    share = {person: size / max(1, length.total()) for person, size in length.items()}
    parts = _stated(people, guests, hosts)
    if hosts:
        talkers: dict[str, Part] = {person: "guest" for person in share if share[person] >= _SMALLEST_GUEST_SHARE}
        return talkers | parts
    parts = {**_by_conduct(turns, share, parts), **parts}
    lectures = len(share) == 1 or length.total() >= _SHORTEST_LECTURE
    return {
        person: part
        for person, part in parts.items()
        if not (part == "host" and lectures and share[person] >= _LECTURE_SHARE)
    }


def _stated(people: Mapping[str, str], guests: Collection[str], hosts: Collection[str]) -> dict[str, Part]:
    """Return the parts that the labels and declarations give. The only person beside the guests is their host."""
    parts: dict[str, Part] = {}
    for label, person in people.items():
        if person in hosts or not word_lists().host_labels.isdisjoint(bare_words(label).split()):
            parts[person] = "host"
        elif person in guests or not word_lists().guest_labels.isdisjoint(bare_words(label).split()):
            parts[person] = "guest"
    others = set(people.values()) - parts.keys()
    if parts and "host" not in parts.values() and len(others) == 1:
        parts[others.pop()] = "host"
    return parts


def _by_conduct(turns: Sequence[_Turn], share: Mapping[str, float], stated: Mapping[str, Part]) -> dict[str, Part]:
    """Infer the parts from the talk.

    A host stays throughout, and draws far more from others than they say in answer.
    """
    questions: Counter[str] = Counter()
    drawn: Counter[str] = Counter()
    answered: Counter[str] = Counter()
    for turn, reply in pairwise(turns):
        if _asks(turn.text):
            questions[turn.person] += 1
            drawn[turn.person] += len(reply.text)
            answered[reply.person] += len(reply.text)
    greeted = _by_greetings(turns)
    last = {turn.person: place for place, turn in enumerate(turns)}
    first = {turn.person: place for place, turn in reversed(list(enumerate(turns)))}

    def is_host(person: str) -> bool:
        if share[person] > _LARGEST_HOST_SHARE or 2 * (last[person] - first[person] + 1) < len(turns):
            return False
        if person in greeted:
            return greeted[person] == "host" and drawn[person] >= answered[person]
        return questions[person] >= _FEWEST_QUESTIONS and drawn[person] >= 2 * answered[person]

    hosts = {person for person in share if stated.get(person) == "host" or (person not in stated and is_host(person))}
    if not hosts:
        return {}
    guests: dict[str, Part] = {
        person: "guest"
        for person in share
        if greeted.get(person) == "guest"
        or (share[person] >= _SMALLEST_GUEST_SHARE and answered[person] >= drawn[person])
    }
    return {**guests, **dict.fromkeys(hosts, "host")}


def _asks(text: str) -> bool:
    """Tell whether a turn ends by asking the next speaker for something: with a question, or as in "tell us how"."""
    lists, end = word_lists(), text[-_QUESTION_REACH:].lower()
    *questions, rest = end.split("?")
    is_question = any(not question.endswith(lists.tag_questions) for question in questions)
    return is_question or bool(lists.requests.find_matches_as_indexes(well_formed(rest)))


def _by_greetings(turns: Sequence[_Turn]) -> dict[str, Part]:
    """Return the parts that the first and last turns show: "welcome to the show", "thanks for having me"."""
    lists = word_lists()
    parts: dict[str, Part] = {}
    for person, text in (*turns[:_GREETING_TURNS], *turns[-_GREETING_TURNS:]):
        said = f" {bare_words(text[:_GREETING_REACH])} "
        if any(phrase in said for phrase in lists.guest_greetings):
            parts[person] = "guest"
        elif any(phrase in said for phrase in lists.host_greetings):
            parts.setdefault(person, "host")
    return parts


_CLEARLY_A_THING = -4
_HOST_JOINT = re.compile(r" ?[,;&] ?| and | e (?=\S+ \S)")


@dataclass(frozen=True, slots=True)
class People:
    """The mentions of people in one source, and what each of its speaker labels stands for."""

    mentions: list[Mention]
    speakers: list[Speaker]


class _Place(NamedTuple):
    start: int
    end: int
    name: str


def find_people(
    source: SourceText,
    *,
    guests: Sequence[str] = (),
    host: str | None = None,
    title: str | None = None,
    known: Sequence[str] = (),
) -> People:
    """Find the people of one source, and say which speakers are hosts and guests.

    `guests`, `host` and `title` are what the source or its config entry declares. `known` names are always people.
    """
    cues, known = cues_for(source.folded), tuple(known)
    labels = {
        label: _label_name(label, cues, known)
        for label in dict.fromkeys(chunk.speaker for chunk in source.chunks)
        if label is not None
    }
    declared = list(_declared(source, guests))
    present = {*filter(None, labels.values()), *(format_person(name) for _, name in declared)}
    hosts = list(filter(None, [host, *_HOST_JOINT.split(host)])) if host else []
    present.update(name for name in map(format_person, hosts[1:]) if " " in name and not is_placeholder(name))
    found = candidates(source, cues)
    people = likely_people(found, source, title or "")
    full = _full_names(source, found, people, present, known)
    spoken = (labels[chunk.speaker] for chunk in source.chunks if chunk.speaker is not None)
    index = NameIndex([*present, *filter(None, spoken)], [place.name for place in full])

    said_by = (
        _speakers_of_names(source, full, index) if any(name and " " not in name for name in labels.values()) else {}
    )
    names = {label: name and _speaker_name(label, name, index, said_by, present) for label, name in labels.items()}
    mentions = [
        _mention(position, 0, 0, name, chunk.speaker, "speaker")
        for position, chunk in enumerate(source.chunks)
        if chunk.speaker is not None and (name := names[chunk.speaker])
    ]
    mentions += _declared_mentions(declared, index)
    placed = [(start, end, index.fullest(name), "named") for start, end, name in full]
    by_first_name = {fold(name): names[label] or name for label, name in labels.items() if name and " " not in name}
    placed += _lone_names(source, found, people, full, index, by_first_name)
    mentions += [
        _mention(*source.locate(start, end), name, source.text[start:end], how) for start, end, name, how in placed
    ]

    persons = {label: name or label for label, name in names.items()}
    invited = {_declared_name(guest, index) for guest in guests if source.chunks and not is_placeholder(guest)}
    parts = _speaker_parts(source.chunks, persons, invited, _hosting(hosts, persons)) if persons else {}
    return People(sorted(mentions), [Speaker(label, name, parts.get(persons[label])) for label, name in names.items()])


def _hosting(hosts: Sequence[str], persons: Mapping[str, str]) -> set[str]:
    """Return the speakers whom the declared hosts mean: by label, by name, or by a first name that only one has."""
    found = set()
    for key in map(person_key, hosts):
        named = {person for label, person in persons.items() if key in (person_key(label), person_key(person))}
        by_first_name = {person for person in persons.values() if person_key(person).startswith(f"{key} ")}
        found |= named or (by_first_name if len(by_first_name) == 1 else set())
    return found


def _mention(chunk: int, start: int, end: int, name: str, surface: str, how: str) -> Mention:
    return Mention(chunk, start, end, "person", name, surface, how, 1.0)


@lru_cache(4)
def _known_forms(known: tuple[str, ...]) -> tuple[tuple[str, ...], frozenset[str]]:
    """Return the listed names as they are searched for, and their keys."""
    shown = {format_person(name) for name in known} - {""}
    return tuple(sorted(shown)), frozenset(map(person_key, shown))


def _label_name(label: str, cues: Cues, known: tuple[str, ...]) -> str | None:
    return format_person(label) if person_key(label) in _known_forms(known)[1] else name_in_label(label, cues)


def _declared(source: SourceText, guests: Sequence[str]) -> Iterator[tuple[int, str]]:
    for position, chunk in enumerate(source.chunks):
        for name in chunk.people if position else (*guests, *chunk.people):
            if not is_placeholder(name):
                yield position, name


def _declared_name(name: str, index: NameIndex) -> str:
    shown = format_person(name)
    matches = [] if " " in shown else [other for other in index.matches(fold(shown)) if index.is_present(other)]
    return matches[0] if len(matches) == 1 else index.fullest(shown)


def _declared_mentions(declared: Sequence[tuple[int, str]], index: NameIndex) -> list[Mention]:
    resolved = {name: _declared_name(name, index) for name in {name for _, name in declared}}
    once = {(position, resolved[name]): name for position, name in declared}
    return [_mention(position, 0, 0, name, surface, "declared") for (position, name), surface in once.items()]


def _full_names(
    source: SourceText,
    found: Sequence[Candidate],
    people: set[tuple[Word, ...]],
    present: set[str],
    known: tuple[str, ...],
) -> list[_Place]:
    """Find the full and listed names in the text, in order.

    Of two that overlap, the earlier and then the longer stays.
    """
    searched = (_known_forms(known)[0], tuple(sorted(name for name in present if " " in name)))
    places = [_Place(*place) for names in searched for place in listed_names(source, names)]
    places += [
        _Place(start, end, source.text[start:end])
        for start, end, words, _, _ in found
        if len(words) > 1 and words in people
    ]
    kept: list[_Place] = []
    for place in sorted(places, key=lambda place: (place.start, -place.end)):
        if not kept or place.start >= kept[-1].end:
            kept.append(place)
    return kept


def _speakers_of_names(source: SourceText, full: Sequence[_Place], index: NameIndex) -> dict[str, set[str | None]]:
    """Return, for each full name, the labels of those who say it.

    None stands for a speaker who introduces themselves.
    """
    said_by: defaultdict[str, set[str | None]] = defaultdict(set)
    for start, end, name in full:
        introduced = source.folded.endswith(word_lists().introductions, 0, start - 1)
        said_by[index.fullest(name)].add(None if introduced else source.chunks[source.locate(start, end)[0]].speaker)
    return said_by


def _speaker_name(
    label: str, name: str, index: NameIndex, said_by: Mapping[str, set[str | None]], present: set[str]
) -> str:
    """Return a speaker's fullest name. One who goes by one name gets the only full name that fits, if others say it."""
    matches = () if " " in name else index.matches(fold(name))
    # "Kevin Martin" is two people where Kevin and Martin both speak.
    apart = [other for other in matches if not present.issuperset(other.split())]
    fitting = [other for other in apart if index.is_present(other)] or apart
    if len(fitting) == 1 and (index.is_present(fitting[0]) or said_by[fitting[0]] != {label}):
        return fitting[0]
    return index.fullest(name)


def _lone_names(
    source: SourceText,
    found: Sequence[Candidate],
    people: set[tuple[Word, ...]],
    full: Sequence[_Place],
    index: NameIndex,
    speakers: Mapping[str, str],
) -> Iterator[tuple[int, int, str, str]]:
    """Yield each lone first or last name with the person whom it means here, or as unresolved."""
    taken = iter(full)
    place = next(taken, None)
    for start, end, words, shape, context in found:
        while place and place.end <= start:
            place = next(taken, None)
        if len(words) > 1 or (place and place.start < end):
            continue
        word = words[0].folded
        matches = {speakers[word]} if word in speakers else index.matches(word)
        if matches and (context <= _CLEARLY_A_THING or shape < 0):
            continue
        if len(matches) == 1:
            yield start, end, next(iter(matches)), "named"
        elif matches or words in people:
            yield start, end, format_person(source.text[start:end]), "unresolved"
