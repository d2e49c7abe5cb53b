"""How alike two names are. The shorter name must be found, in order, within the longer one."""

from collections.abc import Iterator
from itertools import combinations

from rapidfuzz.distance import OSA

from mega_brain_dagster.detection.names.forms import ParsedName, parse_name
from mega_brain_dagster.detection.names.lexicon import common_surnames
from mega_brain_dagster.detection.names.tokens import Match, match_given, match_surname

MOST_TOKENS = 8
"""Longer strings are not names. They match only when they have the same words."""

SURE = 0.95
"""From this score on, two names are taken to be one person's."""

# Scores are in hundredths, so that no rounding moves a pair across the edge of a band.
_RESPACED = 98
_BEYOND_DOUBT = 96
_LIKELY = 94
_REORDERED = 90
_DOUBTFUL = 85
_UNLIKELY = 80
_OTHER_GENERATION = 70
_COST = {Match.SAME: 0, Match.SPELLING: 1, Match.SHORT_FORM: 2, Match.TYPO: 3, Match.INITIAL: 5}
_SHORTEST_SAFE_TYPO = 7

Tokens = tuple[str, ...]


def name_similarity(a: str, b: str) -> float:
    """From 0.95 the names are one person's, from 0.85 they may be, and at 0 nothing relates them. Symmetric."""
    return compare(parse_name(a), parse_name(b))


def compare(a: ParsedName, b: ParsedName) -> float:
    if a.key == b.key:
        return 1.0
    score = _score(a, b)
    if a.generation != b.generation:
        score = min(score, _OTHER_GENERATION if a.generation and b.generation else _DOUBTFUL)
    return score / 100


def _score(a: ParsedName, b: ParsedName) -> int:
    short, long = sorted((a.tokens, b.tokens), key=len)
    if not a.run_together.isdisjoint(b.run_together):
        return _RESPACED if _same_given_name(short, long) else _LIKELY
    if len(short) < 2:
        return 0
    reordered = _REORDERED if len(short) == len(long) and sorted(short) == sorted(long) else 0
    if len(long) > MOST_TOKENS:
        return reordered
    return max(reordered, max(_alignments(short, long), default=0))


def _same_given_name(short: Tokens, long: Tokens) -> bool:
    """For names with the same letters: Zhao-Yan Wu and Zhaoyan Wu agree, but Ana Belle and Anab Elle do not."""
    if len(short) < 2:
        return False
    if len(short) == len(long):
        return short[0] == long[0] or short[-1] == long[-1]
    return short[0] == long[0] or (short[-1] == long[-1] and min(map(len, long)) > 1)


def _alignments(short: Tokens, long: Tokens) -> Iterator[int]:
    for last in range(len(short) - 1, len(long)):
        if surname := match_surname(short[-1], long[last]):
            for places in combinations(range(last), len(short) - 1):
                givens = [match_given(token, long[place]) for token, place in zip(short, places, strict=False)]
                if all(givens):
                    yield _judge(short, long, (*places, last), [*givens, surname])


def _judge(short: Tokens, long: Tokens, places: tuple[int, ...], matches: list[Match]) -> int:
    """Score one way of laying `short` over `long`: its tokens fall on `places`, with these `matches`."""
    dropped_ends = (places[0] > 0) + (places[-1] < len(long) - 1)
    if Match.LOOKALIKE in matches or len(short[-1]) == 1:
        return _UNLIKELY
    if not dropped_ends and _beyond_doubt(short, long, places, matches):
        return _BEYOND_DOUBT
    guesses = sum(match < Match.SPELLING for match in (matches[0], matches[-1]))
    # Two typos are common; a typo or a short form on top of a missing end leaves too little that agrees.
    if guesses + dropped_ends > 1 and (dropped_ends or matches[0] != Match.TYPO):
        return _UNLIKELY
    cost = sum(_COST[match] for match in matches) + 3 * dropped_ends + len(long) - len(short)
    return max(_DOUBTFUL, _LIKELY - cost)


def _beyond_doubt(short: Tokens, long: Tokens, places: tuple[int, ...], matches: list[Match]) -> bool:
    """The same given name and a rare surname, apart only by middle initials or by one slip inside the surname."""
    a, b = short[-1], long[-1]
    if matches[0] != Match.SAME or len(short[0]) == 1 or a in common_surnames() or b in common_surnames():
        return False
    if any(match not in (Match.SAME, Match.INITIAL) for match in matches[1:-1]):
        return False
    if a == b:
        return all(len(token) == 1 for place, token in enumerate(long) if place not in places)
    inside = a[0] == b[0] and a[-1] == b[-1] and OSA.distance(a, b) == 1
    return inside and short[:-1] == long[:-1] and max(len(a), len(b)) >= _SHORTEST_SAFE_TYPO
