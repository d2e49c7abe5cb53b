"""The work of `run` and `ui`: starting Dagster from the command line, and telling what a run did."""

import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any

from mega_brain_dagster.cli.output import note, print_json, say, shown_titles
from mega_brain_dagster.core.errors import MegaBrainError, UsageError
from mega_brain_dagster.core.home import HOME_VARIABLE, Home
from mega_brain_dagster.core.machine import become, do_without_pandas
from mega_brain_dagster.core.records import LAYER_NAMES
from mega_brain_dagster.core.runs import run_status, this_process, worked_since_run, writing
from mega_brain_dagster.core.setup import set_up_home
from mega_brain_dagster.core.text import count_of
from mega_brain_dagster.evidence.listing import source_config_warnings
from mega_brain_dagster.evidence.manifest import load_listing
from mega_brain_dagster.evidence.recordings import recordings_to_try
from mega_brain_dagster.registry.database import open_registry
from mega_brain_dagster.registry.journal import journal_warnings
from mega_brain_dagster.registry.queries import Overview, home_overview, list_sources
from mega_brain_dagster.registry.source_layers import layer_warnings, shared_paths
from mega_brain_dagster.work import Confirmation

_SHOWN = 5
_LINE_SECONDS = 30
_NOTHING = {
    "chunks": {"files_extracted": 0},
    "entity_registry": {"triggers_changed": 0},
    "agent_files": {"written": 0, "retired": 0},
    "dossiers": {"written": 0, "retired": 0},
}
# By this tag, the UI lists a run under the job of the code location that `ui` serves.
_LOCATION = {".dagster/repository": "__repository__@mega_brain_dagster.definitions"}


def run_job(home: Home, confirmed: Collection[Confirmation], *, private: bool, as_json: bool) -> None:
    """Run the main job, unless nothing has changed since it last succeeded, and say what it did."""
    do_without_pandas()
    home.create()
    counts, warnings = ({}, []) if _nothing_to_do(home) else _materialize(home, confirmed)
    counts = {asset: _NOTHING.get(asset, {}) | counts.get(asset, {}) for asset in _NOTHING | counts}
    published = home_overview(home, private=private)
    warnings = [*layer_warnings(home, private=private), *journal_warnings(home), *warnings]
    warnings += source_config_warnings(home)
    unread = []
    if statuses := [status for status in ("failed", "skipped") if published.sources[status]]:
        with open_registry(home, private=private) as registry:
            unread = [row for status in statuses for row in list_sources(registry, status)]
    if as_json:
        print_json({"home": home.root, **asdict(published), "assets": counts, "warnings": warnings})
        return
    for row in unread[:_SHOWN]:
        note(f"Warning: {row['path']} {'failed' if row['status'] == 'failed' else 'was skipped'}. {row['reason']}")
    if len(unread) > _SHOWN:
        note(f"`mega-brain sources` gives the reasons for {count_of(len(unread) - _SHOWN, 'more file')}.")
    for warning in warnings:
        note(f"Warning: {warning}")
    say(f"Changed    {_changes(counts)}")
    say_overview(home, published)
    if published.sources["indexed"]:
        say(f"Look at    {home.report}")


def say_plan(home: Home, *, private: bool, as_json: bool) -> None:
    """Say which files a run would scan and which it would drop."""
    from mega_brain_dagster.evidence.extraction import plan_extraction
    from mega_brain_dagster.registry.losses import find_losses

    for loss in find_losses(home):
        note(f"Warning: {loss}")
    to_extract, to_drop = plan_extraction(home)
    plan, paths = {"to_extract": to_extract, "to_drop": to_drop}, [*to_extract, *to_drop]
    named = set(paths) if private else shared_paths(home, paths)
    shown = {work: [path for path in listed if path in named] for work, listed in plan.items()}
    if unnamed := len(paths) - len(named):
        note(f"Not named: {count_of(unnamed, 'private file')}. Add --private to include them.")
    if as_json:
        print_json(shown)
        return
    for work, listed in shown.items():
        for path in listed:
            say(f"Would {work.removeprefix('to_')} {path}")
    say(f"{count_of(len(to_extract), 'file')} to extract and {len(to_drop)} to drop. Nothing was changed.")


