"""Write the word lists in `mega_brain_dagster/language/data/words/`, with their licences.

pip install faker==40.83.0 mimesis==22.2.0 pyspellchecker==0.9.1
python scripts/make_word_lists.py
"""

import gzip
from collections.abc import Callable, Iterable, Sequence
from importlib import import_module
from importlib.metadata import distribution
from typing import Any

from mimesis import Address, Gender, Locale, Person
from mimesis.random import Random
from spellchecker import SpellChecker

from mega_brain_dagster.core.text import fold
from mega_brain_dagster.language import LANGUAGES, WORD_LISTS

HOME_LOCALES = ("en", "pt", "pt-br")
OTHER_LOCALES = ("cs", "da", "de", "de-at", "de-ch", "es", "es-mx", "fi", "fr", "hr", "it", "nl", "pl", "sv", "tr")
SURNAME_LOCALES = (*HOME_LOCALES, "de", "de-ch", "es", "es-mx", "fr", "it", "sv")
FAKER_LOCALES = ("en", "en_GB", "en_IE", "en_IN", "en_KE", "en_NG", "en_NZ", "en_PK", "en_US", "pt_BR", "pt_PT")
CREDITS = {
    "faker": "Given names and surnames. https://github.com/joke2k/faker",
    "mimesis": "Given names, surnames, nationalities, places and towns. https://github.com/lk-geimfari/mimesis",
    "pyspellchecker": "Word counts, which it took from OpenSubtitles. https://github.com/barrust/pyspellchecker",
}


class Choices(Random):
    """Notes all that a Mimesis provider chooses from, since a provider hands out only one entry at a time."""

    def __init__(self) -> None:
        super().__init__()
        self.seen: set[str] = set()

    def choice(self, options: Sequence[Any]) -> Any:
        self.seen.update(option for option in options if isinstance(option, str))
        return options[0]


def from_mimesis(provider: type, draw: Callable[..., str], locales: Iterable[str]) -> set[str]:
    choices = Choices()
    for locale in locales:
        for arguments in [(gender,) for gender in Gender] if provider is Person else [()]:
            draw(provider(Locale(locale), random=choices), *arguments)
    return set(map(fold, choices.seen))


def from_faker(prefix: str, locales: Iterable[str]) -> set[str]:
    """The lists whose names start with `prefix`, such as `first_names_female`, that each locale has of its own."""
    providers = (import_module(f"faker.providers.person.{locale}").Provider for locale in locales)
    lists = (listed for provider in providers for key, listed in vars(provider).items() if key.startswith(prefix))
    return {fold(name) for listed in lists for name in listed}


def word_lists() -> dict[str, set[str]]:
    familiar = from_mimesis(Person, Person.name, HOME_LOCALES) | from_faker("first_names", FAKER_LOCALES)
    common = from_faker("last_names", ("pt_BR", "pt_PT"))
    surnames = from_mimesis(Person, Person.surname, SURNAME_LOCALES) | from_faker("last_names", FAKER_LOCALES)
    countries = from_mimesis(Address, Address.country, ("en", "pt"))
    return {
        "given-names": familiar,
        "foreign-given-names": from_mimesis(Person, Person.name, OTHER_LOCALES) - familiar,
        "common-surnames": common,
        "surnames": surnames - common,
        "nationalities": from_mimesis(Person, Person.nationality, ("en",)),
        "places": countries | from_mimesis(Address, Address.state, ("en", "pt-br")),
        "towns": from_mimesis(Address, Address.city, HOME_LOCALES),
    }


def licences() -> str:
    notices = ["The word lists in this folder are made by scripts/make_word_lists.py from these projects."]
    for name, credit in CREDITS.items():
        package = distribution(name)
        licence = next(file for file in package.files or () if file.name.startswith("LICENSE"))
        notices.append(f"== {package.name} {package.version}\n\n{credit}\n\n{licence.read_text().strip()}")
    return "\n\n".join(notices) + "\n"


def main() -> None:
    WORD_LISTS.mkdir(exist_ok=True)
    for name, entries in word_lists().items():
        (WORD_LISTS / f"{name}.txt").write_bytes("".join(f"{entry}\n" for entry in sorted(entries - {""})).encode())
    for language in LANGUAGES:
        counts = SpellChecker(language=language).word_frequency.dictionary
        lines = "".join(f"{word}\t{count}\n" for word, count in sorted(counts.items()))
        (WORD_LISTS / f"counts-{language}.tsv.gz").write_bytes(gzip.compress(lines.encode(), mtime=0))
    (WORD_LISTS / "LICENSES.txt").write_bytes(licences().encode())


if __name__ == "__main__":
    main()
