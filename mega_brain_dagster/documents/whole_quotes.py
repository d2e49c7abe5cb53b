"""Whole quotes: a passage with the rest of its thought or paragraph, and neighbouring passages on one point as one."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from itertools import takewhile

from mega_brain_dagster.core.database import Row
from mega_brain_dagster.core.records import Chunk
from mega_brain_dagster.passages.cutter import HEADING_JOINT
from mega_brain_dagster.passages.thoughts import Part, continues, interjects, thought_around
from mega_brain_dagster.registry.database import Registry
from mega_brain_dagster.registry.exclusions import Exclusions
from mega_brain_dagster.registry.picks import PINNED
from mega_brain_dagster.registry.quotes import PLACE, Quote

REACH = 2
"""How many chunks before and after a spoken quote its thought may take in."""
_WIDENED_WORDS, _LAST_WORDS, _JOINED_WORDS, _FEWEST_WORDS = 230, 80, 320, 15
_CHUNKS = f"""
    SELECT {PLACE}, c.ordinal, c.heading, c.quotable AND NOT c.repeated AS is_quotable
    FROM chunks c JOIN sources s USING (source_id) WHERE c.chunk_id IN (SELECT unnest(?::VARCHAR[]))
"""
_Spans = dict[int, tuple[int, int]]
"""The span that a quote takes of each chunk of one source, by the chunk's ordinal."""


