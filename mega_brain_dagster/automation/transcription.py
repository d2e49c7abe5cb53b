"""Transcribing the inbox's recordings inside a run, while text is published and decisions are taken."""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import Any

from filelock import Timeout

from mega_brain_dagster.core.errors import MegaBrainError
from mega_brain_dagster.core.files import remove_drafts
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import InboxFile
from mega_brain_dagster.core.runs import Cancelled, report_progress, resume_status, without_writing, writing
from mega_brain_dagster.evidence.recordings import (
    Fault,
    load_faults,
    recordings_to_try,
    save_faults,
    transcription_lock,
)
from mega_brain_dagster.pipeline import Run, start_run
from mega_brain_dagster.registry.gate import sharing_stamp
from mega_brain_dagster.sources.audio import duration_of
from mega_brain_dagster.sources.limits import BASE_SECONDS, Unreadable, run_isolated
from mega_brain_dagster.sources.recordings import Heard, hash_recording, save_transcript
from mega_brain_dagster.steps import STEP_OF

_TICK_SECONDS = 2
# glibc would give the model's large buffers back to the system after each layer, and have them zeroed again.
_KEEP_MEMORY = {"MALLOC_ARENA_MAX": "1", "MALLOC_MMAP_MAX_": "0", "MALLOC_TRIM_THRESHOLD_": str(2**30)}


def transcribe_inbox(run: Run) -> list[str]:
    """Transcribe the recordings that wait, the shortest first, and return their paths.

    What is ready is published first. The writer's lock is given up meanwhile, so the run then reads its roots again.
    Where another run is transcribing, the work is left to that.
    """
    home = run.home
    if not (files := recordings_to_try(home, run.roots.listing)):
        return []
    try:
        held = transcription_lock(home).acquire()
    except Timeout:
        return []
    with held, without_writing(home):
        remove_drafts(home.transcripts)
        done = list(_Transcription(run).transcribe(files))
    run.start_over()
    return done


class _Transcription:
    """One run's work on its recordings: how far it is, and what was published beside it."""

    def __init__(self, run: Run) -> None:
        self._run, self._home = run, run.home
        self._seconds: dict[InboxFile, float] = {}
        self._done = 0
        self._paced_from = 0.0
        """The seconds of sound that were done when the status file last began to count."""
        self._seen = self._published = sharing_stamp(run.home)

    def transcribe(self, files: list[InboxFile]) -> Iterator[str]:
        """Transcribe these recordings, and yield the path of each that got a transcript."""
        self._publish()
        for file in files:
            self._tick(0)
            try:
                self._seconds[file] = run_isolated(duration_of, self._home.inbox / file.path, seconds=BASE_SECONDS)
            except Unreadable as refusal:
                self._note_fault(file, refusal)
        self._seconds = dict(sorted(self._seconds.items(), key=lambda pair: pair[1]))
        for done, file in enumerate(self._seconds):
            self._done = done
            try:
                if self._transcribe_one(file):
                    yield file.path
            except Unreadable as refusal:
                self._note_fault(file, refusal)

    def _transcribe_one(self, file: InboxFile) -> bool:
        """Store a recording's transcript. Return False for one that has changed since it was listed."""
        place = self._home.inbox / file.path
        if _hash(place) != file.recording:
            return False
        speech = _listen(self._home, place, self._tick)
        # One that was only renamed meanwhile is still the one that was heard.
        if _hash(place) not in (file.recording, None):
            return False
        if not speech:
            raise Unreadable("No speech was heard in it. If it is silence or music, nothing needs doing.", "skipped")
        save_transcript(self._home, file.path, file.recording, speech)
        self._note_fault(file, None)
        return True

    def _note_fault(self, file: InboxFile, refusal: Unreadable | None) -> None:
        with writing(self._home):
            faults = {key: fault for key, fault in load_faults(self._home).items() if key != file.recording}
            if refusal:
                faults[file.recording] = Fault(refusal.status, str(refusal), refusal.transient)
            save_faults(self._home, faults)

    def _tick(self, position: float) -> None:
        """Show the progress at this second of the present recording, and publish any change that has settled."""
        seconds, stamp = list(self._seconds.values()), sharing_stamp(self._home)
        heard = sum(seconds[: self._done]) + position
        if self._published != stamp == self._seen:
            self._published, self._paced_from = stamp, heard
            try:
                self._publish()
            except Cancelled:
                raise
            except MegaBrainError:
                pass  # A slip in the config must not cost a recording. It fails the run's next step.
        self._seen = stamp
        resume_status(self._home)
        share = (heard - self._paced_from) / max(sum(seconds) - self._paced_from, 1)
        report_progress(self._home, "transcripts", self._done, len(seconds), share=min(max(share, 0), 1))

    def _publish(self) -> None:
        with start_run(self._home, self._run.confirmed) as run:
            run.changes = self._run.changes
            for asset in STEP_OF:
                run.update(asset)


def _hash(file: Path) -> str | None:
    with suppress(OSError):
        return hash_recording(file)
    return None


def _listen(home: Home, file: Path, tick: Callable[[float], None]) -> list[Heard]:
    """Return what a child process hears in a recording. `tick` is called now and then, with the second reached."""
    command = [sys.executable, "-P", "-m", "mega_brain_dagster.automation.speech", str(home.root), str(file)]
    environment = os.environ | _KEEP_MEMORY | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    told: list[Any] = []
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment, start_new_session=True) as child:
        lines = (json.loads(line) for line in child.stdout or () if line.endswith(b"\n"))
        reader = Thread(target=told.extend, args=[lines], daemon=True)
        reader.start()
        try:
            while reader.is_alive():
                tick(max((Heard(*record).end for record in told if isinstance(record, list)), default=0))
                reader.join(_TICK_SECONDS)
        except BaseException:
            child.kill()
            reader.join()
            raise
    if told and isinstance(told[-1], dict):
        raise Unreadable(**told[-1])
    if child.returncode:
        reason = f"Transcribing it crashed (exit code {child.returncode}). Free some memory, or export it again."
        raise Unreadable(reason, transient=True)
    return sorted(Heard(*record) for record in told)
