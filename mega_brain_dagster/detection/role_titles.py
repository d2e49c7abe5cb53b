"""The grammar of job titles: the compiled word tables, and reading a title from its head noun out to its fields."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from mega_brain_dagster.detection.role_vocabulary import (
    Form,
    RoleEntry,
    RoleVocabulary,
    Views,
    canonical_of,
    english_forms,
    is_portuguese_adjective,
    phrase_key,
    portuguese_forms,
)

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
        self.synonyms = {name: name for name in self.roles}
        """From a name that the grammar composes to the listed role that it stands for."""

    def _add_role(self, name: str, entry: RoleEntry) -> None:
        """Add a role, or extend the one of that name: a user may write a shipped role as "Sales Manager"."""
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
        """Return the inflections of a title's key, each with whether it is plural."""
        if portuguese:
            return portuguese_forms(key, self.grammar.connectors_pt)
        return english_forms(key, self.grammar.irregular_plurals)

    def add_head(self, key: str, role: str, *, portuguese: bool, ambiguous: bool) -> None:
        """Register each inflection of a word or fixed phrase as a head noun of this role."""
        for form, plural in self.forms(key, portuguese=portuguese):
            earlier = self.heads.get(form)
            # A word that both languages share keeps its English grammar, which takes modifiers on both sides.
            if not (earlier and earlier.role == role):
                self.heads[form] = Head(role, plural, portuguese, ambiguous, key in self.grammar.bound_words)

    def add_acronyms(self, role: str, entry: RoleEntry) -> None:
        """Register a role's acronyms as head nouns, and as fields for its managers: "SDR manager"."""
        for acronym in entry.acronyms:
            key, ambiguous = phrase_key(acronym), acronym in entry.ambiguous
            self.heads[key] = Head(role, ambiguous=ambiguous, acronym=acronym)
            self.heads.setdefault(f"{key}s", Head(role, plural=True, ambiguous=ambiguous, acronym=acronym))
            if entry.domains and "LEADERSHIP" not in entry.domains:
                self.teams[key] = canonical_of(acronym)
                self.fields.setdefault(self.teams[key], Field(acronym, f"{acronym}s", canonical_of(entry.domains[0])))

    def field_after(self, words: list[str], place: int) -> tuple[str, int] | None:
        """Return the longest field that starts at `words[place]` and the place after it, or None."""
        if words[place] in self.field_starts:
            for stop in range(min(place + LONGEST_FIELD, words.index("", place)), place, -1):
                if name := self.field_names.get(" ".join(words[place:stop])):
                    return name, stop
        return None

    def modifier_before(self, words: list[str], place: int) -> tuple[str, int] | None:
        """Return the key of the longest field, seniority or qualifier at `words[place]`, and the place after it.

        `words` run backwards from the title.
        """
        if words[place] in self.modifier_ends:
            for stop in range(min(place + LONGEST_FIELD, words.index("", place)), place, -1):
                key = " ".join(words[place:stop][::-1])
                if key in self.field_names or key in self.seniority or key in self.grammar.qualifiers:
                    return key, stop
        return None

    def is_generic(self, role: str) -> bool:
        """Tell whether a role is a mere rank, such as manager."""
        return role in self.roles and self.roles[role].generic

    def compose(self, head: str, fields: tuple[str, ...]) -> str:
        """Return the name that the grammar gives a rank with these fields, before synonyms are applied."""
        if not fields:
            return head
        return "-".join((head, "OF", *fields) if head in self.grammar.of_heads else (*fields, head))

    def resolve(self, head: str, fields: tuple[str, ...]) -> str:
        """Return the role for a rank and its fields.

        Outer fields give way to a listed role, so that variants share its evidence.
        """
        for first in range(len(fields)):
            if listed := self.synonyms.get(self.compose(head, fields[first:])):
                return listed
        return self.compose(head, fields[-2:]) if head in self.grammar.heads else head


_LEVELS = frozenset({"ii", "iii", "iv", "pleno"})
_TRAILING_SENIORITY = frozenset({"senior", "junior", "pleno", "sr", "jr", "chefe", "seniores", "juniores"})
_ABBREVIATED = re.compile(r"\b([sj]r)\. \Z")
_SEPARATOR = re.compile(r",| [-–]")
_UNITS = frozenset({"area", "setor", "departamento"})
_LONGEST_LIST = 4
_AND = frozenset({"and", "&", "e", "or", "ou"})


