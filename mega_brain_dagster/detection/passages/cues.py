"""The language data in `language/data/facets_*.yaml`, compiled. All languages apply to every text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from ahocorasick_rs import BytesAhoCorasick

from mega_brain_dagster.foundation.aligned import fold_aligned
from mega_brain_dagster.foundation.config import packaged
from mega_brain_dagster.language import LANGUAGE_DATA

ROLE_MARK = "\x01"
"""Stands for a role's name in the text that a pattern is matched against, where it is written <role>."""

_FACET_CUES = {"mistake", "rule", "limit", "step", "principle", "quantity"}
_REFERENCE = re.compile(r"(?<!\?P)<([a-z_]+)>")
_WORDS_ONLY = bytes(code if chr(code).isalnum() or chr(code) in "'%$" else 32 for code in range(256))


@dataclass(frozen=True, slots=True)
class Frame:
    """A way in which a sentence says something about a role. Every part that is given must hold."""

    facet: str
    score: float
    subject: bool
    before: re.Pattern[str] | None
    after: re.Pattern[str]
    needs: frozenset[str]
    unless: frozenset[str]


class Language:
    """Cues are phrases found anywhere in a sentence; patterns are regular expressions; frames combine the two."""

    def __init__(self, files: Iterable[Mapping[str, Any]]) -> None:
        cues_of: dict[bytes, set[str]] = defaultdict(set)
        self._choices: dict[str, list[str]] = defaultdict(list, role=[ROLE_MARK])
        frames = []
        for content in files:
            for cue, phrases in content["cues"].items():
                for phrase in _split(phrases):
                    cues_of[_phrase_key(phrase)].add(cue)
            for name, phrases in content["words"].items():
                self._choices[name] += (re.escape(fold_aligned(phrase)) for phrase in _split(phrases))
            for name, patterns in content["patterns"].items():
                self._choices[name] += patterns
            frames += content["frames"]
        self._cues = list(cues_of.values())
        self._automaton = BytesAhoCorasick(cues_of)
        self._patterns: dict[str, re.Pattern[str]] = {}
        self._facet_marks = BytesAhoCorasick([phrase for phrase, cues in cues_of.items() if cues & _FACET_CUES])
        self._frames = sorted(map(self._frame, frames), key=lambda frame: -frame.score)
        self._deciding = frozenset().union(*(frame.needs | frame.unless for frame in self._frames))
        self._fitting: dict[tuple[frozenset[str], bool], list[Frame]] = {}

    def cues(self, words: bytes) -> frozenset[str]:
        """The names of the cues in a text that `spaced` has prepared."""
        found: set[str] = set()
        for index, _, _ in self._automaton.find_matches_as_indexes(words, overlapping=True):
            found |= self._cues[index]
        return frozenset(found)

    def facet_marks(self, words: bytes) -> list[int]:
        """Where such a text has a cue for one of a theme's facets."""
        return [start for _, start, _ in self._facet_marks.find_matches_as_indexes(words)]

    def frames(self, cues: frozenset[str], *, subject: bool) -> list[Frame]:
        """The frames that can fit a sentence with these cues, the strongest first."""
        key = cues & self._deciding, subject
        if key not in self._fitting:
            allowed = (frame for frame in self._frames if subject or not frame.subject)
            self._fitting[key] = [frame for frame in allowed if frame.needs <= cues and frame.unless.isdisjoint(cues)]
        return self._fitting[key]

    def __getitem__(self, name: str) -> re.Pattern[str]:
        if name not in self._patterns:
            self._patterns[name] = re.compile(self._expand(f"<{name}>"))
        return self._patterns[name]

    def _expand(self, pattern: str) -> str:
        return _REFERENCE.sub(lambda name: f"(?:{self._expand(self._alternatives(name[1]))})", pattern)

    def _alternatives(self, name: str) -> str:
        if name not in self._choices:
            raise KeyError(f"No word list or pattern is named {name}.")
        return "|".join(dict.fromkeys(self._choices[name]))

    def _frame(self, given: Mapping[str, Any]) -> Frame:
        before = given.get("before")
        return Frame(
            facet=given["facet"],
            score=given["score"],
            subject=given.get("subject", False),
            before=re.compile(rf"\b(?:{self._expand(before)})$") if before else None,
            after=re.compile(rf"(?:{self._expand(given['after'])})(?!(?<=\w)\w)"),
            needs=frozenset(given.get("needs", ())),
            unless=frozenset(given.get("unless", ())),
        )


def spaced(folded: str) -> bytes:
    """Folded text with a space at each end and in place of punctuation, so that " word " finds a whole word."""
    return f" {folded} ".encode("ascii").translate(_WORDS_ONLY)


def _split(phrases: str) -> list[str]:
    return [phrase.strip() for phrase in phrases.split(",")]


def _phrase_key(phrase: str) -> bytes:
    """A final * leaves the end of the last word open."""
    key = spaced(fold_aligned(phrase.removesuffix("*")))
    return key[:-1] if phrase.endswith("*") else key


@cache
def language() -> Language:
    return Language(packaged(path) for path in sorted(LANGUAGE_DATA.glob("facets_*.yaml")))
