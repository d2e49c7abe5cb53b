"""Autonomous processing: each cell does what it may, and proposes the rest."""

from dataclasses import replace
from typing import Any, get_args

from mega_brain_dagster.automation.inbox_organizer import ORGANIZER, propose_moves
from mega_brain_dagster.automation.threshold_tuner import TUNER, propose_tuning
from mega_brain_dagster.cells.gate import act
from mega_brain_dagster.cells.merges import log_merges
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.text import count_of
from mega_brain_dagster.curation.apply import Applied, apply_journal
from mega_brain_dagster.documents.inventory import DocumentKind
from mega_brain_dagster.documents.writing import write_documents
from mega_brain_dagster.pipeline import refresh
from mega_brain_dagster.registry.database import open_registry


def process(home: Home, *, dry_run: bool = False) -> Applied:
    """Read the inbox, merge names, write and cross-reference documents, and propose moves and thresholds.

    A dry run starts from the published registry, since reading the inbox would write evidence.
    """
    if not home.inbox.is_dir():
        raise FileNotFoundError(f"There is no inbox at {home.inbox}. Run `mega-brain init` first.")
    if dry_run:
        with open_registry(home, private=True) as registry:
            merges = log_merges(registry, dry_run=True)
        documents = (write_documents(home, kind, dry_run=True) for kind in get_args(DocumentKind))
        applied = Applied([*merges, *(event for written in documents for event in written.events)])
    else:
        # Forced, so that proposals are made again after the log that held them was deleted.
        applied = apply_journal(home, force=("agent_files", "dossiers"))
    events = list(applied.events)
    for cell, propose in ((ORGANIZER, propose_moves), (TUNER, propose_tuning)):
        events += act(home, propose(home), dry_run=dry_run, all_of=cell)
    if not dry_run:
        refresh(home)
    return replace(applied, events=[event for event in events if event.status not in ("unchanged", "vetoed")])


def result_of(home: Home, applied: Applied) -> dict[str, Any]:
    """The public shape, for the Python API and for `--json`."""
    events = applied.events
    findings = [f"{e.action.summary}: {e.detail or e.status}" for e in events if e.status in ("refused", "failed")]
    with open_registry(home) as registry:
        if pairs := registry.value("SELECT count(*) FROM review_queue"):
            findings.append(f"To review: {count_of(pairs, 'pair')} of names. Run `mega-brain review`.")
    if waiting := sum(event.status == "waiting" for event in events):
        findings.append(f"To approve: {count_of(waiting, 'proposal')}. Run `mega-brain proposals`.")
    status = "failure" if any(event.status == "failed" for event in events) else "success"
    return {"status": status, "findings": findings, "actions": [event.as_row() for event in events]}
