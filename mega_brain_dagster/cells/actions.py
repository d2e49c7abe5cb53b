"""What a cell proposes, and the handler that carries it out."""

import json
import zlib
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from mega_brain_dagster.core.files import write_file
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.text import digest

Json = Mapping[str, Any]

Effect = Literal["own_files", "user_files", "command"]
"""What an action touches. The last two always need a person's approval."""


@dataclass(frozen=True)
class Action:
    """Something that a cell proposes to do. It is plain data, so it can wait in the log for a later process."""

    cell: str
    """Its key in `cells.yaml`."""
    kind: str
    """Its handler's key in `curation.handlers.HANDLERS`."""
    key: str
    """What it is about. A veto stops every action of the cell that has this key."""
    summary: str
    """In the imperative, for people: "Move a.txt to people/ana/"."""
    params: Json = field(default_factory=dict)
    """All that the handler needs, as JSON with lists and no tuples. An approval covers exactly these."""
    reason: str = ""
    policy_version: str | None = None
    sources: Mapping[str, str | None] = field(default_factory=dict)
    """The ids of the sources behind it, each with its declared date."""
    exact_evidence: Json = field(default_factory=dict)
    fuzzy_evidence: Json = field(default_factory=dict)
    """What rests on similarity or confidence. Outcomes are grouped by its `score`, from 0 to 1."""
    payload: bytes | None = field(default=None, repr=False)
    """Content too large for a log line. It is kept beside the log while the action waits."""

    @cached_property
    def raw_payload_hash(self) -> str:
        """Return a hash of all that the action would do: its cell, kind, key, parameters and payload."""
        payload = [] if self.payload is None else [self.payload]
        return digest(self.cell, self.kind, self.key, json.dumps(self.params, sort_keys=True), *payload)

    @property
    def id(self) -> str:
        """Return the action's id, a short hash. Its first letter keeps it apart from the journal's numbers."""
        return f"a{self.raw_payload_hash[:9]}"


Gate = Callable[[Home, Action], str | None]
"""Gives the reason why the action must not run, or None. It changes nothing."""


@dataclass(frozen=True, slots=True)
class Handler:
    """The code that checks, carries out and undoes one kind of action."""

    effect: Effect
    run: Callable[[Home, Action], Json | None]
    """Returns what the log should keep. Raises `MegaBrainError` or `OSError` to fail."""
    state: Callable[[Home, Action], Json] = lambda _home, _action: {}
    """What the action changes, as it is now. The log keeps it from before and after."""
    is_done: Callable[[Home, Action], bool] = lambda _home, _action: False
    """Whether running it would change nothing."""
    gates: Mapping[str, Gate] = field(default_factory=dict)
    """By the names in the cell's `evaluation_gates`."""
    undo: Callable[[Home, Action], None] | None = None
    """None where it cannot be taken back."""
    undo_gate: Gate = lambda _home, _action: None
    only_asked: bool = False
    """It runs only where a person asks for it or approves it, at any level."""
    input_fault: Callable[[Home], str | None] = lambda _home: None
    """What is wrong with the inputs that it reads outside the registry."""


Handlers = Mapping[str, Handler]
"""By the kind of action."""


def file_action(home: Home, action: Action, path: Path, content: str | None) -> Action:
    """Return the action with all that it needs to give `path` this content, or to delete the file for None."""
    payload = None if content is None else content.encode()
    becomes = None if payload is None else digest(payload)
    params = {"path": home.relative(path), "was": _digest_of(path), "becomes": becomes}
    return replace(action, params=params, payload=payload)


def keep_content(home: Home, content: bytes) -> None:
    """Store a file's content in `logs/contents` under its digest, for a later approval or undo."""
    write_file(_folder(home) / digest(content), zlib.compress(content))


def kept_content(home: Home, key: str) -> bytes | None:
    """Return the stored content with this digest, or None if it is gone or damaged."""
    try:
        content = zlib.decompress((_folder(home) / key).read_bytes())
    except (OSError, zlib.error):
        return None
    return content if digest(content) == key else None


def drop_contents(home: Home, *, keep: Collection[str]) -> None:
    """Delete each stored content whose digest is not in `keep`."""
    for path in _folder(home).glob("*"):
        if path.name not in keep:
            path.unlink()


def _folder(home: Home) -> Path:
    return home.logs / "contents"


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
    """Undo a file action: give the file its earlier content, or delete it if it had none."""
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
