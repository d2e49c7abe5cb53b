"""Search over passages, insights and knowledge items. `recall`, `ask` and `brief` all come through here."""

import math
import os
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from tantivy import Occur, Query

from mega_brain_dagster.core.errors import UsageError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.text import bare_words, well_formed, words
from mega_brain_dagster.language import Language, guess_language, language_data
from mega_brain_dagster.memory.activity import record_recall
from mega_brain_dagster.memory.store import KnowledgeItem
from mega_brain_dagster.registry.lookup import home_language
from mega_brain_dagster.registry.quotes import Quote
from mega_brain_dagster.search.corpus import Corpus, open_corpus, recall_settings
from mega_brain_dagster.search.entries import ITEM_SOURCE, IndexedPassage
from mega_brain_dagster.search.filters import Filters
from mega_brain_dagster.search.hits import Hit, context_block, versions_notice
from mega_brain_dagster.search.index import any_of
from mega_brain_dagster.search.insights import with_quotes
from mega_brain_dagster.search.ranking import (
    Candidate,
    Ranker,
    best_first,
    best_passages,
    passages_in,
    term_statistics,
    useful_only,
    with_phrases,
)
from mega_brain_dagster.search.relevance import rerank
from mega_brain_dagster.search.reranker import OFF, Reranker
from mega_brain_dagster.search.results import Ranked, counterparts, other_wordings
from mega_brain_dagster.search.spelling import corrected
from mega_brain_dagster.search.verdicts import Judge

NO_FILTERS = Filters()
_NO_RERANKER_VARIABLE = "MEGA_BRAIN_NO_RERANKER"
_DEPTH = 250
_USEFUL_DEPTH = 100
_MOST_FILED = 60
_NEAREST = 40
_MOST_ITEMS = 5
CONTEXT_BUDGET = 1500
_MOST_WORDINGS = 8
_SAME_VOICE = 5
_FEWEST_OF_VOICE, _SPREAD_DEPTH = 3, 100
QUICK = 0.5
"""The effort at which a search takes less than half a second on two cores."""
_PHRASE = re.compile(r'"([^"]+)"|“([^”]+)”')


def rank(
    home: Home,
    text: str,
    *,
    private: bool = False,
    filters: Filters = NO_FILTERS,
    depth: int = _DEPTH,
    effort: float = 1,
    phrases: Sequence[str] = (),
    spread: bool = False,
) -> Ranked:
    """Retrieve the candidates for a query, rerank the best, and decide which of them answer.

    Any text is safe, nothing is written to the home, and filters leave the terms' rarity as it is. A query that asks
    what somebody says is narrowed to that speaker. `effort` scales how many candidates the ranking model reads, and at
    0 it is not used. Each of `phrases` must stand in a candidate, word for word. With `spread`, each voice keeps
    only its best candidates.
    """
    if not isinstance(text, str):
        raise UsageError(f"The query must be text, not {type(text).__name__}.")
    reranker = _reranker(home) if effort else Reranker(home, OFF)
    reranker.start_loading(guess_language(text))
    with open_corpus(home, private=private) as corpus:
        query = corpus.parser.parse(text)
        if is_corrected := (meant := corrected(corpus, query.text)) != query.text:
            query = corpus.parser.parse(meant)
        terms = [term_statistics(corpus.parts, term) for term in query.terms]
        ranker = Ranker(query, terms, corpus.sources)
        speakers = corpus.speakers_meant(filters.speakers or (query.speakers if query.asks_speaker else ()))
        only, undated = _narrowing(corpus, filters, speakers), _undated(corpus, filters, speakers, query.language)
        found = _candidates(corpus, ranker, depth, with_phrases(only, phrases)) if terms else []
        emptied_by = filters.names if terms and not (found or phrases) else ()
        found = [c for c in found if all(f" {bare_words(each)} " in f" {bare_words(c.said)} " for each in phrases)]
        ranked = _without_excluded(corpus, ranker.rank(found))
    ranked, scored_by, warning = rerank(reranker, query, _best_of_each_voice(ranked) if spread else ranked, effort)
    judge = Judge(corpus, ranker, scored_by)
    judge.decide(ranked)
    warning = " ".join(filter(None, (undated, corpus.warning, warning))) or None
    return Ranked(corpus, query, terms, judge, ranked, scored_by, warning, is_corrected, emptied_by)


