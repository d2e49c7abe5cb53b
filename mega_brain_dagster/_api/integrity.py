"""The integrity checks on what is published."""

from typing import Any

from mega_brain_dagster._api.protocol import reported
from mega_brain_dagster.build.integrity import check_published
from mega_brain_dagster.foundation.home import Home


@reported
def validate_integrity() -> dict[str, Any]:
    """Check references, files, schemas and canonical names. `status` is `success` where there are no findings."""
    results = check_published(Home.locate())
    findings = [{"check": result.name, "message": finding} for result in results for finding in result.findings]
    return {
        "status": "failure" if findings else "success",
        "findings": findings,
        "actions": ["Run `mega-brain run`, which rebuilds all that is derived."] if findings else [],
        "checks": {result.name: result.passed for result in results},
    }
