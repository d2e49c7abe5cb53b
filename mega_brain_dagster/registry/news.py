"""What the newly read sources add, confirm and contradict. Only a comparison that a model made relates two insights."""

from collections import defaultdict
from dataclasses import dataclass, field

from mega_brain_dagster.registry.database import Registry, facts_of
from mega_brain_dagster.registry.insights import Insight, read_insights

# One voice does not confirm itself.
_RELATED = """
    WITH held AS (FROM positions JOIN (SELECT insight_id, source_id, person FROM insights) USING (insight_id))
    SELECT ours.insight_id, ours.position = theirs.position AS agrees, min(ours.question) AS question,
        list(DISTINCT theirs.insight_id ORDER BY theirs.insight_id) AS others
    FROM held ours JOIN held theirs USING (entity_type, canonical, question_id)
    WHERE ours.source_id <> theirs.source_id AND NOT (agrees AND (ours.person = theirs.person) IS TRUE)
    GROUP BY ours.insight_id, agrees, entity_type, canonical, question_id
    ORDER BY ALL
"""


@dataclass(frozen=True, slots=True)
class Relation:
    """An insight, and those of other sources that take the same or another position on a question."""

    question: str
    """Written by a model."""
    insight: Insight
    others: list[Insight]


@dataclass(frozen=True, slots=True)
class SourceNews:
    """What is new from one source."""

    path: str
    adds: list[Insight] = field(default_factory=list)
    """The new insights that no comparison relates to another source."""
    confirms: list[Relation] = field(default_factory=list)
    contradicts: list[Relation] = field(default_factory=list)


def news_since(before: Registry | None, after: Registry) -> list[SourceNews]:
    """Return, by source, the insights that are new in `after` or were compared there for the first time."""
    new, compared = (_ids(after, table) - _ids(before, table) for table in ("insights", "positions"))
    related = defaultdict(list)
    for row in after.rows(_RELATED) if compared else ():
        if row["insight_id"] in compared:
            related[row["insight_id"]].append(row)
    wanted = {*new, *related, *(other for rows in related.values() for row in rows for other in row["others"])}
    insights = {insight.insight_id: insight for insight in read_insights(after, ids=wanted)} if wanted else {}
    # Where a new source meets an old one, the news is told from the side of the new one.
    new_sources = {insight.source_id for key, insight in insights.items() if key in new}
    news: dict[str, SourceNews] = {}
    for key, insight in insights.items():
        relations = {
            (row["agrees"], *row["others"]): Relation(row["question"], insight, others)
            for row in related.get(key, ())
            if (others := [insights[other] for other in row["others"] if other in insights])
            and (insight.source_id in new_sources or new_sources.isdisjoint(other.source_id for other in others))
        }
        if relations or key in new:
            own = news.setdefault(insight.source_id, SourceNews(insight.quotes[0].path))
            own.adds.extend([] if relations else [insight])
            for (agrees, *_), relation in relations.items():
                (own.confirms if agrees else own.contradicts).append(relation)
    return sorted(news.values(), key=lambda each: each.path)


def only_compares(draft: Registry) -> bool:
    """Tell whether a new registry has the published one's inputs and insights, so that only comparisons can differ.

    It then completes the change that brought those insights, and is not a change of its own.
    """
    home, insights = draft.home, _ids(draft, "insights")
    if not (insights and (facts := facts_of(home, home.registry)) and facts.content == draft.facts.content):
        return False
    with Registry(home, home.registry, any_release=True) as published:
        return _ids(published, "insights") == insights


def _ids(registry: Registry | None, table: str) -> set[str]:
    """Return the insights in a table. A registry of an earlier release does not have the table."""
    has_table = registry and table in registry.column("SHOW TABLES")
    return set(registry.column(f"SELECT insight_id FROM {table}")) if registry and has_table else set()
