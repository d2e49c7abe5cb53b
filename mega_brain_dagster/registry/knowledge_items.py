"""The knowledge items of a registry's agent logs and decision records, and `evidence/knowledge_items.json`."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from functools import cache
from itertools import groupby
from pathlib import Path

from mega_brain_dagster.core.database import Row
from mega_brain_dagster.core.files import load_versioned, save_versioned
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.text import digest, text_hash
from mega_brain_dagster.registry.database import Registry, open_registry
from mega_brain_dagster.registry.items import KnowledgeItem

_FORMAT_VERSION = 1
_MOST_TYPED_LINES = 12
_ORIGIN = ("agent", "session", "project", "branch", "model")


def items_of(registry: Registry) -> list[KnowledgeItem]:
    """As stored for this very build, else distilled now."""
    stored = load_versioned(
        items_file(registry.home),
        _FORMAT_VERSION,
        lambda content: [KnowledgeItem(**item) for item in content["builds"][_build_key(registry)]],
    )
    return _distil(registry) if stored is None else stored


def update_items(home: Home) -> list[KnowledgeItem]:
    """Store the items of the published registry and of its team build, and return the former."""
    with open_registry(home, private=True) as registry, open_registry(home, private=False) as team:
        builds = {key: items_of(build) for key, build in {_build_key(b): b for b in (team, registry)}.items()}
        plain = {key: [asdict(item) for item in items] for key, items in builds.items()}
        save_versioned(items_file(home), _FORMAT_VERSION, {"builds": plain}, indent=1)
        return builds[_build_key(registry)]


def items_file(home: Home) -> Path:
    return home.evidence / "knowledge_items.json"


def _distil(registry: Registry) -> list[KnowledgeItem]:
    rows = registry.rows("FROM sources WHERE status = 'indexed' AND kind <> 'prose' ORDER BY date, path, source_id")
    if not rows:
        return []
    from mega_brain_dagster.registry.decision_records import record_items

    sources = [row | {"facts": json.loads(row["facts"])} for row in rows]
    found = registry.rows(
        """SELECT c.chunk_id, source_id, c.heading, c.speaker, c.line FROM chunks c JOIN sources s USING (source_id)
        WHERE s.kind <> 'prose' AND c.quotable ORDER BY source_id, c.ordinal"""
    )
    texts = registry.texts(row["chunk_id"] for row in found)
    chunks = defaultdict(list)
    for row in found:
        chunks[row["source_id"]].append(row | {"text": texts[row["chunk_id"]]})
    logs, records = ([source for source in sources if source["kind"] == kind] for kind in ("agent_log", "adr"))
    return [*record_items(records, chunks), *_log_items(logs, chunks)]


def _log_items(sources: Sequence[Row], chunks: Mapping[str, Sequence[Row]]) -> list[KnowledgeItem]:
    """A resumed session repeats the one before it, so each statement is kept once, from the earliest."""
    from mega_brain_dagster.registry.agent_logs import find_statements

    items: dict[str, KnowledgeItem] = {}
    for source in sources:
        origin = {"path": source["path"], **{name: value for name in _ORIGIN if (value := source["facts"].get(name))}}
        for chunk, own_words in _own_words(chunks.get(source["source_id"], ())):
            for number, (kind, text) in enumerate(find_statements(own_words), 1):
                item = KnowledgeItem(
                    *(chunk["chunk_id"] + (f"#{number}" if number > 1 else ""), kind, text, source["title"]),
                    date=source["date"],
                    layer=source["layer"],
                    source_id=source["source_id"],
                    metadata=origin | {"speaker": chunk["speaker"]},
                )
                items.setdefault(text_hash(text), item)
    return list(items.values())


def _own_words(chunks: Sequence[Row]) -> Iterator[tuple[Row, str]]:
    """A prompt of very many lines is mostly pasted output. What its writer says stands in the first."""
    for (speaker, _), group in groupby(chunks, lambda chunk: (chunk["speaker"], chunk["line"])):
        message = list(group)
        if speaker == "user" and sum(chunk["text"].count("\n") + 1 for chunk in message) > _MOST_TYPED_LINES:
            yield message[0], message[0]["text"].partition("\n")[0]
        else:
            yield from ((chunk, chunk["text"]) for chunk in message)


def _build_key(registry: Registry) -> str:
    return digest(registry.facts.content, registry.facts.ceiling, _code())


@cache
def _code() -> str:
    return digest(
        *(Path(__file__).with_stem(name).read_bytes() for name in ("agent_logs", "decision_records", "knowledge_items"))
    )
