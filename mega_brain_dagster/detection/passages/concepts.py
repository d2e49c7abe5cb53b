"""Passages that introduce or explain a concept."""

from collections.abc import Iterator, Sequence

from mega_brain_dagster.detection.passages.excerpts import Excerpts
from mega_brain_dagster.foundation.records import Mention, Passage

_REACH = 60
_EXPLAINED, _NAMED = 0.9, 0.7
_WORDS_TO_EXPLAIN = 10
"""A sentence that gives a name in fewer other words, as in "We call it X", leaves the meaning to the one before."""


def concept_passages(excerpts: Excerpts, mentions: Sequence[Mention]) -> Iterator[Passage]:
    """A passage for each mention at which the concept is given its name or its meaning."""
    language = excerpts.language
    for mention in mentions:
        if mention.entity_type != "concept" or mention.end == mention.start:
            continue
        sentences = excerpts.sentences(mention.chunk)
        sentence = sentences[sentences.index_at(mention.start)]
        if language["explaining"].match(sentences.folded, mention.end, sentence.end):
            excerpt, strength = excerpts.around(sentence), _EXPLAINED
        elif language["naming"].search(sentences.folded, max(sentence.start, mention.start - _REACH), mention.start):
            bare = sentence.word_count - len(mention.surface.split()) < _WORDS_TO_EXPLAIN
            excerpt = excerpts.with_previous(sentence) if bare else excerpts.around(sentence)
            strength = _NAMED
        else:
            continue
        if excerpt:
            yield excerpt.passage("concept", mention.name, "definition", strength)
