"""Every check of a home, as `mega-brain check` and the hygiene tasks run them."""

from mega_brain_dagster.foundation.home import Home
from mega_brain_dagster.pipeline.integrity import CheckResult, check_published


def run_checks(home: Home) -> list[CheckResult]:
    return check_published(home)
