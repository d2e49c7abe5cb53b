"""Passages in which a sentence names a role and says something about it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mega_brain_dagster.detection.passages.cues import ROLE_MARK, Language
from mega_brain_dagster.detection.passages.excerpts import Excerpts
from mega_brain_dagster.detection.passages.sentences import Sentence
from mega_brain_dagster.foundation.records import Mention, Passage

_REACH = 90
_MOST_ROLES = 4
_NARROWER_CASE = 0.8
_EITHER_ROLE = 0.65
_LOWEST_SCORE, _LOWEST_IN_SHORT = 0.42, 0.28
_NOTE, _PLAIN_WORDS = 500, 16
"""A note this short is about each role that it names. So is a plain sentence of a short source without headings."""


class _Claim(NamedTuple):
    facet: str
    score: float
    superior: int = 0
    """In a reporting line, how many mentions further on the superior is named."""


_IN_PASSING = _Claim("general", 0.38)


def role_passages(excerpts: Excerpts, mentions: Sequence[Mention]) -> Iterator[Passage]:
    """At most one passage for each mention, under the facet of the strongest frame that fits it."""
    is_note = len(excerpts.source.text) <= _NOTE
    is_informal = excerpts.is_short and not any(chunk.heading for chunk in excerpts.source.chunks)
    lowest = 0 if is_note else _LOWEST_IN_SHORT if excerpts.is_short else _LOWEST_SCORE
    named: dict[tuple[int, int], list[Mention]] = defaultdict(list)
    for mention in role_names(mentions):
        named[mention.chunk, excerpts.sentences(mention.chunk).index_at(mention.start)].append(mention)
    for (chunk, index), together in named.items():
        sentences = excerpts.sentences(chunk)
        sentence = sentences[index]
        if len(together) > _MOST_ROLES or not excerpts.can_stand(sentence) or "self_introduction" in sentence.cues:
            continue
        for position, mention in enumerate(together):
            if len(together) > 1 and any(_shares_head(sentences.text, mention, other) for other in together):
                continue
            before = masked(sentences.folded, sentence.start, mention.start, together[:position])
            after = masked(sentences.folded, mention.end, sentence.end, together[position + 1 :])
            claim = _claim(excerpts.language, sentence, before, after)
            if not claim and (is_note or (is_informal and _is_plain(sentence))):
                is_title = sentences.text[sentence.start : sentence.end].istitle()
                claim = None if is_title else _IN_PASSING
            if claim and (excerpt := excerpts.around(sentence)):
                related = together[position + claim.superior].name if claim.superior else None
                passage = excerpt.passage("role", mention.name, claim.facet, claim.score, related)
                # Headings show a page of a larger work, whose remarks in passing need no leeway.
                is_aside = claim.facet == "general" and not (is_note or is_informal)
                if related != mention.name and passage.score >= (_LOWEST_SCORE if is_aside else lowest):
                    yield passage


def _shares_head(text: str, mention: Mention, other: Mention) -> bool:
    """Whether a name is only the first half of a title, as BDR is in "the BDR/SDR manager"."""
    acronym, _, head = other.surface.partition(" ")
    return other.start == mention.end + 1 and text[mention.end] == "/" and acronym.isupper() and bool(head)


def _is_one_of_two(language: Language, before: str, after: str) -> bool:
    return bool(language["or_before"].search(before) or language["or_after"].match(after))


def _is_plain(sentence: Sentence) -> bool:
    return sentence.last_mark in ".!" and sentence.word_count <= _PLAIN_WORDS


def role_names(mentions: Sequence[Mention]) -> list[Mention]:
    """The mentions that name a role outright, in the order of the text."""
    named = (each for each in mentions if each.entity_type == "role" and each.detection_type != "inferred")
    return sorted((each for each in named if each.end > each.start), key=lambda each: (each.chunk, each.start))


def masked(folded: str, start: int, end: int, roles: Sequence[Mention]) -> str:
    """A span of a chunk's folded text, with one mark in place of each role's name."""
    parts = []
    for role in roles:
        parts.append(folded[start : role.start])
        start = role.end
    parts.append(folded[start:end])
    return ROLE_MARK.join(parts)


def _claim(language: Language, sentence: Sentence, before: str, after: str) -> _Claim | None:
    """What a sentence says about the role that stands between `before` and `after`."""
    preamble = language["preamble"].match(before)
    subject = bool(language["subject_lead"].fullmatch(before, preamble.end() if preamble else 0))
    for frame in language.frames(sentence.cues, subject=subject):
        read = frame.after.match(after)
        if read and (not frame.before or frame.before.search(before, max(0, len(before) - _REACH))):
            superior = frame.facet == "reporting" and read[0].endswith(ROLE_MARK)
            score = frame.score * (_NARROWER_CASE if frame.subject and preamble else 1)
            if frame.facet == "owns" and frame.subject and _is_one_of_two(language, before, after):
                score *= _EITHER_ROLE
            return _Claim(frame.facet, score, read[0].count(ROLE_MARK) if superior else 0)
    return None
