"""Proposes themes that the taxonomy lacks: phrases that some sources dwell on, with the terms that go with them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
import yaml
from numpy.typing import NDArray

from mega_brain_dagster.detection.concepts import concept_key
from mega_brain_dagster.detection.taxonomy import Taxonomy, format_theme
from mega_brain_dagster.detection.term_spellings import spaced
from mega_brain_dagster.detection.themes.detector import theme_detector
from mega_brain_dagster.detection.themes.phrases import Numbers, PhraseIndex
from mega_brain_dagster.foundation.text import count_of, words

_LEAST_CHUNKS = 3
_DEEP_SOURCE = 3
_MOST_TERMS = 8
_LEAST_LIFT = 4
_SAMPLE = 40
_MOST_TRIED = 2000


@dataclass(frozen=True, slots=True)
class ThemeSuggestion:
    name: str
    terms: tuple[str, ...]
    """The phrase that gives the name, then those that go with it."""
    sources: int
    chunks: int
    """How many sources and chunks hold the first term."""


def suggest_themes(texts: Iterable[tuple[str, str]], taxonomy: Taxonomy, *, limit: int) -> list[ThemeSuggestion]:
    """At most `limit` themes, best first, from pairs of a source's id and a chunk's text."""
    # Repeated text counts once, and sorting keeps the order of arrival out of the result.
    source_of = {text: source for source, text in sorted(texts, reverse=True)}
    if not source_of:
        return []
    chunks = list(source_of)
    source_at = np.unique(list(source_of.values()), return_inverse=True)[1]
    index = PhraseIndex.of(chunks, least_chunks=_LEAST_CHUNKS)
    sources, scores = _concentration(index, source_at)
    detector = theme_detector(taxonomy)

    def usable(phrase: int) -> str | None:
        text = index.phrases[phrase]
        return None if detector.named_in(text) else _common_spelling(text, chunks, index.chunks_of(phrase))

    suggestions: list[ThemeSuggestion] = []
    covered = np.zeros(len(chunks), np.bool_)
    taken: set[str] = set()
    lone = np.array([" " not in phrase for phrase in index.phrases], np.bool_)
    ranked = np.lexsort((-scores, lone))
    for phrase in ranked[scores[ranked] > 0][:_MOST_TRIED].tolist():
        if len(suggestions) >= limit:
            break
        own = index.chunks_of(phrase)
        if covered[own].mean() > 0.5 or concept_key(index.phrases[phrase]) in taken or not (name := usable(phrase)):
            continue
        terms = {concept_key(name): name}
        for term in filter(None, map(usable, _companions(index, phrase, source_at))):
            if len(terms) < _MOST_TERMS and _adds_to(term, list(terms.values())):
                terms.setdefault(concept_key(term), term)
        taken |= terms.keys()
        covered[own] = True
        title = name[0].upper() + name[1:]
        suggestions.append(ThemeSuggestion(title, tuple(terms.values()), int(sources[phrase]), len(own)))
    return suggestions


def suggestions_yaml(suggestions: Sequence[ThemeSuggestion]) -> str:
    """The suggestions as the `themes` part of `config/DOMAINS-TAXONOMY.yaml`."""
    lines = ["themes:"]
    for suggestion in suggestions:
        first, *others = suggestion.terms
        entry = {"title": suggestion.name, "strong_terms": [first], "weak_terms": others}
        block = {format_theme(suggestion.name).upper(): {key: value for key, value in entry.items() if value}}
        dumped = yaml.safe_dump(block, allow_unicode=True, default_flow_style=None, sort_keys=False, width=200)
        lines.append(f"  # {count_of(suggestion.chunks, 'chunk')} in {count_of(suggestion.sources, 'source')}")
        lines += [f"  {line}" for line in dumped.splitlines()]
    return "\n".join(lines) + "\n"


def _adds_to(term: str, terms: Sequence[str]) -> bool:
    """Whether a term has a new word, and is more than the first term's neighbour: "open source" to "source code"."""
    parts, first = words(term), words(terms[0])
    overlaps = len(first) > 1 and (parts[0] == first[-1] or parts[-1] == first[0])
    return not overlaps and not set(parts) <= set(words(" ".join(terms)))


def _concentration(index: PhraseIndex, source_at: Numbers) -> tuple[Numbers, NDArray[np.float64]]:
    """For each phrase, its sources, and a score that is high when several dwell on it and the others pass it by."""
    total = int(source_at.max()) + 1
    pairs, depths = np.unique(index.row_phrase * total + source_at[index.row_chunk], return_counts=True)

    def summed(weights: NDArray[np.generic]) -> NDArray[np.float64]:
        return np.bincount(pairs // total, weights.astype(np.float64), len(index.phrases)).astype(np.float64)

    sources = summed(depths > 0)
    deep = depths >= _DEEP_SOURCE
    dwelling = summed(np.sqrt(depths) * deep)
    share = summed(depths * deep) / np.diff(index.bounds)
    scores = (dwelling * share**2 + np.log1p(sources) / 100) * np.log1p(total / sources)
    return sources.astype(np.int64), np.where(sources >= min(2, total), scores.round(6), 0)


def _companions(index: PhraseIndex, phrase: int, source_at: Numbers) -> list[int]:
    """The phrases that keep to this one's chunks, in more than one of its sources, the closest first."""
    own = index.chunks_of(phrase)
    inside = np.zeros(len(source_at), np.bool_)
    inside[own] = True
    rows = inside[index.row_chunk]
    shared, sizes = index.tally(rows), np.diff(index.bounds)
    total = int(source_at.max()) + 1
    pairs = np.unique(index.row_phrase[rows] * total + source_at[index.row_chunk[rows]])
    spread = np.bincount(pairs // total, minlength=len(sizes))
    likely = shared / sizes >= min(_LEAST_LIFT * len(own) / len(source_at), 0.9)
    close = np.flatnonzero(likely & (shared >= _LEAST_CHUNKS) & (spread >= min(3, spread[phrase])))
    closeness = shared[close] * spread[close] / sizes[close]
    order: list[int] = close[np.argsort(-closeness, kind="stable")][: 4 * _MOST_TERMS].tolist()
    return order


def _common_spelling(phrase: str, texts: Sequence[str], chunks: Numbers) -> str | None:
    """The phrase as it is mostly written, or None if it is hardly ever in lower case: then it is a name."""
    found: Counter[str] = Counter()
    for chunk in islice(chunks.tolist(), 0, None, max(1, len(chunks) // _SAMPLE)):
        start = f" {spaced(texts[chunk])} ".find(f" {phrase} ")
        written = texts[chunk][start : start + len(phrase)]
        if written.replace(" ", "").replace("-", "").isalpha():
            found[written if written.isupper() or not written[1:].islower() or start > 1 else written.lower()] += 1
    plain = Counter({written: times for written, times in found.items() if written.islower() or written.isupper()})
    return plain.most_common(1)[0][0] if 3 * plain.total() > min(len(chunks), _SAMPLE) else None
