"""Acronyms that a source defines: "Area Sales Manager (ASM)" teaches ASM for that source alone."""

import re
from collections.abc import Iterator

from ahocorasick_rs import AhoCorasick, Implementation

from mega_brain_dagster.detection.roles.direct import read
from mega_brain_dagster.detection.roles.lexicon import Head, Lexicon
from mega_brain_dagster.detection.roles.senses import names_the_work
from mega_brain_dagster.detection.roles.spans import EMERGENT, RoleSpan, without_overlaps
from mega_brain_dagster.detection.roles.titles import parse_whole
from mega_brain_dagster.detection.roles.views import Views, canonical_of

_DEFINITION = re.compile(r"\(([A-Z]{2,5})s?\)")
_LINKS = frozenset({"of", "and", "de", "da", "do", "e", "for", "&"})


def with_own_acronyms(lexicon: Lexicon, views: Views, found: list[RoleSpan]) -> list[RoleSpan]:
    """What a source says that an acronym means holds throughout it, whether that is a role or something else."""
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
    """Each acronym in brackets that spells the initials of the words before it, with the span of those words."""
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
    automaton = AhoCorasick(spellings, implementation=Implementation.DFA)
    for index, start, end in automaton.find_matches_as_indexes(text, overlapping=True):
        if not (text[start - 1 : start].isalnum() or text[end : end + 1].isalnum()):
            acronym = spellings[index].removesuffix("s")
            meaning, ambiguous = taught[acronym], len(acronym) < 3 and text[start - 1 : start] != "("
            head = Head(meaning.role, plural=end - start > len(acronym), ambiguous=ambiguous, acronym=acronym)
            for item in read(lexicon, views, head, start, end):
                yield item._replace(weight=EMERGENT) if meaning.weight == EMERGENT else item
