"""A decision is journalled first, and then takes effect at once. After a kill, the next one catches up."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from mega_brain_dagster.build.extraction import extract_evidence
from mega_brain_dagster.build.listing import list_inbox
from mega_brain_dagster.build.publishing import publish
from mega_brain_dagster.build.runs import applying_decisions, writing
from mega_brain_dagster.build.trigger_log import log_trigger_changes
from mega_brain_dagster.cells.contracts import handler_of
from mega_brain_dagster.cells.events import Event, read_events
from mega_brain_dagster.cells.file_actions import forget_old_contents
from mega_brain_dagster.decisions.drafts import Decision
from mega_brain_dagster.decisions.formats import refuse_newer_formats
from mega_brain_dagster.decisions.history import HistoryItem, write_decisions_log
from mega_brain_dagster.decisions.merging import log_merges
from mega_brain_dagster.decisions.proposals import settle
from mega_brain_dagster.decisions.undoing import CHECKPOINT
from mega_brain_dagster.decisions.writing import write_documents
from mega_brain_dagster.documents.inventory import DocumentKind
from mega_brain_dagster.documents.report import write_report
from mega_brain_dagster.foundation.errors import MegaBrainError, describe_error
from mega_brain_dagster.foundation.home import Home
from mega_brain_dagster.policy.decisions import Decisions
from mega_brain_dagster.policy.rules import load_policy
from mega_brain_dagster.store.database import Row
from mega_brain_dagster.store.journal import Entry, append_entry, read_journal
from mega_brain_dagster.store.registry import facts_of, open_registry

KINDS: tuple[DocumentKind, ...] = ("agent", "dossier")


@dataclass(frozen=True, slots=True)
class Effects:
    events: Sequence[Event] = ()
    """What the cells did, took back or proposed as a result."""
    triggers: Sequence[Row] = ()
    """The lines that the trigger log gained."""
    entries: Sequence[Entry] = ()


def record(home: Home, decision: Decision) -> Entry:
    """Journal a decision, with the policy under which it was taken."""
    noted = {"summary": decision.summary, "policy_version": load_policy(home).version}
    return append_entry(home, decision.kind, {**decision.data, **noted})


def decide(home: Home, decisions: Sequence[Decision]) -> Effects:
    refuse_newer_formats(home)
    entries = [record(home, decision) for decision in decisions]
    if all(entry.kind == CHECKPOINT for entry in entries):
        update_history(home)
        return Effects(entries=entries)
    try:
        return replace(take_effect(home), entries=entries)
    except (MegaBrainError, OSError) as error:
        raise MegaBrainError(
            f"{describe_error(error)}\nThe decision is in the journal, and takes effect with the next run."
        ) from error


def take_effect(home: Home, *, rescan: bool = False) -> Effects:
    """Bring actions, registry, documents, report and logs in line with the journal; with `rescan`, the inbox too."""
    events = settle(home)
    moved = (event for event in events if event.status in ("done", "undone"))
    rescan = rescan or any(handler_of(event.action).effect == "user_files" for event in moved)
    with applying_decisions(home):
        if rescan:
            list_inbox(home)
            extract_evidence(home)
        facts = facts_of(home, home.registry)
        if rescan or not facts or facts.decisions != Decisions.of(read_journal(home)).digest:
            publish(home)
        with open_registry(home) as registry:
            triggers = [change for kind in KINDS for change in log_trigger_changes(registry, kind)]
            events += log_merges(registry)
        for kind in KINDS:
            events += write_documents(home, kind).events
        write_report(home)
        update_history(home)
    return Effects([event for event in events if event.status not in ("unchanged", "vetoed")], triggers)


def update_history(home: Home) -> list[HistoryItem]:
    """Render `DECISIONS-LOG.md`, and let go of contents that no undo can need any more."""
    with writing(home):
        log = read_events(home)
        forget_old_contents(log)
        return write_decisions_log(log)
