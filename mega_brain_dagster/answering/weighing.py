"""Whether a few sentences answer a question. Search finds what is near; this decides what counts as evidence."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from mega_brain_dagster.answering import lexicon
from mega_brain_dagster.answering.inquiry import Inquiry, Need
from mega_brain_dagster.answering.names import Names, named_in
from mega_brain_dagster.answering.wording import Language, Phrase, language_of, places, stems
from mega_brain_dagster.foundation.text import fold, sentence_spans, words
from mega_brain_dagster.retrieval.hits import Hit

_MOST_SENTENCES = 3
_MOST_WORDS = 110
_ENOUGH_WORDS = 25
_FEWEST_WORDS = 4
_MOST_PLACES = 3
_WORDS_BETWEEN = 9
"""How far apart, on average, the things that a question speaks of may stand in its answer."""
_IN_COMPOUND = 4
_SPARE_FROM = 4
"""From this many needs on, one common word may be missing."""
_LEANS_BACK = re.compile(
    r"(?:it|this|that|these|those|they|he|she|but|so|and|isso|ele|ela|eles|elas|mas|ess[ae])\b", re.I
)
_STRICT_FORMS = ("figure", "money", "duration", "frequency", "clock")
_LEADS = ("http", "www")


@dataclass(frozen=True)
class _Text:
    text: str
    language: Language

    @cached_property
    def said(self) -> Phrase:
        return tuple(words(self.text))

    @cached_property
    def stemmed(self) -> Phrase:
        return stems(self.said, self.language)

    def places_of(self, need: Need) -> list[int]:
        return sorted({at for phrase in need.stems[self.language] for at in places(phrase, self.stemmed)})


@dataclass(frozen=True, slots=True)
class _Setting:
    """What the place of a text says for it."""

    headed: frozenset[int]
    """The needs and roles, by position, that its own heading holds."""
    placed: frozenset[int]
    """Those that the headings above, its source's title or its path hold."""