def say_overview(home: Home, published: Overview) -> None:
    """Print the counts of what is published, and what to do next."""
    entities = published.entities
    say(f"Sources    {', '.join(f'{n:,} {status}' for status, n in published.sources.items() if n) or 'none'}")
    if any(published.layers.values()):
        say(f"Layers     {', '.join(f'{n:,} {LAYER_NAMES[layer]}' for layer, n in published.layers.items())}")
    if not published.sources["indexed"]:
        say(f"Put transcripts or notes in {home.inbox} and run again, or try `mega-brain init --sample`.")
        return
    found = [count_of(entities["role"], "role"), count_of(entities["person"], "person", "people")]
    found += [count_of(entities["theme"], "theme"), count_of(entities["concept"], "concept")]
    say(f"Found      {', '.join(found)} in {count_of(published.chunks, 'chunk')}")
    ready = count_of(published.agents_ready, "role agent"), count_of(published.dossiers_ready, "dossier")
    say(f"Ready      {', '.join(ready)}")
    if published.to_review:
        say(f"To review  {count_of(published.to_review, 'pair')} of names: `mega-brain review`")
    lacking = {"role": not published.agents_ready, "theme": not published.dossiers_ready}
    if nearest := [row for row in published.nearest if lacking[row["entity_type"]]]:
        for row in map(shown_titles().in_trigger, nearest):
            say(f"Nearest    {row['subject']}: {row['reason']}")


def serve_ui(home: Home, port: int, *, reader_port: int | None, private: bool) -> None:
    """Start the reader, and become `dagster dev`, with its run history in the home."""
    from dotenv import dotenv_values

    from mega_brain_dagster.documents.pages import note_reader_address
    from mega_brain_dagster.resources.history import history_folder
    from mega_brain_dagster.web.server import address_of, listen, serve_beside

    if reader_port == port:
        raise UsageError(f"--port and --reader-port are both {port}. Give each its own.")
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError as error:
        raise MegaBrainError(
            f"Dagster cannot use port {port}: {os.strerror(error.errno or 0)}. "
            "Stop the program that has it, such as the UI of another home, or choose another with --port."
        ) from None
    with listen(reader_port, avoid=port) as listener:
        reader, reader_port = address_of(listener), listener.getsockname()[1]
    if not any(home.config.glob("*")):
        set_up_home(home, sample=False, dry_run=False)
    history = history_folder(home)
    note_reader_address(home, reader)
    note(f"Home     {home.root}\nReader   {reader}\nDagster  http://127.0.0.1:{port}\nStop both with Ctrl+C.")
    arguments = ["dev", "-m", "mega_brain_dagster.definitions", "--host", "127.0.0.1", "--port", str(port)]
    # Dagster lets a .env in its working folder override the environment. So that is read here, and the home wins.
    from_file = {name: value for name, value in dotenv_values(".env").items() if value is not None}
    environment = os.environ | from_file | {HOME_VARIABLE: str(home.root), "DAGSTER_HOME": str(history)}
    serve_beside(home, reader_port, environment, private=private)
    os.chdir(history)
    # A shell starts `ui &` with SIGINT ignored, and Dagster would then ignore SIGTERM too.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Dagster's advice to use `dg dev` is nothing that a user of this command can act on.
    quiet = "ignore:Function `dev_command` is superseded"
    become([sys.executable, "-W", quiet, "-m", "dagster", *arguments], environment)


def _nothing_to_do(home: Home) -> bool:
    """Tell whether the latest run succeeded and all is as it left it, so that Dagster need not be loaded."""
    from mega_brain_dagster.pipeline import why_outdated
    from mega_brain_dagster.steps import has_failed_scans

    status = run_status(home)
    if not status or status.state != "succeeded" or worked_since_run(home):
        return False
    try:
        if why_outdated(home) or has_failed_scans(home):
            return False
        if (listing := load_listing(home)) and recordings_to_try(home, listing):
            return False
        from mega_brain_dagster.documents.copies import check_installs
        from mega_brain_dagster.privacy.audits import run_audits

        # The audits look beyond the home's own files, as at what git tracks.
        return all(audit.passed for audit in (*run_audits(home), check_installs(home)))
    except (MegaBrainError, OSError):
        return False  # The run shows the fault on its asset.


