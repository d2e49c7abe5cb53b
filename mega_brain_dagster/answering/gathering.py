"""The evidence for a question: quotes that the registry has filed, and the sentences of search hits that answer."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from mega_brain_dagster.answering.inquiry import Inquiry, Need
from mega_brain_dagster.answering.names import Names
from mega_brain_dagster.answering.weighing import Scales
from mega_brain_dagster.answering.wording import LANGUAGES, Phrase, places, stems
from mega_brain_dagster.foundation.home import Home
from mega_brain_dagster.foundation.text import words
from mega_brain_dagster.search.hits import Hit
from mega_brain_dagster.search.search import search
from mega_brain_dagster.store.items import SUPERSEDED
from mega_brain_dagster.store.quotes import Quote, quotes_about
from mega_brain_dagster.store.registry import Registry

MOST_QUOTES = 3
_DEPTH = 40
_FILED_DEPTH = 8
_MOST_SPELLINGS = 4
_FILED_SCORE, _GENERAL_SCORE = 1.4, 1.0
_SEARCH_WEIGHT = 0.15
_REMEMBERED_BONUS = 1.0
"""What the user told us to remember goes before what a source says."""
_SAME_SOURCE_COST = 0.05


@dataclass(frozen=True, slots=True)
class Evidence:
    hits: tuple[Hit, ...]
    unknown: tuple[str, ...]
    """The question's words that no source has."""


@dataclass(frozen=True, slots=True)
class Library:
    """What one asker may read."""

    home: Home
    registry: Registry | None
    private: bool

    def column(self, sql: str, *parameters: object) -> list[str]:
        return self.registry.column(sql, parameters) if self.registry else []


def gather(library: Library, inquiry: Inquiry, names: Names) -> Evidence:
    mentions = _role_mentions(library, inquiry.roles)
    places_named = {need.label: _sources_named(library, need) for need in inquiry.needs if need.kind == "name"}
    counts = {need.label: _count(library, need) for need in inquiry.needs}
    # A speaker's name stands beside the text, where search does not count it.
    speaking = {word for phrase in names.speakers for word in phrase}
    unknown = tuple(
        label
        for label, count in counts.items()
        if not (count or places_named.get(label) or speaking.issuperset(words(label)))
    )
    scales = Scales(inquiry, names, counts, mentions)
    scopes: list[Collection[str] | None] = [None, mentions] if mentions else [None]
    if sources := min(filter(None, places_named.values()), key=len, default=None):
        scopes.append(library.column("SELECT chunk_id FROM chunks WHERE source_id IN (SELECT unnest(?))", sources))
    found = list(_filed(library, inquiry, scales))
    for hit in _searched(library, inquiry, _queries(inquiry, mentions), scopes):
        if part := scales.best_part(hit):
            bonus = _REMEMBERED_BONUS if hit.item and not hit.item.source_id else 0
            found.append(replace(part, score=part.score + _SEARCH_WEIGHT * hit.score + bonus))
    return Evidence(_chosen(found, by_speaker=inquiry.form == "who_speaks"), unknown)


def _role_mentions(library: Library, roles: Sequence[str]) -> dict[str, dict[Phrase, str]]:
    """For each chunk that names one of these roles, all the roles that it names, by their words."""
    sql = """WITH named AS (FROM mentions WHERE entity_type = 'role' AND detection_type <> 'inferred')
        SELECT chunk_id, surface, canonical FROM named
        WHERE chunk_id IN (SELECT chunk_id FROM named WHERE canonical IN (SELECT unnest(?::VARCHAR[]))) ORDER BY ALL"""
    mentions: defaultdict[str, dict[Phrase, str]] = defaultdict(dict)
    for row in library.registry.rows(sql, [list(roles)]) if library.registry and roles else ():
        mentions[row["chunk_id"]][tuple(words(row["surface"]))] = row["canonical"]
    return dict(mentions)


def _count(library: Library, need: Need) -> int:
    """The chunks that may hold it: for a phrase, those that hold its rarest word."""
    spellings = list(dict.fromkeys(phrase for listed in need.spellings.values() for phrase in listed))
    terms = search(library.home, _query(spellings), k=0, private=library.private).terms
    counts = {term.word: term.count for term in terms}
    return sum(min((counts[word] for word in phrase if word in counts), default=0) for phrase in spellings)


def _sources_named(library: Library, need: Need) -> list[str]:
    """A handbook seldom repeats its company's name, which its path or title has."""
    if not library.registry:
        return []
    sql = "SELECT source_id, path || ' ' || coalesce(title, '') AS place FROM sources WHERE status = 'indexed'"
    [phrase] = need.spellings["en"]
    return [row["source_id"] for row in library.registry.rows(sql) if places(phrase, tuple(words(row["place"])))]


def _query(spellings: Iterable[Phrase]) -> str:
    return " ".join(word for phrase in spellings for word in phrase)


