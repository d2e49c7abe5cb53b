"""The folder that an export goes to. Its manifest tells our files from anyone else's."""

import shutil
from collections.abc import Mapping
from pathlib import Path

from mega_brain_dagster.core.errors import MegaBrainError, UsageError
from mega_brain_dagster.core.files import aside, load_versioned, replace, save_versioned
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import GENERATED_MARK, Layer
from mega_brain_dagster.core.text import count_of, digest

MANIFEST = "mega-brain-export.json"
_FORMAT_VERSION = 1
_SHOWN = 3
_LITTER = (".DS_Store", "Thumbs.db", "desktop.ini")


def earlier_export(home: Home, folder: Path) -> dict[str, str]:
    """The files of the export in the folder, with their hashes. Raises where it holds anything else."""
    own = (home.inbox, home.evidence, home.agents, home.dossiers, home.config, home.tasks, home.memory, home.logs)
    if home.root.is_relative_to(folder) or any(folder.is_relative_to(place.resolve()) for place in own):
        raise UsageError(f"{folder} is one of the home's own folders, or holds them. Give a new folder.")
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder} is a file. Give a new or empty folder.")
    listed, present = _listed(folder), _files(folder)
    if foreign := [name for name, hashed in present.items() if hashed not in listed.get(name, ())]:
        raise MegaBrainError(
            f"{folder} holds {count_of(len(foreign), 'file')} that no export wrote, or that changed since: "
            f"{', '.join(foreign[:_SHOWN])}{', ...' if len(foreign) > _SHOWN else ''}. "
            "Nothing was changed. Move that away, or give a new folder."
        )
    return present


def hand_over(home: Home, draft: Path, folder: Path, layer: Layer, policy_version: str) -> None:
    """Replace the earlier export with the draft. After a kill, the next export knows the files of both."""
    old, new = earlier_export(home, folder), _files(draft)
    if (folder / ".git").exists() and layer == "L3":
        raise UsageError(f"{folder} is a git repository, and this export is private. Give another folder.")
    both = {name: [side[name] for side in (old, new) if name in side] for name in old.keys() | new.keys()}
    _write_manifest(folder, both, None, policy_version)
    for name in sorted(old.keys() - new.keys(), reverse=True):
        (folder / name).unlink()
        for parent in list(Path(name).parents)[:-1]:
            if not any((folder / parent).iterdir()):
                (folder / parent).rmdir()
    for name in (name for name, hashed in new.items() if old.get(name) != hashed):
        replace(Path(shutil.copyfile(draft / name, aside(folder / name))), folder / name)
    for leftover in folder.rglob(".*.partial"):
        leftover.unlink()
    _write_manifest(folder, {name: [hashed] for name, hashed in new.items()}, layer, policy_version)


def _files(folder: Path) -> dict[str, str]:
    """The files in the folder with their hashes, without `.git`. A link is never ours, and is not followed."""
    paths = (path for top in folder.glob("*") if top.name != ".git" for path in (top, *top.rglob("*")))
    return {
        path.relative_to(folder).as_posix(): digest(path.read_bytes()) if _is_plain(path) else "not a file"
        for path in sorted(paths)
        if (path.is_symlink() or not path.is_dir())
        and not (path == folder / MANIFEST or path.name in _LITTER or path.match(".*.partial"))
    }


def _is_plain(path: Path) -> bool:
    return path.is_file() and not path.is_symlink()


def _listed(folder: Path) -> dict[str, list[str]]:
    path = folder / MANIFEST
    files = load_versioned(path, _FORMAT_VERSION, lambda content: {k: list(v) for k, v in content["files"].items()})
    if files is None and path.exists():
        raise MegaBrainError(f"{path} is damaged. Delete the folder, or give a new one.")
    return files or {}


def _write_manifest(folder: Path, files: Mapping[str, list[str]], layer: Layer | None, policy_version: str) -> None:
    """An unfinished export has no layer."""
    facts = {"mark": GENERATED_MARK, "layer": layer, "policy_version": policy_version}
    save_versioned(folder / MANIFEST, _FORMAT_VERSION, facts | {"files": dict(sorted(files.items()))}, indent=2)
