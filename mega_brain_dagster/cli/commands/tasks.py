"""The commands for tasks, and for the gaps that show what to collect next."""

import json
from dataclasses import asdict
from typing import Annotated

import typer

from mega_brain_dagster.cli.options import (
    DryRunOption,
    HomeOption,
    JsonOption,
    LimitOption,
    PrivateOption,
    stands_alone,
)
from mega_brain_dagster.cli.output import note, note_rest, print_json, print_table, say, shown_registry, shown_titles
from mega_brain_dagster.core.errors import MegaBrainError, UsageError
from mega_brain_dagster.core.home import Home

app = typer.Typer()
tasks = typer.Typer()
app.add_typer(tasks, name="task")

TaskId = Annotated[str, typer.Argument(metavar="ID", help="The name of a file in tasks/, without .md.")]
Inputs = Annotated[list[str] | None, typer.Option("--input", "-i", metavar="NAME=VALUE", help="An input; repeatable.")]


@tasks.callback(invoke_without_command=True, epilog="Example: mega-brain task list")
def task_group(context: typer.Context, as_json: JsonOption = False, home: HomeOption = None) -> None:
    """List, run and complete tasks."""
    if stands_alone(context):
        list_(as_json, home)


@tasks.command("list", epilog="Example: mega-brain task list --json")
def list_(as_json: JsonOption = False, home: HomeOption = None) -> None:
    """List the tasks, and where each stands."""
    from mega_brain_dagster.automation.task_runs import list_tasks

    listed = list_tasks(Home.locate(home))
    if as_json:
        print_json(listed)
        return
    columns = {"task_id": "Task", "execution_type": "Type", "state": "State", "inputs": "Inputs", "title": "Title"}
    print_table([asdict(task) | {"inputs": ", ".join(task.inputs)} for task in listed], columns)
    for task in listed:
        if task.state == "invalid":
            note(f"Warning: {task.detail}")


@tasks.command(epilog="Example: mega-brain task show TSK-020")
def show(task_id: TaskId, private: PrivateOption = False, as_json: JsonOption = False, home: HomeOption = None) -> None:
    """Show a task's instructions, its inputs and how it last ended."""
    from mega_brain_dagster.automation.task_runs import describe_task
    from mega_brain_dagster.tasks.definitions import load_task
    from mega_brain_dagster.tasks.execution import known_before, with_memories

    place = Home.locate(home)
    listed, task = describe_task(place, task_id, private=private), load_task(place, task_id)
    instructions, known = with_memories(place, task.instructions, private=private), known_before(place, task, {})
    if as_json:
        print_json(
            asdict(listed)
            | task.front.model_dump()
            | {"path": task.path, "instructions": instructions, "knowledge_items": known}
        )
        return
    say(f"{task.id}  {listed.title}\nType     {listed.execution_type}\nState    {listed.state}\nFile     {task.path}")
    for label, schemas in (("Input", task.front.inputs), ("Output", task.front.acceptance)):
        for name, schema in schemas.items():
            say(f"{label:<9}{name} ({', '.join(f'{key}: {value}' for key, value in schema.items()) or 'any'})")
    for label, values in (("After", listed.depends_on), ("Pending", listed.pending), ("Latest", [listed.detail])):
        for value in filter(None, values):
            say(f"{label:<9}{value}")
    say("\n" + "\n\n".join(filter(None, (known, instructions))))


@tasks.command(epilog='Example: mega-brain task run TSK-020 --input "person=Ana Lima"')
def run(
    task_id: TaskId,
    inputs: Inputs = None,
    again: Annotated[bool, typer.Option("--again", help="Ask anew for manual tasks that were completed.")] = False,
    dry_run: DryRunOption = False,
    as_json: JsonOption = False,
    home: HomeOption = None,
) -> None:
    """Run a task after its dependencies, which approves the commands that they name."""
    from contextlib import suppress

    from mega_brain_dagster.api.operations import terminal_prompt
    from mega_brain_dagster.automation.task_runs import plan, run_task, typed_inputs

    place, texts = Home.locate(home), _pairs(inputs, "--input")
    if dry_run:
        _say_plan(place, task_id, texts, as_json=as_json)
        return
    planned = []
    with suppress(MegaBrainError, OSError):  # The run reports it.
        planned = plan(place, task_id)
    result = run_task(place, task_id, typed_inputs(planned, texts), asked=True, prompt=terminal_prompt(), again=again)
    if as_json:
        print_json(result.as_dict())
    else:
        say(f"{task_id}: {result.outcome} ({result.execution_time:g} s)")
        for name, value in result.outputs.items():
            say(f"  {name}: {value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}")
        for error in result.errors:
            note(error)
    if result.outcome == "failure":
        raise typer.Exit(1)


