"""The one publisher: build the registry aside, check it, and only then put it in place."""

import shutil
import tempfile
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from mega_brain_dagster.core.errors import MegaBrainError
from mega_brain_dagster.core.files import now
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.log import log_event
from mega_brain_dagster.core.runs import writing
from mega_brain_dagster.core.sealed import remove_others
from mega_brain_dagster.core.text import digest
from mega_brain_dagster.evidence.segments import segment_folder
from mega_brain_dagster.registry.build import Build, Inputs, load_inputs
from mega_brain_dagster.registry.citations import log_moved_citations
from mega_brain_dagster.registry.database import (
    BuildFacts,
    Registry,
    facts_of,
    mark_history_private,
    previous_path,
    registries_folder,
    swap_registry,
    write_registry,
)
from mega_brain_dagster.registry.duplicates import COUNTING
from mega_brain_dagster.registry.integrity import CheckResult, check_integrity
from mega_brain_dagster.registry.names import RESOLUTION
from mega_brain_dagster.registry.pins import put_pins
from mega_brain_dagster.registry.triggers import judge


class NotPublished(MegaBrainError):
    """The new registry failed a blocking check."""

    def __init__(self, checks: Sequence[CheckResult]) -> None:
        self.checks = checks
        findings = [f"{check.name}: {finding}" for check in checks if check.blocking for finding in check.findings[:5]]
        remedy = "The published registry is as it was. Delete the folder `evidence` and run again."
        super().__init__("\n".join(["The new registry failed its checks.", *findings, remedy]))


def publish(home: Home) -> list[CheckResult]:
    """Build from the evidence, the policy and the journal as they are now, and publish. Raises `NotPublished`."""
    with writing(home):
        for path in (home.registry, previous_path(home)):
            facts_of(home, path)  # Refuses a newer format before anything is written.
        inputs = load_inputs(home)
        folder = registries_folder(home)
        folder.mkdir(exist_ok=True)
        name = uuid.uuid4().hex[:16]
        draft, team = folder / f"{name}.duckdb", folder / f"{name}-team.duckdb"
        try:
            has_private = _build(home, inputs, draft, team_registry=team.name)
            checks = _check(home, draft)
            if has_private:
                _build(home, replace(inputs, ceiling="L2"), team)
                _check(home, team)
                mark_history_private(home)
            else:
                shutil.rmtree(home.evidence / "staged" / "L2", ignore_errors=True)
            log_moved_citations(home, draft)
            swap_registry(home, draft)
            # An earlier release may have staged other tables, which hold names from the inbox.
            for ceiling in (home.evidence / "staged").glob("L*"):
                remove_others(ceiling, {COUNTING.name, RESOLUTION.name})
        finally:
            _remove_unused(home, inputs)
    log_event(home, "published", policy_version=inputs.policy.version)
    return checks


@contextmanager
def trial_registry(home: Home, inputs: Inputs, *, reuse: bool = True) -> Iterator[Registry]:
    """A registry of other inputs, such as a lower ceiling or another policy, which is gone afterwards."""
    with tempfile.TemporaryDirectory(prefix="mega-brain-") as folder:
        _build(home, inputs, Path(folder) / "trial.duckdb", keep=False, reuse=reuse)
        with Registry(home, Path(folder) / "trial.duckdb") as registry:
            yield registry


def _build(
    home: Home, inputs: Inputs, path: Path, *, keep: bool = True, reuse: bool = True, team_registry: str | None = None
) -> bool:
    """Write a registry file. Returns whether any of its sources is private."""
    with Build(home, inputs, keep=keep, reuse=reuse) as build:
        build.need(RESOLUTION)
        build.put("excluded_quotes", [(quote,) for quote in inputs.decisions.excluded_quotes], text_hash=str)
        put_pins(build)
        build.script("figures")
        judge(build)
        build.script("registry")
        has_private = bool(build.rows("SELECT 1 FROM counted_sources WHERE layer = 'L3' LIMIT 1"))
        facts = BuildFacts(
            built_at=now(),
            ceiling=inputs.ceiling,
            policy_version=inputs.policy.version,
            content=digest(RESOLUTION.digest(inputs), inputs.policy.version),
            inbox_state=inputs.listing.state,
            decisions=inputs.decisions.digest,
            segments=[segment.id for segment in inputs.manifest.segments],
            team_registry=team_registry if has_private else None,
            weights=inputs.policy.config.weights.model_dump(),
        )
        write_registry(build.connection, path, facts)
    return has_private


def _check(home: Home, path: Path) -> list[CheckResult]:
    with Registry(home, path) as registry:
        checks = check_integrity(registry)
    if any(check.blocking and not check.passed for check in checks):
        raise NotPublished(checks)
    return checks


def _remove_unused(home: Home, inputs: Inputs) -> None:
    """Delete the segments and team registries that neither the manifest nor a registry that may be open needs."""
    kept = [facts for path in (home.registry, previous_path(home)) if (facts := facts_of(home, path))]
    segments = {segment.id for segment in inputs.manifest.segments}.union(*(facts.segments for facts in kept))
    remove_others(segment_folder(home), segments)
    teams = {facts.team_registry for facts in kept if facts.team_registry}
    with suppress(PermissionError):  # Windows keeps a file that a reader has open; it goes next time.
        remove_others(registries_folder(home), {previous_path(home).name, *teams})
