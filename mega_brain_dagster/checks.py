"""Every check of a home, and the asset on which Dagster shows each.

A check on the registry's tables goes in `build/integrity.py`, and one on privacy in `privacy/auditing.py`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from mega_brain_dagster.core.files import load_versioned, save_versioned
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.documents.checks import check_documents, check_verbatim
from mega_brain_dagster.documents.inventory import DocumentKind
from mega_brain_dagster.privacy.audits import AUDITS, holds_private_text, run_audits
from mega_brain_dagster.registry.build import Build, load_inputs
from mega_brain_dagster.registry.database import NoRegistryError, open_registry
from mega_brain_dagster.registry.duplicates import COUNTING
from mega_brain_dagster.registry.integrity import (
    CHECKS,
    CheckResult,
    as_shared,
    check_integrity,
    check_published,
    with_private_count,
)
from mega_brain_dagster.registry.source_layers import rule_warnings

FILES_READ = "every_file_read"
LAYER_RULES = "layers_understood"
_FORMAT_VERSION = 1


class CheckSpec(NamedTuple):
    name: str
    about: str
    blocking: bool = False
    """Whether a finding fails the run. If not, it is a warning."""


@dataclass(frozen=True, slots=True)
class CheckGroup:
    """Checks that run together, after their asset is made."""

    asset: str
    specs: Sequence[CheckSpec]
    run: Callable[[Home], Sequence[CheckResult]]
    looks_beyond: bool = False
    """Whether it reads more than its asset's receipt covers, so that the same receipt may give another result."""

    def results(self, home: Home, version: str | None, known: Sequence[CheckResult] = ()) -> Sequence[CheckResult]:
        """Run the checks, unless their results are `known` or all have passed on this very `version` of the asset."""
        if self.looks_beyond or version is None:
            return known or self.run(home)
        passed = load_versioned(passed_checks_file(home), _FORMAT_VERSION, lambda c: dict(c["passed"])) or {}
        if passed.get(self.asset) == version:
            return [CheckResult(spec.name, (), spec.blocking) for spec in self.specs]
        results = known or self.run(home)
        if all(result.passed for result in results):
            save_versioned(passed_checks_file(home), _FORMAT_VERSION, {"passed": passed | {self.asset: version}})
        return results


def passed_checks_file(home: Home) -> Path:
    return home.evidence / "passed_checks.json"


def run_checks(home: Home, *, private: bool = False) -> list[CheckResult]:
    """The checks of `mega-brain check`: integrity and the layer audits. With `private` they name private files."""
    return [*integrity_checks(home, private=private), *run_audits(home, private=private)]


def integrity_checks(home: Home, *, private: bool = False) -> list[CheckResult]:
    """The checks on the published registry, and on the documents that were written from it."""
    return [*check_published(home, private=private), *_quotes_verbatim(None, home), *_documents_whole(home)]


def _integrity(home: Home) -> list[CheckResult]:
    with open_registry(home, private=True) as registry:
        return as_shared(home, check_integrity(registry))


def _files_read(home: Home) -> list[CheckResult]:
    with Build(home, load_inputs(home)) as build:
        sql = "FROM counted_sources WHERE status IN ('failed', 'skipped') ORDER BY status, path"
        unread = build.need(COUNTING).rows(sql)
        doubts = tuple(rule_warnings(build.inputs.policy.layers, build.rows("FROM counted_sources")))
    findings = tuple(f"{row['path']}: {row['reason']}" for row in unread if row["layer"] != "L3")
    return [
        CheckResult(FILES_READ, with_private_count(findings, len(unread)), blocking=False),
        CheckResult(LAYER_RULES, doubts, blocking=False),
    ]


def _quotes_verbatim(kind: DocumentKind | None, home: Home) -> list[CheckResult]:
    if not home.registry.exists():
        return []
    try:
        findings = check_verbatim(home, kind, skip=partial(holds_private_text, home)).findings
    except NoRegistryError as error:
        findings = (str(error),)
    return [CheckResult(_VERBATIM.name, findings, _VERBATIM.blocking)]


def _documents_whole(home: Home) -> list[CheckResult]:
    try:
        return [CheckResult(_WHOLE.name, tuple(check_documents(home)), _WHOLE.blocking)]
    except NoRegistryError:
        return []  # `registry_opens` says so.


_WHOLE = CheckSpec("documents_whole", "Each document is there, is about a known entity, and has no broken link.")
_READ = CheckSpec(FILES_READ, "Each file in the inbox could be read. Each that could not is named, with the remedy.")
_RULES = CheckSpec(LAYER_RULES, "Each layer mark is understood, and each pattern in layers.yaml matches a file.")
# Not blocking: what fails it is a person's edit, which must not hold back the other documents.
_VERBATIM = CheckSpec("quotes_verbatim", "Each quote stands word for word in the shared source that it cites.")

CHECK_GROUPS = (
    CheckGroup("counted_chunks", [_READ, _RULES], _files_read),
    CheckGroup("entity_registry", [CheckSpec(c.name, c.about, c.blocking) for c in CHECKS], _integrity),
    CheckGroup("agent_files", [_VERBATIM], partial(_quotes_verbatim, "agent")),
    CheckGroup("dossiers", [_VERBATIM], partial(_quotes_verbatim, "dossier")),
    CheckGroup("report", [_WHOLE], _documents_whole),
    # On an earlier asset, a blocking audit would hold back the very documents that take private text out again.
    CheckGroup("report", [CheckSpec(a.name, a.about, a.blocking) for a in AUDITS], run_audits, looks_beyond=True),
)
