"""The text that the user excluded. It is known by its hash alone, so it is looked for in each run of sentences."""

from collections.abc import Collection
from itertools import pairwise

from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.text import Span, bare_words, digest
from mega_brain_dagster.passages.cutter import HEADING_JOINT, possible_edges
from mega_brain_dagster.registry.decisions import Decisions
from mega_brain_dagster.registry.journal import read_journal


class Exclusions:
    def __init__(self, hashes: Collection[str]) -> None:
        self._hashes = hashes

    @classmethod
    def of(cls, home: Home) -> "Exclusions":
        return cls(Decisions.of(read_journal(home)).excluded_quotes)

    def __bool__(self) -> bool:
        return bool(self._hashes)

    def cover(self, text: str | None, span: Span | None = None) -> bool:
        """Whether a text holds an excluded quote or, with `span`, whether that part of it overlaps one."""
        if not (self._hashes and text):
            return False
        low, high = span or (0, len(text))
        pieces = [(start, end, bare_words(text[start:end])) for start, end in pairwise(possible_edges(text))]
        pieces = [piece for piece in pieces if piece[2]]
        for first, (start, _, _) in enumerate(pieces):
            run = ""
            for _, end, said in pieces[first:] if start < high else ():
                run = f"{run} {said}" if run else said
                if end > low and digest(run) in self._hashes:
                    return True
        return False

    def cover_context(self, context: str | None) -> bool:
        """Whether the question, headings or lead-in above a quote hold excluded text."""
        return any(map(self.cover, (context or "").split(HEADING_JOINT)))
