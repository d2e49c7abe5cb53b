"""The one publisher: build the registry aside, check it, and only then put it in place."""

import tempfile
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from mega_brain_dagster.core.errors import MegaBrainError
from mega_brain_dagster.core.files import now
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.log import log_event
from mega_brain_dagster.core.sealed import remove_others
from mega_brain_dagster.evidence.manifest import segment_folder
from mega_brain_dagster.registry.build import Build, Inputs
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
from mega_brain_dagster.registry.duplicates import count_once
from mega_brain_dagster.registry.insights import PLACED_TABLES
from mega_brain_dagster.registry.integrity import CheckResult, check_integrity
from mega_brain_dagster.registry.names import assign_chunk_themes, normalize_names, view_mentions
from mega_brain_dagster.registry.news import only_compares
from mega_brain_dagster.registry.triggers import (
    add_up_evidence,
    fire_agent_triggers,
    fire_dossier_triggers,
    judge_entities,
)

_MAIN_LANGUAGE = """
    SELECT language FROM evidence_passages JOIN counted_sources USING (source_key)
    WHERE status = 'indexed' AND kind = 'prose' AND source_id NOT LIKE 'SAMPLE-%' AND layer <> 'L3'
    GROUP BY language ORDER BY sum(end_offset - start_offset) DESC, language LIMIT 1
"""


class NotPublished(MegaBrainError):
    """The new registry failed a blocking check."""

    def __init__(self, checks: Sequence[CheckResult]) -> None:
        self.checks = checks
        findings = [f"{check.name}: {finding}" for check in checks if check.blocking for finding in check.findings[:5]]
        remedy = "The published registry is as it was. Delete the folder `evidence` and run again."
        super().__init__("\n".join(["The new registry failed its checks.", *findings, remedy]))


def publish(whole: Build, team: Build | None = None) -> list[CheckResult]:
    """Write the builds' tables to new registry files, check them, and put them in place. Raises `NotPublished`.

    `team` is the build without private sources, where the whole one has any. The caller holds the writer's lock.
    """
    home, folder = whole.home, registries_folder(whole.home)
    folder.mkdir(exist_ok=True)
    name = uuid.uuid4().hex[:16]
    draft, team_file = folder / f"{name}.duckdb", folder / f"{name}-team.duckdb"
    try:
        _write(whole, draft, team_registry=team_file.name if team else None)
        with Registry(home, draft) as registry:
            checks = _check(registry)
            if team:
                _write(team, team_file)
                with Registry(home, team_file) as shared:
                    _check(shared)
                mark_history_private(home)
            log_moved_citations(registry)
            keep_previous = only_compares(registry)
        swap_registry(home, draft, keep_previous=keep_previous)
    finally:
        _remove_unused(home, whole.inputs)
    log_event(home, "published", policy_version=whole.inputs.policy.version)
    return checks


@contextmanager
def trial_registry(home: Home, inputs: Inputs) -> Iterator[Registry]:
    """Build a registry from other inputs, such as a lower ceiling or another policy. It is gone afterwards."""
    with tempfile.TemporaryDirectory(prefix="mega-brain-") as folder:
        with Build(home, inputs) as build:
            count_once(build)
            normalize_names(build)
            assign_chunk_themes(build)
            add_up_evidence(build)
            fire_agent_triggers(build)
            fire_dossier_triggers(build)
            _load_insights(build)
            _write(build, Path(folder) / "trial.duckdb")
        with Registry(home, Path(folder) / "trial.duckdb") as registry:
            yield registry


def _load_insights(build: Build) -> None:
    """Give a trial build the insights as the latest run placed them, which no policy or ceiling changes."""
    folder = build.home.evidence / "tables" / "insights" / "L3"
    if all((folder / f"{name}.parquet").exists() for name in PLACED_TABLES):
        build.load(folder, PLACED_TABLES)
    else:
        for name, columns in PLACED_TABLES.items():
            build.put(name, [], **columns)


def _write(build: Build, path: Path, *, team_registry: str | None = None) -> None:
    """Write a build's tables to a registry file."""
    inputs = build.inputs
    judge_entities(build)
    view_mentions(build)
    build.script("registry")
    build.script("insights")
    facts = BuildFacts(
        built_at=now(),
        ceiling=inputs.ceiling,
        policy_version=inputs.policy.version,
        content=inputs.digest,
        inbox_state=inputs.listing.state,
        decisions=inputs.decisions.digest,
        segments=[segment.parent for segment in inputs.manifest.segments],
        mention_segments=[segment.id for segment in inputs.manifest.segments],
        language=next((row["language"] for row in build.rows(_MAIN_LANGUAGE)), "en"),
        team_registry=team_registry,
        weights=inputs.policy.config.weights.model_dump(),
    )
    write_registry(build.connection, path, facts)


def _check(registry: Registry) -> list[CheckResult]:
    checks = check_integrity(registry)
    if any(check.blocking and not check.passed for check in checks):
        raise NotPublished(checks)
    return checks


def _remove_unused(home: Home, inputs: Inputs) -> None:
    """Delete the segments and team registries that neither the manifest nor a registry that may be open needs."""
    kept = [facts for path in (home.registry, previous_path(home)) if (facts := facts_of(home, path))]
    segments = {name for segment in inputs.manifest.segments for name in (segment.id, segment.parent)}
    segments.update(*(facts.segments + (facts.mention_segments or []) for facts in kept))
    remove_others(segment_folder(home), segments)
    teams = {facts.team_registry for facts in kept if facts.team_registry}
    with suppress(PermissionError):  # Windows keeps a file that a reader has open; it goes next time.
        remove_others(registries_folder(home), {previous_path(home).name, *teams})
