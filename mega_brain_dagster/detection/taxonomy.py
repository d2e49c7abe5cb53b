"""The taxonomy: domains, themes with their terms, and the people and concepts that are known by name."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import AfterValidator, BeforeValidator, model_validator

from mega_brain_dagster.core.config import DEFAULTS, Settings, override, packaged
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.text import bare_words, digest, fold, words
from mega_brain_dagster.detection.concepts import format_concept
from mega_brain_dagster.detection.term_spellings import check_term, theme_language
from mega_brain_dagster.language import LANGUAGES, Language

TAXONOMY_FILE = "DOMAINS-TAXONOMY.yaml"
OTHER_THEME = "99-SECUNDARIO"

Strength = Literal["strong", "specific", "weak", "against", "exclude"]

_LINKING_WORDS = frozenset({"and", "da", "das", "de", "do", "dos", "e", "of", "the"})
_CODE_NUMBER = re.compile(r"\A\d\d-")
_REPLACEABLE = frozenset(code for code in packaged(DEFAULTS / TAXONOMY_FILE)["themes"] if "21" <= code < OTHER_THEME)
"""Release 1.0.0 lacked these themes, so a home may have its own under the same name."""


class Term(NamedTuple):
    """A word or phrase that speaks for or against a theme. With no language, it inflects as in each of them."""

    text: str
    strength: Strength
    language: Language | None = None


@dataclass(frozen=True, slots=True)
class Theme:
    code: str
    slug: str
    title: str
    title_pt: str
    domains: tuple[str, ...]
    aliases: tuple[str, ...]
    terms: tuple[Term, ...] = field(repr=False)

    @property
    def names(self) -> tuple[str, ...]:
        return (self.code, self.slug, self.title, self.title_pt, *self.aliases)


@dataclass(frozen=True, slots=True)
class KnownName:
    """A person or concept that the taxonomy lists."""

    aliases: tuple[str, ...]
    domains: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Taxonomy:
    """Equal digests mean equal taxonomies, so a copy in a worker finds what was compiled for another copy."""

    digest: str
    domains: Mapping[str, str] = field(compare=False, repr=False)
    """Each id with its description."""
    themes: Mapping[str, Theme] = field(compare=False, repr=False)
    people: Mapping[str, KnownName] = field(compare=False, repr=False)
    concepts: Mapping[str, KnownName] = field(compare=False, repr=False)
    _canonical: Mapping[tuple[str, str], str] = field(compare=False, repr=False)

    def lookup(self, name: str, entity_type: str) -> str | None:
        """The canonical name for a listed name, code, title or alias. For a theme it is the slug."""
        return self._canonical.get((entity_type, _key(name, entity_type)))

    def theme_of(self, slug: str) -> Theme | None:
        return next((theme for theme in self.themes.values() if theme.slug == slug), None)


def format_theme(name: str) -> str:
    """The canonical form of a theme's name: "Processo de Vendas" gives "processo-vendas"."""
    parts = words(name)
    return "-".join([part for part in parts if part not in _LINKING_WORDS] or parts) or fold(name)


def load_taxonomy(home: Home) -> Taxonomy:
    """The packaged taxonomy with the home's additions."""
    path = home.config / TAXONOMY_FILE
    return parse_taxonomy(path.read_bytes() if path.exists() else b"", home.relative(path))


def _key(name: str, entity_type: str) -> str:
    return format_theme(name) if entity_type == "theme" else bare_words(name)


def theme_code(name: str) -> str:
    """The code of the theme that the taxonomy file has under this key."""
    return format_theme(name).upper()


def _slug(name: str) -> str:
    return _CODE_NUMBER.sub("", format_theme(name))


def _domain_id(name: str) -> str:
    return "-".join(words(name)).upper()


def _worded(name: str) -> str:
    if not words(name):
        raise ValueError("it must hold a letter or a digit")
    return " ".join(name.split())


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str) else value or []


def _entries(value: Any) -> Any:
    """A name with nothing under it is an entry too."""
    if isinstance(value, list):
        raise ValueError("it must hold one `Name:` line for each entry, with no dash")
    return {name: entry or {} for name, entry in value.items()} if isinstance(value, Mapping) else value


_Name = Annotated[str, AfterValidator(_worded)]
_Names = Annotated[list[_Name], BeforeValidator(_listed)]
_Terms = Annotated[list[Annotated[str, AfterValidator(check_term)]], BeforeValidator(_listed)]
_Domains = Annotated[list[Annotated[_Name, AfterValidator(_domain_id)]], BeforeValidator(_listed)]


