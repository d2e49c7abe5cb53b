"""The insights of a registry, as records with their quotes. Each claim was written by a model, and checked by code."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass
from typing import Any

from mega_brain_dagster.core.records import EntityType
from mega_brain_dagster.registry.database import Registry
from mega_brain_dagster.registry.quotes import PLACE, Quote

KINDS = ("principle", "method", "figure", "mistake", "definition", "recommendation")

_OF_INSIGHT = {"source_key": int, "insight_id": str}
PLACED_TABLES: Mapping[str, Mapping[str, type]] = {
    "placed_insights": _OF_INSIGHT
    | {"ordinal": int, "start_offset": int, "kind": str, "claim": str, "name": str, "question": str}
    | {"credited_to": str, "ordered": bool, "model": str, "read_at": str},
    "placed_steps": _OF_INSIGHT | {"step": int, "claim": str},
    "placed_quotes": _OF_INSIGHT
    | {"step": int, "position": int, "ordinal": int, "start_offset": int, "end_offset": int, "text": str}
    | {"context": str},
    "placed_subjects": _OF_INSIGHT | {"entity_type": str, "written": str, "name": str},
    "placed_readings": {"source_key": int, "read_words": int},
    "unread_chunks": {"source_key": int, "ordinal": int, "words": int},
    "placed_positions": {"entity_type": str, "name": str, "question_id": str, "place": int, "question": str}
    | {"position": int, "stance": str, "insight_id": str, "model": str},
}
"""The tables of the step `insights`, from which `sql/insights.sql` makes those of the registry."""

_CHOSEN = """
    WITH chosen AS (
        SELECT i.*, i.rowid AS place FROM insights i JOIN sources s USING (source_id)
        WHERE ($ids::VARCHAR[] IS NULL OR insight_id IN (SELECT unnest($ids::VARCHAR[])))
            AND source_id = coalesce($source_id, source_id) AND s.source_key NOT IN (SELECT unnest($deleted::BIGINT[]))
            AND ($subjects::VARCHAR[] IS NULL OR insight_id IN (
                SELECT insight_id FROM insight_subjects
                WHERE entity_type || ':' || canonical IN (SELECT unnest($subjects::VARCHAR[]))
            ))
    )
"""
_INSIGHTS = """
    SELECT * EXCLUDE (place, chunk_id) FROM chosen
    LEFT JOIN (
        SELECT insight_id, list((entity_type, canonical) ORDER BY entity_type, canonical) AS subjects
        FROM insight_subjects SEMI JOIN chosen USING (insight_id) GROUP BY ALL
    ) USING (insight_id)
    LEFT JOIN (
        SELECT insight_id, list(claim ORDER BY step) AS steps
        FROM insight_steps SEMI JOIN chosen USING (insight_id) GROUP BY ALL
    ) USING (insight_id)
    ORDER BY place
"""
_QUOTES = f"""
    SELECT q.insight_id, q.step, q.text, q.context, {PLACE}
    FROM (FROM insight_quotes SEMI JOIN chosen USING (insight_id)) q
    JOIN chunks c USING (chunk_id) JOIN sources s USING (source_id) ORDER BY q.position
"""


@dataclass(frozen=True, slots=True)
class Step:
    """One step or part of a method."""

    claim: str
    quotes: tuple[Quote, ...]


@dataclass(frozen=True, slots=True)
class Insight:
    """A model-written claim, with the verbatim quotes that it stands on. Show it only with them."""

    insight_id: str
    source_id: str
    kind: str
    claim: str
    quotes: tuple[Quote, ...]
    steps: tuple[Step, ...]
    ordered: bool
    name: str | None
    """What the source calls the method, the term or the thing that it recommends."""
    question: str | None
    credited_to: str | None
    speaker: str | None
    person: str | None
    """The speaker's entity."""
    subjects: tuple[tuple[EntityType, str], ...]
    model: str
    read_at: str

    @property
    def all_quotes(self) -> list[Quote]:
        """Return the quotes of its claim, and then those of its steps."""
        return [*self.quotes, *(quote for step in self.steps for quote in step.quotes)]

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)


def read_insights(
    registry: Registry,
    *,
    ids: Collection[str] | None = None,
    source_id: str | None = None,
    subjects: Collection[tuple[str, str]] | None = None,
) -> list[Insight]:
    """Return the insights, in the order of their sources: all, or those with these ids, this source or these subjects.

    A subject is an entity's type and canonical name. What was deleted or excluded since the last run is left out.
    """
    # Imported here, since `status` and a run with nothing to do need only the names of the tables.
    from mega_brain_dagster.registry.exclusions import Exclusions

    wanted = {
        "ids": None if ids is None else sorted(ids),
        "source_id": source_id,
        "subjects": None if subjects is None else [":".join(subject) for subject in subjects],
        "deleted": sorted(registry.deleted),
    }
    if not (rows := registry.rows(_CHOSEN + _INSIGHTS, wanted)):
        return []
    exclusions, struck = Exclusions.of(registry.home), set()
    quotes: defaultdict[tuple[str, int], list[Quote]] = defaultdict(list)
    for row in registry.rows(_CHOSEN + _QUOTES, wanted):
        if exclusions and exclusions.cover(row["text"]):
            struck.add(row["insight_id"])
        if exclusions and exclusions.cover_context(row["context"]):
            row["context"] = None
        quotes[row["insight_id"], row["step"]].append(Quote.of(row))
    for row in rows:
        own = row["insight_id"]
        row["steps"] = tuple(Step(claim, tuple(quotes[own, at])) for at, claim in enumerate(row["steps"] or (), 1))
        row |= {"quotes": tuple(quotes[own, 0]), "subjects": tuple(row["subjects"] or ())}
    return [Insight(**row) for row in rows if row["insight_id"] not in struck]
