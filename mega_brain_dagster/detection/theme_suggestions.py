"""Suggestions of themes that the taxonomy lacks: subjects that sources dwell on, with terms and samples."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import count, groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mega_brain_dagster.core.aligned import fold_aligned
from mega_brain_dagster.core.text import fold, sentence_spans
from mega_brain_dagster.detection.concept_names import concept_key, concept_language
from mega_brain_dagster.detection.spellings import WordScanner, spaced, spellings, theme_language
from mega_brain_dagster.detection.themes import theme_detector
from mega_brain_dagster.detection.vocabulary import Vocabulary
from mega_brain_dagster.language import LANGUAGES, Language, dictionary, guess_language

Numbers = NDArray[np.int64]

_SHORTEST_WORD = 3


@dataclass(frozen=True, slots=True)
class PhraseIndex:
    """One row for each phrase in each chunk, sorted by phrase and then by chunk. A plural counts as its singular."""

    phrases: Sequence[str]
    row_phrase: Numbers
    row_chunk: Numbers
    bounds: Numbers
    """The first row of each phrase, and the number of rows."""
    uses: Numbers
    whole_uses: Numbers
    """The uses that are no part of a longer phrase."""
    subject_uses: Numbers
    """The whole uses after a word such as "about", with no article between: "about security", not "about the bug"."""
    noun_uses: Numbers
    """The whole uses after such a word or an article."""

    @classmethod
    def of(cls, texts: Sequence[str], language: Language, *, least_chunks: int) -> "PhraseIndex":
        """Index the phrases of one to three words that stand in at least `least_chunks` of these texts."""
        # Two signs in a row give an empty word, which keeps a phrase from crossing punctuation.
        numbers: defaultdict[str, int] = defaultdict(count().__next__)
        numbered = [np.fromiter(map(numbers.__getitem__, spaced(f" {text} ").split(" ")), np.int32) for text in texts]
        written = np.concatenate(numbered)
        chunk_at = np.repeat(np.arange(len(texts), dtype=np.int32), [len(part) for part in numbered])
        vocabulary = list(numbers)

        def among(words: frozenset[str]) -> NDArray[np.bool_]:
            return np.array([word in words for word in vocabulary])[written]

        verb_endings = tuple(theme_language(language)["verb_endings"])
        telling = frozenset(w for w in vocabulary if len(w) >= _SHORTEST_WORD and not w.endswith(verb_endings))
        telling = frozenset(filter(str.isalpha, telling - concept_language().empty))
        content, link = among(telling), among(concept_language().inner_links)
        lead = among(frozenset(fold(theme_language(language)["subject_words"]).split()))
        tokens = _singulars(numbers, telling, language)[written]

        alone = np.flatnonzero(content)
        paired = alone[content[alone + 1]]
        triple = np.flatnonzero(content[:-2] & (content | link)[1:-1] & content[2:])
        firsts = np.concatenate((alone, paired, triple))
        lasts = np.concatenate((alone, paired + 1, triple + 2))
        # The first word of the vocabulary is the empty one, which fills the places that a shorter phrase lacks.
        middles = np.where(lasts - firsts == 2, tokens[firsts + 1], 0)
        shape = (len(vocabulary),) * 3
        keys, key_at = np.unique(
            np.ravel_multi_index((tokens[firsts], middles, np.where(lasts > firsts, tokens[lasts], 0)), shape),
            return_inverse=True,
        )

        row_key, row_chunk = np.divmod(np.unique(key_at * len(texts) + chunk_at[firsts]), len(texts))
        sizes = np.bincount(row_key, minlength=len(keys))
        kept = sizes >= least_chunks
        parts = zip(*(part.tolist() for part in np.unravel_index(keys[kept], shape)), strict=True)
        phrases = [" ".join(vocabulary[word] for word in words if word) for words in parts]
        whole = ~content[firsts - 1] & ~content[lasts + 1]
        noun = (lead | among(concept_language().articles))[firsts - 1]
        kinds = (np.ones_like(whole), whole, whole & lead[firsts - 1], whole & noun)
        return cls(
            phrases,
            np.repeat(np.arange(len(phrases)), sizes[kept]),
            row_chunk[kept[row_key]],
            np.concatenate(([0], np.cumsum(sizes[kept]))),
            *(np.bincount(key_at[kind], minlength=len(keys))[kept] for kind in kinds),
        )

    def chunks_of(self, phrase: int) -> Numbers:
        """Return the positions of the chunks that hold a phrase."""
        return self.row_chunk[self.bounds[phrase] : self.bounds[phrase + 1]]

    def tally(self, rows: NDArray[np.bool_]) -> Numbers:
        """Count, for each phrase, how many of the marked rows are its own."""
        return np.bincount(self.row_phrase[rows], minlength=len(self.phrases))


def _singulars(numbers: dict[str, int], telling: frozenset[str], language: Language) -> NDArray[np.int32]:
    """Map each word's number to that of its singular, where the text has both."""
    singulars = np.arange(len(numbers), dtype=np.int32)
    for word in sorted(telling):
        for plural in spellings(word, (language,))[1:]:
            if plural in telling:
                singulars[numbers[plural]] = numbers[word]
    return singulars


