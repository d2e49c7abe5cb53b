"""Kills runs and decisions at seeded random moments, and holds the home to its promises after each.

A moment is a share of the CPU time that the same work took unharmed, so it lands in the work on a busy machine too.
"""

import os
import random
import re
import shutil
import signal
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import psutil

from mega_brain_dagster.core.config import DEFAULTS
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.runs import run_status
from mega_brain_dagster.pipeline import refresh, why_outdated
from mega_brain_dagster.registry.database import open_registry
from mega_brain_dagster.registry.integrity import check_integrity, check_published
from mega_brain_dagster.registry.journal import in_force, read_journal
from mega_brain_dagster.work import Work
from tests.faults.commands import FILES, Command, outcome, succeed, until
from tests.support import configure, put

KINDS = ("run", "decision", "run with workers", "parent of workers")
OUTSIDE = "before or after the writer's work"
_SAMPLE = {f"talks/{path.name}": path.read_bytes() for path in sorted((DEFAULTS / "sample").iterdir())}
# From one to the other, files are added, edited and deleted, and documents come and go.
_INBOXES = (
    FILES | _SAMPLE,
    FILES | {"one.txt": FILES["one.txt"] + "\nOur closer sends the contract.\n", "three.txt": "Hire a setter next.\n"},
)
_IGNORE, _UNDO = "ignore CLOSER --private", "undo --private"


@dataclass(frozen=True)
class Kill:
    kind: str
    stage: str
    acknowledged: int
    """The decisions that the killed process had told of."""


class Harness:
    def __init__(self, folder, seed):
        self.folder, self.random = folder, random.Random(seed)
        self.home = Home(folder / "home")
        self.inbox = 0
        self._fresh, self._seconds = {}, {}
        _fill(self.home, self.inbox)
        succeed(self.home, "run")

    def round(self, kind, after=None):
        """One kill, at random or just after a step, and the checks. Work that outruns its moment only measures it."""
        while True:
            journal = read_journal(self.home)
            command, stage = self._strike(kind, after)
            acknowledged = self._check_remains(command, journal)
            (self.home.config / "settings.yaml").unlink(missing_ok=True)
            if stage:
                break
        if not why_outdated(self.home):
            assert _but_drafts(outcome(self.home)) == _but_drafts(self._expected()), "The sensor sees nothing to do."
        succeed(self.home, "run")
        found, expected = outcome(self.home), self._expected()
        assert found == expected, [key for key in found | expected if found.get(key) != expected.get(key)]
        return Kill(kind, stage, acknowledged)

    def _strike(self, kind, after):
        if kind == "decision":
            lines = (_UNDO, _IGNORE) if self._ignored() else (_IGNORE, _UNDO)
        else:
            lines, self.inbox = ("run",), 1 - self.inbox
            _fill(self.home, self.inbox)
        if "workers" in kind:
            configure(self.home, "settings.yaml", "execution: {workers: 2}")
            shutil.rmtree(self.home.evidence / "tables")
            (self.home.evidence / "manifest.json").unlink()
        command = Command(self.home, *lines, prepare=after and partial(_die_after, after))
        if after:
            assert command.wait().code == -9, command.err
            return command, self._stage_of(command) or OUTSIDE
        if "workers" in kind:
            until(command.workers, "a worker starts")
            watched, measure = command.workers()[0], "workers"
        else:
            watched, measure = psutil.Process(command.pid), kind
        if kind == "run":
            until(lambda: self._stage_of(command) or not command.alive, "the run begins")
        moment, used = self.random.random() * self._seconds.get(measure, float("inf")), 0
        with suppress(psutil.NoSuchProcess):
            start = sum(watched.cpu_times()[:2])
            while command.alive and (used := sum(watched.cpu_times()[:2]) - start) < moment:
                time.sleep(0.01)
            if command.alive:
                command.kill(tree=kind != "parent of workers")
        if command.wait().code == 0:
            if used < moment:
                self._seconds[measure] = used
            return command, None
        assert command.code == -9, command.err
        return command, self._stage_of(command) or OUTSIDE

    def _stage_of(self, command):
        status = run_status(self.home)
        return status and status.process.startswith(f"{command.pid}@") and not status.finished_at and status.stage

    def _check_remains(self, command, journal_before):
        until(lambda: not command.family(), "no worker is left")
        results = check_published(self.home)
        with open_registry(self.home, private=False) as team:
            results += check_integrity(team)
        assert not [result for result in results if result.blocking and not result.passed]
        journal = read_journal(self.home)
        assert journal[: len(journal_before)] == journal_before
        told = re.findall(r"^Decision (\d+): (.*)$", command.out, re.MULTILINE)
        assert set(told) <= {(str(entry.id), entry.data["summary"]) for entry in journal}
        return len(told)

    def _ignored(self):
        return any(entry.kind == "ignore" for entry in in_force(read_journal(self.home)))

    def _expected(self):
        """A fresh build of this inbox with the decisions that stand."""
        key = self.inbox, self._ignored()
        if key not in self._fresh:
            fresh = Home(self.folder / f"fresh-{len(self._fresh)}")
            _fill(fresh, self.inbox)
            if self.home.journal.exists():
                shutil.copy(self.home.journal, fresh.journal)
            refresh(fresh)
            self._fresh[key] = outcome(fresh)
        return self._fresh[key]


def _die_after(name):
    """Have this process killed when a step has done its work, and before that has its receipt."""
    perform = Work.perform

    def perform_and_die(work, step):
        perform(work, step)
        if step.name == name:
            os.killpg(0, signal.SIGKILL)

    Work.perform = perform_and_die


def _fill(home, inbox):
    shutil.rmtree(home.inbox, ignore_errors=True)
    put(home, _INBOXES[inbox])


def _but_drafts(found):
    """Only a run clears away what a killed writer left."""
    return found | {"drafts": None}
