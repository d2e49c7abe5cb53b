"""The choice of the best few quotes: none twice, spread over facets, speakers and sources, within a number of words."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import lru_cache

from rapidfuzz import fuzz, process

from mega_brain_dagster.core.database import Row
from mega_brain_dagster.core.records import EntityType
from mega_brain_dagster.core.text import fold, sentence_spans, words
from mega_brain_dagster.language.figures import figures_and_negations
from mega_brain_dagster.registry.database import Registry
from mega_brain_dagster.registry.exclusions import Exclusions
from mega_brain_dagster.registry.quotes import PLACE, Quote

_FEWEST = {"role": 8, "theme": 5, "person": 3, "concept": 3}
"""Outside documents, weak quotes make up this number where an entity has fewer good ones."""
PINNED = 1.0
"""The score of a pinned quote. No other reaches it."""
_CANDIDATES = 120
_GRAM = 4
_REPEATED_SHARE = 0.45
_SAME_SENTENCE = 60
"""How alike two sentences are, of 100, where one is the other in slightly different words."""
_SAME_VOICE_COST, _SAME_FACET_COST, _NEW_FACET_GAIN = 0.012, 0.004, 0.04


class Repeats:
    """A filter against texts that are mostly one that was admitted before, or that take in most of one."""

    def __init__(self, *, keep_conflicts: bool = False) -> None:
        """With `keep_conflicts`, a text is new if it says the same with another figure or negation."""
        self._keep_conflicts = keep_conflicts
        self._admitted: list[tuple[str, frozenset[int]]] = []
        self._seen: set[int] = set()

    def admit(self, text: str) -> bool:
        """Tell whether a text is new, and remember it if so."""
        grams = _grams(text)
        shared = grams & self._seen
        for earlier_text, earlier in self._admitted if shared else ():
            count, least = len(shared & earlier), min(len(grams), len(earlier))
            # Two short sentences of one pattern may differ in just the word that matters.
            repeats = count == least or count > max(_REPEATED_SHARE * least, 2 * _GRAM)
            if repeats and not (self._keep_conflicts and _conflict(text, earlier_text)):
                return False
        self._admitted.append((text, grams))
        self._seen |= grams
        return True


@lru_cache(maxsize=2048)
def _grams(text: str) -> frozenset[int]:
    """Return a hash of each run of words. Most quotes are offered to several documents, so the result is kept."""
    said = words(text)
    return frozenset(map(hash, zip(*(said[at:] for at in range(_GRAM)), strict=False))) or frozenset([hash((*said,))])


def _conflict(one: str, other: str) -> bool:
    """Tell whether two texts have nearly the same sentence, but with different figures or negations."""
    ours, theirs = ([fold(text[start:end]) for start, end in sentence_spans(text)] for text in (one, other))
    for sentence in ours:
        twin = process.extractOne(sentence, theirs, scorer=fuzz.ratio, score_cutoff=_SAME_SENTENCE)
        if twin and figures_and_negations(sentence) != figures_and_negations(twin[0]):
            return True
    return False


def pick(
    quotes: Sequence[Quote], *, limit: int, room: int | None = None, size: Callable[[Quote], int] = lambda _: 0
) -> list[Quote]:
    """Take the best in turn. A voice or facet that is already heard counts for less, and a repeat is left out.

    `quotes` come best first. Those taken are at most `limit`, and their sizes sum to at most `room`.
    """
    left, chosen, repeats = sorted(quotes, key=_negated_score), list[Quote](), Repeats()
    voices: Counter[str] = Counter()
    facets: Counter[str | None] = Counter()

    def worth(quote: Quote) -> float:
        if quote.score == PINNED:
            return float("inf")
        by_facet = -_SAME_FACET_COST * facets[quote.facet] if facets[quote.facet] else _NEW_FACET_GAIN
        return (quote.score or 0) - _SAME_VOICE_COST * voices[quote.speaker or quote.source_id] + by_facet

    while left and len(chosen) < limit:
        # A quote that scores far below what the first is worth cannot overtake it.
        rivals = bisect_right(left, _NEW_FACET_GAIN - min(worth(left[0]), PINNED), lo=1, key=_negated_score)
        best = left.pop(max(range(rivals), key=lambda at: worth(left[at])))
        if (room is None or size(best) <= room) and repeats.admit(best.text):
            room = room and room - size(best)
            voices[best.speaker or best.source_id] += 1
            facets[best.facet] += 1
            chosen.append(best)
    return chosen


def _negated_score(quote: Quote) -> float:
    return -(quote.score or 0)


def by_facet(quotes: Iterable[Quote]) -> dict[str, list[Quote]]:
    """Group quotes by their facets, in the order of each facet's first quote."""
    grouped: dict[str, list[Quote]] = {}
    for quote in quotes:
        grouped.setdefault(quote.facet or "", []).append(quote)
    return grouped


