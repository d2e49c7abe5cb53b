"""The writer of agent files and dossiers, which keeps those on disk in step with the registry.

Only a document whose key or file has changed is rendered. Its cell gates its creation and its retirement.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Literal

from mega_brain_dagster.cells.actions import OWN_FILE, Action, file_action, kept_content, restore_file
from mega_brain_dagster.cells.contracts import autonomy_of, require_cell
from mega_brain_dagster.cells.events import OPEN, Event
from mega_brain_dagster.cells.gate import act, level_detail, open_proposals, veto_detail, vetoes
from mega_brain_dagster.core.errors import MegaBrainError, describe_error
from mega_brain_dagster.core.files import load_versioned, rename, save_versioned, write_file
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.log import log_event
from mega_brain_dagster.core.records import ENTITY_TYPES, EntityType
from mega_brain_dagster.core.text import bare_words, digest
from mega_brain_dagster.documents.inventory import (
    DOCUMENT_KINDS,
    DocumentKind,
    Stamp,
    SubjectKey,
    document_files,
    load_keys,
    noted_documents,
    read_stamp,
    read_text,
    save_keys,
    text_of,
)
from mega_brain_dagster.documents.markdown import read_quotes
from mega_brain_dagster.documents.notes import (
    CARRIED_MARK,
    edited_elsewhere,
    move_notes,
    notes_alone,
    parse_document,
    save_aside,
    saved_warning,
    with_notes,
)
from mega_brain_dagster.documents.render import Renderer, Target
from mega_brain_dagster.documents.report import render_report
from mega_brain_dagster.documents.subjects import Catalogue, shared_registry
from mega_brain_dagster.registry.database import Registry, history_is_private, open_registry
from mega_brain_dagster.registry.exclusions import Exclusions
from mega_brain_dagster.registry.history import withdrawal_reason
from mega_brain_dagster.registry.jobs import job_of
from mega_brain_dagster.registry.journal import in_force, read_journal
from mega_brain_dagster.registry.named_methods import named_methods

_NAMELESS = re.compile(r"retired-[0-9a-f]{16}")
_NAMES_FILE, _NAMES_VERSION = "shared_names.json", 1
_NAMES = "SELECT unnest([canonical, title]) FROM entities UNION SELECT unnest([path, title]) FROM sources"


@dataclass(frozen=True, slots=True)
class Written:
    """The documents that were changed, or in a dry run would be, each with its title."""

    written: Mapping[Path, str] = field(default_factory=dict)
    retired: Mapping[Path, str] = field(default_factory=dict)
    proposed: Mapping[Path, str] = field(default_factory=dict)
    """Creations and retirements that wait for approval, or that are only recommended."""
    events: Sequence[Event] = ()
    saved_aside: Mapping[Path, Path] = field(default_factory=dict)
    """The copy of each file that was edited outside its notes block."""
    warnings: Sequence[str] = ()
    """One for each such copy, for the run to show."""


@dataclass(frozen=True, slots=True)
class DocumentChange:
    """What one file must become."""

    path: Path
    verb: Literal["create", "update", "retire"]
    subject: SubjectKey | None
    """None for the index, and for a file that is already retired."""
    title: str
    reason: str
    content: str | None
    """The whole file, with the user's notes. None if the file is to be deleted."""
    was: str | None
    """The digest of the file that the plan started from, which the user may save again meanwhile."""
    edited: bool
    """Whether that file was edited outside its notes block."""


@dataclass(frozen=True, slots=True)
class Plan:
    """What must change on disk for the documents of one kind to agree with a registry."""

    changes: Sequence[DocumentChange]
    documents: Mapping[SubjectKey, Path]
    """The place of each subject that earns a document."""
    keys: Mapping[Path, str]
    """For each document, a hash of its key and of its file as that is once the changes are made."""
    rendered: Sequence[Path]
    """The files that were rendered anew, apart from those that did not exist."""
    carriers: Sequence[Path]
    """The files that then carry notes on other subjects."""