@dataclass(slots=True)
class Title:
    """A title as it grows around its head. `before` and `after` are the words outside it, nearest first."""

    head: Head
    start: int
    end: int
    before: list[str]
    after: list[str]
    fields: tuple[str, ...] = ()
    seniority: str | None = None
    qualified: bool = False
    has_complement: bool = False

    def take_before(self, count: int) -> None:
        """Extend the title over the `count` words before it."""
        self.start -= sum(map(len, self.before[:count])) + count
        del self.before[:count]

    def take_after(self, count: int) -> None:
        """Extend the title over the `count` words after it."""
        self.end += sum(map(len, self.after[:count])) + count
        del self.after[:count]


def read_title(lexicon: Lexicon, views: Views, head: Head, start: int, end: int) -> Title:
    """Read the longest title around the head noun at `start:end`."""
    title = Title(head, start, end, views.before(start), views.after(end))
    if not head.portuguese:
        if title.before[0] in lexicon.teams:
            _read_team(lexicon, views, title)
        if title.before[0] in lexicon.modifier_ends:
            _read_modifiers(lexicon, views, title)
        # Before a Portuguese title, "Sr." is "senhor".
        if not title.before[0] and (short := _ABBREVIATED.search(views.folded, max(0, title.start - 4), title.start)):
            title.start, title.seniority = short.start(), lexicon.seniority[short.group(1)]
            title.before = views.before(title.start)
    if head.portuguese or (title.after[0] in lexicon.adjectives_pt and _is_open(lexicon, title)):
        _read_adjectives(lexicon, title)
    if head.role in lexicon.grammar.heads:
        _read_complement(lexicon, views, title)
    # After an English title, "senior" usually opens the next one.
    if title.after[0] in _LEVELS or (title.after[0] in _TRAILING_SENIORITY and (head.portuguese or not title.after[1])):
        _read_level(lexicon, title)
    return title


def _read_team(lexicon: Lexicon, views: Views, title: Title) -> None:
    """Take in the "SDR" of "SDR manager". In "the SDR leads", the second word is a verb."""
    word, head = title.before[0], title.head
    written = views.text[title.start - len(word) - 1 : title.start]
    if head.role in lexicon.grammar.team_heads and written == f"{word.upper()} " and not (head.bound and head.plural):
        title.fields = (lexicon.teams[word],)
        title.take_before(1)


def _read_modifiers(lexicon: Lexicon, views: Views, title: Title) -> None:
    """Take in the "senior enterprise sales" before "manager".

    Nothing left of the seniority is a field of this title.
    """
    grammar = lexicon.grammar
    while found := lexicon.modifier_before(title.before, 0):
        key, count = found
        if _is_pronoun(lexicon, views, key, title.start - 2):
            return
        if key in grammar.verbal_modifiers and title.head.plural and _is_verb_here(lexicon, views, title):
            return
        if key in lexicon.seniority:
            level = lexicon.seniority[key]
            title.seniority = f"{level} {title.seniority}" if title.seniority else level
        elif key in grammar.qualifiers:
            title.qualified = True
        elif title.seniority or (title.head.ambiguous and title.head.role not in grammar.heads):
            return
        else:
            title.fields = (lexicon.field_names[key], *title.fields)
        title.take_before(count)


def _is_pronoun(lexicon: Lexicon, views: Views, word: str, place: int) -> bool:
    """Tell the word "it" from the field IT by its capitals. `place` is that of any letter of the word but the first."""
    return word in lexicon.grammar.function_words and not views.text[place].isupper()


def _is_verb_here(lexicon: Lexicon, views: Views, title: Title) -> bool:
    """Tell whether the word before a plural title is its verb: "we support engineers", "training managers"."""
    word, previous = title.before[:2]
    if not views.text[title.start].islower() or previous in lexicon.grammar.determiners:
        return False
    return word.endswith("ing") or previous in lexicon.grammar.subjects


