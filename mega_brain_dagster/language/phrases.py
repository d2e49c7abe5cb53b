"""The phrase lists of the language data, as patterns and automata over text that `fold_aligned` has folded."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import groupby

from ahocorasick_rs import BytesAhoCorasick, Implementation

from mega_brain_dagster.core.aligned import fold_aligned
from mega_brain_dagster.language import language_data


def listed_phrases(by_language: Mapping[str, str]) -> list[str]:
    """Return the folded entries of a comma-separated list in each language."""
    entries = (entry.strip().strip('"') for listed in by_language.values() for entry in listed.split(","))
    return list(dict.fromkeys(fold_aligned(entry) for entry in entries if entry))


def any_phrase(phrases: Iterable[str]) -> str:
    """Return a pattern that matches the longest of these phrases that ends where a word ends."""
    return f"{_branches(sorted(set(phrases)))}(?![a-z0-9])"


def _branches(phrases: list[str]) -> str:
    """Return a pattern in which sorted phrases that begin alike share a branch.

    `re` would try each of a flat list in turn.
    """
    if len(phrases) == 1:
        return re.escape(phrases[0])
    groups = groupby(filter(None, phrases), key=lambda phrase: phrase[0])
    choices = (re.escape(letter) + _branches([phrase[1:] for phrase in group]) for letter, group in groups)
    return f"(?:{'|'.join(choices)}){'?' if '' in phrases else ''}"


class PhraseFinder:
    """Finds whole phrases in folded text, many times faster than a pattern. A final * stands for any ending."""

    def __init__(self, phrases: Iterable[str]) -> None:
        self._phrases = [(phrase, phrase[0].isalnum(), phrase[-1].isalnum()) for phrase in dict.fromkeys(phrases)]
        patterns = [phrase.removesuffix("*").encode() for phrase, _, _ in self._phrases]
        self._automaton = BytesAhoCorasick(patterns, implementation=Implementation.DFA)

    def find(self, folded: str) -> list[tuple[str, int, int]]:
        """Return each phrase that the text holds, with its span. Spans may overlap."""
        found = []
        for number, start, end in self._automaton.find_matches_as_indexes(folded.encode("ascii", "replace"), True):
            phrase, opens, closes = self._phrases[number]
            if not ((opens and folded[start - 1 : start].isalnum()) or (closes and folded[end : end + 1].isalnum())):
                found.append((phrase, start, end))
        return found


@cache
def passage_phrases(name: str) -> PhraseFinder:
    """Return a finder of the phrases in one list of `data/passages.yaml`."""
    return PhraseFinder(listed_phrases(language_data("passages")[name]))
