"""All similar pairs among many names, without comparing each name with each."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations

from mega_brain_dagster.detection.names.forms import ParsedName, parse_name
from mega_brain_dagster.detection.names.similarity import MOST_TOKENS, Tokens, compare, may_be_one
from mega_brain_dagster.detection.names.tokens import match_given, match_surname, related_tokens, sound

Pair = tuple[int, int]


def similar_names(names: Sequence[str], threshold: float) -> Iterator[tuple[int, int, float]]:
    """Each pair of positions i < j whose `name_similarity` is above 0 and reaches the threshold, in order."""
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
    """Pairs of a name of one word and a name that holds that word."""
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
    """Pairs whose first tokens are related and whose last tokens are too."""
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
    """Pairs of two-word names in which one word opens the first and closes the second, and the others are related."""
    opening: defaultdict[str, dict[str, list[int]]] = defaultdict(dict)
    short = {position: name for position, name in names.items() if len(name) == 2}
    for position, (first, last) in short.items():
        opening[first].setdefault(last, []).append(position)
    for position, (first, last) in short.items():
        if last in opening:
            for other in opening[last].keys() & related[first]:
                yield from _paired(position, opening[last][other])


def _one_within_the_other(names: Mapping[int, Tokens], related: Mapping[str, set[str]]) -> Iterator[Pair]:
    """Pairs in which the first and last tokens of one name sound like two tokens, not both outer, of the other."""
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
    """Of names with fitting ends, the pairs in which the shorter has no middle name or the longer has a relative of it.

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