def _read_adjectives(lexicon: Lexicon, title: Title) -> None:
    """Take in the Portuguese adjectives after a title: the "regional" and "comercial" after "gerente"."""
    while True:
        if title.after[0] in lexicon.grammar.qualifiers:
            title.qualified = True
            title.take_after(1)
        elif title.after[0] in _TRAILING_SENIORITY:
            _read_level(lexicon, title)
        elif not title.fields and (found := lexicon.field_after(title.after, 0)):
            title.fields = (found[0],)
            title.take_after(found[1])
        else:
            return


def _read_level(lexicon: Lexicon, title: Title) -> None:
    word = title.after[0]
    title.seniority = title.seniority or lexicon.seniority.get(word, word.upper())
    title.take_after(1)


def _read_complement(lexicon: Lexicon, views: Views, title: Title) -> None:
    """Take in the "of sales", "de vendas" or ", Sales" after the head noun."""
    grammar, link = lexicon.grammar, title.after[0]
    if link in grammar.connectors_pt or (link in grammar.connectors and not title.fields):
        _read_linked(lexicon, views, title)
    elif title.fields:
        return
    elif link:
        bare_rank = title.head.role in grammar.of_heads and not title.head.bound
        found = _read_fields(lexicon, title.after, 0) if bare_rank else None
        if found and not _is_pronoun(lexicon, views, link, title.end + len(link)):
            title.fields = found[0]
            title.take_after(found[1])
    elif separator := _SEPARATOR.match(views.text, title.end):
        words = views.after(separator.end())
        found = _read_fields(lexicon, words, int(words[0] == "of"))
        if found and _is_set_as_title(lexicon, views, title, separator.end() + 1, words[found[1]]):
            title.end, title.after, title.fields = separator.end(), words, found[0]
            title.take_after(found[1])


def _read_linked(lexicon: Lexicon, views: Views, title: Title) -> None:
    words, link = title.after, title.after[0]
    found = _read_fields(lexicon, words, 3 if words[1] in _UNITS and words[2] == "de" else 1)
    first = title.end + len(link) + 2
    if not found or _is_pronoun(lexicon, views, words[1], first + 1):
        return
    if link == "em" and title.head.role not in lexicon.grammar.expert_heads:
        return
    if link != "for" or views.text[first].isupper():
        title.fields, title.has_complement = found[0] + title.fields, True
        title.take_after(found[1])


def _is_set_as_title(lexicon: Lexicon, views: Views, title: Title, field_start: int, following: str) -> bool:
    """Tell whether a comma joins a rank to its field, as in "VP, Sales", and does not part the items of a list."""
    if title.head.plural or not views.text[title.start].isupper():
        return False
    if not views.text[field_start].isupper():
        return title.head.role in lexicon.grammar.of_heads and not following
    return following not in ("team", "teams")


def _read_fields(lexicon: Lexicon, words: list[str], place: int) -> tuple[tuple[str, ...], int] | None:
    """Return the fields from `words[place]` on, in English order, and the place after them.

    Return None if they open another title.
    """
    fields: tuple[str, ...] = ()
    while words[place] in lexicon.grammar.qualifiers and words[place + 1] in lexicon.field_starts:
        place += 1
    while len(fields) < 2:
        linked = bool(fields) and words[place] in lexicon.grammar.connectors_pt
        if not (found := lexicon.field_after(words, place + linked)):
            break
        fields, place = (found[0], *fields) if linked else (*fields, found[0]), found[1]
    following = lexicon.heads.get(words[place])
    if not fields or (following and not (following.portuguese or following.acronym or words[place] == "leads")):
        return None
    return fields, place


