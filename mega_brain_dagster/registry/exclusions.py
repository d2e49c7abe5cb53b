"""The passages that the user excluded. The journal holds a hash and a sketch of each, and not its text."""

from collections.abc import Iterator, Mapping
from itertools import pairwise

from mega_brain_dagster.core.database import Connection
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.text import Span, bare_words, digest
from mega_brain_dagster.passages.cutter import HEADING_JOINT, possible_edges
from mega_brain_dagster.registry.alignment import FEWEST_WORDS, find_sketch
from mega_brain_dagster.registry.decisions import Decisions
from mega_brain_dagster.registry.journal import read_journal

_CORRECTIONS = range(-2, 3)
"""The words that a correction may add or take out. A quote of another length is left to `Exclusions.cover`."""
_OF_LENGTH = r"""
    SELECT text_hash, text FROM (SELECT DISTINCT text_hash, text FROM evidence_quotes)
    WHERE len(regexp_extract_all(text, '[\pL\pN]+')) IN (SELECT unnest(?))
"""


class Exclusions:
    """The excluded passages, as a test for any text. A passage is still found after a few words were corrected."""

    def __init__(self, sketches: Mapping[str, str | None]) -> None:
        """Take the sketch of each passage by its hash. An entry of release 1.1.0 or before has only the hash."""
        self._hashes = frozenset(sketches)
        self._sketches = sorted({each for each in sketches.values() if each and len(each) // 2 >= FEWEST_WORDS})
        self._unsketched = {key for key, each in sketches.items() if each not in self._sketches}

    @classmethod
    def of(cls, home: Home) -> "Exclusions":
        """Read the exclusions that are in force in the home's journal."""
        return cls(Decisions.of(read_journal(home)).excluded_quotes)

    def __bool__(self) -> bool:
        return bool(self._hashes)

    @property
    def digest(self) -> str:
        """A hash that changes when a passage is excluded or let in again."""
        return digest(*sorted(self._hashes))

    def cover(self, text: str | None, span: Span | None = None) -> bool:
        """Tell whether a text holds an excluded passage or, with `span`, whether that part of it overlaps one."""
        if not (self._hashes and text):
            return False
        low, high = span or (0, len(text))
        overlaps = any(start < high and end > low for start, end in self._spans(text))
        # A sketch gives one span, and the passage may stand in the text twice.
        return overlaps or bool(span and self.cover(text[low:high]))

    def cover_context(self, context: str | None) -> bool:
        """Tell whether the question, headings or lead-in above a quote hold an excluded passage."""
        return any(map(self.cover, (context or "").split(HEADING_JOINT)))

    def quote_hashes(self, evidence: Connection) -> list[str]:
        """Return the hashes of the excluded passages, and of the quotes in the evidence that are corrections of one."""
        if not self._sketches:
            return sorted(self._hashes)
        lengths = {len(sketch) // 2 + more for sketch in self._sketches for more in _CORRECTIONS}
        quotes = evidence.execute(_OF_LENGTH, [sorted(lengths)]).fetchall()
        corrected = {key for key, text in quotes if any(find_sketch(sketch, text) for sketch in self._sketches)}
        return sorted(self._hashes | corrected)

    def _spans(self, text: str) -> Iterator[Span]:
        """Yield the span of each excluded passage in a text. One without a long enough sketch is found by its hash."""
        yield from (found[:2] for sketch in self._sketches if (found := find_sketch(sketch, text)))
        if not self._unsketched:
            return
        pieces = [(start, end, bare_words(text[start:end])) for start, end in pairwise(possible_edges(text))]
        pieces = [piece for piece in pieces if piece[2]]
        for first, (start, _, _) in enumerate(pieces):
            run = ""
            for _, end, said in pieces[first:]:
                run = f"{run} {said}" if run else said
                if digest(run) in self._unsketched:
                    yield start, end
