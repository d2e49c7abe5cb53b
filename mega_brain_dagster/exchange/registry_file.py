"""The file ENTITY-REGISTRY.json: a reader that reports all faults at once, and the writer of ours."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from mega_brain_dagster.core.config_faults import requirement
from mega_brain_dagster.core.decoding import decode
from mega_brain_dagster.core.errors import MegaBrainError, require_format
from mega_brain_dagster.core.records import GENERATED_MARK, EntityType
from mega_brain_dagster.core.text import count_of, fold, words
from mega_brain_dagster.exchange.registry_dict import (
    GIVEN_TYPE,
    SECTIONS,
    Entity,
    combined,
    mark_agents,
    registry_dict,
    standing_imports,
)
from mega_brain_dagster.registry.database import Registry
from mega_brain_dagster.registry.name_forms import format_name

FILE_NAME = "ENTITY-REGISTRY.json"
_STAMP = "_export"
_FORMAT_VERSION = 1
_SHOWN_FAULTS = 50
_RECOMPUTED = ("canonical", "status", "mention_count", "mention_breakdown", "weighted_score")

# Far below what the registry's columns hold, so that no sum can overflow.
_Count = Annotated[int, Field(ge=0, le=10**12)]


class _Breakdown(BaseModel):
    """The shape of an entity's mention counts by level."""

    model_config = ConfigDict(strict=True, extra="allow")

    direct: _Count | None = None
    inferred: _Count | None = None
    emergent: _Count | None = None


class _Entity(BaseModel):
    """The shape of an entity in the file. Every key is optional, and unknown ones are allowed."""

    model_config = ConfigDict(strict=True, extra="allow")

    canonical: str | None = None
    aliases: list[str] | None = None
    mention_count: _Count | None = None
    mention_breakdown: _Breakdown | None = None
    weighted_score: Annotated[float, Field(ge=0, le=10**12)] | None = None
    sources: list[str] | None = None
    quote_count: _Count | None = None
    has_agent: bool | None = None
    status: str | None = None
    domain_ids: list[str] | None = None
    detection_history: list[dict[str, Any]] | None = None
    chunks_by_source: dict[str, _Count] | None = None
    chunks_by_voice: dict[str, _Count] | None = None


@dataclass(frozen=True, slots=True)
class RegistryFile:
    """The content of a valid ENTITY-REGISTRY.json."""

    entities: list[Entity]
    """Each with its `entity_type`, as the journal holds them."""
    extras: dict[str, Any]
    """The top-level keys that are no section."""
    is_private: bool
    """It is an export of ours that drew on private sources."""


def read_registry_file(path: Path) -> RegistryFile:
    """Read and validate a file. Raise one error that lists all its faults."""
    content = _parse(path)
    stamp = content.pop(_STAMP) if isinstance(content.get(_STAMP), dict) else {}
    if isinstance(version := stamp.get("version"), int):
        require_format(path, version, _FORMAT_VERSION)
    if content and content.keys().isdisjoint(SECTIONS.values()):
        raise MegaBrainError(f"{path} is no entity registry: it has none of the keys {', '.join(SECTIONS.values())}.")
    if faults := registry_faults(content):
        more = [f"... and {len(faults) - _SHOWN_FAULTS} more."] if len(faults) > _SHOWN_FAULTS else []
        head = f"{path} has {count_of(len(faults), 'fault')}, so nothing was imported. Mend and import it again."
        raise MegaBrainError("\n  ".join([head, *faults[:_SHOWN_FAULTS], *more]))
    # The journal holds one import for each folded name, so two spellings of one name are added up.
    entities: dict[tuple[str, str], Entity] = {}
    for kind, section in SECTIONS.items():
        for name, given in (content.get(section) or {}).items():
            entity = _for_journal(kind, name, given)
            key = kind, fold(entity["canonical"])
            entities[key] = combined(entities[key], entity) if key in entities else entity
    extras = {key: value for key, value in content.items() if key not in SECTIONS.values()}
    return RegistryFile(list(entities.values()), extras, stamp.get("layer") == "L3")


def registry_faults(content: Mapping[str, Any]) -> list[str]:
    """Describe each place where a registry dict has the wrong shape."""
    return [fault for kind in SECTIONS for fault in _faults(kind, content.get(SECTIONS[kind]))]


