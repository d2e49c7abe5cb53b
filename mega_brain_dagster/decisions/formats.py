"""Refusing a home that a later release has written to, before anything in it is changed."""

from mega_brain_dagster.build.knowledge_items import items_of
from mega_brain_dagster.build.runs import run_status
from mega_brain_dagster.build.trigger_log import read_trigger_log
from mega_brain_dagster.cells.contracts import load_cells
from mega_brain_dagster.cells.events import read_events
from mega_brain_dagster.detection.vocabulary import load_vocabulary
from mega_brain_dagster.documents.inventory import live_documents
from mega_brain_dagster.foundation.errors import MegaBrainError, NewerFormatError
from mega_brain_dagster.foundation.home import Home
from mega_brain_dagster.foundation.settings import load_settings
from mega_brain_dagster.policy.rules import load_policy
from mega_brain_dagster.search.index import load_state
from mega_brain_dagster.store.journal import read_journal
from mega_brain_dagster.store.manifest import load_listing, load_manifest
from mega_brain_dagster.store.registry import facts_of, open_registry, previous_path


def refuse_newer_formats(home: Home) -> None:
    """Read all that a run or a decision builds on or rewrites. Any other fault is left to the step that meets it."""
    for read in (
        *(load_settings, load_policy, load_vocabulary, load_cells, read_journal),
        *(run_status, load_listing, load_manifest, _previous_registry, _registry_and_items, load_state),
        *(read_trigger_log, read_events, live_documents),
    ):
        try:
            read(home)
        except NewerFormatError:
            raise
        except (MegaBrainError, OSError):
            continue


def _previous_registry(home: Home) -> None:
    facts_of(home, previous_path(home))


def _registry_and_items(home: Home) -> None:
    with open_registry(home) as registry:
        items_of(registry)
