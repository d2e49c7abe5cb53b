"""Why an entity stands as it does, and what a citation says in its context."""

import json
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
from mega_brain_dagster.registry.citations import current_citation
from mega_brain_dagster.registry.database import Registry, open_registry
from mega_brain_dagster.registry.exclusions import Exclusions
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
    FROM mentions JOIN chunks c USING (chunk_id, source_id) JOIN sources s USING (source_id) WHERE {_OF_ENTITY}
    GROUP BY ALL ORDER BY points DESC, s.path, source_id
"""
_HOLDS_KEY = "(This chunk holds a key or a password, and is not shown.)"
_EXCLUDED = "(This chunk holds a quote that was excluded, and is not shown.)"


@dataclass(frozen=True, slots=True)
class Evidence:
    """What the sources say. No threshold changes it."""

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
    """What the policy made of it."""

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
    entity_type: EntityType
    canonical: str
    title: str
    evidence: Evidence
    decision: Assessment


@dataclass(frozen=True, slots=True)
class InContext:
    quote: Quote
    before: list[Quote]
    after: list[Quote]


def explain_entity(registry: Registry, name: str, entity_type: EntityType | None = None) -> Explanation:
    try:
        entity = find_entity(registry, name, entity_type)
    except UnknownEntityError:
        _refuse_ignored(registry.home, name, entity_type)
        raise
    named = {"type": entity["entity_type"], "name": entity["canonical"]}
    evidence = Evidence(
        **{key: entity[key] for key in ("weighted_score", "mention_count", "source_count", "quote_count")},
        parts=registry.rows(_PARTS, named | {"direct": registry.facts.weights["direct"]}),
        sources=registry.rows(_SOURCES, named),
        aliases=registry.column(f"SELECT alias FROM aliases WHERE {_OF_ENTITY}", named),
        merges=registry.rows(f"SELECT name, other, method, score FROM merges WHERE {_OF_ENTITY}", named),
    )
    return Explanation(named["type"], named["name"], entity["title"], evidence, _assess(registry, entity))


def show_citation(home: Home, citation: str, around: int = 1, *, private: bool = False) -> InContext:
    """The cited chunk, with `around` chunks on each side, or the cited remembered item."""
    citation = citation.strip().strip("[]`")
    if citation.startswith(MEMORY_PREFIX):
        from mega_brain_dagster.search.hits import unplaced
        from mega_brain_dagster.user_memory import find_item

        item = find_item(home, citation, private=private)
        return InContext(unplaced(item.text, item.id, ""), [], [])
    with open_registry(home, private=private) as registry:
        citation = current_citation(registry, citation)
        quotes = _chunks_around(registry, citation, around)
    position = [quote.citation for quote in quotes].index(citation)
    return InContext(quotes[position], quotes[:position], quotes[position + 1 :])


def _chunks_around(registry: Registry, chunk_id: str, around: int) -> list[Quote]:
    place = registry.rows("SELECT source_id, ordinal FROM chunks WHERE chunk_id = ?", [chunk_id])
    if not place:
        hidden = "" if registry.facts.ceiling == "L3" else " Private sources were left out."
        raise MegaBrainError(
            f"No chunk is cited as {chunk_id!r}. A citation is a source's id, a colon and a number, as the documents "
            f"give it. It changes when the words of its source do, so take it from a current document.{hidden}"
        )
    exclusions = Exclusions.of(registry.home)
    near = registry.rows(
        "SELECT chunk_id, has_secret FROM chunks WHERE source_id = ? AND abs(ordinal - ?) <= ? ORDER BY ordinal",
        [place[0]["source_id"], place[0]["ordinal"], around],
    )
    found = chunk_quotes(registry, [row["chunk_id"] for row in near])

    def shown(row: Row) -> Quote:
        quote = found[row["chunk_id"]]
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
    named = [entity["entity_type"], entity["canonical"]]
    trigger = next(iter(registry.rows("FROM triggers WHERE entity_type = ? AND subject = ?", named)), {})
    kind: DocumentKind = "agent" if entity["entity_type"] == "role" else "dossier"
    on_disk = (found for found in live_documents(registry.home, kind) if [found.entity_type, found.subject] == named)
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
        held_back=held_back(registry.home, entity["entity_type"], entity["canonical"], document, due=due),
        in_review_with=registry.column(rivals, named),
    )


def _why_no_trigger(registry: Registry, entity: Row) -> str:
    if entity["entity_type"] != "person":
        return str(entity["reason"])
    best = registry.rows("FROM voices WHERE person = ? ORDER BY rank, theme LIMIT 1", [entity["canonical"]])
    if not best:
        return "A dossier needs their own words on a theme. No source has any, other than as the host of a guest."
    return judge_voice(best[0]["theme"], best[0]["rank"], best[0]["chunk_count"], load_policy(registry.home)).reason
