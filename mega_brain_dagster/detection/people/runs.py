"""Runs of capitalised words, and the parts of each that have the shape of a name."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from mega_brain_dagster.detection.names.lexicon import name_parts
from mega_brain_dagster.detection.people.language import Language, word_lists
from mega_brain_dagster.detection.people.words import GIVEN_KINDS, Kind, Word, read_word

ENOUGH = 6
"""The points, from shape and context together, that make a name a person's."""

_CAPITALS = "A-ZÀ-ÖØ-ÞĆČĐİŁŐŘŚŞŠŹŻŽ"
_LONGEST_RUN = 12
_LONGEST_NAME = 6
_LONGEST_WORD = 40
_TOKEN = re.compile(r"(?:[^ .]\.)+|[^ .]+\.?")
_ARTICLE_LIKE_PARTICLES = frozenset({"da", "das", "do", "dos", "de"})

_ALONE = {Kind.GIVEN: 6, Kind.FOREIGN_GIVEN: 4, Kind.AMBIGUOUS_GIVEN: 3, Kind.SURNAME: 5, Kind.WORD_SURNAME: 1}
_FIRST = {
    Kind.GIVEN: 5,
    Kind.FOREIGN_GIVEN: 3,
    Kind.AMBIGUOUS_GIVEN: 3,
    Kind.SURNAME: 2,
    Kind.INITIAL: 1,
    Kind.UNKNOWN: 1,
}
_LAST = {
    Kind.GIVEN: 4,
    Kind.FOREIGN_GIVEN: 4,
    Kind.AMBIGUOUS_GIVEN: 3,
    Kind.SURNAME: 5,
    Kind.WORD_SURNAME: 3,
    Kind.INITIAL: 1,
    Kind.THING: 2,
    Kind.WORD: 0,
}
_AFTER_HONORIFIC = 8
_INSIDE_A_TITLE = -2


class Shape(NamedTuple):
    """A possible name inside a run."""

    start: int
    end: int
    words: tuple[Word, ...]
    points: int


@cache
def run_pattern() -> re.Pattern[str]:
    """Matches a whole run as its one group. It starts with a set of characters, which `re` scans for quickly."""
    parts = name_parts()
    dotted = "|".join(
        f"(?<=\\b{title.capitalize()})" for title in ("mr", "mrs", "ms", "dr", "dra", "sr", "sra", "prof", "st", "jr")
    )
    particles = "|".join(sorted(parts.particles - {"e"}))
    letters = rf"\w{{0,{_LONGEST_WORD}}}+"
    tail = rf"{letters}(?:-{letters}(?<!-)|['’](?![st]\b)(?=[{_CAPITALS}]){letters}){{0,2}}+(?:\.(?:(?<=\b[A-HJ-Z]\.)|{dotted.replace(')', '[.])')}))?+"
    joint = rf"(?: (?:(?:{particles}) ){{0,2}}(?:[ae]l-|d['’])?|(?<=\.))"
    return re.compile(rf"([{_CAPITALS}](?<!\w.){tail}(?:{joint}[{_CAPITALS}]{tail}){{0,{_LONGEST_RUN}}}+)")


@lru_cache(1 << 17)
def shapes_in(run: str, language: Language) -> tuple[Shape, ...]:
    tokens = _TOKEN.findall(run)
    words = [read_word(token, language) for token in tokens]
    if run.isupper() and len(tokens) > 1:
        words = _shouted(tokens, language) or words
    places = list(_stretches(words))
    if not places:
        return ()
    spans = [match.span() for match in _TOKEN.finditer(run)]
    return tuple(
        Shape(spans[start][0], spans[end - 1][1], tuple(words[start:end]), points)
        for start, end in places
        if (points := _points(words, start, end, language)) is not None
    )


def _shouted(tokens: Sequence[str], language: Language) -> list[Word] | None:
    """A run in capitals is read as a name only when it starts with a given name and holds no ordinary word."""
    particles = name_parts().particles
    words = [read_word(token.lower() if token.lower() in particles else token.title(), language) for token in tokens]
    plain = all(word.kind not in (Kind.WORD, Kind.OTHER) for word in words)
    return words if plain and words[0].kind is Kind.GIVEN and len(tokens[0]) > 2 and len(tokens[-1]) > 3 else None


def _stretches(words: Sequence[Word]) -> Iterator[tuple[int, int]]:
    at = 0
    while at < len(words):
        kind = words[at].kind
        titled = at > 0 and words[at - 1].kind is Kind.HONORIFIC and kind in (Kind.WORD, Kind.THING)
        if kind in _FIRST or titled or (kind is Kind.WORD_SURNAME and not _opens_name(words, at + 1)):
            end = _end_of_name(words, at)
            yield at, end
            at = end
        else:
            at += 1


def _opens_name(words: Sequence[Word], at: int) -> bool:
    return at < len(words) and words[at].kind in GIVEN_KINDS


def _end_of_name(words: Sequence[Word], start: int) -> int:
    end = start + 1
    suffixes = name_parts().suffixes
    for at in range(start + 1, min(len(words), start + _LONGEST_NAME + 2)):
        word, previous = words[at], words[at - 1]
        if word.folded in suffixes and previous.kind is not Kind.PARTICLE:
            return at + 1
        if word.kind is Kind.PARTICLE or (word.folded in name_parts().particles and at + 1 < len(words)):
            continue
        if previous.folded in _ARTICLE_LIKE_PARTICLES:
            # "Ana da Acme" says where Ana works.
            fits = word.is_surname or word.kind is Kind.GIVEN or (word.kind is Kind.UNKNOWN and previous.folded == "de")
        elif word.kind is Kind.WORD:
            fits = at == start + 1 == len(words) - 1 and previous.kind in (Kind.GIVEN, Kind.AMBIGUOUS_GIVEN)
        else:
            fits = word.kind in _FIRST or word.is_surname
        if not fits:
            break
        end = at + 1
    return end


def _points(words: Sequence[Word], start: int, end: int, language: Language) -> int | None:
    """What the shape alone says for `words[start:end]`. None when it names a thing."""
    lists, first, last = word_lists(), words[start], words[end - 1]
    previous = words[start - 1] if start else None
    if previous and previous.kind is Kind.HONORIFIC:
        return _AFTER_HONORIFIC
    if _names_a_thing(words, start, end):
        return None
    if end - start == 1:
        points = language.unknown_alone if first.kind is Kind.UNKNOWN else _ALONE.get(first.kind, 0)
        if first.kind is not Kind.GIVEN and first.folded in lists.towns:
            points -= 2
    else:
        points = _FIRST.get(first.kind, 0) + _LAST.get(last.kind, language.unknown_last)
    if previous and previous.kind is not Kind.OTHER:
        points += max(0, language.before.get(previous.folded, 0)) or _INSIDE_A_TITLE
    if end < len(words) and words[end].kind in (Kind.WORD, Kind.THING):
        points += _INSIDE_A_TITLE
    return points


def _names_a_thing(words: Sequence[Word], start: int, end: int) -> bool:
    lists = word_lists()
    if all(word.kind is Kind.INITIAL for word in words[start:end]):
        return True
    if any(word.folded in lists.thing_prefixes for word in words[max(0, start - 2) : start]):
        return True
    if end - start > 1:
        name = " ".join(word.folded for word in words[start:end])
        if name in lists.brands or name in lists.places or name in lists.towns:
            return True
        if words[start].folded in lists.thing_prefixes:
            return True
    following = words[start + 1 : end + 2]
    return all(word.kind is not Kind.PARTICLE for word in words[end : end + 1]) and any(
        word.folded in lists.thing_nouns for word in following
    )
