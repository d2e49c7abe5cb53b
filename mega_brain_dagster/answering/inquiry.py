"""A question on knowledge, resolved: its entities, its facet, and all that a right answer must hold."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import Literal

from mega_brain_dagster.answering import lexicon
from mega_brain_dagster.answering.lexicon import Entry, Spellings
from mega_brain_dagster.answering.names import Named, Names, named_in
from mega_brain_dagster.answering.wording import LANGUAGES, Language, Phrase, Token, places, stems, word_list
from mega_brain_dagster.detection.passages.facets import THEME_FACETS
from mega_brain_dagster.foundation.home import Home
from mega_brain_dagster.foundation.text import words

_LONGEST_PHRASE = 3
_MOST_THEME_WORDS = 2
_OPERATORS = {"AND", "OR", "NOT"}
"""Typed as for a search engine. Other small words in capitals are names, such as IT."""
_DOING = {"do", "does", "faz", "fazem"}
_HOW = {"how", "como", "when", "quando", "why", "who", "quem"}
_OPENERS = {"when": "moment", "quando": "moment", "why": "reason", "who": "agent", "quem": "agent"}
_WHAT_IS = {("what", "is"), ("what", "are"), ("que", "e"), ("que", "sao"), ("que", "significa")}


@dataclass(frozen=True)
class Need:
    """One thing that a question speaks of."""

    label: str
    """As the user wrote it."""
    kind: Literal["word", "name", "facet", "light"]
    spellings: Spellings
    start: int
    end: int

    @cached_property
    def stems(self) -> dict[Language, list[Phrase]]:
        return {lang: [stems(phrase, lang) for phrase in self.spellings.get(lang, ())] for lang in LANGUAGES}


@dataclass(frozen=True, slots=True)
class Inquiry:
    language: Language
    needs: tuple[Need, ...]
    hints: tuple[Need, ...]
    """The light words, which only help to rank."""
    roles: tuple[str, ...] = ()
    speaker: str | None = None
    concept: str | None = None
    theme: str | None = None
    """Set where the question names a theme and nothing else."""
    facet: str | None = None
    form: str | None = None
    """The kind of answer that is asked for, such as a duration."""
    is_settled: bool = field(default=True, compare=False)
    """False where a role may be a plain word, or the start of something longer: "executive business review"."""

    @property
    def subjects(self) -> list[str]:
        return [name for name in (*self.roles, self.theme, self.concept, self.speaker) if name]


def resolve(
    home: Home, tokens: Sequence[Token], language: Language, names: Names, roles: Sequence[Named] | None = None
) -> Inquiry:
    """`roles` are those that the vocabulary found. Without them, the registry's own names are looked for."""
    said = tuple(token.word for token in tokens)
    small = word_list(language, "small") | word_list(language, "courtesy")
    if roles is None:
        found = named_in(said, names.roles)
        roles = [r for r in found if not small.issuperset(said[r.start : r.end]) or tokens[r.start].raw[1:].isupper()]
    speaker = _speaker(tokens, language, names)
    roles = [role for role in roles if not speaker or role.end <= speaker.start or role.start >= speaker.end]
    form = _form(said, language)
    taken = {at for name in (*roles, speaker, form) if name for at in range(name.start, name.end)}
    read = list(_needs(tokens, language, taken, small))
    needs, hints = [n for n, _ in read if n.kind != "light"], [n for n, _ in read if n.kind == "light"]
    if not (needs or roles or speaker):
        needs, hints = [replace(hint, kind="word") for hint in hints], []
    facets = sorted((entry.facet for _, entry in read if entry and entry.facet), key=lambda f: f not in THEME_FACETS)
    if roles and not needs and _DOING.intersection(said[roles[-1].end :] + said[2:3] * (language == "pt")):
        facets = ["owns"]
    touching = {need.start for need in needs if need.kind != "facet"} & {role.end for role in roles}
    inquiry = Inquiry(
        language,
        tuple(needs),
        tuple(hints),
        roles=tuple(dict.fromkeys(role.canonical for role in roles)),
        speaker=speaker and speaker.canonical,
        concept=names.concepts.get(_spanned(said, needs)),
        facet=facets[0] if facets else None,
        form=form.canonical if form else None,
        is_settled=not touching and names.doubtful.isdisjoint(said[role.start : role.end] for role in roles),
    )
    return _with_implied_form(_with_theme(home, inquiry, said), said)


def _spanned(said: Phrase, needs: Sequence[Need]) -> Phrase:
    return said[needs[0].start : needs[-1].end] if needs else ()


