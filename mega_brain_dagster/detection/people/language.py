"""The word lists of people detection, and the cues of each language."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from mega_brain_dagster.detection.names.lexicon import locale_words
from mega_brain_dagster.foundation.config import packaged
from mega_brain_dagster.language import LANGUAGE_DATA

ENGLISH = "en"
_LANGUAGES = (ENGLISH, "pt")
_SAMPLE = 600


@dataclass(frozen=True, slots=True, eq=False)
class Language:
    """One `people_<code>.yaml`. The fields are explained in the English file."""

    code: str
    markers: frozenset[str]
    honorifics: frozenset[str]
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
def _language(code: str) -> Language:
    data = packaged(LANGUAGE_DATA / f"people_{code}.yaml")
    sets = {key: _entries(data[key]) for key in ("markers", "honorifics")}
    endings = {key: tuple(data[key].split()) for key in ("word_endings", "verb_endings")}
    cues = {key: _points(data[key]) for key in ("before", "after")}
    return Language(code, **{**data, **sets, **endings, **cues})


def language_of(folded: str) -> Language:
    """The language of a text, from its start and its middle. English, where nothing shows another."""
    middle = max(_SAMPLE, len(folded) // 2)
    sample = f"{folded[:_SAMPLE]} {folded[middle : middle + _SAMPLE]}".split()
    return max(map(_language, _LANGUAGES), key=lambda language: sum(map(language.markers.__contains__, sample)))


@cache
def word_lists() -> WordLists:
    own = {key: _entries(listed) for key, listed in packaged(LANGUAGE_DATA / "people.yaml").items()}
    own["not_names"] = own["not_names"].union(own.pop("calendar"), locale_words("en", "person", "nationality"))
    locales = ("en", "pt", "pt-br")
    own["places"] = own["places"].union(
        *(locale_words(locale, "address", "country", "name") for locale in ("en", "pt")),
        *(locale_words(locale, "address", "state", "name") for locale in ("en", "pt-br")),
    )
    towns = frozenset().union(*(locale_words(locale, "address", "city") for locale in locales))
    phrases = {
        "introductions": tuple(own["introductions"]),
        "requests": tuple(own["requests"]),
        "tag_questions": tuple(f" {entry}" for entry in own["tag_questions"]),
        "host_greetings": tuple(f" {entry} " for entry in own["host_greetings"]),
        "guest_greetings": tuple(f" {entry} " for entry in own["guest_greetings"]),
    }
    lists: dict[str, Any] = {**own, **phrases}
    return WordLists(**lists, towns=towns)
