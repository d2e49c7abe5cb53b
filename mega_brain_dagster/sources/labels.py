"""Labels: the name in one, and how much it looks like a speaker's when it is read by itself."""

import re
from enum import IntEnum
from functools import cache, lru_cache
from typing import NamedTuple

from mega_brain_dagster.core.text import fold, words
from mega_brain_dagster.language import LANGUAGES, dictionary, language_data, word_list
from mega_brain_dagster.sources.pieces import clean

LONGEST_LABEL = 120
WORDS = {kind: frozenset(listed.split()) for kind, listed in language_data("speakers").items()}
"""The lists of `language/data/speakers.yaml`, by their keys."""
INITIALS = re.compile(r"(?:[A-ZÀ-Þ](?:\. ?)?){2,4}")

_AFFILIATION = re.compile(r", | (?:[-–—|@/•·]|--) |(?<=\w)—| ?[(\[](.*)[)\]]$")
_TAG = re.compile(r"^[(\[][^()\[\]]*[)\]] ?(?=\w)")
_NAME_WORD = re.compile(r"[(\"“]?[^\W\d_]+(?:[-'’´`.][^\W\d_]+)*\.?[)\"”]?")
_NUMBERING = re.compile(r"\d{1,3}|[a-z]")
_SHORTENED = re.compile(r"(?:\.[A-Z]|Inc|Ltda?|Corp|Co|Jr)\.$")
_LOGIN = re.compile(r"(?=.*[a-z]{3})[a-z][a-z\d]*+(?:[._@][a-z\d]++)++")
_DOTTED_INITIALS = re.compile(r"[A-ZÀ-Þ](?:[.-] ?[A-ZÀ-Þ]?){1,4}")
_PHONE = re.compile(r"\+?[\d(][\d ().*-]{6,}\d")
_MOST_WORDS = 6
_RARE = 100
_COMMON = 400
_FREQUENT = 6000
"""Counts in the dictionary, below which a word is rare, and above which it is common or frequent."""


class Likeness(IntEnum):
    """How much a label looks like a speaker's."""

    LEAD_IN = 0
    """"Note", "Step 2", or a clause."""
    ANYTHING = 1
    """Everyday words such as "Customer" or "Next Action", a login, a device or a phone number."""
    NAME_SHAPED = 2
    """Capitalised words that we do not know."""
    PLACEHOLDER = 3
    """"SPEAKER_00", "Operator"."""
    PERSON = 4
    """Name-shaped, with an honorific or a known given name."""


class Label(NamedTuple):
    """A label without its brackets and affiliation."""

    name: str
    likeness: Likeness


def speaker_name(label: str) -> str:
    """Return the name in a label: "Ana Reis, Acme", "Reis, Ana" and "Sales - Ana Reis" all give "Ana Reis"."""
    return read_label(label[:LONGEST_LABEL]).name


@lru_cache(maxsize=8192)
def read_label(label: str) -> Label:
    """Find the name in a label, and judge it."""
    text = clean(label).rstrip(": ")
    if text.startswith("[") and text.endswith("]") and text.count("[") == 1:
        text = text[1:-1].strip()
    name, *rest = (part.strip() for part in _AFFILIATION.split(_TAG.sub("", text)) if part is not None)
    name, likeness = name or text, _likeness(name or text)
    after_comma = rest[0] if rest and text.startswith(f"{name}, ") else ""
    if after_comma and " " not in name + after_comma and _is_given(after_comma) and likeness > Likeness.LEAD_IN:
        return read_label(f"{after_comma} {name}")
    # "Ana, as you said before:" is a clause, unlike "Ana, head of sales:".
    aside = text.partition(", ")[2]
    if aside[:1].islower() and (aside.count(" ") > 4 or is_talk(aside)):
        return Label(name, Likeness.LEAD_IN)
    # Earnings calls mark who asks and who answers: "Q - Ana Reis".
    if name in ("Q", "A") and rest and " " in rest[0] and is_title(rest[0]) and _likeness(rest[0]) > Likeness.ANYTHING:
        return read_label(rest[0])
    if likeness == Likeness.ANYTHING and rest and " " in rest[0] and _likeness(rest[0]) == Likeness.PERSON:
        return Label(rest[0], Likeness.PERSON)
    return Label(name, likeness)


def has_word(text: str, kind: str) -> bool:
    """Return whether a text holds a word of this list in `WORDS`."""
    return not WORDS[kind].isdisjoint(words(text))


def is_talk(text: str) -> bool:
    """Return whether a text asks something, or has the words of people who talk to one another."""
    return "?" in text or has_word(text, "conversation")


def is_title(text: str) -> bool:
    """Return whether a text is a few capitalised words, such as a name, a job or a company, and no sentence."""
    if (
        not 0 < len(text) <= LONGEST_LABEL
        or text[-1] in "?!,;…"
        or (text[-1] == "." and not _SHORTENED.search(text, len(text) - 6))
    ):
        return False
    parts = [part for part in text.split() if part[0].isalpha()]
    if not parts or parts[0].islower():
        return False
    small = [part for part in parts if part.islower()]
    return max(map(len, small), default=0) < 4 or (2 * len(small) <= len(parts) + 1 and has_word(text, "jobs"))


