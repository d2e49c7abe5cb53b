"""The passages that the user pinned, as rows for the registry's quotes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain

from mega_brain_dagster.core.aligned import fold_aligned
from mega_brain_dagster.core.database import Row
from mega_brain_dagster.core.text import digest, sentence_spans, text_hash, words
from mega_brain_dagster.passages.facets import facet_of
from mega_brain_dagster.registry.alignment import find_sketch
from mega_brain_dagster.registry.build import Build
from mega_brain_dagster.registry.decisions import Pin
from mega_brain_dagster.registry.name_forms import name_key

_SLACK = range(-2, 3)
"""By how much two ways of counting a chunk's words may differ."""
_CHUNKS = """
    SELECT s.source_id, s.path, source_key, ordinal, e.text
    FROM counted_chunks c JOIN counted_sources s USING (source_key) JOIN evidence_chunks e USING (source_key, ordinal)
    WHERE s.status = 'indexed' AND NOT e.has_secret AND (c.quotable OR NOT c.repeated) AND ({})
    ORDER BY s.source_id, ordinal
"""
_CONTEXTS = """
    SELECT (source_key, ordinal), arg_min(context, start_offset) FROM evidence_passages
    WHERE source_key IN $1::BIGINT[] GROUP BY source_key, ordinal
"""


def put_pins(build: Build) -> None:
    """Make the table `pinned_quotes`. A pin lies dormant while its chunk or its subject is absent."""
    rows = {}
    if found := _pinned_chunks(build, build.inputs.decisions.pins):
        subjects = {
            (name["entity_type"], name_key(name[column], name["entity_type"])): name["entity"]
            for name in build.rows("FROM names ORDER BY name DESC")
            for column in ("canonical", "name")
        }
        contexts = dict(build.connection.execute(_CONTEXTS, [[c["source_key"] for c in found.values()]]).fetchall())
        for pin, chunk in found.items():
            subject = subjects.get((pin.entity_type, name_key(pin.name, pin.entity_type)))
            place = chunk["source_key"], chunk["ordinal"]
            if subject is not None and place in contexts:
                text, context = chunk["text"], contexts[place]
                facet = pin.facet or facet_of(pin.entity_type, fold_aligned(text), context or "")
                rows[place, subject] = (*place, subject, facet, text, text_hash(text), context)
    texts = dict.fromkeys(("facet", "text", "text_hash", "context"), str)
    build.put("pinned_quotes", list(rows.values()), source_key=int, ordinal=int, entity=int, **texts)


def _pinned_chunks(build: Build, pins: Sequence[Pin]) -> dict[Pin, Row]:
    """Return the chunk of each pin: in its own source, corrected or cut anew, or else word for word in any source."""
    if not pins:
        return {}
    marks = sorted({mark for pin in pins for mark in pin.source})
    own: defaultdict[str, list[Row]] = defaultdict(list)
    for chunk in build.rows(_CHUNKS.format("s.source_id IN $1::VARCHAR[] OR s.path IN $1::VARCHAR[]"), [marks]):
        own[chunk["source_id"]].append(chunk)
        own[chunk["path"]].append(chunk)
    found = {pin: _in_source(pin, next(filter(None, map(own.get, pin.source)), [])) for pin in pins}
    if lengths := sorted({pin.word_count + more for pin in pins if not found[pin] for more in _SLACK}):
        chunks = build.rows(_CHUNKS.format("e.word_count IN $1::INTEGER[]"), [lengths])
        by_hash = {text_hash(chunk["text"]): chunk for chunk in reversed(chunks)}
        found = {pin: chunk or by_hash.get(pin.text_hash) for pin, chunk in found.items()}
    return {pin: chunk for pin, chunk in found.items() if chunk}


def _in_source(pin: Pin, chunks: Sequence[Row]) -> Row | None:
    """Return the chunk that has most of a pin's words: by their hash, else by their sketch."""
    said = [words(chunk["text"]) for chunk in chunks]
    stream, edges = list(chain.from_iterable(said)), [0, *accumulate(map(len, said))]
    for start in _sentence_starts(chunks, edges):
        for end in (start + pin.word_count + more for more in _SLACK):
            if digest(" ".join(stream[start:end])) == pin.text_hash:
                return chunks[max(range(len(chunks)), key=lambda at: min(edges[at + 1], end) - max(edges[at], start))]
    matches = [(match, chunk) for chunk in chunks if pin.sketch and (match := find_sketch(pin.sketch, chunk["text"]))]
    best = max(matches, key=lambda found: found[0].similarity * (found[0].end - found[0].start), default=None)
    return best[1] if best else None


def _sentence_starts(chunks: Sequence[Row], edges: Sequence[int]) -> Iterator[int]:
    """Yield the number of words before each sentence of a source, since a chunk may once have begun at any."""
    for chunk, edge in zip(chunks, edges, strict=False):
        lengths = [len(words(chunk["text"][start:end])) for start, end in sentence_spans(chunk["text"])]
        yield from accumulate(lengths[:-1], initial=edge)
