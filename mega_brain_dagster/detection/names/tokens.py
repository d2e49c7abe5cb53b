"""How one token of a name relates to another, and which tokens of a vocabulary are related at all."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from enum import IntEnum
from functools import lru_cache
from itertools import combinations

from rapidfuzz.distance import OSA

from mega_brain_dagster.detection.names.lexicon import given_names, name_parts, nicknames, surnames

_DOUBLED = re.compile(r"(.)\1+")
_SHORTEST_WITH_TYPO = 4
_SHORTEST_WITH_TWO_TYPOS = 6
_SHORTEST_CUT_SURNAME = 6
_LONGEST_TOKEN = 30
_CACHED = 1 << 18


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


@lru_cache(_CACHED)
def match_given(a: str, b: str) -> Match:
    """How two given or middle names relate."""
    match = _match(a, b, given_names())
    if match <= Match.LOOKALIKE and (b in nicknames().get(a, ()) or a in _clippings(b) or b in _clippings(a)):
        return Match.SHORT_FORM
    return match


@lru_cache(_CACHED)
def match_surname(a: str, b: str) -> Match:
    """How two surnames relate. The only short form of a surname is a long one cut off."""
    match = _match(a, b, surnames())
    short, long = sorted((a, b), key=len)
    if not match and len(short) >= _SHORTEST_CUT_SURNAME and long.startswith(short) and short in _clippings(long):
        return Match.SHORT_FORM
    return match


@lru_cache(_CACHED)
def sound(token: str) -> str:
    """Equal for tokens that are the same or differ only in spelling."""
    if len(token) <= 2:
        return f"={token}"
    for old, new in name_parts().spellings:
        token = token.replace(old, new)
    return _DOUBLED.sub(lambda run: run[1], token)


def related_tokens(vocabulary: Collection[str]) -> dict[str, set[str]]:
    """For each token, itself and all others that it may match, found through shared keys."""
    related = {token: {token} for token in vocabulary}
    by_sound: defaultdict[str, list[str]] = defaultdict(list)
    by_letters: defaultdict[str, list[str]] = defaultdict(list)
    for token in vocabulary:
        for other in related.keys() & (token[0], *_clippings(token), *nicknames().get(token, ())):
            related[token].add(other)
            related[other].add(token)
        by_sound[sound(token)].append(token)
        for key in _letter_keys(token):
            by_letters[key].append(token)
    for group in by_sound.values():
        for token in group:
            related[token].update(group)
    for group in by_letters.values():
        for a, b in combinations(group, 2):
            if _few_edits(a, b):
                related[a].add(b)
                related[b].add(a)
    return related


def _match(a: str, b: str, established: Collection[str]) -> Match:
    if a == b:
        return Match.SAME
    if len(a) == 1 or len(b) == 1:
        return Match.INITIAL if a[0] == b[0] else Match.NONE
    if sound(a) == sound(b):
        return Match.SPELLING
    if not _few_edits(a, b) or _letter_keys(a).isdisjoint(_letter_keys(b)):
        return Match.NONE
    return Match.LOOKALIKE if a in established and b in established else Match.TYPO


def _few_edits(a: str, b: str) -> bool:
    edits = OSA.distance(a, b, score_cutoff=2)
    return edits == 1 or (edits == 2 and max(len(a), len(b)) >= _SHORTEST_WITH_TWO_TYPOS)


def _letter_keys(token: str) -> set[str]:
    """Two tokens share a key when, order aside, each has at most one letter that the other lacks."""
    if not _SHORTEST_WITH_TYPO - 1 <= len(token) <= _LONGEST_TOKEN:
        return set()
    letters = "".join(sorted(token))
    if len(token) < _SHORTEST_WITH_TYPO:
        return {letters}
    return {letters, *[letters[:at] + letters[at + 1 :] for at in range(len(letters))]}


def _clippings(token: str) -> Iterator[str]:
    """The starts and ends of a name. One letter less is no clipping: it makes Daniel of Daniela."""
    if len(token) <= _LONGEST_TOKEN:
        yield from [token[:length] for length in range(2, len(token) - 1)]
        yield from [token[-length:] for length in range(4, len(token) - 2)]
