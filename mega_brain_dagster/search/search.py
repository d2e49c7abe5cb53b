"""Search over passages, insights and knowledge items. `recall`, `ask` and `brief` all come through here."""

import os
from collections.abc import Collection, Sequence
from dataclasses import replace

from tantivy import Occur, Query

from mega_brain_dagster.core.errors import UsageError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.text import well_formed
from mega_brain_dagster.language import Language, guess_language, language_data
from mega_brain_dagster.memory.activity import record_recall
from mega_brain_dagster.memory.store import KnowledgeItem
from mega_brain_dagster.passages.cutter import only_announces
from mega_brain_dagster.registry.lookup import home_language
from mega_brain_dagster.registry.quotes import Quote
from mega_brain_dagster.search import reranker
from mega_brain_dagster.search.corpus import Corpus, open_corpus, recall_settings
from mega_brain_dagster.search.entries import ITEM_SOURCE, IndexedPassage
from mega_brain_dagster.search.filters import Filters
from mega_brain_dagster.search.hits import Hit, context_block, versions_notice
from mega_brain_dagster.search.index import any_of
from mega_brain_dagster.search.insights import with_quotes
from mega_brain_dagster.search.query import ParsedQuery
from mega_brain_dagster.search.ranking import (
    Candidate,
    Ranker,
    TermStatistics,
    best_first,
    best_passages,
    passages_in,
    term_statistics,
    useful_only,
)
from mega_brain_dagster.search.results import Ranked, counterparts, other_wordings

NO_FILTERS = Filters()
_NO_RERANKER_VARIABLE = "MEGA_BRAIN_NO_RERANKER"
_DEPTH = 250
_USEFUL_DEPTH = 100
_MOST_FILED = 60
_NEAREST = 40
_MOST_ITEMS = 5
CONTEXT_BUDGET = 1500
_SIMILARITY_WEIGHT = 8
_USEFULNESS_WEIGHT = 5


def rank(
    home: Home,
    text: str,
    *,
    private: bool = False,
    filters: Filters = NO_FILTERS,
    depth: int = _DEPTH,
    rerank: bool = True,
    own_words: bool = False,
    prefer_useful: bool = False,
) -> Ranked:
    """Find and order the candidates for a query.

    Any text is safe, nothing is written to the home, and filters leave the terms' rarity as it is.

    With `own_words`, a query that asks what somebody says is narrowed to that speaker. With `prefer_useful`, what a
    passage teaches counts for more than it does in an answer.
    """
    if not isinstance(text, str):
        raise UsageError(f"The query must be text, not {type(text).__name__}.")
    setting = _reranker_setting(home) if rerank else reranker.OFF
    reranker.start_loading(home, setting, guess_language(text))
    with open_corpus(home, private=private) as corpus:
        query = corpus.parser.parse(text)
        terms = [term_statistics(corpus.parts, term) for term in query.terms]
        ranker = Ranker(query, terms, corpus.sources)
        speakers = corpus.speakers_meant(filters.speakers) or (
            query.speakers if own_words and query.asks_speaker else ()
        )
        only, undated = _narrowing(corpus, filters, speakers), _undated(corpus, filters, speakers, query.language)
        found = _candidates(corpus, query, terms, ranker, depth, only) if terms else []
        ranked = ranker.rank(found)
        if corpus.meanings:
            ranked = _with_similarity(ranked)
        if prefer_useful:
            ranked = _useful_first(ranked)
        ranked = _without_announcements(_without_excluded(corpus, ranked))
    ranked, scored_by, warning = reranker.rerank(home, setting, query, ranker, ranked)
    if prefer_useful and scored_by != "first":
        ranked = _useful_first(ranked)
    warnings = filter(None, (undated, corpus.warning, warning))
    return Ranked(corpus, query, terms, ranker, ranked, scored_by, " ".join(warnings) or None)


def search(
    home: Home,
    query: str,
    *,
    k: int = 5,
    private: bool = False,
    filters: Filters = NO_FILTERS,
    history: bool = False,
    rerank: bool = True,
) -> tuple[list[Hit], str | None]:
    """Return the best `k` passages and items, and a warning or None.

    With `history`, remembered items that were superseded are given too; otherwise their successors stand in for them.
    """
    if not isinstance(k, int) or k < 0:
        raise UsageError(f"k is {k!r}, but it must be a whole number, 0 or more.")
    ranked = rank(home, query, private=private, filters=filters, depth=_DEPTH + 2 * min(k, 10**6), rerank=rerank)
    hits = ranked.hits(ranked.candidates, k, history=history)
    return hits, " ".join(filter(None, (versions_notice(hits, ranked.query.language), ranked.warning))) or None


