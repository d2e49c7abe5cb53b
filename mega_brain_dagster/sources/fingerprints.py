"""Hashes of what a source says, blind to its format, punctuation, case and accents."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mega_brain_dagster.core.text import digest

_GRAM_WORDS = 8
_WINNOW_GRAMS = 8
_DOUBLINGS = (1, 2, 4)
_STRETCH_WORDS = 30
_ODD = np.uint64(0x9E3779B97F4A7C15)
_FIRST_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)
_IN_WORD = bytes(chr(code).isalnum() or code >= 128 for code in range(256))

_Hashes = NDArray[np.uint64]


@dataclass(frozen=True, slots=True)
class Fingerprints:
    """The hashes by which copies, excerpts and repeated text are found across sources."""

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
    """Hash a source whole, by chunk and by runs of words.

    `folded` is the aligned fold of `text`, in which the chunks begin at `chunk_starts`.
    """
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
    mixed = values >> np.uint64(32)
    mixed ^= values
    mixed *= _ODD
    mixed ^= mixed >> np.uint64(29)
    return mixed


def word_hashes(text: str, folded: str) -> tuple[NDArray[np.intp], _Hashes]:
    """Return where each word begins, and a hash of its length and its first and last eight characters."""
    letters = np.zeros(len(folded) + 9, np.uint8)
    letters[1 : len(folded) + 1] = np.frombuffer(folded.encode("ascii"), np.uint8)
    if "_" in folded and not text.isascii():
        # The fold turns letters of other scripts into "_"; without their own codes, all such texts would look alike.
        codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
        foreign = np.flatnonzero((letters[1 : len(folded) + 1] == ord("_")) & (codes >= 128))
        letters[foreign + 1] = codes[foreign] % 128 + 128
    in_word = np.frombuffer(letters.tobytes().translate(_IN_WORD), bool)
    edges = np.flatnonzero(in_word[1:] != in_word[:-1])
    starts, ends = edges[::2], edges[1::2]
    eights: _Hashes = np.ndarray((len(folded) + 1,), "<u8", letters, offset=1, strides=(1,))
    mask = _FIRST_BYTES.take(ends - starts, mode="clip")
    head, tail = eights[starts] & mask, eights[np.maximum(starts, ends - 8)] & mask
    return starts, _mix(_mix(head * _ODD + (ends - starts).astype(np.uint64)) + tail)


def _grams(hashes: _Hashes) -> _Hashes:
    """Return a hash of each run of eight words. Runs are doubled three times, which is quicker than adding seven."""
    factor = np.array([_ODD])
    for shift in _DOUBLINGS:
        hashes, factor = hashes[:-shift] * factor + hashes[shift:], factor * factor
    return _mix(hashes)


def _winnow(grams: _Hashes) -> NDArray[np.intp]:
    """Return the positions of the grams that are the least in some window of eight."""
    if len(grams) < _WINNOW_GRAMS:
        return np.arange(0)
    least = grams
    for shift in _DOUBLINGS:
        least = np.minimum(least[:-shift], least[shift:])
    # No window's least is above a gram in it, so a gram is chosen if it equals the greatest of them.
    edge = np.zeros(_WINNOW_GRAMS - 1, np.uint64)
    greatest = np.concatenate((edge, least, edge))
    for shift in _DOUBLINGS:
        greatest = np.maximum(greatest[:-shift], greatest[shift:])
    return np.flatnonzero(grams == greatest)
