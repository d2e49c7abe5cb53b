"""The actions that wait for a person, and running or taking back actions as the journal says."""

from collections.abc import Sequence

from mega_brain_dagster.cells.contracts import handlers_of
from mega_brain_dagster.cells.events import OPEN, Event, EventLog, append_events, read_events
from mega_brain_dagster.cells.gate import APPROVE, VETO, act, unspent_approvals, vetoes
from mega_brain_dagster.core.errors import MegaBrainError, describe_error
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.runs import writing
from mega_brain_dagster.registry.journal import JournalEntry, in_force, read_journal


def open_proposals(home: Home, cell: str | None = None) -> list[Event]:
    """What waits or is recommended, and is not declined."""
    declined = vetoes(in_force(read_journal(home)))
    return [
        event
        for event in read_events(home).latest.values()
        if event.status in OPEN
        and cell in (None, event.action.cell)
        and (event.action.cell, event.action.key) not in declined
    ]


def settle(home: Home) -> list[Event]:
    """Take back what was vetoed or is no longer approved, and run what is approved. It is safe to repeat."""
    with writing(home):
        journal = read_journal(home)
        due = to_take_back(in_force(journal), read_events(home))
        events = [_take_back(home, event, len(journal)) for event in due]
    log = read_events(home)
    approved = [log.whole_action(log.latest[id_]) for id_ in unspent_approvals(in_force(journal), log)]
    return events + [event for event in act(home, list(filter(None, approved))) if event.status != "vetoed"]


def to_take_back(standing: Sequence[JournalEntry], log: EventLog) -> list[Event]:
    """The actions that are done, and by this journal should not be. The latest comes first."""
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
        and can_be_undone(event)
    ]


def can_be_undone(event: Event) -> bool:
    handler = handlers_of(event.action.cell).get(event.action.kind)
    return bool(handler and handler.undo)


def _take_back(home: Home, event: Event, position: int) -> Event:
    action = event.action
    handler = handlers_of(action.cell)[action.kind]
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
