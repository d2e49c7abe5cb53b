"""A real model on speech that espeak-ng makes, and the real decoder on each kind of file."""

import os
import sys
import wave
from pathlib import Path

import numpy as np
import pytest

from mega_brain_dagster import recall
from mega_brain_dagster.automation import speech
from mega_brain_dagster.core.text import words
from mega_brain_dagster.sources.audio import duration_of, samples_of
from mega_brain_dagster.sources.limits import Unreadable
from tests.recordings.sounds import RATE, encoded, silence, silent_film, spoken, tune
from tests.support import cli, configure, put, query

HIRE = "You should hire your first sales person when you have ten customers."
PRICE = "Never give a discount before the customer asks about the price."


@pytest.fixture
def model(home, monkeypatch):
    folder = Path(os.environ.get("MEGA_BRAIN_TEST_WHISPER") or Path(sys.prefix) / "whisper-tiny")
    if not folder.is_dir():
        pytest.skip("`make test` makes the speech model")
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    configure(home, "settings.yaml", f"transcription:\n  model: {folder}\n")


def share_heard(said, text):
    return len(set(words(said)) & set(words(text))) / len(set(words(said)))


def test_a_run_transcribes_speech_at_its_times_and_nothing_of_music(home, model):
    opening = [tune(*[220, 277, 330, 440] * 4), spoken(HIRE), silence(9)]
    talk = encoded(*opening, spoken(PRICE), silence(5), container="mp3", codec="libmp3lame")
    put(home, {"talk.mp3": talk, "broken.m4a": b"\0" * 99})
    result = cli("run")
    assert "1 recording transcribed" in result.stdout
    assert "broken.m4a failed. It is broken" in result.stderr
    [transcript] = home.transcripts.glob("talk.*.vtt")
    cues = [cue.split("\n") for cue in transcript.read_text().strip().split("\n\n")[2:]]
    starts, later = [float(timing[6:12]) for timing, _ in cues], sum(map(len, opening)) / RATE
    assert starts[0] == pytest.approx(4, abs=1)
    assert next(start for start in starts if start > 12) == pytest.approx(later, abs=1)
    [(text, speaker)] = query(home, "SELECT string_agg(text, ' '), max(speaker) FROM chunks NATURAL JOIN chunk_text")
    assert share_heard(f"{HIRE} {PRICE}", text) > 0.7
    assert len(words(text)) <= len(words(f"{HIRE} {PRICE}")) + 3
    assert speaker is None
    assert [(hit["path"], hit["transcribed"]) for hit in recall("customer price", k=1)] == [("talk.mp3", True)]


def test_portuguese_is_heard(home, model, shared_data):
    file = shared_data / "speech" / "fleurs-pt-002.ogg"
    text = " ".join(heard.text for heard in speech.hear(home, file))
    assert share_heard(file.with_suffix(".txt").read_text(), text) > 0.5


def test_speech_that_a_batch_passes_over_is_heard_again(home, model, monkeypatch):
    class StopsEarly(speech.BatchedInferencePipeline):
        def transcribe(self, block, **options):
            return super().transcribe(block[: len(first)], **options)

    monkeypatch.setattr(speech, "BatchedInferencePipeline", StopsEarly)
    put(home, {"talk.wav": encoded(first := spoken(PRICE), silence(1), spoken(HIRE))})
    later = [heard for heard in speech.hear(home, home.inbox / "talk.wav") if heard.start > len(first) / RATE]
    assert share_heard(HIRE, " ".join(heard.text for heard in later)) > 0.6


def test_another_language_is_refused(home, model):
    other = "Guten Tag, meine Damen und Herren. Ich möchte heute über die Geschichte unserer Firma sprechen."
    put(home, {"de.wav": encoded(spoken(other, "de"))})
    with pytest.raises(Unreadable, match="sounds like `de`"):
        list(speech.hear(home, home.inbox / "de.wav"))


def test_only_speech_needs_a_model_and_one_that_cannot_be_fetched_is_named(home):
    put(home, {"music.wav": encoded(silence(3), tune(*range(200, 600, 25))), "talk.wav": encoded(spoken(HIRE))})
    assert list(speech.hear(home, home.inbox / "music.wav")) == []
    with pytest.raises(Unreadable, match=r"faster-whisper-small could not be fetched.*transcription\.model") as refusal:
        list(speech.hear(home, home.inbox / "talk.wav"))
    assert refusal.value.transient


@pytest.mark.parametrize(
    ("container", "codec"),
    [
        *[("mp3", "libmp3lame"), ("ipod", "aac"), ("ogg", "flac"), ("opus", "libopus"), ("flac", "flac")],
        *[("mp4", "aac"), ("mov", "aac"), ("matroska", "aac"), ("webm", "libopus")],
    ],
)
def test_each_kind_of_file_is_decoded(tmp_path, container, codec):
    (file := tmp_path / "a: 100%.mp3").write_bytes(encoded(tune(440), container=container, codec=codec, rate=48_000))
    assert len(b"".join(samples_of(file))) / 2 / RATE == pytest.approx(0.25, abs=0.1)


def test_a_splice_at_another_rate_is_decoded(tmp_path):
    parts = (encoded(tune(440, seconds=2), container="mp3", codec="libmp3lame", rate=rate) for rate in (44_100, 32_000))
    (file := tmp_path / "a.mp3").write_bytes(b"".join(parts))
    assert len(b"".join(samples_of(file))) / 2 / RATE == pytest.approx(4, abs=0.3)


def test_a_long_recording_is_cut_in_a_pause_and_loses_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(speech, "_BLOCK_SECONDS", 30)
    (file := tmp_path / "a.wav").write_bytes(encoded(tune(440, seconds=24), silence(1), tune(440, seconds=9)))
    first, second = speech._blocks(file)
    assert 24 < len(first) / RATE < 25
    assert len(first) + len(second) == 34 * RATE


def test_a_file_that_cannot_be_transcribed_gets_its_reason(tmp_path):
    with wave.open(str(tmp_path / "long.wav"), "wb") as long:
        long.setparams((1, 1, 10, 0, "NONE", ""))
        long.writeframes(np.zeros(10 * 13 * 3600, np.uint8))
    (tmp_path / "film.mp4").write_bytes(silent_film())
    (tmp_path / "empty.mp3").touch()
    (tmp_path / "other.wav").write_bytes(encoded(tune(440)))
    (tmp_path / "list.mp3").write_text("ffconcat version 1.0\nfile other.wav\n")
    reasons = {"long.wav": "12 hours", "film.mp4": "no audio track", "empty.mp3": "broken", "list.mp3": "broken"}
    for name, reason in reasons.items():
        with pytest.raises(Unreadable, match=reason):
            duration_of(tmp_path / name)
