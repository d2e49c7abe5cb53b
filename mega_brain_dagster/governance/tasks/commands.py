"""Running a task's command. `run_delegate` keeps the time; the launcher adds the environment and the exit code."""

import json
import sys
import time
import uuid
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import psutil

from mega_brain_dagster.foundation.delegate import DelegateError, run_delegate
from mega_brain_dagster.foundation.errors import MegaBrainError
from mega_brain_dagster.foundation.home import HOME_VARIABLE, Home

_LAUNCHER = (sys.executable, "-I", "-S", str(Path(__file__).with_name("launcher.py")))
_LONGEST_COMPLAINT = 1500


class CommandError(MegaBrainError):
    """A command could not start, failed or ran out of time."""

    def __init__(self, cause: str, said: str = "") -> None:
        super().__init__(f"{cause} {said}".strip())
        self.cause = cause
        """Without the command's own words."""


def run_command(
    home: Home,
    argv: Sequence[str],
    *,
    name: str,
    seconds: float,
    stdin: str = "",
    environment: Mapping[str, str] | None = None,
) -> str:
    """What the command printed. It runs in the home, with no shell; `name` stands for it in errors."""
    mark = f"MEGA_BRAIN_COMMAND_{uuid.uuid4().hex.upper()}"
    variables = {**(environment or {}), HOME_VARIABLE: str(home.root), "PYTHONIOENCODING": "utf-8", mark: "1"}
    order = json.dumps({"argv": list(argv), "stdin": stdin, "environment": variables, "seconds": seconds})
    started = time.monotonic()
    try:
        code, printed, complaint = json.loads(run_delegate(_LAUNCHER, order, seconds=seconds, cwd=home.root))
    except BaseException as error:
        _end_marked(mark)
        if not isinstance(error, DelegateError):
            raise
        if time.monotonic() - started < seconds:
            raise CommandError(f"{name} was stopped before it had finished. Run it again.") from error
        raise CommandError(f"{name} was ended at its time limit of {seconds:g} s. Raise timeout_seconds.") from None
    if code is None:
        raise CommandError(f"{name} cannot be started: {complaint}. Check the program's name and path.")
    if code:
        raise CommandError(f"{name} exited with {code}.", (complaint.strip() or printed.strip())[-_LONGEST_COMPLAINT:])
    return str(printed).strip()


def _end_marked(mark: str) -> None:
    """A process that left the command's group, as a daemon or a nested task does, still has its environment."""
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            if mark in process.environ():
                for member in (process, *process.children(recursive=True)):
                    member.kill()
