"""The registry as the ENTITY-REGISTRY dict: `{"roles": {canonical: entity}, "persons": ..., ...}`."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from typing import Any

from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import EntityType
from mega_brain_dagster.core.text import excerpt, fold
from mega_brain_dagster.documents.inventory import live_documents, read_stamp, read_text
from mega_brain_dagster.registry.database import Registry
from mega_brain_dagster.registry.decisions import SAVED_HISTORY, history_item
from mega_brain_dagster.registry.first_seen import read_first_seen
from mega_brain_dagster.registry.journal import in_force, read_journal

Entity = dict[str, Any]
SECTIONS: dict[EntityType, str] = {"role": "roles", "person": "persons", "theme": "themes", "concept": "concepts"}
HISTORY_LENGTH = 20
"""An entity's `detection_history` holds this many mentions at most. The table `mentions` holds all."""
GIVEN_TYPE = "entity_type_as_given"
"""The journal uses the key `entity_type` itself, so an imported entity's own is kept under this one."""
_SUMMED = ("mention_count", "weighted_score", "direct", "inferred", "emergent")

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
        SELECT m.*, c.quotable, s.source_key
        FROM mentions m JOIN chunks c USING (chunk_id) JOIN sources s ON s.source_id = m.source_id
        WHERE entity_type = 'role'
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


def registry_dict(registry: Registry) -> dict[str, dict[str, Entity]]:
    """The registry as a dict. An imported entity keeps the keys that the registry does not compute."""
    given: defaultdict[tuple[str, str], Entity] = defaultdict(dict)
    saved: defaultdict[str, list[Entity]] = defaultdict(list)
    for row in registry.rows("FROM imports"):
        key, entity = (row["entity_type"], row["canonical"]), json.loads(row["entity"])
        # A detection that adds no mention is one that the inbox has too.
        saved[row["canonical"]] += entity.pop(SAVED_HISTORY, [])[: row["mention_count"]]
        given[key] = combined(given[key], entity)
    history: defaultdict[str, list[Entity]] = defaultdict(list)
    for role, item in _history(registry):
        history[role].append(item)

    result: dict[str, dict[str, Entity]] = {section: {} for section in SECTIONS.values()}
    for row in registry.rows(_ENTITIES):
        name, is_role = row["canonical"], row["entity_type"] == "role"
        imported = {key: value for key, value in given[row["entity_type"], name].items() if key != "entity_type"}
        if GIVEN_TYPE in imported:
            imported["entity_type"] = imported.pop(GIVEN_TYPE)
        breakdown = {level: row[f"{level}_count"] for level in ("direct", "inferred", "emergent")}
        own = [item for item in (*history[name], *saved[name]) if is_role and not _is_among(item, imported)]
        own = sorted(own, key=lambda item: item["timestamp"] or "")[-HISTORY_LENGTH:]
        result[SECTIONS[row["entity_type"]]][name] = imported | {
            "canonical": name,
            "aliases": _joined(imported.get("aliases"), row["aliases"]),
            "mention_count": row["mention_count"],
            "mention_breakdown": (imported.get("mention_breakdown") or {}) | breakdown,
            "weighted_score": float(row["weighted_score"]),
            "sources": _joined(imported.get("sources"), row["sources"]),
            **({"quote_count": row["quote_count"]} if is_role else {}),
            "has_agent": bool(imported.get("has_agent")),
            "status": row["status"],
            "domain_ids": _joined(imported.get("domain_ids"), row["domains"]),
            "detection_history": [*(imported.get("detection_history") or ()), *own],
        }
    _add_coverage(registry, result["themes"])
    _add_artifacts(registry, result)
    return result


def combined(one: Entity, other: Entity) -> Entity:
    """Two given entities as one. Figures add up and lists join; of two other values, the first stays."""
    result = dict(one)
    for key, value in other.items():
        held = result.get(key)
        if held is None:
            result[key] = value
        elif isinstance(held, list) and isinstance(value, list):
            result[key] = held + (value if key == "detection_history" else [v for v in value if v not in held])
        elif isinstance(held, dict) and isinstance(value, dict):
            result[key] = combined(held, value)
        elif key in _SUMMED and isinstance(held, int | float) and isinstance(value, int | float):
            result[key] = type(held + value)(Decimal(str(held)) + Decimal(str(value)))
        elif key == "has_agent":
            result[key] = held or value
    return result