class _NameEntry(Settings):
    aliases: _Names = []  # noqa: RUF012
    domains: _Domains = []  # noqa: RUF012


class _ThemeEntry(_NameEntry):
    title: _Name | None = None
    title_pt: _Name | None = None
    strong_terms: _Terms = []  # noqa: RUF012
    terms: _Terms = []  # noqa: RUF012
    weak_terms: _Terms = []  # noqa: RUF012
    against: _Terms = []  # noqa: RUF012
    exclude: _Terms = []  # noqa: RUF012


class _TaxonomyFile(Settings):
    domains: dict[Annotated[_Name, AfterValidator(_domain_id)], str | None]
    themes: Annotated[dict[_Name, _ThemeEntry], BeforeValidator(_entries)]
    people: Annotated[dict[_Name, _NameEntry], BeforeValidator(_entries)]
    concepts: Annotated[dict[_Name, _NameEntry], BeforeValidator(_entries)]

    @model_validator(mode="after")
    def _check(self) -> Self:
        for name, entry in (*self.themes.items(), *self.people.items(), *self.concepts.items()):
            if unknown := [domain for domain in entry.domains if domain not in self.domains]:
                known = ", ".join(self.domains)
                raise ValueError(f"{name} has the unknown domain {unknown[0]}. Add it under domains, or use: {known}")
        first: dict[str, str] = {}
        for name in self.themes:
            if name not in _REPLACEABLE and (other := first.setdefault(_slug(name), name)) != name:
                raise ValueError(
                    f"the themes {other} and {name} have one name. Write both under {other}, or rename one"
                )
        return self


_STRENGTHS: Mapping[str, Strength] = {
    "strong_terms": "strong",
    "terms": "specific",
    "weak_terms": "weak",
    "against": "against",
    "exclude": "exclude",
}


@lru_cache(maxsize=8)
def parse_taxonomy(additions: bytes, place: str) -> Taxonomy:
    """The packaged taxonomy with this YAML on top. `place` names the YAML in errors."""
    file = override(_TaxonomyFile, packaged(DEFAULTS / TAXONOMY_FILE), additions, place, extend_lists=True)
    # A later entry is the user's, and takes the place of a replaceable theme of the same name.
    by_slug = {_slug(name): _theme(name, entry) for name, entry in file.themes.items()}
    themes = {theme.code: theme for theme in by_slug.values()}
    people, concepts = _known(file.people, str), _known(file.concepts, format_concept)
    names = {
        "theme": {t.slug: (*t.names, *_CODE_NUMBER.findall(t.code)) for t in themes.values()},
        "person": {name: known.aliases for name, known in people.items()},
        "concept": {name: known.aliases for name, known in concepts.items()},
    }
    # Later entries are the user's, so they win; and a canonical name wins over any alias.
    canonical: dict[tuple[str, str], str] = {}
    for kind, entries in names.items():
        canonical |= {(kind, _key(alias, kind)): name for name, aliases in entries.items() for alias in aliases}
        canonical |= {(kind, _key(name, kind)): name for name in entries}
    domains = {name: description or "" for name, description in file.domains.items()}
    terms = [theme.terms for theme in themes.values()]
    return Taxonomy(
        digest(repr((domains, themes, terms, people, concepts))), domains, themes, people, concepts, canonical
    )


def _known(entries: Mapping[str, _NameEntry], formatted: Callable[[str], str]) -> dict[str, KnownName]:
    known: dict[str, KnownName] = {}
    for name, entry in entries.items():
        earlier = known.get(formatted(name), KnownName((), ()))
        domains = tuple(dict.fromkeys((*earlier.domains, *entry.domains)))
        known[formatted(name)] = KnownName((*earlier.aliases, *entry.aliases), domains)
    return known


def _theme(name: str, entry: _ThemeEntry) -> Theme:
    code, slug = theme_code(name), _slug(name)
    plain = _CODE_NUMBER.sub("", name)
    title = entry.title or (plain.replace("-", " ").capitalize() if plain.isupper() or plain.islower() else plain)
    domains = tuple(dict.fromkeys(entry.domains))
    return Theme(code, slug, title, entry.title_pt or title, domains, tuple(entry.aliases), tuple(_terms(code, entry)))


def _terms(code: str, entry: _ThemeEntry) -> Iterator[Term]:
    for key, strength in _STRENGTHS.items():
        for language in LANGUAGES:
            shipped = theme_language(language).get(code, {})
            yield from (Term(text, strength, language) for text in shipped.get(key, ()))
        yield from (Term(text, strength) for text in getattr(entry, key))
