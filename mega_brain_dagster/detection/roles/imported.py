"""Imported titles in text. They have an automaton of their own, built only when a text is first scanned."""

from collections.abc import Iterator
from functools import cached_property

from ahocorasick_rs import AhoCorasick, Implementation

from mega_brain_dagster.detection.roles.lexicon import Head, Lexicon
from mega_brain_dagster.detection.roles.views import canonical_of, phrase_key

_PORTUGUESE_ENDINGS = ("dor", "ista", "eiro", "ico", "ario", "ente", "ante", "ogo")


class ImportedRoles:
    """The titles of `config/imported-titles.yaml`."""

    def __init__(self, lexicon: Lexicon, titles: str) -> None:
        self._lexicon, self._titles = lexicon, titles

    @cached_property
    def _forms(self) -> dict[str, tuple[str, bool, bool]]:
        """From each spelling to its title, whether it is plural and whether it is Portuguese."""
        forms, connectors = {}, self._lexicon.grammar.connectors_pt
        for key in filter(None, map(phrase_key, self._titles.splitlines())):
            first, *others = key.split()
            portuguese = first.endswith(_PORTUGUESE_ENDINGS) or not connectors.isdisjoint(others)
            for form, plural in self._lexicon.forms(key, portuguese=portuguese):
                forms[form] = (key, plural, portuguese)
        return forms

    @cached_property
    def _automaton(self) -> AhoCorasick:
        patterns = [f" {form} " for form in self._forms]
        return AhoCorasick(patterns, implementation=Implementation.NoncontiguousNFA, store_patterns=False)

    def lookup(self, key: str) -> str | None:
        found = self._forms.get(key)
        return canonical_of(found[0]) if found else None

    def scan(self, text: str, words: str) -> Iterator[tuple[Head, int, int]]:
        """The hits in `words`, which is `Views.words` of `text`. A single word always needs context."""
        if self._titles:
            for _, start, stop in self._automaton.find_matches_as_indexes(words, overlapping=True):
                key, plural, portuguese = self._forms[words[start + 1 : stop - 1]]
                if "\n" not in text[start : stop - 2]:
                    yield Head(canonical_of(key), plural, portuguese, " " not in key), start, stop - 2
