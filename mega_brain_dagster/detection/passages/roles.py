"""Passages in which a sentence names a role and says something about it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mega_brain_dagster.detection.passages.cues import ROLE_MARK
from mega_brain_dagster.detection.passages.excerpts import Excerpts, Sentence
from mega_brain_dagster.foundation.records import Mention, Passage

_REACH = 90
_MOST_ROLES = 4
_NARROWER_CASE = 0.8
_SHORT_NOTE = 1500
"""Up to this many characters, a source is taken to be about each role that it names."""
_PASSING_SCORE = 0.25


class _Claim(NamedTuple):
    facet: str
    score: float
    superior: int = 0
    """In a reporting line, how many mentions further on the superior is named."""


def role_passages(excerpts: Excerpts, mentions: Sequence[Mention]) -> Iterator[Passage]:
    """At most one passage for each mention, under the facet of the strongest frame that fits it."""
    named: dict[tuple[int, int], list[Mention]] = defaultdict(list)
    for mention in sorted(mentions):
        if mention.entity_type == "role" and mention.end > mention.start and mention.detection_type != "inferred":
            named[mention.chunk, excerpts.sentence_at(mention.chunk, mention.start).index].append(mention)
    for (chunk, index), together in named.items():
        sentence = excerpts.sentences(chunk)[index]
        if len(together) > _MOST_ROLES or not excerpts.is_statement(sentence):
            continue
        folded = excerpts.folded(chunk)
        for position, mention in enumerate(together):
            before = masked(folded, sentence.start, mention.start, together[:position])
            after = masked(folded, mention.end, sentence.end, together[position + 1 :])
            claim = _claim(excerpts, sentence, before, after)
            if claim and (excerpt := excerpts.around(sentence)):
                related = together[position + claim.superior].name if claim.superior else None
                if related != mention.name:
                    yield excerpt.passage("role", mention.name, claim.facet, claim.score, related)


def masked(folded: str, start: int, end: int, roles: Sequence[Mention]) -> str:
    """A span of a chunk's folded text, with one mark in place of each role's name."""
    parts = []
    for role in roles:
        parts.append(folded[start : role.start])
        start = role.end
    parts.append(folded[start:end])
    return ROLE_MARK.join(parts)


def _claim(excerpts: Excerpts, sentence: Sentence, before: str, after: str) -> _Claim | None:
    """What a sentence says about the role that stands between `before` and `after`."""
    language, cues = excerpts.language, excerpts.cues(sentence)
    if "self_introduction" in cues:
        return None
    preamble = language["preamble"].match(before)
    subject = language["subject_lead"].fullmatch(before, preamble.end() if preamble else 0)
    for frame in language.frames:
        if (frame.subject and not subject) or not frame.needs <= cues or not frame.unless.isdisjoint(cues):
            continue
        read = frame.after.match(after)
        if read and (not frame.before or frame.before.search(before, max(0, len(before) - _REACH))):
            superior = frame.facet == "reporting" and read[0].endswith(ROLE_MARK)
            score = frame.score * (_NARROWER_CASE if frame.subject and preamble else 1)
            return _Claim(frame.facet, score, read[0].count(ROLE_MARK) if superior else 0)
    is_sentence = sentence.last_mark in ".!" and len(excerpts.source.text) <= _SHORT_NOTE
    return _Claim("general", _PASSING_SCORE) if is_sentence else None
