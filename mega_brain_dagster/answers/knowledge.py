"""Answers from the inbox and memory: cited quotes where they answer, and else what comes nearest."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from mega_brain_dagster.answers.replies import Answer, listed, reply
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import Chunk
from mega_brain_dagster.core.text import fold, sentence_spans, well_formed, words
from mega_brain_dagster.detection.source_text import SourceText
from mega_brain_dagster.detection.themes import theme_detector
from mega_brain_dagster.detection.vocabulary import load_vocabulary
from mega_brain_dagster.language import Language, language_data
from mega_brain_dagster.memory.activity import record_question
from mega_brain_dagster.passages.facets import ROLE_FACETS, cues_of
from mega_brain_dagster.registry.database import Registry, open_registry
from mega_brain_dagster.search.filters import Filters
from mega_brain_dagster.search.hits import Hit, Verdict, versions_notice, with_claim
from mega_brain_dagster.search.query import ParsedQuery, Term
from mega_brain_dagster.search.ranking import Candidate, has_form, probability, weighted
from mega_brain_dagster.search.results import Ranked
from mega_brain_dagster.search.search import rank

CONFIDENT = 0.4
CONSIDERED = 44
ON_TOPIC = 0.75
"""The share of a topic's words that makes a passage one on it."""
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
    """Return whether a query term is a name. A capital letter inside the question is enough for that."""
    return term.kind == "name" or (term.kind == "word" and term.start > 0 and term.label.istitle())


def _only_asks(text: str) -> bool:
    """Return whether a text is a single question. Several in a row may be a checklist, which can be an answer."""
    return text.endswith("?") and len(list(sentence_spans(text))) == 1


class Support:
    """The judge of whether ranked passages answer their question, by hard checks and a trained confidence."""

    def __init__(self, ranked: Ranked) -> None:
        self._ranked, self._query = ranked, ranked.query

    @cached_property
    def unknown_names(self) -> list[str]:
        """Return the names in the question that no passage, title or path holds."""
        ranked = self._ranked
        return [
            term.term.label
            for at, term in enumerate(ranked.terms)
            if _is_name(term.term)
            and not term.count
            and not any(ranked.ranker.in_name(version)[at] for version in ranked.corpus.sources)
        ]

    def fitting(self) -> list[Candidate]:
        """Return those of the best candidates that speak of what the question names."""
        return list(filter(self._fits, self._ranked.candidates[:CONSIDERED]))

    def _fits(self, candidate: Candidate) -> bool:
        """Return whether a candidate speaks of the company, person and role asked about, in the form asked for."""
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
        if _only_asks(candidate.said) or self._has_subject_alone(candidate) or self._has_other_sense(candidate):
            return False
        asks_figure = query.form == "figure"
        if query.roles and (asks_figure or query.facet in _OWN_FACETS):
            return candidate.measures["roles_lacking"] < _SURELY and self._is_of_role(candidate)
        return True

    def measures(self, candidates: Sequence[Candidate]) -> dict[str, float]:
        """Compute the features of the best candidate and of the question, from which confidence is estimated."""
        ranked, best = self._ranked, candidates[0]
        rival = next(c for c in ranked.candidates if best.passage.insight or not c.passage.insight)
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
            "passed_over": (rival.score - best.score) / 4,
            # The more words a question has, the less likely it is that a small inbox holds them all.
            "smallness": smallness * min(len(essential) / _MANY_TERMS, 1),
        }

    def confidence(self, candidates: Sequence[Candidate]) -> float:
        """Estimate the probability that the first of these candidates answers the question."""
        return probability(weighted(f"{self._ranked.scored_by}_answers", self.measures(candidates)))

    def answers(self, candidates: Sequence[Candidate]) -> bool:
        """Decide whether the best passage answers the question, or the best of the insights that are surely on it.

        Every insight is useful and rich in common words, which alone would pass for an answer.
        """
        passages = [candidate for candidate in candidates if not candidate.passage.insight]
        insights = [c for c in candidates if c.passage.insight and self._is_on_question(c)]
        return any(self.confidence(kind) >= CONFIDENT for kind in (passages, insights) if kind)

    def _is_on_question(self, candidate: Candidate) -> bool:
        """Return whether the ranking model finds a candidate relevant or, with no model, it has most of the words."""
        judged = candidate.measures.get("reranker")
        return self.measures([candidate])["essential"] >= ON_TOPIC if judged is None else judged >= 0

    def _has_subject_alone(self, candidate: Candidate) -> bool:
        """Return whether a candidate has the speaker or role, but nothing of what is asked about them.

        The ranking model is no help here: it scores a passage highly for the name alone.
        """
        if candidate.similarity or candidate.measures["facet"]:
            return False
        asked = [held for term, held in zip(self._query.terms, candidate.held, strict=True) if term.kind == "word"]
        has_subject = bool(self._query.roles or self._query.speakers)
        return has_subject and 0 < len(asked) <= _MOST_TOPIC_WORDS and max(asked) < _SURELY

    def _has_other_sense(self, candidate: Candidate) -> bool:
        """Return whether a candidate has a role's name only as an ordinary word: "we get closer to users"."""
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
        """Return whether a candidate's words on pay or hiring stand nearest to the role that was asked about."""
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


