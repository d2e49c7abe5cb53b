"""What the brain lacks: the ranking of what to collect next, and the sweep that writes tasks for what often fails.

Gaps are worked out on each call and stored nowhere, so erasing a question erases its gap.
"""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

from mega_brain_dagster.automation.repairs import create_task, task_ids_for, update_proposals
from mega_brain_dagster.core.database import Row
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.text import count_of
from mega_brain_dagster.detection.taxonomy import OTHER_THEME
from mega_brain_dagster.detection.vocabulary import Vocabulary, load_vocabulary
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
from mega_brain_dagster.memory.store import MEMORY_PREFIX, SUPERSEDED
from mega_brain_dagster.passages.facets import ROLE_FACETS, THEME_FACETS
from mega_brain_dagster.registry.database import NoRegistryError, Registry, open_registry
from mega_brain_dagster.registry.policy import Policy, SweepRules, load_policy
from mega_brain_dagster.registry.triggers import Figures, judge_entity, refuse_agent
from mega_brain_dagster.search.search import is_citation, knowledge_items
from mega_brain_dagster.tasks.definitions import changing_state, load_state, task_ids, task_path

# Each further gap of a kind counts for less, so that no kind fills the list.
_SAME_KIND_SHARE = 0.9
_NEAR_SHARE = 0.3
_SUBJECTS = """
    SELECT e.* EXCLUDE (reason), t.tier, coalesce(t.refusal, t.reason, e.reason) AS reason, t.needs, t.refusal,
        (SELECT list(DISTINCT facet) FROM quotes q WHERE q.entity_type = e.entity_type AND q.canonical = e.canonical)
            AS facets
    FROM entities e LEFT JOIN triggers t ON e.entity_type = t.entity_type AND e.canonical = t.subject
    WHERE e.entity_type IN ('role', 'theme') ORDER BY e.entity_type, e.canonical
"""


@dataclass(frozen=True, slots=True)
class Gap:
    """One thing worth collecting, with a score and what is missing."""

    kind: Literal["unanswered_question", "empty_facets", "near_threshold", "thin_theme"]
    subject: str
    score: float
    reason: str
    entity_type: str | None = None
    """Of the subject, unless that is a question."""


def find_gaps(registry: Registry, *, private: bool) -> list[Gap]:
    """Return the gaps, the most worthwhile first. Without `private`, questions to private sources are left out."""
    questions = [q for q in read_activity(registry.home, Question) if private or not q.private]
    vocabulary, rows = load_vocabulary(registry.home), registry.rows(_SUBJECTS)
    policy = load_policy(registry.home)
    roles = _wanted_roles(policy, vocabulary, [row for row in rows if row["entity_type"] == "role"])
    other = vocabulary.taxonomy.lookup(OTHER_THEME, "theme")
    themes = [row for row in rows if row["entity_type"] == "theme" and row["canonical"] != other]
    listed = [theme.slug for theme in vocabulary.taxonomy.themes.values() if theme.slug != other]
    gaps = [*_near(roles, policy), *_thin(themes, listed), *_empty(roles, ROLE_FACETS), *_empty(themes, THEME_FACETS)]
    seen: Counter[str] = Counter()
    ranked = []
    for gap in sorted([*_unanswered(questions), *gaps], key=_best_first):
        ranked.append(replace(gap, score=gap.score * _SAME_KIND_SHARE ** seen[gap.kind]))
        seen[gap.kind] += 1
    return [replace(gap, score=round(gap.score, 3)) for gap in sorted(ranked, key=_best_first)]


def _best_first(gap: Gap) -> tuple[float, str, str]:
    return -gap.score, gap.kind, gap.subject


def _wanted_roles(policy: Policy, vocabulary: Vocabulary, roles: Sequence[Row]) -> list[Row]:
    """Return the roles that could earn an agent: neither generic titles nor outside the configured domains."""
    enough = policy.config.agents.min_quotes

    def refusal(role: Row) -> str | None:
        generic = vocabulary.roles.describe(role["canonical"]).generic
        return refuse_agent(quotes=enough, generic=generic, domains=tuple(role["domains"] or ()), policy=policy)

    return [role for role in roles if not refusal(role)]


def _unanswered(questions: Sequence[Question]) -> Iterator[Gap]:
    for times in filter(None, (group.unanswered for group in question_groups(questions))):
        reason = f"Asked {count_of(len(times), 'time')} with no evidence, last on {times[-1].timestamp[:10]}."
        yield Gap("unanswered_question", times[-1].text, 1 + len(times) / 2, reason)


def _near(roles: Sequence[Row], policy: Policy) -> Iterator[Gap]:
    """Yield a gap for each role that is near an agent file, scored by how near."""
    for role in roles:
        if role["tier"] == "established" and not role["refusal"]:
            continue
        score, sources, quotes = role["weighted_score"], role["source_count"], role["quote_count"]
        counts = {level: role[f"{level}_count"] for level in ("direct", "inferred", "emergent")}
        needs = judge_entity(Figures.of("role", weighted_score=score, source_count=sources, **counts), policy).needs
        way = _share(float(score), needs["weighted_score"]) * _share(sources, needs["sources"])
        if way >= _NEAR_SHARE:
            quoted = (1 + _share(quotes, max(policy.config.agents.min_quotes - quotes, 0))) / 2
            # Of two that lack as much, the one that more sources speak of goes first.
            breadth = 1 - 0.5 / (1 + sources)
            yield Gap("near_threshold", role["canonical"], way * quoted * breadth, role["reason"], "role")


def _thin(themes: Sequence[Row], listed: Sequence[str]) -> Iterator[Gap]:
    """Yield a gap for each theme that is short of a dossier, or that no source speaks of."""
    for theme in themes:
        chunks = theme["mention_count"]
        if theme["tier"] != "established":
            share = _share(chunks, json.loads(theme["needs"] or "{}").get("chunks", 1))
            yield Gap("thin_theme", theme["canonical"], 0.5 + 0.4 * share, theme["reason"], "theme")
    for slug in sorted(set(listed) - {theme["canonical"] for theme in themes}):
        yield Gap("thin_theme", slug, 0.4, "No source speaks of it.", "theme")


def _empty(subjects: Sequence[Row], facets: Sequence[str]) -> Iterator[Gap]:
    """Yield a gap for each document that lacks sections, scored by how widely its subject is spoken of."""
    written = [row for row in subjects if row["tier"] == "established" and not row["refusal"]]
    widest = max((row["source_count"] for row in written), default=0) or 1
    wanted = [facet for facet in facets if facet != "general"]
    for row in written:
        if empty := [facet for facet in wanted if facet not in (row["facets"] or ())]:
            score = (1 + len(empty) / len(wanted)) * (1 + row["source_count"] / widest) / 4
            yield Gap("empty_facets", row["canonical"], score, f"No quote on: {', '.join(empty)}.", row["entity_type"])


def _share(has: float, needs: float) -> float:
    return has / (has + needs) if needs else 1.0


_PREFIX = "TIDY"
_GAP_PREFIX = "GAP"
_GAP_ID = re.compile(rf"{_GAP_PREFIX}-[0-9a-f]{{6}}(-\d+)?")


@dataclass(frozen=True, slots=True)
class Flag:
    """A subject that often fails when recalled, or a question that often finds no evidence."""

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
    """Return when the subject's latest task was completed, or "", and the id of its open or next task."""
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
