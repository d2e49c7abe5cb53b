"""The asset that publishes the registry, with the checks that a new registry must pass first."""

from typing import Any

import dagster as dg

from mega_brain_dagster import steps
from mega_brain_dagster.assets.entities import entity_scores
from mega_brain_dagster.assets.inputs import policy
from mega_brain_dagster.assets.insights import insights
from mega_brain_dagster.assets.metadata import (
    MadeAndChecked,
    check_result,
    made,
    reader_link,
    review_table,
    table,
)
from mega_brain_dagster.assets.triggers import agent_triggers, dossier_triggers
from mega_brain_dagster.core.code import code_version
from mega_brain_dagster.core.records import EntityType
from mega_brain_dagster.registry.database import Registry, registry_tables
from mega_brain_dagster.registry.integrity import CHECKS, as_shared, check_integrity
from mega_brain_dagster.registry.lookup import Titles
from mega_brain_dagster.registry.queries import list_entities
from mega_brain_dagster.resources import BrainResource


@dg.asset(
    deps=[entity_scores, agent_triggers, dossier_triggers, insights, policy],
    group_name="registry",
    kinds={"duckdb"},
    code_version=code_version(),
    check_specs=[
        dg.AssetCheckSpec(check.name, asset="entity_registry", description=check.about, blocking=check.blocking)
        for check in CHECKS
    ],
)
def entity_registry(brain: BrainResource) -> MadeAndChecked:
    """Every role, person, theme and concept with its evidence and trigger, in registry.duckdb.

    To answer the questions in review_queue, launch the job `review` with their ids, each in quotes.
    """
    home, changes = brain.home, brain.run.changes
    try:
        version = brain.make(steps.publish_registry)
    except dg.Failure:
        yield from (check_result("entity_registry", check) for check in changes.checks)
        raise
    registry = brain.run.registry(private=True)
    checks = changes.checks or as_shared(home, check_integrity(registry))
    counts = {name: registry.value(f"SELECT count(*) FROM {name}") for name in registry_tables()}
    fired = list(map(Titles(registry).in_trigger, changes.triggers))
    metadata = {
        "reader": reader_link(home, "review"),
        "review_queue": review_table(registry),
        "top_roles": _top(registry, "role"),
        "top_people": _top(registry, "person"),
        "triggers_changed": len(fired),
        "changes": table([{key: line[key] for key in ("change", "subject", "reason")} for line in fired]),
        "path": dg.MetadataValue.path(home.registry),
        "policy_version": registry.facts.policy_version,
        "dagster/row_count": counts["entities"],
        "dagster/column_schema": dg.TableSchema([dg.TableColumn(*c) for c in registry_tables()["entities"].columns]),
        **{f"{name}_rows": count for name, count in counts.items()},
    }
    yield made(version, metadata)
    yield from (check_result("entity_registry", check) for check in checks)


def _top(registry: Registry, entity_type: EntityType) -> dg.MetadataValue[Any]:
    """Show the strongest entities, in few columns, since the UI makes every table of an asset as wide as its widest."""
    rows = list_entities(registry, entity_type)
    return table([{"name": r["title"], "points": r["weighted_score"], "sources": r["source_count"]} for r in rows])
