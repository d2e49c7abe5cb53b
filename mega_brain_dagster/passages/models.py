"""The trained scores of a passage: whether it is useful, tells something of a role, or is about a theme.

Each is a linear model over hashed words, pairs of words and a few measures. `benchmarks/train_quotes.py` makes the
weights in `models.npz` from the same `Features` that are scored here.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import repeat
from operator import contains, ne, truth
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from mega_brain_dagster.core.errors import require_format
from mega_brain_dagster.core.text import Span
from mega_brain_dagster.detection.source_text import SourceText
from mega_brain_dagster.language.phrases import passage_phrases
from mega_brain_dagster.passages.cutter import Passage
from mega_brain_dagster.sources.fingerprints import word_hashes

WEIGHTS_FILE = Path(__file__).with_name("models.npz")
FORMAT_VERSION = 1
BUCKET_BITS = 18
_ODD = np.uint64(0x9E3779B97F4A7C15)
_AROUND_ROLE = (-3, -2, -1, 0, 1, 2)
"""Words before a role's name and, from 0, after it."""
_NEAR_ROLE = (8, 14)
_BROKEN_OFF = ("--", "...", "…", "—")
_SIGNS = ("?", "|", "\n", ": ", "http", "(", "[", "--", "...", '"', "%")
_SPONSOR_READ_CHUNKS = 2
_LONGEST_MONOLOGUE = 4

_Places = NDArray[np.intp]
_Floats = NDArray[np.float64]


class Bag(NamedTuple):
    """Hashed words for many examples. Each example has the half-open range from `first` to `last` of `buckets`."""

    buckets: _Places
    first: _Places
    last: _Places

    @property
    def damping(self) -> _Floats:
        """Return the weight of each bucket of each example, which is lower in a long example."""
        return 1 / np.sqrt(self.last - self.first + 15.0)


@dataclass(frozen=True, slots=True)
class Features:
    """The input of a model, with one row for each example. Each bag has its own table of weights."""

    bags: Mapping[str, Bag]
    measures: _Floats


class RoleExample(NamedTuple):
    """A passage and a role, with the figures by which the role model judges the pair."""

    passage: int
    names: Sequence[Span]
    """Where the passage names the role, as offsets in its chunk. May be empty."""
    in_context: bool
    in_title: bool
    in_chunk: int
    """How often its whole chunk names the role."""
    nearby: int
    """How often the few chunks before and after do."""
    in_source: int
    other_roles: int
    cues: Sequence[float]
    """The points of each facet, in the sentences that name the role and above the passage."""


class ThemeExample(NamedTuple):
    """A passage and a theme, with the figures by which the theme model judges the pair."""

    passage: int
    theme: str
    distinct_terms: int
    """The theme's terms in the passage."""
    phrases: int
    """Those of them that have several words."""
    terms: int
    """With their repeats."""
    terms_above: int
    rival_terms: int
    """Of the other theme that has most in the passage."""
    nearby: int
    """The few chunks before and after that are on the theme."""
    confidence: float
    rival_confidence: float
    source_share: float
    """Of the source's theme hits."""
    opens: bool
    """A term stands in its first words."""


