"""Work that pauses between its stages.

A scan takes all files of a batch through one stage before the next. The stage's code and tables then stay in the
processor's cache, which makes it faster than finishing one file at a time.
"""

from collections.abc import Generator
from typing import TypeVar

_T = TypeVar("_T")

Staged = Generator[None, None, _T]
"""A generator that yields after each stage, and returns its result. Call it with `yield from` or `finish`."""


def finish(work: Staged[_T]) -> _T:
    """Run all stages of some work, and return its result."""
    try:
        while True:
            next(work)
    except StopIteration as done:
        result: _T = done.value
        return result
