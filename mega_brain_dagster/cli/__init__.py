"""The command line. Each module in `commands` has an `app`, and imports its work late, so that help stays fast."""

import os
import pkgutil
import sys
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from mega_brain_dagster.cli import commands
from mega_brain_dagster.cli.options import PANELS, HomeOption
from mega_brain_dagster.cli.output import note
from mega_brain_dagster.foundation.errors import MegaBrainError, UsageError, describe_error
from mega_brain_dagster.foundation.home import Home
from mega_brain_dagster.foundation.log import log_error

_FIRST = ("init", "run", "ask", "status", "ui", "roles", "role", "recall", "why", "review")


class _ByPanel(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        def place(name: str) -> tuple[int, int]:
            panel = getattr(self.commands[name], "rich_help_panel", None)
            return PANELS.index(panel) if panel in PANELS else len(PANELS), (*_FIRST, name).index(name)

        return sorted(self.commands, key=place)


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
        cls=_ByPanel,
        callback=_root,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for module in pkgutil.iter_modules(commands.__path__):
        app.add_typer(import_module(f"{commands.__name__}.{module.name}").app)
    return app


def main() -> None:
    """Exits 0 for success, 1 for a failure or a failed check, and 2 for wrong usage."""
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
