"""The cell that files loose inbox files by person or theme. Folders that the user made are left as they are."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath

from mega_brain_dagster.cells.actions import Action, Handler, Json
from mega_brain_dagster.core.database import Row
from mega_brain_dagster.core.files import sync_folder
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import LAYERS
from mega_brain_dagster.core.text import digest
from mega_brain_dagster.registry.database import open_registry
from mega_brain_dagster.registry.layers import LayerRules
from mega_brain_dagster.registry.policy import load_policy
from mega_brain_dagster.sources.inbox import side_file_of
from mega_brain_dagster.sources.recordings import hash_recording, is_recording, recordings_by_path

ORGANIZER = "inbox_organizer"
_FOLDERS = {"person": "people", "theme": "themes"}
_FEWEST_THEME_CHUNKS = 2

# A person who says most of what the host does not, else a theme that most of the themed chunks are about.
_SUBJECTS = """
    WITH spoken AS (
        SELECT s.path, 'person' AS entity_type, c.person AS canonical,
            sum(c.word_count) / sum(sum(c.word_count)) OVER (PARTITION BY s.path) AS share
        FROM chunks c JOIN sources s USING (source_id) WHERE c.speaker_part IS DISTINCT FROM 'host'
        GROUP BY s.path, c.person
    ),
    themed AS (SELECT path, theme, chunk_id FROM theme_assignments JOIN sources USING (source_id)),
    covered AS (
        SELECT path, 'theme', theme, count(DISTINCT chunk_id) / any_value(total)
        FROM themed JOIN (SELECT path, count(DISTINCT chunk_id) AS total FROM themed GROUP BY ALL) USING (path)
        GROUP BY path, theme HAVING count(DISTINCT chunk_id) >= ?
    ),
    files AS (
        SELECT path, max(layer) AS layer, list([source_id, date] ORDER BY source_id) AS sources
        FROM sources WHERE status = 'indexed' GROUP BY path
    )
    SELECT files.*, entity_type, canonical, slug, share
    FROM (FROM spoken UNION ALL FROM covered) JOIN entities USING (entity_type, canonical) JOIN files USING (path)
    WHERE share > 0.5
    QUALIFY row_number() OVER (PARTITION BY path ORDER BY entity_type, share DESC, canonical) = 1
    ORDER BY path
