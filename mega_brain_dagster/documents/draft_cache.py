"""`evidence/drafts`: the latest drafts, so that a document whose evidence has not changed is not drafted again."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from mega_brain_dagster.core.files import load_versioned, save_versioned
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.text import digest
from mega_brain_dagster.documents.inventory import DocumentKind, Stamp
from mega_brain_dagster.documents.notes import Draft

_FORMAT_VERSION = 1


class DraftCache:
    """Each draft stands under a hash of all that it was made from."""

    def __init__(self, home: Home, kind: DocumentKind) -> None:
        self._path = drafts_folder(home) / f"{kind}.json"
        self._stored = load_versioned(self._path, _FORMAT_VERSION, _undamaged) or {}
        self._used: dict[str, Any] = {}

    def draft(self, key: str, stamp: Stamp, make: Callable[[], Draft]) -> Draft:
        draft = Draft(stamp, *self._stored[key]) if key in self._stored else make()
        self._stored[key] = self._used[key] = draft.front, draft.body
        return draft

    def save(self) -> None:
        """Keep only the drafts that were asked for, so that no text outlives its source here."""
        content = {"checksum": digest(json.dumps(self._used)), "drafts": self._used}
        save_versioned(self._path, _FORMAT_VERSION, content, durable=False)


def drafts_folder(home: Home) -> Path:
    return home.evidence / "drafts"


def _undamaged(content: dict[str, Any]) -> dict[str, Any]:
    return dict(content["drafts"]) if content["checksum"] == digest(json.dumps(content["drafts"])) else {}
