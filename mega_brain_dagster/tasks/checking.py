"""Every check of a home, as `mega-brain check` and the hygiene tasks run them."""

from mega_brain_dagster.build.integrity import CheckResult, check_published
from mega_brain_dagster.documents.verbatim import check_verbatim
from mega_brain_dagster.foundation.home import Home
from mega_brain_dagster.privacy.auditing import run_audits
from mega_brain_dagster.store.registry import NoRegistryError


def run_checks(home: Home) -> list[CheckResult]:
    """The integrity checks, the documents' quotes, and the layer audits, whose results are `AuditResult`s."""
    return [*check_published(home), *_quotes_verbatim(home), *run_audits(home)]


def _quotes_verbatim(home: Home) -> list[CheckResult]:
    if not home.registry.exists():
        return []
    try:
        findings = check_verbatim(home).findings
    except NoRegistryError as error:
        findings = (str(error),)
    return [CheckResult("quotes_verbatim", findings, blocking=False)]
