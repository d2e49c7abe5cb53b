"""An index of runs of words, for finding what two texts share whatever their case, accents and punctuation."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import mode
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mega_brain_dagster.core.aligned import fold_aligned
from mega_brain_dagster.core.text import digest
from mega_brain_dagster.sources.fingerprints import word_hashes

GRAM_WORDS = 6
_ODD = np.uint64(0x9E3779B97F4A7C15)
_BATCH_CHARACTERS = 1 << 20
_PARAGRAPH_END = re.compile(r"\n[ \t>]*\n")
_ENDS_SENTENCE = np.isin(np.arange(256), list(b".!?:\n"))

Hashes = NDArray[np.uint64]


class TextPart(NamedTuple):
    """A chunk, heading or title of a source, or a remembered item."""

    text: str
    path: str
    line: int | None = None
    spoken: bool = False


@dataclass(frozen=True, slots=True)
class NGrams:
    """Each run of `GRAM_WORDS` words that lies within one paragraph."""

    hashes: Hashes
    words: NDArray[np.intp]
    """Which word of the text each begins with."""
    offsets: NDArray[np.intp]
    """Where each word of the text begins."""
    folded: str

    @classmethod
    def of(cls, text: str) -> "NGrams":
        """Hash each run of words in a text."""
        folded = fold_aligned(text)
        offsets, words = word_hashes(text, folded)
        count = max(len(words) - GRAM_WORDS + 1, 0)
        hashes = np.zeros(count, np.uint64)
        for shift in range(GRAM_WORDS):
            hashes = hashes * _ODD + words[shift : shift + count]
        breaks = np.searchsorted(offsets, [end.start() for end in _PARAGRAPH_END.finditer(text)])
        paragraph = np.cumsum(np.bincount(breaks, minlength=len(words) + 1))
        whole = np.flatnonzero(paragraph[:count] == paragraph[GRAM_WORDS - 1 : GRAM_WORDS - 1 + count])
        return cls(hashes[whole], whole, offsets, folded)

    def sentence_edges(self) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """Tell for each gram whether it opens a sentence, and whether it closes one."""
        stops = np.flatnonzero(_ENDS_SENTENCE.take(np.frombuffer(self.folded.encode("ascii"), np.uint8)))
        opens = np.zeros(len(self.offsets) + 1, bool)
        opens[[0, -1]] = opens[np.searchsorted(self.offsets, stops)] = True
        return opens[self.words], opens[self.words + GRAM_WORDS]


class Overlap(NamedTuple):
    """A run of words that a searched text shares with an indexed piece."""

    offset: int
    """Where it begins in the text that was searched."""
    hashes: Hashes
    origin: TextPart

    @property
    def key(self) -> str:
        """A hash of the shared words, by which a finding is waived."""
        return digest(self.hashes.astype("<u8").tobytes())


class _HashFilter:
    """Turns away most hashes that are not among some, far more cheaply than a binary search."""

    def __init__(self, hashes: Hashes) -> None:
        bits = min(len(hashes).bit_length() + 6, 26)
        self._shift = np.uint64(64 - bits)
        self._holds = np.zeros(1 << bits, bool)
        self._holds[hashes >> self._shift] = True

    def may_hold(self, hashes: Hashes) -> NDArray[np.bool_]:
        """Tell for each hash whether it may be among ours. False is certain, and True is not."""
        held: NDArray[np.bool_] = self._holds[hashes >> self._shift]
        return held


class TextIndex:
    """Every gram of some pieces, so that other texts can be searched for them."""

    def __init__(self, pieces: Iterable[TextPart]) -> None:
        self._pieces: list[TextPart] = []
        parts = [(np.zeros(0, np.uint64), np.zeros(0, np.intp), np.zeros(0, bool), np.zeros(0, bool))]
        for batch in batches(pieces):
            grams = NGrams.of(batch.text)
            owners = np.searchsorted(batch.starts, grams.offsets[grams.words], "right") - 1 + len(self._pieces)
            parts.append((grams.hashes, owners, *grams.sentence_edges()))
            self._pieces += [piece._replace(text="") for piece in batch.pieces]
        hashes, owners, opens, closes = (np.concatenate(column) for column in zip(*parts, strict=True))
        self._hashes, first = np.unique(hashes, return_index=True)
        self._owners = owners[first]
        self._opens, self._closes = (np.isin(self._hashes, hashes[edge]) for edge in (opens, closes))
        self._sieve = _HashFilter(self._hashes)

    def __bool__(self) -> bool:
        return bool(len(self._hashes))

    def find(self, text: str, *, run: int, sentence: int, spoken_too: bool = True) -> Iterator[Overlap]:
        """Yield each place where `text` has `run` indexed words in a row, or a sentence of `sentence` or more."""
        grams = NGrams.of(text)
        at = np.flatnonzero(self._sieve.may_hold(grams.hashes))
        rows = np.searchsorted(self._hashes, grams.hashes[at]).clip(max=len(self._hashes) - 1)
        held = self._hashes[rows] == grams.hashes[at]
        rows, words = rows[held], grams.words[at[held]]
        edges = np.flatnonzero(np.diff(words, prepend=-2, append=-2) != 1)
        long_enough = np.diff(edges) + GRAM_WORDS - 1 >= min(run, sentence)
        for first, last in zip(edges[:-1][long_enough], edges[1:][long_enough], strict=True):
            found = rows[first:last]
            origin = self._pieces[mode(self._owners[found].tolist())]
            if len(found) + GRAM_WORDS - 1 < run:
                opening, closing = np.flatnonzero(self._opens[found]), np.flatnonzero(self._closes[found])
                whole = len(opening) and len(closing) and closing[-1] - opening[0] + GRAM_WORDS >= sentence
                if not whole or (origin.spoken and not spoken_too):
                    continue
            start, end = grams.offsets[words[first]], grams.offsets[words[last - 1] + GRAM_WORDS - 1]
            # Counting, as in "1 2 3 4 5 6 7 8", is nobody's text.
            if len(set(re.findall(r"[a-z_]{2,}", grams.folded[start : end + 2]))) >= 3:
                yield Overlap(int(start), self._hashes[found], origin)


@dataclass(frozen=True, slots=True)
class Batch:
    """Pieces as one text, which is much faster to hash than each alone."""

    pieces: Sequence[TextPart]
    text: str
    starts: NDArray[np.intp]

    def piece_at(self, offset: int) -> TextPart:
        """Return the piece in which this offset of the joined text lies."""
        return self.pieces[int(np.searchsorted(self.starts, offset, "right")) - 1]


def batches(pieces: Iterable[TextPart]) -> Iterator[Batch]:
    """Join pieces into batches of about a million characters."""
    held: list[TextPart] = []
    starts = [0]
    for piece in pieces:
        held.append(piece)
        starts.append(starts[-1] + len(piece.text) + 2)
        if starts[-1] >= _BATCH_CHARACTERS:
            yield Batch(held, "\n\n".join(piece.text for piece in held), np.array(starts))
            held, starts = [], [0]
    if held:
        yield Batch(held, "\n\n".join(piece.text for piece in held), np.array(starts))


def absent_from(pieces: Iterable[TextPart], wanted: Hashes) -> tuple[Hashes, set[str]]:
    """Return the wanted grams that no piece holds, and the paths of the pieces that hold the others."""
    wanted, holders = np.unique(wanted), set()
    sieve = _HashFilter(wanted)
    for batch in batches(pieces) if len(wanted) else ():
        grams = NGrams.of(batch.text)
        near = np.flatnonzero(sieve.may_hold(grams.hashes))
        found, _, first = np.intersect1d(wanted, grams.hashes[near], return_indices=True)
        holders |= {batch.piece_at(offset).path for offset in grams.offsets[grams.words[near[first]]].tolist()}
        if not len(wanted := np.setdiff1d(wanted, found)):
            break
    return wanted, holders


_ESCAPE = re.compile(r"\\u[0-9a-fA-F]{4}|\\[nt]|&#?\w{2,8};|</?(?:b|i|em|strong|mark|span|br)\b[^<>\n]{0,80}>")


def shown_text(text: str) -> str:
    """Return a file's text as a reader sees it, with JSON and HTML escapes undone. Lines keep their numbers."""
    return _ESCAPE.sub(_unescaped, text)


def _unescaped(match: re.Match[str]) -> str:
    """Return the character that an escape stands for, or a space for a tag or a line break."""
    found = match[0]
    meant = chr(int(found[2:], 16)) if found.startswith("\\u") else html.unescape(found) if found[0] == "&" else " "
    return meant.replace("\n", " ")
