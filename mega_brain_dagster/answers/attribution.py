"""Whom a draft gives its quotes to."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from mega_brain_dagster.answers.drafts import QUOTED, Quotation, Statement
from mega_brain_dagster.core.text import bare_words, words
from mega_brain_dagster.insights.names import is_personal_name, is_word
from mega_brain_dagster.language import language_data

_CAPITALIZED = r"[^\W\d_a-zß-ÿ](?:[^\W\d_]|['’](?!s\b)|-(?=[A-Z]))*"
_RUN = re.compile(rf"(?<![\w/]){_CAPITALIZED}(?:(?:(?<=\b[A-Z])\.)? (?:(?:d[aeo]s?|v[ao]n) )?{_CAPITALIZED})*(?!\w)")
_ASIDE = re.compile(r"^(?: ?\([^()]*\)|, [^,]{1,60},| (?:of|from|at|d[aeo]) [A-Z][\w.]*)")
_LONGEST_NAME, _REACH = 8, 120
_LISTS = language_data("drafts")
_SAYING, _ABOUT, _PRONOUNS = (frozenset(_LISTS[name].split()) for name in ("saying", "about", "pronouns"))


class _Named(NamedTuple):
    """A person whom the draft names as a subject."""

    name: str
    speaks: bool
    """Whether it says in so many words that they speak: "Ana says", "according to Ana", "— Ana"."""


def follows_saying(quotation: Quotation) -> bool:
    """Tell whether a verb such as "says" or "calls" leads into a quote."""
    return not _SAYING.isdisjoint(words(quotation.before)[-3:])


class Speakers:
    """The people who speak in the sources. `aliases` gives all the names of each speaker."""

    def __init__(self, aliases: Mapping[str, Collection[str]]) -> None:
        self._names = {speaker: {bare_words(name) for name in (speaker, *more)} for speaker, more in aliases.items()}
        self._full = {name for names in self._names.values() for name in names if name}
        self._short = {part for name in self._full for part in (name.split()[0], name.split()[-1])}

    def wrongly_named(
        self, statement: Statement, quotation: Quotation | None, speakers: Collection[str], passage: str
    ) -> str | None:
        """Return the name that a draft gives a quote or a statement to, if it is not that of one of these speakers.

        The nearest words that name anybody decide. Somebody whom the passage speaks of may be named beside it.
        """

        def is_right(named: _Named) -> bool:
            return any(self._is_called(speaker, named.name) for speaker in speakers)

        if not quotation:
            saying = [named for named in self._subjects(statement.sentence) if named.speaks]
            return saying[0].name if saying and not any(map(is_right, self._subjects(statement.prose))) else None
        before, after = list(self._subjects(quotation.before)), list(self._subjects(QUOTED + quotation.after))
        saying = [*[one for one in before if one.speaks][-1:], *[one for one in after[:1] if one.speaks]]
        if saying:
            return next((named.name for named in saying if not is_right(named)), None)
        refers_back = not _PRONOUNS.isdisjoint(words(statement.sentence))
        mentioned = set(words(passage))
        further = (statement.prose, statement.earlier if refers_back else "", statement.above)
        for subjects in (before + after, *(list(self._subjects(text)) for text in further)):
            if any(map(is_right, subjects)):
                return None
            if others := [one for one in subjects if one.speaks or not mentioned.issuperset(words(one.name))]:
                return others[-1].name
        return None

    def is_given(self, quotation: Quotation) -> bool:
        """Tell whether the words beside a quote say that somebody speaks it."""
        if follows_saying(quotation):
            return True
        return any(
            named.speaks for text in (quotation.before, QUOTED + quotation.after) for named in self._subjects(text)
        )

    def _is_called(self, speaker: str, name: str) -> bool:
        """Tell whether a name is a speaker's, in whole or in part. One known by a single name may have a second."""
        given = set(words(name))
        known = (set(each.split()) for each in self._names.get(speaker, [bare_words(speaker)]))
        return any(given <= each or each <= given for each in known if each)

    def _subjects(self, text: str) -> Iterator[_Named]:
        """Yield the people whom a text names, other than as those spoken to or of."""
        for run in _RUN.finditer(text):
            parts = run[0].split()[-_LONGEST_NAME:]
            first = self._name_start(parts)
            lead = text[max(run.start() - _REACH, 0) : run.start()] + " ".join(parts[:first])
            before, rest = words(lead[-40:]), text[run.end() : run.end() + _REACH]
            after = words(_ASIDE.sub("", rest)[:40])[:2] if _ASIDE.sub("", rest).startswith(" ") else []
            credited = any(before[-len(cue.split()) :] == cue.split() for cue in _LISTS["crediting"])
            signed = re.fullmatch(rf".*{QUOTED}[\s.,]*(?:[—–―(\[|]|--?)\s*", lead) and not re.match(
                r"['’]| [a-z]", rest
            )
            labels = (not before or before[-1] in _LISTS["naming"].split()) and re.match(r"(?: ?\([^()]*\))? ?:", rest)
            answers = lead.startswith(QUOTED) and len(before) == 1 and before[0] in _SAYING - _ABOUT
            speaks = bool(credited or signed or labels or answers or _SAYING.intersection(after))
            is_object = not (credited or labels) and lead.rstrip()[-1:].isalpha() and before[-1] in _ABOUT
            if not is_object and self._is_person(parts[first:], speaks=speaks):
                yield _Named(" ".join(parts[first:]), speaks)

    def _name_start(self, parts: Sequence[str]) -> int:
        """Return where the name starts among capitalised words, such as "As Acme CEO Ana Prado"."""
        starts = range(len(parts))
        known = (at for at in starts[:-1] if bare_words(" ".join(parts[at:])) in self._full)
        given = (at for at in starts if is_personal_name(parts[at:]))
        return next(known, next(given, len(parts) - 1))

    def _is_person(self, parts: Sequence[str], *, speaks: bool) -> bool:
        name = bare_words(" ".join(parts))
        if len(parts) > 1:
            return name in self._full or speaks or not any(map(is_word, parts))
        if name in self._short:
            return not is_word(parts[0]) or (speaks and name in self._full)
        return speaks and is_personal_name(parts) and not is_word(parts[0])
