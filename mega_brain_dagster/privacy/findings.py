"""What an audit finds, and the cache of it. A finding names a file and a line, and never what stands there."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mega_brain_dagster.core.errors import NewerFormatError
from mega_brain_dagster.core.files import load_versioned, save_versioned
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.text import digest
from mega_brain_dagster.registry.integrity import CheckResult


@dataclass(frozen=True, slots=True)
class Finding:
    path: str
    """Relative to the home where it lies inside it. Empty where the finding is about no file."""
    line: int | None
    fault: str
    remedy: str
    keys: tuple[str, ...] = ()
    """Hashes of the text that was found, which a waiver lists. Without any, it cannot be waived."""

    @property
    def id(self) -> str | None:
        return f"w{digest(*self.keys)[:7]}" if self.keys else None

    @property
    def is_outside_home(self) -> bool:
        return Path(self.path).is_absolute()

    def __str__(self) -> str:
        waiving = f" If it is harmless: `mega-brain check --waive {self.id}`." if self.id else ""
        place = f"{place_of(self.path, self.line)}: " if self.path else ""
        return f"{place}{self.fault} {self.remedy}{waiving}"


@dataclass(frozen=True, slots=True)
class AuditResult(CheckResult):
    """`blocking` means a leak in the home, which fails the job after the registry is published."""

    details: Sequence[Finding] = ()


class DoesNotApply(Exception):
    """An audit has nothing to look at. The message says why."""


def place_of(path: str, line: int | None) -> str:
    return f"{path}, line {line}" if line else path


def cached(home: Home, name: str, key: str) -> Any:
    """What an audit stored under this key, which hashes all that it depends on, the code included. Else None."""
    with suppress(OSError, NewerFormatError):
        return load_versioned(_file(home, name), 1, lambda stored: stored["value"] if stored["key"] == key else None)
    return None


def keep(home: Home, name: str, key: str, value: object) -> None:
    """Store a result for `cached`. An audit creates no home, and works in one that cannot be written to."""
    if home.evidence.is_dir():
        with suppress(OSError):
            save_versioned(_file(home, name), 1, {"key": key, "value": value})


def _file(home: Home, name: str) -> Path:
    return home.evidence / "audits" / f"{name}.json"
