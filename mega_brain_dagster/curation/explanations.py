"""Why an entity stands as it does, and what a citation says in its context."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from mega_brain_dagster.core.database import Row
from mega_brain_dagster.core.errors import MegaBrainError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import EntityType
from mega_brain_dagster.core.text import words
from mega_brain_dagster.documents.inventory import DocumentKind, live_documents
from mega_brain_dagster.documents.writer import held_back
from mega_brain_dagster.memory.store import MEMORY_PREFIX
from mega_brain_dagster.registry.citations import Trail, follow_citation
from mega_brain_dagster.registry.database import Registry, open_registry
from mega_brain_dagster.registry.exclusions import Exclusions
from mega_brain_dagster.registry.jobs import job_of
from mega_brain_dagster.registry.journal import in_force, read_journal
from mega_brain_dagster.registry.lookup import UnknownEntityError, find_entity
from mega_brain_dagster.registry.policy import load_policy
from mega_brain_dagster.registry.quotes import Quote, chunk_quotes
from mega_brain_dagster.registry.triggers import judge_voice

_OF_ENTITY = "entity_type = $type AND canonical = $name"
_PARTS = f"""
    SELECT if(entity_type = 'role' AND detection_type = 'direct' AND weight <> $direct, 'strong', detection_type)
        AS kind, weight, count(*) AS mentions, sum(weight) AS points
    FROM mentions WHERE {_OF_ENTITY} GROUP BY ALL
    UNION ALL
    SELECT 'imported', NULL, sum(mention_count), sum(weighted_score) FROM imports WHERE {_OF_ENTITY} HAVING count(*) > 0
    ORDER BY weight DESC, kind
"""
_SOURCES = f"""
    SELECT source_id, s.path, count(*) AS mentions, sum(weight) AS points,
        arg_min(chunk_id, (-weight, c.ordinal)) AS citation
    FROM mentions JOIN chunks c USING (chunk_id, source_id) JOIN sources s USING (source_id)
    WHERE {_OF_ENTITY} AND NOT list_contains($deleted::BIGINT[], s.source_key)
    GROUP BY ALL ORDER BY points DESC, s.path, source_id
"""
_MOST_EARLIER = 5
_HOLDS_KEY = "(This chunk holds a key or a password, and is not shown.)"
_EXCLUDED = "(This chunk holds a quote that was excluded, and is not shown.)"


class UnknownCitationError(MegaBrainError):
    """A citation leads to no words that can be shown."""


@dataclass(frozen=True, slots=True)
class Evidence:
    """What the sources say of an entity. No threshold changes it."""

    weighted_score: Decimal
    mention_count: int
    source_count: int
    quote_count: int
    parts: list[Row]
    """`kind`, `weight`, `mentions` and `points`, which sum to the score."""
    sources: list[Row]
    """`source_id`, `path`, `mentions`, `points` and one `citation`."""
    aliases: list[str]
    merges: list[Row]


@dataclass(frozen=True, slots=True)
class Assessment:
    """What the policy made of an entity's evidence: its status, its trigger and its document."""

    policy_version: str
    status: str
    tier: str | None
    action: str | None
    reason: str
    needs: dict[str, float]
    refusal: str | None
    document: str | None
    """Its agent file or dossier, where one is on disk."""
    held_back: str | None
    """The veto, approval or level of autonomy that keeps its document from being written or changed."""
    in_review_with: list[str]


@dataclass(frozen=True, slots=True)
class Explanation:
    """The answer to `why`: an entity's evidence, and apart from it the policy's decision."""

    entity_type: EntityType
    canonical: str
    title: str
    evidence: Evidence
    decision: Assessment


@dataclass(frozen=True, slots=True)
class InContext:
    """A cited chunk with its neighbours, and with any other words that its citation has stood for."""

    quote: Quote
    before: list[Quote]
    after: list[Quote]
    changed: str | None = None
    """What has become of the words that the citation was given for, unless these are the only ones."""
    earlier: Sequence[Quote] = ()
    """The other words that it has stood for, the latest first. Those that only moved have their present citation."""
    is_removed: bool = False
    """Whether `quote` holds words that its source has lost."""


