"""Whether a version of a document draws on a source that has turned private since it was written."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Literal

from mega_brain_dagster.cells.actions import OWN_FILE, Action, file_action, kept_content, restore_file
from mega_brain_dagster.cells.contracts import autonomy_of, require_cell
from mega_brain_dagster.cells.events import OPEN, Event
from mega_brain_dagster.cells.gate import act, level_detail, open_proposals, veto_detail, vetoes
from mega_brain_dagster.core.errors import MegaBrainError
from mega_brain_dagster.core.files import load_versioned, save_versioned
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import ENTITY_TYPES, EntityType
from mega_brain_dagster.core.text import bare_words, digest
from mega_brain_dagster.documents.draft_cache import DraftCache
from mega_brain_dagster.documents.inventory import (
    Document,
    DocumentKind,
    document_files,
    live_documents,
    read_stamp,
    read_text,
)
from mega_brain_dagster.documents.markdown import escape, read_quotes
from mega_brain_dagster.documents.moving import Moves, loses_edits, written
from mega_brain_dagster.documents.notes import hand_edits_alone
from mega_brain_dagster.documents.render import Drafter
from mega_brain_dagster.documents.subjects import SubjectKey
from mega_brain_dagster.registry.database import Registry, history_is_private, open_registry
from mega_brain_dagster.registry.history import withdrawal_reason
from mega_brain_dagster.registry.journal import in_force, read_journal

_FILE, _FORMAT_VERSION = "shared_names.json", 1
_NAMES = "SELECT unnest([canonical, title]) FROM entities UNION SELECT unnest([path, title]) FROM sources"


def remember_shared_names(home: Home) -> None:
    """Note the names that documents may now hold. One that turns private need not stay in any registry."""
    known = once_shared(home)
    with open_registry(home) as shared:
        if new := set(filter(None, shared.column(_NAMES))) - known:
            save_versioned(home.logs / _FILE, _FORMAT_VERSION, {"names": sorted(known | new)})


def once_shared(home: Home) -> set[str]:
    return load_versioned(home.logs / _FILE, _FORMAT_VERSION, lambda stored: set(stored["names"])) or set()


@dataclass(frozen=True)
class PrivateTraces:
    home: Home

    def only_in(self, text: str, other: str) -> bool:
        """Whether `text`, and not `other`, cites what is not shared or names what the shared build does not.

        A file that was moved and edited looks like a deleted one, so any citation or name that is gone counts.
        """
        if not self._applies:
            return False
        cited, kept = ({quote.citation for quote in read_quotes(each)} for each in (text, other))
        if cited - kept - self._shared_citations:
            return True
        lines = set(other.split("\n"))
        dropped = f" {bare_words(' '.join(line for line in text.splitlines() if line not in lines))} "
        return any(f" {name} " in dropped for name in self._private_names)

    @cached_property
    def _applies(self) -> bool:
        return self.home.registry.exists() and history_is_private(self.home)

    @cached_property
    def _shared_citations(self) -> set[str]:
        with open_registry(self.home) as shared:
            return set(shared.column("SELECT chunk_id FROM chunks"))

    @cached_property
    def _private_names(self) -> set[str]:
        with open_registry(self.home) as shared, open_registry(self.home, private=True) as whole:
            names = {*whole.column(_NAMES), *once_shared(self.home)} - set(shared.column(_NAMES))
        return {bare_words(name) for name in names if name} - {""}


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


@dataclass(frozen=True, slots=True)
class Written:
    """The documents that were changed or, in a dry run, would be."""

    written: Sequence[Path]
    retired: Sequence[Path]
    proposed: Sequence[Path]
    """Changes that wait for approval, or that are only recommended."""
    events: Sequence[Event]


def write_documents(home: Home, kind: DocumentKind, *, dry_run: bool = False) -> Written:
    """Bring the documents of one kind up to date with the published registry, as far as their cell may."""
    cell = f"{kind}_writer"
    withheld, drafts = withheld_subjects(home, cell), DraftCache(home, kind)
    changes, ended = plan_documents(home, kind, withheld=withheld, earlier=drafts), []
    if not dry_run:
        drafts.save()
    if not dry_run and (first := [change for change in changes if change.brings_edits]):
        # Hand edits are written to their new file before the old one gives them up.
        tried = zip(first, _put_through(home, cell, first), strict=True)
        # A failure here fails the step even if the next write succeeds: the old file still has its edits to give up.
        ended = [(change, event) for change, event in tried if event.status in ("done", "failed")]
        changes = plan_documents(home, kind, withheld=withheld, earlier=drafts)
    events = _put_through(home, cell, changes, dry_run=dry_run, all_of=cell)
    changes, events = [change for change, _ in ended] + changes, [event for _, event in ended] + events
    if failures := [f"{e.action.summary} failed. {e.detail}" for e in events if e.status in ("failed", "refused")]:
        raise MegaBrainError("\n".join(list(dict.fromkeys(failures))[:5]))
    outcomes = [(home.root / change.path, change.verb, e.status) for change, e in zip(changes, events, strict=True)]
    return Written(
        written=[path for path, verb, status in outcomes if status == "done" and verb != "retire"],
        retired=[path for path, verb, status in outcomes if status == "done" and verb == "retire"],
        proposed=[path for path, _, status in outcomes if status in OPEN],
        events=events,
    )


def withheld_subjects(home: Home, cell: str) -> list[tuple[EntityType, str]]:
    keys = [key.partition(":") for vetoed, key in vetoes(in_force(read_journal(home))) if vetoed == cell]
    return [(type_, subject) for type_ in ENTITY_TYPES for first, _, subject in keys if first == type_]


def held_back(home: Home, entity_type: EntityType, subject: str, document: str | None, *, due: bool) -> str | None:
    """What keeps a subject's `document` from being written or changed. It is `due` if triggered and not on disk."""
    cell = "agent_writer" if entity_type == "role" else "dossier_writer"
    standing = in_force(read_journal(home))
    as_it_is = document and f"{document}@{digest((home.root / document).read_bytes())}>"
    for (vetoed, key), veto in vetoes(standing).items():
        if vetoed == cell and (key == f"{entity_type}:{subject}" or (as_it_is and key.startswith(as_it_is))):
            return veto_detail(veto)
    for event in open_proposals(home, cell):
        if event.action.exact_evidence == {"entity_type": entity_type, "subject": subject}:
            return event.detail
    level = autonomy_of(cell, contract := require_cell(home, cell), standing)
    return level_detail(cell, contract, level) if due and level != "controlled" else None


