"""The files of the inbox: which there are, which are skipped, and their bytes."""

import os
import re
import stat
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import TRANSCRIBED, InboxFile, Source
from mega_brain_dagster.core.text import digest
from mega_brain_dagster.sources.reader import Unreadable, read_file, refusal_before_reading
from mega_brain_dagster.sources.recordings import is_recording, transcribed_stems

SIDE_FILE_SUFFIX = ".info.json"
_PARTIAL = re.compile(r"\.(part|partial|crdownload|download|ytdl|tmp|swp|part-frag\d+)$|~$", re.IGNORECASE)
_SYSTEM_FILES = {"thumbs.db", "desktop.ini", "__macosx"}
# Captions are saved as "talk.en.vtt" or "talk.pt-BR.srt", beside "talk.info.json". In other names, what follows a dot
# is as likely a person or a team, so only the languages that are read count there.
_LANGUAGE_TAG = re.compile(
    r"\.(?:eng?|pt|por|[a-z]{2}(?=[\w-]*\.(?:srt|vtt|sbv|ttml|srv\d|json3)$))(?:[-_][\w-]+)?\.\w+$", re.IGNORECASE
)
_READ_TRIES = 3
_DEEPEST_FOLDER = 100
HAS_TRANSCRIPT = (
    "A file of the same name beside it is read as its transcript. If that is no transcript, rename one of the two."
)


@dataclass(frozen=True, slots=True)
class Content:
    """A file's bytes, with all else that reading it depends on."""

    data: bytes
    suffix: str
    side_file: bytes | None
    entry: str = ""
    """What `config/sources.yaml` settles about the file, as JSON."""

    @property
    def key(self) -> str:
        """Return a hash that changes whenever reading could give another result."""
        return digest(self.data, self.suffix, self.side_file or b"", *([self.entry] if self.entry else []))

    def read(self) -> list[Source]:
        """Return the sources in the file. Raises `Unreadable` for any fault of it."""
        return read_file(self.data, self.suffix, self.side_file, self.entry)


class UnsteadyFile(OSError):
    """Raised when a file changed each time that it was read."""


def walk_inbox(inbox: Path, *, follow_links: bool) -> list[InboxFile]:
    """List every file by path, without opening any. One that will not be read has its reason."""
    if not inbox.is_dir():
        return []
    real = inbox.resolve()
    return sorted(_Walk(real, follow_links).folder(str(real), "", (str(real),)), key=lambda file: file.path)


def side_file_of(path: Path) -> Path | None:
    """Return the yt-dlp `.info.json` that describes this file, if there is one."""
    return next(filter(Path.is_file, map(path.with_name, _side_file_names(path.name))), None)


def fetch_listed(home: Home, file: InboxFile) -> Content:
    """Read a file of the inbox's listing, as `fetch` does."""
    return fetch(home.inbox, file.path, file.entry, home.transcripts / file.transcript if file.transcript else None)


def fetch(inbox: Path, path: str, entry: str = "", transcript: Path | None = None) -> Content:
    """Read a file, or a recording's transcript in its place, and its side file.

    Raises `OSError` if it is gone, unreadable or still being written.
    """
    file = inbox / path
    read, suffix = (transcript, TRANSCRIBED) if transcript else (file, file.suffix.lower())
    for _ in range(_READ_TRIES):
        before = read.stat()
        data = read.read_bytes()
        if stamp_of(read.stat()) == stamp_of(before):
            side_file = side_file_of(file)
            fits = side_file and not refusal_before_reading(".json", side_file.stat().st_size)
            return Content(data, suffix, side_file.read_bytes() if side_file and fits else None, entry)
    raise UnsteadyFile


def unfetched(file: InboxFile, error: OSError) -> InboxFile:
    """Return the file marked as failed, with the reason why its bytes could not be had."""
    if isinstance(error, UnsteadyFile):
        reason = "It changed while it was read. Run again when it is fully written."
    else:
        reason = f"It cannot be opened ({error.strerror}). Check that it is there and that you may read it."
    return file._replace(key=None, status="failed", reason=reason)


def refused(file: InboxFile, refusal: Unreadable) -> InboxFile:
    """Return the file with the status and reason of a refusal."""
    return file._replace(key=None, status=refusal.status, reason=str(refusal))


def _side_file_names(name: str) -> list[str]:
    stem, tag = name.rpartition(".")[0] or name, _LANGUAGE_TAG.search(name)
    return [stem + SIDE_FILE_SUFFIX, *([name[: tag.start()] + SIDE_FILE_SUFFIX] if tag else [])]


