"""Search by meaning: keeping the vectors up to date, and finding the chunks nearest to a query."""

import heapq
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from mega_brain_dagster.core.database import parquet_files
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.sealed import remove_others
from mega_brain_dagster.registry.database import open_registry
from mega_brain_dagster.registry.knowledge_items import items_of
from mega_brain_dagster.registry.remembered import changing_memory, load_memory
from mega_brain_dagster.search import index
from mega_brain_dagster.search.embedding import Embedder, load_embedder
from mega_brain_dagster.search.vectors import Stored, embed_texts, fill_vectors, load_vectors, save_part, text_key

# Every text is nearest to something. Below this, one that shares no word with the query is no hit.
_LEAST_SIMILARITY = 0.25


def update_vectors(home: Home, model: str, progress: Callable[[int, int], None] = lambda done, total: None) -> int:
    """Embed each published text that has no vector yet, and return how many. The caller is the home's writer."""
    embedder, texts = load_embedder(home, model), list[str]()
    for private in (True, False):
        with open_registry(home, private=private) as registry:
            if registry.text_files:
                with registry.reading_segments():
                    texts += registry.column(f"""SELECT concat_ws(chr(10), nullif(heading, ''), text)
                        FROM {parquet_files(registry.text_files)} WHERE NOT has_secret
                        AND source_key IN (SELECT source_key FROM sources WHERE status = 'indexed')""")
            texts += [_embedded(index.item_passage(item)) for item in items_of(registry)]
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

    def set_items(self, items: Sequence[index.IndexedPassage]) -> None:
        known = self._stored | load_vectors(_folder(self._home.memory, self._embedder)) if items else {}
        new = embed_texts(self._embedder, (text for text in map(_embedded, items) if text_key(text) not in known))
        self._keep_remembered(new)
        known |= new
        vectors = self._chunks | {item.chunk: known[text_key(_embedded(item))] for item in items}
        self._keys = sorted(vectors)
        self._matrix = np.array([vectors[key] for key in self._keys], np.float32)

    def similarities(self, query: str) -> dict[str, float]:
        """The cosine of the query with each chunk and item, by its key."""
        found = (self._matrix @ self._embedder.embed(query)).tolist() if self._keys else []
        return dict(zip(self._keys, found, strict=True))

    @staticmethod
    def nearest(similarities: Mapping[str, float], count: int) -> list[str]:
        best = heapq.nlargest(count, similarities, key=similarities.__getitem__)
        return [key for key in best if similarities[key] >= _LEAST_SIMILARITY]

    def _keep_remembered(self, new: Stored) -> None:
        """Under the lock, so that the vector of an item that was erased meanwhile is not written after it."""
        if new and self._home.memory.is_dir():
            with suppress(OSError), changing_memory(self._home):
                remembered = {text_key(_embedded(index.item_passage(item))) for item in load_memory(self._home).items}
                if kept := {key: vector for key, vector in new.items() if key in remembered}:
                    save_part(_folder(self._home.memory, self._embedder), kept)


def _embedded(item: index.IndexedPassage) -> str:
    return "\n".join(filter(None, (item.context, item.text)))


def _folder(parent: Path, embedder: Embedder) -> Path:
    return parent / "vectors" / embedder.id
