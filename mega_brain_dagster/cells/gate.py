"""The gate: the one way in which a cell acts, and in which an action is approved, declined or taken back.

To add an action, put its handler in `curation.handlers.HANDLERS`, and list its kind and gates in the cell's
`canonical_events` and `evaluation_gates` in `defaults/cells.yaml`. Then:

    action = Action("task_runner", "run_script", key=task.id, summary=f"Run {task.id}", params={"argv": argv})
    [event] = act(home, [action], HANDLERS)  # waiting; `mega-brain proposals approve ID` runs it from the log
    [event] = act(home, [action], HANDLERS, asked=True)  # a person asked for this very action, which is the approval
    event.status, event.detail, event.result  # "done", None, what the handler returned

To write a file in a way that can be undone, use `actions.file_action` with the handler `OWN_FILE` or `USER_FILE`.
An action that adds a journal entry, as an import does, returns `{"journal_entry": entry.id}`, and undoing either
takes the entry back.
"""

from collections.abc import Collection, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from typing import Any

from mega_brain_dagster.cells.actions import Action, Handler, Handlers, keep_content
from mega_brain_dagster.cells.contracts import Autonomy, Cell, autonomy_of, breach, handler_of, handlers_of, load_cells
from mega_brain_dagster.cells.events import (
    OPEN,
    Event,
    EventLog,
    Origin,
    Status,
    append_events,
    read_events,
)
from mega_brain_dagster.core.errors import MegaBrainError, describe_error
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.log import log_error
from mega_brain_dagster.core.runs import writing
from mega_brain_dagster.registry.journal import JournalEntry, in_force, read_journal

APPROVE = "approve"
"""The kind of journal entry that approves each of its `actions` for one run."""
VETO = "veto"
"""The kind of journal entry that stops each of its `actions`, and any other with the same cell and key."""
_INERT: Mapping[Autonomy, Status] = {"observe_only": "observed", "recommend_only": "recommended"}


def act(
    home: Home,
    actions: Sequence[Action],
    handlers: Handlers,
    *,
    asked: bool = False,
    dry_run: bool = False,
    all_of: str | None = None,
    required: Collection[str] = (),
) -> list[Event]:
    """Put actions through the gate, run those that may run, and return an event for each, in order.

    A failure is an event too, and stops no other action. `asked` means that a person asked for these very actions.
    With `all_of`, these are all that this cell now proposes, and its other open proposals are withdrawn.
    The actions whose ids are `required` take private text out, so no veto or level of autonomy holds them back.
    A dry run logs nothing, and its events have the origin `simulated`.
    """
    used = {named: handler_of(action, handlers) for named, action in {(a.cell, a.kind): a for a in actions}.items()}
    # A command may take long, and may itself run Mega Brain.
    unlocked = dry_run or any(handler.effect == "command" for handler in used.values())
    with nullcontext() if unlocked else writing(home):
        gate = _Gate(home, asked=asked, dry_run=dry_run, required=required)
        events = [gate.put_through(action, used[action.cell, action.kind]) for action in actions]
        if all_of and not dry_run:
            gate.withdraw_others(all_of, {action.id for action in actions})
    return events


def reference(event: Event) -> dict[str, Any]:
    """Return an action as a journal entry names it: in full, since the journal outlives the logs."""
    action = event.action
    return {"id": event.action_id, "cell": action.cell, "key": action.key, "summary": action.summary}


def vetoes(standing: Sequence[JournalEntry]) -> dict[tuple[str, str], JournalEntry]:
    """Return the vetoes among these journal entries, by the cell and the key that each stops."""
    return {(a["cell"], a["key"]): entry for entry in standing if entry.kind == VETO for a in entry.data["actions"]}


def veto_detail(veto: JournalEntry) -> str:
    """Say which decision stops an action, and how to lift it."""
    return f"Decision {veto.id} stops it. `mega-brain undo {veto.id}` lifts that."


