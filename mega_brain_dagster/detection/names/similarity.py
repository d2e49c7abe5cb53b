"""How alike two names are. The shorter name must be found, in order, within the longer one."""

from collections.abc import Iterator
from itertools import combinations

from rapidfuzz.distance import OSA

from mega_brain_dagster.detection.names.forms import ParsedName, parse_name
from mega_brain_dagster.detection.names.lexicon import common_surnames, given_names, surnames
from mega_brain_dagster.detection.names.tokens import Match, match_given, match_surname

MOST_TOKENS = 8
"""Longer strings are not names. They match only when they have the same letters."""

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
_SHORTEST_SAFE_TYPO = 6
_SHORTEST_RARE_SURNAME = 5

Tokens = tuple[str, ...]


def name_similarity(a: str, b: str) -> float:
    """From 0.95 the names are one person's, from 0.85 they may be, and at 0 nothing relates them. Symmetric."""
    return compare(parse_name(a), parse_name(b))


def compare(a: ParsedName, b: ParsedName) -> float:
    if a.key == b.key:
        return 1.0
    score = _score(a, b)
    if a.generation != b.generation:
        unrelated = (a.generation and b.generation) or any(name.generation and len(name.tokens) < 2 for name in (a, b))
        score = min(score, _OTHER_GENERATION if unrelated else _DOUBTFUL)
    return score / 100


def may_be_one(given: Match, surname: Match) -> bool:
    """Two typos are common; any other guess at both ends of a name leaves too little that agrees."""
    return bool(given and surname) and (max(given, surname) >= Match.SPELLING or given == surname == Match.TYPO)


def _score(a: ParsedName, b: ParsedName) -> int:
    short, long = sorted((a.tokens, b.tokens), key=len)
    if not a.run_together.isdisjoint(b.run_together):
        return _RESPACED if _surely_respaced(a, b) else _LIKELY
    if not short or len(long) > MOST_TOKENS:
        return 0
    if len(short) == 1:
        return _lone_score(short[0], long, bool(a.generation and b.generation))
    return max(_reordered_score(short, long), max(_alignments(short, long), default=0))


def _surely_respaced(a: ParsedName, b: ParsedName) -> bool:
    """For names with the same letters: Zhao-Yan Wu is Zhaoyan Wu, but Ana Belle need not be Anab Elle."""
    short, long = sorted((a.tokens, b.tokens), key=len)
    if len(short) < 2:
        return False
    if short == long:
        # A particle is all that tells many an Ana Silva from an Ana da Silva.
        return short[-1] not in common_surnames() or len(short) > 2 or a.run_together == b.run_together
    if len(short) == len(long):
        return short[0] == long[0] or short[-1] == long[-1]
    return short[0] == long[0] or (short[-1] == long[-1] and min(map(len, long)) > 1)


def _lone_score(token: str, long: Tokens, with_suffix: bool) -> int:
    """One word says too little, unless it is a rare surname or comes with the same suffix."""
    if len(long) < 2 or token not in long or (token == long[0] and not with_suffix):
        return 0
    rare = len(token) >= _SHORTEST_RARE_SURNAME and token not in common_surnames() and token not in given_names()
    return _DOUBTFUL if rare or with_suffix else 0


def _reordered_score(short: Tokens, long: Tokens) -> int:
    if sorted(short) == sorted(long):
        return _REORDERED
    if len(long) > 2:
        return 0
    worse, better = sorted((match_surname(short[0], long[1]), match_surname(short[1], long[0])))
    return _DOUBTFUL if better == Match.SAME and worse >= Match.TYPO else 0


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
    if not may_be_one(matches[0], matches[-1]) or (dropped_ends and min(matches[0], matches[-1]) < Match.SPELLING):
        return 0
    if Match.LOOKALIKE in matches:
        return _DOUBTFUL if _one_slip_in_given_name(short, long) else _UNLIKELY
    if not dropped_ends and _beyond_doubt(short, long, places, matches):
        return _BEYOND_DOUBT
    if min(len(short[-1]), len(long[places[-1]])) == 1 and (dropped_ends or len(short[0]) == 1):
        return _UNLIKELY
    cost = sum(_COST[match] for match in matches) + 3 * dropped_ends + len(long) - len(short)
    return max(_DOUBTFUL, _LIKELY - cost)


def _one_slip_in_given_name(a: Tokens, b: Tokens) -> bool:
    """Beside a rare surname, a slip is likelier than two people. A final "a", though, makes a sister."""
    return a[1:] == b[1:] and a[-1] not in surnames() and a[0].endswith("a") == b[0].endswith("a")


def _beyond_doubt(short: Tokens, long: Tokens, places: tuple[int, ...], matches: list[Match]) -> bool:
    """The same given name, and enough that is rare to outweigh a missing middle name or a slip in the surname."""
    a, b = short[-1], long[-1]
    if matches[0] != Match.SAME or min(map(len, (short[0], a, b))) == 1:
        return False
    if any(match not in (Match.SAME, Match.INITIAL) for match in matches[1:-1]):
        return False
    common = not common_surnames().isdisjoint((a, b))
    if a == b:
        missing = [token for place, token in enumerate(long) if place not in places and len(token) > 1]
        if not missing:
            return not common or short[0] not in given_names()
        # Relatives share a given name and a last surname, and differ by the surname between them.
        return not common and all(token in given_names() and token not in common_surnames() for token in missing)
    # Another first letter or another ending makes another surname more often than a slip does.
    slip = (
        OSA.distance(a, b) == 1
        and a[0] == b[0]
        and not (a.startswith(b) or b.startswith(a) or {a[-1], b[-1]} == {"a", "o"})
    )
    established = a in surnames() and b in surnames()
    return (
        slip and not (established or common) and short[:-1] == long[:-1] and max(len(a), len(b)) >= _SHORTEST_SAFE_TYPO
    )
