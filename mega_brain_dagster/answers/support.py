"""Whether a passage answers a question: a check of what the question names, and a calibrated confidence."""

import math
import re
from collections.abc import Sequence
from functools import cached_property

from mega_brain_dagster.core.records import Chunk
from mega_brain_dagster.core.text import fold, sentence_spans, words
from mega_brain_dagster.detection.source_text import SourceText
from mega_brain_dagster.language import language_data
from mega_brain_dagster.passages.facets import cues_of
from mega_brain_dagster.search.query import Term
from mega_brain_dagster.search.ranking import Candidate, has_form, probability, weighted
from mega_brain_dagster.search.search import Ranked

CONFIDENT = 0.4
CONSIDERED = 44
_SURELY = 0.5
"""Less than this is only a part of a name."""
_LONGEST_ACRONYM = 4
_MOST_TOPIC_WORDS = 2
"""A question of more words often describes its answer in other words than the passage has."""
_LARGE_INBOX = 20_000
"""Passages. In fewer, it tells less that a word is missing."""
_MANY_TERMS = 4
_OWN_FACETS = ("pay", "hiring")
"""What is said of these for one role is no answer for another."""


def _is_name(term: Term) -> bool:
    """A capital tells a name also where the question has no other word to compare it with."""
    return term.kind == "name" or (term.kind == "word" and term.start > 0 and term.label.istitle())


def _only_asks(text: str) -> bool:
    """One question. Several in a row may be a checklist."""
    return text.endswith("?") and len(list(sentence_spans(text))) == 1


