"""Which chunks hold which words and two-word phrases, counted with arrays."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.typing import NDArray

from mega_brain_dagster.detection.concepts.language import concept_language
from mega_brain_dagster.detection.term_spellings import LANGUAGES, spaced, theme_language
from mega_brain_dagster.foundation.text import fold

Numbers = NDArray[np.int64]

_SHORTEST_WORD = 3


@dataclass(frozen=True, slots=True)
class PhraseIndex:
    """One row for each phrase in each chunk, sorted by phrase and then by chunk. A lone word is a phrase too."""

    phrases: Sequence[str]
    row_phrase: Numbers
    row_chunk: Numbers
    bounds: Numbers
    """The first row of each phrase, and the number of rows."""

    @classmethod
    def of(cls, texts: Sequence[str], *, least_chunks: int) -> "PhraseIndex":
        # Two signs in a row give an empty word, which keeps a phrase from crossing punctuation.
        numbers: defaultdict[str, int] = defaultdict(count().__next__)
        numbered = [np.fromiter(map(numbers.__getitem__, spaced(f"{text} ").split(" ")), np.int64) for text in texts]
        tokens = np.concatenate(numbered)
        chunk_at = np.repeat(np.arange(len(texts)), [len(part) for part in numbered])
        vocabulary = list(numbers)
        empty = _empty_words()
        content = np.array([len(w) >= _SHORTEST_WORD and w.isalpha() and w not in empty for w in vocabulary])[tokens]
        joints = ["", " ", *(f" {link} " for link in sorted(concept_language().inner_links))]
        joint_at = np.array([joints.index(f" {w} ") if f" {w} " in joints else 0 for w in vocabulary])[tokens]

        alone = np.flatnonzero(content)
        paired = np.flatnonzero(content[:-1] & content[1:])
        linked = np.flatnonzero(content[:-2] & (joint_at[1:-1] > 0) & content[2:])
        firsts = np.concatenate((alone, paired, linked))
        lasts = np.concatenate((alone, paired + 1, linked + 2))
        joint = np.concatenate((np.zeros_like(alone), np.ones_like(paired), joint_at[linked + 1]))
        shape = (len(vocabulary), len(joints), len(vocabulary))
        keys, key_at = np.unique(
            np.ravel_multi_index((tokens[firsts], joint, tokens[lasts]), shape), return_inverse=True
        )

        row_key, row_chunk = np.divmod(np.unique(key_at * len(texts) + chunk_at[firsts]), len(texts))
        sizes = np.bincount(row_key, minlength=len(keys))
        kept = sizes >= least_chunks
        parts = zip(*(part.tolist() for part in np.unravel_index(keys[kept], shape)), strict=True)
        phrases = [vocabulary[a] + (joints[j] + vocabulary[b] if j else "") for a, j, b in parts]
        row_phrase = np.repeat(np.arange(len(phrases)), sizes[kept])
        return cls(phrases, row_phrase, row_chunk[kept[row_key]], np.concatenate(([0], np.cumsum(sizes[kept]))))

    def chunks_of(self, phrase: int) -> Numbers:
        return self.row_chunk[self.bounds[phrase] : self.bounds[phrase + 1]]

    def tally(self, rows: NDArray[np.bool_]) -> Numbers:
        """For each phrase, how many of these rows are its own."""
        return np.bincount(self.row_phrase[rows], minlength=len(self.phrases))


def _empty_words() -> frozenset[str]:
    listed = (fold(theme_language(language)["empty_words"]).split() for language in LANGUAGES)
    return concept_language().stops.union(concept_language().plain, *listed)