def stamp_of(status: os.stat_result) -> str:
    """Return a file's size and times, which change when it is written to."""
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"


def _skip_by_name(name: str) -> str | None:
    if name.startswith(".") or name.lower() in _SYSTEM_FILES:
        return "It is hidden, or the system's own. Rename it to have it read."
    if name.startswith("~$"):
        return "It is the lock file of an open Office document. Nothing needs doing."
    if _PARTIAL.search(name):
        return "It is a partial download or a temporary file. It is read once it has its final name."
    if name.endswith(SIDE_FILE_SUFFIX):
        return "It describes a video, and is read with the transcript of the same name."
    if not name.isascii() and any(unicodedata.category(character) == "Cs" for character in name):
        return "Its name is not valid Unicode. Rename it."
    return None


def _skipped(path: str, reason: str) -> InboxFile:
    return InboxFile(path.encode("utf-8", "backslashreplace").decode(), 0, "", None, "skipped", reason)


@dataclass(frozen=True, slots=True)
class _Walk:
    inbox: Path
    follow_links: bool

    def folder(self, place: str, prefix: str, above: tuple[str, ...]) -> Iterator[InboxFile]:
        """Yield the files below a folder. `above` holds the real paths of the folders that led here, to catch loops."""
        with os.scandir(place) as found:
            entries = {entry.name: entry for entry in found}
        has_side_files = any(name.endswith(SIDE_FILE_SUFFIX) for name in entries)
        transcribed = transcribed_stems(entries) if any(map(is_recording, entries)) else ()
        for name, entry in entries.items():
            path = prefix + name
            try:
                if reason := _skip_by_name(name) or self._skip_link(entry, above):
                    yield _skipped(path, reason)
                elif entry.is_dir() and len(above) > _DEEPEST_FOLDER:
                    yield _skipped(path, f"It lies more than {_DEEPEST_FOLDER} folders deep. Move it up.")
                elif entry.is_dir():
                    real = os.path.realpath(entry) if entry.is_symlink() else f"{above[-1]}{os.sep}{name}"
                    yield from self.folder(entry.path, f"{path}/", (*above, real))
                else:
                    sides = [entries[n] for n in _side_file_names(name) if n in entries] if has_side_files else []
                    file = self._file(path, entry.stat(), sides)
                    if transcribed and is_recording(name) and name.rpartition(".")[0].lower() in transcribed:
                        file = file._replace(status="skipped", reason=HAS_TRANSCRIPT)
                    yield file._replace(target=self._target(entry, above[-1])) if self.follow_links else file
            except OSError as error:
                yield unfetched(InboxFile(path, 0, ""), error)

    def _file(self, path: str, status: os.stat_result, sides: list[os.DirEntry[str]]) -> InboxFile:
        if not stat.S_ISREG(status.st_mode):
            return _skipped(path, "It is a pipe, socket or device. Put an ordinary file in its place.")
        stamp = "+".join([stamp_of(status), *(stamp_of(side.stat()) for side in sides if side.is_file())])
        file = InboxFile(path, status.st_size, stamp)
        refusal = refusal_before_reading(PurePosixPath(path.rpartition("/")[2]).suffix.lower(), status.st_size)
        return refused(file, refusal) if refusal and not is_recording(path) else file

    def _target(self, entry: os.DirEntry[str], folder: str) -> str | None:
        """Return where a file really lies if that is outside the inbox, without the folders that both are in."""
        real = Path(os.path.realpath(entry) if entry.is_symlink() else f"{folder}{os.sep}{entry.name}")
        if real.is_relative_to(self.inbox):
            return None
        # On macOS, /tmp and /var really lie in /private, which says nothing of the file.
        first = 2 if real.parts[1:3] in (("private", "tmp"), ("private", "var")) else 1
        common = next((folder for folder in real.parents if self.inbox.is_relative_to(folder)), Path())
        return "/".join(real.parts[max(first, len(common.parts)) :])

    def _skip_link(self, entry: os.DirEntry[str], above: tuple[str, ...]) -> str | None:
        if not entry.is_symlink():
            return None
        target = Path(os.path.realpath(entry))
        if not target.exists():
            return "It is a link that leads nowhere, or back to itself. Mend or delete it."
        if any(Path(folder).is_relative_to(target) for folder in above):
            return "It is a link that loops back to a folder above it. Delete it."
        if target.is_relative_to(self.inbox):
            # Following it would also let a link in a shared folder lift a private file out of its layer.
            return "It is a link to a place in the inbox, which is read there. Nothing needs doing."
        if not self.follow_links:
            return "It is a link that leaves the inbox. Set inbox.follow_links in config/settings.yaml to follow it."
        return None
