"""A concept's canonical form, and the key that its spelling variants share."""

import re
import unicodedata

from mega_brain_dagster.detection.concepts.language import concept_language
from mega_brain_dagster.detection.term_spellings import LANGUAGES, spaced, spellings
from mega_brain_dagster.foundation.text import fold, words

_PART = re.compile(r"[^\s/-]+")
_POSSESSIVE = re.compile(r"'s\b")
# Singular and plural are cut to what they share, which need not be a word.
_NUMBER_ENDINGS = [
    (re.compile(ending), shared)
    for ending, shared in (
        (r"(?<=..)[oa]es$", "ao"),
        (r"(?<=..[aeo])is$", "l"),
        (r"(?<=..)(?:ies?|y)$", "i"),
        (r"(?<=..)(?:e?s+(?:es?)?|e)$", ""),
        (r"(?<=..)m$", "n"),
    )
]


def format_concept(name: str) -> str:
    """Title Case: "farm system" gives "Farm System". A word with a capital inside, such as an acronym, stays as it is."""
    name = " ".join(unicodedata.normalize("NFC", name).replace("’", "'").split())
    links = concept_language().links

    def capitalize(match: re.Match[str]) -> str:
        part = match.group()
        if part[1:] != part[1:].lower():
            return part
        if part.lower() in links and match.start() > 0 and match.end() < len(name):
            return part if len(part) == 1 else part.lower()
        return part[0].upper() + part[1:] if len(part[0].upper()) == 1 else part

    return _PART.sub(capitalize, name)


def concept_key(name: str) -> str:
    """The same for names that differ in case, accents, hyphens, spacing, number, a possessive or a leading article."""
    parts = words(_POSSESSIVE.sub("s", fold(name)))
    if len(parts) > 1 and parts[0] in concept_language().articles and not fold(name).startswith(f"{parts[0]}/"):
        del parts[0]
    return "".join(map(_without_number, parts)) or fold(name)


def name_spellings(name: str) -> list[str]:
    """The spellings by which a scan finds a name again."""
    parts = spaced(name).split()
    if not parts or any("_" in part for part in parts):
        return []
    *first, last = parts
    bare = spaced(_POSSESSIVE.sub("", fold(name))).split()
    forms = [*spellings(last, LANGUAGES), *([last[:-1]] if last.endswith("s") and len(last) > 3 else [])]
    joined = [" ".join(spaced(fold(name).replace("'", "")).split()), "".join(parts)]
    return list(dict.fromkeys([*(" ".join([*first, form]) for form in forms), " ".join(bare), *joined]))


def _without_number(word: str) -> str:
    for ending, shared in _NUMBER_ENDINGS:
        word = ending.sub(shared, word)
    return word