class PassageScorer:
    """Computes the features and scores of the passages of one source, whose words it hashes once."""

    def __init__(self, source: SourceText, passages: Sequence[Passage]) -> None:
        self._source, self._passages = source, passages
        self._offsets, hashes = word_hashes(source.text, source.folded)
        # A place just outside the text has a word too.
        self._hashes = np.append(hashes, np.uint64(0))
        self._words = bucket(self._hashes)
        pairs = self._hashes * _ODD
        pairs[:-1] += self._hashes[1:]
        self._pairs = bucket(pairs)
        spans = [(source.starts[p.chunk] + p.start, source.starts[p.chunk] + p.end) for p in passages]
        self._spans = np.array(spans, np.intp).reshape(-1, 2)
        self._first, self._last = np.searchsorted(self._offsets, self._spans).T
        self._measures = self._measure() if passages else np.zeros((0, 0))

    def usefulness_features(self) -> Features:
        """Return each passage's words, word pairs, opening and closing words, and measures."""
        places = (self._first, self._first + 1, self._last - 1)
        marks = _marks([self._marked(place, kind) for kind, place in enumerate(places, 1)])
        words, pairs = (Bag(buckets, self._first, self._last) for buckets in (self._words, self._pairs))
        return Features({"words": words, "pairs": pairs, "marks": marks}, self._measures)

    def usefulness(self) -> _Floats:
        """Score each passage's usefulness from 0 to 1. Advertising and a show's opening and closing words get 0."""
        if not self._passages:
            return np.zeros(0)
        promoting = promoting_chunks(self._source)
        return score("usefulness", self.usefulness_features()) * [p.chunk not in promoting for p in self._passages]

    def role_features(self, examples: Sequence[RoleExample]) -> Features:
        """Return each example's features: its passage's, the words around the role's name, and counts and cues."""
        rows = np.array([example.passage for example in examples], np.intp)
        starts = np.array([self._source.starts[self._passages[row].chunk] for row in rows], np.intp)
        named = np.array([bool(example.names) for example in examples])
        spans = np.array([example.names[0] if example.names else (0, 0) for example in examples], np.intp)
        before, after = np.searchsorted(self._offsets, spans + starts[:, None]).T
        around = [self._marked(step + (before if step < 0 else after), 10 + step) * named for step in _AROUND_ROLE]
        plural = [self._source.folded[end - 1 : end] == "s" for end in (starts + spans[:, 1]).tolist()]
        first, last = self._first[rows], self._last[rows]
        counts = [
            (len(e.names), e.in_context, e.in_title, e.in_chunk - len(e.names), e.nearby, e.in_source, e.other_roles)
            for e in examples
        ]
        cues = np.minimum(np.array([example.cues for example in examples]), 2) / 2
        shape = (named, named * plural, named * (before - first < 6), named * (before - first) / (last - first + 1))
        measures = np.column_stack(
            [self._measures[rows], np.log1p(np.array(counts, float)), *shape, cues, cues.max(axis=1)]
        )
        near = np.maximum(before - _NEAR_ROLE[0], first), np.minimum(after + _NEAR_ROLE[1], last)
        focus = {f"near_{name}": bag for name, bag in self._bags(near[0] * named, near[1] * named).items()}
        return Features({**self._bags(first, last), **focus, "marks": _marks(around)}, measures)

    def role_scores(self, examples: Sequence[RoleExample]) -> _Floats:
        """Score from 0 to 1 whether a briefing on each example's role should quote its passage."""
        return score("role", self.role_features(examples)) if examples else np.zeros(0)

    def theme_features(self, examples: Sequence[ThemeExample]) -> Features:
        """Return each example's features.

        A word has its own weight for each shipped theme; other themes go by the measures.
        """
        rows = np.array([example.passage for example in examples], np.intp)
        places, first, last = _gathered(self._first[rows], self._last[rows])
        sizes = last - first
        themes = np.repeat(np.array([crc32(example.theme.encode()) for example in examples], np.uint64), sizes)
        by_theme = Bag(bucket((self._hashes[places] + themes) * _ODD), first, last)
        figures = np.array([example[2:] for example in examples], float)
        density = 10 * figures[:, 2] / (sizes + 15)
        measures = np.column_stack([self._measures[rows], np.log1p(figures[:, :6]), figures[:, 6:], density])
        return Features({"words": Bag(self._words.take(places), first, last), "theme_words": by_theme}, measures)

    def theme_scores(self, examples: Sequence[ThemeExample]) -> _Floats:
        """Score from 0 to 1 whether each example's passage is about its theme."""
        return score("theme", self.theme_features(examples)) if examples else np.zeros(0)

    def _bags(self, first: _Places, last: _Places) -> dict[str, Bag]:
        """Return the words and the pairs of words in these ranges of the source's words."""
        places, *ranges = _gathered(first, last)
        return {"words": Bag(self._words.take(places), *ranges), "pairs": Bag(self._pairs.take(places), *ranges)}

    def _marked(self, places: _Places, kind: int) -> _Places:
        return bucket((self._hashes.take(places, mode="wrap") + np.uint64(kind)) * _ODD)

    def _measure(self) -> _Floats:
        """Return a row of figures for each passage: its place in the talk, its punctuation and its kinds of words."""
        source, passages, sizes = self._source, self._passages, np.maximum(self._last - self._first, 1)
        voices = [source.chunks[passage.chunk].speaker for passage in passages]
        spoken, turn_lengths = _flags(voices), np.array([len(source.chunks[p.chunk].text) for p in passages])
        _, starts, _, contexts, lead_ins, dangles, unfinished, *_ = zip(*passages, strict=True)
        by_setting = (spoken, _flags(dangles), _flags(unfinished), _flags(lead_ins), spoken & _flags(contexts))

        texts = [source.text[start:end] for start, end in self._spans.tolist()]
        last = [text[-1] for text in texts]
        by_edges = (
            _flags(map("?".__eq__, last)),
            _flags(map(str.isalnum, last)),
            _flags(t[0].islower() for t in texts),
        )
        signs = [_flags(map(contains, texts, repeat(sign))) for sign in _SIGNS]
        changes = _flags(map(ne, [None, *voices], [*voices, None]))
        by_turn = (
            spoken * np.log(turn_lengths) / 4,
            _flags(map(str.endswith, texts, repeat(_BROKEN_OFF))),
            _flags([text.count('"') % 2 for text in texts]),
            spoken & changes[:-1],
            spoken & changes[1:],
        )

        initials = np.frombuffer(source.text.encode("latin-1", "replace"), np.uint8).take(self._offsets)
        lengths = np.append(self._offsets[1:], len(source.text)) - self._offsets
        by_word = ((initials >= ord("A")) & (initials <= ord("Z")), initials <= ord("9"), lengths > 8)
        shares = [3 * (_sums(values, self._first, self._last) / sizes) for values in by_word]
        edges = np.minimum(self._spans[:, 0], len(source.text) - self._spans[:, 1]) < 0.02 * len(source.text)
        by_size = (np.log(sizes) / 2, sizes < 8, sizes < 15, sizes < 25, sizes < 40)
        columns = (*by_setting, *by_edges, ~_flags(starts), *signs, *by_turn, *shares, edges, *by_size)
        return np.array(columns, float).T


