"""English and Portuguese: the language guesser, the word counts, and the loaders of all language data."""

import gzip
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, Literal, get_args

import yaml
from ahocorasick_rs import BytesAhoCorasick, Implementation

from mega_brain_dagster.core.text import fold

Language = Literal["en", "pt"]
LANGUAGES: tuple[Language, ...] = get_args(Language)
LANGUAGE_DATA = Path(__file__).with_name("data")
WORD_LISTS = LANGUAGE_DATA / "words"

_PORTUGUESE_LETTERS = "ãõç"
_PAGE = 768
_LOADER: Any = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


@cache
def language_data(name: str) -> Any:
    """Load a YAML file of `data/`. This does without `core.config`, which would import pydantic."""
    return yaml.load((LANGUAGE_DATA / f"{name}.yaml").read_bytes(), _LOADER)


def word_list(name: str) -> frozenset[str]:
    """Load the folded entries of a list in `data/words/`."""
    return frozenset((WORD_LISTS / f"{name}.txt").read_text("utf-8").splitlines())


@cache
def nicknames() -> Mapping[str, frozenset[str]]:
    """Return the short forms of each given name, and for each short form the names that it stands for."""
    from nicknames import NickNamer

    own = {name: forms.split() for name, forms in language_data("names")["nicknames"].items()}
    related: defaultdict[str, set[str]] = defaultdict(set)
    for name, forms in (*NickNamer().nickname_lookup.items(), *own.items()):
        for form in forms:
            related[name].add(form)
            related[form].add(name)
    return {name: frozenset(others) for name, others in related.items()}


@cache
def stopwords(language: Language) -> frozenset[str]:
    """Return a language's stop words in lower case, with and without their accents."""
    listed = language_data("stopwords")[language]
    return frozenset([*listed.split(), *fold(listed).split()])


@cache
def _telling() -> dict[str, Language]:
    """Return the language of each stop word that only one language has."""
    english, portuguese = stopwords("en"), stopwords("pt")
    return {word: "en" if word in english else "pt" for word in english ^ portuguese}


def guess_language(text: str, *, sample: int = 400, otherwise: Language = "en") -> Language:
    """Guess a text's language from the stop words in its first `sample` characters.

    Return `otherwise` if they do not tell.
    """
    opening = text[:sample].lower()
    votes = list(filter(None, map(_telling().get, opening.split())))
    if lead := votes.count("pt") - votes.count("en"):
        return "pt" if lead > 0 else "en"
    return "pt" if any(map(opening.__contains__, _PORTUGUESE_LETTERS)) else otherwise


def guess_languages(texts: Iterable[str], *, otherwise: Language) -> list[Language]:
    """Guess the language of each of many texts, most of which are in the language `otherwise`."""
    foreign = _foreign_words(otherwise).find_matches_as_indexes
    return [
        guess_language(text, otherwise=otherwise)
        if foreign(f" {text} ".lower().replace("\n", " ").encode("utf-8", "replace"))
        else otherwise
        for text in texts
    ]


@cache
def _foreign_words(language: Language) -> BytesAhoCorasick:
    """Return a finder of all that can tell that a text is not in this language."""
    signs = [f" {word} " for word, own in _telling().items() if own != language]
    signs += list(_PORTUGUESE_LETTERS) if language == "en" else []
    return BytesAhoCorasick([sign.encode() for sign in signs], implementation=Implementation.DFA)


class Dictionary:
    """A language's word counts. The file's sorted lines are searched in place, as parsing them would take a second."""

    def __init__(self, language: Language) -> None:
        self._data = data = b"\n" + gzip.decompress((WORD_LISTS / f"counts-{language}.tsv.gz").read_bytes())
        self._pages = [data.index(b"\n", offset) for offset in range(0, len(data) - _PAGE, _PAGE)]
        self._first_words = [data[start + 1 : data.index(b"\t", start)] for start in self._pages]
        self._pages.append(len(data))

    def count(self, word: str) -> int:
        """Return the count of a lower-case word with its accents, or 0 if it is not listed."""
        key = word.encode("utf-8", "replace")
        page = max(0, bisect_right(self._first_words, key) - 1)
        found = self._data.find(b"\n%b\t" % key, self._pages[page], self._pages[page + 1])
        if found < 0:
            return 0
        start = found + len(key) + 2
        return int(self._data[start : self._data.index(b"\n", start)])


@cache
def dictionary(language: Language) -> Dictionary:
    """Load the word counts of a language, once."""
    return Dictionary(language)
