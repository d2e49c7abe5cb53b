"""Personal names: the lists of known names, and the forms in which a name is shown, keyed and compared."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple

from mega_brain_dagster.core.text import fold
from mega_brain_dagster.language import language_data, word_list


@dataclass(frozen=True, slots=True)
class NameParts:
    """The small words around a name, folded."""

    honorifics: frozenset[str]
    credentials: frozenset[str]
    particles: frozenset[str]
    placeholders: frozenset[str]
    suffixes: Mapping[str, str]
    """Each way to write a suffix, with the generation that it stands for."""
    spellings: tuple[tuple[str, str], ...]


@cache
def name_parts() -> NameParts:
    """Load the honorifics, particles, suffixes and other small words that stand around names."""
    own = language_data("names")
    return NameParts(
        honorifics=frozenset(own["honorifics"].split()),
        credentials=frozenset(own["credentials"].split()),
        particles=frozenset(own["particles"].split()),
        placeholders=frozenset(own["placeholders"].split()),
        suffixes={form: generation for generation, forms in own["suffixes"].items() for form in forms.split()},
        spellings=tuple((old, new) for old, new in own["spellings"]),
    )


@cache
def familiar_given_names() -> frozenset[str]:
    """Return the given names that English or Portuguese text is likely to use as such."""
    return word_list("given-names").union(language_data("names")["given_names"].split())


@cache
def given_names() -> frozenset[str]:
    """Return all listed given names, familiar and foreign, folded."""
    return familiar_given_names() | word_list("foreign-given-names")


@cache
def common_surnames() -> frozenset[str]:
    """Return the surnames that so many people share that they tell no one apart."""
    return word_list("common-surnames").union(language_data("names")["common_surnames"].split())


@cache
def surnames() -> frozenset[str]:
    """Return all listed surnames, folded."""
    return common_surnames() | word_list("surnames")


_ASIDE = re.compile(r"""\([^()]*\)|\[[^\[\]]*\]|<[^<>]*>|(?<= )["“][^"“”]*["”](?= )""")
_GLUED_INITIAL = re.compile(r"(?<=\.)(?=[^\W\d_]{2})")
_PIECE = re.compile(r"[^-‐'’.]+")
_VOWEL = re.compile(r"[aeiouy]")
_KEY_BREAK = re.compile(r"[-‐‑–.,_*\"“”]")
_LABEL_WORD = re.compile(r"[^\W\d_]+")
_WRAPPING = ' *_"“”:;'
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
_HELD_SHIFT = re.compile(r"[A-Z]{2}[a-z]")
_RAREST_ACCENTS = 20
_MOST_PASSES = 8
_CACHED_NAMES = 1 << 14


class ParsedName(NamedTuple):
    """A name as it is compared."""

    key: str
    tokens: tuple[str, ...]
    """Folded given names, initials and surnames, without particles or suffix."""
    generation: str | None
    """What a suffix such as Jr. or Neto stands for."""
    run_together: frozenset[str]
    """The ways to write the name as one word: with and without particles, with umlauts plain and spelled out."""


@lru_cache(_CACHED_NAMES)
def format_person(name: str) -> str:
    """Return a name as it is shown: given name first, no honorifics, particles in lower case."""
    # Stray brackets or mixed case can leave something for a second pass, and a shown name must not change again.
    for _ in range(_MOST_PASSES):
        name, before = _formatted(name), name
        if name == before:
            break
    return name


