"""Handing the reading and comparing tasks to the user's model: to an assistant that asks, or to the delegate."""

import shlex
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from multiprocessing.pool import ThreadPool
from pathlib import Path
from threading import Event

from mega_brain_dagster.automation.claims import claim_task, load_claims, note_refusal, release_task
from mega_brain_dagster.cells.gate import why_unable
from mega_brain_dagster.core.commands import CommandError, run_command
from mega_brain_dagster.core.errors import MegaBrainError, UsageError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.log import log_event
from mega_brain_dagster.core.runs import this_process
from mega_brain_dagster.core.settings import load_settings
from mega_brain_dagster.core.text import count_of
from mega_brain_dagster.evidence.listing import hash_inbox
from mega_brain_dagster.insights.comparisons import ComparingTask, is_comparison, open_comparisons, submit_comparison
from mega_brain_dagster.insights.store import reading_files
from mega_brain_dagster.insights.tasks import Outcome, ReadingTask, open_tasks, submit_reply
from mega_brain_dagster.pipeline import outdated_assets, refresh
from mega_brain_dagster.registry.database import facts_of

Task = ReadingTask | ComparingTask

_ASSISTANT_SECONDS = 20 * 60
_TRIES = 2
_PAUSE_SECONDS = 1
_MOST_FAILURES = 3
_IF_SLOW = "Raise distill.timeout_seconds, or lower distill.task_words, in config/settings.yaml."


@dataclass(frozen=True, slots=True)
class Plan:
    """What would go to the delegate."""

    command: tuple[str, ...] | None
    tasks: tuple[Task, ...]
    with_others: int
    """How many more are open, and were handed to someone else."""
    paths: tuple[str, ...]
    private: bool
    limit: int | None
    """For the tasks of both kinds together."""

    @property
    def readings(self) -> list[ReadingTask]:
        """Return the reading tasks, the most promising first."""
        return [task for task in self.tasks if isinstance(task, ReadingTask)]

    def counts(self) -> dict[str, int]:
        """Count the words, tasks and sources."""
        return {
            "words": sum(task.words for task in self.tasks),
            "tasks": len(self.tasks),
            "comparisons": len(self.tasks) - len(self.readings),
            "sources": len({task.source_id for task in self.readings}),
            "private_sources": len({task.source_id for task in self.readings if task.private}),
            "with_others": self.with_others,
        }

    def describe(self) -> str:
        """Say how many words go to which command, and what they are."""
        receiver = f"`{shlex.join(self.command)}`" if self.command else "the delegate, which is not set yet"
        counts, told = self.counts(), ["No task is open."]
        if self.tasks:
            told = [f"{count_of(counts['words'], 'word')} go to {receiver}, in {count_of(len(self.tasks), 'task')}."]
        if self.readings:
            private = f", {counts['private_sources']} of them private" if counts["private_sources"] else ""
            told.append(f"It reads {count_of(counts['sources'], 'source')}{private}.")
        if self.tasks and len(self.readings) != self.limit:
            told.append("It compares the shared insights on each subject where enough is new.")
        if self.with_others:
            told.append(f"Left out, since another reader is at work on them: {count_of(self.with_others, 'task')}.")
        return " ".join(told)


@dataclass(slots=True)
class Summary:
    """What the delegate got done."""

    read: int = 0
    compared: int = 0
    insights: int = 0
    questions: int = 0
    refused: int = 0
    """The insights and questions that failed the checks."""
    failures: list[str] = field(default_factory=list)
    """For each task that stays open after its tries, what it is about and the reason."""
    stopped: bool = False
    """Whether it gave up, since several tasks in a row had failed."""

    def describe(self) -> str:
        """Sum up what was stored, and what stays open."""
        told = f"Kept {count_of(self.insights, 'insight')} from {count_of(self.read, 'reading task')}"
        told += f" and {count_of(self.questions, 'question')} from {count_of(self.compared, 'comparison')}."
        failed = f" {count_of(len(self.failures), 'task')} failed; distil again to retry." if self.failures else ""
        return f"{told} The checks refused {self.refused:,}.{failed}"

    @property
    def fault(self) -> str | None:
        """Say why the work counts as failed: it was stopped, or tasks were tried and none was finished."""
        if not (self.stopped or (self.failures and not self.read + self.compared)):
            return None
        cause = f"Stopped after {_MOST_FAILURES} failed tasks in a row." if self.stopped else "No task was finished."
        return f"{cause} {self.failures[-1]}\nCheck `delegate` in config/settings.yaml. What was stored stays."


