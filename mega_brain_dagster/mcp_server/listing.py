"""Hits and chunks as compact text for a model's context: each quote once, behind its citation, within a budget."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from mega_brain_dagster.core.text import sentence_spans
from mega_brain_dagster.documents.markdown import one_line
from mega_brain_dagster.language import LANGUAGES
from mega_brain_dagster.language.terms import index_terms
from mega_brain_dagster.passages.cutter import HEADING_JOINT
from mega_brain_dagster.registry.quotes import Quote
from mega_brain_dagster.search.hits import Hit

_SENTENCE_PART = re.compile(r"\S+(?:\s+\S+){0,89}")
"""Captions have no sentences, so a long run is cut after this many words."""
_LONGEST_CONTEXT, _LONGEST_TITLE = 90, 60
_TRANSCRIBED = "machine-transcribed"
_SHARES = (3.0, 1.8, 1.3)
"""How much more room the best hits get than the others."""


class _Sentence(NamedTuple):
    citation: str
    text: str
    in_passage: bool = False
    label: str = ""
    """What stands before its citation: a model's claim, or another speaker."""


def heading(quote: Quote, *notes: str | None) -> str:
    """Return the line above a source's words: who says them, in which source, and when."""
    folder = quote.path.rpartition("/")[0]
    title = quote.title if len(quote.title) <= _LONGEST_TITLE else f"{quote.title[:_LONGEST_TITLE]}…"
    # Where nobody speaks, the folder tells whose handbook it is.
    source = title if quote.speaker or not folder else f"{title} ({'/'.join(folder.split('/')[:2])})"
    facts = (quote.speaker, source, quote.date, None if quote.start_seconds is None else quote.place, *notes)
    facts += (_TRANSCRIBED,) if quote.transcribed else ()
    return f"# {one_line(' · '.join(filter(None, facts)))}"


def cited(citation: str, text: str) -> str:
    """Put words behind their citation. Their own lines are indented, so that none can pass for a line of ours."""
    return f"[{citation}] " + "\n ".join(filter(None, map(one_line, text.splitlines())))


def list_hits(hits: Sequence[Hit], wordings: Sequence[str], size: int, *, evenly: bool = False) -> list[str]:
    """Write hits in at most `size` bytes, and leave out the last ones if they do not fit.

    Each starts as its sentence that best matches the wordings. They grow by turns, to the passage and then the excerpt.
    """
    blocks = [_Block(hit, with_question=not evenly) for hit in hits]
    terms = {sentence: _terms(sentence.text) for block in blocks for sentence in block.sentences}
    uses, wanted = Counter(term for own in terms.values() for term in own), _terms(" ".join(wordings))
    weights = {
        one: sum(math.log(1 + len(terms) / uses[term]) for term in sorted(own & wanted)) for one, own in terms.items()
    }
    kept: list[_Block] = []
    for block in blocks:
        block.start_at(max(range(len(block.sentences)), key=lambda at: _worth(block.sentences[at], weights)))
        if block.size > size:
            break
        size -= block.size
        kept.append(block)
    shares = dict(zip(kept, () if evenly else _SHARES, strict=False))
    growing = list(kept)
    while growing:
        block = min(growing, key=lambda each: each.size / shares.get(each, 1))
        if grown := block.grow(size):
            size -= grown
        else:
            growing.remove(block)
    return [str(block) for block in kept]


def _terms(text: str) -> set[str]:
    return {term for language in LANGUAGES for term in index_terms(text, language).split()}


def _worth(sentence: _Sentence, weights: dict[_Sentence, float]) -> tuple[bool, float]:
    return sentence.in_passage, weights[sentence]