def level_detail(name: str, cell: Cell, level: Autonomy) -> str:
    """Say that a cell's autonomy holds an action back, and how to raise it."""
    if level == cell.ceiling:
        most = f"the most that its permissions allow while it is {cell.status}"
        return f"The cell {name} is at {level}, {most}. config/cells.yaml sets both."
    return f"The cell {name} is at {level}. `mega-brain cells promote {name}` raises it."


def why_unable(home: Home, name: str, kind: str, handlers: Handlers) -> str | None:
    """Say why a cell would take no action of this kind, even for a person who asks. Return None if it would."""
    cell = load_cells(home)[name]
    level = autonomy_of(name, cell, in_force(read_journal(home)))
    fault = breach(name, cell, kind, handlers[kind])
    return fault or (level_detail(name, cell, level) if level in _INERT else None)


def unspent_approvals(standing: Sequence[JournalEntry], log: EventLog) -> Mapping[str, int]:
    """Return the approving journal entry, by action id, of each proposal that has not been tried since."""
    approved = {a["id"]: entry.id for entry in standing if entry.kind == APPROVE for a in entry.data["actions"]}
    spent = {
        (event.action_id, event.approval_record_id): event.status != "undone"
        for event in log.events
        if event.approval_record_id
    }
    # An approval older than its proposal outlived a deleted log, and with it the record of whether it was used.
    first = {event.action_id: event.journal_position for event in reversed(log.events)}
    return {id_: at for id_, at in approved.items() if first.get(id_, at) < at and not spent.get((id_, at))}


class _Gate:
    """The journal, log and contracts against which one batch of actions is judged."""

    def __init__(self, home: Home, *, asked: bool, dry_run: bool, required: Collection[str]) -> None:
        self.required = required
        journal = read_journal(home)
        standing = in_force(journal)
        self.home, self.asked, self.dry_run, self.position = home, asked, dry_run, len(journal)
        self.log = read_events(home)
        self.cells = load_cells(home)
        self.levels = {name: autonomy_of(name, cell, standing) for name, cell in self.cells.items()}
        self.vetoes = vetoes(standing)
        self.approvals = dict(unspent_approvals(standing, self.log))

    def put_through(self, action: Action, handler: Handler) -> Event:
        """Judge one action, run it if it may run, and log its event unless that repeats the last one."""
        approval = self.approvals.pop(action.id, None)
        status, detail = self._verdict(action, handler, approved=self.asked or approval is not None)
        origin: Origin = "human" if self.asked or approval else "observed" if status == "observed" else "inferred"
        if approval and status == "unchanged" and not self.dry_run:
            # A kill came between the action and its event. Without one, it could not be undone.
            state = handler.state(self.home, action)
            event = Event.of(action, "done", origin, self.position, approval_record_id=approval)
            append_events(self.home, event := replace(event, before=state, after=state, detail="It was already so."))
            return event
        if self.dry_run or status in ("unchanged", "vetoed"):
            return Event.of(action, status, "simulated" if self.dry_run else origin, self.position, detail=detail)
        event = Event.of(action, status, origin, self.position, detail=detail, approval_record_id=approval)
        if status == "done":
            return self._run(event, handler)
        earlier = self.log.latest.get(action.id)
        if approval or not earlier or (earlier.status, earlier.detail) != (status, detail):
            append_events(self.home, event)
        elif status in OPEN and action.payload is not None:
            keep_content(self.home, action.payload)  # It may have been deleted since.
        return event

    def withdraw_others(self, cell: str, proposed: set[str]) -> None:
        """Withdraw a cell's open proposals that are not among those that it now makes."""
        stale = (e for e in self.log.latest.values() if e.action.cell == cell and e.action_id not in proposed)
        withdrawn = [event.then("withdrawn", "inferred", self.position) for event in stale if event.status in OPEN]
        append_events(self.home, *withdrawn)

    def _verdict(self, action: Action, handler: Handler, *, approved: bool) -> tuple[Status, str | None]:
        """Decide what becomes of an action. Autonomy is enforced here, and nowhere else."""
        if (veto := self.vetoes.get((action.cell, action.key))) and not (self.asked or action.id in self.required):
            return "vetoed", veto_detail(veto)
        if handler.is_done(self.home, action):
            return "unchanged", None
        cell, level = self.cells[action.cell], self.levels[action.cell]
        if action.id not in self.required and (fault := breach(action.cell, cell, action.kind, handler)):
            return "refused", fault
        # A contract that lists fewer gates turns none off.
        for name, gate in handler.gates.items():
            if fault := gate(self.home, action):
                return "refused", f"{fault} (gate {name})"
        if action.id in self.required:
            return "done", None
        if level in _INERT:
            return _INERT[level], level_detail(action.cell, cell, level)
        if approved or (level == "controlled" and handler.effect == "own_files" and not handler.only_asked):
            return "done", None
        return "waiting", f"It needs approval: `mega-brain proposals approve {action.id}`."

    def _run(self, event: Event, handler: Handler) -> Event:
        action, before = event.action, None
        if handler.effect == "command" and event.approval_record_id:
            # This spends the approval, so that neither a kill nor the command itself can start it a second time.
            append_events(self.home, replace(event, status="started"))
        try:
            before = handler.state(self.home, action)
            result = handler.run(self.home, action) or {}
            after = handler.state(self.home, action)
        except BaseException as error:
            log_error(self.home, error, during=action.kind)
            event = event.then("failed", event.origin, self.position, detail=describe_error(error), before=before)
            append_events(self.home, event)
            if isinstance(error, MegaBrainError | OSError):
                return event
            raise
        event = event.then("done", event.origin, self.position, before=before, after=after, result=result)
        append_events(self.home, event)
        return event


