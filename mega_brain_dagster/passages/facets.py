"""What a passage tells of a role or a theme: its facet, by the cues of `language/data/facets.yaml`."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cache, lru_cache

from mega_brain_dagster.core.aligned import fold_aligned
from mega_brain_dagster.core.text import Span, sentence_spans
from mega_brain_dagster.language import language_data
from mega_brain_dagster.language.phrases import PhraseFinder, listed_phrases

ROLE_FACETS: tuple[str, ...] = tuple(language_data("facets")["role"])
THEME_FACETS: tuple[str, ...] = tuple(language_data("facets")["theme"])
GENERAL = "general"
DEFINITION = "definition"
"""The one facet of a concept."""

_WEIGHTS = {"strong": 1.0, "weak": 0.5}
_SURE_OF_THEME = 1.5
"""Talk on any theme is full of "should" and "mistake", so one cue in passing does not tell its facet."""
_NEED_STRONG_CUE = ("hiring", "pay")
"""Their weak cues are also the daily work of some roles: a recruiter interviews candidates."""
_ELSEWHERE = 0.5
"""The share of its weight that a cue keeps outside the sentences which name the role."""


def facets_of(entity_type: str) -> tuple[str, ...]:
    """A person's quotes are sorted like a theme's."""
    return ROLE_FACETS if entity_type == "role" else THEME_FACETS


def facet_of(entity_type: str, folded: str, above: str) -> str:
    """Of a folded passage, under its question or headings. A cue in its opening counts for half as much again."""
    opening = folded[slice(*next(sentence_spans(folded), (0, 0)))]
    points = zip(facet_points(entity_type, folded, above), facet_points(entity_type, opening, ""), strict=True)
    return best_facet(entity_type, [whole + first / 2 for whole, first in points])


def facet_points(
    entity_type: str, folded: str, above: str, naming: Collection[Span] = (), own: Collection[Span] = ()
) -> list[float]:
    """One figure for each facet. `naming` are the sentences that name the subject; the words in `own` are no cues."""
    points, from_above = _points(entity_type, folded, naming, own), _points_above(entity_type, above)
    return [points[facet] + from_above.get(facet, 0) for facet in facets_of(entity_type)]


def best_facet(entity_type: str, points: Sequence[float]) -> str:
    """Of equals the later, since the first facets are the broadest."""
    most, at = max((value, at) for at, value in enumerate(points))
    return facets_of(entity_type)[at] if most >= (1 if entity_type == "role" else _SURE_OF_THEME) else GENERAL


def facets_touched(entity_type: str, text: str) -> set[str]:
    """Each facet on which a text says something, wherever it is filed."""
    return {facet for facet, points in _points(entity_type, fold_aligned(text)).items() if points >= 1}


def cues_of(facet: str, folded: str) -> list[int]:
    """Where a text holds a cue of this facet of a role."""
    finder, meanings = _cues("role")
    return [start for phrase, start, _ in finder.find(folded) if any(facet == name for name, _ in meanings[phrase])]


def _points(
    entity_type: str, folded: str, naming: Collection[Span] = (), own: Collection[Span] = ()
) -> defaultdict[str, float]:
    finder, meanings = _cues("role" if entity_type == "role" else "theme")
    shares: dict[str, float] = {}
    for phrase, start, _ in finder.find(folded):
        if not any(first <= start < last for first, last in own):
            near = not naming or any(first <= start < last for first, last in naming)
            shares[phrase] = max(shares.get(phrase, 0), 1 if near else _ELSEWHERE)
    points: defaultdict[str, float] = defaultdict(float)
    for phrase, share in shares.items():
        for facet, weight in meanings[phrase]:
            points[facet] += weight * share
    strong = {facet for phrase in shares for facet, weight in meanings[phrase] if weight == _WEIGHTS["strong"]}
    for facet in (points.keys() & _NEED_STRONG_CUE) - strong:
        points[facet] = min(points[facet], _WEIGHTS["weak"] / 2)
    return points


@lru_cache(maxsize=256)
def _points_above(entity_type: str, above: str) -> dict[str, float]:
    """Only the nearest heading tells the facet. A question wanders, so its cues count for less."""
    nearest = fold_aligned(above.rpartition(" > ")[2])
    share = 0.5 if len(nearest) > 60 else 1.1
    return {facet: share * min(points, 1.5) for facet, points in _points(entity_type, nearest).items()}


@cache
def _cues(entity_type: str) -> tuple[PhraseFinder, dict[str, list[tuple[str, float]]]]:
    meanings = defaultdict(list)
    for facet, lists in language_data("facets")[entity_type].items():
        for strength, by_language in lists.items():
            for phrase in listed_phrases(by_language):
                meanings[phrase].append((facet, _WEIGHTS[strength]))
    return PhraseFinder(meanings), dict(meanings)
