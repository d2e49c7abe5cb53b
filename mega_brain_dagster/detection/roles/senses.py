"""Short forms in another sense than the job: SDR as the name of a method, "reps" as practice."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import dropwhile

from mega_brain_dagster.detection.roles.context import is_verb, skip_determiners
from mega_brain_dagster.detection.roles.lexicon import Lexicon
from mega_brain_dagster.detection.roles.spans import STRONG, RoleSpan
from mega_brain_dagster.detection.roles.views import Views, phrase_key
from mega_brain_dagster.detection.roles.vocabulary import Grammar
from mega_brain_dagster.language.stemming import stems

_NEAR = 300
_SPELLING_REACH = 90
_LONG_SOURCE = 1500
_USES_READ = 8
_LEAST_SPELLED = 2
_BESIDE = 40
_SPELLING_JOINTS = frozenset({"and", "e", "of", "de", "then"})
_ACTING = frozenset({"who", "that", "should", "must", "can", "need", "que", "deve", "devem"})
_DEFINITE = frozenset({"the", "o", "do", "ao", "pelo"})
_ARTICLES = _DEFINITE | {"a", "an", "each", "every", "our", "your", "their", "my", "um", "uma", "cada", "nosso", "seu"}
_REP, _SALES_REP = "REP", "SALES-REP"


def in_job_sense(lexicon: Lexicon, views: Views, words: str, found: list[RoleSpan]) -> list[RoleSpan]:
    """`found` with each acronym and "rep" as the job that this source means, if any. `words` is `views.words()`."""
    uses: defaultdict[str, list[RoleSpan]] = defaultdict(list)
    spelled_out: Counter[str] = Counter()
    reps = []
    for item in found:
        key = views.folded[item.start : item.end]
        if key in ("rep", "reps") and item.role == _REP:
            reps.append(item)
        elif (head := lexicon.heads.get(key)) and head.acronym:
            uses[head.acronym.lower()].append(item)
        else:
            spelled_out[item.role] += 1
    changes = _read_reps(lexicon.grammar, views, words, reps)
    for acronym, items in uses.items():
        if acronym not in lexicon.teams or items[0].role in spelled_out:
            continue
        if role := _spelled_role(lexicon, acronym, spelled_out):
            listed = lexicon.heads[acronym].role
            changes.update({item: item._replace(role=role) for item in items if item.role == listed})
        elif _has_other_sense(lexicon, views, words, items, found):
            changes.update(dict.fromkeys(items))
    return [kept for item in found if (kept := changes.get(item, item))] if changes else found


def _spelled_role(lexicon: Lexicon, acronym: str, spelled_out: Counter[str]) -> str | None:
    """The listed role with these initials that the source names most: SE on a page about support engineers."""
    for role, times in spelled_out.most_common():
        initials = "".join(word[:1] for word in role.lower().split("-"))
        if initials == acronym and times >= _LEAST_SPELLED and role in lexicon.roles:
            return role
    return None


def _has_other_sense(lexicon: Lexicon, views: Views, words: str, uses: list[RoleSpan], found: list[RoleSpan]) -> bool:
    """A source means one thing by an acronym. A long one must show that this is the job; a short one need not."""
    grammar, first = lexicon.grammar, uses[:_USES_READ]
    singular = [use for use in first if views.text[use.end - 1] != "s"]
    if any(_is_spelled_otherwise(lexicon, words, use) for use in singular):
        return True
    if len(singular) < len(first) or any(use.weight == STRONG for use in uses):
        return False
    domains = lexicon.roles[uses[0].role].domains
    jobs = sum(_is_near_work(grammar, words, use, domains) or _is_someone(grammar, views, use, found) for use in first)
    things = sum(_names_a_thing(grammar, views, use) for use in first)
    return things > jobs or (not jobs and len(words) > _LONG_SOURCE and _is_listed(grammar, domains))


def _is_someone(grammar: Grammar, views: Views, use: RoleSpan, found: list[RoleSpan]) -> bool:
    """Whether the acronym has an article and names no thing, or stands beside another role."""
    before, place = views.before(use.start), bisect_left(found, use.start, key=lambda item: item.start)
    neighbours = (item for item in found[max(0, place - 1) : place + 2] if item.role != use.role)
    has_article = not _ARTICLES.isdisjoint(before[: skip_determiners(grammar, before)])
    return (has_article and not _names_a_thing(grammar, views, use)) or any(
        max(item.start - use.end, use.start - item.end) <= _BESIDE for item in neighbours
    )


def _is_listed(grammar: Grammar, domains: Sequence[str]) -> bool:
    """Whether there are words for these domains. There are none for a domain that the user made up."""
    return all(domain in grammar.domain_words for domain in domains)


def _is_near_work(grammar: Grammar, words: str, use: RoleSpan, domains: Sequence[str]) -> bool:
    near = words[max(0, use.start - _NEAR) : use.end + _NEAR].split()
    return any(not grammar.domain_words.get(domain, frozenset()).isdisjoint(near) for domain in domains)


def _names_a_thing(grammar: Grammar, views: Views, use: RoleSpan) -> bool:
    before, after = views.before(use.start), views.after(use.end)
    return not (
        grammar.thing_before.isdisjoint((before[0], f"{before[1]} {before[0]}"))
        and grammar.thing_after.isdisjoint((after[0], f"{after[0]} {after[1]}"))
    )


def names_the_work(lexicon: Lexicon, acronym: str, spelling: list[str]) -> bool:
    """Whether these words are the work of the acronym's own role: "product management", "sales development roles"."""
    if not (head := lexicon.heads.get(acronym)):
        return False
    names = (phrase_key(name).split() for name in (head.role, *lexicon.roles[head.role].aliases))
    return any(stems(name[:2], "en") == stems(spelling[:2], "en") for name in names)


