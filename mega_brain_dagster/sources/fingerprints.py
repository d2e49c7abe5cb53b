"""Hashes of what a source says, blind to its format, punctuation, case and accents."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mega_brain_dagster.core.text import digest

_GRAM_WORDS = 8
_WINNOW_GRAMS = 8
_STRETCH_WORDS = 30
_ODD = np.uint64(0x9E3779B97F4A7C15)
_FIRST_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)
_IN_WORD = np.array([chr(code).isalnum() or code >= 128 for code in range(256)])

_Hashes = NDArray[np.uint64]


@dataclass(frozen=True, slots=True)
class Fingerprints:
    speech_hash: str
    """The same for the same words in the same order, however they are cut into chunks."""
    chunk_words: NDArray[np.int32]
    chunk_hashes: _Hashes
    grams: _Hashes
    """A sample of the runs of eight words, chosen by winnowing: texts that share 15 words in a row share a gram."""
    gram_chunks: NDArray[np.int32]
    """The chunk of each gram, or -1 where it spans two."""
    gram_stretches: NDArray[np.int32]
    """Which stretch of 30 words each gram begins in."""


def fingerprint(text: str, folded: str, chunk_starts: Sequence[int]) -> Fingerprints:
    """`folded` is the aligned fold of `text`, in which the chunks begin at `chunk_starts`."""
    offsets, hashes = word_hashes(text, folded)
    first_words = np.searchsorted(offsets, np.array([*chunk_starts, len(text)]))
    chunk_words = np.diff(first_words).astype(np.int32)
    chunk_of_word = np.repeat(np.arange(len(chunk_starts), dtype=np.int32), chunk_words)

    place_in_chunk = (np.arange(len(hashes)) - first_words[chunk_of_word]).astype(np.uint64)
    sums = np.concatenate((np.zeros(1, np.uint64), np.cumsum(_mix(hashes + place_in_chunk), dtype=np.uint64)))

    grams = _grams(hashes)
    chosen = _winnow(grams)
    chunks = np.where(chunk_of_word[chosen] == chunk_of_word[chosen + _GRAM_WORDS - 1], chunk_of_word[chosen], -1)
    return Fingerprints(
        speech_hash=digest(hashes.astype("<u8").tobytes() if len(hashes) else text),
        chunk_words=chunk_words,
        chunk_hashes=np.diff(sums[first_words]),
        grams=grams[chosen],
        gram_chunks=chunks.astype(np.int32),
        gram_stretches=(chosen // _STRETCH_WORDS).astype(np.int32),
    )


def _mix(values: _Hashes) -> _Hashes:
    values = (values ^ (values >> np.uint64(32))) * _ODD
    return values ^ (values >> np.uint64(29))


def word_hashes(text: str, folded: str) -> tuple[NDArray[np.intp], _Hashes]:
    """Where each word begins, and a hash of its length and its first and last eight characters."""
    letters = np.zeros(len(folded) + 9, np.uint8)
    letters[1 : len(folded) + 1] = np.frombuffer(folded.encode("ascii"), np.uint8)
    if "_" in folded and not text.isascii():
        # The fold turns letters of other scripts into "_"; without their own codes, all such texts would look alike.
        codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
        foreign = np.flatnonzero((letters[1 : len(folded) + 1] == ord("_")) & (codes >= 128))
        letters[foreign + 1] = codes[foreign] % 128 + 128
    in_word = _IN_WORD.take(letters)
    edges = np.flatnonzero(in_word[1:] != in_word[:-1])
    starts, ends = edges[::2], edges[1::2]
    eights: _Hashes = np.ndarray((len(folded) + 1,), "<u8", letters, offset=1, strides=(1,))
    mask = _FIRST_BYTES.take(ends - starts, mode="clip")
    head, tail = eights[starts] & mask, eights[np.maximum(starts, ends - 8)] & mask
    return starts, _mix(_mix(head * _ODD + (ends - starts).astype(np.uint64)) + tail)


def _grams(hashes: _Hashes) -> _Hashes:
    count = max(len(hashes) - _GRAM_WORDS + 1, 0)
    grams = np.zeros(count, np.uint64)
    for shift in range(_GRAM_WORDS):
        grams = grams * _ODD + hashes[shift : shift + count]
    return _mix(grams)


def _winnow(grams: _Hashes) -> NDArray[np.intp]:
    """The positions of the grams that are the least in some window."""
    windows = len(grams) - _WINNOW_GRAMS + 1
    if windows < 1:
        return np.arange(0)
    least = grams[:windows].copy()
    for shift in range(1, _WINNOW_GRAMS):
        np.minimum(least, grams[shift : shift + windows], out=least)
    chosen = np.zeros(len(grams), bool)
    for shift in range(_WINNOW_GRAMS):
        chosen[shift : shift + windows] |= grams[shift : shift + windows] == least
    return np.flatnonzero(chosen)