_LEAST_CHUNKS = 3
_BY_CHANCE = 2
"""The log-likelihood ratio up to which a source's liking for a phrase says nothing."""
_LONE_WORD, _LONE_SOURCE = 0.6, 0.5
_LEAST_SCORE = 0.3
_MOST_TRIED = 2000
_CHUNKS_READ = 40
_NEARBY = 1
_MOST_COMPANIONS = 9
_LEAST_LIFT = 4
_LEAST_SHARE, _CLOSE_SHARE = 0.1, 0.5
"""Of a term's chunks, the share that lies near the theme's."""
_EVERYDAY_COUNT = 4000
"""A word that the dictionary counts more often is too common to speak for one theme."""
_SAMPLES = 3
_SAMPLE_WORDS = range(25, 81)
_SENTENCE_START = re.compile(r"(?:\A|[.!?:|\n]\W*)\Z")


class ChunkText(NamedTuple):
    """A chunk's text, with what is needed to rank and cite it as a sample."""

    source_id: str
    citation: str
    text: str
    heading: str | None = None
    by_host: bool = False


class Sample(NamedTuple):
    """A cited passage that shows what a suggested theme is about."""

    citation: str
    text: str
    """Whole sentences of the chunk, verbatim."""


class _Written(NamedTuple):
    usual: str
    term: str
    """In the singular if the sources have that, since a term takes its plural by itself."""


@dataclass(frozen=True, slots=True)
class ThemeSuggestion:
    """A theme that the taxonomy could add, with its terms, its extent and sample passages."""

    name: str
    terms: tuple[str, ...]
    """The phrase that gives the name, then those that go with it."""
    weak_terms: tuple[str, ...]
    """Those of the terms that go with other subjects too."""
    sources: int
    chunks: int
    """How many sources and chunks hold the first term."""
    samples: tuple[Sample, ...]


def suggest_themes(chunks: Iterable[ChunkText], vocabulary: Vocabulary, *, limit: int) -> list[ThemeSuggestion]:
    """Suggest at most `limit` new themes, best first. Each source's chunks must come in their order."""
    candidates = [(*found, corpus) for corpus in _corpora(chunks, vocabulary) for found in corpus.candidates()]
    suggestions: list[ThemeSuggestion] = []
    taken: list[str] = []
    for _, phrase, corpus in sorted(candidates, key=lambda candidate: -candidate[0]):
        if len(suggestions) >= limit:
            break
        key = corpus.index.phrases[phrase]
        if not any(_overlap(key, other) for other in taken) and (written := corpus.subject(phrase)):
            taken.append(key)
            name = written.usual[0].upper() + written.usual[1:]
            suggestions.append(corpus.describe(name, [written.term], corpus.index.chunks_of(phrase)))
    return suggestions


