"""The name resolver's merges. Each build makes them anew, so here they are only logged."""

from collections.abc import Mapping

from mega_brain_dagster.cells.actions import Action, Handler
from mega_brain_dagster.cells.contracts import MERGE_NAMES
from mega_brain_dagster.cells.events import Event, Origin, append_events, read_events
from mega_brain_dagster.core.database import Row
from mega_brain_dagster.core.records import EntityType
from mega_brain_dagster.registry.database import Registry
from mega_brain_dagster.registry.decisions import NAME_RESOLVER, Decisions
from mega_brain_dagster.registry.journal import read_journal
from mega_brain_dagster.registry.naming import name_key

HANDLERS: Mapping[str, Handler] = {}

_MERGES = """
    WITH seen AS (
        SELECT DISTINCT entity_type, canonical, source_id, date FROM mentions JOIN sources USING (source_id)
        SEMI JOIN (FROM merges WHERE method = 'fuzzy') USING (entity_type, canonical)
    )
    SELECT entity_type, canonical, name, other, score,
        list([source_id, date] ORDER BY source_id) FILTER (source_id NOTNULL) AS sources
    FROM merges LEFT JOIN seen USING (entity_type, canonical) WHERE method = 'fuzzy' GROUP BY ALL ORDER BY ALL
"""


def log_merges(registry: Registry, *, dry_run: bool = False) -> list[Event]:
    """Add an event for each automatic merge that has appeared or gone since the log last spoke of it."""
    journal = read_journal(registry.home)
    position, latest = len(journal), read_events(registry.home).latest
    logged = {id_: e for id_, e in latest.items() if e.action.kind == MERGE_NAMES and e.status == "done"}
    events = []
    for row in registry.rows(_MERGES):
        if not logged.pop((action := _action(row, registry.facts.policy_version)).id, None):
            before, after = {"entities": [row["name"], row["other"]]}, {"entities": [row["canonical"]]}
            origin: Origin = "simulated" if dry_run else "inferred"
            events.append(Event.of(action, "done", origin, position, before=before, after=after))
    apart = {
        _key(decision.entity_type, decision.name, decision.other)
        for decision in Decisions.of(journal).on_names
        if decision.kind == "separate" and decision.other
    }
    for event in logged.values():
        if event.action.key in apart:
            events.append(event.then("undone", "human", position, before=event.after, after=event.before))
        else:
            events.append(event.then("withdrawn", "inferred", position, detail="The build no longer makes this link."))
    if not dry_run:
        append_events(registry.home, *events)
    return events


def _key(entity_type: EntityType, *names: str) -> str:
    return ":".join([entity_type, *sorted(name_key(name, entity_type) for name in names)])


def _action(row: Row, policy_version: str) -> Action:
    return Action(
        NAME_RESOLVER,
        MERGE_NAMES,
        key=_key(row["entity_type"], row["name"], row["other"]),
        summary=f"Merge {row['name']} and {row['other']}",
        reason=f"Their names are {row['score']:.2f} alike.",
        policy_version=policy_version,
        sources=dict(row["sources"] or ()),
        exact_evidence={column: row[column] for column in ("entity_type", "name", "other")},
        fuzzy_evidence={"score": row["score"]},
    )