class WholeQuotes:
    """Makes quotes whole from the chunks around them, once `fetch` has read those."""

    def __init__(self, registry: Registry) -> None:
        self._registry, self._exclusions = registry, Exclusions.of(registry.home)
        self._fetched: set[str] = set()
        self._chunks: dict[tuple[str, int], Row] = {}
        self._widened = cache(self._widen)

    def fetch(self, quotes: Iterable[Quote]) -> None:
        """Read the chunks of these quotes, and those around the spoken ones, in one query."""
        new = {quote.citation: quote for quote in quotes if quote.citation not in self._fetched}
        self._fetched.update(new)
        wanted = {
            f"{quote.source_id}:{ordinal_of(quote) + step}"
            for quote in new.values()
            for step in (range(-REACH, REACH + 1) if quote.speaker else [0])
        }
        texts = self._registry.texts(wanted) if wanted else {}
        for row in self._registry.rows(_CHUNKS, [sorted(texts)]) if texts else ():
            self._chunks[row["source_id"], row["ordinal"]] = row | {"text": texts[row["citation"]]}

    def of(self, quotes: Sequence[Quote]) -> dict[Quote, tuple[Quote, ...]]:
        """Map each of a subject's quotes, the best first, to its parts: one for each chunk, in the source's order.

        A quote that overlaps a better one, or stands beside it under the same facet, becomes a part of that one.
        """
        kept: dict[Quote, _Spans] = {}
        by_source: dict[str, list[Quote]] = {}
        for quote in quotes:
            spans = self._widened(quote.source_id, ordinal_of(quote), quote.text, quote.score == PINNED)
            rivals = by_source.setdefault(quote.source_id, [])
            near = [] if quote.score == PINNED else [r for r in rivals if self._is_near(r, kept[r], quote, spans)]
            if len(near) == 1 and self._can_take(near[0], joined := _joined(kept[near[0]], spans)):
                kept[near[0]] = joined
            elif not any(_overlap(kept[rival], spans) for rival in near):
                kept[quote] = spans
                rivals.append(quote)
        return {quote: self._parts(quote, spans) for quote, spans in kept.items()}

    def _widen(self, source_id: str, ordinal: int, text: str, is_pinned: bool) -> _Spans:
        """Return the spans of a quote: its whole paragraph or list if it is written, and its thought if spoken."""
        own = self._chunks[source_id, ordinal]
        start = own["text"].index(text)
        if is_pinned or not self._may_show(source_id, ordinal):
            return {ordinal: (start, start + len(text))}
        if not own["speaker"]:
            return {ordinal: (0, len(own["text"]))}
        before, after = (
            len(list(takewhile(lambda at: self._may_show(source_id, at), range(ordinal + step, stop, step))))
            for step, stop in ((-1, ordinal - REACH - 1), (1, ordinal + REACH + 1))
        )
        rows = [self._chunks[source_id, at] for at in range(ordinal - before, ordinal + after + 1)]
        chunks = [Chunk(r["text"], r["speaker"], heading=r["heading"], start_seconds=r["start_seconds"]) for r in rows]
        parts = thought_around(chunks, Part(before, start, start + len(text)), _WIDENED_WORDS)
        # A few words from the chunk before or after are a scrap, unless the quote cannot do without them.
        texts = [chunks[part.at].text[part.start : part.end] for part in parts]
        while parts[0].at < before and _is_scrap(texts[0], is_whole=not parts[0].start) and not continues(*texts[:2]):
            del parts[0], texts[0]
        while parts[-1].at > before and _is_scrap(texts[-1], is_whole=False) and not continues(*texts[-2:]):
            del parts[-1], texts[-1]
        # A paragraph comes to its point at the end.
        if (last := chunks[parts[-1].at].text).count(" ", parts[-1].end) < _LAST_WORDS and last.endswith((".", "!")):
            parts[-1] = parts[-1]._replace(end=len(last))
        return {ordinal - before + part.at: (part.start, part.end) for part in parts}

    def _may_show(self, source_id: str, ordinal: int) -> bool:
        chunk = self._chunks.get((source_id, ordinal))
        return bool(chunk and chunk["is_quotable"] and not self._exclusions.cover(chunk["text"]))

    def _is_near(self, better: Quote, taken: _Spans, quote: Quote, spans: _Spans) -> bool:
        """Tell whether two quotes of one source overlap, or follow each other on one point."""
        if _overlap(taken, spans):
            return True
        if better.facet != quote.facet or better.speaker != quote.speaker:
            return False
        last, first = (max(taken), min(spans)) if min(taken) <= min(spans) else (max(spans), min(taken))
        if first - last > (REACH if quote.speaker else 1):
            return False
        one, other = (self._chunks[quote.source_id, at] for at in (last, first))
        # Only what was fetched for these two counts, so that the result does not depend on what else is rendered.
        near = {ordinal_of(each) + step for each in (better, quote) for step in range(-REACH, REACH + 1)}
        between = [self._chunks[quote.source_id, at]["text"] if at in near else None for at in range(last + 1, first)]
        if one["heading"] != other["heading"] or not all(text and interjects(text) for text in between):
            return False
        # Paragraphs with nothing above them may be separate notes.
        return bool(first <= last or quote.speaker or one["heading"] or continues(one["text"], other["text"]))

    def _can_take(self, quote: Quote, spans: _Spans) -> bool:
        """Tell whether a quote may grow to these spans, which include any words between two passages of one chunk."""
        texts = [self._chunks[quote.source_id, at]["text"][start:end] for at, (start, end) in spans.items()]
        is_short = sum(text.count(" ") for text in texts) < _JOINED_WORDS
        return is_short and quote.score != PINNED and not any(map(self._exclusions.cover, texts))

    def _parts(self, quote: Quote, spans: _Spans) -> tuple[Quote, ...]:
        """Return a quote's parts, the first with its context."""
        rows = [self._chunks[quote.source_id, at] for at in sorted(spans)]
        first, *rest = (Quote.of(row | {"text": row["text"][slice(*spans[row["ordinal"]])]}) for row in rows)
        above = [each for each in (quote.context or "").split(HEADING_JOINT) if each]
        # A lead-in that the quote has taken in is not shown twice.
        if above and any(_holds_line(part.text, above[-1]) for part in (first, *rest)):
            above.pop()
        return replace(first, context=HEADING_JOINT.join(above) or None), *rest


def ordinal_of(quote: Quote) -> int:
    """Return the place of a quote's chunk in its source."""
    return int(quote.citation.rpartition(":")[2])


def _holds_line(text: str, lead_in: str) -> bool:
    return text.endswith(lead_in) or f"{lead_in}\n" in text


def _is_scrap(text: str, *, is_whole: bool) -> bool:
    return text.count(" ") < (_FEWEST_WORDS if is_whole else 3 * _FEWEST_WORDS)


def _overlap(one: _Spans, other: _Spans) -> bool:
    return any(at in other and start < other[at][1] and other[at][0] < end for at, (start, end) in one.items())


def _joined(one: _Spans, other: _Spans) -> _Spans:
    both = {at: (min(one[at][0], other[at][0]), max(one[at][1], other[at][1])) for at in one.keys() & other.keys()}
    return one | other | both
