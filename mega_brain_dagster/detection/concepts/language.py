"""The words and cues of `language/data/concepts-*.yaml`, for all languages together."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cache
from typing import Literal, get_args

from mega_brain_dagster.core.config import packaged
from mega_brain_dagster.core.text import fold
from mega_brain_dagster.detection.term_spellings import spellings, theme_language
from mega_brain_dagster.language import LANGUAGE_DATA, LANGUAGES

Cue = Literal["coining", "citing", "crediting", "glossing", "heads", "capital_heads", "leading_heads", "figurative"]


@dataclass(frozen=True, slots=True)
class ConceptLanguage:
    cues: Mapping[str, Cue]
    """By spelling."""
    figurative: Mapping[str, bool]
    """The heads of names in lower case by spelling, and whether each stands first. One may be another cue too."""
    describing_endings: Mapping[bool, tuple[str, ...]]
    """For the word after a head that stands first, and for the word before one that does not."""
    empty: frozenset[str]
    """Every word that says nothing of a subject."""
    literal: frozenset[str]
    articles: frozenset[str]
    doubting: frozenset[str]
    conjunctions: frozenset[str]
    fillers: frozenset[str]
    links: frozenset[str]
    inner_links: frozenset[str]
    eponym_heads: frozenset[str]
    software_heads: frozenset[str]
    stops: frozenset[str]
    plain: frozenset[str]
    jurisdictions: frozenset[str]
    software: frozenset[str]


@cache
def concept_language() -> ConceptLanguage:
    files = [packaged(LANGUAGE_DATA / f"concepts-{language}.yaml") for language in LANGUAGES]

    def listed(key: str) -> frozenset[str]:
        lists = (file[key].split() if isinstance(file[key], str) else file[key] for file in files)
        return frozenset(fold(word) for words in lists for word in words)

    figurative: dict[str, bool] = {}
    endings = {}
    for language, file in zip(LANGUAGES, files, strict=True):
        for key, leading in (("figurative_heads", False), ("figurative_leading_heads", True)):
            for term in file[key]:
                figurative |= dict.fromkeys(spellings(term, () if leading else (language,)), leading)
                endings[leading] = tuple(file["describing_endings"])
    cues: dict[str, Cue] = dict.fromkeys(figurative, "figurative")
    for cue in get_args(Cue):
        cues |= {spelling: cue for file in files for term in file.get(cue, ()) for spelling in spellings(term, ())}
    empty = listed("stops").union(
        listed("plain"), *(fold(theme_language(language)["empty_words"]).split() for language in LANGUAGES)
    )
    word_lists = {field.name: listed(field.name) for field in fields(ConceptLanguage) if field.name in files[0]}
    del word_lists["describing_endings"]
    return ConceptLanguage(cues, figurative, endings, empty, **word_lists)
