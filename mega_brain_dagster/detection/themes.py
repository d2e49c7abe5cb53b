"""The theme detector: it scores each chunk for each theme. `docs/themes.md` explains the points and the confidence."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import chain, count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mega_brain_dagster.core.aligned import fold_aligned
from mega_brain_dagster.core.records import ThemeHit
from mega_brain_dagster.detection.source_text import SourceText
from mega_brain_dagster.detection.spellings import WordScanner, name_spellings, spellings, theme_language
from mega_brain_dagster.detection.taxonomy import OTHER_THEME, Strength, Taxonomy, Term, Theme
from mega_brain_dagster.language import LANGUAGES

_POINTS: Mapping[Strength, int] = {"strong": 3, "specific": 2, "weak": 1, "against": -2, "exclude": 0}
_SPECIFIC = _POINTS["specific"]
_REPEAT_FACTORS = np.array([0, 1, 1.5, 1.75, 2])
"""By how often a term occurs. These are exact in binary, so no sum depends on its order."""
_HEADING_POINTS = 2
_NEEDED_AT_LENGTH = ([80, 200, 500, 1200], [2, 3.5, 4, 6])
"""The points that a chunk needs, by its characters: a long one holds more terms by chance."""
_LONG_SOURCE = 5000
_NEEDED_IN_LONG_SOURCE = 3.5
"""One term can tell what a note is about, but not a passing remark in a long talk."""
_MOST_NEEDED_BY_OWN = 3
"""A home's own theme has a few terms where a packaged one has hundreds, so one strong term is enough for it."""
_MOST_CONFIDENCE = 0.99


class _Table(NamedTuple):
    """For each spelling: the term that it counts as, its points for each theme, and whether it needs capitals."""

    scanner: WordScanner
    terms: NDArray[np.int64]
    points: NDArray[np.int8]
    acronyms: NDArray[np.bool_]


@lru_cache(maxsize=8)
def theme_detector(taxonomy: Taxonomy) -> "ThemeDetector":
    """Return the detector for a taxonomy. It is compiled once in each process."""
    return ThemeDetector(taxonomy)


class ThemeDetector:
    """Finds the themes of chunks and questions, by the weighted terms of one taxonomy."""

    def __init__(self, taxonomy: Taxonomy) -> None:
        self._taxonomy = taxonomy
        self._codes = list(taxonomy.themes)
        # A user's own themes get a scan of their own, so that a longer packaged term cannot hide theirs.
        packaged = [theme for theme in taxonomy.themes.values() if any(term.language for term in theme.terms)]
        own = [theme for theme in taxonomy.themes.values() if theme not in packaged]
        self._most_needed = np.array([_MOST_NEEDED_BY_OWN if t in own else np.inf for t in taxonomy.themes.values()])
        tables = [_compile(themes, self._codes) for themes in (packaged, own) if themes]
        firsts = [0, len(tables[0].terms)]
        self._scanners = [(table.scanner, first) for table, first in zip(tables, firsts, strict=False)]
        self._terms = np.concatenate([table.terms + first for table, first in zip(tables, firsts, strict=False)])
        self._points = np.concatenate([table.points for table in tables])
        self._acronyms = np.concatenate([table.acronyms for table in tables])

    def find(self, source: SourceText) -> list[ThemeHit]:
        """Return the detected and declared themes of each chunk, the most confident first."""
        hits = {(hit.chunk, hit.theme_code): hit for hit in (*self._detected(source), *self._declared(source))}
        return sorted(hits.values(), key=lambda hit: (hit.chunk, -hit.confidence, hit.theme_code))

    def named_in(self, text: str) -> list[str]:
        """Return the codes of the themes that a question names, best first.

        One specific term, title or alias is enough.
        """
        text = unicodedata.normalize("NFKC", " ".join(text.split()))
        matches = self._scan(text, folded := fold_aligned(text))
        points = self._points[matches[:, 0]]
        totals, best = points.sum(axis=0).tolist(), points.max(axis=0, initial=0).tolist()
        # A title such as "management" is only a weak term in running text, but a question means it.
        titled = {self._taxonomy.lookup(folded[start:end], "theme") for _, start, end in matches.tolist()}
        named = [
            (-total, theme.code)
            for theme, total, most in zip(self._taxonomy.themes.values(), totals, best, strict=True)
            if min(total, most) >= _SPECIFIC or (theme.slug in titled and total > 0 and theme.code != OTHER_THEME)
        ]
        return [code for _, code in sorted(named)]

    def _scan(self, text: str, folded: str) -> NDArray[np.int64]:
        """Return one row for each match, in text order: the spelling's row in the tables, the start and the end."""
        matches = np.concatenate([scanner.scan(folded) + np.array([first, 0, 0]) for scanner, first in self._scanners])
        short = np.flatnonzero(self._acronyms[matches[:, 0]])
        matches = np.delete(matches, [at for at in short if not text[matches[at, 1] : matches[at, 2]].isupper()], 0)
        return matches if len(self._scanners) == 1 else matches[np.argsort(matches[:, 1], kind="stable")]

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
        matches = self._scan(source.text, source.folded)
        if not len(matches):
            return
        starts = np.array([*source.starts, len(source.text)])
        chunk_of = starts.searchsorted(matches[:, 1], side="right") - 1
        # From here on a row is one term in one chunk, in the order of the text, and `bounds` has each chunk's first.
        repeats = _repeats(chunk_of * len(self._terms) + self._terms[matches[:, 0]])
        firsts = np.flatnonzero(repeats)
        matches, repeats = matches[firsts], repeats[firsts]
        chunks, bounds, row_of = np.unique(chunk_of[firsts], return_index=True, return_inverse=True)

        points = self._points[matches[:, 0]]
        best = np.maximum.reduceat(points, bounds)
        headed = self._headed([source.chunks[chunk].heading for chunk in chunks.tolist()]) & (best > 0)
        totals = np.add.reduceat(points * _REPEAT_FACTORS.take(repeats, mode="clip")[:, None], bounds)
        needed = np.interp(starts[chunks + 1] - starts[chunks], *_NEEDED_AT_LENGTH)
        if len(source.text) > _LONG_SOURCE:
            needed = np.maximum(needed, _NEEDED_IN_LONG_SOURCE)
        ratios = (totals + _HEADING_POINTS * headed) / np.minimum(needed[:, None], self._most_needed)
        held = (ratios >= 1) & ((best >= _SPECIFIC) | headed)

        keywords: dict[tuple[int, int], list[str]] = {}
        terms, columns = np.nonzero(held[row_of] & (points > 0))
        for row, column, start, end in np.column_stack((row_of[terms], columns, matches[terms, 1:])).tolist():
            keywords.setdefault((row, column), []).append(source.text[start:end].lower())
        for (row, column), found in keywords.items():
            confidence = min(round(1 - 0.5 ** ratios.item(row, column), 2), _MOST_CONFIDENCE)
            yield ThemeHit(chunks.item(row), self._codes[column], confidence, tuple(found))

    def _headed(self, headings: list[str | None]) -> NDArray[np.bool_]:
        """Return a table that tells, for each heading and theme, whether the heading names the theme."""
        rows = {heading: row for row, heading in enumerate(dict.fromkeys(headings))}
        named = np.zeros((len(rows), len(self._codes)), np.bool_)
        if any(rows):
            lines = [f"{heading or ''}\n\n" for heading in rows]
            matches = self._scan(text := "".join(lines), fold_aligned(text))
            row_of = np.searchsorted(np.cumsum([len(line) for line in lines]), matches[:, 1], side="right")
            found, columns = np.nonzero(self._points[matches[:, 0]] >= _SPECIFIC)
            named[row_of[found], columns] = True
        return named[[rows[heading] for heading in headings]]


