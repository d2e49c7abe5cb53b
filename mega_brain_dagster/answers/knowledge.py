"""Answers on what the inbox and memory hold: cited quotes, or no evidence and what comes nearest."""

from collections.abc import Sequence
from dataclasses import replace

from mega_brain_dagster.answers.answers import Answer, listed, reply
from mega_brain_dagster.answers.coverage import covered_instead
from mega_brain_dagster.answers.support import CONFIDENT, CONSIDERED, Support
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.text import well_formed
from mega_brain_dagster.language import Language
from mega_brain_dagster.memory.activity import record_question
from mega_brain_dagster.search.filters import Filters
from mega_brain_dagster.search.hits import Hit
from mega_brain_dagster.search.ranking import Candidate
from mega_brain_dagster.search.search import Ranked, rank

MOST_QUOTES = 3
_PLAUSIBLE = 0.12
"""The least confidence in a second or third quote."""
_LONGEST_NEAREST = 45


def answer_from_evidence(
    home: Home, question: str, asked: str, *, private: bool, filters: Filters, noted: bool
) -> Answer:
    """`asked` is the part of the question that is on knowledge. One that is `noted` is kept in memory, for `gaps`."""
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
    """What the user told us to remember goes before what a source says, where it answers too."""
    candidates, query = support.fitting(), ranked.query
    if query.speakers and not query.asks_speaker and all(term.kind in ("name", "light") for term in query.terms):
        # Not all that a person says tells who they are.
        candidates = [candidate for candidate in candidates if candidate.matched]
    remembered = [c for c in candidates if not c.source and not ranked.corpus.items[c.passage.place].source_id]
    remembered = [candidate for candidate in remembered if support.confidence([candidate]) >= CONFIDENT]
    if not (remembered or (candidates and support.confidence(candidates) >= CONFIDENT)):
        return []
    kept = [c for at, c in enumerate(candidates) if not at or support.confidence([c]) >= _PLAUSIBLE]
    if query.form == "who_speaks":
        kept = _one_for_each_voice(kept)
    first = ranked.hits(remembered, MOST_QUOTES)
    others = [hit for hit in ranked.hits(kept, MOST_QUOTES) if not hit.item or hit.item not in [h.item for h in first]]
    return [*first, *others][:MOST_QUOTES]


def _one_for_each_voice(candidates: Sequence[Candidate]) -> list[Candidate]:
    """The best passage of each of the guests who say most."""
    by_voice: dict[str, list[Candidate]] = {}
    for candidate in candidates:
        if candidate.speaker and not candidate.is_host:
            by_voice.setdefault(candidate.speaker, []).append(candidate)
    most = sorted(by_voice.values(), key=lambda said: -len(said))[:MOST_QUOTES]
    return [said[0] for said in most] or list(candidates)


def _quoted(language: Language, form: str | None, hits: Sequence[Hit]) -> str:
    parts = [_shown(hit, hit.quote.text) for hit in hits]
    if form == "who_speaks":
        speakers = [hit.quote.speaker for hit in hits if hit.quote.speaker]
        parts.insert(0, reply(language, "voices" if speakers else "no_voices", names=listed(language, speakers)))
    return "\n\n".join(parts)


def _shown(hit: Hit, text: str) -> str:
    context = (hit.quote.context or "").replace(" > ", " › ")
    lines = (context and f"({context})", f"“{text}”", f"  — {hit.credit}", hit.quote.url and f"  {hit.quote.url}")
    return "\n".join(filter(None, lines))


def _lacking(
    home: Home, language: Language, unknown: Sequence[str], covered: Sequence[str], closest: Sequence[Hit]
) -> str:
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
        parts += [reply(language, "closest"), *(_shown(hit, _shortened(hit.quote.text)) for hit in closest)]
    return "\n\n".join(parts)


def _shortened(text: str) -> str:
    said = text.split()
    return text if len(said) <= _LONGEST_NEAREST else f"{' '.join(said[:_LONGEST_NEAREST])} …"
