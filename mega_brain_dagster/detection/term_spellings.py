"""The terms of the taxonomy: every spelling that one stands for, and a scan for whole words.

A term is words in a row. `a|b` is either word, `verb~` takes its regular forms, and nouns take their plurals.
"""

import re
from collections.abc import Iterable
from functools import cache
from itertools import chain, product
from math import prod
from typing import Literal, get_args

import numpy as np
from ahocorasick_rs import BytesAhoCorasick, Implementation, MatchKind
from numpy.typing import NDArray

from mega_brain_dagster.foundation.aligned import fold_aligned
from mega_brain_dagster.foundation.config import DEFAULTS, packaged

Language = Literal["en", "pt"]
LANGUAGES: tuple[Language, ...] = get_args(Language)

_MOST_SPELLINGS = 5000
_SPACE = ord(" ")
_WORD_START = 0x80
_SPACED = bytes(code if chr(code).isalnum() or chr(code) == "_" else _SPACE for code in range(128)).ljust(256)
_LATIN_WORD = re.compile(r"[a-z0-9]")


def spaced(text: str) -> str:
    """Text as the scan sees it: folded, with a space for each sign."""
    return fold_aligned(text).encode().translate(_SPACED).decode()


def check_term(term: str) -> str:
    """The term itself, or a `ValueError` that says why it cannot be matched."""
    if not _LATIN_WORD.search(fold_aligned(term)):
        raise ValueError("it must hold a Latin letter or a digit")
    if prod(len(_forms(slot, LANGUAGES)) for slot in term.split()) > _MOST_SPELLINGS:
        raise ValueError("it stands for too many spellings. Split it into shorter terms")
    return term


def spellings(term: str, languages: tuple[Language, ...]) -> list[str]:
    """Each spelling of a term, in the form of `spaced`, inflected as in these languages."""
    return [" ".join(parts).strip() for parts in product(*(_forms(slot, languages) for slot in term.split()))]


@cache
def _forms(slot: str, languages: tuple[Language, ...]) -> tuple[str, ...]:
    forms = []
    for option in filter(None, slot.split("|")):
        word, kind = spaced(option.removesuffix("~")), "verb" if option.endswith("~") else "plural"
        forms.append(word)
        for language in languages:
            forms += _inflect(word, kind, language)
    return tuple(dict.fromkeys(forms))


def _inflect(word: str, kind: str, language: Language) -> list[str]:
    grammar = packaged(DEFAULTS / "language" / f"themes-{language}.yaml")["grammar"]
    if len(word) < 3 or word in grammar["invariable"]:
        return []
    for size in range(4, -1, -1):
        stem, ending = word[: len(word) - size], word[len(word) - size :]
        if size <= len(word) and ending in grammar[kind]:
            return [stem + replacement for replacement in grammar[kind][ending]]
    return []


class WordScanner:
    """Finds the longest of some spellings at each place, as whole words, in one pass."""

    def __init__(self, patterns: Iterable[str]) -> None:
        marked = _mark_words("\n".join(f"{pattern} " for pattern in patterns).encode())
        self._automaton = BytesAhoCorasick(
            marked.split(b"\n") if marked else [],
            matchkind=MatchKind.LeftmostLongest,
            implementation=Implementation.ContiguousNFA,
        )

    def scan(self, folded: str) -> NDArray[np.int64]:
        """One row for each match in aligned folded text: the pattern's position, the start and the end."""
        matches = self._automaton.find_matches_as_indexes(_mark_words(folded.encode().translate(_SPACED) + b" "))
        rows = np.fromiter(chain.from_iterable(matches), np.int64, 3 * len(matches)).reshape(-1, 3)
        rows[:, 2] -= 1
        return rows


def _mark_words(text: bytes) -> bytes:
    """Flag each word's first byte. A pattern then needs no leading space, which its neighbour would have used up."""
    codes = np.frombuffer(b" " + text, np.uint8)
    inside = codes > _SPACE
    return (codes[1:] | (inside[1:] > inside[:-1]).view(np.uint8) * np.uint8(_WORD_START)).tobytes()
