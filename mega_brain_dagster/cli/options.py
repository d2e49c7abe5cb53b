"""The options that many commands share."""

import os
from pathlib import Path
from typing import Annotated

import typer

from mega_brain_dagster.core.home import HOME_VARIABLE, Home


def _choose_home(folder: Path | None) -> Path | None:
    """Put `--home` in the environment, where `Home.locate()` and child processes find it."""
    if folder:
        os.environ[HOME_VARIABLE] = str(Home.locate(folder).root)
    return folder


HomeOption = Annotated[
    Path | None,
    typer.Option(
        "--home",
        metavar="DIR",
        callback=_choose_home,
        file_okay=False,
        help="The home folder. By default MEGA_BRAIN_HOME, else ./data.",
    ),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]
DryRunOption = Annotated[bool, typer.Option("--dry-run", help="Say what would change, and change nothing.")]
PrivateOption = Annotated[bool, typer.Option("--private", help="Draw on private (L3) sources too.")]
SpeakerOption = Annotated[
    list[str] | None, typer.Option("--speaker", metavar="NAME", help="Only what this person says. May be repeated.")
]
FolderOption = Annotated[str | None, typer.Option("--folder", metavar="PATH", help="Only this folder of the inbox.")]
SinceOption = Annotated[
    str | None, typer.Option("--since", metavar="DATE", help="Only sources of this day, month or year, or later.")
]
UntilOption = Annotated[
    str | None, typer.Option("--until", metavar="DATE", help="Only sources of this day, month or year, or earlier.")
]
LimitOption = Annotated[int, typer.Option("--limit", min=0, help="Show this many at most; 0 shows all.")]


def stands_alone(context: typer.Context) -> bool:
    """Return whether a group was given no subcommand. Refuse its options before one, where they would be ignored."""
    if context.invoked_subcommand and any(value for name, value in context.params.items() if name != "home"):
        raise typer.BadParameter(f"Put the options after `{context.invoked_subcommand}`.")
    return not context.invoked_subcommand