def coordinated(lexicon: Lexicon, views: Views, title: Title) -> list[tuple[str, int, int]]:
    """Return the other roles in "sales and product managers" or "VPs of sales and marketing", with spans."""
    others: list[tuple[str, int, int]] = []
    role, after = title.head.role, title.after
    if title.before[0] in _AND and not title.head.portuguese:
        words, end = title.before[1:], title.start - len(title.before[0]) - 2
        while len(others) < _LONGEST_LIST and (modifier := lexicon.modifier_before(words, 0)):
            key, stop = modifier
            # "Sales and product managers" may mean the department, so the title must be a listed one.
            listed = lexicon.synonyms.get(lexicon.compose(role, (lexicon.field_names.get(key, "?"),)))
            if not listed or words[stop] in lexicon.grammar.connectors:
                break
            others.append((listed, end - len(key), end))
            if not views.text.endswith(", ", 0, end - len(key)):
                break
            end -= len(key) + len(", ")
            words = views.words_ending_at(end)
    place = 1 + (after[1] in lexicon.grammar.connectors or after[1] in lexicon.grammar.connectors_pt)
    if after[0] in _AND and title.has_complement and (right := _read_fields(lexicon, after, place)):
        start = title.end + len(" ".join(after[:place])) + 2
        others.append((lexicon.resolve(role, right[0]), start, start + len(" ".join(after[place : right[1]]))))
    return others


def role_of(lexicon: Lexicon, title: Title) -> str:
    """Return the canonical name of a title."""
    if not title.fields:
        return title.head.role
    if title.seniority == "chief" and title.head.role == "OFFICER":
        name = "-".join(("CHIEF", *title.fields, "OFFICER"))
        return lexicon.synonyms.get(name, name)
    return lexicon.resolve(title.head.role, title.fields)


def parse_whole(lexicon: Lexicon, name: str) -> Title | None:
    """Read all of `name` as one title. Return None if the grammar cannot."""
    key = phrase_key(name)
    views, words = Views.of(key.upper(), key), key.split()
    for length in range(min(len(words), 6), 0, -1):
        for first in range(len(words) - length + 1):
            phrase = " ".join(words[first : first + length])
            if head := lexicon.heads.get(phrase):
                start = sum(map(len, words[:first])) + first
                title = read_title(lexicon, views, head, start, start + len(phrase))
                # With the signs gone, "Manager, Sales" is a rank and then its field.
                if not title.fields and head.role in lexicon.grammar.heads:
                    title.fields, count = _read_fields(lexicon, title.after, 0) or ((), 0)
                    title.take_after(count)
                if title.start == 0 and title.end == len(key) and (title.fields or not is_informal_rank(lexicon, head)):
                    return title
    return None


def compile_lexicon(vocabulary: RoleVocabulary) -> Lexicon:
    """Compile a vocabulary into word tables.

    Each alias becomes a head noun, or a synonym where the grammar composes it, so that all its variants follow.
    """
    lexicon, aliases = Lexicon(vocabulary), []
    for role, entry in lexicon.roles.items():
        doubtful, acronyms = set(map(phrase_key, entry.ambiguous)), set(map(phrase_key, entry.acronyms))
        for pt, names in ((False, (role, entry.title, *entry.aliases)), (True, (entry.title_pt, *entry.aliases_pt))):
            keys = dict.fromkeys(map(phrase_key, filter(None, names)))
            # A role that the user lists takes its own name back from the role that had it as an alias.
            own = [key for key in keys if key not in acronyms and lexicon.synonyms.get(canonical_of(key), role) == role]
            aliases += [(key, role, pt, key in doubtful) for key in own]
        lexicon.add_acronyms(role, entry)
    for key, role, pt, ambiguous in sorted(aliases, key=lambda alias: (alias[0].count(" "), alias[2])):
        title = parse_whole(lexicon, key) if " " in key and not ambiguous else None
        if title and title.fields and not (title.seniority or title.qualified) and _is_open(lexicon, title):
            composed = lexicon.compose(title.head.role, title.fields)
            if composed not in lexicon.roles:
                lexicon.synonyms[composed] = role
            if lexicon.synonyms[composed] == role:
                continue
        lexicon.add_head(key, role, portuguese=pt, ambiguous=ambiguous)
        if not is_informal_rank(lexicon, lexicon.heads[key]):
            lexicon.synonyms.setdefault(canonical_of(key), role)
    return lexicon


def _is_open(lexicon: Lexicon, title: Title) -> bool:
    return title.head.role in lexicon.grammar.heads and not is_informal_rank(lexicon, title.head)


def is_informal_rank(lexicon: Lexicon, head: Head) -> bool:
    """Tell whether a loose word stands in for the rank, as "person" does for specialist in "tax person"."""
    return head.bound and head.role.lower() not in lexicon.grammar.bound_words
