"""What is known about names, from our own YAML and from the Faker, mimesis and nicknames packages."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from mega_brain_dagster.foundation.config import packaged
from mega_brain_dagster.foundation.errors import MegaBrainError
from mega_brain_dagster.foundation.text import fold
from mega_brain_dagster.language import LANGUAGE_DATA

_HOME_LOCALES = ("en", "pt", "pt-br")
_OTHER_LOCALES = ("cs", "da", "de", "de-at", "de-ch", "es", "es-mx", "fi", "fr", "hr", "it", "nl", "pl", "sv", "tr")
_SURNAME_LOCALES = (*_HOME_LOCALES, "de", "de-ch", "es", "es-mx", "fr", "it", "sv")
_FAKER_LOCALES = ("en", "en_GB", "en_IE", "en_IN", "en_KE", "en_NG", "en_NZ", "en_PK", "en_US", "pt_BR", "pt_PT")
_FAKER_LIST = re.compile(r"\n    (?=[a-z])")
_FAKER_NAME = re.compile(r'"([^"\n]+)"')


@dataclass(frozen=True, slots=True)
class NameParts:
    """The small words around a name, folded."""

    honorifics: frozenset[str]
    credentials: frozenset[str]
    particles: frozenset[str]
    placeholders: frozenset[str]
    suffixes: Mapping[str, str]
    """Each way to write a suffix, with the generation that it stands for."""
    spellings: tuple[tuple[str, str], ...]


def package_file(package: str, *parts: str) -> Path:
    """A data file of an installed package. Importing the package would cost each worker more than reading the file."""
    spec = find_spec(package)
    path = Path(spec.origin).parent.joinpath(*parts) if spec and spec.origin else None
    if path is None or not path.is_file():
        raise MegaBrainError(f"{'/'.join((package, *parts))} is not installed. Install Mega Brain again.")
    return path


def locale_words(locale: str, topic: str, *keys: str) -> Iterator[str]:
    """The folded entries of one of mimesis's lists."""
    entries = _dataset(locale, topic)
    for key in keys:
        entries = entries[key]
    for group in entries.values() if isinstance(entries, dict) else (entries,):
        # One call for the whole list is several times faster than one for each entry.
        yield from fold("|".join(group)).split("|")


@cache
def _dataset(locale: str, topic: str) -> Any:
    return json.loads(package_file("mimesis", "datasets", locale, f"{topic}.json").read_bytes())


def _names(locales: Iterable[str], key: str) -> frozenset[str]:
    return frozenset().union(*(locale_words(locale, "person", key) for locale in locales))


def faker_names(locale: str, attribute: str) -> list[str]:
    """The folded `first_names` or `last_names` of one of Faker's providers, read from its source."""
    return fold(
        "|".join(
            name for listed in _provider(locale) if listed.startswith(attribute) for name in _FAKER_NAME.findall(listed)
        )
    ).split("|")


@cache
def _provider(locale: str) -> list[str]:
    return _FAKER_LIST.split(package_file("faker", "providers", "person", locale, "__init__.py").read_text("utf-8"))


def _own() -> Any:
    return packaged(LANGUAGE_DATA / "names.yaml")


@cache
def name_parts() -> NameParts:
    own = _own()
    return NameParts(
        honorifics=frozenset(own["honorifics"].split()),
        credentials=frozenset(own["credentials"].split()),
        particles=frozenset(own["particles"].split()),
        placeholders=frozenset(own["placeholders"].split()),
        suffixes={form: generation for generation, forms in own["suffixes"].items() for form in forms.split()},
        spellings=tuple((old, new) for old, new in own["spellings"]),
    )


@cache
def familiar_given_names() -> frozenset[str]:
    """Given names that English or Portuguese text is likely to use as such."""
    from_faker = (faker_names(locale, "first_names") for locale in _FAKER_LOCALES)
    return _names(_HOME_LOCALES, "names").union(_own()["given_names"].split(), *from_faker)


@cache
def given_names() -> frozenset[str]:
    return familiar_given_names() | _names(_OTHER_LOCALES, "names")


@cache
def common_surnames() -> frozenset[str]:
    """Ours, and Faker's for Brazil and Portugal, which are short lists of frequent ones."""
    return frozenset(_own()["common_surnames"].split()).union(
        *(faker_names(locale, "last_names") for locale in ("pt_BR", "pt_PT"))
    )


@cache
def surnames() -> frozenset[str]:
    from_faker = (faker_names(locale, "last_names") for locale in _FAKER_LOCALES)
    return common_surnames().union(_names(_SURNAME_LOCALES, "surnames"), *from_faker)


@cache
def nicknames() -> Mapping[str, frozenset[str]]:
    """For a given name its short forms, and for a short form the names that it stands for."""
    from nicknames import NickNamer

    own = {name: forms.split() for name, forms in _own()["nicknames"].items()}
    related: defaultdict[str, set[str]] = defaultdict(set)
    for name, forms in (*NickNamer().nickname_lookup.items(), *own.items()):
        for form in forms:
            related[name].add(form)
            related[form].add(name)
    return {name: frozenset(others) for name, others in related.items()}
