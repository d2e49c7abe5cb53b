"""The order in which a task and its dependencies run, and the inputs that each of them gets."""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from pathlib import PurePath
from typing import Any

from mega_brain_dagster.automation.definition import Task, load_task
from mega_brain_dagster.automation.schemas import faults_of, from_text
from mega_brain_dagster.automation.state import Values
from mega_brain_dagster.core.errors import ConfigError, UsageError
from mega_brain_dagster.core.home import Home


def plan(home: Home, task_id: str, done: Collection[str] = ()) -> list[Task]:
    """The task, after all that it depends on, each once. Dependencies in `done` are left out."""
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
    """Each declared input: as given, else the dependency's output or context value of that name, else its default."""
    offered = {name: schema["default"] for name, schema in task.front.inputs.items() if "default" in schema} | context
    for name in task.front.depends_on:
        offered |= context[name] if isinstance(context.get(name), dict) else {}
    offered |= given
    return {name: offered[name] for name in task.front.inputs if name in offered}


def input_faults(home: Home, tasks: Sequence[Task], given: Values, context: Values) -> Iterator[str]:
    """All that can be known to be wrong before anything runs."""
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
    """Inputs from the command line, as the types that the tasks declare."""
    schemas = {name: schema for task in tasks for name, schema in task.front.inputs.items()}
    return {name: from_text(schemas.get(name, {}), text) for name, text in texts.items()}


def as_json(values: Any, noun: str) -> Values:
    """A copy that can be sent to a command and kept in the log. A path becomes text."""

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
