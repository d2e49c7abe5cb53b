"""From a head in the text to the mention around it."""

from mega_brain_dagster.detection.roles import emergent
from mega_brain_dagster.detection.roles.context import (
    in_address,
    is_listed_with_roles,
    is_proper_name,
    is_strong,
    names_a_job,
)
from mega_brain_dagster.detection.roles.lexicon import Head, Lexicon
from mega_brain_dagster.detection.roles.scanning import Hits
from mega_brain_dagster.detection.roles.spans import DIRECT, EMERGENT, STRONG, RoleSpan
from mega_brain_dagster.detection.roles.titles import coordinated, is_informal_rank, read_title, role_of
from mega_brain_dagster.detection.roles.views import Views


def titles(lexicon: Lexicon, views: Views, hits: Hits) -> list[RoleSpan]:
    """The mentions around the heads, in text order. A later head takes over a title that it extends."""
    found: list[RoleSpan] = []
    for end, (head, start) in hits.heads.items():
        if (found and end <= found[-1].end and not _is_better(found[-1], start, end)) or hits.excludes(end, head.role):
            continue
        contested = head.role in hits.contested and (head.ambiguous or head.acronym)
        for item in read(lexicon, views, head, start, end):
            if not hits.excludes(end, item.role) and (item.weight == STRONG or not contested):
                while found and found[-1].end > item.start:
                    found.pop()
                found.append(item)
    return found


def _is_better(earlier: RoleSpan, start: int, end: int) -> bool:
    """A listed phrase beats the grammar's reading of the same words: "gerente de loja"."""
    return end == earlier.end and start <= earlier.start


def read(lexicon: Lexicon, views: Views, head: Head, start: int, end: int) -> list[RoleSpan]:
    """The mention around one head, if it is one, with any that is coordinated with it."""
    if in_address(views, start, end):
        return []
    grammar, title = lexicon.grammar, read_title(lexicon, views, head, start, end)
    is_job = names_a_job(grammar, views, title) or (head.ambiguous and is_listed_with_roles(lexicon, views, title))
    open_rank = not title.fields and head.role in grammar.heads and (is_job or head.bound)
    if open_rank and (shape := emergent.shaped(lexicon, views, title)):
        return [shape]
    if not is_job or is_proper_name(lexicon, views, title):
        return []
    role = role_of(lexicon, title)
    seniority = None if title.seniority == "chief" and head.role == "OFFICER" else title.seniority
    if lexicon.is_team(title.fields) and lexicon.compose(head.role, title.fields[-1:]) not in lexicon.synonyms:
        seniority = head.role.lower()
    weight = STRONG if is_strong(grammar, title) else DIRECT
    # "Database guy" is no title that anyone holds.
    loose = role not in lexicon.roles and is_informal_rank(lexicon, head)
    found = RoleSpan(title.start, title.end, role, EMERGENT if loose else weight, seniority)
    if head.plural and title.fields and head.role in grammar.heads:
        others = (
            RoleSpan(first, last, other, found.weight) for other, first, last in coordinated(lexicon, views, title)
        )
        return sorted([found, *others])
    return [found]
