"""Running the user's `delegate` command: a prompt on stdin, an answer on stdout, a time limit and no shell."""

import os
import signal
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from mega_brain_dagster.foundation.errors import MegaBrainError

_LONGEST_COMPLAINT = 300


class DelegateError(MegaBrainError):
    """The delegate could not be started, failed or ran out of time."""


def run_delegate(command: Sequence[str], prompt: str, *, seconds: float = 120, cwd: Path | None = None) -> str:
    """What the command printed, trimmed. When its time is up, it is ended with all that it started."""
    remedy = "Check `delegate` in config/settings.yaml."
    pipe = subprocess.PIPE
    try:
        process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, cwd=cwd, start_new_session=True)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise DelegateError(f"The delegate {command[0]} cannot be started: {cause}. {remedy}") from None
    with process:
        try:
            answer, complaint = process.communicate(prompt.encode("utf-8", "replace"), timeout=seconds)
        except BaseException as error:
            _end(process)
            if isinstance(error, subprocess.TimeoutExpired):
                raise DelegateError(f"The delegate {command[0]} gave no answer in {seconds:g} s. {remedy}") from None
            raise
    if process.returncode:
        said = " ".join(complaint.decode("utf-8", "replace").split())[-_LONGEST_COMPLAINT:]
        cause = f"exited with {process.returncode}" + (f" ({said})" if said else "")
        raise DelegateError(f"The delegate {command[0]} {cause}. {remedy}")
    return answer.decode("utf-8", "replace").strip()


def _end(process: subprocess.Popen[bytes]) -> None:
    with suppress(ProcessLookupError, PermissionError):
        if os.name == "posix":
            os.killpg(process.pid, signal.SIGKILL)
        else:
            process.kill()
