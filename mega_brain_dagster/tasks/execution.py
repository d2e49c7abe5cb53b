"""The execution of one task: its prompt, its command, and whether it then counts as done.

The work is in the handler of the cells `task_runner` and `delegate`, since an approval runs it from the event log.
"""

import errno
import json
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from shutil import which

from filelock import FileLock, Timeout

from mega_brain_dagster.cells.actions import Action, Handler, Json
from mega_brain_dagster.checks import run_checks
from mega_brain_dagster.core.commands import CommandError, run_command
from mega_brain_dagster.core.errors import MegaBrainError, UsageError, describe_error
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.log import log_error
from mega_brain_dagster.core.settings import load_settings
from mega_brain_dagster.core.text import count_of
from mega_brain_dagster.memory.activity import QUESTION_PREFIX, Question, question_groups, read_activity
from mega_brain_dagster.memory.store import MEMORY_PREFIX, load_memory
from mega_brain_dagster.registry.integrity import CHECKS, CheckResult
from mega_brain_dagster.tasks.definitions import (
    Task,
    Values,
    changing_state,
    faults_of,
    load_state,
    load_task,
    parse_json,
    state_path,
    task_ids,
)

_OBJECT_START = re.compile(r"^\{", re.MULTILINE)
_LONGEST_VARIABLE = 8000
_LONGEST_ACCOUNT = 2000


def task_action(home: Home, task: Task, inputs: Values, context: Values) -> Action | None:
    """Return the action that runs a Script, Hook or Agent task, or None for an Agent if no delegate is set."""
    command = _command(home, task)
    if not command:
        return None
    cell, kind = cell_of(task)
    shown = task.front.script or " ".join(command)
    tries = f", up to {task.front.attempts} times" if task.front.attempts > 1 else ""
    params = {"task_id": task.id, "digest": task.digest, "command": command, "inputs": inputs, "context": context}
    return Action(cell, kind, task.id, f"Run {task.id} with {shown}{tries}", params, reason=task.front.title)


def cell_of(task: Task) -> tuple[str, str]:
    """Return the cell that runs the task's command, and the kind of that action."""
    return ("delegate", "run_delegate") if _is_agent(task) else ("task_runner", "run_script")


def _is_agent(task: Task) -> bool:
    return task.front.execution_type == "Agent"


def _command(home: Home, task: Task) -> list[str]:
    if task.script:
        if not task.script.is_file():
            raise FileNotFoundError(errno.ENOENT, f"The script of {task.id} is missing", str(task.script))
        return [sys.executable, str(task.script)]
    return list(load_settings(home).delegate or ()) if _is_agent(task) else list(task.front.command)


def _unchanged_since(home: Home, action: Action) -> str | None:
    try:
        task = load_task(home, action.key)
        if (task.digest, _command(home, task)) == (action.params["digest"], action.params["command"]):
            return None
    except (MegaBrainError, OSError) as error:
        return describe_error(error)
    return f"{task.id} or its command has changed since this was proposed. `mega-brain task run {task.id}` runs it."


def _state(home: Home, action: Action) -> Json:
    state = load_state(home, action.key)
    return {"outcome": state.outcome, "attempts": state.attempts}


def _run(home: Home, action: Action) -> Json:
    task = load_task(home, action.key)
    lock = state_path(home, task.id).with_name(f".{action.id}.lock")
    lock.parent.mkdir(parents=True, exist_ok=True)
    try:
        # An approval is spent only at the end, so a command that calls Mega Brain could start itself again.
        with FileLock(lock, blocking=False):
            return {"outputs": _attempts(home, task, action)}
    except Timeout:
        raise MegaBrainError(f"{task.id} is already running with these inputs. Wait for it to end.") from None


