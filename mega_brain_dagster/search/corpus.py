"""All that one reader may search: a published registry, and the knowledge items of the inbox and of memory."""

import threading
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from mega_brain_dagster.core.errors import ConfigError, UsageError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.settings import RecallSettings, load_settings
from mega_brain_dagster.core.text import text_hash, words
from mega_brain_dagster.detection.vocabulary import load_vocabulary
from mega_brain_dagster.memory.store import SUPERSEDED, KnowledgeItem, load_memory, memory_file
from mega_brain_dagster.registry.gate import sharing_stamp
from mega_brain_dagster.registry.policy import Decay, default_config, load_policy
from mega_brain_dagster.search.entries import (
    entry_of,
    item_passage,
)
from mega_brain_dagster.search.filters import Filters, SpeakerNames
from mega_brain_dagster.search.index import (
    IndexPart,
    index_in_memory,
    state_file,
    vectors_stamp,
)
from mega_brain_dagster.search.models import ModelError
from mega_brain_dagster.search.published import IndexedSource, Published
from mega_brain_dagster.search.query import QueryParser

if TYPE_CHECKING:
    from mega_brain_dagster.search.semantic import Meanings

_MOST_LISTED = 8
_lock = threading.RLock()


class Corpus:
    """One state of the registry and memory, with its indexes. `open_corpus` makes another when a file has changed."""

    def __init__(
        self,
        home: Home,
        published: Published | None,
        meanings: "Meanings | None",
        warning: str | None,
        *,
        private: bool,
    ) -> None:
        self.warning = warning
        """Why the configured search by meaning is not used."""
        self.home, self.published, self._private = home, published, private
        self.sources: Mapping[str, IndexedSource] = published.sources if published else {}
        self.items = self._load_items()
        self.records = {item.source_id or "": item for item in self.items.values() if item.kind == "adr"}
        """The item of each ADR, by its source's id."""
        passages = [item_passage(item) for item in self.items.values()]
        self.parts = [IndexPart(index_in_memory(map(entry_of, passages)))] if passages else []
        self.parts += published.parts if published else []
        self.meanings = copy(meanings)
        if self.meanings:
            self.meanings.set_items(passages)

    @cached_property
    def parser(self) -> QueryParser:
        """Return the query parser that knows this corpus's names and speakers."""
        return QueryParser(load_vocabulary(self.home), self.published.names if self.published else {}, self._speakers)

    @cached_property
    def named_words(self) -> frozenset[str]:
        """Return the folded words of all titles, paths and speakers' names."""
        names = [f"{source.title} {source.path}" for source in self.sources.values()]
        return frozenset(words(" ".join([*names, *(self.published.speakers if self.published else ())])))

    @cached_property
    def decay(self) -> Decay:
        """Return the weights of outdated items. A broken policy gives the defaults, so that searching still works."""
        try:
            return load_policy(self.home).config.decay
        except ConfigError:
            return default_config().decay

    def speakers_meant(self, names: Sequence[str]) -> list[str]:
        """Resolve names to speakers. Raise `UsageError` for a name that no speaker has."""
        meant = []
        for name in names:
            if not (found := self._speakers.meant_by(name)):
                nearest = self._speakers.nearest(name)
                hint = f"Did you mean {nearest}?" if nearest else "`mega-brain people` lists who speaks."
                raise UsageError(f"No source has a speaker called {name}. {hint}")
            meant += found
        return meant

    def require_folder(self, filters: Filters) -> None:
        """Raise `UsageError` if the filters name a folder that holds no source."""
        if filters.folder and not any(filters.holds_path(source.path) for source in self.sources.values()):
            folders = sorted({source.path.partition("/")[0] for source in self.sources.values() if "/" in source.path})
            hint = f"The inbox has {', '.join(folders[:_MOST_LISTED])}." if folders else "The inbox has no folders."
            raise UsageError(f"No source lies in {filters.folder}. Give a folder relative to the inbox. {hint}")

    @cached_property
    def _speakers(self) -> SpeakerNames:
        published = self.published
        return (
            SpeakerNames(published.speakers, published.names.get("person", {})) if published else SpeakerNames({}, {})
        )

    def latest(self, item: KnowledgeItem) -> KnowledgeItem:
        """Follow an item's successors, and return the last one."""
        seen = {item.id}
        while item.status == SUPERSEDED and item.superseded_by in self.items and item.superseded_by not in seen:
            item = self.items[item.superseded_by]
            seen.add(item.id)
        return item

    def _load_items(self) -> dict[str, KnowledgeItem]:
        memory = load_memory(self.home)
        distilled = [
            replace(item, status=SUPERSEDED, superseded_by=successor)
            if (successor := memory.overrides and memory.overrides.get(text_hash(item.text)))
            else item
            for item in (self.published.items if self.published else ())
        ]
        items = {item.id: item for item in (*memory.items, *distilled) if self._private or item.layer != "L3"}
        return {
            key: item if item.superseded_by in items else replace(item, superseded_by=None)
            for key, item in items.items()
        }


@contextmanager
def open_corpus(home: Home, *, private: bool) -> Iterator[Corpus]:
    """Give the current corpus to one thread at a time. It is loaded again only when a file has changed."""
    with _lock:
        # Stamps come first: what changes while it is read is read again next time.
        watched = (
            home.registry,
            state_file(home),
            vectors_stamp(home),
            home.journal,
            *sorted(home.config.glob("*.yaml")),
        )
        stamps = (*map(_stamp, watched), private or sharing_stamp(home))
        yield _corpus(home, private, stamps, _stamp(memory_file(home)))


def recall_settings(home: Home) -> RecallSettings:
    """Return the search settings, which are read again only when their file has changed."""
    return _settings(home, _stamp(home.config / "settings.yaml"))


@lru_cache(maxsize=2)
def _settings(home: Home, _stamp: Hashable) -> RecallSettings:
    return load_settings(home).recall


@lru_cache(maxsize=2)
def _corpus(home: Home, private: bool, stamps: Hashable, _memory_stamp: Hashable) -> Corpus:
    return Corpus(home, *_published(home, private, stamps), private=private)


@lru_cache(maxsize=2)
def _published(home: Home, private: bool, _stamps: Hashable) -> "tuple[Published | None, Meanings | None, str | None]":
    published = Published(home, private=private) if home.registry.exists() else None
    if not (model := recall_settings(home).embedding_model):
        return published, None, None
    from mega_brain_dagster.search.semantic import Meanings

    try:
        return published, Meanings(home, model, published.vector_keys() if published else {}), None
    except ModelError as error:
        return published, None, f"This was not searched by meaning. {error}"


def _stamp(path: Path) -> Hashable:
    try:
        status = path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns
