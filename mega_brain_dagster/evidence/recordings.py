"""Which recordings of the inbox have a transcript, which wait for one, and why the others have none."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from filelock import BaseFileLock, FileLock, Timeout

from mega_brain_dagster.core.code import code_version
from mega_brain_dagster.core.files import load_derived, save_derived
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import InboxFile
from mega_brain_dagster.core.settings import load_settings
from mega_brain_dagster.evidence.manifest import Listing
from mega_brain_dagster.sources.inbox import HAS_TRANSCRIPT, stamp_of, unfetched
from mega_brain_dagster.sources.limits import Status
from mega_brain_dagster.sources.recordings import ADD_THE_EXTRA, hash_recording, is_recording, stored_transcripts

WAITING = "It waits to be transcribed. `mega-brain run` does that."


class Fault(NamedTuple):
    """Why a recording has no transcript."""

    status: Status
    reason: str
    transient: bool
    """Whether the next run tries it again."""


def recordings_to_try(home: Home, listing: Listing) -> list[InboxFile]:
    """Return one file for each recording that waits to be transcribed, or whose fault another try may mend."""
    unread = (file for file in reversed(listing.files) if file.status and file.reason != HAS_TRANSCRIPT)
    files = {file.recording: file for file in unread if file.recording}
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


def with_transcripts(home: Home, files: Sequence[InboxFile], earlier: Sequence[InboxFile]) -> Iterator[InboxFile]:
    """Yield each recording among these files with its hash, and with its transcript or the reason why it has none."""
    if not (files := [f for f in files if f.reason == HAS_TRANSCRIPT or (not f.status and is_recording(f.path))]):
        return
    hashes = {(file.path, file.stamp.partition("+")[0]): file.recording for file in earlier}
    transcripts, faults, can_hear = stored_transcripts(home), load_faults(home), find_spec("faster_whisper")
    without = WAITING if can_hear else f"This is audio or video. {ADD_THE_EXTRA} to have it transcribed."
    sizes = Counter(file.size for file in files)
    for file in files:
        # Gigabytes of video are read only to match or make a transcript, or to know a copy of a private recording.
        needs_hash = sizes[file.size] > 1 or (not file.status and (transcripts or can_hear))
        try:
            known = hashes.get((file.path, file.stamp.partition("+")[0]))
            key = (known or hash_recording(home.inbox / file.path)) if needs_hash else ""
            if file.status:
                yield file._replace(recording=key)
            elif transcript := transcripts.get(key):
                stamp = f"{file.stamp}+{stamp_of(transcript.stat())}"
                yield file._replace(recording=key, transcript=transcript.name, stamp=stamp)
            else:
                status, reason, _ = faults.get(key) or Fault("skipped", without, transient=False)
                yield file._replace(recording=key, status=status, reason=reason)
        except OSError as error:
            yield unfetched(file, error)


def load_faults(home: Home) -> dict[str, Fault]:
    """Return the faults that this release found with this model, by the hashes of their recordings."""
    tried = _tried_with(home)
    faults = load_derived(_faults_file(home), lambda stored: {key: Fault(*f) for key, f in stored[tried].items()})
    return faults or {}


def save_faults(home: Home, faults: Mapping[str, Fault]) -> None:
    """Store the faults for `load_faults`."""
    save_derived(_faults_file(home), {_tried_with(home): faults})


def _faults_file(home: Home) -> Path:
    return home.evidence / "untranscribed.json"


def _tried_with(home: Home) -> str:
    return f"{code_version()} {load_settings(home).transcription.model}"
