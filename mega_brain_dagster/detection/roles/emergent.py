"""Roles that no list holds, from the shape of a title or from what a sentence says of someone."""

from itertools import takewhile

from mega_brain_dagster.detection.roles.context import is_verb
from mega_brain_dagster.detection.roles.lexicon import Lexicon
from mega_brain_dagster.detection.roles.spans import EMERGENT, RoleSpan
from mega_brain_dagster.detection.roles.titles import Title
from mega_brain_dagster.detection.roles.views import Views, canonical_of
from mega_brain_dagster.detection.roles.vocabulary import Grammar

_SHORTEST_WORD = 5
_LONGEST_FRAME = 3
_LONGEST_FIELD = 2
_LINKS = frozenset({"de", "da", "do"})


def _content(lexicon: Lexicon, words: list[str], most: int) -> list[str]:
    """The leading words that could be part of a name."""
    return list(
        takewhile(lambda word: len(word) > 1 and word.isalpha() and word not in lexicon.stopwords, words[:most])
    )


def shaped(lexicon: Lexicon, views: Views, title: Title) -> RoleSpan | None:
    """A rank with a field that is not listed: "a Tokenomics Analyst", "our head of beekeeping"."""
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
    """The X of "our X handles", "the X is responsible for" or "hire a X", if it can be a person."""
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
    """Where the frame alone is not `sure` of a person, the noun must be a listed word for one."""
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
