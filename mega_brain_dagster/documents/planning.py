"""What must change on disk for the documents to agree with the registry. Nothing here writes."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from mega_brain_dagster.build.trigger_log import withdrawal_reason
from mega_brain_dagster.documents.drafting import Drafter
from mega_brain_dagster.documents.hand_edits import hand_edits_alone, with_hand_edits
from mega_brain_dagster.documents.inventory import Document, DocumentKind, live_documents, read_stamp, read_text
from mega_brain_dagster.documents.markdown import escape
from mega_brain_dagster.documents.profiles import SubjectKey
from mega_brain_dagster.foundation.home import Home
from mega_brain_dagster.store.registry import Registry, open_registry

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


def plan_documents(home: Home, kind: DocumentKind, *, withheld: Collection[SubjectKey] = ()) -> list[DocumentChange]:
    """The changes that bring the agent files or the dossiers up to date with the shared (L2) registry.

    A `withheld` subject is retired, and no document links to it.
    """
    with open_registry(home, private=False) as registry:
        return plan_folder(registry, home, kind, withheld=withheld)


def plan_folder(
    registry: Registry, folder: Home, kind: DocumentKind, *, withheld: Collection[SubjectKey] = ()
) -> list[DocumentChange]:
    """As `plan_documents`, for any registry and any folder that is laid out like a home."""
    drafter, version = Drafter(registry, withheld), registry.facts.policy_version
    changes, planned = [], set()
    for relative, subject, draft in drafter.drafts(kind):
        path = folder.root / relative
        planned.add(path)
        # A file that is not text cannot be merged, so it is left alone. The verbatim check names it.
        if (existing := read_text(path) if path.exists() else "") is None:
            continue
        stamp = read_stamp(existing, path)
        if (content := with_hand_edits(draft, existing)) != existing:
            entity_type, name = subject.key if subject else (None, None)
            reason = (
                drafter.catalogue.titles.in_reason(subject.reason) if subject else "The index follows the triggers."
            )
            verb: Literal["create", "update"] = "update" if stamp and not stamp.retired else "create"
            changes.append(DocumentChange(path, verb, entity_type, name, reason, content, version))
    stale = [document for document in live_documents(folder, kind) if document.path not in planned]
    return [*changes, *_retirements(registry, drafter, stale, withheld)]


def _retirements(
    registry: Registry, drafter: Drafter, stale: list[Document], withheld: Collection[SubjectKey]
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
        notice = drafter.words["retired"].format(reason=escape(told))
        content = hand_edits_alone(read_text(document.path) or "", drafter.stamp(retired=True), notice)
        yield DocumentChange(document.path, "retire", *key, reason, content, registry.facts.policy_version)
