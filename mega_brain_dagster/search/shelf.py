"""All that one reader may search: a published registry, and the knowledge items of the inbox and of memory."""

from collections.abc import Hashable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from mega_brain_dagster.foundation.home import Home
from mega_brain_dagster.foundation.text import text_hash
from mega_brain_dagster.search.index import index_in_memory, item_entry, state_file, vectors_stamp
from mega_brain_dagster.search.published import Published
from mega_brain_dagster.search.ranking import Part
from mega_brain_dagster.store.items import SUPERSEDED, KnowledgeItem
from mega_brain_dagster.store.memory import load_memory, memory_file

if TYPE_CHECKING:
    from mega_brain_dagster.search.semantic import Meanings

_SETTINGS = "settings.yaml"


class Shelf:
    """Call `refresh` before each use. It costs a few `stat` calls while nothing has changed."""

    def __init__(self, home: Home, *, private: bool) -> None:
        self.home = home
        self.published: Published | None = None
        self.items: dict[str, KnowledgeItem] = {}
        self.records: dict[str, KnowledgeItem] = {}
        """The item of each ADR, by its source's id."""
        self.meanings: Meanings | None = None
        self.parts: list[Part] = []
        self.size = self.length = 0
        self._private = private
        self._stamps: tuple[Hashable, Hashable] = (None, None)

    def refresh(self) -> None:
        home = self.home
        # Stamps come first: what changes while it is read is read again next time.
        watched = (home.registry, state_file(home), vectors_stamp(home), home.journal, home.config / _SETTINGS)
        stamps = tuple(map(_stamp, watched)), _stamp(memory_file(home))
        if stamps == self._stamps:
            return
        if stamps[0] != self._stamps[0]:
            self.published = Published(home, private=self._private) if home.registry.exists() else None
            self.meanings = self._load_meanings()
        self.items = self._load_items()
        self.records = {item.source_id or "": item for item in self.items.values() if item.kind == "adr"}
        entries = [item_entry(item) for item in self.items.values()]
        self.parts = [Part(index_in_memory(entries))] if entries else []
        self.size, self.length = len(entries), sum(entry.length for entry in entries)
        if self.meanings:
            self.meanings.set_items(entries)
        if self.published:
            self.parts += self.published.parts
            self.size += self.published.size
            self.length += self.published.length
        self._stamps = stamps

    def latest(self, item: KnowledgeItem) -> KnowledgeItem:
        """The end of the line of its successors."""
        seen = {item.id}
        while item.status == SUPERSEDED and item.superseded_by in self.items and item.superseded_by not in seen:
            item = self.items[item.superseded_by]
            seen.add(item.id)
        return item

    def _load_meanings(self) -> "Meanings | None":
        if not (model := _embedding_model(self.home)):
            return None
        from mega_brain_dagster.search.semantic import Meanings

        return Meanings(self.home, model, self.published.text_keys() if self.published else {})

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


def _embedding_model(home: Home) -> str | None:
    """The default is none, and loading the settings would take a cold search as long again."""
    if not (home.config / _SETTINGS).exists():
        return None
    from mega_brain_dagster.foundation.settings import load_settings

    return load_settings(home).recall.embedding_model


def _stamp(path: Path) -> Hashable:
    try:
        status = path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns
