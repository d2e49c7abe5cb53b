"""Ranked candidates as hits: without repeats, with their insights, other wordings and places."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from rapidfuzz import fuzz

from mega_brain_dagster.language import language_data
from mega_brain_dagster.memory.store import SUPERSEDED, KnowledgeItem
from mega_brain_dagster.passages.cutter import joined_context
from mega_brain_dagster.registry.picks import Repeats
from mega_brain_dagster.registry.quotes import Quote
from mega_brain_dagster.search.corpus import Corpus
from mega_brain_dagster.search.entries import IndexedPassage
from mega_brain_dagster.search.excerpts import with_excerpts
from mega_brain_dagster.search.hits import Hit, Version, unplaced
from mega_brain_dagster.search.insights import with_quotes
from mega_brain_dagster.search.query import ParsedQuery
from mega_brain_dagster.search.ranking import (
    Candidate,
    TermStatistics,
    probability,
)
from mega_brain_dagster.search.verdicts import Judge

_SCORE_SPREAD = 3
_SHARES = {"sure": 1.0, "doubtful": 1.0, "no_evidence": 0.5}
"""Of a hit's score, by its verdict. What answers comes first."""
# What was distilled from an agent's log tells more than the talk around it.
_LOG_WEIGHT = 0.5


@dataclass(frozen=True, slots=True)
class Ranked:
    """All the candidates for one query, best first."""

    corpus: Corpus
    query: ParsedQuery
    terms: Sequence[TermStatistics]
    judge: Judge
    candidates: Sequence[Candidate]
    scored_by: str
    """The name of the weights: first, english or multilingual."""
    warning: str | None
    is_corrected: bool = False
    """Whether the query's spelling was corrected."""
    emptied_by: Sequence[str] = ()
    """The names of the filters, if they leave nothing."""

    @property
    def notices(self) -> list[str]:
        """Return the sentences that say what was searched for, and that the filters leave nothing."""
        said, language = language_data("replies"), self.query.language
        searched = said["searched_for"][language].format(words=self.query.text)
        emptied = said["nothing_in_filters"][language].format(
            filters=", ".join(f"`{name}`" for name in self.emptied_by)
        )
        return [*[searched] * self.is_corrected, *[emptied] * bool(self.emptied_by)]

    def hits(self, candidates: Iterable[Candidate], k: int, *, history: bool = False) -> list[Hit]:
        """Return the best `k` of these candidates as hits: one for each item, without repeats, each with its place."""
        found = (group for candidate in candidates for group in self._groups_of(candidate, history))
        ranked = sorted(found, key=lambda group: (-group[0].score, group[0].item is None, group[0].quote.citation))
        published = self.corpus.published
        chosen = self._newer_first(with_excerpts(_distinct(_with_insights(ranked)), published, k))
        places = published.places({quote.citation for hit in chosen for quote in hit.quotes}) if published else {}

        def placed(quote: Quote) -> Quote:
            place = quote.source_id and places.get(quote.citation)
            return Quote.of(place | {"text": quote.text, "context": quote.context}) if place else quote

        return [
            replace(hit, quote=placed(hit.quote), insight=hit.insight and with_quotes(hit.insight, placed))
            for hit in chosen
        ]

    def item_of(self, candidate: Candidate) -> KnowledgeItem | None:
        """Return the item that a candidate is, or the ADR that it is a part of."""
        if candidate.source:
            return self.corpus.records.get(candidate.source.source_id)
        return self.corpus.items[candidate.passage.place]

    def _groups_of(self, candidate: Candidate, history: bool) -> Iterator[list[Hit]]:
        """Yield a candidate's hits. A passage is grouped with its other wordings, newest first, all at its score."""
        hits = list(self._hits_of(candidate, history))
        if not (candidate.source and candidate.source.version_of) or any(hit.item for hit in hits):
            yield from ([hit] for hit in hits)
            return
        keys = other_wordings(self.corpus, candidate.passage)
        others = [other for other in self.candidates if other.passage.chunk in keys] if keys else []
        twins = counterparts(candidate.passage, [other.passage for other in others])
        wordings: dict[str, Candidate] = {}
        for each in sorted([candidate, *(other for other in others if other.passage in twins)], key=_newest_first):
            # An insight may quote a sentence that both versions have.
            inside = (
                o
                for o in wordings.values()
                if (o.insight and o.said in each.said) or (each.insight and each.said in o.said)
            )
            wordings.setdefault(next(inside, each).said, each)
        ranks = [_newest_first(each)[0] for each in wordings.values()]
        first: Version | None = None if len(ranks) == 1 else "newest" if ranks.count(1) == 1 else "unordered"
        yield [
            replace(hit, score=hits[0].score, verdict=candidate.verdict, version=first if rank == 1 else "older")
            for each, rank in zip(wordings.values(), ranks, strict=True)
            for hit in self._hits_of(each, history)
        ]

    def _newer_first(self, hits: list[Hit]) -> list[Hit]:
        """Let a passage of a newer version change places with one of an older version that matches no more."""
        if not any(hit.version == "older" for hit in hits):
            return hits
        texts = {source.source_id: source.version_of for source in self.corpus.sources.values()}
        for at, hit in enumerate(hits):
            is_alone = hit.version == "older" and not (at and hits[at - 1].version and hits[at - 1].score == hit.score)
            for later, other in enumerate(hits[at + 1 :] if is_alone else (), at + 1):
                same_text = texts.get(other.quote.source_id) == texts[hit.quote.source_id]
                if same_text and not other.version and set(other.matched) >= set(hit.matched):
                    hits[at] = replace(other, score=hit.score, version="newest")
                    hits[later] = replace(hit, score=other.score)
                    break
        return hits

    def _hits_of(self, candidate: Candidate, history: bool) -> Iterator[Hit]:
        """Yield a candidate's hits. A superseded item scores less, and passes its score on to its successor."""
        passage, source, item = candidate.passage, candidate.source, self.item_of(candidate)
        score = _SHARES[candidate.verdict] * probability(candidate.score / _SCORE_SPREAD)
        score *= _LOG_WEIGHT if source and source.kind == "agent_log" else 1
        # Each paragraph of an ADR matches its title. The decision is the one to show, unless another matches more.
        if item and (not source or set(candidate.matched) <= self._matched_by(item)):
            quote, insight = _item_quote(item), None
        elif insight := candidate.insight:
            quote = insight.quotes[0]
        else:
            assert source
            context = joined_context(passage.context, passage.lead_in) or None
            quote = unplaced(passage.text, f"{source.source_id}:{passage.place}", source.source_id, context)
        decay = self.corpus.decay
        if item and (latest := self.corpus.latest(item)) is not item:
            yield Hit(
                _item_quote(latest),
                round(score * decay.of(latest.status), 6),
                candidate.matched,
                latest,
                verdict=candidate.verdict,
            )
        if history or not item or item.source_id or item.status != SUPERSEDED:
            kept = decay.of(item.status) if item else 1
            yield Hit(
                quote, round(score * kept, 6), candidate.matched, item, insight=insight, verdict=candidate.verdict
            )

    def _matched_by(self, item: KnowledgeItem) -> set[str]:
        own = (
            candidate for candidate in self.candidates if not candidate.source and candidate.passage.place == item.id
        )
        return {word for candidate in own for word in candidate.matched}


