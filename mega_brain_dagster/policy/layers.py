"""Which layer an inbox file belongs to."""

from functools import cache
from typing import Annotated

from pathspec import GitIgnoreSpec
from pydantic import AfterValidator

from mega_brain_dagster.foundation.config import Settings
from mega_brain_dagster.foundation.records import Layer
from mega_brain_dagster.foundation.text import fold


@cache
def _spec(patterns: tuple[str, ...]) -> GitIgnoreSpec:
    # People write a pattern from the home as readily as from the inbox; a private rule must not miss for that.
    from_home = (fold(pattern).removeprefix("/") for pattern in patterns)
    rooted = [pattern.removeprefix("inbox") for pattern in from_home if pattern.startswith("inbox/")]
    return GitIgnoreSpec.from_lines([*rooted, *map(fold, patterns)])


def _valid(patterns: tuple[str, ...]) -> tuple[str, ...]:
    try:
        _spec(patterns)
    except ValueError as error:
        raise ValueError(f"each must be a pattern as in .gitignore ({error})") from None
    return patterns


Patterns = Annotated[tuple[str, ...], AfterValidator(_valid)]


class LayerRules(Settings):
    default: Layer
    public: Patterns
    team: Patterns
    private: Patterns

    def layer_of(self, path: str, declared: Layer | None = None) -> Layer:
        """The most private of what the patterns and the file say; the default where neither speaks."""
        rules: dict[Layer, tuple[str, ...]] = {"L1": self.public, "L2": self.team, "L3": self.private}
        folded = fold(path)
        said = [layer for layer, patterns in rules.items() if patterns and _spec(patterns).match_file(folded)]
        return max([*said, declared] if declared else said, default=self.default)
