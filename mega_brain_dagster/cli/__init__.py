"""The command line. Each module in `commands` has an `app`, and imports its work late, so that help stays fast."""

import os
import sys
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from mega_brain_dagster.cli.commands import (
    add,
    ask,
    autonomy,
    check,
    distill,
    exchange,
    explain,
    lists,
    preview,
    review,
    start,
    tasks,
)
from mega_brain_dagster.cli.options import HomeOption
from mega_brain_dagster.cli.output import note
from mega_brain_dagster.core.errors import MegaBrainError, UsageError, describe_error
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.log import log_error
from mega_brain_dagster.core.machine import collect_rarely, spare_addresses

# The help describes these commands, in panels.
_PANELS = {
    "Start here": ("init", "run", "status", "read", "ui", "distill"),
    "Ask and look up": ("ask", "brief", "recall", "show", "verify", "why"),
    "Correct": ("review", "undo", "check"),
    "Use elsewhere": ("export", "agents", "mcp"),
}
# It only names these, one line for each purpose.
_LESS_USED = {
    "List": ("sources", "roles", "people", "themes", "concepts", "role", "experts", "triggers"),
    "Inspect": ("outline", "changes", "whatif", "gaps", "log", "sql", "preview", "detect", "normalize"),
    "Decide": ("merge", "split", "rename", "ignore", "pin", "exclude", "checkpoint", "rollback"),
    "Remember": ("remember", "supersede", "forget", "feedback"),
    "Automate": ("task", "proposals", "cells"),
    "Take in": ("add", "import", "bootstrap", "vocabulary"),
}
_HELP = ["-h", "--help"]


class _MainGroup(TyperGroup):
    """The top command, whose help lists the main commands in panels and hides the others."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        panels = {name: panel for panel, names in _PANELS.items() for name in names}
        found: dict[str, Any] = dict(self.commands)
        for name, command in found.items():
            command.hidden, command.rich_help_panel = name not in panels, panels.get(name)
        self.commands = {name: found[name] for name in (*panels, *found)}
        _hide_flag_types(self)


def _hide_flag_types(command: Any) -> None:
    """Stop Typer from showing `<bool>` beside each flag of this command and of those under it."""
    for parameter in command.get_params(typer.Context(command, help_option_names=_HELP)):
        if getattr(parameter, "is_flag", False):
            parameter.metavar = ""
    for child in getattr(command, "commands", {}).values():
        _hide_flag_types(child)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(version("mega-brain-dagster"))
        raise typer.Exit


def _root(
    home: HomeOption = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Turn an inbox of transcripts and notes into cited roles, people and themes."""


def build_app() -> typer.Typer:
    """Return the Typer app with all commands."""
    others = (f"{purpose}: {', '.join(names)}" for purpose, names in _LESS_USED.items())
    app = typer.Typer(
        cls=_MainGroup,
        callback=_root,
        epilog="\n".join(["More commands, each with its own --help:", *others]),
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": _HELP},
    )
    for module in (add, ask, autonomy, check, distill, exchange, explain, lists, preview, review, start, tasks):
        app.add_typer(module.app)
    return app


def main() -> None:
    """Run the command line. Exit 0 for success, 1 for a failure or a failed check, and 2 for wrong usage."""
    spare_addresses()
    collect_rarely()
    try:
        build_app()(prog_name="mega-brain")
    except UsageError as error:
        note(str(error))
        sys.exit(2)
    except BrokenPipeError:
        # The reader, such as `head`, has had enough; Python would complain again when it flushes.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except Exception as error:
        log_error(Home.locate(), error, during="command line")
        if isinstance(error, MegaBrainError | OSError):
            note(describe_error(error))
        else:
            note(f"Unexpected {type(error).__name__}: {error}\nThe home's logs/intelligence.log has the details.")
        sys.exit(1)
