"""The language data in `defaults/language/facets_*.yaml`, compiled. All languages apply to every text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from ahocorasick_rs import BytesAhoCorasick

from mega_brain_dagster.foundation.aligned import fold_aligned
from mega_brain_dagster.foundation.config import DEFAULTS, packaged

OTHER_ROLE = "\x01"
"""Stands for the name of any other role in the text that a frame is matched against."""

_REFERENCE = re.compile(r"<([a-z_]+)>")
_WORDS_ONLY = bytes(code if chr(code).isalnum() or chr(code) in "'%$" else 32 for code in range(256))


@dataclass(frozen=True, slots=True)
class Frame:
    """A way in which a sentence says something about a role. Every part that is given must hold."""

    facet: str
    score: float
    subject: bool
    before: re.Pattern[str] | None
    after: re.Pattern[str] | None
    needs: frozenset[str]
    unless: frozenset[str]


class Language:
    """Cues are phrases found anywhere in a sentence; patterns are regular expressions; frames combine the two."""

    def __init__(self, files: Iterable[Mapping[str, Any]]) -> None:
        cues_of: dict[bytes, set[str]] = defaultdict(set)
        self._choices: dict[str, list[str]] = defaultdict(list, role=[OTHER_ROLE])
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
        self.frames = sorted(map(self._frame, frames), key=lambda frame: -frame.score)

    def cues(self, folded: str) -> set[str]:
        """The names of the cues in a stretch of folded text."""
        padded = f" {folded} ".encode("ascii").translate(_WORDS_ONLY)
        found: set[str] = set()
        for index, _, _ in self._automaton.find_matches_as_indexes(padded, overlapping=True):
            found |= self._cues[index]
        return found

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
        before, after = given.get("before"), given.get("after")
        return Frame(
            facet=given["facet"],
            score=given["score"],
            subject=given.get("subject", False),
            before=re.compile(rf"\b(?:{self._expand(before)})$") if before else None,
            after=re.compile(rf"(?:{self._expand(after)})(?!(?<=\w)\w)") if after else None,
            needs=frozenset(given.get("needs", ())),
            unless=frozenset(given.get("unless", ())),
        )


def _split(phrases: str) -> list[str]:
    return [phrase.strip() for phrase in phrases.split(",")]


def _phrase_key(phrase: str) -> bytes:
    """Spaces around a phrase make it match whole words; a final * leaves its end open."""
    key = b" " + fold_aligned(phrase.removesuffix("*")).encode("ascii").translate(_WORDS_ONLY)
    return key if phrase.endswith("*") else key + b" "


@cache
def language() -> Language:
    return Language(packaged(path) for path in sorted((DEFAULTS / "language").glob("facets_*.yaml")))
