"""The role detector: what the rest of the product calls."""

from bisect import bisect_right
from functools import cached_property, lru_cache

from mega_brain_dagster.detection.roles import direct, emergent
from mega_brain_dagster.detection.roles.acronyms import with_own_acronyms
from mega_brain_dagster.detection.roles.activities import inferred
from mega_brain_dagster.detection.roles.found import DIRECT, EMERGENT, INFERRED, STRONG, Found, apart, fill
from mega_brain_dagster.detection.roles.imported import ImportedRoles
from mega_brain_dagster.detection.roles.naming import RoleInfo, describe
from mega_brain_dagster.detection.roles.scanning import Hits, Scanner
from mega_brain_dagster.detection.roles.senses import in_job_sense
from mega_brain_dagster.detection.roles.titles import compile_lexicon, parse_whole, role_of
from mega_brain_dagster.detection.roles.views import Views, canonical_of, phrase_key
from mega_brain_dagster.detection.roles.vocabulary import RoleVocabulary
from mega_brain_dagster.detection.source_text import SourceText
from mega_brain_dagster.foundation.records import Mention

_LEVELS = {STRONG: "direct", DIRECT: "direct", INFERRED: "inferred", EMERGENT: "emergent"}


class RoleDetector:
    """Finds, resolves and describes roles. Get one from `role_detector`."""

    def __init__(self, vocabulary: RoleVocabulary) -> None:
        self._patterns = vocabulary.patterns
        self._lexicon = compile_lexicon(vocabulary)
        self._imported = ImportedRoles(self._lexicon, vocabulary.imported)

    def roles(self) -> list[str]:
        """The roles of `_ROLE_PATTERNS.yaml`, shipped and added."""
        return sorted(set(map(canonical_of, self._patterns.roles)))

    def lookup(self, name: str) -> str | None:
        """The role that the whole of `name` stands for, in any case, number or language."""
        key = phrase_key(name)
        if listed := self._lexicon.synonyms.get(key.upper().replace(" ", "-")):
            return listed
        title = parse_whole(self._lexicon, key)
        return role_of(self._lexicon, title) if title else self._imported.lookup(key)

    def describe(self, canonical: str) -> RoleInfo:
        """What is known of any role, emergent ones included."""
        return describe(self._lexicon, self._imported, canonical)

    def find(self, source: SourceText) -> list[Mention]:
        """The role mentions of a source, in text order. No two overlap."""
        mentions, text, starts = [], source.text, source.starts
        for start, end, role, weight, seniority in self._find(Views.of(text, source.folded)):
            chunk = bisect_right(starts, start) - 1
            first, last = start - starts[chunk], end - starts[chunk]
            mentions.append(
                Mention(chunk, first, last, "role", role, text[start:end], _LEVELS[weight], weight, seniority)
            )
        return mentions

    @cached_property
    def _scanner(self) -> Scanner:
        return Scanner(self._lexicon, self._patterns.exclude)

    def _find(self, views: Views) -> list[Found]:
        lexicon, words = self._lexicon, views.words()
        hits = self._scanner.scan(views.text, words)
        found = in_job_sense(lexicon, views, words, direct.titles(lexicon, views, hits))
        if imported := [item for item in self._imported.find(views, words) if not hits.excludes(item.end, item.role)]:
            found = apart(found + imported)
        found = with_own_acronyms(lexicon, views, found)
        if hits.strong:
            strong = [Found(start, end, role, STRONG) for role, start, end in hits.strong]
            found = fill(apart([item for item in strong if not hits.excludes(item.end, item.role)]), found)
        return fill(found, self._indirect(views, hits))

    def _indirect(self, views: Views, hits: Hits) -> list[Found]:
        found = [inferred(self._lexicon.grammar, views, *hit) for hit in hits.objects]
        found += [emergent.framed(self._lexicon, views, *hit) for hit in hits.cues]
        return [item for item in found if item and not hits.excludes(item.end, item.role)]


@lru_cache(maxsize=4)
def role_detector(vocabulary: RoleVocabulary) -> RoleDetector:
    """The detector for a vocabulary, compiled once in each process."""
    return RoleDetector(vocabulary)
