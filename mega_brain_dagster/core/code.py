"""The version of the code, as a hash, so that no one must remember to raise a number."""

from functools import cache
from importlib.metadata import version
from pathlib import Path

from mega_brain_dagster.core.text import digest

PACKAGE = Path(__file__).resolve().parent.parent
# Their parsers, word lists or file formats shape what is stored.
_LIBRARIES = (
    *("charset-normalizer", "comrak", "detect-secrets", "duckdb", "lxml", "nicknames", "pypdfium2", "striprtf"),
    *("python-dateutil", "tantivy"),
)


def library_versions() -> str:
    """Name the installed version of each library that shapes what is stored."""
    return ", ".join(f"{name} {version(name)}" for name in _LIBRARIES)


@cache
def code_version() -> str:
    """Return the release with a hash of every file of the package and of the libraries' versions."""
    files = (path for path in sorted(PACKAGE.rglob("[!.]*")) if "__pycache__" not in path.parts and path.is_file())
    hashed = digest(library_versions(), *(path.read_bytes() for path in files))
    return f"{version('mega-brain-dagster')}+{hashed[:8]}"
