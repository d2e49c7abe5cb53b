"""The tasks of a home, and where each stands."""

from dataclasses import dataclass

from mega_brain_dagster.automation.definition import load_task, task_ids
from mega_brain_dagster.automation.execution import with_memories
from mega_brain_dagster.automation.schemas import Schema
from mega_brain_dagster.automation.state import Values, load_state
from mega_brain_dagster.core.errors import MegaBrainError, describe_error
from mega_brain_dagster.core.home import Home


@dataclass(frozen=True, slots=True)
class TaskSummary:
    task_id: str
    state: str
    """ready, open, pending, success, resolved, failure, skipped or invalid."""
    execution_type: str | None
    title: str
    inputs: dict[str, Schema]
    depends_on: tuple[str, ...]
    pending: list[Values]
    """The inputs for which a person is still awaited."""
    detail: str | None


def describe_task(home: Home, task_id: str, *, private: bool = False) -> TaskSummary:
    task, state = load_task(home, task_id), load_state(home, task_id)
    front = task.front
    shown: str = state.outcome or "ready"
    if task.is_repair:
        shown = "resolved" if state.outcome == "success" else "open"
    pending = [request.inputs for request in state.requests.values() if request.outputs is None]
    detail = state.detail and with_memories(home, state.detail, private=private)
    return TaskSummary(
        task_id,
        shown,
        front.execution_type,
        with_memories(home, front.title, private=private),
        front.inputs,
        front.depends_on,
        pending,
        detail,
    )


def list_tasks(home: Home) -> list[TaskSummary]:
    """Every task with its state. One that cannot be read is listed with its faults."""
    listed = []
    for task_id in task_ids(home):
        try:
            listed.append(describe_task(home, task_id))
        except (MegaBrainError, OSError) as error:
            listed.append(TaskSummary(task_id, "invalid", None, "", {}, (), [], describe_error(error)))
    return listed
