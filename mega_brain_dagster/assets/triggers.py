"""The assets in which triggers fire: which roles are due an agent file, and which themes and people a dossier."""

from typing import Any

import dagster as dg

from mega_brain_dagster import steps
from mega_brain_dagster.assets.entities import entity_scores
from mega_brain_dagster.assets.inputs import policy
from mega_brain_dagster.assets.metadata import (
    Made,
    made,
    reader_link,
    table,
    table_metadata,
)
from mega_brain_dagster.core.code import code_version
from mega_brain_dagster.core.records import ENTITY_TYPES
from mega_brain_dagster.registry.name_forms import Naming
from mega_brain_dagster.resources import BrainResource


@dg.asset(deps=[entity_scores, policy], group_name="triggers", kinds={"duckdb"}, code_version=code_version())
def agent_triggers(brain: BrainResource) -> Made:
    """One row for each role that has enough evidence for an agent file, or nearly, with what it still lacks."""
    version = brain.make(steps.trigger_agents)
    return made(version, {"reader": reader_link(brain.home, "roles"), **_standing(brain, "agent_triggers")})


@dg.asset(deps=[entity_scores, policy], group_name="triggers", kinds={"duckdb"}, code_version=code_version())
def dossier_triggers(brain: BrainResource) -> Made:
    """One row for each theme or person that has enough evidence for a dossier, or nearly, with what it still lacks."""
    version = brain.make(steps.trigger_dossiers)
    return made(version, {"reader": reader_link(brain.home, "topics"), **_standing(brain, "dossier_triggers")})


def _standing(brain: BrainResource, name: str) -> dict[str, Any]:
    """Count and list the triggers that are ready, refused and pending, those with the most evidence first."""
    build = brain.run.build()
    sql = f"""
        SELECT t.* FROM {name} t JOIN figures f ON (f.entity_type, f.canonical) = (t.entity_type, t.subject)
        ORDER BY f.weighted_score DESC, t.subject
    """
    namings = {kind: Naming(kind, build.inputs.vocabulary) for kind in ENTITY_TYPES}
    groups: dict[str, list[dict[str, str]]] = {"ready": [], "refused": [], "pending": []}
    for row in build.rows(sql):
        group = "pending" if row["tier"] != "established" else "refused" if row["refusal"] else "ready"
        title = namings[row["entity_type"]].title(row["subject"])
        groups[group].append({"subject": title, "reason": row["refusal"] or row["reason"]})
    return {
        **table_metadata(build, name),
        **{group: len(rows) for group, rows in groups.items()},
        **{f"top_{group}": table(rows) for group, rows in groups.items()},
    }