def prepare_for_serving(home: Home) -> None:
    """Start to fetch the ranking model of the home's language. From here on, no search waits long for a download."""
    reranker.fetch_in_background(home, _reranker_setting(home), home_language(home))


def knowledge_items(home: Home, *, private: bool = False) -> list[KnowledgeItem]:
    """Return every item, superseded ones too: the remembered ones, oldest first, then those of the inbox."""
    with open_corpus(home, private=private) as corpus:
        return list(corpus.items.values())


def is_citation(home: Home, citation: str, *, private: bool = False) -> bool:
    """Return whether a search can give this citation."""
    with open_corpus(home, private=private) as corpus:
        return citation in corpus.items or bool(corpus.published and corpus.published.keys_of([citation]))


def _reranker_setting(home: Home) -> str:
    setting = recall_settings(home).reranker
    return reranker.OFF if os.environ.get(_NO_RERANKER_VARIABLE) else setting


def _undated(corpus: Corpus, filters: Filters, speakers: Collection[str], language: Language) -> str | None:
    """Say how many sources a period leaves out only because they have no date."""
    if not (filters.since or filters.until):
        return None
    undated = {version for version, s in corpus.sources.items() if not s.date and filters.holds_path(s.path)}
    if speakers and corpus.published:
        undated &= {key.partition(":")[0] for key in corpus.published.spoken_by(speakers).values()}
    count = len(undated)
    sentence: str = language_data("replies")["undated_one" if count == 1 else "undated"][language]
    return sentence.format(count=count) if count else None


def _narrowing(corpus: Corpus, filters: Filters, speakers: Collection[str]) -> Query | None:
    """Return the filters as a query, or None. An item goes with its source; a remembered one has only a date."""
    clauses, items = [], corpus.items.values()
    if speakers and corpus.published:
        keys = corpus.published.spoken_by(speakers)
        spoken = [f"{ITEM_SOURCE}:{item.id}" for item in items if item.citation in keys]
        clauses.append(any_of("chunk", [*keys.values(), *spoken]))
    if filters.narrow_sources:
        corpus.require_folder(filters)
        kept = {v: s for v, s in corpus.sources.items() if filters.holds_path(s.path) and filters.holds_date(s.date)}
        ids = {source.source_id for source in kept.values()}
        remembered = (
            item for item in items if not (item.source_id or filters.folder) and filters.holds_date(item.date)
        )
        listed = [f"{ITEM_SOURCE}:{item.id}" for item in (*remembered, *(i for i in items if i.source_id in ids))]
        clauses.append(
            Query.boolean_query([(Occur.Should, any_of("source", kept)), (Occur.Should, any_of("chunk", listed))])
        )
    return Query.boolean_query([(Occur.Must, clause) for clause in clauses]) if clauses else None


def _candidates(
    corpus: Corpus, query: ParsedQuery, terms: Sequence[TermStatistics], ranker: Ranker, depth: int, only: Query | None
) -> list[Candidate]:
    """Gather candidates by BM25, from the registry's quotes on what the query names, and by meaning if configured."""
    published, parts = corpus.published, corpus.parts
    passages = best_passages(parts, terms, ranker.source_boosts(), depth, only)
    if query.is_general:
        passages += best_passages(parts, terms, {}, _USEFUL_DEPTH, useful_only(only))
    filed = published.quotes_on([*query.roles, *query.topics]) if published and query.subjects else {}
    best = sorted(filed, key=lambda key: (filed[key][0] != query.facet, -filed[key][1], key))[:_MOST_FILED]
    passages += [p for p in passages_in(parts, {chunk for chunk, _ in best}, only) if (p.chunk, p.start) in filed]
    similarities = corpus.meanings.similarities(query.text) if corpus.meanings else {}
    passages += passages_in(parts, corpus.meanings.nearest(similarities, _NEAREST), only) if corpus.meanings else []
    passages += _other_versions(corpus, passages, only)
    voices = published.voices({p.chunk for p in passages if p.source != ITEM_SOURCE}) if published else {}
    candidates = []
    for passage in dict.fromkeys(passages):
        speaker, is_host = voices.get(passage.chunk, (None, False))
        source, similarity = corpus.sources.get(passage.source), similarities.get(passage.chunk)
        as_quote = filed.get((passage.chunk, passage.start))
        candidates.append(Candidate(passage, source, speaker, is_host, as_quote, similarity))
    return candidates


