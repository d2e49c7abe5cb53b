"""The sweep: subjects that are often recalled and often fail, and questions that often find no evidence."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from mega_brain_dagster.automation.definition import task_ids, task_path
from mega_brain_dagster.automation.hygiene.new_tasks import create_task, task_ids_for
from mega_brain_dagster.automation.hygiene.repairs import update_proposals
from mega_brain_dagster.automation.state import changing_state, load_state
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.text import count_of
from mega_brain_dagster.documents.markdown import code
from mega_brain_dagster.memory.activity import (
    QUESTION_PREFIX,
    Feedback,
    Question,
    QuestionGroup,
    Recalled,
    question_groups,
    read_activity,
)
from mega_brain_dagster.registry.database import NoRegistryError, open_registry
from mega_brain_dagster.registry.items import SUPERSEDED
from mega_brain_dagster.registry.policy import SweepRules, load_policy
from mega_brain_dagster.registry.remembered import MEMORY_PREFIX
from mega_brain_dagster.search.search import is_citation, knowledge_items

_PREFIX = "TIDY"
_GAP_PREFIX = "GAP"
_GAP_ID = re.compile(rf"{_GAP_PREFIX}-[0-9a-f]{{6}}(-\d+)?")


@dataclass(frozen=True, slots=True)
class Flag:
    subject: str
    """A citation, a role or theme as in "theme pricing", or the id of a question."""
    recalls: int
    """How often it was recalled or asked."""
    failed: int
    helped: int
    citations: tuple[str, ...]
    """Those that failed."""
    task_id: str | None
    """None where the cell may not create it."""


def sweep(home: Home, *, dry_run: bool = False) -> list[Flag]:
    """Flag the failing subjects, each with one open task. A task names citations, and holds no query or note."""
    rules = load_policy(home).config.sweep
    groups = question_groups([question for question in read_activity(home, Question) if not question.private])
    found = [*_flags(home, rules), *_recurring(home, groups, rules)]
    flags = [flag if _open_task(home, flag, dry_run=dry_run) else replace(flag, task_id=None) for flag in found]
    if not dry_run:
        _close_gaps(home, groups)
        update_proposals(home)
    return flags


def _recurring(home: Home, groups: Sequence[QuestionGroup], rules: SweepRules) -> list[Flag]:
    flags = []
    for group in (group for group in groups if len(group.unanswered) >= rules.min_unanswered):
        since, task_id = _since_resolved(home, _GAP_PREFIX, group.id)
        if (times := sum(question.timestamp > since for question in group.unanswered)) >= rules.min_unanswered:
            flags.append(Flag(group.id, times, times, 0, (), task_id))
    return sorted(flags, key=_worst_first)


def _close_gaps(home: Home, groups: Sequence[QuestionGroup]) -> None:
    """Complete the tasks of the questions that were answered or erased."""
    wanted = {task_ids_for(home, _GAP_PREFIX, group.id)[1] for group in groups if group.unanswered}
    for task_id in task_ids(home):
        if _GAP_ID.fullmatch(task_id) and task_id not in wanted and load_state(home, task_id).outcome != "success":
            with changing_state(home, task_id) as state:
                state.requests.clear()
                state.end("success", "The question was answered, or erased.")


def _since_resolved(home: Home, prefix: str, subject: str) -> tuple[str, str]:
    """When the subject's latest task was completed, or "", and the id of its open or next one."""
    resolved, task_id = task_ids_for(home, prefix, subject)
    return (load_state(home, resolved[-1]).timestamp or "") if resolved else "", task_id


def _flags(home: Home, rules: SweepRules) -> list[Flag]:
    feedback = read_activity(home, Feedback)
    if all(record.helped for record in feedback):
        return []
    recalls = read_activity(home, Recalled)
    superseded = {item.id for item in knowledge_items(home, private=True) if item.status == SUPERSEDED}
    judged = {record.citation for record in feedback} - superseded
    standing = {citation for citation in judged if is_citation(home, citation, private=True)}
    feedback = [record for record in feedback if record.citation in standing]
    flags: list[Flag] = []
    cited = standing.union(*(recall.citations for recall in recalls))
    for subject, citations in _entities(home, cited).items():
        flag = _judge(home, rules, subject, citations, recalls, feedback)
        # One bad quote says nothing of its theme, and one set of bad quotes needs one task.
        if flag and len(flag.citations) > 1:
            flags.append(flag)
    flags = list(_distinct(sorted(flags, key=_worst_first)))
    covered = {citation for flag in flags for citation in flag.citations}
    for citation in standing - covered:
        if flag := _judge(home, rules, citation, {citation}, recalls, feedback):
            flags.append(flag)
    return sorted(flags, key=_worst_first)


