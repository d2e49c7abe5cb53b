"""Passages on a theme: sentences that use its terms, in chunks that are about it."""

from collections import Counter
from collections.abc import Iterator, Sequence

from mega_brain_dagster.detection.passages.cues import Language, spaced
from mega_brain_dagster.detection.passages.excerpts import Excerpts
from mega_brain_dagster.detection.passages.sentences import ChunkSentences, Sentence
from mega_brain_dagster.foundation.aligned import fold_aligned
from mega_brain_dagster.foundation.records import Passage, ThemeHit

_STRENGTH_BY_TERMS = (0.45, 0.65, 0.88, 1.0)
_UNHEADED = 0.92
_WITHOUT_REASON = 0.88
"""For a sentence that neither advises nor explains."""


def theme_passages(excerpts: Excerpts, hits: Sequence[ThemeHit]) -> Iterator[Passage]:
    """For each hit and facet, the quotable sentence with the most terms of the theme."""
    for hit in hits:
        chunk, sentences = excerpts.source.chunks[hit.chunk], excerpts.sentences(hit.chunk)
        terms = {spaced(fold_aligned(keyword)) for keyword in hit.keywords}
        words = spaced(sentences.folded)
        heading = spaced(fold_aligned(chunk.heading or ""))
        strength = (0.4 + 0.6 * hit.confidence) * (1 if any(term in heading for term in terms) else _UNHEADED)
        counts = _term_counts(sentences, words, terms)
        # A chunk that declares its theme need not use any term of it.
        others = range(len(sentences)) if chunk.themes else map(sentences.index_at, excerpts.language.lessons(words))
        filled = set()
        for index in sorted({*counts, *others}, key=lambda index: (-counts[index], index)):
            sentence = sentences[index]
            facet = _facet(excerpts.language, sentence)
            if facet in filled or not (excerpt := excerpts.around(sentence)):
                continue
            if counts[index] or chunk.themes or counts[index - 1] or counts[index + 1]:
                filled.add(facet)
                worth = _STRENGTH_BY_TERMS[min(counts[index], len(_STRENGTH_BY_TERMS) - 1)]
                worth *= 1 if "reason" in sentence.cues else _WITHOUT_REASON
                yield excerpt.passage("theme", hit.theme_code, facet, strength * worth)


def _term_counts(sentences: ChunkSentences, words: bytes, terms: set[bytes]) -> Counter[int]:
    """How many different terms each sentence holds."""
    counts: Counter[int] = Counter()
    for term in terms:
        offset, previous = -1, None
        while (offset := words.find(term, offset + 1)) >= 0:
            if (index := sentences.index_at(offset)) != previous:
                counts[index] += 1
                previous = index
    return counts


def _facet(language: Language, sentence: Sentence) -> str:
    cues, text = sentence.cues, sentence.folded
    if "mistake" in cues:
        return "mistakes"
    if "rule" in cues or ("limit" in cues and language["advice"].match(text)):
        return "rules"
    if "step" in cues:
        return "steps"
    if "principle" in cues:
        return "principles"
    return "figures" if "quantity" in cues and language["figure"].search(text) else "general"
