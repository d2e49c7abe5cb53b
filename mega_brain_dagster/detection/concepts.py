"""The concept finder: where a source introduces a named framework or coined term, and each later use of it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import groupby
from typing import NamedTuple

from mega_brain_dagster.core.records import Mention
from mega_brain_dagster.core.text import Span, fold
from mega_brain_dagster.detection.concept_cues import Naming, figurative_names, read_names
from mega_brain_dagster.detection.concept_names import Cue, concept_key, concept_language, format_concept, without_head
from mega_brain_dagster.detection.names import given_names
from mega_brain_dagster.detection.source_text import SourceText
from mega_brain_dagster.detection.spellings import WordScanner, name_spellings
from mega_brain_dagster.detection.taxonomy import Taxonomy
from mega_brain_dagster.language.phrases import any_phrase

_LONGEST_ACRONYM = 5
_CREDIT_REACH = 90
_LONGEST_HEADING, _MOST_HEADING_WORDS = 120, 4
# A heading's name stands after its number and article, and before a remark.
_HEADING_NAME = re.compile(
    r"\W*(?:[\d.]+[.):] +)?(?P<article>(?:The|O|A) )?(?P<name>\w[\w'’/& -]*?)(?: [-–—]|\s*[:(]|\W*$)"
)
_LONGEST_EVERYDAY_WORD = 8


class _Known(NamedTuple):
    name: str
    acronym: bool
    """A short acronym matches only in capitals, since it may also be a word."""


class _Vocabulary(NamedTuple):
    scanner: WordScanner
    meanings: Sequence[Cue | _Known]
    known_by_key: Mapping[str, str]


class _Use(NamedTuple):
    start: int
    end: int
    name: str
    detection_type: str
    credited: str | None = None


def find_concepts(source: SourceText, taxonomy: Taxonomy) -> list[Mention]:
    """Find the mentions of concepts in a source, in text order. No two overlap."""
    vocabulary = _vocabulary(taxonomy)
    uses: list[_Use] = []
    introductions: list[list[Naming]] = []
    unnamed: list[Span] = []
    for pattern, start, end in vocabulary.scanner.scan(source.folded).tolist():
        meaning = vocabulary.meanings[pattern]
        if isinstance(meaning, _Known):
            if not meaning.acronym or source.text[start:end].removesuffix("s").isupper():
                uses.append(_Use(start, end, meaning.name, "known"))
        elif readings := read_names(source, meaning, start, end):
            introductions.append(readings)
        else:
            unnamed.append((start, end))
    introductions += [[naming] for naming in figurative_names(source, unnamed)]
    uses = [*_introduced(source, introductions, vocabulary.known_by_key), *uses]

    mentions: list[Mention] = []
    reached = 0
    for use in sorted(uses, key=lambda use: (use.start, -use.end)):
        chunk, start, end = source.locate(use.start, use.end)
        if use.start >= reached:
            reached = use.end
            # Someone who says "I call it" of a concept that everyone knows has not named it.
            is_own = use.detection_type == "coined" and use.name not in taxonomy.concepts
            detail = source.chunks[chunk].speaker if is_own else use.credited or _maker(source, use)
            surface = source.text[use.start : use.end]
            mentions.append(Mention(chunk, start, end, "concept", use.name, surface, use.detection_type, 1.0, detail))
    return sorted([*_in_headings(source, vocabulary.known_by_key), *mentions])


def _in_headings(source: SourceText, known_by_key: Mapping[str, str]) -> Iterator[Mention]:
    """Yield a mention with an empty span for the first chunk below each heading that is a concept's name."""
    for heading, positions in groupby(range(len(source.chunks)), lambda at: source.chunks[at].heading):
        if not (heading and (found := _HEADING_NAME.match(heading.rpartition(" > ")[2][:_LONGEST_HEADING]))):
            continue
        surface = found["name"].strip()
        if known := _known_name(surface, known_by_key):
            yield Mention(next(positions), 0, 0, "concept", known, surface, "known", 1.0, None)
        elif _names_method(surface, after_article=bool(found["article"])):
            yield Mention(next(positions), 0, 0, "concept", format_concept(surface), surface, "named", 1.0, None)


def _names_method(heading: str, *, after_article: bool) -> bool:
    """Tell a name ("The Lantern Method", "GROW Model", "Método Ponte") from a label ("Payment Method")."""
    own, parts = without_head(heading), fold(heading).split()
    if own == heading or len(parts) > _MOST_HEADING_WORDS or concept_language().links.intersection(parts):
        return False
    return own[:1].isupper() and (after_article or own.isupper() != heading.isupper() or heading.endswith(own))


