"""What the words around a title say: whether it names a job at all, and whether the job is the topic."""

import re

from mega_brain_dagster.detection.roles.lexicon import Lexicon
from mega_brain_dagster.detection.roles.titles import Title
from mega_brain_dagster.detection.roles.views import Views
from mega_brain_dagster.detection.roles.vocabulary import Grammar

_ADDRESS = re.compile(r"://|[a-z]\.[a-z]{2}|^[(\[]?[/@#.]|[@=_`]|/[a-z]+-[a-z]|\]\(")
_TOKEN_REACH = 120
_CLOCK = re.compile(r"\d ?$")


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


def skip_determiners(grammar: Grammar, before: list[str]) -> int:
    """The place of the first word before a noun that is not its article, number or adjective."""
    place = 0
    while (word := before[place]) and (
        word in grammar.determiners or word in grammar.determiners_pt or word in grammar.adjectives or word.isdecimal()
    ):
        place += 1
    return place


def names_a_job(lexicon: Lexicon, views: Views, title: Title) -> bool:
    """False for software ("package manager"), a title that only modifies ("developer tools") and other senses."""
    grammar, head = lexicon.grammar, title.head
    if title.after[0] in grammar.modified_nouns and not head.plural and not head.portuguese:
        return False
    if title.fields:
        return head.role in grammar.heads or not head.ambiguous or _stands_as_noun(grammar, views, title)
    if head.role in grammar.bound_heads:
        return False
    if title.before[0] in grammar.software_kinds and head.role in grammar.heads:
        return False
    return not head.ambiguous or _stands_as_noun(grammar, views, title)


def _stands_as_noun(grammar: Grammar, views: Views, title: Title) -> bool:
    """An ambiguous word is a job where it is the head of its phrase: "our closer joins", not "a closer look"."""
    before, following = title.before, title.after[0]
    if title.head.spelling:
        return _stands_as_acronym(grammar, views, title)
    determined = skip_determiners(grammar, before)
    if title.head.portuguese:
        return bool(determined) or before[0] in grammar.function_words or (title.head.plural and not before[0])
    if title.head.plural or (before[0] in grammar.determiners_pt and before[0] not in ("a", "as", "no")):
        return True
    if is_strong(grammar, title):
        return True
    modified = title.seniority or title.qualified or title.fields
    if not modified and not any(word in grammar.determiners for word in before[:determined]):
        return False
    if views.text[title.end : title.end + 1] == "-":
        return False
    return not following or following in grammar.function_words or is_verb(grammar, following)


def _stands_as_acronym(grammar: Grammar, views: Views, title: Title) -> bool:
    """Not a time of day, and not a word in a line that is all capitals."""
    text, start, end = views.text, title.start, title.end
    if title.head.plural:
        return True
    if _CLOCK.search(text, max(0, start - 2), start):
        return False
    if (
        text[max(0, start - 8) : start].isupper()
        and text[end : end + 8].isupper()
        and all((*title.before[:1], *title.after[:1]))
    ):
        return False
    if title.seniority or title.qualified or title.fields or is_strong(grammar, title):
        return True
    neighbours = text[start - 1 : start] + text[end : end + 1]
    return (
        "/" in neighbours
        or title.before[0] in grammar.function_words
        or bool(skip_determiners(grammar, title.before) or is_verb(grammar, title.after[0]))
    )


def is_verb(grammar: Grammar, word: str) -> bool:
    """A guess from the ending, good enough for the word after a singular noun."""
    return word in grammar.verbs or (word.endswith(("s", "ed")) and not word.endswith(("ss", "ships", "ions", "sis")))
