"""Recording decisions in the journal and applying them, and the decisions on proposals, findings and undo.

An undo, a checkpoint and a rollback are each one more entry: nothing is rewritten. After a kill, the next run, decision
or reader applies what was recorded.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from mega_brain_dagster.cells.contracts import DERIVE_THEME, MERGE_NAMES, handler_of, load_cells
from mega_brain_dagster.cells.events import Event, read_events
from mega_brain_dagster.cells.gate import (
    APPROVE,
    VETO,
    act,
    can_be_undone,
    open_proposals,
    reference,
    settle,
    to_take_back,
)
from mega_brain_dagster.core.database import Row
from mega_brain_dagster.core.errors import MegaBrainError, UsageError, describe_error
from mega_brain_dagster.core.files import now
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.text import count_of
from mega_brain_dagster.curation.corrections import Decision
from mega_brain_dagster.curation.handlers import HANDLERS
from mega_brain_dagster.documents.decisions_log import describe_entry
from mega_brain_dagster.pipeline import refresh, require_layers_settled, require_ready
from mega_brain_dagster.privacy.scope import WAIVE, AuditResult, place_of
from mega_brain_dagster.registry.database import facts_of, history_is_private
from mega_brain_dagster.registry.decisions import Decisions
from mega_brain_dagster.registry.journal import (
    CHECKPOINT,
    INVALID,
    LOST,
    UNDO,
    JournalEntry,
    append_entry,
    in_force,
    read_journal,
    undone_by,
)
from mega_brain_dagster.registry.policy import load_policy


@dataclass(frozen=True, slots=True)
class Applied:
    """What applying the journal did."""

    events: Sequence[Event] = ()
    """What the cells did, took back or proposed as a result."""
    triggers: Sequence[Row] = ()
    """The lines that the trigger log gained."""
    entries: Sequence[JournalEntry] = ()

    def without_names(self) -> "Applied":
        """Return only the events, without the names in them, which may be private."""
        return Applied([event.without_names() for event in self.events])


def record(home: Home, decision: Decision) -> JournalEntry:
    """Journal a decision, with the policy under which it was taken."""
    noted = {"summary": decision.summary, "policy_version": load_policy(home).version}
    return append_entry(home, decision.kind, {**decision.data, **noted})


def decide(home: Home, decisions: Sequence[Decision]) -> Applied:
    """Journal these decisions, and bring the registry and the documents up to date with them."""
    require_ready(home)
    require_layers_settled(home)
    entries = [record(home, decision) for decision in decisions]
    try:
        return replace(apply_journal(home), entries=entries)
    except (MegaBrainError, OSError) as error:
        raise MegaBrainError(
            f"{describe_error(error)}\nThe decision is in the journal, and takes effect with the next run."
        ) from error


def catch_up(home: Home) -> None:
    """Apply the decisions that the registry lacks, so that the next one is taken in sight of them."""
    facts = facts_of(home, home.registry)
    if facts and facts.decisions != Decisions.of(read_journal(home)).digest:
        apply_journal(home)


def apply_journal(home: Home, *, force: Collection[str] = ()) -> Applied:
    """Run or take back the actions that the journal speaks of, and then refresh everything."""
    events = settle(home, HANDLERS)
    changes = refresh(home, force=force)
    return Applied([e for e in events + changes.events if e.status not in ("unchanged", "vetoed")], changes.triggers)


def approve(home: Home, ids: Sequence[str], *, private: bool = False) -> Decision:
    """Return the decision that approves these proposals. Raise if one of them could not run now."""
    chosen, log = _chosen(home, ids), read_events(home)
    actions = [action for event in chosen if (action := log.whole_action(event))]
    if len(actions) < len(chosen):
        raise MegaBrainError("The content of a proposal is no longer kept. `mega-brain proposals run` renews it.")
    for event in act(home, actions, HANDLERS, asked=True, dry_run=True):
        if event.status not in ("done", "unchanged"):
            raise refusal(home, event, "cannot run", event.detail, private=private)
    return _on_actions(APPROVE, "Approve", chosen)


def decline(home: Home, ids: Sequence[str]) -> Decision:
    """Return the decision that vetoes these proposals, so that they are not made again."""
    return _on_actions(VETO, "Decline", _chosen(home, ids))


def refusal(home: Home, event: Event, what: str, fault: str | None, *, private: bool) -> MegaBrainError:
    """Return the error for an action that cannot be run or undone.

    It names the action only where history may be shown.
    """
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
    """Return a decision that waives each of the audit findings with these ids."""
    found = {finding.id: finding for result in results for finding in result.details if finding.id}
    if unknown := [id_ for id_ in ids if id_ not in found]:
        raise UsageError(f"No open finding has the id {', '.join(unknown)}. `mega-brain check` shows the ids.")
    return [
        Decision(WAIVE, f"Waive {id_} in {place_of(found[id_].path, found[id_].line)}", {"keys": list(found[id_].keys)})
        for id_ in dict.fromkeys(ids)
    ]


_NO_DECISIONS = (CHECKPOINT, "register", LOST, INVALID)


def undo(home: Home, id_: str | None = None, *, private: bool = False) -> Decision:
    """Return the decision that takes back a journal entry by its number or an action by its id.

    With neither, it takes back the latest human decision.
    """
    journal = read_journal(home)
    if id_ is None:
        decision = _undo_entry(journal, _latest_decision(journal).id)
    else:
        id_ = id_.removeprefix("#")
        decision = _undo_entry(journal, int(id_)) if id_.isdecimal() else _undo_action(home, journal, id_)
    then = in_force([*journal, JournalEntry(len(journal) + 1, now(), decision.kind, decision.data)])
    log = read_events(home)
    already_due = {event.action_id for event in to_take_back(in_force(journal), log, HANDLERS)}
    for event in to_take_back(then, log, HANDLERS):
        if event.action_id not in already_due and (
            fault := handler_of(event.action, HANDLERS).undo_gate(home, event.action)
        ):
            raise refusal(home, event, "cannot be undone", fault, private=private)
    decision = replace(decision, from_history=True)
    withdrawn = decision.data.get("ids", ())
    if any(
        e.status == "done" and e.approval_record_id in withdrawn and not can_be_undone(e, HANDLERS) for e in log.events
    ):
        return replace(decision, summary=f"{decision.summary} (what it ran cannot be taken back)")
    return decision


def checkpoint(home: Home, name: str | None = None) -> Decision:
    """Return the decision that marks a checkpoint. A name that was used before then means this later one."""
    if not home.root.is_dir():
        raise MegaBrainError(f"There is no home at {home.root}. Run `mega-brain init` first.")
    if name is not None and (not name.strip() or name.strip().isdecimal()):
        raise UsageError(f"{name!r} cannot name a checkpoint, since numbers are the journal's. Use a word.")
    name = name and name.strip()
    return Decision(CHECKPOINT, f"Checkpoint {name or ''}".strip(), {"name": name})


def rollback(home: Home, target: str | None = None) -> Decision:
    """Return the decision that undoes all since a checkpoint: the one of this name or number, else the latest."""
    journal = read_journal(home)
    marks = [entry for entry in (journal if target else in_force(journal)) if entry.kind == CHECKPOINT]
    if not (found := [mark for mark in marks if target in (None, mark.data.get("name"), str(mark.id))]):
        known = ", ".join(dict.fromkeys(mark.data.get("name") or str(mark.id) for mark in marks))
        remedy = f"These exist: {known}." if known else "`mega-brain checkpoint` makes one."
        raise MegaBrainError(f"There is no checkpoint{f' {target!r}' if target else ''}. {remedy}")
    mark = found[-1]
    label = mark.data.get("name") or mark.id
    then, standing = ({e.id for e in in_force(part) if e.kind != CHECKPOINT} for part in (journal[: mark.id], journal))
    if then == standing:
        raise MegaBrainError(f"The decisions are as they were at the checkpoint {label}. Nothing needs rolling back.")
    summary = f"Roll back {count_of(len(then ^ standing), 'decision')} to the checkpoint {label}"
    return Decision(UNDO, summary, {"ids": [entry.id for entry in journal[mark.id :]], "checkpoint": mark.id})


def _latest_decision(journal: Sequence[JournalEntry]) -> JournalEntry:
    """Return the decision that a bare undo takes back. Undos and the Python API's registrations are skipped."""
    undone = undone_by(journal)
    for entry in reversed(journal):
        decides = "checkpoint" in entry.data if entry.kind == UNDO else entry.kind not in _NO_DECISIONS
        if decides and entry.id not in undone:
            return entry
    raise MegaBrainError("There is no decision to undo. For an automatic action, give its id from `mega-brain log`.")


