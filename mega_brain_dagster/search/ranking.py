"""BM25 over several indexes at once.

tantivy finds the best candidates. Its own statistics count deleted and hidden chunks, and one index only, so the
scores are then worked out from what may be shown. That makes them the same for any history, and blind to private text.
"""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from tantivy import Occur, Query, Searcher

from mega_brain_dagster.search.index import Entry, entry_at, schema
from mega_brain_dagster.search.terms import QueryWord, terms_of

# The values that tantivy uses.
_K1, _B = 1.2, 0.75


@dataclass(frozen=True, slots=True)
class Part:
    """One index, and what is in it but may not be shown."""

    searcher: Searcher
    hidden: Query | None = None

    def showing(self, query: Query, only: Query | None = None) -> Query:
        clauses = [(Occur.Must, query)]
        clauses += [(Occur.Must, Query.const_score_query(only, 0.0))] if only else []
        clauses += [(Occur.MustNot, self.hidden)] if self.hidden else []
        return Query.boolean_query(clauses)


@dataclass(frozen=True, slots=True)
class Term:
    """One word of a query, and how rare it is."""

    word: str
    stems: tuple[str, ...]
    count: int
    """The chunks and items that hold it. 0 where nothing does."""
    rarity: float
    """Its inverse document frequency: near 0 for a word that is everywhere, about ln(N) for one that is nowhere."""


@dataclass(frozen=True, slots=True)
class Scored:
    entry: Entry
    score: float
    matched: tuple[str, ...]
    similarity: float | None = None


def any_of(field: str, values: Collection[str]) -> Query:
    return Query.term_set_query(schema(), field, sorted(values))


class Ranking:
    """One query against everything that may be shown."""

    def __init__(self, parts: Sequence[Part], words: Sequence[QueryWord], *, size: int, length: int) -> None:
        self._parts = parts
        self._average_length = max(length, 1) / max(size, 1)
        counts = [sum(_count(part, word) for part in parts) for word in words]
        self.terms = tuple(
            Term(word.word, word.stems, count, _rarity(count, size)) for word, count in zip(words, counts, strict=True)
        )

    def candidates(self, depth: int, only: Query | None) -> tuple[list[Scored], bool]:
        """The best `depth` or so of each index, and whether there are more."""
        found, more = [], False
        for part in self._parts:
            query, limit = part.showing(self._query(part.searcher), only), depth + 1
            hits = part.searcher.search(query, limit, count=False).hits
            # Never cut between equals, which stand in the order of their indexing.
            while len(hits) == limit and math.isclose(hits[-1][0], hits[depth // 2][0], rel_tol=1e-6):
                limit *= 4
                hits = part.searcher.search(query, limit, count=False).hits
            if len(hits) == limit:
                more, hits = True, [hit for hit in hits if not math.isclose(hit[0], hits[-1][0], rel_tol=1e-6)]
            found += [self.scored(entry_at(part.searcher, address)) for _, address in hits]
        return found, more

    def by_key(self, keys: Collection[str]) -> list[Scored]:
        return [
            self.scored(entry_at(part.searcher, address))
            for part in (self._parts if keys else ())
            for _, address in part.searcher.search(part.showing(any_of("key", keys)), len(keys), count=False).hits
        ]

    def scored(self, entry: Entry) -> Scored:
        held = Counter(terms_of(entry.searched))
        damping = _K1 * (1 - _B + _B * entry.length / self._average_length)
        times = [(term, count) for term in self.terms if (count := sum(held[stem] for stem in term.stems))]
        score = sum(term.rarity * count * (_K1 + 1) / (count + damping) for term, count in times)
        return Scored(entry, score, tuple(term.word for term, _ in times))

    def _query(self, searcher: Searcher) -> Query:
        clauses = []
        for term in self.terms:
            for stem in term.stems:
                if own_count := searcher.doc_freq("terms", stem):
                    own_rarity = _rarity(own_count, max(searcher.num_docs, own_count))
                    clauses.append((Occur.Should, Query.boost_query(_holding(stem), term.rarity / own_rarity)))
        return Query.boolean_query(clauses)


def _holding(stem: str) -> Query:
    return Query.term_query(schema(), "terms", stem, "freq")


def _count(part: Part, word: QueryWord) -> int:
    query = part.showing(Query.boolean_query([(Occur.Should, _holding(stem)) for stem in word.stems]))
    count: int = part.searcher.search(query, 1).count  # type: ignore[attr-defined]
    return count


def _rarity(count: int, size: int) -> float:
    return math.log(1 + (max(size - count, 0) + 0.5) / (count + 0.5))