def write_documents(
    home: Home, kind: DocumentKind, *, dry_run: bool = False, catalogue: Catalogue | None = None
) -> Written:
    """Bring the agent files or the dossiers up to date with the shared (L2) registry, as far as their cell may.

    A run passes its `catalogue` of that registry, so that the keys are computed once for all its steps.
    """
    cell = f"{kind}_writer"
    with shared_registry(home, catalogue.registry if catalogue else None) as registry:
        catalogue = catalogue or Catalogue(registry)
        plan = plan_documents(catalogue, home, kind, known=load_keys(home, kind))
        edited = [change.path for change in plan.changes if change.edited and not dry_run]
        saved_aside = {path: save_aside(home, path) for path in edited}
        warnings = [saved_warning(home, path, copy) for path, copy in saved_aside.items()]
        for warning in warnings:
            log_event(home, "saved_aside", level="warning", message=warning)
        gated = [change for change in plan.changes if change.verb != "update"]
        done = [change for change in plan.changes if change.verb == "update"]
        failures = []
        if plan.changes and not dry_run:
            _remember_shared_names(registry)
            failures = [fault for change in done if (fault := _rewrite(home, change))]
        events = _put_through(registry, cell, gated, dry_run=dry_run)
        failures += [f"{e.action.summary} failed. {e.detail}" for e in events if e.status in ("failed", "refused")]
        if failures:
            raise MegaBrainError("\n".join([*list(dict.fromkeys(failures))[:5], *warnings]))
        done += [change for change, event in zip(gated, events, strict=True) if event.status == "done"]
        moved = set() if dry_run else move_notes(registry, plan.carriers, plan.documents)
        if not dry_run:
            catalogue.evidence_keys.save()
            _hide_private_names(registry, [path for _, path in document_files(home, kind) if path not in plan.keys])
    if not dry_run:
        noted = {*noted_documents(home, kind), *plan.rendered, *moved}
        noted = {path for path in noted if path.is_file() and parse_document(read_text(path) or "").notes}
        save_keys(registry, kind, {path: key for path, key in plan.keys.items() if path.exists()}, noted)
    written = {path: subject for (_, subject), path in plan.documents.items() if path in moved}
    return Written(
        written=written | {change.path: change.title for change in done if change.path in plan.keys},
        retired={change.path: change.title for change in done if change.verb == "retire"},
        proposed={change.path: change.title for change, e in zip(gated, events, strict=True) if e.status in OPEN},
        events=events,
        saved_aside=saved_aside,
        warnings=warnings,
    )


def write_folder(registry: Registry, folder: Path) -> list[Path]:
    """Write a registry's documents and report into a folder, laid out as in a home. Return the files that changed.

    The home's notes are not carried over, since they may be about anything. Those written in `folder` are kept.
    """
    target, catalogue, changed = Home(folder), Catalogue(registry), []
    for kind in DOCUMENT_KINDS:
        plan = plan_documents(catalogue, target, kind)
        for change in plan.changes:
            if change.edited:
                save_aside(registry.home, change.path)
            if fault := _rewrite(target, change):
                raise MegaBrainError(fault)
            changed.append(change.path)
        move_notes(registry, plan.carriers, plan.documents)
    return [*changed, target.report] if write_file(target.report, render_report(catalogue, target)) else changed


def plan_documents(
    catalogue: Catalogue, folder: Home, kind: DocumentKind, *, known: Mapping[Path, str] | None = None
) -> Plan:
    """Work out what must change in `folder`, and write nothing.

    `known` is the `keys` of an earlier plan: a document whose key and file are as they were then is not rendered.
    """
    renderer = Renderer(
        catalogue, {each: withheld_subjects(catalogue.registry.home, f"{each}_writer") for each in DOCUMENT_KINDS}
    )
    targets = {folder.root / target.path: target for target in renderer.targets(kind)}
    paths = dict.fromkeys([*targets, *(path for _, path in document_files(folder, kind))])
    files = {path: path.read_bytes() for path in paths if path.is_file()}
    keys = {path: digest(target.key, files.get(path, b"")) for path, target in targets.items()}
    due = [path for path, key in keys.items() if not known or known.get(path) != key]
    rendered, changes = [path for path in due if path in files], []
    for path, draft in zip(due, renderer.render(kind, [targets[path] for path in due]), strict=True):
        existing = text_of(files[path]) if path in files else ""
        stamp = read_stamp(existing or "", path)
        if (content := with_notes(draft, existing or "")) != existing:
            keys[path] = digest(targets[path].key, content)
            changes.append(_writing(path, targets[path], stamp, content, files.get(path), existing))
    changes += _retirements(renderer, kind, {path: data for path, data in files.items() if path not in targets})
    files |= {change.path: (change.content or "").encode() for change in changes}
    documents = {target.subject.key: path for path, target in targets.items() if target.subject}
    carriers = [path for path, data in files.items() if CARRIED_MARK.encode() in data]
    return Plan(changes, documents, keys, rendered, carriers)


