"""What a passage tells of a role or a theme: its facet, by the cues of `language/data/facets.yaml`."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache, lru_cache
from operator import add

from mega_brain_dagster.core.aligned import fold_aligned
from mega_brain_dagster.core.text import Span, sentence_spans
from mega_brain_dagster.language import language_data
from mega_brain_dagster.language.phrases import PhraseFinder, listed_phrases

ROLE_FACETS: tuple[str, ...] = tuple(language_data("facets")["role"])
THEME_FACETS: tuple[str, ...] = tuple(language_data("facets")["theme"])
GENERAL = "general"
Cue = tuple[str, int, int]
"""A phrase that points to a facet, with its span."""

_WEIGHTS = {"strong": 1.0, "weak": 0.5}
_LONGEST_HEADING, _ONE_POINT = 60, 250
_NUMBER = re.compile(r"\d[\d,.]*\d|\d")
_NEED_STRONG_CUE = ("hiring", "pay")
"""Their weak cues are also the daily work of some roles: a recruiter interviews candidates."""
_ELSEWHERE = 0.5
"""The share of its weight that a cue keeps outside the sentences which name the role."""


def facets_of(entity_type: str) -> tuple[str, ...]:
    """Return the facets under which quotes on this type of entity are sorted. A person's are a theme's."""
    return ROLE_FACETS if entity_type == "role" else THEME_FACETS


def facet_of(entity_type: str, folded: str, above: str) -> str:
    """Return the facet of a folded passage, given the question or headings above it.

    It needs a strong cue in the passage's first sentence or in the nearest heading, or else two further on. A long
    passage is about figures only if it gives several.
    """
    cues = find_cues(entity_type, folded)
    opening = next(sentence_spans(folded), (0, 0))[1] if cues else 0
    nearest = above.rpartition(" > ")[2]
    heading = strong_cues(entity_type, fold_aligned(nearest)) if len(nearest) <= _LONGEST_HEADING else []
    strong = strong_cues(entity_type, folded) if cues else []
    counts = Counter(facet for facet, _ in {(facet, folded[start:end]) for facet, start, end in strong})
    sure = {facet for facet, _, _ in heading} | {f for f, _, end in strong if end <= opening or counts[f] > 1}
    sure -= set() if len(set(_NUMBER.findall(folded))) > 2 or len(folded) < _ONE_POINT else {"figures"}
    points = zip(facets_of(entity_type), facet_points(entity_type, cues, above), strict=True)
    return best_facet(entity_type, [total * (facet in sure) for facet, total in points])


def strong_cues(entity_type: str, folded: str) -> list[tuple[str, int, int]]:
    """Return each facet to which a phrase of a folded text points strongly, with the span of that phrase."""
    (finder, meanings), facets = _cues(entity_type), facets_of(entity_type)
    found = finder.find(folded)
    return [(facets[at], start, end) for phrase, start, end in found for at, weight in meanings[phrase] if weight == 1]


def find_cues(entity_type: str, folded: str) -> list[Cue]:
    """Return the phrases of a folded text that point to a facet, with their spans."""
    return _cues(entity_type)[0].find(folded)


def facet_points(
    entity_type: str, cues: Iterable[Cue], above: str, naming: Collection[Span] = (), own: Collection[Span] = ()
) -> list[float]:
    """Return the points that a passage's cues, and the text above it, give to each facet.

    A cue counts in full inside `naming`, the sentences that name the subject. A cue inside `own` does not count.
    """
    shares: dict[str, float] = {}
    for phrase, start, _ in cues:
        if not _is_inside(start, own):
            shares[phrase] = 1 if not naming or _is_inside(start, naming) else shares.get(phrase, _ELSEWHERE)
    return list(map(add, _points(entity_type, shares), _points_above(entity_type, above)))


def best_facet(entity_type: str, points: Sequence[float]) -> str:
    """Return the facet with the most points, or `GENERAL` if it has too few. A tie goes to the later, narrower one."""
    most = max(points)
    if most < 1:
        return GENERAL
    return facets_of(entity_type)[-1 - points[::-1].index(most)]


def facets_touched(entity_type: str, text: str) -> set[str]:
    """Return each facet on which a text says something, wherever the text is filed."""
    points = facet_points(entity_type, find_cues(entity_type, fold_aligned(text)), "")
    return {facet for facet, total in zip(facets_of(entity_type), points, strict=True) if total >= 1}


def cues_of(facet: str, folded: str) -> list[int]:
    """Return the offsets at which a folded text holds a cue of this facet of a role."""
    finder, meanings = _cues("role")
    found = finder.find(folded)
    return [start for phrase, start, _ in found if any(ROLE_FACETS[at] == facet for at, _ in meanings[phrase])]


def _is_inside(place: int, spans: Collection[Span]) -> bool:
    for start, end in spans:  # noqa: SIM110 (a generator would take three times as long)
        if start <= place < end:
            return True
    return False


def _points(entity_type: str, shares: Mapping[str, float]) -> list[float]:
    """Sum the weights of these cues for each facet, each times its share."""
    facets, meanings = facets_of(entity_type), _cues(entity_type)[1]
    points = [0.0] * len(facets)
    strong: set[int] = set()
    doubtful: set[int] = set()
    for phrase, share in shares.items():
        for at, weight in meanings[phrase]:
            points[at] += weight * share
            if facets[at] in _NEED_STRONG_CUE:
                (strong if weight == _WEIGHTS["strong"] else doubtful).add(at)
    for at in doubtful - strong:
        points[at] = min(points[at], _WEIGHTS["weak"] / 2)
    return points


@lru_cache(maxsize=256)
def _points_above(entity_type: str, above: str) -> tuple[float, ...]:
    """Return the points of the nearest heading, or of the question. A question wanders, so its cues count for less."""
    nearest = fold_aligned(above.rpartition(" > ")[2])
    share = 0.5 if len(nearest) > _LONGEST_HEADING else 1.1
    points = _points(entity_type, {phrase: 1 for phrase, _, _ in find_cues(entity_type, nearest)})
    return tuple([total and share * min(total, 1.5) for total in points])


@cache
def _cues(entity_type: str) -> tuple[PhraseFinder, dict[str, list[tuple[int, float]]]]:
    """Compile the phrases that hint at a facet, such as "earns" for pay.

    Returns a finder of them all and, for each phrase, the index of each facet that it hints at, with its weight.
    """
    if entity_type not in ("role", "theme"):
        return _cues("theme")
    meanings = defaultdict(list)
    for at, lists in enumerate(language_data("facets")[entity_type].values()):
        for strength, by_language in lists.items():
            for phrase in listed_phrases(by_language):
                meanings[phrase].append((at, _WEIGHTS[strength]))
    return PhraseFinder(meanings), dict(meanings)
