"""What differs from machine to machine."""

import os
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

import psutil

_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def become(command: list[str], environment: Mapping[str, str]) -> NoReturn:
    """Run a command in this process's place. Windows's `execve` would split its arguments, and not wait for it."""
    if sys.platform != "win32":
        os.execve(command[0], command, environment)
    with subprocess.Popen(command, env=environment) as child:
        while True:
            with suppress(KeyboardInterrupt):  # Ctrl+C reaches the command too, which ends in its own time.
                sys.exit(child.wait())


def usable_memory() -> int:
    """In bytes: the least of the machine's memory, the container's limit, and `ulimit -v`."""
    found = [psutil.virtual_memory().total]
    for path in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):
            found.append(int(Path(path).read_text("ascii")))
    if sys.platform != "win32":
        import resource

        found.append(resource.getrlimit(resource.RLIMIT_AS)[0])
    return min(size for size in found if size > 0)
