"""The stage that resolves names across sources, and gives each chunk its themes."""

import json
from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

from mega_brain_dagster.core.records import ENTITY_TYPES
from mega_brain_dagster.registry.build import Build, Inputs, Stage
from mega_brain_dagster.registry.duplicates import COUNTING
from mega_brain_dagster.registry.name_groups import resolve_names
from mega_brain_dagster.registry.naming import Naming, format_name


class _Declared(NamedTuple):
    """An entity that was imported or registered, as a row of the table `declared`."""

    entity_type: str
    name: str
    aliases: list[str]
    mention_count: int
    inferred: int
    emergent: int
    weighted_score: float
    sources: list[str]
    entity: str

    @classmethod
    def of(cls, entity: Mapping[str, Any]) -> "_Declared":
        breakdown = entity.get("mention_breakdown") or {}
        return cls(
            entity_type=entity["entity_type"],
            name=format_name(entity["canonical"], entity["entity_type"]),
            aliases=entity.get("aliases") or [],
            mention_count=entity.get("mention_count") or 0,
            inferred=breakdown.get("inferred") or 0,
            emergent=breakdown.get("emergent") or 0,
            weighted_score=float(entity.get("weighted_score") or 0),
            sources=entity.get("sources") or [],
            entity=json.dumps(entity, sort_keys=True),
        )


def _resolve(build: Build) -> None:
    inputs = build.inputs
    build.script("names")
    # The journal says nothing of an entity's layer, so what it adds is the team's and never public.
    imported, registered = (
        (inputs.decisions.imported, inputs.decisions.registered) if inputs.ceiling != "L1" else ((), ())
    )
    saved = (mention.as_entity(inputs.policy.config.weights) for mention in registered)
    declared = [_Declared.of(entity) for entity in (*imported, *saved)]
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for row in build.rows("FROM name_counts"):
        counts[row["entity_type"]][row["name"]] += row["mentions"]
    for entity in declared:
        counts[entity.entity_type][entity.name] += entity.mention_count

    names, merges, review_pairs = [], [], []
    for kind in ENTITY_TYPES:
        found = resolve_names(
            counts[kind],
            Naming(kind, inputs.vocabulary),
            inputs.policy.bands,
            [decision for decision in inputs.decisions.on_names if decision.entity_type == kind],
            [(alias, entity.name) for entity in declared if entity.entity_type == kind for alias in entity.aliases],
            [(format_name(m.name, kind), m.domain_hint) for m in registered if m.entity_type == kind and m.domain_hint],
        )
        names += [(kind, *pair) for pair in found.canonical.items()]
        merges += [(kind, *merge) for merge in found.merges]
        review_pairs += [(kind, *pair) for pair in found.review_pairs]
    build.put("names", names, entity_type=str, name=str, canonical=str)
    build.put("name_merges", merges, entity_type=str, canonical=str, name=str, other=str, method=str, score=float)
    build.put("review_pairs", review_pairs, entity_type=str, review_id=str, name=str, candidate=str, score=float)
    build.put("declared", declared, **_Declared.__annotations__)
    _assign_themes(build)


def _assign_themes(build: Build) -> None:
    listed = [(theme.slug, theme.code) for theme in build.inputs.vocabulary.taxonomy.themes.values()]
    build.put("listed_themes", listed, slug=str, theme_code=str)
    build.script("themes")


def _names_read(inputs: Inputs) -> object:
    return inputs.decisions.digest, inputs.policy.bands.model_dump()


RESOLUTION = Stage(
    "resolution",
    ("unresolved_mentions", "names", "name_merges", "review_pairs", "declared", "chunk_themes"),
    _resolve,
    after=(COUNTING,),
    reads=_names_read,
)
