"""Roles that no listed title names: those inferred from their work, and emergent ones read from a sentence's frame."""

import re
from bisect import bisect_right
from dataclasses import dataclass, field
from functools import cache
from itertools import takewhile

from mega_brain_dagster.detection.role_context import EMERGENT, INFERRED, RoleSpan, is_verb, skip_determiners
from mega_brain_dagster.detection.role_titles import Lexicon, Title
from mega_brain_dagster.detection.role_vocabulary import (
    Grammar,
    Views,
    canonical_of,
    english_verb_forms,
    phrase_key,
    portuguese_verb_forms,
)

_SENTENCE_END = re.compile(r"[.!?\n]")
_MOST_MODIFIERS = 3
_SUBJECT_REACH = 3
_RANKS_IN_CHARGE = ("MANAGER", "SPECIALIST", "ANALYST")
_BEFORE_A_NOUN = frozenset({"the", "a", "an", "our", "their", "your", "my", "its", "o", "um", "uma", "do", "no"})
_VERB_PREFIXES = frozenset({"pre", "re", "co", "fine", "cold"})
_AND = frozenset({"and", "or", "e", "ou"})
_PRONOUNS = frozenset({"i", "we", "you", "he", "she", "they"})


@dataclass(slots=True)
class Work:
    """What can be done with one object, such as "leads"."""

    by_verb: dict[str, str] = field(default_factory=dict)
    """The role that each verb form implies."""
    duty_of: str | None = None
    """The role of whoever is in charge of it."""


def compile_activities(lexicon: Lexicon) -> dict[str, Work]:
    """Index the listed activities and duties by their object.

    Objects are far rarer than their verbs, so the scan looks for those.
    """

    @cache
    def forms(verbs: str, portuguese: bool) -> set[str]:
        inflect = portuguese_verb_forms if portuguese else english_verb_forms
        irregular = lexicon.grammar.irregular_verbs
        spelled = {form for verb in phrase_key(verbs).split() for form in (*inflect(verb), *irregular.get(verb, ()))}
        # Forms of "dar" are spelled like the prepositions "de", "do" and "da".
        return spelled - lexicon.grammar.connectors_pt if portuguese else spelled

    objects: dict[str, Work] = {}
    for role, entry in lexicon.roles.items():
        for portuguese, activities in ((False, entry.activities), (True, entry.activities_pt)):
            for activity in activities:
                verbs, _, things = activity.partition(" ")
                for thing in filter(None, map(phrase_key, things.split("/"))):
                    objects.setdefault(thing, Work()).by_verb.update(dict.fromkeys(forms(verbs, portuguese), role))
    for duty, role in _duties(lexicon).items():
        objects.setdefault(duty, Work()).duty_of = role
    return objects


def _duties(lexicon: Lexicon) -> dict[str, str]:
    """Return the role of whoever is in charge of each listed duty, or of a field such as "paid media".

    A field goes to the role that lists one of its spellings as a duty, else to its manager, specialist or analyst.
    One word, such as "content", has too many other senses to count unless it is listed.
    """
    listed = {phrase_key(duty): role for role, entry in lexicon.roles.items() for duty in entry.duties}
    by_field = {lexicon.field_names[duty]: role for duty, role in listed.items() if duty in lexicon.field_names}
    duties = {}
    for spelling, name in lexicon.field_names.items():
        titled = (lexicon.synonyms.get(lexicon.compose(rank, (name,))) for rank in _RANKS_IN_CHARGE)
        if " " in spelling and (role := by_field.get(name) or next(filter(None, titled), None)):
            duties[spelling] = role
    return duties | listed


def inferred(grammar: Grammar, views: Views, work: Work, start: int, end: int) -> RoleSpan | None:
    """Return the role implied by the activity or duty whose object is at `start:end`, or None."""
    before = views.before(start)
    place, role = _verb_before(grammar, work, before) or _duty_before(grammar, work, before) or (0, None)
    if not role:
        return _verb_after(views, work, start, end) if views.folded[end - 1] == "s" else None
    doers = before[place + 1 : place + 1 + _SUBJECT_REACH]
    if before[place + 1] in grammar.negations or not grammar.machines.isdisjoint(doers):
        return None
    first = start - sum(map(len, before[: place + 1])) - place - 1
    # "Best-selling" and "product-led" are adjectives.
    is_adjective = views.text[first - 1 : first] == "-" and before[place + 1] not in _VERB_PREFIXES
    return None if is_adjective or not _ends_phrase(grammar, views, end) else RoleSpan(first, end, role, INFERRED)


