"""Whether a title means the job, and how strongly: judged by the words around it, and by the rest of its source."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import dropwhile
from typing import NamedTuple

from mega_brain_dagster.detection.role_titles import Lexicon, Title
from mega_brain_dagster.detection.role_vocabulary import Grammar, Views, phrase_key
from mega_brain_dagster.language import guess_language, stopwords
from mega_brain_dagster.language.terms import stems

STRONG, DIRECT, INFERRED, EMERGENT = 2.0, 1.0, 0.7, 0.5


class RoleSpan(NamedTuple):
    """A role at a span of the whole source, with the weight of the mention."""

    start: int
    end: int
    role: str
    weight: float
    seniority: str | None = None


def without_overlaps(found: list[RoleSpan]) -> list[RoleSpan]:
    """Sort spans into text order and drop overlaps. The earliest wins, then the longest, then the heaviest."""
    kept: list[RoleSpan] = []
    for item in sorted(found, key=lambda item: (item.start, -item.end, -item.weight)):
        if not kept or kept[-1].end <= item.start:
            kept.append(item)
    return kept


def fill_gaps(found: list[RoleSpan], others: list[RoleSpan]) -> list[RoleSpan]:
    """Add to `found`, which is in text order with no overlap, those of `others` that fit in its gaps."""
    if not others:
        return found
    ends = [item.end for item in found]
    places = ((bisect_right(ends, item.start), item) for item in others)
    fitting = [item for place, item in places if place == len(found) or item.end <= found[place].start]
    return sorted(found + without_overlaps(fitting))


_ADDRESS = re.compile(r"://|[a-z]\.[a-z]{2}|^[(\[]?[/@#.]|[@=_`]|/[a-z]+-[a-z]|\]\(")
_JOINER = r"(?:,? (?:and|or|e|ou|vs) |, |/)"
_LISTED_BEFORE = re.compile(rf"\b([a-z]+){_JOINER}$")
_LISTED_AFTER = re.compile(rf"{_JOINER}([a-z]+)")
_LIST_REACH = 28
_TOKEN_REACH = 120
_CLOCK = re.compile(r"(?:\d|\b(?:[Aa]t|by|until) (?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)) ?$")
_CLOCK_REACH = 14
_LANGUAGE_REACH = 100
_SINGULAR_ARTICLES = frozenset({"a", "an", "the", "o", "um", "uma", "do", "da", "ao", "pelo", "pela", "cada", "seu"})


def in_address(views: Views, start: int, end: int) -> bool:
    """Tell whether a span is part of a link, path, handle or identifier."""
    text = views.text
    if text[start - 1 : start] in " \n" and text[end : end + 1] in " ,\n":
        return False
    left = text[max(0, start - _TOKEN_REACH) : start].rpartition(" ")[2].rpartition("\n")[2]
    right = text[end : end + _TOKEN_REACH].partition(" ")[0].partition("\n")[0].partition("](")[0]
    return _ADDRESS.search(left + text[start:end] + right) is not None


def is_strong(grammar: Grammar, title: Title) -> bool:
    """Tell whether the role is the sentence's topic: "hire a closer", "our BDR team", "the SDR is responsible"."""
    before, after = title.before, title.after
    if after[0] in grammar.strong_after or f"{after[0]} {after[1]}" in grammar.strong_after:
        return True
    place = skip_determiners(grammar, before)
    word = before[place]
    return (
        word in grammar.hiring
        or f"{before[place + 1]} {word}" in grammar.strong_before
        or f"{before[1]} {before[0]}" in grammar.strong_before
    )


def is_employed(grammar: Grammar, views: Views, use: RoleSpan) -> bool:
    """Tell whether a mention is strong for a reason that fits only people. Code, too, "is responsible for" things."""
    said_of_things = views.after(use.end)[1].startswith("respons") and not views.text[use.start].isupper()
    return use.weight == STRONG and (not said_of_things or _is_hired(grammar, views.before(use.start)))


def _is_hired(grammar: Grammar, before: list[str]) -> bool:
    """Tell whether the words before a title are those of hiring or of a post: "hire a", "the role of"."""
    place = skip_determiners(grammar, before)
    return before[place] in grammar.hiring or f"{before[place + 1]} {before[place]}" in grammar.strong_before


