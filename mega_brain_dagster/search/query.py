"""A question as a query: what it speaks of, with every other way that we know to say each thing."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Literal, NamedTuple

from mega_brain_dagster.core.aligned import fold_aligned
from mega_brain_dagster.core.decoding import compose
from mega_brain_dagster.core.records import Chunk
from mega_brain_dagster.core.text import sentence_spans, well_formed, words
from mega_brain_dagster.detection.source_text import SourceText
from mega_brain_dagster.detection.vocabulary import Vocabulary
from mega_brain_dagster.language import LANGUAGES, Language, guess_language, language_data, stopwords
from mega_brain_dagster.language.terms import LONGEST_ENTRY, WORD, Phrase, equivalents, query_words, stems, term_of
from mega_brain_dagster.search.filters import SpeakerNames

TermKind = Literal["word", "name", "role", "light", "situation"]

_LONGEST_QUESTION = 2000
_MOST_TERMS = 48
_MOST_FORMS = 24
_LONGEST_ACRONYM = 4
_WEIGHTS: Mapping[TermKind, float] = {"word": 1.0, "name": 1.0, "role": 1.0, "light": 0.5, "situation": 0.5}
_SYNONYM, _TRANSLATION, _ALIAS, _THEME_TERM, _PART = 0.6, 0.8, 0.9, 0.4, 0.4
_YEAR = re.compile(r"(?:19|20)\d\d")
_OPERATORS = {"AND", "OR", "NOT"}
"""Typed as for a search engine. Other small words in capitals are names, such as IT."""
_DOING = {"do", "does", "faz", "fazem"}


class Form(NamedTuple):
    """One way to say a thing: index terms that stand in a row, and how surely they mean it."""

    terms: tuple[str, ...]
    weight: float


@dataclass(frozen=True, slots=True)
class Term:
    """One thing that a query speaks of."""

    label: str
    """As it was typed."""
    kind: TermKind
    forms: tuple[Form, ...]
    start: int
    """Its place among the query's words."""

    @property
    def weight(self) -> float:
        """Return how much a term of its kind counts."""
        return _WEIGHTS[self.kind]

    @property
    def is_acronym(self) -> bool:
        """Return whether it is written like SEO, SaaS or OKRs, which are more often subjects than names."""
        return len(self.label) <= _LONGEST_ACRONYM and sum(map(str.isupper, self.label)) > 1

    @property
    def is_essential(self) -> bool:
        """Return whether a right answer should speak of it."""
        return self.kind in ("word", "name", "role")


@dataclass(frozen=True, slots=True)
class ParsedQuery:
    """A question's terms, the entities that it names, and the kind of answer that it wants."""

    text: str
    language: Language
    terms: tuple[Term, ...]
    roles: tuple[str, ...] = ()
    topics: tuple[str, ...] = ()
    """The themes and concepts that it names."""
    speakers: tuple[str, ...] = ()
    """The speakers whom it names."""
    asks_speaker: bool = False
    """Whether their own words are asked for."""
    facet: str | None = None
    form: str | None = None
    """The kind of answer that is asked for, such as a duration."""

    @property
    def subjects(self) -> list[str]:
        """Return the roles, topics and speakers that it names."""
        return [*self.roles, *self.topics, *self.speakers]

    @property
    def wants_fact(self) -> bool:
        """Return whether it asks for a figure, a time or a name."""
        return self.form not in (None, "who_speaks")

    @property
    def is_general(self) -> bool:
        """Return whether it names no company or person, and so wants advice and not one fact."""
        return not any(term.kind == "name" and not term.is_acronym for term in self.terms)


class _Word(NamedTuple):
    typed: str
    folded: str
    start: int
    opens: bool
    """It is the first of its sentence."""
    in_situation: bool


