"""Scores each chunk for each theme. `docs/themes.md` defines the points and the confidence."""

from collections.abc import Iterator, Mapping
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from mega_brain_dagster.detection.source_text import SourceText
from mega_brain_dagster.detection.taxonomy import OTHER_THEME, Strength, Taxonomy, Term, Theme
from mega_brain_dagster.detection.term_spellings import LANGUAGES, WordScanner, spaced, spellings
from mega_brain_dagster.foundation.aligned import fold_aligned
from mega_brain_dagster.foundation.records import ThemeHit
from mega_brain_dagster.foundation.text import fold

_POINTS: Mapping[Strength, int] = {"strong": 4, "specific": 2, "weak": 1, "against": -2, "exclude": 0}
_SPECIFIC = _POINTS["specific"]
_REPEAT_FACTORS = np.array([0, 1, 1.5, 1.75, 2])
"""By how often a term occurs. These are exact in binary, so no sum depends on its order."""
_HEADING_POINTS = 2
_NEEDED_AT_LENGTH = ([80, 200, 600, 1200], [2, 3.5, 4, 6])
"""The points that a chunk needs, by its characters: a long one holds more terms by chance."""
_MOST_CONFIDENCE = 0.99


@lru_cache(maxsize=8)
def theme_detector(taxonomy: Taxonomy) -> "ThemeDetector":
    """The detector for a taxonomy, compiled once."""
    return ThemeDetector(taxonomy)


class ThemeDetector:
    def __init__(self, taxonomy: Taxonomy) -> None:
        self._taxonomy = taxonomy
        self._codes = list(taxonomy.themes)
        # A spelling counts as the first term that has it, so "hire" and "hires" are one term, repeated.
        term_of: dict[str, int] = {}
        columns = [_points_by_spelling(theme, term_of) for theme in taxonomy.themes.values()]
        rows = {spelling: row for row, spelling in enumerate(term_of)}
        self._terms = np.fromiter(term_of.values(), np.int64)
        self._points = np.zeros((len(rows), len(columns)), np.int8)
        for column, points in enumerate(columns):
            self._points[[rows[spelling] for spelling in points], column] = list(points.values())
        self._scanner = WordScanner(rows)

    def find(self, source: SourceText) -> list[ThemeHit]:
        """The themes of each chunk, the most confident first."""
        hits = {(hit.chunk, hit.theme_code): hit for hit in (*self._detected(source), *self._declared(source))}
        return sorted(hits.values(), key=lambda hit: (hit.chunk, -hit.confidence, hit.theme_code))

    def named_in(self, text: str) -> list[str]:
        """The codes of the themes that a question names, best first. One specific term, title or alias is enough."""
        points = self._points[self._scanner.scan(fold_aligned(fold(text)))[:, 0]]
        totals = points.sum(axis=0)
        named = np.flatnonzero((points >= _SPECIFIC).any(axis=0) & (totals >= _SPECIFIC)).tolist()
        return [self._codes[column] for column in sorted(named, key=lambda column: -totals[column])]

    def _declared(self, source: SourceText) -> Iterator[ThemeHit]:
        for position, chunk in enumerate(source.chunks):
            if not chunk.themes:
                continue
            names: dict[str, list[str]] = {}
            for name in dict.fromkeys(filter(str.strip, chunk.themes)):
                theme = self._taxonomy.theme_of(self._taxonomy.lookup(name, "theme") or "")
                names.setdefault(theme.code if theme else OTHER_THEME, []).append(name)
            yield from (ThemeHit(position, code, 1.0, tuple(given)) for code, given in names.items())

    def _detected(self, source: SourceText) -> Iterator[ThemeHit]:
        matches = self._scanner.scan(source.folded)
        if not len(matches):
            return
        chunk_of = np.searchsorted(source.starts, matches[:, 1], side="right") - 1
        keys = chunk_of * len(self._terms) + self._terms[matches[:, 0]]
        _, firsts, repeats = np.unique(keys, return_index=True, return_counts=True)
        order = np.argsort(firsts)
        matches, repeats = matches[firsts[order]], repeats[order]
        chunks, bounds = np.unique(chunk_of[firsts[order]], return_index=True)

        points = self._points[matches[:, 0]]
        totals = np.add.reduceat(points * _REPEAT_FACTORS.take(repeats, mode="clip")[:, None], bounds)
        best = np.maximum.reduceat(points, bounds)
        headed = self._headed([source.chunks[chunk].heading for chunk in chunks.tolist()])
        totals += _HEADING_POINTS * (headed & (best > 0))
        lengths = np.diff(source.starts, append=len(source.text))[chunks]
        ratios = totals / np.interp(lengths, *_NEEDED_AT_LENGTH)[:, None]

        spans, limits = matches[:, 1:].tolist(), [*bounds.tolist(), len(matches)]
        for row, column in np.argwhere((ratios >= 1) & ((best >= _SPECIFIC) | headed)).tolist():
            first, last = limits[row : row + 2]
            found = zip(spans[first:last], points[first:last, column].tolist(), strict=True)
            keywords = tuple(source.text[start:end].lower() for (start, end), worth in found if worth > 0)
            confidence = min(round(1 - 0.5 ** float(ratios[row, column]), 2), _MOST_CONFIDENCE)
            yield ThemeHit(int(chunks[row]), self._codes[column], confidence, keywords)

    def _headed(self, headings: list[str | None]) -> NDArray[np.bool_]:
        """For each heading and theme, whether the heading names the theme."""
        rows = {heading: row for row, heading in enumerate(dict.fromkeys(headings))}
        named = np.zeros((len(rows), len(self._codes)), np.bool_)
        if any(rows):
            lines = [f"{heading or ''}\n\n" for heading in rows]
            matches = self._scanner.scan(fold_aligned("".join(lines)))
            row_of = np.searchsorted(np.cumsum([len(line) for line in lines]), matches[:, 1], side="right")
            found, columns = np.nonzero(self._points[matches[:, 0]] >= _SPECIFIC)
            named[row_of[found], columns] = True
        return named[[rows[heading] for heading in headings]]


def _points_by_spelling(theme: Theme, term_of: dict[str, int]) -> dict[str, int]:
    """What each spelling is worth to a theme. New spellings are entered in `term_of`."""
    names = (theme.code, theme.slug, theme.title, theme.title_pt, *theme.aliases)
    named = [Term(" ".join(spaced(name).split()), "specific") for name in names if spaced(name).strip(" _")]
    # Later terms win: the packaged ones over the names, and the user's over both.
    ranked = sorted(
        theme.terms, key=lambda term: (term.language is None, term.strength == "exclude", _POINTS[term.strength])
    )
    points: dict[str, int] = {}
    for term in (*named, *ranked):
        number = len(term_of)
        for spelling in spellings(term.text, (term.language,) if term.language else LANGUAGES):
            term_of.setdefault(spelling, number)
            points[spelling] = _POINTS[term.strength]
    return points
