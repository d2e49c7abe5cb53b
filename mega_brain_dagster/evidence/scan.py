"""The one scan: from a file's bytes to all its evidence. This is what a worker runs, and it needs no disk."""

import json
import pickle
import traceback
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pyarrow as pa

from mega_brain_dagster.core.machine import usable_memory
from mega_brain_dagster.core.records import Mention, Source, Speaker, ThemeHit
from mega_brain_dagster.core.text import digest, text_hash
from mega_brain_dagster.detection.concepts import find_concepts
from mega_brain_dagster.detection.people import find_people
from mega_brain_dagster.detection.secrets import chunks_with_secrets, without_labelling_secrets
from mega_brain_dagster.detection.source_text import SourceText
from mega_brain_dagster.detection.taxonomy import OTHER_THEME, Taxonomy, format_theme
from mega_brain_dagster.detection.themes import theme_detector
from mega_brain_dagster.detection.vocabulary import Vocabulary
from mega_brain_dagster.evidence.segments import SCHEMAS, table_of, to_bytes
from mega_brain_dagster.language import Language, guess_language
from mega_brain_dagster.language.terms import passage_terms
from mega_brain_dagster.passages.cutter import Passage, cut_passages
from mega_brain_dagster.passages.quotes import Filed, Filer
from mega_brain_dagster.sources.fingerprints import Fingerprints, fingerprint
from mega_brain_dagster.sources.inbox import Content
from mega_brain_dagster.sources.limits import LARGEST_IN_PROCESS, MEMORY_PER_CHARACTER
from mega_brain_dagster.sources.reader import Unreadable

_Rows = defaultdict[str, list[tuple[object, ...]]]


@dataclass(frozen=True, slots=True)
class Findings:
    mentions: Sequence[Mention] = ()
    themes: Sequence[ThemeHit] = ()
    speakers: Sequence[Speaker] = ()


@dataclass(frozen=True, slots=True)
class ScanFailure:
    """A failure that is not stored as evidence, so that the next run tries the file again."""

    key: str
    reason: str
    stack_trace: str = ""


@dataclass(frozen=True, slots=True)
class Scanned:
    streams: dict[str, bytes]
    failures: Sequence[ScanFailure]


def detect(text: SourceText, vocabulary: Vocabulary, guests: Sequence[str] = (), title: str | None = None) -> Findings:
    """The roles, people, concepts and themes of one source."""
    people = find_people(text, guests=guests, known=vocabulary.known_people)
    mentions = [*vocabulary.roles.find(text, title=title), *people.mentions, *find_concepts(text, vocabulary.taxonomy)]
    return Findings(mentions, theme_detector(vocabulary.taxonomy).find(text), people.speakers)


def scan_files(pickled_vocabulary: bytes, files: Sequence[tuple[str, Content]]) -> Scanned:
    """The evidence of these keyed contents, as Arrow bytes. One bad file never stops the rest."""
    vocabulary = _unpickled(pickled_vocabulary)
    rows: _Rows = defaultdict(list)
    grams = [SCHEMAS["fingerprints"].empty_table()]
    failures = []
    for key, content in files:
        try:
            sources = content.read()
            _require_memory(sources)
            scanned = [_scan_source(key, part, source, vocabulary) for part, source in enumerate(sources)]
        except Unreadable as refusal:
            if refusal.transient:
                failures.append(ScanFailure(key, str(refusal)))
            else:
                rows["refusals"].append((key, refusal.status, str(refusal), refusal.layer))
        except MemoryError:
            failures.append(ScanFailure(key, "Scanning it ran out of memory. Split it, or run with more memory."))
        except Exception as error:
            reason = f"Scanning it failed ({type(error).__name__}). logs/intelligence.log has the details to report."
            failures.append(ScanFailure(key, reason, traceback.format_exc()))
        else:
            for source_rows, source_grams in scanned:
                grams.append(source_grams)
                for name, found in source_rows.items():
                    rows[name] += found
    evidence = {name: table_of(name, rows[name]) for name in SCHEMAS}
    return Scanned(to_bytes(evidence | {"fingerprints": pa.concat_tables(grams).combine_chunks()}), failures)


