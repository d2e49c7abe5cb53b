"""Receipts: for each step, what it last read and what it left on disk. By them alone is work skipped."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from mega_brain_dagster.core.files import load_derived, save_derived
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.sealed import Seal
from mega_brain_dagster.core.text import digest


@dataclass(frozen=True, slots=True)
class Receipt:
    """The record of one step's latest work."""

    code: str
    inputs: Mapping[str, str]
    """The version of each input."""
    files: Seal
    """The files that the step left, by their paths in the home."""

    @property
    def version(self) -> str:
        """Return the version of the step's output, which Dagster shows as its data version."""
        return digest(json.dumps([self.code, self.inputs, self.files.checksums], sort_keys=True))

    def changed_file(self, home: Home, files: Iterable[Path]) -> str | None:
        """Say which of the step's files was changed, added or deleted since. Returns None if none was."""
        then, now = self.files.checksums, Seal.of(home.root, files, self.files).checksums
        if not (differing := dict(now.items() ^ then.items())):
            return None
        path = min(differing)
        return f"{path} was {'deleted' if path not in now else 'changed' if path in then else 'added'}."


def load_receipts(home: Home) -> dict[str, Receipt]:
    """Return each step's receipt. There are none if the file is missing or damaged, so that every step runs again."""
    receipts = load_derived(
        home.evidence / "receipts.json",
        lambda content: {
            name: Receipt(code, inputs, Seal(checksums, stamps))
            for name, (code, inputs, checksums, stamps) in content["steps"].items()
        },
    )
    return receipts or {}


def save_receipts(home: Home, receipts: Mapping[str, Receipt]) -> None:
    """Store the receipts of all steps. One that a power cut loses only has its step run again."""
    steps = {name: (r.code, r.inputs, r.files.checksums, r.files.stamps) for name, r in receipts.items()}
    save_derived(home.evidence / "receipts.json", {"steps": steps}, durable=False)
