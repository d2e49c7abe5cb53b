"""The language guesser."""

import re
from functools import cache

from mega_brain_dagster.core.text import fold
from mega_brain_dagster.language import Language, language_data

_PORTUGUESE_LETTER = re.compile("[ãõç]")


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
