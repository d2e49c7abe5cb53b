"""Where a thought starts and ends. Answers show it around a passage, and documents join quotes by the same rule.

A thought is one speaker's, under one heading. It goes on across what others throw in, and ends at a new question.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, groupby, takewhile
from typing import NamedTuple

from mega_brain_dagster.core.aligned import fold_aligned
from mega_brain_dagster.core.records import Chunk
from mega_brain_dagster.language.phrases import passage_phrases
from mega_brain_dagster.language.terms import index_terms
from mega_brain_dagster.passages.cutter import Sentences

MOST_WORDS = 300
_LONGEST_INTERJECTION = 16
_MOST_TELLING_WORDS = 3
"""A turn with more, stop words aside, makes a point of its own."""
_SHARE_BEFORE = 0.4
"""Of the room around a passage. A point is more often finished after its telling words than begun before them."""
_SHORT_SECTION = 200
_OPENING = 40


class Part(NamedTuple):
    """A half-open span of the text of the chunk at `at`."""

    at: int
    start: int
    end: int


class _Sentence(NamedTuple):
    part: Part
    words: int
    text: Sentences
    """Its chunk. The wording is slow to read, and matters only at the edges of a thought."""

    @property
    def leans(self) -> bool:
        """It needs the sentence before it."""
        return self.text.leans(self.part[1:])

    @property
    def is_open(self) -> bool:
        """It needs the sentence after it."""
        return self.text.announces(self.part[1:]) or self.text.text[self.part.end - 1] == "?"

    @property
    def is_filler(self) -> bool:
        return self.text.is_filler(self.part[1:])


def continues(before: str, after: str) -> bool:
    """Tell whether the wording ties two neighbouring texts: the first breaks off or announces, or the second leans."""
    first, second = _sentences_of(before), _sentences_of(after)
    if not (first.sentences and second.sentences):
        return False
    opening = next((each for each in second.sentences if not second.is_filler(each)), second.sentences[0])
    return _breaks_off(before, after) or first.announces(first.sentences[-1]) or second.leans(opening)


def interjects(text: str) -> bool:
    """Tell whether another speaker's turn leaves the floor where it was: "Right.", or "And the second step?"."""
    if len(text.split()) > _LONGEST_INTERJECTION:
        return False
    turn = _sentences_of(text)
    said = [sentence for sentence in turn.sentences if not turn.is_filler(sentence)]
    if any(passage_phrases("going_on").find(turn.folded[start:end]) for start, end in said):
        return True
    telling = sum(len(index_terms(text[start:end]).split()) for start, end in said)
    return telling <= _MOST_TELLING_WORDS and not any(map(turn.asks, said))


def thought_around(chunks: Sequence[Chunk], passage: Part, most_words: int = MOST_WORDS) -> list[Part]:
    """Return the parts of consecutive chunks that hold a passage's whole thought, in order and without interjections.

    A thought of more than `most_words` is cut between sentences, where neither needs the other.
    """
    earlier = [*reversed(list(_same_thought(chunks, passage.at, -1))), passage.at]
    later = [passage.at, *_same_thought(chunks, passage.at, 1)]
    before = [s for at in earlier for s in _measured(chunks, at) if (at, s.part.end) <= (passage.at, passage.start)]
    after = [s for at in later for s in _measured(chunks, at) if (at, s.part.start) >= (passage.at, passage.end)]
    room = most_words - len(chunks[passage.at].text[passage.start : passage.end].split())
    # Where the start is within reach, it is worth more than its share.
    reach = room if _words(before) <= 2 * _SHARE_BEFORE * room else max(_SHARE_BEFORE * room, room - _words(after))
    lead = _fitting(before[::-1], reach)[::-1]
    is_cut = len(lead) < len(before)
    while lead and (lead[0].is_filler or (is_cut and lead[0].leans)):
        del lead[0]
    tail = _fitting(after, room - _words(lead))
    while tail and (tail[-1].is_filler or tail[-1].is_open):
        del tail[-1]
    parts = [*(s.part for s in lead), passage, *(s.part for s in tail)]
    by_chunk = (list(group) for _, group in groupby(parts, lambda part: part.at))
    return [group[0]._replace(end=group[-1].end) for group in by_chunk]


def _same_thought(chunks: Sequence[Chunk], at: int, step: int) -> Iterator[int]:
    """Yield the places of the chunks that go on with the thought of the one at `at`, in the direction of `step`."""
    own, last, is_interrupted = chunks[at], at, False
    # Written paragraphs may be separate notes, unless they make up a short section.
    section = sum(len(chunk.text.split()) for chunk in chunks if chunk.heading == own.heading)
    is_loose = not (own.speaker or own.start_seconds is not None or (own.heading and section <= _SHORT_SECTION))
    for place in range(at + step, len(chunks) if step > 0 else -1, step):
        chunk = chunks[place]
        if chunk.heading != own.heading:
            return
        if chunk.speaker != own.speaker:
            if not own.speaker or len(chunk.text.split()) > _LONGEST_INTERJECTION:
                return
            is_interrupted = is_interrupted or not interjects(chunk.text)
            continue
        first, second = chunks[min(last, place)].text, chunks[max(last, place)].text
        if is_interrupted and not (_breaks_off(first, second) or _is_next_step(second)):
            return
        if is_loose and not (continues(first, second) or _is_next_step(second)):
            return
        yield place
        last, is_interrupted = place, False


def _breaks_off(before: str, after: str) -> bool:
    return before.endswith(("--", "—", "...", "…", ",", ":")) or (before[-1].isalnum() and after[0].islower())


def _is_next_step(text: str) -> bool:
    return bool(passage_phrases("next_step").find(fold_aligned(text[:_OPENING])))


@lru_cache(maxsize=32)
def _sentences_of(text: str) -> Sentences:
    return Sentences(Chunk(text), fold_aligned(text))


def _measured(chunks: Sequence[Chunk], at: int) -> Iterator[_Sentence]:
    text = _sentences_of(chunks[at].text)
    return (_Sentence(Part(at, *span), text.words(*span), text) for span in text.sentences)


def _words(sentences: Sequence[_Sentence]) -> int:
    return sum(sentence.words for sentence in sentences)


def _fitting(sentences: Sequence[_Sentence], room: float) -> list[_Sentence]:
    """Return as many of the first sentences as have at most `room` words together."""
    totals = takewhile(lambda total: total <= room, accumulate(sentence.words for sentence in sentences))
    return list(sentences[: len(list(totals))])
