"""The names of concepts: the word lists for them, their canonical form, and the key that joins their spellings."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cache
from itertools import dropwhile
from typing import Literal, get_args

from mega_brain_dagster.core.config import packaged
from mega_brain_dagster.core.text import fold, words
from mega_brain_dagster.detection.spellings import spellings, theme_language
from mega_brain_dagster.language import LANGUAGE_DATA, LANGUAGES

Cue = Literal["coining", "citing", "crediting", "glossing", "heads", "capital_heads", "leading_heads", "figurative"]


@dataclass(frozen=True, slots=True)
class ConceptLanguage:
    """The cues and word lists of `language/data/concepts-*.yaml`, for all languages together."""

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
    title_links: frozenset[str]
    eponym_heads: frozenset[str]
    software_heads: frozenset[str]
    generic_heads: frozenset[str]
    making: frozenset[str]
    by: frozenset[str]
    stops: frozenset[str]
    plain: frozenset[str]
    jurisdictions: frozenset[str]
    software: frozenset[str]


@cache
def concept_language() -> ConceptLanguage:
    """Load the cues and word lists by which concepts are found."""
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


_PART = re.compile(r"[^\s/-]+")
_POSSESSIVE = re.compile(r"'s\b")
_PLURALS = {"oes": "ao", "aes": "ao", "ais": "al", "eis": "el", "ies": "y", "sses": "ss", "ss": "ss", "s": ""}
_PLURAL = re.compile(rf"(?<=..)(?:{'|'.join(_PLURALS)})$")
# What is left of a plural may still differ from the singular in its last letters: "matches", "cookies", "viagens".
_LAST_LETTERS = re.compile(r"(?<=...)(?:i?e|y)$")


def format_concept(name: str) -> str:
    """Write a concept's name in Title Case: "farm system" gives "Farm System". Acronyms and inner capitals stay."""
    name = " ".join(unicodedata.normalize("NFC", name).replace("’", "'").split())
    links = concept_language().links

    def capitalize(match: re.Match[str]) -> str:
        part = match.group()
        if part[1:] != part[1:].lower():
            return part
        if part.lower() in links and match.start() > 0 and match.end() < len(name):
            return part if len(part) == 1 else part.lower()
        return part[0].upper() + part[1:] if len(part[0].upper()) == 1 else part

    return _PART.sub(capitalize, name)


def concept_key(name: str) -> str:
    """Return a key that ignores a name's case, accents, hyphens, spacing, number, possessive and leading article."""
    parts = words(_POSSESSIVE.sub("s", fold(name)))
    if len(parts) > 1 and parts[0] in concept_language().articles and not fold(name).startswith(f"{parts[0]}/"):
        del parts[0]
    joined = "".join(_PLURAL.sub(lambda match: _PLURALS[match.group()], part) for part in parts)
    return re.sub("m$", "n", _LAST_LETTERS.sub("", joined)) or fold(name)


def without_head(name: str) -> str:
    """Return a name without a word such as "method" at either end: "Lantern Method" and "Método Lantern" are one."""
    language, parts = concept_language(), name.split()
    if len(parts) > 1 and fold(parts[-1]) in language.generic_heads:
        return " ".join(parts[:-1])
    if len(parts) > 1 and fold(parts[0]) in language.generic_heads:
        return " ".join(dropwhile(lambda part: part in language.inner_links, parts[1:]))
    return name
