"""The `add` command, which saves what a link leads to into the inbox."""

from importlib.util import find_spec
from typing import Annotated

import typer

from mega_brain_dagster.cli.options import DryRunOption, HomeOption, JsonOption
from mega_brain_dagster.cli.output import note, print_json, say
from mega_brain_dagster.core.errors import MegaBrainError
from mega_brain_dagster.core.home import Home

app = typer.Typer()


@app.command(epilog="Example: mega-brain add https://example.com/feed.xml --latest 5")
def add(
    url: Annotated[str, typer.Argument(help="The address of a video, an episode, a feed or a playlist.")],
    latest: Annotated[int, typer.Option("--latest", min=1, help="Of a feed or playlist, take this many.")] = 1,
    private: Annotated[bool, typer.Option("--private", help="Save into inbox/private/.")] = False,
    dry_run: DryRunOption = False,
    as_json: JsonOption = False,
    home: HomeOption = None,
) -> None:
    """Save the captions of a video or an episode into the inbox, or else its audio."""
    from mega_brain_dagster.sources.recordings import ADD_THE_EXTRA

    if not find_spec("yt_dlp"):
        raise MegaBrainError(f"`add` needs the audio extra. {ADD_THE_EXTRA}.")
    from mega_brain_dagster.exchange.links import add_link

    results = []
    for added in add_link(Home.locate(home), url, latest=latest, private=private, dry_run=dry_run):
        results.append(added)
        if added.outcome == "failed":
            note(f"“{added.title}” was not saved. {added.reason}")
        elif added.outcome == "present":
            stays = ", and keeps its layer. To make it private, move it to inbox/private/" if private else ""
            note(f"“{added.title}” is in the inbox already{stays}.")
        elif not as_json:
            what = f"the {added.outcome} of “{added.title}”"
            say(f"Would save {what}" if dry_run else f"Saved {what} as inbox/{added.path}")
    if as_json:
        print_json(results)
    if any(added.path for added in results):
        note("Run `mega-brain run` to take it in.")
    if any(added.outcome == "failed" for added in results):
        raise typer.Exit(1)