def _attempts(home: Home, task: Task, action: Action) -> Values:
    """Try the task until it is done or out of attempts. Each attempt is told what is still wrong."""
    faults = unmet_until(home, task) if task.is_repair else []
    if task.is_repair and not faults:
        with changing_state(home, task.id) as state:
            if state.outcome != "success":
                state.end("success")
        return {}
    for _ in range(task.front.attempts):
        with changing_state(home, task.id) as state:
            state.attempts += 1
        printed, faults = _checked_attempt(home, task, action, faults)
        if not faults:
            # The words of a repair may repeat remembered text. They go to memory, where they can be erased.
            account = _remember(home, printed) if task.is_repair else None
            with changing_state(home, task.id) as state:
                state.end("success", account)
            return {"resolution": account} if task.is_repair and not task.front.acceptance else _outputs(printed)
    if task.front.attempts > 1:
        faults.append(f"{task.id} was given up after {count_of(task.front.attempts, 'attempt')}.")
    with changing_state(home, task.id) as state:
        state.end("failure", "\n".join(faults))
    raise MegaBrainError("\n".join(faults))


def _checked_attempt(home: Home, task: Task, action: Action, faults: Sequence[str]) -> tuple[str, list[str]]:
    """Run the task once. Return what it printed, and the faults that keep it from being done."""
    try:
        printed = _attempt(home, task, action, faults)
    except CommandError as error:
        if not task.is_repair:
            return "", [str(error)]
        # The delegate may have mended the fault before it failed.
        left = unmet_until(home, task) or unmet_acceptance(home, task, {})
        return "", [*left, error.cause] if left else []
    return printed, unmet_acceptance(home, task, _outputs(printed)) or unmet_until(home, task)


def _attempt(home: Home, task: Task, action: Action, faults: Sequence[str]) -> str:
    command, inputs, context = (action.params[key] for key in ("command", "inputs", "context"))
    if _is_agent(task):
        name, stdin = f"The delegate {command[0]}", delegate_prompt(home, task, inputs, context, faults)
    else:
        name = task.front.script or command[0]
        known = known_before(home, task, inputs)
        stdin = json.dumps({"task_id": task.id, "inputs": inputs, "context": context, "knowledge_items": known})
    seconds = task.front.timeout_seconds
    return run_command(home, command, name=name, seconds=seconds, stdin=stdin, environment=_variables(inputs))


def _variables(inputs: Values) -> dict[str, str]:
    """Return the inputs that fit in environment variables, as `TASK_NAME`. Stdin has them all."""
    texts = {name: value if isinstance(value, str) else json.dumps(value) for name, value in inputs.items()}
    return {
        "TASK_" + re.sub(r"\W", "_", name).upper(): text.encode("utf-8", "replace").decode()
        for name, text in texts.items()
        if "\0" not in text and len(text) <= _LONGEST_VARIABLE
    }


def _outputs(printed: str) -> Values:
    """Parse the JSON object that ends the output, also inside a code fence. Else return all of it as `text`."""
    unfenced = printed.rstrip("`")
    for start in reversed(list(_OBJECT_START.finditer(unfenced))):
        with suppress(ValueError, RecursionError):
            return dict(parse_json(unfenced[start.start() :]))
    return {"text": printed} if printed else {}


def _remember(home: Home, account: str) -> str | None:
    from mega_brain_dagster.user_memory import remember

    try:
        item = remember(home, account[-_LONGEST_ACCOUNT:], kind="failure", private=True).item
    except UsageError:
        return None  # It said nothing.
    return f"[{item.id}]"


def _unrunnable(types: Sequence[str], home: Home) -> str | None:
    """Name the first fault in a task's file, or the first missing script or program of a task of these types."""
    try:
        tasks = [load_task(home, task_id) for task_id in task_ids(home)]
        commands = [_command(home, task) for task in tasks if task.front.execution_type in types]
    except (MegaBrainError, OSError) as error:
        return describe_error(error)
    programs = (command[0] for command in commands if command)
    return next((f"There is no program {p}." for p in programs if not (which(p) or which(home.root / p))), None)


