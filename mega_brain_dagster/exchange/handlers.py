"""The importer's one action: adding entities to the journal."""

import json
from typing import Any

from mega_brain_dagster.cells.actions import Action, Handler, Json
from mega_brain_dagster.cells.gate import act
from mega_brain_dagster.decisions.drafts import Decision
from mega_brain_dagster.decisions.effects import record
from mega_brain_dagster.foundation.errors import MegaBrainError
from mega_brain_dagster.foundation.home import Home
from mega_brain_dagster.store.journal import read_journal

_KIND = "import_entities"


def journal_import(home: Home, key: str, summary: str, data: dict[str, Any]) -> int:
    """Put an `import` entry that a person asked for through the gate. Returns its number."""
    params = {"entities": len(data["entities"]), "after_entry": len(read_journal(home))}
    action = Action("importer", _KIND, key, summary, params, payload=json.dumps(data).encode())
    [event] = act(home, [action], asked=True)
    if event.status != "done":
        raise MegaBrainError(f"Nothing was imported. {event.detail}")
    return int(event.result["journal_entry"])


def _run(home: Home, action: Action) -> Json:
    return {"journal_entry": record(home, Decision("import", action.summary, json.loads(action.payload or b""))).id}


HANDLERS = {_KIND: Handler("own_files", run=_run, state=lambda home, _: {"journal_entries": len(read_journal(home))})}
