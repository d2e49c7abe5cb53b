"""Running the layer audits, and waiving what a person has judged harmless."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass

from mega_brain_dagster.core.errors import MegaBrainError, describe_error
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.privacy import leaks, tracking
from mega_brain_dagster.privacy.findings import AuditResult, DoesNotApply, Finding
from mega_brain_dagster.privacy.scope import Scope
from mega_brain_dagster.registry.database import NoRegistryError, open_registry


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


def run_audits(home: Home, *, private: bool = False) -> list[AuditResult]:
    """Run every audit. One that cannot look fails with the reason, since that is no proof that nothing leaks.

    Without `private`, no finding names a private file.
    """
    with ExitStack() as stack:
        try:
            registry = stack.enter_context(open_registry(home, private=True)) if home.registry.exists() else None
        except NoRegistryError as error:
            return [_result(audit, [_unable(error)]) for audit in AUDITS]
        scope = Scope(home, registry, names_private=private)
        return [_run(audit, scope) for audit in AUDITS]


def holds_private_text(home: Home, text: str) -> bool:
    """Whether `no_private_text` would find something in this text."""
    with open_registry(home, private=True) as registry:
        scope = Scope(home, registry)
        index = leaks.index_above(scope, "L2")
        return bool(index) and any(leaks.only_above(scope, "L2", {"": leaks.search(index, text)}))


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
    blocking = audit.blocking and not (findings and all(finding.is_outside_home for finding in findings))
    return AuditResult(audit.name, tuple(map(str, findings)), blocking, waived=waived, details=findings)


def _unable(error: Exception) -> Finding:
    return Finding("", None, "The audit could not run.", describe_error(error))
