"""The public functions on entities: the registry as a dict, names, triggers, and detection in one text."""

import pickle
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any

from mega_brain_dagster.api.protocol import logged, reported
from mega_brain_dagster.core.errors import UsageError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import ENTITY_TYPES, Chunk, EntityType, Mention, ThemeHit
from mega_brain_dagster.core.text import excerpt, sentence_spans
from mega_brain_dagster.detection.people import find_people
from mega_brain_dagster.detection.source_text import SourceText, TidyText
from mega_brain_dagster.detection.themes import theme_detector
from mega_brain_dagster.detection.vocabulary import load_vocabulary
from mega_brain_dagster.documents.inventory import live_documents
from mega_brain_dagster.documents.writer import withheld_subjects
from mega_brain_dagster.exchange.imports import SavedMention, save_mentions
from mega_brain_dagster.exchange.registry_dict import SECTIONS, Entity, RegistryEditor, mark_agents, registry_dict
from mega_brain_dagster.registry.database import open_registry
from mega_brain_dagster.registry.exclusions import Exclusions
from mega_brain_dagster.registry.gate import sharing_stamp
from mega_brain_dagster.registry.name_forms import Match, format_name, name_key
from mega_brain_dagster.registry.policy import level_of, load_policy
from mega_brain_dagster.registry.triggers import Verdict, refuse_theme

_WITHHELD = "A person decided that its document is not to be written."


@logged
def load_registry(*, private: bool = False) -> dict[str, Any]:
    """Return the registry as `{"roles": {canonical: entity}, "persons": ..., "themes": ..., "concepts": ...}`.

    It holds what is shared, and with `private` all. The dict is the caller's own to change. Its sections are empty
    if nothing is published yet.
    """
    home = Home.locate()
    if not home.registry.exists():
        return {section: {} for section in SECTIONS.values()}
    status = home.registry.stat()
    state = status.st_ino, status.st_mtime_ns, Exclusions.of(home).digest, private or sharing_stamp(home)
    registry: dict[str, Any] = pickle.loads(_published(home, private, state))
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
    """Resolve each name in turn as `normalize_entity` does, against one registry."""
    if isinstance(entities_list, str):
        raise UsageError("entities_list is one string, but it must be a list of names. Use normalize_entity for one.")
    return _normalize(list(entities_list), entity_type, registry, source_id, auto_save, domain_hint)


@reported
def check_agent_triggers(registry: dict[str, Any] | None = None, *, private: bool = False) -> dict[str, Any]:
    """List the roles that have no agent yet. Without `registry`, `private` adds the private sources.

    `triggers_ready` are due one, `triggers_pending` are emerging and have `needs`, and `triggers_refused` are
    established, but get none for the reason in `refusal`.
    """
    editor = open_editor(registry, private=private)
    return _by_tier(agent_triggers(editor, editor.entities("role")))


@reported
def check_dossier_triggers(registry: dict[str, Any] | None = None, *, private: bool = False) -> dict[str, Any]:
    """List themes and people as `check_agent_triggers` lists roles, with `has_dossier` on each."""
    editor, home = open_editor(registry, private=private), Home.locate()
    written = {(document.entity_type, document.subject) for document in live_documents(home, "dossier")}
    withheld = withheld_subjects(home, "dossier_writer")

    def refusal(kind: EntityType, name: str) -> str | None:
        quotes = editor.entities(kind).get(name, {}).get("quote_count")
        return refuse_theme(quotes) if kind == "theme" and quotes is not None else None

    return _by_tier(
        {"subject": name, "entity_type": kind, "has_dossier": (kind, name) in written}
        | _trigger(editor, editor.entities(kind).get(name, {}), verdict, "create_dossier")
        | _refused(verdict, _WITHHELD if (kind, name) in withheld else refusal(kind, name))
        for kind, name, verdict in editor.dossier_verdicts()
    )


def open_editor(registry: dict[str, Any] | None, *, private: bool = False) -> RegistryEditor:
    """Return an editor for the caller's registry dict, or else for a copy of the published one."""
    home = Home.locate()
    registry = load_registry(private=private) if registry is None else registry
    return RegistryEditor(registry, load_policy(home), load_vocabulary(home))


def agent_triggers(editor: RegistryEditor, roles: Iterable[str]) -> Iterator[dict[str, Any]]:
    """Yield the trigger of each of these roles that has a tier and no agent."""
    withheld = withheld_subjects(Home.locate(), "agent_writer")
    for role in roles:
        entity = editor.entities("role")[role]
        if not entity.get("has_agent") and (verdict := editor.verdict("role", entity)).tier:
            refusal = _WITHHELD if ("role", role) in withheld else editor.refusal(role, entity)
            trigger = _trigger(editor, entity, verdict.lacking(refusal), "create_agent") | _refused(verdict, refusal)
            yield {"role": role, **trigger, "has_agent": False}


