"""Jobs: the titles that share one agent file, such as the head, VP and director of sales.

Roles and their triggers stay apart. Only the file is shared, and the quotes that it needs are counted together.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from functools import lru_cache

from mega_brain_dagster.core.text import slugify
from mega_brain_dagster.registry.database import Registry
from mega_brain_dagster.registry.policy import AgentRules

_LEADER = re.compile(r"(?:head|[se]?vp)-of-(.+)|(.+)-(?:director|lead)")


@lru_cache(maxsize=8192)
def job_key(role: str, rules: AgentRules) -> str:
    """Return a name that is the same for all titles of one job."""
    key = _as_head(role, rules.own_job)
    return _listed(rules).get(key, key)


def join_titles(mentions: Mapping[str, int], established: Collection[str], rules: AgentRules) -> dict[str, list[str]]:
    """Group roles, given with their mentions, by job. Each group is under the title that names its file.

    That is the commonest of its established titles. A job without one has no file, so its titles stay alone.
    """
    titles = defaultdict(list)
    for role in sorted(mentions, key=lambda role: (role not in established, -mentions[role], role)):
        titles[job_key(role, rules)].append(role)
    joined = {roles[0]: roles for roles in titles.values() if roles[0] in established}
    return joined | {role: [role] for roles in titles.values() if roles[0] not in joined for role in roles}


def job_of(registry: Registry, role: str) -> str:
    """Return the role whose agent file holds this one's quotes: itself, unless it shares a file."""
    return str(registry.value("SELECT job FROM jobs WHERE role = ?", [role]) or role)


def _as_head(role: str, own_job: Collection[str]) -> str:
    """Return a title as a slug. The leader of a function is its head, whatever the rank."""
    leader = _LEADER.fullmatch(key := slugify(role))
    return f"head-of-{leader[1] or leader[2]}" if leader and key not in map(slugify, own_job) else key


@lru_cache(maxsize=4)
def _listed(rules: AgentRules) -> dict[str, str]:
    """Map each title under `same_job` to the first of its list."""
    lists = ([_as_head(title, rules.own_job) for title in titles] for titles in rules.same_job)
    return {key: keys[0] for keys in lists for key in keys}
