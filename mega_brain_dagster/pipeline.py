"""The order of work: each step once, with its inputs and outputs.

The Dagster assets, `mega-brain run`, decisions, the Python API, `status` and the sensor all derive from `ROOTS` and
`STEPS`. A step leaves a receipt, and is skipped while its code, its inputs and its files are as that says.
"""

import json
import logging
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path

from mega_brain_dagster.cells.contracts import load_cells, require_name_resolver
from mega_brain_dagster.cells.events import Event, forget_old_contents, read_events
from mega_brain_dagster.cells.outcomes import log_merges
from mega_brain_dagster.core.code import code_digest
from mega_brain_dagster.core.database import Row
from mega_brain_dagster.core.errors import MegaBrainError, NewerFormatError
from mega_brain_dagster.core.files import checksums
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.receipts import Receipt, load_receipts, save_receipt
from mega_brain_dagster.core.runs import current_run, report_progress, run_status, writing
from mega_brain_dagster.core.settings import load_settings
from mega_brain_dagster.core.text import digest
from mega_brain_dagster.detection.vocabulary import load_vocabulary
from mega_brain_dagster.documents.decisions_log import write_decisions_log
from mega_brain_dagster.documents.inventory import DocumentKind, live_documents
from mega_brain_dagster.documents.report import write_report
from mega_brain_dagster.documents.writer import Written, once_shared, write_documents
from mega_brain_dagster.evidence.extraction import extract_evidence, extracting_code, has_failed_scans
from mega_brain_dagster.evidence.listing import hash_inbox
from mega_brain_dagster.evidence.manifest import load_listing, load_manifest, save_listing
from mega_brain_dagster.evidence.segments import segment_folder
from mega_brain_dagster.registry.build import Build, Stage, load_inputs
from mega_brain_dagster.registry.database import facts_of, open_registry, previous_path
from mega_brain_dagster.registry.decisions import Decisions
from mega_brain_dagster.registry.duplicates import COUNTING, counting_rules
from mega_brain_dagster.registry.history import log_new_sources, log_trigger_changes, read_first_seen, read_trigger_log
from mega_brain_dagster.registry.home_language import remember_language
from mega_brain_dagster.registry.integrity import CheckResult, as_shared
from mega_brain_dagster.registry.journal import CHECKPOINT, copy_journal, in_force, journal_warnings, read_journal
from mega_brain_dagster.registry.knowledge_items import items_file, items_of, update_items
from mega_brain_dagster.registry.losses import find_losses, missing_sources, refuse_losses
from mega_brain_dagster.registry.names import RESOLUTION
from mega_brain_dagster.registry.policy import load_policy
from mega_brain_dagster.registry.publisher import publish
from mega_brain_dagster.search.index import IndexUpdate, load_state, update_index

INBOX = "inbox_sources"
Versions = Mapping[str, str]


@dataclass(frozen=True, slots=True)
class Root:
    """Something that people edit."""

    name: str
    changed: str
    """What a user is told when it has changed."""
    observe: Callable[[Home], Versions]
    """Returns a hash of its content under its name, and of each part that a step needs alone under `name.part`."""


@dataclass(slots=True)
class Changes:
    """What the steps of one refresh did. A step that is skipped adds nothing."""

    extracted: list[str] = field(default_factory=list)
    scanned_inbox: str | None = None
    """The inbox's version as the scan read it, since a file may change after it was listed."""
    checks: list[CheckResult] = field(default_factory=list)
    triggers: list[Row] = field(default_factory=list)
    """The lines that the trigger log gained."""
    index: IndexUpdate | None = None
    embedded: int = 0
    documents: dict[DocumentKind, Written] = field(default_factory=dict)
    report: bool = False
    events: list[Event] = field(default_factory=list)
    """What the cells did or proposed."""


