"""The handler of every kind of action that a cell can take."""

import json
from collections.abc import Sequence

from mega_brain_dagster.cells.actions import OWN_FILE, USER_FILE, Action, Handler, Json
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.curation import inbox_organizer
from mega_brain_dagster.documents import writer
from mega_brain_dagster.registry.database import open_registry
from mega_brain_dagster.registry.journal import append_entry, read_journal
from mega_brain_dagster.registry.policy import load_policy
from mega_brain_dagster.tasks import execution

IMPORTER, IMPORT_ENTITIES = "importer", "import_entities"


def cites_private(home: Home, source_ids: Sequence[str]) -> bool:
    if not home.registry.exists():
        return False
    with open_registry(home, private=True) as registry:
        private = set(registry.column("SELECT source_id FROM sources WHERE layer = 'L3' AND status = 'indexed'"))
    return not private.isdisjoint(source_ids)


def _nothing_private(home: Home, action: Action) -> str | None:
    entities = json.loads(action.payload or b"{}").get("entities", ())
    cited = [source_id for entity in entities for source_id in entity.get("sources") or ()]
    if (entities and action.params.get("is_private")) or (cited and cites_private(home, cited)):
        return (
            f"{action.key} draws on private (L3) sources, and all that is imported is shared with the team. "
            "Import an export that was made without `--layer L3`; private evidence belongs in inbox/private."
        )
    return None


def _journal_import(home: Home, action: Action) -> Json:
    noted = {"summary": action.summary, "policy_version": load_policy(home).version}
    return {"journal_entry": append_entry(home, "import", json.loads(action.payload or b"") | noted).id}


HANDLERS = {
    **writer.HANDLERS,
    **inbox_organizer.HANDLERS,
    **execution.HANDLERS,
    "set_threshold": USER_FILE,
    "mint_task": OWN_FILE,
    IMPORT_ENTITIES: Handler(
        "own_files",
        run=_journal_import,
        state=lambda home, _: {"journal_entries": len(read_journal(home))},
        gates={"nothing_private": _nothing_private},
        only_asked=True,
    ),
}
