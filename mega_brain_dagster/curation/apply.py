"""Recording decisions in the journal, and applying them at once. After a kill, the next run catches up."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from mega_brain_dagster.cells.events import Event
from mega_brain_dagster.cells.gate import settle
from mega_brain_dagster.core.database import Row
from mega_brain_dagster.core.errors import MegaBrainError, describe_error
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.curation.drafts import Decision
from mega_brain_dagster.pipeline import refresh, require_ready
from mega_brain_dagster.registry.journal import JournalEntry, append_entry
from mega_brain_dagster.registry.policy import load_policy


@dataclass(frozen=True, slots=True)
class Applied:
    events: Sequence[Event] = ()
    """What the cells did, took back or proposed as a result."""
    triggers: Sequence[Row] = ()
    """The lines that the trigger log gained."""
    entries: Sequence[JournalEntry] = ()

    def without_names(self) -> "Applied":
        return Applied([event.without_names() for event in self.events])


def record(home: Home, decision: Decision) -> JournalEntry:
    """Journal a decision, with the policy under which it was taken."""
    noted = {"summary": decision.summary, "policy_version": load_policy(home).version}
    return append_entry(home, decision.kind, {**decision.data, **noted})


def decide(home: Home, decisions: Sequence[Decision]) -> Applied:
    require_ready(home)
    entries = [record(home, decision) for decision in decisions]
    try:
        return replace(apply_journal(home), entries=entries)
    except (MegaBrainError, OSError) as error:
        raise MegaBrainError(
            f"{describe_error(error)}\nThe decision is in the journal, and takes effect with the next run."
        ) from error


def apply_journal(home: Home, *, force: Collection[str] = ()) -> Applied:
    """Run or take back the actions that the journal speaks of, and then refresh everything."""
    events = settle(home)
    changes = refresh(home, force=force)
    return Applied([e for e in events + changes.events if e.status not in ("unchanged", "vetoed")], changes.triggers)
