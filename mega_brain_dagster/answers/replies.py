"""The `Answer` record, and the system's own replies about the user, its runs and itself."""

import platform
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, Literal

from mega_brain_dagster.answers.signals import Understanding
from mega_brain_dagster.core.code import PACKAGE
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.runs import RunStatus, request_cancel, run_status
from mega_brain_dagster.core.text import digest
from mega_brain_dagster.language import Language, language_data
from mega_brain_dagster.memory.store import load_profile, update_profile
from mega_brain_dagster.search.hits import Hit, Verdict, verdict_of
from mega_brain_dagster.search.results import Ranked
from mega_brain_dagster.user_memory import Wipe, wipe


@dataclass(frozen=True, slots=True)
class Answer:
    """The reply to one question, with its quotes and the route that it took."""

    text: str
    route: str
    status: Literal["answered", "no_evidence"] = "answered"
    hits: tuple[Hit, ...] = ()
    covered: tuple[str, ...] = ()
    """Without evidence, what the sources do cover."""
    closest: tuple[Hit, ...] = ()
    """Without evidence, the passages that come nearest."""
    resolved: Mapping[str, Any] = field(default_factory=dict)
    """What a question on knowledge was taken to ask."""
    signals: Mapping[str, Any] = field(default_factory=dict)
    """Those that hold."""
    confirmation: str | None = None
    """What must be passed back for a wipe to happen."""
    warning: str | None = None
    reply: str | None = None
    """The part of the text that is the system's own reply, and not from the sources."""
    ranked: Ranked | None = field(default=None, compare=False, repr=False)
    """For a question on knowledge, all that was found, so that more can be shown without a second search."""
    searched_for: str | None = None
    """The question as it was searched for, where its spelling was corrected."""
    filtered_out: bool = False
    """Whether the filters left nothing to search."""
    written: str | None = None
    """The part of the text that the user's model wrote, and code checked."""

    @property
    def verdict(self) -> Verdict:
        """Return how sure the answer is. The system's own replies are sure."""
        return verdict_of(self.hits) if self.hits else "sure" if self.status == "answered" else "no_evidence"

    def as_dict(self) -> dict[str, Any]:
        """Return the shape that the Python API, MCP and `--json` give."""
        return {
            **{"status": self.status, "answer": self.text, "quotes": [hit.as_dict() for hit in self.hits]},
            "closest": [hit.as_dict() for hit in self.closest],
            **{"covered": list(self.covered), "route": self.route, "signals": dict(self.signals)},
            **{"resolved": dict(self.resolved), "confirmation": self.confirmation, "warning": self.warning},
            **{"verdict": self.verdict, "searched_for": self.searched_for, "written": self.written},
        }


def reply(language: Language, key: str, **facts: object) -> str:
    """Return a sentence of `replies.yaml` in this language, with the facts filled in."""
    sentence: str = language_data("replies")[key][language]
    return sentence.format(**facts)


def listed(language: Language, items: Sequence[str]) -> str:
    """Join items as in "a, b and c"."""
    return f" {reply(language, 'and')} ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))


_FIELDS = {"name": "asks_name_recall", "age": "asks_age_recall", "address": "asks_address_preference_recall"}


def store_profile(home: Home, said: Understanding) -> Iterator[str]:
    """Save the name, age or form of address that the user declared, and yield a confirmation of each."""
    address = said.address and f" {reply(said.language, 'or')} ".join(filter(None, said.address))
    profile = update_profile(
        home, name=said.name or False, age=int(said.age) if said.age else False, address=address or False
    )
    for fact, given in (("name", said.name), ("age", said.age), ("address", address)):
        if given:
            yield f"{reply(said.language, 'noted')} {reply(said.language, fact, value=getattr(profile, fact))}"


def recall_profile(home: Home, said: Understanding, *, withheld: bool) -> Iterator[Answer]:
    """Yield an answer for each fact of the profile that was asked for. With `withheld`, refuse instead."""
    summary = "asks_owner_summary" in said.signals
    if not (asked := [fact for fact, signal in _FIELDS.items() if summary or signal in said.signals]):
        return
    if withheld:
        yield Answer(reply(said.language, "profile_withheld"), "profile", "no_evidence")
        return
    profile = load_profile(home)
    if not profile.address and not summary:
        profile = replace(profile, address=profile.name)
    known = {fact: value for fact in asked if (value := getattr(profile, fact)) is not None}
    yield from (Answer(reply(said.language, fact, value=value), "profile") for fact, value in known.items())
    unknown = ([] if known else ["profile"]) if summary else [fact for fact in asked if fact not in known]
    yield from (Answer(reply(said.language, f"no_{fact}"), "profile", "no_evidence") for fact in unknown)


def greeting(home: Home, language: Language) -> str:
    """Return a greeting with the user's name, if it is known."""
    profile = load_profile(home)
    name = (profile.address or "").partition(f" {reply(language, 'or')} ")[0] or profile.name
    return reply(language, "hello", name=f", {name}" if name else "")


