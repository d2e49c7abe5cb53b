"""What to collect next. It is worked out on each call and stored nowhere, so erasing a question erases its gap."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import median
from typing import Literal

from mega_brain_dagster.core.database import Row
from mega_brain_dagster.core.text import count_of
from mega_brain_dagster.detection.taxonomy import OTHER_THEME
from mega_brain_dagster.detection.vocabulary import Vocabulary, load_vocabulary
from mega_brain_dagster.memory.activity import Question, question_groups, read_activity
from mega_brain_dagster.passages.facets import ROLE_FACETS, THEME_FACETS
from mega_brain_dagster.registry.database import Registry
from mega_brain_dagster.registry.policy import Policy, load_policy
from mega_brain_dagster.registry.triggers import Figures, judge_entity, refuse_agent

# Each further gap of a kind counts for less, so that no kind fills the list.
_SAME_KIND_SHARE = 0.9
_ASKED_BONUS = 0.25
_THIN_SHARE = 0.2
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
    kind: Literal["unanswered_question", "empty_facets", "near_threshold", "thin_theme"]
    subject: str
    score: float
    reason: str
    entity_type: str | None = None
    """Of the subject, unless that is a question."""


def find_gaps(registry: Registry, *, private: bool) -> list[Gap]:
    """The gaps, the most worthwhile first. Without `private`, questions asked of private sources are left out."""
    questions = [q for q in read_activity(registry.home, Question) if private or not q.private]
    vocabulary, rows = load_vocabulary(registry.home), registry.rows(_SUBJECTS)
    policy = load_policy(registry.home)
    roles = _wanted_roles(policy, vocabulary, [row for row in rows if row["entity_type"] == "role"])
    other = vocabulary.taxonomy.lookup(OTHER_THEME, "theme")
    themes = [row for row in rows if row["entity_type"] == "theme" and row["canonical"] != other]
    listed = [theme.slug for theme in vocabulary.taxonomy.themes.values() if theme.slug != other]
    gaps = [*_near(roles, policy), *_thin(themes, listed), *_empty(roles, ROLE_FACETS), *_empty(themes, THEME_FACETS)]
    asked = Counter(subject for question in questions for subject in set(question.subjects))
    gaps = [replace(gap, score=gap.score * (1 + _ASKED_BONUS * min(asked[gap.subject], 4))) for gap in gaps]
    seen: Counter[str] = Counter()
    ranked = []
    for gap in sorted([*_unanswered(questions), *gaps], key=_best_first):
        ranked.append(replace(gap, score=gap.score * _SAME_KIND_SHARE ** seen[gap.kind]))
        seen[gap.kind] += 1
    return [replace(gap, score=round(gap.score, 3)) for gap in sorted(ranked, key=_best_first)]


def _best_first(gap: Gap) -> tuple[float, str, str]:
    return -gap.score, gap.kind, gap.subject


def _wanted_roles(policy: Policy, vocabulary: Vocabulary, roles: Sequence[Row]) -> list[Row]:
    """The roles that could earn an agent: neither generic titles nor outside the configured domains."""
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
    """The roles that are near an agent file, weighed by how near."""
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
    """Themes that are short of a dossier, far behind the others, or absent."""
    usual = median(theme["mention_count"] for theme in themes) if themes else 0
    for theme in themes:
        chunks = theme["mention_count"]
        if theme["tier"] != "established":
            share = _share(chunks, json.loads(theme["needs"] or "{}").get("chunks", 1))
            yield Gap("thin_theme", theme["canonical"], 0.5 + 0.4 * share, theme["reason"], "theme")
        elif chunks < _THIN_SHARE * usual:
            reason = f"{count_of(chunks, 'chunk')}, where the median theme has {usual:,.0f}."
            yield Gap("thin_theme", theme["canonical"], 0.5, reason, "theme")
    for slug in sorted(set(listed) - {theme["canonical"] for theme in themes}):
        yield Gap("thin_theme", slug, 0.4, "No source speaks of it.", "theme")


def _empty(subjects: Sequence[Row], facets: Sequence[str]) -> Iterator[Gap]:
    """Sections that a document lacks, weighed by how widely its subject is spoken of."""
    written = [row for row in subjects if row["tier"] == "established" and not row["refusal"]]
    widest = max((row["source_count"] for row in written), default=0) or 1
    wanted = [facet for facet in facets if facet != "general"]
    for row in written:
        if empty := [facet for facet in wanted if facet not in (row["facets"] or ())]:
            score = (1 + len(empty) / len(wanted)) * (1 + row["source_count"] / widest) / 4
            yield Gap("empty_facets", row["canonical"], score, f"No quote on: {', '.join(empty)}.", row["entity_type"])


def _share(has: float, needs: float) -> float:
    return has / (has + needs) if needs else 1.0
