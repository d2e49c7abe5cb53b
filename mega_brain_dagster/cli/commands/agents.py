"""Taking agent files to where they are used."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from mega_brain_dagster.cli.options import DryRunOption, HomeOption, JsonOption
from mega_brain_dagster.cli.output import note, print_json, say
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import EntityType

app = typer.Typer()
agents = typer.Typer(no_args_is_help=True)
app.add_typer(
    agents,
    name="agents",
    help="Use the agent files in other projects.",
    epilog="Example: mega-brain agents install ~/my-project",
)


@agents.command(epilog="Example: mega-brain agents install ~/my-project --role SDR --topic pricing")
def install(
    project: Annotated[Path, typer.Argument(metavar="DIR", help="The project. Files go below its .claude folder.")],
    role: Annotated[
        list[str] | None, typer.Option(help="Install this role. Without any choice, all agents are.")
    ] = None,
    expert: Annotated[list[str] | None, typer.Option(help="Install this person's expert agent.")] = None,
    topic: Annotated[list[str] | None, typer.Option(help="Install this theme's topic agent.")] = None,
    skills: Annotated[bool, typer.Option("--skills", help="Install Agent Skills, not subagents.")] = False,
    dry_run: DryRunOption = False,
    as_json: JsonOption = False,
    home: HomeOption = None,
) -> None:
    """Copy the agent files into a project, as Claude Code subagents or Agent Skills, and add our MCP server to it."""
    from mega_brain_dagster.documents.installing import install_agents
    from mega_brain_dagster.registry.database import open_registry
    from mega_brain_dagster.registry.lookup import find_entity

    place = Home.locate(home)
    with open_registry(place, private=False) as registry:
        chosen: dict[EntityType, list[str] | None] = {"role": role, "person": expert, "theme": topic}
        only = {
            (kind, find_entity(registry, name, kind)["canonical"]) for kind in chosen for name in chosen[kind] or ()
        }
    results = install_agents(place, project.expanduser(), only=only, skills=skills, dry_run=dry_run)
    if as_json:
        files = [asdict(result) for result in results if result.path.suffix == ".md"]
        server = next((asdict(result) for result in results if result.path.suffix != ".md"), None)
        print_json({"dry_run": dry_run, "files": files, "server": server})
        return
    for result in results:
        if result.outcome == "not ours" and result.path.suffix != ".md":
            note(f"Left alone {result.path}: its mega-brain entry serves another home. Delete that entry first.")
        elif result.outcome == "not ours":
            note(f"Left alone {result.path}: it was not installed from this home. Move it to make room.")
        else:
            say(f"{f'Would be {result.outcome}' if dry_run else result.outcome.capitalize()} {result.path}")
    if not results:
        note("There is no agent file yet. `mega-brain triggers` says what each role lacks.")
