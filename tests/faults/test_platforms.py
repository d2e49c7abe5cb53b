"""What other systems and other programs do to a home, simulated as their documentation describes it."""

import os
import shutil
import subprocess
import sys
import unicodedata
from pathlib import Path
from types import SimpleNamespace

import duckdb
import pytest

from mega_brain_dagster.core import files, machine
from mega_brain_dagster.core.database import connect
from mega_brain_dagster.core.errors import MegaBrainError, describe_error
from mega_brain_dagster.core.records import InboxFile
from mega_brain_dagster.core.runs import writing
from mega_brain_dagster.evidence import chunks, listing
from mega_brain_dagster.pipeline import refresh, why_outdated
from mega_brain_dagster.privacy.audits import run_audits
from tests.faults.commands import outcome
from tests.support import build, configure, query, snapshot


@pytest.mark.parametrize("own", [True, False], ids=["of a copy of the registry", "of another database"])
def test_a_stray_write_ahead_log_is_not_read_and_the_next_run_removes_it(built, sound, tmp_path, own):
    before, other = snapshot(built), tmp_path / "other.duckdb"
    if own:
        shutil.copy(built.registry, other)
    with duckdb.connect(other) as connection:
        connection.execute("PRAGMA disable_checkpoint_on_shutdown")
        connection.execute("DELETE FROM entities" if own else "CREATE TABLE entities AS SELECT 1")
    stray = Path(f"{other}.wal").rename(f"{built.registry}.wal")
    assert snapshot(built) == before
    assert why_outdated(built) == "registry.duckdb.wal was added."
    refresh(built)
    assert not stray.exists() and outcome(built) == sound


def test_text_that_memory_cannot_hold_is_refused_and_read_once_there_is_more(home, monkeypatch):
    monkeypatch.setattr(chunks, "LARGEST_IN_PROCESS", 0)
    with monkeypatch.context() as patch:
        patch.setattr(chunks, "usable_memory", lambda: 2000)
        build(home, {"long.txt": "Hire a closer once you have ten demos a week.", "short.txt": "Hire a setter."})
    [(path, reason)] = query(home, "SELECT path, reason FROM sources WHERE status = 'failed'")
    assert path == "long.txt" and "of memory allow. Split the file" in reason
    assert refresh(home, ["entity_registry"], force=["chunks"]).parsed == ["long.txt"]


@pytest.mark.parametrize(
    "exhaust",
    [
        lambda: bytes(2**60),
        lambda: connect().execute("SET memory_limit = '1MB'; SELECT list(range) FROM range(9999999)").fetchall(),
    ],
    ids=["Python", "DuckDB"],
)
def test_a_build_that_runs_out_of_memory_says_so(home, exhaust):
    with pytest.raises(OSError) as error, writing(home):
        exhaust()
    assert "Run with more memory" in describe_error(error.value)


def test_on_windows_the_ui_is_a_child_whose_arguments_and_exit_code_are_kept(monkeypatch):
    monkeypatch.setattr(machine, "sys", SimpleNamespace(platform="win32", exit=sys.exit))
    monkeypatch.delattr(os, "execve")
    with pytest.raises(SystemExit) as end:
        machine.become([sys.executable, "-c", "import sys; sys.exit(len(sys.argv[1]))", "a b c"], os.environ)
    assert end.value.code == 5


@pytest.mark.parametrize(("refusals", "content"), [(3, "new"), (100, "old")])
def test_on_windows_a_file_that_is_open_elsewhere_is_waited_for_and_then_named(
    tmp_path, monkeypatch, refusals, content
):
    path, real, left = tmp_path / "report.html", Path.replace, iter(range(refusals))
    path.write_text("old")

    def replace(draft, target):
        if next(left, None) is not None:
            raise PermissionError(13, "The process cannot access the file because it is being used by another process")
        return real(draft, target)

    monkeypatch.setattr(Path, "replace", replace)
    monkeypatch.setattr(files, "time", SimpleNamespace(sleep=lambda _: None))
    try:
        files.write_file(path, "new")
    except MegaBrainError as error:
        assert f"{path} cannot be replaced. Close the program" in str(error)
    assert [file.read_text() for file in tmp_path.iterdir()] == [content]


def test_on_windows_a_write_is_seen_although_st_ctime_is_the_time_of_creation(home, monkeypatch):
    real, path = Path.stat, home.inbox / "a.txt"

    def stat(file, **options):
        found = real(file, **options)
        return SimpleNamespace(**{n: getattr(found, n) for n in dir(found) if n.startswith("st_")} | {"st_ctime_ns": 1})

    home.create()
    monkeypatch.setattr(Path, "stat", stat)
    seen = []
    for second, text in enumerate(("one", "two")):
        path.write_text(text)
        os.utime(path, (second, second))
        seen.append(files.checksums(home.inbox, [path]))
    assert seen[0] != seen[1]
    # A file that was just written may be written again within the clock's tick, so its stamp is not kept.
    just_written = InboxFile("a.txt", 3, f"3:{listing.time.time_ns()}:1")
    monkeypatch.setattr(listing, "look_at_inbox", lambda _: [just_written])
    assert [file.stamp for file in listing.hash_inbox(home).files] == [""]


def test_on_macos_a_decomposed_name_meets_the_rule_that_was_typed_composed(home):
    configure(home, "layers.yaml", "private: [reuniões/]")
    decomposed = unicodedata.normalize("NFD", "reuniões/salários.txt")
    build(home, {decomposed: "Our closer gets a bonus of nine hundred euros."})
    assert query(home, "SELECT status, layer FROM sources") == [("indexed", "L3")]
    (home.inbox / decomposed).rename((home.inbox / decomposed).with_name("salários.txt"))
    assert build(home) == []


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed.")
def test_a_repository_of_dubious_ownership_fails_its_audits_with_gits_remedy(built, monkeypatch):
    subprocess.run(["git", "init", "-q", built.root], check=True)
    for name in ("GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM"):
        monkeypatch.setenv(name, os.devnull)
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    findings = [finding for result in run_audits(built) for finding in result.findings]
    assert findings and all(f"--add safe.directory {built.root}" in finding for finding in findings)