@lru_cache(maxsize=1)
def _published(home: Home, private: bool, _state: Hashable) -> bytes:
    """Return the published registry dict, pickled, which is the fastest way to hand each caller a copy."""
    with open_registry(home, private=private) as registry:
        return pickle.dumps(registry_dict(registry))


def _normalize(
    names: Sequence[str],
    entity_type: str,
    registry: dict[str, Any] | None,
    source_id: str | None,
    auto_save: bool,
    domain_hint: str | None,
) -> list[dict[str, Any]]:
    """Resolve and count names, journal them with `auto_save`, and return a result for each."""
    if entity_type not in ENTITY_TYPES:
        raise UsageError(f"entity_type is {entity_type!r}, but it must be one of {', '.join(ENTITY_TYPES)}.")
    kind: EntityType = entity_type
    editor = open_editor(registry)
    results = editor.normalize(names, kind, source_id, domain_hint)
    if auto_save:
        saved = [_as_saved(name, kind, match) for name, (match, _) in zip(names, results, strict=True)]
        save_mentions(Home.locate(), kind, saved, source_id, domain_hint=editor.domain(domain_hint))
    return [
        {"canonical": match.canonical, "match_type": match.match_type, "score": match.score, "entity_type": kind}
        | {"created": created, "needs_review": match.needs_review}
        for match, created in results
    ]


def _as_saved(name: str, entity_type: EntityType, match: Match) -> SavedMention:
    """Return a name as it is journalled. One in the review band is stored as its own entity, to be reviewed."""
    kept = format_name(name, entity_type) if match.needs_review else match.canonical
    is_alias = name_key(name, entity_type) != name_key(kept, entity_type)
    return SavedMention(kept, " ".join(name.split()) if is_alias else None)


def _trigger(editor: RegistryEditor, entity: Entity, verdict: Verdict, when_established: str) -> dict[str, Any]:
    """Return the keys that every trigger has, with `needs` if it is not established."""
    return {
        "tier": verdict.tier,
        "weighted_score": float(entity.get("weighted_score") or 0),
        "source_count": len(set(entity.get("sources") or ())),
        "action": verdict.action(when_established),
        "reason": verdict.reason,
        "policy_version": editor.policy.version,
    } | ({} if verdict.tier == "established" else {"needs": verdict.needs})


def _refused(verdict: Verdict, refusal: str | None) -> dict[str, Any]:
    """Return the keys that mark an established trigger as refused, if there is a reason to."""
    return {"action": "refuse", "refusal": refusal} if refusal and verdict.tier == "established" else {}


def _by_tier(triggers: Iterable[dict[str, Any]]) -> dict[str, Any]:
    """Sort triggers by score, and group them as ready, pending and refused."""
    ranked = sorted(
        triggers, key=lambda trigger: (-trigger["weighted_score"], trigger.get("role") or trigger["subject"])
    )
    return {
        "triggers_ready": [trigger for trigger in ranked if trigger["action"].startswith("create_")],
        "triggers_pending": [trigger for trigger in ranked if trigger["tier"] == "emerging"],
        "triggers_refused": [trigger for trigger in ranked if "refusal" in trigger],
    }


_CHUNK_CHARACTERS = 1200


@reported
def detect_roles_in_text(
    text: str, source_id: str | None = None, registry: dict[str, Any] | None = None, *, auto_save: bool = False
) -> dict[str, Any]:
    """Find the roles in a text, one item for each role and level, and count them in `registry`.

    An item's `weight` is that of its strongest mention, and its `spans` are offsets in `text`.
    With `auto_save`, the mentions are stored too, once for each text and source.
    """
    editor, tidy = open_editor(registry), TidyText.of(text)
    mentions = editor.vocabulary.roles.find(SourceText.of([Chunk(tidy.text)]))
    canonical = editor.canonicals("role", {mention.name for mention in mentions})
    known = set(editor.entities("role"))
    found: defaultdict[tuple[str, str], list[tuple[Mention, str]]] = defaultdict(list)
    saved = []
    for mention in mentions:
        role, level = canonical[mention.name], mention.detection_type
        context = excerpt(tidy.text, mention.start, mention.end)
        alias = None if level == "inferred" else mention.surface.lower()
        editor.count("role", role, source_id, level=level_of(mention), alias=alias, context=context)
        # Stored as an alias, the words of one mention ("rep") would merge every role that they also name.
        saved.append(SavedMention(role, None, level_of(mention), context))
        found[role, level].append((mention, context))
    if auto_save:
        save_mentions(Home.locate(), "role", saved, source_id, text=tidy.text)
        # What was published may have held this text already.
        editor = editor if registry is not None else open_editor(None)
    weights = editor.policy.config.weights
    triggers = agent_triggers(editor, dict.fromkeys(role for role, _ in found if role in editor.entities("role")))
    return {
        "roles_detected": [
            {
                "role": role,
                "detection_type": level,
                "weight": max(weights.points("role", level_of(mention)) for mention, _ in group),
                "contexts": [context for _, context in group],
                "spans": [list(tidy.original(mention.start, mention.end)) for mention, _ in group],
            }
            for (role, level), group in found.items()
        ],
        "new_roles": [
            {"role": role, "detection_type": level}
            for role, level in found
            if level == "emergent" and role not in known
        ],
        "triggers_activated": [
            trigger | {"trigger_type": trigger["action"]} for trigger in triggers if trigger["action"] == "create_agent"
        ],
    }


