"""Grows a sentence into an excerpt that can be understood alone, or finds that it cannot be."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from mega_brain_dagster.detection.passages.cues import Language, spaced
from mega_brain_dagster.detection.source_text import SourceText
from mega_brain_dagster.foundation.records import EntityType, Passage, Speaker
from mega_brain_dagster.foundation.text import sentence_spans

HEADING_JOINT = " > "
_MOST_SENTENCES = 4
_LONGEST_SENTENCE = 520
_LONGEST_EXCERPT = 700
_LONGEST_CONTEXT = 280
_FEWEST_WORDS = 4
_LIST_MARK = re.compile(r"(?:[-*+•]|\d{1,2}[.)]) (?:\[[ xX]\] )?")
_DEBRIS = re.compile(r"://|www\.|[|{}`]|</|\]\(|\[(?:unintelligible|inaudible|crosstalk|inaudivel)|_\w+_|\w=\w")
_CLOSERS = "\"')]”’*_"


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
    cues: set[str] | None = None


class Excerpt(NamedTuple):
    """Consecutive sentences of a chunk, with how well they read alone, from 0 to 1."""

    chunk: int
    start: int
    end: int
    quality: float
    context: str | None

    def passage(
        self, entity_type: EntityType, name: str, facet: str, strength: float, related: str | None = None
    ) -> Passage:
        score = round(min(1.0, strength * self.quality), 3)
        return Passage(self.chunk, self.start, self.end, entity_type, name, facet, score, self.context, related)


class Excerpts:
    """The sentences of one source. A chunk is split only when something in it may be quoted."""

    def __init__(self, source: SourceText, speakers: Sequence[Speaker], language: Language) -> None:
        self.source = source
        self.language = language
        self._hosts = {speaker.label for speaker in speakers if speaker.part == "host"}
        self._sentences: dict[int, list[Sentence]] = {}
        self._excerpts: dict[tuple[int, int], Excerpt | None] = {}
        self._filler = language["filler"]
        self._leaning = language["leaning"]
        self._continuing = language["continuing"]

    def folded(self, chunk: int) -> str:
        start = self.source.starts[chunk]
        return self.source.folded[start : start + len(self.source.chunks[chunk].text)]

    def sentences(self, chunk: int) -> list[Sentence]:
        if chunk not in self._sentences:
            text, folded = self.source.chunks[chunk].text, self.folded(chunk)
            found: list[Sentence] = []
            for start, end in sentence_spans(text):
                opens_line = start == 0 or text[start - 1] == "\n"
                if opens_line and (mark := _LIST_MARK.match(text, start, end)):
                    start = mark.end()
                words = folded[start:end]
                last_mark = words.rstrip(_CLOSERS)[-1:]
                found.append(
                    Sentence(chunk, len(found), start, end, words, opens_line, last_mark, words.count(" ") + 1)
                )
            self._sentences[chunk] = found
        return self._sentences[chunk]

    def sentence_at(self, chunk: int, offset: int) -> Sentence:
        sentences = self.sentences(chunk)
        return sentences[max(0, bisect_right(sentences, offset, key=lambda sentence: sentence.start) - 1)]

    def cues(self, sentence: Sentence) -> set[str]:
        if sentence.cues is None:
            sentence.cues = self.language.cues(spaced(sentence.folded))
        return sentence.cues

    def is_statement(self, sentence: Sentence) -> bool:
        """Whether a sentence is clean prose that asks nothing and points nowhere."""
        return (
            0 < len(sentence.folded) <= _LONGEST_SENTENCE
            and sentence.last_mark != "?"
            and "pointer" not in self.cues(sentence)
            and not _DEBRIS.search(sentence.folded)
        )

    def around(self, core: Sentence) -> Excerpt | None:
        """The excerpt that holds a sentence, what it leans on, and what completes it."""
        key = core.chunk, core.index
        if key not in self._excerpts:
            self._excerpts[key] = self._grow(core)
        return self._excerpts[key]

    def _grow(self, core: Sentence) -> Excerpt | None:
        if core.word_count < _FEWEST_WORDS or not self.is_statement(core):
            return None
        sentences = self.sentences(core.chunk)
        if core.last_mark == ":" and core is sentences[-1]:
            return self._list_below(core)
        first = core
        while self.leans(first):
            if first.index == 0 or first.opens_line or core.index - first.index == 2:
                return None
            first = sentences[first.index - 1]
            if not self.is_statement(first) or first.word_count < _FEWEST_WORDS:
                return None
        last = core
        for following in sentences[core.index + 1 : first.index + _MOST_SENTENCES]:
            if following.end - first.start > _LONGEST_EXCERPT or not self._completes(core, last, following):
                break
            last = following
        if last.last_mark in ":,;-" or last.end - first.start > _LONGEST_EXCERPT:
            return None
        quality = self._quality(first, core, last) * 0.85 ** (core.index - first.index)
        return Excerpt(core.chunk, first.start, last.end, quality, self.context(first))

    def opening(self, chunk: int, context: str) -> Excerpt | None:
        """The first run of sentences or items in a chunk that read well below a heading or lead-in."""
        run: list[Sentence] = []
        for sentence in self.sentences(chunk):
            fits = self.is_statement(sentence) and (bool(run) or (sentence.opens_line and not self.leans(sentence)))
            if run and (not fits or len(run) == _MOST_SENTENCES or sentence.end - run[0].start > _LONGEST_EXCERPT):
                break
            if fits:
                run.append(sentence)
        while run and run[-1].last_mark == ":":
            run.pop()
        # A run of bare names is a table of contents or a list of links.
        if not run or (max(sentence.word_count for sentence in run) <= _FEWEST_WORDS + 1 and not self._has_figure(run)):
            return None
        return Excerpt(chunk, run[0].start, run[-1].end, self._quality(run[0], run[0], run[-1]), context)

    def _has_figure(self, run: Sequence[Sentence]) -> bool:
        return any(self.language["figure"].search(sentence.folded) for sentence in run)

    def _list_below(self, lead_in: Sentence) -> Excerpt | None:
        chunks, below = self.source.chunks, lead_in.chunk + 1
        if below == len(chunks) or chunks[below].heading != chunks[lead_in.chunk].heading or self.leans(lead_in):
            return None
        return self.opening(below, self.text(lead_in)) if "\n" in chunks[below].text else None

    def leans(self, sentence: Sentence) -> bool:
        """Whether a sentence opens with a word that only the text before it explains."""
        filler = self._filler.match(sentence.folded)
        return bool(self._leaning.match(sentence.folded, filler.end() if filler else 0))

    def _completes(self, core: Sentence, last: Sentence, following: Sentence) -> bool:
        if following.opens_line:
            return core.last_mark == ":" and following.last_mark != ":" and self.is_statement(following)
        return (
            last.index - core.index < 2
            and following.last_mark in ".!"
            and following.word_count > _FEWEST_WORDS
            and bool(self._continuing.match(following.folded))
            and self.is_statement(following)
            and not following.folded.endswith("..")
        )

    def _quality(self, first: Sentence, core: Sentence, last: Sentence) -> float:
        chunk = self.source.chunks[core.chunk]
        text = chunk.text[first.start : last.end]
        cues = self.cues(core)
        faults = (
            (0.9, bool(self._filler.match(first.folded))),
            (0.8, "--" in text or "..." in text or "…" in text),
            (0.75, text[0].islower()),
            (0.85, last.last_mark not in ".!" and core.last_mark != ":"),
            (0.8, "hedge" in cues),
            (0.8, "reference" in cues),
            (0.8, "procedure" in cues),
            (0.9, chunk.speaker in self._hosts),
        )
        # Of two sound excerpts the fuller one ranks first, up to the length of a short paragraph.
        quality = 0.8 + 0.2 * min(len(text), 200) / 200 - 0.1 * max(0, len(text) - 400) / 300
        for factor, present in faults:
            if present:
                quality *= factor
        return quality

    def context(self, first: Sentence) -> str | None:
        """The question that an excerpt answers, else the lead-in of its list, else its heading."""
        chunk = self.source.chunks[first.chunk]
        if chunk.speaker and (question := self._question(first)):
            return question
        if lead_in := self._lead_in(first):
            return self.text(lead_in)
        return chunk.heading and HEADING_JOINT.join(chunk.heading.split(HEADING_JOINT)[-2:])

    def text(self, sentence: Sentence) -> str:
        return self.source.chunks[sentence.chunk].text[sentence.start : sentence.end]

    def _lead_in(self, item: Sentence) -> Sentence | None:
        """The line that opens an item's list. Chunks keep no indentation, so after a second colon it is unknown."""
        if "\n" not in self.source.chunks[item.chunk].text:
            return None
        above = self.sentences(item.chunk)[: item.index]
        if item.chunk and self.source.chunks[item.chunk - 1].heading == self.source.chunks[item.chunk].heading:
            above = self.sentences(item.chunk - 1)[-1:] + above
        colons = [sentence for sentence in above if sentence.last_mark == ":"]
        if len(colons) != 1 or len(colons[0].folded) > _LONGEST_CONTEXT or not self.is_statement(colons[0]):
            return None
        return colons[0]

    def _question(self, first: Sentence) -> str | None:
        chunks, before = self.source.chunks, first.chunk - 1
        if before < 0 or chunks[before].speaker == chunks[first.chunk].speaker or "?" not in chunks[before].text:
            return None
        for sentence in reversed(self.sentences(before)[-3:]):
            asks = sentence.last_mark == "?" and sentence.word_count >= _FEWEST_WORDS
            if asks and len(sentence.folded) <= _LONGEST_CONTEXT and not _DEBRIS.search(sentence.folded):
                return self.text(sentence)
        return None
