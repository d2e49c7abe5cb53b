"""Finds where a source introduces concepts, then every other use of them in that source."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from mega_brain_dagster.detection.concepts.language import Cue, concept_language
from mega_brain_dagster.detection.concepts.naming import concept_key, format_concept, name_spellings
from mega_brain_dagster.detection.concepts.shapes import Naming, read_name
from mega_brain_dagster.detection.source_text import SourceText
from mega_brain_dagster.detection.taxonomy import Taxonomy
from mega_brain_dagster.detection.term_spellings import WordScanner
from mega_brain_dagster.foundation.records import Mention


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
    """The mentions of concepts, in the order of the text. No two overlap."""
    vocabulary = _vocabulary(taxonomy)
    uses: list[_Use] = []
    namings: list[Naming] = []
    for pattern, start, end in vocabulary.scanner.scan(source.folded).tolist():
        meaning = vocabulary.meanings[pattern]
        if isinstance(meaning, _Known):
            if not meaning.acronym or source.text[start:end].removesuffix("s").isupper():
                uses.append(_Use(start, end, meaning.name, "known"))
        elif naming := read_name(source, meaning, start, end):
            namings.append(naming)
    uses = [*_introduced(source, namings, vocabulary.known_by_key), *uses]

    mentions: list[Mention] = []
    reached = 0
    for use in sorted(uses, key=lambda use: (use.start, -use.end)):
        chunk, start, end = source.locate(use.start, use.end)
        if use.start >= reached:
            reached = use.end
            detail = source.chunks[chunk].speaker if use.detection_type == "coined" else use.credited
            surface = source.text[use.start : use.end]
            mentions.append(Mention(chunk, start, end, "concept", use.name, surface, use.detection_type, 1.0, detail))
    return mentions


@lru_cache(maxsize=8)
def _vocabulary(taxonomy: Taxonomy) -> _Vocabulary:
    meanings: dict[str, Cue | _Known] = dict(concept_language().cues)
    known_by_key = {}
    for name, entry in taxonomy.concepts.items():
        for alias in (name, *entry.aliases):
            known_by_key[concept_key(alias)] = name
            meanings |= dict.fromkeys(name_spellings(alias), _Known(name, alias.isupper() and len(alias) <= 5))
    return _Vocabulary(WordScanner(meanings), list(meanings.values()), known_by_key)


def _introduced(source: SourceText, namings: Sequence[Naming], known_by_key: Mapping[str, str]) -> list[_Use]:
    """The namings that hold, then the other uses of their names."""
    if not namings:
        return []
    names: dict[str, str] = {}
    name_of: dict[str, str] = {}
    introductions = []
    for naming in namings:
        surface = source.text[naming.start : naming.end]
        key = concept_key(surface)
        known = known_by_key.get(key) or known_by_key.get(concept_key(surface.rpartition(" ")[0]))
        name = known or names.setdefault(key, format_concept(surface))
        if not known:
            name_of |= dict.fromkeys(name_spellings(surface), name)
        kind = "known" if known else "coined" if naming.coined else "named"
        introductions.append(_Use(naming.start, naming.end, name, kind, naming.credited))

    meanings = list(name_of.values())
    matches = WordScanner(name_of).scan(source.folded).tolist() if name_of else []
    again = [_Use(start, end, meanings[pattern], "reused") for pattern, start, end in matches]
    counts = Counter(use.name for use in again)
    held = {use.name for use, naming in zip(introductions, namings, strict=True) if naming.sure or counts[use.name] > 1}
    return [use for use in (*introductions, *again) if use.name in held]
