"""All similar pairs among many names, without comparing each name with each."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

from mega_brain_dagster.detection.names.forms import ParsedName, parse_name
from mega_brain_dagster.detection.names.similarity import MOST_TOKENS, compare
from mega_brain_dagster.detection.names.tokens import match_given, match_surname, related_tokens

Pair = tuple[int, int]
Index = dict[str, dict[str, list[int]]]


def similar_names(names: Sequence[str], threshold: float) -> Iterator[tuple[int, int, float]]:
    """Each pair of positions i < j whose `name_similarity` is above 0 and reaches the threshold, in order."""
    parsed = [parse_name(name) for name in names]
    for i, j in sorted({*_with_the_same_letters(parsed), *_one_within_the_other(parsed)}):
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


def _one_within_the_other(names: Sequence[ParsedName]) -> Iterator[Pair]:
    """Pairs in which the first, second and last tokens of one name have relatives, in that order, in the other."""
    tokens = {at: name.tokens for at, name in enumerate(names) if 2 <= len(name.tokens) <= MOST_TOKENS}
    related = related_tokens({token for name in tokens.values() for token in name})
    by_surname, by_ends = _index(tokens)
    surnames = {
        surname: [other for other in related[surname] if other in by_surname and match_surname(surname, other)]
        for surname in {name[-1] for name in tokens.values()}
    }
    for at, name in tokens.items():
        for surname in surnames[name[-1]]:
            for given in _matching(name[0], by_surname[surname], related):
                if len(name) == 2:
                    found = by_surname[surname][given]
                else:
                    middles = by_ends.get(f"{given} {surname}", {})
                    found = [other for middle in _matching(name[1], middles, related) for other in middles[middle]]
                yield from ((min(at, other), max(at, other)) for other in found if other != at)


def _index(tokens: Mapping[int, tuple[str, ...]]) -> tuple[Index, Index]:
    """The names by a token and one before it, and by two tokens and one between them."""
    by_surname: Index = defaultdict(dict)
    by_ends: Index = defaultdict(dict)
    for at, name in tokens.items():
        for given, surname in combinations(name, 2):
            by_surname[surname].setdefault(given, []).append(at)
        for given, middle, surname in combinations(name, 3):
            by_ends[f"{given} {surname}"].setdefault(middle, []).append(at)
    return by_surname, by_ends


def _matching(token: str, choices: Mapping[str, object], related: Mapping[str, set[str]]) -> list[str]:
    relatives = related[token]
    few, many = (choices, relatives) if len(choices) < len(relatives) else (relatives, choices)
    return [other for other in few if other in many and match_given(token, other)]
