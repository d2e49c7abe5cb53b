"""Decision records as knowledge items, with their links matched to the files of the inbox."""

import json
import posixpath
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from mega_brain_dagster.core.database import Row
from mega_brain_dagster.core.text import fold
from mega_brain_dagster.registry.items import PARTLY_SUPERSEDED, SUPERSEDED, KnowledgeItem

_DECISION = re.compile(r" > (?:[\d.]+ )?(?:decision|decisao|proposal|proposta)(?! drivers)")
_PREAMBLE = re.compile(r" > (?:status|estado|situacao)\b")
_FILE_NUMBER = re.compile(r"(?:adr\W?)?(\d{1,5})(?!\d)", re.IGNORECASE)
_FEWEST_WORDS = 4
_IN_FORCE = ("accepted", "approved", SUPERSEDED, PARTLY_SUPERSEDED)


def record_items(sources: Sequence[Row], chunks: Mapping[str, Sequence[Row]]) -> list[KnowledgeItem]:
    """One item for each record: the first paragraph of its decision."""
    records = {source["path"]: source for source in sources if chunks.get(source["source_id"])}
    items = {path: _item(source, chunks[source["source_id"]]) for path, source in records.items()}
    for path, source in records.items():
        if SUPERSEDED in items[path].status and (successors := _linked(source, "superseded_by", records)):
            items[path] = replace(items[path], superseded_by=items[successors[0]].id)
    # Often only the newer record has the link. A mere proposal does not yet unseat the older one.
    for path, source in records.items():
        for relation, status in (("supersedes", SUPERSEDED), ("partly_supersedes", PARTLY_SUPERSEDED)):
            for older in _linked(source, relation, records):
                item = items[older]
                if not item.superseded_by and (SUPERSEDED in item.status or source["facts"]["status"] in _IN_FORCE):
                    kept = item.status if SUPERSEDED in item.status else status
                    items[older] = replace(item, status=kept, superseded_by=items[path].id)
    return list(items.values())


def _item(source: Row, chunks: Sequence[Row]) -> KnowledgeItem:
    def rank(chunk: Row) -> tuple[bool, bool, bool]:
        section = " > " + fold(chunk["heading"] or "").removeprefix(fold(source["title"])).removeprefix(" > ")
        is_preamble = section == " > " or bool(_PREAMBLE.search(section))
        return not _DECISION.search(section), is_preamble, len(chunk["text"].split()) < _FEWEST_WORDS

    chunk, facts = min(chunks, key=rank), source["facts"]
    return KnowledgeItem(
        *(chunk["chunk_id"], "adr", chunk["text"], source["title"], facts["status"]),
        date=source["date"],
        layer=source["layer"],
        source_id=source["source_id"],
        metadata={"path": source["path"], **({"number": number} if (number := _number(source)) else {})},
    )


def _linked(source: Row, relation: str, records: Mapping[str, Row]) -> list[str]:
    """The paths of the records that these links name. A name or a number holds inside its own folder only."""
    folder = posixpath.dirname(source["path"])
    paths = []
    for target in json.loads(source["facts"].get(relation, "[]")):
        name = posixpath.basename(target)
        number = _FILE_NUMBER.match(name)
        exact = (posixpath.normpath(posixpath.join(folder, target)), posixpath.join(folder, name))
        numbered = (
            path
            for path, other in records.items()
            if number and posixpath.dirname(path) == folder and _number(other) == str(int(number[1]))
        )
        found = next((path for path in exact if path in records), None) or next(numbered, None)
        if found and found != source["path"]:
            paths.append(found)
    return paths


def _number(source: Row) -> str | None:
    """That of the file's name comes first: a record that was begun as a copy often keeps the old one in its title."""
    named = _FILE_NUMBER.match(posixpath.basename(source["path"]))
    return str(int(named[1])) if named else source["facts"].get("number")