def _put_through(
    home: Home, cell: str, changes: Sequence[DocumentChange], *, dry_run: bool = False, all_of: str | None = None
) -> list[Event]:
    actions, private = [_action(home, cell, change) for change in changes], PrivateTraces(home)
    if changes and not dry_run:
        remember_shared_names(home)
    required = {
        action.id
        for action, change in zip(actions, changes, strict=True)
        if change.verb != "create" and private.only_in(read_text(home.root / change.path) or "", change.content or "")
    }
    return act(home, actions, HANDLERS, dry_run=dry_run, all_of=all_of, required=required)


def _action(home: Home, cell: str, change: DocumentChange) -> Action:
    path = home.root / change.path
    action = Action(
        cell,
        f"{change.verb}_document",
        key=f"{change.entity_type}:{change.subject}" if change.subject else home.relative(path),
        summary=f"{change.verb.capitalize()} {home.relative(path)}",
        reason=change.reason,
        policy_version=change.policy_version,
        exact_evidence={"entity_type": change.entity_type, "subject": change.subject},
    )
    action = file_action(home, action, path, change.content)
    brings = {"brings_edits": True} if change.brings_edits else {}
    action = replace(action, params={**action.params, "was": change.was, **brings})
    if change.verb == "create":
        return action
    # A veto holds back this one change. A later one may take out a quote that has since become private.
    return replace(action, key="{path}@{was}>{becomes}".format_map(action.params))


def _would_lose_edits(home: Home, action: Action) -> bool:
    """Whether the action brought hand edits that no other file holds any more."""
    path, was = home.root / action.params["path"], action.params["was"]
    if not (action.params.get("brings_edits") and path.exists()):
        return False
    earlier = kept_content(home, was) if was else None
    return loses_edits(read_text(path) or "", (earlier or b"").decode(errors="replace"))


def _take_back_creation(home: Home, action: Action) -> None:
    """Undo a creation. A document with hand edits that this would lose is left to the next plan, which keeps them."""
    if not (OWN_FILE.undo_gate(home, action) or _would_lose_edits(home, action)):
        restore_file(home, action)


def _creation_undo_gate(home: Home, action: Action) -> str | None:
    return None if action.exact_evidence.get("subject") else OWN_FILE.undo_gate(home, action)


def _change_undo_gate(home: Home, action: Action) -> str | None:
    path = action.params["path"]
    if fault := OWN_FILE.undo_gate(home, action):
        return fault
    if _would_lose_edits(home, action):
        return "It brought hand edits from another document, which would be lost. Undo the rename or merge."
    earlier = (kept_content(home, action.params["was"]) or b"").decode(errors="replace")
    present = read_text(home.root / path) if (home.root / path).exists() else ""
    if PrivateTraces(home).only_in(earlier, present or ""):
        return f"What {path} held before draws on a source that is no longer shared. Share that source again instead."
    return None


HANDLERS = {
    "create_document": replace(OWN_FILE, undo=_take_back_creation, undo_gate=_creation_undo_gate),
    "update_document": replace(OWN_FILE, undo_gate=_change_undo_gate),
    "retire_document": replace(OWN_FILE, undo_gate=_change_undo_gate),
}
