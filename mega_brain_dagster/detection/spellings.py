"""The terms of the taxonomy: every spelling that one stands for, and a scan for whole words.

A term is words in a row. `a|b` is either word, `verb~` takes its regular forms, and nouns take their plurals.
"""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from itertools import chain, pairwise, product
from math import prod
from typing import Any

import numpy as np
from ahocorasick_rs import BytesAhoCorasick, Implementation, MatchKind
from numpy.typing import NDArray

from mega_brain_dagster.core.aligned import fold_aligned
from mega_brain_dagster.core.config import packaged
from mega_brain_dagster.language import LANGUAGE_DATA, LANGUAGES, Language

_MOST_SPELLINGS = 5000
_LONGEST_ENDING = 4
_LARGEST_DFA = 20_000
"""Bytes of patterns. A DFA scans fastest, but one for more patterns is slow to build and outgrows the cache."""
_SPACE = ord(" ")
_WORD_START = 0x80
_SPACED = bytes(code if chr(code).isalnum() or chr(code) == "_" else _SPACE for code in range(128)).ljust(256)
_LATIN_WORD = re.compile(r"[a-z0-9]")


def spaced(text: str) -> str:
    """Return text as the scan sees it: folded, with a space for each sign."""
    return fold_aligned(text).encode().translate(_SPACED).decode()


def check_term(term: str) -> str:
    """Return a term in NFC, or raise a `ValueError` that says why it cannot be matched."""
    options = [fold_aligned(option) for slot in term.split() if slot != "&" for option in slot.split("|")]
    if not options or not all(_LATIN_WORD.search(option) for option in options):
        raise ValueError("each of its words must hold a Latin letter or a digit")
    if prod(len(_forms(slot, LANGUAGES, False)) for slot in term.split()) > _MOST_SPELLINGS:
        raise ValueError("it stands for too many spellings. Split it into shorter terms")
    return unicodedata.normalize("NFC", term)


def spellings(term: str, languages: tuple[Language, ...]) -> list[str]:
    """Return each spelling of a term, in the form of `spaced`, inflected as in these languages."""
    slots = term.split()
    if len(slots) == 1:
        return [form.strip() for form in _forms(slots[0], languages, False)]
    forms = [_forms(slot, languages, _is_content(after)) for slot, after in pairwise([*slots, ""])]
    return list(map(str.strip, map(" ".join, product(*forms))))


def name_spellings(name: str) -> list[str]:
    """Return the spellings of a name: singular and plural, run together, and with no possessive.

    No sign is notation.
    """
    folded = fold_aligned(unicodedata.normalize("NFC", name))
    parts = spaced(folded).split()
    if not parts or "_" in folded:
        return []
    *first, last = parts
    singular = [last[:-1]] if len(last) > 3 and last.endswith("s") else []
    numbered = (" ".join([*first, form]) for form in (*spellings(last, LANGUAGES), *singular))
    bare = (" ".join(spaced(text).split()) for text in (re.sub(r"'s\b", "", folded), folded.replace("'", "")))
    return list(filter(None, dict.fromkeys([*numbered, *bare, "".join(parts)])))


def _is_content(slot: str) -> bool:
    word = slot.partition("|")[0]
    return len(word) > 2 and word not in _invariable("en")


@lru_cache(maxsize=8192)
def _forms(slot: str, languages: tuple[Language, ...], modifier: bool) -> tuple[str, ...]:
    forms = []
    for option in filter(None, slot.split("|")):
        word, is_verb = spaced(option.removesuffix("~")), option.endswith("~")
        forms.append(word)
        for language in languages:
            grammar = theme_language(language)["grammar"]
            inflects = is_verb or not modifier or grammar["plural_modifiers"]
            if inflects and len(word) > 2 and word not in _invariable(language):
                forms += _inflect(word, grammar["verb" if is_verb else "plural"])
    return tuple(dict.fromkeys(forms))


def _inflect(word: str, endings: Mapping[str, list[str]]) -> list[str]:
    """Return the forms of a word, by replacing the longest of its endings that is listed."""
    for cut in range(max(0, len(word) - _LONGEST_ENDING), len(word) + 1):
        if word[cut:] in endings:
            return [word[:cut] + ending for ending in endings[word[cut:]]]
    return []


@cache
def _invariable(language: Language) -> frozenset[str]:
    return frozenset(theme_language(language)["grammar"]["invariable"])


@cache
def theme_language(language: Language) -> Any:
    """Load the packaged grammar and theme terms of a language."""
    return packaged(LANGUAGE_DATA / f"themes-{language}.yaml")


class WordScanner:
    """Finds the longest of some spellings at each place, as whole words, in one pass."""

    def __init__(self, patterns: Iterable[str]) -> None:
        marked = _mark_words(" \n".join([*patterns, ""]).encode())
        self._automaton = BytesAhoCorasick(
            marked.split(b"\n")[:-1],
            matchkind=MatchKind.LeftmostLongest,
            implementation=Implementation.ContiguousNFA if len(marked) > _LARGEST_DFA else Implementation.DFA,
        )

    def scan(self, folded: str) -> NDArray[np.int64]:
        """Return one row for each match in aligned folded text: the pattern's position, the start and the end."""
        matches = self._automaton.find_matches_as_indexes(_marked_text(folded))
        rows = np.fromiter(chain.from_iterable(matches), np.int64, 3 * len(matches)).reshape(-1, 3)
        rows[:, 2] -= 1
        return rows


@lru_cache(maxsize=1)
def _marked_text(folded: str) -> bytes:
    """Return a text as it is scanned. Themes and concepts scan the same source in turn, so the last is remembered."""
    return _mark_words(folded.encode().translate(_SPACED) + b" ")


def _mark_words(text: bytes) -> bytes:
    """Set the high bit of each word's first byte.

    A pattern then needs no leading space, which its neighbour would use up.
    """
    codes = np.frombuffer(b" " + text, np.uint8)
    inside = codes > _SPACE
    return (codes[1:] | (inside[1:] > inside[:-1]).view(np.uint8) * np.uint8(_WORD_START)).tobytes()