class _Block:
    """One hit, of which a run of sentences is shown."""

    def __init__(self, hit: Hit, *, with_question: bool) -> None:
        self.sentences = [*_of_excerpt(hit), *_of_insight(hit)]
        self._head = "\n".join(_head(hit, with_question))
        self._first = self._stop = self.size = 0

    def start_at(self, at: int) -> None:
        """Show this sentence alone."""
        self._show(at, at + 1)

    def grow(self, room: int) -> int:
        """Add a sentence if one fits, and return the bytes that it takes. What follows goes before what precedes."""
        first, stop, size = self._first, self._stop, self.size
        beside = [at for at in (stop, first - 1) if 0 <= at < len(self.sentences)]
        for at in sorted(beside, key=lambda at: (not self.sentences[at].in_passage, at < first and stop - first < 3)):
            self._show(min(first, at), max(stop, at + 1))
            if self.size - size <= room:
                return max(self.size - size, 1)
        self._show(first, stop)
        return 0

    def _show(self, first: int, stop: int) -> None:
        self._first, self._stop = first, stop
        self.size = len(str(self).encode()) + len("\n\n")

    def __str__(self) -> str:
        shown = self.sentences[self._first : self._stop]
        lines = [self._head]
        for (citation, label), own in groupby(shown, key=lambda sentence: (sentence.citation, sentence.label)):
            opening = "… " if self._first and len(lines) == 1 else ""
            lines.append(label + cited(citation, opening + "".join(sentence.text for sentence in own)))
        return "\n".join(lines) + (" …" if self._stop < len(self.sentences) else "")


def _head(hit: Hit, with_question: bool) -> Iterator[str]:
    """Yield the lines above a hit's words: its heading, its question or headings, and what a model wrote of it."""
    item, version = hit.item, hit.version and f"{hit.version} version"
    status = item and item.status != "current" and " by ".join(filter(None, (item.status, item.superseded_by)))
    remembered = None if hit.quote.path else f"remembered {(hit.date or '')[:10]}"
    yield heading(hit.quote, item.kind if item else None, remembered, status or None, version)
    context = one_line(hit.quote.context or "").removeprefix(hit.quote.title + HEADING_JOINT)
    # In speech, only a question is worth its room, and only where it is short enough to be given whole.
    if hit.quote.speaker:
        asked = [context[start:end] for start, end in sentence_spans(context) if with_question][-1:]
        context = next((text for text in asked if text.endswith("?") and len(text) <= _LONGEST_CONTEXT), "")
    if context and context != hit.quote.title:
        end = context[-_LONGEST_CONTEXT:]
        yield f"({context})" if end == context else f"(…{end.partition(' ')[2]})"
    if hit.insight:
        yield f"Model-written: {hit.insight.claim}"


def _of_excerpt(hit: Hit) -> Iterator[_Sentence]:
    thought, offset = hit.thought, 0
    for citation, text in thought.parts:
        starts = [part.start() for span in sentence_spans(text) for part in _SENTENCE_PART.finditer(text, *span)]
        for start, end in zip(starts or [0], [*starts[1:], len(text)], strict=True):
            yield _Sentence(
                citation, text[start:end], thought.start < offset + end - 1 and offset + start < thought.end
            )
        offset += len(text) + len("\n\n")


def _of_insight(hit: Hit) -> Iterator[_Sentence]:
    """Yield the other quotes of a hit's insight, and its steps. Words that the excerpt has are only cited."""
    if not (insight := hit.insight):
        return
    said = one_line(hit.thought.text)

    def quoted(quotes: Iterable[Quote], label: str = "") -> Iterator[_Sentence]:
        for quote in quotes:
            speaker = f"{quote.speaker}: " if quote.speaker not in (None, hit.quote.speaker) else ""
            if label or one_line(quote.text) not in said:
                text = "(above) " if one_line(quote.text) in said else f"{quote.text}\n"
                yield _Sentence(quote.citation, text, label=(label + speaker) or " ")
            label = ""

    yield from quoted(insight.quotes)
    for number, step in enumerate(insight.steps, 1):
        yield from quoted(step.quotes, f"{f'{number}.' if insight.ordered else '-'} Model-written: {step.claim} ")


def list_chunks(chunks: Sequence[Quote]) -> Iterator[str]:
    """Yield the lines of some chunks in a row: the source once, and each speaker, heading and time where it changes."""
    first = chunks[0]
    mark = _TRANSCRIBED if first.transcribed else None
    if first.path:
        yield f"# {one_line(' · '.join(filter(None, (first.title, first.path, first.date, first.url, mark))))}"
    for before, chunk in zip([None, *chunks], chunks, strict=False):
        if chunk.context and not (before and before.context == chunk.context):
            yield f"({one_line(chunk.context)})"
        speaker = chunk.speaker and not (before and before.speaker == chunk.speaker)
        facts = (speaker and chunk.speaker, chunk.start_seconds is not None and chunk.place)
        named = one_line(", ".join(fact for fact in facts if isinstance(fact, str)))
        yield f"{named and named + ': '}{cited(chunk.citation, chunk.text)}"