def next_task(home: Home, paths: Sequence[str] = (), *, private: bool = False, claim: bool = True) -> Task | None:
    """Claim the most promising open task for an assistant. Returns None if there is none, or others have them all.

    Comparing starts when all is read, and needs the insights in the registry. So the home is brought up to date
    after the last reading, and after the last comparison.
    """
    if claim:
        take_in_changes(home)
    task, any_open = _first_free(home, open_tasks(home, paths, private=private), claim)
    if any_open or not all(map(is_comparison, load_claims(home))):
        return task
    published = home.registry.stat().st_mtime_ns
    if claim and any(file.stat().st_mtime_ns > published for file in reading_files(home)):
        _bring_up_to_date(home)
    task, any_open = _first_free(home, open_comparisons(home, paths, private=private), claim)
    if claim and not any_open and _bring_up_to_date(home):
        return _first_free(home, _open_tasks(home, paths, private), claim)[0]
    return task


def inbox_has_changed(home: Home) -> bool:
    """Tell whether the published registry, from which the tasks are made, is older than the inbox."""
    return bool((facts := facts_of(home, home.registry)) and facts.inbox_state != hash_inbox(home).state)


def take_in_changes(home: Home) -> None:
    """Bring the home up to date if the inbox has changed, so that no model gets words that were since taken out."""
    if inbox_has_changed(home):
        refresh(home)


def _open_tasks(home: Home, paths: Sequence[str], private: bool) -> Iterator[Task]:
    yield from open_tasks(home, paths, private=private)
    yield from open_comparisons(home, paths, private=private)


def _first_free(home: Home, tasks: Iterable[Task], claim: bool) -> tuple[Task | None, bool]:
    """Claim the first task that nobody has, else the first whose reply was refused. Also tell whether any is open."""
    claims, passed = load_claims(home), []

    def take(task: Task) -> bool:
        return not claim or claim_task(home, task.id, _ASSISTANT_SECONDS)

    for task in tasks:
        if task.id not in claims and take(task):
            return task, True
        passed.append(task)
    offered = (task for task in passed if task.id in claims and claims[task.id].is_offered)
    return next(filter(take, offered), None), bool(passed)


def _bring_up_to_date(home: Home) -> bool:
    """Run the steps if the registry or a document is behind the store. Returns whether that was so."""
    if is_behind := bool(outdated_assets(home).keys() & {"insights", "report"}):
        refresh(home)
    return is_behind


def submit(home: Home, task_id: str, reply: str, *, model: str | None = None, dry_run: bool = False) -> Outcome:
    """Check the reply to a task of either kind, and store what is sound under the model's label."""
    label = " ".join((model or "").split()) or load_settings(home).distill.model or "assistant"
    store = submit_comparison if is_comparison(task_id) else submit_reply
    outcome = store(home, task_id, reply, model=label, dry_run=dry_run)
    if not dry_run:
        (release_task if outcome.finished else note_refusal)(home, task_id)
    return outcome


def delegate_command(home: Home) -> tuple[str, ...]:
    """Return the command that reads. Raises `UsageError` if none is set or its cell may not act."""
    from mega_brain_dagster.tasks.execution import HANDLERS

    if not (command := load_settings(home).delegate):
        raise UsageError(
            "Distilling needs a model. Set `delegate` in config/settings.yaml, or have your assistant "
            "work through `mega-brain distill --next` and `--submit`."
        )
    if fault := why_unable(home, "delegate", "run_delegate", HANDLERS):
        raise UsageError(fault)
    return command


def make_plan(home: Home, paths: Sequence[str] = (), *, private: bool = False, limit: int | None = None) -> Plan:
    """List the open tasks that nobody is working on, the reading tasks first. Nothing is written."""
    return _plan(home, _open_tasks(home, paths, private), paths, private, limit)


def _plan(home: Home, tasks: Iterable[Task], paths: Sequence[str], private: bool, limit: int | None) -> Plan:
    taken = {task for task, claim in load_claims(home).items() if not claim.is_offered}
    free: list[Task] = []
    with_others = 0
    for task in tasks:
        if len(free) == limit:
            break
        if task.id in taken:
            with_others += 1
        else:
            free.append(task)
    return Plan(load_settings(home).delegate, tuple(free), with_others, tuple(paths), private, limit)


