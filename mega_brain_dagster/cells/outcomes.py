"""How each cell's work turned out: what people accepted, rejected or undid, and the log of what the build did."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from mega_brain_dagster.cells.actions import Action
from mega_brain_dagster.cells.contracts import DERIVE_THEME, MERGE_NAMES
from mega_brain_dagster.cells.events import OPEN, Event, EventLog, Origin, append_events, read_events
from mega_brain_dagster.cells.gate import vetoes
from mega_brain_dagster.core.database import Row
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import EntityType
from mega_brain_dagster.core.text import count_of
from mega_brain_dagster.registry.database import Registry
from mega_brain_dagster.registry.decisions import NAME_RESOLVER, Decisions
from mega_brain_dagster.registry.journal import in_force, read_journal, undone_by
from mega_brain_dagster.registry.name_forms import name_key

_BAND = 5
_GONE = {MERGE_NAMES: "The build no longer makes this link.", DERIVE_THEME: "The build no longer derives this theme."}
_MERGES = """
    WITH seen AS (
        SELECT DISTINCT entity_type, canonical, source_id, date FROM mentions JOIN sources USING (source_id)
        SEMI JOIN (FROM merges WHERE method = 'fuzzy') USING (entity_type, canonical)
    )
    SELECT entity_type, canonical, name, other, score,
        list([source_id, date] ORDER BY source_id) FILTER (source_id NOTNULL) AS sources
    FROM merges LEFT JOIN seen USING (entity_type, canonical) WHERE method = 'fuzzy' GROUP BY ALL ORDER BY ALL
"""


class Outcome(NamedTuple):
    """One action or review, and how it ended."""

    cell: str
    score: float | None
    answer: Literal["accepted", "rejected", "unasked"]
    undone: bool = False


@dataclass(frozen=True, slots=True)
class Rates:
    """The counts and shares of one cell's outcomes within one band of scores."""

    cell: str
    band: str
    unasked: int
    accepted: int
    rejected: int
    undone: int
    accept_rate: float | None
    """Of those that a person answered."""
    reject_rate: float | None
    undo_rate: float | None
    """Of those that were carried out."""


def read_outcomes(log: EventLog) -> list[Outcome]:
    """Return how each review and each action ended, from the journal and the event log."""
    return list(_outcomes(log))


def rates(found: Sequence[Outcome]) -> list[Rates]:
    """Count outcomes by cell and band of scores, with the shares that were accepted, rejected and undone."""
    groups = defaultdict(list)
    for outcome in found:
        groups[outcome.cell, _band(outcome.score)].append(outcome)
    return [_rates(*key, groups[key]) for key in sorted(groups)]


def _outcomes(log: EventLog) -> Iterator[Outcome]:
    journal = read_journal(log.home)
    undone, declined = undone_by(journal), vetoes(in_force(journal))
    # The latest answer on a pair counts, and a rejection that was taken back says nothing.
    for entry in {entry.data["review_id"]: entry for entry in journal if "review_id" in entry.data}.values():
        if entry.kind == "merge":
            yield Outcome(NAME_RESOLVER, entry.data["score"], "accepted", entry.id in undone)
        elif entry.id not in undone:
            yield Outcome(NAME_RESOLVER, entry.data["score"], "rejected")
    done = {event.action_id: event for event in log.events if event.status == "done"}
    for action_id, latest in log.latest.items():
        action, score = latest.action, latest.action.fuzzy_evidence.get("score")
        if ran := done.get(action_id):
            taken_back = latest.status == "undone" or ran.result.get("journal_entry") in undone
            taken_back = taken_back or ran.approval_record_id in undone
            yield Outcome(action.cell, score, "accepted" if ran.origin == "human" else "unasked", taken_back)
        elif latest.status in (*OPEN, "withdrawn") and (action.cell, action.key) in declined:
            yield Outcome(action.cell, score, "rejected")


