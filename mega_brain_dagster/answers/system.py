"""Answers about the system itself, from its real runs, stages, cells and paths."""

import platform
import time
from collections.abc import Callable, Iterator
from datetime import datetime

from mega_brain_dagster.answers.answers import listed, reply
from mega_brain_dagster.core.code import PACKAGE
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.runs import RunStatus, request_cancel, run_status
from mega_brain_dagster.language import Language

_POLL_SECONDS = 0.25


def cancel(home: Home, language: Language) -> str:
    return reply(language, "cancelling" if request_cancel(home) else "nothing_to_cancel")


def when_free(home: Home, language: Language, on_wait: Callable[[str], None] | None) -> str:
    """Without `on_wait` there is nobody to wait with, and the answer says how things stand."""
    if not (run := _under_way(home)):
        return reply(language, "free")
    if not on_wait:
        return f"{_progress(run, language)} {reply(language, 'cannot_wait')}"
    on_wait(f"{_progress(run, language)} {reply(language, 'waiting')}")
    while _under_way(home):
        time.sleep(_POLL_SECONDS)
    return f"{reply(language, 'free')} {_latest_run(home, language)}"


def about_system(home: Home, signals: frozenset[str], language: Language, *, private: bool) -> Iterator[str]:
    now = datetime.now().astimezone()
    day = reply(language, "weekdays").split()[now.weekday()]
    tellers: dict[str, Callable[[], str]] = {
        "asks_status": lambda: _status(home, language, private),
        "asks_time": lambda: reply(language, "time", time=f"{now:%H:%M %Z}"),
        "asks_day": lambda: reply(language, "day", day=day),
        "asks_date": lambda: reply(language, "date", date=now.date().isoformat()),
        "asks_identity": lambda: reply(language, "identity"),
        "asks_wellbeing": lambda: f"{reply(language, 'wellbeing')} {_latest_run(home, language)}",
        "asks_hearing_check": lambda: reply(language, "hearing"),
        "asks_runtime_location": lambda: reply(language, "runtime", system=platform.system(), home=home.root),
        "asks_code_location": lambda: reply(language, "code", path=PACKAGE),
        "asks_workflow": lambda: _workflow(language),
        "asks_tools": lambda: "\n".join([reply(language, "tools"), *_cells(home)]),
        "asks_capabilities": lambda: reply(language, "capabilities"),
        "asks_creator_info": lambda: reply(language, "creator"),
        "claims_creator_identity": lambda: reply(language, "creator_claim"),
        "asks_architecture_info": lambda: "\n".join([_architecture(language), *_cells(home)]),
        "wants_code_inspection": lambda: "\n".join([reply(language, "inspection", path=PACKAGE), *_packages()]),
        "wants_screen_inspection": lambda: reply(language, "screen"),
    }
    return (tell() for signal, tell in tellers.items() if signal in signals)


def _under_way(home: Home) -> RunStatus | None:
    run = run_status(home)
    return run if run and run.state == "running" else None


def _progress(run: RunStatus, language: Language) -> str:
    return reply(language, "running", stage=f"{run.stage} ({run.done}/{run.total})" if run.total else run.stage)


def _latest_run(home: Home, language: Language) -> str:
    if not (run := run_status(home)):
        return reply(language, "no_run")
    if run.state == "running":
        return _progress(run, language)
    return reply(language, f"run_{run.state}", when=run.finished_at or run.started_at)


def _status(home: Home, language: Language, private: bool) -> str:
    from mega_brain_dagster.registry.database import open_registry
    from mega_brain_dagster.registry.overview import overview

    if not home.registry.exists():
        return f"{_latest_run(home, language)} {reply(language, 'no_registry')}"
    with open_registry(home, private=private) as registry:
        held = overview(registry)
    holding = reply(language, "holding", sources=held.sources["indexed"], **held.entities)
    return f"{_latest_run(home, language)} {holding}"


def _workflow(language: Language) -> str:
    from mega_brain_dagster.pipeline import ASSET_INPUTS

    steps = (f"- {name}" + (f" ← {', '.join(inputs)}" if inputs else "") for name, inputs in ASSET_INPUTS.items())
    return "\n".join([reply(language, "workflow"), *steps])


def _architecture(language: Language) -> str:
    from mega_brain_dagster.pipeline import ASSET_INPUTS

    return reply(language, "architecture", stages=listed(language, list(ASSET_INPUTS)))


def _cells(home: Home) -> list[str]:
    from mega_brain_dagster.cells.contracts import autonomy_of, load_cells
    from mega_brain_dagster.registry.journal import in_force, read_journal

    standing = in_force(read_journal(home))
    cells = ((name, cell) for name, cell in load_cells(home).items() if cell.status != "planned")
    return [f"- {name} ({autonomy_of(name, cell, standing)}): {cell.name}" for name, cell in cells]


def _packages() -> list[str]:
    """Each with the first line of its docstring, read without importing it."""
    firsts = {file.parent.name: file.read_text("utf-8").partition("\n")[0] for file in PACKAGE.glob("*/__init__.py")}
    return [f"- {name}/: " + first.strip('"') for name, first in sorted(firsts.items())]
