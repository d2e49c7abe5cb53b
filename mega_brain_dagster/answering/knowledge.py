"""Answers on what the inbox and memory hold: cited quotes, or no evidence and what is covered instead."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace

from mega_brain_dagster.answering.answers import Answer, listed, reply
from mega_brain_dagster.answering.coverage import covered_instead
from mega_brain_dagster.answering.gathering import MOST_QUOTES, Evidence, Library, gather
from mega_brain_dagster.answering.inquiry import Inquiry, resolve
from mega_brain_dagster.answering.names import Names, named_in
from mega_brain_dagster.answering.wording import Language, Token
from mega_brain_dagster.foundation.home import Home
from mega_brain_dagster.foundation.text import well_formed
from mega_brain_dagster.memory.activity import record_question
from mega_brain_dagster.search.hits import Hit
from mega_brain_dagster.store.registry import open_registry

_MOST_WORDS = 60
_ARTICLES = {"a", "an", "um", "uma"}


def answer_from_evidence(
    home: Home, question: str, tokens: Sequence[Token], language: Language, *, private: bool, noted: bool
) -> Answer:
    """A question that is `noted` is kept in memory, for `gaps`."""
    with open_registry(home, private=private) if home.registry.exists() else nullcontext() as registry:
        library = Library(home, registry, private)
        inquiry, names, evidence = _look_up(library, tokens[:_MOST_WORDS], language)
        subjects = inquiry.subjects
        if inquiry.form == "who_speaks" and (voices := _voices(library, inquiry, names)):
            evidence = replace(evidence, hits=voices)
        if evidence.hits:
            answer = Answer(_quoted(inquiry, evidence.hits), "knowledge", hits=evidence.hits)
        else:
            speaker = inquiry.speaker or _speaker_named(tokens, names)
            covered, themes = covered_instead(library, replace(inquiry, speaker=speaker), question)
            subjects = list(dict.fromkeys([*subjects, *themes]))
            answer = Answer(_lacking(library, inquiry, evidence, covered), "knowledge", "no_evidence", covered=covered)
    if noted:
        record_question(
            home, well_formed(question), answer.status, subjects=subjects, facet=inquiry.facet, private=private
        )
    terms = [need.label for need in inquiry.needs]
    return replace(
        answer, resolved={"subjects": subjects, "facet": inquiry.facet, "form": inquiry.form, "terms": terms}
    )


def _look_up(library: Library, tokens: Sequence[Token], language: Language) -> tuple[Inquiry, Names, Evidence]:
    """By the registry's own names first. The role vocabulary is slow to load, so it waits until these do not do."""
    names = Names.of(library.registry)
    inquiry = resolve(library.home, tokens, language, names)
    # In Portuguese, a registry of English sources may know one word of a longer title.
    is_settled = inquiry.is_settled and (language == "en" or not inquiry.needs)
    evidence = gather(library, inquiry, names) if is_settled else None
    if evidence and (evidence.hits or not inquiry.needs or (inquiry.roles and (inquiry.facet or evidence.unknown))):
        return inquiry, names, evidence
    said = tuple(token.word for token in tokens)
    wider, roles = names.with_vocabulary(library.home, said, " ".join(filter(None, (token.raw for token in tokens))))
    again = resolve(library.home, tokens, language, wider, roles)
    # As a plain word, a role would be given what is said of another one beside it.
    after_article = any(said[name.start - 1] in _ARTICLES for name in names.roles_in(said) if name.start)
    loses_role = inquiry.roles and not roles and (inquiry.facet or (inquiry.is_settled and after_article))
    if (evidence and again == inquiry) or loses_role:
        return inquiry, names, evidence or gather(library, inquiry, names)
    return again, wider, gather(library, again, wider)


def _speaker_named(tokens: Sequence[Token], names: Names) -> str | None:
    """By a full name only, since a first name may be a plain word."""
    found = named_in(tuple(token.word for token in tokens), names.speakers)
    return next((name.canonical for name in found if name.end - name.start > 1), None)


def _voices(library: Library, inquiry: Inquiry, names: Names) -> tuple[Hit, ...]:
    """One quote from each of those who speak most on the theme."""
    people = library.column("SELECT person FROM voices WHERE theme = ? ORDER BY rank LIMIT 5", inquiry.theme)
    hits: list[Hit] = []
    for person in people:
        if len(hits) < MOST_QUOTES:
            hits += gather(library, replace(inquiry, speaker=person), names).hits[:1]
    return tuple(hits)


def _quoted(inquiry: Inquiry, hits: Sequence[Hit]) -> str:
    parts = [
        f"“{hit.quote.text}”\n  — {hit.credit}" + (f"\n  {hit.quote.url}" if hit.quote.url else "") for hit in hits
    ]
    if inquiry.form == "who_speaks":
        speakers = [hit.quote.speaker for hit in hits if hit.quote.speaker]
        key = "voices" if speakers else "no_voices"
        parts.insert(0, reply(inquiry.language, key, names=listed(inquiry.language, speakers)))
    return "\n\n".join(parts)


def _lacking(library: Library, inquiry: Inquiry, evidence: Evidence, covered: Sequence[str]) -> str:
    language = inquiry.language
    if not library.registry:
        return reply(language, "nothing_published", inbox=library.home.inbox)
    if evidence.unknown:
        opening = reply(language, "never_said", words=listed(language, [f"“{word}”" for word in evidence.unknown]))
    else:
        opening = reply(language, "no_evidence")
    return "\n".join([opening, *([reply(language, "covered")] if covered else []), *(f"- {line}" for line in covered)])
