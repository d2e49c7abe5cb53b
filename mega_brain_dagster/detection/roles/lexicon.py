"""The vocabulary compiled into the tables that the grammar reads."""

from typing import NamedTuple

from mega_brain_dagster.detection.roles.inflection import (
    Form,
    english_forms,
    is_portuguese_adjective,
    portuguese_forms,
)
from mega_brain_dagster.detection.roles.views import canonical_of, phrase_key
from mega_brain_dagster.detection.roles.vocabulary import RoleEntry, RoleVocabulary

LONGEST_FIELD = 4


class Head(NamedTuple):
    """A word or fixed phrase around which a title is built."""

    role: str
    plural: bool = False
    portuguese: bool = False
    ambiguous: bool = False
    bound: bool = False
    """No title without a field, as "head" and "lead" are not."""
    acronym: str | None = None
    """For an acronym, how it is written."""


class Field(NamedTuple):
    """An area of work, such as SALES or CUSTOMER-SUCCESS."""

    title: str
    title_pt: str
    domain: str


class Lexicon:
    """Heads, fields and listed roles, by their folded spellings."""

    def __init__(self, vocabulary: RoleVocabulary) -> None:
        self.grammar = grammar = vocabulary.grammar
        self.roles = {
            canonical_of(name): RoleEntry(title_pt=names[0] if names else None, aliases_pt=names[1:], ambiguous=names)
            for name, names in grammar.occupations.items()
        }
        self.occupations = set(self.roles) - set(map(canonical_of, vocabulary.patterns.roles))
        for name, entry in vocabulary.patterns.roles.items():
            self._add_role(canonical_of(name), entry)
        self.fields: dict[str, Field] = {}
        self.field_names: dict[str, str] = {}
        self.adjectives_pt: set[str] = set()
        for domain, fields in vocabulary.patterns.fields.items():
            for title, spellings in fields.items():
                self._add_field(domain, title, spellings)
        self.field_starts = {key.split()[0] for key in self.field_names}
        self.seniority = {word: level for level, words in grammar.seniority.items() for word in words}
        self.modifier_ends = {key.split()[-1] for key in (*self.field_names, *self.seniority, *grammar.qualifiers)}
        self.stopwords = grammar.function_words.union(
            grammar.determiners,
            grammar.determiners_pt,
            grammar.adjectives,
            grammar.verbs,
            grammar.base_verbs,
            grammar.hiring,
            [""],
        )
        self.heads: dict[str, Head] = {}
        self.teams: dict[str, str] = {}
        self._team_roles: dict[str, str] = {}
        self.synonyms = {name: name for name in self.roles}
        """From a name that the grammar composes to the listed role that it stands for."""

    def _add_role(self, name: str, entry: RoleEntry) -> None:
        """A user may write a shipped role as "Sales Manager"; that adds to it."""
        if earlier := self.roles.get(name):
            given = {key: getattr(entry, key) for key in entry.model_fields_set}
            joined = {key: getattr(earlier, key) + value for key, value in given.items() if isinstance(value, tuple)}
            entry = earlier.model_copy(update=given | joined)
        self.roles[name] = entry

    def _add_field(self, domain: str, title: str, spellings: tuple[str, ...]) -> None:
        name = canonical_of(title)
        self.fields[name] = Field(title, spellings[0] if spellings else title, canonical_of(domain))
        for key in map(phrase_key, (name, title, *spellings)):
            self.field_names[key] = name
            if " and " in key:
                self.field_names[key.replace(" and ", " & ")] = name
            if is_portuguese_adjective(key) and key != name.lower():
                for form, _ in self.forms(key, portuguese=True):
                    self.field_names.setdefault(form, name)
                    self.adjectives_pt.add(form)

    def forms(self, key: str, *, portuguese: bool) -> list[Form]:
        if portuguese:
            return portuguese_forms(key, self.grammar.connectors_pt)
        return english_forms(key, self.grammar.irregular_plurals)

    def add_head(self, key: str, role: str, *, portuguese: bool, ambiguous: bool) -> None:
        for form, plural in self.forms(key, portuguese=portuguese):
            earlier = self.heads.get(form)
            # A word that both languages share keeps its English grammar, which takes modifiers on both sides.
            if not (earlier and earlier.role == role):
                self.heads[form] = Head(role, plural, portuguese, ambiguous, key in self.grammar.bound_words)

    def add_acronyms(self, role: str, entry: RoleEntry) -> None:
        """The acronym of a particular job is also what its managers are named after: "SDR manager"."""
        for acronym in entry.acronyms:
            key, ambiguous = phrase_key(acronym), acronym in entry.ambiguous
            self.heads[key] = Head(role, ambiguous=ambiguous, acronym=acronym)
            self.heads.setdefault(f"{key}s", Head(role, plural=True, ambiguous=ambiguous, acronym=acronym))
            if entry.domains and "LEADERSHIP" not in entry.domains:
                self.teams[key] = canonical_of(acronym)
                self._team_roles[self.teams[key]] = role
                self.fields.setdefault(self.teams[key], Field(acronym, f"{acronym}s", canonical_of(entry.domains[0])))

    def field_after(self, words: list[str], place: int) -> tuple[str, int] | None:
        """The longest field that starts at `words[place]`, and the place after it."""
        if words[place] in self.field_starts:
            for stop in range(min(place + LONGEST_FIELD, words.index("", place)), place, -1):
                if name := self.field_names.get(" ".join(words[place:stop])):
                    return name, stop
        return None

    def modifier_before(self, words: list[str], place: int) -> tuple[str, int] | None:
        """The same for a field, seniority or qualifier, where `words` run backwards. Gives the modifier's key."""
        if words[place] in self.modifier_ends:
            for stop in range(min(place + LONGEST_FIELD, words.index("", place)), place, -1):
                key = " ".join(words[place:stop][::-1])
                if key in self.field_names or key in self.seniority or key in self.grammar.qualifiers:
                    return key, stop
        return None

    def is_generic(self, role: str) -> bool:
        return role in self.roles and self.roles[role].generic

    def is_team(self, fields: tuple[str, ...]) -> bool:
        return bool(fields) and fields[-1] in self._team_roles

    def compose(self, head: str, fields: tuple[str, ...]) -> str:
        """The name that the grammar gives a title, before synonyms."""
        if not fields:
            return head
        return "-".join((head, "OF", *fields) if head in self.grammar.of_heads else (*fields, head))

    def resolve(self, head: str, fields: tuple[str, ...]) -> str:
        """The role for a title. Outer fields give way to a listed role, so that variants do not split its evidence."""
        for first in range(len(fields)):
            if listed := self.synonyms.get(self.compose(head, fields[first:])):
                return listed
        if fields[-1] in self._team_roles:
            # As a "lead designer" is a designer, an "SA manager" belongs with the solutions architects.
            return self._team_roles[fields[-1]]
        return self.compose(head, fields[-2:]) if head in self.grammar.heads else head