@tasks.command(epilog='Example: mega-brain task complete REVIEW --output approved=yes --note "Read it twice."')
def complete(
    task_id: TaskId,
    outputs: Annotated[
        list[str] | None, typer.Option("--output", "-o", metavar="NAME=VALUE", help="An output; repeatable.")
    ] = None,
    inputs: Inputs = None,
    how: Annotated[str | None, typer.Option("--note", help="What you did. Tasks for like failures show it.")] = None,
    dry_run: DryRunOption = False,
    home: HomeOption = None,
) -> None:
    """Record that you did a manual task or a repair, if it meets its criteria."""
    from mega_brain_dagster.automation.repairs import update_proposals
    from mega_brain_dagster.automation.task_runs import complete_task

    place = Home.locate(home)
    given = _pairs(inputs, "--input")
    complete_task(place, task_id, _pairs(outputs, "--output"), inputs=given, note=how, dry_run=dry_run)
    if not dry_run:
        update_proposals(place)
    say(f"{'Would complete' if dry_run else 'Completed'} {task_id}.")


@tasks.command(epilog="Example: mega-brain task sweep --dry-run")
def sweep(dry_run: DryRunOption = False, as_json: JsonOption = False, home: HomeOption = None) -> None:
    """Create a task for each subject that often fails, and each question that often finds no evidence."""
    from mega_brain_dagster.automation.gaps import sweep
    from mega_brain_dagster.tasks.execution import with_memories

    flags = sweep(Home.locate(home), dry_run=dry_run)
    if as_json:
        print_json(flags)
        return
    columns = {"subject": "Subject", "recalls": "Recalls", "failed": "Failed", "helped": "Helped", "task_id": "Task"}
    rows = [asdict(flag) for flag in flags]
    for row in (row for row in rows if not row["citations"]):
        row["subject"] = with_memories(Home.locate(home), f"[{row['subject']}]")
    print_table(rows, columns, empty="No subject often fails, and no question often goes unanswered.")


def _pairs(given: list[str] | None, flag: str) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for name, equals, value in (pair.partition("=") for pair in given or ()):
        if not (name and equals):
            raise UsageError(f"{flag} {name}{equals}{value} is not a pair. Write {flag} NAME=VALUE.")
        if name in pairs:
            raise UsageError(f"{flag} {name} is given twice. Keep one; a list is written as JSON.")
        pairs[name] = value
    return pairs


def _say_plan(home: Home, task_id: str, texts: dict[str, str], *, as_json: bool) -> None:
    from mega_brain_dagster.automation.task_runs import input_faults, plan, typed_inputs
    from mega_brain_dagster.cells.gate import why_unable
    from mega_brain_dagster.tasks.execution import HANDLERS, cell_of

    planned = plan(home, task_id)
    if faults := list(input_faults(home, planned, typed_inputs(planned, texts), {})):
        raise MegaBrainError("\n".join(faults))
    for task in (task for task in planned if task.front.execution_type != "Manual"):
        if fault := why_unable(home, *cell_of(task), HANDLERS):
            note(f"Warning: {task.id} will not run. {fault}")
    if as_json:
        print_json([{"task_id": task.id, **task.front.model_dump()} for task in planned])
        return
    for task in planned:
        runs = task.script or " ".join(task.front.command)
        say(f"Would run {task.id} ({task.front.execution_type}){f': {runs}' if runs else ''}")


@app.command(epilog="Example: mega-brain gaps --limit 10")
def gaps(
    limit: LimitOption = 20, private: PrivateOption = False, as_json: JsonOption = False, home: HomeOption = None
) -> None:
    """Rank what to collect next: unanswered questions, empty facets, roles near their threshold, thin themes."""
    from mega_brain_dagster.automation.gaps import find_gaps

    with shown_registry(private=private) as registry:
        found = find_gaps(registry, private=private)
    shown = found[: limit or None]
    if as_json:
        print_json(shown)
        return
    titles = shown_titles(private=private)
    subjects = [titles.of(gap.entity_type, gap.subject) if gap.entity_type else gap.subject for gap in shown]
    rows = [
        {"kind": gap.kind.replace("_", " "), "subject": subject, "reason": gap.reason}
        for gap, subject in zip(shown, subjects, strict=True)
    ]
    print_table(rows, {"kind": "Gap", "subject": "Subject", "reason": "What lacks"}, empty="No gap is known.")
    note_rest(len(found), len(shown))
