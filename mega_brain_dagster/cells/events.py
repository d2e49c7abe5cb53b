"""The event log, `logs/events.jsonl`, which says what became of each action."""

import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, get_args

from filelock import FileLock

from mega_brain_dagster.cells.actions import Action, Json, drop_contents, keep_content, kept_content
from mega_brain_dagster.core.errors import require_format
from mega_brain_dagster.core.files import append_lines, now, write_file
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.text import digest

SCHEMA_VERSION = 1
_VERSIONS_KEPT = 3

Status = Literal[
    "observed",  # the cell only observes
    "recommended",  # the cell only recommends
    "waiting",  # for a person's approval
    "withdrawn",  # the cell no longer proposes it
    "refused",  # by a gate
    "started",  # an approved command; it stays so after a kill
    "failed",
    "done",
    "undone",
    "unchanged",  # there was nothing to do; never logged
    "vetoed",  # a person said no before; never logged
]
OPEN: tuple[Status, ...] = ("waiting", "recommended")
Origin = Literal["observed", "inferred", "simulated", "human"]


@dataclass(frozen=True, slots=True)
class Event:
    """One change in an action's status, which is one line of the log."""

    action: Action
    """Read from the log, it has no payload: see `EventLog.whole_action`."""
    action_id: str
    raw_payload_hash: str
    status: Status
    origin: Origin
    timestamp: str
    journal_position: int
    """The journal's length at the time, which orders events among decisions."""
    detail: str | None = None
    """Why it did not run, or what failed."""
    approval_record_id: int | None = None
    """The journal entry that approved it."""
    content_key: str | None = None
    """The digest of the action's payload."""
    before: Json | None = None
    after: Json | None = None
    result: Json = field(default_factory=dict)

    @classmethod
    def of(cls, action: Action, status: Status, origin: Origin, journal_position: int, **more: Any) -> "Event":
        """Make an event for an action, stamped with the present time."""
        key = None if action.payload is None else digest(action.payload)
        return cls(
            action, action.id, action.raw_payload_hash, status, origin, now(), journal_position, content_key=key, **more
        )

    def then(self, status: Status, origin: Origin, journal_position: int, **more: Any) -> "Event":
        """Return the next event of the same action, with a new status."""
        fresh = {"detail": None, "before": None, "after": None, "result": {}, **more}
        return replace(self, status=status, origin=origin, timestamp=now(), journal_position=journal_position, **fresh)

    def without_names(self) -> "Event":
        """Return the event with its id, cell, kind and status, and nothing that could name a source or an entity."""
        action = Action(self.action.cell, self.action.kind, "", summary_of_kind(self.action.kind))
        return replace(self, action=action, detail=None, before=None, after=None, result={})

    def as_row(self) -> dict[str, Any]:
        """Return the fields that a list of events shows."""
        told = {name: getattr(self.action, name) for name in ("cell", "kind", "summary", "reason")}
        return {"id": self.action_id, **told, "status": self.status, "origin": self.origin, "detail": self.detail}

    def as_record(self) -> dict[str, Any]:
        """Return the event as the log stores it, without the action's payload."""
        record = {item.name: getattr(self, item.name) for item in fields(self)}
        action = {item.name: getattr(self.action, item.name) for item in fields(Action) if item.name != "payload"}
        return {"schema_version": SCHEMA_VERSION, **record, "action": action}


@dataclass(frozen=True)
class EventLog:
    """A home's event log, as it was read at one moment."""

    home: Home
    events: Sequence[Event]
    """Oldest first."""
    damage: Sequence[str]
    """The lines that do not fit the schema. History is not input, so they are reported and stop nothing."""

    @cached_property
    def latest(self) -> dict[str, Event]:
        """Return the latest event of each action, by the action's id."""
        return {event.action_id: event for event in self.events}

    def whole_action(self, event: Event) -> Action | None:
        """Return an event's action with its payload, or None if that is not kept any more."""
        if event.content_key is None:
            return event.action
        payload = kept_content(self.home, event.content_key)
        return None if payload is None else replace(event.action, payload=payload)


def summary_of_kind(kind: str) -> str:
    """Describe an action by its kind alone, as in "Create document"."""
    return kind.replace("_", " ").capitalize()


def events_path(home: Home) -> Path:
    """Return the path of the event log."""
    return home.logs / "events.jsonl"


def read_events(home: Home) -> EventLog:
    """Read the event log. A damaged line is noted and passed over, and a newer format is refused."""
    path = events_path(home)
    events, damage = [], []
    for number, line in enumerate(path.read_bytes().splitlines(keepends=True) if path.is_file() else (), 1):
        try:
            record = json.loads(line)
            require_format(path, record.pop("schema_version"), SCHEMA_VERSION)
            event = Event(**record | {"action": Action(**record["action"])})
        except (ValueError, KeyError, TypeError, AttributeError):
            event = None
        if event and event.status in get_args(Status):
            events.append(event)
        elif line.strip() and line.endswith(b"\n"):
            damage.append(f"{home.relative(path)}, line {number}: this is not a whole event. Mend or delete the line.")
    return EventLog(home, events, damage)


def append_events(home: Home, *events: Event) -> None:
    """Add events to the log, and store the payload of each action that waits."""
    for event in events:
        if event.status in OPEN and event.action.payload is not None:
            keep_content(home, event.action.payload)
    if events:
        with _changing(home):
            append_lines(events_path(home), *(event.as_record() for event in events))


def erase_outputs(home: Home, is_erased: Callable[[str], bool]) -> None:
    """Erase from the log each task output that `is_erased` picks. The events stay, since they spend approvals."""

    def erased(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: erased(inner) for key, inner in value.items()}
        if isinstance(value, list):
            return list(map(erased, value))
        return "(forgotten)" if isinstance(value, str) and is_erased(value) else value

    def rewritten(line: bytes) -> bytes:
        with suppress(ValueError, KeyError, TypeError):
            record = json.loads(line)
            params = record["action"]["params"]
            given = [record["result"], record["detail"], params["context"]]
            if (kept := erased(given)) != given:
                record["result"], record["detail"], params["context"] = kept
                return (json.dumps(record) + "\n").encode()
        return line

    if (path := events_path(home)).is_file():
        with _changing(home):
            write_file(path, b"".join(map(rewritten, path.read_bytes().splitlines(keepends=True))))


def _changing(home: Home) -> FileLock:
    return FileLock(home.root / ".events.lock")


def forget_old_contents(log: EventLog) -> None:
    """Delete the stored contents that neither an open proposal nor the undo of a recent change needs."""
    changes = defaultdict(list)
    for event in log.events:
        if event.status == "done" and "was" in event.action.params:
            changes[event.action.params["path"]].append(event.action.params)
    recent = [change for of_file in changes.values() for change in of_file[-_VERSIONS_KEPT:]]
    waiting = {event.content_key for event in log.latest.values() if event.status in OPEN and event.content_key}
    drop_contents(log.home, keep=waiting | {change[side] for change in recent for side in ("was", "becomes")})