@dataclass(frozen=True, slots=True)
class Step:
    outputs: tuple[str, ...]
    """The assets that it makes. The first gives the step its name, and the others are read from that one."""
    inputs: tuple[str, ...]
    """Roots, parts of roots, and outputs of earlier steps."""
    run: Callable[[Home, Changes], int | None]
    """May return the number of rows that it made."""
    files: tuple[str, ...] | Callable[[Home], Iterable[Path]]
    """What it leaves in the home, or glob patterns for that. It runs again when one is changed, added or deleted."""
    repeat: Callable[[Home], bool] = lambda _: False
    """Whether to run it although its receipt holds."""

    @property
    def name(self) -> str:
        return self.outputs[0]

    def checksums(self, home: Home) -> dict[str, int]:
        files = self.files(home) if callable(self.files) else (f for glob in self.files for f in home.root.glob(glob))
        return checksums(home.root, files)


def _observe_policy(home: Home) -> Versions:
    policy = load_policy(home)
    names = digest(policy.bands.model_dump_json())
    return {"policy": policy.version, "policy.counting": counting_rules(policy), "policy.names": names}


def _observe_journal(home: Home) -> Versions:
    journal = read_journal(home)
    standing = [(entry.id, entry.kind, entry.data) for entry in in_force(journal) if entry.kind != CHECKPOINT]
    return {
        "journal": digest(*map(repr, journal)),
        "journal.standing": digest(json.dumps(standing)),
        "journal.tables": Decisions.of(journal).digest,
    }


def _observe_settings(home: Home) -> Versions:
    settings = load_settings(home)
    files = checksums(home.config, [home.config / "cells.yaml", *home.config.glob("templates/[!.]*")])
    documents = digest(settings.documents.model_dump_json(), json.dumps(files))
    search = digest(settings.recall.embedding_model or "")
    return {"settings": digest(documents, search), "settings.documents": documents, "settings.search": search}


ROOTS = (
    Root(INBOX, "The inbox has changed.", lambda home: {INBOX: hash_inbox(home).state}),
    Root("vocabulary", "The vocabulary has changed.", lambda home: {"vocabulary": load_vocabulary(home).digest}),
    Root("policy", "A threshold or a layer rule has changed.", _observe_policy),
    Root("journal", "A decision is not applied yet.", _observe_journal),
    Root("settings", "A setting or a template has changed.", _observe_settings),
)


def _scan(home: Home, changes: Changes) -> None:
    extraction = extract_evidence(home)
    changes.extracted += extraction.extracted
    changes.scanned_inbox = extraction.manifest.listing.state if extraction.manifest.listing else None


def _evidence_files(home: Home) -> Iterator[Path]:
    yield home.evidence / "manifest.json"
    for segment in manifest.segments if (manifest := load_manifest(home)) else ():
        yield from segment_folder(home, segment.id).glob("*")


def _retry_scan(home: Home) -> bool:
    """Only in a run: a file that hangs its scan must not hold up every decision."""
    return bool(current_run(home)) and has_failed_scans(home)


def _stage(stage: Stage, home: Home, _changes: Changes) -> None:
    with Build(home, load_inputs(home)) as build:
        build.need(stage)


def _publish(home: Home, changes: Changes) -> None:
    require_name_resolver(home)
    remember_language(home)
    changes.checks += as_shared(home, publish(home))
    with open_registry(home, private=True) as registry:
        log_new_sources(registry)
        changes.triggers += [*log_trigger_changes(registry, "agent"), *log_trigger_changes(registry, "dossier")]
        changes.events += log_merges(registry)


def _index(home: Home, changes: Changes) -> int:
    changes.index = update_index(home, partial(report_progress, home, "search_index"))
    if model := load_settings(home).recall.embedding_model:
        from mega_brain_dagster.search.semantic import update_vectors

        changes.embedded = update_vectors(home, model, partial(report_progress, home, "search_index"))
    return changes.index.passages


def _documents(kind: DocumentKind, home: Home, changes: Changes) -> None:
    changes.documents[kind] = write_documents(home, kind)
    changes.events += changes.documents[kind].events


def _report(home: Home, changes: Changes) -> None:
    changes.report = write_report(home)


def _decisions_log(home: Home, _changes: Changes) -> int:
    log = read_events(home)
    forget_old_contents(log)
    return len(write_decisions_log(log))


