"""The people of one source, and whom a first or last name means there."""

from collections import defaultdict
from collections.abc import Iterable

from mega_brain_dagster.core.text import fold
from mega_brain_dagster.detection.names.forms import format_person, parse_name
from mega_brain_dagster.detection.names.lexicon import nicknames
from mega_brain_dagster.detection.names.similarity import SURE, name_similarity


class NameIndex:
    def __init__(self, present: Iterable[str], named: Iterable[str]) -> None:
        """`present` are speakers, guests and declared people; `named` are spoken of."""
        present = {format_person(name) for name in present}
        self._fullest = _fullest_forms(present.union(map(format_person, named)))
        self._present = {self._fullest[name] for name in present}
        self._matches: defaultdict[str, set[str]] = defaultdict(set)
        for name in self._fullest.values():
            tokens = parse_name(name).tokens
            if len(tokens) > 1:
                for token in (tokens[0], tokens[-1], *_outer_words(name)):
                    self._matches[token].add(name)

    def fullest(self, name: str) -> str:
        return self._fullest[format_person(name)]

    def is_present(self, name: str) -> bool:
        return name in self._present

    def matches(self, word: str) -> set[str]:
        """The full names that start or end with this folded word, else those present whose nickname it is."""
        if word in self._matches:
            return self._matches[word]
        return {
            name
            for given in nicknames().get(word, ())
            if len(given) > len(word)
            for name in self._matches.get(given, ())
            if name in self._present and parse_name(name).tokens[0] == given
        }


def _outer_words(name: str) -> tuple[str, ...]:
    """The first and last word where hyphens or apostrophes make them differ from the tokens."""
    written = fold(name).split()
    return tuple(word for word in (written[0], written[-1]) if "-" in word or "'" in word)


def _fullness(name: str) -> tuple[int, int, int, str]:
    """Longer is fuller; then a form with accents, then one with inner capitals."""
    return len(name), len(name.encode("utf-8", "replace")), sum(map(str.isupper, name)), name


def _fullest_forms(names: Iterable[str]) -> dict[str, str]:
    """Each name with the fullest form that is surely the same person's. Doubtful pairs are left to the registry."""
    groups: defaultdict[tuple[str, ...], dict[str, list[str]]] = defaultdict(dict)
    for name in names:
        parsed = parse_name(name)
        groups[parsed.tokens[:1] + parsed.tokens[-1:]].setdefault(parsed.key, []).append(name)
    fullest = {}
    for group in groups.values():
        forms = list(group.values())
        # Among three forms, the short one could be either of the others.
        if len(forms) == 2 and name_similarity(forms[0][0], forms[1][0]) >= SURE:
            forms = [forms[0] + forms[1]]
        for same in forms:
            fullest.update(dict.fromkeys(same, max(same, key=_fullness)))
    return fullest
