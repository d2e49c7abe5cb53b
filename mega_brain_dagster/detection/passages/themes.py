"""Passages on a theme: sentences that use its terms, in chunks that are about it."""

from collections.abc import Iterator, Sequence

from mega_brain_dagster.detection.passages.excerpts import Excerpts, Sentence
from mega_brain_dagster.foundation.aligned import fold_aligned
from mega_brain_dagster.foundation.records import Passage, ThemeHit


def theme_passages(excerpts: Excerpts, hits: Sequence[ThemeHit]) -> Iterator[Passage]:
    """For each hit, the best passage of each facet."""
    for hit in hits:
        terms = [fold_aligned(keyword) for keyword in hit.keywords]
        best: dict[str, Passage] = {}
        for sentence in excerpts.sentences(hit.chunk):
            count = sum(term in sentence.folded for term in terms)
            if count and (excerpt := excerpts.around(sentence)):
                facet = _facet(excerpts, sentence)
                strength = (0.5 + 0.5 * hit.confidence) * (0.55 + 0.15 * min(count, 3))
                passage = excerpt.passage("theme", hit.theme_code, facet, strength)
                if facet not in best or passage.score > best[facet].score:
                    best[facet] = passage
        yield from best.values()


def _facet(excerpts: Excerpts, sentence: Sentence) -> str:
    cues = excerpts.cues(sentence)
    for cue, facet in (("mistake", "mistakes"), ("rule", "rules"), ("step", "steps"), ("principle", "principles")):
        if cue in cues:
            return facet
    return "figures" if excerpts.language["figure"].search(sentence.folded) else "general"
