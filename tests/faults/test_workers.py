import os
import resource
import signal
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from mega_brain_dagster.core.errors import MegaBrainError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.evidence import scan, workers
from tests.faults import poison
from tests.faults.commands import FILES, Command, succeed, until
from tests.support import build, configure, put, query, snapshot

DOZING = FILES | {"slow.txt": "DOZE while the closer waits."}


def statuses(home):
    return dict(query(home, "SELECT path, status FROM sources"))


def poisoned(marks):
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # A shell starts its background jobs with Ctrl+C ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    os.environ[poison.MARKS] = str(marks)
    poison.install()


def test_a_killed_worker_loses_nothing(home, tmp_path, monkeypatch):
    fresh = Home(tmp_path / "fresh")
    build(fresh, DOZING)
    monkeypatch.setattr(scan, "scan_batch", poison.scan)
    monkeypatch.setattr(scan, "_BATCH_FILES", 2)
    monkeypatch.setenv(poison.MARKS, str(tmp_path))
    configure(home, "settings.yaml", "execution: {workers: 2}")
    with ThreadPoolExecutor() as thread:
        run = thread.submit(build, home, DOZING)
        os.kill(until(lambda: poison.dozing(tmp_path), "a worker scans"), signal.SIGKILL)
        assert run.result() == sorted(DOZING)
    assert snapshot(home) == snapshot(fresh)


def test_workers_end_when_only_their_parent_is_killed(home, tmp_path):
    put(home, DOZING)
    configure(home, "settings.yaml", "execution: {workers: 2}")
    run = Command(home, "run", prepare=partial(poisoned, tmp_path))
    assert until(lambda: poison.dozing(tmp_path), "a worker scans") in [worker.pid for worker in run.family()]
    run.kill(tree=False)
    until(lambda: not run.family(), "no worker is left")
    assert run.wait().code == -signal.SIGKILL


def test_ctrl_c_ends_the_run_with_a_plain_message(home, tmp_path):
    put(home, DOZING)
    configure(home, "settings.yaml", "execution: {workers: 1}")
    run = Command(home, "run", prepare=partial(poisoned, tmp_path))
    until(lambda: poison.dozing(tmp_path), "the scan is under way")
    os.killpg(run.pid, signal.SIGINT)
    assert run.wait().err.startswith("The run was cancelled.")


def test_a_file_that_crashes_the_scan_fails_alone_from_then_on(home, tmp_path):
    """So few files are scanned in the run's own process, which the first crash takes down."""
    put(home, FILES | {"bad.txt": "CRASH"})
    prepare = partial(poisoned, tmp_path)
    assert Command(home, "run", prepare=prepare).wait().code == -signal.SIGSEGV
    assert "bad.txt failed. Scanning it crashed" in succeed(home, "run", prepare=prepare).err
    assert statuses(home) == dict.fromkeys(FILES, "indexed") | {"bad.txt": "failed"}
    with workers.open_workers(home, "chunks", files=1, size=5) as pool:
        assert pool.result(pool.submit(os.getpid, seconds=60)) != os.getpid()


def test_a_file_that_hangs_the_scan_fails_alone(home, monkeypatch):
    submit = workers.Workers.submit, workers._ThisProcess.submit
    for kind, real in zip((workers.Workers, workers._ThisProcess), submit, strict=True):

        def hurried(self, task, *, seconds, real=real):
            return real(self, task, seconds=0.2 if "HANG" in str(task.args[-1]) else seconds)

        monkeypatch.setattr(kind, "submit", hurried)
    monkeypatch.setattr(scan, "scan_batch", poison.scan)
    build(home, FILES | {"z.txt": "HANG"})
    assert statuses(home) == dict.fromkeys(FILES, "indexed") | {"z.txt": "failed"}


def test_workers_that_cannot_work_at_all_fail_the_run_and_no_file(built, monkeypatch):
    before = snapshot(built)
    configure(built, "settings.yaml", "execution: {workers: 2}")
    monkeypatch.setattr(scan, "scan_batch", poison.die)
    with pytest.raises(MegaBrainError, match="end before they scan anything"):
        build(built, {"new.txt": "Hire a setter."})
    assert snapshot(built) == before
