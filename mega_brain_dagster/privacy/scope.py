"""What the audits share: findings, caches of clean files, the git repository, and the sources with their layers."""

import os
import shlex
import shutil
import subprocess
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from mega_brain_dagster.core.decoding import decode
from mega_brain_dagster.core.errors import MegaBrainError, NewerFormatError
from mega_brain_dagster.core.files import load_versioned, save_versioned
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import Layer
from mega_brain_dagster.core.text import digest
from mega_brain_dagster.evidence.manifest import load_listing
from mega_brain_dagster.registry.database import Registry
from mega_brain_dagster.registry.integrity import CheckResult
from mega_brain_dagster.registry.journal import in_force, read_journal
from mega_brain_dagster.registry.layers import LayerRules
from mega_brain_dagster.registry.policy import load_layer_rules


@dataclass(frozen=True, slots=True)
class Finding:
    """One fault that an audit found. It names a file and a line, and never what stands there."""

    path: str
    """Relative to the home where it lies inside it. Empty where the finding is about no file."""
    line: int | None
    fault: str
    remedy: str
    keys: tuple[str, ...] = ()
    """Hashes of the text that was found, which a waiver lists. Without any, it cannot be waived."""

    @property
    def id(self) -> str | None:
        """The id by which it is waived, or None if it cannot be."""
        return f"w{digest(*self.keys)[:7]}" if self.keys else None

    @property
    def is_outside_home(self) -> bool:
        """Whether its file lies outside the home."""
        return Path(self.path).is_absolute()

    def __str__(self) -> str:
        waiving = f" If it is harmless: `mega-brain check --waive {self.id}`." if self.id else ""
        place = f"{place_of(self.path, self.line)}: " if self.path else ""
        return f"{place}{self.fault} {self.remedy}{waiving}"


@dataclass(frozen=True, slots=True)
class AuditResult(CheckResult):
    """The result of one audit. If it is `blocking`, a finding fails the run after the registry is published."""

    details: Sequence[Finding] = ()


class DoesNotApply(Exception):
    """An audit has nothing to look at. The message says why."""


def place_of(path: str, line: int | None) -> str:
    """Return a path with its line number, if there is one, as messages give it."""
    return f"{path}, line {line}" if line else path


def cached(home: Home, name: str, key: str) -> Any:
    """Return what an audit stored under this key, or None. The key must hash all that the value depends on."""
    with suppress(OSError, NewerFormatError):
        return load_versioned(_file(home, name), 1, lambda stored: stored["value"] if stored["key"] == key else None)
    return None


def keep(home: Home, name: str, key: str, value: object) -> None:
    """Store a result for `cached`. An audit creates no home, and works in one that cannot be written to."""
    if home.evidence.is_dir():
        with suppress(OSError):
            save_versioned(_file(home, name), 1, {"key": key, "value": value}, durable=False)


class CleanFiles:
    """The files in which an audit found nothing, by their stamps, so that it reads only those that changed since.

    A file may be clean only because a shared source has the same words. Such sources are kept as witnesses, and all
    files are read again once one of them is no longer among the `shared` keys.
    """

    def __init__(self, home: Home, name: str, version: str, shared: Collection[int]) -> None:
        self._home, self._name, self._version = home, name, version
        stored = cached(home, name, version)
        holds = stored and set(stored["witnesses"]).issubset(shared)
        self._clean: dict[str, str] = stored["files"] if holds else {}
        self.witnesses: set[int] = set(stored["witnesses"] if holds else ())
        self._stamps: dict[str, str] = {}

    def changed(self, paths: Iterable[Path]) -> dict[str, str]:
        """Return the text of each file that is not known to be clean, by its path as findings give it."""
        texts = {}
        for path in paths:
            with suppress(FileNotFoundError):
                status, place = path.stat(), self._home.relative(path)
                self._stamps[place] = f"{status.st_ino}:{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"
                if self._clean.get(place) != self._stamps[place]:
                    texts[place] = text_of(path)
        return texts

    def keep(self, faulty: Collection[str], witnesses: Iterable[int]) -> None:
        """Store as clean all files that were given to `changed`, except the faulty ones."""
        files = {place: stamp for place, stamp in self._stamps.items() if place not in faulty}
        if files != self._clean:
            value = {"files": files, "witnesses": sorted(self.witnesses.union(witnesses))}
            keep(self._home, self._name, self._version, value)


