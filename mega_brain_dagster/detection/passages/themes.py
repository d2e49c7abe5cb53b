"""Passages on a theme: sentences that use its terms, in chunks that are about it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache

from mega_brain_dagster.detection.passages.cues import Language, spaced
from mega_brain_dagster.detection.passages.excerpts import Excerpts
from mega_brain_dagster.detection.passages.sentences import ChunkSentences, Sentence
from mega_brain_dagster.foundation.aligned import fold_aligned
from mega_brain_dagster.foundation.records import Passage, ThemeHit

_MOST_GENERAL = 5
"""For one theme and speaker. No document shows more from one voice in one source."""
_STRENGTH_BY_TERMS = (0.45, 0.65, 0.88, 1.0)
_LOWEST_SCORE = 0.25
_UNHEADED = 0.92
_WITHOUT_REASON = 0.88
"""For a sentence that neither advises nor explains."""


def theme_passages(excerpts: Excerpts, hits: Sequence[ThemeHit]) -> Iterator[Passage]:
    """The passages of each hit. Only the most confident hits of a theme and speaker give general ones."""
    general: Counter[tuple[str, str | None]] = Counter()
    for hit in sorted(hits, key=lambda hit: (-hit.confidence, hit.chunk)):
        voice = hit.theme_code, excerpts.source.chunks[hit.chunk].speaker
        for passage in _passages(excerpts, hit, filled={"general"} if general[voice] >= _MOST_GENERAL else set()):
            if passage.score >= _LOWEST_SCORE or excerpts.is_short:
                general[voice] += passage.facet == "general"
                yield passage


def _passages(excerpts: Excerpts, hit: ThemeHit, filled: set[str]) -> Iterator[Passage]:
    """For each facet not yet filled, the quotable sentence with the most terms of the theme."""
    chunk, start = excerpts.source.chunks[hit.chunk], excerpts.source.starts[hit.chunk]
    words = spaced(excerpts.source.folded[start : start + len(chunk.text)])
    marks = excerpts.language.facet_marks(words)
    if filled and not marks:
        return
    sentences = excerpts.sentences(hit.chunk)
    terms = set(map(_words_of, hit.keywords))
    counts = _term_counts(sentences, words, terms)
    marked = set(map(sentences.index_at, marks))
    # A chunk that declares its theme need not use any term of it. A lesson may stand beside the terms.
    beside = range(len(sentences)) if chunk.themes else (i for i in marked if i - 1 in counts or i + 1 in counts)
    for index in sorted({*counts, *beside}, key=lambda index: (-counts.get(index, 0), index)):
        if "general" in filled and index not in marked:
            continue
        sentence, count = sentences[index], counts.get(index, 0)
        facet = _facet(excerpts.language, sentence)
        if facet in filled or (facet in ("general", "figures") and not count and not chunk.themes):
            continue
        if excerpt := excerpts.around(sentence):
            filled.add(facet)
            strength = (0.4 + 0.6 * hit.confidence) * _STRENGTH_BY_TERMS[min(count, len(_STRENGTH_BY_TERMS) - 1)]
            strength *= 1 if "reason" in sentence.cues else _WITHOUT_REASON
            heading = _words_of(chunk.heading or "")
            strength *= 1 if chunk.heading and any(term in heading for term in terms) else _UNHEADED
            yield excerpt.passage("theme", hit.theme_code, facet, strength)


@lru_cache(maxsize=4096)
def _words_of(text: str) -> bytes:
    return spaced(fold_aligned(text))


def _term_counts(sentences: ChunkSentences, words: bytes, terms: set[bytes]) -> dict[int, int]:
    """How many different terms each sentence holds."""
    counts: dict[int, int] = {}
    for term in terms:
        offset, previous = -1, None
        while (offset := words.find(term, offset + 1)) >= 0:
            if (index := sentences.index_at(offset)) != previous:
                counts[index] = counts.get(index, 0) + 1
                previous = index
    return counts


def _facet(language: Language, sentence: Sentence) -> str:
    cues, text = sentence.cues, sentence.folded
    if "mistake" in cues:
        return "mistakes"
    if "rule" in cues or ("limit" in cues and language["advice"].match(text)):
        return "rules"
    if "step" in cues or language["first_step"].match(text):
        return "steps"
    if "principle" in cues:
        return "principles"
    return "figures" if "quantity" in cues and language["figure"].search(text) else "general"
