"""Which documents are on disk: the stamp that each carries, and the keys under which the last run wrote them."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal
from urllib.parse import quote, unquote

from mega_brain_dagster.core.decoding import decode
from mega_brain_dagster.core.errors import require_format
from mega_brain_dagster.core.files import load_derived, save_derived
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import GENERATED_MARK
from mega_brain_dagster.registry.database import Registry, history_is_private

DocumentKind = Literal["agent", "dossier"]
DOCUMENT_KINDS: tuple[DocumentKind, ...] = ("agent", "dossier")
SubjectKey = tuple[str, str]
"""An entity's type and canonical name."""
STAMP = re.compile(rf"<!--\s+{GENERATED_MARK}((?:\s+\w+=\S+)+)\s+-->\n?")
MARK_REACH = 4096
"""How far into a file its stamp is looked for, by the scan that keeps our own output out of the evidence."""
AGENT_FOLDERS = {"role": "agents", "person": "agents/experts", "theme": "agents/topics"}
_FOLDERS: dict[DocumentKind, tuple[str, ...]] = {
    "agent": tuple(AGENT_FOLDERS.values()),
    "dossier": ("dossiers/themes", "dossiers/people", "dossiers/frameworks"),
}
_FORMAT_VERSION = 2


@dataclass(frozen=True, slots=True)
class Stamp:
    """The comment that marks a file as generated, and says what it is about.

    An index has no subject. A retired document has none either, since its subject may now be private.
    """

    policy_version: str
    layer: str
    entity_type: str | None = None
    subject: str | None = None
    retired: bool = False
    origin: str | None = None
    """In a copy that was installed in a project, a hash of the home that it came from."""
    was: str | None = None
    """In a retired document of format 1, a hash of its subject."""
    checksum: str | None = None
    """A hash of the generated body, by which an edit outside the notes block is noticed."""
    key_hashes: tuple[str, ...] = ()
    """A hash of each generated key of the front matter. Any other key is the user's."""
    by: str | None = None
    """In an installed copy, `name` if the user chose it, or else `all`."""

    def __str__(self) -> str:
        fields = {"format": _FORMAT_VERSION, "policy": self.policy_version, "layer": self.layer}
        fields |= {"type": self.entity_type, "subject": self.subject, "state": "retired" if self.retired else None}
        fields |= {"from": self.origin, "was": self.was, "text": self.checksum, "keys": ".".join(self.key_hashes)}
        fields |= {"by": self.by}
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
    """Return the stamp in a text, or None if it has none. A newer format is refused, with `place` in the error."""
    if not (match := STAMP.search(text)):
        return None
    fields = {name: unquote(value) for name, _, value in (pair.partition("=") for pair in match[1].split())}
    if fields.get("format", "").isdecimal():
        require_format(place, int(fields["format"]), _FORMAT_VERSION)
    named = fields.get("type"), fields.get("subject"), fields.get("state") == "retired", fields.get("from")
    hashes = fields.get("text"), tuple(filter(None, fields.get("keys", "").split(".")))
    return Stamp(
        fields.get("policy", ""), fields.get("layer", ""), *named, fields.get("was"), *hashes, fields.get("by")
    )


def read_text(path: Path) -> str | None:
    """Read a document as an editor left it, in any encoding. Return None if it is not a text file."""
    return None if path.is_dir() else text_of(path.read_bytes())


def text_of(data: bytes) -> str | None:
    """Decode the bytes of a document. Return None if they are not text."""
    try:
        text = decode(data)
    except UnicodeError:
        return None
    return None if "\0" in text else text


def document_files(home: Home, kind: DocumentKind | None = None) -> Iterator[tuple[DocumentKind, Path]]:
    """Yield each Markdown file in the folders of agent files and dossiers, with its kind, whoever wrote it."""
    for found, folders in _FOLDERS.items():
        for folder in folders if kind in (None, found) else ():
            yield from ((found, path) for path in sorted((home.root / folder).glob("*.md")) if path.is_file())


def live_documents(home: Home, kind: DocumentKind | None = None) -> list[Document]:
    """Return the generated agent files and dossiers on disk that are not retired."""
    documents = []
    for found, path in document_files(home, kind):
        data = path.read_bytes()
        # The stamp is ASCII and near the top, unless an editor has changed that.
        stamp = read_stamp(data[:MARK_REACH].decode("latin-1"), path) or read_stamp(text_of(data) or "", path)
        if stamp and stamp.entity_type and stamp.subject:
            documents.append(Document(path, found, stamp.entity_type, stamp.subject, stamp.policy_version, stamp.layer))
    return documents


def load_keys(home: Home, kind: DocumentKind) -> dict[Path, str]:
    """Return, for each document that the last run left, the hash of its key and its file."""
    stored = load_derived(keys_file(home, kind), lambda content: dict(content["keys"])) or {}
    return {home.root / place: key for place, key in stored.items()}


def noted_documents(home: Home, kind: DocumentKind) -> list[Path]:
    """Return the documents in which the last run found notes or keys of the user's."""
    stored = load_derived(keys_file(home, kind), lambda content: list(content["noted"])) or []
    return [home.root / place for place in stored]


def save_keys(registry: Registry, kind: DocumentKind, keys: Mapping[Path, str], noted: Iterable[Path]) -> None:
    """Store the keys of the documents that were written from this registry, and which of them have notes.

    Without this file, the next run renders every document again.
    """
    home = registry.home
    stored = {
        "registry": registry.facts.content,
        "keys": {home.relative(path): key for path, key in keys.items()},
        "noted": sorted(map(home.relative, noted)),
    }
    save_derived(keys_file(home, kind), stored, durable=False)


def may_name_private_sources(shared: Registry, kind: DocumentKind) -> bool:
    """Tell whether the documents of a kind are older than this shared registry, in a home that has had private sources.

    They may then hold the name, title or path of one that has turned private, which is too short for a search to find.
    """
    written_from = load_derived(keys_file(shared.home, kind), lambda content: content["registry"])
    return written_from != shared.facts.content and history_is_private(shared.home)


def keys_file(home: Home, kind: DocumentKind) -> Path:
    """Return the file that `save_keys` writes."""
    return home.evidence / "documents" / f"{kind}.json"
