"""The last step of a search: whether the best candidates answer the question, and how surely.

A few checks rule a candidate out. For the others, trained weights estimate the chance that they answer.
"""

import math
import re
from collections.abc import Sequence
from functools import cached_property

from mega_brain_dagster.core.records import Chunk
from mega_brain_dagster.core.text import fold, sentence_spans, words
from mega_brain_dagster.detection.source_text import SourceText
from mega_brain_dagster.language import language_data
from mega_brain_dagster.passages.cutter import only_announces
from mega_brain_dagster.passages.facets import cues_of
from mega_brain_dagster.search.corpus import Corpus
from mega_brain_dagster.search.hits import Verdict
from mega_brain_dagster.search.query import Term
from mega_brain_dagster.search.ranking import Candidate, Ranker, probability, weighted

SURE, DOUBTFUL, PLAUSIBLE = 0.85, 0.4, 0.12
"""The least confidence in a sure answer, in any answer, and in a further quote of one."""
CONSIDERED, LEADING = 44, 3
ON_TOPIC = 0.75
"""The share of a question's words that makes a passage one on its topic."""
_SURELY = 0.5
"""Less than this is only a part of a name."""
_MOST_TOPIC_WORDS = 2
"""A question of more words often describes its answer in other words than the passage has."""
_LARGE_INBOX = 20_000
"""Passages. In fewer, it tells less that a word is missing."""
_MANY_TERMS = 4
_RARE = 0.0002
"""The share of all passages that have a rare word."""
_OWN_FACETS = ("pay", "hiring")
"""What is said of these for one role is no answer for another."""
_OPENING_CHUNKS = 4
_YEAR = re.compile(r" (?:19|20)\d\d ")
_BLANK = re.compile(r"(?<!\w)_{3,}|_{4,}|\.{6,}")