class QueryParser:
    """The reader of queries for one corpus. `names` holds the names in use for each type and entity."""

    def __init__(
        self, vocabulary: Vocabulary, names: Mapping[str, Mapping[str, Sequence[str]]], speakers: SpeakerNames
    ) -> None:
        self.vocabulary = vocabulary
        self._speakers = speakers
        self._role_names = names.get("role", {})
        self._roles = {tuple(words(name)): role for role, listed in self._role_names.items() for name in listed}
        self._concepts = {
            tuple(words(name)): one for one, listed in names.get("concept", {}).items() for name in listed
        }

    def parse(self, text: str) -> ParsedQuery:
        """Find a query's terms, subjects, facet and form. Any text is safe, and none of it is syntax."""
        text = " ".join(compose(well_formed(text[:_LONGEST_QUESTION])).split())
        language = guess_language(text)
        said = _words(text)
        asked = tuple(word.folded for word in said if not word.in_situation)
        form, form_words = _form(said, language)
        speakers = list(self._speakers.named_in([word.typed for word in said]))
        taken = form_words | {at for _, start, end in speakers for at in range(start, end)}
        terms = [_term(said, start, end, "name", _own_forms(words(name))) for name, start, end in speakers]
        roles, topics = [], []
        for role, start, end in self._roles_in(text, said, taken):
            taken |= set(range(start, end))
            # In "as a founder", the role is the asker's own.
            if " ".join(_folded(said[max(start - 2, 0) : start])) in _lists()["being"].split(", "):
                said[start] = said[start]._replace(in_situation=True)
            roles += [] if said[start].in_situation else [role]
            title = _folded(said[start:end])
            terms.append(_term(said, start, end, "role", self._role_forms(role, title)))
            for at in self._qualifiers(title):
                terms.append(_term(said, start + at, start + at + 1, "light", _plain_forms((title[at],), language)))
        for term in _plain_terms(said, language, taken):
            topic, forms = self._topic(tuple(query_words(term.label)))
            topics += [topic] if topic and term.is_essential else []
            terms.append(replace(term, forms=_distinct([*term.forms, *forms])))
        topics += [name for phrase, name in self._concepts.items() if phrase and _holds(asked, phrase)]
        terms = _settled(terms)
        asks_speaker = bool(speakers) and _holds_any(asked, language, _lists()["speech"])
        facet = next((name for name, listed in _lists()["facets"].items() if _holds_any(asked, language, listed)), None)
        if roles and not any(term.kind == "word" for term in terms) and _DOING.intersection(asked):
            facet = facet or "owns"
        if roles and facet == "pay":
            terms = [_with_pay_forms(term, language) for term in terms]
        named = [tuple(dict.fromkeys(found)) for found in (roles, topics, (name for name, _, _ in speakers))]
        return ParsedQuery(text, language, tuple(terms), named[0], named[1], named[2], asks_speaker, facet, form)

    def role_of(self, detected: str) -> str:
        """Return the registry's name for a detected role, which a merge or a rename may have changed."""
        return self._roles.get(tuple(words(detected)), detected)

    def _roles_in(self, text: str, said: Sequence[_Word], taken: set[int]) -> Iterator[tuple[str, int, int]]:
        """Yield each role that the query names, with its range of words. A query may be a bare role's name."""
        whole = _folded(said)
        if role := len(whole) <= LONGEST_ENTRY and (self.vocabulary.roles.lookup(text) or self._roles.get(whole)):
            found = [(role, 0, len(text))]
        else:
            mentions = self.vocabulary.roles.find(SourceText.of([Chunk(text)]))
            found = [(each.name, each.start, each.end) for each in mentions if each.detection_type != "inferred"]
            found += [
                (role, word.start, word.start + len(word.typed))
                for word in _subjects(said)
                if self.vocabulary.roles.is_ambiguous(word.folded)
                and (role := self.vocabulary.roles.lookup(word.typed))
            ]
        for role, start, end in found:
            inside = [at for at, word in enumerate(said) if start <= word.start < end]
            if inside and taken.isdisjoint(inside) and not self.vocabulary.roles.describe(role).generic:
                yield self.role_of(role), inside[0], inside[-1] + 1

    def _qualifiers(self, title: Phrase) -> list[int]:
        """Return the places of a title's words that its role does not need: "training" in "training sales reps"."""
        roles, first, last = self.vocabulary.roles, 0, len(title)
        if role := roles.lookup(" ".join(title)):
            own = {word for alias in roles.describe(role).aliases for word in query_words(alias)}
            while title[first] not in own and roles.lookup(" ".join(title[first + 1 : last])) == role:
                first += 1
            while title[last - 1] not in own and roles.lookup(" ".join(title[first : last - 1])) == role:
                last -= 1
        return [*range(first), *range(last, len(title))]

    def _role_forms(self, role: str, typed: Phrase) -> list[Form]:
        names = [*self.vocabulary.roles.describe(role).aliases, *sorted(self._role_names.get(role, ()), key=len)]
        aliases = (_form_of(query_words(name), language, _ALIAS) for name in names for language in _languages_of(name))
        translations = (form for each in LANGUAGES for form in _glossary_forms(typed, each))
        # Almost any field makes a title. One that no source uses is still found by its words.
        parts = [] if role in self._role_names else _part_forms(typed)
        return [*_own_forms(typed), *aliases, *translations, *parts]

    def _topic(self, phrase: Phrase) -> tuple[str | None, list[Form]]:
        """Return the theme that has this title, or None, and the forms of its other names."""
        taxonomy = self.vocabulary.taxonomy
        if not (theme := taxonomy.theme_of(taxonomy.lookup(" ".join(phrase), "theme") or "")):
            return None, []
        titles: dict[Language, str] = {"en": theme.title, "pt": theme.title_pt}
        # An alias may be narrower than its theme, as "commission" is, and then it keeps its own meaning.
        if phrase not in {tuple(words(title)) for title in titles.values()}:
            return None, []
        forms = [_form_of(words(title), language, _ALIAS) for language, title in titles.items()]
        forms += [_form_of(words(name), each, _THEME_TERM) for name in theme.aliases for each in _languages_of(name)]
        return theme.slug, forms


