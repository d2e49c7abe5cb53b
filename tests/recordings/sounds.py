"""Invented recordings: speech by espeak-ng, and tones."""

import io
import shutil
import subprocess

import av
import numpy as np
import pytest

RATE = 16_000


def spoken(text, voice="en-us"):
    from faster_whisper import decode_audio

    if not shutil.which("espeak-ng"):
        pytest.skip("espeak-ng is not installed")
    said = subprocess.run(["espeak-ng", "-v", voice, "-s", "140", "--stdout", text], capture_output=True, check=True)
    return decode_audio(io.BytesIO(said.stdout))


def silence(seconds):
    return np.zeros(int(RATE * seconds), np.float32)


def tune(*pitches, seconds=0.25):
    times = np.arange(int(RATE * seconds), dtype=np.float32) / RATE
    return np.concatenate([sum(np.sin(2 * np.pi * pitch * k * times) / 6 for k in (1, 1.5, 2)) for pitch in pitches])


def encoded(*parts, container="wav", codec="pcm_s16le", rate=RATE, start=0):
    """The bytes of a file with these sounds in a row, from the second `start` on."""
    file = io.BytesIO()
    with av.open(file, "w", container) as media:
        stream = media.add_stream(codec, rate, layout="mono")
        frame = av.AudioFrame.from_ndarray(np.concatenate(parts).astype(np.float32)[None], "flt", "mono")
        frame.sample_rate, frame.pts = RATE, start * RATE
        media.mux([*stream.encode(frame), *stream.encode(None)])
    return file.getvalue()


def silent_film():
    file = io.BytesIO()
    with av.open(file, "w", "mp4") as media:
        stream = media.add_stream("mpeg4", 1, width=16, height=16)
        media.mux([*stream.encode(av.VideoFrame(16, 16, "yuv420p")), *stream.encode(None)])
    return file.getvalue()
