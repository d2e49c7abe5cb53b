"""What differs between operating systems and machines: replacing a process, and how much memory there is."""

import atexit
import gc
import os
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from importlib.abc import MetaPathFinder
from pathlib import Path
from typing import NoReturn

import psutil

_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")
_M_ARENA_MAX = -8


def become(command: list[str], environment: Mapping[str, str]) -> NoReturn:
    """Run a command in this process's place. Windows's `execve` would split its arguments, and not wait for it."""
    if sys.platform != "win32":
        os.execve(command[0], command, environment)
    with subprocess.Popen(command, env=environment) as child:
        while True:
            with suppress(KeyboardInterrupt):  # Ctrl+C reaches the command too, which ends in its own time.
                sys.exit(child.wait())


def spare_addresses() -> None:
    """Keep allocators from reserving addresses that they never use, which count against `ulimit -v`. Call it first."""
    # Arrow's own allocator reserves a gigabyte at once.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    if sys.platform == "linux":
        import ctypes
        import resource

        # glibc reserves 64 MB for each thread's arena. Fewer arenas can be slower, so only where there is a limit.
        is_limited = resource.getrlimit(resource.RLIMIT_AS)[0] != resource.RLIM_INFINITY
        if is_limited and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
            mallopt(_M_ARENA_MAX, 2)


def collect_rarely() -> None:
    """Make garbage collection rare in a process of our own. It makes millions of objects, and few cycles."""
    gc.set_threshold(100_000, 50, 100)
    # Python would otherwise search all objects for cycles on its way out.
    atexit.register(gc.freeze)


class _NoPandas(MetaPathFinder):
    def find_spec(self, name: str, *_: object, **__: object) -> None:
        """Refuse pandas as if it were not installed, and leave every other module to the usual finders."""
        if name == "pandas":
            raise ModuleNotFoundError("This process does without pandas.", name=name)


def do_without_pandas() -> None:
    """Have imports of pandas fail in a process of our own that needs none.

    Arrow and DuckDB work without it, but where it is installed they load it, in 0.3 s, to look at any Python value.
    """
    sys.meta_path.insert(0, _NoPandas())


def usable_memory() -> int:
    """Return the bytes that may be used: the least of the machine's memory, the container's limit and `ulimit -v`."""
    found = [psutil.virtual_memory().total]
    for path in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):
            found.append(int(Path(path).read_text("ascii")))
    if sys.platform != "win32":
        import resource

        found.append(resource.getrlimit(resource.RLIMIT_AS)[0])
    return min(size for size in found if size > 0)
