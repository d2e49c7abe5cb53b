"""The command line. Each module in `commands` has an `app`, and imports its work late, so that help stays fast."""

import os
import pkgutil
import sys
from copy import copy
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from mega_brain_dagster.cli import commands
from mega_brain_dagster.cli.options import PANELS, START, HomeOption
from mega_brain_dagster.cli.output import note
from mega_brain_dagster.core.errors import MegaBrainError, UsageError, describe_error
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.log import log_error
from mega_brain_dagster.core.machine import spare_addresses

# What the help shows. Every other command is under `list` or `admin`, and can also be typed without that word.
_MAIN = {
    START: ("init", "run", "status", "read", "ui"),
    "Ask and look up": ("ask", "brief", "recall", "show", "why", "list"),
    "Correct": ("review", "undo", "check"),
    "Use elsewhere": ("export", "agents", "mcp"),
    "More": ("admin",),
}
_HELP = ["-h", "--help"]
_LISTS = ("sources", "roles", "people", "themes", "concepts", "experts", "triggers")


class _MainGroup(TyperGroup):
    """Sorts the commands of all modules into the short help, `list` and `admin`."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        panels = {name: panel for panel, names in _MAIN.items() for name in names}
        found: dict[str, Any] = dict(self.commands)
        rest = [name for name in found if name not in panels and name not in _LISTS]
        order = {panel: place for place, panel in enumerate(PANELS)}
        for name in sorted(rest, key=lambda name: order.get(found[name].rich_help_panel, len(order))):
            found["admin"].add_command(copy(found[name]), name)
        for name in _LISTS:
            found[name].rich_help_panel = None
            found["list"].add_command(copy(found[name]), name)
        for name, command in found.items():
            command.hidden, command.rich_help_panel = name not in panels, panels.get(name)
        self.commands = {name: found[name] for name in (*panels, *found) if name in found}
        _hide_flag_types(self)


def _hide_flag_types(command: Any) -> None:
    """Typer would show `<bool>` beside each flag of this command and of those under it."""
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
    app = typer.Typer(
        cls=_MainGroup,
        callback=_root,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": _HELP},
    )
    for module in pkgutil.iter_modules(commands.__path__):
        app.add_typer(import_module(f"{commands.__name__}.{module.name}").app)
    for name, about, example in (
        ("list", "List the sources, roles, people, themes, concepts, experts or triggers.", "roles"),
        ("admin", "All other commands. Each also works without the word admin.", "log"),
    ):
        app.add_typer(
            typer.Typer(no_args_is_help=True), name=name, help=about, epilog=f"Example: mega-brain {name} {example}"
        )
    return app


def main() -> None:
    """Exits 0 for success, 1 for a failure or a failed check, and 2 for wrong usage."""
    spare_addresses()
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
