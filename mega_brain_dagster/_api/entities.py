"""The registry as a dict, the normalization of names, and the triggers."""

import pickle
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from mega_brain_dagster._api.protocol import logged, reported
from mega_brain_dagster.detection.vocabulary import load_vocabulary
from mega_brain_dagster.exchange.registry_dict import SECTIONS, Entity, mark_agents, registry_dict
from mega_brain_dagster.exchange.registry_editor import RegistryEditor
from mega_brain_dagster.foundation.errors import UsageError
from mega_brain_dagster.foundation.home import Home
from mega_brain_dagster.foundation.records import ENTITY_TYPES, EntityType
from mega_brain_dagster.foundation.text import count_of
from mega_brain_dagster.policy.matching import Match
from mega_brain_dagster.policy.naming import format_name, name_key
from mega_brain_dagster.policy.rules import load_policy
from mega_brain_dagster.policy.triggers import Verdict
from mega_brain_dagster.store.journal import append_entry
from mega_brain_dagster.store.registry import open_registry


@logged
def load_registry() -> dict[str, Any]:
    """The published registry as `{"roles": {canonical: entity}, "persons": ..., "themes": ..., "concepts": ...}`.

    The dict is the caller's own to change. Its sections are empty where nothing is published yet.
    """
    home = Home.locate()
    if not home.registry.exists():
        return {section: {} for section in SECTIONS.values()}
    status = home.registry.stat()
    registry: dict[str, Any] = pickle.loads(_published(home, status.st_ino, status.st_mtime_ns))
    mark_agents(home, registry["roles"])
    return registry


@reported
def normalize_entity(
    name: str,
    entity_type: str,
    registry: dict[str, Any] | None = None,
    source_id: str | None = None,
    auto_save: bool = False,
    domain_hint: str | None = None,
) -> dict[str, Any]:
    """Resolve a name to its canonical entity, which is created where there is none.

    In the review band `needs_review` is true, `canonical` is the candidate, and the dict stays as it was.
    """
    return _normalize([name], entity_type, registry, source_id, auto_save, domain_hint)[0]


@logged
def normalize_entities_batch(
    entities_list: Iterable[str],
    entity_type: str,
    source_id: str | None = None,
    auto_save: bool = False,
    *,
    registry: dict[str, Any] | None = None,
    domain_hint: str | None = None,
) -> list[dict[str, Any]]:
    """`normalize_entity` for each name in turn, against one registry."""
    if isinstance(entities_list, str):
        raise UsageError("entities_list is one string, but it must be a list of names. Use normalize_entity for one.")
    return _normalize(list(entities_list), entity_type, registry, source_id, auto_save, domain_hint)


@reported
def check_agent_triggers(registry: dict[str, Any] | None = None) -> dict[str, Any]:
    """The established roles (`triggers_ready`), and the emerging ones with their needs (`triggers_pending`)."""
    editor = open_editor(registry)
    roles = editor.entities("role").items()
    return _by_tier(agent_trigger(editor, role, entity) for role, entity in roles)


@reported
def check_dossier_triggers(registry: dict[str, Any] | None = None) -> dict[str, Any]:
    """As `check_agent_triggers`, for themes and people. An item has `subject` and `entity_type`, not `role`."""
    editor = open_editor(registry)
    return _by_tier(
        {"subject": name, "entity_type": kind}
        | _trigger(editor, editor.entities(kind).get(name, {}), verdict, "create_dossier")
        for kind, name, verdict in editor.dossier_verdicts()
    )


def open_editor(registry: dict[str, Any] | None) -> RegistryEditor:
    if not isinstance(registry, dict | None):
        raise UsageError(
            f"registry is a {type(registry).__name__}, but it must be a dict such as load_registry() gives."
        )
    home = Home.locate()
    return RegistryEditor(load_registry() if registry is None else registry, load_policy(home), load_vocabulary(home))


def agent_trigger(editor: RegistryEditor, role: str, entity: Entity) -> dict[str, Any]:
    trigger = _trigger(editor, entity, editor.verdict("role", entity), "create_agent")
    return {"role": role, **trigger, "has_agent": bool(entity.get("has_agent"))}


@lru_cache(maxsize=1)
def _published(home: Home, *_identity: int) -> bytes:
    """The published registry dict, pickled, which is the fastest way to hand each caller a copy."""
    with open_registry(home, private=True) as registry:
        return pickle.dumps(registry_dict(registry))


def _normalize(
    names: Sequence[str],
    entity_type: str,
    registry: dict[str, Any] | None,
    source_id: str | None,
    auto_save: bool,
    domain_hint: str | None,
) -> list[dict[str, Any]]:
    if entity_type not in ENTITY_TYPES:
        raise UsageError(f"entity_type is {entity_type!r}, but it must be one of {', '.join(ENTITY_TYPES)}.")
    kind: EntityType = entity_type
    results = open_editor(registry).normalize(names, kind, source_id, domain_hint)
    if auto_save and names:
        _save(kind, source_id, zip(names, (match for match, _ in results), strict=True))
    return [
        {"canonical": match.canonical, "match_type": match.match_type, "score": match.score, "entity_type": kind}
        | {"created": created, "needs_review": match.needs_review}
        for match, created in results
    ]


def _save(entity_type: EntityType, source_id: str | None, matches: Iterable[tuple[str, Match]]) -> None:
    """Journal the names, and refresh. A name in the review band is stored as its own entity, to be reviewed."""
    from mega_brain_dagster.refresh import refresh

    home, parts = Home.locate(), []
    for name, match in matches:
        kept = format_name(name, entity_type) if match.needs_review else match.canonical
        alias = None if name_key(name, entity_type) == name_key(kept, entity_type) else " ".join(name.split())
        parts.append({"name": kept, "alias": alias})
    summary = f"Register {', '.join(str(part['name']) for part in parts[:3])} ({count_of(len(parts), 'name')})"
    data = {"entity_type": entity_type, "source_id": source_id, "parts": parts, "summary": summary}
    append_entry(home, "register", data)
    refresh(home)


def _trigger(editor: RegistryEditor, entity: Entity, verdict: Verdict, when_established: str) -> dict[str, Any]:
    return {
        "tier": verdict.tier,
        "weighted_score": float(entity.get("weighted_score") or 0),
        "source_count": len(set(entity.get("sources") or ())),
        "action": verdict.action(when_established),
        "reason": verdict.reason,
        "policy_version": editor.policy.version,
    } | ({} if verdict.tier == "established" else {"needs": verdict.needs})


def _by_tier(triggers: Iterable[dict[str, Any]]) -> dict[str, Any]:
    ranked = sorted(
        triggers, key=lambda trigger: (-trigger["weighted_score"], trigger.get("role") or trigger["subject"])
    )
    return {
        "triggers_ready": [trigger for trigger in ranked if trigger["tier"] == "established"],
        "triggers_pending": [trigger for trigger in ranked if trigger["tier"] == "emerging"],
    }
