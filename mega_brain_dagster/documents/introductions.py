"""Who a person is, in the words with which a source introduces them, or they introduce themselves."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from mega_brain_dagster.core.aligned import fold_aligned
from mega_brain_dagster.core.database import Row
from mega_brain_dagster.core.records import Chunk, Mention
from mega_brain_dagster.core.text import Span, sentence_spans
from mega_brain_dagster.detection.source_text import SourceText
from mega_brain_dagster.documents.inventory import SubjectKey
from mega_brain_dagster.language import language_data
from mega_brain_dagster.language.phrases import any_phrase, listed_phrases
from mega_brain_dagster.registry.database import Registry
from mega_brain_dagster.registry.exclusions import Exclusions
from mega_brain_dagster.registry.quotes import PLACE, Quote

OPENING_CHUNKS = 24
"""An introduction is looked for in so many of a source's first chunks."""
_MOST_WORDS = 90
_JOB_REACH = 4
"""Words between a name and its job."""
_LONGEST_JOB = 50
_CLAUSE_END = re.compile(r"[,?!]|\. ")
_OPENINGS = f"""
    SELECT {PLACE}, c.person FROM chunks c JOIN sources s USING (source_id)
    WHERE c.source_id IN (SELECT unnest(?::VARCHAR[])) AND c.ordinal <= {OPENING_CHUNKS} AND NOT c.has_secret
    ORDER BY c.source_id, c.ordinal
"""
FindRoles = Callable[[SourceText], Sequence[Mention]]


class Person(NamedTuple):
    """A person's names, and the sources in which they speak, the main one first."""

    canonical: str
    aliases: Sequence[str]
    sources: Sequence[str]


def introductions(
    registry: Registry, people: Mapping[SubjectKey, Person], find_roles: FindRoles
) -> dict[SubjectKey, Quote]:
    """Return the first introduction of each of these people who has one."""
    if not people:
        return {}
    rows = registry.rows(_OPENINGS, [sorted({source for person in people.values() for source in person.sources})])
    texts, exclusions = registry.texts(row["citation"] for row in rows), Exclusions.of(registry.home)
    openings: dict[str, list[Row]] = {}
    for row in rows:
        openings.setdefault(row["source_id"], []).append(row)

    def found(person: Person) -> Iterator[Quote]:
        names = [name.partition(" (in ")[0] for name in (person.canonical, *person.aliases)]
        for row in (row for source in person.sources for row in openings.get(source, ())):
            text = texts[row["citation"]]
            span = introduction_in(text, names, find_roles, is_speaker=row["person"] == person.canonical)
            if span and not exclusions.cover(text, span):
                yield Quote.of(row | {"text": text[slice(*span)]})

    return {key: quote for key, person in people.items() if (quote := next(found(person), None))}


def introduction_in(text: str, names: Sequence[str], find_roles: FindRoles, *, is_speaker: bool) -> Span | None:
    """Return the span of the sentence that says who a person is, with those after it that go on about them."""
    folded, wording, name = fold_aligned(text), _wording(), _any_name(tuple(names))
    if not (name.search(folded) or (is_speaker and wording["self"].search(folded))):
        return None

    def introduces(start: int, end: int) -> bool:
        links = [wording["self"].search(folded, start, end)] if is_speaker else []
        for named in name.finditer(folded, start, end):
            is_full, after = " " in named[0], named.end()
            links.append(
                wording["being"].match(folded, after) or (wording["beside"].match(folded, after) if is_full else None)
            )
            if is_full and _ends_on_job(text[start : named.start()], find_roles):
                return True
        return any(link and _opens_on_job(text[link.end() :], find_roles) for link in links)

    sentences = list(sentence_spans(text))
    for at, (start, end) in enumerate(sentences):
        if text[end - 1] != "?" and text.count(" ", start, end) < _MOST_WORDS and introduces(start, end):
            for first, last in sentences[at + 1 :]:
                goes_on = name.match(folded, first) or wording["pronouns"].match(folded, first)
                if not goes_on or text[last - 1] == "?" or text.count(" ", start, last) >= _MOST_WORDS:
                    break
                end = last
            return start, end
    return None


def _opens_on_job(text: str, find_roles: FindRoles) -> bool:
    """Tell whether a job is the first thing that a text says, as in "the former CEO of Tessel"."""
    clause, wording = _CLAUSE_END.split(text, maxsplit=1)[0], _wording()
    folded = fold_aligned(clause)
    if wording["no_job"].match(folded):
        return False
    # A word such as "closer" is taken for a role only after a determiner.
    roles = find_roles(SourceText.of([Chunk(f"our {clause}")]))
    places = [max(role.start - len("our "), 0) for role in roles if role.weight >= 1]
    places += [found.start() for found in wording["jobs"].finditer(folded)]
    before = folded[: min(places, default=0)].split()
    return bool(places) and len(before) <= _JOB_REACH and not any(map(wording["no_job"].fullmatch, before))


def _ends_on_job(text: str, find_roles: FindRoles) -> bool:
    """Tell whether the words before a name end on a job, as in "our CEO, Ms. "."""
    before = _wording()["honorific"].sub("", text[-_LONGEST_JOB:]).rstrip(", ")
    return bool(before) and any(role.end == len(before) for role in find_roles(SourceText.of([Chunk(before)])))


@lru_cache(maxsize=16)
def _any_name(names: tuple[str, ...]) -> re.Pattern[str]:
    """Return a pattern for these names and their first words, in folded text."""
    folded = [fold_aligned(name).strip() for name in names if name.strip()]
    return re.compile(rf"\b{any_phrase([*folded, *(name.split()[0] for name in folded)])}")


@cache
def _wording() -> dict[str, re.Pattern[str]]:
    lists = {
        name: any_phrase(listed_phrases(entry)) for name, entry in language_data("passages")["introducing"].items()
    }
    patterns = {
        "being": rf"(?:,|(?: \w+){{0,3}}\.(?= s?he| el[ea]))? ?{lists['being']} ",
        "beside": r"(?:,| [-–—]+| \() ?",
        "honorific": r"\b(?:Sra?|Dra?|Mrs?|Ms)\.? $",
        "self": rf"\b{lists['self']} ",
        "jobs": rf"\b{lists['jobs']}",
    }
    return {name: re.compile(pattern) for name, pattern in (lists | patterns).items()}
