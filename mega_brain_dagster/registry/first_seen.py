"""`logs/first_seen.jsonl`: when each source's content was first published, which is the time of its detections."""

from pathlib import Path

from mega_brain_dagster.core.errors import require_format
from mega_brain_dagster.core.files import append_lines, read_lines
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.registry.database import Registry

_FORMAT_VERSION = 1


def log_new_sources(registry: Registry) -> None:
    present = registry.column("SELECT source_key FROM sources WHERE status = 'indexed'")
    if new := sorted(set(present) - read_first_seen(registry.home).keys()):
        line = {"version": _FORMAT_VERSION, "timestamp": registry.facts.built_at, "source_keys": new}
        append_lines(_path(registry.home), line)


def read_first_seen(home: Home) -> dict[int, str]:
    """The time for each source key. Damaged lines are skipped, since history is not input."""
    times: dict[int, str] = {}
    for line in reversed(read_lines(_path(home))):
        match line:
            case {"version": int(version), "timestamp": str(timestamp), "source_keys": list(keys)}:
                require_format(_path(home), version, _FORMAT_VERSION)
                times |= {key: timestamp for key in keys if isinstance(key, int)}
    return times


def _path(home: Home) -> Path:
    return home.logs / "first_seen.jsonl"