def distill(home: Home, planned: Plan, *, tell: Callable[[str], None]) -> Summary:
    """Have the delegate do the plan's reading tasks, then the comparisons that are due, and renew the documents.

    The writer's lock is held only while the home is brought up to date.
    """
    delegation = _Delegation(home, tell)
    delegation.work_through(planned.readings)
    _bring_up_to_date(home)
    # With an empty plan, nobody was asked.
    if planned.tasks and not delegation.summary.stopped:
        left = planned.limit and planned.limit - len(planned.readings)
        due = open_comparisons(home, planned.paths, private=planned.private)
        delegation.work_through(_plan(home, due, planned.paths, planned.private, left).tasks)
        _bring_up_to_date(home)
    return delegation.summary


def distill_unasked(home: Home, *, tell: Callable[[str], None]) -> Summary | None:
    """Distil the shared sources that are not read yet, if the settings say so. Returns None if nothing was to do."""
    if load_settings(home).distill.unasked and (planned := make_plan(home)).readings:
        tell(planned.describe())
        return distill(home, planned, tell=tell)
    return None


class _Delegation:
    """One pass of the delegate over tasks, a few at a time. Each reply is stored as it comes."""

    def __init__(self, home: Home, tell: Callable[[str], None]) -> None:
        self.summary = Summary()
        self._home, self._tell = home, tell
        self._command, self._settings = delegate_command(home), load_settings(home).distill
        self._stop = Event()
        self._failures_in_a_row = 0

    def work_through(self, tasks: Sequence[Task]) -> None:
        """Run the tasks in their order, and count and tell what became of each."""
        # Its threads are daemons, so Ctrl+C does not wait for the model.
        with ThreadPool(self._settings.at_once) as pool:
            try:
                for done, (task, result) in enumerate(pool.imap_unordered(self._attempt, tasks), 1):
                    if result:
                        self._tell(f"[{done}/{len(tasks)}] {self._count(task, result)}")
            except BaseException:
                self._stop.set()
                raise

    def _attempt(self, task: Task) -> tuple[Task, Outcome | str | None]:
        """Return the task with its outcome, with why it failed, or with None if it was not tried."""
        seconds = _TRIES * (self._settings.timeout_seconds + 60)
        if self._stop.is_set() or not claim_task(self._home, task.id, seconds, this_process()):
            return task, None
        try:
            result = self._ask(task)
        finally:
            release_task(self._home, task.id)
        if result:
            self._failures_in_a_row = self._failures_in_a_row + 1 if isinstance(result, str) else 0
        if self._failures_in_a_row >= _MOST_FAILURES:
            self.summary.stopped = True
            self._stop.set()
        return task, result

    def _ask(self, task: Task) -> Outcome | str | None:
        """Send a task until a reply finishes it, or the tries are used up."""
        home, name, fault = self._home, f"The delegate {self._command[0]}", None
        model, hint = self._settings.model or Path(self._command[0]).name, ""
        for _ in range(_TRIES):
            if fault:
                time.sleep(_PAUSE_SECONDS)
            try:
                if self._stop.is_set() or not (prompt := self._prompt_now(task)):
                    break
                log_event(home, "task_sent", task_id=task.id, words=task.words, command=self._command[0])
                seconds, prompt = self._settings.timeout_seconds, prompt + hint
                reply = run_command(home, self._command, name=name, seconds=seconds, stdin=prompt, if_slow=_IF_SLOW)
                outcome = submit(home, task.id, reply, model=model)
            except CommandError as error:
                fault = str(error)
            except MegaBrainError as error:
                return str(error)
            else:
                if outcome.finished:
                    return outcome
                fault, hint = outcome.fault, f"\nAn earlier reply to this task was not enough. {outcome.fault}\n"
        return fault

    def _prompt_now(self, task: Task) -> str | None:
        """Return a task's prompt, unless the task was done meanwhile, or its text was excluded or made private."""
        tasks: Iterable[Task] = open_comparisons(self._home)
        if isinstance(task, ReadingTask):
            tasks = open_tasks(self._home, [task.source_id], private=task.private)
        return next((other.prompt for other in tasks if other.id == task.id), None)

    def _count(self, task: Task, result: Outcome | str) -> str:
        summary, comparing = self.summary, isinstance(task, ComparingTask)
        about = task.title if isinstance(task, ComparingTask) else task.path
        if isinstance(result, str):
            summary.failures.append(f"{about}: {result}")
            return f"{about} failed. {result}"
        if comparing:
            summary.compared, summary.questions = summary.compared + 1, summary.questions + result.kept
        else:
            summary.read, summary.insights = summary.read + 1, summary.insights + result.kept
        summary.refused += len(result.refused)
        kept = count_of(result.kept, "question" if comparing else "insight")
        return f"{about}: {kept} kept, {len(result.refused)} refused"