def is_job_slot(grammar: Grammar, views: Views, start: int, end: int) -> bool:
    """Tell whether only a job fits a span: "hire a welder", "work as a welder", "our welder starts"."""
    before = views.before(start)
    place = skip_determiners(grammar, before)
    if _is_hired(grammar, before):
        return True
    if before[place] in ("as", "como"):
        return before[place + 1].startswith(("work", "job", "trabalh", "atu"))
    return before[0] in grammar.possessives and is_verb(grammar, views.after(end)[0])


def skip_determiners(grammar: Grammar, before: list[str]) -> int:
    """Return the place of the first word before a noun that is not its article, number or adjective."""
    place = 0
    while (word := before[place]) and (
        word in grammar.determiners or word in grammar.determiners_pt or word in grammar.adjectives or word.isdecimal()
    ):
        place += 1
    return place


def names_a_job(grammar: Grammar, views: Views, title: Title) -> bool:
    """Tell whether a title means a job. It does not in "package manager", "developer tools" or "a closer look"."""
    head = title.head
    if not head.portuguese and (
        _acts_as_verb(grammar, title) if head.plural else _only_modifies(grammar, views, title)
    ):
        return False
    if title.fields:
        return (
            not (head.bound and head.portuguese)
            or title.before[0] in grammar.function_words
            or _is_opened(grammar, title)
        )
    if head.bound or (title.before[0] in grammar.software_kinds and head.role in grammar.software_heads):
        return False
    if not head.ambiguous:
        return True
    if head.acronym:
        return _stands_as_acronym(grammar, views, title)
    if head.portuguese:
        return _is_opened(grammar, title) or (head.plural and title.before[0] in ("e", "ou"))
    return _stands_as_noun(grammar, views, title)


def is_proper_name(lexicon: Lexicon, views: Views, title: Title) -> bool:
    """Tell whether an everyday job is a surname or brand here, as "Barber" is with a capital and no article."""
    if title.head.role not in lexicon.occupations or title.head.plural:
        return False
    written = views.text[title.start : title.end]
    return written.istitle() and " " not in written and not skip_determiners(lexicon.grammar, title.before)


def is_listed_with_roles(lexicon: Lexicon, views: Views, title: Title) -> bool:
    """Tell whether an ambiguous word stands in a list beside a plain title: "SDR, closer and manager"."""
    if title.after[0] and title.after[0] not in lexicon.grammar.function_words and views.text[title.end] != "/":
        return False
    left = _LISTED_BEFORE.search(views.folded, max(0, title.start - _LIST_REACH), title.start)
    right = _LISTED_AFTER.match(views.folded, title.end)
    neighbours = (lexicon.heads.get(match.group(1)) for match in (left, right) if match)
    return any(head and not (head.ambiguous or head.bound) for head in neighbours)


def _only_modifies(grammar: Grammar, views: Views, title: Title) -> bool:
    """Tell whether a title only modifies the next word: "developer tools", "founder-led", but not "our CTO led it"."""
    word, following = title.after[:2]
    if word not in grammar.modified_nouns:
        return False
    if views.text[title.end] == "-":
        return True
    if word in grammar.adjectives:
        ends_phrase = not following or following in grammar.function_words or is_verb(grammar, following)
        return not (ends_phrase and skip_determiners(grammar, title.before))
    return not (is_verb(grammar, word) and following in grammar.determiners)


def _acts_as_verb(grammar: Grammar, title: Title) -> bool:
    """Tell whether a bare plural is a verb with an object: "coaches the team", but not "give coaches the tools"."""
    previous, following = title.before[0], title.after[0]
    has_object = following in ("the", "a", "an") or following in grammar.possessives
    if not has_object or title.fields or title.seniority or title.head.acronym:
        return False
    return previous in ("", "he", "she", "who") or previous.upper() in grammar.heads


def _is_opened(grammar: Grammar, title: Title) -> bool:
    """Tell whether a Portuguese title opens its phrase. After another noun it is an adjective: "comitê executivo"."""
    word = title.before[0]
    return not word or word in grammar.prepositions_pt or skip_determiners(grammar, title.before) > 0