def _flags(values: Iterable[object]) -> NDArray[np.bool_]:
    return np.frombuffer(bytes(map(truth, values)), np.bool_)


def bucket(hashes: NDArray[np.uint64]) -> _Places:
    """Return the row of each hash in a table of weights."""
    return ((hashes * _ODD) >> np.uint64(64 - BUCKET_BITS)).view(np.intp)


def score(model: str, features: Features) -> _Floats:
    """Apply a model to each example, for a score from 0 to 1.

    Rounding keeps a processor's last bits out of the documents.
    """
    weights = _weights(model)
    total = (features.measures * weights["measures"]).sum(axis=1) + weights["bias"]
    for name, bag in features.bags.items():
        total += _sums(weights[name].take(bag.buckets), bag.first, bag.last) * bag.damping * weights["scale"]
    return np.asarray(np.round(1 / (1 + np.exp(-total)), 3))


def promoting_chunks(source: SourceText) -> set[int]:
    """Return the chunks that hold a phrase of advertising, an intro or an outro, with the rest of a short turn."""
    found, chunks = set[int](), source.chunks
    for _, start, end in passage_phrases("promotion").find(source.folded):
        first = last = source.locate(start, end)[0]
        speaker = chunks[first].speaker
        while speaker and last + 1 < len(chunks) and chunks[last + 1].speaker == speaker:
            if (last := last + 1) - first > _LONGEST_MONOLOGUE:
                last = first
                break
        found.update(range(first, min(last, first + _SPONSOR_READ_CHUNKS) + 1))
    return found


def _gathered(first: _Places, last: _Places) -> tuple[_Places, _Places, _Places]:
    """Return all places in these half-open ranges as one array, and the range that each takes in that array."""
    sizes = np.maximum(last - first, 0)
    ends = sizes.cumsum()
    return np.arange(ends[-1]) + np.repeat(first + sizes - ends, sizes), ends - sizes, ends


def _marks(columns: Sequence[_Places]) -> Bag:
    """Make a bag of the words in telling places, such as the opening, from one column for each place."""
    first = np.arange(len(columns[0])) * len(columns)
    return Bag(np.stack(columns, axis=1).ravel(), first, first + len(columns))


def _sums(values: NDArray[np.generic], first: _Places, last: _Places) -> _Floats:
    """Sum the whole numbers in each half-open range of `values`."""
    bounds = np.empty(2 * len(first), np.intp)
    bounds[::2], bounds[1::2] = first, last
    # `reduceat` takes no bound past the end, and gives an empty range its first value.
    sums = np.add.reduceat(np.concatenate((values, np.zeros(1, values.dtype))), bounds, dtype=np.int32)[::2]
    return np.asarray(sums * (first < last), float)


@cache
def _weights(model: str) -> dict[str, NDArray[np.float64]]:
    with np.load(WEIGHTS_FILE) as stored:
        require_format(WEIGHTS_FILE, int(stored["version"]), FORMAT_VERSION)
        return {key.partition(".")[2]: stored[key] for key in stored.files if key.startswith(f"{model}.")}