def _speaker(tokens: Sequence[Token], language: Language, names: Names) -> Named | None:
    """The person whose words are asked for. Without a verb of speech, a person is a name like any other."""
    said = tuple(token.word for token in tokens)
    if not any(places(phrase, said) for phrase in lexicon.speech_phrases(language)):
        return None
    for name in named_in(said, names.speakers):
        around = [
            token for token in (*tokens[max(1, name.start - 1) : name.start], *tokens[name.end :][:1]) if token.raw
        ]
        # "Ana Lima" is not the one speaker who is called Ana.
        alone = not any(token.raw.istitle() for token in around)
        typed_plainly = not any(token.raw[:1].isupper() for token in tokens[1:])
        follows_verb = name.start and said[name.start - 1] in _DOING | {"did", "o", "a"}
        if name.end - name.start > 1 or (
            alone and (tokens[name.start].raw.istitle() or (typed_plainly and follows_verb))
        ):
            return name
    return None


def _form(said: Phrase, language: Language) -> Named | None:
    listed = lexicon.form_phrases(language)
    return next((Named(at, at + len(phrase), form) for form, phrase in listed for at in places(phrase, said)), None)


def _needs(
    tokens: Sequence[Token], language: Language, taken: set[int], small: frozenset[str]
) -> Iterator[tuple[Need, Entry | None]]:
    said = tuple(token.word for token in tokens)
    stemmed, entries, light = stems(said, language), lexicon.entries(language), lexicon.light_phrases(language)
    shouted = not any(token.raw.islower() for token in tokens)
    at = 0
    while at < len(said):
        ends = [
            end for end in range(at + _LONGEST_PHRASE, at, -1) if end <= len(said) and taken.isdisjoint(range(at, end))
        ]
        end = next((end for end in ends if stemmed[at:end] in entries or stemmed[at:end] in light), at + 1)
        entry, raw = entries.get(stemmed[at:end]), tokens[at].raw
        capitals = at > 0 and not shouted and raw != raw.lower() and len(raw) > 1
        label = " ".join(token.raw for token in tokens[at:end] if token.raw) or said[at]
        own: Spellings = dict.fromkeys(LANGUAGES, (said[at:end],))
        if at in taken or (
            small.issuperset(said[at:end]) and not (capitals and raw.isupper() and raw not in _OPERATORS)
        ):
            pass
        elif entry and entry.names_facet:
            yield Need(label, "facet", entry.spellings, at, end), entry
        elif entry:
            spellings = lexicon.joined([own if language == "en" else {language: own[language]}, entry.spellings])
            yield Need(label, "word", spellings, at, end), entry
        elif capitals or said[at][0].isdigit():
            yield Need(label, "name", own, at, end), None
        else:
            yield Need(label, "light" if stemmed[at:end] in light else "word", own, at, end), None
        at = end


def _with_theme(home: Home, inquiry: Inquiry, said: Phrase) -> Inquiry:
    """A theme's title stands for the theme in both languages."""
    of_theme = lexicon.facet_spellings(inquiry.facet, "asks", "kinds") if inquiry.facet in THEME_FACETS else {}
    topic = [need for need in inquiry.needs if need.spellings != of_theme]
    if (
        inquiry.roles
        or inquiry.concept
        or inquiry.form in lexicon.STRICT_FORMS
        or not 0 < len(topic) <= _MOST_THEME_WORDS
    ):
        return inquiry
    if any(need.kind == "name" for need in topic[1:]) or topic[-1].end - topic[0].start > _LONGEST_PHRASE:
        return inquiry
    from mega_brain_dagster.detection.taxonomy import load_taxonomy

    taxonomy, phrase = load_taxonomy(home), _spanned(said, topic)
    theme = taxonomy.theme_of(taxonomy.lookup(" ".join(phrase), "theme") or "")
    if not theme:
        return inquiry
    titles: Spellings = {"en": (tuple(words(theme.title)),), "pt": (tuple(words(theme.title_pt)),)}
    own = topic[0].spellings if len(topic) == 1 else dict.fromkeys(LANGUAGES, (phrase,))
    # An alias may be narrower than its theme, as "commission" is, and then it keeps its own meaning.
    is_narrow = len(topic) == 1 and not any(phrase in listed for listed in titles.values())
    spellings = own if is_narrow else lexicon.joined([own, titles])
    need = Need(" ".join(part.label for part in topic), "word", spellings, topic[0].start, topic[-1].end)
    others = [other for other in inquiry.needs if other not in topic]
    return replace(inquiry, theme=theme.slug, needs=(need, *others), facet=inquiry.facet if others else None)


def _with_implied_form(inquiry: Inquiry, said: Phrase) -> Inquiry:
    if inquiry.facet == "pay" and inquiry.roles and (inquiry.form == "figure" or not (inquiry.form or said[0] in _HOW)):
        return replace(inquiry, form="money")

    if not inquiry.form and said and said[0] in _OPENERS:
        return replace(inquiry, form=_OPENERS[said[0]])
    if not (inquiry.form or inquiry.facet) and not _WHAT_IS.isdisjoint(pairwise(said[:3])):
        together = sum(need.end - need.start for need in inquiry.needs) + 1 >= len(_spanned(said, inquiry.needs))
        return replace(inquiry, form="definition") if together and not inquiry.roles else inquiry
    return inquiry
