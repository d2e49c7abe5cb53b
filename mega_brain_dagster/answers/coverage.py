"""What the sources cover, near a question that they do not answer."""

from mega_brain_dagster.answers.answers import listed, reply
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.detection.taxonomy import load_taxonomy
from mega_brain_dagster.detection.themes import theme_detector
from mega_brain_dagster.passages.facets import ROLE_FACETS
from mega_brain_dagster.registry.database import Registry, open_registry
from mega_brain_dagster.search.query import ParsedQuery

_MOST_LISTED = 5


def covered_instead(home: Home, query: ParsedQuery, *, private: bool) -> tuple[tuple[str, ...], list[str]]:
    """A line for each subject near the question, and the themes that it names."""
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
    taxonomy = load_taxonomy(home)
    return [taxonomy.themes[code].slug for code in theme_detector(taxonomy).named_in(question)[:2]]


def _on_role(registry: Registry, role: str, query: ParsedQuery) -> str:
    """Without the facet that was asked for, on which it has just been found to have no answer."""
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
