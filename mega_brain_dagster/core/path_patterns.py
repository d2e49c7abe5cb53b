"""The patterns by which config files name files in the inbox. They ignore case and accents."""

import re
from contextlib import suppress
from functools import cache

from pathspec import GitIgnoreSpec

from mega_brain_dagster.core.text import fold

_UP_TO_INBOX = re.compile(r"^(?:.*?/)??inbox(?=/)")


def pattern_readings(pattern: str) -> list[str]:
    """Return the valid ways to read a pattern: as in .gitignore, and as a path copied from a shell or file manager."""
    sign, given = ("!", fold(pattern)[1:]) if pattern.startswith("!") else ("", fold(pattern))
    path = re.sub("/{2,}", "/", given.replace("\\", "/"))
    paths = {re.sub(r"^\./", "/", path), _UP_TO_INBOX.sub("", path)}
    readings = []
    for reading in sorted({given, *paths, *(re.sub(r"[\[\]#]", r"\\\g<0>", each) for each in paths)}):
        with suppress(ValueError):
            GitIgnoreSpec.from_lines([reading])
            readings.append(sign + reading)
    return readings


@cache
def path_spec(patterns: tuple[str, ...]) -> GitIgnoreSpec:
    """Return a matcher of folded paths below the inbox."""
    return GitIgnoreSpec.from_lines([reading for pattern in patterns for reading in pattern_readings(pattern)])
