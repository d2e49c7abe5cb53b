"""Autonomous processing, and the tuner that recommends a merge threshold from how people judged merges."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, get_args

from mega_brain_dagster.cells.actions import Action, file_action
from mega_brain_dagster.cells.events import read_events
from mega_brain_dagster.cells.gate import act
from mega_brain_dagster.cells.outcomes import Outcome, log_merges, read_outcomes
from mega_brain_dagster.core.config import DEFAULTS, override, packaged, parse_yaml
from mega_brain_dagster.core.decoding import decode
from mega_brain_dagster.core.errors import ConfigError, MegaBrainError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.text import count_of
from mega_brain_dagster.curation.corrections import Decision
from mega_brain_dagster.curation.decisions import Applied, apply_journal, approve
from mega_brain_dagster.curation.handlers import HANDLERS
from mega_brain_dagster.curation.inbox_organizer import ORGANIZER, propose_moves
from mega_brain_dagster.detection.name_similarity import DOUBTFUL
from mega_brain_dagster.documents.inventory import DocumentKind
from mega_brain_dagster.documents.writer import write_documents
from mega_brain_dagster.pipeline import refresh
from mega_brain_dagster.registry.database import open_registry
from mega_brain_dagster.registry.decisions import NAME_RESOLVER
from mega_brain_dagster.registry.policy import Bands, TriggerConfig, load_policy

TUNER = "threshold_tuner"

_FILE = "trigger_config.yaml"
_SECTION = ("thresholds", "entity_canonicalization")
_FEWEST_UNDONE = 3
_FEWEST_ANSWERS = 20
_TOLERATED = 0.05

NO_RECOMMENDATION = (
    f"No threshold change is recommended. That takes {_FEWEST_UNDONE} undone automatic merges, "
    f"or {_FEWEST_ANSWERS} like answers at one end of the review band."
)


@dataclass(frozen=True, slots=True)
class Recommendation:
    """A change of one threshold, with the evidence for it."""

    setting: str
    current: float
    recommended: float
    reason: str

    @property
    def summary(self) -> str:
        """Return the change as a short imperative sentence."""
        return f"Change {self.setting} from {self.current:g} to {self.recommended:g}"


def recommendation(home: Home) -> Recommendation | None:
    """Return the threshold change that this home's outcomes call for, or None."""
    return recommend(read_outcomes(read_events(home)), load_policy(home).bands)


def recommend(found: Sequence[Outcome], bands: Bands) -> Recommendation | None:
    """Return the one threshold change that these outcomes call for, or None. One against wrong merges comes first."""
    scored = [
        (outcome.score, outcome) for outcome in found if outcome.cell == NAME_RESOLVER and outcome.score is not None
    ]
    low, high = bands.fuzzy_threshold, bands.auto_merge_threshold
    merged = [(score, not outcome.undone) for score, outcome in scored if outcome.answer == "unasked" and score >= high]
    answers = [
        (score, outcome.answer == "accepted" and not outcome.undone)
        for score, outcome in scored
        if outcome.answer != "unasked" and low <= score < high
    ]
    steps = [step / 100 for step in range(math.floor(low * 100), 101)]

    wrong = sum(not right for _, right in merged)
    if wrong >= _FEWEST_UNDONE and wrong > _TOLERATED * len(merged):
        for step in (step for step in steps if step > high):
            left = [right for score, right in merged if score >= step]
            if left.count(False) <= _TOLERATED * len(left):
                reason = (
                    f"{wrong} of {len(merged)} automatic merges were undone; from {step:g} up, {left.count(False)}."
                )
                return Recommendation("auto_merge_threshold", high, step, reason)
        return None
    # A threshold goes no lower than a score that someone has judged, and stays above that of Gabriel and Gabriela.
    for step in sorted({math.floor(round(score * 100, 6)) / 100 for score, _ in answers}):
        above = [right for score, right in answers if score >= step]
        if step >= low and step > DOUBTFUL / 100 and len(above) >= _FEWEST_ANSWERS and all(above):
            reason = f"All {len(above)} reviews from {step:g} up were accepted."
            return Recommendation("auto_merge_threshold", high, step, reason)
    for step in sorted({math.floor(round(score * 100, 6) + 1) / 100 for score, _ in answers}, reverse=True):
        below = [right for score, right in answers if score < step]
        if step <= high and len(below) >= _FEWEST_ANSWERS and not any(below):
            return Recommendation(
                "fuzzy_threshold", low, step, f"All {len(below)} reviews below {step:g} were rejected."
            )
    return None


