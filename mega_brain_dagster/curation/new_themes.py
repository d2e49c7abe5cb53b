"""Suggesting themes from the published sources, and adding one to the home's taxonomy."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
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
from mega_brain_dagster.detection.theme_suggestions import ChunkText, describe_theme, name_term, suggest_themes
from mega_brain_dagster.detection.themes import theme_detector
from mega_brain_dagster.detection.vocabulary import TAXONOMY_FILE, load_vocabulary
from mega_brain_dagster.registry.database import Registry
from mega_brain_dagster.registry.quotes import Quote, chunk_quotes

_LONGEST_NAME = 80


@dataclass(frozen=True, slots=True)
class SuggestedTheme:
    """A `ThemeSuggestion` whose samples have their speaker and place."""

    name: str
    terms: tuple[str, ...]
    weak_terms: tuple[str, ...]
    sources: int
    chunks: int
    samples: tuple[Quote, ...]

    def as_yaml(self) -> str:
        """Return its entry for the taxonomy file, to stand under `themes:`."""
        return theme_yaml(theme_code(self.name), _new_entry(self.name, self.terms, (), self.weak_terms))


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
    """Return the themes that the sources dwell on and the taxonomy lacks, best first."""
    found = suggest_themes(_chunks(registry), load_vocabulary(registry.home), limit=limit)
    quotes = chunk_quotes(registry, (sample.citation for theme in found for sample in theme.samples))
    samples = [tuple(replace(quotes[citation], text=text) for citation, text in theme.samples) for theme in found]
    return [
        SuggestedTheme(theme.name, theme.terms, theme.weak_terms, theme.sources, theme.chunks, cited)
        for theme, cited in zip(found, samples, strict=True)
    ]


def add_theme(home: Home, registry: Registry | None, name: str, terms: Sequence[str], *, dry_run: bool) -> AddedTheme:
    """Add a theme, or terms to one that the taxonomy has. A new one also gets the terms that its sources suggest."""
    name = " ".join(well_formed(name).split())
    _check(name_term(name), f"The name {name!r}")
    if len(name) > _LONGEST_NAME:
        raise UsageError(f"The name has {len(name)} characters. Give one of at most {_LONGEST_NAME}.")
    given = (" ".join(part.split()) for term in terms for part in well_formed(term).replace(";", ",").split(","))
    own = list({fold(term): _check(term, f"The term {term!r}") for term in given if term}.values())

    path = home.config / TAXONOMY_FILE
    before = path.read_bytes() if path.exists() else b""
    vocabulary = load_vocabulary(home)
    chunks = _chunks(registry) if registry else []
    known = vocabulary.taxonomy.theme_of(vocabulary.taxonomy.lookup(name, "theme") or "")
    if known:
        held = {fold(term.text) for term in known.terms if term.strength in ("strong", "specific")}
        new = [term for term in own if fold(term) not in held]
        code = _key_in(before, home.relative(path), known)
        entry = theme_entry("", [term for term in new if " " in term], [term for term in new if " " not in term], ())
    elif found := describe_theme(name, own, chunks, vocabulary):
        code, entry = theme_code(name), _new_entry(name, found.terms, own, found.weak_terms)
    elif own:
        code, entry = theme_code(name), _new_entry(name, [name_term(name), *own], own, ())
    else:
        lack = "No source says" if registry else "No source has been read, so none says"
        raise UsageError(f"{lack} {name!r}. Give the theme's terms after its name, or see `mega-brain themes suggest`.")

    after = with_theme(before, code, entry) if entry else before
    taxonomy = parse_taxonomy(after, home.relative(path))
    theme = taxonomy.themes[theme_code(code)]
    if entry and not dry_run:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_file(path, after)
    reach = _reach(taxonomy, theme.code, chunks) if registry else (None, None)
    return AddedTheme(home.relative(path), theme.code, theme.title, not known, entry, *reach)


def _check(term: str, what: str) -> str:
    try:
        return check_term(term)
    except ValueError as fault:
        raise UsageError(f"{what} cannot be matched: {fault}.") from None


def _key_in(data: bytes, place: str, theme: Theme) -> str:
    """Return the key under which the file has this theme, in whatever spelling, or else its code."""
    keys = map(str, parse_yaml(data, place)[0].get("themes") or ())
    return next((key for key in keys if theme_code(key) == theme.code), theme.code)


def _new_entry(name: str, terms: Sequence[str], own: Sequence[str], weak: Sequence[str]) -> dict[str, Any]:
    """Return the taxonomy entry of a new theme.

    Its first term and the user's phrases are strong. Single words are not, since they may have other senses.
    """
    first, *others = {fold(term): term for term in terms}.values()
    strong = [first, *(term for term in others if term in own and " " in term)]
    plain = [term for term in others if term not in strong and term not in weak]
    return theme_entry(name[0].upper() + name[1:], strong, plain, weak)


def _reach(taxonomy: Taxonomy, code: str, chunks: Sequence[ChunkText]) -> tuple[int, int]:
    """Return how many sources and how many chunks have the theme under this taxonomy."""
    counts = []
    for _, source in groupby(chunks, lambda chunk: chunk.source_id):
        text = SourceText.of([Chunk(chunk.text, heading=chunk.heading) for chunk in source])
        counts.append(sum(hit.theme_code == code for hit in theme_detector(taxonomy).find(text)))
    return sum(map(bool, counts)), sum(counts)


def _chunks(registry: Registry) -> list[ChunkText]:
    """Return each chunk of prose that may be quoted, source by source."""
    sql = """
        SELECT source_id, c.chunk_id, t.text, c.heading, c.speaker_part IS NOT DISTINCT FROM 'host'
        FROM chunks c JOIN chunk_text t USING (source_id, ordinal)
        SEMI JOIN (FROM sources WHERE kind = 'prose') USING (source_id) WHERE c.quotable ORDER BY source_id, ordinal
    """
    return [ChunkText(*row) for row in registry.with_text().connection.execute(sql).fetchall()]
