"""Taking agent files to where they are used."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from mega_brain_dagster.cli.options import EXCHANGE, DryRunOption, HomeOption, JsonOption
from mega_brain_dagster.cli.output import note, print_json, say
from mega_brain_dagster.foundation.home import Home

app = typer.Typer()
agents = typer.Typer(no_args_is_help=True)
app.add_typer(
    agents,
    name="agents",
    help="Use the agent files in other projects.",
    rich_help_panel=EXCHANGE,
    epilog="Example: mega-brain agents install ~/my-project",
)


@agents.command(epilog="Example: mega-brain agents install ~/my-project --role SDR --skills")
def install(
    project: Annotated[Path, typer.Argument(metavar="DIR", help="The project. Files go below its .claude folder.")],
    role: Annotated[list[str] | None, typer.Option(help="Install this role only. May be repeated.")] = None,
    skills: Annotated[bool, typer.Option("--skills", help="Install Agent Skills, not subagents.")] = False,
    dry_run: DryRunOption = False,
    as_json: JsonOption = False,
    home: HomeOption = None,
) -> None:
    """Copy the agent files into a project, as Claude Code subagents or as Agent Skills."""
    from mega_brain_dagster.documents.installing import install_agents
    from mega_brain_dagster.queries.lookup import find_entity
    from mega_brain_dagster.store.registry import open_registry

    place = Home.locate(home)
    with open_registry(place, private=False) as registry:
        only = {find_entity(registry, name, "role")["canonical"] for name in role or ()}
    results = install_agents(place, project.expanduser(), only=only, skills=skills, dry_run=dry_run)
    if as_json:
        print_json({"dry_run": dry_run, "files": [asdict(result) for result in results]})
        return
    for result in results:
        if result.outcome == "not ours":
            note(f"Left alone {result.path}: it was not installed from this home. Move it to make room.")
        else:
            say(f"{f'Would be {result.outcome}' if dry_run else result.outcome.capitalize()} {result.path}")
    if not results:
        note("There is no agent file yet. `mega-brain triggers` says what each role lacks.")
