"""One scan of a source for every head, activity, cue and exclude pattern; then the grammar around each hit."""

from bisect import bisect_right
from functools import cached_property, lru_cache
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick, Implementation

from mega_brain_dagster.detection.roles import acronyms, emergent
from mega_brain_dagster.detection.roles.activities import Doers, compile_activities, inferred
from mega_brain_dagster.detection.roles.context import in_address, is_strong, names_a_job
from mega_brain_dagster.detection.roles.imported import ImportedRoles
from mega_brain_dagster.detection.roles.lexicon import Head, Lexicon
from mega_brain_dagster.detection.roles.naming import RoleInfo, describe
from mega_brain_dagster.detection.roles.titles import compile_lexicon, coordinated, parse_whole, read_title, role_of
from mega_brain_dagster.detection.roles.views import Views, phrase_key
from mega_brain_dagster.detection.roles.vocabulary import RoleVocabulary
from mega_brain_dagster.detection.source_text import SourceText
from mega_brain_dagster.foundation.records import Mention

STRONG, DIRECT, INFERRED, EMERGENT = 2.0, 1.0, 0.7, 0.5
_LEVELS = {STRONG: "direct", DIRECT: "direct", INFERRED: "inferred", EMERGENT: "emergent"}


class _Found(NamedTuple):
    start: int
    end: int
    role: str
    weight: float
    seniority: str | None = None


class _Exclude(NamedTuple):
    role: str | None
    """The role that it cancels; None for every role."""


class _Strong(NamedTuple):
    role: str


class _Activity(NamedTuple):
    doers: Doers


class _Cue(NamedTuple):
    phrase: str


_Pattern = Head | _Exclude | _Strong | _Activity | _Cue
_HeadHit = tuple[Head, int, int]


class _Hits:
    """The hits of one source, by kind."""

    def __init__(self) -> None:
        self.heads: dict[int, _HeadHit] = {}
        """The longest head that ends at each place."""
        self.excluded: set[tuple[int, str | None]] = set()
        """The last place of each excluded word, with the role that is cancelled there."""
        self.strong: list[_Found] = []
        self.indirect: list[tuple[_Activity | _Cue, int, int]] = []

    def add_head(self, head: Head, start: int, end: int) -> None:
        if end not in self.heads or start < self.heads[end][1]:
            self.heads[end] = (head, start, end)

    def excludes(self, end: int, role: str) -> bool:
        return (end, None) in self.excluded or (end, role) in self.excluded


class RoleDetector:
    """Finds, resolves and describes roles. Get one from `role_detector`."""

    def __init__(self, vocabulary: RoleVocabulary) -> None:
        self._vocabulary = vocabulary
        self._lexicon = compile_lexicon(vocabulary)
        self._imported = ImportedRoles(self._lexicon, vocabulary.imported)

    def roles(self) -> list[str]:
        """The roles of `_ROLE_PATTERNS.yaml`, shipped and added."""
        return sorted(self._lexicon.listed)

    def lookup(self, name: str) -> str | None:
        """The role that the whole of `name` stands for, in any case, number or language."""
        key = phrase_key(name)
        if listed := self._lexicon.synonyms.get(key.upper().replace(" ", "-")):
            return listed
        title = parse_whole(self._lexicon, key)
        return role_of(self._lexicon, title) if title else self._imported.lookup(key)

    def describe(self, canonical: str) -> RoleInfo:
        """What is known of any role, emergent ones included."""
        imported = canonical not in self._lexicon.roles and self._imported.lookup(phrase_key(canonical)) is not None
        return describe(self._lexicon, canonical, imported=imported)

    def find(self, source: SourceText) -> list[Mention]:
        """The role mentions of a source, in text order. No two overlap."""
        views = Views.of(source.text, source.folded)
        hits = self._scan(views)
        found = self._titles(views, hits)
        if defined := acronyms.definitions(views):
            found = _with_own_acronyms(self._lexicon, views, found, defined)
        if hits.strong:
            found = _fill(_apart(hits.strong), found)
        found = _fill(found, self._indirect(views, hits))
        mentions, text, starts = [], source.text, source.starts
        for start, end, role, weight, seniority in found:
            chunk = bisect_right(starts, start) - 1
            first, last = start - starts[chunk], end - starts[chunk]
            mentions.append(
                Mention(chunk, first, last, "role", role, text[start:end], _LEVELS[weight], weight, seniority)
            )
        return mentions

    @cached_property
    def _scanner(self) -> tuple[AhoCorasick, list[_Pattern]]:
        lexicon, grammar = self._lexicon, self._lexicon.grammar
        patterns: list[tuple[str, _Pattern]] = list(lexicon.heads.items())
        patterns += [(thing, _Activity(doers)) for thing, doers in compile_activities(lexicon).items()]
        patterns += [(cue, _Cue(cue)) for cue in sorted(grammar.duty_cues | grammar.action_cues)]
        patterns += [(phrase_key(phrase), _Exclude(None)) for phrase in self._vocabulary.patterns.exclude]
        for role, entry in lexicon.roles.items():
            patterns += [(phrase_key(phrase), _Exclude(role)) for phrase in entry.exclude]
            patterns += [(phrase_key(phrase), _Strong(role)) for phrase in entry.strong]
        automaton = AhoCorasick([f" {key} " for key, _ in patterns], implementation=Implementation.ContiguousNFA)
        return automaton, [pattern for _, pattern in patterns]

    def _scan(self, views: Views) -> _Hits:
        (automaton, patterns), words, text, hits = self._scanner, views.words(), views.text, _Hits()
        for index, start, stop in automaton.find_matches_as_indexes(words, overlapping=True):
            pattern, end = patterns[index], stop - 2
            if "\n" in text[start:end]:
                continue
            if type(pattern) is Head:
                if not pattern.spelling or text.startswith(pattern.spelling, start):
                    hits.add_head(pattern, start, end)
            elif isinstance(pattern, _Exclude):
                hits.excluded.update((at, pattern.role) for at in range(start, end + 1) if words[at + 1] == " ")
            elif isinstance(pattern, _Strong):
                hits.strong.append(_Found(start, end, pattern.role, STRONG))
            elif not isinstance(pattern, Head):
                hits.indirect.append((pattern, start, end))
        for head, start, end in self._imported.scan(words):
            if "\n" not in text[start:end]:
                hits.add_head(head, start, end)
        hits.strong = [found for found in hits.strong if not hits.excludes(found.end, found.role)]
        return hits

    def _titles(self, views: Views, hits: _Hits) -> list[_Found]:
        found: list[_Found] = []
        for end in sorted(hits.heads):
            head, start, _ = hits.heads[end]
            if (found and end <= found[-1].end) or hits.excludes(end, head.role):
                continue
            for title in _read(self._lexicon, views, head, start, end):
                if not hits.excludes(end, title.role):
                    while found and found[-1].end > title.start:
                        found.pop()
                    found.append(title)
        return found

    def _indirect(self, views: Views, hits: _Hits) -> list[_Found]:
        found = []
        for pattern, start, end in hits.indirect:
            if isinstance(pattern, _Cue):
                if subject := emergent.framed(self._lexicon, views, pattern.phrase, start):
                    found.append(_Found(subject[1], subject[2], subject[0], EMERGENT))
            elif doer := inferred(self._lexicon.grammar, views, pattern.doers, start):
                found.append(_Found(doer[1], end, doer[0], INFERRED))
        return _apart([item for item in found if not hits.excludes(item.end, item.role)])


