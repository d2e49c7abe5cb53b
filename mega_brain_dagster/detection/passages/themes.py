"""Passages on a theme: sentences that use its terms, in chunks that are about it."""

from collections.abc import Iterator, Sequence

from mega_brain_dagster.detection.passages.cues import spaced
from mega_brain_dagster.detection.passages.excerpts import Excerpts, Sentence
from mega_brain_dagster.foundation.aligned import fold_aligned
from mega_brain_dagster.foundation.records import Passage, ThemeHit

_STRENGTH_BY_TERMS = (0.4, 0.6, 0.85, 1.0)
_UNHEADED = 0.9
_CANDIDATES = 3


def theme_passages(excerpts: Excerpts, hits: Sequence[ThemeHit]) -> Iterator[Passage]:
    """For each hit, the best passage of each facet."""
    for hit in hits:
        terms = {spaced(fold_aligned(keyword)) for keyword in hit.keywords}
        chunk = excerpts.source.chunks[hit.chunk]
        heading = spaced(fold_aligned(chunk.heading or ""))
        strength = (0.4 + 0.6 * hit.confidence) * (1 if any(term in heading for term in terms) else _UNHEADED)
        counted = []
        for sentence in excerpts.sentences(hit.chunk):
            words = spaced(sentence.folded)
            # A chunk that declares its theme need not use any term of it.
            if (count := sum(term in words for term in terms)) or chunk.themes:
                counted.append((min(count, len(_STRENGTH_BY_TERMS) - 1), sentence))
        best: dict[str, Passage] = {}
        for count, sentence in counted:
            if excerpt := excerpts.around(sentence):
                facet = _facet(excerpts, sentence)
                passage = excerpt.passage("theme", hit.theme_code, facet, strength * _STRENGTH_BY_TERMS[count])
                if facet not in best or passage.score > best[facet].score:
                    best[facet] = passage
        yield from best.values()


def _facet(excerpts: Excerpts, sentence: Sentence) -> str:
    cues, language, text = excerpts.cues(sentence), excerpts.language, sentence.folded
    if "mistake" in cues:
        return "mistakes"
    if "rule" in cues or ("limit" in cues and language["advice"].match(text)):
        return "rules"
    if "step" in cues or language["sequence"].match(text):
        return "steps"
    if "principle" in cues:
        return "principles"
    return "figures" if language["figure"].search(text) else "general"
