"""Sketches of text, by which a passage is found again after a few of its words were corrected.

A sketch holds one byte for each word. That is enough to align two passages, and too little to read one.
"""

import re
import zlib
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import fuzz

from mega_brain_dagster.core.text import fold

FEWEST_WORDS = 6
"""A shorter text may match by chance, so only its hash identifies it."""
_LEAST_SIMILARITY = 80
_WORD = re.compile(r"[^\W_]+")


class Found(NamedTuple):
    """The span of a text that matches a sketch, and the share of words that agree, from 0 to 1."""

    start: int
    end: int
    similarity: float


def sketch(text: str) -> str:
    """Return the sketch of a text, in hex. Case, accents and punctuation do not change it."""
    return _word_bytes(text).hex()


def find_sketch(wanted: str, text: str) -> Found | None:
    """Return where `text` best matches the sketched passage, or None if under four fifths of the words agree.

    A text that is shorter than the passage matches if it is a part of it.
    """
    passage, searched = bytes.fromhex(wanted), _word_bytes(text)
    if min(len(passage), len(searched)) < FEWEST_WORDS:
        return None
    if not (match := fuzz.partial_ratio_alignment(passage, searched, score_cutoff=_LEAST_SIMILARITY)):
        return None
    spans = [word.span() for word in _WORD.finditer(text)]
    return Found(spans[match.dest_start][0], spans[match.dest_end - 1][1], match.score / 100)


@lru_cache(maxsize=256)
def _word_bytes(text: str) -> bytes:
    return bytes(map(_word_byte, _WORD.findall(text)))


@lru_cache(maxsize=65536)
def _word_byte(word: str) -> int:
    # Sketches are stored in the journal, so this hash must never change.
    return zlib.crc32(fold(word).encode()) & 0xFF
