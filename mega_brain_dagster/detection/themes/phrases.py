"""Which chunks hold which phrases of one to three words, and how each phrase is used, counted with arrays."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.typing import NDArray

from mega_brain_dagster.core.text import fold
from mega_brain_dagster.detection.concepts.language import concept_language
from mega_brain_dagster.detection.term_spellings import spaced, spellings, theme_language
from mega_brain_dagster.language import Language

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
        return self.row_chunk[self.bounds[phrase] : self.bounds[phrase + 1]]

    def tally(self, rows: NDArray[np.bool_]) -> Numbers:
        """For each phrase, how many of these rows are its own."""
        return np.bincount(self.row_phrase[rows], minlength=len(self.phrases))


def _singulars(numbers: dict[str, int], telling: frozenset[str], language: Language) -> NDArray[np.int32]:
    """For each word's number, that of its singular where the text has both."""
    singulars = np.arange(len(numbers), dtype=np.int32)
    for word in sorted(telling):
        for plural in spellings(word, (language,))[1:]:
            if plural in telling:
                singulars[numbers[plural]] = numbers[word]
    return singulars