def _words(text: str) -> list[_Word]:
    """Split a query into words, and mark those that only describe the asker's situation.

    These are the words of the sentences that ask nothing, beside one that does.
    """
    sentences = list(sentence_spans(text))
    asking = [text[end - 1] == "?" for _, end in sentences]
    if len(sentences) > 1 and not any(asking):
        opening = next(iter(query_words(text[slice(*sentences[-1])])), "")
        asking[-1] = opening in _lists()["openers"].split()
    aligned = fold_aligned(text).replace("_", "a")
    said = []
    for (start, end), asks in zip(sentences, asking, strict=True):
        for at, match in enumerate(WORD.finditer(aligned, start, end)):
            typed = text[match.start() : match.end()]
            said += [_Word(typed, word, match.start(), not at, any(asking) and not asks) for word in query_words(typed)]
    return said


def _subjects(said: Sequence[_Word]) -> Iterator[_Word]:
    """Yield the subject of a question such as "does a closer use", which the detector takes for "a closer look"."""
    for verb, article, word in zip(said, said[1:], said[2:], strict=False):
        if verb.folded in _lists()["auxiliaries"].split() and article.folded in _lists()["articles"].split():
            yield word


def _with_pay_forms(term: Term, language: Language) -> Term:
    listed = _lists()["pay"]
    if stems(query_words(term.label), language) not in _phrases(listed[language], language):
        return term
    forms = [_form_of(words(entry), each, _TRANSLATION) for each in LANGUAGES for entry in listed[each].split(",")]
    return replace(term, forms=_distinct([*term.forms, *forms]))


def _plain_terms(said: Sequence[_Word], language: Language, taken: set[int]) -> Iterator[Term]:
    """Yield a term for each name, phrase of the glossary and single word that is not `taken` yet."""
    folded, small = _folded(said), stopwords(language)
    capitals_tell = any(word.typed.islower() and word.folded not in small for word in said)
    at = 0
    while at < len(said):
        word, end = said[at], at + 1
        if at in taken:
            pass
        elif capitals_tell and _is_name(word, small):
            end = _name_end(said, at, small, taken)
            yield _term(said, at, end, "name", _plain_forms(folded[at:end], language))
        else:
            stops = range(min(at + LONGEST_ENTRY, len(said)), at + 1, -1)
            whole = (e for e in stops if taken.isdisjoint(range(at, e)) and equivalents(folded[at:e], language))
            end = next(whole, end)
            if not small.issuperset(phrase := folded[at:end]):
                is_light = len(phrase) == 1 and stems(phrase, language) in _phrases(
                    _lists()["light"][language], language
                )
                kind: TermKind = "light" if is_light else "name" if _YEAR.fullmatch(word.folded) else "word"
                yield _term(said, at, end, kind, _plain_forms(phrase, language))
        at = end


def _is_name(word: _Word, small: frozenset[str]) -> bool:
    if word.folded in small:
        return word.typed.isupper() and len(word.typed) > 1 and word.typed not in _OPERATORS
    return word.typed[1:] != word.typed[1:].lower() or (word.typed[0].isupper() and not word.opens)


def _name_end(said: Sequence[_Word], start: int, small: frozenset[str], taken: set[int]) -> int:
    """Find the end of a name: capitalised words in a row, also across a particle, as in "Banco do Brasil"."""
    end = start + 1
    for at in range(start + 1, len(said)):
        joined = said[at].start == said[at - 1].start + len(said[at - 1].typed) + 1
        if at in taken or not joined or said[at].opens or said[at].typed.isupper() != said[start].typed.isupper():
            break
        if _is_name(said[at], small):
            end = at + 1
        elif said[at].folded not in _lists()["particles"].split():
            break
    return end


