"""Whether a few sentences answer a question. Search finds what is near; this decides what counts as evidence."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import pairwise

from mega_brain_dagster.answering import lexicon
from mega_brain_dagster.answering.inquiry import Inquiry, Need
from mega_brain_dagster.answering.names import Named, Names, named_in
from mega_brain_dagster.answering.wording import Language, Phrase, language_of, places, stems
from mega_brain_dagster.foundation.text import fold, sentence_spans, words
from mega_brain_dagster.search.hits import Hit

_MOST_SENTENCES = 3
_MOST_WORDS = 110
_ENOUGH_WORDS = 18
_FEWEST_WORDS = 3
_FRAGMENT_WORDS = 8
_MOST_PLACES = 3
_WORDS_BETWEEN = 9
"""How far apart, on average, the things that a question speaks of may stand in its answer."""
_IN_COMPOUND = 4
_SPARE_FROM = 4
"""From this many needs on, one common word may be missing."""
_LEANS_BACK = re.compile(
    r"(?:it|this|that|these|those|they|he|she|but|so|and|isso|ele|ela|eles|elas|mas|ess[ae])\b", re.I
)
_TO_FIGURE = 12
"""The most words between a figure and what it is said to measure."""
_TO_ROLE = {"hiring": 4, "reporting": 4}
"""Further from the role, these verbs are about someone else."""
_WORD = re.compile(r"[^\W_]+")
_LINK_WORDS = ("http", "www")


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

    def places_like(self, pattern: re.Pattern[str]) -> list[int]:
        folded = fold(self.text)
        return [len(_WORD.findall(folded, 0, match.start())) for match in pattern.finditer(folded)]

    def places_of(self, need: Need) -> list[int]:
        return sorted({at for phrase in need.stems[self.language] for at in places(phrase, self.stemmed)})


@dataclass(frozen=True, slots=True)
class _Setting:
    """What the place of a text says for it."""

    headed: frozenset[int]
    """The needs and roles, by position, that its own heading holds."""
    placed: frozenset[int]
    """Those that the headings above, its source's title or its path hold."""
    lists_duties: bool = False
    """Whether its headings say that it holds the role's duties, as "SDR > Responsibilities" does."""