def wipe_memory(home: Home, language: Language, confirmation: str | None) -> Answer:
    """Erase memory if `confirmation` is the code of an earlier answer, and else give that code.

    So no single call or sentence can erase it.
    """
    covered = wipe(home, dry_run=True)
    code = digest("wipe", str(home.root), repr(covered))[:8]
    if confirmation == code:
        return Answer(reply(language, "wiped", what=_contents(wipe(home), language)), "memory_wipe")
    return Answer(reply(language, "wipe", what=_contents(covered, language)), "memory_wipe", confirmation=code)


def _contents(covered: Wipe, language: Language) -> str:
    return reply(language, "wipe_covers", wipe=covered)


_POLL_SECONDS = 0.25


def cancel(home: Home, language: Language) -> str:
    """Ask the run that is under way to stop, and return the reply."""
    return reply(language, "cancelling" if request_cancel(home) else "nothing_to_cancel")


def when_free(home: Home, language: Language, on_wait: Callable[[str], None] | None) -> str:
    """Wait for the run to end, and return how it went. Without `on_wait`, only say how things stand."""
    if not (run := _under_way(home)):
        return reply(language, "free")
    if not on_wait:
        return f"{_progress(run, language)} {reply(language, 'cannot_wait')}"
    on_wait(f"{_progress(run, language)} {reply(language, 'waiting')}")
    while _under_way(home):
        time.sleep(_POLL_SECONDS)
    return f"{reply(language, 'free')} {_latest_run(home, language)}"


def about_system(home: Home, signals: frozenset[str], language: Language, *, private: bool) -> Iterator[str]:
    """Yield a reply for each signal that asks about the system, from its real runs, stages and paths."""
    now = datetime.now().astimezone()
    day = reply(language, "weekdays").split()[now.weekday()]
    tellers: dict[str, Callable[[], str]] = {
        "asks_status": lambda: _status(home, language, private),
        "asks_time": lambda: reply(language, "time", time=f"{now:%H:%M %Z}"),
        "asks_day": lambda: reply(language, "day", day=day),
        "asks_date": lambda: reply(language, "date", date=now.date().isoformat()),
        "asks_identity": lambda: reply(language, "identity"),
        "asks_wellbeing": lambda: f"{reply(language, 'wellbeing')} {_latest_run(home, language)}",
        "asks_hearing_check": lambda: reply(language, "hearing"),
        "asks_runtime_location": lambda: reply(language, "runtime", system=platform.system(), home=home.root),
        "asks_code_location": lambda: reply(language, "code", path=PACKAGE),
        "asks_workflow": lambda: _workflow(language),
        "asks_tools": lambda: "\n".join([reply(language, "tools"), *_cells(home)]),
        "asks_capabilities": lambda: reply(language, "capabilities"),
        "asks_creator_info": lambda: reply(language, "creator"),
        "claims_creator_identity": lambda: reply(language, "creator_claim"),
        "asks_architecture_info": lambda: "\n".join([_architecture(language), *_cells(home)]),
        "wants_code_inspection": lambda: reply(language, "inspection", path=PACKAGE),
        "wants_screen_inspection": lambda: reply(language, "screen"),
    }
    return (tell() for signal, tell in tellers.items() if signal in signals)


def _under_way(home: Home) -> RunStatus | None:
    run = run_status(home)
    return run if run and run.state == "running" else None


def _progress(run: RunStatus, language: Language) -> str:
    return reply(language, "running", stage=f"{run.stage} ({run.done}/{run.total})" if run.total else run.stage)


def _latest_run(home: Home, language: Language) -> str:
    if not (run := run_status(home)):
        return reply(language, "no_run")
    if run.state == "running":
        return _progress(run, language)
    return reply(language, f"run_{run.state}", when=run.finished_at or run.started_at)


def _status(home: Home, language: Language, private: bool) -> str:
    from mega_brain_dagster.registry.database import open_registry
    from mega_brain_dagster.registry.queries import overview

    if not home.registry.exists():
        return f"{_latest_run(home, language)} {reply(language, 'no_registry')}"
    with open_registry(home, private=private) as registry:
        held = overview(registry)
    holding = reply(language, "holding", sources=held.sources["indexed"], **held.entities)
    return f"{_latest_run(home, language)} {holding}"


def _workflow(language: Language) -> str:
    from mega_brain_dagster.pipeline import ASSET_INPUTS

    steps = (f"- {name}" + (f" ← {', '.join(inputs)}" if inputs else "") for name, inputs in ASSET_INPUTS.items())
    return "\n".join([reply(language, "workflow"), *steps])


def _architecture(language: Language) -> str:
    from mega_brain_dagster.pipeline import ASSET_INPUTS

    return reply(language, "architecture", stages=listed(language, list(ASSET_INPUTS)))


def _cells(home: Home) -> list[str]:
    from mega_brain_dagster.cells.contracts import autonomy_of, load_cells
    from mega_brain_dagster.registry.journal import in_force, read_journal

    standing = in_force(read_journal(home))
    cells = ((name, cell) for name, cell in load_cells(home).items() if cell.status != "planned")
    return [f"- {name} ({autonomy_of(name, cell, standing)}): {cell.name}" for name, cell in cells]
