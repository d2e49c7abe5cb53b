"""The layer audits, as checks on the last asset of the job."""

from collections.abc import Iterator

import dagster as dg

from mega_brain_dagster.assets.documents import report
from mega_brain_dagster.assets.metadata import preview
from mega_brain_dagster.privacy.auditing import AUDITS, run_audits
from mega_brain_dagster.resources import BrainResource


# On an earlier asset, a blocking check would hold back the very documents that take private text out again.
@dg.multi_asset_check(
    specs=[
        dg.AssetCheckSpec(audit.name, asset=report, description=audit.about, blocking=audit.blocking)
        for audit in AUDITS
    ],
    can_subset=True,
)
def audit_layers(context: dg.AssetCheckExecutionContext, brain: BrainResource) -> Iterator[dg.AssetCheckResult]:
    """A leak fails the run, after the registry and the documents are published."""
    with brain.stage("audit_layers") as home:
        results = run_audits(home)
    selected = {key.name for key in context.selected_asset_check_keys}
    for result in (result for result in results if result.name in selected):
        yield dg.AssetCheckResult(
            asset_key=report.key,
            check_name=result.name,
            passed=result.passed,
            severity=dg.AssetCheckSeverity.ERROR if result.blocking else dg.AssetCheckSeverity.WARN,
            description=f"Does not apply. {result.skipped}" if result.skipped else next(iter(result.findings), None),
            metadata={
                **{"applies": not result.skipped, "findings": len(result.findings), "waived": result.waived},
                "first": preview([{"finding": finding} for finding in result.findings]),
            },
        )
