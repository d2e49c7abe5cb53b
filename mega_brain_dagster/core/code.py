"""Hashes of the package's own code and data, so that no one must remember to raise a version."""

from functools import cache
from pathlib import Path

from mega_brain_dagster.core.text import digest

PACKAGE = Path(__file__).resolve().parent.parent


@cache
def code_digest(*parts: str) -> str:
    """A hash of these files and folders of the package. With no parts, of the whole package."""
    paths = (path for part in parts or [""] for path in (PACKAGE / part, *sorted((PACKAGE / part).rglob("[!.]*"))))
    return digest(*(path.read_bytes() for path in paths if "__pycache__" not in path.parts and path.is_file()))
