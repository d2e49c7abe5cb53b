"""Seals, by which a change or damage to derived files is noticed, and folders that appear whole or not at all."""

import json
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path

import psutil

from mega_brain_dagster.core.files import aside, checksums

_SEAL = "checksums.json"


@dataclass(frozen=True, slots=True)
class Seal:
    """The checksums of some files, with the stamp that each had when it was read. Both go by relative path."""

    checksums: Mapping[str, int]
    stamps: Mapping[str, str]

    @classmethod
    def of(cls, folder: Path, files: Iterable[Path], earlier: "Seal | None" = None) -> "Seal":
        """Seal the files that exist. One whose stamp is still that of the `earlier` seal is not read again."""
        # A power cut can spoil a file and leave its times, so no stamp outlasts a reboot.
        booted, start, stamps = round(psutil.boot_time()), len(folder.parts), {}
        for path in files:
            with suppress(FileNotFoundError):
                # On Windows st_ctime is the time of creation, so only st_mtime tells of a write.
                stat = path.stat()
                stamp = f"{booted}:{stat.st_ino}:{stat.st_size}:{stat.st_mtime_ns}:{stat.st_ctime_ns}"
                stamps["/".join(path.parts[start:])] = stamp
        known = (
            {name: crc for name, crc in earlier.checksums.items() if earlier.stamps.get(name) == stamps.get(name)}
            if earlier
            else {}
        )
        found = known | checksums(folder, (folder / name for name in stamps if name not in known))
        return cls(found, {name: stamps[name] for name in found})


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
    """Store the seal of a folder's Parquet files in it."""
    (folder / _SEAL).write_text(json.dumps(asdict(Seal.of(folder, folder.glob("*.parquet")))))


def is_whole(folder: Path) -> bool:
    """Tell whether the folder holds exactly what was sealed. This is also why its files need no fsync."""
    try:
        sealed = Seal(**json.loads((folder / _SEAL).read_bytes()))
        return Seal.of(folder, folder.glob("*.parquet"), sealed).checksums == sealed.checksums
    except (OSError, ValueError, TypeError, AttributeError):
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
