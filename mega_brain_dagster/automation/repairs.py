"""Repair tasks: one for each failure of a run or a check, which shows how similar failures were resolved."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count

import yaml
from rapidfuzz import fuzz

from mega_brain_dagster.cells.actions import Action, file_action
from mega_brain_dagster.cells.events import OPEN, append_events, read_events
from mega_brain_dagster.cells.gate import act
from mega_brain_dagster.core.errors import ConfigError, MegaBrainError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.log import log_error
from mega_brain_dagster.core.records import GENERATED_MARK
from mega_brain_dagster.core.text import bare_words, digest
from mega_brain_dagster.curation.handlers import HANDLERS
from mega_brain_dagster.detection.secrets import secret_lines
from mega_brain_dagster.registry.integrity import CheckResult
from mega_brain_dagster.registry.journal import read_journal
from mega_brain_dagster.registry.private_record import without_private_paths
from mega_brain_dagster.tasks.definitions import Task, changing_state, load_state, load_task, task_ids, task_path
from mega_brain_dagster.tasks.execution import by_name, task_action


def task_ids_for(home: Home, prefix: str, problem: str) -> tuple[list[str], str]:
    """Return the ids of a problem's resolved tasks, and the id of its open or next one."""
    ids = _ids(f"{prefix}-{digest(problem)[:6]}")
    resolved: list[str] = []
    while load_state(home, task_id := next(ids)).outcome == "success":
        resolved.append(task_id)
    return resolved, task_id


def create_task(home: Home, task_id: str, front: Mapping[str, object], body: str, *, dry_run: bool = False) -> bool:
    """Write a task, and return whether it was written. Undoing that vetoes the problem's later tasks too."""
    header = yaml.safe_dump({"version": 1, **front}, allow_unicode=True, sort_keys=False, width=10**6)
    text = f"---\n# {GENERATED_MARK}\n{header}---\n\n{body}\n"
    key = "-".join(task_id.split("-")[:2])
    action = file_action(home, Action("hygiene", "mint_task", key, f"Create {task_id}"), task_path(home, task_id), text)
    return act(home, [action], HANDLERS, dry_run=dry_run)[0].status == "done"


def _ids(first: str) -> Iterator[str]:
    yield first
    yield from (f"{first}-{number}" for number in count(2))


REPAIR_PREFIX = "FIX"
_SHOWN = 3
_ATTEMPTS = 3
_ATTEMPT_SECONDS = 1800
_MOST_LINES = 40
# Line numbers, sizes, times and temporary names differ between retries of one failure.
_VARYING = re.compile(r"\b\w*\d\w*\b")
_LEAST_LIKENESS = 60
_ERROR = re.compile(r"^## Error\n\n((?:    .*\n|\n)+)", re.MULTILINE)


def repairs(home: Home) -> Iterator[Task]:
    """Yield the repair tasks. One that cannot be read is skipped here, and reported by `task list`."""
    for task_id in task_ids(home):
        if task_id.startswith(f"{REPAIR_PREFIX}-"):
            with suppress(MegaBrainError, OSError):
                load_state(home, task_id)
                yield load_task(home, task_id)


def error_section(error: str) -> str:
    """Format an error as a section of a task, indented so that nothing in it is taken for Markdown."""
    return "## Error\n\n" + "\n".join(f"    {line}" for line in error.splitlines())


def _similar_resolutions(home: Home, error: str) -> list[str]:
    """Return a line for each resolved task with a similar error, the most alike first."""
    found = []
    for task in repairs(home):
        state, earlier = load_state(home, task.id), _ERROR.search(task.instructions + "\n")
        if earlier and state.outcome == "success" and state.detail:
            likeness = fuzz.token_sort_ratio(bare_words(error), bare_words(earlier[1]))
            found.append((likeness, state.timestamp or "", f"{task.id} ({likeness:.0f}% alike): {state.detail}"))
    return [line for likeness, _, line in sorted(found, reverse=True)[:_SHOWN] if likeness >= _LEAST_LIKENESS]


@dataclass(frozen=True, slots=True)
class RunEnd:
    """How a run ended: its error, the steps that failed and passed, and its checks."""

    error: str | None
    failed_step: str | None
    passed_steps: frozenset[str]
    checks: Sequence[CheckResult]


