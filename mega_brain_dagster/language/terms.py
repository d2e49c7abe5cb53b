"""Search terms: the stemmer, the terms of a text, and the glossary of words that can stand for each other.

A text is stemmed in its own language, and a word of a query in both.
"""

import re
import threading
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any

import Stemmer

from mega_brain_dagster.core.text import fold, words
from mega_brain_dagster.language import LANGUAGE_DATA, LANGUAGES, Language, guess_language, language_data, stopwords

# Snowball's Portuguese suffixes need their accents, and it keeps these plurals apart from their singular.
_ENDINGS = {
    **{"cao": "ção", "coes": "ção", "oes": "ao", "aes": "ao", "encia": "ência", "encias": "ência", "ancia": "ância"},
    **{"ancias": "ância", "avel": "ável", "aveis": "ável", "ivel": "ível", "iveis": "ível", "ns": "m", "eis": "el"},
    **{"ais": "al"},
}
_ENDING = re.compile(rf"(?<=\w\w)(?:{'|'.join(_ENDINGS)})$")
# A Snowball stemmer keeps its state in itself.
_lock = threading.Lock()


def stem(word: str, language: Language) -> str:
    """Return the Snowball stem of one folded word."""
    if language == "pt":
        word = _ENDING.sub(lambda ending: _ENDINGS[ending[0]], word)
    elif word in _unstemmed():
        return _unstemmed()[word]
    with _lock:
        stemmed: str = _stemmer(language).stemWord(word)
    return stemmed if stemmed.isascii() else fold(stemmed)


def stems(words: Iterable[str], language: Language) -> tuple[str, ...]:
    """Return the stem of each folded word."""
    return tuple(stem(word, language) for word in words)


@cache
def _stemmer(language: Language) -> Any:
    return Stemmer.Stemmer(language, 0)


@cache
def _unstemmed() -> dict[str, str]:
    listed = language_data("stopwords")["unstemmed"].split()
    return {form: f"{word}=" for word in listed for form in (word, f"{word}s", f"{word[:-1]}ies")}


# Names such as R&D, C++ and C# are one word, and so is a figure such as 3.0.
WORD = re.compile(r"[^\W_]{1,2}&[^\W_]{1,2}(?![^\W_])|[^\W\d_](?:\+\+|#)(?![^\W_])|\d+(?:[.,]\d+)+|[^\W_]+")
_LONGEST_WORD = 64
_MOST_REMEMBERED = 500_000
_WORD_BYTES, _FIGURE_BYTES = (
    bytes(code if code > 127 or chr(code).isalnum() or chr(code) in kept else ord(" ") for code in range(256)).lower()
    for kept in ("&+#", "&+#.,")
)
_FIGURE_SHAPE = bytes.maketrans(b"123456789,", b"000000000.")
_NO_PART_OF_FIGURE = bytes(code for code in range(256) if chr(code) not in "0123456789.,")
# Both languages share one field. The mark keeps the Portuguese "time", a team, apart from the English word.
_MARKS = {"en": "", "pt": "·"}


def term_of(word: str, language: Language) -> str:
    """Return the index term of one folded word."""
    return stem(word, language) + _MARKS[language] if word.isalpha() else word.replace(",", ".")


def query_words(text: str) -> list[str]:
    """Return the folded words of a text, stop words included."""
    return [word for word in WORD.findall(fold(text)) if len(word) <= _LONGEST_WORD]


class _Terms(dict[bytes, str]):
    """The index terms of each token seen so far. Looking a token up is many times faster than stemming it."""

    def __init__(self, language: Language) -> None:
        self._language, self._small = language, stopwords(language)

    def __missing__(self, token: bytes) -> str:
        if len(self) > _MOST_REMEMBERED:
            self.clear()
        if token.isalpha() and len(token) <= _LONGEST_WORD:
            word = token.decode()
            terms = "" if word in self._small else f"{stem(word, self._language)}{_MARKS[self._language]} "
        else:
            terms = "".join([self._of_word(word) for word in query_words(token.decode("utf-8", "replace"))])
        self[token] = terms
        return terms

    def _of_word(self, word: str) -> str:
        if word.isascii() and word.isalpha():
            return self[word.encode()]
        return "" if word in self._small else f"{term_of(word, self._language)} "


_terms = cache(_Terms)


def passage_terms(speaker: str, above: str, text: str, language: Language) -> str:
    """Return the terms by which a passage is found: those of its speaker, its question or headings, and its text."""
    return _shared_terms(speaker, above, language) + index_terms(text, language)


@lru_cache(maxsize=64)
def _shared_terms(speaker: str, above: str, language: Language) -> str:
    return index_terms(f"{speaker} {above}", language)


def index_terms(text: str, language: Language | None = None) -> str:
    """Return the stems of a text's words, each followed by a space. Stop words are left out."""
    # With capitals and punctuation gone, there are half as many distinct tokens to stem.
    written = text.encode("utf-8", "replace")
    plain = written.translate(_FIGURE_BYTES if _has_figure(written) else _WORD_BYTES)
    return "".join(map(_terms(language or guess_language(text)).__getitem__, plain.split()))


def _has_figure(written: bytes) -> bool:
    """Tell whether a text may hold a figure such as 3.5, whose full stop or comma is part of the word."""
    return b"0.0" in written.translate(_FIGURE_SHAPE, _NO_PART_OF_FIGURE)


Phrase = tuple[str, ...]
LONGEST_ENTRY = 4


def equivalents(phrase: Phrase, language: Language) -> list[tuple[Language, Phrase]]:
    """Return the glossary's other ways to say these folded words, in either language."""
    wanted = stems(phrase, language)
    senses = [
        sense
        for sense in map(_sense, _lines_by_opening(language).get(_opening(wanted[0]), ()))
        if any(len(entry) == len(phrase) and stems(entry, language) == wanted for entry in sense[language])
    ]
    # A stem is shared by unrelated words, so the senses that list the very word go first.
    senses = [sense for sense in senses if phrase in sense[language]] or senses
    found = ((each, entry) for sense in senses for each in LANGUAGES for entry in sense[each])
    return list(dict.fromkeys(pair for pair in found if (pair[0], stems(pair[1], pair[0])) != (language, wanted)))


def _opening(word: str) -> str:
    return word[:2]


@cache
def _sense(line: str) -> dict[Language, list[Phrase]]:
    halves = zip(LANGUAGES, line.split("|"), strict=True)
    return {language: [tuple(words(entry)) for entry in half.split(",")] for language, half in halves}


@cache
def _lines_by_opening(language: Language) -> dict[str, list[str]]:
    """Index the glossary's lines by the first letters of their entries, so that few need stemming."""
    found = defaultdict(list)
    for line in map(fold, (LANGUAGE_DATA / "glossary.txt").read_text("utf-8").splitlines()):
        if line and not line.startswith("#"):
            for opening in {_opening(entry.strip()) for entry in line.split("|")[LANGUAGES.index(language)].split(",")}:
                found[opening].append(line)
    return found
