"""What one label can tell by itself: the name in it, and how much that looks like a speaker's."""

import re
from enum import IntEnum
from functools import cache, lru_cache
from typing import NamedTuple

from mega_brain_dagster.core.text import fold, words
from mega_brain_dagster.sources import label_words
from mega_brain_dagster.sources.pieces import clean

LONGEST_LABEL = 120

_AFFILIATION = re.compile(r", | [-–—|@/] | ?[(\[][^()\[\]]*[)\]]$")
_NAME_WORD = re.compile(r"[(\"“]?[^\W\d_]+(?:[-'’.][^\W\d_]+)*\.?[)\"”]?")
_NUMBERING = re.compile(r"\d{1,3}|[a-z]")
_MOST_WORDS = 6


class Likeness(IntEnum):
    LEAD_IN = 0
    """"Note", "Step 2", or a clause."""
    ANYTHING = 1
    """"Customer", "iPhone 12", a handle in lower case."""
    NAME_SHAPED = 2
    """Capitalised words that we do not know."""
    PLACEHOLDER = 3
    """"SPEAKER_00", "Operator"."""
    PERSON = 4
    """Name-shaped, with an honorific or a known given name."""


class Label(NamedTuple):
    name: str
    likeness: Likeness


def speaker_name(label: str) -> str:
    """The label without brackets and affiliation: "Ana Reis, Acme" and "Reis, Ana" are both "Ana Reis"."""
    label = clean(label[:LONGEST_LABEL]).rstrip(": ")
    if label.startswith("[") and label.endswith("]"):
        label = label[1:-1].strip()
    name, *rest = _AFFILIATION.split(label)
    inverted = rest and label.startswith(f"{name}, ") and " " not in name + rest[0] and _is_given(rest[0])
    if inverted and fold(name) not in label_words.LEAD_INS:
        return f"{rest[0]} {name}"
    return name.strip() or label


@lru_cache(maxsize=4096)
def read_label(label: str) -> Label:
    name = speaker_name(label)
    # "Ana, as you said before:" is a clause, unlike "Ana, head of sales:".
    _, _, aside = label.partition(", ")
    is_clause = name.count(" ") >= _MOST_WORDS or (aside[:1].islower() and _is_clause(aside))
    return Label(name, Likeness.LEAD_IN if is_clause else _likeness(name))


def _is_clause(aside: str) -> bool:
    return aside.count(" ") > 4 or not label_words.CONVERSATION.isdisjoint(words(aside))


def _likeness(name: str) -> Likeness:
    folded = [word for word in words(name) if not _NUMBERING.fullmatch(word)]
    if not folded:
        return Likeness.LEAD_IN
    # "The Chair" is someone, but "The host" opens a sentence.
    titled = folded[0] == "the" and len(folded) > 1 and name.istitle()
    if all(word.rstrip("0123456789") in label_words.PLACEHOLDERS for word in folded[titled:]):
        return Likeness.PLACEHOLDER
    parts = name.split()
    shaped = not parts[-1].islower() and all(map(_fits_name, parts))
    known = shaped and (_is_given(folded[0]) or (folded[0] in label_words.HONORIFICS and len(folded) > 1))
    proper = [word for word in folded[1:] if word not in label_words.PARTICLES]
    # A known given name outweighs a surname that is also a word, as in "Ana Page".
    if folded[0] in label_words.LEAD_INS or (not known and not label_words.LEAD_INS.isdisjoint(proper)):
        return Likeness.LEAD_IN
    if known and (len(folded) > 1 or not _is_topic(folded[0])):
        return Likeness.PERSON
    return Likeness.NAME_SHAPED if shaped and not any(map(_is_topic, folded)) else Likeness.ANYTHING


def _fits_name(part: str) -> bool:
    return part in label_words.PARTICLES or (not part.islower() and bool(_NAME_WORD.fullmatch(part)))


def _is_topic(word: str) -> bool:
    gerund = len(word) > 5 and word.endswith("ing")
    return word in label_words.TOPICS or gerund or word.endswith(label_words.TOPIC_ENDINGS)


def _is_given(word: str) -> bool:
    return fold(word) in _given_names()


@cache
def _given_names() -> frozenset[str]:
    from nicknames import name_triplets

    # The nicknames themselves are left out: too many are everyday words.
    return label_words.GIVEN_NAMES | {triplet.name1 for triplet in name_triplets()}