def note_run(home: Home, end: RunEnd) -> None:
    """Resolve what this run shows to be mended, and create a task for what failed in it."""
    checks = list(end.checks)
    if error := without_private_paths(end.error or ""):
        # Checks that stopped the run judged a registry that was never published: they are part of its error.
        stopped = any(check.blocking and not check.passed for check in checks)
        checks = [check for check in checks if not stopped and not check.passed]
        problem = f"run {_VARYING.sub('#', error.replace(str(home.root), ''))}"
        title = f"The run fails at {end.failed_step}" if end.failed_step else "The run fails"
        _open_repair(home, problem, title, f"run {end.failed_step or ''}".strip(), error)
    elif end.passed_steps:
        mended = {"run", *(f"run {step}" for step in end.passed_steps)}
        _resolve(home, mended)
    _note_checks(home, checks)


def note_checks(home: Home, results: Sequence[CheckResult]) -> list[str]:
    """Resolve the tasks of the checks that pass, and return the open task of each one that fails.

    It never raises, so that it cannot hide the results, and it does nothing in a home that was never built.
    """
    try:
        return _note_checks(home, results) if home.registry.exists() else []
    except Exception as error:
        log_error(home, error, during="hygiene")
        return []


def update_proposals(home: Home) -> None:
    """Propose each open repair to the delegate once, and withdraw the proposals that have lost their point."""
    log, wanted = read_events(home), []
    # The settings may be the very thing that is broken.
    with suppress(ConfigError):
        untried = (task for task in _open(home) if task.is_repair and not load_state(home, task.id).attempts)
        wanted = [action for task in untried if (action := task_action(home, task, {}, {}))]
    # Only what is new goes to the gate, which would run an approved action right here, in the middle of a run.
    if new := [a for a in wanted if a.id not in log.latest or log.latest[a.id].status in ("withdrawn", "observed")]:
        act(home, new, HANDLERS)
    stale = [
        event.then("withdrawn", "inferred", len(read_journal(home)))
        for event in log.latest.values()
        if event.status in OPEN
        and event.action.cell == "delegate"
        and event.action.key.startswith(f"{REPAIR_PREFIX}-")
        and event.action_id not in {action.id for action in wanted}
    ]
    append_events(home, *stale)


def _note_checks(home: Home, results: Sequence[CheckResult]) -> list[str]:
    failed = [result for result in results if not result.passed]
    passed = {f"check {name}" for name in by_name(results).keys() - {result.name for result in failed}}
    _resolve(home, passed)
    created = [
        _open_repair(home, f"check {r.name}", f"The check {r.name} fails", f"check {r.name}", "\n".join(r.findings))
        for r in failed
    ]
    update_proposals(home)
    return [task_id for task_id in created if task_id]


def _open(home: Home) -> list[Task]:
    return [task for task in repairs(home) if load_state(home, task.id).outcome != "success"]


def _resolve(home: Home, mended: Collection[str]) -> None:
    for task in _open(home):
        if task.front.until in mended:
            with changing_state(home, task.id) as state:
                state.end("success")


def _open_repair(home: Home, problem: str, title: str, until: str, error: str) -> str | None:
    """Return the id of the problem's open task, and write one if need be. Return None if the cell may not."""
    _, task_id = task_ids_for(home, REPAIR_PREFIX, problem)
    if task_path(home, task_id).exists():
        return task_id
    error = _without_secrets(error)
    command = "mega-brain run" if until.startswith("run") else "mega-brain check"
    past = "\n".join(f"- {' '.join(line.split())}" for line in _similar_resolutions(home, error))
    body = [
        f"Find the cause of this error in the Mega Brain home and mend it, so that `{command}` no longer gives it. "
        "Stack traces are in logs/intelligence.log. Delete nothing of inbox/, memory/ or journal.jsonl. "
        "Then say in one or two sentences what the cause was and what you changed.",
        error_section(error),
        f"## Similar past resolutions\n\n{past or 'None is known.'}",
    ]
    front = {"title": title, "execution_type": "Agent", "until": until}
    limits = {"attempts": _ATTEMPTS, "timeout_seconds": _ATTEMPT_SECONDS}
    return task_id if create_task(home, task_id, {**front, **limits}, "\n\n".join(body)) else None


def _without_secrets(error: str) -> str:
    """Shorten an error and blank its lines that hold a secret, since the task may go to the delegate."""
    lines, secrets = error.split("\n"), dict(secret_lines(error))
    kept = [f"(a line with a secret: {secrets[n]})" if n in secrets else line for n, line in enumerate(lines, 1)]
    rest = [f"(and {len(kept) - _MOST_LINES} more lines)"] if len(kept) > _MOST_LINES else []
    return "\n".join(kept[:_MOST_LINES] + rest)
