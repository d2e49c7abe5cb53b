"""The words and cues of `language/data/concepts-*.yaml`, for all languages together."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cache
from typing import Literal, get_args

from mega_brain_dagster.detection.term_spellings import LANGUAGES, spellings
from mega_brain_dagster.foundation.config import packaged
from mega_brain_dagster.foundation.text import fold
from mega_brain_dagster.language import LANGUAGE_DATA

Cue = Literal["coining", "citing", "crediting", "heads", "capital_heads", "leading_heads"]


@dataclass(frozen=True, slots=True)
class ConceptLanguage:
    cues: Mapping[str, Cue]
    """By spelling."""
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

    cues = {
        spelling: cue
        for cue in get_args(Cue)
        for file in files
        for term in file[cue]
        for spelling in spellings(term, ())
    }
    keys = [field.name for field in fields(ConceptLanguage) if field.name != "cues"]
    return ConceptLanguage(cues, **{key: listed(key) for key in keys})
