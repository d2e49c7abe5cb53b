"""The words of `language/questions.yaml`, ready to be compared."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache

from mega_brain_dagster.answering.wording import LANGUAGES, Language, Phrase, language_data, phrases, stems

STRICT_FORMS = ("figure", "money", "duration", "frequency", "clock")
"""A passage without what these ask for is no answer. The other forms only rank."""

Spellings = Mapping[Language, tuple[Phrase, ...]]
"""The ways to say one thing in each language, as folded words."""


@dataclass(frozen=True, slots=True)
class Entry:
    """What a phrase of a question stands for."""

    spellings: Spellings
    facet: str | None = None
    names_facet: bool = False
    """It asks for the facet as a whole, as "earn" does and "salary" does not."""


def joined(parts: Iterable[Spellings]) -> Spellings:
    listed = list(parts)
    return {lang: tuple(dict.fromkeys(p for part in listed for p in part.get(lang, ()))) for lang in LANGUAGES}


@cache
def entries(language: Language) -> Mapping[Phrase, Entry]:
    """By the stems of the phrase."""
    data = language_data("questions")
    found: dict[Phrase, Entry] = {}
    for line in data["glossary"].splitlines():
        group: Spellings = dict(zip(LANGUAGES, (tuple(phrases(half)) for half in line.split("|")), strict=True))
        for key in (stems(phrase, language) for phrase in group[language]):
            found[key] = Entry(joined([found[key].spellings, group]) if key in found else group)
    for facet, lists in data["facets"].items():
        for phrase in phrases(lists[language]["kinds"]):
            known = found.get(stems(phrase, language))
            found[stems(phrase, language)] = Entry(known.spellings if known else {language: (phrase,)}, facet)
        for phrase in phrases(lists[language]["asks"]):
            found[stems(phrase, language)] = Entry(facet_spellings(facet, "asks", "kinds"), facet, names_facet=True)
    return found


@cache
def facet_spellings(facet: str, *parts: str) -> Spellings:
    lists = language_data("questions")["facets"][facet]
    return {lang: tuple(phrase for part in parts for phrase in phrases(lists[lang][part])) for lang in LANGUAGES}


@cache
def light_phrases(language: Language) -> frozenset[Phrase]:
    return frozenset(stems(phrase, language) for phrase in phrases(language_data("questions")["light"][language]))


@cache
def speech_phrases(language: Language) -> list[Phrase]:
    return phrases(language_data("questions")["speech"][language])


@cache
def form_phrases(language: Language) -> list[tuple[str, Phrase]]:
    forms = language_data("questions")["forms"]
    return [(form, phrase) for form, listed in forms.items() for phrase in phrases(listed[language])]


@cache
def answer_pattern(form: str) -> re.Pattern[str]:
    return re.compile(language_data("questions")["answers"][form])
