"""What the words around a title say: whether it names a job at all, and whether the job is the topic."""

import re

from mega_brain_dagster.detection.roles.lexicon import Lexicon
from mega_brain_dagster.detection.roles.titles import Title
from mega_brain_dagster.detection.roles.views import Views
from mega_brain_dagster.detection.roles.vocabulary import Grammar
from mega_brain_dagster.language.guessing import guess_language, stopwords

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
    """Whether the span is part of a link, path, handle or identifier."""
    text = views.text
    if text[start - 1 : start] in " \n" and text[end : end + 1] in " ,\n":
        return False
    left = text[max(0, start - _TOKEN_REACH) : start].rpartition(" ")[2].rpartition("\n")[2]
    right = text[end : end + _TOKEN_REACH].partition(" ")[0].partition("\n")[0].partition("](")[0]
    return _ADDRESS.search(left + text[start:end] + right) is not None


def is_strong(grammar: Grammar, title: Title) -> bool:
    """Whether the role is what the sentence is about: "hire a closer", "our BDR team", "the SDR is responsible"."""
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


def is_job_slot(grammar: Grammar, views: Views, start: int, end: int) -> bool:
    """Whether only a job fits the span: "hire a welder", "work as a welder", "our welder starts"."""
    before = views.before(start)
    place = skip_determiners(grammar, before)
    if before[place] in grammar.hiring or f"{before[place + 1]} {before[place]}" in grammar.strong_before:
        return True
    if before[place] in ("as", "como"):
        return before[place + 1].startswith(("work", "job", "trabalh", "atu"))
    return before[0] in grammar.possessives and is_verb(grammar, views.after(end)[0])


def skip_determiners(grammar: Grammar, before: list[str]) -> int:
    """The place of the first word before a noun that is not its article, number or adjective."""
    place = 0
    while (word := before[place]) and (
        word in grammar.determiners or word in grammar.determiners_pt or word in grammar.adjectives or word.isdecimal()
    ):
        place += 1
    return place


def names_a_job(grammar: Grammar, views: Views, title: Title) -> bool:
    """False for software ("package manager"), a title that only modifies ("developer tools") and other senses."""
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
    """Everyday jobs are also surnames and brands. With a capital and no article, "Barber" is one of those."""
    if title.head.role not in lexicon.occupations or title.head.plural:
        return False
    written = views.text[title.start : title.end]
    return written.istitle() and " " not in written and not skip_determiners(lexicon.grammar, title.before)


def is_listed_with_roles(lexicon: Lexicon, views: Views, title: Title) -> bool:
    """Whether an ambiguous word stands in a list beside a plain title: "SDR, closer and manager"."""
    if title.after[0] and title.after[0] not in lexicon.grammar.function_words and views.text[title.end] != "/":
        return False
    left = _LISTED_BEFORE.search(views.folded, max(0, title.start - _LIST_REACH), title.start)
    right = _LISTED_AFTER.match(views.folded, title.end)
    neighbours = (lexicon.heads.get(match.group(1)) for match in (left, right) if match)
    return any(head and not (head.ambiguous or head.bound) for head in neighbours)


def _only_modifies(grammar: Grammar, views: Views, title: Title) -> bool:
    """True of "developer tools" and "founder-led", and not of "our CTO led the project" or "hire an SDR first"."""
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
    """A bare plural with an object is a verb, "coaches the team", unless it is one itself: "give coaches the tools"."""
    previous, following = title.before[0], title.after[0]
    has_object = following in ("the", "a", "an") or following in grammar.possessives
    if not has_object or title.fields or title.seniority or title.head.acronym:
        return False
    return previous in ("", "he", "she", "who") or previous.upper() in grammar.heads


def _is_opened(grammar: Grammar, title: Title) -> bool:
    """A Portuguese noun opens its phrase. After another noun the same word is an adjective: "comitê executivo"."""
    word = title.before[0]
    return not word or word in grammar.prepositions_pt or skip_determiners(grammar, title.before) > 0


def _stands_as_noun(grammar: Grammar, views: Views, title: Title) -> bool:
    """An ambiguous word is a job where it is the head of its phrase: "our closer joins", not "a closer look"."""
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
    """Not a time of day, and not a word in a line that is all capitals."""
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
    """Whether the acronym is also a word of the text around it, which capitals may stress: "só SE ele pedir"."""
    word = views.folded[title.start : title.end]
    if word not in stopwords("en") and word not in stopwords("pt"):
        return False
    around = views.text[max(0, title.start - _LANGUAGE_REACH) : title.end + _LANGUAGE_REACH]
    return word in stopwords(guess_language(around))


def is_verb(grammar: Grammar, word: str) -> bool:
    """A guess from the ending, good enough for the word after a singular noun."""
    return word in grammar.verbs or (word.endswith(("s", "ed")) and not word.endswith(("ss", "ships", "ions", "sis")))