def search(
    home: Home,
    query: str | Sequence[str],
    *,
    k: int = 5,
    private: bool = False,
    filters: Filters = NO_FILTERS,
    history: bool = False,
    spread: bool = False,
    effort: float = 1,
) -> tuple[list[Hit], str | None]:
    """Return the best `k` passages and items for a query or several wordings of it, and a warning or None.

    Words in double quotes must stand in a hit as they are, if any passage has them so. With `spread`, each voice is
    heard before any is heard again. With `history`, remembered items that were superseded are given too; otherwise
    their successors stand in for them.
    """
    if not isinstance(k, int) or k < 0:
        raise UsageError(f"k is {k!r}, but it must be a whole number, 0 or more.")
    wordings: list[Any] = list(query) if isinstance(query, list | tuple) else [query]
    if not 0 < len(wordings) <= _MOST_WORDINGS:
        raise UsageError(f"A search takes 1 to {_MOST_WORDINGS} wordings, but {len(wordings)} were given.")
    depth = _DEPTH // min(len(wordings), 2) + 2 * min(k, 10**6)
    ranking = partial(
        rank, home, private=private, filters=filters, depth=depth, effort=effort / len(wordings), spread=spread
    )
    rankings, notices = [], []
    for wording in wordings:
        quoted = (match[1] or match[2] for match in _PHRASE.finditer(wording)) if isinstance(wording, str) else ()
        ranked = ranking(wording, phrases=(phrases := [phrase for phrase in quoted if words(phrase)]))
        if phrases and not ranked.candidates and (ranked := ranking(wording)).candidates:
            said = language_data("replies")["no_phrase"][ranked.query.language]
            notices.append(said.format(phrases="”, “".join(map(well_formed, phrases))))
        rankings.append(ranked)
        notices += [*ranked.notices, ranked.warning]
        if unknown := ranked.judge.unknown_names:
            said = language_data("replies")["unknown_names"][ranked.query.language]
            notices.append(said.format(names="”, “".join(unknown)))
    candidates = _fused(rankings)
    candidates = _each_voice_first(candidates) if spread else candidates
    hits = replace(rankings[0], candidates=candidates).hits(candidates, k, history=history)
    notices.insert(0, versions_notice(hits, rankings[0].query.language))
    return hits, " ".join(dict.fromkeys(filter(None, notices))) or None


def _fused(rankings: Sequence[Ranked]) -> list[Candidate]:
    """Join the candidates of several wordings. Each wording has equal say, and what several find comes first."""
    if len(rankings) == 1:
        return list(rankings[0].candidates)
    top = max((ranked.candidates[0].score for ranked in rankings if ranked.candidates), default=0)
    surest: dict[IndexedPassage, Candidate] = {}
    shares: defaultdict[IndexedPassage, float] = defaultdict(float)
    for ranked in rankings:
        for candidate in ranked.candidates:
            shares[candidate.passage] += math.exp(max(candidate.score - ranked.candidates[0].score, -50))
            known = surest.get(candidate.passage, candidate)
            surest[candidate.passage] = max(known, candidate, key=lambda c: (c.verdict != "no_evidence", c.confidence))
    for passage, candidate in surest.items():
        candidate.score = top + math.log(shares[passage])
    return best_first(surest.values())


def _voice(candidate: Candidate) -> str:
    """Return who speaks. Without speakers, a folder such as a handbook is one voice, with all that lies below it."""
    folders = candidate.source.path.split("/")[:-1] if candidate.source else []
    return candidate.speaker or "/".join(folders[:2]) or candidate.passage.source


def _best_of_each_voice(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Keep the best few of each voice, so that the ranking model reads many voices. Few voices keep more each."""
    voices = list(map(_voice, candidates))
    most, heard = max(_FEWEST_OF_VOICE, _SPREAD_DEPTH // max(len(set(voices)), 1)), Counter[str]()
    kept = []
    for candidate, voice in zip(candidates, voices, strict=True):
        heard[voice] += 1
        kept += [candidate] if heard[voice] <= most else []
    return kept


def _each_voice_first(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Lower a candidate for each better one of its voice. Hosts go last."""
    heard: Counter[str] = Counter()
    for candidate in candidates:
        voice = _voice(candidate)
        candidate.score -= _SAME_VOICE * min(heard[voice] + 2 * candidate.measures["host"], 3)
        heard[voice] += 1
        if not candidate.speaker and voice != (source := candidate.passage.source):
            candidate.score -= _SAME_VOICE * min(heard[source], 1)
            heard[source] += 1
    return best_first(candidates)


def prepare_for_serving(home: Home) -> None:
    """Start to fetch the ranking model of the home's language. From here on, no search waits long for a download."""
    _reranker(home).fetch_in_background(home_language(home))


def knowledge_items(home: Home, *, private: bool = False) -> list[KnowledgeItem]:
    """Return every item, superseded ones too: the remembered ones, oldest first, then those of the inbox."""
    with open_corpus(home, private=private) as corpus:
        return list(corpus.items.values())


def is_citation(home: Home, citation: str, *, private: bool = False) -> bool:
    """Return whether a search can give this citation."""
    with open_corpus(home, private=private) as corpus:
        return citation in corpus.items or bool(corpus.published and corpus.published.keys_of([citation]))


def _reranker(home: Home) -> Reranker:
    setting = recall_settings(home).reranker
    return Reranker(home, OFF if os.environ.get(_NO_RERANKER_VARIABLE) else setting)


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


def _candidates(corpus: Corpus, ranker: Ranker, depth: int, only: Query | None) -> list[Candidate]:
    """Gather candidates by BM25, from the registry's quotes on what the query names, and by meaning if configured."""
    query, terms = ranker.query, ranker.terms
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


def known_about(home: Home, text: str) -> str | None:
    """Write the shared knowledge items nearest to a text as a block. Return None if none has a word of it."""
    if not knowledge_items(home):
        return None
    ranked = rank(home, text, effort=0)
    hits = ranked.hits([candidate for candidate in ranked.candidates if ranked.item_of(candidate)], _MOST_ITEMS)
    return context_block(hits, CONTEXT_BUDGET) if hits else None


def recall(
    home: Home, query: str, *, k: int = 5, private: bool = False, filters: Filters = NO_FILTERS, history: bool = False
) -> tuple[list[Hit], str | None]:
    """Search, and note the search in memory for feedback. Return the hits, best first, and a warning or None."""
    hits, warning = search(home, query, k=k, private=private, filters=filters, history=history)
    record_recall(home, well_formed(query), [hit.quote.citation for hit in hits], private=private)
    return hits, warning
