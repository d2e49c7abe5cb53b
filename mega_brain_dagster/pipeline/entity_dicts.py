"""The registry as the ENTITY-REGISTRY dict: `{"roles": {canonical: entity}, "persons": ..., ...}`."""

import json
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from mega_brain_dagster.documents.inventory import live_documents
from mega_brain_dagster.foundation.home import Home
from mega_brain_dagster.foundation.records import EntityType
from mega_brain_dagster.foundation.text import excerpt
from mega_brain_dagster.store.registry import Registry

Entity = dict[str, Any]
SECTIONS: dict[EntityType, str] = {"role": "roles", "person": "persons", "theme": "themes", "concept": "concepts"}
HISTORY_LENGTH = 20
"""An entity's `detection_history` holds this many mentions at most. The table `mentions` holds all."""

_ENTITIES = """
    WITH named AS (SELECT entity_type, canonical, list(alias ORDER BY alias) AS aliases FROM aliases GROUP BY ALL),
    seen AS (
        SELECT entity_type, canonical, list(source_id ORDER BY source_id) AS sources FROM (
            SELECT entity_type, canonical, source_id FROM mentions
            UNION SELECT entity_type, canonical, unnest(sources) FROM imports
        ) GROUP BY ALL
    )
    FROM entities LEFT JOIN named USING (entity_type, canonical) LEFT JOIN seen USING (entity_type, canonical)
    ORDER BY entity_type, canonical
"""
_HISTORY = f"""
    WITH latest AS (
        SELECT m.*, c.quotable FROM mentions m JOIN chunks c USING (chunk_id) WHERE entity_type = 'role'
        QUALIFY row_number() OVER (
            PARTITION BY canonical ORDER BY m.source_id DESC, c.ordinal DESC, start_offset DESC
        ) <= {HISTORY_LENGTH}
    )
    SELECT latest.*, t.text FROM latest JOIN chunk_text t USING (chunk_id)
    ORDER BY latest.source_id, ordinal, start_offset
"""


def new_entity(canonical: str) -> Entity:
    return {
        "canonical": canonical,
        "aliases": [],
        "mention_count": 0,
        "mention_breakdown": {"direct": 0, "inferred": 0, "emergent": 0},
        "weighted_score": 0.0,
        "sources": [],
        "has_agent": False,
        "status": "emergent_candidate",
        "detection_history": [],
    }


def history_item(detection_type: str, weight: float, timestamp: str, source: str | None, context: str) -> Entity:
    return {"type": detection_type, "weight": weight, "timestamp": timestamp, "source": source, "context": context}


def registry_dict(registry: Registry) -> dict[str, dict[str, Entity]]:
    """An imported entity keeps the keys that it came with, where the registry has no say on them."""
    given: defaultdict[tuple[str, str], Entity] = defaultdict(dict)
    for row in registry.rows("FROM imports"):
        given[row["entity_type"], row["canonical"]] |= json.loads(row["entity"])
    history: defaultdict[str, list[Entity]] = defaultdict(list)
    for role, item in _history(registry):
        history[role].append(item)

    result: dict[str, dict[str, Entity]] = {section: {} for section in SECTIONS.values()}
    for row in registry.rows(_ENTITIES):
        name, is_role = row["canonical"], row["entity_type"] == "role"
        imported = {key: value for key, value in given[row["entity_type"], name].items() if key != "entity_type"}
        own = [item for item in history[name] if is_role and not _is_among(item, imported)]
        result[SECTIONS[row["entity_type"]]][name] = imported | {
            "canonical": name,
            "aliases": row["aliases"] or [],
            "mention_count": row["mention_count"],
            "mention_breakdown": {level: row[f"{level}_count"] for level in ("direct", "inferred", "emergent")},
            "weighted_score": float(row["weighted_score"]),
            "sources": row["sources"] or [],
            "has_agent": bool(imported.get("has_agent")),
            "status": row["status"],
            "domain_ids": row["domains"] or imported.get("domain_ids", []),
            "detection_history": [*(imported.get("detection_history") or ()), *own],
        }
    _add_coverage(registry, result["themes"])
    return result


def mark_agents(home: Home, roles: dict[str, Entity]) -> None:
    """Set `has_agent` where the role has an agent file. That is the state of the disk, and no part of a build."""
    for document in live_documents(home):
        if document.entity_type == "role" and document.subject in roles:
            roles[document.subject]["has_agent"] = True


def _add_coverage(registry: Registry, themes: dict[str, Entity]) -> None:
    """What the dossier rules need to know of each theme."""
    coverage = {
        "chunks_by_source": "SELECT theme, source_id, count(*) FROM theme_assignments GROUP BY ALL ORDER BY ALL",
        "chunks_by_voice": "SELECT theme, person, chunk_count FROM voices ORDER BY theme, rank",
    }
    for key, sql in coverage.items():
        for theme, name, chunks in registry.connection.execute(sql).fetchall():
            themes[theme].setdefault(key, {})[name] = chunks


def _history(registry: Registry) -> Iterator[tuple[str, Entity]]:
    for row in registry.with_text().rows(_HISTORY):
        context = excerpt(row["text"], row["start_offset"], row["end_offset"]) if row["quotable"] else row["surface"]
        weight, built_at = float(row["weight"]), registry.facts.built_at
        yield row["canonical"], history_item(row["detection_type"], weight, built_at, row["source_id"], context)


def _is_among(item: Entity, imported: Entity) -> bool:
    earlier = imported.get("detection_history") or ()
    return any((other.get("source"), other.get("context")) == (item["source"], item["context"]) for other in earlier)
