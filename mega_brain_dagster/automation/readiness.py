"""Each cell's health, schema drift and readiness, computed from its code, the registry and the event log."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from itertools import chain
from typing import Any, NamedTuple

from mega_brain_dagster.cells.actions import Handlers
from mega_brain_dagster.cells.contracts import (
    DERIVE_THEME,
    LEVELS,
    MERGE_NAMES,
    Autonomy,
    Cell,
    autonomy_of,
    handlers_of,
    load_cells,
    require_cell,
)
from mega_brain_dagster.cells.events import OPEN, Event, EventLog, read_events
from mega_brain_dagster.cells.gate import act, level_detail, open_proposals
from mega_brain_dagster.cells.outcomes import Outcome, read_outcomes
from mega_brain_dagster.core.errors import MegaBrainError, describe_error
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.text import count_of
from mega_brain_dagster.curation.corrections import Decision
from mega_brain_dagster.curation.handlers import HANDLERS
from mega_brain_dagster.registry.build import stored_inputs
from mega_brain_dagster.registry.database import NoRegistryError, open_registry
from mega_brain_dagster.registry.decisions import AUTONOMY, NAME_RESOLVER
from mega_brain_dagster.registry.integrity import CHECKS, CheckResult, check_integrity
from mega_brain_dagster.registry.journal import in_force, read_journal

_FEWEST_OUTCOMES = 5
_MOST_UNWANTED = 0.1
_COLUMNS = "SELECT table_name || '.' || column_name FROM duckdb_columns() WHERE database_name = 'registry'"


@dataclass(frozen=True, slots=True)
class Criterion:
    """One condition for promoting a cell. It is met where it has no fault."""

    name: str
    needed_for: Autonomy
    """The lowest level to which a cell cannot be promoted without it."""
    fault: str | None


@dataclass(frozen=True, slots=True)
class CellReport:
    """A cell's level, health, counts of actions and readiness."""

    name: str
    status: str
    autonomy: Autonomy
    health: str
    done: int
    open: int
    failed: int
    last_event: str | None
    drift: Sequence[str]
    readiness: Sequence[Criterion]
    contract: Cell

    def as_dict(self) -> dict[str, Any]:
        """Return the shape that `--json` gives."""
        return asdict(self) | {"contract": self.contract.model_dump()}


class _Published(NamedTuple):
    columns: set[str]
    checks: Sequence[CheckResult]


def cell_reports(home: Home) -> list[CellReport]:
    """Return a report on each cell."""
    log, standing, proposals = read_events(home), in_force(read_journal(home)), open_proposals(home)
    outcomes, published, reports = read_outcomes(log), None, []
    with suppress(NoRegistryError), open_registry(home, private=True) as registry:
        published = _Published(set(registry.column(_COLUMNS)), check_integrity(registry))
    for name, cell in load_cells(home).items():
        events = [event for event in log.events if event.action.cell == name]
        latest = [event for event in events if log.latest[event.action_id] is event]
        own = [outcome for outcome in outcomes if outcome.cell == name]
        drift = [*_drift(cell, events, published), *log.damage]
        health = "failing" if _failure(events) else "drifted" if drift else "ok" if events else "idle"
        reports.append(
            CellReport(
                name,
                cell.status,
                autonomy_of(name, cell, standing),
                health,
                done=sum(event.status == "done" for event in latest),
                open=sum(event.action.cell == name for event in proposals),
                failed=sum(event.status == "failed" for event in latest),
                last_event=events[-1].timestamp if events else None,
                drift=drift,
                readiness=_readiness(name, cell, log, own, published, drift),
                contract=cell,
            )
        )
    return reports


def cell_report(home: Home, name: str) -> CellReport:
    """Return the report on one cell. Raise `UsageError` for an unknown name."""
    require_cell(home, name)
    return next(report for report in cell_reports(home) if report.name == name)