def open_proposals(home: Home, cell: str | None = None) -> list[Event]:
    """Return the actions that wait or are recommended and were not declined, of one cell or of all."""
    declined = vetoes(in_force(read_journal(home)))
    return [
        event
        for event in read_events(home).latest.values()
        if event.status in OPEN
        and cell in (None, event.action.cell)
        and (event.action.cell, event.action.key) not in declined
    ]


def settle(home: Home, handlers: Handlers) -> list[Event]:
    """Take back what was vetoed or is no longer approved, and run what is approved. It is safe to repeat."""
    with writing(home):
        journal = read_journal(home)
        due = to_take_back(in_force(journal), read_events(home), handlers)
        events = [_take_back(home, event, handler_of(event.action, handlers), len(journal)) for event in due]
    log = read_events(home)
    waiting = (log.latest[id_] for id_ in unspent_approvals(in_force(journal), log))
    approved = [log.whole_action(event) for event in waiting if event.action.kind in handlers]
    return events + [event for event in act(home, list(filter(None, approved)), handlers) if event.status != "vetoed"]


def to_take_back(standing: Sequence[JournalEntry], log: EventLog, handlers: Handlers) -> list[Event]:
    """Return the actions that are done but vetoed or not approved any more, the latest first."""
    approvals = {entry.id for entry in standing if entry.kind == APPROVE}
    vetoed = {action["id"]: entry.id for entry in standing if entry.kind == VETO for action in entry.data["actions"]}
    return [
        event
        for event in reversed(log.events)
        if event.status == "done"
        and log.latest[event.action_id] is event
        and (
            vetoed.get(event.action_id, 0) > event.journal_position
            or (event.approval_record_id and event.approval_record_id not in approvals)
        )
        and can_be_undone(event, handlers)
    ]


def can_be_undone(event: Event, handlers: Handlers) -> bool:
    """Tell whether the handler of an event's action has an undo."""
    handler = handlers_of(event.action.cell, handlers).get(event.action.kind)
    return bool(handler and handler.undo)


def _take_back(home: Home, event: Event, handler: Handler, position: int) -> Event:
    action = event.action
    try:
        before = handler.state(home, action)
        if not (fault := handler.undo_gate(home, action)) and handler.undo:
            handler.undo(home, action)
    except (MegaBrainError, OSError) as error:
        fault = describe_error(error)
    if fault:
        outcome = event.then("failed", "human", position, detail=f"It was not undone. {fault}")
    else:
        outcome = event.then("undone", "human", position, before=before, after=handler.state(home, action))
    append_events(home, outcome)
    return outcome
