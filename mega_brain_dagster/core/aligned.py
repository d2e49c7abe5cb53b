"""A fold that keeps every character in its place, so that offsets in the folded text hold in the original."""

import unicodedata
from functools import cache

import numpy as np
from numpy.typing import NDArray

from mega_brain_dagster.core.text import fold

_TABLE_SIZE = 0x2100
_PUNCTUATION = {"‘": "'", "’": "'", "´": "'", "“": '"', "”": '"', "«": '"', "»": '"', "‐": "-", "‑": "-", "…": "."}


def _fold_character(character: str) -> str:
    if character.isascii():
        return character.lower()
    if character.isspace():
        return " "
    if character.isalnum() or unicodedata.combining(character):
        folded = fold(character)[:1]
        return folded if folded.isascii() and folded.isalnum() else "_"
    return _PUNCTUATION.get(character, "~")


@cache
def _table() -> NDArray[np.uint8]:
    folded = "".join(_fold_character(chr(code)) for code in range(_TABLE_SIZE))
    return np.frombuffer(f"{folded}~".encode("ascii"), np.uint8)


def fold_aligned(text: str) -> str:
    """ASCII of the same length: lower case, no accents. Other letters become "_" and other symbols "~"."""
    if text.isascii():
        return text.lower()
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    return _table().take(codes, mode="clip").tobytes().decode("ascii")
