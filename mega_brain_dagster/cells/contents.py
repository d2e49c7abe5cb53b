"""`logs/contents`: what a file held before an action, and what a waiting action would write."""

import zlib
from collections.abc import Collection
from pathlib import Path

from mega_brain_dagster.foundation.files import write_file
from mega_brain_dagster.foundation.home import Home
from mega_brain_dagster.foundation.text import digest


def keep_content(home: Home, content: bytes) -> None:
    write_file(_folder(home) / digest(content), zlib.compress(content))


def kept_content(home: Home, key: str) -> bytes | None:
    """The content with this digest. None where it is gone or damaged."""
    try:
        content = zlib.decompress((_folder(home) / key).read_bytes())
    except (OSError, zlib.error):
        return None
    return content if digest(content) == key else None


def drop_contents(home: Home, *, keep: Collection[str]) -> None:
    for path in _folder(home).glob("*"):
        if path.name not in keep:
            path.unlink()


def _folder(home: Home) -> Path:
    return home.logs / "contents"
