"""The themes that the sources and the insights suggest, and adding one to the home's taxonomy."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from operator import itemgetter
from typing import Any

from mega_brain_dagster.core.config import parse_yaml
from mega_brain_dagster.core.errors import UsageError
from mega_brain_dagster.core.files import write_file
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import Chunk
from mega_brain_dagster.core.text import fold, well_formed
from mega_brain_dagster.detection.source_text import SourceText
from mega_brain_dagster.detection.spellings import check_term
from mega_brain_dagster.detection.taxonomy import (
    Taxonomy,
    Theme,
    parse_taxonomy,
    theme_code,
    theme_entry,
    theme_yaml,
    with_theme,
)
from mega_brain_dagster.detection.themes import theme_detector
from mega_brain_dagster.detection.vocabulary import TAXONOMY_FILE, load_vocabulary
from mega_brain_dagster.registry.database import Registry
from mega_brain_dagster.registry.decisions import Decisions
from mega_brain_dagster.registry.exclusions import Exclusions
from mega_brain_dagster.registry.journal import read_journal
from mega_brain_dagster.registry.quotes import Quote, chunk_quotes

_LONGEST_NAME = 80


@dataclass(frozen=True, slots=True)
class SuggestedTheme:
    """A topic that is no theme yet, with its extent and sample passages."""

    name: str
    terms: tuple[str, ...]
    origin: str
    """`sources`, or `insights` where a model named it."""
    sources: int
    chunks: int
    samples: tuple[Quote, ...]

    def as_yaml(self) -> str:
        """Return its entry for the taxonomy file, to stand under `themes:`."""
        return theme_yaml(theme_code(self.name), _new_entry(self.name, ()))


@dataclass(frozen=True, slots=True)
class AddedTheme:
    """What `add_theme` did, or would do."""

    path: str
    code: str
    title: str
    created: bool
    """Otherwise the taxonomy had the theme."""
    added: dict[str, Any]
    """What is written under its code. Empty if the theme had every term."""
    sources: int | None
    chunks: int | None
    """How many sources and chunks have the theme with these terms. None before the first run."""


def suggested_themes(registry: Registry, *, limit: int) -> list[SuggestedTheme]:
    """Return the topics that are no themes and that nobody has vetoed: the insights' first, the widest first."""
    taxonomy, exclusions = load_vocabulary(registry.home).taxonomy, Exclusions.of(registry.home)
    vetoed = _vetoed(registry.home)
    rows = [
        row
        for row in registry.rows("FROM theme_candidates WHERE NOT derived")
        if row["canonical"] not in vetoed and not taxonomy.lookup(row["canonical"], "theme")
    ][:limit]
    quotes = chunk_quotes(registry, (chunk_id for row in rows for chunk_id in row["chunk_ids"]))
    shown = {id_: replace(quote, context=None) for id_, quote in quotes.items() if not exclusions.cover(quote.text)}
    return [
        SuggestedTheme(
            *(row["title"], (_name_term(row["title"]),), row["origin"], row["source_count"], row["chunk_count"]),
            tuple(shown[chunk_id] for chunk_id in dict.fromkeys(row["chunk_ids"]) if chunk_id in shown),
        )
        for row in rows
    ]


def add_theme(home: Home, registry: Registry | None, name: str, terms: Sequence[str], *, dry_run: bool) -> AddedTheme:
    """Add a theme, or terms to one that the taxonomy has."""
    name = " ".join(well_formed(name).split())
    _check(_name_term(name), f"The name {name!r}")
    if len(name) > _LONGEST_NAME:
        raise UsageError(f"The name has {len(name)} characters. Give one of at most {_LONGEST_NAME}.")
    given = (" ".join(part.split()) for term in terms for part in well_formed(term).replace(";", ",").split(","))
    own = list({fold(term): _check(term, f"The term {term!r}") for term in given if term}.values())

    path = home.config / TAXONOMY_FILE
    before = path.read_bytes() if path.exists() else b""
    vocabulary = load_vocabulary(home)
    known = vocabulary.taxonomy.theme_of(vocabulary.taxonomy.lookup(name, "theme") or "")
    if known:
        held = {fold(term.text) for term in known.terms if term.strength in ("strong", "specific")}
        new = [term for term in own if fold(term) not in held]
        code = _key_in(before, home.relative(path), known)
        entry = theme_entry("", [term for term in new if " " in term], [term for term in new if " " not in term])
    else:
        code, entry = theme_code(name), _new_entry(name, own)

    after = with_theme(before, code, entry) if entry else before
    taxonomy = parse_taxonomy(after, home.relative(path))
    theme = taxonomy.themes[theme_code(code)]
    if theme.slug in _vetoed(home):
        raise UsageError(f"A decision ignores the theme {name!r}. Find it with `mega-brain log`, and undo it first.")
    sources, chunks = _reach(registry, taxonomy, theme.code) if registry else (None, None)
    is_suggested = registry and theme.slug in registry.column("SELECT canonical FROM theme_candidates")
    if not (known or own or chunks or is_suggested):
        lack = "No source says" if registry else "No source has been read, so none says"
        raise UsageError(f"{lack} {name!r}. Give the theme's terms after its name, or see `mega-brain themes suggest`.")
    if entry and not dry_run:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_file(path, after)
    return AddedTheme(home.relative(path), theme.code, theme.title, not known, entry, sources, chunks)


def _vetoed(home: Home) -> set[str]:
    decisions = Decisions.of(read_journal(home)).on_names
    return {decision.name for decision in decisions if (decision.kind, decision.entity_type) == ("ignore", "theme")}


def _name_term(name: str) -> str:
    """Turn a theme's name into a term, without the signs that a term takes for notation."""
    return " ".join(re.findall(r"[^\W_]+(?:[-'’][^\W_]+)*", name.lower()))


def _check(term: str, what: str) -> str:
    try:
        return check_term(term)
    except ValueError as fault:
        raise UsageError(f"{what} cannot be matched: {fault}.") from None


def _key_in(data: bytes, place: str, theme: Theme) -> str:
    """Return the key under which the file has this theme, in whatever spelling, or else its code."""
    keys = map(str, parse_yaml(data, place)[0].get("themes") or ())
    return next((key for key in keys if theme_code(key) == theme.code), theme.code)


def _new_entry(name: str, terms: Sequence[str]) -> dict[str, Any]:
    """Return a new theme's entry. Its name and phrases are strong. Single words are not: they have other senses."""
    first, *others = {fold(term): term for term in (_name_term(name), *terms)}.values()
    strong = [first, *(term for term in others if " " in term)]
    return theme_entry(name[0].upper() + name[1:], strong, [term for term in others if term not in strong])


def _reach(registry: Registry, taxonomy: Taxonomy, code: str) -> tuple[int, int]:
    """Return how many sources and how many quotable chunks have the theme under this taxonomy."""
    sql = """
        SELECT source_id, t.text, c.heading FROM chunks c JOIN chunk_text t USING (source_id, ordinal)
        SEMI JOIN (FROM sources WHERE kind = 'prose') USING (source_id) WHERE c.quotable ORDER BY source_id, ordinal
    """
    counts = []
    for _, rows in groupby(registry.with_text().connection.execute(sql).fetchall(), itemgetter(0)):
        source = SourceText.of([Chunk(text, heading=heading) for _, text, heading in rows])
        counts.append(sum(hit.theme_code == code for hit in theme_detector(taxonomy).find(source)))
    return sum(map(bool, counts)), sum(counts)