def _is_spelled_otherwise(lexicon: Lexicon, words: str, use: RoleSpan) -> bool:
    """Whether the words next to the acronym have its letters as their initials: "SDR: stop, doubt, rethink"."""
    grammar, acronym = lexicon.grammar, words[use.start + 1 : use.end + 1]
    after = words[use.end + 1 : use.end + _SPELLING_REACH]
    before = words[max(0, use.start - _SPELLING_REACH) : use.start + 1]
    spellings = (
        _set_off(grammar, after.split(), len(acronym), by_sign=after.startswith("  ")),
        _set_off(grammar, before.split()[::-1], len(acronym), by_sign=before.endswith("  "))[::-1],
    )
    # Two initials match too often by chance.
    return len(acronym) > 2 and any(
        "".join(word[0] for word in spelling) == acronym and not names_the_work(lexicon, acronym, spelling)
        for spelling in spellings
    )


def _set_off(grammar: Grammar, words: list[str], count: int, *, by_sign: bool) -> list[str]:
    """The first words, if a sign or a link such as "stands for" sets them off. Else the sentence just goes on."""
    rest = list(dropwhile(grammar.spelling_links.__contains__, words))
    first = [word for word in rest if word not in _SPELLING_JOINTS][:count]
    return first if (by_sign or len(rest) < len(words)) and grammar.function_words.isdisjoint(first) else []


def _read_reps(grammar: Grammar, views: Views, words: str, reps: list[RoleSpan]) -> dict[RoleSpan, RoleSpan | None]:
    """A bare "rep" is a salesperson amid talk of sales. Elsewhere it is a job only where it is plainly a person."""
    selling = {use for use in reps if _is_near_work(grammar, words, use, ("SALES",))}
    if 2 * len(selling) > len(reps):
        selling = set(reps)
    return {
        use: use._replace(role=_SALES_REP) if use in selling else use if _is_person(grammar, views, use) else None
        for use in reps
    }


def _is_person(grammar: Grammar, views: Views, use: RoleSpan) -> bool:
    previous, following = views.before(use.start)[0], views.after(use.end)[0]
    has_verb = following in _ACTING or (following not in grammar.function_words and is_verb(grammar, following))
    is_singular = views.folded[use.end - 1] != "s"
    is_definite = previous in grammar.possessives - {"my"} or (is_singular and previous in _DEFINITE)
    return has_verb or is_definite or use.weight == STRONG
