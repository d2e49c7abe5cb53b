"""The git repository that holds a home, as git itself sees it."""

import os
import shlex
import shutil
import subprocess
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from mega_brain_dagster.core.decoding import decode
from mega_brain_dagster.core.errors import MegaBrainError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.privacy.findings import DoesNotApply, cached, keep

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
        """The untracked files in the home, or of these patterns, that `git add` would take."""
        return self._list("--others", "--exclude-standard", "--", f":(literal){self.prefix or '.'}", *patterns)

    def shown(self, path: str) -> str:
        return self.home.relative(self.root / path)

    def scan(
        self, name: str, version: str, find: Callable[[str], list[_T]], skip: Callable[[str], bool] | None = None
    ) -> Iterator[tuple[str, list[_T]]]:
        """What `find` finds in each tracked file, as it is staged and as it was edited since.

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
        return self._list("--modified")

    def _list(self, *options: str) -> list[str]:
        command = [*_GIT, "ls-files", "-z", *options]
        done = subprocess.run(command, cwd=self.root, env=_environment(), capture_output=True, check=False)
        if done.returncode:
            cause = next(iter(done.stderr.decode(errors="replace").splitlines()), "no reason given")
            trust = shlex.join(["git", "config", "--global", "--add", "safe.directory", str(self.root)])
            remedy = f" Another user owns it. If you trust them, run `{trust}`." if "dubious ownership" in cause else ""
            raise MegaBrainError(f"git cannot read the repository at {self.root} ({cause}).{remedy}")
        return os.fsdecode(done.stdout).split("\0")[:-1]

    def _texts(self, blobs: set[str]) -> Iterator[tuple[str, str]]:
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
    """The text of a file. Empty if it is gone, huge or not text."""
    with suppress(FileNotFoundError, NotADirectoryError):
        if path.is_file() and path.stat().st_size <= _LARGEST_FILE:
            return _decoded(path.read_bytes())
    return ""


def _decoded(data: bytes) -> str:
    try:
        return decode(data)
    except UnicodeError:
        return ""


def _environment() -> dict[str, str]:
    """The environment without the variables that point at another repository inside a git hook."""
    elsewhere = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
    return {name: value for name, value in os.environ.items() if name not in elsewhere} | _QUIET