class Support:
    def __init__(self, ranked: Ranked) -> None:
        self._ranked, self._query = ranked, ranked.query

    @cached_property
    def unknown_names(self) -> list[str]:
        """Those that no passage, title or path holds."""
        ranked = self._ranked
        return [
            term.term.label
            for at, term in enumerate(ranked.terms)
            if _is_name(term.term)
            and not term.count
            and not any(ranked.ranker.in_name(version)[at] for version in ranked.corpus.sources)
        ]

    def fitting(self) -> list[Candidate]:
        """Those of the best candidates that speak of what the question names."""
        return list(filter(self._fits, self._ranked.candidates[:CONSIDERED]))

    def _fits(self, candidate: Candidate) -> bool:
        """Whether it speaks of the company, person and role that were asked about, in the form that was asked for."""
        query = self._query
        for term, held in zip(self._ranked.terms, candidate.held, strict=True):
            is_acronym = term.term.label.isupper() and len(term.term.label) <= _LONGEST_ACRONYM
            # A guest names their company once, and says "we" from then on.
            said_before = candidate.speaker and term.by_source.get(candidate.passage.source)
            if term.term.kind == "name" and held < _SURELY and not (is_acronym or said_before):
                return False
            # One word of a title that no source uses is worth showing in a search, but says nothing of that role.
            if term.term.kind == "role" and not term.count and 0 < held < _SURELY:
                return False
        if query.form == "duration" and not has_form(query, candidate.folded):
            return False
        # An advertisement or a guest's introduction answers only a question on what it names.
        if not (candidate.passage.usefulness or any(_is_name(t) and t.label in candidate.matched for t in query.terms)):
            return False
        if _only_asks(candidate.passage.text) or self._has_subject_alone(candidate) or self._has_other_sense(candidate):
            return False
        asks_figure = query.form == "figure"
        if query.roles and (asks_figure or query.facet in _OWN_FACETS):
            return candidate.measures["roles_lacking"] < _SURELY and self._is_of_role(candidate)
        return True

    def measures(self, candidates: Sequence[Candidate]) -> dict[str, float]:
        """Of the best of these, and of the question."""
        ranked, best = self._ranked, candidates[0]
        size = sum(part.size for part in ranked.corpus.parts)
        smallness = max(1 - math.log(size + 1) / math.log(_LARGE_INBOX), 0)
        essential = [
            (share, term, held)
            for share, term, held in zip(ranked.ranker.shares, ranked.terms, best.held, strict=True)
            if term.term.is_essential
        ]
        whole = sum(share for share, _, _ in essential) or 1
        in_source = sum(s for s, term, held in essential if held or term.by_source.get(best.passage.source))
        plain = [(share, term, held) for share, term, held in essential if term.term.kind == "word"]
        return best.measures | {
            "words_held": sum(s * held for s, _, held in plain) / sum(s for s, _, _ in plain) if plain else 1,
            "rare_lacking": max((term.rarity * (1 - held) for _, term, held in essential), default=0)
            / math.log(size + 2),
            "bias": 1.0,
            "score": best.score / 4,
            "best_reranker": max(candidate.measures.get("reranker", -3) for candidate in candidates[:3]),
            "essential": sum(share * held for share, _, held in essential) / whole,
            "in_source": in_source / whole,
            "unknown": sum(share for share, term, _ in essential if not term.count) / whole * (1 - smallness),
            "rarest_lacking": max((share * (1 - held) for share, _, held in essential), default=0) / whole,
            "terms": math.log(len(essential) + 1),
            "form_lacking": self._query.form in ("figure", "duration") and not best.measures["form"],
            "asks_figure": self._query.form in ("figure", "duration"),
            "passed_over": (ranked.candidates[0].score - best.score) / 4,
            # The more words a question has, the less likely it is that a small inbox holds them all.
            "smallness": smallness * min(len(essential) / _MANY_TERMS, 1),
        }

    def confidence(self, candidates: Sequence[Candidate]) -> float:
        """The probability that the question is one which the first of these answers."""
        return probability(weighted(f"{self._ranked.scored_by}_answers", self.measures(candidates)))

    def _has_subject_alone(self, candidate: Candidate) -> bool:
        """Whether it has the speaker or role, and nothing of what is asked of them.

        The ranking model is no help here: it scores a passage highly for the name alone.
        """
        if candidate.similarity or candidate.measures["facet"]:
            return False
        asked = [held for term, held in zip(self._query.terms, candidate.held, strict=True) if term.kind == "word"]
        has_subject = bool(self._query.roles or self._query.speakers)
        return has_subject and 0 < len(asked) <= _MOST_TOPIC_WORDS and max(asked) < _SURELY

    def _has_other_sense(self, candidate: Candidate) -> bool:
        """Whether it holds a role's name only as an ordinary word: "we get closer to users"."""
        passage, roles = candidate.passage, self._ranked.corpus.parser.vocabulary.roles
        doubtful = {fold(t.label) for t in self._query.terms if t.kind == "role" and roles.is_ambiguous(t.label)}
        if candidate.filed or doubtful.isdisjoint(words(passage.text)):
            return False
        named = (role for text in (passage.text, passage.above) for _, _, role in self._roles_in(text))
        return set(self._query.roles).isdisjoint(named)

    def _roles_in(self, text: str) -> list[tuple[int, int, str]]:
        parser = self._ranked.corpus.parser
        mentions = parser.vocabulary.roles.find(SourceText.of([Chunk(text)])) if text else []
        return [(m.start, m.end, parser.role_of(m.name)) for m in mentions if m.detection_type != "inferred"]

    def _is_of_role(self, candidate: Candidate) -> bool:
        """Whether a cue of the facet stands nearer to the role that was asked about than to any other."""
        if (facet := self._query.facet) not in _OWN_FACETS:
            return True
        passage, belonging = candidate.passage, re.compile(language_data("questions")["belonging"])
        roles, cues = self._roles_in(passage.text), cues_of(facet or "", candidate.folded)
        for first, last in sentence_spans(passage.text):
            for cue in (cue for cue in cues if first <= cue < last):
                near = [
                    (0 if belonging.fullmatch(candidate.folded, cue, start) else max(start - cue, cue - end), role)
                    for start, end, role in roles
                    if first <= start < last
                ]
                if not near or min(near)[1] in self._query.roles:
                    return True
        return bool(cues_of(facet or "", passage.above.lower())) or (
            facet == "pay" and not cues and has_form(self._query, candidate.folded)
        )
