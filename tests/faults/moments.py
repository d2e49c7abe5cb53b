"""Injects a fault at one exact moment of a refresh or a decision, and holds the home to its promises afterwards.

A home with hand edits goes through a story of steps. Its moments are the calls by which Python writes, syncs, renames,
links or deletes a file; native code writes between two of these. Each step is first taken unharmed, which numbers its
moments, and shows that at every one the hand edits and the decisions are on disk.
"""

import errno
import os
import random
import re
import resource
import shutil
import signal
import sys
from collections import Counter
from contextlib import suppress
from typing import NamedTuple

from mega_brain_dagster.core.errors import MegaBrainError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.runs import running
from mega_brain_dagster.curation import corrections
from mega_brain_dagster.curation.decisions import apply_journal, record, undo
from mega_brain_dagster.pipeline import refresh
from mega_brain_dagster.registry.database import open_registry
from mega_brain_dagster.registry.integrity import check_integrity
from mega_brain_dagster.registry.journal import missing_decisions, read_journal
from tests.faults.commands import FILES, PATIENCE, outcome
from tests.support import COPYWRITER_PASSAGES, FORKS, add_note, put

FAULTS = ("kill", "power loss", "full disk", "failed fsync", "failed rename")
_EDITS = {"closer": "Ask Rita before any discount.", "copywriter": "Drafts are due on Fridays."}
_AN_EDIT = "|".join(map(re.escape, _EDITS.values()))
_NOT_GENERATED = re.compile(
    rf'(<p>)?({_AN_EDIT})(</p>)?|<!-- mega-brain:note .*-->|<(a|h2) [^>]*>Notes</(a|h2)>| data-key="[\w-]*"'.encode()
)
_CALLS = {"os.rename": "rename", "os.remove": "delete", "os.rmdir": "delete", "os.link": "link"}


def _drafted(draft, *names):
    def decision(home):
        with open_registry(home) as registry:
            return draft(registry, *names, "role")

    return decision


# Each is a change of the inbox, or gives a decision.
STORY = {
    "edit files": lambda home: put(home, {"one.txt": FILES["one.txt"] + "\nOur closer sends the contract.\n"}),
    "merge": _drafted(corrections.merge, "copywriter", "closer"),
    "rename": _drafted(corrections.rename, "closer", "Deal Maker"),
    "undo the merge": lambda home: undo(home, "1"),
    "retire": _drafted(corrections.ignore, "copywriter"),
    "undo that": undo,
}


class Moment(NamedTuple):
    step: str
    fault: str
    call: int


class Story:
    def __init__(self, folder, steps=STORY):
        self.folder, self.moments, self._before, self._outcomes = folder, [], {}, {}
        home = Home(folder / "home")
        put(home, FILES | COPYWRITER_PASSAGES)
        refresh(home)
        for name, edit in _EDITS.items():
            path = home.agents / f"{name}.md"
            add_note(path, edit)
        refresh(home)
        found = outcome(home)
        for step in steps:
            self._before[step] = shutil.copytree(home.root, folder / step)
            told, code = _in_a_process(home, Moment(step, "none", -1), STORY[step](home), 0)
            assert code == 0
            calls = [call for call, _ in told if call not in ("acknowledged", "synced")]
            self._outcomes[step] = found, (found := outcome(home))
            self._compare_with_fresh_build(home, found)
            for fault in FAULTS:
                only = fault.removeprefix("failed ") if fault.startswith("failed") else None
                self.moments += [Moment(step, fault, at) for at, call in enumerate(calls) if only in (None, call)]

    def survive(self, moment):
        """Returns whether a decision was acknowledged, or None where the work ended before the moment came."""
        home, chance = Home(self.folder / "home"), random.Random(repr(moment))
        shutil.rmtree(home.root)
        shutil.copytree(self._before[moment.step], home.root)
        decision, journal = STORY[moment.step](home), read_journal(home)
        on_disk = _stamps(home)
        room = chance.choice([0, 1000, 100_000, (home.journal.stat().st_size if journal else 0) + 40])
        told, code = _in_a_process(home, moment, decision, room)
        assert code in (0, -signal.SIGKILL), "It ended with an error that is not ours."
        if moment.fault == "power loss":
            _tear(home, on_disk, [stamp for call, stamp in told if call == "synced"], chance)

        acknowledged, now = ("acknowledged", None) in told, read_journal(home)
        assert not missing_decisions(home) and now[: len(journal)] == journal
        # Only a process that was cut off may leave a decision that it did not tell of.
        assert len(now) - len(journal) in ({1} if acknowledged else {0, 1} if code else {0})
        assert all(_edits_in(home)[edit] for edit in _EDITS.values())
        if moment.fault != "power loss":
            with open_registry(home, private=True) as registry:
                assert not [result for result in check_integrity(registry) if result.blocking and not result.passed]

        with running(home):
            refresh(home)
        found, expected = outcome(home), self._outcomes[moment.step][not decision or len(now) > len(journal)]
        assert found == expected, [key for key in found | expected if found.get(key) != expected.get(key)]
        return acknowledged if ("struck", None) in told else None

    def _compare_with_fresh_build(self, home, found):
        fresh = Home(self.folder / "fresh")
        shutil.copytree(home.inbox, fresh.inbox)
        if home.journal.exists():
            shutil.copy(home.journal, fresh.journal)
        refresh(fresh)
        assert _generated(found) == _generated(outcome(fresh))
        assert _edits_in(home) == dict.fromkeys(_EDITS.values(), 1)
        shutil.rmtree(fresh.root)


