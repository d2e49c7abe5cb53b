"""What people made of each cell's work: accept, reject and undo rates by score band."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from mega_brain_dagster.cells.events import OPEN, EventLog
from mega_brain_dagster.cells.gate import vetoes
from mega_brain_dagster.registry.decisions import NAME_RESOLVER
from mega_brain_dagster.registry.journal import in_force, read_journal, undone_by

_BAND = 5


class Outcome(NamedTuple):
    """One action or review, and how it ended."""

    cell: str
    score: float | None
    answer: Literal["accepted", "rejected", "unasked"]
    undone: bool = False


@dataclass(frozen=True, slots=True)
class Rates:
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
    return list(_outcomes(log))


def rates(found: Sequence[Outcome]) -> list[Rates]:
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
