"""`evidence/receipts.json`: for each step, what it last read and what it left on disk."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass

from mega_brain_dagster.core.files import load_versioned, save_versioned
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.text import digest

_FORMAT_VERSION = 1


@dataclass(frozen=True, slots=True)
class Receipt:
    code: str
    inputs: Mapping[str, str]
    """The version of each input."""
    files: Mapping[str, int]
    """The checksum of each file that the step left, by its path in the home."""
    rows: int | None = None
    """The size of the step's output, where the step counted it."""

    @property
    def version(self) -> str:
        """The version of the step's outputs."""
        return digest(json.dumps([self.code, self.inputs, self.files], sort_keys=True))


def load_receipts(home: Home) -> dict[str, Receipt]:
    """By step. Empty if the file is missing or damaged, in which case every step runs again."""
    receipts = load_versioned(
        home.evidence / "receipts.json",
        _FORMAT_VERSION,
        lambda content: {name: Receipt(**receipt) for name, receipt in content["steps"].items()},
    )
    return receipts or {}


def save_receipt(home: Home, step: str, receipt: Receipt) -> None:
    steps = {name: asdict(each) for name, each in (load_receipts(home) | {step: receipt}).items()}
    save_versioned(home.evidence / "receipts.json", _FORMAT_VERSION, {"steps": steps})
