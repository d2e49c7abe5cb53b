"""The review queue: pairs of names that may be one entity, and a person's answers on them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from mega_brain_dagster.core.errors import MegaBrainError, UsageError
from mega_brain_dagster.core.records import EntityType
from mega_brain_dagster.core.text import words
from mega_brain_dagster.curation.corrections import Decision, on_pair
from mega_brain_dagster.registry.database import Registry
from mega_brain_dagster.registry.decisions import Decisions, built_entries
from mega_brain_dagster.registry.journal import in_force, read_journal
from mega_brain_dagster.registry.name_forms import name_key
from mega_brain_dagster.registry.quotes import Quote, chunk_quotes

_AROUND = 140
_ITEMS = """
    SELECT q.*, a.mention_count AS name_mentions, a.source_count AS name_sources,
        b.mention_count AS candidate_mentions, b.source_count AS candidate_sources
    FROM review_queue q
    JOIN entities a ON a.entity_type = q.entity_type AND a.canonical = q.name
    JOIN entities b ON b.entity_type = q.entity_type AND b.canonical = q.candidate
    WHERE q.entity_type = coalesce(?, q.entity_type) ORDER BY q.impact DESC, q.score DESC, q.review_id
"""
_MENTIONS = """
    SELECT entity_type, canonical, chunk_id, start_offset
    FROM (SELECT unnest(?::VARCHAR[]) AS entity_type, unnest(?::VARCHAR[]) AS canonical, unnest(?::VARCHAR[]) AS queued)
    JOIN mentions USING (entity_type, canonical) JOIN chunks USING (chunk_id) WHERE quotable
    QUALIFY 1 = row_number() OVER (
        PARTITION BY entity_type, canonical ORDER BY contains(surface, ' ') DESC, end_offset = 0,
            chunk_id IS DISTINCT FROM queued, -least(word_count, 40), chunk_id, start_offset
    )
"""


@dataclass(frozen=True, slots=True)
class ReviewItem:
    """Two entities that may be one, with the counts of each and a chunk that shows it."""

    review_id: str
    entity_type: EntityType
    name: str
    candidate: str
    score: float
    impact: float
    name_mentions: int
    name_sources: int
    name_chunk_id: str | None
    candidate_mentions: int
    candidate_sources: int
    candidate_chunk_id: str | None


def review_items(registry: Registry, entity_type: EntityType | None = None) -> list[ReviewItem]:
    """Return the registry's open reviews, first the one whose answer would change the most."""
    return [ReviewItem(**row) for row in registry.rows(_ITEMS, [entity_type])]


def quote_for(registry: Registry, entity_type: EntityType, canonical: str, chunk_id: str | None) -> Quote | None:
    """Return the words around one mention of an entity.

    That is in the given chunk, unless it has only a first name and another has more.
    """
    return _quotes_on(registry, [(entity_type, canonical, chunk_id)]).get((entity_type, canonical))


def quotes_for(registry: Registry, items: Sequence[ReviewItem]) -> dict[tuple[str, str], Quote]:
    """Return the words around a mention of each side of these reviews, by type and name."""
    sides = [(item.entity_type, item.name, item.name_chunk_id) for item in items]
    return _quotes_on(registry, sides + [(item.entity_type, item.candidate, item.candidate_chunk_id) for item in items])


def open_reviews(registry: Registry, seen: int | None = None) -> list[ReviewItem]:
    """Return the reviews that no later decision has touched: none since the build, nor after the entry `seen`.

    The others show names and counts that are out of date. Those that are still open come back with the next build.
    """
    journal = read_journal(registry.home)
    since = min(built_entries(journal, registry.facts.decisions), len(journal) if seen is None else seen)
    items, later = review_items(registry), Decisions.of([entry for entry in in_force(journal) if entry.id > since])
    if not later.on_names:
        return items
    entities = _entities_by_name(registry)
    touched, parted = set[tuple[str, str | None]](), []
    for decision in later.on_names:
        kind, names = decision.entity_type, (decision.name, decision.other)
        sides = {(kind, entities.get((kind, name_key(name, kind)))) for name in names if name}
        if decision.kind == "separate":
            parted.append(sides)
        else:
            touched |= sides
    pairs = ({(item.entity_type, item.name), (item.entity_type, item.candidate)} for item in items)
    return [item for item, pair in zip(items, pairs, strict=True) if touched.isdisjoint(pair) and pair not in parted]


