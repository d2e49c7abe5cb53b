"""Refusing a home that a later release has written to, before anything in it is changed."""

from contextlib import suppress

from mega_brain_dagster.documents.inventory import live_documents
from mega_brain_dagster.foundation.home import Home
from mega_brain_dagster.governance.events import read_events
from mega_brain_dagster.pipeline.runs import run_status
from mega_brain_dagster.pipeline.trigger_log import read_trigger_log
from mega_brain_dagster.retrieval.distilling import items_of
from mega_brain_dagster.retrieval.index import load_state
from mega_brain_dagster.store.journal import read_journal
from mega_brain_dagster.store.manifest import load_listing, load_manifest
from mega_brain_dagster.store.registry import NoRegistryError, facts_of, open_registry, previous_path

_READERS = run_status, load_listing, load_manifest, read_journal, read_trigger_log, read_events, load_state


def refuse_newer_formats(home: Home) -> None:
    """Read each thing that a run or a decision rewrites. Its reader raises `NewerFormatError`."""
    for read in _READERS:
        read(home)
    live_documents(home)
    facts_of(home, previous_path(home))
    with suppress(NoRegistryError), open_registry(home) as registry:
        items_of(registry)