@dataclass(frozen=True)
class Scales:
    """Weighs texts for one question."""

    inquiry: Inquiry
    names: Names
    counts: Mapping[str, int]
    """By a need's label, the chunks that hold it."""
    role_chunks: Mapping[str, Collection[str]]
    """Where the detector found each role. The same word elsewhere means something else, as in "get closer"."""

    def best_part(self, hit: Hit) -> Hit | None:
        """The hit cut down to the sentences that answer best, with their score. None where none answer."""
        text = hit.quote.text
        language = language_of(words(f"{hit.quote.context or ''} {text[:400]}"))
        setting = self._setting(hit, language)
        if not self._may_lack(self._lacking(self._places(_Text(text, language), hit), setting)):
            return None
        spans = list(sentence_spans(text))
        sentences = [_Text(text[start:end], language) for start, end in spans]
        weighed = [
            (score, -first, -last)
            for first, last in _runs(sentences)
            if (score := self._weigh(sentences[first:last], hit, setting, opens=first == 0)) is not None
        ]
        if not weighed:
            return None
        score, first, last = max(weighed)
        first, last = _widened(sentences, -first, -last)
        shown = text if hit.item and len(text.split()) <= _MOST_WORDS else text[spans[first][0] : spans[last - 1][1]]
        return replace(hit, quote=replace(hit.quote, text=shown), score=score)

    def holds_the_rest(self, hit: Hit, settled: Collection[Need]) -> bool:
        """For a quote that the registry filed under the question's subject: whether it has all else that is asked."""
        text = _Text(hit.quote.text, language_of(words(hit.quote.text)))
        lacking = self._lacking(self._places(text, hit), self._setting(hit, text.language))
        needs = self.inquiry.needs
        return self._has_form(text) and all(at >= len(needs) or needs[at] in settled for at in lacking)

    def _setting(self, hit: Hit, language: Language) -> _Setting:
        quote = hit.quote
        heading = _Text((quote.context or "").rpartition(" > ")[2], language)
        place = _Text(f"{quote.context or ''} / {quote.title} / {quote.path} / {quote.speaker or ''}", language)
        headed, placed = (frozenset(at for at, p in enumerate(self._places(t)) if p) for t in (heading, place))
        return _Setting(headed, placed)

    def _places(self, text: _Text, hit: Hit | None = None) -> list[list[int]]:
        """Where each need stands, then each role."""
        found = [text.places_of(need) for need in self.inquiry.needs]
        named = list(named_in(text.said, self.names.roles)) if self.inquiry.roles else []
        for role in self.inquiry.roles:
            meant = not hit or hit.item or hit.quote.citation in self.role_chunks.get(role, ())
            found.append([name.start for name in named if name.canonical == role] if meant else [])
        return found

    def _lacking(self, found: Sequence[Sequence[int]], setting: _Setting) -> list[int]:
        return [at for at, own in enumerate(found) if not own and at not in setting.placed]

    def _may_lack(self, lacking: Sequence[int]) -> bool:
        needs = self.inquiry.needs
        if not lacking:
            return True
        if len(lacking) > 1 or lacking[0] >= len(needs) or len(needs) + len(self.inquiry.roles) < _SPARE_FROM:
            return False
        need = needs[lacking[0]]
        rarer = sum(self.counts[other.label] < self.counts[need.label] for other in needs if other.kind != "name")
        return need.kind != "name" and rarer >= 2 - (len(needs) <= _SPARE_FROM - 1)

    def _has_form(self, text: _Text) -> bool:
        form = self.inquiry.form
        return form not in _STRICT_FORMS or bool(lexicon.answer_pattern(form).search(fold(text.text)))

    def _weigh(self, sentences: Sequence[_Text], hit: Hit, setting: _Setting, *, opens: bool) -> float | None:
        text = _Text(" ".join(sentence.text for sentence in sentences), sentences[0].language)
        found = self._places(text, hit)
        lacking = self._lacking(found, setting)
        if not self._may_lack(lacking) or not self._has_form(text) or not self._is_on_topic(found, setting, opens):
            return None
        spread = _spread([own for at, own in enumerate(found) if own and at not in setting.placed])
        if spread > _WORDS_BETWEEN or not self._keeps_compounds(found, setting):
            return None
        if self.inquiry.facet and self.inquiry.roles and not self._is_of_the_role(sentences, hit, setting):
            return None
        parts = len(found) or 1
        worth = [
            0.7 * bool(own) + (0.5 if at in setting.headed else 0.3 if at in setting.placed else 0)
            for at, own in enumerate(found)
        ]
        hints = self.inquiry.hints
        return (
            sum(min(1.0, value) for value in worth) / parts
            + 0.2 * sum(bool(text.places_of(hint)) for hint in hints) / max(len(hints), 1)
            + 0.1 * (1 - _spread([own for own in found if own]) / _WORDS_BETWEEN)
            + 0.3 * self._defines(text)
            + 0.05 * opens
            + 0.1 * (bool(hit.item) + (text.text[-1] in ".!"))
            - 0.3 * len(lacking)
            - 0.06 * (len(sentences) - 1)
            - 0.15 * (hit.speaker_part == "host" and not self.inquiry.speaker)
            - 0.25 * (len(text.said) < 2 * _FEWEST_WORDS and not hit.item)
            - 0.2 * any(lead in text.said for lead in _LEADS)
        )

    def _is_on_topic(self, found: Sequence[Sequence[int]], setting: _Setting, opens: bool) -> bool:
        """A path or a title may say whose handbook it is, but the words or their own heading must hold the topic."""
        needs = self.inquiry.needs
        topic = [at for at, need in enumerate(needs) if need.kind != "name"] or range(len(found))
        held = sum(bool(found[at]) or (at in setting.headed and (opens or any(found))) for at in topic)
        return 2 * held >= len(topic)

    def _keeps_compounds(self, found: Sequence[Sequence[int]], setting: _Setting) -> bool:
        """Words that stand side by side in the question, as in "dress code", mean nothing far apart."""
        needs = self.inquiry.needs
        return all(
            min(abs(one - other) for one in found[at] for other in found[at + 1]) <= _IN_COMPOUND
            for at, (left, right) in enumerate(pairwise(needs))
            if left.end == right.start and left.kind == right.kind != "facet"
            if found[at] and found[at + 1] and setting.placed.isdisjoint((at, at + 1))
        )

    def _is_of_the_role(self, sentences: Sequence[_Text], hit: Hit, setting: _Setting) -> bool:
        """One sentence must tie the facet to the role, so that another role's pay is never given as this one's."""
        inquiry = self.inquiry
        if not inquiry.needs:
            return True
        placed = len(inquiry.needs) in setting.placed
        for sentence in sentences:
            found = self._places(sentence, hit)
            named = {name.canonical for name in named_in(sentence.said, self.names.roles)}
            tied = any(found[len(inquiry.needs) :]) or (placed and not named)
            alone = inquiry.form != "money" or (named <= set(inquiry.roles) and self._has_form(sentence))
            if (
                tied
                and alone
                and (any(found[: len(inquiry.needs)]) or setting.headed.intersection(range(len(inquiry.needs))))
            ):
                return True
        return False

    def _defines(self, text: _Text) -> bool:
        if self.inquiry.form != "definition" or not self.inquiry.needs:
            return False
        folded, pattern = fold(text.text), lexicon.answer_pattern("definition")
        ends = [match.end() for match in re.finditer(r"[^\W_]+", folded)]
        need = self.inquiry.needs[-1]
        last = (at + need.end - need.start - 1 for at in text.places_of(need) if at <= 2 * _IN_COMPOUND)
        return any(pattern.match(folded, ends[at]) for at in last if at < len(ends))


def _runs(sentences: Sequence[_Text]) -> Iterator[tuple[int, int]]:
    """Each run of sentences that could be quoted. One that asks answers nothing."""
    for first in range(len(sentences)):
        for last in range(first + 1, min(first + _MOST_SENTENCES, len(sentences)) + 1):
            length = sum(len(sentence.said) for sentence in sentences[first:last])
            short_enough = length <= _MOST_WORDS or last == first + 1
            if short_enough and length >= _FEWEST_WORDS - 1 and not sentences[last - 1].text.endswith("?"):
                yield first, last


def _spread(found: Sequence[Sequence[int]]) -> float:
    """The words from each thing to the next, where they stand closest."""
    if len(found) < 2:
        return 0
    anchors = (at for own in found for at in own[:_MOST_PLACES])
    choices = ([min(own, key=lambda at: abs(at - anchor)) for own in found] for anchor in anchors)
    return min(max(choice) - min(choice) for choice in choices) / (len(found) - 1)


def _widened(sentences: Sequence[_Text], first: int, last: int) -> tuple[int, int]:
    """With the sentence that it leans on, and with what follows where it is short or announces a list."""

    def length(start: int, end: int) -> int:
        return sum(len(sentence.said) for sentence in sentences[start:end])

    if first and _LEANS_BACK.match(sentences[first].text) and length(first - 1, last) <= _MOST_WORDS:
        first -= 1
    announces = sentences[last - 1].text.endswith(":")
    while last < len(sentences) and last - first <= _MOST_SENTENCES and length(first, last + 1) <= _MOST_WORDS:
        if (length(first, last) >= _ENOUGH_WORDS and not announces) or sentences[last].text.endswith("?"):
            break
        last += 1
    return first, last
