"""Running the layer audits, and waiving what a person has judged harmless."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass

from mega_brain_dagster.foundation.errors import MegaBrainError, describe_error
from mega_brain_dagster.foundation.home import Home
from mega_brain_dagster.privacy import leaks, tracking
from mega_brain_dagster.privacy.findings import AuditResult, DoesNotApply, Finding
from mega_brain_dagster.privacy.scope import Scope
from mega_brain_dagster.store.registry import NoRegistryError, open_registry


@dataclass(frozen=True, slots=True)
class Audit:
    find: Callable[[Scope], Iterator[Finding]]
    blocking: bool = True
    needs_registry: bool = False

    @property
    def name(self) -> str:
        return self.find.__name__

    @property
    def about(self) -> str:
        return self.find.__doc__ or ""


AUDITS = (
    Audit(leaks.no_private_text, needs_registry=True),
    Audit(tracking.private_paths_ignored),
    Audit(tracking.private_paths_untracked),
    Audit(tracking.no_tracked_keys),
    # A private note may well quote a team transcript, and only a person can tell which came first.
    Audit(leaks.no_shared_text, blocking=False, needs_registry=True),
)


def run_audits(home: Home) -> list[AuditResult]:
    """Run every audit. One that cannot look fails with the reason, since that is no proof that nothing leaks."""
    with ExitStack() as stack:
        try:
            registry = stack.enter_context(open_registry(home)) if home.registry.exists() else None
        except NoRegistryError as error:
            return [_result(audit, [_unable(error)]) for audit in AUDITS]
        scope = Scope(home, registry)
        return [_run(audit, scope) for audit in AUDITS]


def _run(audit: Audit, scope: Scope) -> AuditResult:
    if audit.needs_registry and not scope.registry:
        return AuditResult(audit.name, (), audit.blocking, skipped="Nothing is published yet.")
    try:
        found = list(audit.find(scope))
        standing = [finding for finding in found if not (finding.keys and scope.waived.issuperset(finding.keys))]
    except DoesNotApply as reason:
        return AuditResult(audit.name, (), audit.blocking, skipped=str(reason))
    except (MegaBrainError, OSError) as error:
        return _result(audit, [_unable(error)])
    return _result(audit, standing, waived=len(found) - len(standing))


def _result(audit: Audit, findings: Sequence[Finding], waived: int = 0) -> AuditResult:
    return AuditResult(audit.name, tuple(map(str, findings)), audit.blocking, waived=waived, details=findings)


def _unable(error: Exception) -> Finding:
    return Finding("", None, "The audit could not run.", describe_error(error))
