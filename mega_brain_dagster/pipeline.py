"""Running the row of steps. A step leaves a receipt, and is skipped while its code, inputs and files are as that says.

The Dagster assets, decisions, the Python API, `status` and the sensor all come through here.
"""

import logging
import shutil
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager

from mega_brain_dagster.core.code import code_version
from mega_brain_dagster.core.errors import MegaBrainError, NewerFormatError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.receipts import Receipt, load_receipts, save_receipts
from mega_brain_dagster.core.runs import run_status, writing
from mega_brain_dagster.core.sealed import Seal
from mega_brain_dagster.core.settings import load_settings
from mega_brain_dagster.detection.vocabulary import load_vocabulary
from mega_brain_dagster.evidence.recordings import why_transcribe
from mega_brain_dagster.registry.database import facts_of
from mega_brain_dagster.registry.journal import copy_journal, journal_warnings, read_journal
from mega_brain_dagster.registry.losses import find_losses, refuse_losses
from mega_brain_dagster.registry.policy import load_policy
from mega_brain_dagster.registry.private_record import seed_private_record
from mega_brain_dagster.roots import INBOX, ROOTS, TRANSCRIPTS, Roots
from mega_brain_dagster.steps import STEP_OF, STEPS, row_before
from mega_brain_dagster.work import Changes, Confirmation, Step, Work

ASSET_INPUTS: Mapping[str, tuple[str, ...]] = (
    dict.fromkeys(ROOTS, ()) | {TRANSCRIPTS: (INBOX,)} | {step.name: step.parents for step in STEPS}
)
"""Each asset with the assets that it is made from, in an order in which they can run."""


class Run(Work):
    """One pass along the row, in which each step runs at most once. Open it with `start_run`."""

    def __init__(self, home: Home, confirmed: Collection[Confirmation] = ()) -> None:
        super().__init__(home, confirmed)
        self.forced: set[str] = set()
        """The steps that run even if their receipts hold."""
        self.current: dict[str, Receipt] = {}
        """The receipts of the steps that this run has made, or found to be up to date."""
        self._receipts = load_receipts(home)

    def update(self, asset: str) -> Receipt:
        """Bring an asset up to date, by running the steps of the row that lead to it and are due."""
        for step in (*row_before([asset]), STEP_OF[asset]):
            if step.name not in self.current:
                self.current[step.name] = self._run_if_due(step)
                self.done.append(step)
        return self.current[asset]

    def start_over(self) -> None:
        """Forget what was read and made, after the writer's lock was given up for a time."""
        self.close()
        require_ready(self.home, self.confirmed)
        self.roots, self.current, self.done, self._receipts = Roots(self.home), {}, [], load_receipts(self.home)

    def version(self, name: str) -> str:
        """Return the version of a root, of a part of one, or of a step that is up to date."""
        return self.current[name].version if name in STEP_OF else self.roots.version(name)

    def _run_if_due(self, step: Step) -> Receipt:
        home, receipt = self.home, self._receipts.get(step.name)
        inputs = {name: self.version(name) for name in step.inputs}
        if receipt and not (step.name in self.forced or _why_due(home, step, receipt, inputs) or step.repeat(home)):
            return receipt
        self.perform(step)
        # Taken again, since the inbox's version is that of the files as they were parsed.
        inputs = {name: self.version(name) for name in step.inputs}
        files = Seal.of(home.root, step.outputs(home), receipt.files if receipt else None)
        self._receipts[step.name] = Receipt(code_version(), inputs, files)
        if not receipt or receipt.version != self._receipts[step.name].version:
            save_receipts(home, self._receipts)
        return self._receipts[step.name]


@contextmanager
def start_run(home: Home, confirmed: Collection[Confirmation] = ()) -> Iterator[Run]:
    """Take the writer's lock, refuse a home in which nothing may be changed, and open a pass along the row."""
    from mega_brain_dagster.registry.exclusions import add_missing_sketches

    with writing(home):
        require_ready(home, confirmed)
        if not home.inbox.is_symlink():
            home.inbox.mkdir(exist_ok=True)
        copy_journal(home)
        seed_private_record(home)
        add_missing_sketches(home)
        # Earlier releases kept these, and they hold text from the inbox.
        for name in ("staged", "drafts"):
            shutil.rmtree(home.evidence / name, ignore_errors=True)
        run = Run(home, confirmed)
        try:
            yield run
        finally:
            run.close()


