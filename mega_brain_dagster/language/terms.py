"""From text to index terms. A text is stemmed in its own language, and a word of a query in both."""

import re
from functools import cache

from mega_brain_dagster.core.text import fold
from mega_brain_dagster.language import Language
from mega_brain_dagster.language.guessing import guess_language, stopwords
from mega_brain_dagster.language.stemming import stem

# Names such as R&D, C++ and C# are one word, and so is a figure such as 3.0.
WORD = re.compile(r"[^\W_]{1,2}&[^\W_]{1,2}(?![^\W_])|[^\W\d_](?:\+\+|#)(?![^\W_])|\d+(?:[.,]\d+)+|[^\W_]+")
_LONGEST_WORD = 64
_MOST_REMEMBERED = 500_000
# Both languages share one field. The mark keeps the Portuguese "time", a team, apart from the English word.
_MARKS = {"en": "", "pt": "·"}


def term_of(word: str, language: Language) -> str:
    """The index term of one folded word."""
    return stem(word, language) + _MARKS[language] if word.isalpha() else word.replace(",", ".")


def query_words(text: str) -> list[str]:
    """The folded words of a text, small ones included."""
    return [word for word in WORD.findall(fold(text)) if len(word) <= _LONGEST_WORD]


class _Terms(dict[str, str]):
    """From what stands between two spaces to its terms. Looking these up is many times faster than stemming."""

    def __init__(self, language: Language) -> None:
        self._language = language

    def __missing__(self, token: str) -> str:
        if len(self) > _MOST_REMEMBERED:
            self.clear()
        small = stopwords(self._language)
        terms = self[token] = "".join(
            f"{term_of(word, self._language)} " for word in query_words(token) if word not in small
        )
        return terms


_terms = cache(_Terms)


def passage_terms(speaker: str, above: str, text: str, language: Language) -> str:
    """Those by which a passage is found: of its speaker, its question or headings, and its own words."""
    return index_terms(f"{speaker} {above} {text}", language)


def index_terms(text: str, language: Language | None = None) -> str:
    """The terms of a text, each followed by a space."""
    return "".join(map(_terms(language or guess_language(text)).__getitem__, text.split()))
