"""Each cell's health, schema drift and readiness, computed from its code, the registry and the event log."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from itertools import chain
from typing import Any, NamedTuple

from mega_brain_dagster.cells.actions import Handler
from mega_brain_dagster.cells.contracts import (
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
    name: str
    needed_for: Autonomy
    """The lowest level to which a cell cannot be promoted without it."""
    fault: str | None


@dataclass(frozen=True, slots=True)
class CellReport:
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
        return asdict(self) | {"contract": self.contract.model_dump()}


class _Published(NamedTuple):
    columns: set[str]
    checks: Sequence[CheckResult]


def cell_reports(home: Home) -> list[CellReport]:
    log, standing, proposals = read_events(home), in_force(read_journal(home)), open_proposals(home)
    outcomes, published, reports = read_outcomes(log), None, []
    with suppress(NoRegistryError), open_registry(home, private=True) as registry:
        published = _Published(set(registry.column(_COLUMNS)), check_integrity(registry))
    for name, cell in load_cells(home).items():
        events = [event for event in log.events if event.action.cell == name]
        latest = [event for event in events if log.latest[event.action_id] is event]
        own = [outcome for outcome in outcomes if outcome.cell == name]
        view = _CellView(name, cell, handlers_of(name, HANDLERS), log, events, own, published)
        drift = [*view.drift(), *log.damage]
        health = "failing" if view.failing else "drifted" if drift else "ok" if events else "idle"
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
                readiness=view.readiness(drift),
                contract=cell,
            )
        )
    return reports


def cell_report(home: Home, name: str) -> CellReport:
    require_cell(home, name)
    return next(report for report in cell_reports(home) if report.name == name)


def promote(home: Home, name: str) -> Decision:
    """One level up, if all that this level needs is met."""
    report = cell_report(home, name)
    if report.autonomy == report.contract.ceiling:
        raise MegaBrainError(level_detail(name, report.contract, report.autonomy))
    rank = LEVELS.index(report.autonomy) + 1
    if unmet := [c for c in report.readiness if c.fault and LEVELS.index(c.needed_for) <= rank]:
        faults = [f"  {criterion.name}: {criterion.fault}" for criterion in unmet]
        raise MegaBrainError("\n".join([f"{name} is not ready for {LEVELS[rank]}.", *faults]))
    return Decision(AUTONOMY, f"Promote {name} to {LEVELS[rank]}", {"cell": name, "level": LEVELS[rank]})


def demote(home: Home, name: str) -> Decision:
    level = autonomy_of(name, require_cell(home, name), in_force(read_journal(home)))
    if level == LEVELS[0]:
        raise MegaBrainError(f"{name} is at {level}, the lowest level.")
    lower = LEVELS[LEVELS.index(level) - 1]
    return Decision(AUTONOMY, f"Demote {name} to {lower}", {"cell": name, "level": lower})


@dataclass(frozen=True, slots=True)
class _CellView:
    """One cell with its events and outcomes. The name resolver has no handlers: the registry's checks are its gates."""

    name: str
    cell: Cell
    handlers: Mapping[str, Handler]
    log: EventLog
    events: Sequence[Event]
    outcomes: Sequence[Outcome]
    published: _Published | None

    @property
    def kinds(self) -> set[str]:
        return {MERGE_NAMES} if self.name == NAME_RESOLVER else set(self.handlers)

    @property
    def failing(self) -> Event | None:
        """Its latest attempt, if that failed."""
        tried = [event for event in self.events if event.status in ("done", "failed")]
        return tried[-1] if tried and tried[-1].status == "failed" else None

    def drift(self) -> Iterator[str]:
        read = [f"{table}.{column}" for table, columns in self.cell.source_contract.items() for column in columns]
        if self.published:
            yield from (f"The registry has no column {name}." for name in read if name not in self.published.columns)
        for kind in sorted({event.action.kind for event in self.events} - set(self.cell.canonical_events)):
            yield f"The log has {kind} events, which the contract does not declare."

    def readiness(self, drift: Sequence[str]) -> list[Criterion]:
        cell, failing = self.cell, self.failing
        reads = any(cell.source_contract.values())
        no_registry = "No registry is published." if reads and not self.published else None
        faults: dict[Autonomy, dict[str, str | None]] = {
            "recommend_only": {
                "source contract": None if reads or cell.other_inputs else "It declares no input.",
                "event schemas": _mismatch("actions", set(cell.canonical_events), self.kinds),
                "graph mapping": no_registry or self._mapping(),
                "schema drift": no_registry or next(iter(drift), None),
                "source health": no_registry or self._source_health(),
            },
            "human_approval": {
                "provenance": self._provenance(),
                "evaluation gates": self._gates(),
                "approval": self._approval(),
                "dry run": self._dry_run(),
                "rollback": self._rollback(),
                "owner and runbook": None if cell.owner.strip() and cell.runbook.strip() else "One of them is blank.",
            },
            # A cell can try again only once it may run approved actions.
            "controlled": {
                "errors and retries": f"Its latest action failed. {failing.detail}" if failing else None,
                "outcome learning": self._learning(),
            },
        }
        return [Criterion(name, level, fault) for level, named in faults.items() for name, fault in named.items()]

    def _mapping(self) -> str | None:
        failed = (c for c in (self.published.checks if self.published else ()) if c.blocking and not c.passed)
        return next((f"The registry fails the check {check.name}." for check in failed), None)

    def _source_health(self) -> str | None:
        failed = (c for c in (self.published.checks if self.published else ()) if not c.blocking and not c.passed)
        read = self.cell.source_contract
        warnings = (f"The check {check.name} warns: {check.findings[0]}" for check in failed if read)
        others = (handler.input_fault(self.log.home) for handler in self.handlers.values())
        return next(filter(None, chain(warnings, others)), None)

    def _dry_run(self) -> str | None:
        """Simulate the latest action of each kind, an open one if there is any, and see that it changes nothing."""
        home, standing = self.log.home, (e for e in self.events if self.log.latest[e.action_id] is e)
        if self.name == NAME_RESOLVER:
            return _trial_fault(home) if self.published else None
        ordered = sorted(standing, key=lambda event: event.status in OPEN)
        for event in {event.action.kind: event for event in ordered if event.action.kind in self.handlers}.values():
            action, state = self.log.whole_action(event), self.handlers[event.action.kind].state
            if not action and event.status in OPEN:
                return f"The content of {event.action_id} is no longer kept. `mega-brain proposals run` renews it."
            try:
                before = state(home, event.action)
                act(home, [action or event.action], HANDLERS, asked=True, dry_run=True)
                if state(home, event.action) != before:
                    return f"A dry run of {event.action_id} changed what it should only look at."
            except (MegaBrainError, OSError) as error:
                return f"A dry run of {event.action_id} fails. {describe_error(error)}"
        return None

    def _provenance(self) -> str | None:
        for event in (event for event in self.events if event.status == "done"):
            record = event.as_record()
            # An action that ran unasked, or that a person asked for directly, has no approval record.
            wanted = (name for name in self.cell.audit_outputs if name != "approval_record_id")
            if lacking := [name for name in wanted if record.get(name) is None]:
                return f"The event of {event.action_id} lacks {', '.join(lacking)}."
        return None

    def _gates(self) -> str | None:
        gates = {gate for handler in self.handlers.values() for gate in handler.gates}
        if self.name == NAME_RESOLVER:
            gates = {check.name for check in CHECKS if check.blocking}
        if not self.cell.evaluation_gates:
            return "It declares no gate."
        return _mismatch("gates", set(self.cell.evaluation_gates), gates)

    def _approval(self) -> str | None:
        risky = {kind for kind, handler in self.handlers.items() if handler.effect != "own_files"}
        unasked = (e for e in self.events if e.status == "done" and e.action.kind in risky and e.origin != "human")
        return next((f"{event.action_id} ran without approval." for event in unasked), None)

    def _rollback(self) -> str | None:
        final = [kind for kind, handler in self.handlers.items() if not handler.undo]
        return (
            f"{final[0]} has no undo, and the cell no `compensation`." if final and not self.cell.compensation else None
        )

    def _learning(self) -> str | None:
        count, unwanted = (
            len(self.outcomes),
            sum(outcome.undone or outcome.answer == "rejected" for outcome in self.outcomes),
        )
        if self.name == NAME_RESOLVER:
            # Reviews below the threshold are expected to be rejected often, and say nothing of its merges.
            unwanted = sum(outcome.undone for outcome in self.outcomes)
        # A cell that never acts unasked gains no power with the last level, so it need not earn it.
        only_asked = bool(self.handlers) and all(handler.only_asked for handler in self.handlers.values())
        if count < _FEWEST_OUTCOMES and not only_asked:
            return f"It has {count_of(count, 'outcome')}, and needs {_FEWEST_OUTCOMES}."
        if unwanted > _MOST_UNWANTED * count:
            return f"{unwanted} of its {count} outcomes were declined or undone; {_MOST_UNWANTED:.0%} is the most."
        return None


def _trial_fault(home: Home) -> str | None:
    """The name resolver's dry run is a trial build, as `whatif` makes, which needs whole evidence."""
    try:
        stored_inputs(home)
    except MegaBrainError as error:
        return str(error)
    return None


def _mismatch(what: str, declared: set[str], built: set[str]) -> str | None:
    return (
        f"Its contract and its code differ in these {what}: {', '.join(sorted(declared ^ built))}."
        if declared != built
        else None
    )
