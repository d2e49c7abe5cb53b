"""A concept's canonical form, and the key that its spelling variants share."""

import re
import unicodedata

from mega_brain_dagster.core.text import fold, words
from mega_brain_dagster.detection.concepts.language import concept_language

_PART = re.compile(r"[^\s/-]+")
_POSSESSIVE = re.compile(r"'s\b")
_PLURALS = {"oes": "ao", "aes": "ao", "ais": "al", "eis": "el", "ies": "y", "sses": "ss", "ss": "ss", "s": ""}
_PLURAL = re.compile(rf"(?<=..)(?:{'|'.join(_PLURALS)})$")
# What is left of a plural may still differ from the singular in its last letters: "matches", "cookies", "viagens".
_LAST_LETTERS = re.compile(r"(?<=...)(?:i?e|y)$")


def format_concept(name: str) -> str:
    """Title Case: "farm system" gives "Farm System". Acronyms and other inner capitals stay."""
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
    joined = "".join(_PLURAL.sub(lambda match: _PLURALS[match.group()], part) for part in parts)
    return re.sub("m$", "n", _LAST_LETTERS.sub("", joined)) or fold(name)
