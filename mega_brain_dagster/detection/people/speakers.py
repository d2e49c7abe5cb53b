"""The name in a speaker label."""

import re

from mega_brain_dagster.core.text import fold
from mega_brain_dagster.detection.names.forms import format_person, is_placeholder
from mega_brain_dagster.detection.people.cues import Cues, word_lists
from mega_brain_dagster.detection.people.words import GIVEN_KINDS, Kind, is_ordinary_phrase, read_word

_AFFILIATION = re.compile(r" [-–—|/@] |: ")
_ASIDE = re.compile(r"\(([^()]{1,80})\)")
_DEVICE = re.compile(r"['’]s \w+$")
_ACRONYM = re.compile(r"[A-Z]{3,5}(?:$| [A-Z]?[a-z])")
_LONGEST_NAME = 8
_NAME_KINDS = (*GIVEN_KINDS, Kind.SURNAME, Kind.UNKNOWN)


def name_in_label(label: str, cues: Cues) -> str | None:
    """The person whom a label such as "Dr. Ana Reis (CFO)" or "Ana Reis, Acme" names, if it names one."""
    for field in (*_AFFILIATION.split(_DEVICE.sub("", label)), *_ASIDE.findall(label)):
        name = format_person(_without_affiliation(field, cues))
        if not is_placeholder(name) and _could_be_a_person(name, field, cues):
            return name
    return None


def _without_affiliation(field: str, cues: Cues) -> str:
    before, _, after = _ASIDE.sub("", field).partition(",")
    following = after.split()
    if not following:
        return before
    kind = read_word(following[0].strip(",").title(), cues).kind
    alone = " " not in before.strip()
    surname_first = kind in GIVEN_KINDS or (alone and kind is Kind.INITIAL)
    if alone and kind in (Kind.UNKNOWN, Kind.SURNAME):
        surname_first = read_word(before.strip().title(), cues).kind is not Kind.GIVEN
    return field if surname_first or fold(after).strip(".") in ("jr", "sr") else before


def _could_be_a_person(name: str, field: str, cues: Cues) -> bool:
    """Whoever speaks is a person, unless the label is plainly a role, a team, a company, a place or a direction."""
    lists, tokens = word_lists(), name.split()
    if len(tokens) > _LONGEST_NAME or "@" in name or fold(name) in lists.brands:
        return False
    found = [read_word(token, cues) for token in tokens]
    if not any(letter.islower() or letter.isupper() for letter in name):
        return True
    if found[0].kind is Kind.UNKNOWN and _ACRONYM.match(field):
        return False
    if is_ordinary_phrase(name, found):
        return False
    if len(found) == 1:
        return found[0].kind in _NAME_KINDS or found[0].kind in (Kind.WORD_SURNAME, Kind.WORD_GIVEN, Kind.INITIAL)
    if found[0].kind is Kind.GIVEN:
        return found[-1].folded not in lists.thing_nouns
    if any(word.folded in lists.thing_nouns or word.folded in lists.role_nouns for word in found):
        return False
    if found[0].kind is Kind.THING and not found[-1].is_surname:
        return False
    return any(word.kind in _NAME_KINDS for word in found) or found[-1].is_surname
