"""What must change on disk for the documents to agree with the registry. Nothing here writes."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.text import digest
from mega_brain_dagster.documents.draft_cache import DraftCache
from mega_brain_dagster.documents.drafting import Drafter
from mega_brain_dagster.documents.hand_edits import hand_edits_alone
from mega_brain_dagster.documents.inventory import (
    Document,
    DocumentKind,
    document_files,
    live_documents,
    read_stamp,
    read_text,
)
from mega_brain_dagster.documents.markdown import escape
from mega_brain_dagster.documents.moving import Moves, written
from mega_brain_dagster.documents.profiles import SubjectKey
from mega_brain_dagster.registry.database import Registry, open_registry
from mega_brain_dagster.registry.trigger_log import withdrawal_reason

_GONE = "No shared source gives evidence for it any more, or it was merged, renamed or ignored."


@dataclass(frozen=True, slots=True)
class DocumentChange:
    path: Path
    verb: Literal["create", "update", "retire"]
    entity_type: str | None
    subject: str | None
    """None for an index."""
    reason: str
    content: str | None
    """The whole file, hand edits included. None: the file is to be deleted."""
    policy_version: str
    was: str | None = None
    """The digest of the file that the plan started from. A person may save it again meanwhile."""
    brings_edits: bool = False
    """It takes in hand edits from another file, which gives them up in the plan after this change."""


def plan_documents(
    home: Home, kind: DocumentKind, *, withheld: Collection[SubjectKey] = (), earlier: DraftCache | None = None
) -> list[DocumentChange]:
    """The changes that bring the agent files or the dossiers up to date with the shared (L2) registry.

    A `withheld` subject is retired, and no document links to it.
    """
    with open_registry(home, private=False) as registry:
        return plan_folder(registry, home, kind, withheld=withheld, earlier=earlier)


def plan_folder(
    registry: Registry,
    folder: Home,
    kind: DocumentKind,
    *,
    withheld: Collection[SubjectKey] = (),
    earlier: DraftCache | None = None,
) -> list[DocumentChange]:
    """As `plan_documents`, for any registry and any folder that is laid out like a home."""
    drafter, version = Drafter(registry, withheld), registry.facts.policy_version
    drafts = {folder.root / drafted.path: drafted for drafted in drafter.drafts(kind, earlier)}
    ours = {*drafts, *(path for _, path in document_files(folder, kind))}
    seen = {path: digest(path.read_bytes()) for path in ours if path.is_file()}
    moves = Moves(registry, folder, kind, {each.subject.key: path for path, each in drafts.items() if each.subject})
    changes = []
    for path, (_, subject, draft) in drafts.items():
        # A file that is not text cannot be merged, so it is left alone. The verbatim check names it.
        if (existing := read_text(path) if path.exists() else "") is None:
            continue
        stamp = read_stamp(existing, path)
        if (content := moves.content(path, draft, existing)) != existing:
            entity_type, name = subject.key if subject else (None, None)
            reason = (
                drafter.catalogue.titles.in_reason(subject.reason) if subject else "The index follows the triggers."
            )
            verb: Literal["create", "update"] = "update" if stamp and not stamp.retired else "create"
            changes.append(DocumentChange(path, verb, entity_type, name, reason, content, version))
    stale = [document for document in live_documents(folder, kind) if document.path not in drafts]
    changes += _retirements(registry, drafter, moves, stale, withheld)
    for path in sorted(moves.left - drafts.keys() - {document.path for document in stale}):
        reason, rest = "Its hand edits have followed their subject.", _retired(drafter, moves, path, _GONE)
        changes.append(DocumentChange(path, "retire", None, None, reason, rest, version))
    return [replace(change, was=seen.get(change.path), brings_edits=moves.receives(change.path)) for change in changes]


def _retirements(
    registry: Registry, drafter: Drafter, moves: Moves, stale: list[Document], withheld: Collection[SubjectKey]
) -> Iterator[DocumentChange]:
    subjects = {subject.key: subject for subject in drafter.catalogue.subjects}
    for document in stale:
        key = document.entity_type, document.subject
        if key in withheld:
            reason = told = "A person decided that this document is not to be written."
        elif subject := subjects.get(key):
            lacks = (
                "It has too few usable quotes for an agent file."
                if subject.ready
                else subject.refusal or drafter.catalogue.titles.in_reason(subject.reason)
            )
            place = drafter.catalogue.path(subject, document.kind)
            reason = told = f"It belongs at {place}." if place else lacks
        else:
            reason = withdrawal_reason(registry, *key)
            # The notice outlives this registry, so it names nothing that could turn private later.
            known = registry.value("SELECT 1 FROM entities WHERE entity_type = ? AND canonical = ?", key)
            told = reason if known else _GONE
        content = _retired(drafter, moves, document.path, told)
        yield DocumentChange(document.path, "retire", *key, reason, content, registry.facts.policy_version)


def _retired(drafter: Drafter, moves: Moves, path: Path, reason: str) -> str | None:
    """What is left of a file that gets no document: the hand edits that have nowhere else to go."""
    own, about, notes = moves.remains(path)
    notice = drafter.words["retired"].format(reason=escape(reason))
    return hand_edits_alone(own, replace(drafter.stamp(retired=True), was=about), notice, written(notes))
