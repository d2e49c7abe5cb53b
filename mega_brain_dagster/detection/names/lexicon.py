"""What is known about names: our own YAML, the shipped word lists and the nicknames package."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

from mega_brain_dagster.language import language_data, word_list


@dataclass(frozen=True, slots=True)
class NameParts:
    """The small words around a name, folded."""

    honorifics: frozenset[str]
    credentials: frozenset[str]
    particles: frozenset[str]
    placeholders: frozenset[str]
    suffixes: Mapping[str, str]
    """Each way to write a suffix, with the generation that it stands for."""
    spellings: tuple[tuple[str, str], ...]


@cache
def name_parts() -> NameParts:
    own = language_data("names")
    return NameParts(
        honorifics=frozenset(own["honorifics"].split()),
        credentials=frozenset(own["credentials"].split()),
        particles=frozenset(own["particles"].split()),
        placeholders=frozenset(own["placeholders"].split()),
        suffixes={form: generation for generation, forms in own["suffixes"].items() for form in forms.split()},
        spellings=tuple((old, new) for old, new in own["spellings"]),
    )


@cache
def familiar_given_names() -> frozenset[str]:
    """Given names that English or Portuguese text is likely to use as such."""
    return word_list("given-names").union(language_data("names")["given_names"].split())


@cache
def given_names() -> frozenset[str]:
    return familiar_given_names() | word_list("foreign-given-names")


@cache
def common_surnames() -> frozenset[str]:
    return word_list("common-surnames").union(language_data("names")["common_surnames"].split())


@cache
def surnames() -> frozenset[str]:
    return common_surnames() | word_list("surnames")


@cache
def nicknames() -> Mapping[str, frozenset[str]]:
    """For a given name its short forms, and for a short form the names that it stands for."""
    from nicknames import NickNamer

    own = {name: forms.split() for name, forms in language_data("names")["nicknames"].items()}
    related: defaultdict[str, set[str]] = defaultdict(set)
    for name, forms in (*NickNamer().nickname_lookup.items(), *own.items()):
        for form in forms:
            related[name].add(form)
            related[form].add(name)
    return {name: frozenset(others) for name, others in related.items()}