def explain_entity(registry: Registry, name: str, entity_type: EntityType | None = None) -> Explanation:
    """Return the evidence on the entity with this name, and what the policy makes of it."""
    try:
        entity = find_entity(registry, name, entity_type)
    except UnknownEntityError:
        _refuse_ignored(registry.home, name, entity_type)
        raise
    named = {"type": entity["entity_type"], "name": entity["canonical"]}
    evidence = Evidence(
        **{key: entity[key] for key in ("weighted_score", "mention_count", "source_count", "quote_count")},
        parts=registry.rows(_PARTS, named | {"direct": registry.facts.weights["direct"]}),
        sources=registry.rows(_SOURCES, named | {"deleted": sorted(registry.deleted)}),
        aliases=registry.column(f"SELECT alias FROM aliases WHERE {_OF_ENTITY}", named),
        merges=registry.rows(f"SELECT name, other, method, score FROM merges WHERE {_OF_ENTITY}", named),
    )
    return Explanation(named["type"], named["name"], entity["title"], evidence, _assess(registry, entity))


def show_citation(home: Home, citation: str, around: int = 1, *, private: bool = False) -> InContext:
    """Return the cited chunk with `around` chunks on each side, or the cited remembered item.

    Where the citation has stood for other words, the result says so, and gives those that may still be shown.
    """
    citation = citation.strip().strip("[]`")
    if citation.startswith(MEMORY_PREFIX):
        from mega_brain_dagster.search.hits import unplaced
        from mega_brain_dagster.user_memory import find_item

        item = find_item(home, citation, private=private)
        return InContext(unplaced(item.text, item.id, ""), [], [])
    with open_registry(home, private=private) as registry:
        trails = follow_citation(registry, citation)
        if quotes := _chunks_around(registry, citation, around):
            return _with_history(registry, _in_context(quotes, citation), trails)
        return _followed(registry, citation, [trail for trail in trails if trail.source_id], around)


def shown_chunks(registry: Registry, source_id: str) -> list[Quote]:
    """Return all chunks of a source in order, with a notice for hidden words. An unknown id gives none."""
    return _chunks_around(registry, f"{source_id}:1", 2**31)


def _with_history(registry: Registry, found: InContext, trails: Sequence[Trail]) -> InContext:
    """Add to a present citation the other words that it was given for earlier."""
    citation, said = found.quote.citation, found.quote.text
    quotes = [
        _cited_words(registry, citation, trail) for trail in trails if trail.changed or trail.citation != citation
    ]
    if not (others := [quote for quote in quotes if not quote or quote.text != said]):
        return found
    earlier = list({quote.text: quote for quote in others if quote}.values())[:_MOST_EARLIER]
    lost = "" if all(others) else " Words that were removed or made private are not shown."
    changed = f"The text has changed: if you were given {citation} before that, it stood for other words.{lost}"
    return replace(found, changed=changed, earlier=earlier)


def _followed(registry: Registry, citation: str, trails: Sequence[Trail], around: int) -> InContext:
    """Return what became of the words of a citation that no chunk has now."""
    earlier = [quote for trail in trails if (quote := _cited_words(registry, citation, trail))]
    now = (trails[0].citation if trails else None) or ""
    if quotes := _chunks_around(registry, now, around):
        found = _in_context(quotes, now)
        others = list({quote.text: quote for quote in earlier if quote.text != found.quote.text}.values())
        if others or (trails[0].changed and not earlier):
            changed = f"The text has changed since it was cited as {citation}. Its place is now {now}."
        else:
            changed = f"{citation} is now cited as {now}. The words are the same."
        return replace(found, changed=changed, earlier=others[:_MOST_EARLIER])
    if earlier:
        changed = f"The text has changed: these words were cited as {citation}, and {earlier[0].path} has lost them."
        return InContext(earlier[0], [], [], changed, earlier[1:_MOST_EARLIER], is_removed=True)
    if trails:
        raise UnknownCitationError(f"The text cited as {citation} has changed, and its earlier words are not kept.")
    hidden = "" if registry.facts.ceiling == "L3" else " Private sources were left out."
    raise UnknownCitationError(
        f"No chunk is cited as {citation!r}. A citation is a source's id, a colon and a number, as the documents "
        f"give it. If it was given earlier, its source has been removed or its text has changed.{hidden}"
    )


