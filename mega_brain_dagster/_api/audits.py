"""The layer audits."""

from typing import Any

from mega_brain_dagster._api.protocol import reported
from mega_brain_dagster.foundation.home import Home
from mega_brain_dagster.privacy.auditing import run_audits


@reported
def audit_layers() -> dict[str, Any]:
    """Look for private text in shared files, private paths that git sees, and keys in tracked files.

    `status` is `skipped` where no audit applies. In `checks`, one that does not apply is None; `skipped` says why.
    """
    results = run_audits(Home.locate())
    found = [(result, finding) for result in results for finding in result.details]
    return {
        "status": "failure" if found else "skipped" if all(result.skipped for result in results) else "success",
        "findings": [
            {"check": result.name, "path": finding.path, "line": finding.line, "id": finding.id}
            | {"message": str(finding)}
            for result, finding in found
        ],
        "actions": list(dict.fromkeys(finding.remedy for _, finding in found)),
        "checks": {result.name: None if result.skipped else result.passed for result in results},
        "skipped": {result.name: result.skipped for result in results if result.skipped},
    }
