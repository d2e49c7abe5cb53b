"""A person's `DNA-CONFIG.yaml`: what they believe, name, advise and warn of, from their insights and quotes."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, islice, zip_longest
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
from mega_brain_dagster.registry.insights import Insight, read_insights
from mega_brain_dagster.registry.lookup import UnknownEntityError, find_entity
from mega_brain_dagster.registry.picks import Repeats, candidate_quotes, pick
from mega_brain_dagster.registry.quotes import Quote

_FORMAT_VERSION = 1
_USUAL_QUOTES = 12
# Each layer's name, the facets of its quotes, and the kinds of its insights.
_LAYERS = {
    "L1": ("principles", {"principles"}, {"principle"}),
    "L2": ("concepts", {"definition", "method"}, {"definition"}),
    "L3": ("rules of thumb", {"rules"}, {"recommendation", "figure"}),
    "L4": ("steps", {"steps"}, {"method"}),
    "L5": ("mistakes", {"mistakes"}, {"mistake"}),
}
_QUOTED: tuple[EntityType, ...] = ("concept", "theme", "role", "person")


class NoEvidenceError(MegaBrainError):
    """A person says nothing in the shared sources that would fill a layer."""


@dataclass(frozen=True, slots=True)
class Dna:
    """A DNA file that was written, with the number of entries in each of its layers."""

    path: Path
    layer_counts: dict[str, int]
    kept_edits: Path | None
    """Where the earlier file went, if someone had changed it."""


def write_dna(home: Home, name: str, most: int) -> Dna:
    """Write a person's DNA file from the shared sources, with at most `most` entries in each layer."""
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
            "layers": {key: {"name": _LAYERS[key][0], "quotes": entries} for key, entries in layers.items()},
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


def _layers(registry: Registry, person: str, most: int) -> dict[str, list[dict[str, Any]]]:
    """Fill each of the five sections of a person's DNA file with up to `most` of their insights and quotes.

    The same words stand in one section only. Where a section has insights, distilled sources give it no loose quotes.
    """
    own = [insight for insight in read_insights(registry, subjects=[("person", person)]) if insight.person == person]
    read, repeats = {insight.source_id for insight in own}, Repeats()
    chosen = {
        key: _from_each_source([insight for insight in own if insight.kind in kinds], most, repeats)
        for key, (_, _, kinds) in _LAYERS.items()
    }
    found = [q for kind in _QUOTED for q in candidate_quotes(registry, kind, [person], by_speaker=True)[person]]
    found.sort(key=lambda quote: -(quote.score or 0))
    layers = {}
    for key, (_, facets, _) in _LAYERS.items():
        fitting = [quote for quote in found if quote.facet in facets and not (chosen[key] and quote.source_id in read)]
        quotes = [quote for quote in pick(fitting, limit=most - len(chosen[key])) if repeats.admit(quote.text)]
        layers[key] = [*map(_insight_entry, chosen[key]), *(_quote_entry(registry, quote) for quote in quotes)]
    return layers


def _from_each_source(insights: Sequence[Insight], most: int, repeats: Repeats) -> list[Insight]:
    """Take an insight from each source in turn, up to `most`, and none whose words were taken before."""
    by_source = [list(group) for _, group in groupby(insights, key=lambda insight: insight.source_id)]
    in_turn = (insight for turn in zip_longest(*by_source) for insight in turn if insight)
    return list(islice((insight for insight in in_turn if repeats.admit(insight.quotes[0].text)), most))


def _insight_entry(insight: Insight) -> dict[str, Any]:
    """Return an insight as the file lists it: the claim above its first quote, then its other quotes and its steps."""
    first, *further = map(_cited, insight.quotes)
    steps = [{"model_written_claim": step.claim, "quotes": list(map(_cited, step.quotes))} for step in insight.steps]
    entry = {
        **{"model_written_claim": insight.claim, "name": insight.name, "credited_to": insight.credited_to, **first},
        **{"further_quotes": further, "steps" if insight.ordered else "parts": steps, "model": insight.model},
    }
    return {key: value for key, value in entry.items() if value}


def _quote_entry(registry: Registry, quote: Quote) -> dict[str, Any]:
    """Return a quote as the file lists it, with what it is about."""
    sql = """SELECT DISTINCT title FROM quotes JOIN entities USING (entity_type, canonical)
        WHERE chunk_id = ? AND text = ? AND facet = ? AND entity_type <> 'person' ORDER BY title"""
    about = ", ".join(registry.column(sql, [quote.citation, quote.text, quote.facet]))
    return ({"about": about} if about else {}) | _cited(quote)


def _cited(quote: Quote) -> dict[str, Any]:
    """Return a quote's words with its place and citation."""
    entry = {
        **{"text": quote.text, "context": quote.context, "source": quote.path, "place": quote.place},
        **{"url": quote.url, "citation": quote.citation, "transcribed": quote.transcribed},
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
