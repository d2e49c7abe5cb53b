"""Imported titles in text. They have an automaton of their own, built only when a text is first scanned."""

from collections.abc import Iterator
from functools import cached_property

from ahocorasick_rs import AhoCorasick, Implementation

from mega_brain_dagster.detection.roles.context import is_job_slot
from mega_brain_dagster.detection.roles.direct import read
from mega_brain_dagster.detection.roles.lexicon import Head, Lexicon
from mega_brain_dagster.detection.roles.spans import RoleSpan
from mega_brain_dagster.detection.roles.views import Views, canonical_of, phrase_key
from mega_brain_dagster.language.guessing import guess_language

_PORTUGUESE_ENDINGS = ("dor", "ista", "eiro", "ico", "ario", "ente", "ante", "ogo")


class ImportedRoles:
    """The titles of `config/imported-titles.yaml`."""

    def __init__(self, lexicon: Lexicon, titles: str) -> None:
        self._lexicon, self._titles = lexicon, titles

    @cached_property
    def _by_spelling(self) -> dict[str, str]:
        """The title for each spelling. A phrase stands for its plural in -s too, which halves the automaton."""
        titles, keys = {}, list(filter(None, map(phrase_key, self._titles.splitlines())))
        for key in keys:
            if " " not in key or key.endswith(("s", "y", "h", "n")) or " of " in key or _is_portuguese(key):
                titles.update(dict.fromkeys(self._forms(key), key))
        return titles | dict(zip(keys, keys, strict=True))

    def _forms(self, key: str) -> dict[str, bool]:
        forms = self._lexicon.forms(key, portuguese=_is_portuguese(key))
        # The feminine of one word is often a thing: "carteiro" is a postman and "carteira" a portfolio.
        return dict(forms[:2] if key.endswith("o") and " " not in key else forms)

    @cached_property
    def _automaton(self) -> AhoCorasick:
        patterns = [f" {form}" if " " in form else f" {form} " for form in self._by_spelling]
        return AhoCorasick(patterns, implementation=Implementation.NoncontiguousNFA, store_patterns=False)

    def _title(self, form: str) -> str | None:
        return self._by_spelling.get(form) or self._by_spelling.get(form.removesuffix("s"))

    def lookup(self, key: str) -> str | None:
        title = self._title(key)
        return title and canonical_of(title)

    def find(self, views: Views, words: str) -> Iterator[RoleSpan]:
        """`words` is `views.words()`. A single word needs context, and more of it where it could name a thing."""
        grammar = self._lexicon.grammar
        for _, start, stop in self._automaton.find_matches_as_indexes(words, overlapping=True) if self._titles else ():
            end = words.index(" ", stop - 1) - 1
            form = words[start + 1 : end + 1]
            if not (key := self._title(form)) or "\n" in views.text[start:end]:
                continue
            single = " " not in key
            if not single or key.endswith(grammar.person_endings) or is_job_slot(grammar, views, start, end):
                head = Head(canonical_of(key), self._forms(key).get(form, True), _is_portuguese(key), single)
                yield from read(self._lexicon, views, head, start, end)


def _is_portuguese(title: str) -> bool:
    """Where no small word tells, the noun's ending does, or a "do", which is no verb in a title."""
    by_form = title.partition(" ")[0].endswith(_PORTUGUESE_ENDINGS) or " do " in title
    return guess_language(title, otherwise="pt" if by_form else "en") == "pt"
