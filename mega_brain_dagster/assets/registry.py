"""The published registry with its checks, and the triggers that are read from it."""

from collections.abc import Iterator
from typing import Any

import dagster as dg

from mega_brain_dagster.assets.evidence import detected_roles, normalized_entities, theme_assignments
from mega_brain_dagster.assets.metadata import CODE_VERSION, preview
from mega_brain_dagster.build.integrity import CHECKS, CheckResult
from mega_brain_dagster.build.publishing import NotPublished, publish
from mega_brain_dagster.build.trigger_log import TriggerKind, log_trigger_changes
from mega_brain_dagster.foundation.home import Home
from mega_brain_dagster.queries.overview import list_entities, list_triggers
from mega_brain_dagster.resources import BrainResource
from mega_brain_dagster.store.registry import open_registry
from mega_brain_dagster.store.schema import registry_tables


def _schema(table: str) -> dg.TableSchema:
    return dg.TableSchema([dg.TableColumn(*column) for column in registry_tables()[table].columns])


@dg.asset(
    deps=[detected_roles, normalized_entities, theme_assignments],
    group_name="registry",
    kinds={"duckdb"},
    code_version=CODE_VERSION,
    metadata={"dagster/column_schema": _schema("entities")},
    check_specs=[
        dg.AssetCheckSpec(check.name, asset="entity_registry", description=check.about, blocking=check.blocking)
        for check in CHECKS
    ],
)
def entity_registry(brain: BrainResource) -> Iterator[dg.MaterializeResult[None] | dg.AssetCheckResult]:
    """One row for each role, person, theme and concept, in a DuckDB file built aside, checked and swapped in."""
    with brain.stage("entity_registry") as home:
        try:
            checks = publish(home)
        except NotPublished as refusal:
            yield from map(_reported, refusal.checks)
            raise
        metadata = _describe_registry(home)
    yield dg.MaterializeResult(metadata=metadata, check_results=[_reported(check) for check in checks])


@dg.asset(
    deps=[entity_registry],
    group_name="triggers",
    kinds={"duckdb", "json"},
    code_version=CODE_VERSION,
    metadata={"dagster/column_schema": _schema("triggers")},
)
def agent_triggers(brain: BrainResource) -> dg.MaterializeResult[None]:
    """One row for each role that is established or emerging, with the reason. Changes go to logs/triggers.jsonl."""
    with brain.stage("agent_triggers") as home:
        return _triggers(home, "agent")


@dg.asset(
    deps=[entity_registry],
    group_name="triggers",
    kinds={"duckdb", "json"},
    code_version=CODE_VERSION,
    metadata={"dagster/column_schema": _schema("triggers")},
)
def dossier_triggers(brain: BrainResource) -> dg.MaterializeResult[None]:
    """One row for each theme or person that is well covered or nearly so. Changes go to logs/triggers.jsonl."""
    with brain.stage("dossier_triggers") as home:
        return _triggers(home, "dossier")


def _reported(check: CheckResult) -> dg.AssetCheckResult:
    return dg.AssetCheckResult(
        check_name=check.name,
        passed=check.passed,
        severity=dg.AssetCheckSeverity.ERROR if check.blocking else dg.AssetCheckSeverity.WARN,
        metadata={"findings": len(check.findings), "first": preview([{"finding": f} for f in check.findings])},
    )


def _describe_registry(home: Home) -> dict[str, Any]:
    with open_registry(home) as registry:
        counts = {table: registry.value(f"SELECT count(*) FROM {table}") for table in registry_tables()}
        return {
            "dagster/row_count": counts["entities"],
            **{f"{table}_rows": count for table, count in counts.items()},
            "path": dg.MetadataValue.path(home.registry),
            "policy_version": registry.facts.policy_version,
            "top_roles": preview(list_entities(registry, "role", limit=25)),
            "top_people": preview(list_entities(registry, "person", limit=25)),
            "review_queue": preview(registry.rows("SELECT review_id, name, candidate, score FROM review_queue")),
        }


def _triggers(home: Home, kind: TriggerKind) -> dg.MaterializeResult[None]:
    with open_registry(home) as registry:
        changes = log_trigger_changes(registry, kind)
        shown = ("subject", "tier", "reason", "refusal")
        rows = [{key: row[key] for key in shown} for row in list_triggers(registry, kind)]
    ready = [row for row in rows if row["tier"] == "established"]
    pending = [row for row in rows if row["tier"] == "emerging"]
    return dg.MaterializeResult(
        metadata={
            "dagster/row_count": len(rows),
            **{"ready": len(ready), "pending": len(pending), "changed": len(changes)},
            "refused": sum(bool(row["refusal"]) for row in ready),
            "top_ready": preview(ready),
            "top_pending": preview(pending),
            "changes": preview([{key: change[key] for key in ("change", "subject", "reason")} for change in changes]),
        }
    )
