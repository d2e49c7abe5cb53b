"""The taxonomy: domains, themes with their terms, and the people and concepts that are known by name."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import starmap
from typing import Annotated, Any, Literal, NamedTuple, Self

import yaml
from pydantic import AfterValidator, BeforeValidator, model_validator

from mega_brain_dagster.core.config import DEFAULTS, Settings, override, packaged, parse_yaml
from mega_brain_dagster.core.decoding import decode
from mega_brain_dagster.core.errors import ConfigError
from mega_brain_dagster.core.text import bare_words, fold, words
from mega_brain_dagster.detection.concept_names import format_concept
from mega_brain_dagster.detection.spellings import check_term, theme_language
from mega_brain_dagster.detection.vocabulary import TAXONOMY_FILE
from mega_brain_dagster.language import LANGUAGES, Language

OTHER_THEME = "99-SECUNDARIO"

Strength = Literal["strong", "specific", "weak", "against", "exclude"]

_LINKING_WORDS = frozenset({"and", "da", "das", "de", "do", "dos", "e", "of", "the"})
_CODE_NUMBER = re.compile(r"\A\d\d-")


class Term(NamedTuple):
    """A word or phrase that speaks for or against a theme. With no language, it inflects as in each of them."""

    text: str
    strength: Strength
    language: Language | None = None


@dataclass(frozen=True, slots=True)
class Theme:
    """A subject that chunks can be about, with its names and the terms that point to it."""

    code: str
    slug: str
    title: str
    title_pt: str
    domains: tuple[str, ...]
    aliases: tuple[str, ...]
    terms: tuple[Term, ...] = field(repr=False)

    @property
    def names(self) -> tuple[str, ...]:
        """Return every name of the theme: its code, slug, titles and aliases."""
        return (self.code, self.slug, self.title, self.title_pt, *self.aliases)


@dataclass(frozen=True, slots=True)
class KnownName:
    """A person or concept that the taxonomy lists."""

    aliases: tuple[str, ...]
    domains: tuple[str, ...]


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Taxonomy:
    """The domains and themes, and the people and concepts that are known by name."""

    domains: Mapping[str, str]
    """Each id with its description."""
    themes: Mapping[str, Theme]
    people: Mapping[str, KnownName]
    concepts: Mapping[str, KnownName]
    _canonical: Mapping[tuple[str, str], str]

    def lookup(self, name: str, entity_type: str) -> str | None:
        """Return the canonical name for a listed name, code, title or alias, or None. For a theme it is the slug."""
        return self._canonical.get((entity_type, _key(name, entity_type)))

    def theme_of(self, slug: str) -> Theme | None:
        """Return the theme with this slug, or None."""
        return next((theme for theme in self.themes.values() if theme.slug == slug), None)


def format_theme(name: str) -> str:
    """Return the canonical form of a theme's name: "Processo de Vendas" gives "processo-vendas"."""
    parts = words(name)
    return "-".join([part for part in parts if part not in _LINKING_WORDS] or parts) or fold(name)


def _key(name: str, entity_type: str) -> str:
    return format_theme(name) if entity_type == "theme" else bare_words(name)


def theme_code(name: str) -> str:
    """Return the code of the theme that the taxonomy file has under this key."""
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
    """Give a name with nothing under it an empty entry, and refuse a list in place of entries."""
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
    """Return the packaged taxonomy with this YAML on top. `place` names the YAML in errors."""
    file = override(_TaxonomyFile, packaged(DEFAULTS / TAXONOMY_FILE), additions, place, extend_lists=True)
    themes = {theme.code: theme for theme in starmap(_theme, _joined_by_name(file.themes))}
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
    return Taxonomy(domains, themes, people, concepts, canonical)


def _joined_by_name(entries: Mapping[str, _ThemeEntry]) -> Iterable[tuple[str, _ThemeEntry]]:
    """Join the entries that name one theme, such as "Pricing" and "07-PRICING". A later one adds to the first."""
    joined: dict[str, tuple[str, _ThemeEntry]] = {}
    for name, entry in entries.items():
        first, earlier = joined.get(_slug(name), (name, _ThemeEntry()))
        lists = {key: getattr(earlier, key) + value for key, value in entry if isinstance(value, list)}
        titles = {key: value for key, value in entry if isinstance(value, str)}
        joined[_slug(name)] = first, earlier.model_copy(update=lists | titles)
    return joined.values()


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


_PLACE = f"config/{TAXONOMY_FILE}"
_NULL = "tag:yaml.org,2002:null"


