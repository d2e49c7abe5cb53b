"""The sound in an audio or video file, decoded by PyAV. Only child processes call this, since a decoder may crash."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain, groupby
from pathlib import Path
from typing import TYPE_CHECKING

from mega_brain_dagster.sources.limits import LONGEST_RECORDING_HOURS, Unreadable

if TYPE_CHECKING:
    from av import AudioFrame
    from av.container import InputContainer

SAMPLE_RATE = 16_000
# A playlist under a recording's name would have FFmpeg read other files, or the network.
_ONLY_MEDIA = {"format_whitelist": "aac,aiff,asf,avi,flac,matroska,mov,mp3,mpeg,mpegts,ogg,wav"}


def duration_of(file: Path) -> float:
    """Return the seconds that a recording declares, or 0. Raises `Unreadable` for one that cannot be transcribed."""
    with _opened(file) as container:
        seconds = (container.duration or 0) / 1e6
    require_short_enough(seconds)
    return seconds


def require_short_enough(seconds: float) -> None:
    """Refuse a recording that is over the limit."""
    if seconds > LONGEST_RECORDING_HOURS * 3600:
        raise Unreadable(f"The recording is over the limit of {LONGEST_RECORDING_HOURS} hours. Split it.")


def samples_of(file: Path) -> Iterator[bytes]:
    """Yield the first audio track, piece by piece, as mono samples of 16 bits at `SAMPLE_RATE`."""
    from av import AudioResampler

    with _opened(file) as container:
        count, start = 0, (container.start_time or 0) / 1e6
        # An advertisement that is spliced into an episode may have another rate.
        for _, frames in groupby(_frames(container), lambda f: (f.format.name, f.layout.name, f.sample_rate)):
            resampler = AudioResampler("s16", "mono", SAMPLE_RATE)
            for frame in chain(frames, [None]):
                due = frame.time - start if frame and frame.time else 0
                require_short_enough(max(due, count / SAMPLE_RATE))
                # Silence stands for a late start or a gap, so that times stay those of a player.
                while due - count / SAMPLE_RATE > 1:
                    count += SAMPLE_RATE
                    yield bytes(2 * SAMPLE_RATE)
                for piece in resampler.resample(frame):
                    count += piece.samples
                    yield bytes(piece.planes[0])[: 2 * piece.samples]
    if not count:
        raise Unreadable("Its audio track is empty or broken. Export or download it again.")


def _frames(container: "InputContainer") -> Iterator["AudioFrame"]:
    """Yield the frames of the first audio track, passing over damaged packets as a player does."""
    from av import InvalidDataError

    for packet in container.demux(container.streams.audio[0]):
        with suppress(InvalidDataError):
            yield from packet.decode()


@contextmanager
def _opened(file: Path) -> Iterator["InputContainer"]:
    import av

    try:
        with av.open(str(file.absolute()), "r", options=_ONLY_MEDIA, metadata_errors="ignore") as media:
            if not media.streams.audio:
                raise Unreadable("It has no audio track. Export it with its sound, or remove it.", "skipped")
            yield media
    except OSError as error:
        raise Unreadable(f"It cannot be read ({error.strerror}). Check the file.", transient=True) from None
    except av.FFmpegError:
        raise Unreadable("It is broken, or is no audio or video. Export or download it again.") from None
