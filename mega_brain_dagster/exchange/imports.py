"""Entities from outside the inbox, each lot as one journal entry: an imported file, or what the Python API saves."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from mega_brain_dagster.cells.actions import Action
from mega_brain_dagster.cells.gate import act
from mega_brain_dagster.core.errors import MegaBrainError, UsageError
from mega_brain_dagster.core.files import now
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import EntityType, Level
from mega_brain_dagster.core.text import count_of, digest, fold, well_formed
from mega_brain_dagster.curation.corrections import Decision
from mega_brain_dagster.curation.decisions import apply_journal, decide
from mega_brain_dagster.curation.handlers import HANDLERS, IMPORT_ENTITIES, IMPORTER, cites_private
from mega_brain_dagster.detection.secrets import secret_lines
from mega_brain_dagster.exchange.registry_dict import SECTIONS, Entity, registry_dict
from mega_brain_dagster.exchange.registry_file import read_registry_file
from mega_brain_dagster.pipeline import require_layers_settled
from mega_brain_dagster.registry.database import open_registry
from mega_brain_dagster.registry.journal import in_force, read_journal
from mega_brain_dagster.registry.name_forms import format_name

# What an export says of the disk, of earlier imports and of the time of the build.
_INCIDENTAL = ("entity_type", "has_agent", "quote_count", "as_imported", "timestamp")


@dataclass(frozen=True, slots=True)
class Imported:
    """What an import did or, in a dry run, would do."""

    new: int
    replaced: int
    """Entities whose earlier import gives way to this one."""
    unchanged: int
    extras: Sequence[str]
    """The top-level keys that are kept for export."""
    entry: int | None = None
    """None where nothing was journalled."""


def import_registry(home: Home, path: Path, *, dry_run: bool = False) -> Imported:
    """Journal what the file holds and the home lacks, and publish."""
    file = read_registry_file(path)
    standing = [entry.data for entry in in_force(read_journal(home)) if entry.kind == "import"]
    earlier = {_key(entity): entity for data in standing for entity in data["entities"]}
    known_extras = {key: value for data in standing for key, value in data.get("extras", {}).items()}
    extras = {key: value for key, value in file.extras.items() if (key, value) not in known_extras.items()}
    entities = _unpublished(home, [entity for entity in file.entities if earlier.get(_key(entity)) != entity])
    replaced = sum(_key(entity) in earlier for entity in entities)
    result = Imported(len(entities) - replaced, replaced, len(file.entities) - len(entities), list(extras))
    if not (entities or extras):
        return result
    summary = f"Import {count_of(len(entities), 'entity', 'entities')} from {path.name}"
    data = {"entities": entities, "extras": extras}
    if not dry_run:
        require_layers_settled(home)
    entry = journal_import(home, path.name, summary, data, is_private=file.is_private, dry_run=dry_run)
    if not dry_run:
        apply_journal(home)
    return replace(result, entry=entry)


def _key(entity: Entity) -> tuple[str, str]:
    """Return the type and folded name by which an entity is known in the journal."""
    return entity["entity_type"], fold(entity["canonical"])


def _unpublished(home: Home, entities: list[Entity]) -> list[Entity]:
    """Return the entities that differ from the published ones. Our own export would outlive its sources."""
    for sections in _published(home) if entities else ():
        entities = [e for e in entities if _gist(e) != _gist(sections[SECTIONS[e["entity_type"]]].get(e["canonical"]))]
    return entities


def _published(home: Home) -> Iterator[dict[str, dict[str, Entity]]]:
    """Yield the shared registry as a dict, and then the whole one if that differs."""
    for private in (False, True) if home.registry.exists() else ():
        with open_registry(home, private=private) as registry:
            yield registry_dict(registry)
            if registry.facts.ceiling == "L3":
                return


def _gist(value: object) -> object:
    """Return a value without the keys that differ between two exports of the same entity."""
    if isinstance(value, dict):
        return {key: _gist(inner) for key, inner in value.items() if key not in _INCIDENTAL}
    return list(map(_gist, value)) if isinstance(value, list) else value


def journal_import(
    home: Home, key: str, summary: str, data: dict[str, Any], *, is_private: bool = False, dry_run: bool = False
) -> int | None:
    """Journal an import through the importer's gate. Return the entry's number, or None in a dry run."""
    params = {"entities": len(data["entities"]), "after_entry": len(read_journal(home)), "is_private": is_private}
    action = Action(IMPORTER, IMPORT_ENTITIES, key, summary, params, payload=json.dumps(data).encode())
    [event] = act(home, [action], HANDLERS, asked=True, dry_run=dry_run)
    if event.status != "done":
        raise MegaBrainError(f"Nothing was imported. {event.detail}")
    return event.result.get("journal_entry")


_KIND = "register"
_NAMES_SHOWN = 3


@dataclass(frozen=True, slots=True)
class SavedMention:
    """One mention that a Python function found, as it is journalled."""

    name: str
    alias: str | None = None
    level: Level = "direct"
    context: str | None = None


def save_mentions(
    home: Home,
    entity_type: EntityType,
    mentions: Sequence[SavedMention],
    source_id: str | None,
    *,
    text: str | None = None,
    domain_hint: str | None = None,
) -> None:
    """Journal the mentions, and publish. Those of a `text` are saved once for each source."""
    if not mentions:
        return
    if source_id and cites_private(home, [source_id]):
        raise UsageError(f"{source_id} is a private source, and what is saved is shared. Leave out auto_save.")
    origin = {"entity_type": entity_type, "source_id": source_id, "text_digest": text and digest(well_formed(text))}
    standing = (entry.data for entry in in_force(read_journal(home)) if entry.kind == _KIND)
    if text and any(origin.items() <= data.items() for data in standing):
        return
    private = _private_names(home, entity_type)
    mentions = [
        replace(m, name=format_name(m.alias, entity_type), alias=None) if m.alias and m.name in private else m
        for m in mentions
    ]
    has_secret = bool(text and secret_lines(text))
    parts = [
        asdict(m) | {"context": m.context and (m.name if has_secret else well_formed(m.context))} for m in mentions
    ]
    names = list(dict.fromkeys(mention.name for mention in mentions))
    summary = f"Register {', '.join(names[:_NAMES_SHOWN])} ({count_of(len(names), 'name')})"
    data = origin | {"domain_hint": domain_hint, "detected_at": now(), "parts": parts}
    decide(home, [Decision(_KIND, summary, data)])


def _private_names(home: Home, entity_type: EntityType) -> set[str]:
    """Return the names that only private sources have. What is saved is shared, and must not gain these."""
    if not home.registry.exists():
        return set()
    sql = "SELECT canonical FROM entities WHERE entity_type = ?"
    with open_registry(home, private=True) as whole, open_registry(home) as shared:
        return set(whole.column(sql, [entity_type])) - set(shared.column(sql, [entity_type]))