def _materialize(home: Home, confirmed: Collection[Confirmation]) -> tuple[dict[str, dict[str, int]], list[str]]:
    """Run the main job. Returns the counts that each asset reports, and the checks that failed without blocking."""
    from mega_brain_dagster.evidence.extraction import prepare_workers

    prepare_workers(home)

    import dagster as dg

    from mega_brain_dagster.checks import FILES_READ, LAYER_RULES
    from mega_brain_dagster.definitions import defs
    from mega_brain_dagster.pipeline import require_ready
    from mega_brain_dagster.resources.history import UP_TO_DATE, open_history

    job = defs.resolve_job_def("refresh_brain")
    config: dict[str, Any] = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}
    if confirmed:
        config["resources"] = {"brain": {"config": {f"accept_{name}": True for name in confirmed}}}
    with _progress_bar(home), writing(home):
        require_ready(home, confirmed)
        with open_history(home, warn=note) as instance:
            result = job.execute_in_process(run_config=config, instance=instance, tags=_LOCATION, raise_on_error=False)
        status = run_status(home)
    if not result.success:
        errors = (getattr(event.event_specific_data, "error", None) for event in result.all_events)
        causes = (error.cause or error for error in errors if error)
        # Dagster puts the error's class before its message.
        first = next((cause.message.split(": ", 1)[-1].strip() for cause in causes), "The run failed.")
        raise MegaBrainError((status.error if status and status.process == this_process() else None) or first)
    counts = {
        made.asset_key.to_user_string(): {
            name: value.value or 0 for name, value in made.metadata.items() if isinstance(value, dg.IntMetadataValue)
        }
        for event in result.get_asset_materialization_events()
        for made in [event.step_materialization_data.materialization]
    }
    return counts, [
        f"{check.description} Run again."
        if check.check_name == UP_TO_DATE
        else f"the check {check.check_name} failed. `mega-brain check` gives its findings."
        for check in result.get_asset_check_evaluations()
        if not check.passed and check.check_name not in (FILES_READ, LAYER_RULES)
    ]


def _changes(counts: Mapping[str, Mapping[str, int]]) -> str:
    def total(name: str, *assets: str) -> int:
        return sum(counts.get(asset, {}).get(name, 0) for asset in assets)

    changes = (
        (total("transcribed", "transcripts"), "recording", " transcribed"),
        (total("files_extracted", "chunks"), "file", " extracted"),
        (total("triggers_changed", "entity_registry"), "trigger", ""),
        (total("written", "agent_files", "dossiers"), "document", " written"),
        (total("retired", "agent_files", "dossiers"), "document", " retired"),
    )
    return ", ".join(count_of(count, noun) + what for count, noun, what in changes if count) or "nothing"


@contextmanager
def _progress_bar(home: Home) -> Iterator[None]:
    """Show the run's progress on stderr, by following the status file. A log gets a line now and then, and no bar."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
    console = Console(stderr=True)
    bar = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    task = bar.add_task("starting", total=None)
    finished = threading.Event()

    def follow() -> None:
        told, last_line = False, time.monotonic()
        while not finished.wait(0.25):
            status = run_status(home)
            if not status or status.state != "running":
                continue
            if status.process == this_process():
                bar.update(task, description=status.progress, completed=status.done, total=status.total or 1)
                if not console.is_terminal and status.seconds_left and time.monotonic() - last_line > _LINE_SECONDS:
                    last_line = time.monotonic()
                    note(status.progress)
            elif not told:
                told = True
                note("Waiting for another run to finish.")

    with bar:
        threading.Thread(target=follow, daemon=True).start()
        try:
            yield
        finally:
            finished.set()