_COMMAND = Handler("command", run=_run, state=_state, gates={"unchanged_since_proposed": _unchanged_since})
HANDLERS = {
    "run_script": replace(_COMMAND, input_fault=partial(_unrunnable, ("Script", "Hook"))),
    "run_delegate": replace(_COMMAND, input_fault=partial(_unrunnable, ("Agent",))),
}


_CITED = re.compile(rf"\[((?:{MEMORY_PREFIX}|{QUESTION_PREFIX})\w+)\]")


def with_memories(home: Home, text: str, *, private: bool = False) -> str:
    """Fill in the words of cited memories and questions. Files hold only the citation, so forgetting leaves no copy."""
    if not _CITED.search(text):
        return text
    items = {item.id: item.text if private or item.layer != "L3" else "(private)" for item in load_memory(home).items}
    if QUESTION_PREFIX in text:
        shared = [question for question in read_activity(home, Question) if not question.private]
        items |= {group.id: group.latest_text for group in question_groups(shared)}
    return _CITED.sub(lambda cited: f"{items.get(cited[1], '(forgotten)')} {cited[0]}", text)


def known_before(home: Home, task: Task, inputs: Values) -> str | None:
    """Search memory for what concerns a task, and return it as a `<knowledge_items>` block, or None."""
    from mega_brain_dagster.search.search import known_about

    texts = (task.front.title, *(value for value in inputs.values() if isinstance(value, str)), task.instructions)
    try:
        return known_about(home, with_memories(home, "\n".join(text[:_LONGEST_ACCOUNT] for text in texts)))
    except (MegaBrainError, OSError) as error:
        # The task may be the repair of what fails the search.
        log_error(home, error, during="recall before a task")
        return None


def briefing(home: Home, task: Task, inputs: Values, context: Values, faults: Sequence[str] = ()) -> str:
    """Write what a person or the delegate reads: what is known, the instructions, the inputs, and what fails."""
    parts = [known_before(home, task, inputs) or "", f"# {task.id} {task.front.title}".strip(), task.instructions]
    parts[1:] = [with_memories(home, part, private=True) for part in parts[1:]]
    for heading, values in (("Inputs", inputs), ("Outputs of earlier tasks", context)):
        if values:
            parts.append(f"## {heading}\n\n{_json(values)}")
    if faults:
        parts.append("## What fails now\n\n" + "\n".join(faults))
    return "\n\n".join(filter(None, parts))


def delegate_prompt(home: Home, task: Task, inputs: Values, context: Values, faults: Sequence[str]) -> str:
    """Write the delegate's prompt: the briefing, and the schemas that its answer must meet."""
    prompt = briefing(home, task, inputs, context, faults)
    if task.front.acceptance:
        wanted = _json(task.front.acceptance)
        return f"{prompt}\n\n## Your answer\n\nEnd with one JSON object whose keys meet these schemas:\n\n{wanted}\n"
    return f"{prompt}\n"


def _json(values: Values) -> str:
    return json.dumps(values, indent=2, ensure_ascii=False)


def unmet_acceptance(home: Home, task: Task, outputs: Values) -> list[str]:
    """Return a message for each output that does not meet the task's acceptance criteria."""
    return [f"Not accepted: {fault}" for fault in faults_of(home, task.front.acceptance, outputs, "output")]


def unmet_until(home: Home, task: Task) -> list[str]:
    """Run the pipeline or the check that the task's `until` names, and return what still fails."""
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
        if name in results and (reason := results[name].skipped) and not task.is_repair:
            return [f"The check {name} does not apply, so it proves nothing. {reason}"]
        if name in results:
            return [f"The check {name} fails: {finding}" for finding in results[name].findings]
        return [f"`mega-brain check` did not reach a check named {name}. It ran {', '.join(results)}."]
    return []


def by_name(results: Sequence[CheckResult]) -> dict[str, CheckResult]:
    """Return check results by name, with `registry_opens` added as passed if the registry's own checks ran."""
    named = {result.name: result for result in results}
    if CHECKS[0].name in named:
        named.setdefault("registry_opens", CheckResult("registry_opens", (), blocking=True))
    return named
