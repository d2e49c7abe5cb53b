"""Evidence from a source's chunks: its mentions and themes, from `detection`, and its passages and quotes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

import pyarrow as pa

from mega_brain_dagster.core.records import Mention, Source, Speaker, ThemeHit
from mega_brain_dagster.core.stages import Staged, finish
from mega_brain_dagster.core.text import text_hash
from mega_brain_dagster.detection.concepts import find_concepts
from mega_brain_dagster.detection.people import find_people
from mega_brain_dagster.detection.source_text import SourceText
from mega_brain_dagster.detection.taxonomy import OTHER_THEME, Taxonomy, format_theme
from mega_brain_dagster.detection.themes import theme_detector
from mega_brain_dagster.detection.topics import find_topics
from mega_brain_dagster.detection.vocabulary import Vocabulary
from mega_brain_dagster.evidence.chunks import stored_chunks
from mega_brain_dagster.evidence.scan import Rows
from mega_brain_dagster.language import Language, guess_language, guess_languages
from mega_brain_dagster.language.terms import passage_terms
from mega_brain_dagster.passages.cutter import Passage, cut_passages
from mega_brain_dagster.passages.frameworks import ConceptFiler
from mega_brain_dagster.passages.quotes import Filed, Filer

_LANGUAGE_SAMPLE = 200
_TOO_SHORT_TO_TELL = 60


class ParsedSource(NamedTuple):
    """A source as detection gets it from the stored chunks."""

    source_key: int
    source: Source
    secrets: set[int]
    """The positions of the chunks that hold a key or password."""


@dataclass(frozen=True, slots=True)
class Findings:
    """The mentions, theme hits and speakers that the detectors found in one source."""

    mentions: Sequence[Mention] = ()
    themes: Sequence[ThemeHit] = ()
    speakers: Sequence[Speaker] = ()


def detect(text: SourceText, vocabulary: Vocabulary, source: Source | None = None) -> Findings:
    """Find the roles, people, concepts and themes in a text. `source` gives its title, guests and host."""
    return finish(_detect_by_stages(text, vocabulary, source or Source(())))


def _detect_by_stages(text: SourceText, vocabulary: Vocabulary, source: Source) -> Staged[Findings]:
    """Run one detector after another, with a pause after each."""
    taxonomy, known = vocabulary.taxonomy, vocabulary.known_people
    roles = vocabulary.roles.find(text, title=source.title)
    yield
    people = find_people(text, guests=source.guests, host=source.host, title=source.title, known=known)
    yield
    concepts, themes = find_concepts(text, taxonomy), theme_detector(taxonomy).find(text)
    yield
    return Findings([*roles, *people.mentions, *concepts], themes, people.speakers)


def detect_in_file(vocabulary: Vocabulary, _key: str, sources: Sequence[ParsedSource]) -> Rows:
    """Yield the rows of all that is detected in the sources of one file, and None after each stage of the work."""
    for source_key, source, secrets in sources:
        text, is_prose = SourceText.of(source.chunks), source.kind == "prose"
        found = (yield from _detect_by_stages(text, vocabulary, source)) if is_prose else Findings()
        themes = named_themes(found.themes, vocabulary.taxonomy)
        yield "speakers", [(source_key, *speaker) for speaker in found.speakers]
        yield "mentions", [(source_key, mention.chunk + 1, *mention[1:]) for mention in found.mentions]
        yield "theme_hits", [(source_key, hit.chunk + 1, *hit[1:], name) for name, hit in themes]
        topics = find_topics(text, source.title, vocabulary) if is_prose else []
        yield "topic_hits", [(source_key, hit.chunk + 1, *hit[1:], *t[:-1]) for t in topics for hit in t.hits]

        passages = cut_passages(text, secrets)
        yield None
        filer = Filer(text, passages, found.mentions, source.title, vocabulary.roles.find)
        usefulness = filer.scorer.usefulness().tolist()
        yield None
        quotes = filer.file(usefulness, themes, found.speakers, topics) if is_prose else []
        hosts = {speaker.label for speaker in found.speakers if speaker.part == "host"}
        on_concepts = ConceptFiler(text, passages, usefulness, hosts).file(found.mentions, vocabulary.taxonomy.concepts)
        quotes += [Filed(quote.passage, "concept", *quote[1:]) for quote in on_concepts]
        yield None
        yield "quotes", _quote_rows(source_key, source, quotes)
        yield None
        yield "passages", _passage_rows(source_key, source, found.speakers, passages, usefulness)


def parsed_sources(sources: pa.Table, chunks: pa.Table) -> Iterator[tuple[str, ParsedSource]]:
    """Yield each row of `sources` with its chunks, by its file's key. Both tables list the sources in one order."""
    start = 0
    for row in sources.to_pylist():
        own = chunks.slice(start, row["chunk_count"])
        start += row["chunk_count"]
        source = Source(
            tuple(stored_chunks(own)),
            kind=row["kind"],
            title=row["title"],
            guests=tuple(row["guests"]),
            host=row["host"],
        )
        secrets = {position for position, has_secret in enumerate(own["has_secret"].to_pylist()) if has_secret}
        yield row["key"], ParsedSource(row["source_key"], source, secrets)


def _passage_rows(
    source_key: int,
    source: Source,
    speakers: Sequence[Speaker],
    passages: Sequence[Passage],
    usefulness: Sequence[float],
) -> list[tuple[object, ...]]:
    languages, names = _languages(source), {speaker.label: speaker.name for speaker in speakers}
    rows: list[tuple[object, ...]] = []
    for p, useful in zip(passages, usefulness, strict=True):
        chunk, language = source.chunks[p.chunk], languages[p.chunk]
        speaker = names.get(chunk.speaker or "") or chunk.speaker or ""
        terms = passage_terms(speaker, p.above, chunk.text[p.start : p.end], language)
        rows.append((source_key, p.chunk + 1, p.start, p.end, useful, language, speaker, p.context, p.lead_in, terms))
    return rows


def named_themes(hits: Sequence[ThemeHit], taxonomy: Taxonomy) -> list[tuple[str, ThemeHit]]:
    """Pair each theme hit with the name of its theme's entity."""
    return [(name, hit) for hit in hits for name in _theme_names(hit, taxonomy)]


def _theme_names(hit: ThemeHit, taxonomy: Taxonomy) -> list[str]:
    """Return the entities of a theme hit. A declared theme that the taxonomy lacks is an entity of its own."""
    declared = hit.theme_code == OTHER_THEME and hit.confidence == 1
    names = [name for keyword in hit.keywords if (name := format_theme(keyword))] if declared else []
    return names or [taxonomy.themes[hit.theme_code].slug]


def _languages(source: Source) -> list[Language]:
    """Guess the language of each chunk. It is the source's, unless the chunk opens with words of the other one."""
    chunks = source.chunks
    whole = guess_language(" ".join(chunk.text[:120] for chunk in chunks[:: len(chunks) // 30 + 1]), sample=4000)
    openings = [chunk.text[:_LANGUAGE_SAMPLE] if len(chunk.text) > _TOO_SHORT_TO_TELL else "" for chunk in chunks]
    return guess_languages(openings, otherwise=whole)


def _quote_rows(source_key: int, source: Source, quotes: Sequence[Filed]) -> list[tuple[object, ...]]:
    rows: list[tuple[object, ...]] = []
    for p, filings in groupby(quotes, attrgetter("passage")):
        text = source.chunks[p.chunk].text[p.start : p.end]
        shown = (p.above or None, text, text_hash(text))
        rows += [(source_key, p.chunk + 1, p.start, p.end, *filed[1:], *shown) for filed in filings]
    return rows
