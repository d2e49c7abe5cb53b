"""The command that has the user's model read the sources."""

import sys
from dataclasses import asdict
from typing import Annotated

import typer

from mega_brain_dagster.cli.options import DryRunOption, HomeOption, JsonOption
from mega_brain_dagster.cli.output import note, print_json, say
from mega_brain_dagster.core.errors import MegaBrainError, UsageError
from mega_brain_dagster.core.home import Home

app = typer.Typer()


@app.command(epilog="Example: mega-brain distill podcasts --limit 10")
def distill(
    paths: Annotated[
        list[str] | None, typer.Argument(metavar="[PATH]...", help="Files or folders of the inbox. By default all.")
    ] = None,
    limit: Annotated[int, typer.Option("--limit", min=0, help="Send this many tasks at most; 0 sends all.")] = 0,
    yes: Annotated[bool, typer.Option("--yes", help="Send the text without asking first.")] = False,
    private: Annotated[bool, typer.Option("--private", help="Give the model private (L3) sources too.")] = False,
    next_one: Annotated[bool, typer.Option("--next", help="Print one task as JSON, for your assistant.")] = False,
    task_id: Annotated[
        str | None, typer.Option("--submit", metavar="ID", help="Take the reply to this task from stdin.")
    ] = None,
    model: Annotated[
        str | None, typer.Option("--model", metavar="LABEL", help="With --submit, the model that wrote the reply.")
    ] = None,
    dry_run: DryRunOption = False,
    as_json: JsonOption = False,
    home: HomeOption = None,
) -> None:
    """Have your model read the sources and write insights, which are checked against them."""
    place = Home.locate(home)
    if task_id is not None:
        if next_one or paths:
            raise UsageError("--submit takes one id, and the reply on stdin. Leave out --next and any path.")
        _submit(place, task_id.strip(), model, dry_run=dry_run, as_json=as_json)
    elif model:
        raise UsageError("--model goes with --submit. For the delegate, set distill.model in config/settings.yaml.")
    elif next_one:
        _next(place, paths or [], private=private, dry_run=dry_run)
    else:
        _delegate(place, paths or [], limit or None, private=private, yes=yes, dry_run=dry_run, as_json=as_json)


def _next(home: Home, paths: list[str], *, private: bool, dry_run: bool) -> None:
    from mega_brain_dagster.automation.distillation import next_task

    task = next_task(home, paths, private=private, claim=not dry_run)
    print_json({"id": task and task.id, "prompt": task and task.prompt})
    if task:
        note(f"Give the reply on stdin to `mega-brain distill --submit {task.id} --model LABEL`.")
    else:
        note("No task is left, apart from any that were handed out and are not answered yet.")


def _submit(home: Home, task_id: str, model: str | None, *, dry_run: bool, as_json: bool) -> None:
    from mega_brain_dagster.automation.distillation import submit
    from mega_brain_dagster.core.decoding import decode

    try:
        reply = decode(sys.stdin.buffer.read())
    except UnicodeError:
        raise MegaBrainError("The reply on stdin is not text. Send it again as UTF-8.") from None
    outcome = submit(home, task_id, reply, model=model, dry_run=dry_run)
    if as_json:
        print_json(outcome)
    else:
        say(f"{'Would keep' if dry_run else 'Kept'} {outcome.kept}, refused {len(outcome.refused)}.")
        for refusal in outcome.refused:
            say(f"  “{refusal.claim}” {refusal.reason}")
    if not outcome.finished:
        note(f"{outcome.fault} The task stays open.")
        raise typer.Exit(1)


def _delegate(
    home: Home, paths: list[str], limit: int | None, *, private: bool, yes: bool, dry_run: bool, as_json: bool
) -> None:
    """Say what would go to the delegate, ask, and send it."""
    from mega_brain_dagster.automation import distillation

    if not dry_run:
        distillation.delegate_command(home)
        distillation.take_in_changes(home)
    elif distillation.inbox_has_changed(home):
        note("The inbox has changed since the last run, and this counts it as it was. Run `mega-brain run` first.")
    plan = distillation.make_plan(home, paths, private=private, limit=limit)
    if dry_run:
        if as_json:
            print_json(plan.counts() | {"command": plan.command})
        else:
            say(f"{plan.describe()} Nothing was sent.")
        return
    note(plan.describe())
    if plan.tasks and not (yes or _agrees()):
        raise MegaBrainError("Nothing was sent. Answer yes, or add --yes.")
    summary = distillation.distill(home, plan, tell=note)
    if as_json:
        print_json(asdict(summary))
    elif plan.tasks:
        say(summary.describe())
    if summary.fault:
        raise MegaBrainError(summary.fault)


def _agrees() -> bool:
    try:
        return typer.confirm("Send them?", err=True)
    except typer.Abort:
        return False
