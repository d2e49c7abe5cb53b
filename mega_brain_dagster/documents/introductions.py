"""Who a person is, in the words with which a source introduces them, or they introduce themselves."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from mega_brain_dagster.core.aligned import fold_aligned
from mega_brain_dagster.core.database import Row
from mega_brain_dagster.core.records import Chunk, Mention
from mega_brain_dagster.core.text import Span, sentence_spans
from mega_brain_dagster.detection.source_text import SourceText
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
_CLAUSE_END = re.compile(r"[,?!]|\. ")
_OPENINGS = f"""
    SELECT {PLACE}, c.person FROM chunks c JOIN sources s USING (source_id)
    WHERE c.source_id IN (SELECT unnest(?::VARCHAR[])) AND c.ordinal <= {OPENING_CHUNKS} AND NOT c.has_secret
    ORDER BY c.source_id, c.ordinal
"""
FindRoles = Callable[[SourceText], Sequence[Mention]]


class Person(NamedTuple):
    """A person's names, the fullest first, and the sources in which they speak, the main one first."""

    names: Sequence[str]
    sources: Sequence[str]


def introductions(registry: Registry, people: Mapping[str, Person], find_roles: FindRoles) -> dict[str, Quote]:
    """Return the first introduction of each of these people who has one, by their canonical names."""
    if not people:
        return {}
    rows = registry.rows(_OPENINGS, [sorted({source for person in people.values() for source in person.sources})])
    texts, exclusions = registry.texts(row["citation"] for row in rows), Exclusions.of(registry.home)
    openings: dict[str, list[Row]] = {}
    for row in rows:
        openings.setdefault(row["source_id"], []).append(row)

    def found(canonical: str, person: Person) -> Iterator[Quote]:
        for row in (row for source in person.sources for row in openings.get(source, ())):
            text = texts[row["citation"]]
            span = introduction_in(text, person.names, find_roles, is_speaker=row["person"] == canonical)
            if span and not exclusions.cover(text, span):
                yield Quote.of(row | {"text": text[slice(*span)]})

    return {name: quote for name, person in people.items() if (quote := next(found(name, person), None))}


def introduction_in(text: str, names: Sequence[str], find_roles: FindRoles, *, is_speaker: bool) -> Span | None:
    """Return the span of the sentence that says who a person is, with those after it that go on about them."""
    folded, wording = fold_aligned(text), _wording()
    called = sorted({each for name in map(fold_aligned, names) for each in (name, name.split()[0])}, key=len)[::-1]
    if not (is_speaker or any(map(folded.__contains__, called))):
        return None
    name = re.compile(rf"\b(?:{'|'.join(map(re.escape, called))})\b")
    sentences = list(sentence_spans(text))

    def has_job(start: int, end: int) -> bool:
        """Tell whether the words from `start` on name a job, as the first thing that they say."""
        clause = _CLAUSE_END.split(text[start:end], maxsplit=1)[0]
        jobs = [found.start() - start for found in wording["jobs"].finditer(folded, start, start + len(clause))]
        roles = find_roles(SourceText.of([Chunk(f"our {clause}")]))
        place = min([*jobs, *(max(role.start - len("our "), 0) for role in roles if role.weight >= 1)], default=None)
        words = fold_aligned(clause[:place]).split()
        return place is not None and len(words) <= _JOB_REACH and not any(map(wording["no_job"].fullmatch, words))

    def follows_job(start: int, end: int) -> bool:
        """Tell whether a job stands just before a name at `end`, as in "our CEO, Ana Lima"."""
        before = wording["honorific"].sub("", text[start:end]).rstrip(", ")
        return any(role.end == len(before) for role in find_roles(SourceText.of([Chunk(before)]))) if before else False

    def introduces(start: int, end: int) -> bool:
        if is_speaker and (own := wording["self"].search(folded, start, end)) and has_job(own.end(), end):
            return True
        for named in name.finditer(folded, start, end):
            is_full = " " in named[0]
            link = wording["being"].match(folded, named.end())
            link = link or (is_full and wording["beside"].match(folded, named.end(), end)) or None
            if (link and has_job(link.end(), len(text))) or (is_full and follows_job(start, named.start())):
                return True
        return False

    for at, (start, end) in enumerate(sentences):
        if text[end - 1] != "?" and text.count(" ", start, end) < _MOST_WORDS and introduces(start, end):
            for first, last in sentences[at + 1 :]:
                goes_on = name.match(folded, first) or wording["pronouns"].match(folded, first)
                if not goes_on or text[last - 1] == "?" or text.count(" ", start, last) >= _MOST_WORDS:
                    break
                end = last
            return start, end
    return None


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
