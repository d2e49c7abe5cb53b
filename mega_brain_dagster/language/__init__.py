"""English and Portuguese: the language guesser, the stemmer, and all language data."""

import gzip
import re
from bisect import bisect_right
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
_PAGE = 768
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
    # Most texts hold no small word of the other language, which spares counting.
    other: Language = "pt" if otherwise == "en" else "en"
    if _telling(other).isdisjoint(said) and not _telling(otherwise).isdisjoint(said):
        return otherwise
    lead = sum(map(_telling("pt").__contains__, said)) - sum(map(_telling("en").__contains__, said))
    if lead:
        return "pt" if lead > 0 else "en"
    return "pt" if _PORTUGUESE_LETTER.search(opening) else otherwise


class Dictionary:
    """Searches the file's sorted lines of word and count in place, as parsing them would cost each worker a second."""

    def __init__(self, language: Language) -> None:
        self._data = data = b"\n" + gzip.decompress((WORD_LISTS / f"counts-{language}.tsv.gz").read_bytes())
        self._pages = [data.index(b"\n", offset) for offset in range(0, len(data) - _PAGE, _PAGE)]
        self._first_words = [data[start + 1 : data.index(b"\t", start)] for start in self._pages]
        self._pages.append(len(data))

    def count(self, word: str) -> int:
        """The count of a lower-case word with its accents; 0 for one that is not listed."""
        key = word.encode("utf-8", "replace")
        page = max(0, bisect_right(self._first_words, key) - 1)
        found = self._data.find(b"\n%b\t" % key, self._pages[page], self._pages[page + 1])
        if found < 0:
            return 0
        start = found + len(key) + 2
        return int(self._data[start : self._data.index(b"\n", start)])


@cache
def dictionary(language: Language) -> Dictionary:
    return Dictionary(language)
