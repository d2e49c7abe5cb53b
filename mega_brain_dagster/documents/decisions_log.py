"""People's decisions and the cells' actions as one history, for `log` and for `DECISIONS-LOG.md`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from mega_brain_dagster.cells.events import OPEN, EventLog, summary_of_kind
from mega_brain_dagster.cells.gate import vetoes
from mega_brain_dagster.core.files import write_file
from mega_brain_dagster.core.records import GENERATED_MARK
from mega_brain_dagster.core.text import count_of
from mega_brain_dagster.documents.markdown import escape
from mega_brain_dagster.registry.journal import INVALID, LOST, JournalEntry, in_force, read_journal, undone_by

HUMAN = "human"
_ACTIONS_SHOWN = 1000
_HEAD = f"""\
<!-- {GENERATED_MARK} from journal.jsonl and logs/events.jsonl; edits here are lost. -->
# Decisions log

Private (L3): this names everything in the inbox. `mega-brain undo ID` takes back a decision or an action.
"""


@dataclass(frozen=True, slots=True)
class HistoryItem:
    """One decision of a person, or one action of a cell in its latest state."""

    id: str
    timestamp: str
    by: str
    """`human`, or a cell."""
    kind: str
    summary: str
    status: str
    detail: str = ""
    policy_version: str | None = None

    def without_names(self) -> "HistoryItem":
        """Return the item without the words that could name a private source or entity."""
        return replace(self, summary=summary_of_kind(self.kind), detail="")


def describe_entry(entry: JournalEntry) -> str:
    """Return a journal entry as one line for people to read."""
    data = entry.data
    if "summary" in data:
        return str(data["summary"])
    if entry.kind == "import":
        return f"Import {count_of(len(data['entities']), 'entity', 'entities')}"
    return " ".join([entry.kind.capitalize(), *(str(data[key]) for key in ("name", "other", "ids") if data.get(key))])


def history(log: EventLog) -> list[HistoryItem]:
    """Return each decision, and each action in its latest state, the latest first."""
    journal = read_journal(log.home)
    undone, declined = undone_by(journal), vetoes(in_force(journal))
    placed = []
    for entry in journal:
        status, why = ("undone", f"By {undone[entry.id]}.") if entry.id in undone else ("stands", "")
        if status == "stands" and entry.kind in (LOST, INVALID):
            status = entry.kind
        summary, policy = describe_entry(entry), entry.data.get("policy_version")
        item = HistoryItem(str(entry.id), entry.timestamp, HUMAN, entry.kind, summary, status, why, policy)
        placed.append(((entry.id, 0), item))
    for line, event in enumerate(log.events, 1):
        if log.latest[event.action_id] is not event:
            continue
        action, status, why = event.action, event.status, event.detail or event.action.reason
        if event.status in OPEN and (veto := declined.get((action.cell, action.key))):
            status, why = "declined", f"By {veto.id}."
        elif by := undone.get(event.result.get("journal_entry", 0)):
            status, why = "undone", f"By {by}."
        summary, policy = action.summary, action.policy_version
        item = HistoryItem(event.action_id, event.timestamp, action.cell, action.kind, summary, status, why, policy)
        placed.append(((event.journal_position, line), item))
    return [item for _, item in sorted(placed, key=lambda pair: pair[0], reverse=True)]


def write_decisions_log(log: EventLog) -> list[HistoryItem]:
    """Write `DECISIONS-LOG.md`, and return the history that it shows."""
    items = history(log)
    actions = [item for item in items if item.by != HUMAN]
    parts = [_HEAD, *(f"> {escape(fault)}\n" for fault in log.damage)]
    parts += _section("Decided by people", [item for item in items if item.by == HUMAN])
    parts += _section("Done or proposed by cells", actions[:_ACTIONS_SHOWN])
    if older := len(actions[_ACTIONS_SHOWN:]):
        parts.append(f"`mega-brain log --limit 0` also shows {count_of(older, 'older action')}.\n")
    write_file(log.home.decisions_log, "\n".join(parts))
    return items


def _section(title: str, items: Sequence[HistoryItem]) -> list[str]:
    rows = [(i.id, i.timestamp, i.by, i.summary, i.status, i.detail, i.policy_version or "") for i in items]
    lines = [("ID", "When", "By", "What", "Status", "Why", "Policy"), *rows]
    head, *body = (f"| {' | '.join(map(escape, line))} |\n" for line in lines)
    return [f"## {title}\n", "".join([head, "|---" * len(lines[0]) + "|\n", *body]) if items else "Nothing yet.\n"]