def without_named_doers(
    lexicon: Lexicon, views: Views, found: list[RoleSpan], titles: list[RoleSpan]
) -> list[RoleSpan]:
    """Drop the activities that only restate a title before them: "SDRs do outreach", but not "founders write copy"."""

    def is_named(item: RoleSpan) -> bool:
        place = bisect_right(titles, item.start, key=lambda title: title.end)
        if not place or _SENTENCE_END.search(views.text, titles[place - 1].end, item.start):
            return False
        doer = lexicon.roles.get(titles[place - 1].role)
        return doer is not None and (doer.generic or not set(doer.domains).isdisjoint(lexicon.roles[item.role].domains))

    return [item for item in found if not is_named(item)]


def _verb_before(grammar: Grammar, work: Work, before: list[str]) -> tuple[int, str] | None:
    """Find a verb that takes the object, across its articles and modifiers. Return its place and the role implied."""
    if work.by_verb.keys().isdisjoint(before):
        return None
    places = _reach(grammar, before)
    shared = [place + 1 for place in (places[-1], places[-1] + 1) if _joins_verbs(before, place)]
    for place in (*places, *shared):
        if role := work.by_verb.get(before[place]):
            is_direct = (
                not place
                or before[place - 1] not in ("on", "with", "to", "at")
                or before[place] in grammar.linked_verbs
            )
            if is_direct and _is_verb_here(grammar, before, place):
                return place, role
    return None


def _joins_verbs(before: list[str], place: int) -> bool:
    """Tell whether two verbs of one form share the object across the word at `place`: "qualify and route the leads"."""
    if not place or before[place] not in _AND:
        return False
    return all(before[place - 1].endswith(ending) == before[place + 1].endswith(ending) for ending in ("ing", "s"))


def _reach(grammar: Grammar, before: list[str]) -> range:
    """Return the places at which the object's verb may stand, past modifiers, articles, amounts and particles."""
    place = 0
    while place < _MOST_MODIFIERS and _may_modify(grammar, before[place]):
        place += 1
    place = _skip_amounts(grammar, before, place)
    while before[place] in grammar.particles:
        place += 1
    return range(place + 1)


def _skip_amounts(grammar: Grammar, before: list[str], place: int) -> int:
    """Return the first place from `place` on that holds no article, adjective or amount: past "most of our new"."""
    while before[place] in grammar.amounts or skip_determiners(grammar, [before[place], ""]):
        place += 1
    return place


def _may_modify(grammar: Grammar, word: str) -> bool:
    return bool(word) and word not in grammar.small_words


def _is_verb_here(grammar: Grammar, before: list[str], place: int) -> bool:
    """Tell whether a word is used as a verb.

    It is not in "the design systems", "more qualified leads" or "Acme's own marketing".
    """
    verb, previous = before[place : place + 2]
    if verb == "own" and (previous.endswith("'s") or previous in ("his", "her", "very")):
        return False
    if previous in _BEFORE_A_NOUN and not (previous == "do" and before[place + 2] in grammar.subjects):
        return False
    has_article = place > 0 and before[place - 1] in grammar.determiners
    has_subject = previous in grammar.subjects or before[place + 2] in _PRONOUNS
    return has_article or has_subject or not verb.endswith(("ed", "ten", "won"))


def _duty_before(grammar: Grammar, work: Work, before: list[str]) -> tuple[int, str] | None:
    """Find words such as "in charge of" or "handles" before the object. Return their place and the role implied."""
    if not work.duty_of or grammar.duty_openers.isdisjoint(before):
        return None
    for place in _reach(grammar, before):
        if f"{before[place + 1]} {before[place]}" in grammar.duty_verbs:
            return place + 1, work.duty_of
    for place in range(_skip_amounts(grammar, before, 0) + 1):
        if before[place] in grammar.duty_verbs and _is_duty_here(grammar, before, place):
            return place, work.duty_of
    return None


