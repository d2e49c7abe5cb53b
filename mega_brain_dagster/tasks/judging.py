"""Whether a task is done: its outputs against `acceptance`, and the run or check that `until` names."""

import sys
from collections.abc import Sequence

from mega_brain_dagster.build.integrity import CHECKS, CheckResult
from mega_brain_dagster.checks import run_checks
from mega_brain_dagster.foundation.commands import CommandError, run_command
from mega_brain_dagster.foundation.home import Home
from mega_brain_dagster.tasks.definition import Task
from mega_brain_dagster.tasks.schemas import faults_of
from mega_brain_dagster.tasks.state import Values


def unmet_acceptance(home: Home, task: Task, outputs: Values) -> list[str]:
    return [f"Not accepted: {fault}" for fault in faults_of(home, task.front.acceptance, outputs, "output")]


def unmet_until(home: Home, task: Task) -> list[str]:
    """Runs the pipeline or the checks, and gives what still fails."""
    kind, _, name = (task.front.until or "").partition(" ")
    if kind == "run":
        # Dagster lies above this floor, and a run takes the writer's lock, so it gets a process of its own.
        argv = [sys.executable, "-m", "mega_brain_dagster", "run"]
        try:
            run_command(home, argv, name="`mega-brain run`", seconds=task.front.timeout_seconds)
        except CommandError as error:
            return [str(error)]
    elif kind == "check":
        results = by_name(run_checks(home))
        if name in results:
            return [f"The check {name} fails: {finding}" for finding in results[name].findings]
        return [f"`mega-brain check` did not reach a check named {name}. It ran {', '.join(results)}."]
    return []


def by_name(results: Sequence[CheckResult]) -> dict[str, CheckResult]:
    """`registry_opens` is reported only when it fails. It has passed where the registry's own checks ran."""
    named = {result.name: result for result in results}
    if CHECKS[0].name in named:
        named.setdefault("registry_opens", CheckResult("registry_opens", (), blocking=True))
    return named
