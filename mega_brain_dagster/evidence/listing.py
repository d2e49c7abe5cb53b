"""What the inbox holds, and the key of each file's content."""

import time
from collections.abc import Iterator, Sequence
from importlib.util import find_spec

from filelock import BaseFileLock, FileLock, Timeout

from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import InboxFile
from mega_brain_dagster.core.settings import load_settings
from mega_brain_dagster.core.text import digest
from mega_brain_dagster.evidence.manifest import Listing, load_listing
from mega_brain_dagster.sources.inbox import fetch_listed, stamp_of, unfetched, walk_inbox
from mega_brain_dagster.sources.recordings import (
    ADD_THE_EXTRA,
    WAITING,
    Fault,
    hash_recording,
    is_recording,
    load_faults,
    stored_transcripts,
)
from mega_brain_dagster.sources.source_config import load_source_config

# Some file systems keep times to two seconds, so a file this young could change again under the same stamp.
_COARSEST_CLOCK_NS = 2_000_000_000


def look_at_inbox(home: Home) -> list[InboxFile]:
    """List the files from their names, times and entries in `config/sources.yaml`, without reading any."""
    config = load_source_config(home)
    files = walk_inbox(home.inbox, follow_links=load_settings(home).inbox.follow_links)
    return [
        file._replace(entry=entry, stamp=f"{file.stamp}+{digest(entry)}")
        if not file.status and (entry := config.entry_for(file.path))
        else file
        for file in files
    ]


def source_config_warnings(home: Home) -> list[str]:
    """Return a warning for each pattern in `config/sources.yaml` that matches no file."""
    config = load_source_config(home)
    paths = [file.path for file in look_at_inbox(home)] if config.entries else []
    return [
        f"In config/sources.yaml, {pattern} matches no file. Mend or delete it." for pattern in config.unmatched(paths)
    ]


def hash_inbox(home: Home) -> Listing:
    """List the files with their keys. Only those whose stamp has changed since the stored listing are read."""
    settled = time.time_ns() - _COARSEST_CLOCK_NS
    earlier = load_listing(home)
    keys = {(file.path, file.stamp): file.key for file in earlier.files if file.key} if earlier else {}
    files = look_at_inbox(home)
    if recordings := [file for file in files if not file.status and is_recording(file.path)]:
        matched = {file.path: file for file in _with_transcripts(home, recordings, earlier.files if earlier else ())}
        files = [matched.get(file.path, file) for file in files]
    files = [f if f.status else _keyed(home, f, keys.get((f.path, f.stamp))) for f in files]
    return Listing.of([f._replace(stamp="") if _changed_at(f) > settled else f for f in files])


def has_unnoticed_edits(home: Home) -> bool:
    """Tell whether a file's content has changed although its stamp has not. This reads every file."""
    listed = {(file.path, file.stamp): file.key for file in earlier.files} if (earlier := load_listing(home)) else {}
    same_stamp = ((file, key) for file in look_at_inbox(home) if (key := listed.get((file.path, file.stamp))))
    return any(_keyed(home, file, None).key not in (key, None) for file, key in same_stamp)


def recordings_to_try(home: Home, listing: Listing) -> list[InboxFile]:
    """Return one file for each recording that waits to be transcribed, or whose fault another try may mend."""
    files = {file.recording: file for file in reversed(listing.files) if file.recording and file.status}
    faults = load_faults(home) if files else {}
    return [file for key, file in files.items() if (faults[key].transient if key in faults else file.reason == WAITING)]


def why_transcribe(home: Home, listing: Listing) -> str | None:
    """Say that a recording waits, unless none does or a run is at work on them."""
    if not any(file.reason == WAITING for file in listing.files):
        return None
    try:
        with transcription_lock(home):
            return "A recording waits to be transcribed."
    except Timeout:
        return None


def transcription_lock(home: Home) -> BaseFileLock:
    """Return the lock of the run that transcribes. Nobody waits long for it."""
    return FileLock(home.root / ".transcripts.lock", timeout=0.1)


def _with_transcripts(home: Home, files: Sequence[InboxFile], earlier: Sequence[InboxFile]) -> Iterator[InboxFile]:
    """Yield each recording with its hash, and with its transcript or the reason why it has none."""
    hashes = {(file.path, file.stamp.partition("+")[0]): file.recording for file in earlier}
    transcripts, faults, can_hear = stored_transcripts(home), load_faults(home), find_spec("faster_whisper")
    without = WAITING if can_hear else f"This is audio or video. {ADD_THE_EXTRA} to have it transcribed."
    for file in files:
        try:
            known = hashes.get((file.path, file.stamp.partition("+")[0]))
            # Where nothing can be matched or made, gigabytes of video need not be read.
            key = known or (hash_recording(home.inbox / file.path) if transcripts or can_hear else "")
            if transcript := transcripts.get(key):
                stamp = f"{file.stamp}+{stamp_of(transcript.stat())}"
                yield file._replace(recording=key, transcript=transcript.name, stamp=stamp)
            else:
                status, reason, _ = faults.get(key) or Fault("skipped", without, transient=False)
                yield file._replace(recording=key, status=status, reason=reason)
        except OSError as error:
            yield unfetched(file, error)


def _keyed(home: Home, file: InboxFile, known_key: str | None) -> InboxFile:
    try:
        return file._replace(key=known_key or fetch_listed(home, file).key)
    except OSError as error:
        return unfetched(file, error)


def _changed_at(file: InboxFile) -> int:
    """Return the later of a file's two times, since on Windows st_ctime is that of its creation."""
    return max((int(at) for stamp in file.stamp.split("+") for at in stamp.split(":")[1:]), default=0)
