"""The cutter of passages: complete thoughts, each inside one chunk, with what a reader needs above it.

Every chunk is covered, since any text may answer a question. Which passages are worth showing is for the scores to say.
"""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence
from functools import cache, lru_cache
from itertools import accumulate
from math import inf
from typing import NamedTuple

from mega_brain_dagster.core.aligned import fold_aligned
from mega_brain_dagster.core.records import Chunk
from mega_brain_dagster.core.text import Span, sentence_spans
from mega_brain_dagster.detection.source_text import SourceText
from mega_brain_dagster.language import language_data
from mega_brain_dagster.language.phrases import any_phrase, listed_phrases, passage_phrases

HEADING_JOINT = " > "
_MOST_WORDS = 110
_MOST_WORDS_WITH_REFERENT = 125
_FEWEST_WORDS = 30
_LONGEST_ANNOUNCEMENT = 14
_LONGEST_CONTEXT = 320
_RUN_ON = 520
_SHORTEST_QUESTION = 45
"""Characters. A shorter one, such as "Why is that?", takes in the sentence before it."""
_LONGEST_ASIDE = 40
"""Characters. A shorter turn, such as "Right.", does not end the answer that it interrupts."""
_QUESTION_REACH = 2200
"""Characters. Further into an answer, the talk has moved on."""
# The patterns that cutting uses, each around its own list of phrases in passages.yaml.
_WORDINGS = {
    "filler": "{filler}++",
    "referents": "{filler}*?{own}",
    "prompts": "{filler}*?{own}",
    "tags": r"(?:^|, ){own}\?$",
    "contents": "{own}",
    "pauses": " (?={own})",
}
_LIST_MARK = re.compile(r"(?:[-*+•]|\d{1,2}[.)]) (?:\[[ x]\] )?")
# What a cut costs, in words of distance from the middle.
_BEFORE_REFERENT, _AFTER_ANNOUNCEMENT, _INSIDE_LINE, _LEAVES_SCRAP = 22, 45, 10, 25

_Excerpt = tuple[str | None, Span | None]
"""Words that are shown above a passage, and their span in the whole source."""
_NOTHING: _Excerpt = (None, None)


class Passage(NamedTuple):
    """A half-open span of a chunk's text."""

    chunk: int
    start: int
    end: int
    context: str | None
    """The question that it answers, or the headings above it."""
    lead_in: str | None
    """The sentence that introduces it, where that stands in the chunk before or at the top of its list."""
    dangles: bool
    """It opens on a referent that it could not take in."""
    unfinished: bool
    """It announces a point that it could not take in."""
    question_span: Span | None = None
    """Where the question stands in the whole source, if the context is one."""
    lead_in_span: Span | None = None
    """Where the lead-in stands in the whole source."""

    @property
    def above(self) -> str:
        """Return the question or headings, and the lead-in, that a reader is shown above the passage."""
        return joined_context(self.context, self.lead_in)


def joined_context(context: str | None, lead_in: str | None) -> str:
    """Join a passage's context and lead-in into the line that a reader is shown above it."""
    return f"{context}{HEADING_JOINT}{lead_in}" if context and lead_in else context or lead_in or ""


@cache
def _wording(name: str) -> re.Pattern[str]:
    """Compile one of `_WORDINGS`. A question needs few of them, and all together take a tenth of a second."""
    lists = language_data("passages")
    filler = any_phrase(listed_phrases(lists["filler"]))
    own = any_phrase(listed_phrases(lists[name]))
    return re.compile(_WORDINGS[name].format(filler=rf"(?:{filler}[ ,.!?~-]*+)", own=own))


class Sentences:
    """A chunk's text and its fold, cut into sentences. `offset` is where it starts in the source."""

    __slots__ = ("folded", "heading", "offset", "sentences", "speaker", "text", "unbroken")

    def __init__(self, chunk: Chunk, folded: str, offset: int = 0) -> None:
        self.text, self.speaker, self.heading = chunk.text, chunk.speaker, chunk.heading
        self.folded, self.offset = folded, offset
        self.sentences, self.unbroken = list(sentence_spans(self.text)), self.text.replace("\n", " ")

    def words(self, start: int, end: int) -> int:
        """Count the words in a span."""
        return self.unbroken.count(" ", start, end) + 1

    def fits(self, start: int, end: int) -> bool:
        """Tell whether a span is short enough for one passage."""
        return end - start < 2 * _MOST_WORDS or self.words(start, end) <= _MOST_WORDS

    def leans(self, sentence: Span) -> bool:
        """Tell whether a sentence opens with a word, such as "that", which needs the sentence before it."""
        return _wording("referents").match(self.folded, sentence[0], sentence[1]) is not None

    def is_filler(self, sentence: Span) -> bool:
        """Tell whether a sentence is only words such as "yeah" and "right"."""
        return _wording("filler").fullmatch(self.folded, sentence[0], sentence[1]) is not None

    def announces(self, sentence: Span) -> bool:
        """Tell whether a sentence promises a point that the next one makes."""
        start, end = sentence
        return self.text[end - 1] == ":" or (
            end - start < 8 * _LONGEST_ANNOUNCEMENT
            and bool(passage_phrases("announcements").find(self.folded[start:end]))
            and self.words(start, end) <= _LONGEST_ANNOUNCEMENT
        )

    def asks(self, sentence: Span) -> bool:
        """Tell whether a sentence is a real question or a request such as "tell us how"."""
        start, end = sentence
        if self.text[end - 1] == "?":
            return not _wording("tags").search(self.folded[max(start, end - 30) : end])
        return _wording("prompts").match(self.folded, start, end) is not None

    def excerpt(self, start: int, end: int) -> _Excerpt:
        """Return the text of a span, with its place in the source."""
        return self.text[start:end], (self.offset + start, self.offset + end)