def refresh(home: Home, assets: Collection[str] = STEP_OF, *, force: Collection[str] = ()) -> Changes:
    """Bring these assets up to date, by default all. The steps named in `force` run even if their receipts hold."""
    with start_run(home) as run:
        for warning in journal_warnings(home):
            logging.getLogger("mega_brain_dagster").warning(warning)
        run.forced.update(force)
        for asset in assets:
            run.update(asset)
    return run.changes


def require_ready(home: Home, confirmed: Collection[Confirmation] = ()) -> None:
    """Raise where nothing may be changed: a later release wrote to the home, or its input seems to have vanished."""
    refuse_newer_formats(home)
    refuse_losses(home, sources_accepted="missing_sources" in confirmed)


def require_layers_settled(home: Home) -> None:
    """Raise if the inbox, as it is now, would share a source that was private. A decision calls this first."""
    if home.registry.exists() and "counted_chunks" in outdated_assets(home):
        refresh(home, ["counted_chunks"])


def outdated_assets(home: Home, roots: Roots | None = None) -> dict[str, str]:
    """Return each asset that is out of date, with the reason, in the order of the row. Nothing is written."""
    receipts, roots = load_receipts(home), roots or Roots(home)
    reasons: dict[str, str] = {}
    for step in STEPS:
        inputs = {name: roots.version(name) for name in step.inputs if name not in STEP_OF}
        reason = next((reasons[name] for name in step.inputs if name in reasons), None)
        if not reason and (receipt := receipts.get(step.name)):
            inputs |= {name: receipts[name].version for name in step.inputs if name in STEP_OF}
            reason = _why_due(home, step, receipt, inputs)
        elif not reason:
            published = home.registry.exists()
            reason = f"This release has not built {step.name} yet." if published else "Nothing is published yet."
        if reason:
            reasons[step.name] = reason
    return reasons


def why_outdated(home: Home) -> str | None:
    """Say why a run is due. Returns None if every receipt holds and no recording waits."""
    roots = Roots(home)
    reason = "\n".join(find_losses(home)) or next(iter(outdated_assets(home, roots).values()), None)
    return reason or why_transcribe(home, roots.listing)


def journal_is_applied(home: Home) -> bool:
    """Tell whether the registry and the documents were made from the journal as it is now."""
    receipts = load_receipts(home)
    if any(step.name not in receipts for step in STEPS):
        return False
    versions = Roots(home)
    return all(
        version == (receipts[name].version if name in STEP_OF else versions.version(name))
        for step in STEPS
        for name, version in receipts[step.name].inputs.items()
        if name in STEP_OF or name.startswith("journal")
    )


def refuse_newer_formats(home: Home) -> None:
    """Raise if a later release wrote anything that a run reads or rewrites. Other faults are left to the steps."""
    from mega_brain_dagster.cells.contracts import load_cells
    from mega_brain_dagster.cells.events import read_events
    from mega_brain_dagster.documents.inventory import live_documents
    from mega_brain_dagster.registry.history import read_first_seen, read_trigger_log

    for read in (
        *(load_settings, load_policy, load_vocabulary, load_cells, read_journal),
        *(read_trigger_log, read_first_seen, read_events, live_documents),
        # All derived data has one format version, and these three tell it.
        *(run_status, load_receipts, lambda home: facts_of(home, home.registry)),
    ):
        try:
            read(home)
        except NewerFormatError:
            raise
        except (MegaBrainError, OSError):
            continue


def _why_due(home: Home, step: Step, receipt: Receipt, inputs: Mapping[str, str]) -> str | None:
    if receipt.code != code_version():
        return "Mega Brain was upgraded."
    for name, parent in zip(step.inputs, step.parents, strict=True):
        if receipt.inputs.get(name) != inputs[name]:
            return ROOTS.get(parent) or f"{step.name} is older than {name}."
    return receipt.changed_file(home, step.outputs(home))
