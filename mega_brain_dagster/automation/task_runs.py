"""Runs of tasks: their order, their inputs, the ones that people do, and where each task stands."""

import json
import time
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from pathlib import PurePath
from typing import Any

from mega_brain_dagster.cells.gate import act
from mega_brain_dagster.core.errors import ConfigError, MegaBrainError, UsageError, describe_error
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.log import log_error, log_event
from mega_brain_dagster.curation.handlers import HANDLERS
from mega_brain_dagster.tasks.definitions import (
    Outcome,
    Request,
    Schema,
    Task,
    Values,
    changing_state,
    faults_of,
    from_text,
    key_of,
    load_state,
    load_task,
    task_ids,
)
from mega_brain_dagster.tasks.execution import briefing, task_action, unmet_acceptance, unmet_until, with_memories


def plan(home: Home, task_id: str, done: Collection[str] = ()) -> list[Task]:
    """Return a task after all that it depends on, each once. Dependencies in `done` are left out."""
    tasks: dict[str, Task] = {}
    graph: dict[str, list[str]] = {}
    wanted = [task_id]
    while wanted:
        task = load_task(home, wanted.pop(0))
        tasks[task.id] = task
        graph[task.id] = [name for name in task.front.depends_on if name not in done]
        wanted += [name for name in graph[task.id] if name not in tasks and name not in wanted]
    try:
        return [tasks[name] for name in TopologicalSorter(graph).static_order()]
    except CycleError as error:
        cycle = " -> ".join(reversed(error.args[1]))
        raise ConfigError(f"These tasks depend on each other: {cycle}. Remove one from a depends_on.") from None


def inputs_for(task: Task, given: Values, context: Values) -> Values:
    """Fill each input of a task: as given, else from a dependency's output or the context, else its default."""
    offered = {name: schema["default"] for name, schema in task.front.inputs.items() if "default" in schema} | context
    for name in task.front.depends_on:
        offered |= context[name] if isinstance(context.get(name), dict) else {}
    offered |= given
    return {name: offered[name] for name in task.front.inputs if name in offered}


def input_faults(home: Home, tasks: Sequence[Task], given: Values, context: Values) -> Iterator[str]:
    """Yield each fault in the inputs that can be known before anything runs."""
    declared = list(dict.fromkeys(name for task in tasks for name in task.front.inputs))
    for name in given:
        if name not in declared:
            yield f"{tasks[-1].id}: it has no input {name}. It takes {', '.join(declared) or 'none'}."
    promised = {task.id: task.front.acceptance for task in tasks}
    for task in tasks:
        earlier = [promised[name] for name in task.front.depends_on if name in promised]
        # A dependency that names no outputs may give any.
        known = {
            name: schema
            for name, schema in task.front.inputs.items()
            if name in given or not any(name in outputs or not outputs for outputs in earlier)
        }
        yield from (f"{task.id}: {f}" for f in faults_of(home, known, inputs_for(task, given, context), "input"))


def typed_inputs(tasks: Sequence[Task], texts: Mapping[str, str]) -> Values:
    """Convert inputs from the command line to the types that the tasks declare."""
    schemas = {name: schema for task in tasks for name, schema in task.front.inputs.items()}
    return {name: from_text(schemas.get(name, {}), text) for name, text in texts.items()}


def as_json(values: Any, noun: str) -> Values:
    """Copy a dict into plain JSON values, for a command and the log. A path becomes text. Raises `UsageError`."""

    def text_of(value: object) -> str:
        if isinstance(value, PurePath):
            return str(value)
        raise TypeError(f"it holds a {type(value).__name__}")

    if not isinstance(values, Mapping):
        raise UsageError(f"The {noun} must be a dict, not {type(values).__name__}.")
    try:
        return dict(json.loads(json.dumps(dict(values), default=text_of, allow_nan=False)))
    except (TypeError, ValueError) as error:
        raise UsageError(
            f"The {noun} cannot be written as JSON: {error}. Use text, numbers, lists and dicts."
        ) from None


Prompt = Callable[[str], str | None]
"""Shows a text and gives the line that the person types, or None where they have left."""


def ask_person(
    home: Home, task: Task, inputs: Values, context: Values, prompt: Prompt | None, *, again: bool
) -> Values | None:
    """Return the outputs that a person gives for a manual task, now or earlier. Return None while it is pending."""
    with changing_state(home, task.id) as state:
        request = state.requests.get(key_of(inputs))
        if request and request.outputs is not None and not again:
            return request.outputs
        state.requests[key_of(inputs)] = Request(inputs)
        state.end("pending")
    answer = prompt and prompt(f"{briefing(home, task, inputs, context)}\n\nIs it done? [y/N] ")
    if not prompt or (answer or "").strip().lower() not in ("y", "yes"):
        return None
    outputs: Values = {}
    for name, schema in task.front.acceptance.items():
        question = f"{name} ({schema.get('description') or schema.get('type', 'text')}): "
        faults = [""]
        while faults:
            if (typed := prompt(f"{faults[0]}\n{question}".lstrip())) is None:
                return None
            value = {name: from_text(schema, typed)} if typed else {}
            faults = list(faults_of(home, {name: schema}, value, "output"))
        outputs |= value
    _complete(home, task, inputs, outputs, note=None, dry_run=False)
    return outputs