def withheld_subjects(home: Home, cell: str) -> list[tuple[EntityType, str]]:
    """Return the subjects whose documents a person has told this cell not to create."""
    keys = [key.partition(":") for vetoed, key in vetoes(in_force(read_journal(home))) if vetoed == cell]
    return [(type_, subject) for type_ in ENTITY_TYPES for first, _, subject in keys if first == type_]


def held_back(home: Home, entity_type: EntityType, subject: str, document: str | None, *, due: bool) -> str | None:
    """Say what keeps a subject's `document` from being created or retired. It is `due` if triggered and not on disk."""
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


def once_shared(home: Home) -> set[str]:
    """Return the names of all entities and sources that a document may ever have held."""
    return load_versioned(home.logs / _NAMES_FILE, _NAMES_VERSION, lambda stored: set(stored["names"])) or set()


def _writing(
    path: Path, target: Target, stamp: Stamp | None, content: str, data: bytes | None, existing: str | None
) -> DocumentChange:
    edited = existing is None or edited_elsewhere(existing)
    # A document that lost its stamp in an editor is no new one, and must not wait for approval with its old quotes.
    is_live = not stamp.retired if stamp else any(read_quotes(existing or ""))
    subject, was = target.subject.key if target.subject else None, None if data is None else digest(data)
    return DocumentChange(
        path, "update" if is_live else "create", subject, target.title, target.reason, content, was, edited
    )


def _retirements(renderer: Renderer, kind: DocumentKind, files: Mapping[Path, bytes]) -> Iterator[DocumentChange]:
    """Yield the changes that reduce each of our files that earns no document to its notes, or delete it."""
    catalogue, notice = renderer.catalogue, renderer.words["retired"]
    subjects = {subject.key: subject for subject in catalogue.subjects}
    for path, data in files.items():
        if not ((text := text_of(data)) and (stamp := read_stamp(text, path))):
            continue
        was, edited = digest(data), edited_elsewhere(text)
        if stamp.retired and (rest := notes_alone(text, stamp, notice)) != text:
            yield DocumentChange(path, "update", None, path.stem, "", rest, was, edited)
        if not (stamp.entity_type and stamp.subject):
            continue
        key = stamp.entity_type, stamp.subject
        if key in renderer.withheld[kind]:
            reason = "A person decided that this document is not to be written."
        elif key[0] == "role" and (job := job_of(catalogue.registry, key[1])) != key[1]:
            reason = f"It shares the agent file of {catalogue.title('role', job)}."
        elif not (subject := subjects.get(key)):
            reason = withdrawal_reason(catalogue.registry, *key)
        elif place := catalogue.path(subject, kind):
            reason = f"It belongs at {place}."
        elif subject.ready:
            reason = catalogue.why_no_agent(subject)
        else:
            reason = subject.refusal or catalogue.titles.in_reason(subject.reason)
        rest = notes_alone(text, renderer.stamp(retired=True), notice)
        # The title of a subject that has left the shared registry may be private.
        title = subjects[key].title if key in subjects else path.stem
        yield DocumentChange(path, "retire", key, title, reason, rest, was, edited)


def _rewrite(folder: Home, change: DocumentChange) -> str | None:
    """Make a change that needs no cell. Return the fault if it fails, or if the file was saved since the plan."""
    if (digest(change.path.read_bytes()) if change.path.is_file() else None) != change.was:
        return f"{folder.relative(change.path)} has changed during the run, and was left as it is. Run again."
    try:
        if change.content is None:
            change.path.unlink()
        else:
            write_file(change.path, change.content)
    except (MegaBrainError, OSError) as error:  # The other documents may have private text to give up.
        return f"Update {folder.relative(change.path)} failed. {describe_error(error)}"
    return None


def _hide_private_names(registry: Registry, paths: Sequence[Path]) -> None:
    """Rename each retired file among these whose name may be that of a private subject. Its notes still find that."""
    if not (paths and history_is_private(registry.home)):
        return
    shared = set(registry.column("SELECT slug FROM entities"))
    for path in paths:
        stamp = read_stamp(read_text(path) or "", path)
        if stamp and stamp.retired and path.stem not in shared and not _NAMELESS.fullmatch(path.stem):
            rename(path, path.with_stem(f"retired-{digest(path.read_bytes())}"))


