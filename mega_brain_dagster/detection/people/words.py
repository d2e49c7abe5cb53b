"""What one capitalised word can be, before its sentence is read."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from mega_brain_dagster.detection.names.lexicon import familiar_given_names, given_names, name_parts, surnames
from mega_brain_dagster.detection.people.dictionary import dictionary
from mega_brain_dagster.detection.people.language import ENGLISH, Language, word_lists
from mega_brain_dagster.foundation.text import fold

_NAME_PREFIX = re.compile(r"(?:Ma?c|D[aeiu]|L[ae]|Van|Fitz|[ODLd]['’]|[ae]l-)(?=[A-ZÀ-Þ])")
_INITIALS = re.compile(r"(?:[A-ZÀ-Þ]\.){1,3}|[B-HJ-NP-Z]|[A-Z]J")
_FUNCTION_WORD_COUNT = 400_000
_BORROWED_WORD_COUNT = 1_500


class Kind(Enum):
    GIVEN = auto()
    FOREIGN_GIVEN = auto()
    """A given name in another country's list, where an English or Portuguese text may mean something else."""
    AMBIGUOUS_GIVEN = auto()
    SURNAME = auto()
    WORD_SURNAME = auto()
    UNKNOWN = auto()
    INITIAL = auto()
    PARTICLE = auto()
    HONORIFIC = auto()
    THING = auto()
    """A well-known company, product or place."""
    WORD = auto()
    OTHER = auto()
    """A function word, an acronym or a word of code."""


GIVEN_KINDS = (Kind.GIVEN, Kind.FOREIGN_GIVEN, Kind.AMBIGUOUS_GIVEN)


class Word(NamedTuple):
    folded: str
    kind: Kind
    is_surname: bool = False


@lru_cache(1 << 17)
def read_word(written: str, language: Language) -> Word:
    folded = fold(written).rstrip(".")
    if folded in name_parts().honorifics and (not written.isupper() or written.endswith(".")):
        return Word(folded, Kind.HONORIFIC)
    if written.islower():
        return Word(folded, Kind.PARTICLE)
    if _INITIALS.fullmatch(written):
        return Word(folded, Kind.INITIAL)
    if folded in word_lists().brands:
        return Word(folded, Kind.THING, folded in surnames())
    prefix = _NAME_PREFIX.match(written)
    stem = written[prefix.end() :] if prefix else written
    if "-" in stem:
        return _compound(folded, stem, language)
    if len(stem) < 2 or not stem[1:].islower() or folded in word_lists().not_names:
        return Word(folded, Kind.OTHER)
    if prefix and prefix.group().startswith(("Mc", "O", "al", "el")):
        return Word(folded, Kind.SURNAME, True)
    return _listed(written.lower(), folded, language)


def _compound(folded: str, written: str, language: Language) -> Word:
    """Jean-Luc and Silva-Reyes are names, and so is Ji-woo; Follow-up and Berlin-based are not."""
    pieces = written.split("-")
    first, *others = (read_word(piece[:1].upper() + piece[1:], language) for piece in pieces)
    lower_word = any(
        piece.islower() and word.kind in (Kind.WORD, Kind.OTHER) for piece, word in zip(pieces[1:], others, strict=True)
    )
    if lower_word or any(word.kind in (Kind.WORD, Kind.OTHER, Kind.THING, Kind.INITIAL) for word in (first, *others)):
        return Word(folded, Kind.OTHER)
    return first._replace(folded=folded)


def _listed(lower: str, folded: str, language: Language) -> Word:
    lists = word_lists()
    is_surname = folded in surnames() or folded in lists.word_surnames
    if folded in lists.ambiguous_given_names:
        return Word(folded, Kind.AMBIGUOUS_GIVEN, is_surname)
    if folded in lists.plain_given_names:
        return Word(folded, Kind.GIVEN, is_surname)
    if folded in lists.places:
        return Word(folded, Kind.THING, is_surname)
    count = dictionary(language.code).count(lower)
    english = count if language.code == ENGLISH else dictionary(ENGLISH).count(lower)
    if folded in familiar_given_names() and count < language.given_word_count and english < 2 * _BORROWED_WORD_COUNT:
        return Word(folded, Kind.GIVEN, is_surname)
    if count >= _FUNCTION_WORD_COUNT and folded not in lists.word_surnames:
        return Word(folded, Kind.OTHER)
    if is_surname:
        is_word = count >= language.given_word_count or english >= 2 * _BORROWED_WORD_COUNT
        return Word(folded, Kind.WORD_SURNAME if is_word else Kind.SURNAME, True)
    if count >= language.word_count or english >= _BORROWED_WORD_COUNT:
        return Word(folded, Kind.WORD)
    if folded in given_names():
        return Word(folded, Kind.FOREIGN_GIVEN)
    return Word(folded, Kind.WORD if count and lower.endswith(language.word_endings) else Kind.UNKNOWN)
