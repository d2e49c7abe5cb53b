"""What the report shows, as plain data for its scripts."""

from collections.abc import Collection, Mapping
from typing import Any

from mega_brain_dagster.documents.inventory import live_documents
from mega_brain_dagster.documents.markdown import web_address
from mega_brain_dagster.documents.profiles import Catalogue, Profile, SubjectKey
from mega_brain_dagster.documents.quote_blocks import place_of
from mega_brain_dagster.documents.templating import words_of
from mega_brain_dagster.foundation.home import Home
from mega_brain_dagster.policy.rules import load_policy
from mega_brain_dagster.quotes.facets import ROLE_FACETS, THEME_FACETS
from mega_brain_dagster.quotes.picking import by_facet, pick
from mega_brain_dagster.store.quotes import Quote

_MOST_TIES = 6
_MOST_REPORTING_LINES = 30

# The rows of a heat map are the leaders of each theme. The largest overall would all be on the commonest themes.
_HEAT_MAP = """
    WITH cells AS ({cells}),
    placed AS (SELECT *, row_number() OVER (PARTITION BY theme ORDER BY chunks DESC, name) AS place FROM cells),
    leaders AS (
        SELECT name, first(theme ORDER BY place, chunks DESC, theme) AS best FROM placed
        GROUP BY name ORDER BY max(chunks) < 3, min(place), max(chunks) DESC, name LIMIT 20
    )
    SELECT name, best, list([theme, chunks::VARCHAR] ORDER BY theme) AS cells
    FROM cells JOIN leaders USING (name) GROUP BY name, best ORDER BY max(chunks) DESC, name
"""
_MOST_QUOTES = {"role": 16, "theme": 16, "person": 5}
_BY_SOURCE = "SELECT source_id AS name, theme, count(*) AS chunks FROM theme_assignments GROUP BY ALL"
_BY_PERSON = "SELECT person AS name, theme, chunk_count AS chunks FROM voices"


def report_content(catalogue: Catalogue, folder: Home) -> dict[str, Any]:
    registry, words = catalogue.registry, words_of(catalogue.language)
    written = {(document.entity_type, document.subject) for document in live_documents(folder)}
    bar = load_policy(registry.home).tiers.established
    reporting = f"""
        SELECT canonical, related, count(DISTINCT text_hash) AS quotes FROM quotes
        WHERE entity_type = 'role' AND related <> canonical
        GROUP BY ALL ORDER BY quotes DESC, canonical, related LIMIT {_MOST_REPORTING_LINES}
    """
    review = "SELECT review_id, entity_type, name, candidate, score FROM review_queue ORDER BY impact DESC, review_id"
    doubtful = """
        SELECT path, status, concat_ws(' ', reason, array_to_string(warnings, ' ')) AS why FROM sources
        WHERE status <> 'indexed' OR len(warnings) > 0 ORDER BY status = 'duplicate', status, path, source_id
    """
    return {
        "words": words,
        "policy": registry.facts.policy_version,
        "layer": catalogue.layer,
        "bar": {"points": float(bar.min_weighted_score), "sources": bar.min_sources},
        "sourceCount": len(catalogue.sources),
        "peopleCount": registry.value("SELECT count(*) FROM entities WHERE entity_type = 'person'"),
        "subjects": [_subject(catalogue, profile, written) for profile in catalogue.profiles()],
        "bySource": _heat_map(catalogue, "source", _BY_SOURCE),
        "byPerson": _heat_map(catalogue, "person", _BY_PERSON),
        "reporting": [
            {end: _named(catalogue, "role", line[key]) for end, key in (("from", "canonical"), ("to", "related"))}
            | {"quotes": line["quotes"]}
            for line in registry.rows(reporting)
        ],
        "review": registry.rows(review),
        "warnings": registry.rows(doubtful),
    }


def _named(catalogue: Catalogue, entity_type: str, name: str) -> dict[str, str]:
    return {"id": f"{entity_type}:{name}", "title": catalogue.title(entity_type, name)}


def _subject(catalogue: Catalogue, profile: Profile, written: Collection[SubjectKey]) -> dict[str, Any]:
    subject, words = profile.subject, words_of(catalogue.language)
    order, headings = (ROLE_FACETS, "role_facets") if subject.entity_type == "role" else (THEME_FACETS, "theme_facets")
    quotes = by_facet(pick(profile.quotes, limit=_MOST_QUOTES[subject.entity_type]))
    unwritten = "refused" if subject.refusal else "due" if subject.ready else subject.tier or "candidate"
    return _named(catalogue, *subject.key) | {
        "type": subject.entity_type,
        "aliases": [subject.canonical, *catalogue.other_names(subject)],
        "outcome": "written" if subject.key in written else unwritten,
        "document": subject.path if subject.key in written else None,
        "reason": " ".join(filter(None, (catalogue.titles.in_reason(subject.reason), subject.refusal))),
        "points": float(subject.weighted_score),
        "sources": subject.source_count,
        "facets": [
            {"heading": words[headings][facet], "quotes": [_quote(quote, words) for quote in quotes[facet]]}
            for facet in order
            if facet in quotes
        ],
        "ties": {
            relation: [_named(catalogue, relation, tie.other) for tie in profile.ties[relation][:_MOST_TIES]]
            for relation in ("person", "role", "theme")
            if relation in profile.ties
        },
    }


def _quote(quote: Quote, words: Mapping[str, Any]) -> dict[str, str | None]:
    shown = {name: getattr(quote, name) for name in ("text", "context", "speaker", "title", "path", "citation")}
    return shown | {"place": place_of(quote, words), "url": web_address(quote.url)}


def _heat_map(catalogue: Catalogue, row_type: str, cells: str) -> list[dict[str, Any]]:
    return [
        _named(catalogue, row_type, row["name"])
        | {
            "detail": catalogue.sources[row["name"]].path if row_type == "source" else row["name"],
            "best": f"theme:{row['best']}",
            "cells": {f"theme:{theme}": int(chunks) for theme, chunks in row["cells"]},
        }
        for row in catalogue.registry.rows(_HEAT_MAP.format(cells=cells))
    ]