def _stands_as_noun(grammar: Grammar, views: Views, title: Title) -> bool:
    """Tell whether an ambiguous word is the head of its phrase: "our closer joins", but not "a closer look"."""
    before, following = title.before, title.after[0]
    if title.head.plural or before[0] in grammar.prepositions_pt:
        return True
    if before[0] in grammar.determiners_pt and before[0] not in ("a", "as", "no"):
        return True
    if views.text[title.end : title.end + 1] == "-":
        return False
    if is_strong(grammar, title):
        return True
    if not before[0] and views.text[title.start].isupper():
        acts = following in grammar.duty_cues or following in grammar.action_cues
        return acts or following in ("is", "e", *grammar.job_terms) or views.text.startswith(":", title.end)
    is_ours = before[0] in grammar.possessives and views.text[title.start].islower()
    if following in grammar.job_terms or (is_ours and following and views.text[title.end + 1].isupper()):
        return True
    determined = not grammar.determiners.isdisjoint(before[: skip_determiners(grammar, before)])
    determined = determined or (before[0] == "of" and before[1] in ("kind", "sort", "type"))
    if not (determined or title.seniority or title.qualified):
        return False
    # After a verb, what follows may be a second object: "pays the closer a commission".
    receives = following in grammar.determiners or following.isdecimal()
    verb = before[skip_determiners(grammar, before)]
    if receives and (verb in grammar.base_verbs or is_verb(grammar, verb)):
        return True
    return not following or following in grammar.function_words or is_verb(grammar, following)


def _stands_as_acronym(grammar: Grammar, views: Views, title: Title) -> bool:
    """Tell whether an ambiguous acronym is used as a noun, and is no time of day or word in a line of capitals."""
    text, start, end = views.text, title.start, title.end
    previous, following = title.before[0], title.after[0]
    if title.head.plural:
        return True
    if _CLOCK.search(text, max(0, start - _CLOCK_REACH), start):
        return False
    around = text[start - len(previous) - bool(previous) : start] + text[end : end + len(following) + bool(following)]
    if around.isupper() and "/" not in around:
        return False
    if title.seniority or title.qualified or "/" in (text[start - 1 : start], text[end : end + 1]):
        return True
    if _is_small_word(views, title):
        return previous in _SINGULAR_ARTICLES or previous in grammar.possessives or is_strong(grammar, title)
    opened = previous in grammar.function_words or skip_determiners(grammar, title.before) > 0
    return opened or is_verb(grammar, following) or following in grammar.function_words or is_strong(grammar, title)


def _is_small_word(views: Views, title: Title) -> bool:
    """Tell whether an acronym is also a stop word of its text, which capitals may stress: "só SE ele pedir"."""
    word = views.folded[title.start : title.end]
    if word not in stopwords("en") and word not in stopwords("pt"):
        return False
    around = views.text[max(0, title.start - _LANGUAGE_REACH) : title.end + _LANGUAGE_REACH]
    return word in stopwords(guess_language(around))


def is_verb(grammar: Grammar, word: str) -> bool:
    """Guess from its ending whether a word is a verb. That is good enough for the word after a singular noun."""
    return word in grammar.verbs or (word.endswith(("s", "ed")) and not word.endswith(("ss", "ships", "ions", "sis")))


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
    """Give each acronym, "rep" and word such as "setter" the job that this source means by it, or drop it.

    `words` is `views.words()`.
    """
    uses: defaultdict[str, list[RoleSpan]] = defaultdict(list)
    spelled_out: Counter[str] = Counter()
    reps = []
    borrowed: defaultdict[str, list[RoleSpan]] = defaultdict(list)
    for item in found:
        key = views.folded[item.start : item.end]
        if key in ("rep", "reps") and item.role == _REP:
            reps.append(item)
        elif (head := lexicon.heads.get(key)) and head.acronym:
            uses[head.acronym.lower()].append(item)
        elif head and head.ambiguous and key.removesuffix("s") in lexicon.grammar.seldom_jobs:
            borrowed[item.role].append(item)
        else:
            spelled_out[item.role] += 1
    changes = _read_reps(lexicon.grammar, views, words, reps)
    for name, items in borrowed.items():
        if name not in spelled_out and _is_far_from_work(lexicon, views, words, items):
            changes.update(dict.fromkeys(items))
    for acronym, items in uses.items():
        if acronym not in lexicon.teams or items[0].role in spelled_out:
            continue
        if role := _spelled_role(lexicon, acronym, spelled_out):
            listed = lexicon.heads[acronym].role
            changes.update({item: item._replace(role=role) for item in items if item.role == listed})
        elif _has_other_sense(lexicon, views, words, items, found):
            changes.update(dict.fromkeys(items))
    return [kept for item in found if (kept := changes.get(item, item))] if changes else found


