"""Search by meaning: keeping the vectors up to date, and fusing their similarity with BM25."""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from mega_brain_dagster.build.knowledge_items import items_of
from mega_brain_dagster.foundation.home import Home
from mega_brain_dagster.search import index
from mega_brain_dagster.search.embedding import Embedder, load_embedder
from mega_brain_dagster.search.ranking import Ranking, Scored
from mega_brain_dagster.search.vectors import Stored, embed_texts, fill_vectors, load_vectors, save_part, text_key
from mega_brain_dagster.store.memory import changing_memory, load_memory
from mega_brain_dagster.store.registry import open_registry
from mega_brain_dagster.store.sealed import remove_others

# Every text is nearest to something. Below this, one that shares no word with the query is no hit.
_LEAST_SIMILARITY = 0.25


def update_vectors(home: Home, model: str, progress: Callable[[int, int], None] = lambda done, total: None) -> int:
    """Embed each published text that has no vector yet, and return how many. The caller is the home's writer."""
    embedder, texts = load_embedder(home, model), list[str]()
    for private in (True, False):
        with open_registry(home, private=private) as registry:
            segments = index.segment_versions(registry, index.load_state(home).versions)
            entries = index.entries_of(registry, index.indexed_versions(registry, segments))
            texts += [entry.searched for entry in entries]
            texts += [index.item_entry(item).searched for item in items_of(registry)]
            if private and not registry.facts.team_registry:
                break
    folder = _folder(home.evidence, embedder)
    count = fill_vectors(folder, embedder, {text_key(text): text for text in texts}, progress)
    remove_others(folder.parent, {folder.name})
    index.vectors_stamp(home).parent.mkdir(exist_ok=True)
    index.vectors_stamp(home).write_text(embedder.id)
    return count


class Meanings:
    """The vectors of all that one reader may search. A chunk that has none yet is ranked by its words alone."""

    def __init__(self, home: Home, model: str, chunks: Mapping[str, str]) -> None:
        """`chunks` maps the key of each chunk to that of its text."""
        self._home = home
        self._embedder = load_embedder(home, model)
        self._stored = load_vectors(_folder(home.evidence, self._embedder))
        self._chunks = {key: self._stored[text] for key, text in chunks.items() if text in self._stored}
        self.set_items(())

    def set_items(self, entries: Sequence[index.Entry]) -> None:
        known = self._stored | load_vectors(_folder(self._home.memory, self._embedder)) if entries else {}
        new = embed_texts(self._embedder, (e.searched for e in entries if text_key(e.searched) not in known))
        self._keep_remembered(new)
        known |= new
        vectors = self._chunks | {entry.key: known[text_key(entry.searched)] for entry in entries}
        self._keys = sorted(vectors)
        self._rows = {key: row for row, key in enumerate(self._keys)}
        self._matrix = np.array([vectors[key] for key in self._keys], np.float32)

    def fuse(
        self, query: str, ranking: Ranking, found: Sequence[Scored], depth: int, only: Collection[str] | None
    ) -> list[Scored]:
        """Add the nearest texts to those that BM25 found, and give both measures equal weight, each from 0 to 1."""
        if not self._keys or not ranking.terms:
            return list(found)
        similarities = self._matrix @ self._embedder.embed(query)
        rows = np.flatnonzero(similarities >= _LEAST_SIMILARITY)
        if only is not None:
            rows = np.intersect1d(rows, np.array([self._rows[key] for key in only if key in self._rows], int))
        nearest = {self._keys[row] for row in rows[np.argsort(-similarities[rows], kind="stable")[:depth]]}
        found = [*found, *ranking.by_key(nearest - {scored.entry.key for scored in found})]
        near = {s.entry.key: float(similarities[self._rows[s.entry.key]]) for s in found if s.entry.key in self._rows}
        best = max((scored.score for scored in found), default=0) or 1
        low = min([_LEAST_SIMILARITY, *near.values()])
        spread = max(near.values(), default=low) - low or 1

        def fused(scored: Scored) -> Scored:
            by_words, similarity = scored.score / best, near.get(scored.entry.key)
            by_meaning = by_words if similarity is None else (similarity - low) / spread
            return replace(scored, score=(by_words + by_meaning) / 2, similarity=similarity)

        return [fused(scored) for scored in found]

    def _keep_remembered(self, new: Stored) -> None:
        """Under the lock, so that the vector of an item that was erased meanwhile is not written after it."""
        if new and self._home.memory.is_dir():
            with suppress(OSError), changing_memory(self._home):
                remembered = {text_key(index.item_entry(item).searched) for item in load_memory(self._home).items}
                if kept := {key: vector for key, vector in new.items() if key in remembered}:
                    save_part(_folder(self._home.memory, self._embedder), kept)


def _folder(parent: Path, embedder: Embedder) -> Path:
    return parent / "vectors" / embedder.id
