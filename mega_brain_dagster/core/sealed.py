"""Folders of Parquet tables that appear whole or not at all, and whose damage is noticed."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from mega_brain_dagster.core.files import aside, checksums

_SEAL = "checksums.json"


@contextmanager
def sealing(folder: Path) -> Iterator[Path]:
    """Give a draft folder to fill. On success it takes the place of `folder`."""
    draft = aside(folder)
    draft.mkdir()
    try:
        yield draft
        seal(draft)
        shutil.rmtree(folder, ignore_errors=True)
        draft.rename(folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def seal(folder: Path) -> None:
    (folder / _SEAL).write_text(json.dumps(checksums(folder, folder.glob("*.parquet"))))


def is_whole(folder: Path) -> bool:
    """Whether the folder holds exactly what was sealed. This is also why its files need no fsync."""
    try:
        return bool(json.loads((folder / _SEAL).read_bytes()) == checksums(folder, folder.glob("*.parquet")))
    except (OSError, ValueError):
        return False


def remove_others(parent: Path, keep: set[str]) -> None:
    """Delete each entry of a derived folder that is not named in `keep`, drafts of killed runs included."""
    for entry in parent.iterdir() if parent.is_dir() else ():
        if entry.name in keep:
            continue
        if entry.is_dir():
            shutil.rmtree(entry, ignore_errors=True)
        else:
            entry.unlink(missing_ok=True)
