"""Which of the model's tasks are being worked on, so that several assistants and delegates never take the same one."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace

from filelock import FileLock

from mega_brain_dagster.core.files import load_derived, save_derived
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.runs import is_alive

_MOST_REFUSALS = 3


@dataclass(frozen=True, slots=True)
class Claim:
    """A task that was handed out. It is forgotten when its time is up, or when its process is gone."""

    until: float
    """In seconds since 1970."""
    process: str | None = None
    """The process that waits for the delegate. An assistant has none."""
    refusals: int = 0
    is_offered: bool = False
    """Its reply was refused, so it may be handed out again once no other task is left."""


def load_claims(home: Home) -> dict[str, Claim]:
    """Return the claims that still hold, by the ids of their tasks."""
    claims = load_derived(
        home.evidence / "claims.json", lambda stored: {task: Claim(**claim) for task, claim in stored["claims"].items()}
    )
    return {
        task: claim
        for task, claim in (claims or {}).items()
        if claim.until > time.time() and (not claim.process or is_alive(claim.process))
    }


def claim_task(home: Home, task_id: str, seconds: float, process: str | None = None) -> bool:
    """Claim a task for this long. Returns False if someone else has it."""
    with _changing(home) as claims:
        if (earlier := claims.get(task_id)) and not earlier.is_offered:
            return False
        claims[task_id] = Claim(time.time() + seconds, process, earlier.refusals if earlier else 0)
        return True


def release_task(home: Home, task_id: str) -> None:
    """Drop the claim on a task, if there is one."""
    with _changing(home) as claims:
        claims.pop(task_id, None)


def note_refusal(home: Home, task_id: str) -> None:
    """Offer an assistant's task again. After a few refusals it rests until the claim ends, so that a loop stops."""
    with _changing(home) as claims:
        if (claim := claims.get(task_id)) and not claim.process:
            refusals = claim.refusals + 1
            claims[task_id] = replace(claim, refusals=refusals, is_offered=refusals < _MOST_REFUSALS)


@contextmanager
def _changing(home: Home) -> Iterator[dict[str, Claim]]:
    with FileLock(home.root / ".claims.lock"):
        yield (claims := load_claims(home))
        content = {"claims": {task: asdict(claim) for task, claim in claims.items()}}
        save_derived(home.evidence / "claims.json", content, durable=False)
