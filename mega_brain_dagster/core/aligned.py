"""Folding text to plain ASCII while every character keeps its offset, so that a match maps back to the original."""

import unicodedata

import numpy as np

from mega_brain_dagster.core.text import fold

_TABLE_SIZE = 0x2100
_UNSEEN = 0xFF
# The fold of each character, filled in as characters are met. The last entry stands for all beyond the table.
_TABLE = np.frombuffer(bytearray(bytes(range(128)).lower().ljust(_TABLE_SIZE, b"\xff") + b"~"), np.uint8)
_PUNCTUATION = {"‘": "'", "’": "'", "´": "'", "“": '"', "”": '"', "«": '"', "»": '"', "‐": "-", "‑": "-", "…": "."}


def _fold_character(character: str) -> str:
    if character.isspace():
        return " "
    if character.isalnum() or unicodedata.combining(character):
        folded = fold(character)[:1]
        return folded if folded.isascii() and folded.isalnum() else "_"
    return _PUNCTUATION.get(character, "~")


def fold_aligned(text: str) -> str:
    """Return ASCII of the same length, in lower case and without accents. Other letters become "_", symbols "~"."""
    if text.isascii():
        return text.lower()
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    folded = _TABLE.take(codes, mode="clip").tobytes()
    if _UNSEEN in folded:
        for code in set(codes[np.frombuffer(folded, np.uint8) == _UNSEEN].tolist()):
            _TABLE[code] = ord(_fold_character(chr(code)))
        return fold_aligned(text)
    return folded.decode("ascii")