class Judge:
    """The judge of one question's candidates. `scored_by` names the weights that ordered them."""

    def __init__(self, corpus: Corpus, ranker: Ranker, scored_by: str) -> None:
        self._corpus, self._ranker, self._query, self._scored_by = corpus, ranker, ranker.query, scored_by
        self._size = sum(part.size for part in corpus.parts)

    def decide(self, ranked: Sequence[Candidate]) -> None:
        """Give a confidence and a verdict to each of the best candidates that fits.

        Only the first passages can make an answer, or an insight or item that is on the question: among many
        candidates, one would pass by chance.
        """
        fitting = [candidate for candidate in ranked[:CONSIDERED] if self.fits(candidate)]
        for candidate in fitting:
            candidate.confidence = probability(weighted(f"{self._scored_by}_answers", self.measures(candidate)))
        passages = [candidate for candidate in fitting if not candidate.passage.insight]
        insights = [c for c in fitting if c.passage.insight and self._is_on_question(c)]
        leading = [*passages[:LEADING], *insights[:1], *(candidate for candidate in fitting if not candidate.source)]
        best = max((candidate.confidence for candidate in leading), default=0)
        for candidate in fitting if best >= DOUBTFUL else ():
            candidate.verdict = _verdict(min(candidate.confidence, best))

    def is_on_topic(self, candidate: Candidate) -> bool:
        """Tell whether a candidate that fits has most of the question's words, or the model finds it relevant."""
        has_words = self.measures(candidate)["essential"] >= ON_TOPIC
        is_relevant = candidate.confidence >= DOUBTFUL and candidate.measures.get("reranker", -1) >= 0
        return candidate.confidence > 0 and (has_words or is_relevant)

    def fits(self, candidate: Candidate) -> bool:
        """Tell whether a candidate could answer: it tells something, of what was named, in the form asked for."""
        if self._query.wants_fact and not candidate.measures["form"]:
            return False
        # It was found by the title of a long source alone.
        if not (any(candidate.held) or candidate.similarity or candidate.measures.get("reranker", -1) >= 0):
            return False
        return self._tells(candidate) and self._has_names(candidate) and self._has_subject(candidate)

    def measures(self, candidate: Candidate) -> dict[str, float]:
        """Compute the measures of a candidate and its question, from which confidence is estimated."""
        ranker = self._ranker
        essential = [
            each for each in zip(ranker.shares, ranker.terms, candidate.held, strict=True) if each[1].term.is_essential
        ]
        whole = sum(share for share, _, _ in essential) or 1
        in_source = sum(s for s, term, held in essential if held or term.by_source.get(candidate.passage.source))
        smallness = max(1 - math.log(self._size + 1) / math.log(_LARGE_INBOX), 0)
        return candidate.measures | {
            "bias": 1.0,
            "score": candidate.score / 4,
            "essential": sum(share * held for share, _, held in essential) / whole,
            "in_source": in_source / whole,
            "unknown": sum(share for share, term, _ in essential if not term.count) / whole * (1 - smallness),
            "rarest_lacking": max((share * (1 - held) for share, _, held in essential), default=0) / whole,
            "terms": math.log(len(essential) + 1),
            "wants_fact": self._query.wants_fact,
            # The more words a question has, the less likely it is that a small inbox holds them all.
            "smallness": smallness * min(len(essential) / _MANY_TERMS, 1),
        }

    @cached_property
    def unknown_names(self) -> list[str]:
        """Return the names in the question that no passage, title or path holds."""
        return [
            term.term.label
            for at, term in enumerate(self._ranker.terms)
            if _is_name(term.term)
            and not term.count
            and not any(self._ranker.in_name(version)[at] for version in self._corpus.sources)
        ]

    def _is_on_question(self, candidate: Candidate) -> bool:
        """Tell whether the model finds an insight relevant or, with no model, it has most of the question's words.

        Every insight is useful and rich in common words, which alone would pass for an answer.
        """
        judged = candidate.measures.get("reranker")
        return self.measures(candidate)["essential"] >= ON_TOPIC if judged is None else judged >= 0

    def _tells(self, candidate: Candidate) -> bool:
        """Tell whether a candidate is more than a question, an announcement, an intro, an advert or a blank form."""
        said, source = candidate.said, candidate.source
        asking = [said[end - 1] == "?" for _, end in sentence_spans(said)]
        # Several written questions in a row may be a checklist.
        if (all(asking) and (candidate.speaker or len(asking) == 1)) or _BLANK.search(said) or only_announces(said):
            return False
        if candidate.measures["host"] and source:
            opens_show = not source.is_page and int(candidate.passage.place) < _OPENING_CHUNKS
            return bool(candidate.passage.usefulness) and not (asking[-1] or sum(asking) > 1 or opens_show)
        # What scores as advertising answers only a question on what it names.
        named = (term.label in candidate.matched for term in self._query.terms if _is_name(term))
        return bool(candidate.passage.usefulness) or any(named)

    def _has_names(self, candidate: Candidate) -> bool:
        """Tell whether a candidate or its source has each company and person that the question names."""
        for term, held in zip(self._ranker.terms, candidate.held, strict=True):
            # A guest names their company once, and says "we" from then on.
            source = candidate.source
            is_speech = source and (candidate.speaker or not source.is_page)
            has_own_year = source and term.term.label.isdecimal() and _YEAR.search(source.terms)
            said_before = is_speech and not has_own_year and term.by_source.get(candidate.passage.source)
            if term.term.kind == "name" and held < _SURELY and not (term.term.is_acronym or said_before):
                return False
            # One word of a title that no source uses is worth showing in a search, but says nothing of that role.
            if term.term.kind == "role" and not term.count and held < _SURELY and term.forms:
                return False
        return True

    def _has_subject(self, candidate: Candidate) -> bool:
        """Tell whether a candidate says what is asked about the role or speaker that is asked about.

        The ranking model is no help here: it scores a passage highly for the name alone.
        """
        query = self._query
        if query.facet in _OWN_FACETS and self._lacks_trade(candidate):
            return False
        if not (query.roles or query.speakers):
            return True
        held = list(zip(query.terms, candidate.held, strict=True))
        asked = [worth for term, worth in held if term.kind == "word"]
        lacks_topic = 0 < len(asked) <= _MOST_TOPIC_WORDS and max(asked) < _SURELY
        if lacks_topic and not (candidate.similarity or candidate.measures["facet"]):
            return False
        if not query.roles:
            # Not all that a person says tells who they are.
            return bool(asked or query.asks_speaker or candidate.matched)
        if self._has_other_sense(candidate):
            return False
        has_role = all(worth > _SURELY for term, worth in held if term.kind == "role")
        if query.facet == "pay" or (query.facet in _OWN_FACETS and len(asked) <= _MOST_TOPIC_WORDS):
            return has_role and self._is_of_role(candidate, query.facet)
        return has_role or query.form != "figure"

    def _lacks_trade(self, candidate: Candidate) -> bool:
        """Tell whether a short question has a rare word in a job's name ("crane operator") that a source lacks."""
        terms = [term for term in self._ranker.terms if term.term.is_essential]
        starts = {term.term.start for term in terms}
        return len(terms) < _MANY_TERMS and any(
            term.term.kind == "word"
            and term.term.start + 1 in starts
            and term.count <= self._size * _RARE
            and not (held or term.by_source.get(candidate.passage.source))
            for term, held in zip(self._ranker.terms, candidate.held, strict=True)
        )

    def _has_other_sense(self, candidate: Candidate) -> bool:
        """Tell whether a candidate has a role's name only as an ordinary word: "we get closer to users"."""
        passage, roles = candidate.passage, self._corpus.parser.vocabulary.roles
        doubtful = {fold(t.label) for t in self._query.terms if t.kind == "role" and roles.is_ambiguous(t.label)}
        if candidate.filed or doubtful.isdisjoint(words(passage.text)):
            return False
        named = (role for text in (passage.text, passage.above) for _, _, role in self._roles_in(text))
        return set(self._query.roles).isdisjoint(named)

    def _roles_in(self, text: str) -> list[tuple[int, int, str]]:
        parser = self._corpus.parser
        mentions = parser.vocabulary.roles.find(SourceText.of([Chunk(text)])) if text else []
        return [(m.start, m.end, parser.role_of(m.name)) for m in mentions if m.detection_type != "inferred"]

    def _is_of_role(self, candidate: Candidate, facet: str) -> bool:
        """Tell whether a candidate's words on pay or hiring stand nearest to the role that was asked about."""
        passage, belonging = candidate.passage, re.compile(language_data("questions")["belonging"])
        roles, cues = self._roles_in(passage.text), cues_of(facet, candidate.folded)
        for first, last in sentence_spans(passage.text):
            for cue in (cue for cue in cues if first <= cue < last):
                near = [
                    (0 if belonging.fullmatch(candidate.folded, cue, start) else max(start - cue, cue - end), role)
                    for start, end, role in roles
                    if first <= start < last
                ]
                if not near or min(near)[1] in self._query.roles:
                    return True
        gives_figure = facet == "pay" and not cues and candidate.measures["form"]
        return bool(gives_figure or cues_of(facet, passage.above.lower()))


def _verdict(confidence: float) -> Verdict:
    return "sure" if confidence >= SURE else "doubtful" if confidence >= PLAUSIBLE else "no_evidence"


def _is_name(term: Term) -> bool:
    """Tell whether a query term is a name. A capital letter inside the question is enough for that."""
    return term.kind == "name" or (term.kind == "word" and term.start > 0 and term.label.istitle())