def theme_entry(title: str, strong: Sequence[str], terms: Sequence[str]) -> dict[str, Any]:
    """Return a theme's entry for the taxonomy file, without its empty keys."""
    entry = {"title": title, "strong_terms": list(strong), "terms": list(terms)}
    return {key: value for key, value in entry.items() if value}


def theme_yaml(code: str, entry: Mapping[str, Any]) -> str:
    """Write an entry as the YAML lines that stand under `themes:`."""
    return _block({code: dict(entry)}, 2).rstrip()


def with_theme(data: bytes, code: str, entry: Mapping[str, Any]) -> bytes:
    """Return a taxonomy file with this entry under `themes`. Text is only inserted, so comments and layout stay.

    An entry that the file has already gets the terms added to its lists.
    """
    expected = parse_yaml(data, _PLACE)[0]
    text = decode(data).replace("\u00a0", " ")
    text += "\n" if text and not text.endswith("\n") else ""
    for key, value in entry.items():
        addition = {"themes": {code: {key: value}}}
        expected = _merged(expected, addition)
        root = yaml.compose(text, yaml.SafeLoader)
        text = _inserted(text, root, addition) if isinstance(root, yaml.MappingNode) else text + _block(addition, 0)
    with suppress(ConfigError):
        if parse_yaml(text.encode(), _PLACE)[0] == expected:
            return text.replace("\n", "\r\n" if b"\r\n" in data else "\n").encode()
    lines = theme_yaml(code, entry)
    raise ConfigError(f"{_PLACE} has a layout that cannot be edited safely. Add this under `themes:` there:\n{lines}")


def _merged(given: Any, addition: Any) -> Any:
    if given is None:
        return addition
    if isinstance(addition, dict):
        return given | {key: _merged(given.get(key), value) for key, value in addition.items()}
    return [*(given if isinstance(given, list) else [given]), *addition]


def _inserted(text: str, mapping: yaml.MappingNode, addition: Mapping[str, Any]) -> str:
    """Return the text with one key's value added to this mapping of it."""
    ((key, value),) = addition.items()
    name, node = next((pair for pair in mapping.value if pair[0].value == key), (None, None))
    if name is None or node is None:
        return _appended(text, mapping, addition)
    if isinstance(node, yaml.MappingNode):
        return _inserted(text, node, value)
    if isinstance(node, yaml.SequenceNode):
        return _appended(text, node, value)
    start, end = node.start_mark.index, node.end_mark.index
    if node.tag != _NULL:
        return f"{text[:start]}{_flow([yaml.safe_load(text[start:end]), *value])}{text[end:]}"
    if mapping.flow_style or not isinstance(value, dict):
        return f"{text[:start]} {_flow(value)}{text[end:]}"
    line_end = text.index("\n", end) + 1
    return text[:start] + text[end:line_end] + _block(value, name.start_mark.column + 2) + text[line_end:]


def _appended(text: str, node: yaml.CollectionNode, items: Any) -> str:
    """Return the text with these entries or items after the last ones of a mapping or list."""
    if node.flow_style:
        at = _last_end(node) if node.value else node.start_mark.index + 1
        return f"{text[:at]}{', ' if node.value else ''}{_flow(items)[1:-1]}{text[at:]}"
    at = text.index("\n", _last_end(node) - 1) + 1
    return text[:at] + _block(items, node.start_mark.column) + text[at:]


def _last_end(node: yaml.CollectionNode) -> int:
    """Return where a collection's last value ends. A block's own end lies after the comments that follow it."""
    last = node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1]
    return (
        _last_end(last) if isinstance(last, yaml.CollectionNode) and not last.flow_style else int(last.end_mark.index)
    )


def _flow(value: object) -> str:
    return yaml.safe_dump(value, allow_unicode=True, default_flow_style=True, sort_keys=False, width=10**6).strip()


def _block(value: Any, indent: int) -> str:
    """Write a value as whole YAML lines: one for each item of a list, and one for each key of a mapping."""
    if isinstance(value, list):
        return "".join(f"{' ' * indent}- {_flow([item])[1:-1]}\n" for item in value)
    lines = []
    for key, inner in value.items():
        rest = f"\n{_block(inner, indent + 2)}" if isinstance(inner, dict) else f" {_flow([inner])[1:-1]}\n"
        lines.append(f"{' ' * indent}{_flow([key])[1:-1]}:{rest}")
    return "".join(lines)
