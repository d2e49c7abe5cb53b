"""A person's `DNA-CONFIG.yaml`: what they believe, name, advise and warn of, in their own words."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from mega_brain_dagster.core.errors import MegaBrainError, require_format
from mega_brain_dagster.core.files import write_file
from mega_brain_dagster.core.home import DNA_FILE, Home
from mega_brain_dagster.core.records import GENERATED_MARK, EntityType
from mega_brain_dagster.core.text import count_of, digest
from mega_brain_dagster.documents.notes import save_aside
from mega_brain_dagster.registry.database import Registry, open_registry
from mega_brain_dagster.registry.lookup import UnknownEntityError, find_entity
from mega_brain_dagster.registry.picks import Repeats, candidate_quotes, pick
from mega_brain_dagster.registry.quotes import Quote

_FORMAT_VERSION = 1
_USUAL_QUOTES = 12
# Each layer's name, and the facet that fills it.
_LAYERS = {
    "L1": ("principles", "principles"),
    "L2": ("concepts", "definition"),
    "L3": ("rules of thumb", "rules"),
    "L4": ("steps", "steps"),
    "L5": ("mistakes", "mistakes"),
}
_QUOTED: tuple[EntityType, ...] = ("concept", "theme", "role", "person")


class NoEvidenceError(MegaBrainError):
    """A person says nothing in the shared sources that would fill a layer."""


@dataclass(frozen=True, slots=True)
class Dna:
    """A DNA file that was written, with the number of quotes in each of its layers."""

    path: Path
    layer_counts: dict[str, int]
    kept_edits: Path | None
    """Where the earlier file went, if someone had changed it."""


def write_dna(home: Home, name: str, most: int) -> Dna:
    """Write a person's DNA file from the shared sources, with at most `most` quotes in each layer."""
    with open_registry(home, private=False) as registry:
        person = find_entity(registry, name, "person")
        layers = _layers(registry, person["canonical"], most)
        if not any(layers.values()):
            raise NoEvidenceError(_no_evidence(registry, person["canonical"]))
        content = {
            "version": _FORMAT_VERSION,
            "person": person["canonical"],
            "quotes_per_layer": most,
            "policy_version": registry.facts.policy_version,
            "layers": {
                key: {"name": _LAYERS[key][0], "quotes": [_entry(registry, quote) for quote in quotes]}
                for key, quotes in layers.items()
            },
        }
    path = home.dossiers / "people" / person["slug"] / DNA_FILE
    kept = _keep_edits(home, path)
    # Each quote stays on one line, so that a search or an audit finds it whole.
    body = yaml.safe_dump(content, allow_unicode=True, sort_keys=False, width=10**6)
    write_file(path, f"{_stamp(body)}\n{body}")
    return Dna(path, {key: len(quotes) for key, quotes in layers.items()}, kept)


def refresh_dna(home: Home) -> list[str]:
    """Write each existing DNA file anew from the shared sources, or delete it if they have nothing for it.

    Return a warning for each that was edited by hand, and so was saved aside first.
    """
    warnings = []
    for path in sorted(home.dossiers.glob(f"people/*/{DNA_FILE}")):
        text = path.read_bytes().decode("utf-8", "replace")
        if GENERATED_MARK not in text.partition("\n")[0]:
            continue
        if kept := _keep_edits(home, path):
            warnings.append(f"A {DNA_FILE} was edited by hand. That version is saved as {home.relative(kept)}.")
        try:
            written = write_dna(home, *_asked_for(text, path.parent.name)).path
        except (NoEvidenceError, UnknownEntityError):
            written = None
        if written != path:
            path.unlink()
            if not any(path.parent.iterdir()):
                path.parent.rmdir()
    return warnings


def _asked_for(text: str, slug: str) -> tuple[str, int]:
    """Return the person and the limit of quotes for which a file was written. An edit may have spoiled either."""
    try:
        content = yaml.safe_load(text)
        longest = max(len(layer["quotes"]) for layer in content["layers"].values())
        return str(content["person"]), int(content.get("quotes_per_layer") or max(longest, _USUAL_QUOTES))
    except (yaml.YAMLError, TypeError, KeyError, ValueError, AttributeError):
        return slug, _USUAL_QUOTES


def _layers(registry: Registry, person: str, most: int) -> dict[str, list[Quote]]:
    """Pick the person's quotes for each layer. The same words stand in one layer only."""
    found = [q for kind in _QUOTED for q in candidate_quotes(registry, kind, [person], by_speaker=True)[person]]
    found.sort(key=lambda quote: -(quote.score or 0))
    repeats = Repeats()
    return {
        key: [quote for quote in pick([q for q in found if q.facet == facet], limit=most) if repeats.admit(quote.text)]
        for key, (_, facet) in _LAYERS.items()
    }


def _entry(registry: Registry, quote: Quote) -> dict[str, Any]:
    """Return a quote as the file lists it: with what it is about, its place and its citation."""
    about = """SELECT DISTINCT title FROM quotes JOIN entities USING (entity_type, canonical)
        WHERE chunk_id = ? AND text = ? AND facet = ? AND entity_type <> 'person' ORDER BY title"""
    entry = {
        "about": ", ".join(registry.column(about, [quote.citation, quote.text, quote.facet])),
        **{"text": quote.text, "context": quote.context, "source": quote.path, "place": quote.place},
        **{"url": quote.url, "citation": quote.citation},
    }
    return {key: value for key, value in entry.items() if value}


def _no_evidence(registry: Registry, person: str) -> str:
    """Say why a person has nothing for a DNA file, and what would help."""
    chunks = registry.value("SELECT count(*) FROM chunks WHERE person = ?", [person])
    cause = (
        f"{person} speaks in {count_of(chunks, 'chunk')}, but none was found to define a concept, "
        "or to give a principle, rule, step or mistake on a known theme or role"
        if chunks
        else f"{person} is named, but speaks in no shared source"
    )
    return f"No evidence: {cause}. Add a talk of theirs to the inbox, and run `mega-brain run`."


def _stamp(body: str) -> str:
    """Return the file's first line, whose hash of the body tells of a later edit."""
    return f"# {GENERATED_MARK} format={_FORMAT_VERSION} hash={digest(body)}"


def _keep_edits(home: Home, path: Path) -> Path | None:
    """Save the file aside if it was edited by hand, and return that copy. Refuse a newer format."""
    if not path.is_file():
        return None
    stamp, _, body = path.read_bytes().decode("utf-8", "replace").replace("\r\n", "\n").partition("\n")
    if (version := stamp.partition(" format=")[2].partition(" ")[0]).isdecimal():
        require_format(path, int(version), _FORMAT_VERSION)
    return None if stamp == _stamp(body) else save_aside(home, path)
