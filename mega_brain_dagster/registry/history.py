"""Two logs that the registry's publishes leave: how the triggers changed, and when each source was first seen.

They are `logs/triggers.jsonl` and `logs/first_seen.jsonl`. No table depends on either.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from mega_brain_dagster.core.database import Row
from mega_brain_dagster.core.errors import require_format
from mega_brain_dagster.core.files import append_lines, now, read_lines
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.registry.database import Registry

_TRIGGER_LOG_VERSION = 1
TriggerKind = Literal["agent", "dossier"]


def log_trigger_changes(registry: Registry, kind: TriggerKind) -> list[Row]:
    """Compare the triggers of one kind with what the log last said of each, and add the differences."""
    lines = read_trigger_log(registry.home)
    logged = {(line["entity_type"], line["subject"]): line for line in lines if line["kind"] == kind}
    standing = {key: line for key, line in logged.items() if line["tier"]}
    stamp = {"version": _TRIGGER_LOG_VERSION, "timestamp": now()}
    changes = [stamp | change for change in _changes(registry, kind, standing)]
    append_lines(_trigger_log_path(registry.home), *changes)
    return changes


def read_trigger_log(home: Home) -> list[Row]:
    """Return the lines of the trigger log, oldest first. Damaged ones are skipped, since history is not input."""
    lines = [line for line in read_lines(_trigger_log_path(home)) if isinstance(line.get("version"), int)]
    require_format(_trigger_log_path(home), max((line["version"] for line in lines), default=0), _TRIGGER_LOG_VERSION)
    return [line for line in lines if line.keys() >= {"kind", "entity_type", "subject", "tier", "refusal"}]


def withdrawal_reason(registry: Registry, entity_type: str, subject: str) -> str:
    """Return a sentence that says why a subject has no trigger."""
    named = [entity_type, subject]
    if reason := registry.value("SELECT reason FROM entities WHERE entity_type = ? AND canonical = ?", named):
        return str(reason) if entity_type == "role" else "The evidence that is left is too little for a dossier."
    merged = "SELECT canonical FROM merges WHERE entity_type = ? AND ? IN (name, other)"
    if other := registry.value(merged, named):
        return f"It is now part of {other}."
    return "No counted source mentions it any more, or it was renamed or ignored."


def _trigger_log_path(home: Home) -> Path:
    return home.logs / "triggers.jsonl"


def _changes(registry: Registry, kind: TriggerKind, standing: dict[tuple[str, str], Row]) -> Iterator[Row]:
    """Yield a line for each trigger that was raised, changed or withdrawn since the `standing` lines."""
    for trigger in registry.rows("SELECT * EXCLUDE (needs) FROM triggers WHERE kind = ?", [kind]):
        earlier = standing.pop((trigger["entity_type"], trigger["subject"]), None)
        if not earlier:
            yield {"change": "raised", **trigger, "previous_tier": None}
        elif (earlier["tier"], bool(earlier["refusal"])) != (trigger["tier"], bool(trigger["refusal"])):
            fell = earlier["tier"] == "established" and trigger["tier"] != "established"
            yield {"change": "withdrawn" if fell else "changed", **trigger, "previous_tier": earlier["tier"]}
    for (entity_type, subject), earlier in standing.items():
        yield {
            "change": "withdrawn",
            "kind": kind,
            "entity_type": entity_type,
            "subject": subject,
            "tier": None,
            "action": "withdraw",
            "reason": withdrawal_reason(registry, entity_type, subject),
            "refusal": None,
            "policy_version": registry.facts.policy_version,
            "previous_tier": earlier["tier"],
        }


_FIRST_SEEN_VERSION = 1


def log_new_sources(registry: Registry) -> None:
    """Log the time of this build for each source whose content was never published before."""
    present = registry.column("SELECT source_key FROM sources WHERE status = 'indexed'")
    if new := sorted(set(present) - read_first_seen(registry.home).keys()):
        line = {"version": _FIRST_SEEN_VERSION, "timestamp": registry.facts.built_at, "source_keys": new}
        append_lines(_first_seen_path(registry.home), line)


def read_first_seen(home: Home) -> dict[int, str]:
    """Return when each source was first published, by source key. Damaged lines are skipped."""
    times: dict[int, str] = {}
    for line in reversed(read_lines(_first_seen_path(home))):
        match line:
            case {"version": int(version), "timestamp": str(timestamp), "source_keys": list(keys)}:
                require_format(_first_seen_path(home), version, _FIRST_SEEN_VERSION)
                times |= {key: timestamp for key in keys if isinstance(key, int)}
    return times


def _first_seen_path(home: Home) -> Path:
    return home.logs / "first_seen.jsonl"
