"""The words of a text as checks compare them, and the figures and negations among them."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import lru_cache

from mega_brain_dagster.core.text import fold
from mega_brain_dagster.language import language_data

SIGNS = "$€£¥%"
"""The signs that count as words, since $40 is not €40."""
FIGURE_SIGN = rf"[{SIGNS}]|(?<![^\s(])(?:[-+−](?=[{SIGNS}]?\d)|(?<=\w )[<>≤≥]=?(?= ?[{SIGNS}]?\d))"
"""A pattern for those signs, and for the ones that stand before a figure, since -5 is not +5."""
TOKEN = re.compile(rf"\d+(?:[.,]\d+)*|[^\W_]+(?:['’][^\W_]+)*|[{SIGNS}]")
"""A whole number, a word or a sign. "2.5" is one token, and "B2B" is no number."""

_WORDS = language_data("figures")
_NEGATIONS, _HALVES, _JOINTS = (frozenset(_WORDS[name].split()) for name in ("negations", "halves", "joints"))
_NUMBERS: dict[str, int] = _WORDS["numbers"]
_SCALES: dict[str, int] = _WORDS["scales"]
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*(?:(?!\1)[.,](\d+))?")
_SCALE_REACH = 5
"""In "5 to 10 million", the scale is that of the 5 too."""
_LARGEST_EVERYDAY = 10
"""A claim may count for itself up to here, in words: "one", "both" and "first" are seldom figures."""


@lru_cache(maxsize=65536)
def _folded(token: str) -> str:
    return fold(token).replace(" ", "") or token


def tokens(text: str) -> list[str]:
    """Split a text into its folded tokens."""
    return TOKEN.findall(text.lower()) if text.isascii() else list(map(_folded, TOKEN.findall(text)))


def is_negation(token: str) -> bool:
    """Tell whether a folded token negates."""
    return token in _NEGATIONS or token.endswith("n't")


def stated_figures(said: Sequence[str]) -> Iterator[tuple[str, set[Decimal]]]:
    """Yield each figure that these tokens state, as it is written and with the values that it may mean."""
    for at, token in enumerate(said):
        if token[0].isdecimal() or (_NUMBERS.get(token, 0) > _LARGEST_EVERYDAY and token != "cento"):
            scale = _SCALES.get(after := "".join(said[at + 1 : at + 2]), 1)
            yield f"{token} {after}" if scale > 1 else token, {value * scale for value in _values(token)}


def given_figures(said: Sequence[str]) -> set[Decimal]:
    """Return every value that these tokens give, in digits or in words, with and without a scale that follows."""
    found: set[Decimal] = set()
    for at, token in enumerate(said):
        if token[0].isdecimal() or token in _NUMBERS or token in _HALVES or (token in _SCALES and token[2:]):
            values = _values(token) | set(_spelled_out(said[at : at + 12]))
            scales = {1, *(_SCALES[word] for word in said[at + 1 : at + _SCALE_REACH] if word in _SCALES)}
            found.update(value * scale for value in values for scale in scales if scale == 1 or value < 1000)
    return found


def figures_and_negations(text: str) -> list[str]:
    """List a text's figures in digits, and "not" for each negation, in their order."""
    found = []
    for token in tokens(text):
        if is_negation(token):
            found.append("not")
        elif token in _SCALES:
            found.append(str(_SCALES[token]))
        elif token[0].isdecimal() or token in _HALVES or _NUMBERS.get(token, 1) != 1:
            found.append(str(max(_values(token), default=token)))
    return found


def same_figures(one: Sequence[str], other: Sequence[str]) -> bool:
    """Tell whether two short runs of tokens give the same figures, as "25%" and "twenty five percent" do."""
    signs = [{word for word in side if word in SIGNS} for side in (one, other)]
    if signs[0] != signs[1] and (all(signs) or not (one and other)):
        return False
    listed = [[found for found in figures_and_negations(" ".join(side)) if found != "not"] for side in (one, other)]
    if listed[0] == listed[1]:
        return True
    # One number in digits may stand for the several words that spell it.
    wholes = [
        list(_spelled_out([word for word in side if given_figures([word]) or word in _SCALES])) for side in (one, other)
    ]
    return all(wholes) and wholes[0][-1] == wholes[1][-1] and list(map(len, wholes)) == list(map(len, listed))


def without_figures(text: str) -> tuple[str, ...]:
    """Return a text's tokens other than figures, their signs and negations."""
    return tuple(
        token
        for token in tokens(text)
        if not (token[0].isdecimal() or token in SIGNS or token in _NUMBERS or token in _SCALES or is_negation(token))
    )


def _values(token: str) -> set[Decimal]:
    """Return what a token may mean. "1.500" is 1500 in Portuguese, and 1.5 in English."""
    if token in _HALVES:
        return {Decimal("0.5"), Decimal(50)}
    if not token[0].isdecimal():
        return {Decimal(_NUMBERS[token])} if token in _NUMBERS else set()
    parts = re.split("[.,]", token)
    if not all(map(str.isdecimal, parts)):
        return set()
    values = {Decimal(".".join(parts))} if len(parts) <= 2 else set()
    if grouped := _GROUPED.fullmatch(token):
        values.add(Decimal(f"{''.join(parts[:-1])}.{parts[-1]}" if grouped[2] else "".join(parts)))
    # A date or a version number has only to be the same.
    return values or {-Decimal("".join(parts))}


def _spelled_out(said: Sequence[str]) -> Iterator[Decimal]:
    """Yield the value of each longer start of a number in words, such as "two hundred and fifty thousand"."""
    total = group = Decimal(0)
    for at, word in enumerate(said):
        if word in _SCALES:
            scaled = (group or 1) * Decimal(_SCALES[word])
            total, group = (total, scaled) if _SCALES[word] < 1000 else (total + scaled, Decimal(0))
        elif word in _HALVES and at:
            group += Decimal("0.5")
        elif (values := _values(word)) and (not at or group % 10 == 0) and (not group or min(values) < group):
            group += min(values)
        elif word not in _JOINTS:
            return
        yield total + group
