"""Real commands, each in a process and a session of its own, and what a home holds afterwards."""

import os
import shlex
import signal
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from mega_brain_dagster.core.home import HOME_VARIABLE
from mega_brain_dagster.registry.database import open_registry, registry_tables
from mega_brain_dagster.search.index import load_state, open_index
from mega_brain_dagster.search.search import recall
from tests.support import CLOSER_PASSAGES, FORKS, run_commands, undated

PATIENCE = 240
# Invented. The private file makes each run publish a team registry too.
FILES = CLOSER_PASSAGES | {"private/pay.txt": "Our closer gets a bonus of nine hundred euros in each good quarter.\n"}


class Command:
    """Starts `mega-brain` with each of these argument lines in turn. `prepare` runs first, in the same process."""

    def __init__(self, home, *lines, prepare=None):
        self._folder = tempfile.TemporaryDirectory()
        environment, commands = os.environ | {HOME_VARIABLE: str(home.root)}, list(map(shlex.split, lines))
        self._process = FORKS.Process(target=run_commands, args=(self._folder.name, environment, commands, prepare))
        self._process.start()
        self.pid = self._process.pid
        until(Path(self._folder.name, "err").exists, "it has a session of its own, by which it can be killed")

    @property
    def alive(self):
        return self._process.is_alive()

    def wait(self):
        self._process.join(PATIENCE)
        if self.alive:
            self.kill()
            raise AssertionError("The command hangs.")
        self.code = self._process.exitcode
        self.out, self.err = (Path(self._folder.name, name).read_text() for name in ("out", "err"))
        self._folder.cleanup()
        assert "Traceback" not in self.err, self.err
        assert "Unexpected" not in self.err, self.err
        return self

    def kill(self, *, tree=True):
        with suppress(ProcessLookupError):
            (os.killpg if tree else os.kill)(self.pid, signal.SIGKILL)

    def family(self):
        """The live processes of its session, orphans included."""
        found = []
        for pid in psutil.pids():
            with suppress(OSError, psutil.Error):
                if os.getsid(pid) == self.pid and psutil.Process(pid).status() != psutil.STATUS_ZOMBIE:
                    found.append(psutil.Process(pid))
        return found

    def workers(self):
        found = []
        for process in self.family():
            with suppress(psutil.Error):
                if any("LokyProcess" in argument for argument in process.cmdline()):
                    found.append(process)
        return found


def succeed(home, *lines, prepare=None):
    done = Command(home, *lines, prepare=prepare).wait()
    assert done.code == 0, done.out + done.err
    return done


def refuse(home, line, prepare=None):
    """The message of a command that must fail, without the notes on privacy that may come before it."""
    done = Command(home, line, prepare=prepare).wait()
    assert done.code == 1, done.out + done.err
    return "".join(line for line in done.err.splitlines(True) if not line.endswith("--private to include them.\n"))


def until(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, f"Still waiting until {what}."
        time.sleep(0.02)
    return found


def outcome(home):
    """All that must equal a fresh build: both registries with their text, the documents, and search."""
    found = {}
    for private in (True, False):
        with open_registry(home, private=private) as registry:
            found |= {(table, private): registry.rows(f"FROM {table}") for table in registry_tables()}
            found["text", private] = registry.with_text().rows("FROM chunk_text ORDER BY chunk_id")
        hits, _ = recall(home, "closer bonus price", k=20, private=private)
        found["recall", private] = [hit.as_dict() for hit in hits]
    # Search makes up for a lagging index, so the index is asked too.
    index = open_index(home, load_state(home))
    found["indexed"] = index and index.searcher().num_docs
    documents = [path for folder in (home.agents, home.dossiers) for path in folder.rglob("*") if path.is_file()]
    found |= {home.relative(path): undated(path.read_bytes()) for path in (*documents, home.report)}
    found["drafts"] = [home.relative(path) for path in home.root.rglob("*.partial") if "logs" not in path.parts]
    return found


def stored(home):
    """Each file's bytes, but for the locks and the log of errors."""
    files = (path for path in home.root.rglob("*") if path.is_file() and path.suffix not in (".lock", ".log"))
    return {home.relative(path): path.read_bytes() for path in files}
