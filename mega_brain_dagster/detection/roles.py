"""The role detector: it finds job titles, work that implies a role, and titles that no list holds.

`RoleDetector.find` is the way in. The `role_*` modules hold its vocabulary, its grammar and its tests of context.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache, partial

from mega_brain_dagster.core.records import Chunk, Mention
from mega_brain_dagster.detection.imported_titles import ImportedRoles
from mega_brain_dagster.detection.role_activities import framed, inferred, without_named_doers
from mega_brain_dagster.detection.role_context import (
    DIRECT,
    EMERGENT,
    INFERRED,
    STRONG,
    RoleSpan,
    fill_gaps,
    in_job_sense,
    without_overlaps,
)
from mega_brain_dagster.detection.role_matches import Hits, Scanner, titles_in, with_own_acronyms
from mega_brain_dagster.detection.role_titles import Lexicon, compile_lexicon, parse_whole, role_of
from mega_brain_dagster.detection.role_vocabulary import RoleVocabulary, Views, canonical_of, phrase_key
from mega_brain_dagster.detection.source_text import SourceText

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
    """Return a role's titles, domains and aliases, given only its canonical name."""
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


@lru_cache(maxsize=1)
def _capitals(lexicon: Lexicon) -> dict[str, str]:
    return {word.upper(): word for word in (*lexicon.grammar.capitals, *lexicon.teams.values())}


def _display(lexicon: Lexicon, canonical: str) -> str:
    capitals = _capitals(lexicon)
    words = [
        capitals.get(word) or (word.lower() if place and word.lower() in _SMALL else word.capitalize())
        for place, word in enumerate(canonical.split("-"))
    ]
    return " ".join(words)


_DESCRIBED_ROLES = 8192
_LEVELS = {STRONG: "direct", DIRECT: "direct", INFERRED: "inferred", EMERGENT: "emergent"}


class RoleDetector:
    """Finds, resolves and describes roles. Get one from `role_detector`."""

    def __init__(self, vocabulary: RoleVocabulary) -> None:
        self._patterns = vocabulary.patterns
        self._lexicon = compile_lexicon(vocabulary)
        self._imported = ImportedRoles(self._lexicon, vocabulary.imported)
        self._describe = lru_cache(_DESCRIBED_ROLES)(partial(describe, self._lexicon, self._imported))

    def roles(self) -> list[str]:
        """Return the canonical names of the roles in `_ROLE_PATTERNS.yaml`, shipped and added."""
        return sorted(set(map(canonical_of, self._patterns.roles)))

    def lookup(self, name: str) -> str | None:
        """Return the role that the whole of `name` stands for, in any case, number or language, or None."""
        key = phrase_key(name)
        if listed := self._lexicon.synonyms.get(key.upper().replace(" ", "-")):
            return listed
        title = parse_whole(self._lexicon, key)
        return role_of(self._lexicon, title) if title else self._imported.lookup(key)

    def is_ambiguous(self, word: str) -> bool:
        """Tell whether a role's name is an ordinary word too, as "closer" is."""
        head = self._lexicon.heads.get(phrase_key(word))
        return bool(head and head.ambiguous and not head.acronym)

    def describe(self, canonical: str) -> RoleInfo:
        """Return the titles, domains and aliases of any role, emergent ones included."""
        return self._describe(canonical)

    def find(self, source: SourceText, *, title: str | None = None) -> list[Mention]:
        """Find the role mentions of a source, in text order. No two overlap.

        A role in the title or a heading counts once, with an empty span at the start of the first chunk below it.
        """
        headings = _headings(source, title)
        # One scan reads both, so that an acronym means in a heading what it means in the text.
        above = SourceText.of([Chunk(heading) for heading in headings])
        text, size, chunks = f"{source.text}\n\n{above.text}", len(source.text) + 2, list(headings.values())
        mentions, headed = [], {}
        for start, end, role, weight, detail in self._find(Views.of(text, f"{source.folded}\n\n{above.folded}")):
            if start < size:
                place = source.locate(start, end)
                mentions.append(Mention(*place, "role", role, text[start:end], _LEVELS[weight], weight, detail))
            elif weight >= DIRECT:
                chunk = chunks[above.locate(start - size, end - size)[0]]
                headed[chunk, role] = Mention(chunk, 0, 0, "role", role, text[start:end], "direct", DIRECT, detail)
        return sorted([*headed.values(), *mentions], key=lambda mention: mention[:3]) if headed else mentions

    @cached_property
    def _scanner(self) -> Scanner:
        return Scanner(self._lexicon, self._patterns.exclude)

    def _find(self, views: Views) -> list[RoleSpan]:
        lexicon, words = self._lexicon, views.words()
        hits = self._scanner.scan(views.text, words)
        found = in_job_sense(lexicon, views, words, titles_in(lexicon, views, hits))
        if imported := [item for item in self._imported.find(views, words) if not hits.excludes(item.end, item.role)]:
            found = without_overlaps(found + imported)
        found = with_own_acronyms(lexicon, views, found)
        if hits.strong:
            strong = [RoleSpan(start, end, role, STRONG) for role, start, end in hits.strong]
            found = fill_gaps(
                without_overlaps([item for item in strong if not hits.excludes(item.end, item.role)]), found
            )
        return fill_gaps(found, self._indirect(views, hits, found))

    def _indirect(self, views: Views, hits: Hits, titles: list[RoleSpan]) -> list[RoleSpan]:
        activities = filter(None, (inferred(self._lexicon.grammar, views, *hit) for hit in hits.objects))
        found = without_named_doers(self._lexicon, views, list(activities), titles)
        frames = filter(None, (framed(self._lexicon, views, *hit) for hit in hits.cues))
        found += [item for item in frames if item.role not in hits.contested]
        return [item for item in found if not hits.excludes(item.end, item.role)]


def _headings(source: SourceText, title: str | None) -> dict[str, int]:
    """Return the title and each distinct heading, with the position of the first chunk below it."""
    first = {title: 0} if title and source.chunks else {}
    path = None
    for position, chunk in enumerate(source.chunks):
        if chunk.heading != path and (path := chunk.heading):
            for heading in path.split(" > "):
                first.setdefault(heading, position)
    return first


@lru_cache(maxsize=4)
def role_detector(vocabulary: RoleVocabulary) -> RoleDetector:
    """Return the detector for a vocabulary. It is compiled once in each process."""
    return RoleDetector(vocabulary)
