"""A scan that misbehaves on files that say so. Workers import it by name, as they do the real one."""

import ctypes
import os
import re
import signal
import time
from contextlib import suppress
from pathlib import Path

from mega_brain_dagster.evidence import scan as scanning
from mega_brain_dagster.evidence.scan import scan_batch

MARKS = "POISON_MARKS"


def install():
    scanning.scan_batch = scan


def scan(code, kind, task, batch):
    for _, content, _ in batch if kind == "chunks" else ():
        if b"CRASH" in content.data:
            ctypes.string_at(0)
        if b"HANG" in content.data:
            # This holds the GIL, as a runaway parser would.
            re.match(r"(a+)+b", "a" * 99)
        if b"DOZE" in content.data:
            _doze_once()
    return scan_batch(code, kind, task, batch)


def die(*_):
    os.kill(os.getpid(), signal.SIGKILL)


def _doze_once():
    """The first worker to get here tells its id, and waits to be killed."""
    with suppress(FileExistsError):
        Path(os.environ[MARKS], "dozing").symlink_to(str(os.getpid()))
        time.sleep(300)


def dozing(folder):
    link = folder / "dozing"
    return link.is_symlink() and int(link.readlink().name)