def _queries(inquiry: Inquiry, mentions: Mapping[str, Mapping[Phrase, str]]) -> list[str]:
    """The question in each language, then with the other words that would do."""
    titles = [tuple(words(role)) for role in inquiry.roles]
    used = Counter(phrase for named in mentions.values() for phrase, role in named.items() if role in inquiry.roles)
    spelled = [phrase for phrase, _ in used.most_common(_MOST_SPELLINGS)]
    hints = [hint.spellings[inquiry.language][0] for hint in inquiry.hints]
    queries = []
    for language in LANGUAGES:
        listed = [need.spellings.get(language) or need.spellings[inquiry.language] for need in inquiry.needs]
        queries.append(_query([*(spelled[:1] or titles), *(phrases[0] for phrases in listed), *hints]))
        queries.append(_query([*spelled, *titles, *(phrase for phrases in listed for phrase in phrases)]))
    if inquiry.facet == "owns" and not inquiry.needs:
        queries.append(_query([*titles, *spelled, ("responsible",), ("responsavel",)]))
    return [query for query in dict.fromkeys(queries) if query]


def _searched(
    library: Library, inquiry: Inquiry, queries: Sequence[str], scopes: Sequence[Collection[str] | None]
) -> list[Hit]:
    """Each hit once, with a score from 0 to 1."""
    best: dict[tuple[str, str], Hit] = {}
    for scope in scopes:
        for query in queries if scope is None else queries[::2]:
            hits = search(
                library.home, query, k=_DEPTH, private=library.private, speaker=inquiry.speaker, chunk_ids=scope
            ).hits
            for hit in hits:
                key, score = (hit.quote.citation, hit.quote.text), hit.score / (hits[0].score or 1)
                if (key not in best or best[key].score < score) and not (hit.item and hit.item.status == SUPERSEDED):
                    best[key] = replace(hit, score=score)
    return list(best.values())


def _filed(library: Library, inquiry: Inquiry, scales: Scales) -> Iterator[Hit]:
    """Quotes that stand under the question's subject and facet, and hold whatever else it asks."""
    if not (registry := library.registry):
        return
    settled = [need for need in inquiry.needs if need.kind == "facet"]
    speaker, facet = inquiry.speaker, inquiry.facet
    filed: list[Quote] = []
    if len(inquiry.roles) == 1 and (facet or not inquiry.needs):
        filed = quotes_about(registry, "role", inquiry.roles[0], facet=facet, speaker=speaker, limit=_FILED_DEPTH)
        if not filed and facet == "owns" and not inquiry.needs:
            filed = quotes_about(registry, "role", inquiry.roles[0], speaker=speaker, limit=_FILED_DEPTH)
    elif inquiry.concept:
        filed, settled = quotes_about(registry, "concept", inquiry.concept, speaker=speaker), list(inquiry.needs)
    elif inquiry.theme:
        filed = quotes_about(registry, "theme", inquiry.theme, facet=facet, speaker=speaker, limit=_FILED_DEPTH)
        settled += [need for need in inquiry.needs if _is_title(library, inquiry.theme, need) and not facet]
    elif speaker and not (inquiry.needs or inquiry.roles):
        filed = quotes_about(registry, "theme", None, speaker=speaker)
    for quote in filed:
        base = _GENERAL_SCORE if quote.facet == "general" or (inquiry.theme and not facet) else _FILED_SCORE
        hit = Hit(quote, base + 0.5 * (quote.score or 0), (), 1.0)
        if scales.holds_the_rest(hit, settled):
            # A quote that is filed under a theme without naming it is more often beside the point.
            yield hit if not inquiry.theme or scales.holds_the_rest(hit, ()) else replace(hit, score=hit.score / 2)


def _is_title(library: Library, theme: str, need: Need) -> bool:
    titles = library.column("SELECT title FROM entities WHERE entity_type = 'theme' AND canonical = ?", theme)
    return any(stems(words(title), "en") in need.stems["en"] for title in titles)


def _chosen(found: Sequence[Hit], *, by_speaker: bool) -> tuple[Hit, ...]:
    """The best in turn, with one quote of a chunk, no repeats, and other sources preferred."""
    left = sorted(found, key=lambda hit: (-hit.score, hit.quote.citation, hit.quote.text))
    if by_speaker:
        left = [hit for hit in left if hit.quote.speaker] or left
    chosen: list[Hit] = []
    while left and len(chosen) < MOST_QUOTES:
        heard = [hit.quote.source_id for hit in chosen]
        best = max(left, key=lambda hit: hit.score - _SAME_SOURCE_COST * heard.count(hit.quote.source_id))
        chosen.append(replace(best, score=round(best.score, 3)))
        left = [hit for hit in left if not _repeats(hit.quote, best.quote, by_speaker)]
    return tuple(chosen)


def _repeats(one: Quote, other: Quote, by_speaker: bool) -> bool:
    said, heard = set(words(one.text)), set(words(other.text))
    same_voice = by_speaker and one.speaker and one.speaker == other.speaker
    return bool(same_voice or one.citation == other.citation or said <= heard or heard <= said)