def _undo_entry(journal: Sequence[JournalEntry], number: int) -> Decision:
    if not 1 <= number <= len(journal):
        raise MegaBrainError(f"The journal has no entry {number}. `mega-brain log` shows the ids.")
    if by := undone_by(journal).get(number):
        raise MegaBrainError(f"Entry {number} is already undone. `mega-brain undo {by}` brings it back.")
    return Decision(UNDO, f"Undo {number}: {describe_entry(journal[number - 1])}", {"ids": [number]})


def _undo_action(home: Home, journal: Sequence[JournalEntry], action_id: str) -> Decision:
    """Return the decision that takes back what a cell did, and keeps it from doing so again."""
    if not (event := read_events(home).latest.get(action_id)):
        raise MegaBrainError(f"No action or decision has the id {action_id!r}. `mega-brain log` shows the ids.")
    if event.status != "done":
        remedy = " `mega-brain proposals decline` refuses it." if event.status == "waiting" else ""
        raise MegaBrainError(f"There is nothing to undo: the status of {action_id} is {event.status}.{remedy}")
    if event.action.kind == MERGE_NAMES:
        return separation(event)
    if event.action.kind == DERIVE_THEME:
        return Decision("ignore", f"Undo {action_id}: {event.action.summary}", event.action.exact_evidence)
    if number := event.result.get("journal_entry"):
        return _undo_entry(journal, number)
    if not can_be_undone(event, HANDLERS):
        cell = load_cells(home).get(event.action.cell)
        raise MegaBrainError(f"{action_id} cannot be undone. {cell.compensation or '' if cell else ''}".strip())
    return Decision(VETO, f"Undo {action_id}: {event.action.summary}", {"actions": [reference(event)]})


def separation(event: Event) -> Decision:
    """Return the decision that undoes an automatic merge, and keeps its two names apart."""
    names = event.action.exact_evidence
    return Decision("separate", f"Undo {event.action_id}: keep {names['name']} apart from {names['other']}", names)
