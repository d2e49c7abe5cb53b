"""Writers and readers at the same time, and files that change under a run."""

import shutil
import time
from pathlib import Path

from mega_brain_dagster.core.home import Home
from mega_brain_dagster.evidence.extraction import parse_inbox
from mega_brain_dagster.pipeline import refresh, start_run, why_outdated
from mega_brain_dagster.registry.database import open_registry
from mega_brain_dagster.registry.integrity import check_integrity
from mega_brain_dagster.registry.journal import append_entry
from mega_brain_dagster.search.search import recall
from tests.faults.commands import FILES, Command, outcome
from tests.support import build, put, query


def test_two_runs_and_a_decision_at_once_with_readers_throughout(built, tmp_path):
    put(built, {"new.txt": "Hire a setter before the second closer."})
    writers = [Command(built, line) for line in ("run", "rename 'Deal Closer' Finisher", "run")]
    reads = 0
    while any(writer.alive for writer in writers):
        with open_registry(built, private=bool(reads % 2)) as registry:
            assert all(check.passed for check in check_integrity(registry))
            assert len(registry.texts(ids := registry.column("SELECT chunk_id FROM chunks"))) == len(ids) > 0
        assert "final call" in recall(built, "final call", k=1)[0][0].as_dict()["text"]
        reads += 1
        time.sleep(0.5)
    assert reads
    assert [writer.wait().code for writer in writers] == [0, 0, 0]
    fresh = Home(tmp_path / "fresh")
    for name in ("inbox", "memory"):
        shutil.copytree(built.root / name, fresh.root / name)
    shutil.copy(built.journal, fresh.journal)
    refresh(fresh)
    assert outcome(built) == outcome(fresh)
    assert (built.agents / "finisher.md").exists()


def test_a_file_that_keeps_changing_fails_alone_until_it_is_steady(home, monkeypatch):
    read = Path.read_bytes

    def read_while_written(path):
        data = read(path)
        if path.name == "growing.txt":
            path.write_bytes(data + b" More.")
        return data

    with monkeypatch.context() as patch:
        patch.setattr(Path, "read_bytes", read_while_written)
        build(home, FILES | {"growing.txt": "Hire a setter."})
    [(path, reason)] = query(home, "SELECT path, reason FROM sources WHERE status <> 'indexed'")
    assert (path, reason.startswith("It changed while it was read")) == ("growing.txt", True)
    assert why_outdated(home)
    assert build(home) == ["growing.txt"]


def test_files_that_change_or_go_after_the_listing_count_as_they_are_scanned(home):
    put(home, {"edited.txt": "Hire a setter.", "gone.txt": "Hire a recruiter."})
    with start_run(home) as run:
        run.version("inbox_sources")
        put(home, {"edited.txt": "Hire a closer."})
        (home.inbox / "gone.txt").unlink()
        run.update("entity_registry")
    assert query(home, "SELECT text FROM chunk_text") == [("Hire a closer.",)]
    assert query(home, "SELECT status FROM sources WHERE path = 'gone.txt'") == [("failed",)]
    build(home, {"edited.txt": "Hire a setter."})
    assert query(home, "SELECT text FROM chunk_text") == [("Hire a setter.",)]


def test_a_file_that_is_changed_for_the_scan_and_changed_back_is_out_of_date(home, monkeypatch):
    put(home, {"a.txt": "Hire a setter."})

    def extract_another_text(home, listing):
        put(home, {"a.txt": "Hire a closer."})
        extraction = parse_inbox(home, listing)
        put(home, {"a.txt": "Hire a setter."})
        return extraction

    with monkeypatch.context() as patch:
        patch.setattr("mega_brain_dagster.evidence.extraction.parse_inbox", extract_another_text)
        refresh(home)
    assert why_outdated(home) == "The inbox has changed."


def test_a_decision_that_stops_after_publishing_calls_for_a_run(built):
    assert not why_outdated(built)
    append_entry(built, "ignore", {"entity_type": "role", "name": "CLOSER"})
    refresh(built, ["entity_registry"])
    assert why_outdated(built)
