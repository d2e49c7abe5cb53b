"""Answers from the inbox and memory: cited quotes where they answer, and else what comes nearest."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from mega_brain_dagster.answers.replies import Answer, listed, reply
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.text import well_formed
from mega_brain_dagster.detection.themes import theme_detector
from mega_brain_dagster.detection.vocabulary import load_vocabulary
from mega_brain_dagster.language import Language
from mega_brain_dagster.memory.activity import record_question
from mega_brain_dagster.passages.facets import ROLE_FACETS
from mega_brain_dagster.registry.database import Registry, open_registry
from mega_brain_dagster.search.filters import Filters
from mega_brain_dagster.search.hits import Hit, verdict_of, versions_notice, with_claim
from mega_brain_dagster.search.query import ParsedQuery
from mega_brain_dagster.search.ranking import Candidate
from mega_brain_dagster.search.results import Ranked
from mega_brain_dagster.search.search import rank
from mega_brain_dagster.search.verdicts import CONSIDERED, DOUBTFUL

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
_LONGEST_NEAREST = 45


def answer_from_evidence(
    home: Home,
    question: str,
    asked: str,
    *,
    private: bool,
    filters: Filters,
    noted: bool,
    rewrite: Callable[[Answer], Answer] | None = None,
) -> Answer:
    """Answer with up to three quotes, or say that there is no evidence.

    `asked` is the part of `question` to search for. With `noted`, the question is kept in memory for `gaps`.
    `rewrite` may put another answer in the place of the plain one.
    """
    ranked = rank(home, asked, private=private, filters=filters)
    query = ranked.query
    subjects = query.subjects
    if hits := _answering(ranked):
        answer = Answer(quoted(query.language, query.form, hits), "knowledge", hits=tuple(hits))
    else:
        covered, themes = covered_instead(home, query, private=private)
        subjects = list(dict.fromkeys([*subjects, *themes]))
        closest = ranked.hits(ranked.candidates[:CONSIDERED], MOST_QUOTES)
        unknown = ranked.judge.unknown_names
        text = "" if ranked.emptied_by else _lacking(home, query.language, unknown, covered, closest)
        answer = Answer(text, "knowledge", "no_evidence", covered=covered, closest=tuple(closest))
    answer = replace(answer, warning=ranked.warning, ranked=ranked)
    answer = rewrite(answer) if rewrite else answer
    if noted:
        record_question(
            home, well_formed(question), answer.status, subjects=subjects, facet=query.facet, private=private
        )
    terms = [term.label for term in query.terms if term.is_essential]
    resolved = {"subjects": subjects, "facet": query.facet, "form": query.form, "terms": terms}
    return replace(
        answer,
        text="\n\n".join(filter(None, (*ranked.notices, answer.text))),
        resolved=resolved,
        searched_for=query.text if ranked.is_corrected else None,
        filtered_out=bool(ranked.emptied_by),
    )


def _answering(ranked: Ranked) -> list[Hit]:
    """Choose the hits that answer, or none. A remembered item that answers comes before the sources."""
    kept = [candidate for candidate in ranked.candidates if candidate.verdict != "no_evidence"]
    items = (c for c in kept if not c.source and not ranked.corpus.items[c.passage.place].source_id)
    remembered, query = [candidate for candidate in items if candidate.confidence >= DOUBTFUL], ranked.query
    if query.form == "who_speaks":
        kept = _one_for_each_voice(kept)
    first = ranked.hits(remembered, MOST_QUOTES)
    others = [hit for hit in ranked.hits(kept, MOST_QUOTES) if not hit.item or hit.item not in [h.item for h in first]]
    return [*first, *others][:MOST_QUOTES]


def _one_for_each_voice(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Return the best passage of each of the guests who say most."""
    by_voice: dict[str, list[Candidate]] = {}
    for candidate in candidates:
        if candidate.speaker and not candidate.is_host:
            by_voice.setdefault(candidate.speaker, []).append(candidate)
    most = sorted(by_voice.values(), key=lambda said: -len(said))[:MOST_QUOTES]
    return [said[0] for said in most] or list(candidates)


def quoted(language: Language, form: str | None, hits: Sequence[Hit]) -> str:
    """Write hits as the text of an answer, after any notice of doubt or of differing versions."""
    parts = [with_claim(hit, _shown(hit, hit.marked, language), language) for hit in hits]
    if form == "who_speaks":
        speakers = [hit.quote.speaker for hit in hits if hit.quote.speaker]
        parts.insert(0, reply(language, "voices" if speakers else "no_voices", names=listed(language, speakers)))
    doubt = reply(language, "doubtful") if verdict_of(hits) == "doubtful" else None
    return "\n\n".join(filter(None, (doubt, versions_notice(hits, language), *parts)))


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
