"""What an audit worked out before. Losing it only costs time."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from mega_brain_dagster.foundation.files import write_file
from mega_brain_dagster.foundation.home import Home


def cached(home: Home, name: str, version: str) -> Any:
    """None unless it was kept under this version, which hashes all that it depends on, the code included."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        stored = json.loads(_file(home, name).read_bytes())
        return stored["value"] if stored["version"] == version else None
    return None


def keep(home: Home, name: str, version: str, value: object) -> None:
    """An audit only reads: it creates no home, and works in one that cannot be written to."""
    if home.evidence.is_dir():
        with suppress(OSError):
            write_file(_file(home, name), json.dumps({"version": version, "value": value}))


def _file(home: Home, name: str) -> Path:
    return home.evidence / "audits" / f"{name}.json"
