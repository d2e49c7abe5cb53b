"""The commands that give the home's content out or take some in: export, import, bootstrap, agents and mcp."""

import gc
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from mega_brain_dagster.cli.options import DryRunOption, HomeOption, JsonOption, PrivateOption
from mega_brain_dagster.cli.output import note, print_json, say
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import EntityType
from mega_brain_dagster.core.text import count_of

if TYPE_CHECKING:
    from mega_brain_dagster.documents.installs import Installed

app = typer.Typer()


@app.command(epilog="Example: mega-brain export site --layer L1")
def export(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new folder, or that of an earlier export.")],
    layer: Annotated[
        Literal["L1", "L2", "L3"],
        typer.Option(case_sensitive=False, help="L1 is safe to publish, L2 is the team's, L3 is everything."),
    ] = "L2",
    dry_run: DryRunOption = False,
    as_json: JsonOption = False,
    home: HomeOption = None,
) -> None:
    """Write the registry as CSV, Parquet and ENTITY-REGISTRY.json."""
    from mega_brain_dagster.exchange.export import export_registry

    result = export_registry(Home.locate(home), folder, layer, dry_run=dry_run)
    if layer == "L1" and not result.sources:
        note("No source is public. Put files in inbox/public, or give them `layer: public`, and run again.")
    if layer == "L3":
        note("This export is private. Do not share it.")
    if as_json:
        print_json(result)
        return
    held = f"{count_of(result.entities, 'entity', 'entities')} from {count_of(result.sources, 'source')}"
    say(f"{'Would write' if dry_run else 'Wrote'} {len(result.files)} files to {result.folder}: {held} up to {layer}.")
    if result.removed:
        say(f"{'Would remove' if dry_run else 'Removed'} {count_of(len(result.removed), 'file')} of an earlier export.")


@app.command("import", epilog="Example: mega-brain import ENTITY-REGISTRY.json")
def import_(
    file: Annotated[Path, typer.Argument(metavar="FILE", exists=True, dir_okay=False, help="An ENTITY-REGISTRY.json.")],
    dry_run: DryRunOption = False,
    as_json: JsonOption = False,
    home: HomeOption = None,
) -> None:
    """Add the entities of an ENTITY-REGISTRY.json to the registry."""
    from mega_brain_dagster.exchange.imports import import_registry

    result = import_registry(Home.locate(home), file, dry_run=dry_run)
    if as_json:
        print_json(result)
    elif not (result.new or result.replaced or result.extras):
        say(f"Nothing to import: the registry already holds all that {file} says.")
    else:
        counts = f"{result.new:,} new, {result.replaced:,} replaced, {result.unchanged:,} unchanged"
        say(f"{'Would import' if dry_run else 'Imported'} the entities of {file}: {counts}.")
        if result.entry:
            note(f"`mega-brain undo {result.entry}` takes that back.")


@app.command(epilog="Example: mega-brain bootstrap --force")
def bootstrap(
    force: Annotated[bool, typer.Option("--force", help="Do it though a registry exists, after a checkpoint.")] = False,
    dry_run: DryRunOption = False,
    as_json: JsonOption = False,
    home: HomeOption = None,
) -> None:
    """Start the registry from the taxonomy and from existing agents, dossiers and notes."""
    from mega_brain_dagster.exchange.bootstrap import bootstrap_home

    result = bootstrap_home(Home.locate(home), force=force, dry_run=dry_run)
    for file in result.unread:
        note(f"Warning: {file.path} was not scanned. {file.reason}")
    if as_json:
        unread = [file._asdict() for file in result.unread]
        print_json({"status": "skipped" if result.skipped else "success", "actions": result.actions, "unread": unread})
        return
    for action in result.actions:
        say(action if result.skipped else f"{'Would do' if dry_run else 'Done'}: {action}")


@app.command(epilog="Example: claude mcp add mega-brain -- mega-brain mcp --home ~/brain")
def mcp(private: PrivateOption = False, home: HomeOption = None) -> None:
    """Serve the library to an MCP client, over stdio: search it, read it and verify a draft."""
    # The SDK makes hundreds of classes, and searching them for garbage would add a tenth to the start.
    gc.disable()
    from mega_brain_dagster.mcp_server import serve

    gc.freeze()
    gc.enable()
    serve(private=private)