def _read(lexicon: Lexicon, views: Views, head: Head, start: int, end: int) -> list[_Found]:
    """The mention around a head, if it is one, with any that is coordinated with it."""
    if in_address(views, start, end):
        return []
    grammar, title = lexicon.grammar, read_title(lexicon, views, head, start, end)
    is_job = names_a_job(lexicon, views, title)
    open_rank = not title.fields and head.role in grammar.heads and (is_job or head.role in grammar.bound_heads)
    if open_rank and (shape := emergent.shaped(lexicon, views, title)):
        return [_Found(shape[1], shape[2], shape[0], EMERGENT, title.seniority)]
    if not is_job:
        return []
    role = role_of(lexicon, title)
    seniority = None if role.startswith("CHIEF-") else title.seniority
    found = _Found(title.start, title.end, role, STRONG if is_strong(grammar, title) else DIRECT, seniority)
    if head.plural and title.fields and (other := coordinated(lexicon, title)):
        return sorted([found, _Found(other[1], other[2], other[0], found.weight)])
    return [found]


def _with_own_acronyms(lexicon: Lexicon, views: Views, found: list[_Found], defined: dict[int, str]) -> list[_Found]:
    """What a source says that an acronym means holds throughout it, whether that is a role or something else."""
    by_end = {item.end: item for item in found}
    meanings: dict[str, _Found | None] = {}
    for end, acronym in defined.items():
        meanings[acronym] = meanings.get(acronym) or by_end.get(end)
    heads = {
        acronym + ending: Head(meaning.role, bool(ending), False, len(acronym) < 3, acronym)
        for acronym, meaning in meanings.items()
        if meaning
        for ending in ("", "s")
    }
    kept = [item for item in found if views.text[item.start : item.end].removesuffix("s") not in meanings]
    own, text = [], views.text
    for _, start, end in AhoCorasick(list(heads)).find_matches_as_indexes(text, overlapping=True) if heads else ():
        if not (text[start - 1 : start].isalnum() or text[end : end + 1].isalnum()):
            head = heads[text[start:end]]
            own += _read(lexicon, views, head._replace(ambiguous=False) if start - 2 in defined else head, start, end)
    return _fill(kept, _apart(own))


def _apart(found: list[_Found]) -> list[_Found]:
    """In text order, keeping the longest of those that start together and the first of those that overlap."""
    kept: list[_Found] = []
    for item in sorted(found, key=lambda item: (item.start, -item.end, item.role)):
        if not kept or kept[-1].end <= item.start:
            kept.append(item)
    return kept


def _fill(found: list[_Found], others: list[_Found]) -> list[_Found]:
    """`found`, with those of `others` that overlap none of it. Each list is in text order, with no overlap."""
    if not others:
        return found
    ends = [item.end for item in found]
    places = ((bisect_right(ends, item.start), item) for item in others)
    return sorted(found + [item for place, item in places if place == len(found) or item.end <= found[place].start])


@lru_cache(maxsize=4)
def role_detector(vocabulary: RoleVocabulary) -> RoleDetector:
    """The detector for a vocabulary, compiled once in each process."""
    return RoleDetector(vocabulary)
