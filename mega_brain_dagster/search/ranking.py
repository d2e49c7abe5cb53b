"""The candidates for a query, found by BM25 over several indexes, and their score from trained weights.

`benchmarks/train_ranking.py` writes `weights.json`. Each measure is a share of the query or of the passage, so the same
weights serve a small inbox and a large one.

tantivy's own statistics count deleted and hidden passages, and one index only. So the rarity of each term is counted
here, from what may be shown. That makes it the same for any history, and blind to private text.
"""

import json
import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path

from tantivy import Occur, Query, Searcher

from mega_brain_dagster.core.aligned import fold_aligned
from mega_brain_dagster.core.errors import require_format
from mega_brain_dagster.core.text import fold, sentence_spans
from mega_brain_dagster.language import LANGUAGES, language_data
from mega_brain_dagster.language.terms import index_terms
from mega_brain_dagster.passages.cutter import HEADING_JOINT
from mega_brain_dagster.passages.facets import cues_of
from mega_brain_dagster.registry.insights import Insight
from mega_brain_dagster.search.entries import IndexedPassage
from mega_brain_dagster.search.hits import Verdict
from mega_brain_dagster.search.index import IndexPart, any_of, passage_at, schema
from mega_brain_dagster.search.insights import unpack_insight
from mega_brain_dagster.search.published import LONGEST_PAGE, IndexedSource
from mega_brain_dagster.search.query import Form, ParsedQuery, Term

_PARTIAL = 0.5
"""A form of less weight than this is only a part or a neighbour of the thing."""
_MOST_IN_CHUNK = 16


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


def useful_only(only: Query | None) -> Query:
    """Narrow a filter to the passages that are likely to teach something."""
    useful = Query.term_query(schema(), "useful", True, "basic")
    return Query.boolean_query([(Occur.Must, useful), (Occur.Must, only)]) if only else useful


def with_phrases(only: Query | None, phrases: Sequence[str]) -> Query | None:
    """Narrow a filter to the passages that have each phrase's terms in a row."""
    clauses = [only] if only else []
    for phrase in phrases:
        forms = [Form(tuple(index_terms(phrase, language).split()), 1) for language in LANGUAGES]
        clauses += [_either(list(map(_holding, forms)))] if all(form.terms for form in forms) else []
    return Query.boolean_query([(Occur.Must, clause) for clause in clauses]) if clauses else None


def term_statistics(parts: Sequence[IndexPart], term: Term) -> TermStatistics:
    """Count the visible passages that hold a term, and work out its rarity and the worth of each form."""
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
    """Fetch about `depth` passages from each index, the best by BM25 and by their source's boost."""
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
    """Fetch all passages of these chunks and items that the filter `only` lets through."""
    return [
        passage_at(part.searcher, address)
        for part in (parts if chunks else ())
        for _, address in part.searcher.search(
            part.showing(any_of("chunk", chunks), only), _MOST_IN_CHUNK * len(chunks)
        ).hits
    ]


def _scored(searcher: Searcher, term: TermStatistics) -> Query:
    """Return a query that scores a passage by its best form of the term, with our rarity in place of tantivy's."""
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


WEIGHTS_FILE = Path(__file__).with_name("weights.json")
FORMAT_VERSION = 1
_MOST_BOOSTED = 40
_BOOST = 0.6
_SURE_FORM = 0.8
_ABOUT = 0.6
"""A source is about a name that stands in its title or path, or in three of its passages."""
_HEADED = 0.2
"""The least score of a quote on a facet, which a passage under that facet's heading is given."""
_SIMILARITY_WEIGHT = 8


@dataclass
class Candidate:
    """A passage or insight that is being ranked, with its measures and score."""

    passage: IndexedPassage
    source: IndexedSource | None
    """None for a knowledge item."""
    speaker: str | None = None
    is_host: bool = False
    filed: tuple[str, float] | None = None
    """Its facet and score as a quote on an entity that the query names."""
    similarity: float | None = None
    measures: dict[str, float] = field(default_factory=dict)
    held: list[float] = field(default_factory=list)
    """For each term of the query, how surely the passage, its context or its source's name holds it, from 0 to 1."""
    matched: tuple[str, ...] = ()
    about: tuple[str, ...] = ()
    """The query's names that its source is about."""
    score: float = 0.0
    confidence: float = 0.0
    """The estimated chance that it answers. 0 if it cannot, or is not among the best."""
    verdict: Verdict = "no_evidence"

    @property
    def above(self) -> str:
        """Return the question or headings above it. A long source's title says little of any one passage."""
        above = self.passage.above
        if not self.source or self.source.is_page:
            return above
        return HEADING_JOINT.join(each for each in above.split(HEADING_JOINT) if each != self.source.title)

    @cached_property
    def folded(self) -> str:
        """Return its text without case and accents, at the same offsets."""
        return fold_aligned(self.passage.text)

    @cached_property
    def insight(self) -> Insight | None:
        """Return the insight that it is, if it is one."""
        return unpack_insight(self.passage.insight) if self.passage.insight else None

    @property
    def said(self) -> str:
        """Return the source's own words that it stands for."""
        return self.insight.quotes[0].text if self.insight else self.passage.text