agents = typer.Typer(no_args_is_help=True)
app.add_typer(
    agents,
    name="agents",
    help="Install the researcher, or single agents, in a project.",
    epilog="Example: mega-brain agents install ~/my-project",
)


@agents.command(epilog="Example: mega-brain agents install ~/my-project")
def install(
    project: Annotated[Path, typer.Argument(metavar="DIR", help="The root of the project.")],
    role: Annotated[list[str] | None, typer.Option(help="Install this role's agent.")] = None,
    expert: Annotated[list[str] | None, typer.Option(help="Install this person's expert agent.")] = None,
    topic: Annotated[list[str] | None, typer.Option(help="Install this theme's topic agent.")] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Install every agent too. That takes much of a client's context.")
    ] = False,
    skills: Annotated[bool, typer.Option("--skills", help="Install Agent Skills, not subagents.")] = False,
    dry_run: DryRunOption = False,
    as_json: JsonOption = False,
    home: HomeOption = None,
) -> None:
    """Install the researcher and our MCP server for Claude Code, Codex and Cursor, or else the agents that you name."""
    from mega_brain_dagster.documents.installs import NoAgentError, context_cost, install_agents, update_installs
    from mega_brain_dagster.registry.database import open_registry
    from mega_brain_dagster.registry.lookup import UnknownEntityError, find_entity

    place, project = Home.locate(home), project.expanduser()
    chosen: dict[EntityType, list[str] | None] = {"role": role, "person": expert, "theme": topic}
    try:
        with open_registry(place) as registry:
            named = ((kind, name) for kind, names in chosen.items() for name in names or ())
            only = {(kind, find_entity(registry, name, kind)["canonical"]) for kind, name in named}
        if everything:
            count, tokens = context_cost(place)
            note(
                f"Listing {count_of(count, 'agent')} takes about {tokens:,} tokens of the client's context, in every "
                "conversation. Claude Code warns above 15,000, and lists skills in about 2,000. The researcher alone "
                "reaches the same quotes."
            )
        results = install_agents(place, project, only=only, everything=everything, skills=skills, dry_run=dry_run)
    except (UnknownEntityError, NoAgentError):
        # Its sources may have turned private, and then its earlier copy must go.
        if mended := [r for r in update_installs(place, [project], dry_run=dry_run) if r.outcome != "unchanged"]:
            _say_installed(mended, dry_run=dry_run, as_json=as_json)
        raise
    _say_installed(results, dry_run=dry_run, as_json=as_json)


@agents.command(epilog="Example: mega-brain agents update")
def update(
    project: Annotated[
        Path | None, typer.Argument(metavar="DIR", help="Only this project. By default all that the home knows.")
    ] = None,
    dry_run: DryRunOption = False,
    as_json: JsonOption = False,
    home: HomeOption = None,
) -> None:
    """Bring the installed copies up to date, and take out of them what may no longer be shared."""
    from mega_brain_dagster.documents.installs import update_installs

    results = update_installs(Home.locate(home), [project.expanduser()] if project else (), dry_run=dry_run)
    _say_installed(results, dry_run=dry_run, as_json=as_json)
    if not results:
        note("No copy of this home's agents was found. `mega-brain agents install DIR` installs them.")


def _say_installed(results: Sequence["Installed"], *, dry_run: bool, as_json: bool) -> None:
    """Print what happened to each file of a project."""
    if as_json:
        files = [asdict(result) for result in results if result.path.suffix == ".md"]
        servers = [asdict(result) for result in results if result.path.suffix != ".md"]
        print_json({"dry_run": dry_run, "files": files, "server": next(iter(servers), None), "servers": servers})
        return
    for result in results:
        if result.outcome == "not ours" and result.path.suffix != ".md":
            note(f"Left alone {result.path}: its mega-brain entry serves another home. Delete that entry first.")
        elif result.outcome == "not ours":
            note(f"Left alone {result.path}: it was not installed from this home. Move it to make room.")
        else:
            say(f"{f'Would be {result.outcome}' if dry_run else result.outcome.capitalize()} {result.path}")
