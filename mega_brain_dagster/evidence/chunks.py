"""Parsing one file into its sources, chunks and fingerprints. Nothing here depends on the vocabulary."""

import json
from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from mega_brain_dagster.core.machine import usable_memory
from mega_brain_dagster.core.records import Chunk, Source
from mega_brain_dagster.core.text import digest
from mega_brain_dagster.detection.secrets import chunks_with_secrets, without_labelling_secrets
from mega_brain_dagster.detection.source_text import SourceText
from mega_brain_dagster.evidence.scan import Rows
from mega_brain_dagster.evidence.segments import SCHEMAS
from mega_brain_dagster.sources.fingerprints import Fingerprints, fingerprint
from mega_brain_dagster.sources.inbox import Content
from mega_brain_dagster.sources.limits import LARGEST_IN_PROCESS, MEMORY_PER_CHARACTER
from mega_brain_dagster.sources.reader import Unreadable, read_by_stages


def parse_file(key: str, content: Content) -> Rows:
    """Yield the rows of a file's sources, or of its refusal, and None after each stage of the work.

    Raises `Unreadable` where another try may succeed.
    """
    try:
        sources = yield from read_by_stages(content.data, content.suffix, content.side_file, content.entry)
    except Unreadable as refusal:
        if refusal.transient:
            raise
        yield "refusals", [(key, refusal.status, str(refusal), refusal.layer)]
        return
    _require_memory(sources)
    for part, source in enumerate(map(without_labelling_secrets, sources)):
        source_key = int(digest(key, str(part)), 16) >> 1
        text = SourceText.of(source.chunks)
        secrets = chunks_with_secrets(text)
        yield None
        prints = fingerprint(text.text, text.folded, text.starts)
        yield None
        yield "sources", [(key, part, source_key, *_describe(source, prints))]
        yield "chunks", _chunk_rows(source_key, source.chunks, secrets, prints)
        columns = [np.full(len(prints.grams), source_key), prints.gram_chunks + 1, prints.gram_stretches, prints.grams]
        yield "fingerprints", pa.table(columns, schema=SCHEMAS["fingerprints"])


def stored_chunks(table: pa.Table) -> list[Chunk]:
    """Turn rows of the table `chunks` back into the records that they were made from."""
    columns = ("text", "label", "start_seconds", "line", "page", "heading", "declared_id", "people", "themes")
    rows = zip(*(table[name].to_pylist() for name in columns), strict=True)
    return [Chunk._make((*row[:-2], tuple(row[-2] or ()), tuple(row[-1] or ()))) for row in rows]


def _require_memory(sources: Sequence[Source]) -> None:
    """Refuse at once the text that would exhaust this machine's memory. On a larger one it is tried again."""
    letters = sum(len(chunk.text) for source in sources for chunk in source.chunks)
    if letters > LARGEST_IN_PROCESS and letters > (most := usable_memory() // MEMORY_PER_CHARACTER):
        raise Unreadable(
            f"Its {letters:,} characters of text are over the limit of {most:,} that "
            f"{usable_memory() / 2**30:.1f} GB of memory allow. Split the file, or run with more memory.",
            transient=True,
        )


def _describe(source: Source, prints: Fingerprints) -> tuple[object, ...]:
    has_speakers = any(chunk.speaker for chunk in source.chunks)
    has_times = any(chunk.start_seconds is not None for chunk in source.chunks)
    declared = (source.url, source.declared_id, source.title, source.date)
    # Of two copies the richer is kept: speakers first, then times, then what it declares.
    richness = 16 * has_speakers + 8 * has_times + sum(map(bool, declared))
    return (
        *(source.format, source.kind, source.declared_id, source.title, source.date, source.url, source.guests),
        *(source.layer, source.warnings, json.dumps(dict(source.facts), ensure_ascii=False), prints.speech_hash),
        *(int(prints.chunk_words.sum()), len(source.chunks), richness, source.host),
    )


def _chunk_rows(
    source_key: int, chunks: Sequence[Chunk], secrets: set[int], prints: Fingerprints
) -> list[tuple[object, ...]]:
    measures = zip(chunks, prints.chunk_words.tolist(), prints.chunk_hashes.tolist(), strict=True)
    return [
        (
            *(source_key, position + 1, chunk.text, chunk.speaker, chunk.start_seconds),
            *(chunk.people or None, chunk.themes or None, chunk.line, chunk.page, chunk.heading, chunk.declared_id),
            *(position in secrets, word_count, words_hash),
        )
        for position, (chunk, word_count, words_hash) in enumerate(measures)
    ]
