"""English and Portuguese: the language guesser, the stemmer, and all language data."""

import re
from functools import cache
from pathlib import Path
from typing import Any, Literal, get_args

import yaml

from mega_brain_dagster.core.text import fold

Language = Literal["en", "pt"]
LANGUAGES: tuple[Language, ...] = get_args(Language)
LANGUAGE_DATA = Path(__file__).with_name("data")
WORD_LISTS = LANGUAGE_DATA / "words"

_PORTUGUESE_LETTER = re.compile("[ãõç]")
_LOADER: Any = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


@cache
def language_data(name: str) -> Any:
    """A YAML file of `data/`. `foundation.config` would bring pydantic, which a question has no use for."""
    return yaml.load((LANGUAGE_DATA / f"{name}.yaml").read_bytes(), _LOADER)


def word_list(name: str) -> frozenset[str]:
    """The folded entries of a list in `data/words/`."""
    return frozenset((WORD_LISTS / f"{name}.txt").read_text("utf-8").splitlines())


@cache
def stopwords(language: Language) -> frozenset[str]:
    """In lower case, with and without their accents."""
    listed = language_data("stopwords")[language]
    return frozenset([*listed.split(), *fold(listed).split()])


@cache
def _telling(language: Language) -> frozenset[str]:
    return stopwords(language) - stopwords("pt" if language == "en" else "en")


def guess_language(text: str, *, sample: int = 400, otherwise: Language = "en") -> Language:
    """That of most of the small words in the first `sample` characters, and `otherwise` where they do not tell."""
    opening = text[:sample].lower()
    said = opening.split()
    lead = sum(map(_telling("pt").__contains__, said)) - sum(map(_telling("en").__contains__, said))
    if lead:
        return "pt" if lead > 0 else "en"
    return "pt" if _PORTUGUESE_LETTER.search(opening) else otherwise