def complete_task(
    home: Home,
    task_id: str,
    outputs: Mapping[str, str],
    *,
    inputs: Mapping[str, str],
    note: str | None = None,
    dry_run: bool = False,
) -> Values:
    """Record that a person did a task, from what they typed. `inputs` chooses among several pending requests."""
    task = load_task(home, task_id)
    if task.front.execution_type in ("Script", "Hook"):
        raise UsageError(f"{task.id} is a {task.front.execution_type}. Use `mega-brain task run {task.id}`.")
    if task.front.execution_type == "Agent" and not task.front.until:
        raise UsageError(f"{task.id} is for the delegate. Use `mega-brain task run {task.id}`, or make it Manual.")
    wanted = {name: from_text(task.front.inputs.get(name, {}), text) for name, text in inputs.items()}
    values = {name: from_text(task.front.acceptance.get(name, {}), text) for name, text in outputs.items()}
    _complete(home, task, _which(home, task, wanted), values, note=note, dry_run=dry_run)
    return values


def _which(home: Home, task: Task, wanted: Values) -> Values:
    pending = [request.inputs for request in load_state(home, task.id).requests.values() if request.outputs is None]
    matching = [inputs for inputs in pending if inputs | wanted == inputs]
    if len(matching) > 1 and wanted not in matching:
        raise UsageError(f"{task.id} is pending for {' and '.join(map(str, matching))}. Choose one with --input.")
    if matching:
        return wanted if wanted in matching else matching[0]
    inputs = {name: schema["default"] for name, schema in task.front.inputs.items() if "default" in schema} | wanted
    faults = [f"it has no input {name}." for name in wanted if name not in task.front.inputs]
    if faults := faults + list(faults_of(home, task.front.inputs, inputs, "input")):
        raise UsageError("\n".join(f"{task.id}: {fault}" for fault in faults))
    return inputs


def _complete(home: Home, task: Task, inputs: Values, outputs: Values, *, note: str | None, dry_run: bool) -> None:
    faults = unmet_acceptance(home, task, outputs) or ([] if dry_run else unmet_until(home, task))
    if faults:
        raise MegaBrainError("\n".join([f"{task.id} is not done yet.", *faults]))
    if not dry_run:
        with changing_state(home, task.id) as state:
            state.requests[key_of(inputs)] = Request(inputs, outputs)
            others = any(request.outputs is None for request in state.requests.values())
            known = state.detail if state.outcome == "success" else None
            state.end("pending" if others else "success", note or known)


@dataclass(frozen=True, slots=True)
class TaskResult:
    """How a run of a task ended."""

    task_id: str
    outcome: Outcome
    outputs: Values = field(default_factory=dict)
    errors: tuple[str, ...] = ()
    """Why it failed, or why it did not run."""
    execution_time: float = 0.0
    missing_file: bool = False

    def as_dict(self) -> dict[str, Any]:
        """Return the public shape, in which a pending task counts as skipped."""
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
    """One run of a task and its dependencies."""

    home: Home
    given: Values
    asked: bool
    prompt: Prompt | None
    again: bool

    def all(self, tasks: list[Task], context: Values) -> TaskResult:
        """Run the tasks in order until one does not succeed, and return the result for the last."""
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
        """Run a single task, or ask a person for it."""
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
        [event] = act(self.home, [action], HANDLERS, asked=self.asked)
        if event.status == "done":
            return TaskResult(task.id, "success", event.result["outputs"])
        outcome: Outcome = "failure" if event.status in ("failed", "refused") else "skipped"
        return TaskResult(task.id, outcome, errors=(f"{task.id}: {event.detail}",))


@dataclass(frozen=True, slots=True)
class TaskSummary:
    """A task's definition and state, as `task list` shows them."""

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
    """Return a task's summary. Without `private`, the words of private memories are left out."""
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
    """Return the summary of every task. One that cannot be read is listed as invalid, with its faults."""
    listed = []
    for task_id in task_ids(home):
        try:
            listed.append(describe_task(home, task_id))
        except (MegaBrainError, OSError) as error:
            listed.append(TaskSummary(task_id, "invalid", None, "", {}, (), [], describe_error(error)))
    return listed
