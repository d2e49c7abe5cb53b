"""The log of runs and errors, `logs/intelligence.log`, with one JSON object on each line."""

import traceback
from contextlib import suppress
from typing import Any

from mega_brain_dagster.core.errors import MegaBrainError
from mega_brain_dagster.core.files import append_lines, now
from mega_brain_dagster.core.home import Home

_FORMAT_VERSION = 1


def log_event(home: Home, event: str, *, level: str = "info", **facts: Any) -> None:
    """Add a line to the log. Logging never creates a home, and never raises an error of its own."""
    if home.root.is_dir():
        record = {"version": _FORMAT_VERSION, "timestamp": now(), "level": level, "event": event, **facts}
        with suppress(OSError):
            append_lines(home.logs / "intelligence.log", record)


def log_error(home: Home, error: BaseException, *, during: str) -> None:
    """Record an error with its code and stack trace."""
    if isinstance(error, FileNotFoundError):
        code = "FILE_NOT_FOUND"
    else:
        code = "REFUSED" if isinstance(error, MegaBrainError) else "UNEXPECTED"
    stack_trace = "".join(traceback.format_exception(error))
    log_event(home, "error", level="error", code=code, during=during, message=str(error), stack_trace=stack_trace)