def registry_json(registry: Registry) -> str:
    """Return the text of ENTITY-REGISTRY.json. An imported value that was overruled is under `as_imported`."""
    sections = registry_dict(registry)
    imports = standing_imports(registry)
    if registry.facts.ceiling != "L1":
        mark_agents(registry.home, sections["roles"])
    given = {json.dumps(entity, sort_keys=True) for data in imports for entity in data["entities"]}
    for row in registry.rows("FROM imports"):
        came, entity = json.loads(row["entity"]), sections[SECTIONS[row["entity_type"]]][row["canonical"]]
        if json.dumps(came, sort_keys=True) in given and (differing := _differing(came, entity)):
            entity["as_imported"] = [*_listed(entity.get("as_imported")), differing]
    extras = {key: value for data in imports for key, value in data.get("extras", {}).items()}
    holds_private = registry.value("SELECT 1 FROM sources WHERE layer = 'L3'")
    layer = "L3" if holds_private else min(registry.facts.ceiling, "L2")
    stamp = {"mark": GENERATED_MARK, "version": _FORMAT_VERSION, "layer": layer}
    return json.dumps({_STAMP: stamp} | extras | sections, indent=2, ensure_ascii=False) + "\n"


def _differing(came: Entity, entity: Entity) -> Entity:
    """Return the imported single values that the registry overrules. Lists and mappings lose nothing."""
    single = (key for key, value in came.items() if key in _RECOMPUTED or not isinstance(value, list | dict | None))
    keys = (key for key in single if key not in ("entity_type", GIVEN_TYPE, "has_agent", "quote_count"))
    return {key: came[key] for key in keys if came[key] != entity.get(key)}


def _listed(value: Any) -> list[Any]:
    """Return a value as a list, which is empty for None."""
    return value if isinstance(value, list) else [] if value is None else [value]


def _parse(path: Path) -> dict[str, Any]:
    """Read a file as a JSON object, and name the place of any fault."""
    try:
        content = json.loads(decode(path.read_bytes()), object_pairs_hook=_unique)
        json.dumps(content, ensure_ascii=False, allow_nan=False).encode()
    except json.JSONDecodeError as error:
        raise MegaBrainError(f"{path}, line {error.lineno}: this is not valid JSON ({error.msg}). Mend it.") from None
    except UnicodeError:
        raise MegaBrainError(f"{path} is not valid Unicode text. Save it as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise MegaBrainError(f"{path} cannot be imported: {error}. Mend it.") from None
    if not isinstance(content, dict):
        raise MegaBrainError(f'{path} must hold an object, such as {{"roles": {{"CLOSER": {{...}}}}}}.')
    return content


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Make a dict of a JSON object's pairs. Raise if a key is given twice."""
    content: dict[str, Any] = {}
    for key, value in pairs:
        if key in content:
            raise ValueError(f"the key {key!r} is given twice in one object")
        content[key] = value
    return content


def _faults(entity_type: EntityType, section: object) -> Iterator[str]:
    """Yield a sentence for each fault in one section of a registry dict."""
    if not isinstance(section, Mapping | None):
        yield f"{SECTIONS[entity_type]}: it must be an object with one entity under each name."
        return
    for name, entity in (section or {}).items():
        place = f"{SECTIONS[entity_type]} > {name}"
        if not isinstance(entity, dict):
            yield f"{place}: it must be an object, such as {{}}."
            continue
        canonical = entity.get("canonical") or name
        if not isinstance(name, str) or (
            isinstance(canonical, str) and not (words(canonical) and format_name(canonical, entity_type))
        ):
            yield f"{place}: its name must hold a letter or a digit."
        try:
            _Entity.model_validate(entity)
        except ValidationError as error:
            for fault in error.errors():
                value = json.dumps(fault["input"], ensure_ascii=False, default=repr)[:60]
                yield f"{place} > {' > '.join(map(str, fault['loc']))} is {value}, but {requirement(fault)}."


def _for_journal(entity_type: EntityType, name: str, given: Entity) -> Entity:
    """Return an entity as the journal holds it: with its type, its canonical name, and its key as an alias."""
    entity = given | {"canonical": given.get("canonical") or name, "entity_type": entity_type}
    if entity["canonical"] != name and name not in (aliases := entity.get("aliases") or []) and words(name):
        entity["aliases"] = [*aliases, name]
    return entity | ({GIVEN_TYPE: given["entity_type"]} if "entity_type" in given else {})
