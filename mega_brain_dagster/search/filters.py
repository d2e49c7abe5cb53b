"""The filters that `ask`, `recall` and `brief` share."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from mega_brain_dagster.core.errors import UsageError
from mega_brain_dagster.core.text import fold, well_formed

Speakers = str | Sequence[str] | None
Day = str | date | int | None
Folder = str | os.PathLike[str] | None

_DAY = re.compile(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?)(?:[T ]\d\d?:.*)?)?)?")


@dataclass(frozen=True, slots=True)
class Filters:
    speakers: tuple[str, ...] = ()
    """Any of these."""
    folder: str | None = None
    """Folded, relative to the inbox, with forward slashes and none at its ends."""
    since: str | None = None
    """A year, a month or a day in ISO form. Both ends are inclusive."""
    until: str | None = None

    @classmethod
    def of(cls, speaker: Speakers = None, folder: object = None, since: Day = None, until: Day = None) -> "Filters":
        """From the arguments as a user gives them. Raises `UsageError`."""
        names = [speaker] if isinstance(speaker, str) else [] if speaker is None else speaker
        if not isinstance(names, Sequence) or not all(isinstance(name, str) for name in names):
            raise UsageError(f"speaker is {speaker!r}, but it must be a name or a list of names.")
        speakers = tuple(dict.fromkeys(well_formed(name) for name in names if name.strip()))
        filters = cls(speakers, _folder(folder), _day("since", since), _day("until", until))
        if filters.since and filters.until and filters.since[: len(filters.until)] > filters.until:
            raise UsageError(f"since ({filters.since}) is after until ({filters.until}). Swap them.")
        return filters

    @property
    def narrow_sources(self) -> bool:
        return bool(self.folder or self.since or self.until)

    def holds_path(self, path: str) -> bool:
        return not self.folder or f"{fold(path)}/".startswith(f"{self.folder}/")

    def holds_date(self, given: str | None) -> bool:
        """What has no date lies in no period."""
        if not (self.since or self.until):
            return True
        if not (day := _iso(given or "")):
            return False
        return day >= (self.since or "")[: len(day)] and day[: len(self.until or "")] <= (self.until or "")


def _folder(given: object) -> str | None:
    if given is None:
        return None
    if not (isinstance(given, str) or hasattr(given, "__fspath__")):
        raise UsageError(f"folder is {given!r}, but it must be a folder of the inbox, such as podcasts.")
    parts = fold(well_formed(str(given))).replace("\\", "/").split("/")
    return "/".join(part for part in parts if part not in ("", ".")) or None


def _day(name: str, given: Day) -> str | None:
    if given is None or given == "":
        return None
    if not (day := _iso(str(given).strip())):
        raise UsageError(f"{name} is {given!r}, but it must be a date, year first: 2024-03-31, 2024-03 or 2024.")
    return day


def _iso(text: str) -> str | None:
    if not (match := _DAY.fullmatch(text)):
        return None
    try:
        whole = date(*(int(part or 1) for part in match.groups())).isoformat()
    except ValueError:
        return None
    return whole[: 1 + 3 * (match.lastindex or 1)]
