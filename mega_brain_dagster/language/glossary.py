"""The glossary: words that can stand for each other, in one language and across the two."""

from collections import defaultdict
from functools import cache

from mega_brain_dagster.core.text import fold, words
from mega_brain_dagster.language import LANGUAGE_DATA, LANGUAGES, Language
from mega_brain_dagster.language.stemming import stems

Phrase = tuple[str, ...]
LONGEST_ENTRY = 4


def equivalents(phrase: Phrase, language: Language) -> list[tuple[Language, Phrase]]:
    """The other ways to say these folded words, in either language. Empty where the glossary lacks them."""
    wanted = stems(phrase, language)
    senses = [
        sense
        for sense in map(_sense, _lines_by_opening(language).get(_opening(wanted[0]), ()))
        if any(len(entry) == len(phrase) and stems(entry, language) == wanted for entry in sense[language])
    ]
    # A stem is shared by unrelated words, so the senses that list the very word go first.
    senses = [sense for sense in senses if phrase in sense[language]] or senses
    found = ((each, entry) for sense in senses for each in LANGUAGES for entry in sense[each])
    return list(dict.fromkeys(pair for pair in found if (pair[0], stems(pair[1], pair[0])) != (language, wanted)))


def _opening(word: str) -> str:
    return word[:2]


@cache
def _sense(line: str) -> dict[Language, list[Phrase]]:
    halves = zip(LANGUAGES, line.split("|"), strict=True)
    return {language: [tuple(words(entry)) for entry in half.split(",")] for language, half in halves}


@cache
def _lines_by_opening(language: Language) -> dict[str, list[str]]:
    """Only the lines that may hold a word are ever stemmed, which spares a first question a tenth of a second."""
    found = defaultdict(list)
    for line in map(fold, (LANGUAGE_DATA / "glossary.txt").read_text("utf-8").splitlines()):
        if line and not line.startswith("#"):
            for opening in {_opening(entry.strip()) for entry in line.split("|")[LANGUAGES.index(language)].split(",")}:
                found[opening].append(line)
    return found
