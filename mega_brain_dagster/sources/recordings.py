"""The recordings of the inbox, and `transcripts/`, which holds what was heard in them as WebVTT.

A transcript is the user's data. Its name ends in a hash of its recording's content, so it outlasts a rename, and it
is read at the recording's path, so it takes that one's layer.
"""

import hashlib
import html
import re
from collections.abc import Collection, Iterable
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from mega_brain_dagster.core.files import write_file
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.text import slugify
from mega_brain_dagster.sources.limits import Unreadable

RECORDING_SUFFIXES = (
    *(".aac", ".aiff", ".avi", ".flac", ".m4a", ".m4v", ".mkv", ".mov", ".mp3"),
    *(".mp4", ".mpeg", ".mpg", ".ogg", ".opus", ".wav", ".webm", ".wma", ".wmv"),
)
ADD_THE_EXTRA = "Run `pip install '.[audio]'` in the checkout"

_FORMAT_VERSION = 1
_HEADER = """\
WEBVTT

NOTE Mega Brain transcript, format {version}. Machine-transcribed with Whisper.
Your corrections here are kept. Delete this file to have the recording transcribed again.
"""
_VERSION = re.compile(r"^NOTE Mega Brain transcript, format (\d{1,9})", re.MULTILINE)
# As in "talk.vtt", "talk.pt-BR.srt", "talk.mp3.txt" and Zoom's "talk.transcript.vtt".
_TRANSCRIPT_NAME = re.compile(
    rf"(.+?)(?:{'|'.join(map(re.escape, RECORDING_SUFFIXES))})?(\.(?:transcript|cc|(?:eng?|pt|por)(?:[-_][\w-]+)?))?"
    r"\.(?:vtt|srt|sbv|ttml|dfxp|srv\d|json3?|txt|md|docx|csv|tsv)"
)


class Heard(NamedTuple):
    """A stretch of speech, with its times in seconds."""

    start: float
    end: float
    text: str


def is_recording(path: str) -> bool:
    """Tell whether a file's name is that of audio or video."""
    return path.lower().endswith(RECORDING_SUFFIXES)


def transcribed_stems(names: Iterable[str]) -> set[str]:
    """Return the stems, in lower case, of the recordings that files with these names would be transcripts of."""
    found = filter(None, (_TRANSCRIPT_NAME.fullmatch(name.lower()) for name in names))
    return {stem for name in found for stem in (name[1], name[1] + (name[2] or ""))}


def recordings_by_path(paths: Collection[str]) -> dict[str, str]:
    """Give each of these inbox paths its recording among them, if any: itself, or one that it is the transcript of."""
    own = {path: path for path in sorted(paths) if is_recording(path)}
    by_stem = {path.rpartition(".")[0].lower(): path for path in reversed(own)}
    stems = ((path, stem) for path in (paths if own else ()) for stem in sorted(transcribed_stems([path])))
    return {path: by_stem[stem] for path, stem in stems if stem in by_stem} | own


def hash_recording(file: Path) -> str:
    """Return the hash by which a recording finds its transcript. It must stay the same in every release."""
    with file.open("rb") as opened:
        return hashlib.file_digest(opened, "sha256").hexdigest()[:16]


def stored_transcripts(home: Home) -> dict[str, Path]:
    """Return the transcripts by the hashes of their recordings."""
    return {file.name.split(".")[-2]: file for file in sorted(home.transcripts.glob("[!.]*.vtt"))}


def save_transcript(home: Home, path: str, recording: str, speech: Iterable[Heard]) -> None:
    """Store what was heard in the recording with this inbox path and hash, unless it has a transcript already."""
    cues = (f"\n{_time(start)} --> {_time(end)}\n{html.escape(text, quote=False)}\n" for start, end, text in speech)
    write_file(home.transcripts / ".gitignore", "*\n")
    if recording not in stored_transcripts(home):
        file = home.transcripts / f"{slugify(PurePosixPath(path).stem)}.{recording}.vtt"
        write_file(file, _HEADER.format(version=_FORMAT_VERSION) + "".join(cues))


def require_known_format(transcript: str) -> None:
    """Refuse a transcript that a later release wrote."""
    if (found := _VERSION.search(transcript, 0, 1000)) and int(found[1]) > _FORMAT_VERSION:
        raise Unreadable(
            f"Its transcript has format version {found[1]}, but this release reads up to version {_FORMAT_VERSION}. "
            "Upgrade Mega Brain."
        )


def _time(seconds: float) -> str:
    minutes, milliseconds = divmod(round(seconds * 1000), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"
