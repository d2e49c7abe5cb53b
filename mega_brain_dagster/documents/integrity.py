"""The check that the documents on disk are all there, fit the registry, and link to documents that exist."""

import posixpath
import re
from collections.abc import Collection, Iterator
from urllib.parse import unquote

import yaml

from mega_brain_dagster.cells.events import OPEN, read_events
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.receipts import load_receipts
from mega_brain_dagster.documents.front_matter import LOADER, split_front
from mega_brain_dagster.documents.inventory import document_files, read_stamp, read_text
from mega_brain_dagster.registry.database import open_registry

_LINK = re.compile(r"(?<!\\)\]\(([^():#\s]+\.md)(?:#[^()\s]*)?\)")
_FOLDERS = ("agents/", "dossiers/")
_RUN = "Run `mega-brain run`"


def check_documents(home: Home) -> Iterator[str]:
    """The findings. A change that a writer may not make unasked is none: it is among the proposals or in the log."""
    latest = read_events(home).latest.values()
    held = {event.action.params.get("path") for event in latest if event.status in (*OPEN, "observed")}
    receipts = load_receipts(home)
    for place in (place for step in ("agent_files", "dossiers") if step in receipts for place in receipts[step].files):
        if not (home.root / place).is_file():
            yield f"{place} is gone since the last run. {_RUN}."
    with open_registry(home, private=False) as registry:
        entities = {
            (r["entity_type"], r["canonical"]) for r in registry.rows("SELECT entity_type, canonical FROM entities")
        }
    files = [*document_files(home), *(("dossier", path) for path in sorted(home.dossiers.glob("*.md")))]
    for kind, path in files:
        place, text = home.relative(path), read_text(path) or ""
        if place in held or not (stamp := read_stamp(text, place)) or stamp.retired:
            continue
        if stamp.subject and (stamp.entity_type, stamp.subject) not in entities:
            yield f"{place} is about a {stamp.entity_type} that the shared registry lacks under that name. {_RUN}."
        if kind == "agent" and stamp.subject and not _loads_as_agent(text):
            yield f"{place}: an agent needs front matter in YAML with a name and a description. Mend it."
        yield from _broken_links(home, place, text, held)


def _loads_as_agent(text: str) -> bool:
    try:
        front = yaml.load("\n".join(entry.text for entry in split_front(text)[0]), LOADER)
    except (yaml.YAMLError, ValueError, RecursionError):
        return False
    return isinstance(front, dict) and bool(front.get("name") and front.get("description"))


def _broken_links(home: Home, place: str, text: str, held: Collection[object]) -> Iterator[str]:
    for number, line in enumerate(text.splitlines(), 1):
        for link in _LINK.findall(line):
            target = posixpath.normpath(posixpath.join(posixpath.dirname(place), unquote(link)))
            if target.startswith(_FOLDERS) and target not in held and not (home.root / target).is_file():
                yield f"{place}, line {number}: its link to {target} leads nowhere. {_RUN}; if it stays, mend it."