def _file(home: Home, name: str) -> Path:
    """Return the file in which an audit keeps its cache."""
    return home.evidence / "audits" / f"{name}.json"


_T = TypeVar("_T")
_LARGEST_FILE = 32 << 20
# Without these, git may start a repository's own monitor, take the index's lock, or fetch missing objects.
_GIT = ("git", "-c", "core.fsmonitor=false")
_QUIET = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "LC_ALL": "C"}


class Repository:
    """The git repository around a home, with paths relative to `root`. Raises `DoesNotApply` if there is none."""

    def __init__(self, home: Home) -> None:
        self.home = home
        found = (folder for folder in (home.root, *home.root.parents) if (folder / ".git").exists())
        if not (root := next(found, None)):
            raise DoesNotApply("The home is not in a git repository.")
        if not shutil.which("git"):
            raise DoesNotApply("git is not installed.")
        self.root = root
        self.prefix = "" if root == home.root else f"{home.root.relative_to(root).as_posix()}/"
        """What the path of a file in the home begins with."""

    @cached_property
    def tracked(self) -> Mapping[str, str]:
        """The blob id of each file in the index. Links and submodules hold no text, and are left out."""
        entries = (entry.partition("\t") for entry in self._list("--stage") if entry.startswith("100"))
        return {path: facts[7:-2] for facts, _, path in entries}

    def not_ignored(self, *patterns: str) -> list[str]:
        """List the untracked files that `git add` would take, in the home or matching these patterns."""
        return self._list("--others", "--exclude-standard", "--", f":(literal){self.prefix or '.'}", *patterns)

    def shown(self, path: str) -> str:
        """Return a path of the repository as findings give it: relative to the home, or else absolute."""
        return self.home.relative(self.root / path)

    def scan(
        self, name: str, version: str, find: Callable[[str], list[_T]], skip: Callable[[str], bool] | None = None
    ) -> Iterator[tuple[str, list[_T]]]:
        """Yield each tracked file in which `find` finds something, as it is staged or as it was edited since.

        A blob in which it found nothing is not read again under the same `version`.
        """
        tracked = {path: blob for path, blob in self.tracked.items() if not skip(path)} if skip else self.tracked
        blobs, clean = set(tracked.values()), set((cached(self.home, name, version) or "").split())
        found = {blob: hits for blob, text in self._texts(blobs - clean) if (hits := find(text))}
        if blobs - found.keys() != clean:
            keep(self.home, name, version, " ".join(sorted(blobs - found.keys())))
        edited = {path: find(text_of(self.root / path)) for path in self._modified if path in tracked}
        for path, blob in tracked.items() if found or edited else ():
            if hits := edited.get(path) or found.get(blob, []):
                yield path, hits

    @cached_property
    def _modified(self) -> list[str]:
        """The tracked files that were edited since they were staged."""
        return self._list("--modified")

    def _list(self, *options: str) -> list[str]:
        """Run `git ls-files` with these options, and return its entries."""
        command = [*_GIT, "ls-files", "-z", *options]
        done = subprocess.run(command, cwd=self.root, env=_environment(), capture_output=True, check=False)
        if done.returncode:
            cause = next(iter(done.stderr.decode(errors="replace").splitlines()), "no reason given")
            trust = shlex.join(["git", "config", "--global", "--add", "safe.directory", str(self.root)])
            remedy = f" Another user owns it. If you trust them, run `{trust}`." if "dubious ownership" in cause else ""
            raise MegaBrainError(f"git cannot read the repository at {self.root} ({cause}).{remedy}")
        return os.fsdecode(done.stdout).split("\0")[:-1]

    def _texts(self, blobs: set[str]) -> Iterator[tuple[str, str]]:
        """Yield the id and the text of each of these blobs. Huge and missing ones are left out."""
        if not blobs:
            return
        command, pipe = [*_GIT, "cat-file", "--batch"], subprocess.PIPE
        with subprocess.Popen(command, cwd=self.root, env=_environment(), stdin=pipe, stdout=pipe) as git:
            assert git.stdin and git.stdout
            for blob in sorted(blobs):
                git.stdin.write(f"{blob}\n".encode())
                git.stdin.flush()
                size = git.stdout.readline().rpartition(b" ")[2].strip()
                if not size.isdigit():
                    continue  # A partial clone lacks it.
                left = int(size) + 1
                while left > 0 and (data := git.stdout.read(min(left, _LARGEST_FILE + 1))):
                    left -= len(data)
                if int(size) <= _LARGEST_FILE:
                    yield blob, _decoded(data[:-1])


