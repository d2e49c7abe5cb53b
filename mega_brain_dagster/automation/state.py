"""`tasks/.state/<id>.json`: how a task last ended, and what people were asked for and gave."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal

from filelock import FileLock

from mega_brain_dagster.core.errors import MegaBrainError
from mega_brain_dagster.core.files import load_versioned, now, save_versioned
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.text import digest

_FORMAT_VERSION = 1

Values = dict[str, Any]
Outcome = Literal["success", "failure", "skipped", "pending"]


@dataclass(frozen=True, slots=True)
class Request:
    """A manual task with one set of inputs."""

    inputs: Values
    outputs: Values | None = None
    """None while it is pending."""


@dataclass(slots=True)
class TaskState:
    outcome: Outcome | None = None
    timestamp: str | None = None
    detail: str | None = None
    """What went wrong, or what made it succeed. Never remembered text: that is cited by its id."""
    attempts: int = 0
    requests: dict[str, Request] = field(default_factory=dict)
    """By the `key_of` their inputs."""
    held: dict[str, dict[str, Values]] = field(default_factory=dict)
    """For each run that stopped at a pending task, the outputs of the tasks before that one."""

    def end(self, outcome: Outcome, detail: str | None = None) -> None:
        self.outcome, self.timestamp, self.detail = outcome, now(), detail


def key_of(value: object) -> str:
    return digest(json.dumps(value, sort_keys=True))


def state_path(home: Home, task_id: str) -> Path:
    return home.tasks / ".state" / f"{task_id}.json"


def load_state(home: Home, task_id: str) -> TaskState:
    path = state_path(home, task_id)
    state = load_versioned(path, _FORMAT_VERSION, _parse)
    if state is None and path.exists():
        raise MegaBrainError(f"{path} is damaged. Delete it, and {task_id} starts afresh.")
    return state or TaskState()


def _parse(content: dict[str, Any]) -> TaskState:
    requests = {key: Request(**request) for key, request in content.pop("requests").items()}
    return TaskState(requests=requests, **content)


@contextmanager
def changing_state(home: Home, task_id: str) -> Iterator[TaskState]:
    path = state_path(home, task_id)
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_name(".lock"), is_singleton=True):
        state = load_state(home, task_id)
        yield state
        save_versioned(path, _FORMAT_VERSION, asdict(state), indent=2)
