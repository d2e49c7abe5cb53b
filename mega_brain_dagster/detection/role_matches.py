"""The scan of a source for all listed role words, and the step from those hits to mentions of titles and acronyms."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ahocorasick_rs import BytesAhoCorasick, Implementation

from mega_brain_dagster.detection.role_activities import Work, compile_activities, shaped
from mega_brain_dagster.detection.role_context import (
    DIRECT,
    EMERGENT,
    STRONG,
    RoleSpan,
    in_address,
    is_employed,
    is_listed_with_roles,
    is_proper_name,
    is_strong,
    names_a_job,
    names_the_work,
    without_overlaps,
)
from mega_brain_dagster.detection.role_titles import (
    Head,
    Lexicon,
    coordinated,
    is_informal_rank,
    parse_whole,
    read_title,
    role_of,
)
from mega_brain_dagster.detection.role_vocabulary import Views, canonical_of, phrase_key


class _Exclude(NamedTuple):
    role: str | None
    """The role that it cancels; None for every role."""


class _Strong(NamedTuple):
    role: str


class _OtherSense(NamedTuple):
    role: str


_Pattern = Head | _Exclude | _Strong | _OtherSense | Work | str
"""A plain string is the cue of a frame."""


@dataclass(slots=True)
class Hits:
    """The hits of one source, by kind, each with its span."""

    heads: dict[int, tuple[Head, int]] = field(default_factory=dict)
    """By its end, in text order: the longest head that ends there, and its start."""
    strong: list[tuple[str, int, int]] = field(default_factory=list)
    objects: list[tuple[Work, int, int]] = field(default_factory=list)
    cues: list[tuple[str, int, int]] = field(default_factory=list)
    excluded: dict[int, set[str | None]] = field(default_factory=dict)
    """By the end of each excluded word, the roles that are cancelled there."""
    contested: set[str] = field(default_factory=set)
    """Roles whose acronyms and ambiguous words probably mean something else in this source."""

    def excludes(self, end: int, role: str) -> bool:
        """Tell whether an exclude pattern cancels this role at the word that ends at `end`."""
        cancelled = self.excluded.get(end)
        return cancelled is not None and (None in cancelled or role in cancelled)


class Scanner:
    """One automaton for every listed title, object of an activity, cue and exclude pattern."""

    def __init__(self, lexicon: Lexicon, exclude: tuple[str, ...]) -> None:
        grammar = lexicon.grammar
        patterns: list[tuple[str, _Pattern]] = [*lexicon.heads.items(), *compile_activities(lexicon).items()]
        patterns += [(cue, cue) for cue in sorted(grammar.duty_cues | grammar.action_cues | grammar.opening_cues)]
        patterns += [(phrase_key(phrase), _Exclude(None)) for phrase in exclude]
        for role, entry in lexicon.roles.items():
            patterns += [(phrase_key(phrase), _Exclude(role)) for phrase in entry.exclude]
            patterns += [(phrase_key(phrase), _Strong(role)) for phrase in entry.strong]
            patterns += [(phrase_key(phrase), _OtherSense(role)) for phrase in entry.other_senses]
        self._patterns = [pattern for _, pattern in patterns]
        self._automaton = BytesAhoCorasick(
            [f" {key} ".encode() for key, _ in patterns], implementation=Implementation.ContiguousNFA
        )

    def scan(self, text: str, words: str) -> Hits:
        """Find all listed phrases in a text, given with its `Views.words()`. None may cross a line break."""
        hits, patterns = Hits(), self._patterns
        heads = hits.heads
        for index, start, stop in self._automaton.find_matches_as_indexes(words.encode(), overlapping=True):
            pattern, end = patterns[index], stop - 2
            if "\n" in text[start:end]:
                continue
            if isinstance(pattern, Work):
                hits.objects.append((pattern, start, end))
            elif not isinstance(pattern, Head):
                _note(hits, pattern, words, start, end)
            elif end not in heads or start < heads[end][1]:
                if pattern.acronym is None or text[start:end].removesuffix("s") == pattern.acronym:
                    heads[end] = (pattern, start)
                elif not pattern.ambiguous and len(pattern.acronym) > 2:
                    # Captions often have "our sdr". Such a spelling is held to the rules for ambiguous words.
                    heads[end] = (pattern._replace(acronym=None, ambiguous=True), start)
        if hits.contested:
            hits.contested -= {head.role for head, _ in heads.values() if not (head.ambiguous or head.acronym)}
        return hits


def _note(hits: Hits, pattern: _Exclude | _Strong | _OtherSense | str, words: str, start: int, end: int) -> None:
    if isinstance(pattern, str):
        hits.cues.append((pattern, start, end))
    elif isinstance(pattern, _Exclude):
        for word in words[start + 1 : end + 1].split(" "):
            start += len(word) + 1
            hits.excluded.setdefault(start - 1, set()).add(pattern.role)
    elif isinstance(pattern, _Strong):
        hits.strong.append((pattern.role, start, end))
    else:
        hits.contested.add(pattern.role)


def titles_in(lexicon: Lexicon, views: Views, hits: Hits) -> list[RoleSpan]:
    """Read the title around each head noun, in text order. A later head takes over a title that it extends."""
    found: list[RoleSpan] = []
    for end, (head, start) in hits.heads.items():
        if (found and end <= found[-1].end and not _is_better(found[-1], start, end)) or hits.excludes(end, head.role):
            continue
        contested = head.role in hits.contested and (head.ambiguous or head.acronym)
        for item in read(lexicon, views, head, start, end):
            if not hits.excludes(end, item.role) and (not contested or is_employed(lexicon.grammar, views, item)):
                while found and found[-1].end > item.start:
                    found.pop()
                found.append(item)
    return found


def _is_better(earlier: RoleSpan, start: int, end: int) -> bool:
    """Tell whether a listed phrase covers the grammar's reading of the same words, and so wins: "gerente de loja"."""
    return end == earlier.end and start <= earlier.start


