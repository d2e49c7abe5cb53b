"""What is known of a role, given only its canonical name."""

from dataclasses import dataclass

from mega_brain_dagster.detection.roles.imported import ImportedRoles
from mega_brain_dagster.detection.roles.lexicon import Lexicon
from mega_brain_dagster.detection.roles.titles import parse_whole, role_of
from mega_brain_dagster.detection.roles.views import phrase_key

_SMALL = frozenset({"of", "and", "in", "to", "for", "de", "da", "do", "das", "dos", "e", "em"})


@dataclass(frozen=True, slots=True)
class RoleInfo:
    """A role for display and for policy."""

    canonical: str
    title: str
    title_pt: str
    domains: tuple[str, ...]
    generic: bool
    """A rank that names no particular work, such as manager."""
    known: bool
    """Listed, imported or composed from listed parts; false for an emergent role."""
    aliases: tuple[str, ...]


def describe(lexicon: Lexicon, imported: ImportedRoles, canonical: str) -> RoleInfo:
    title = _display(lexicon, canonical)
    if entry := lexicon.roles.get(canonical):
        title = entry.title or title
        aliases = [alias for alias in entry.aliases + entry.aliases_pt if alias not in lexicon.grammar.bound_words]
        names = (title, entry.title_pt or title, *aliases, *entry.acronyms)
        domains = tuple(dict.fromkeys(domain.upper() for domain in entry.domains))
        return RoleInfo(canonical, title, names[1], domains, entry.generic, True, tuple(dict.fromkeys(names)))
    parsed = parse_whole(lexicon, canonical)
    if not parsed or not parsed.fields or role_of(lexicon, parsed) != canonical:
        return RoleInfo(
            canonical, title, title, (), False, imported.lookup(phrase_key(canonical)) is not None, (title,)
        )
    head, fields = lexicon.roles[parsed.head.role], [lexicon.fields[name] for name in parsed.fields]
    title_pt = " de ".join(
        [head.title_pt or _display(lexicon, parsed.head.role), *(field.title_pt for field in reversed(fields))]
    )
    for name, field in zip(parsed.fields, fields, strict=True):
        title = title.replace(_display(lexicon, name), field.title)
    if parsed.seniority:
        title_pt = title
    # The work of a "sales recruiter" is recruiting; that of a "sales manager" is sales.
    domains = tuple(dict.fromkeys([*(() if head.generic else head.domains), *(f.domain for f in reversed(fields))]))
    return RoleInfo(canonical, title, title_pt, domains, False, True, tuple(dict.fromkeys((title, title_pt))))


def _display(lexicon: Lexicon, canonical: str) -> str:
    capitals = {word.upper(): word for word in (*lexicon.grammar.capitals, *lexicon.teams.values())}
    words = [
        capitals.get(word) or (word.lower() if place and word.lower() in _SMALL else word.capitalize())
        for place, word in enumerate(canonical.split("-"))
    ]
    return " ".join(words)
