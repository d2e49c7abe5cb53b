"""Applying the policy to the figures of a build: each entity's status, the triggers, and the order of reviews."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from decimal import Decimal

from mega_brain_dagster.core.database import Row
from mega_brain_dagster.core.records import ENTITY_TYPES
from mega_brain_dagster.core.text import digest, slugify
from mega_brain_dagster.registry.build import Build
from mega_brain_dagster.registry.naming import Naming
from mega_brain_dagster.registry.policy import Policy
from mega_brain_dagster.registry.triggers import Coverage, Figures, Verdict, judge_dossiers, judge_entity, refuse_agent

_TIER_CHANGE_IMPACT, _DOCUMENT_IMPACT = 100, 1000
# An index stands beside the documents under these names.
_RESERVED_SLUGS = {"index", "readme"}


def judge(build: Build) -> None:
    """Make the tables `judged`, `recommended` and `impacts`."""
    policy = build.inputs.policy
    namings = {kind: Naming(kind, build.inputs.vocabulary) for kind in ENTITY_TYPES}
    entities = build.rows("FROM figures ORDER BY entity_type, canonical")
    slugs = _slugs(entities)
    judged, triggers = [], []
    for entity, slug in zip(entities, slugs, strict=True):
        kind, name = entity["entity_type"], entity["canonical"]
        verdict, domains = judge_entity(_figures(entity), policy), namings[kind].domains(name)
        judged.append((kind, name, namings[kind].title(name), slug, verdict.status, verdict.reason, domains))
        if kind == "role" and verdict.tier:
            generic = build.inputs.vocabulary.roles.describe(name).generic
            refusal = refuse_agent(quotes=entity["quote_count"], generic=generic, domains=domains, policy=policy)
            triggers.append(_trigger("agent", kind, name, verdict, policy, refusal))
    spoken = {entity["canonical"]: entity["quote_count"] for entity in entities if entity["entity_type"] == "person"}
    dossiers = judge_dossiers(_coverage(build), policy, spoken)
    triggers += [_trigger("dossier", kind, name, verdict, policy) for kind, name, verdict in dossiers if verdict.tier]

    by_name = {(entity["entity_type"], entity["canonical"]): entity for entity in entities}
    written = {
        (kind, name) for _, kind, name, tier, *_, refusal, _ in triggers if tier == "established" and not refusal
    }
    impacts = [(pair["review_id"], _impact(pair, by_name, written, policy)) for pair in build.rows("FROM review_pairs")]
    texts = ("entity_type", "canonical", "title", "slug", "status", "reason")
    build.put("judged", judged, **dict.fromkeys(texts, str), domains=list)
    columns = ("kind", "entity_type", "subject", "tier", "action", "reason", "needs", "refusal", "policy_version")
    build.put("recommended", triggers, **dict.fromkeys(columns, str))
    build.put("impacts", impacts, review_id=str, impact=float)


def _figures(*entities: Row) -> Figures:
    """The figures of one entity, or of several if they were one."""
    kind = entities[0]["entity_type"]
    return Figures.of(
        kind,
        weighted_score=sum((entity["weighted_score"] for entity in entities), Decimal(0)),
        source_count=len({source for entity in entities for source in entity["sources"]}),
        direct=sum(entity["direct_count"] for entity in entities),
        inferred=sum(entity["inferred_count"] for entity in entities),
        emergent=sum(entity["emergent_count"] for entity in entities),
    )


def _slugs(entities: Sequence[Row]) -> Iterator[str]:
    taken = set()
    for entity in entities:
        slug = slugify(entity["canonical"])
        if slug in _RESERVED_SLUGS or (entity["entity_type"], slug) in taken:
            slug = f"{slug[:55].rstrip('-')}-{digest(entity['canonical'])[:8]}"
        taken.add((entity["entity_type"], slug))
        yield slug


def _trigger(
    kind: str, entity_type: str, subject: str, verdict: Verdict, policy: Policy, refusal: str | None = None
) -> tuple[object, ...]:
    refusal = refusal if verdict.tier == "established" else None
    decided = verdict.tier, verdict.action(f"create_{kind}"), verdict.reason, json.dumps(verdict.needs), refusal
    return (kind, entity_type, subject, *decided, policy.version)


def _coverage(build: Build) -> Iterator[Coverage]:
    voices: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for voice in build.rows("FROM theme_voices ORDER BY theme, rank"):
        voices[voice["theme"]][voice["person"]] = voice["chunk_count"]
    for theme in build.rows("FROM theme_coverage"):
        yield Coverage(theme["theme"], theme["chunks"], theme["by_source"], voices[theme["theme"]])


def _impact(
    pair: Row, entities: Mapping[tuple[str, str], Row], written: Collection[tuple[object, object]], policy: Policy
) -> float:
    """`written` are the subjects that earn a document."""
    kind = pair["entity_type"]
    sides = [entities[kind, pair[side]] for side in ("name", "candidate")]
    merged = judge_entity(_figures(*sides), policy).tier
    changes_tier = merged not in {judge_entity(_figures(side), policy).tier for side in sides}
    quotes = [side["quote_count"] for side in sides]
    # A document changes where the other side brings it quotes, or where only the two together earn one.
    gains = any((kind, side["canonical"]) in written and other for side, other in zip(sides, quotes[::-1], strict=True))
    if kind == "person":
        earns = max(quotes) < policy.dossiers.person.min_own_quotes <= sum(quotes)
    else:
        earns = (
            kind == "role"
            and changes_tier
            and merged == "established"
            and sum(quotes) >= policy.config.agents.min_quotes
        )
    points = min(min(side["weighted_score"] for side in sides), _DOCUMENT_IMPACT - _TIER_CHANGE_IMPACT - 1)
    return float(points + _TIER_CHANGE_IMPACT * changes_tier + _DOCUMENT_IMPACT * bool(gains or earns))
