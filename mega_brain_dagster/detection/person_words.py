"""What one capitalised word can be (a given name, a surname, a brand, an ordinary word), and the lists that tell."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import cache, lru_cache
from typing import Any, NamedTuple

from ahocorasick_rs import AhoCorasick

from mega_brain_dagster.core.text import fold
from mega_brain_dagster.detection.names import (
    common_surnames,
    familiar_given_names,
    given_names,
    name_parts,
    surnames,
)
from mega_brain_dagster.language import LANGUAGES, Language, dictionary, guess_language, language_data, word_list

_SAMPLE = 600


@dataclass(frozen=True, slots=True, eq=False)
class Cues:
    """One `people_<language>.yaml`. The fields are explained in the English file."""

    language: Language
    honorifics: frozenset[str]
    everyday_given_names: frozenset[str]
    word_count: int
    given_word_count: int
    word_endings: tuple[str, ...]
    unknown_alone: int
    unknown_last: int
    word_last: int
    verb_endings: tuple[str, ...]
    before: Mapping[str, int]
    after: Mapping[str, int]


@dataclass(frozen=True, slots=True)
class WordLists:
    """The lists of `people.yaml`, where they are explained."""

    ambiguous_given_names: frozenset[str]
    verbs: frozenset[str]
    plain_given_names: frozenset[str]
    word_surnames: frozenset[str]
    not_names: frozenset[str]
    thing_nouns: frozenset[str]
    thing_prefixes: frozenset[str]
    abbreviations: frozenset[str]
    role_nouns: frozenset[str]
    host_labels: frozenset[str]
    guest_labels: frozenset[str]
    tag_questions: tuple[str, ...]
    requests: AhoCorasick
    host_greetings: tuple[str, ...]
    guest_greetings: tuple[str, ...]
    brands: frozenset[str]
    places: frozenset[str]
    introductions: tuple[str, ...]
    towns: frozenset[str]
    """Smaller places, many of which are named after people."""


def _entries(listed: str) -> frozenset[str]:
    return frozenset(entry.replace("_", " ") for entry in listed.split())


def _points(lists: Mapping[int, str]) -> dict[str, int]:
    return {entry: points for points, listed in lists.items() for entry in _entries(listed)}


@cache
def cues_of(language: Language) -> Cues:
    """Load the words that speak for or against a name in one language."""
    data = language_data(f"people_{language}")
    sets = {key: _entries(data[key]) for key in ("honorifics", "everyday_given_names")}
    endings = {key: tuple(data[key].split()) for key in ("word_endings", "verb_endings")}
    cues = {key: _points(data[key]) for key in ("before", "after")}
    return Cues(language, **{**data, **sets, **endings, **cues})


def cues_for(folded: str) -> Cues:
    """Return the cues of a text's language, which is guessed from its start and its middle."""
    middle = max(_SAMPLE, len(folded) // 2)
    sample = f"{folded[:_SAMPLE]} {folded[middle : middle + _SAMPLE]}"
    return cues_of(guess_language(sample, sample=len(sample)))


@cache
def word_lists() -> WordLists:
    """Load the lists of `people.yaml`, with the shipped places, towns and nationalities."""
    own = {key: _entries(listed) for key, listed in language_data("people").items()}
    own["not_names"] = own["not_names"].union(own.pop("calendar"), word_list("nationalities"))
    own["places"] |= word_list("places")
    phrases = {
        "introductions": tuple(own["introductions"]),
        "requests": AhoCorasick(own["requests"]),
        "tag_questions": tuple(f" {entry}" for entry in own["tag_questions"]),
        "host_greetings": tuple(f" {entry} " for entry in own["host_greetings"]),
        "guest_greetings": tuple(f" {entry} " for entry in own["guest_greetings"]),
    }
    lists: dict[str, Any] = {**own, **phrases}
    return WordLists(**lists, towns=word_list("towns"))


_NAME_PREFIX = re.compile(r"(?:Ma?c|D[aeiu]|L[ae]|Van|Fitz|[ODLd]['’]|[ae]l-)(?=[A-ZÀ-Þ])")
_INITIALS = re.compile(r"(?:[A-ZÀ-Þ]\.){1,3}|[B-HJ-NP-Z]|[A-Z]J")
_FUNCTION_WORD_COUNT = 400_000
_FREQUENT_WORD_COUNT = 80_000
_EVERYDAY_WORD_COUNT = 15_000
_TELLING_ENDING = 4
_LONG_WORD = 8
_BORROWED_WORD_COUNT = 1_500
_RARE_WORD_COUNT = 100
_SHORTEST_HALF = 4
_LONGEST_WORD = 30
_TELLING_ENDINGS = ("able", "ables", "ável", "áveis", "ível", "íveis", "ção", "ções", "tion", "tions")
_MARKED = {"a": "áâã", "e": "éê", "i": "í", "o": "óô", "u": "ú", "c": "ç"}


class Kind(IntEnum):
    """What a capitalised word most likely is, before its sentence is read."""

    GIVEN = auto()
    FOREIGN_GIVEN = auto()
    """A given name in another country's list, where an English or Portuguese text may mean something else."""
    AMBIGUOUS_GIVEN = auto()
    WORD_GIVEN = auto()
    """An ordinary word that some list also has as a given name."""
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
    """A capitalised word, folded, with its likeliest kind and whether it is also a listed surname."""

    folded: str
    kind: Kind
    is_surname: bool = False


@lru_cache(1 << 17)
def read_word(written: str, cues: Cues) -> Word:
    """Classify one word as it is written, by the name lists and by how often the dictionary counts it."""
    folded = (written.lower() if written.isascii() else fold(written)).rstrip(".")
    if folded in cues.honorifics and (not written.isupper() or written.endswith(".")):
        return Word(folded, Kind.HONORIFIC)
    if written.islower():
        return Word(folded, Kind.PARTICLE)
    if _INITIALS.fullmatch(written) and (written, cues.language) != ("E", "pt"):
        return Word(folded, Kind.INITIAL)
    if folded in name_parts().honorifics:
        return Word(folded, Kind.WORD)
    if folded in word_lists().brands:
        return Word(folded, Kind.THING, folded in surnames())
    prefix = _NAME_PREFIX.match(written)
    stem = written[prefix.end() :] if prefix else written
    if "-" in stem:
        return _compound(folded, stem, cues)
    if len(stem) < 2 or not stem[1:].islower() or folded in word_lists().not_names:
        return Word(folded, Kind.OTHER)
    if prefix and prefix.group().startswith(("Mc", "O", "al", "el")):
        return Word(folded, Kind.SURNAME, True)
    return _listed(written.lower(), folded, cues)


def is_no_name(label: str, words: Sequence[Word]) -> bool:
    """Tell whether a label, or a line of its own, is made of ordinary words and so names nobody."""
    return _is_ordinary_phrase(label, words) or _reads_as_heading(label, words)


def _is_ordinary_phrase(label: str, words: Sequence[Word]) -> bool:
    """Tell whether a label is made only of everyday words, as "Tom Prático" and "Next Steps" are."""
    # "Hook", "Tom" and "Rosa Campos" are names too.
    if (words[0].is_surname or words[0].kind in GIVEN_KINDS) and (words[-1].is_surname or len(words) == 1):
        return False
    tokens = label.split()
    if any(all(_is_everyday(token, cues_of(language)) for token in tokens) for language in LANGUAGES):
        return True
    # Labels mix languages, drop accents and coin words: "Mindset Empreendedor", "Proxima Acao", "Timestamps".
    nameless = all(word.kind in (Kind.WORD, Kind.UNKNOWN, Kind.PARTICLE) and not word.is_surname for word in words)
    return nameless and all(map(is_any_word, re.split("[ -]", label.lower())))


def _reads_as_heading(label: str, words: Sequence[Word]) -> bool:
    """Tell whether a label opens with a name that is also a word, and ends on an everyday word: "Grace Period"."""
    if words[0].kind not in (Kind.AMBIGUOUS_GIVEN, Kind.WORD_SURNAME) or words[-1].kind is not Kind.WORD:
        return False
    last = label.rpartition(" ")[2].lower()
    is_common = dictionary("en").count(last) >= _BORROWED_WORD_COUNT or dictionary("pt").count(last) >= _RARE_WORD_COUNT
    # No heading ends on an adverb, and some surnames do.
    return is_common and words[-1].folded not in surnames() and not last.endswith("ly")


def _is_everyday(written: str, cues: Cues) -> bool:
    word = read_word(written, cues)
    return word.kind in (Kind.WORD, Kind.WORD_SURNAME, Kind.PARTICLE) or word.folded in cues.everyday_given_names


def is_any_word(lower: str) -> bool:
    """Tell whether this is a word of either language: with any accents, as a plural, or as two English words joined."""
    english, portuguese = dictionary("en"), dictionary("pt")
    for form in {lower, lower.removesuffix("s")}:
        if english.count(form) >= _RARE_WORD_COUNT or max(map(portuguese.count, _accented(form))) >= _RARE_WORD_COUNT:
            return True
        halves = ((form[:at], form[at:]) for at in range(_SHORTEST_HALF, len(form) - _SHORTEST_HALF + 1))
        if any(min(map(english.count, pair)) >= _BORROWED_WORD_COUNT for pair in halves):
            return True
    return lower.endswith(_TELLING_ENDINGS)


def _accented(lower: str) -> list[str]:
    """Return a word as given, and as Portuguese would write it with one accent or a nasal ending."""
    plain = fold(lower)[:_LONGEST_WORD]
    nasal = re.sub("(c?)(ao|oes)$", lambda end: "ç" * len(end[1]) + ("ão" if end[2] == "ao" else "ões"), plain)
    changed = (
        plain[:at] + mark + plain[at + 1 :] for at, letter in enumerate(plain) for mark in _MARKED.get(letter, "")
    )
    return [lower, nasal, *changed]


def _compound(folded: str, written: str, cues: Cues) -> Word:
    """Classify a hyphenated word: Jean-Luc, Silva-Reyes and Ji-woo are names; Follow-up and Berlin-based are not."""
    pieces = written.split("-")
    first, *others = (read_word(piece[:1].upper() + piece[1:], cues) for piece in pieces)
    if any(word.kind in (Kind.WORD, Kind.OTHER, Kind.THING, Kind.INITIAL) for word in (first, *others)):
        return Word(folded, Kind.OTHER)
    return first._replace(folded=folded)


def _listed(lower: str, folded: str, cues: Cues) -> Word:
    lists = word_lists()
    is_surname = folded in surnames() or folded in lists.word_surnames
    if folded in lists.ambiguous_given_names or folded in cues.everyday_given_names:
        return Word(folded, Kind.AMBIGUOUS_GIVEN, is_surname)
    if folded in lists.plain_given_names:
        return Word(folded, Kind.GIVEN, is_surname)
    if folded in lists.places:
        return Word(folded, Kind.THING, is_surname)
    count = dictionary(cues.language).count(lower)
    if count >= _FREQUENT_WORD_COUNT and folded not in lists.word_surnames and folded not in common_surnames():
        return Word(folded, Kind.OTHER if count >= _FUNCTION_WORD_COUNT else Kind.WORD)
    return Word(folded, _by_frequency(lower, folded, count, is_surname, cues), is_surname)


def _by_frequency(lower: str, folded: str, count: int, is_surname: bool, cues: Cues) -> Kind:
    # Texts in any language borrow English words.
    english = count if cues.language == "en" else dictionary("en").count(lower)
    is_word = count >= cues.given_word_count or english >= 2 * _BORROWED_WORD_COUNT
    if not is_word and folded in familiar_given_names():
        return Kind.GIVEN
    if is_surname:
        return Kind.WORD_SURNAME if is_word else Kind.SURNAME
    if folded in given_names() and max(count, english) < _EVERYDAY_WORD_COUNT:
        return Kind.WORD_GIVEN if is_word else Kind.FOREIGN_GIVEN
    if count >= cues.word_count or english >= _BORROWED_WORD_COUNT:
        return Kind.WORD
    return Kind.WORD if _built_like_a_word(lower, bool(count), cues) else Kind.UNKNOWN


def _built_like_a_word(lower: str, listed: bool, cues: Cues) -> bool:
    """Tell whether a rare word is an ordinary one, by its ending or because it is the plural of a frequent word."""
    if lower.endswith(cues.word_endings):
        return listed or any(len(ending) >= _TELLING_ENDING and lower.endswith(ending) for ending in cues.word_endings)
    # The Portuguese counts lack many plurals.
    may_be_plural = lower.endswith("s") and (listed or (cues.language == "pt" and len(lower) >= _LONG_WORD))
    return may_be_plural and dictionary(cues.language).count(lower[:-1]) >= cues.word_count