def _other_versions(corpus: Corpus, passages: Sequence[IndexedPassage], only: Query | None) -> list[IndexedPassage]:
    """Fetch what other versions say in the place of these passages, which may lack the query's words."""
    wanted = {passage: keys for passage in passages if (keys := other_wordings(corpus, passage))}
    found = passages_in(corpus.parts, {key for keys in wanted.values() for key in keys}, only)
    return [twin for one, keys in wanted.items() for twin in counterparts(one, [p for p in found if p.chunk in keys])]


def _with_similarity(ranked: Sequence[Candidate]) -> list[Candidate]:
    """Add closeness in meaning to the scores. A passage that has no vector yet counts as average."""
    known = [candidate.similarity for candidate in ranked if candidate.similarity is not None]
    usual = sum(known) / max(len(known), 1)
    for candidate in ranked:
        candidate.score += _SIMILARITY_WEIGHT * ((candidate.similarity or usual) - usual)
    return best_first(ranked)


def _useful_first(ranked: Sequence[Candidate]) -> list[Candidate]:
    """Lower the passages that teach little. None is raised, so none becomes an answer for being useful."""
    for candidate in ranked:
        candidate.score -= _USEFULNESS_WEIGHT * (1 - candidate.passage.usefulness**0.5 + candidate.is_host / 2)
    return best_first(ranked)


def _without_excluded(corpus: Corpus, ranked: list[Candidate]) -> list[Candidate]:
    if not (corpus.published and (exclusions := corpus.published.exclusions)):
        return ranked
    quoted = {c.passage: _quoted_by(c) for c in ranked if c.source}
    texts = corpus.published.chunk_texts({chunk for each in quoted.values() for chunk, _ in each})

    def is_excluded(chunk: str, said: str, start: int) -> bool:
        start = start if start >= 0 else texts.get(chunk, "").find(said)
        return exclusions.cover(texts.get(chunk), (start, start + len(said)))

    def without_context(quote: Quote) -> Quote:
        return replace(quote, context=None) if exclusions.cover_context(quote.context) else quote

    kept = []
    for candidate in ranked:
        passage = candidate.passage
        if not any(is_excluded(chunk, said, passage.start) for chunk, said in quoted.get(passage, ())):
            context, lead_in = ("" if exclusions.cover(text) else text for text in (passage.context, passage.lead_in))
            candidate.passage = passage._replace(context=context, lead_in=lead_in)
            if candidate.insight:
                candidate.insight = with_quotes(candidate.insight, without_context)
            kept.append(candidate)
    return kept


def _quoted_by(candidate: Candidate) -> list[tuple[str, str]]:
    """Return each text of the source that a candidate would show, with the key of its chunk."""
    passage = candidate.passage
    if not candidate.insight:
        return [(passage.chunk, passage.text)]
    return [(f"{passage.source}:{q.citation.rpartition(':')[2]}", q.text) for q in candidate.insight.all_quotes]


def _without_announcements(ranked: Sequence[Candidate]) -> list[Candidate]:
    """Drop each paragraph that only announces a point, and give its score to that point."""
    led_in = {(c.passage.source, int(c.passage.place) - 1, c.passage.lead_in): c for c in ranked if c.passage.lead_in}
    kept = []
    for candidate in ranked:
        passage = candidate.passage
        point = candidate.source and led_in.get((passage.source, int(passage.place), passage.text))
        if point and point.passage.usefulness > passage.usefulness and only_announces(passage.text):
            point.score = max(point.score, candidate.score)
        else:
            kept.append(candidate)
    return best_first(kept)


def known_about(home: Home, text: str) -> str | None:
    """Write the shared knowledge items nearest to a text as a block. Return None if none has a word of it."""
    if not knowledge_items(home):
        return None
    ranked = rank(home, text, rerank=False)
    hits = ranked.hits([candidate for candidate in ranked.candidates if ranked.item_of(candidate)], _MOST_ITEMS)
    return context_block(hits, CONTEXT_BUDGET) if hits else None


def recall(
    home: Home, query: str, *, k: int = 5, private: bool = False, filters: Filters = NO_FILTERS, history: bool = False
) -> tuple[list[Hit], str | None]:
    """Search, and note the search in memory for feedback. Return the hits, best first, and a warning or None."""
    hits, warning = search(home, query, k=k, private=private, filters=filters, history=history)
    record_recall(home, well_formed(query), [hit.quote.citation for hit in hits], private=private)
    return hits, warning
