"""The stamp that each of our documents carries, and which documents are on disk."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal
from urllib.parse import quote, unquote

from mega_brain_dagster.core.decoding import decode
from mega_brain_dagster.core.errors import require_format
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import GENERATED_MARK

DocumentKind = Literal["agent", "dossier"]
STAMP = re.compile(rf"<!--\s+{GENERATED_MARK}((?:\s+\w+=\S+)+)\s+-->\n?")
AGENT_FOLDERS = {"role": "agents", "person": "agents/experts", "theme": "agents/topics"}
_FOLDERS: dict[str, tuple[DocumentKind, str]] = {
    **{folder: ("agent", entity_type) for entity_type, folder in AGENT_FOLDERS.items()},
    "dossiers/themes": ("dossier", "theme"),
    "dossiers/people": ("dossier", "person"),
}
_FORMAT_VERSION = 1


@dataclass(frozen=True, slots=True)
class Stamp:
    """An index has no subject. A retired document has none either, since its subject may now be private."""

    policy_version: str
    layer: str
    entity_type: str | None = None
    subject: str | None = None
    retired: bool = False
    origin: str | None = None
    """In a copy that was installed in a project, a hash of the home that it came from."""
    was: str | None = None
    """In a retired document, a hash of its subject, by which its hand edits find that again."""

    def __str__(self) -> str:
        fields = {"format": _FORMAT_VERSION, "policy": self.policy_version, "layer": self.layer}
        fields |= {"type": self.entity_type, "subject": self.subject, "state": "retired" if self.retired else None}
        fields |= {"from": self.origin, "was": self.was}
        pairs = " ".join(f"{name}={quote(str(value), safe='')}" for name, value in fields.items() if value)
        return f"<!-- {GENERATED_MARK} {pairs.replace('--', '-%2D')} -->"


@dataclass(frozen=True, slots=True)
class Document:
    """A generated document about one subject."""

    path: Path
    kind: DocumentKind
    entity_type: str
    subject: str
    policy_version: str
    layer: str


def read_stamp(text: str, place: object) -> Stamp | None:
    """None for a file that is not ours. A newer format is refused."""
    if not (match := STAMP.search(text)):
        return None
    fields = {name: unquote(value) for name, _, value in (pair.partition("=") for pair in match[1].split())}
    if fields.get("format", "").isdecimal():
        require_format(place, int(fields["format"]), _FORMAT_VERSION)
    named = fields.get("type"), fields.get("subject"), fields.get("state") == "retired", fields.get("from")
    return Stamp(fields.get("policy", ""), fields.get("layer", ""), *named, fields.get("was"))


def read_text(path: Path) -> str | None:
    """A document as an editor left it, in any encoding. None where the file is not text."""
    try:
        text = decode(path.read_bytes())
    except (UnicodeError, IsADirectoryError):
        return None
    return None if "\0" in text else text


def document_files(home: Home, kind: DocumentKind | None = None) -> Iterator[tuple[DocumentKind, Path]]:
    """Each Markdown file in the folders that we write to, whoever wrote it."""
    for folder, (found, _) in _FOLDERS.items():
        if kind in (None, found):
            yield from ((found, path) for path in sorted((home.root / folder).glob("*.md")) if path.is_file())


def entity_type_of(home: Home, path: Path) -> str:
    """What the documents in this file's folder are about."""
    return _FOLDERS[home.relative(path.parent)][1]


def live_documents(home: Home, kind: DocumentKind | None = None) -> list[Document]:
    """The agent files and dossiers on disk that we wrote and have not retired."""
    documents = []
    for found, path in document_files(home, kind):
        stamp = read_stamp(read_text(path) or "", path)
        if stamp and stamp.entity_type and stamp.subject:
            documents.append(Document(path, found, stamp.entity_type, stamp.subject, stamp.policy_version, stamp.layer))
    return documents