def _formatted(name: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", name).split())
    bare = _GLUED_INITIAL.sub(" ", _ASIDE.sub(" ", name))
    tokens = _without_titles(_in_order(bare))
    if not tokens:
        return name
    shouted = "".join(tokens).isupper()
    return " ".join(_cased(token, shouted, 0 < at < len(tokens) - 1, at > 0) for at, token in enumerate(tokens))


def usual_spelling(uses: Mapping[str, int]) -> str:
    """Return the commonest of one name's spellings. One with accents goes first, unless it is as rare as a slip."""
    least = sum(uses.values()) / _RAREST_ACCENTS
    return min(
        uses, key=lambda name: (name.isascii() or uses[name] < least, -uses[name], bool(_HELD_SHIFT.search(name)), name)
    )


def person_key(name: str) -> str:
    """Return a key that ignores a name's case, accents, punctuation, honorifics and "Last, First" order."""
    return _key(format_person(name))


def is_placeholder(label: str) -> bool:
    """Tell whether a speaker label, such as "Speaker 1" or "Host", names nobody."""
    found = _LABEL_WORD.findall(fold(_ASIDE.sub(" ", label).strip() or label))
    placeholders = name_parts().placeholders
    return all(word in placeholders or (len(word) == 1 and word.isascii()) for word in found)


@lru_cache(_CACHED_NAMES)
def parse_name(name: str) -> ParsedName:
    """Split a name into the key, tokens and generation by which it is compared."""
    parts, shown = name_parts(), format_person(name)
    key = _key(shown)
    written = key.split()
    generation = parts.suffixes.get(written[-1]) if len(written) > 1 else None
    kept = len(written) - bool(generation)
    run_together = set()
    for spelling in written, (written if shown.isascii() else _key(shown.lower().translate(_UMLAUTS)).split()):
        run_together |= {"".join(spelling[:kept]), "".join(_significant(spelling[:kept], shown))}
    return ParsedName(key, _significant(written[:kept], shown), generation, frozenset(run_together))


def _significant(written: list[str], shown: str) -> tuple[str, ...]:
    particles = name_parts().particles
    return tuple(
        token
        for at, token in enumerate(written)
        # The "e" that joins two surnames is a particle; "E." is an initial.
        if token not in particles or at in (0, len(written) - 1) or (len(token) == 1 and f" {token} " not in shown)
    )


def _key(shown: str) -> str:
    folded = fold(shown)
    return " ".join(_KEY_BREAK.sub(" ", folded.replace("'", "")).split()) or folded


def _plain(token: str) -> str:
    return fold(token).replace(".", "")


def _in_order(name: str) -> list[str]:
    """Return the tokens of "Last, First, Jr." or of "First Last, Jr., PhD", given name first."""
    parts = name_parts()
    fields = [[bare for token in field.split() if (bare := token.strip(_WRAPPING))] for field in name.split(",")]
    fields = [field for field in fields if field]
    if len(fields) < 2:
        return fields[0] if fields else []
    fields[1:] = [field for field in fields[1:] if not all(_plain(token) in parts.credentials for token in field)]
    suffixes = [field for field in fields[1:] if len(field) == 1 and _plain(field[0]) in parts.suffixes]
    names = [fields[0], *(field for field in fields[1:] if field not in suffixes)]
    if len(names) == 2:
        last, first = names
        if len(first) > 1 and first[-1].endswith(".") and _plain(first[-1]) in parts.suffixes:
            first, last = first[:-1], [*last, first[-1]]
        names = [first, last]
    return [token for field in (*names, *suffixes) for token in field]


def _without_titles(tokens: list[str]) -> list[str]:
    parts, start, end = name_parts(), 0, len(tokens)
    while end - start > 1 and _plain(tokens[start]) in parts.honorifics:
        start += 1
    while end - start > 2 and _plain(tokens[end - 1]) in parts.credentials:
        end -= 1
    return tokens[start:end]


def _cased(token: str, shouted: bool, inner: bool, may_be_suffix: bool) -> str:
    lower = token.lower()
    if inner and lower in name_parts().particles and (token != "E" or shouted):
        return lower
    if may_be_suffix and lower in ("ii", "iii", "iv"):
        return token.upper()
    if token.isupper():
        initials = (
            len(token) <= 3 and token.isascii() and not _VOWEL.search(lower) and _plain(token) not in ("jr", "sr")
        )
        if initials or (len(token) <= 2 and not shouted and lower != "jr"):
            return token
    elif not token.islower():
        return token
    return _PIECE.sub(lambda piece: _capitalised(piece.group()), token)


def _capitalised(piece: str) -> str:
    if piece[:2].lower() == "mc" and len(piece) > 3:
        return f"Mc{piece[2:].capitalize()}"
    # The dotted capital I has no lower-case form of one character.
    return piece[0].title() + piece[1:].replace("İ", "i").lower()