def read(lexicon: Lexicon, views: Views, head: Head, start: int, end: int) -> list[RoleSpan]:
    """Return the mention around one head noun, with any that are coordinated with it.

    Return none if it means no job.
    """
    if in_address(views, start, end):
        return []
    grammar, title = lexicon.grammar, read_title(lexicon, views, head, start, end)
    is_job = names_a_job(grammar, views, title) or (head.ambiguous and is_listed_with_roles(lexicon, views, title))
    open_rank = not title.fields and head.role in grammar.heads and (is_job or head.bound)
    if open_rank and (shape := shaped(lexicon, views, title)):
        return [shape]
    if not is_job or is_proper_name(lexicon, views, title):
        return []
    role = role_of(lexicon, title)
    seniority = None if title.seniority == "chief" and head.role == "OFFICER" else title.seniority
    weight = STRONG if is_strong(grammar, title) else DIRECT
    # "Database guy" is no title that anyone holds.
    loose = role not in lexicon.roles and is_informal_rank(lexicon, head)
    found = RoleSpan(title.start, title.end, role, EMERGENT if loose else weight, seniority)
    if head.plural and title.fields and head.role in grammar.heads:
        others = (
            RoleSpan(first, last, other, found.weight) for other, first, last in coordinated(lexicon, views, title)
        )
        return sorted([found, *others])
    return [found]


_DEFINITION = re.compile(r"\(([A-Z]{2,5})s?\)")
_LINKS = frozenset({"of", "and", "de", "da", "do", "e", "for", "&"})


def with_own_acronyms(lexicon: Lexicon, views: Views, found: list[RoleSpan]) -> list[RoleSpan]:
    """Apply the acronyms that a source defines, as in "Area Sales Manager (ASM)", throughout that source.

    A definition holds whether it is of a role or of something else.
    """
    definitions = list(_definitions(views))
    if not definitions:
        return found
    by_end = {item.end: item for item in found}
    meanings: dict[str, RoleSpan | None] = {}
    for acronym, start, end in definitions:
        meaning = by_end.get(end)
        if not meaning and names_the_work(lexicon, acronym.lower(), views.folded[start:end].split()):
            continue
        if meaning and start < meaning.start and lexicon.is_generic(meaning.role):
            name = canonical_of(views.folded[start:end])
            meaning = by_end[end] = RoleSpan(start, end, name.removesuffix("S"), EMERGENT)
        elif meaning and meaning.start < start and not parse_whole(lexicon, views.folded[start:end]):
            # In "director of customer success management (CSM)", the acronym is not the director's.
            continue
        meanings[acronym] = meanings.get(acronym) or meaning
    kept = [item for item in by_end.values() if views.text[item.start : item.end].removesuffix("s") not in meanings]
    taught = {acronym: meaning for acronym, meaning in meanings.items() if meaning}
    return without_overlaps([*kept, *_uses(lexicon, views, taught)])


def _definitions(views: Views) -> Iterator[tuple[str, int, int]]:
    """Yield each bracketed acronym that spells the initials of the words before it, with the span of those words."""
    for match in _DEFINITION.finditer(views.text):
        acronym, start = match.group(1), match.start()
        letters = list(acronym.lower())
        for word in views.before(match.start()):
            if word[:1] == letters[-1]:
                letters.pop()
            elif word not in _LINKS:
                break
            start -= len(word) + 1
            if not letters:
                yield acronym, start, match.start() - 1
                break


def _uses(lexicon: Lexicon, views: Views, taught: dict[str, RoleSpan]) -> Iterator[RoleSpan]:
    if not taught:
        return
    text, spellings = views.text, [acronym + ending for acronym in taught for ending in ("", "s")]
    automaton = BytesAhoCorasick([spelling.encode() for spelling in spellings])
    for index, start, end in automaton.find_matches_as_indexes(text.encode("ascii", "replace"), overlapping=True):
        if not (text[start - 1 : start].isalnum() or text[end : end + 1].isalnum()):
            acronym = spellings[index].removesuffix("s")
            meaning, ambiguous = taught[acronym], len(acronym) < 3 and text[start - 1 : start] != "("
            head = Head(meaning.role, plural=end - start > len(acronym), ambiguous=ambiguous, acronym=acronym)
            for item in read(lexicon, views, head, start, end):
                yield item._replace(weight=EMERGENT) if meaning.weight == EMERGENT else item
