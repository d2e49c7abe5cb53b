"""Candidates for a query, by BM25 over several indexes at once.

tantivy's own statistics count deleted and hidden passages, and one index only. So the rarity of each term is counted
here, from what may be shown. That makes it the same for any history, and blind to private text.
"""

import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from tantivy import Occur, Query, Searcher

from mega_brain_dagster.search.index import IndexedPassage, passage_at, schema
from mega_brain_dagster.search.query import Form, Term

_MOST_SOURCES = 2000
_PARTIAL = 0.5
"""A form of less weight than this is only a part or a neighbour of the thing."""


@dataclass(frozen=True)
class IndexPart:
    """One index, and what is in it but may not be shown."""

    searcher: Searcher
    hidden: Query | None = None

    def showing(self, query: Query, only: Query | None = None) -> Query:
        clauses = [(Occur.Must, query)]
        clauses += [(Occur.Must, Query.const_score_query(only, 0.0))] if only else []
        clauses += [(Occur.MustNot, self.hidden)] if self.hidden else []
        return Query.boolean_query(clauses)

    def count(self, query: Query) -> int:
        count: int = self.searcher.search(self.showing(query), 1).count  # type: ignore[attr-defined]
        return count

    def count_by_source(self, query: Query) -> dict[str, int]:
        request = {"sources": {"terms": {"field": "source", "size": _MOST_SOURCES}}}
        buckets = self.searcher.aggregate(self.showing(query), request)["sources"]["buckets"]
        return {bucket["key"]: bucket["doc_count"] for bucket in buckets}

    @cached_property
    def size(self) -> int:
        return self.count(Query.all_query())


@dataclass(frozen=True, slots=True)
class TermStatistics:
    """How often the passages that may be shown hold one term of a query."""

    term: Term
    forms: Mapping[Form, float]
    """Those that some passage holds, each with what a match is worth, from 0 to 1."""
    count: int
    """The passages that hold any whole form of it."""
    rarity: float
    """Its inverse document frequency: near 0 for a word that is everywhere, about ln(N) for one that is nowhere."""
    by_source: Mapping[str, int]


def any_of(field: str, values: Collection[str]) -> Query:
    return Query.term_set_query(schema(), field, sorted(values))


def useful_only(only: Query | None) -> Query:
    """A filter narrowed to the passages that are likely to teach something."""
    useful = Query.term_query(schema(), "useful", True, "basic")
    return Query.boolean_query([(Occur.Must, useful), (Occur.Must, only)]) if only else useful


def term_statistics(parts: Sequence[IndexPart], term: Term) -> TermStatistics:
    size = sum(part.size for part in parts)
    present = (form for form in term.forms if any(_may_hold(part.searcher, form) for part in parts))
    counts = {form: count for form in present if (count := sum(part.count(_holding(form)) for part in parts))}
    whole = [form for form in counts if form.weight >= _PARTIAL]
    typed = sum(count for form, count in counts.items() if form.weight == 1)
    anywhere = sum(counts[form] for form in whole)
    # A word that the sources use little is as common as its sense is, more or less.
    rarity = _rarity(math.sqrt(typed * anywhere) if typed else anywhere, size)
    forms = {form: form.weight * min(1.0, _rarity(count, size) / rarity) for form, count in counts.items()}
    by_source: Counter[str] = Counter()
    for part in parts if whole else ():
        by_source.update(part.count_by_source(_either([_holding(form) for form in whole])))
    return TermStatistics(term, forms, anywhere, rarity, by_source)


def best_passages(
    parts: Sequence[IndexPart],
    terms: Sequence[TermStatistics],
    source_boosts: Mapping[str, float],
    depth: int,
    only: Query | None,
) -> list[IndexedPassage]:
    """About `depth` passages of each index that hold any term, the best by BM25 and by their source's boost."""
    boosts = [Query.const_score_query(any_of("source", [name]), boost) for name, boost in source_boosts.items()]
    found = []
    for part in parts:
        matching = _either([_scored(part.searcher, term) for term in terms if term.forms])
        query = Query.boolean_query([(Occur.Must, matching), *((Occur.Should, boost) for boost in boosts)])
        query, limit = part.showing(query, only), depth + 1
        hits = part.searcher.search(query, limit, count=False).hits
        # Never cut between equals, which stand in the order of their indexing.
        while len(hits) == limit and math.isclose(hits[-1][0], hits[depth // 2][0], rel_tol=1e-6):
            limit *= 4
            hits = part.searcher.search(query, limit, count=False).hits
        if len(hits) == limit:
            hits = [hit for hit in hits if not math.isclose(hit[0], hits[-1][0], rel_tol=1e-6)]
        found += [passage_at(part.searcher, address) for _, address in hits]
    return found


def passages_in(parts: Sequence[IndexPart], chunks: Collection[str], only: Query | None) -> list[IndexedPassage]:
    """All the passages of these chunks and items."""
    return [
        passage_at(part.searcher, address)
        for part in (parts if chunks else ())
        for _, address in part.searcher.search(part.showing(any_of("chunk", chunks), only), 8 * len(chunks)).hits
    ]


def _scored(searcher: Searcher, term: TermStatistics) -> Query:
    """The best form that a passage holds, with our rarity in the place of tantivy's."""
    choices = []
    for form, worth in term.forms.items():
        if _may_hold(searcher, form):
            counts = [searcher.doc_freq("terms", each) for each in form.terms]
            own_rarity = sum(_rarity(count, max(searcher.num_docs, count)) for count in counts)
            choices.append(Query.boost_query(_holding(form), term.term.weight * term.rarity * worth / own_rarity))
    return Query.disjunction_max_query(choices) if choices else Query.empty_query()


def _either(queries: Sequence[Query]) -> Query:
    return Query.boolean_query([(Occur.Should, query) for query in queries])


def _may_hold(searcher: Searcher, form: Form) -> bool:
    return all(searcher.doc_freq("terms", term) for term in form.terms)


def _holding(form: Form) -> Query:
    if len(form.terms) > 1:
        return Query.phrase_query(schema(), "terms", list(form.terms))
    return Query.term_query(schema(), "terms", form.terms[0], "freq")


def _rarity(count: float, size: int) -> float:
    return math.log(1 + (max(size - count, 0) + 0.5) / (count + 0.5))