def _is_far_from_work(lexicon: Lexicon, views: Views, words: str, uses: list[RoleSpan]) -> bool:
    """Tell whether a long source uses a word such as "setter" with no sign of the job: no hiring, no talk of its work.

    No list can name every other sense of a word, so this holds where none of the listed ones appears.
    """
    grammar, role = lexicon.grammar, lexicon.roles[lexicon.heads[views.folded[uses[0].start : uses[0].end]].role]
    if len(words) <= _LONG_SOURCE or not _is_listed(grammar, role.domains):
        return False
    near_work = sum(_is_near_work(grammar, words, use, role.domains) for use in uses[:_USES_READ])
    return 4 * near_work <= len(uses[:_USES_READ]) and not any(is_employed(grammar, views, use) for use in uses)


def _spelled_role(lexicon: Lexicon, acronym: str, spelled_out: Counter[str]) -> str | None:
    """Return the listed role with these initials that the source names most: for SE, a page's support engineers."""
    for role, times in spelled_out.most_common():
        initials = "".join(word[:1] for word in role.lower().split("-"))
        if initials == acronym and times >= _LEAST_SPELLED and role in lexicon.roles:
            return role
    return None


def _has_other_sense(lexicon: Lexicon, views: Views, words: str, uses: list[RoleSpan], found: list[RoleSpan]) -> bool:
    """Tell whether the source means no job by an acronym.

    A long source must show that it does; a short one need not.
    """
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
    """Tell whether an acronym has an article and names no thing, or stands beside another role."""
    before, place = views.before(use.start), bisect_left(found, use.start, key=lambda item: item.start)
    neighbours = (item for item in found[max(0, place - 1) : place + 2] if item.role != use.role)
    has_article = not _ARTICLES.isdisjoint(before[: skip_determiners(grammar, before)])
    return (has_article and not _names_a_thing(grammar, views, use)) or any(
        max(item.start - use.end, use.start - item.end) <= _BESIDE for item in neighbours
    )


def _is_listed(grammar: Grammar, domains: Sequence[str]) -> bool:
    """Tell whether the grammar lists words for these domains. It has none for a domain that the user made up."""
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
    """Tell whether an acronym's spelling is the work of its own role: "product management" for PM."""
    if not (head := lexicon.heads.get(acronym)):
        return False
    names = (phrase_key(name).split() for name in (head.role, *lexicon.roles[head.role].aliases))
    return any(stems(name[:2], "en") == stems(spelling[:2], "en") for name in names)


def _is_spelled_otherwise(lexicon: Lexicon, words: str, use: RoleSpan) -> bool:
    """Tell whether the words beside an acronym spell it out as something else: "SDR: stop, doubt, rethink"."""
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
    """Return the first `count` words, if a sign or a link such as "stands for" sets them off. Else return none."""
    rest = list(dropwhile(grammar.spelling_links.__contains__, words))
    first = [word for word in rest if word not in _SPELLING_JOINTS][:count]
    return first if (by_sign or len(rest) < len(words)) and grammar.function_words.isdisjoint(first) else []


def _read_reps(grammar: Grammar, views: Views, words: str, reps: list[RoleSpan]) -> dict[RoleSpan, RoleSpan | None]:
    """Map each bare "rep" to a sales rep amid talk of sales. Elsewhere it stays only where it is plainly a person."""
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
