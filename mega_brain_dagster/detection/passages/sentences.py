"""The sentences of a source, made only where something may be quoted."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

from mega_brain_dagster.detection.passages.cues import Language, spaced
from mega_brain_dagster.detection.source_text import SourceText
from mega_brain_dagster.foundation.text import Span, sentence_spans

_LONGEST_SENTENCE = 520
_SHORTEST_CLAUSE = 60
_LIST_MARK = re.compile(r"(?:[-*+•]|\d{1,2}[.)]) (?:\[[ xX]\] )?")
# Every branch opens with a literal, which lets the search skip ahead.
_DEBRIS = re.compile(r"://|www\.|\||\{|\}|`|</|\]\(|\[(?:\]|unintelligible|inaudi|crosstalk)|_[a-z]\w*_|=\w|@mention")
_CLOSERS = "\"')]*_"


@dataclass(slots=True)
class Sentence:
    """One sentence or list item. Its span is within its chunk and leaves out the list mark."""

    chunk: int
    index: int
    start: int
    end: int
    folded: str
    opens_line: bool
    last_mark: str
    word_count: int
    cues: frozenset[str]
    is_prose: bool
    """Whether it is of a length that can be read, holds no markup or link, and sends the reader nowhere else."""

    @property
    def is_statement(self) -> bool:
        return self.is_prose and self.last_mark != "?"


class ChunkSentences:
    """The sentences of one chunk, by position."""

    def __init__(self, source: SourceText, chunk: int, language: Language) -> None:
        self.text = source.chunks[chunk].text
        self.folded = source.folded[source.starts[chunk] : source.starts[chunk] + len(self.text)]
        self._chunk = chunk
        self._language = language
        self._spans = list(sentence_spans(self.text))
        if len(self.text) > _LONGEST_SENTENCE and "." not in self.text:
            self._spans = [clause for span in self._spans for clause in self._clauses(*span)]
        self._starts = [start for start, _ in self._spans]
        self._made: dict[int, Sentence] = {}

    def __len__(self) -> int:
        return len(self._spans)

    def __iter__(self) -> Iterator[Sentence]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, index: int) -> Sentence:
        if index not in self._made:
            self._made[index] = self._make(index)
        return self._made[index]

    def index_at(self, offset: int) -> int:
        return max(0, bisect_right(self._starts, offset) - 1)

    def _make(self, index: int) -> Sentence:
        start, end = self._spans[index]
        opens_line = start == 0 or self.text[start - 1] == "\n"
        if opens_line and (mark := _LIST_MARK.match(self.text, start, end)):
            start = mark.end()
        folded = self.folded[start:end]
        cues = self._language.cues(spaced(folded))
        is_prose = 0 < len(folded) <= _LONGEST_SENTENCE and "pointer" not in cues and not _DEBRIS.search(folded)
        last_mark = folded.rstrip(_CLOSERS)[-1:] or " "
        word_count = folded.count(" ") + 1
        return Sentence(self._chunk, index, start, end, folded, opens_line, last_mark, word_count, cues, is_prose)

    def _clauses(self, start: int, end: int) -> Iterator[Span]:
        """Automatic captions have no full stops. Words that open a new thought stand in for them."""
        while pause := self._language["pause"].search(self.folded, start + _SHORTEST_CLAUSE, end):
            yield start, pause.start()
            start = pause.start() + 1
        yield start, end