def propose_tuning(home: Home) -> list[Action]:
    """Return the action that writes the recommended threshold to the user's config, if there is one."""
    if not (advice := recommendation(home)):
        return []
    path = home.config / _FILE
    text = with_setting(path.read_bytes() if path.exists() else b"", advice.setting, advice.recommended)
    key, version = f"{advice.setting}={advice.recommended:g}", load_policy(home).version
    action = Action(TUNER, "set_threshold", key, advice.summary, reason=advice.reason, policy_version=version)
    return [file_action(home, action, path, text)]


def tune(home: Home) -> Decision:
    """Propose the recommended change, and give the approval with which a person applies it."""
    events = act(home, propose_tuning(home), HANDLERS, all_of=TUNER)
    if stopped := next((event for event in events if event.status != "waiting"), None):
        raise MegaBrainError(f"{stopped.action.summary}: this cannot be applied. {stopped.detail}")
    return approve(home, [event.action_id for event in events])


def with_setting(data: bytes, setting: str, value: float) -> str:
    """Return the text of the config file with one threshold changed. Comments and layout stay as they are."""
    place, keys = f"config/{_FILE}", (*_SECTION, setting)
    lines, found = decode(data).splitlines(), parse_yaml(data, place)[1]
    depth = max(depth for depth in range(len(keys) + 1) if not depth or keys[:depth] in found)
    if depth == len(keys):
        at = found[keys] - 1
        lines[at] = re.sub(rf"({setting}\W?\s*:\s*)[^\s,}}#]+", rf"\g<1>{value:g}", lines[at], count=1)
    else:
        at = found[keys[:depth]] if depth else len(lines)
        siblings = [line for key, line in found.items() if key[:-1] == keys[:depth]]
        indent = _indent(lines[siblings[0] - 1]) if siblings else _indent(lines[at - 1]) + 2 if depth else 0
        added = [f"{' ' * (indent + 2 * level)}{key}:" for level, key in enumerate(keys[depth:])]
        lines[at:at] = [*added[:-1], f"{added[-1]} {value:g}"]
    text = "\n".join(lines) + "\n"
    defaults = packaged(DEFAULTS / _FILE)
    expected = override(TriggerConfig, defaults, data, place).model_dump()
    expected[_SECTION[0]][_SECTION[1]][setting] = value
    try:
        if override(TriggerConfig, defaults, text.encode(), place).model_dump() == expected:
            return text
    except ConfigError:
        pass
    raise MegaBrainError(f"{place} has a layout that cannot be edited safely. Set {'.'.join(keys)} to {value:g} there.")


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def process(home: Home, *, dry_run: bool = False) -> Applied:
    """Read the inbox, merge names, write and cross-reference documents, and propose moves and thresholds.

    A dry run starts from the published registry, since reading the inbox would write evidence.
    """
    if not home.inbox.is_dir():
        raise FileNotFoundError(f"There is no inbox at {home.inbox}. Run `mega-brain init` first.")
    if dry_run:
        with open_registry(home, private=True) as registry:
            merges = log_merges(registry, dry_run=True)
        documents = (write_documents(home, kind, dry_run=True) for kind in get_args(DocumentKind))
        applied = Applied([*merges, *(event for written in documents for event in written.events)])
    else:
        # Forced, so that proposals are made again after the log that held them was deleted.
        applied = apply_journal(home, force=("agent_files", "dossiers"))
    events = list(applied.events)
    for cell, propose in ((ORGANIZER, propose_moves), (TUNER, propose_tuning)):
        events += act(home, propose(home), HANDLERS, dry_run=dry_run, all_of=cell)
    if not dry_run:
        refresh(home)
    return replace(applied, events=[event for event in events if event.status not in ("unchanged", "vetoed")])


def result_of(home: Home, applied: Applied) -> dict[str, Any]:
    """Summarize autonomous processing as the Python API and `--json` give it."""
    events = applied.events
    findings = [f"{e.action.summary}: {e.detail or e.status}" for e in events if e.status in ("refused", "failed")]
    with open_registry(home) as registry:
        if pairs := registry.value("SELECT count(*) FROM review_queue"):
            findings.append(f"To review: {count_of(pairs, 'pair')} of names. Run `mega-brain review`.")
    if waiting := sum(event.status == "waiting" for event in events):
        findings.append(f"To approve: {count_of(waiting, 'proposal')}. Run `mega-brain proposals`.")
    status = "failure" if any(event.status == "failed" for event in events) else "success"
    return {"status": status, "findings": findings, "actions": [event.as_row() for event in events]}
