"""Passages in which a sentence names a role and says something about it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from mega_brain_dagster.detection.passages.cues import OTHER_ROLE, Frame
from mega_brain_dagster.detection.passages.excerpts import Excerpts, Sentence
from mega_brain_dagster.foundation.records import Mention, Passage

_REACH = 90
_MOST_ROLES = 4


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
        for position, mention in enumerate(together):
            before = _masked(sentence, sentence.start, mention.start, together[:position])
            after = _masked(sentence, mention.end, sentence.end, together[position + 1 :])
            fit = _best_frame(excerpts, sentence, before, after)
            if fit and (excerpt := excerpts.around(sentence)):
                frame, read = fit
                superior = frame.facet == "reporting" and OTHER_ROLE in read
                related = together[position + read.count(OTHER_ROLE)].name if superior else None
                if related != mention.name:
                    yield excerpt.passage("role", mention.name, frame.facet, frame.score, related)


def _masked(sentence: Sentence, start: int, end: int, others: Sequence[Mention]) -> str:
    """A part of the folded sentence, with one mark in place of each role's name."""
    parts = []
    for other in others:
        parts.append(sentence.folded[start - sentence.start : other.start - sentence.start])
        start = other.end
    parts.append(sentence.folded[start - sentence.start : end - sentence.start])
    return OTHER_ROLE.join(parts)


def _best_frame(excerpts: Excerpts, sentence: Sentence, before: str, after: str) -> tuple[Frame, str] | None:
    """The frame, and the text after the role that it took in."""
    language, cues = excerpts.language, excerpts.cues(sentence)
    subject = bool(language["subject_lead"].fullmatch(before))
    for frame in language.frames:
        if (frame.subject and not subject) or not frame.needs <= cues or not frame.unless.isdisjoint(cues):
            continue
        read = frame.after.match(after) if frame.after else None
        if frame.after and not read:
            continue
        if not frame.before or frame.before.search(before, max(0, len(before) - _REACH)):
            return frame, read[0] if read else ""
    return None