STEPS = (
    Step(("chunks",), (INBOX, "vocabulary"), _scan, _evidence_files, repeat=_retry_scan),
    Step(
        ("counted_chunks", "detected_roles"),
        ("chunks", "policy.counting"),
        partial(_stage, COUNTING),
        lambda home: COUNTING.folder(home).glob("[!.]*/*"),
    ),
    Step(
        ("normalized_entities", "theme_assignments"),
        ("detected_roles", "vocabulary", "policy.names", "journal.tables"),
        partial(_stage, RESOLUTION),
        lambda home: RESOLUTION.folder(home).glob("[!.]*/*"),
    ),
    Step(
        ("entity_registry", "agent_triggers", "dossier_triggers"),
        ("normalized_entities", "theme_assignments", "policy", "journal.tables"),
        _publish,
        (
            "registry.duckdb",
            "registry.duckdb.wal",
            "evidence/registries/previous.duckdb",
            "evidence/registries/*-team.duckdb",
        ),
    ),
    Step(
        ("knowledge_items",),
        ("entity_registry",),
        lambda home, _: len(update_items(home)),
        lambda home: [items_file(home)],
    ),
    Step(
        ("search_index",),
        ("entity_registry", "knowledge_items", "settings.search"),
        _index,
        ("evidence/search/[!.]*", "evidence/vectors/*/[!.]*"),
    ),
    Step(
        ("agent_files",),
        ("agent_triggers", "journal.standing", "settings.documents"),
        partial(_documents, "agent"),
        ("agents/**/*.md",),
    ),
    Step(
        ("dossiers",),
        ("dossier_triggers", "journal.standing", "settings.documents"),
        partial(_documents, "dossier"),
        ("dossiers/**/*.md",),
    ),
    Step(("report",), ("entity_registry", "agent_files", "dossiers", "settings.documents"), _report, ("report.html",)),
    # It also shows what tasks did, which is history and no input. It is cheap, and written only where it differs.
    Step(
        ("decisions_log",),
        ("entity_registry", "agent_files", "dossiers", "journal"),
        _decisions_log,
        ("DECISIONS-LOG.md",),
        repeat=lambda _: True,
    ),
)

STEP_OF = {output: step for step in STEPS for output in step.outputs}
_ROOT_OF = {root.name: root for root in ROOTS}


def _asset_of(input_name: str) -> str:
    return input_name.partition(".")[0]


ASSET_INPUTS: Mapping[str, tuple[str, ...]] = dict.fromkeys(_ROOT_OF, ()) | {
    output: tuple(map(_asset_of, step.inputs)) if output == step.name else (step.name,)
    for output, step in STEP_OF.items()
}
"""Each asset with the assets that it is made from, in an order in which they can run."""


@cache
def code_version() -> str:
    """Changes with the release, with any file of the package, and with the libraries that shape what is stored."""
    hashed = digest(code_digest(), extracting_code(), version("duckdb"), version("tantivy"))
    return f"{version('mega-brain-dagster')}+{hashed[:8]}"


class Refresh:
    """One pass over the steps, in which each runs at most once. The caller is the home's writer."""

    def __init__(self, home: Home, *, force: Collection[str] = (), sources_accepted: bool = False) -> None:
        self.home = home
        self._sources_accepted = sources_accepted
        self.changes = Changes()
        self._force = force
        self._receipts: dict[str, Receipt] = {}

    def update(self, asset: str) -> Receipt:
        """Bring an asset up to date, and before it all that it is made from."""
        step = STEP_OF[asset]
        if step.name not in self._receipts:
            self._receipts[step.name] = self._run_if_due(step)
        return self._receipts[step.name]

    def _run_if_due(self, step: Step) -> Receipt:
        home = self.home
        inputs = {name: self.update(name).version for name in step.inputs if name in STEP_OF}
        # Roots are observed last, since an earlier step may have written a setting.
        inputs |= {name: _ROOT_OF[_asset_of(name)].observe(home)[name] for name in step.inputs if name not in STEP_OF}
        receipt = load_receipts(home).get(step.name)
        if receipt and not (step.name in self._force or _why_due(home, step, receipt, inputs) or step.repeat(home)):
            return receipt
        report_progress(home, step.name)
        if INBOX in inputs:
            self._list_inbox()
        rows = step.run(home, self.changes)
        if INBOX in inputs and self.changes.scanned_inbox:
            inputs[INBOX] = self.changes.scanned_inbox
        receipt = Receipt(code_version(), inputs, step.checksums(home), rows)
        save_receipt(home, step.name, receipt)
        return receipt

    def _list_inbox(self) -> None:
        """Store the listing that the scan reads. A drive may have gone since the refresh began."""
        listing = hash_inbox(self.home)
        if not self._sources_accepted and (loss := missing_sources(self.home, listing.files)):
            raise MegaBrainError(loss)
        save_listing(self.home, listing)


