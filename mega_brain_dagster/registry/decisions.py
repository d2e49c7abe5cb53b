"""The journal's entries as the build uses them. Names are compared folded, and an absent name leaves its entry dormant.

| Kind       | Data                                   | Effect                                              |
|------------|----------------------------------------|-----------------------------------------------------|
| `merge`    | entity_type, name, other               | `name` becomes an alias of `other`                  |
| `separate` | entity_type, name, other               | The two stay apart and are not asked about again    |
| `rename`   | entity_type, name, other               | The entity that holds `name` is shown as `other`    |
| `ignore`   | entity_type, name                      | The entity that holds `name` leaves the registry    |
| `exclude`  | text_hash, sketch                      | That quote is never shown                           |
| `pin`      | entity_type, name, text_hash, word_count, facet | That chunk stands in the entity's documents |
| `register` | the fields of `Registered`             | One mention from the Python API                     |
| `import`   | entities: ENTITY-REGISTRY entities, each with its entity_type | Their figures add to the evidence |
| `autonomy` | cell, level                            | Below `controlled`, the name resolver merges nothing unasked |

An entry with `parts` stands for one entry for each part, with the part's keys on top of its own. So a decision on
several names or quotes is stored and undone as a whole. Entries of other kinds belong to the cells, and change
no table.
"""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from mega_brain_dagster.core.records import ENTITY_TYPES, EntityType, Level
from mega_brain_dagster.core.text import digest, fold
from mega_brain_dagster.registry.journal import JournalEntry, in_force
from mega_brain_dagster.registry.policy import Weights

_ON_NAMES = ("merge", "separate", "rename", "ignore")
_ON_TABLES = (*_ON_NAMES, "exclude", "pin", "register", "import")

AUTONOMY = "autonomy"
NAME_RESOLVER = "name_resolver"
"""The one cell that acts inside the build."""
ASK_FIRST = "ask_first"
"""The kind of `NameDecision` that sends all the similar names of its type to review. It has no name."""
SAVED_HISTORY = "saved_detections"
"""Apart from an imported `detection_history`, which is kept whole, since only the latest of these are shown."""


class NameDecision(NamedTuple):
    """A person's decision to merge, separate, rename or ignore a name."""

    kind: str
    entity_type: EntityType
    name: str
    other: str | None
    speakers: Mapping[str, Sequence[str]] = {}
    """For a "name" or "other" that is a bare first name, the path and id of a source in which that person speaks."""


class Pin(NamedTuple):
    """A person's decision that a chunk belongs in the documents of a subject."""

    entity_type: EntityType
    name: str
    text_hash: str
    word_count: int
    facet: str | None
    sketch: str | None
    source: tuple[str, ...]
    """The id and the path that its source had."""

    @classmethod
    def of(cls, data: Mapping[str, Any]) -> "Pin":
        """Read a pin's entry. One of release 1.1.0 has no sketch, and names its source only in its summary."""
        source = data.get("source") or re.findall(r"^Pin (.+?):\d+ to ", str(data.get("summary")))
        return cls._make([*map(data.get, cls._fields[:-1]), tuple(source)])


class Registered(NamedTuple):
    """A mention that a Python function saved."""

    entity_type: EntityType
    name: str
    alias: str | None
    source_id: str | None
    level: Level | None
    """None in an entry of release 1.0.0, which gave no points."""
    context: str | None
    detected_at: str | None
    domain_hint: str | None

    def as_entity(self, weights: Weights) -> dict[str, Any]:
        """Return this mention as an entity of ENTITY-REGISTRY.json, with the points that the policy gives it."""
        entity: dict[str, Any] = {
            "entity_type": self.entity_type,
            "canonical": self.name,
            "aliases": [self.alias] if self.alias else [],
            "mention_count": 1,
            "sources": [self.source_id] if self.source_id else [],
        }
        if self.level:
            kind, points = (
                "direct" if self.level == "strong" else self.level,
                weights.points(self.entity_type, self.level),
            )
            entity |= {"weighted_score": points, "mention_breakdown": {kind: 1}}
            if self.context:
                entity[SAVED_HISTORY] = [history_item(kind, points, self.detected_at, self.source_id, self.context)]
        return entity


def history_item(kind: str, weight: float, timestamp: str | None, source: str | None, context: str) -> dict[str, Any]:
    """Return one detection in the shape that ENTITY-REGISTRY.json has under `detection_history`."""
    return {"type": kind, "weight": weight, "timestamp": timestamp, "source": source, "context": context}


@dataclass(frozen=True, slots=True)
class Decisions:
    """The decisions in force that change the registry's tables, sorted by kind, with a hash of them all."""

    on_names: tuple[NameDecision, ...]
    """Oldest first; a later one overrides an earlier one."""
    excluded_quotes: Mapping[str, str | None]
    """The sketch of each excluded passage, by its hash."""
    pins: tuple[Pin, ...]
    imported: tuple[Mapping[str, Any], ...]
    """Entities in the shape of ENTITY-REGISTRY.json."""
    registered: tuple[Registered, ...]
    digest: str

    @classmethod
    def of(cls, journal: Sequence[JournalEntry]) -> "Decisions":
        """Collect the decisions of a journal that are not undone."""
        standing = in_force(journal)
        entries = [part for entry in standing if entry.kind in _ON_TABLES for part in _parts(entry)]
        levels = [e.data["level"] for e in standing if e.kind == AUTONOMY and e.data["cell"] == NAME_RESOLVER]
        if levels and levels[-1] != "controlled":
            entries += [JournalEntry(0, "", ASK_FIRST, {"entity_type": kind, "name": ""}) for kind in ENTITY_TYPES]
        # Importing an entity again replaces its earlier import.
        imported = {
            (entity["entity_type"], fold(entity["canonical"])): entity
            for entry in entries
            if entry.kind == "import"
            for entity in entry.data["entities"]
        }
        return cls(
            on_names=tuple(_name_decision(entry) for entry in entries if entry.kind in (*_ON_NAMES, ASK_FIRST)),
            excluded_quotes={e.data["text_hash"]: e.data.get("sketch") for e in entries if e.kind == "exclude"},
            pins=tuple(Pin.of(entry.data) for entry in entries if entry.kind == "pin"),
            imported=tuple(imported.values()),
            registered=tuple(
                Registered._make(map(e.data.get, Registered._fields)) for e in entries if e.kind == "register"
            ),
            digest=digest(json.dumps([(entry.kind, entry.data) for entry in entries], sort_keys=True)),
        )


def built_entries(journal: Sequence[JournalEntry], built: str) -> int:
    """Return how many entries of the journal a registry has taken in, from the digest of its decisions."""
    return next((count for count in range(len(journal), 0, -1) if Decisions.of(journal[:count]).digest == built), 0)


def _name_decision(entry: JournalEntry) -> NameDecision:
    data = entry.data
    return NameDecision(entry.kind, data["entity_type"], data["name"], data.get("other"), data.get("speakers") or {})


def _parts(entry: JournalEntry) -> list[JournalEntry]:
    shared = {key: value for key, value in entry.data.items() if key != "parts"}
    return [replace(entry, data=shared | part) for part in entry.data.get("parts", [{}])]
