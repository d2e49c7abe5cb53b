"""Passages on a theme: sentences that use its terms, in chunks that are about it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

from mega_brain_dagster.detection.passages.cues import Language, spaced
from mega_brain_dagster.detection.passages.excerpts import Excerpts
from mega_brain_dagster.detection.passages.sentences import ChunkSentences, Sentence
from mega_brain_dagster.detection.term_spellings import LANGUAGES, spellings, theme_language
from mega_brain_dagster.foundation.aligned import fold_aligned
from mega_brain_dagster.foundation.records import Passage, ThemeHit

_MOST_GENERAL = 5
"""For one theme and speaker. No document shows more from one voice in one source."""
_STRENGTH_BY_TERMS = (0.45, 0.65, 0.88, 1.0)
_LOWEST_SCORE = 0.16
_UNHEADED = 0.92
_WITHOUT_REASON, _GENERAL_WITHOUT_REASON = 0.88, 0.7
"""For a sentence that neither advises nor explains."""
_SMALL_PRINT = 0.65
_SPECIAL_CASE = 0.78
_FEWEST_TELLING_WORDS = 8
_WITHOUT_SPECIFIC_TERM = 0.55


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
    weak = _weak_terms(hit.theme_code)
    counts, specific = _term_counts(sentences, words, terms, weak)
    heading = _words_of(chunk.heading or "")
    headed = bool(chunk.heading) and any(term in heading for term in terms)
    if not (headed or chunk.themes or excerpts.is_short):
        # In a long source, a word such as "margin" or "money" does not put a sentence on the theme.
        counts = {index: counts[index] for index in specific}
    marked = set(map(sentences.index_at, marks))
    # A chunk that declares its theme need not use any term of it. A lesson may stand beside the terms.
    beside = range(len(sentences)) if chunk.themes else (i for i in marked if i - 1 in counts or i + 1 in counts)
    for index in sorted({*counts, *beside}, key=lambda index: (index not in specific, -counts.get(index, 0), index)):
        if "general" in filled and index not in marked:
            continue
        sentence, count = sentences[index], counts.get(index, 0)
        if not excerpts.can_stand(sentence):
            continue
        facet = _facet(excerpts.language, sentence)
        if facet in filled or (facet in ("general", "figures") and not count and not chunk.themes):
            continue
        if excerpt := excerpts.around(sentence):
            filled.add(facet)
            strength = (0.4 + 0.6 * hit.confidence) * _STRENGTH_BY_TERMS[min(count, len(_STRENGTH_BY_TERMS) - 1)]
            strength *= _worth(excerpts, sentence, facet) * (1 if headed else _UNHEADED)
            if not (headed or chunk.themes or index in specific):
                strength *= _WITHOUT_SPECIFIC_TERM
            # Where the theme is the tools themselves, naming one is no fault.
            if excerpt.on_tool and any("tool" in excerpts.language.cues(term) for term in terms - weak):
                excerpt = excerpt._replace(on_tool=False)
            yield excerpt.passage("theme", hit.theme_code, facet, strength)


def _worth(excerpts: Excerpts, sentence: Sentence, facet: str) -> float:
    """How much a sentence teaches to someone outside the company, from 0 to 1."""
    cues, above = sentence.cues, excerpts.heading_cues(sentence.chunk)
    worth = 1.0 if "reason" in cues else _GENERAL_WITHOUT_REASON if facet == "general" else _WITHOUT_REASON
    if "small_print" in cues or "small_print" in above or "procedure" in above:
        worth *= _SMALL_PRINT
    if facet in ("general", "figures") and (
        "anecdote" in cues
        or sentence.word_count < _FEWEST_TELLING_WORDS
        or excerpts.language["narrow"].match(sentence.folded)
    ):
        worth *= _SPECIAL_CASE
    return worth


@lru_cache(maxsize=4096)
def _words_of(text: str) -> bytes:
    return spaced(fold_aligned(text))


@cache
def _weak_terms(theme_code: str) -> frozenset[bytes]:
    return frozenset(
        spaced(spelling)
        for language in LANGUAGES
        for term in theme_language(language).get(theme_code, {}).get("weak_terms", ())
        for spelling in spellings(term, (language,))
    )


def _term_counts(
    sentences: ChunkSentences, words: bytes, terms: set[bytes], weak: frozenset[bytes]
) -> tuple[dict[int, int], set[int]]:
    """How many different terms each sentence holds, and which sentences hold one that is not weak."""
    counts: dict[int, int] = {}
    specific: set[int] = set()
    for term in terms:
        offset, previous = -1, None
        while (offset := words.find(term, offset + 1)) >= 0:
            if (index := sentences.index_at(offset)) != previous:
                counts[index] = counts.get(index, 0) + 1
                previous = index
                if term not in weak:
                    specific.add(index)
    return counts, specific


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
