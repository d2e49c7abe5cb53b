"""The phrase lists of the language data, as regular expressions over text that `fold_aligned` has folded."""

import re
from collections.abc import Iterable, Mapping

from mega_brain_dagster.foundation.aligned import fold_aligned


def listed_phrases(by_language: Mapping[str, str]) -> list[str]:
    """The folded entries of a comma-separated list in each language."""
    entries = (entry.strip().strip('"') for listed in by_language.values() for entry in listed.split(","))
    return list(dict.fromkeys(fold_aligned(entry) for entry in entries if entry))


def any_phrase(phrases: Iterable[str]) -> str:
    """A pattern for the longest of these phrases that ends where a word ends."""
    return f"(?:{'|'.join(map(re.escape, sorted(phrases, key=len, reverse=True)))})(?![a-z0-9])"
