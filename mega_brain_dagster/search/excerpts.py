"""The whole thought around each hit. Only text that a search may show goes into it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import count, islice, takewhile

from mega_brain_dagster.core.records import Chunk
from mega_brain_dagster.passages.thoughts import Part, thought_around
from mega_brain_dagster.registry.exclusions import Exclusions
from mega_brain_dagster.search.hits import Excerpt, Hit
from mega_brain_dagster.search.published import Published

_REACH = 12
"""Chunks on each side of a hit."""
_SPARE = 2


def with_excerpts(hits: Iterable[Hit], published: Published | None, k: int) -> list[Hit]:
    """Give each of the first `k` hits its excerpt. A passage that a better hit's excerpt shows is no hit of its own."""
    kept: list[Hit] = []
    shown: dict[str, list[Part]] = {}
    waiting = iter(hits)
    while len(kept) < k and (batch := list(islice(waiting, min(k, 10**6) + _SPARE))):
        nearby = published.chunks_around({h.quote.citation for h in batch if not h.item}, _REACH) if published else {}
        for hit in takewhile(lambda _: len(kept) < k, batch):
            source_id, _, ordinal = hit.quote.citation.rpartition(":")
            if hit.item or not published:
                kept.append(hit)
                continue
            chunks, taken = nearby.get(source_id, {}), shown.setdefault(source_id, [])
            at, text = int(ordinal), hit.quote.text
            start = chunks[at].text.find(text) if at in chunks else -1
            passage = Part(at, start, start + len(text))
            if not (hit.insight or hit.version) and any(_overlap(passage, part) for part in taken):
                continue
            # An insight may quote across several chunks.
            parts = _thought(chunks, passage, published.exclusions, taken) if start >= 0 else []
            taken += parts
            kept.append(replace(hit, excerpt=_excerpt(source_id, chunks, parts, passage)) if parts else hit)
    return kept


def _overlap(one: Part, other: Part) -> bool:
    """Tell whether at least half of one part lies in the other. Neighbouring passages may share a sentence."""
    return one.at == other.at and 2 * (min(one.end, other.end) - max(one.start, other.start)) >= one.end - one.start


def _thought(chunks: Mapping[int, Chunk], passage: Part, exclusions: Exclusions, taken: list[Part]) -> list[Part]:
    """Return the parts of a passage's thought, by ordinal. It stops at text that is hidden, excluded or `taken`."""
    if exclusions.cover(chunks[passage.at].text):
        return [passage]

    def is_open(at: int) -> bool:
        return at in chunks and not exclusions.cover(chunks[at].text) and all(part.at != at for part in taken)

    first = passage.at - len(list(takewhile(is_open, count(passage.at - 1, -1))))
    last = passage.at + len(list(takewhile(is_open, count(passage.at + 1))))
    window = [chunks[at] for at in range(first, last + 1)]
    parts = thought_around(window, passage._replace(at=passage.at - first))
    return list(_clipped([part._replace(at=part.at + first) for part in parts], passage, taken))


def _clipped(parts: list[Part], passage: Part, taken: list[Part]) -> Iterator[Part]:
    """Cut a thought short where another excerpt shows a piece of the passage's own chunk."""
    beside = [part for part in taken if part.at == passage.at]
    starts = [min(part.end + 1, passage.start) for part in beside if part.start < passage.start]
    ends = [max(part.start - 1, passage.end) for part in beside if part.end > passage.end]
    for part in parts:
        if part.at == passage.at:
            yield Part(part.at, max([part.start, *starts]), min([part.end, *ends]))
        elif not (starts if part.at < passage.at else ends):
            yield part


def _excerpt(source_id: str, chunks: Mapping[int, Chunk], parts: list[Part], passage: Part) -> Excerpt:
    said = tuple((f"{source_id}:{part.at}", chunks[part.at].text[part.start : part.end]) for part in parts)
    start = sum(part.end - part.start + len("\n\n") for part in parts if part.at < passage.at)
    start += next(passage.start - part.start for part in parts if part.at == passage.at)
    return Excerpt(said, start, start + passage.end - passage.start)