def _band(score: float | None) -> str:
    if score is None:
        return "no score"
    low = min(int(round(score * 100, 6)) // _BAND * _BAND, 100 - _BAND)
    return f"{low / 100:.2f}-{(low + _BAND) / 100:.2f}"


def _rates(cell: str, band: str, found: Sequence[Outcome]) -> Rates:
    unasked, accepted, rejected = (
        sum(c.answer == answer for c in found) for answer in ("unasked", "accepted", "rejected")
    )
    undone = sum(outcome.undone for outcome in found)
    shares = ((accepted, accepted + rejected), (rejected, accepted + rejected), (undone, accepted + unasked))
    accept, reject, undo = (round(part / whole, 4) if whole else None for part, whole in shares)
    return Rates(cell, band, unasked, accepted, rejected, undone, accept, reject, undo)


def log_merges(registry: Registry, *, dry_run: bool = False) -> list[Event]:
    """Add an event for each automatic merge that has appeared or gone since the log last spoke of it."""
    made = [
        _Made(_merge_action(row, registry.facts.policy_version), [row["name"], row["other"]], [row["canonical"]])
        for row in registry.rows(_MERGES)
    ]
    apart = {
        _merge_key(decision.entity_type, decision.name, decision.other)
        for decision in Decisions.of(read_journal(registry.home)).on_names
        if decision.kind == "separate" and decision.other
    }
    return _log_changes(registry.home, MERGE_NAMES, made, apart, dry_run=dry_run)


def log_derived_themes(whole: Registry, shared: Registry) -> list[Event]:
    """Add an event for each derived theme that has appeared or gone. The shared build may derive other ones."""
    rows = {
        row["canonical"]: row for build in (shared, whole) for row in build.rows("FROM theme_candidates WHERE derived")
    }
    made = [_Made(_theme_action(row, whole.facts.policy_version), [], [name]) for name, row in sorted(rows.items())]
    decisions = Decisions.of(read_journal(whole.home)).on_names
    ignored = {f"{decision.entity_type}:{decision.name}" for decision in decisions if decision.kind == "ignore"}
    return _log_changes(whole.home, DERIVE_THEME, made, ignored, dry_run=False)


class _Made(NamedTuple):
    """What a build did unasked, with the entities before and after."""

    action: Action
    before: list[str]
    after: list[str]


def _log_changes(
    home: Home, kind: str, made: Sequence[_Made], vetoed: Collection[str], *, dry_run: bool
) -> list[Event]:
    """Log the actions that are new, and those of this kind that are gone: as undone if their keys are `vetoed`."""
    position, latest = len(read_journal(home)), read_events(home).latest
    logged = {id_: e for id_, e in latest.items() if e.action.kind == kind and e.status == "done"}
    origin: Origin = "simulated" if dry_run else "inferred"
    events = [
        Event.of(action, "done", origin, position, before={"entities": before}, after={"entities": after})
        for action, before, after in made
        if not logged.pop(action.id, None)
    ]
    for event in logged.values():
        if event.action.key in vetoed:
            events.append(event.then("undone", "human", position, before=event.after, after=event.before))
        else:
            events.append(event.then("withdrawn", "inferred", position, detail=_GONE[kind]))
    if not dry_run:
        append_events(home, *events)
    return events


def _theme_action(row: Row, policy_version: str) -> Action:
    return Action(
        NAME_RESOLVER,
        DERIVE_THEME,
        key=f"theme:{row['canonical']}",
        summary=f"Derive the theme {row['title']}",
        reason=f"{count_of(row['source_count'], 'source')} dwell on it, in {count_of(row['chunk_count'], 'chunk')}.",
        policy_version=policy_version,
        exact_evidence={"entity_type": "theme", "name": row["canonical"]},
    )


def _merge_key(entity_type: EntityType, *names: str) -> str:
    return ":".join([entity_type, *sorted(name_key(name, entity_type) for name in names)])


def _merge_action(row: Row, policy_version: str) -> Action:
    return Action(
        NAME_RESOLVER,
        MERGE_NAMES,
        key=_merge_key(row["entity_type"], row["name"], row["other"]),
        summary=f"Merge {row['name']} and {row['other']}",
        reason=f"Their names are {row['score']:.2f} alike.",
        policy_version=policy_version,
        sources=dict(row["sources"] or ()),
        exact_evidence={column: row[column] for column in ("entity_type", "name", "other")},
        fuzzy_evidence={"score": row["score"]},
    )