@reported
def detect_people_in_text(
    text: str, source_id: str | None = None, registry: dict[str, Any] | None = None, *, auto_save: bool = False
) -> dict[str, Any]:
    """Find the people in a text, with their spans. A lone first name is listed, but not counted."""
    editor, tidy = open_editor(registry), TidyText.of(text)
    known = (*editor.vocabulary.known_people, *(name for name in editor.entities("person") if " " in name))
    mentions = find_people(SourceText.of([Chunk(tidy.text)]), known=known).mentions
    canonical = editor.canonicals("person", {m.name for m in mentions if m.detection_type != "unresolved"})
    spans: defaultdict[str, list[list[int]]] = defaultdict(list)
    saved = []
    for mention in mentions:
        name = canonical.get(mention.name, mention.name)
        spans[name].append(list(tidy.original(mention.start, mention.end)))
        if mention.detection_type != "unresolved":
            editor.count("person", name, source_id, alias=mention.name)
            saved.append(SavedMention(name, None if mention.name == name else mention.name))
    if auto_save:
        save_mentions(Home.locate(), "person", saved, source_id, text=tidy.text)
    return {"people_detected": [{"name": name, "spans": found} for name, found in spans.items()]}


@reported
def analyze_themes(
    text: str, source_id: str | None = None, registry: dict[str, Any] | None = None, *, auto_save: bool = False
) -> dict[str, Any]:
    """Find the themes of a text, best first. A long text is judged by chunks, and a theme by its best one."""
    editor = open_editor(registry)
    themes = editor.vocabulary.taxonomy.themes
    hits = theme_detector(editor.vocabulary.taxonomy).find(SourceText.of(_chunks(TidyText.of(text).text)))
    by_theme: defaultdict[str, list[ThemeHit]] = defaultdict(list)
    by_chunk: defaultdict[int, list[str]] = defaultdict(list)
    for hit in sorted(hits, key=lambda hit: -hit.confidence):
        by_theme[hit.theme_code].append(hit)
        by_chunk[hit.chunk].append(hit.theme_code)
        entity = editor.count("theme", themes[hit.theme_code].slug, source_id)
        if source_id:
            by_source = entity.setdefault("chunks_by_source", {})
            by_source[source_id] = by_source.get(source_id, 0) + 1
    if auto_save:
        saved = [SavedMention(themes[hit.theme_code].slug) for hit in hits]
        save_mentions(Home.locate(), "theme", saved, source_id, text=text)
    beside: defaultdict[str, list[str]] = defaultdict(list)
    for primary, *secondary in by_chunk.values():
        beside[primary] += secondary
    return {
        "themes_detected": [
            {
                "theme": themes[code].slug,
                "theme_code": code,
                "confidence": found[0].confidence,
                "keywords_matched": list(dict.fromkeys(keyword for hit in found for keyword in hit.keywords)),
            }
            for code, found in by_theme.items()
        ],
        "cross_references": [
            {"primary": primary, "secondary": list(dict.fromkeys(codes))} for primary, codes in beside.items() if codes
        ],
        "domain_ids": list(dict.fromkeys(domain for code in by_theme for domain in themes[code].domains)),
    }


def _chunks(text: str) -> list[Chunk]:
    """Cut a text at sentence ends into chunks of about 1,200 characters."""
    chunks, first = [], 0
    for start, end in sentence_spans(text):
        if end - first > _CHUNK_CHARACTERS and start > first:
            chunks.append(Chunk(text[first:start].strip()))
            first = start
    return [*chunks, Chunk(text[first:].strip())]