def _is_duty_here(grammar: Grammar, before: list[str], place: int) -> bool:
    verb, previous = before[place : place + 2]
    # "Runs the product" is said of its users, and "runs product" is not.
    if verb.startswith(("run", "ran", "own", "manag")) and not _BEFORE_A_NOUN.isdisjoint(before[:place]):
        return False
    # These need a subject, for "o custo do marketing" and "how does security work".
    if verb in ("do", "does") and previous not in grammar.subjects:
        return False
    return _is_verb_here(grammar, before, place)


def _verb_after(views: Views, work: Work, start: int, end: int) -> RoleSpan | None:
    """Read an activity whose verb follows its object: "the deals that she closed", "the deals were closed"."""
    after = views.after(end)
    if work.by_verb.keys().isdisjoint(after):
        return None
    place = int(after[0] in ("that", "which", "to", "will"))
    verb = after[place + 1]
    is_active = after[place].partition("'")[0] in _PRONOUNS
    is_passive = after[place] in ("are", "were", "be", "get") and verb.endswith(("ed", "en"))
    if (is_active or is_passive) and (role := work.by_verb.get(verb)):
        return RoleSpan(start, end + sum(map(len, after[: place + 2])) + place + 2, role, INFERRED)
    return None


def _ends_phrase(grammar: Grammar, views: Views, end: int) -> bool:
    """Tell whether the object ends its phrase, and does not just modify the next noun as in "write code samples"."""
    following = views.after(end)[0]
    if views.folded[end - 1] == "s" and not views.folded.endswith(("sales", "ss"), 0, end):
        return True
    return (
        not following
        or following in grammar.function_words
        or following in grammar.subjects
        or following in grammar.activity_ends
        or following.endswith(("ly", "mente", "self", "selves"))
        or skip_determiners(grammar, [following, ""]) > 0
    )


_SHORTEST_WORD = 5
_LONGEST_FRAME = 3
_LONGEST_FIELD = 2
_LINKS = frozenset({"de", "da", "do"})


def _content(lexicon: Lexicon, words: list[str], most: int) -> list[str]:
    """Return the leading words, at most `most`, that could be part of a role's name."""
    return list(
        takewhile(lambda word: len(word) > 1 and word.isalpha() and word not in lexicon.stopwords, words[:most])
    )


def shaped(lexicon: Lexicon, views: Views, title: Title) -> RoleSpan | None:
    """Read a rank with an unlisted field as an emergent role: "a Tokenomics Analyst", "our head of beekeeping"."""
    grammar, head = lexicon.grammar, title.head
    if title.after[0] == "de" or (
        title.after[0] == "of" and (head.role in grammar.of_heads or head.role == "DIRECTOR")
    ):
        return _with_complement(lexicon, views, title)
    if title.before[0] in lexicon.stopwords or head.portuguese or head.role in grammar.of_heads:
        return None
    return None if title.seniority or title.qualified else _with_modifiers(lexicon, views, title)


def _with_modifiers(lexicon: Lexicon, views: Views, title: Title) -> RoleSpan | None:
    grammar, role = lexicon.grammar, title.head.role
    words = _content(lexicon, title.before, _LONGEST_FIELD + 1)
    chief = role == "OFFICER" and "chief" in words[1:]
    words = words[: words.index("chief") + 1] if chief else words
    if not words or not (chief or len(words) <= _LONGEST_FIELD):
        return None
    start = title.start - sum(map(len, words)) - len(words)
    written, opener = views.text[start : title.end], title.before[len(words)]
    found = RoleSpan(start, title.end, "-".join([*reversed(words), role]).upper(), EMERGENT)
    if chief:
        return found
    if opener not in grammar.determiners or not lexicon.heads.keys().isdisjoint(words) or "-" in written:
        return None
    if words[0].endswith(grammar.adjective_endings) or words[0] in grammar.non_roles or title.head.ambiguous:
        return None
    # A capital on the modifier alone marks a company or product: "a Google engineer".
    plain = written.islower() and opener in grammar.openers and len(words) == 1
    return found if (written.istitle() or plain) and not title.head.bound else None


