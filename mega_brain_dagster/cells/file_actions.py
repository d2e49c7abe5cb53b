"""Creating, changing or deleting one file in the home, as an action that can be undone."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from mega_brain_dagster.cells.actions import Action, Handler, Json
from mega_brain_dagster.cells.events import OPEN, EventLog, drop_contents, keep_content, kept_content
from mega_brain_dagster.core.files import write_file
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.text import digest

_VERSIONS_KEPT = 3


def file_action(home: Home, action: Action, path: Path, content: str | None) -> Action:
    """The action with all that it needs to give `path` this content, or to delete it for None."""
    payload = None if content is None else content.encode()
    becomes = None if payload is None else digest(payload)
    params = {"path": home.relative(path), "was": _digest_of(path), "becomes": becomes}
    return replace(action, params=params, payload=payload)


def forget_old_contents(log: EventLog) -> None:
    """Keep what open proposals need, and what undoes or redoes the last few changes of each file."""
    changes = defaultdict(list)
    for event in log.events:
        if event.status == "done" and "was" in event.action.params:
            changes[event.action.params["path"]].append(event.action.params)
    recent = [change for of_file in changes.values() for change in of_file[-_VERSIONS_KEPT:]]
    waiting = {event.content_key for event in log.latest.values() if event.status in OPEN and event.content_key}
    drop_contents(log.home, keep=waiting | {change[side] for change in recent for side in ("was", "becomes")})


def _digest_of(path: Path) -> str | None:
    return digest(path.read_bytes()) if path.is_file() else None


def _path(home: Home, action: Action) -> Path:
    return home.root / str(action.params["path"])


def _state(home: Home, action: Action) -> Json:
    return {action.params["path"]: _digest_of(_path(home, action))}


def _is_done(home: Home, action: Action) -> bool:
    return _digest_of(_path(home, action)) == action.params.get("becomes")


def _inside_home(home: Home, action: Action) -> str | None:
    path = Path(action.params["path"])
    if path.is_absolute() or ".." in path.parts or _path(home, action).is_relative_to(home.inbox):
        return f"{path} is in the inbox or outside the home."
    return None


def _unchanged_since(home: Home, action: Action) -> str | None:
    if _digest_of(_path(home, action)) != action.params["was"]:
        return f"{action.params['path']} has changed since this was proposed. Run again."
    return None


def _put(path: Path, content: bytes | None) -> None:
    if content is None:
        path.unlink(missing_ok=True)
    else:
        write_file(path, content)


def _run(home: Home, action: Action) -> None:
    if action.params["was"]:
        keep_content(home, _path(home, action).read_bytes())
    _put(_path(home, action), action.payload)


def _undo_gate(home: Home, action: Action) -> str | None:
    path, was = action.params["path"], action.params["was"]
    if _digest_of(_path(home, action)) not in (was, action.params["becomes"]):
        return f"{path} has changed since, and undoing would lose that."
    if was and kept_content(home, was) is None:
        return f"What {path} held before is no longer kept."
    return None


def restore_file(home: Home, action: Action) -> None:
    path, was = _path(home, action), action.params["was"]
    if path.is_file():
        keep_content(home, path.read_bytes())  # So that it can be done again.
    _put(path, kept_content(home, was) if was else None)


OWN_FILE = Handler(
    "own_files",
    run=_run,
    state=_state,
    is_done=_is_done,
    gates={"inside_home": _inside_home, "unchanged_since_proposed": _unchanged_since},
    undo=restore_file,
    undo_gate=_undo_gate,
)
USER_FILE = replace(OWN_FILE, effect="user_files")