def candidate_quotes(
    registry: Registry,
    entity_type: EntityType,
    names: Collection[str],
    *,
    facet: str | None = None,
    speaker: str | None = None,
    by_speaker: bool = False,
    only_good: bool = False,
) -> dict[str, list[Quote]]:
    """Fetch the quotes on each of these entities, the best first, for `pick` to choose from.

    With `by_speaker`, the names are those of speakers, and the quotes are on any entity of the type.
    """
    subject = "c.person" if by_speaker else "q.canonical"
    order = "q.score DESC, q.chunk_id, q.start_offset, q.canonical"
    rows = registry.rows(
        f"""SELECT {subject} AS subject, q.* EXCLUDE (source_id), {PLACE}
        FROM quotes q JOIN chunks c USING (chunk_id) JOIN sources s ON s.source_id = c.source_id
        WHERE q.entity_type = $type AND {subject} IN (SELECT unnest($names::VARCHAR[]))
            AND q.facet = coalesce($facet, q.facet) AND ($speaker IS NULL OR $speaker IN (c.speaker, c.person))
            AND q.is_good >= $good
        QUALIFY row_number() OVER (PARTITION BY subject ORDER BY {order}) <= {_CANDIDATES}
        ORDER BY subject, {order}""",
        {"type": entity_type, "names": sorted(names), "facet": facet, "speaker": speaker, "good": only_good},
    )
    grouped: dict[str, list[Quote]] = {name: [] for name in names}
    for row in without_excluded(registry, rows):
        if row["is_good"] or len(grouped[row["subject"]]) < _FEWEST[entity_type]:
            grouped[row["subject"]].append(Quote.of(row))
    return grouped


def quotes_about(
    registry: Registry,
    entity_type: EntityType,
    canonical: str,
    *,
    facet: str | None = None,
    speaker: str | None = None,
    limit: int = 5,
) -> list[Quote]:
    """Return the best quotes on one entity, optionally of one facet or speaker."""
    found = candidate_quotes(registry, entity_type, [canonical], facet=facet, speaker=speaker)[canonical]
    deleted = registry.column("SELECT source_id FROM sources WHERE source_key IN ?", [sorted(registry.deleted)])
    return pick([quote for quote in found if quote.source_id not in deleted], limit=limit)


def without_excluded(registry: Registry, rows: list[Row]) -> list[Row]:
    """Return the rows of quotes without those that overlap an excluded passage, and without excluded contexts."""
    if not (rows and (exclusions := Exclusions.of(registry.home))):
        return rows
    texts = registry.texts(row["chunk_id"] for row in rows)
    struck = {chunk_id for chunk_id, text in texts.items() if exclusions.cover(text)}
    return [
        row | {"context": None} if exclusions.cover_context(row["context"]) else row
        for row in rows
        if row["chunk_id"] not in struck
        or not exclusions.cover(texts[row["chunk_id"]], (row["start_offset"], row["end_offset"]))
    ]