def other_wordings(corpus: Corpus, passage: IndexedPassage) -> set[str]:
    """Return the keys of the chunks that say the same as this passage's in other versions."""
    wordings = corpus.published.wordings if corpus.published else {}
    return set(wordings.get(passage.chunk, ())) - {passage.chunk}


def counterparts(passage: IndexedPassage, others: Sequence[IndexedPassage]) -> list[IndexedPassage]:
    """Return the passage that is most like this one from each chunk among the others."""
    by_likeness = sorted(others, key=lambda other: (fuzz.ratio(passage.text, other.text), -other.start))
    return list({other.chunk: other for other in by_likeness}.values())


def _newest_first(candidate: Candidate) -> tuple[int, str]:
    assert candidate.source
    return candidate.source.version_rank or 1, candidate.source.path


def _with_insights(groups: Sequence[Sequence[Hit]]) -> Iterator[list[Hit]]:
    """Give each passage the best of the found insights that quote it, which would else be dropped as its repeat."""
    quoting: dict[str, list[Hit]] = {}
    for hit in (hit for group in groups for hit in group if hit.insight):
        quoting.setdefault(hit.quote.citation, []).append(hit)

    def with_insight(hit: Hit) -> Hit:
        inside = (other.insight for other in quoting.get(hit.quote.citation, ()) if other.quote.text in hit.quote.text)
        return replace(hit, insight=hit.insight or next(inside, None))

    return (list(map(with_insight, group)) for group in groups)


def _distinct(groups: Iterable[Sequence[Hit]]) -> Iterator[Hit]:
    """Yield one hit for each item, no passage beside an item that is cut from its chunk, and no passage twice.

    The wordings of one group nearly repeat each other, and are all kept.
    """
    items: set[str] = set()
    cited: set[str] = set()
    shown: set[str] = set()
    repeats = Repeats(keep_conflicts=True)
    for group in groups:
        first = group[0]
        if first.item and first.item.id not in items:
            items.add(first.item.id)
            cited.add(first.quote.citation)
            yield first
        elif not first.item and first.quote.citation not in cited and repeats.admit(first.quote.text):
            yield from (hit for hit in group if hit.quote.text not in shown)
            shown.update(hit.quote.text for hit in group)
            for quote in first.quotes[1:]:
                repeats.admit(quote.text)


def _item_quote(item: KnowledgeItem) -> Quote:
    return unplaced(item.text, item.citation, item.source_id or "")
