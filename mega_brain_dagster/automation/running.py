"""Running a task after its dependencies. The command line, the Python API and Dagster all come through here."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from mega_brain_dagster.automation.definition import Task
from mega_brain_dagster.automation.execution import task_action
from mega_brain_dagster.automation.manual import Prompt, ask_person
from mega_brain_dagster.automation.planning import as_json, input_faults, inputs_for, plan
from mega_brain_dagster.automation.schemas import faults_of
from mega_brain_dagster.automation.state import Outcome, Values, changing_state, key_of, load_state
from mega_brain_dagster.cells.gate import act
from mega_brain_dagster.core.errors import MegaBrainError, describe_error
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.log import log_error, log_event


@dataclass(frozen=True, slots=True)
class TaskResult:
    task_id: str
    outcome: Outcome
    outputs: Values = field(default_factory=dict)
    errors: tuple[str, ...] = ()
    """Why it failed, or why it did not run."""
    execution_time: float = 0.0
    missing_file: bool = False

    def as_dict(self) -> dict[str, Any]:
        """The public shape, in which a pending task is one that was skipped."""
        return {
            "task_id": self.task_id,
            "status": "skipped" if self.outcome == "pending" else self.outcome,
            "outputs": self.outputs,
            "execution_time": self.execution_time,
            "errors": list(self.errors),
            **({"error": self.errors[0]} if self.missing_file else {}),
        }


def run_task(
    home: Home,
    task_id: str,
    inputs: Mapping[str, Any],
    context: Mapping[str, Any] | None = None,
    *,
    asked: bool,
    prompt: Prompt | None = None,
    again: bool = False,
) -> TaskResult:
    """Run a task after its dependencies. An error that a user can mend is a result, not an exception.

    `asked` says that a person started this very run; otherwise its commands wait for approval. `context` holds the
    outputs of earlier tasks by id, and those are not run again. With `again`, completed manual tasks are asked anew.
    """
    started = time.monotonic()
    try:
        given, known = as_json(inputs, "inputs"), as_json({} if context is None else context, "context")
        result = _Run(home, given, asked, prompt, again).all(plan(home, task_id, known), known)
    except (MegaBrainError, OSError) as error:
        log_error(home, error, during="execute_task")
        missing = isinstance(error, FileNotFoundError)
        result = TaskResult(task_id, "failure", errors=tuple(describe_error(error).splitlines()), missing_file=missing)
    seconds = round(time.monotonic() - started, 2)
    log_event(home, "task_finished", task_id=task_id, outcome=result.outcome, seconds=seconds)
    return TaskResult(task_id, result.outcome, result.outputs, result.errors, seconds, result.missing_file)


@dataclass(frozen=True, slots=True)
class _Run:
    home: Home
    given: Values
    asked: bool
    prompt: Prompt | None
    again: bool

    def all(self, tasks: list[Task], context: Values) -> TaskResult:
        if faults := list(input_faults(self.home, tasks, self.given, context)):
            raise MegaBrainError("\n".join(faults))
        target, key = tasks[-1], key_of([self.given, context, [task.digest for task in tasks]])
        finished = {} if self.again else load_state(self.home, target.id).held.get(key, {})
        for task in (task for task in tasks if task.id not in finished):
            result = self.one(task, context | finished)
            if result.outcome != "success" or task is target:
                break
            finished[task.id] = result.outputs
        if task is not target:
            errors = (f"{target.id} did not run, since it depends on {task.id}.", *result.errors)
            result = TaskResult(target.id, result.outcome, errors=errors)
        with changing_state(self.home, target.id) as state:
            state.held.pop(key, None)
            if result.outcome == "pending":
                state.held[key] = finished
            # That a repair could not be tried does not open it again.
            if result.outcome == "failure" or (result.outcome != "success" and not target.is_repair):
                state.end(result.outcome, "\n".join(result.errors))
        return result

    def one(self, task: Task, context: Values) -> TaskResult:
        inputs = inputs_for(task, self.given, context)
        if faults := tuple(f"{task.id}: {f}" for f in faults_of(self.home, task.front.inputs, inputs, "input")):
            return TaskResult(task.id, "failure", errors=faults)
        by_hand = f"`mega-brain task complete {task.id}`"
        if task.front.execution_type == "Manual":
            outputs = ask_person(self.home, task, inputs, context, self.prompt, again=self.again)
            if outputs is None:
                return TaskResult(task.id, "pending", errors=(f"{task.id} is pending until someone runs {by_hand}.",))
            return TaskResult(task.id, "success", outputs)
        if not (action := task_action(self.home, task, inputs, context)):
            other = f", or mend it yourself and run {by_hand}" if task.is_repair else ""
            reason = f"{task.id} needs a delegate, and none is set. Set `delegate` in config/settings.yaml{other}."
            return TaskResult(task.id, "skipped", errors=(reason,))
        [event] = act(self.home, [action], asked=self.asked)
        if event.status == "done":
            return TaskResult(task.id, "success", event.result["outputs"])
        outcome: Outcome = "failure" if event.status in ("failed", "refused") else "skipped"
        return TaskResult(task.id, outcome, errors=(f"{task.id}: {event.detail}",))