def standing_imports(registry: Registry) -> list[Mapping[str, Any]]:
    """The data of the journal's imports, oldest first. They are the team's, so a public build has none."""
    entries = in_force(read_journal(registry.home)) if registry.facts.ceiling != "L1" else []
    return [entry.data for entry in entries if entry.kind == "import"]


def mark_agents(home: Home, roles: dict[str, Entity]) -> None:
    """Set `has_agent` where the role has an agent file. That is the state of the disk, and no part of a build."""
    for document in live_documents(home):
        if document.entity_type == "role" and document.subject in roles:
            roles[document.subject]["has_agent"] = True
    for role in roles.values():
        artifacts = role.get("artifacts")
        paths = (home.root / str(path) for path in artifacts) if isinstance(artifacts, list) else ()
        found = (path for path in paths if path.is_relative_to(home.agents) and path.is_file())
        if any(not read_stamp(read_text(path) or "", path) for path in found):
            role["has_agent"] = True


def _joined(given: Iterable[str] | None, own: Iterable[str] | None) -> list[str]:
    return list(dict.fromkeys([*(given or ()), *(own or ())]))


def _add_artifacts(registry: Registry, sections: Mapping[str, dict[str, Entity]]) -> None:
    """The files that the latest bootstrap found for each entity. They are counted apart, and are never evidence."""
    if not (found := next((d["artifacts"] for d in reversed(standing_imports(registry)) if "artifacts" in d), None)):
        return
    names = """
        SELECT entity_type, alias, canonical FROM aliases
        UNION ALL SELECT entity_type, unnest([name, other]), canonical FROM merges
        UNION ALL SELECT entity_type, entity ->> 'canonical', canonical FROM imports
        UNION ALL SELECT entity_type, canonical, canonical FROM entities
    """
    rows = registry.connection.execute(f"FROM ({names}) t(kind, name, canonical) ORDER BY name = canonical, 1, 2, 3")
    canonicals = {(kind, fold(name)): canonical for kind, name, canonical in rows.fetchall()}
    paths: defaultdict[tuple[EntityType, str], set[str]] = defaultdict(set)
    for artifact in found:
        if canonical := canonicals.get((artifact["entity_type"], fold(artifact["name"]))):
            paths[artifact["entity_type"], canonical].update(artifact["paths"])
    for (kind, canonical), files in paths.items():
        sections[SECTIONS[kind]][canonical] |= {"artifact_count": len(files), "artifacts": sorted(files)}


def _add_coverage(registry: Registry, themes: dict[str, Entity]) -> None:
    """What the dossier rules need to know of each theme."""
    coverage = {
        "chunks_by_source": "SELECT theme, source_id, count(*) FROM theme_assignments GROUP BY ALL ORDER BY ALL",
        "chunks_by_voice": "SELECT theme, person, chunk_count FROM voices ORDER BY theme, rank",
    }
    for key, sql in coverage.items():
        for theme, name, chunks in registry.connection.execute(sql).fetchall():
            themes[theme][key] = counts = themes[theme].get(key) or {}
            counts[name] = chunks


def _history(registry: Registry) -> Iterator[tuple[str, Entity]]:
    first_seen = read_first_seen(registry.home)
    for row in registry.with_text().rows(_HISTORY):
        context = excerpt(row["text"], row["start_offset"], row["end_offset"]) if row["quotable"] else row["surface"]
        weight, seen = float(row["weight"]), first_seen.get(row["source_key"], registry.facts.built_at)
        yield row["canonical"], history_item(row["detection_type"], weight, seen, row["source_id"], context)


def _is_among(item: Entity, imported: Entity) -> bool:
    earlier = imported.get("detection_history") or ()
    return any((other.get("source"), other.get("context")) == (item["source"], item["context"]) for other in earlier)