def cut_passages(source: SourceText, hidden: Collection[int] = ()) -> list[Passage]:
    """Cut a source into passages, in text order. A `hidden` chunk gives none, and is no other passage's context."""
    chunks = [
        Sentences(chunk, source.folded[start : start + len(chunk.text)], start)
        for chunk, start in zip(source.chunks, source.starts, strict=True)
    ]
    questions = _questions(chunks, hidden) if any(chunk.speaker for chunk in chunks) else [_NOTHING] * len(chunks)
    passages = []
    for position, (chunk, (question, asked_at)) in enumerate(zip(chunks, questions, strict=True)):
        if position in hidden:
            continue
        before = chunks[position - 1] if position and position - 1 not in hidden else None
        context = question or (chunk.heading and _nearest_headings(chunk.heading))
        for first, last in _runs(chunk):
            opening, closing = chunk.sentences[first], chunk.sentences[last]
            mark = _LIST_MARK.match(chunk.folded, opening[0], opening[1])
            start, dangles, unfinished = (
                mark.end() if mark else opening[0],
                chunk.leans(opening),
                chunk.announces(closing),
            )
            lead_in, led_at = _lead_in(chunk, first, before, dangles)
            passages.append(
                Passage(position, start, closing[1], context, lead_in, dangles, unfinished, asked_at, led_at)
            )
    return passages


def only_announces(text: str) -> bool:
    """Tell whether a text is one sentence that promises a point without making it."""
    chunk = Sentences(Chunk(text), fold_aligned(text))
    return len(chunk.sentences) == 1 and chunk.announces(chunk.sentences[0])


def possible_edges(text: str) -> list[int]:
    """Return each offset in a chunk's text at which a quote can begin or end, in this release or an earlier one."""
    chunk, edges = Sentences(Chunk(text), fold_aligned(text)), {len(text)}
    for start, end in chunk.sentences:
        edges.update(first for first, _ in _clauses(chunk, start, end))
        if mark := _LIST_MARK.match(chunk.folded, start, end):
            edges.add(mark.end())
        if end - start > _RUN_ON:
            edges.update(pause.end() for pause in _wording("pauses").finditer(chunk.folded, start, end))
    return sorted(edges)


@lru_cache(maxsize=64)
def _nearest_headings(path: str) -> str | None:
    """Return the last three headings of a path, without a "table of contents", which tells nothing."""
    telling = [each for each in path.split(HEADING_JOINT) if not _wording("contents").fullmatch(fold_aligned(each))]
    return HEADING_JOINT.join(telling[-3:]) or None


def _runs(chunk: Sentences) -> Iterator[tuple[int, int]]:
    """Yield the first and last sentence of each passage, leaving out the filler that opens or closes a turn."""
    is_long = not chunk.fits(0, len(chunk.text))
    if is_long and max(end - start for start, end in chunk.sentences) >= 2 * _MOST_WORDS:
        chunk.sentences = [clause for sentence in chunk.sentences for clause in _clauses(chunk, *sentence)]
    sentences = chunk.sentences
    first, last = 0, len(sentences) - 1
    while chunk.speaker and first < last and chunk.is_filler(sentences[first]):
        first += 1
    while chunk.speaker and first < last and chunk.is_filler(sentences[last]):
        last -= 1
    if not is_long or chunk.fits(sentences[first][0], sentences[last][1]):
        yield first, last
        return
    totals = [0, *accumulate(chunk.words(*sentence) for sentence in sentences)]
    for start, stop in _halves(chunk, totals, first, last + 1):
        if stop <= last and chunk.announces(sentences[stop - 1]):
            stop += totals[stop + 1] - totals[start] <= _MOST_WORDS_WITH_REFERENT
        earliest = max(first, bisect_left(totals, totals[stop] - _MOST_WORDS_WITH_REFERENT))
        back = range(start, max(min(earliest, start), start - 3) - 1, -1)
        yield next((at for at in back if not chunk.leans(sentences[at])), back[:2][-1]), stop - 1