@dataclass(frozen=True)
class Scales:
    """Weighs texts for one question."""

    inquiry: Inquiry
    names: Names
    counts: Mapping[str, int]
    """By a need's label, the chunks that hold it."""
    mentions: Mapping[str, Mapping[Phrase, str]]
    """By chunk, the words that the detector took for roles. Elsewhere they mean something else, as in "get closer"."""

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
        heading = _Text((quote.context or quote.title).rpartition(" > ")[2], language)
        place = _Text(f"{quote.context or ''} / {quote.title} / {quote.path} / {quote.speaker or ''}", language)
        headed, placed = (frozenset(at for at, p in enumerate(self._places(t)) if p) for t in (heading, place))
        inquiry = self.inquiry
        asks_duties = inquiry.facet == "owns" and not inquiry.needs
        if asks_duties and quote.context and any(places(cue, heading.stemmed) for cue in _duty_cues(language)):
            above = self._places(_Text(quote.context, language))
            if all(above):
                return _Setting(placed, placed, lists_duties=True)
        return _Setting(headed, placed)

    def _roles_in(self, text: _Text, hit: Hit | None) -> list[Named]:
        if not self.inquiry.roles:
            return []
        if not hit or hit.item:
            return self.names.roles_in(text.said)
        return list(named_in(text.said, self.mentions.get(hit.quote.citation, {})))

    def _places(self, text: _Text, hit: Hit | None = None) -> list[list[int]]:
        """Where each need stands, then each role. A word inside a title, as in "hiring manager", meets no need."""
        named = self._roles_in(text, hit)
        inside = {at for name in named for at in range(name.start, name.end)}
        found = [[at for at in text.places_of(need) if at not in inside] for need in self.inquiry.needs]
        return found + [[name.start for name in named if name.canonical == role] for role in self.inquiry.roles]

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
        return need.kind != "name" and rarer >= (1 if self.inquiry.roles else 2)

    def _has_form(self, text: _Text) -> bool:
        """Whether it holds a figure, a duration or the like where one is asked for, near what is asked about."""
        if (form := self.inquiry.form) not in lexicon.STRICT_FORMS:
            return True
        given = text.places_like(lexicon.answer_pattern(form))
        named = {at for need in self.inquiry.needs if need.kind == "name" for at in text.places_of(need)}
        topic = [at for need in self.inquiry.needs if need.kind != "name" for at in text.places_of(need)]
        return any(not topic or min(abs(at - near) for near in topic) <= _TO_FIGURE for at in set(given) - named)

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
            + self._worth_of_form(text, hit)
            + 0.1 * (text.language == self.inquiry.language)
            + 0.05 * opens
            + 0.1 * (bool(hit.item) + (text.text[-1] in ".!"))
            - 0.3 * len(lacking)
            - 0.06 * (len(sentences) - 1)
            - 0.15 * (hit.speaker_part == "host" and not self.inquiry.speaker)
            - 0.25 * (len(text.said) < _FRAGMENT_WORDS and text.text[-1] != "." and not hit.item)
            - 0.2 * any(word in text.said for word in _LINK_WORDS)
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
        inquiry, count = self.inquiry, len(self.inquiry.needs)
        for sentence in sentences:
            found = self._places(sentence, hit)
            asked, roles = ([at for own in part for at in own] for part in (found[:count], found[count:]))
            others = {name.canonical for name in self._roles_in(sentence, hit)}.difference(inquiry.roles)
            if not count:
                has_cue = bool(roles) and any(places(cue, sentence.stemmed) for cue in _duty_cues(sentence.language))
                tied = has_cue or (setting.lists_duties and not others)
            elif reach := _TO_ROLE.get(inquiry.facet or ""):
                tied = any(abs(role - at) <= reach for role in roles for at in asked)
            else:
                of_role = roles or (count in setting.placed and not others)
                tied = bool(of_role and (asked or setting.headed.intersection(range(count))))
            if tied and (inquiry.facet != "pay" or (not others and self._has_form(sentence))):
                return True
        return False

    def _worth_of_form(self, text: _Text, hit: Hit) -> float:
        form, needs = self.inquiry.form, self.inquiry.needs
        if form in ("moment", "reason", "agent"):
            return 0.2 * bool(text.places_like(lexicon.answer_pattern(form)))
        if form != "definition" or not needs:
            return 0
        folded, pattern = fold(text.text), lexicon.answer_pattern(form)
        ends = [match.end() for match in _WORD.finditer(folded)]
        last = (at + needs[-1].end - needs[-1].start - 1 for at in text.places_of(needs[-1]) if at <= 2 * _IN_COMPOUND)
        is_subject = all(_Text(hit.quote.title, text.language).places_of(need) for need in needs)
        return 0.35 * any(pattern.match(folded, ends[at]) for at in last if at < len(ends)) + 0.1 * is_subject


@cache
def _duty_cues(language: Language) -> list[Phrase]:
    return [stems(phrase, language) for phrase in lexicon.facet_spellings("owns", "asks", "says")[language]]


def _runs(sentences: Sequence[_Text]) -> Iterator[tuple[int, int]]:
    """Each run of sentences that could be quoted. One that asks answers nothing."""
    for first in range(len(sentences)):
        for last in range(first + 1, min(first + _MOST_SENTENCES, len(sentences)) + 1):
            length = sum(len(sentence.said) for sentence in sentences[first:last])
            short_enough = length <= _MOST_WORDS or last == first + 1
            if short_enough and length >= _FEWEST_WORDS and not sentences[last - 1].text.endswith("?"):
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