def _maker(source: SourceText, use: _Use) -> str | None:
    """Return who is said to have made a concept: "Jane Roe coined Lantern", or "Lantern, created by Jane Roe"."""
    before, after = _making()
    lead = source.text[max(0, use.start - _CREDIT_REACH) : use.start]
    found = after.match(source.text, use.end, use.end + _CREDIT_REACH) or before.search(lead)
    # Capitals alone may show a team, or the first word of a sentence.
    names = found["person"].split() if found else []
    first = next((at for at, name in enumerate(names[:-1]) if fold(name) in given_names()), None)
    return None if first is None else " ".join(names[first:])


@cache
def _making() -> tuple[re.Pattern[str], re.Pattern[str]]:
    language = concept_language()
    made, by, article = map(any_phrase, (language.making, language.by, language.articles))
    person = r"(?P<person>[A-ZÀ-Ý][\w-]+(?: (?:[A-Z]\. )?[A-ZÀ-Ý][\w-]+){1,2})"
    return (
        re.compile(rf"{person}(?:, who)? {made} (?:{article} )?(?:\w+ of |term )?[\"“]?$"),
        re.compile(rf"(?:,? \(?\w+){{0,4}}?,? \(?{made} {by} {person}"),
    )


@lru_cache(maxsize=8)
def _vocabulary(taxonomy: Taxonomy) -> _Vocabulary:
    meanings: dict[str, Cue | _Known] = dict(concept_language().cues)
    known_by_key = {}
    for name, entry in taxonomy.concepts.items():
        for alias in (name, *entry.aliases):
            known_by_key[concept_key(alias)] = name
            meanings |= dict.fromkeys(
                name_spellings(alias), _Known(name, alias.isupper() and len(alias) <= _LONGEST_ACRONYM)
            )
    return _Vocabulary(WordScanner(meanings), list(meanings.values()), known_by_key)


def _introduced(source: SourceText, introductions: list[list[Naming]], known_by_key: Mapping[str, str]) -> list[_Use]:
    """Choose one reading of each introduction that holds, and add the other uses of those names."""
    surfaces = {naming: source.text[naming.start : naming.end] for readings in introductions for naming in readings}
    keys = {surface: concept_key(surface) for surface in surfaces.values()}
    known = {surface: _known_name(surface, known_by_key) for surface in keys}
    places = _places(source, {surface: key for surface, key in keys.items() if not known[surface]})

    def used_again(naming: Naming) -> bool:
        return any(start != naming.start for start, _ in places.get(keys[surfaces[naming]], ())[:2])

    uses = []
    names: dict[str, str] = {}
    for readings in introductions:
        held = [naming for naming in readings if known[surfaces[naming]] or used_again(naming)]
        if naming := next(iter(held or [naming for naming in readings if naming.sure]), None):
            surface = surfaces[naming]
            name = known[surface] or names.setdefault(keys[surface], format_concept(surface))
            kind = "coined" if naming.coined else "known" if known[surface] else "named"
            uses.append(_Use(naming.start, naming.end, name, kind, naming.credited))
    return uses + [_Use(*span, name, "reused") for key, name in names.items() for span in places.get(key, ())]


def _known_name(surface: str, known_by_key: Mapping[str, str]) -> str | None:
    """Return the taxonomy's name for a concept, also where a head noun is added to it: "Kanban method"."""
    cues = concept_language().cues
    (first, _, rest), (front, _, last) = surface.partition(" "), surface.rpartition(" ")
    forms = (surface, rest if fold(first) in cues else "", front if fold(last) in cues else "")
    return next((known_by_key[key] for key in map(concept_key, filter(None, forms)) if key in known_by_key), None)


def _places(source: SourceText, keys: Mapping[str, str]) -> dict[str, list[Span]]:
    """Find where the source uses each of these names, by key. A short word alone is too common to follow."""
    key_of = {
        spelling: key
        for surface, key in keys.items()
        if not (surface.isalpha() and not surface.isupper() and len(surface) <= _LONGEST_EVERYDAY_WORD)
        for spelling in name_spellings(surface)
    }
    places: dict[str, list[Span]] = {}
    if key_of:
        meanings = list(key_of.values())
        for pattern, start, end in WordScanner(key_of).scan(source.folded).tolist():
            places.setdefault(meanings[pattern], []).append((start, end))
    return places
