"""The word lists of people detection, and the cues of each language."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from mega_brain_dagster.language import Language, language_data, word_list
from mega_brain_dagster.language.guessing import guess_language

_SAMPLE = 600


@dataclass(frozen=True, slots=True, eq=False)
class Cues:
    """One `people_<language>.yaml`. The fields are explained in the English file."""

    language: Language
    honorifics: frozenset[str]
    everyday_given_names: frozenset[str]
    word_count: int
    given_word_count: int
    word_endings: tuple[str, ...]
    unknown_alone: int
    unknown_last: int
    word_last: int
    verb_endings: tuple[str, ...]
    before: Mapping[str, int]
    after: Mapping[str, int]


@dataclass(frozen=True, slots=True)
class WordLists:
    """The lists of `people.yaml`, where they are explained."""

    ambiguous_given_names: frozenset[str]
    verbs: frozenset[str]
    plain_given_names: frozenset[str]
    word_surnames: frozenset[str]
    not_names: frozenset[str]
    thing_nouns: frozenset[str]
    thing_prefixes: frozenset[str]
    abbreviations: frozenset[str]
    role_nouns: frozenset[str]
    host_labels: frozenset[str]
    guest_labels: frozenset[str]
    tag_questions: tuple[str, ...]
    requests: tuple[str, ...]
    host_greetings: tuple[str, ...]
    guest_greetings: tuple[str, ...]
    brands: frozenset[str]
    places: frozenset[str]
    introductions: tuple[str, ...]
    towns: frozenset[str]
    """Smaller places, many of which are named after people."""


def _entries(listed: str) -> frozenset[str]:
    return frozenset(entry.replace("_", " ") for entry in listed.split())


def _points(lists: Mapping[int, str]) -> dict[str, int]:
    return {entry: points for points, listed in lists.items() for entry in _entries(listed)}


@cache
def cues_of(language: Language) -> Cues:
    data = language_data(f"people_{language}")
    sets = {key: _entries(data[key]) for key in ("honorifics", "everyday_given_names")}
    endings = {key: tuple(data[key].split()) for key in ("word_endings", "verb_endings")}
    cues = {key: _points(data[key]) for key in ("before", "after")}
    return Cues(language, **{**data, **sets, **endings, **cues})


def cues_for(folded: str) -> Cues:
    """The cues of a text's language, which is guessed from its start and its middle."""
    middle = max(_SAMPLE, len(folded) // 2)
    sample = f"{folded[:_SAMPLE]} {folded[middle : middle + _SAMPLE]}"
    return cues_of(guess_language(sample, sample=len(sample)))


@cache
def word_lists() -> WordLists:
    own = {key: _entries(listed) for key, listed in language_data("people").items()}
    own["not_names"] = own["not_names"].union(own.pop("calendar"), word_list("nationalities"))
    own["places"] |= word_list("places")
    phrases = {
        "introductions": tuple(own["introductions"]),
        "requests": tuple(own["requests"]),
        "tag_questions": tuple(f" {entry}" for entry in own["tag_questions"]),
        "host_greetings": tuple(f" {entry} " for entry in own["host_greetings"]),
        "guest_greetings": tuple(f" {entry} " for entry in own["guest_greetings"]),
    }
    lists: dict[str, Any] = {**own, **phrases}
    return WordLists(**lists, towns=word_list("towns"))
