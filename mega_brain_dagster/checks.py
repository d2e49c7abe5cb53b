"""The checks of a home, as plain functions. `mega-brain check` prints them, and the assets report them to Dagster."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial
from operator import itemgetter
from pathlib import Path

import pyarrow.parquet as pq

from mega_brain_dagster.core.database import Row
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.documents.checks import check_documents, check_verbatim
from mega_brain_dagster.documents.copies import check_installs
from mega_brain_dagster.privacy.audits import holds_private_text, run_audits
from mega_brain_dagster.registry.build import stored_inputs
from mega_brain_dagster.registry.database import NoRegistryError, Registry, open_registry
from mega_brain_dagster.registry.integrity import CheckResult, check_published, with_private_count
from mega_brain_dagster.registry.policy import load_policy
from mega_brain_dagster.registry.publisher import trial_registry
from mega_brain_dagster.registry.source_layers import rule_warnings
from mega_brain_dagster.work import tables_folder

FILES_READ = "every_file_read"
INSIGHTS_SOUND = "insights_sound"
LAYER_RULES = "layers_understood"


def run_checks(home: Home, *, private: bool = False) -> list[CheckResult]:
    """Run the checks of `mega-brain check`: integrity and the layer audits. With `private` they name private files."""
    audits = [*run_audits(home, private=private), check_installs(home, private=private)]
    return [*integrity_checks(home, private=private), *audits]


def integrity_checks(home: Home, *, private: bool = False) -> list[CheckResult]:
    """Check the published registry, and the documents that were written from it."""
    results = check_published(home, private=private)
    if home.registry.exists():
        results += [check_quotes(home), check_links(home), *([check_insights(home)] if home.insights.exists() else [])]
    return results


def check_files_read(home: Home) -> CheckResult:
    """Name each shared file that could not be read when the sources were last counted, and count the private ones."""
    unread = [row for row in _counted_sources(home) if row["status"] in ("failed", "skipped")]
    findings = tuple(f"{row['path']}: {row['reason']}" for row in unread if row["layer"] != "L3")
    return CheckResult(FILES_READ, with_private_count(findings, len(unread)), blocking=False)


def check_layer_rules(home: Home) -> CheckResult:
    """Find the layer marks that were not understood, and the patterns that match no file."""
    doubts = rule_warnings(load_policy(home).layers, _counted_sources(home))
    return CheckResult(LAYER_RULES, tuple(doubts), blocking=False)


def check_insights(home: Home) -> CheckResult:
    """Name the files in insights/ that the latest run could not read, or in which an insight failed its checks."""
    from mega_brain_dagster.insights.placement import Placement

    return CheckResult(INSIGHTS_SOUND, tuple(Placement.load(home).findings), blocking=False)


def check_quotes(home: Home, paths: Collection[Path] | None = None, registry: Registry | None = None) -> CheckResult:
    """Find the quotes, in these documents or in all, that do not stand word for word in their sources."""
    try:
        findings = check_verbatim(home, paths, registry, skip=partial(holds_private_text, home)).findings
    except NoRegistryError as error:
        findings = (str(error),)
    # Not blocking: what fails it is a person's edit, which must not hold back the other documents.
    return CheckResult("quotes_verbatim", findings, blocking=False)


def check_links(home: Home, paths: Collection[Path] | None = None, registry: Registry | None = None) -> CheckResult:
    """Find the documents, of these or of all, that are missing, are about no known entity, or have a broken link."""
    try:
        return CheckResult("documents_whole", tuple(check_documents(home, paths, registry)), blocking=False)
    except NoRegistryError as error:
        return CheckResult("documents_whole", (), blocking=False, skipped=str(error))


def differing_tables(home: Home) -> list[str]:
    """Name the published tables that differ from those of a fresh build from the same evidence."""
    inputs, tables = stored_inputs(home), set[str]()
    with open_registry(home, private=True) as whole, open_registry(home, private=False) as team:
        for ceiling, published in {build.facts.ceiling: build for build in (whole, team)}.items():
            with trial_registry(home, replace(inputs, ceiling=ceiling)) as fresh:
                tables.update(name for name, _ in published.checksums().items() ^ fresh.checksums().items())
    return sorted(tables)


def _counted_sources(home: Home) -> list[Row]:
    file = tables_folder(home, "counted_chunks", "L3") / "counted_sources.parquet"
    rows: list[Row] = pq.ParquetFile(file).read().to_pylist() if file.exists() else []
    return sorted(rows, key=itemgetter("status", "path"))
