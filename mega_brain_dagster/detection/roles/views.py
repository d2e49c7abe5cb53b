"""Views of a source with the offsets of its text, and the keys under which phrases are found in them."""

import unicodedata
from typing import NamedTuple

from mega_brain_dagster.core.aligned import fold_aligned

_REACH = 72
_SIGNS = [chr(code) for code in range(128) if not chr(code).isalnum() and chr(code) not in "_&"]
_TO_WORDS = str.maketrans(dict.fromkeys(_SIGNS, " "))
_TO_CLAUSES = str.maketrans({**dict.fromkeys(_SIGNS, "|"), **dict.fromkeys(" -/", " "), "'": "'"})


def phrase_key(phrase: str) -> str:
    """A phrase as it stands in `Views.words`."""
    folded = phrase.lower() if phrase.isascii() else fold_aligned(unicodedata.normalize("NFC", phrase))
    return " ".join(folded.translate(_TO_WORDS).split())


def canonical_of(title: str) -> str:
    """UPPER-CASE-WITH-HYPHENS, in ASCII."""
    return "-".join(phrase_key(title).replace("&", " and ").replace("_", " ").upper().split())


class Views(NamedTuple):
    """One text in several forms."""

    text: str
    folded: str
    clauses: str
    """Folded, with a space for a hyphen or slash and "|" for each sign that a title does not cross."""

    @classmethod
    def of(cls, text: str, folded: str) -> "Views":
        return cls(text, folded, folded.translate(_TO_CLAUSES))

    def words(self) -> str:
        """Folded, with a space for each sign and one at each end. " key " at `start` is `key` at `start` in `text`."""
        return f" {self.folded.translate(_TO_WORDS)} "

    def before(self, start: int) -> list[str]:
        """The words of the clause before `start`, nearest first. Empty strings mark its end, and pad the list."""
        found = self.clauses[start - _REACH if start > _REACH else 0 : start].rpartition("|")[2].split(" ")
        return [*found[-2::-1], "", "", "", ""] if not found[-1] else ["", "", "", ""]

    def words_ending_at(self, end: int) -> list[str]:
        """The same, where a word ends at `end`."""
        return [*self.clauses[max(0, end - _REACH) : end].rpartition("|")[2].split(" ")[::-1], "", "", "", ""]

    def after(self, end: int) -> list[str]:
        """The words of the clause after `end`, padded likewise."""
        found = self.clauses[end : end + _REACH].partition("|")[0].split(" ")
        return [*found[1:], "", "", "", ""] if not found[0] else ["", "", "", ""]