def _halves(chunk: Sentences, totals: Sequence[int], start: int, stop: int) -> Iterator[tuple[int, int]]:
    """Yield half-open runs of sentences that fit a passage, cutting near the middle and between two thoughts."""
    if totals[stop] - totals[start] <= _MOST_WORDS or stop - start == 1:
        yield start, stop
        return

    def cost_by_size(at: int) -> float:
        left, right = totals[at] - totals[start], totals[stop] - totals[at]
        inside_line = chunk.text[chunk.sentences[at - 1][1]] != "\n"
        is_scrap = left < _FEWEST_WORDS or right < _FEWEST_WORDS
        return abs(left - right) / 2 + _INSIDE_LINE * inside_line + _LEAVES_SCRAP * is_scrap

    # Wording only adds to a cost, and is slow to read, so it is read only where the cut may still be the best.
    best = (inf, 0)
    for cost, at in sorted([(cost_by_size(at), at) for at in range(start + 1, stop)]):
        if cost > best[0]:
            break
        before = chunk.sentences[at - 1]
        cost += _BEFORE_REFERENT * chunk.leans(chunk.sentences[at])
        cost += _AFTER_ANNOUNCEMENT * (chunk.text[before[1] - 1] == "?" or chunk.announces(before))
        best = min(best, (cost, at))
    cut = best[1]
    yield from _halves(chunk, totals, start, cut)
    yield from _halves(chunk, totals, cut, stop)


def _clauses(chunk: Sentences, start: int, end: int) -> Iterator[Span]:
    """Yield a sentence in parts that fit a passage, cutting at a pause near its middle or else between two words."""
    if chunk.fits(start, end):
        yield start, end
        return
    middle, reach = (start + end) // 2, (end - start) // 4
    pauses = [pause.start() for pause in _wording("pauses").finditer(chunk.folded, middle - reach, middle + reach)]
    spaces = [at for at in (chunk.text.find(" ", middle, end), chunk.text.rfind(" ", start, middle)) if at > start]
    cut = min(pauses or spaces, key=lambda at: abs(at - middle))
    yield from _clauses(chunk, start, cut)
    yield from _clauses(chunk, cut + 1, end)


def _lead_in(chunk: Sentences, first: int, before: Sentences | None, dangles: bool) -> _Excerpt:
    """Return the line that introduces a passage's list, or the sentence of the chunk before that the passage needs."""
    start = chunk.sentences[first][0]
    if start and chunk.text[start - 1] == "\n" and (colon := chunk.text.rfind(":\n", 0, start)) >= 0:
        return _if_short(chunk, chunk.text.rfind("\n", 0, colon) + 1, colon + 1)
    if first or not before or before.speaker != chunk.speaker or before.heading != chunk.heading:
        return _NOTHING
    sentence = before.sentences[-1]
    return _if_short(before, *sentence) if dangles or before.announces(sentence) else _NOTHING


def _if_short(chunk: Sentences, start: int, end: int) -> _Excerpt:
    return chunk.excerpt(start, end) if end - start <= _LONGEST_CONTEXT else _NOTHING


def _questions(chunks: Sequence[Sentences], hidden: Collection[int]) -> Iterator[_Excerpt]:
    """Yield, for each chunk, the question of another speaker that it answers."""
    question, asker, answerer = _NOTHING, None, None
    spoken = 0
    for position, chunk in enumerate(chunks):
        is_aside = len(chunk.text) < _LONGEST_ASIDE and "?" not in chunk.text and not _question(chunk)
        if chunk.speaker != asker and not is_aside:
            answerer = answerer or chunk.speaker
        answers = chunk.speaker and chunk.speaker == answerer and spoken < _QUESTION_REACH
        yield question if answers else _NOTHING
        if is_aside:
            continue
        spoken += len(chunk.text)
        hands_over = position + 1 < len(chunks) and chunks[position + 1].speaker != chunk.speaker
        if chunk.speaker and hands_over and position not in hidden and (asked := _question(chunk)):
            question, asker, answerer, spoken = asked, chunk.speaker, None, 0
        elif not answers:
            question = _NOTHING


def _question(chunk: Sentences) -> _Excerpt | None:
    """Return the last question among a turn's last sentences, with the sentences that it needs before it, or None."""
    sentences = chunk.sentences[-5:]
    asking = [at for at in range(max(len(sentences) - 3, 0), len(sentences)) if chunk.asks(sentences[at])]
    if not asking:
        return None
    first, end = asking[-1], sentences[asking[-1]][1]
    while first and end - sentences[first - 1][0] <= _LONGEST_CONTEXT and not chunk.is_filler(sentences[first - 1]):
        is_bare = end - sentences[first][0] < _SHORTEST_QUESTION or chunk.leans(sentences[first])
        if not (is_bare or first - 1 in asking):
            break
        first -= 1
    start = sentences[first][0]
    if end - start > _LONGEST_CONTEXT:
        tail = chunk.text[end - _LONGEST_CONTEXT : end].partition(" ")[2]
        return f"…{tail}", chunk.excerpt(end - len(tail), end)[1]
    return chunk.excerpt(start, end)
