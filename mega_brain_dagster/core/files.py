"""Writing files so that a kill at any moment leaves the old content or the new, never a part."""

import json
import os
import time
import uuid
import zlib
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeVar

from mega_brain_dagster.core.errors import MegaBrainError, require_format

DERIVED_FORMAT = 2
"""The one format version of all that a run can make again. Each kind of the user's own data has its own."""

_REPLACE_TRIES = 20
_T = TypeVar("_T")


def now() -> str:
    """Return the present time as it is stored: UTC, ISO 8601, to the second."""
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def aside(path: Path) -> Path:
    """Return a hidden, unused path beside `path`, under which its next content can be written."""
    path.parent.mkdir(parents=True, exist_ok=True)
    return path.with_name(f".{uuid.uuid4().hex}.partial")


def remove_drafts(folder: Path, *, below: bool = False) -> None:
    """Delete the files that killed writers left `aside`. The caller is the only one who writes here."""
    for draft in folder.glob(f"{'**/' if below else ''}.{'[0-9a-f]' * 32}.partial"):
        if draft.is_file():
            draft.unlink(missing_ok=True)


def replace(draft: Path, path: Path) -> None:
    """Put a finished file in its place, durably."""
    with draft.open("r+b") as file:
        os.fsync(file.fileno())
    rename(draft, path)
    sync_folder(path.parent)


def rename(draft: Path, path: Path) -> None:
    """Put a file in the place of another, waiting a little for whoever has that open."""
    for _ in range(_REPLACE_TRIES):
        try:
            draft.replace(path)
        except PermissionError:
            # Windows refuses while another program has the file open.
            time.sleep(0.1)
        else:
            return
    raise MegaBrainError(f"{path} cannot be replaced. Close the program that has it open, then run again.")


def sync_folder(folder: Path) -> None:
    """Make a new or renamed entry survive a power cut. Windows has no such call."""
    if os.name == "posix":
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def write_file(path: Path, content: str | bytes, *, durable: bool = True) -> bool:
    """Write the whole file, unless it already has this content. Returns whether it changed.

    Without `durable` there is no fsync, so a power cut may lose the change.
    """
    data = content.encode() if isinstance(content, str) else content
    if path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data:
        return False
    draft = aside(path)
    try:
        draft.write_bytes(data)
        (replace if durable else Path.replace)(draft, path)
    except OSError as error:
        # A user knows nothing of the draft, and an error in writing names no file at all.
        error.filename = str(path)
        raise
    finally:
        if draft.exists():
            draft.unlink()
    return True


def save_versioned(
    path: Path, version: int, content: Mapping[str, Any], *, indent: int | None = None, durable: bool = True
) -> bool:
    """Write a JSON object with its format version. Returns whether the file changed."""
    text = json.dumps({"version": version, **content}, indent=indent, ensure_ascii=False) + "\n"
    # A lone surrogate, as in an undecodable file name, becomes its JSON escape.
    return write_file(path, text.encode("utf-8", "backslashreplace"), durable=durable)


def load_versioned(
    path: Path, version: int, parse: Callable[[dict[str, Any]], _T], *, remedy: str | None = None, oldest: int = 0
) -> _T | None:
    """Read what `save_versioned` wrote. Returns None if the file is missing or damaged, and refuses a newer format.

    A file that cannot be rebuilt has a `remedy`, and damage to it is an error which names that.
    """
    try:
        content = json.loads(path.read_bytes())
        require_format(path, found := content.pop("version"), version)
        return parse(content) if found >= oldest else None
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        if remedy:
            raise MegaBrainError(f"{path} is damaged ({error}), and was left as it is. {remedy}") from None
        return None


def save_derived(path: Path, content: Mapping[str, Any], *, durable: bool = True) -> bool:
    """Write a JSON object that a run can make again. Returns whether the file changed."""
    return save_versioned(path, DERIVED_FORMAT, content, durable=durable)


def load_derived(path: Path, parse: Callable[[dict[str, Any]], _T]) -> _T | None:
    """Read what `save_derived` wrote. Returns None if it is missing, damaged or older, and refuses a newer format."""
    return load_versioned(path, DERIVED_FORMAT, parse, oldest=DERIVED_FORMAT)


def checksums(folder: Path, files: Iterable[Path]) -> dict[str, int]:
    """Return the CRC-32 of each of these files that exists, by its path relative to `folder`."""
    found = {}
    for path in sorted(files):
        with suppress(FileNotFoundError, IsADirectoryError), path.open("rb") as file:
            checksum = 0
            while block := file.read(1 << 20):
                checksum = zlib.crc32(block, checksum)
            found[path.relative_to(folder).as_posix()] = checksum
    return found


def append_lines(path: Path, *records: Mapping[str, Any]) -> None:
    """Add JSON lines to a log. A last line that a kill left torn is ended first, so it spoils no other."""
    if not records:
        return
    data = "".join(json.dumps(record, ensure_ascii=False, default=str) + "\n" for record in records)
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a+b") as file:
        if file.tell():
            file.seek(-1, os.SEEK_END)
            data = data if file.read(1) == b"\n" else "\n" + data
        file.write(data.encode("utf-8", "backslashreplace"))


def read_lines(path: Path) -> list[dict[str, Any]]:
    """Read the records of a log that `append_lines` wrote, passing over lines that a kill left torn."""
    records = []
    for line in path.read_bytes().splitlines() if path.is_file() else ():
        try:
            record = json.loads(line)
        except ValueError:
            continue
        if isinstance(record, dict):
            records.append(record)
    return records
