"""The passages that the user excluded. The journal holds a hash and a sketch of each, and not its text."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

import duckdb

from mega_brain_dagster.core.database import Connection, borrow, parquet_files
from mega_brain_dagster.core.files import load_versioned, save_versioned
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.text import Span, bare_words, digest
from mega_brain_dagster.passages.cutter import HEADING_JOINT, possible_edges
from mega_brain_dagster.registry.alignment import FEWEST_WORDS, find_sketch, sketch
from mega_brain_dagster.registry.decisions import Decisions
from mega_brain_dagster.registry.journal import read_journal

_FORMAT_VERSION = 1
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
        self._given, self._hashes = sketches, frozenset(sketches)
        self._sketches = sorted({each for each in sketches.values() if each and len(each) // 2 >= FEWEST_WORDS})
        self._unsketched = {key for key, each in sketches.items() if each not in self._sketches}

    @classmethod
    def of(cls, home: Home, decisions: Decisions | None = None) -> "Exclusions":
        """Return the exclusions among these decisions, by default among those in force in the home's journal."""
        sketches = (decisions or Decisions.of(read_journal(home))).excluded_quotes
        added = {} if all(sketches.values()) else _added_sketches(home)
        return cls({key: each or added.get(key) for key, each in sketches.items()})

    def __bool__(self) -> bool:
        return bool(self._hashes)

    @property
    def digest(self) -> str:
        """A hash that changes when a passage is excluded or let in again."""
        return digest(*sorted(self._hashes), *self._sketches)

    @property
    def keys(self) -> list[str]:
        """A name for each exclusion, which changes when it gains a sketch."""
        return sorted(digest(key, each or "") for key, each in self._given.items())

    def without(self, keys: Collection[str]) -> "Exclusions":
        """Return these exclusions, apart from those with the given `keys`."""
        return Exclusions({key: each for key, each in self._given.items() if digest(key, each or "") not in keys})

    def cover(self, text: str | None, span: Span | None = None) -> bool:
        """Tell whether a text holds an excluded passage or, with `span`, whether that part of it overlaps one."""
        if not (self._hashes and text):
            return False
        low, high = span or (0, len(text))
        overlaps = any(start < high and end > low for start, end in self._spans(text))
        # A sketch gives one span, and the passage may stand in the text twice.
        return overlaps or bool(span and self.cover(text[low:high]))

    def blanked(self, text: str) -> str:
        """Return a text of the same length, in which each excluded passage is one word that no quote holds."""
        for start, end in list(self._spans(text)):
            text = text[:start] + "x" * (end - start) + text[end:]
        return text

    def cover_context(self, context: str | None) -> bool:
        """Tell whether the question, headings or lead-in above a quote hold an excluded passage."""
        return any(map(self.cover, (context or "").split(HEADING_JOINT)))

    def quote_hashes(self, evidence: Connection) -> list[str]:
        """Return the hashes of the excluded passages, and of the quotes in the evidence that are corrections of one."""
        if not self._sketches:
            return sorted(self._hashes)
        lengths = {len(each) // 2 + more for each in self._sketches for more in _CORRECTIONS}
        quotes = evidence.execute(_OF_LENGTH, [sorted(lengths)]).fetchall()
        corrected = {key for key, text in quotes if any(find_sketch(each, text) for each in self._sketches)}
        return sorted(self._hashes | corrected)

    def _spans(self, text: str) -> Iterator[Span]:
        """Yield the span of each excluded passage in a text. One without a long enough sketch is found by its hash."""
        yield from (found[:2] for each in self._sketches if (found := find_sketch(each, text)))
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


def add_missing_sketches(home: Home) -> None:
    """Sketch the passages that the journal knows by their hash alone, while the stored evidence still has them.

    The sketches go to `logs/exclusions.json`, since only a person's decisions are added to the journal.
    """
    sketches = Decisions.of(read_journal(home)).excluded_quotes
    if not (missing := [key for key, each in sketches.items() if not each]):
        return
    added = _added_sketches(home)
    if not (missing := [key for key in missing if key not in added]):
        return
    with borrow() as connection:
        for file in home.evidence.glob("segments/*/quotes.parquet"):
            with suppress(duckdb.Error):  # The run replaces a damaged segment.
                sql = f"SELECT DISTINCT text_hash, text FROM {parquet_files([file])} WHERE text_hash IN ?"
                added |= {key: sketch(text) for key, text in connection.execute(sql, [missing]).fetchall()}
    if added:
        save_versioned(_sketches_file(home), _FORMAT_VERSION, {"sketches": dict(sorted(added.items()))})


def _added_sketches(home: Home) -> dict[str, str]:
    """Read the sketches that `add_missing_sketches` stored, by hash."""
    return load_versioned(_sketches_file(home), _FORMAT_VERSION, lambda stored: dict(stored["sketches"])) or {}


def _sketches_file(home: Home) -> Path:
    return home.logs / "exclusions.json"
