"""Search over chunks and knowledge items. Commands, the Python API, `ask` and MCP all come through here."""

import threading
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache

from mega_brain_dagster.foundation.errors import UsageError
from mega_brain_dagster.foundation.home import Home
from mega_brain_dagster.foundation.text import well_formed
from mega_brain_dagster.memory.activity import record_recall
from mega_brain_dagster.search.hits import Hit, Results, unplaced
from mega_brain_dagster.search.index import ITEM_KEY, item_entry
from mega_brain_dagster.search.ranking import Ranking, Scored, any_of
from mega_brain_dagster.search.shelf import Shelf
from mega_brain_dagster.search.terms import query_words
from mega_brain_dagster.store.database import Row
from mega_brain_dagster.store.items import SUPERSEDED, KnowledgeItem
from mega_brain_dagster.store.quotes import Quote

_DEPTH = 60
# What was distilled from an agent's log tells more than the talk around it.
_LOG_WEIGHT = 0.5
_lock = threading.RLock()


@lru_cache(maxsize=4)
def _kept_shelf(home: Home, private: bool) -> Shelf:
    return Shelf(home, private=private)


@contextmanager
def _shelf(home: Home, private: bool) -> Iterator[Shelf]:
    with _lock:
        shelf = _kept_shelf(home, private)
        shelf.refresh()
        yield shelf


def search(
    home: Home,
    query: str,
    *,
    k: int = 5,
    private: bool = False,
    speaker: str | None = None,
    chunk_ids: Collection[str] | None = None,
    history: bool = False,
) -> Results:
    """The best `k` chunks and items. Any text is a safe query, and nothing is written.

    `speaker` and `chunk_ids` narrow the hits, and leave the terms' rarity as it is. With `history`, remembered items
    that were superseded are given too; otherwise their successors stand in for them.
    """
    if not isinstance(query, str):
        raise UsageError(f"The query must be text, not {type(query).__name__}.")
    if not isinstance(k, int) or k < 0:
        raise UsageError(f"k is {k!r}, but it must be a whole number, 0 or more.")
    with _shelf(home, private) as shelf:
        ranking = Ranking(shelf.parts, query_words(well_formed(query)), size=shelf.size, length=shelf.length)
        keys = _narrowed(shelf, speaker, chunk_ids)
        only = None if keys is None else any_of("key", keys)
        hits: list[Hit] = []
        depth, more = _DEPTH + 2 * min(k, shelf.size), k > 0
        while more and len(hits) < k:
            found, more = ranking.candidates(depth, only)
            if shelf.meanings:
                found = shelf.meanings.fuse(well_formed(query), ranking, found, depth, keys)
            hits = _choose(shelf, _hits(shelf, ranking, found, history), k)
            depth *= 4
        return Results(tuple(hits), ranking.terms, shelf.size)


def recall(
    home: Home, query: str, *, k: int = 5, private: bool = False, speaker: str | None = None, history: bool = False
) -> list[Hit]:
    """A search that is noted in memory, so that feedback and friction can be told of it."""
    hits = search(home, query, k=k, private=private, speaker=speaker, history=history).hits
    record_recall(home, well_formed(query), [hit.quote.citation for hit in hits], private=private)
    return list(hits)


def knowledge_items(home: Home, *, private: bool = False) -> list[KnowledgeItem]:
    """Every item, superseded ones included: the remembered ones, oldest first, then those of the inbox."""
    with _shelf(home, private) as shelf:
        return list(shelf.items.values())


def is_citation(home: Home, citation: str, *, private: bool = False) -> bool:
    """Whether a search can give this citation."""
    with _shelf(home, private) as shelf:
        return citation in shelf.items or bool(shelf.published and shelf.published.keys_of([citation]))


def _narrowed(shelf: Shelf, speaker: str | None, chunk_ids: Collection[str] | None) -> set[str] | None:
    if speaker is None and chunk_ids is None:
        return None
    if not shelf.published:
        return set()
    keys = shelf.published.keys_of(chunk_ids or ()) if speaker is None else shelf.published.spoken_by(speaker)
    cited = keys.keys() if chunk_ids is None else keys.keys() & set(chunk_ids)
    items = {ITEM_KEY + item.id for item in shelf.items.values() if item.citation in cited}
    return {keys[citation] for citation in cited} | items


def _hits(shelf: Shelf, ranking: Ranking, found: Sequence[Scored], history: bool) -> list[Hit]:
    """Best first. An item that no longer holds decays, and hands what it scored to its successor."""
    hits = []
    for scored in found:
        hit = _hit(shelf, ranking, scored)
        if hit.item and (latest := shelf.latest(hit.item)) is not hit.item:
            hits.append(replace(hit, quote=_item_quote(latest), item=latest))
        if history or not hit.item or hit.item.source_id or hit.item.status != SUPERSEDED:
            hits.append(hit)
    weighed = (replace(hit, score=round(hit.score * (hit.item.weight if hit.item else 1), 6)) for hit in hits)
    return sorted(weighed, key=lambda hit: (-hit.score, hit.item is None, hit.quote.citation, hit.quote.text))


def _hit(shelf: Shelf, ranking: Ranking, scored: Scored) -> Hit:
    whole = sum(term.rarity for term in ranking.terms)
    coverage = sum(term.rarity for term in ranking.terms if term.word in scored.matched) / whole
    entry = scored.entry
    if entry.key.startswith(ITEM_KEY) or not shelf.published:
        own = shelf.items[entry.key.removeprefix(ITEM_KEY)]
        return Hit(_item_quote(own), scored.score, scored.matched, coverage, own, similarity=scored.similarity)
    version, _, ordinal = entry.key.partition(":")
    source_id, kind = shelf.published.origins[version]
    quote = unplaced(entry.text, f"{source_id}:{ordinal}", source_id, entry.heading or None)
    record = shelf.records.get(source_id)
    # Each paragraph of an ADR matches its title. The decision is the one to show, unless another matches more.
    if record and set(scored.matched) <= set(ranking.scored(item_entry(record)).matched):
        quote = _item_quote(record)
    score = scored.score * (_LOG_WEIGHT if kind == "agent_log" else 1)
    return Hit(quote, score, scored.matched, coverage, record, similarity=scored.similarity)


def _choose(shelf: Shelf, hits: Sequence[Hit], k: int) -> list[Hit]:
    """One hit for each item, no chunk beside an item that is cut from it, and nothing that the user excluded."""
    chosen: dict[str, Hit] = {}
    cited: set[str] = set()
    for hit in hits:
        if len(chosen) == k:
            break
        subject = hit.item.id if hit.item else hit.quote.citation
        if subject in chosen or (not hit.item and subject in cited):
            continue
        if not (hit.quote.source_id and shelf.published and shelf.published.exclusions.cover(hit.quote.text)):
            chosen[subject] = hit
            cited.add(hit.quote.citation)
    places = shelf.published.places(cited) if shelf.published else {}
    return [_placed(hit, places[hit.quote.citation]) if hit.quote.source_id else hit for hit in chosen.values()]


def _placed(hit: Hit, place: Row) -> Hit:
    quote = Quote.of(place | {"text": hit.quote.text, "context": hit.quote.context})
    return replace(hit, quote=quote, speaker_part=place["speaker_part"])


def _item_quote(item: KnowledgeItem) -> Quote:
    return unplaced(item.text, item.citation, item.source_id or "")