def promote(home: Home, name: str) -> Decision:
    """Return the decision that raises a cell by one level. Raise if a criterion for that level is not met."""
    report = cell_report(home, name)
    if report.autonomy == report.contract.ceiling:
        raise MegaBrainError(level_detail(name, report.contract, report.autonomy))
    rank = LEVELS.index(report.autonomy) + 1
    if unmet := [c for c in report.readiness if c.fault and LEVELS.index(c.needed_for) <= rank]:
        faults = [f"  {criterion.name}: {criterion.fault}" for criterion in unmet]
        raise MegaBrainError("\n".join([f"{name} is not ready for {LEVELS[rank]}.", *faults]))
    return Decision(AUTONOMY, f"Promote {name} to {LEVELS[rank]}", {"cell": name, "level": LEVELS[rank]})


def demote(home: Home, name: str) -> Decision:
    """Return the decision that lowers a cell by one level. Raise if it is at the lowest."""
    level = autonomy_of(name, require_cell(home, name), in_force(read_journal(home)))
    if level == LEVELS[0]:
        raise MegaBrainError(f"{name} is at {level}, the lowest level.")
    lower = LEVELS[LEVELS.index(level) - 1]
    return Decision(AUTONOMY, f"Demote {name} to {lower}", {"cell": name, "level": lower})


def _readiness(
    name: str,
    cell: Cell,
    log: EventLog,
    outcomes: Sequence[Outcome],
    published: _Published | None,
    drift: Sequence[str],
) -> list[Criterion]:
    """Judge a cell by the 13 criteria. None is met without evidence.

    Recommending needs a sound registry, and running approved actions a sound contract. Acting unasked needs a record
    of actions, which a cell can earn only at the level below.
    """
    handlers, events = handlers_of(name, HANDLERS), [event for event in log.events if event.action.cell == name]
    # The name resolver acts inside the build: it has no handlers, and the registry's blocking checks are its gates.
    kinds = set(handlers) or {MERGE_NAMES, DERIVE_THEME}
    gates = {gate for handler in handlers.values() for gate in handler.gates} or {c.name for c in CHECKS if c.blocking}
    failed = [check for check in (published.checks if published else ()) if not check.passed]
    unpublished = None if published else "No registry is published."
    last = _failure(events)
    idle = None if any(outcome.answer != "rejected" for outcome in outcomes) else "It has not acted yet."
    faults: dict[Autonomy, dict[str, Iterable[str | None]]] = {
        "recommend_only": {
            "source contract": [None if cell.source_contract or cell.other_inputs else "It declares no input."],
            "event schemas": _mismatch("actions", set(cell.canonical_events), kinds),
            "graph mapping": [unpublished, *(f"The registry fails the check {c.name}." for c in failed if c.blocking)],
            "schema drift": [unpublished, *drift],
            "source health": [
                unpublished,
                *(f"The check {c.name} warns: {c.findings[0]}" for c in failed if not c.blocking),
                *(handler.input_fault(log.home) for handler in handlers.values()),
            ],
        },
        "human_approval": {
            "evaluation gates": _mismatch("gates", set(cell.evaluation_gates), gates),
            "rollback": [
                f"{kind} has no undo, and the cell no `compensation`."
                for kind, handler in handlers.items()
                if not (handler.undo or cell.compensation)
            ],
            "owner and runbook": [None if cell.owner.strip() and cell.runbook.strip() else "One of them is blank."],
        },
        "controlled": {
            "outcome learning": _learning_faults(name, outcomes),
            "errors and retries": [f"Its latest action failed. {last.detail}" if last else idle],
            "provenance": chain([idle], _provenance_faults(cell, events)),
            "approval": _approval_faults(handlers, events, outcomes),
            "dry run": _dry_run_faults(handlers, log, events) if handlers else _trial_faults(log.home),
        },
    }
    return [
        Criterion(criterion, level, next(filter(None, found), None))
        for level, criteria in faults.items()
        for criterion, found in criteria.items()
    ]