def describe_theme(
    name: str, terms: Sequence[str], chunks: Iterable[ChunkText], vocabulary: Vocabulary
) -> ThemeSuggestion | None:
    """Find the terms and samples that go with a name and these terms, in the language that has most of them.

    Return None if no chunk holds any. For the name of a suggestion and no terms, the result is that suggestion.
    """
    found = []
    for corpus in _corpora(chunks, vocabulary):
        term, own = corpus.look_up(name)
        if len(own := np.union1d(own, corpus.holding(terms))):
            found.append(corpus.describe(name, [term, *terms], own))
    return max(found, key=lambda theme: theme.chunks, default=None)


def _corpora(chunks: Iterable[ChunkText], vocabulary: Vocabulary) -> list["_Corpus"]:
    """Group the chunks by language, since among all sources every word of the rarer language would stand out."""
    by_language: dict[Language, dict[str, ChunkText]] = {}
    for _, grouped in groupby(sorted(chunks, key=lambda chunk: chunk.source_id), lambda chunk: chunk.source_id):
        source = list(grouped)
        language = guess_language(" ".join(chunk.text for chunk in source[:50]), sample=5000)
        for chunk in source:
            by_language.setdefault(language, {}).setdefault(chunk.text, chunk)
    return [_Corpus(list(by_language[language].values()), language, vocabulary) for language in sorted(by_language)]


