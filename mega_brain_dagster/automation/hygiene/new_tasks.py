"""The cell `hygiene`, whose one action is to write a task."""

from collections.abc import Iterator, Mapping
from itertools import count

import yaml

from mega_brain_dagster.automation.definition import task_path
from mega_brain_dagster.automation.state import load_state
from mega_brain_dagster.cells.actions import Action
from mega_brain_dagster.cells.file_actions import OWN_FILE, file_action
from mega_brain_dagster.cells.gate import act
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import GENERATED_MARK
from mega_brain_dagster.core.text import digest

HANDLERS = {"mint_task": OWN_FILE}


def task_ids_for(home: Home, prefix: str, problem: str) -> tuple[list[str], str]:
    """The ids of this problem's resolved tasks, and the id of its open or next one."""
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
    return act(home, [action], dry_run=dry_run)[0].status == "done"


def _ids(first: str) -> Iterator[str]:
    yield first
    yield from (f"{first}-{number}" for number in count(2))
