"""English and Portuguese: the language guesser, the stemmer, and all language data."""

from functools import cache
from pathlib import Path
from typing import Any, Literal, get_args

import yaml

Language = Literal["en", "pt"]
LANGUAGES: tuple[Language, ...] = get_args(Language)
LANGUAGE_DATA = Path(__file__).with_name("data")
WORD_LISTS = LANGUAGE_DATA / "words"

_LOADER: Any = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


@cache
def language_data(name: str) -> Any:
    """A YAML file of `data/`. `foundation.config` would bring pydantic, which a question has no use for."""
    return yaml.load((LANGUAGE_DATA / f"{name}.yaml").read_bytes(), _LOADER)


def word_list(name: str) -> frozenset[str]:
    """The folded entries of a list in `data/words/`."""
    return frozenset((WORD_LISTS / f"{name}.txt").read_text("utf-8").splitlines())
