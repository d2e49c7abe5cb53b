"""How alike two personal names are, and a search for all similar pairs among many names.

Names are compared token by token: the shorter must be found, in order, within the longer.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import combinations

from rapidfuzz.distance import OSA

from mega_brain_dagster.detection.names import (
    ParsedName,
    common_surnames,
    given_names,
    name_parts,
    parse_name,
    surnames,
)
from mega_brain_dagster.language import nicknames

_DOUBLED = re.compile(r"(.)\1+")
_SHORTEST_WITH_TYPO = 4
_SHORTEST_WITH_TWO_TYPOS = 6
_SHORTEST_CUT_SURNAME = 6
_LONGEST_TOKEN = 30
_CACHED = 1 << 18


class Match(IntEnum):
    """How one token of a name relates to another, from not at all to the closest."""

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
    """Return how two given or middle names relate. Nicknames and clippings count as short forms."""
    match = _match(a, b, given_names())
    if match <= Match.LOOKALIKE and (b in nicknames().get(a, ()) or a in _clippings(b) or b in _clippings(a)):
        return Match.SHORT_FORM
    return match


@lru_cache(_CACHED)
def match_surname(a: str, b: str) -> Match:
    """Return how two surnames relate. The only short form of a surname is a long one cut off."""
    match = _match(a, b, surnames())
    short, long = sorted((a, b), key=len)
    if not match and len(short) >= _SHORTEST_CUT_SURNAME and long.startswith(short) and short in _clippings(long):
        return Match.SHORT_FORM
    return match


@lru_cache(_CACHED)
def sound(token: str) -> str:
    """Return a key that is equal for tokens which differ only in spelling, such as "luis" and "luiz"."""
    if len(token) <= 2:
        return f"={token}"
    for old, new in name_parts().spellings:
        token = token.replace(old, new)
    return _DOUBLED.sub(lambda run: run[1], token)


def related_tokens(vocabulary: Collection[str]) -> dict[str, set[str]]:
    """Return, for each token, itself and all others that it may match. Shared keys spare comparing each with each."""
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
    """Return keys that two tokens share when, order aside, each has at most one letter that the other lacks."""
    if not _SHORTEST_WITH_TYPO - 1 <= len(token) <= _LONGEST_TOKEN:
        return set()
    letters = "".join(sorted(token))
    if len(token) < _SHORTEST_WITH_TYPO:
        return {letters}
    return {letters, *[letters[:at] + letters[at + 1 :] for at in range(len(letters))]}


def _clippings(token: str) -> Iterator[str]:
    """Yield the starts and ends to which a name may be shortened.

    One letter less is none: it makes Daniel of Daniela.
    """
    if len(token) <= _LONGEST_TOKEN:
        yield from [token[:length] for length in range(2, len(token) - 1)]
        yield from [token[-length:] for length in range(4, len(token) - 2)]


MOST_TOKENS = 8
"""Longer strings are not names. They match only when they have the same letters."""

SURE = 0.95
"""From this score on, two names are taken to be one person's."""

# Scores are in hundredths, so that no rounding moves a pair across the edge of a band.
_RESPACED = 98
_BEYOND_DOUBT = 96
_LIKELY = 94
_REORDERED = 90
DOUBTFUL = 85
_UNLIKELY = 80
_OTHER_GENERATION = 70
_COST = {Match.SAME: 0, Match.SPELLING: 1, Match.SHORT_FORM: 2, Match.TYPO: 3, Match.INITIAL: 5}
_SHORTEST_SAFE_TYPO = 6
_SHORTEST_RARE_SURNAME = 5

Tokens = tuple[str, ...]


def name_similarity(a: str, b: str) -> float:
    """Score two names from 0 to 1, in either order. From 0.95 they are one person's, and from 0.85 they may be."""
    return compare(parse_name(a), parse_name(b))


def compare(a: ParsedName, b: ParsedName) -> float:
    """Score two parsed names as `name_similarity` does. A different generation, such as Jr., caps the score."""
    if a.key == b.key:
        return 1.0
    score = _score(a, b)
    if a.generation != b.generation:
        unrelated = (a.generation and b.generation) or any(name.generation and len(name.tokens) < 2 for name in (a, b))
        score = min(score, _OTHER_GENERATION if unrelated else DOUBTFUL)
    return score / 100


def may_be_one(given: Match, surname: Match) -> bool:
    """Tell whether names whose ends match in these ways can be one person's.

    Two typos are common; any other guess at both ends of a name leaves too little that agrees.
    """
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
    """Tell whether names with the same letters are surely one.

    Zhao-Yan Wu is Zhaoyan Wu, but Ana Belle need not be Anab Elle.
    """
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
    """Score one word against a full name. It says too little, unless it is a rare surname or has the same suffix."""
    if len(long) < 2 or token not in long or (token == long[0] and not with_suffix):
        return 0
    rare = len(token) >= _SHORTEST_RARE_SURNAME and token not in common_surnames() and token not in given_names()
    return DOUBTFUL if rare or with_suffix else 0


def _reordered_score(short: Tokens, long: Tokens) -> int:
    if sorted(short) == sorted(long):
        return _REORDERED
    if len(long) > 2:
        return 0
    worse, better = sorted((match_surname(short[0], long[1]), match_surname(short[1], long[0])))
    return DOUBTFUL if better == Match.SAME and worse >= Match.TYPO else 0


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
        return DOUBTFUL if _one_slip_in_given_name(short, long) else _UNLIKELY
    if not dropped_ends and _beyond_doubt(short, long, places, matches):
        return _BEYOND_DOUBT
    if min(len(short[-1]), len(long[places[-1]])) == 1 and (dropped_ends or len(short[0]) == 1):
        return _UNLIKELY
    cost = sum(_COST[match] for match in matches) + 3 * dropped_ends + len(long) - len(short)
    return max(DOUBTFUL, _LIKELY - cost)


