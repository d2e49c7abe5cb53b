"""The cells that write agent files and dossiers: the plan of `documents`, put through the gate."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from mega_brain_dagster.cells.actions import Action
from mega_brain_dagster.cells.contracts import autonomy_of, require_cell
from mega_brain_dagster.cells.events import OPEN, Event, kept_content
from mega_brain_dagster.cells.file_actions import OWN_FILE, file_action, restore_file
from mega_brain_dagster.cells.gate import act, level_detail, veto_detail, vetoes
from mega_brain_dagster.cells.proposals import open_proposals
from mega_brain_dagster.core.errors import MegaBrainError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import ENTITY_TYPES, EntityType
from mega_brain_dagster.core.text import digest
from mega_brain_dagster.documents.draft_cache import DraftCache
from mega_brain_dagster.documents.inventory import DocumentKind, read_text
from mega_brain_dagster.documents.moving import loses_edits
from mega_brain_dagster.documents.planning import DocumentChange, plan_documents
from mega_brain_dagster.documents.private_traces import PrivateTraces, remember_shared_names
from mega_brain_dagster.registry.journal import in_force, read_journal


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
    return act(home, actions, dry_run=dry_run, all_of=all_of, required=required)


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
    return None if action.exact_evidence["subject"] else OWN_FILE.undo_gate(home, action)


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