def _worst_first(flag: Flag) -> tuple[int, int, str]:
    return flag.helped - flag.failed, -flag.recalls, flag.subject


def _distinct(flags: Sequence[Flag]) -> Iterator[Flag]:
    covered: set[str] = set()
    for flag in flags:
        if not covered.issuperset(flag.citations):
            covered.update(flag.citations)
            yield flag


def _entities(home: Home, citations: Collection[str]) -> dict[str, set[str]]:
    about = defaultdict(set)
    sql = """SELECT entity_type || ' ' || canonical AS subject, chunk_id FROM mentions
        WHERE entity_type IN ('role', 'theme') AND chunk_id IN (SELECT unnest(?::VARCHAR[]))"""
    with suppress(NoRegistryError), open_registry(home) as registry:
        for row in registry.rows(sql, [sorted(citations)]):
            about[row["subject"]].add(row["chunk_id"])
    return about


def _judge(
    home: Home,
    rules: SweepRules,
    subject: str,
    citations: set[str],
    recalls: Sequence[Recalled],
    feedback: Sequence[Feedback],
) -> Flag | None:
    """Flag one subject if it is due, counting only what came after its latest completed task."""
    since, task_id = _since_resolved(home, _PREFIX, subject)
    times = sum(recall.timestamp > since and not citations.isdisjoint(recall.citations) for recall in recalls)
    verdicts = [record for record in feedback if record.timestamp > since and record.citation in citations]
    bad = [record for record in verdicts if not record.helped]
    failed, helped = _occasions(bad), _occasions([record for record in verdicts if record.helped])
    if times < rules.min_recalls or failed < max(rules.min_failures, helped + 1):
        return None
    return Flag(subject, times, failed, helped, tuple(sorted({record.citation for record in bad})), task_id)


def _occasions(feedback: Sequence[Feedback]) -> int:
    """Count feedback on several citations at once as one verdict."""
    at: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for record in feedback:
        at[record.timestamp][record.citation] += 1
    return sum(max(citations.values()) for citations in at.values())


def _open_task(home: Home, flag: Flag, *, dry_run: bool) -> bool:
    if not flag.task_id or task_path(home, flag.task_id).exists():
        return bool(flag.task_id)
    title, body = _on_question(flag) if flag.subject.startswith(QUESTION_PREFIX) else _on_failures(flag)
    return create_task(home, flag.task_id, {"title": title, "execution_type": "Manual"}, body, dry_run=dry_run)


def _on_question(flag: Flag) -> tuple[str, str]:
    body = (
        f"It was asked {count_of(flag.recalls, 'time')}, with no evidence. Add a source that answers it to the inbox "
        "and run, or store the answer with `mega-brain remember`. Once `ask` answers it, the next sweep completes this."
    )
    return f"Often asked, never answered: [{flag.subject}]", body


def _on_failures(flag: Flag) -> tuple[str, str]:
    cited = (f"[{citation}]" if citation.startswith(MEMORY_PREFIX) else code(citation) for citation in flag.citations)
    body = [
        f"It was recalled {count_of(flag.recalls, 'time')}. Feedback says that it failed "
        f"{count_of(flag.failed, 'time')} and helped {count_of(flag.helped, 'time')}. These failed:",
        "\n".join(f"- {citation}" for citation in cited),
        "Replace what is out of date with `mega-brain supersede`, take out what is wrong with `mega-brain forget` or "
        "`mega-brain exclude`, or add a better source to the inbox.",
    ]
    return f"Often recalled, often fails: {flag.subject}", "\n\n".join(body)