def _with_complement(lexicon: Lexicon, views: Views, title: Title) -> RoleSpan | None:
    grammar, link, role = lexicon.grammar, title.after[0], title.head.role
    words = _content(lexicon, title.after[1:], _LONGEST_FIELD + 1)
    start = title.end + len(link) + 2
    capitals = views.text[start : start + 1].isupper()
    if capitals:
        written = views.text[start : start + len(" ".join(words))].split()
        words = words[: len(list(takewhile(str.istitle, written)))]
    else:
        words = words[:1] if link == "de" else words[:1] + [w for w in words[1:2] if not is_verb(grammar, w)]
    if not words or len(words) > _LONGEST_FIELD or words[-1] in grammar.non_roles or words[0] in lexicon.heads:
        return None
    # With a capital on the complement alone, it is the employer: "the director of Acme".
    if capitals and not views.text[title.start].isupper():
        return None
    if title.head.bound and not capitals and not (role == "HEAD" and title.before[0] in grammar.openers):
        return None
    fields = tuple(map(str.upper, words))
    rank = canonical_of(lexicon.roles[role].title_pt or role)
    name = "-".join((rank, "DE", *fields)) if link == "de" else lexicon.compose(role, fields)
    return RoleSpan(title.start, start + len(" ".join(words)), name, EMERGENT, title.seniority)


def framed(lexicon: Lexicon, views: Views, cue: str, start: int, end: int) -> RoleSpan | None:
    """Read the X of "our X handles", "the X is responsible for" or "hire a X" as an emergent role, if a person."""
    grammar = lexicon.grammar
    if cue in grammar.opening_cues:
        after = views.after(end)
        praise = list(takewhile(grammar.adjectives.__contains__, after))
        words = _noun_phrase(lexicon, after[len(praise) :])
        start, sure = end + 1 + sum(map(len, praise)) + len(praise), _is_agent_noun(grammar, words)
    else:
        before = views.before(start)
        words = _noun_phrase(lexicon, before)[::-1]
        opener = next(word for word in before[len(words) :] if word not in grammar.adjectives)
        if opener not in grammar.possessives and opener not in grammar.articles:
            return None
        start -= sum(map(len, words)) + len(words)
        # "The X handles" is said of things as often as of people.
        sure = cue in grammar.duty_cues and (opener in grammar.possessives or "respons" in cue)
    return _named(lexicon, words, start, sure=sure)


def _noun_phrase(lexicon: Lexicon, words: list[str]) -> list[str]:
    if words[1] in _LINKS and _content(lexicon, [words[0], words[2]], 2) == [words[0], words[2]]:
        return words[:3]
    return _content(lexicon, words, _LONGEST_FRAME)


def _noun(words: list[str]) -> str:
    return words[-1] if _LINKS.isdisjoint(words) else words[0]


def _is_agent_noun(grammar: Grammar, words: list[str]) -> bool:
    return bool(words) and _noun(words).endswith(grammar.agent_endings)


def _named(lexicon: Lexicon, words: list[str], start: int, *, sure: bool) -> RoleSpan | None:
    """Make an emergent role of a noun phrase.

    Unless the frame is `sure` of a person, the noun must be a listed word for one.
    """
    grammar, phrase = lexicon.grammar, " ".join(words)
    if len(phrase) < _SHORTEST_WORD or phrase in lexicon.field_names:
        return None
    written = _noun(words)
    noun = written if written.endswith(("ss", "us", "is")) else written.removesuffix("s")
    if noun in grammar.non_roles or written in grammar.non_roles or noun in lexicon.field_names:
        return None
    if noun not in grammar.person_nouns and (not sure or noun.endswith(grammar.abstract_endings)):
        return None
    name = "-".join(noun if word == written else word for word in words).upper()
    return RoleSpan(start, start + len(phrase), name, EMERGENT)
