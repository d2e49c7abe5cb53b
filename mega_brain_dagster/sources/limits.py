"""The limits on one file, the error for a file that is not read, and the child process that enforces time and memory.

The child is started with `subprocess`, because a daemonic pool worker may not use `multiprocessing`.
"""

import math
import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Literal, TypeVar

from mega_brain_dagster.core.errors import MegaBrainError
from mega_brain_dagster.core.records import Layer

MEGABYTE = 2**20

LARGEST_FILE = 100 * MEGABYTE
LARGEST_UNPACKED = 200 * MEGABYTE
MOST_LINES = 2_000_000
MOST_PARTS = 50_000
MOST_PAGES = 5_000
LONGEST_RECORDING_HOURS = 12
DEEPEST_NESTING = 200
DEEPEST_HTML = 2_000
"""Higher, since pages leave tags open."""

LARGEST_IN_PROCESS = 5 * MEGABYTE
"""A larger text file is read in a child process, where the next three limits hold."""
MOST_MEMORY = 2048 * MEGABYTE
BASE_SECONDS = 60
SECONDS_PER_MEGABYTE = 3

MEMORY_PER_CHARACTER = 100
"""The bytes of the machine's memory for each character of a file's text. A scan of dense prose takes about half."""


Status = Literal["skipped", "failed"]


class Unreadable(MegaBrainError):
    """Raised for a file that is not read. The message gives the cause and the remedy, without the file's name.

    A file is "skipped" when it is nothing that we read, and "failed" when it should have been read but could not be.
    `transient` says that trying again could help. `layer` is L3 where the file bears a private mark.
    """

    def __init__(self, message: str, status: Status = "failed", transient: bool = False) -> None:
        super().__init__(message)
        self.status = status
        self.transient = transient
        self.layer: Layer | None = None


T = TypeVar("T")


def run_isolated(function: Callable[..., T], *arguments: Any, seconds: float) -> T:
    """Call a module-level function in a child process. A crash, a hang or too much memory raises `Unreadable`."""
    try:
        child = subprocess.run(
            [sys.executable, "-P", "-c", f"from {__name__} import _serve; _serve()", str(math.ceil(seconds))],
            input=pickle.dumps((function, arguments)),
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            timeout=seconds,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            check=False,
        )
    except subprocess.TimeoutExpired:
        message = f"Reading took more than {seconds:.0f} seconds and was stopped. Split the file, or save it as text."
        raise Unreadable(message, transient=True) from None
    except OSError as error:
        raise Unreadable(f"The reader could not be started ({error}). Run again.", transient=True) from None
    if child.returncode or not child.stdout:
        # A kill comes from outside, as when the machine runs short of memory; a crash would only happen again.
        killed = child.returncode in (-2, -9, -15)
        message = (
            f"The reader crashed on this file (exit code {child.returncode}). Export it again, or save it as text."
        )
        raise Unreadable(message, transient=killed)
    result: T | Unreadable = pickle.loads(child.stdout)
    if isinstance(result, Unreadable):
        raise result
    return result


def _limit_self(seconds: int) -> None:
    if sys.platform == "win32":
        return
    import resource

    # The limit on CPU time ends a child whose parent was killed.
    limits = {resource.RLIMIT_AS: MOST_MEMORY, resource.RLIMIT_CPU: seconds + 5, resource.RLIMIT_CORE: 0}
    for kind, most in limits.items():
        with suppress(ValueError, OSError):
            resource.setrlimit(kind, (most, most))


def _serve() -> None:
    _limit_self(int(sys.argv[1]))
    # Whatever a native library prints must not mix with the answer.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    function, arguments = pickle.load(sys.stdin.buffer)
    try:
        answer = pickle.dumps(function(*arguments))
    except Unreadable as error:
        answer = pickle.dumps(error)
    except MemoryError:
        answer = b""
    with answers:
        message = f"Reading needs more than {MOST_MEMORY // MEGABYTE:,} MB of memory. Split the file."
        answers.write(answer or pickle.dumps(Unreadable(message)))