def _cited_words(registry: Registry, citation: str, trail: Trail) -> Quote | None:
    """Return the words at the start of a trail. None if they are not kept, or they or their successor are hidden."""
    place = next(iter(_chunks_around(registry, trail.citation or f"{trail.source_id or ''}:1", 0)), None)
    if not (place and trail.changed):
        return place
    is_hidden = trail.citation and place.text in (_HOLDS_KEY, _EXCLUDED)
    if not trail.words or is_hidden or Exclusions.of(registry.home).cover(trail.words):
        return None
    unplaced = replace(place, line=None, page=None, start_seconds=None, url=None, context=None)
    return replace(unplaced, text=trail.words, speaker=trail.speaker, citation=citation)


def _in_context(quotes: list[Quote], citation: str) -> InContext:
    position = [quote.citation for quote in quotes].index(citation)
    return InContext(quotes[position], quotes[:position], quotes[position + 1 :])


def _chunks_around(registry: Registry, chunk_id: str, around: int) -> list[Quote]:
    """Return a chunk among its neighbours, with a notice for hidden words. An unknown id gives none."""
    place = registry.rows("FROM chunks JOIN sources USING (source_id) WHERE chunk_id = ?", [chunk_id])
    if not place or place[0]["source_key"] in registry.deleted:
        return []
    exclusions = Exclusions.of(registry.home)
    near = registry.rows(
        "SELECT chunk_id, has_secret FROM chunks WHERE source_id = ? AND abs(ordinal - ?) <= ? ORDER BY ordinal",
        [place[0]["source_id"], place[0]["ordinal"], around],
    )
    found = chunk_quotes(registry, [row["chunk_id"] for row in near])

    def shown(row: Row) -> Quote:
        quote = found[row["chunk_id"]]
        if exclusions.cover_context(quote.context):
            quote = replace(quote, context=None)
        if row["has_secret"]:
            return replace(quote, text=_HOLDS_KEY)
        return replace(quote, text=_EXCLUDED) if exclusions.cover(quote.text) else quote

    return [shown(row) for row in near]


def _refuse_ignored(home: Home, name: str, entity_type: EntityType | None) -> None:
    for entry in in_force(read_journal(home)):
        ignored = entry.kind == "ignore" and entity_type in (None, entry.data["entity_type"])
        if ignored and words(entry.data["name"]) == words(name):
            raise UnknownEntityError(
                f"Decision {entry.id} ignores {name}. `mega-brain undo {entry.id}` brings it back."
            ) from None


def _assess(registry: Registry, entity: Row) -> Assessment:
    """Return an entity's trigger, what it still needs, and where its document is or why there is none."""
    named = [entity["entity_type"], entity["canonical"]]
    trigger = next(iter(registry.rows("FROM triggers WHERE entity_type = ? AND subject = ?", named)), {})
    kind: DocumentKind = "agent" if entity["entity_type"] == "role" else "dossier"
    subject = job_of(registry, entity["canonical"]) if kind == "agent" else entity["canonical"]
    documents = live_documents(registry.home, kind)
    on_disk = (found for found in documents if (found.entity_type, found.subject) == (entity["entity_type"], subject))
    document = next((registry.home.relative(found.path) for found in on_disk), None)
    due = trigger.get("tier") == "established" and not (trigger["refusal"] or document)
    rivals = """
        SELECT if(name = $2, candidate, name) FROM review_queue WHERE entity_type = $1 AND $2 IN (name, candidate)
    """
    return Assessment(
        policy_version=registry.facts.policy_version,
        status=entity["status"],
        tier=trigger.get("tier"),
        action=trigger.get("action"),
        reason=trigger.get("reason") or _why_no_trigger(registry, entity),
        needs={need: amount for need, amount in json.loads(trigger.get("needs", "{}")).items() if amount},
        refusal=trigger.get("refusal"),
        document=document,
        held_back=held_back(registry.home, entity["entity_type"], subject, document, due=due),
        in_review_with=registry.column(rivals, named),
    )


def _why_no_trigger(registry: Registry, entity: Row) -> str:
    if entity["entity_type"] == "concept":
        return f"{entity['reason']} It gets a page once a source explains it as a method or a model."
    if entity["entity_type"] != "person":
        return str(entity["reason"])
    best = registry.rows("FROM voices WHERE person = ? ORDER BY rank, theme LIMIT 1", [entity["canonical"]])
    if not best:
        return "A dossier needs their own words on a theme. No source has any, other than as the host of a guest."
    return judge_voice(best[0]["theme"], best[0]["rank"], best[0]["chunk_count"], load_policy(registry.home)).reason