"""

_Move = tuple[Path, Path]


def propose_moves(home: Home) -> list[Action]:
    """Return an action for each loose file that has a clear subject. It moves the files that belong to it too."""
    policy = load_policy(home)
    subjects: dict[str, Row] = {}
    # The team's build names the folders of the team's files, so that no private name reaches a shared path.
    for private in (False, True):
        with open_registry(home, private=private) as registry:
            rows = registry.rows(_SUBJECTS, [_FEWEST_THEME_CHUNKS])
            subjects |= {row["path"]: row for row in rows if (row["layer"] == "L3") == private}
            paths = registry.column("SELECT DISTINCT path FROM sources ORDER BY path")
    loose = [path for path in paths if _is_loose(path, policy.layers) and (home.inbox / path).is_file()]
    return [
        _action(home, subjects[main], group, policy.version)
        for group in _groups(home, loose)
        if (main := next((path for path in group if path in subjects), None))
    ]


def _is_loose(path: str, layers: LayerRules) -> bool:
    """Return whether a file lies directly in the inbox, or directly in a top folder that sets a layer."""
    *folders, _ = path.split("/")
    return not folders or (len(folders) == 1 and _layers(layers, f"{folders[0]}/file") != _layers(layers, "file"))


def _layers(rules: LayerRules, path: str) -> list[str]:
    """Return the layer that a file at this path would have, for each layer that it could declare."""
    return [rules.layer_of(path, declared) for declared in (None, *LAYERS)]


def _groups(home: Home, paths: Sequence[str]) -> Iterator[list[str]]:
    """Group the files that share a side file or a recording. They move together, so that none loses it."""
    groups: defaultdict[str, set[str]] = defaultdict(set)
    recordings = recordings_by_path(paths)
    for path in paths:
        side = side_file_of(home.inbox / path)
        key = side.relative_to(home.inbox).as_posix() if side else recordings.get(path, path)
        groups[key] |= {path, key}
    for key, group in groups.items():
        yield sorted(group, key=lambda path: (path == key, path))


def _action(home: Home, subject: Row, group: Sequence[str], policy_version: str) -> Action:
    path = subject["path"]
    folder = PurePosixPath(path).parent / _FOLDERS[subject["entity_type"]] / subject["slug"]
    moves = [[name, str(folder / PurePosixPath(name).name)] for name in group]
    others = ", ".join(PurePosixPath(name).name for name in group if name != path)
    name, share = subject["canonical"], f"{subject['share']:.0%}"
    by_person = subject["entity_type"] == "person"
    return Action(
        ORGANIZER,
        "move_file",
        key=path,
        summary=f"Move {path} to {folder}/" + (f", with {others}" if others else ""),
        params={"path": path, "content": _content(home.inbox / path), "moves": moves},
        reason=f"{name} says {share} of it, a host aside."
        if by_person
        else f"{share} of its themed chunks are on {name}.",
        policy_version=policy_version,
        sources=dict(subject["sources"]),
        exact_evidence={"entity_type": subject["entity_type"], "subject": name},
        fuzzy_evidence={"score": round(subject["share"], 4)},
    )


def _content(file: Path) -> str:
    return hash_recording(file) if is_recording(file.name) else digest(file.read_bytes())


def _moves(home: Home, action: Action, *, back: bool = False) -> list[_Move]:
    pairs = [(home.inbox / source, home.inbox / target) for source, target in action.params["moves"]]
    return [(target, source) for source, target in pairs] if back else pairs


def _state(home: Home, action: Action) -> Json:
    return {"files": [home.relative(path) for move in _moves(home, action) for path in move if os.path.lexists(path)]}


def _is_done(home: Home, action: Action) -> bool:
    return all(target.is_file() and not os.path.lexists(source) for source, target in _moves(home, action))


def _inside_inbox(home: Home, action: Action) -> str | None:
    inbox = home.inbox.resolve()
    for name in (name for move in action.params["moves"] for name in move):
        if (path := (inbox / name).resolve()) != inbox / name or not path.is_relative_to(inbox):
            return f"{name} goes through a link, or leaves the inbox."
    return None


def _same_layer(home: Home, action: Action) -> str | None:
    rules = load_policy(home).layers
    for source, target in action.params["moves"]:
        if _layers(rules, source) != _layers(rules, target):
            return f"The layer rules treat {source} and {target} differently."
    return None


def _blocked(home: Home, moves: Sequence[_Move]) -> str | None:
    """Say why a move cannot be made, or return None. One that was cut short may have left a file under both names."""
    for source, target in moves:
        if not source.exists():
            if not target.exists():
                return f"{home.relative(source)} is gone."
        elif os.path.lexists(target) and not (target.exists() and source.samefile(target)):
            return f"{home.relative(target)} is already there, and is never overwritten."
    return None


def _unchanged_since(home: Home, action: Action) -> str | None:
    path = home.inbox / action.params["path"]
    if path.is_file() and _content(path) != action.params["content"]:
        return f"{home.relative(path)} has changed since this was proposed."
    return None


def _carry(moves: Sequence[_Move]) -> None:
    """Move all of the files, or none."""
    carried: list[_Move] = []
    try:
        for source, target in moves:
            if source.exists():
                _move(source, target)
                carried.append((source, target))
    except OSError:
        for source, target in carried:
            _move(target, source)
        raise


def _move(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        # Unlike a rename, a link fails where the target has appeared meanwhile.
        os.link(source, target)
    except FileExistsError:
        if not source.samefile(target):
            raise
    except OSError:
        source.rename(target)  # This file system has no hard links.
    sync_folder(target.parent)
    source.unlink(missing_ok=True)


def _undo(home: Home, action: Action) -> None:
    moves = _moves(home, action, back=True)
    _carry(moves)
    with suppress(OSError):  # A folder that holds anything else stays.
        for folder in moves[0][0].parents[:2]:
            folder.rmdir()


def _undo_gate(home: Home, action: Action) -> str | None:
    return _inside_inbox(home, action) or _same_layer(home, action) or _blocked(home, _moves(home, action, back=True))


HANDLERS = {
    "move_file": Handler(
        "user_files",
        run=lambda home, action: _carry(_moves(home, action)),
        state=_state,
        is_done=_is_done,
        gates={
            "inside_inbox": _inside_inbox,
            "same_layer": _same_layer,
            "never_overwrites": lambda home, action: _blocked(home, _moves(home, action)),
            "unchanged_since_proposed": _unchanged_since,
        },
        undo=_undo,
        undo_gate=_undo_gate,
    )
}