def _require_memory(sources: Sequence[Source]) -> None:
    """Refuse at once the text that would exhaust this machine's memory. On a larger one it is tried again."""
    letters = sum(len(chunk.text) for source in sources for chunk in source.chunks)
    if letters > LARGEST_IN_PROCESS and letters > (most := usable_memory() // MEMORY_PER_CHARACTER):
        raise Unreadable(
            f"Its {letters:,} characters of text are over the limit of {most:,} that "
            f"{usable_memory() / 2**30:.1f} GB of memory allow. Split the file, or run with more memory.",
            transient=True,
        )


@lru_cache(maxsize=1)
def _unpickled(data: bytes) -> Vocabulary:
    vocabulary: Vocabulary = pickle.loads(data)
    return vocabulary


def _scan_source(key: str, part: int, source: Source, vocabulary: Vocabulary) -> tuple[_Rows, pa.Table]:
    source = without_labelling_secrets(source)
    text = SourceText.of(source.chunks)
    prints = fingerprint(text.text, text.folded, text.starts)
    secrets = chunks_with_secrets(text)
    is_prose = source.kind == "prose"
    found = detect(text, vocabulary, source.guests, source.title) if is_prose else Findings()
    passages = cut_passages(text, secrets)
    filer = Filer(text, passages, found.mentions, source.title, vocabulary.roles.find)
    usefulness = filer.scorer.usefulness().tolist()
    themes = named_themes(found.themes, vocabulary.taxonomy)
    quotes = filer.file(usefulness, themes, found.speakers) if is_prose else []
    source_key = int(digest(key, str(part)), 16) >> 1
    rows: _Rows = defaultdict(list)
    rows["sources"] = [(key, part, source_key, *_describe(source, prints))]
    rows["chunks"] = _chunk_rows(source_key, source, found.speakers, secrets, prints)
    rows["mentions"] = [(source_key, mention.chunk + 1, *mention[1:]) for mention in found.mentions]
    rows["theme_hits"] = [(source_key, hit.chunk + 1, *hit[1:], name) for name, hit in themes]
    rows["passages"] = _passage_rows(source_key, source, found.speakers, passages, usefulness)
    rows["quotes"] = [_quote_row(source_key, filed, source) for filed in quotes]
    columns = [np.full(len(prints.grams), source_key), prints.gram_chunks + 1, prints.gram_stretches, prints.grams]
    return rows, pa.table(columns, schema=SCHEMAS["fingerprints"])


def _describe(source: Source, prints: Fingerprints) -> tuple[object, ...]:
    has_speakers = any(chunk.speaker for chunk in source.chunks)
    has_times = any(chunk.start_seconds is not None for chunk in source.chunks)
    declared = (source.url, source.declared_id, source.title, source.date)
    # Of two copies the richer is kept: speakers first, then times, then what it declares.
    richness = 16 * has_speakers + 8 * has_times + sum(map(bool, declared))
    return (
        *(source.format, source.kind, source.declared_id, source.title, source.date, source.url, source.guests),
        *(source.layer, source.warnings, json.dumps(dict(source.facts), ensure_ascii=False), prints.speech_hash),
        *(int(prints.chunk_words.sum()), len(source.chunks), richness),
    )


def _chunk_rows(
    source_key: int, source: Source, speakers: Sequence[Speaker], secrets: set[int], prints: Fingerprints
) -> list[tuple[object, ...]]:
    who: dict[str | None, tuple[str | None, str | None]] = {s.label: (s.name, s.part) for s in speakers}
    measures = zip(source.chunks, prints.chunk_words.tolist(), prints.chunk_hashes.tolist(), strict=True)
    return [
        (
            *(source_key, position + 1, chunk.text, chunk.speaker, *who.get(chunk.speaker, (None, None))),
            *(chunk.start_seconds, chunk.line, chunk.page, chunk.heading, chunk.declared_id, position in secrets),
            *(word_count, words_hash),
        )
        for position, (chunk, word_count, words_hash) in enumerate(measures)
    ]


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
        rows.append((source_key, p.chunk + 1, p.start, p.end, useful, language, p.context, p.lead_in, terms))
    return rows


def named_themes(hits: Sequence[ThemeHit], taxonomy: Taxonomy) -> list[tuple[str, ThemeHit]]:
    """Each hit with the name of its theme's entity."""
    return [(name, hit) for hit in hits for name in _theme_names(hit, taxonomy)]


def _theme_names(hit: ThemeHit, taxonomy: Taxonomy) -> list[str]:
    """A declared theme that the taxonomy lacks is filed under the last code, and is an entity of its own."""
    declared = hit.theme_code == OTHER_THEME and hit.confidence == 1
    names = [name for keyword in hit.keywords if (name := format_theme(keyword))] if declared else []
    return names or [taxonomy.themes[hit.theme_code].slug]


def _languages(source: Source) -> list[Language]:
    """That of each chunk. A short one tells too little, and goes with the source."""
    chunks = source.chunks
    whole = guess_language(" ".join(chunk.text[:120] for chunk in chunks[:: len(chunks) // 30 + 1]), sample=4000)
    return [
        guess_language(chunk.text, sample=200, otherwise=whole) if len(chunk.text) > 60 else whole for chunk in chunks
    ]


def _quote_row(source_key: int, filed: Filed, source: Source) -> tuple[object, ...]:
    passage = filed.passage
    text = source.chunks[passage.chunk].text[passage.start : passage.end]
    return (
        *(source_key, passage.chunk + 1, passage.start, passage.end, *filed[1:5]),
        *(passage.above or None, filed.related, text, text_hash(text)),
    )