def is_affiliation(text: str) -> bool:
    """Return whether a line gives only a job or a company, as the one below a name may."""
    is_named = is_title(text) and (has_word(text, "jobs") or has_word(text, "organizations"))
    return is_named and read_label(text).likeness < Likeness.PLACEHOLDER


def is_handle(name: str) -> bool:
    """Return whether a name is a login or a phone number."""
    return bool(_LOGIN.fullmatch(name) or _PHONE.fullmatch(name))


def is_avatar(text: str, name: str) -> bool:
    """Return whether a text is the initials that a page shows beside this name."""
    return 0 < len(text) <= 3 and text[0].isalpha() and set(text) <= {word[0].upper() for word in name.split()}


def initials_of(name: str) -> str:
    """Return the first letter of each capitalised word, without honorifics."""
    return "".join(word[0] for word in name.split() if word[0].isupper() and not has_word(word, "honorifics"))


def _likeness(name: str) -> Likeness:
    if is_handle(name):
        return Likeness.ANYTHING
    folded = [word for word in words(name) if not _NUMBERING.fullmatch(word)]
    if _DOTTED_INITIALS.fullmatch(name):
        return Likeness.NAME_SHAPED
    if not folded or name.count(" ") >= _MOST_WORDS:
        return Likeness.LEAD_IN
    # "The Chair" is someone, but "The host" opens a sentence.
    titled = folded[0] == "the" and len(folded) > 1 and name[4:5].isupper()
    if all(word.rstrip("0123456789") in WORDS["placeholders"] for word in folded[titled:]):
        return Likeness.PLACEHOLDER
    if folded[0] == "unidentified" or (titled and name.istitle() and folded[-1] in WORDS["placeholders"]):
        return Likeness.PLACEHOLDER
    if folded[0] in WORDS["lead_ins"] and _could_be_a_name(name):
        return Likeness.ANYTHING
    if folded[0] in WORDS["lead_ins"] or (name[:2] in ("A ", "O ", "I ") and name[2].islower()):
        return Likeness.LEAD_IN
    parts = name.split()
    shaped = not parts[-1].islower() and all(map(_fits_name, parts))
    if shaped and (known := _known_name(parts, folded)):
        return known
    if any(word in WORDS["lead_ins"] and word not in WORDS["particles"] for word in folded):
        return Likeness.LEAD_IN
    is_topic = _is_ordinary(parts[-1], alone=len(parts) == 1) or has_word(name, "organizations")
    is_topic = is_topic or (
        _count(parts[0]) > _FREQUENT
        and not _is_listed(parts[-1])
        and (_count(parts[-1]) >= _RARE or not _is_listed(parts[0]))
    )
    return Likeness.NAME_SHAPED if shaped and not is_topic else Likeness.ANYTHING


def _known_name(parts: list[str], folded: list[str]) -> Likeness | None:
    """Judge a name that opens with an honorific or a given name, which outweighs a surname that is also a word."""
    if folded[0] in WORDS["honorifics"] and len(folded) > 1:
        return Likeness.PERSON
    if len(parts) == 1:
        return Likeness.PERSON if _is_given(parts[0]) else None
    if not WORDS["organizations"].isdisjoint(folded):
        return None
    if _is_ordinary(parts[-1], alone=False):
        return Likeness.NAME_SHAPED if _is_given(parts[0]) and folded[-1] not in WORDS["lead_ins"] else None
    is_listed = folded[0] in _given_names() and _count(parts[0]) < _FREQUENT and _count(parts[-1]) < _COMMON
    return Likeness.PERSON if is_listed or _is_given(parts[0]) else None


def _could_be_a_name(name: str) -> bool:
    """Return whether two words that open as a lead-in does are a name all the same, as "An Nguyen" is."""
    first, _, last = name.partition(" ")
    return (
        name.istitle() and last.isalpha() and _is_listed(first) and fold(last) in _surnames() and _count(last) < _COMMON
    )


def _fits_name(part: str) -> bool:
    return part in WORDS["particles"] or (not part.islower() and bool(_NAME_WORD.fullmatch(part)))


def _is_ordinary(word: str, *, alone: bool) -> bool:
    """Return whether a word is common and no name. A frequent one is a name only after another name."""
    if (count := _count(word)) < _COMMON:
        return False
    return (alone and count > _FREQUENT) or not _is_listed(word)


def _is_listed(word: str) -> bool:
    return fold(word) in _surnames() or fold(word) in _given_names() or _is_given(word)


def _is_given(word: str) -> bool:
    first = word.partition("-")[0]
    return fold(first) in WORDS["given_names"] or (fold(first) in _given_names() and _count(first) < _COMMON)


@lru_cache(maxsize=8192)
def _count(word: str) -> int:
    return max(dictionary(language).count(word.lower()) for language in LANGUAGES)


@cache
def _given_names() -> frozenset[str]:
    return word_list("given-names") | word_list("foreign-given-names")


@cache
def _surnames() -> frozenset[str]:
    return word_list("surnames") | word_list("common-surnames")
