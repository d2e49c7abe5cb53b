"""The sweep: subjects that are often recalled and often fail those who recall them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from mega_brain_dagster.documents.markdown import code
from mega_brain_dagster.foundation.home import Home
from mega_brain_dagster.foundation.text import count_of
from mega_brain_dagster.memory.activity import Feedback, Recalled, read_activity
from mega_brain_dagster.search.search import is_citation, knowledge_items
from mega_brain_dagster.store.items import SUPERSEDED
from mega_brain_dagster.store.memory import MEMORY_PREFIX
from mega_brain_dagster.store.registry import NoRegistryError, open_registry
from mega_brain_dagster.tasks.definition import task_path
from mega_brain_dagster.tasks.hygiene.new_tasks import create_task, task_ids_for
from mega_brain_dagster.tasks.hygiene.repairs import update_proposals
from mega_brain_dagster.tasks.state import load_state

_PREFIX = "TIDY"
_FEWEST_RECALLS = 3
_FEWEST_FAILURES = 2


@dataclass(frozen=True, slots=True)
class Flag:
    subject: str
    """A citation, or a role or theme as in "theme pricing"."""
    recalls: int
    failed: int
    helped: int
    citations: tuple[str, ...]
    """Those that failed."""
    task_id: str | None
    """None where the cell may not create it."""


def sweep(home: Home, *, dry_run: bool = False) -> list[Flag]:
    """Flag the failing subjects, each with one open task. A task names citations, and holds no query or note."""
    flags = _flags(home)
    if not dry_run:
        flags = [flag if _open_repair(home, flag) else replace(flag, task_id=None) for flag in flags]
        update_proposals(home)
    return flags


def _flags(home: Home) -> list[Flag]:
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
        flag = _judge(home, subject, citations, recalls, feedback)
        # One bad quote says nothing of its theme, and one set of bad quotes needs one task.
        if flag and len(flag.citations) > 1:
            flags.append(flag)
    flags = list(_distinct(sorted(flags, key=_worst_first)))
    covered = {citation for flag in flags for citation in flag.citations}
    for citation in standing - covered:
        if flag := _judge(home, citation, {citation}, recalls, feedback):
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
    home: Home, subject: str, citations: set[str], recalls: Sequence[Recalled], feedback: Sequence[Feedback]
) -> Flag | None:
    """Flag one subject if it is due, counting only what came after its latest completed task."""
    resolved, task_id = task_ids_for(home, _PREFIX, subject)
    since = (load_state(home, resolved[-1]).timestamp or "") if resolved else ""
    times = sum(recall.timestamp > since and not citations.isdisjoint(recall.citations) for recall in recalls)
    verdicts = [record for record in feedback if record.timestamp > since and record.citation in citations]
    bad = [record for record in verdicts if not record.helped]
    failed, helped = _occasions(bad), _occasions([record for record in verdicts if record.helped])
    if times < _FEWEST_RECALLS or failed < max(_FEWEST_FAILURES, helped + 1):
        return None
    return Flag(subject, times, failed, helped, tuple(sorted({record.citation for record in bad})), task_id)


def _occasions(feedback: Sequence[Feedback]) -> int:
    """Count feedback on several citations at once as one verdict."""
    at: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for record in feedback:
        at[record.timestamp][record.citation] += 1
    return sum(max(citations.values()) for citations in at.values())


def _open_repair(home: Home, flag: Flag) -> bool:
    if not flag.task_id or task_path(home, flag.task_id).exists():
        return bool(flag.task_id)
    cited = (f"[{citation}]" if citation.startswith(MEMORY_PREFIX) else code(citation) for citation in flag.citations)
    body = [
        f"It was recalled {count_of(flag.recalls, 'time')}. Feedback says that it failed "
        f"{count_of(flag.failed, 'time')} and helped {count_of(flag.helped, 'time')}. These failed:",
        "\n".join(f"- {citation}" for citation in cited),
        "Replace what is out of date with `mega-brain supersede`, take out what is wrong with `mega-brain forget` or "
        "`mega-brain exclude`, or add a better source to the inbox.",
    ]
    front = {"title": f"Often recalled, often fails: {flag.subject}", "execution_type": "Manual"}
    return create_task(home, flag.task_id, front, "\n\n".join(body))
