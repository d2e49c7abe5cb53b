"""A real scheduler and real worker processes, on loopback alone."""

import json
import os
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import pytest

from mega_brain_dagster.core.errors import MegaBrainError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.evidence import scan
from mega_brain_dagster.evidence import workers as executors
from tests.faults import poison
from tests.faults.commands import FILES, PATIENCE, refuse, until
from tests.support import build, configure, put, query, snapshot

distributed = pytest.importorskip("distributed")

_LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
# Runs in each worker: it may open nothing in the home.
_BLIND = """
import sys
def refuse(event, arguments):
    if event in ("open", "os.scandir", "os.listdir") and str(arguments[0]).startswith({home!r}):
        raise PermissionError(arguments[0])
sys.addaudithook(refuse)
"""
_OTHER_CODE = "from mega_brain_dagster.evidence import scan; scan.code_version = lambda: 'other'"


class Cluster:
    def __init__(self, folder, stack):
        self.folder, self.stack = folder, stack
        file = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", file)
        until(lambda: file.exists() and file.read_text().strip().endswith("}"), "the scheduler starts")
        self.address = json.loads(file.read_text())["address"]

    def add_workers(self, count, preload):
        script = self.folder / "preload.py"
        script.write_text(preload)
        options = ("--no-nanny", "--nthreads", "1", "--preload", script, "--local-directory", self.folder)
        workers = [self._start("worker", self.address, *options) for _ in range(count)]
        with distributed.Client(self.address, set_as_default=False) as client:
            until(lambda: len(client.nthreads()) == count, "the workers join")
        return {worker.pid: worker for worker in workers}

    def _start(self, *arguments):
        process = subprocess.Popen(
            [sys.executable, "-m", "dask", *arguments, *_LOOPBACK],
            cwd=self.folder,
            env=os.environ | {"PYTHONPATH": str(Path(__file__).parents[2]), poison.MARKS: str(self.folder)},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        self.stack.callback(process.wait)
        self.stack.callback(process.kill)
        return process


@pytest.fixture
def cluster(home, tmp_path):
    (tmp_path / "cluster").mkdir()
    with ExitStack() as stack:
        started = Cluster(tmp_path / "cluster", stack)
        configure(home, "settings.yaml", f"execution: {{dask_scheduler: '{started.address}'}}")
        yield started


def build_while(home, files, cluster, strike):
    """Build, and call `strike` with the id of the worker that is in the middle of a scan."""
    (cluster.folder / "dozing").unlink(missing_ok=True)
    with ThreadPoolExecutor() as thread:
        run = thread.submit(build, home, files)
        strike(until(lambda: poison.dozing(cluster.folder) or (run.done() and run.result()), "a worker scans"))
        return run.result(PATIENCE)


def test_a_cluster_gives_the_same_registry_and_outlives_all_but_its_end(home, tmp_path, cluster, monkeypatch):
    """One story, since a cluster takes long to start."""
    files = FILES | {"slow.txt": "DOZE while the closer waits."}
    local = Home(tmp_path / "local")
    build(local, files)
    monkeypatch.setattr(scan, "scan_batch", poison.scan)
    monkeypatch.setattr(scan, "_BATCH_FILES", 1)
    workers = cluster.add_workers(2, _BLIND.format(home=str(home.root)))

    def kill(pid):
        workers.pop(pid).kill()

    assert build_while(home, files, cluster, kill) == sorted(files)
    assert snapshot(home) == snapshot(local)

    with monkeypatch.context() as patch, pytest.raises(MegaBrainError, match="has had no worker"):
        patch.setattr(executors, "_WORKERLESS_SECONDS", 1)
        build_while(home, {"more.txt": "DOZE once more."}, cluster, kill)

    cluster.add_workers(1, _OTHER_CODE)
    with pytest.raises(MegaBrainError, match="runs other code"):
        build(home)

    with pytest.raises(MegaBrainError, match="stopped answering"):
        build_while(home, {}, cluster, lambda _: cluster.scheduler.kill())
    assert snapshot(home) == snapshot(local)

    (home.config / "settings.yaml").unlink()
    monkeypatch.setattr(scan, "scan_batch", poison.scan_batch)
    assert build(home) == ["more.txt"]
    assert query(home, "SELECT DISTINCT status FROM sources") == [("indexed",)]


def impatient():
    executors._CONNECT_SECONDS = 1


def test_no_scheduler_is_a_clear_error(home):
    put(home, FILES)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        configure(home, "settings.yaml", f"execution: {{dask_scheduler: '{address}'}}")
        assert refuse(home, "run", impatient).startswith(f"No Dask scheduler answers at {address}. Start one")
    assert not home.registry.exists()