def _failure(events: Sequence[Event]) -> Event | None:
    """Return the latest attempt, if it failed."""
    tried = [event for event in events if event.status in ("done", "failed")]
    return tried[-1] if tried and tried[-1].status == "failed" else None


def _drift(cell: Cell, events: Sequence[Event], published: _Published | None) -> Iterator[str]:
    """Yield each way in which the registry or the log differs from the contract."""
    read = (f"{table}.{column}" for table, columns in cell.source_contract.items() for column in columns)
    yield from (f"The registry has no column {name}." for name in read if published and name not in published.columns)
    for kind in sorted({event.action.kind for event in events} - set(cell.canonical_events)):
        yield f"The log has {kind} events, which the contract does not declare."


def _mismatch(what: str, declared: set[str], built: set[str]) -> Iterator[str]:
    if declared != built:
        yield f"Its contract and its code differ in these {what}: {', '.join(sorted(declared ^ built))}."


def _learning_faults(name: str, outcomes: Sequence[Outcome]) -> Iterator[str]:
    # Reviews below the threshold are expected to be rejected often, and say nothing of the resolver's merges.
    unwanted = sum(each.undone or (each.answer == "rejected" and name != NAME_RESOLVER) for each in outcomes)
    if len(outcomes) < _FEWEST_OUTCOMES:
        yield f"It has {count_of(len(outcomes), 'outcome')}, and needs {_FEWEST_OUTCOMES}."
    if unwanted > _MOST_UNWANTED * len(outcomes):
        yield f"{unwanted} of its {len(outcomes)} outcomes were declined or undone; {_MOST_UNWANTED:.0%} is the most."


def _provenance_faults(cell: Cell, events: Sequence[Event]) -> Iterator[str]:
    # An action that ran unasked, or that a person asked for directly, has no approval record.
    wanted = [name for name in cell.audit_outputs if name != "approval_record_id"]
    for event in (event for event in events if event.status == "done"):
        record = event.as_record()
        if lacking := [name for name in wanted if record.get(name) is None]:
            yield f"The event of {event.action_id} lacks {', '.join(lacking)}."


def _approval_faults(handlers: Handlers, events: Sequence[Event], outcomes: Sequence[Outcome]) -> Iterator[str]:
    risky = {kind for kind, handler in handlers.items() if handler.effect != "own_files"}
    for event in events:
        if event.status == "done" and event.action.kind in risky and event.origin != "human":
            yield f"{event.action_id} ran without approval."
    if all(outcome.answer == "unasked" for outcome in outcomes):
        yield "Nobody has approved or declined one of its actions yet."


def _dry_run_faults(handlers: Handlers, log: EventLog, events: Sequence[Event]) -> Iterator[str]:
    """Simulate the latest action of each kind, an open one if there is any, and see that it changes nothing."""
    standing = sorted((e for e in events if log.latest[e.action_id] is e), key=lambda event: event.status in OPEN)
    by_kind = {event.action.kind: event for event in standing if event.action.kind in handlers}
    if not by_kind:
        yield "It has no action to simulate yet."
    for kind, event in by_kind.items():
        action, state = log.whole_action(event), handlers[kind].state
        if not action and event.status in OPEN:
            yield f"The content of {event.action_id} is no longer kept. `mega-brain proposals run` renews it."
        try:
            before = state(log.home, event.action)
            act(log.home, [action or event.action], HANDLERS, asked=True, dry_run=True)
            if state(log.home, event.action) != before:
                yield f"A dry run of {event.action_id} changed what it should only look at."
        except (MegaBrainError, OSError) as error:
            yield f"A dry run of {event.action_id} fails. {describe_error(error)}"


def _trial_faults(home: Home) -> Iterator[str]:
    """Yield what keeps the name resolver from its dry run: a trial build, as `whatif` makes, needs whole evidence."""
    try:
        stored_inputs(home)
    except MegaBrainError as error:
        yield str(error)