def text_of(path: Path) -> str:
    """Read a file as text. Return an empty string if it is gone, huge or not text."""
    with suppress(FileNotFoundError, NotADirectoryError):
        if path.is_file() and path.stat().st_size <= _LARGEST_FILE:
            return _decoded(path.read_bytes())
    return ""


def _decoded(data: bytes) -> str:
    """Decode bytes as text, or return an empty string if they are none."""
    try:
        return decode(data)
    except UnicodeError:
        return ""


def _environment() -> dict[str, str]:
    """Return the environment for git, without the variables that point at another repository inside a hook."""
    elsewhere = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
    return {name: value for name, value in os.environ.items() if name not in elsewhere} | _QUIET


DERIVED = ("registry.duckdb", "journal.jsonl", "DECISIONS-LOG.md", "logs/", "evidence/")
"""What holds or names everything in the inbox, relative to the home."""
MEMORY = "memory/"
UNNAMED = "a private inbox file"
WAIVE = "waive"
"""The kind of journal entry that accepts the findings with its `keys`."""


class LayeredSource(NamedTuple):
    """A source of the whole registry, with its layer under the present rules."""

    path: str
    layer: Layer
    title: str
    key: int | None
    """Of its evidence; None for a file that was not read."""


@dataclass(frozen=True)
class Scope:
    """What the audits of one home look at. Each part is worked out when the first audit asks for it."""

    home: Home
    registry: Registry | None
    """The whole (L3) registry, or None where nothing is published."""
    names_private: bool = False
    """Whether a finding may name a private file."""

    def place(self, path: str, line: int | None = None) -> tuple[str, int | None]:
        """Return a path and line as a finding may give them: a private inbox file is named only on request."""
        inside = path.removeprefix("inbox/")
        if self.names_private or inside == path or self.rules.layer_of(inside, self.layers.get(inside)) != "L3":
            return path, line
        return UNNAMED, None

    @cached_property
    def repository(self) -> Repository:
        """The git repository around the home. Raises `DoesNotApply` if there is none."""
        return Repository(self.home)

    @cached_property
    def rules(self) -> LayerRules:
        """The layer rules as they are now."""
        return load_layer_rules(self.home)

    @cached_property
    def sources(self) -> list[LayeredSource]:
        """Every source with its layer, duplicates too. A rule that was added since the last run counts at once."""
        sql = "SELECT path, layer, title, source_key FROM sources ORDER BY path, source_id"
        rows = self.registry.connection.execute(sql).fetchall() if self.registry else []
        return [LayeredSource(path, self.rules.layer_of(path, layer), *more) for path, layer, *more in rows]

    @cached_property
    def layers(self) -> Mapping[str, Layer]:
        """The layer of each inbox path: that of the most private source in the file."""
        return {source.path: source.layer for source in sorted(self.sources, key=lambda source: source.layer)}

    @cached_property
    def private_files(self) -> list[str]:
        """The inbox paths that hold a private source."""
        return [path for path, layer in self.layers.items() if layer == "L3"]

    @cached_property
    def shared_transcripts(self) -> set[str]:
        """The names of the transcripts whose recordings are shared sources. Any other is taken as private."""
        files = listing.files if (listing := load_listing(self.home)) else ()
        return {file.transcript for file in files if self.layers.get(file.path, "L3") != "L3"}

    @cached_property
    def waived(self) -> frozenset[str]:
        """The keys of all findings that the journal accepts as harmless."""
        waivers = (entry for entry in in_force(read_journal(self.home)) if entry.kind == WAIVE)
        return frozenset(key for entry in waivers for key in entry.data.get("keys", ()))
