"""Running a task's command or the user's delegate: in the home, with a time limit and no shell."""

import os
import signal
import subprocess
import sys
import tempfile
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import IO

from mega_brain_dagster.core.errors import MegaBrainError
from mega_brain_dagster.core.home import HOME_VARIABLE, Home

_LONGEST_COMPLAINT = 1500
# Its stdin closes when this process dies, however that comes about. It then ends the command's group.
_WATCHDOG = "import os, signal, sys; sys.stdin.read(); os.killpg(int(sys.argv[1]), signal.SIGKILL)"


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
    if_slow: str = "Raise timeout_seconds.",
) -> str:
    """Run a command and return what it printed, trimmed. Raises `CommandError` if it fails or takes too long.

    In errors, `name` stands for the command, and `if_slow` is the remedy for a timeout.
    """
    mark = f"MEGA_BRAIN_COMMAND_{uuid.uuid4().hex.upper()}"
    ours = {HOME_VARIABLE: str(home.root), "PYTHONIOENCODING": "utf-8", mark: "1"}
    variables = {**os.environ, **(environment or {}), **ours}
    # Files, not pipes: something that the command leaves running must not hold up its result.
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        given.write(stdin.encode("utf-8", "replace"))
        given.seek(0)
        try:
            process = subprocess.Popen(
                argv, stdin=given, stdout=out, stderr=err, cwd=home.root, env=variables, start_new_session=True
            )
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or error
            raise CommandError(f"{name} cannot be started: {cause}. Check the program's name and path.") from None
        try:
            with _watched(process.pid):
                code = process.wait(seconds)
        except BaseException as error:
            _end(process, mark)
            if isinstance(error, subprocess.TimeoutExpired):
                raise CommandError(f"{name} was ended at its time limit of {seconds:g} s. {if_slow}") from None
            raise
        if code:
            raise CommandError(f"{name} exited with {code}.", (_text(err) or _text(out))[-_LONGEST_COMPLAINT:])
        return _text(out)


def _text(file: IO[bytes]) -> str:
    file.seek(0)
    return file.read().decode("utf-8", "replace").strip()


@contextmanager
def _watched(group: int) -> Iterator[None]:
    """End the command's process group if this process dies. It would otherwise run on with no time limit."""
    if os.name != "posix":
        yield
        return
    argv = [sys.executable, "-I", "-S", "-c", _WATCHDOG, str(group)]
    nowhere = subprocess.DEVNULL
    with subprocess.Popen(argv, stdin=subprocess.PIPE, stdout=nowhere, stderr=nowhere, start_new_session=True) as dog:
        try:
            yield
        finally:
            dog.kill()


def _end(process: subprocess.Popen[bytes], mark: str) -> None:
    """Kill a command and all that it started. A process that left its group is found by the variable `mark`."""
    import psutil

    for other in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            if mark in other.environ():
                for member in (other, *other.children(recursive=True)):
                    member.kill()
    if os.name == "posix":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()