_MOST_LISTED = 5


def covered_instead(home: Home, query: ParsedQuery, *, private: bool) -> tuple[tuple[str, ...], list[str]]:
    """Describe what the sources cover near an unanswered question. Return those lines, and the themes it names."""
    if not home.registry.exists():
        return (), []
    with open_registry(home, private=private) as registry:
        return _covered(registry, query)


def _covered(registry: Registry, query: ParsedQuery) -> tuple[tuple[str, ...], list[str]]:
    language = query.language
    lines = [_on_role(registry, role, query) for role in query.roles]
    themes = [] if any(lines) else _themes_named(registry.home, query.text)
    if query.roles and query.facet:
        among = "SELECT canonical FROM quotes WHERE facet = ? AND NOT list_contains(?, canonical)"
        others = _titles(registry, "role", among, query.facet, list(query.roles))
        facet = reply(language, f"facet_{query.facet}")
        lines.append(reply(language, "facet_of", facet=facet, names=listed(language, others)) if others else "")
    for speaker in query.speakers:
        spoken = _titles(registry, "theme", "SELECT theme FROM voices WHERE person = ?", speaker)
        lines.append(f"{speaker}: {listed(language, spoken)}" if spoken else "")
    sql = "SELECT title, source_count FROM entities WHERE entity_type = 'theme' AND canonical = ?"
    lines += [reply(language, "in_sources", **row) for theme in themes for row in registry.rows(sql, [theme])]
    if not any(lines):
        strongest = {kind: _titles(registry, kind, "SELECT canonical FROM entities") for kind in ("theme", "role")}
        lines = [reply(language, f"{kind}s", names=listed(language, of)) for kind, of in strongest.items() if of]
    return tuple(filter(None, lines)), themes


def _themes_named(home: Home, question: str) -> list[str]:
    taxonomy = load_vocabulary(home).taxonomy
    return [taxonomy.themes[code].slug for code in theme_detector(taxonomy).named_in(question)[:2]]


def _on_role(registry: Registry, role: str, query: ParsedQuery) -> str:
    """List the facets on which a role has quotes, leaving out the one that was just asked for in vain."""
    language = query.language
    rows = registry.rows(
        "SELECT title, source_count FROM entities WHERE entity_type = 'role' AND canonical = ?", [role]
    )
    held = registry.column("SELECT DISTINCT facet FROM quotes WHERE entity_type = 'role' AND canonical = ?", [role])
    if facets := [reply(language, f"facet_{facet}") for facet in ROLE_FACETS if facet in held and facet != query.facet]:
        return f"{rows[0]['title']}: {listed(language, facets)}"
    return reply(language, "in_sources", **rows[0]) if rows else ""


def _titles(registry: Registry, entity_type: str, among: str, *parameters: object) -> list[str]:
    sql = f"""SELECT title FROM entities WHERE entity_type = ? AND canonical IN ({among})
        ORDER BY weighted_score DESC, canonical LIMIT {_MOST_LISTED}"""
    return registry.column(sql, [entity_type, *parameters])


MOST_QUOTES = 3
_PLAUSIBLE = 0.12
"""The least confidence in a second or third quote."""
_LONGEST_NEAREST = 45


