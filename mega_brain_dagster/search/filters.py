"""The filters that `ask`, `recall` and `brief` share, and the lookup of speakers by name."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from rapidfuzz import fuzz, process

from mega_brain_dagster.core.errors import UsageError
from mega_brain_dagster.core.text import bare_words, fold, well_formed, words
from mega_brain_dagster.language import LANGUAGES, stopwords

Speakers = str | Sequence[str] | None
Day = str | date | int | None
Folder = str | os.PathLike[str] | None

_DAY = re.compile(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?)(?:[T ]\d\d?:.*)?)?)?")


@dataclass(frozen=True, slots=True)
class Filters:
    """What a search is narrowed to: speakers, a folder and a period."""

    speakers: tuple[str, ...] = ()
    """Any of these."""
    folder: str | None = None
    """Folded, relative to the inbox, with forward slashes and none at its ends."""
    since: str | None = None
    """A year, a month or a day in ISO form. Both ends are inclusive."""
    until: str | None = None

    @classmethod
    def of(cls, speaker: Speakers = None, folder: object = None, since: Day = None, until: Day = None) -> "Filters":
        """Check and normalize the filters as a user gives them. Raises `UsageError`."""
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
        """Return whether a folder or a period is set."""
        return bool(self.folder or self.since or self.until)

    @property
    def names(self) -> list[str]:
        """Return the names of the filters that are set."""
        given = {"speaker": self.speakers, "folder": self.folder, "since": self.since, "until": self.until}
        return [name for name, value in given.items() if value]

    def holds_path(self, path: str) -> bool:
        """Return whether a source's path lies in the folder, if one is set."""
        return not self.folder or f"{fold(path)}/".startswith(f"{self.folder}/")

    def holds_date(self, given: str | None) -> bool:
        """Return whether a date lies in the period, if one is set. A missing date lies in none."""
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


_LONGEST_NAME = 5
_TYPING_SLIP = 92
_SUGGESTION = 70


class SpeakerNames:
    """A lookup of speakers by full, first or last name. `aliases` gives the other names of each person."""

    def __init__(self, speakers: Mapping[str, bool], aliases: Mapping[str, Sequence[str]]) -> None:
        """Take each speaker's name, with whether they host any source."""
        self._speakers = speakers
        self._full = {bare_words(name): one for one in speakers for name in (*aliases.get(one, ()), one)}
        self._short: defaultdict[str, list[str]] = defaultdict(list)
        for speaker in speakers:
            parts = bare_words(speaker).split()
            for part in dict.fromkeys(parts[:1] + parts[-1:] if speaker in aliases else ()):
                self._short[part].append(speaker)
        self._people = [name for name, speaker in self._full.items() if " " in name and speaker in aliases]

    def meant_by(self, name: str) -> list[str]:
        """Return the speaker of this name, and each one who has it as a first or last name.

        Some sources call their host by first name alone. The full name means those too, unless two hosts share it.
        """
        bare = bare_words(name)
        exact = [speaker for speaker in self._speakers if fold(speaker) == fold(name)]
        found = [*(exact or ([self._full[bare]] if bare in self._full else [])), *self._short.get(bare, [])]
        first = bare.partition(" ")[0]
        hosts = [one for one, is_host in self._speakers.items() if is_host and words(one)[:1] == [first]]
        if found and found == [host for host in hosts if " " in host]:
            found += hosts
        return list(dict.fromkeys(found))

    def nearest(self, name: str) -> str | None:
        """Return the speaker whose name is most like this one, or None if none is close."""
        names = {short: bearers[0] for short, bearers in self._short.items()} | self._full
        found = process.extractOne(bare_words(name), list(names), scorer=fuzz.ratio, score_cutoff=_SUGGESTION)
        return found and names[found[0]]

    def named_in(self, typed: Sequence[str]) -> Iterator[tuple[str, int, int]]:
        """Yield each speaker whom these words name, with the half-open range of the name."""
        at = 0
        while at < len(typed):
            ends = range(min(at + _LONGEST_NAME, len(typed)), at, -1)
            found = next(((one, end) for end in ends if (one := self._person(typed, at, end))), None)
            if found:
                yield found[0], at, found[1]
            at = found[1] if found else at + 1

    def _person(self, typed: Sequence[str], start: int, end: int) -> str | None:
        name, capitalised = bare_words(" ".join(typed[start:end])), all(word.istitle() for word in typed[start:end])
        if end - start == 1:
            # "Ana Lima" is not the one speaker who is called Ana.
            beside = [*typed[max(start - 1, 1) : start], *typed[end : end + 1]]
            alone = capitalised and start and not any(word.istitle() and len(word) > 1 for word in beside)
            is_word = any(name in stopwords(language) for language in LANGUAGES)
            bearers = self._short.get(name, ())
            return bearers[0] if alone and len(bearers) == 1 and not is_word else None
        if name in self._people:
            return self._full[name]
        close = capitalised and process.extractOne(name, self._people, scorer=fuzz.ratio, score_cutoff=_TYPING_SLIP)
        # Gabriel is not Gabriela.
        return self._full[close[0]] if close and close[0].split()[0] == name.split()[0] else None
