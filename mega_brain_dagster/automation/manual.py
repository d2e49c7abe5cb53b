"""What people do: a manual task is asked on a terminal, or stays pending until someone completes it."""

from collections.abc import Callable, Mapping

from mega_brain_dagster.automation.definition import Task, load_task
from mega_brain_dagster.automation.execution import briefing, unmet_acceptance, unmet_until
from mega_brain_dagster.automation.schemas import faults_of, from_text
from mega_brain_dagster.automation.state import Request, Values, changing_state, key_of, load_state
from mega_brain_dagster.core.errors import MegaBrainError, UsageError
from mega_brain_dagster.core.home import Home

Prompt = Callable[[str], str | None]
"""Shows a text and gives the line that the person types, or None where they have left."""


def ask_person(
    home: Home, task: Task, inputs: Values, context: Values, prompt: Prompt | None, *, again: bool
) -> Values | None:
    """The outputs that a person gave for these inputs, now or before. None where the task is pending."""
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
