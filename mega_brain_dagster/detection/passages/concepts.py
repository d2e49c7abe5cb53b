"""Passages that introduce or explain a concept."""

from collections.abc import Iterator, Sequence

from mega_brain_dagster.detection.passages.excerpts import Excerpts
from mega_brain_dagster.foundation.records import Mention, Passage

_REACH = 60


def concept_passages(excerpts: Excerpts, mentions: Sequence[Mention]) -> Iterator[Passage]:
    """A passage for each mention at which the concept is given its name or its meaning."""
    language = excerpts.language
    for mention in mentions:
        if mention.entity_type != "concept" or mention.end == mention.start:
            continue
        sentence = excerpts.sentence_at(mention.chunk, mention.start)
        start, end = mention.start - sentence.start, mention.end - sentence.start
        explained = language["explaining"].match(sentence.folded, end)
        named = language["naming"].search(sentence.folded, max(0, start - _REACH), start)
        if (explained or named) and (excerpt := excerpts.around(sentence)):
            yield excerpt.passage("concept", mention.name, "definition", 0.9 if explained else 0.75)