def _term(said: Sequence[_Word], start: int, end: int, kind: TermKind, forms: Iterable[Form]) -> Term:
    label = " ".join(dict.fromkeys(word.typed for word in said[start:end]))
    return Term(label, "situation" if said[start].in_situation and kind != "light" else kind, _distinct(forms), start)


def _settled(terms: Sequence[Term]) -> list[Term]:
    """Return each term once, in the query's order. If none is essential, those of the situation become so."""
    unique = {term.forms[0]: term for term in sorted(terms, key=lambda term: term.weight) if term.forms}
    kept = sorted(unique.values(), key=lambda term: (-term.weight, term.start))[:_MOST_TERMS]
    if not any(term.is_essential for term in kept):
        promoted = "situation" if any(term.kind == "situation" for term in kept) else "light"
        kept = [replace(term, kind="word") if term.kind == promoted else term for term in kept]
    return sorted(kept, key=lambda term: term.start)


def _form_of(phrase: Sequence[str], language: Language, weight: float) -> Form:
    return Form(tuple(term_of(word, language) for word in phrase if word not in stopwords(language)), weight)


def _own_forms(phrase: Sequence[str]) -> list[Form]:
    """Stem a phrase in both languages, since texts borrow words from the other."""
    return [_form_of(phrase, language, 1.0) for language in LANGUAGES]


def _part_forms(phrase: Phrase) -> list[Form]:
    """Return a weak form for each word of a phrase, so that the phrase is never required whole."""
    return [form._replace(weight=_PART) for word in phrase for form in _own_forms([word])]


def _plain_forms(phrase: Phrase, language: Language) -> list[Form]:
    return [*_own_forms(phrase), *_split_forms(phrase), *_glossary_forms(phrase, language), *_part_forms(phrase)]


def _split_forms(phrase: Phrase) -> list[Form]:
    """Return a word such as "burnout" as the two words that it is also written in."""
    endings = (ending for ending in _lists()["endings"].split() if len(phrase) == 1 and phrase[0][2:].endswith(ending))
    return [_form_of((phrase[0].removesuffix(ending), ending), "en", _ALIAS) for ending in endings]


def _glossary_forms(phrase: Phrase, language: Language) -> list[Form]:
    found = equivalents(phrase, language)
    # "Let go" would be found as "let" and "go", but "time off" as any "time".
    whole = ((each, other) for each, other in found if len(other) == 1 or len(_form_of(other, each, 0).terms) > 1)
    return [_form_of(other, each, _SYNONYM if each == language else _TRANSLATION) for each, other in whole]


def _distinct(forms: Iterable[Form]) -> tuple[Form, ...]:
    best: dict[tuple[str, ...], Form] = {}
    for form in sorted(forms, key=lambda form: -form.weight):
        if form.terms:
            best.setdefault(form.terms, form)
    return tuple(best.values())[:_MOST_FORMS]


def _languages_of(name: str) -> Sequence[Language]:
    return ("pt",) if guess_language(name) == "pt" else LANGUAGES


def _folded(said: Sequence[_Word]) -> Phrase:
    return tuple(word.folded for word in said)


def _lists() -> Any:
    return language_data("questions")


@cache
def _phrases(listed: str, language: Language) -> frozenset[Phrase]:
    return frozenset(stems(words(entry), language) for entry in listed.split(","))


def _holds(said: Phrase, phrase: Phrase) -> bool:
    return phrase[0] in said and any(said[at : at + len(phrase)] == phrase for at in range(len(said)))


def _holds_any(said: Phrase, language: Language, listed: Mapping[str, str]) -> bool:
    stemmed = stems(said, language)
    return any(_holds(stemmed, phrase) for phrase in _phrases(listed[language], language))


def _form(said: Sequence[_Word], language: Language) -> tuple[str | None, set[int]]:
    """Return the kind of answer that is asked for, such as a duration, and the places of the words that say so."""
    folded = _folded(said)
    for form, listed in _lists()["forms"].items():
        for phrase in (tuple(words(entry)) for entry in listed[language].split(",")):
            for at, word in enumerate(said):
                # In "Is it worth it, and how long does it take?", an answer to the first part will do.
                is_second = at > 1 and folded[at - 1] in ("and", "e")
                if folded[at : at + len(phrase)] == phrase and not (word.in_situation or is_second):
                    return form, set(range(at, at + len(phrase)))
    asked = " ".join(word.folded for word in said if not word.in_situation)
    return next(
        (form for form, pattern in _lists()["asks"].items() if re.search(pattern, asked, re.VERBOSE)), None
    ), set()