@cache
def weights(name: str) -> Mapping[str, float]:
    """Load one named set of trained weights."""
    stored = json.loads(WEIGHTS_FILE.read_bytes())
    require_format(WEIGHTS_FILE, stored["version"], FORMAT_VERSION)
    found: Mapping[str, float] = stored[name]
    return found


def weighted(name: str, measures: Mapping[str, float]) -> float:
    """Sum the measures, each times its weight in the set of this name."""
    return sum(weight * measures.get(measure, 0.0) for measure, weight in weights(name).items())


def probability(logit: float) -> float:
    """Turn a logit into a probability."""
    return 1 / (1 + math.exp(-max(logit, -50)))


def best_first(candidates: Iterable[Candidate]) -> list[Candidate]:
    """Sort candidates by score. The order of equals does not depend on how they were indexed."""
    return sorted(candidates, key=lambda c: (-round(c.score, 6), c.passage.chunk, c.passage.start, c.passage.text))


class Ranker:
    """The scorer of candidates for one query, by its words alone."""

    def __init__(
        self, query: ParsedQuery, terms: Sequence[TermStatistics], sources: Mapping[str, IndexedSource]
    ) -> None:
        self.query, self.terms, self._sources = query, terms, sources
        self._needles = [[(f" {' '.join(form.terms)} ", worth) for form, worth in t.forms.items()] for t in terms]
        # A name may stand in a path alone, and so in no passage.
        self._typed = [
            [(f" {' '.join(f.terms)} ", f.weight) for f in t.term.forms if f.weight >= _SURE_FORM] for t in terms
        ]
        rarities = [term.term.weight * term.rarity for term in terms]
        self._total = sum(rarities) or 1.0
        self.shares = [rarity / self._total for rarity in rarities]
        """Of the query, for each term."""
        own = [[" ".join(form.terms) for form in term.forms if form.weight == 1] for term in terms]
        self._pairs = [
            (self.shares[at] + self.shares[at + 1], [f" {one} {other} " for one in own[at] for other in own[at + 1]])
            for at in range(len(terms) - 1)
        ]
        self._affinity: defaultdict[str, float] = defaultdict(float)
        for share, term in zip(self.shares, terms, strict=True):
            for version, count in term.by_source.items():
                if source := sources.get(version):
                    density = count * math.sqrt(LONGEST_PAGE / max(source.word_count, LONGEST_PAGE))
                    self._affinity[version] += share * density / (density + 1)
        self._named: dict[str, list[float]] = {}

    def source_boosts(self) -> dict[str, float]:
        """Return what to add to a passage's BM25 score, for each of the sources that are most about the query."""
        best = sorted(self._affinity.items(), key=lambda pair: (-pair[1], pair[0]))[: _MOST_BOOSTED + 1]
        floor = best[-1][1] if len(best) > _MOST_BOOSTED else 0
        return {version: _BOOST * self._total * (value - floor) for version, value in best if value > floor}

    def rank(self, candidates: Sequence[Candidate]) -> list[Candidate]:
        """Measure and score each, and return them best first. One that has no vector counts as of usual similarity."""
        known = [candidate.similarity for candidate in candidates if candidate.similarity is not None]
        usual = sum(known) / max(len(known), 1)
        in_chunk: dict[str, float] = {}
        for candidate in candidates:
            self._measure(candidate)
            chunk = candidate.passage.chunk
            in_chunk[chunk] = max(in_chunk.get(chunk, 0), candidate.measures["held"])
        for candidate in candidates:
            source, place = candidate.passage[:2]
            steps = (-2, -1, 1, 2) if candidate.source else ()
            candidate.measures["beside"] = max(
                (in_chunk.get(f"{source}:{int(place) + n}", 0) for n in steps), default=0
            )
            candidate.score = weighted("first", candidate.measures)
            candidate.score += _SIMILARITY_WEIGHT * ((candidate.similarity or usual) - usual)
        return best_first(candidates)

    def in_name(self, version: str) -> list[float]:
        """Return, for each term, how surely a source's title or path holds it."""
        if version not in self._named:
            source = self._sources.get(version)
            self._named[version] = _held(self._typed, source.terms if source else "")
        return self._named[version]

    def _share(self, values: Iterable[float]) -> float:
        return sum(share * value for share, value in zip(self.shares, values, strict=True))

    def _measure(self, candidate: Candidate) -> None:
        passage, query, language = candidate.passage, self.query, candidate.passage.language
        text = f" {index_terms(passage.text, language)}"
        times = [sum(worth * text.count(needle) for needle, worth in needles) for needles in self._needles]
        heading = "" if candidate.speaker else candidate.above.rpartition(HEADING_JOINT)[2]
        above, in_heading, speaks = (
            _held(self._needles, f" {index_terms(each, language)}")
            for each in (candidate.above, heading, candidate.speaker or "")
        )
        near = list(map(max, _held(self._needles, text), above))
        is_page = bool(candidate.source and candidate.source.is_page)
        in_name = zip(query.terms, self.in_name(passage.source), strict=True)
        titled = [worth * (is_page or term.kind == "name") for term, worth in in_name]
        candidate.held = list(map(max, near, speaks, titled))
        candidate.matched = tuple(term.label for term, held in zip(query.terms, near, strict=True) if held)
        named = {
            term.term.label: max(worth, (count := term.by_source.get(passage.source, 0)) / (count + 2))
            for term, worth in zip(self.terms, titled, strict=True)
            if term.term.kind == "name"
        }
        candidate.about = tuple(name for name, worth in named.items() if worth >= _ABOUT)
        facet, filed_score = candidate.filed or (None, 0.0)
        usefulness = math.sqrt(passage.usefulness)
        candidate.measures = {
            "held": self._share(candidate.held),
            "repeated": self._share(count / (count + 1) for count in times),
            "in_a_row": sum(share for share, needles in self._pairs if any(needle in text for needle in needles)),
            "in_heading": self._share(in_heading),
            "source": self._affinity[passage.source] if candidate.source else self._share(near) / 2,
            "named": sum(named.values()) / max(len(named), 1),
            "usefulness": usefulness,
            "general_usefulness": usefulness * query.is_general,
            "host": candidate.is_host and candidate.speaker not in query.speakers,
            "form": self._has_form(candidate, above),
            "filed": filed_score,
            "facet": max(filed_score * (facet == query.facet), _HEADED * self._heads_facet(heading)),
            "other_language": language != query.language,
        }

    def _heads_facet(self, heading: str) -> bool:
        """Tell whether a heading names the facet that is asked of a role, as "Responsibilities" does."""
        query = self.query
        return bool(heading and query.roles and query.facet and cues_of(query.facet, fold_aligned(heading)))

    def _has_form(self, candidate: Candidate, above: Sequence[float]) -> bool:
        """Tell whether a passage gives the figure, time or name asked for, beside a word of the question."""
        if not (pattern := language_data("questions")["answers"].get(self.query.form)):
            return False
        text, language = candidate.passage.text, candidate.passage.language
        if self.query.form == "name":
            return any(name not in self.query.text for name in re.findall(pattern, text))
        sentences, folded, patterns = list(sentence_spans(text)), candidate.folded, language_data("questions")
        if self.query.form == "figure" and not re.search(patterns["measured_in_time"], fold(self.query.text)):
            folded = re.sub(patterns["stretch_of_time"], lambda match: " " * len(match[0]), folded)
        for at, (start, end) in enumerate(sentences):
            if re.search(pattern, folded[start:end]):
                around = text[sentences[max(at - 1, 0)][0] : sentences[min(at + 1, len(sentences) - 1)][1]]
                if any(above) or any(_held(self._needles, f" {index_terms(around, language)}")):
                    return True
        return False


def _held(needles: Sequence[Sequence[tuple[str, float]]], terms: str) -> list[float]:
    if len(terms) < 2:
        return [0.0] * len(needles)
    return [max((worth for needle, worth in forms if needle in terms), default=0.0) for forms in needles]
