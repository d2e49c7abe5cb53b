"""A source as one string, so that each detector scans it once and runs Python only around the hits."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from mega_brain_dagster.core.aligned import fold_aligned
from mega_brain_dagster.core.records import Chunk
from mega_brain_dagster.core.text import Span

_SEPARATOR = "\n\n"
_UNTIDY = re.compile(r"\s{2,}|[^\S ]|\w[\u0300-\u036f]+")
_REAL_BREAK = re.compile(r"\n[^\S\n]*\n")
_BLOCK_START = re.compile(r"[-*+•#>|]|\d+[.)] ")


@dataclass(frozen=True, slots=True)
class SourceText:
    """The chunks' texts with a blank line between them. `folded` has the same offsets as `text`."""

    chunks: Sequence[Chunk]
    text: str
    folded: str
    starts: Sequence[int]

    @classmethod
    def of(cls, chunks: Sequence[Chunk]) -> "SourceText":
        """Join chunks into one text, and fold it."""
        text = _SEPARATOR.join(chunk.text for chunk in chunks)
        starts = list(accumulate((len(chunk.text) + len(_SEPARATOR) for chunk in chunks), initial=0))[:-1]
        return cls(chunks, text, fold_aligned(text), starts)

    def locate(self, start: int, end: int) -> tuple[int, int, int]:
        """Convert a span of `text` to a chunk's position and the span within that chunk."""
        chunk = bisect_right(self.starts, start) - 1
        return chunk, start - self.starts[chunk], end - self.starts[chunk]


@dataclass(frozen=True, slots=True)
class TidyText:
    """A caller's string in the form of chunk text, with the way back to the caller's offsets."""

    text: str
    marks: Sequence[int]
    shifts: Sequence[int]

    @classmethod
    def of(cls, raw: str) -> "TidyText":
        """Normalise a string's spaces, line breaks and accents, and record how that moves its offsets."""
        marks, shifts = [0], [0]

        def tidy(match: re.Match[str]) -> str:
            found = match.group()
            if found.isspace():
                breaks = _REAL_BREAK.search(found) or ("\n" in found and _BLOCK_START.match(raw, match.end()))
                tidied = "\n" if breaks else " "
            else:
                tidied = unicodedata.normalize("NFC", found)
            shifts.append(shifts[-1] + len(found) - len(tidied))
            marks.append(match.end() - shifts[-1])
            return tidied

        return cls(_UNTIDY.sub(tidy, raw), marks, shifts)

    def original(self, start: int, end: int) -> Span:
        """Convert a span of `text` to the span of the caller's string."""
        return self._offset(start), self._offset(end)

    def _offset(self, offset: int) -> int:
        return offset + self.shifts[bisect_right(self.marks, offset) - 1]