def _repeats(keys: NDArray[np.int64]) -> NDArray[np.int64]:
    """Count each key at the place where it first occurs. All other places get 0."""
    _, firsts, counts = np.unique(keys, return_index=True, return_counts=True)
    repeats = np.zeros_like(keys)
    repeats[firsts] = counts
    return repeats


def _compile(themes: list[Theme], codes: list[str]) -> _Table:
    """Expand the terms of these themes into a scanner of their spellings, with what each spelling is worth."""
    entries = [(codes.index(theme.code), *entry) for theme in themes for entry in _spellings_with_points(theme)]
    columns, forms, worths = zip(*entries, strict=True)
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    rows = np.fromiter(map(numbers.__getitem__, chain.from_iterable(forms)), np.int64)
    entry_of = np.repeat(np.arange(len(entries)), list(map(len, forms)))
    # A spelling counts as the first term that has it, so "hire" and "hires" are one term, repeated.
    _, first_use = np.unique(rows, return_index=True)
    # Within each theme, the first term that has a spelling sets its worth.
    cells, first_in_theme = np.unique(rows * len(codes) + np.array(columns)[entry_of], return_index=True)
    table = np.zeros((len(numbers), len(codes)), np.int8)
    table.put(cells, np.array(worths)[entry_of[first_in_theme]])
    acronyms = np.zeros(len(numbers), np.bool_)
    listed = (word for language in LANGUAGES for word in theme_language(language)["acronyms"])
    acronyms[[numbers[word] for word in listed if word in numbers]] = True
    return _Table(WordScanner(numbers), entry_of[first_use].searchsorted(entry_of[first_use]), table, acronyms)


def _spellings_with_points(theme: Theme) -> list[tuple[list[str], int]]:
    """Return the spellings and points of each term of a theme: the user's, then the packaged ones, then its names."""
    terms = [
        (spellings(term.text, (term.language,) if term.language else LANGUAGES), _POINTS[term.strength])
        for term in sorted(theme.terms, key=_precedence)
    ]
    return terms + [(name_spellings(name), _SPECIFIC) for name in theme.names]


def _precedence(term: Term) -> tuple[bool, bool, int]:
    return term.language is not None, term.strength != "exclude", -_POINTS[term.strength]
