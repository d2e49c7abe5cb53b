"""The parts of a run of capitalised words that have the shape of a name."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from mega_brain_dagster.detection.names.lexicon import name_parts
from mega_brain_dagster.detection.people.cues import Cues, word_lists
from mega_brain_dagster.detection.people.words import GIVEN_KINDS, Kind, Word, read_word

ENOUGH = 6
"""The points, from shape and context together, that make a name a person's."""

_LONGEST_NAME = 6
_MOST_CHARACTERS = 200
_TOKEN = re.compile(r"(?:[^ .]\.)+|[^ .]+\.?")
_ARTICLE_LIKE_PARTICLES = frozenset({"da", "das", "do", "dos", "de"})

_ALONE = {Kind.GIVEN: 7, Kind.FOREIGN_GIVEN: 4, Kind.AMBIGUOUS_GIVEN: 3, Kind.SURNAME: 5, Kind.WORD_SURNAME: 1}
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
}
_NO_NAMES = (Kind.WORD, Kind.WORD_GIVEN, Kind.THING)
_WORDS_TOO = (Kind.WORD_SURNAME, Kind.WORD_GIVEN)
_AFTER_HONORIFIC = 8
_INSIDE_A_TITLE = -2


class Shape(NamedTuple):
    """A possible name inside a run."""

    start: int
    end: int
    words: tuple[Word, ...]
    points: int


@lru_cache(1 << 17)
def shapes_in(run: str, cues: Cues) -> tuple[Shape, ...]:
    if len(run) > _MOST_CHARACTERS:
        return ()
    matches = list(_TOKEN.finditer(run))
    tokens, spans = [match[0] for match in matches], [match.span() for match in matches]
    words = (len(tokens) > 1 and run.isupper() and _shouted(tokens, cues)) or [
        read_word(token, cues) for token in tokens
    ]
    return tuple(
        Shape(spans[start][0], spans[end - 1][1], tuple(words[start:end]), points)
        for start, end in _stretches(words, cues)
        if (points := _points(words, start, end, cues)) is not None
    )


def _shouted(tokens: Sequence[str], cues: Cues) -> list[Word] | None:
    """A run in capitals is read as a name only when it starts with a given name and holds no ordinary word."""
    particles = name_parts().particles
    words = [read_word(token.lower() if token.lower() in particles else token.title(), cues) for token in tokens]
    plain = all(word.kind not in (Kind.WORD, Kind.WORD_GIVEN, Kind.OTHER) for word in words)
    return words if plain and words[0].kind is Kind.GIVEN and len(tokens[0]) > 2 and len(tokens[-1]) > 3 else None


def _stretches(words: Sequence[Word], cues: Cues) -> Iterator[tuple[int, int]]:
    at = 0
    while at < len(words):
        kind = words[at].kind
        titled = at > 0 and words[at - 1].kind is Kind.HONORIFIC and kind in (*_NO_NAMES, *_WORDS_TOO)
        if kind in _FIRST or titled or (kind in _WORDS_TOO and _may_open_name(words, at)):
            end = _end_of_name(words, at, cues)
            yield at, end
            at = end
        else:
            at += 1


def _may_open_name(words: Sequence[Word], at: int) -> bool:
    """Whether a word that is seldom a name is worth reading as one here: not in "Ask Ana Reis" or "Beta Release"."""
    following = words[at + 1].kind if at + 1 < len(words) else None
    if following in (Kind.UNKNOWN, Kind.SURNAME):
        return True
    return words[at].kind is Kind.WORD_SURNAME and following not in GIVEN_KINDS


def _end_of_name(words: Sequence[Word], start: int, cues: Cues) -> int:
    end = start + 1
    suffixes = name_parts().suffixes
    for at in range(start + 1, min(len(words), start + _LONGEST_NAME + 2)):
        word, previous = words[at], words[at - 1]
        if word.folded in suffixes and previous.kind is not Kind.PARTICLE:
            # A numeral after one word counts tiers and sequels.
            return at + 1 if at > start + 1 or word.kind is not Kind.OTHER else end
        if word.kind is Kind.PARTICLE or (word.folded in name_parts().particles and at + 1 < len(words)):
            continue
        if " ".join(other.folded for other in words[at : at + 2]) in word_lists().brands and at > start + 1:
            break
        if previous.folded in _ARTICLE_LIKE_PARTICLES:
            # "Ana da Acme" says where Ana works.
            fits = word.is_surname or word.kind is Kind.GIVEN or (word.kind is Kind.UNKNOWN and previous.folded == "de")
        elif word.kind in _NO_NAMES and not word.is_surname:
            closes = at == len(words) - 1 and (at == start + 1 or cues.word_last > 0)
            fits = closes and words[start].kind in (Kind.GIVEN, Kind.AMBIGUOUS_GIVEN)
        else:
            fits = word.kind in _FIRST or word.is_surname
        if not fits:
            break
        end = at + 1
    return end


def _points(words: Sequence[Word], start: int, end: int, cues: Cues) -> int | None:
    """What the shape alone says for `words[start:end]`. None when it names a thing."""
    lists, first, last = word_lists(), words[start], words[end - 1]
    previous = words[start - 1] if start else None
    if previous and previous.kind is Kind.HONORIFIC:
        return _AFTER_HONORIFIC
    if _names_a_thing(words, start, end):
        return None
    if end - start == 1:
        points = cues.unknown_alone if first.kind is Kind.UNKNOWN else _ALONE.get(first.kind, 0)
        if first.kind is not Kind.GIVEN and first.folded in lists.towns:
            points -= 2
    else:
        other = cues.word_last + 2 * last.is_surname if last.kind in _NO_NAMES else cues.unknown_last
        points = _FIRST.get(first.kind, 0) + _LAST.get(last.kind, other)
        if first.kind is Kind.UNKNOWN and last.kind is Kind.GIVEN and not last.is_surname:
            points += _INSIDE_A_TITLE
    if previous and previous.kind is not Kind.OTHER:
        points += max(0, cues.before.get(previous.folded, 0)) or _INSIDE_A_TITLE
    if end < len(words) and words[end].kind in _NO_NAMES:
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
    # "Ana Day" is a person, and "Ana Reis Day" is not.
    surnamed = end - start == 2 and words[start].kind is Kind.GIVEN and words[start + 1].is_surname
    following = words[start + 1 + surnamed : end + 2]
    return all(word.kind is not Kind.PARTICLE for word in words[end : end + 1]) and any(
        word.folded in lists.thing_nouns for word in following
    )
