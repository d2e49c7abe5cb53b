"""A disk that is full or read-only, and a home that is moved."""

import ctypes
import os
import resource
import shutil
import subprocess
import sys
from functools import partial
from itertools import repeat

import pytest
import tantivy

from mega_brain_dagster.core.errors import MegaBrainError
from mega_brain_dagster.core.files import aside
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.pipeline import refresh
from mega_brain_dagster.registry.integrity import check_published
from mega_brain_dagster.registry.journal import read_journal
from mega_brain_dagster.search.index import _write, schema, state_file
from tests.faults.commands import outcome, refuse, stored, succeed
from tests.support import build, put, snapshot

NEW = {"new.txt": "Hire a setter before the second closer."}
READING = ("status", "roles", "role 'Deal Closer'", "recall closer", "check", "changes", "log", "run --dry-run")


@pytest.fixture
def small_disk(tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=40m", "tmpfs", disk]
    if not shutil.which("mount") or subprocess.run(mount, capture_output=True, check=False).returncode:
        pytest.skip("A tmpfs cannot be mounted here.")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


def leave_free(disk, size):
    filler = disk / "filler"
    filler.unlink(missing_ok=True)
    filler.write_bytes(bytes(shutil.disk_usage(disk).free - size))


def test_a_full_disk_is_named_and_harms_nothing(model, small_disk, sound):
    home = Home(shutil.copytree(model.root, small_disk / "home"))
    before = snapshot(home)
    put(home, NEW)
    # The listing, a segment (Arrow), a staged table and the registry (DuckDB) each meet the end of the disk.
    for free in (0, 16_000, 70_000, 400_000):
        leave_free(small_disk, free)
        message = refuse(home, "run")
        assert "No space left on device. Free some space" in message
        assert str(home.root) in message
        assert snapshot(home) == before
        assert all(check.passed for check in check_published(home))
    leave_free(small_disk, 0)
    succeed(home, *READING)
    (small_disk / "filler").unlink()
    (home.inbox / "new.txt").unlink()
    succeed(home, "run")
    assert outcome(home) == sound


def test_an_index_that_fails_while_passages_still_arrive_names_a_remedy(tmp_path):
    folder = tmp_path / "search"
    folder.mkdir()
    index = tantivy.Index(schema(), str(folder))

    def passages():
        shutil.rmtree(folder)
        yield from repeat(("a", "a:0", "hire ", True, b"Hire."), 1_000_000)

    with pytest.raises(MegaBrainError, match="Free some space if the disk is full"):
        _write(index, passages())


def forget_the_last_run(home):
    """A run that has nothing to do after one that succeeded would end before it writes anything."""
    (home.evidence / "status.json").unlink()


def test_a_run_removes_the_draft_that_a_killed_index_update_left(built, sound):
    aside(state_file(built)).write_text("{")
    forget_the_last_run(built)
    succeed(built, "run")
    assert outcome(built) == sound


def limit_files(size):
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def test_a_decision_that_finds_no_room_is_kept_for_the_next_run(built):
    message = refuse(built, "ignore 'Deal Closer'", partial(limit_files, 100_000))
    assert "File too large" in message
    assert "The decision is in the journal" in message
    assert read_journal(built)[-1].kind == "ignore"
    assert "Free some space" in refuse(built, "run", partial(limit_files, 200_000))
    succeed(built, "run")
    assert not list(built.agents.glob("*closer*"))


def test_a_decision_that_is_cut_short_is_not_acknowledged_and_spoils_no_other(built):
    before = read_journal(built)
    with built.journal.open("a") as journal:
        journal.write("\n" * 4000)
    message = refuse(built, "ignore 'Deal Closer'", partial(limit_files, built.journal.stat().st_size + 40))
    assert "File too large" in message
    assert read_journal(built) == before
    assert "Decision 2" in succeed(built, "checkpoint later").out


def obey_permissions():
    """Root gives up its capabilities. Another user id might not be allowed to read this Python."""
    if os.geteuid() == 0:
        header, nothing = (ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)()
        assert ctypes.CDLL(None).capset(header, nothing) == 0


@pytest.mark.skipif(os.geteuid() == 0 and sys.platform != "linux", reason="Root ignores permissions here.")
def test_a_read_only_home_can_be_read_and_refuses_changes(built):
    forget_the_last_run(built)
    before = stored(built)
    paths = [built.root, *built.root.rglob("*")]
    for path in paths:
        path.chmod(0o555 if path.is_dir() else 0o444)
    try:
        assert "final call" in succeed(built, *READING, prepare=obey_permissions).out
        for line in ("run", "ignore 'Deal Closer'", "remember 'Call on Mondays.'"):
            message = refuse(built, line, obey_permissions)
            assert message.startswith(str(built.root))
            assert "Permission denied. Check its permissions" in message
    finally:
        for path in paths:
            path.chmod(0o755)
    assert stored(built) == before


def test_a_home_works_on_after_a_move_to_an_odd_path(built, tmp_path, sound):
    moved = Home(built.root.rename(tmp_path / """Cérebro d'Ana [v2] "a=b" {x} 100% *?#"""))
    assert outcome(moved) == sound
    forget_the_last_run(moved)
    done = succeed(moved, *READING, "run")
    assert "Changed    nothing" in done.out and "not kept in the UI's history" in done.err
    assert "Dagster cannot use a path with ? or % in it" in refuse(moved, "ui")
    assert build(moved, NEW) == ["new.txt"]
    (moved.inbox / "new.txt").unlink()
    shutil.rmtree(moved.evidence)
    refresh(moved)
    assert outcome(moved) == sound
    assert list(tmp_path.iterdir()) == [moved.root]