def _generated(found):
    """Without the hand edits, which the report shows too, and the retired documents that hold nothing else."""
    return {
        key: _NOT_GENERATED.sub(b"", value).split() if str(key).endswith((".md", ".html")) else value
        for key, value in found.items()
        if not (str(key).endswith(".md") and b"state=retired" in value)
    }


def _edits_in(home):
    text = "".join(path.read_text() for path in home.agents.glob("*.md"))
    return Counter({edit: text.count(edit) for edit in _EDITS.values()})


def _in_a_process(home, moment, decision, room):
    """What the process told through its pipe, and its exit code."""
    reader, writer = FORKS.Pipe(duplex=False)
    process = FORKS.Process(target=_work, args=(home, moment, decision, room, writer, dict(os.environ)))
    process.start()
    writer.close()
    told = []
    with reader, suppress(EOFError):
        while reader.poll(PATIENCE):
            told.append(reader.recv())
        process.kill()
        raise AssertionError("The process hangs.")
    process.join()
    return told, process.exitcode


def _work(home, moment, decision, room, pipe, environment):
    os.environ.update(environment)
    _inject(home, moment, room, pipe)
    with suppress(MegaBrainError, OSError):
        if decision:
            record(home, decision)
            pipe.send(("acknowledged", None))
            apply_journal(home)
        else:
            with running(home):
                refresh(home)


def _inject(home, moment, room, pipe):
    numbers, real_fsync = iter(range(sys.maxsize)), os.fsync

    def before(call):
        pipe.send((call, None))
        if moment.fault == "none":
            # The disk is now as a kill would leave it.
            assert all(_edits_in(home).values()) and not missing_decisions(home)
        if next(numbers) != moment.call:
            return
        pipe.send(("struck", None))
        if moment.fault == "full disk":
            # From here on no file can grow past `room`, whoever writes it.
            resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
        elif moment.fault.startswith("failed"):
            raise OSError(errno.EIO, os.strerror(errno.EIO))
        else:
            os.kill(os.getpid(), signal.SIGKILL)

    def audit(event, arguments):
        if event in _CALLS:
            before(_CALLS[event])
        elif event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR):
            path = str(arguments[0])
            if path.startswith(str(home.root)) and not path.endswith(".lock"):
                before("write")

    def fsync(handle):
        before("fsync")
        real_fsync(handle)
        pipe.send(("synced", _stamp(os.fstat(handle))))

    os.fsync = fsync
    sys.addaudithook(audit)


def _stamp(status):
    return status.st_ino, status.st_size, status.st_mtime_ns


def _stamps(home):
    return {path: _stamp(path.stat()) for path in home.root.rglob("*") if path.is_file()}


def _tear(home, on_disk, synced, chance):
    """Cut short, or partly fill with zeros, all that was written and not synced. A log keeps what it held before."""
    safe = {*on_disk.values(), *synced}
    for path, stamp in _stamps(home).items():
        if stamp not in safe:
            appended = path.suffix in (".jsonl", ".log") and on_disk.get(path, [None])[0] == stamp[0]
            kept, data = on_disk[path][1] if appended else 0, path.read_bytes()
            start, end = sorted(chance.randint(kept, max(kept, len(data))) for _ in range(2))
            path.write_bytes(data[:start] + chance.choice([b"", bytes(end - start) + data[end:]]))