def _entities_by_name(registry: Registry) -> dict[tuple[str, str], str]:
    """Return each entity that is under review, by its type and the key of each of its names."""
    sql = """
        SELECT entity_type, canonical, alias
        FROM (FROM aliases UNION ALL SELECT entity_type, canonical, canonical FROM entities)
        SEMI JOIN (SELECT entity_type, unnest([name, candidate]) AS canonical FROM review_queue)
        USING (entity_type, canonical)
    """
    return {(kind, name_key(alias, kind)): name for kind, name, alias in registry.connection.execute(sql).fetchall()}


def _quotes_on(registry: Registry, sides: Sequence[tuple[str, str, str | None]]) -> dict[tuple[str, str], Quote]:
    found = registry.rows(_MENTIONS, [[side[column] for side in sides] for column in range(3)])
    chunks = chunk_quotes(registry, [row["chunk_id"] for row in found])
    return {(row["entity_type"], row["canonical"]): _cut(chunks[row["chunk_id"]], row["start_offset"]) for row in found}


def _cut(quote: Quote, offset: int) -> Quote:
    text = quote.text
    start = text.rfind(" ", 0, max(offset - _AROUND, 0)) + 1
    end = text.find(" ", max(offset + _AROUND, start + 2 * _AROUND))
    return replace(quote, text=("…" if start else "") + (text[start:] if end < 0 else f"{text[start:end]}…"))


class Answers:
    """The answers of one sitting. The queue does not show yet what they settle through a third name."""

    def __init__(self, registry: Registry) -> None:
        self._registry = registry
        self._merged_into: dict[tuple[str, str], str] = {}
        self._rejected: list[ReviewItem] = []
        earlier = Decisions.of(read_journal(registry.home)).on_names
        self._chosen = {(d.entity_type, d.other) for d in earlier if d.kind in ("merge", "rename")}

    def current(self, item: ReviewItem) -> ReviewItem:
        """Return a review with the names that its two sides have by now."""
        return replace(item, name=self._now(item, item.name), candidate=self._now(item, item.candidate))

    def settled(self, item: ReviewItem) -> bool | None:
        """Return True if the two are one by now, False if they are kept apart, and None if the review is still open."""
        sides = self._sides(item)
        if len(sides) == 1:
            return True
        return False if any(self._sides(rejected) == sides for rejected in self._rejected) else None

    def give(self, item: ReviewItem, *, accept: bool, keep: str | None = None) -> Decision:
        """Return the decision that answers a review. `keep` is the name that survives a merge.

        By default that is one which an earlier decision chose, else the candidate, which has more mentions.
        """
        name, candidate = self._now(item, item.name), self._now(item, item.candidate)
        chosen = [(item.entity_type, side) in self._chosen for side in (name, candidate)]
        if keep and words(keep) not in (words(name), words(candidate)):
            raise UsageError(f"--keep is {keep!r}, but review {item.review_id} is of {name} and {candidate}.")
        if words(keep) == words(name) if keep else chosen == [True, False]:
            name, candidate = candidate, name
        if accept:
            self._merged_into[item.entity_type, name] = candidate
            self._chosen.add((item.entity_type, candidate))
        else:
            self._rejected.append(item)
        kind = "merge" if accept else "separate"
        more = {"review_id": item.review_id, "score": item.score}
        return on_pair(self._registry, kind, item.entity_type, name, candidate, **more)

    def _now(self, item: ReviewItem, name: str) -> str:
        while (item.entity_type, name) in self._merged_into:
            name = self._merged_into[item.entity_type, name]
        return name

    def _sides(self, item: ReviewItem) -> set[tuple[str, str]]:
        return {(item.entity_type, self._now(item, name)) for name in (item.name, item.candidate)}


def answer_reviews(
    registry: Registry, *, accept: Sequence[str] = (), reject: Sequence[str] = (), keep: str | None = None
) -> list[Decision]:
    """Return the decisions that accept and reject these reviews. One wrong id or contradiction refuses them all."""
    items = {item.review_id: item for item in review_items(registry)}
    if unknown := [review_id for review_id in (*accept, *reject) if review_id not in items]:
        raise MegaBrainError(f"No open review has the id {', '.join(unknown)}. `mega-brain review list` shows them.")
    answers, decisions = Answers(registry), []
    for review_id, same in [*((id_, True) for id_ in accept), *((id_, False) for id_ in reject)]:
        item = items[review_id]
        if (settled := answers.settled(item)) is None:
            decisions.append(answers.give(item, accept=same, keep=keep))
        elif settled != same:
            raise UsageError(f"The accepted reviews join {item.name} and {item.candidate}, which {review_id} rejects.")
    return decisions
