"""The stage that resolves names across sources, and gives each chunk its themes."""

import json
from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any

from mega_brain_dagster.build.build import Build, Inputs, Stage
from mega_brain_dagster.build.counting import COUNTING
from mega_brain_dagster.foundation.records import ENTITY_TYPES
from mega_brain_dagster.policy.naming import Naming, format_name
from mega_brain_dagster.policy.resolution import resolve_names


def _declared_row(entity: Mapping[str, Any]) -> tuple[Any, ...]:
    breakdown = entity.get("mention_breakdown") or {}
    return (
        *(entity["entity_type"], format_name(entity["canonical"], entity["entity_type"]), entity.get("aliases") or []),
        *(entity.get("mention_count") or 0, breakdown.get("inferred") or 0, breakdown.get("emergent") or 0),
        *(float(entity.get("weighted_score") or 0), entity.get("sources") or [], json.dumps(entity, sort_keys=True)),
    )


def _resolve(build: Build) -> None:
    inputs = build.inputs
    build.script("names")
    # The journal says nothing of an entity's layer, so what it adds is the team's and never public.
    declared = [_declared_row(entity) for entity in inputs.decisions.declared if inputs.ceiling != "L1"]
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for row in build.rows("FROM name_counts"):
        counts[row["entity_type"]][row["name"]] += row["mentions"]
    for entity_type, name, _, mentions, *_ in declared:
        counts[entity_type][name] += mentions

    names, merges, doubts = [], [], []
    for kind in ENTITY_TYPES:
        found = resolve_names(
            counts[kind],
            Naming(kind, inputs.vocabulary),
            inputs.policy.bands,
            [decision for decision in inputs.decisions.on_names if decision.entity_type == kind],
            [(alias, row[1]) for row in declared if row[0] == kind for alias in row[2]],
        )
        names += [(kind, *pair) for pair in found.canonical.items()]
        merges += [(kind, *merge) for merge in found.merges]
        doubts += [(kind, *doubt) for doubt in found.doubts]
    build.put("names", names, entity_type=str, name=str, canonical=str)
    build.put("name_merges", merges, entity_type=str, canonical=str, name=str, other=str, method=str, score=float)
    build.put("doubts", doubts, entity_type=str, review_id=str, name=str, candidate=str, score=float)
    figures = {"mention_count": int, "inferred": int, "emergent": int, "weighted_score": float}
    build.put("declared", declared, entity_type=str, name=str, aliases=list, **figures, sources=list, entity=str)
    _assign_themes(build)


def _assign_themes(build: Build) -> None:
    listed = [(theme.slug, theme.code) for theme in build.inputs.vocabulary.taxonomy.themes.values()]
    build.put("listed_themes", listed, slug=str, theme_code=str)
    build.script("themes")


def _names_read(inputs: Inputs) -> object:
    return inputs.decisions.digest, inputs.policy.bands.model_dump()


RESOLUTION = Stage(
    "resolution",
    ("unresolved_mentions", "unresolved_themes", "names", "name_merges", "doubts", "declared", "chunk_themes"),
    _resolve,
    after=(COUNTING,),
    reads=_names_read,
)
