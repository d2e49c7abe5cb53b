"""What becomes of transcripts. Here a recording's bytes are its words, and a script stands for the model."""

import subprocess
from concurrent.futures import ThreadPoolExecutor

import dagster as dg
import pytest
from filelock import FileLock

from mega_brain_dagster.automation import transcription
from mega_brain_dagster.core.records import TRANSCRIBED
from mega_brain_dagster.core.runs import Cancelled, request_cancel, run_status, running
from mega_brain_dagster.curation.inbox_organizer import _groups
from mega_brain_dagster.documents.markdown import place_of
from mega_brain_dagster.documents.render import words_of
from mega_brain_dagster.evidence import recordings
from mega_brain_dagster.evidence.listing import hash_inbox
from mega_brain_dagster.pipeline import start_run
from mega_brain_dagster.privacy.audits import run_audits
from mega_brain_dagster.registry.database import open_registry
from mega_brain_dagster.registry.quotes import chunk_quotes
from mega_brain_dagster.sources.limits import Unreadable
from mega_brain_dagster.sources.reader import read_file
from mega_brain_dagster.sources.recordings import Heard, hash_recording, recordings_by_path, save_transcript
from tests.dagster.ticks import Ticks, unsynced
from tests.support import build, configure, materialize, put, query

SAID = "Our closer takes the final call & owns the <whole> deal."
STATUS = "SELECT path, status FROM sources ORDER BY path"


@pytest.fixture
def heard(monkeypatch):
    """The names of the recordings that were listened to. Its `meanwhile` is called during each."""

    class Names(list):
        def meanwhile(self, file, tick):
            tick(1)

    def listen(home, file, tick):
        names.append(file.name)
        text = file.read_text()
        names.meanwhile(file, tick)
        return [Heard(61.5, 65, text)]

    names = Names()
    monkeypatch.setattr(transcription, "_listen", listen)
    monkeypatch.setattr(transcription, "run_isolated", lambda _, file, seconds: file.stat().st_size)
    return names


@pytest.fixture
def transcribe(home, heard, monkeypatch):
    """Transcribe as a run does, without Dagster and without publishing."""
    monkeypatch.setattr(transcription, "STEP_OF", ())

    def run():
        with start_run(home) as run, running(home):
            return transcription.transcribe_inbox(run)

    return run


def store(home, files):
    put(home, files)
    for path, text in files.items():
        save_transcript(home, path, hash_recording(home.inbox / path), [Heard(61.5, 65, text)])


def test_text_is_published_first_and_meanwhile_and_no_lock_is_held(home, heard):
    def meanwhile(file, tick):
        assert query(home, STATUS) == [("note.txt", "indexed"), ("talk.mp3", "skipped")]
        ThreadPoolExecutor().submit(FileLock(home.root / ".writer.lock", timeout=0).acquire).result()
        put(home, {"later.txt": "Our copywriter owns the newsletter."})
        for _ in range(2):
            tick(1)
        assert ("later.txt", "indexed") in query(home, STATUS)
        assert run_status(home).progress == "transcripts, 0 of 1 file"
        (home.inbox / "later.txt").unlink()

    heard.meanwhile = meanwhile
    put(home, {"talk.mp3": SAID, "note.txt": "Hire a closer early."})
    with dg.instance_for_test() as instance:
        assert materialize(instance=instance).success
        assert not unsynced(instance)
        assert query(home, STATUS) == [("note.txt", "indexed"), ("talk.mp3", "indexed")]
        tick = Ticks(instance)
        for size in range(1, 4):  # It is still being copied.
            put(home, {"next.mp3": "word " * size})
            assert not isinstance(tick(), dg.RunRequest)
        assert tick.requests_run()


def test_a_correction_outlasts_a_rename_and_is_never_overwritten(home, heard, transcribe):
    put(home, {"talk.mp3": SAID, "copy.mp3": SAID})
    assert transcribe() == ["copy.mp3"]
    (home.inbox / "copy.mp3").unlink()
    build(home)
    assert query(home, "SELECT text, speaker, start_seconds FROM chunks NATURAL JOIN chunk_text") == [
        (SAID, None, 61.5)
    ]
    [file] = home.transcripts.glob("*.vtt")
    file.write_text(file.read_text().replace("final", "last"))
    (home.inbox / "talk.mp3").rename(home.inbox / "renamed.MP4")
    store(home, {"renamed.MP4": SAID})
    configure(home, "settings.yaml", "transcription:\n  model: medium\n")
    configure(home, "sources.yaml", "renamed.mp4:\n  speaker: Ana Reis\n")
    assert transcribe() == []
    build(home)
    with open_registry(home) as registry:
        [quote] = chunk_quotes(registry, registry.column("SELECT chunk_id FROM chunks")).values()
    assert quote.text == SAID.replace("final", "last")
    assert quote.credit.startswith("Ana Reis, renamed.MP4, 1:01, machine-transcribed [")
    assert place_of(quote, words_of("pt")) == "1:01 (transcrição automática)"