def answer_from_evidence(
    home: Home, question: str, asked: str, *, private: bool, filters: Filters, noted: bool
) -> Answer:
    """Answer with up to three quotes, or say that there is no evidence.

    `asked` is the part of `question` to search for. With `noted`, the question is kept in memory for `gaps`.
    """
    ranked = rank(home, asked, private=private, filters=filters, own_words=True)
    query, support = ranked.query, Support(ranked)
    subjects = query.subjects
    if hits := _answering(ranked, support):
        answer = Answer(_quoted(query.language, query.form, hits), "knowledge", hits=tuple(hits))
    else:
        covered, themes = covered_instead(home, query, private=private)
        subjects = list(dict.fromkeys([*subjects, *themes]))
        closest = ranked.hits(ranked.candidates[:CONSIDERED], MOST_QUOTES)
        text = _lacking(home, query.language, support.unknown_names, covered, closest)
        answer = Answer(text, "knowledge", "no_evidence", covered=covered, closest=tuple(closest))
    if noted:
        record_question(
            home, well_formed(question), answer.status, subjects=subjects, facet=query.facet, private=private
        )
    terms = [term.label for term in query.terms if term.is_essential]
    resolved = {"subjects": subjects, "facet": query.facet, "form": query.form, "terms": terms}
    return replace(answer, resolved=resolved, warning=ranked.warning, ranked=ranked)


def _answering(ranked: Ranked, support: Support) -> list[Hit]:
    """Choose the hits that answer, or none. A remembered item that answers comes before the sources."""
    candidates, query = support.fitting(), ranked.query
    if query.speakers and not query.asks_speaker and all(term.kind in ("name", "light") for term in query.terms):
        # Not all that a person says tells who they are.
        candidates = [candidate for candidate in candidates if candidate.matched]
    remembered = [c for c in candidates if not c.source and not ranked.corpus.items[c.passage.place].source_id]
    remembered = [candidate for candidate in remembered if support.confidence([candidate]) >= CONFIDENT]
    if not (remembered or support.answers(candidates)):
        return []
    kept = [c for at, c in enumerate(candidates) if not at or support.confidence([c]) >= _PLAUSIBLE]
    if query.form == "who_speaks":
        kept = _one_for_each_voice(kept)
    first = ranked.hits(remembered, MOST_QUOTES)
    others = [hit for hit in ranked.hits(kept, MOST_QUOTES) if not hit.item or hit.item not in [h.item for h in first]]
    verdict: Verdict = "sure" if remembered or support.confidence(candidates) >= 0.7 else "doubtful"
    return [replace(hit, verdict=verdict) for hit in [*first, *others][:MOST_QUOTES]]


def _one_for_each_voice(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Return the best passage of each of the guests who say most."""
    by_voice: dict[str, list[Candidate]] = {}
    for candidate in candidates:
        if candidate.speaker and not candidate.is_host:
            by_voice.setdefault(candidate.speaker, []).append(candidate)
    most = sorted(by_voice.values(), key=lambda said: -len(said))[:MOST_QUOTES]
    return [said[0] for said in most] or list(candidates)


def _quoted(language: Language, form: str | None, hits: Sequence[Hit]) -> str:
    parts = [with_claim(hit, _shown(hit, hit.quote.text, language), language) for hit in hits]
    if form == "who_speaks":
        speakers = [hit.quote.speaker for hit in hits if hit.quote.speaker]
        parts.insert(0, reply(language, "voices" if speakers else "no_voices", names=listed(language, speakers)))
    return "\n\n".join(filter(None, (versions_notice(hits, language), *parts)))


def _shown(hit: Hit, text: str, language: Language) -> str:
    credit = f"{hit.credit} ({reply(language, 'older')})" if hit.version == "older" else hit.credit
    context = (hit.quote.context or "").replace(" > ", " › ")
    lines = (context and f"({context})", f"“{text}”", f"  — {credit}", hit.quote.url and f"  {hit.quote.url}")
    return "\n".join(filter(None, lines))


def _lacking(
    home: Home, language: Language, unknown: Sequence[str], covered: Sequence[str], closest: Sequence[Hit]
) -> str:
    """Write the answer that says there is no evidence, with what is covered and the nearest passages."""
    if not (home.registry.exists() or closest):
        return reply(language, "nothing_published", inbox=home.inbox)
    if unknown:
        opening = reply(language, "never_said", words=listed(language, [f"“{word}”" for word in unknown]))
    else:
        opening = reply(language, "no_evidence")
    parts = [
        "\n".join([opening, *([reply(language, "covered")] if covered else []), *(f"- {line}" for line in covered)])
    ]
    if closest:
        parts += [reply(language, "closest"), *(_shown(hit, _shortened(hit.quote.text), language) for hit in closest)]
    return "\n\n".join(parts)


def _shortened(text: str) -> str:
    said = text.split()
    return text if len(said) <= _LONGEST_NEAREST else f"{' '.join(said[:_LONGEST_NEAREST])} …"