class _Corpus:
    """The distinct chunks of one language, source by source."""

    def __init__(self, chunks: Sequence[ChunkText], language: Language, vocabulary: Vocabulary) -> None:
        self.index = PhraseIndex.of([chunk.text for chunk in chunks], language, least_chunks=_LEAST_CHUNKS)
        self._chunks = chunks
        self._lengths = np.array([len(chunk.text) for chunk in chunks])
        self._language = language
        self._vocabulary = vocabulary
        self._source_at = np.unique([chunk.source_id for chunk in chunks], return_inverse=True)[1]
        self._source_count = int(self._source_at.max()) + 1
        vague = fold(theme_language(language)["vague_words"]).split()
        self._vague = frozenset(form for word in vague for form in spellings(word, (language,)))

    def candidates(self) -> Iterator[tuple[float, int]]:
        """Yield the likeliest subjects with their scores: how far sources dwell on each, times its use as a subject."""
        index, total = self.index, self._source_count
        sizes = np.diff(index.bounds)
        pairs, depths = np.unique(index.row_phrase * total + self._source_at[index.row_chunk], return_counts=True)
        phrase_of, source_of = np.divmod(pairs, total)
        lengths = np.bincount(self._source_at, self._lengths)
        expected = sizes[phrase_of] * lengths[source_of] / max(lengths.sum(), 1)
        surprise = depths * np.log(depths / expected) - (depths - expected) - _BY_CHANCE
        deep = depths >= _LEAST_CHUNKS
        dwelt = deep & (depths > expected) & (surprise > 0)

        def summed(weights: NDArray[np.generic]) -> NDArray[np.float64]:
            return np.bincount(phrase_of, weights.astype(np.float64), len(sizes)).astype(np.float64)

        dwelling = summed(np.sqrt(surprise.clip(0)) * dwelt) * summed(depths * dwelt) / sizes
        # What all sources are about surprises in none of them.
        steady = np.sqrt(summed(np.sqrt(depths) * deep))
        lone = np.array([" " not in phrase for phrase in index.phrases], np.bool_)
        scores = np.where(lone, _LONE_WORD * dwelling, dwelling + steady)
        scores *= (index.subject_uses + index.whole_uses / 20) / (index.uses + _LEAST_CHUNKS) * np.log(sizes)
        scores *= index.subject_uses > 1
        scores = np.where(summed(depths > 0) < min(2, total), _LONE_SOURCE * scores, scores).round(6)
        best = np.argsort(-scores, kind="stable")[:_MOST_TRIED]
        return ((scores.item(phrase), phrase) for phrase in best[scores[best] >= _LEAST_SCORE].tolist())

    def subject(self, phrase: int) -> _Written | None:
        """Return a phrase as it is written, if it can name a theme that the taxonomy lacks."""
        key = self.index.phrases[phrase]
        if " " not in key and not key.endswith(tuple(theme_language(self._language)["abstract_endings"])):
            return None
        written = None if self._is_vague(key) else self._new_term(phrase)
        if not written or self._vocabulary.roles.lookup(written.term):
            return None
        return (
            None if " " not in key and (written.usual != written.term or self._is_everyday(written.term)) else written
        )

    def look_up(self, name: str) -> tuple[str, Numbers]:
        """Return the term that matches a name, and the chunks that hold it."""
        key = " ".join(spaced(name).split())
        for phrase, listed in enumerate(self.index.phrases):
            if listed[:2] == key[:2] and key in spellings(listed, LANGUAGES) and (written := self._written(phrase)):
                return written.term, self.index.chunks_of(phrase)
        return name_term(name), self.holding([name_term(name)])

    def holding(self, terms: Sequence[str]) -> Numbers:
        """Return the chunks that hold one of these terms."""
        ends = np.cumsum(self._lengths + 2)
        starts = _scanner(terms).scan(fold_aligned("\n\n".join(chunk.text for chunk in self._chunks)))[:, 1]
        return np.unique(ends.searchsorted(starts, side="right"))

    def describe(self, name: str, seeds: Sequence[str], own: Numbers) -> ThemeSuggestion:
        """Make a suggestion from the chunks `own`, which hold a seed term, adding the terms that go with it."""
        close: list[str] = []
        weak: list[str] = []
        taken = list(seeds)
        seed_words = {word for seed in seeds for word in _word_keys(seed)}
        for phrase, share in self._companions(own):
            key = self.index.phrases[phrase]
            if len(close) + len(weak) == _MOST_COMPANIONS:
                break
            # One word of a longer term is worth having, as it also stands alone.
            rivals = (other for other in taken if " " in key or " " not in other)
            if self._is_vague(key) or any(_overlap(key, other) for other in rivals):
                continue
            written = self._new_term(phrase)
            if written and (share >= _CLOSE_SHARE / 2 or not self._is_everyday(written.term)):
                taken.append(key)
                akin = " " in key and not seed_words.isdisjoint(_word_keys(key)[:: len(key.split()) - 1])
                (close if akin and share >= _CLOSE_SHARE else weak).append(written.term)
        sources = len(np.unique(self._source_at[own]))
        samples = self._samples(own, _scanner(seeds), _scanner([*close, *weak]))
        return ThemeSuggestion(name, (*seeds, *close, *weak), tuple(weak), sources, len(own), samples)

    def _is_everyday(self, term: str) -> bool:
        return dictionary(self._language).count(term) >= _EVERYDAY_COUNT

    def _is_vague(self, key: str) -> bool:
        """Tell whether a phrase's noun is vague. In Portuguese the noun comes first, or after one adjective."""
        words = key.split()
        nouns = words[-1:] if self._language == "en" else words[: 2 if len(words) == 2 else 1]
        return not self._vague.isdisjoint(nouns)

    def _new_term(self, phrase: int) -> _Written | None:
        """Return a phrase as it is written, unless it is a name or the taxonomy has it."""
        taxonomy, key = self._vocabulary.taxonomy, self.index.phrases[phrase]
        return None if theme_detector(taxonomy).named_in(key) else self._written(phrase)

    def _companions(self, own: Numbers) -> list[tuple[int, float]]:
        """Return the noun phrases that keep near these chunks, closest first, with the share of their use that does."""
        index, total = self.index, self._source_count
        around = (own[:, None] + np.arange(-_NEARBY, _NEARBY + 1)).clip(0, len(self._chunks) - 1)
        near = np.zeros(len(self._chunks), np.bool_)
        near[around[self._source_at[around] == self._source_at[own, None]]] = True
        rows = near[index.row_chunk]
        shared = index.tally(rows)
        shares = shared / np.diff(index.bounds)
        pairs = np.unique(index.row_phrase[rows] * total + self._source_at[index.row_chunk[rows]])
        spread = np.bincount(pairs // total, minlength=len(shared))
        noun = (index.noun_uses * 5 >= index.uses) & (index.noun_uses > 1)
        chance = self._lengths[near].sum() / self._lengths.sum()
        likely = shares >= max(min(_LEAST_LIFT * chance, (1 + chance) / 2), _LEAST_SHARE)
        widespread = spread >= min(3, (len(np.unique(self._source_at[own])) + 1) // 2)
        kept = np.flatnonzero(noun & likely & widespread & (shared >= _LEAST_CHUNKS))
        closeness = (shares[kept] * np.sqrt(shared[kept] * spread[kept])).round(6)
        best = kept[np.argsort(-closeness, kind="stable")][: 10 * _MOST_COMPANIONS]
        return list(zip(best.tolist(), shares[best].tolist(), strict=True))

    def _written(self, phrase: int) -> _Written | None:
        """Return a phrase as it is mostly written, or None if that is with capitals: then it is a name."""
        key = self.index.phrases[phrase]
        scanner = _scanner([key])
        own = self.index.chunks_of(phrase)
        found: Counter[str] = Counter()
        for chunk in own[:: max(1, len(own) // _CHUNKS_READ)].tolist():
            text = self._chunks[chunk].text
            for _, start, end in scanner.scan(fold_aligned(text))[:1].tolist():
                written = text[start:end]
                if written[1:].islower() and _SENTENCE_START.search(text[max(0, start - 6) : start] if start else ""):
                    written = written.lower()
                found[written] += written.replace(" ", "").replace("-", "").isalpha()
        lower = [written for written, times in found.most_common() if times and written.islower()]
        if 2 * sum(found[written] for written in lower) <= found.total():
            return None
        return _Written(lower[0], next((written for written in lower if spaced(written) == key), lower[0]))

    def _samples(self, own: Numbers, named: WordScanner, related: WordScanner) -> tuple[Sample, ...]:
        """Pick the passages that hold most of the theme's terms, from different sources as far as there are any."""
        ranked = []
        for position in own.tolist():
            chunk = self._chunks[position]
            if passage := _passage(chunk.text, named):
                folded = fold_aligned(passage)
                worth = len(np.unique(related.scan(folded)[:, 0])) + min(len(named.scan(folded)), 2)
                poor = chunk.by_host or passage.endswith("?") or "|" in passage or "\n" in passage
                rank = (len(passage.split()) not in _SAMPLE_WORDS, poor, -worth, position)
                ranked.append((rank, chunk.source_id, Sample(chunk.citation, passage)))
        turns: Counter[str] = Counter()
        spread = []
        for rank, source_id, sample in sorted(ranked):
            spread.append((rank[0], turns[source_id], rank, sample))
            turns[source_id] += 1
        return tuple(entry[-1] for entry in sorted(spread)[:_SAMPLES])


def name_term(name: str) -> str:
    """Turn a theme's name into a term, without the signs that a term takes for notation."""
    return " ".join(re.findall(r"[^\W_]+(?:[-'’][^\W_]+)*", name.lower()))


def _scanner(terms: Iterable[str]) -> WordScanner:
    return WordScanner(dict.fromkeys(form for term in terms for form in spellings(term, LANGUAGES)))


def _passage(text: str, scanner: WordScanner) -> str | None:
    """Return the first sentence in which the scanner finds something, with as many after it as make a sample."""
    for _, place, _ in scanner.scan(fold_aligned(text))[:1].tolist():
        spans = [span for span in sentence_spans(text) if span[1] > place]
        passages = [text[spans[0][0] : end] for _, end in spans]
        return next((passage for passage in passages if len(passage.split()) >= _SAMPLE_WORDS.start), passages[-1])
    return None


def _overlap(phrase: str, other: str) -> bool:
    """Tell whether one phrase holds the other, or runs on from it, as "source code" does from "open source"."""
    ours, theirs = _word_keys(phrase), _word_keys(other)
    return set(ours) <= set(theirs) or set(theirs) <= set(ours) or ours[0] == theirs[-1] or ours[-1] == theirs[0]


@lru_cache(maxsize=4096)
def _word_keys(phrase: str) -> tuple[str, ...]:
    return tuple(map(concept_key, spaced(phrase).split()))