def refresh(home: Home, assets: Iterable[str] = STEP_OF, *, force: Collection[str] = ()) -> Changes:
    """Bring these assets up to date, by default all. The steps named in `force` run even if their receipts hold."""
    with writing(home):
        for warning in begin_refresh(home):
            logging.getLogger("mega_brain_dagster").warning(warning)
        work = Refresh(home, force=force)
        for asset in assets:
            work.update(asset)
    return work.changes


def require_ready(home: Home, *, sources_accepted: bool = False) -> None:
    """Raise where nothing may be changed: a later release wrote to the home, or its input seems to have vanished."""
    refuse_newer_formats(home)
    refuse_losses(home, sources_accepted=sources_accepted)


def begin_refresh(home: Home, *, sources_accepted: bool = False) -> list[str]:
    """What the writer does before the first step. Returns the warnings for the user."""
    require_ready(home, sources_accepted=sources_accepted)
    if not home.inbox.is_symlink():
        home.inbox.mkdir(exist_ok=True)
    copy_journal(home)
    return journal_warnings(home)


def observe_roots(home: Home) -> Versions:
    """The present version of each root and of each of its parts."""
    return {name: hashed for root in ROOTS for name, hashed in root.observe(home).items()}


def outdated_assets(home: Home, roots: Versions | None = None) -> dict[str, str]:
    """Each asset that is out of date, with the reason, in the order of the steps. Nothing is written."""
    receipts, versions = load_receipts(home), dict(roots or observe_roots(home))
    reasons: dict[str, str] = {}
    for step in STEPS:
        reason = next((reasons[name] for name in step.inputs if name in reasons), None)
        if not reason and (receipt := receipts.get(step.name)):
            reason = _why_due(home, step, receipt, versions)
            versions |= dict.fromkeys(step.outputs, receipt.version)
        elif not reason:
            published = home.registry.exists()
            reason = f"This release has not built {step.name} yet." if published else "Nothing is published yet."
        if reason:
            reasons |= dict.fromkeys(step.outputs, reason)
    return reasons


def why_outdated(home: Home) -> str | None:
    """Why a run is due. None if every receipt holds."""
    return "\n".join(find_losses(home)) or next(iter(outdated_assets(home).values()), None)


def journal_is_applied(home: Home) -> bool:
    """Return whether every step has taken in the journal as it is now. The inbox is not looked at."""
    versions = _observe_journal(home)
    given = (pair for receipt in load_receipts(home).values() for pair in receipt.inputs.items())
    return all(versions.get(name, version) == version for name, version in given)


def _why_due(home: Home, step: Step, receipt: Receipt, versions: Versions) -> str | None:
    if receipt.code != code_version():
        return "Mega Brain was upgraded."
    for name in step.inputs:
        if receipt.inputs.get(name) != versions[name]:
            return f"{step.name} is older than {name}." if name in STEP_OF else _ROOT_OF[_asset_of(name)].changed
    files = step.checksums(home)
    if differing := dict(files.items() ^ receipt.files.items()):
        path = min(differing)
        return f"{path} was {'deleted' if path not in files else 'changed' if path in receipt.files else 'added'}."
    return None


def refuse_newer_formats(home: Home) -> None:
    """Raise if a later release wrote anything that a refresh reads or rewrites. Other faults are left to the steps."""
    for read in (
        *(load_settings, load_policy, load_vocabulary, load_cells, read_journal),
        *(run_status, load_receipts, load_listing, load_manifest, _read_registries, load_state),
        *(read_trigger_log, read_first_seen, read_events, live_documents, once_shared),
    ):
        try:
            read(home)
        except NewerFormatError:
            raise
        except (MegaBrainError, OSError):
            continue


def _read_registries(home: Home) -> None:
    facts_of(home, previous_path(home))
    with open_registry(home, private=True) as registry:
        items_of(registry)