def _put_through(registry: Registry, cell: str, changes: Sequence[DocumentChange], *, dry_run: bool) -> list[Event]:
    """Put creations and retirements through the gate. Nothing holds back one that ends a leak."""
    home, private = registry.home, _PrivateTraces(registry.home)
    actions = [_action(home, cell, change, registry.facts.policy_version) for change in changes]
    required = {
        action.id
        for action, change in zip(actions, changes, strict=True)
        if change.verb == "retire" and private.only_in(read_text(change.path) or "", change.content or "")
    }
    return act(home, actions, HANDLERS, dry_run=dry_run, all_of=cell, required=required)


def _action(home: Home, cell: str, change: DocumentChange, policy_version: str) -> Action:
    place, (entity_type, subject) = home.relative(change.path), change.subject or (None, None)
    action = Action(
        cell,
        f"{change.verb}_document",
        key=f"{entity_type}:{subject}" if subject else place,
        summary=f"{change.verb.capitalize()} {place}",
        reason=change.reason,
        policy_version=policy_version,
        exact_evidence={"entity_type": entity_type, "subject": subject},
    )
    action = file_action(home, action, change.path, change.content)
    action = replace(action, params={**action.params, "was": change.was})
    if change.verb == "create":
        return action
    # A veto keeps this one version of the file, and not every later one.
    return replace(action, key="{path}@{was}>{becomes}".format_map(action.params))


def _remember_shared_names(registry: Registry) -> None:
    """Record the names that documents may now hold, since one that turns private need not stay in any registry."""
    known = once_shared(registry.home)
    names = [*registry.column(_NAMES), *(method.canonical for method in named_methods(registry))]
    if new := set(filter(None, names)) - known:
        save_versioned(registry.home.logs / _NAMES_FILE, _NAMES_VERSION, {"names": sorted(known | new)})


@dataclass(frozen=True)
class _PrivateTraces:
    """A test of whether a version of a document holds what was excluded or has turned private since it was written."""

    home: Home

    def only_in(self, text: str, other: str) -> bool:
        """Tell whether `text`, and not `other`, quotes what is excluded, or cites or names what is not shared.

        A file that was moved and edited looks like a deleted one, so any citation or name that is gone counts.
        So does any edit outside the notes block, since that may have parted a quote from its citation.
        """
        quoted = {quote.text for quote in read_quotes(text)} - {quote.text for quote in read_quotes(other)}
        if any(map(self._exclusions.cover, quoted)):
            return True
        if not self._applies:
            return False
        cited, kept = ({quote.citation for quote in read_quotes(each)} for each in (text, other))
        if cited - kept - self._shared_citations or edited_elsewhere(text):
            return True
        lines = set(other.split("\n"))
        dropped = f" {bare_words(' '.join(line for line in text.splitlines() if line not in lines))} "
        return any(f" {name} " in dropped for name in self._private_names)

    @cached_property
    def _exclusions(self) -> Exclusions:
        return Exclusions.of(self.home)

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


def _take_back_creation(home: Home, action: Action) -> None:
    """Undo a creation. A file that has changed since is left to the next plan, which retires it and keeps its notes."""
    if not OWN_FILE.undo_gate(home, action):
        restore_file(home, action)


def _creation_undo_gate(home: Home, action: Action) -> str | None:
    return None if action.exact_evidence.get("subject") else OWN_FILE.undo_gate(home, action)


def _retirement_undo_gate(home: Home, action: Action) -> str | None:
    path = action.params["path"]
    if fault := OWN_FILE.undo_gate(home, action):
        return fault
    earlier = text_of(kept_content(home, action.params["was"]) or b"")
    present = read_text(home.root / path) if (home.root / path).exists() else ""
    if _PrivateTraces(home).only_in(earlier or "", present or ""):
        return f"What {path} held before is excluded or no longer shared. Undo that, or share its source again."
    return None


HANDLERS = {
    "create_document": replace(OWN_FILE, undo=_take_back_creation, undo_gate=_creation_undo_gate),
    "retire_document": replace(OWN_FILE, undo_gate=_retirement_undo_gate),
}
