"""How one token of a name relates to another, and which tokens of a vocabulary are related at all."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from enum import IntEnum
from functools import lru_cache

from rapidfuzz.distance import OSA, LCSseq

from mega_brain_dagster.detection.names.lexicon import given_names, name_parts, nicknames, surnames

_DOUBLED = re.compile(r"(.)\1+")
_SHORTEST_WITH_TYPO = 4
_SHORTEST_WITH_TWO_TYPOS = 6
_LONGEST_TOKEN = 30


class Match(IntEnum):
    """From no relation to the closest."""

    NONE = 0
    LOOKALIKE = 1
    """Two established names a letter apart: Gabriel and Gabriela."""
    INITIAL = 2
    SHORT_FORM = 3
    TYPO = 4
    SPELLING = 5
    SAME = 6


@lru_cache(1 << 16)
def match_given(a: str, b: str) -> Match:
    """How two given or middle names relate."""
    if a == b:
        return Match.SAME
    short, long = sorted((a, b), key=len)
    if len(short) == 1:
        return Match.INITIAL if long.startswith(short) else Match.NONE
    spelled = _match_spelling(a, b, given_names())
    if spelled > Match.LOOKALIKE:
        return spelled
    if b in nicknames().get(a, ()) or short in _beginnings(long):
        return Match.SHORT_FORM
    return spelled


@lru_cache(1 << 16)
def match_surname(a: str, b: str) -> Match:
    """How two surnames relate. A surname has no short form, and an initial does not stand for one."""
    return Match.SAME if a == b else _match_spelling(a, b, surnames())


def related_tokens(vocabulary: Collection[str]) -> dict[str, set[str]]:
    """For each token, itself and all others that it may match. Time is linear in the size of the vocabulary."""
    related = {token: {token} for token in vocabulary}
    alike: defaultdict[str, list[str]] = defaultdict(list)
    for token in vocabulary:
        for other in (token[0], *_beginnings(token), *nicknames().get(token, ())):
            if other in related:
                related[token].add(other)
                related[other].add(token)
        for key in {token, _sound(token), *_with_a_letter_dropped(token)}:
            alike[key].append(token)
    for group in alike.values():
        if len(group) > 1:
            for token in group:
                related[token].update(group)
    return related


def _match_spelling(a: str, b: str, established: Collection[str]) -> Match:
    if min(len(a), len(b)) > 2 and _sound(a) == _sound(b):
        return Match.SPELLING
    longest = max(len(a), len(b))
    if not _SHORTEST_WITH_TYPO <= longest <= _LONGEST_TOKEN or LCSseq.distance(a, b, score_cutoff=1) > 1:
        return Match.NONE
    if longest < _SHORTEST_WITH_TWO_TYPOS and OSA.distance(a, b) > 1:
        return Match.NONE
    return Match.LOOKALIKE if a in established and b in established else Match.TYPO


@lru_cache(1 << 16)
def _sound(token: str) -> str:
    for old, new in name_parts().spellings:
        token = token.replace(old, new)
    return _DOUBLED.sub(lambda run: run[1], token)


def _beginnings(token: str) -> Iterator[str]:
    """The clipped forms of a name. One letter less is no clipping: it makes Daniel of Daniela."""
    return (token[:length] for length in range(2, min(len(token), _LONGEST_TOKEN) - 1))


def _with_a_letter_dropped(token: str) -> Iterator[str]:
    if _SHORTEST_WITH_TYPO <= len(token) <= _LONGEST_TOKEN:
        yield from (token[:at] + token[at + 1 :] for at in range(len(token)))
