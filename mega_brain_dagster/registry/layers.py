"""Which layer an inbox file belongs to, and by which rule."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from pathlib import PurePosixPath
from typing import Annotated, NamedTuple

from pydantic import AfterValidator
from rapidfuzz import fuzz

from mega_brain_dagster.core.config import DEFAULTS, Settings, packaged
from mega_brain_dagster.core.path_patterns import path_spec, pattern_readings
from mega_brain_dagster.core.records import LAYER_NAMES, Layer
from mega_brain_dagster.core.text import fold, words
from mega_brain_dagster.sources.layer_marks import is_private_word

_NAME_TAG = re.compile(r"[\[(.](\w+)(?=[\]).])")
_LETTERS = re.compile(r"[^\W\d_]+")
_NEAR = 80


class Ruling(NamedTuple):
    layer: Layer
    rule: str
    """The rule that set it, as a sentence."""


def _valid(patterns: tuple[str, ...]) -> tuple[str, ...]:
    if wrong := [pattern for pattern in patterns if not pattern_readings(pattern)]:
        raise ValueError(f"each must be a pattern as in .gitignore, which {wrong[0]!r} is not")
    return patterns


Patterns = Annotated[tuple[str, ...], AfterValidator(_valid)]


class LayerRules(Settings):
    default: Layer
    public: Patterns
    team: Patterns
    private: Patterns

    def layer_of(self, path: str, declared: Layer | None = None) -> Layer:
        return self.ruling(path, declared).layer

    def ruling(self, path: str, declared: Layer | None = None) -> Ruling:
        """The most private of what the patterns, the path's names and the file say; else the default."""
        folded = fold(path)
        matched = {
            layer: [pattern for pattern in patterns if path_spec((pattern,)).match_file(folded)]
            for layer, patterns in self._patterns.items()
            if patterns and path_spec(patterns).match_file(folded)
        }
        said = [
            Ruling(layer, f"It matches the {LAYER_NAMES[layer]} pattern {found[0]} of layers.yaml.")
            for layer, found in matched.items()
        ]
        # Whoever writes `team: [private-equity/]` has seen the name, and means otherwise.
        spelled = {word for found in matched.values() for word in _LETTERS.findall(fold(" ".join(found)))}
        if word := next((word for word in _private_words(folded) if word not in spelled), None):
            remedy = "To share it, rename that, or give a team pattern with that word in config/layers.yaml."
            said.append(Ruling("L3", f'A folder or a tag in its path says "{word}". {remedy}'))
        if declared:
            said.append(Ruling(declared, "A layer mark in the file says so, or is not understood."))
        otherwise = Ruling(self.default, "No rule speaks of it, so it has the default layer of layers.yaml.")
        return max(said, key=lambda ruling: ruling.layer, default=otherwise)

    def unmatched(self, paths: Collection[str]) -> Iterator[tuple[Layer, str]]:
        """The user's own patterns that match none of these paths."""
        folded, shipped = [fold(path) for path in paths], packaged(DEFAULTS / "layers.yaml")
        for layer, patterns in self._patterns.items():
            for pattern in (pattern for pattern in patterns if pattern not in shipped[LAYER_NAMES[layer]]):
                if not any(map(path_spec((pattern.removeprefix("!"),)).match_file, folded)):
                    yield layer, pattern

    @property
    def _patterns(self) -> dict[Layer, tuple[str, ...]]:
        return {"L1": self.public, "L2": self.team, "L3": self.private}


def nearly_matches(pattern: str, path: str) -> bool:
    """Whether a pattern seems meant for this path, but for a typing slip, a suffix or the folders above."""
    names = [name for name in re.split(r"[/\\]", pattern) if words(name)]
    if pattern.startswith("!") or not names:
        return False
    wanted = _bare_name(names[-1])
    # Another number makes another name: call-1 is not call-2.
    return bool(wanted) and any(
        re.sub(r"\D", "", name) == re.sub(r"\D", "", wanted) and fuzz.ratio(name, wanted) >= _NEAR
        for name in map(_bare_name, path.split("/"))
    )


@lru_cache(maxsize=4096)
def _bare_name(name: str) -> str:
    return "".join(words(PurePosixPath(name).stem))


def _private_words(folded_path: str) -> Iterator[str]:
    """Those in the names of its folders, and a tag such as `[private]` in its own name."""
    folders, _, name = folded_path.rpartition("/")
    return filter(is_private_word, [*_LETTERS.findall(folders), *_NAME_TAG.findall(name)])
