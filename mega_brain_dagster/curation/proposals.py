"""A person's answers: approving or declining a cell's proposal, and waiving an audit's finding."""

from collections.abc import Sequence

from mega_brain_dagster.cells.events import Event, read_events
from mega_brain_dagster.cells.gate import APPROVE, VETO, act, open_proposals, reference
from mega_brain_dagster.core.errors import MegaBrainError, UsageError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.text import count_of
from mega_brain_dagster.curation.drafts import Decision
from mega_brain_dagster.privacy.scope import WAIVE, AuditResult, place_of
from mega_brain_dagster.registry.database import history_is_private


def approve(home: Home, ids: Sequence[str], *, private: bool = False) -> Decision:
    """The decision that approves these proposals. Raises if one of them could not run now."""
    chosen, log = _chosen(home, ids), read_events(home)
    actions = [action for event in chosen if (action := log.whole_action(event))]
    if len(actions) < len(chosen):
        raise MegaBrainError("The content of a proposal is no longer kept. `mega-brain proposals run` renews it.")
    for event in act(home, actions, asked=True, dry_run=True):
        if event.status not in ("done", "unchanged"):
            raise refusal(home, event, "cannot run", event.detail, private=private)
    return _on_actions(APPROVE, "Approve", chosen)


def decline(home: Home, ids: Sequence[str]) -> Decision:
    return _on_actions(VETO, "Decline", _chosen(home, ids))


def refusal(home: Home, event: Event, what: str, fault: str | None, *, private: bool) -> MegaBrainError:
    """The error for an action that cannot be run or undone. It names the action only where history may be shown."""
    if private or not history_is_private(home):
        return MegaBrainError(f"{event.action_id} ({event.action.summary}) {what}. {fault}")
    return MegaBrainError(f"{event.action_id} {what}. The reason may name something private: add --private to see it.")


def _chosen(home: Home, ids: Sequence[str]) -> list[Event]:
    proposals = {event.action_id: event for event in open_proposals(home)}
    if unknown := [id_ for id_ in ids if id_ not in proposals]:
        raise MegaBrainError(f"No open proposal has the id {', '.join(unknown)}. `mega-brain proposals` lists them.")
    if not ids:
        raise MegaBrainError("No proposal is open. `mega-brain proposals run` looks for new ones.")
    return [proposals[id_] for id_ in dict.fromkeys(ids)]


def _on_actions(kind: str, verb: str, events: Sequence[Event]) -> Decision:
    first = f"{events[0].action_id}: {events[0].action.summary}"
    summary = f"{verb} {first if len(events) == 1 else count_of(len(events), 'proposal')}"
    return Decision(kind, summary, {"actions": [reference(event) for event in events]}, from_history=True)


def waivers(results: Sequence[AuditResult], ids: Sequence[str]) -> list[Decision]:
    """One decision for each of the findings with these ids."""
    found = {finding.id: finding for result in results for finding in result.details if finding.id}
    if unknown := [id_ for id_ in ids if id_ not in found]:
        raise UsageError(f"No open finding has the id {', '.join(unknown)}. `mega-brain check` shows the ids.")
    return [
        Decision(WAIVE, f"Waive {id_} in {place_of(found[id_].path, found[id_].line)}", {"keys": list(found[id_].keys)})
        for id_ in dict.fromkeys(ids)
    ]
