"""An asset for each root of `refresh.py`, and a multi-asset with its checks for each step."""

from collections.abc import Iterator, Mapping

import dagster as dg

from mega_brain_dagster.assets.metadata import VIEWS, table
from mega_brain_dagster.checks import CHECK_GROUPS, CheckSpec
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.pipeline import (
    ASSET_INPUTS,
    ROOTS,
    STEPS,
    Refresh,
    Root,
    Step,
    code_version,
    outdated_assets,
)
from mega_brain_dagster.registry.integrity import CheckResult
from mega_brain_dagster.registry.publisher import NotPublished
from mega_brain_dagster.resources import BrainResource
from mega_brain_dagster.resources.run_end import UP_TO_DATE

# The tag under which Dagster keeps a data version, also for events that are reported from outside a run.
_VERSION_TAG = "dagster/data_version"
_MOST_FINDINGS = 1000
# Dagster marks only the direct children of a changed asset as unsynced. This check marks all that are affected.
_UP_TO_DATE = CheckSpec(UP_TO_DATE, "Nothing that this is made from has changed since it was made.")


def latest_materializations(instance: dg.DagsterInstance) -> dict[str, dg.EventLogRecord]:
    """By asset name. An asset that was never materialized is left out."""
    entries = (record.asset_entry for record in instance.get_asset_records(list(map(dg.AssetKey, ASSET_INPUTS))))
    return {
        e.asset_key.to_user_string(): e.last_materialization_record for e in entries if e.last_materialization_record
    }


def data_version(record: dg.EventLogRecord | None) -> str | None:
    made = record.asset_materialization if record else None
    return (made.tags or {}).get(_VERSION_TAG) if made else None


def root_events(
    home: Home, versions: Mapping[str, str], latest: Mapping[str, dg.EventLogRecord]
) -> list[dg.AssetMaterialization]:
    """An event for each root in `versions` that has changed since Dagster last heard of it."""
    return [
        dg.AssetMaterialization(name, metadata=VIEWS[name].metadata(Refresh(home)), tags={_VERSION_TAG: versions[name]})
        for name in (root.name for root in ROOTS)
        if name in versions and versions[name] != data_version(latest.get(name))
    ]


def _spec(name: str) -> dg.AssetSpec:
    view = VIEWS[name]
    return dg.AssetSpec(
        name,
        deps=ASSET_INPUTS[name],
        description=" ".join((view.describe.__doc__ or "").split()),
        group_name=view.group,
        kinds={view.kind},
        code_version=code_version(),
    )


def _root_asset(root: Root) -> dg.AssetsDefinition:
    """Materializing a root observes it. Dagster's observable source assets would be left out of `--select '*'`."""

    @dg.multi_asset(name=root.name, specs=[_spec(root.name)])
    def observe(brain: BrainResource) -> dg.MaterializeResult[None]:
        with brain.stage(root.name) as home:
            version = dg.DataVersion(root.observe(home)[root.name])
            return dg.MaterializeResult(data_version=version, metadata=VIEWS[root.name].metadata(brain.refresh))

    return observe


def _step_asset(step: Step) -> dg.AssetsDefinition:
    checks = [(group.asset, spec) for group in CHECK_GROUPS if group.asset in step.outputs for spec in group.specs]
    checks += [(name, _UP_TO_DATE) for name in step.outputs]

    @dg.multi_asset(
        name=step.name,
        specs=[_spec(name) for name in step.outputs],
        check_specs=[dg.AssetCheckSpec(c.name, asset=a, description=c.about, blocking=c.blocking) for a, c in checks],
        can_subset=True,
    )
    def update(
        context: dg.AssetExecutionContext, brain: BrainResource
    ) -> Iterator[dg.MaterializeResult[None] | dg.AssetCheckResult]:
        selected = {(key.asset_key.to_user_string(), key.name) for key in context.selected_asset_check_keys}
        made = [name for name in step.outputs if dg.AssetKey(name) in context.selected_asset_keys]
        with brain.stage(step.name):
            try:
                yield from _materialize(context, brain.refresh, made)
            except NotPublished as refusal:
                yield from (_result(step.name, c) for c in refusal.checks if (step.name, c.name) in selected)
                raise
            results = _run_checks(brain.refresh, step, made, selected)
            yield from (_result(asset, result) for asset, result in results if (asset, result.name) in selected)

    return update


def _materialize(
    context: dg.AssetExecutionContext, refresh: Refresh, assets: list[str]
) -> Iterator[dg.MaterializeResult[None]]:
    for name in assets:
        receipt = refresh.update(name)
        if name == "entity_registry":
            # Publishing may write a setting, which the documents then read in this same run.
            versions = {root.name: root.observe(refresh.home)[root.name] for root in ROOTS if root.name == "settings"}
            for event in root_events(refresh.home, versions, latest_materializations(context.instance)):
                context.log_event(event)
        rows = {} if receipt.rows is None else {"dagster/row_count": receipt.rows}
        metadata = rows | VIEWS[name].metadata(refresh)
        yield dg.MaterializeResult(asset_key=name, data_version=dg.DataVersion(receipt.version), metadata=metadata)


def _run_checks(
    refresh: Refresh, step: Step, made: list[str], selected: set[tuple[str, str]]
) -> Iterator[tuple[str, CheckResult]]:
    for group in CHECK_GROUPS:
        if any((group.asset, spec.name) in selected for spec in group.specs):
            version = refresh.update(group.asset).version if group.asset in made else None
            published = refresh.changes.checks if group.asset == "entity_registry" else ()
            yield from ((group.asset, result) for result in group.results(refresh.home, version, published))
    unmade = [name for name in step.outputs if name not in made and (name, UP_TO_DATE) in selected]
    reasons = outdated_assets(refresh.home) if unmade else {}
    for name in step.outputs:
        yield name, CheckResult(UP_TO_DATE, (reasons[name],) if name in reasons else (), blocking=False)


def _result(asset: str, check: CheckResult) -> dg.AssetCheckResult:
    """The one adapter from a check of ours to an asset check."""
    metadata = {"findings": len(check.findings), "applies": not check.skipped, "waived": check.waived}
    found = {"first": table([{"finding": text} for text in check.findings], _MOST_FINDINGS)} if check.findings else {}
    return dg.AssetCheckResult(
        asset_key=asset,
        check_name=check.name,
        passed=check.passed,
        severity=dg.AssetCheckSeverity.ERROR if check.blocking else dg.AssetCheckSeverity.WARN,
        description=f"Does not apply. {check.skipped}" if check.skipped else next(iter(check.findings), None),
        metadata=metadata | found,
    )


ASSETS = [*map(_root_asset, ROOTS), *map(_step_asset, STEPS)]
