"""Every check of a home, and the asset on which Dagster shows each.

A check on the registry's tables goes in `build/integrity.py`, and one on privacy in `privacy/auditing.py`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from mega_brain_dagster.build.build import Build, load_inputs
from mega_brain_dagster.build.counting import COUNTING
from mega_brain_dagster.build.integrity import CHECKS, CheckResult, check_integrity, check_published
from mega_brain_dagster.documents.integrity import check_documents
from mega_brain_dagster.documents.inventory import DocumentKind
from mega_brain_dagster.documents.verbatim import check_verbatim
from mega_brain_dagster.foundation.home import Home
from mega_brain_dagster.privacy.auditing import AUDITS, run_audits
from mega_brain_dagster.store.registry import NoRegistryError, open_registry

FILES_READ = "every_file_read"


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


def run_checks(home: Home) -> list[CheckResult]:
    """The checks of `mega-brain check`: those of integrity, and the layer audits."""
    return [*integrity_checks(home), *run_audits(home)]


def integrity_checks(home: Home) -> list[CheckResult]:
    """The checks on the published registry, and on the documents that were written from it."""
    return [*check_published(home), *_quotes_verbatim(None, home), *_documents_whole(home)]


def _integrity(home: Home) -> list[CheckResult]:
    with open_registry(home) as registry:
        return check_integrity(registry)


def _files_read(home: Home) -> list[CheckResult]:
    with Build(home, load_inputs(home)) as build:
        sql = "SELECT path, reason FROM counted_sources WHERE status IN ('failed', 'skipped') ORDER BY status, path"
        findings = tuple(f"{row['path']}: {row['reason']}" for row in build.need(COUNTING).rows(sql))
    return [CheckResult(FILES_READ, findings, blocking=False)]


def _quotes_verbatim(kind: DocumentKind | None, home: Home) -> list[CheckResult]:
    if not home.registry.exists():
        return []
    try:
        findings = check_verbatim(home, kind).findings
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
# Not blocking: what fails it is a person's edit, which must not hold back the other documents.
_VERBATIM = CheckSpec("quotes_verbatim", "Each quote stands word for word in the shared source that it cites.")

CHECK_GROUPS = (
    CheckGroup("counted_chunks", [_READ], _files_read),
    CheckGroup("entity_registry", [CheckSpec(c.name, c.about, c.blocking) for c in CHECKS], _integrity),
    CheckGroup("agent_files", [_VERBATIM], partial(_quotes_verbatim, "agent")),
    CheckGroup("dossiers", [_VERBATIM], partial(_quotes_verbatim, "dossier")),
    CheckGroup("report", [_WHOLE], _documents_whole),
    # On an earlier asset, a blocking audit would hold back the very documents that take private text out again.
    CheckGroup("report", [CheckSpec(a.name, a.about, a.blocking) for a in AUDITS], run_audits),
)