def _one_slip_in_given_name(a: Tokens, b: Tokens) -> bool:
    """Tell whether two lookalike given names are likelier a slip than two people.

    That holds beside a rare surname, unless they differ by a final "a", which makes a sister.
    """
    return a[1:] == b[1:] and a[-1] not in surnames() and a[0].endswith("a") == b[0].endswith("a")


def _beyond_doubt(short: Tokens, long: Tokens, places: tuple[int, ...], matches: list[Match]) -> bool:
    """Tell whether the given names agree, and the rest is rare enough to excuse a missing middle name or a typo."""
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


Pair = tuple[int, int]


def similar_names(names: Sequence[str], threshold: float) -> Iterator[tuple[int, int, float]]:
    """Find the similar pairs among many names, without comparing each with each.

    Yield positions i < j, in order, with each `name_similarity` that is above 0 and reaches the threshold.
    """
    parsed = [parse_name(name) for name in names]
    tokens = {at: name.tokens for at, name in enumerate(parsed) if 2 <= len(name.tokens) <= MOST_TOKENS}
    related = related_tokens({token for name in tokens.values() for token in name})
    candidates = {
        *_with_the_same_letters(parsed),
        *_by_one_word(parsed),
        *_ends_related(tokens, related),
        *_turned_round(tokens, related),
        *_one_within_the_other(tokens, related),
    }
    for i, j in sorted(candidates):
        score = compare(parsed[i], parsed[j])
        if score and score >= threshold:
            yield i, j, score


def _with_the_same_letters(names: Sequence[ParsedName]) -> Iterator[Pair]:
    groups: defaultdict[str, list[int]] = defaultdict(list)
    for position, name in enumerate(names):
        for key in {name.key, " ".join(sorted(name.tokens)), *name.run_together}:
            groups[key].append(position)
    for group in groups.values():
        yield from combinations(group, 2)


def _by_one_word(names: Sequence[ParsedName]) -> Iterator[Pair]:
    """Yield the pairs of a one-word name and a name that holds that word."""
    lone: defaultdict[str, list[int]] = defaultdict(list)
    for position, name in enumerate(names):
        if len(name.tokens) == 1:
            lone[name.tokens[0]].append(position)
    for position, name in enumerate(names if lone else ()):
        for token in name.tokens:
            yield from _paired(position, lone.get(token, ()))


def _paired(position: int, others: Iterable[int]) -> Iterator[Pair]:
    return ((min(position, other), max(position, other)) for other in others if other != position)


def _ends_related(names: Mapping[int, Tokens], related: Mapping[str, set[str]]) -> Iterator[Pair]:
    """Yield the pairs whose first tokens are related and whose last tokens are too."""
    index: defaultdict[str, dict[str, list[int]]] = defaultdict(dict)
    for position, name in names.items():
        index[name[-1]].setdefault(name[0], []).append(position)
    for surname, givens in index.items():
        for other_surname in index.keys() & related[surname]:
            if surname <= other_surname and (match := match_surname(surname, other_surname)):
                others = index[other_surname]
                for given, positions in givens.items():
                    for other in others.keys() & related[given]:
                        if may_be_one(match_given(given, other), match):
                            yield from _with_fitting_middles(positions, others[other], names, related)


def _turned_round(names: Mapping[int, Tokens], related: Mapping[str, set[str]]) -> Iterator[Pair]:
    """Yield the pairs of two-word names that share one word in opposite places, and whose other words are related."""
    opening: defaultdict[str, dict[str, list[int]]] = defaultdict(dict)
    short = {position: name for position, name in names.items() if len(name) == 2}
    for position, (first, last) in short.items():
        opening[first].setdefault(last, []).append(position)
    for position, (first, last) in short.items():
        if last in opening:
            for other in opening[last].keys() & related[first]:
                yield from _paired(position, opening[last][other])


def _one_within_the_other(names: Mapping[int, Tokens], related: Mapping[str, set[str]]) -> Iterator[Pair]:
    """Yield the pairs in which one name's first and last tokens sound like two tokens, not both outer, of the other."""
    whole: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
    inner: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
    for position, name in names.items():
        sounds = [sound(token) for token in name]
        whole[sounds[0], sounds[-1]].append(position)
        for first, last in combinations(range(len(name)), 2):
            if last - first < len(name) - 1:
                inner[sounds[first], sounds[last]].append(position)
    for ends in whole.keys() & inner.keys():
        yield from _with_fitting_middles(whole[ends], inner[ends], names, related, both_ways=False)


def _with_fitting_middles(
    some: Sequence[int],
    others: Sequence[int],
    names: Mapping[int, Tokens],
    related: Mapping[str, set[str]],
    *,
    both_ways: bool = True,
) -> Iterator[Pair]:
    """Yield the pairs in which the shorter name has no middle name, or the longer has one related to it.

    Thousands of people may share both ends, so the longer names are looked up by their middle names.
    """
    by_middle: defaultdict[str, list[int]] = defaultdict(list)
    for position in others:
        for token in names[position][1:-1]:
            by_middle[token].append(position)
    for position in some:
        name = names[position]
        if len(name) == 2:
            yield from _paired(position, others)
        else:
            for middle in by_middle.keys() & related[name[1]]:
                yield from _paired(position, (other for other in by_middle[middle] if len(names[other]) >= len(name)))
    if both_ways and some is not others:
        yield from _with_fitting_middles(others, some, names, related, both_ways=False)
