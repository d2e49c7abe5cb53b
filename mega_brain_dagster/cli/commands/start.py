"""What a newcomer needs: init, run, status, ui and read."""

from dataclasses import asdict, replace
from typing import Annotated

import typer

from mega_brain_dagster.cli.options import DryRunOption, HomeOption, JsonOption, PrivateOption
from mega_brain_dagster.cli.output import note, print_json, say
from mega_brain_dagster.core.home import Home

app = typer.Typer()

_READER_PORT = "The reader's port on 127.0.0.1. By default 3030, or a free one where that is taken."


@app.command(epilog="Example: mega-brain init --sample")
def init(
    sample: Annotated[bool, typer.Option("--sample", help="Add a small invented sample, with insights.")] = False,
    dry_run: DryRunOption = False,
    home: HomeOption = None,
) -> None:
    """Create the home, with its inbox and config files to start from."""
    from mega_brain_dagster.core.setup import set_up_home

    place = Home.locate(home)
    for path in set_up_home(place, sample=sample, dry_run=dry_run):
        say(f"{'Would create' if dry_run else 'Created'} {place.relative(path)}")
    note(f"Put your files in {place.inbox}, then run `mega-brain run`.")


@app.command(epilog="Example: mega-brain run --home ~/brain")
def run(
    sources: Annotated[
        bool, typer.Option("--accept-missing-sources", help="Drop the sources of a missing or emptied inbox.")
    ] = False,
    shared: Annotated[
        bool, typer.Option("--accept-shared-sources", help="Share the sources that were private.")
    ] = False,
    decisions: Annotated[
        bool, typer.Option("--accept-missing-decisions", help="Go on with a journal that has lost entries.")
    ] = False,
    dry_run: DryRunOption = False,
    private: PrivateOption = False,
    as_json: JsonOption = False,
    home: HomeOption = None,
) -> None:
    """Bring the registry, the documents and the report up to date with the inbox."""
    from mega_brain_dagster.cli.running import run_job, say_plan
    from mega_brain_dagster.core.settings import load_settings
    from mega_brain_dagster.registry.journal import accept_missing_decisions
    from mega_brain_dagster.work import Confirmation

    place = Home.locate(home)
    if dry_run:
        say_plan(place, private=private, as_json=as_json)
        return
    if decisions:
        accept_missing_decisions(place)
    accepted: dict[Confirmation, bool] = {"missing_sources": sources, "shared_sources": shared}
    run_job(place, [name for name in accepted if accepted[name]], private=private, as_json=as_json)
    if load_settings(place).distill.unasked:
        from mega_brain_dagster.automation.distillation import distill_unasked

        if summary := distill_unasked(place, tell=note):
            note(f"Warning: {summary.fault}" if summary.fault else summary.describe())


@app.command(epilog="Example: mega-brain status --json")
def status(private: PrivateOption = False, as_json: JsonOption = False, home: HomeOption = None) -> None:
    """Show what is published, whether it is up to date, and how the latest run went."""
    from mega_brain_dagster.cli.running import say_overview
    from mega_brain_dagster.core.runs import run_status
    from mega_brain_dagster.documents.copies import check_installs
    from mega_brain_dagster.pipeline import why_outdated
    from mega_brain_dagster.registry.journal import journal_warnings
    from mega_brain_dagster.registry.private_record import without_private_paths
    from mega_brain_dagster.registry.queries import home_overview
    from mega_brain_dagster.registry.source_layers import layer_warnings

    place = Home.locate(home)
    published = home_overview(place, private=private) if place.registry.exists() else None
    warnings = layer_warnings(place, private=private) if published else []
    latest, outdated = run_status(place), why_outdated(place)
    if latest and latest.error and not private:
        latest = replace(latest, error=without_private_paths(latest.error))
    warnings += [*journal_warnings(place), *check_installs(place).findings]
    if as_json:
        told = {"home": place.root, "outdated": outdated, "run": latest, "warnings": warnings}
        print_json(told | (asdict(published) if published else {}))
        return
    for warning in warnings:
        note(f"Warning: {warning}")
    say(f"Home       {place.root}")
    if published:
        say(f"Published  {published.built_at}, policy {published.policy_version}")
        say_overview(place, published)
    if latest and latest.state == "running":
        say(f"A run is under way: {latest.progress}.")
        return
    if latest and latest.state != "succeeded":
        ending = "failed" if latest.state == "failed" else f"was {latest.state}"
        say(f"The latest run {ending}.{f' {latest.error}' if latest.state == 'failed' else ''}")
    if outdated and "`mega-brain run" not in outdated:
        outdated += " Run `mega-brain run`."
    say(outdated or "All is up to date.")


@app.command(epilog="Example: mega-brain ui --port 3001")
def ui(
    port: Annotated[int, typer.Option(min=1, max=65535, help="Dagster's port on 127.0.0.1.")] = 3000,
    reader_port: Annotated[int | None, typer.Option(min=1, max=65535, help=_READER_PORT)] = None,
    private: Annotated[bool, typer.Option("--private", help="Show private (L3) sources in the reader too.")] = False,
    home: HomeOption = None,
) -> None:
    """Open the reader and the Dagster UI, whose sensor then watches the inbox."""
    from mega_brain_dagster.cli.running import serve_ui

    serve_ui(Home.locate(home), port, reader_port=reader_port, private=private)


@app.command(epilog="Example: mega-brain read --port 8080")
def read(
    port: Annotated[int | None, typer.Option(min=1, max=65535, help=_READER_PORT)] = None,
    private: PrivateOption = False,
    home: HomeOption = None,
) -> None:
    """Open the reader: search, read and review in a browser."""
    from mega_brain_dagster.web.server import address_of, listen, serve

    place, listener = Home.locate(home), listen(port)
    note(f"The reader is at {address_of(listener)} for {place.root}. Stop with Ctrl+C.")
    serve(place, listener, private=private)
