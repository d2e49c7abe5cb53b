"""Who is host and who is guest in one source."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import groupby, pairwise
from typing import Literal, NamedTuple

from mega_brain_dagster.core.records import Chunk
from mega_brain_dagster.core.text import words
from mega_brain_dagster.detection.people.cues import word_lists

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


def speaker_parts(chunks: Sequence[Chunk], people: Mapping[str, str], guests: Collection[str]) -> dict[str, Part]:
    """Host or guest for each person where the source shows it. `people` gives the person behind each label."""
    spoken = ((people[chunk.speaker], chunk.text) for chunk in chunks if chunk.speaker is not None)
    turns = [_Turn(person, " ".join(text for _, text in run)) for person, run in groupby(spoken, lambda said: said[0])]
    length: Counter[str] = Counter()
    for person, text in turns:
        length[person] += len(text)
    share = {person: size / max(1, length.total()) for person, size in length.items()}
    parts = _stated(people, guests)
    parts = {**_by_conduct(turns, share, parts), **parts}
    lectures = len(share) == 1 or length.total() >= _SHORTEST_LECTURE
    return {
        person: part
        for person, part in parts.items()
        if not (part == "host" and lectures and share[person] >= _LECTURE_SHARE)
    }


def _stated(people: Mapping[str, str], guests: Collection[str]) -> dict[str, Part]:
    """The parts that the labels and the front matter give. The only person beside the guests is their host."""
    parts: dict[str, Part] = {}
    for label, person in people.items():
        if not word_lists().host_labels.isdisjoint(words(label)):
            parts[person] = "host"
        elif person in guests or not word_lists().guest_labels.isdisjoint(words(label)):
            parts[person] = "guest"
    others = set(people.values()) - parts.keys()
    if parts and "host" not in parts.values() and len(others) == 1:
        parts[others.pop()] = "host"
    return parts


def _by_conduct(turns: Sequence[_Turn], share: Mapping[str, float], stated: Mapping[str, Part]) -> dict[str, Part]:
    """A host stays throughout, and draws from others far more than they say in answer. A guest does the reverse."""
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
    """Whether a turn ends by asking the next speaker for something: with a question, or as in "tell us how"."""
    lists, end = word_lists(), text[-_QUESTION_REACH:].lower()
    *questions, rest = end.split("?")
    return any(not question.endswith(lists.tag_questions) for question in questions) or any(
        request in rest for request in lists.requests
    )


def _by_greetings(turns: Sequence[_Turn]) -> dict[str, Part]:
    """The parts that the first and last turns show: "welcome to the show", "thanks for having me"."""
    lists = word_lists()
    parts: dict[str, Part] = {}
    for person, text in (*turns[:_GREETING_TURNS], *turns[-_GREETING_TURNS:]):
        said = f" {' '.join(words(text[:_GREETING_REACH]))} "
        if any(phrase in said for phrase in lists.guest_greetings):
            parts[person] = "guest"
        elif any(phrase in said for phrase in lists.host_greetings):
            parts.setdefault(person, "host")
    return parts