def test_a_fault_or_a_stop_costs_one_recording(home, heard, transcribe):
    def meanwhile(file, tick):
        if file.name == "a.mp3":
            raise Unreadable("It is broken.")
        if file.name == "b.mp3" and heard.count("b.mp3") == 1:
            raise Unreadable("There is no model.", transient=True)
        if file.name == "d.mp3" and heard.count("d.mp3") == 1:
            request_cancel(home)
            tick(0)

    heard.meanwhile = meanwhile
    put(home, {f"{name}.mp3": name * size for size, name in enumerate("abcd", 1)})
    with pytest.raises(Cancelled):
        transcribe()
    reasons = [file.reason for file in hash_inbox(home).files]
    assert reasons == ["It is broken.", "There is no model.", None, recordings.WAITING]
    assert transcribe() == ["b.mp3", "d.mp3"]
    assert heard.count("a.mp3") == heard.count("c.mp3") == 1


def test_a_recording_that_grows_while_it_is_heard_waits_for_the_next_run(home, heard, transcribe):
    heard.meanwhile = lambda file, _: file.write_text(SAID * 2)
    put(home, {"talk.mp3": SAID})
    assert transcribe() == []
    assert recordings.why_transcribe(home, hash_inbox(home))
    with recordings.transcription_lock(home):  # Another run has taken it up.
        assert not recordings.why_transcribe(home, hash_inbox(home))
        assert (transcribe(), heard) == ([], ["talk.mp3"])


def test_a_transcript_takes_its_recordings_layer_and_stays_out_of_git(home):
    store(home, {"private/a.mp3": "Fire Rui on Monday.", "b.mp3": "Ana earns too much.", "c.mp3": SAID})
    build(home, {"b.notes.md": "layer: private\n\nMy notes on the call."})
    assert query(home, "SELECT text FROM chunk_text", private=False) == [(SAID,)]

    def tracked(pattern):
        subprocess.run(["git", "add", "-f", *home.transcripts.glob(pattern)], cwd=home.root, check=True)
        return next(audit for audit in run_audits(home) if audit.name == "private_paths_untracked").findings

    subprocess.run(["git", "init", "-q"], cwd=home.root, check=True)
    subprocess.run(["git", "add", "transcripts"], cwd=home.root, check=False, capture_output=True)
    assert not tracked("c.*")
    assert "transcripts/" in tracked("a.*")[0]


def test_a_transcript_of_a_later_release_is_refused(home):
    store(home, {"talk.mp3": SAID})
    [file] = home.transcripts.glob("*.vtt")
    file.write_text(file.read_text().replace("format 1", "format 2"))
    build(home)
    assert "format version 2" in query(home, "SELECT reason FROM sources")[0][0]


@pytest.mark.parametrize("name", ["Talk.vtt", "talk.pt-BR.srt", "talk.mp3.txt", "talk.transcript.vtt"])
def test_a_recording_with_a_transcript_beside_it_is_only_played(home, name):
    put(home, {"talk.mp3": "a", name: "b", "other.mp3": "c", "other.info.json": "{}", "other.pdf": "d"})
    assert [file.path for file in recordings.recordings_to_try(home, hash_inbox(home))] == ["other.mp3"]
    heard = recordings_by_path(["talk.mp3", name, "other.mp3", "other.pdf", f"old/{name}"])
    assert heard == {name: "talk.mp3", "talk.mp3": "talk.mp3", "other.mp3": "other.mp3"}


def test_a_copy_of_a_private_recording_is_private_though_that_one_is_never_transcribed(home, transcribe):
    put(home, {"private/call.mp3": "Fire Rui on Monday.", "private/call.md": "My notes on the call."})
    put(home, {"x.mp3": "Fire Rui on Monday.", "y.mp3": "Hire Ana on Monday."})
    assert sorted(transcribe()) == ["x.mp3", "y.mp3"]
    build(home)
    assert query(home, "SELECT text FROM chunk_text", private=False) == [("Hire Ana on Monday.",)]


def test_without_the_extra_a_recording_is_listed_with_the_command(home, monkeypatch):
    monkeypatch.setattr(recordings, "find_spec", lambda _: None)
    put(home, {"talk.mp3": SAID})
    found = hash_inbox(home)
    assert "pip install '.[audio]'" in found.files[0].reason
    assert not recordings.recordings_to_try(home, found)


def test_a_speaker_is_only_whom_the_user_names():
    def speakers(*lines):
        cues = "".join(f"\n00:{at:02}.000 --> 00:{at:02}.900\n{line}\n" for at, line in enumerate(lines))
        return [chunk.speaker for chunk in read_file(f"WEBVTT\n{cues}".encode(), TRANSCRIBED)[0].chunks]

    assert speakers(*["Ana Reis.", "We hire closers early.", "Rui Dias. And we pay them well."] * 4) == [None]
    named = speakers("Hello.", "Ana Reis: We hire.", "Note: early.", "<v Rui Dias>We pay.", "Ana Reis. Thanks.")
    assert named == [None, "Ana Reis", "Rui Dias"]


def test_filing_keeps_a_recording_beside_its_transcript(home):
    put(home, {"talk.mp3": "a", "talk.vtt": "b"})
    assert list(_groups(home, ["talk.mp3", "talk.vtt"])) == [["talk.vtt", "talk.mp3"]]
