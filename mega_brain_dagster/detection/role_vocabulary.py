"""The role vocabulary: its YAML files, the keys and inflections of its phrases, and the text views they match."""

import unicodedata
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Annotated, Any, NamedTuple

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from mega_brain_dagster.core.aligned import fold_aligned
from mega_brain_dagster.core.config import DEFAULTS, Settings, override, packaged
from mega_brain_dagster.detection.vocabulary import IMPORTED_FILE, PATTERNS_FILE
from mega_brain_dagster.language import LANGUAGE_DATA

_REACH = 72
_SIGNS = bytes(code for code in range(128) if not chr(code).isalnum() and chr(code) not in "_&")
_TO_WORDS = bytes.maketrans(_SIGNS, b" " * len(_SIGNS))
_TO_CLAUSES = bytes.maketrans(_SIGNS + b" -/'", b"|" * len(_SIGNS) + b"   '")


@lru_cache(maxsize=8192)
def phrase_key(phrase: str) -> str:
    """Return a phrase as it stands in `Views.words`: folded, with single spaces in place of signs."""
    folded = phrase.lower() if phrase.isascii() else fold_aligned(unicodedata.normalize("NFC", phrase))
    return b" ".join(folded.encode().translate(_TO_WORDS).split()).decode()


def canonical_of(title: str) -> str:
    """Return a title as a canonical name: UPPER-CASE-WITH-HYPHENS, in ASCII."""
    return "-".join(phrase_key(title).replace("&", " and ").replace("_", " ").upper().split())


class Views(NamedTuple):
    """One text in several forms that share its offsets."""

    text: str
    folded: str
    clauses: str
    """Folded, with a space for a hyphen or slash and "|" for each sign that a title does not cross."""

    @classmethod
    def of(cls, text: str, folded: str) -> "Views":
        """Make the views of a text, given its aligned fold."""
        return cls(text, folded, folded.encode().translate(_TO_CLAUSES).decode())

    def words(self) -> str:
        """Return the fold with a space for each sign and one at each end.

        " key " at `start` is `key` at `start` in `text`.
        """
        return f" {self.folded.encode().translate(_TO_WORDS).decode()} "

    def before(self, start: int) -> list[str]:
        """Return the words of the clause before `start`, nearest first.

        Empty strings mark its end, and pad the list.
        """
        found = self.clauses[start - _REACH if start > _REACH else 0 : start].rpartition("|")[2].split(" ")
        return [*found[-2::-1], "", "", "", ""] if not found[-1] else ["", "", "", ""]

    def words_ending_at(self, end: int) -> list[str]:
        """Return the words of the clause backwards from the one that ends at `end`, padded with empty strings."""
        return [*self.clauses[max(0, end - _REACH) : end].rpartition("|")[2].split(" ")[::-1], "", "", "", ""]

    def after(self, end: int) -> list[str]:
        """Return the words of the clause after `end`, padded with empty strings."""
        found = self.clauses[end : end + _REACH].partition("|")[0].split(" ")
        return [*found[1:], "", "", "", ""] if not found[0] else ["", "", "", ""]


_PT_ADJECTIVES = ("al", "eiro", "ico", "ivo", "ario", "ado")
_PT_PLURALS = (("ao", "oes"), ("al", "ais"), ("el", "eis"), ("m", "ns"), ("r", "res"), ("z", "zes"), ("s", "s"))
_PT_VERB_ENDINGS = {
    "ar": "ar o a am amos ando ou aram ava avam ei e em ara",
    "er": "er o e em emos endo eu eram ia iam i a am era",
    "ir": "ir o e em imos indo iu iram ia iam i a am ira",
}
_ENGLISH_LINKS = (" of ", " in ", " at ")

Form = tuple[str, bool]
"""A spelling, and whether it is plural."""


def _add_s(word: str) -> str:
    if word.endswith(("s", "x", "z", "ch", "sh")):
        return f"{word}es"
    return f"{word[:-1]}ies" if word.endswith("y") and word[-2:-1] not in "aeiou" else f"{word}s"


def english_forms(key: str, irregular: Mapping[str, str]) -> list[Form]:
    """Return an English title in the singular and the plural: "chief of staff", "chiefs of staff"."""
    cut = min((key.index(link) for link in _ENGLISH_LINKS if link in key), default=len(key))
    modifiers, space, noun = key[:cut].rpartition(" ")
    ending = next((ending for ending in irregular if noun.endswith(ending)), None)
    plural = noun.removesuffix(ending) + irregular[ending] if ending else _add_s(noun)
    return [(key, False), (f"{modifiers}{space}{plural}{key[cut:]}", True)]


def _plural_pt(word: str) -> str:
    return next((word.removesuffix(end) + plural for end, plural in _PT_PLURALS if word.endswith(end)), f"{word}s")


def _feminine(word: str) -> str:
    if word.endswith("or"):
        return f"{word}a"
    return f"{word[:-1]}a" if word.endswith("o") and not word.endswith("ao") else word


def portuguese_forms(key: str, connectors: Collection[str]) -> list[Form]:
    """Return a Portuguese title in both genders and numbers. The words before the first connector agree."""
    words = key.split()
    cut = next((place for place, word in enumerate(words) if place and word in connectors), len(words))
    forms = []
    for agreeing in (words[:cut], [_feminine(word) for word in words[:cut]]):
        last = _plural_pt(agreeing[-1])
        forms.append((" ".join(agreeing + words[cut:]), False))
        forms.append((" ".join([*map(_plural_pt, agreeing), *words[cut:]]), True))
        # A prefix does not agree: "vice-presidentes".
        forms.append((" ".join([*agreeing[:-1], last, *words[cut:]]), True))
    return list(dict.fromkeys(forms))


def is_portuguese_adjective(key: str) -> bool:
    """Tell whether a key is one word that ends like a Portuguese adjective."""
    return " " not in key and key.endswith(_PT_ADJECTIVES)


def english_verb_forms(verb: str) -> set[str]:
    """Return a verb's regular forms. Spellings that are no word do no harm, so the last letter is tried doubled too."""
    stems = (verb.removesuffix("e"), verb + verb[-1:], verb.removesuffix("y") + "i")
    return {verb, _add_s(verb), *(stem + ending for stem in stems for ending in ("ing", "ed"))}


def portuguese_verb_forms(verb: str) -> set[str]:
    """Return an infinitive with its common regular forms."""
    return {verb, *(verb[:-2] + ending for ending in _PT_VERB_ENDINGS.get(verb[-2:], "").split())}


def english_bases(verb: str) -> list[str]:
    """Return a verb and each verb that it may be a form of: "write" for "writing". Some may be no word."""
    stems = (verb[:-cut] + end for cut in (1, 2, 3, 4) for end in ("", "e", "y"))
    return [verb, *dict.fromkeys(s for s in stems if len(s) > 2 and s != verb and verb in english_verb_forms(s))]


def portuguese_bases(verb: str) -> list[str]:
    """Return the infinitive of an infinitive or a gerund, in a list that is empty for any other word."""
    base = verb.removesuffix("ndo") + "r" if verb.endswith("ndo") else verb
    return [base] if base[-2:] in _PT_VERB_ENDINGS else []


_GRAMMAR_FILE = LANGUAGE_DATA / "roles-grammar.yaml"


def _has_words(phrase: str) -> str:
    if not canonical_of(phrase):
        raise ValueError("it must hold a word in Latin letters")
    return phrase


def _has_object(activity: str) -> str:
    if not phrase_key(activity.strip().partition(" ")[2]):
        raise ValueError("it must be a verb and its object, such as: run paid ads")
    return activity.strip()


def _phrases(listed: str) -> frozenset[str]:
    return frozenset(word.replace("+", " ") for word in listed.split())


Phrase = Annotated[str, AfterValidator(_has_words)]
Activity = Annotated[str, AfterValidator(_has_object)]
Words = Annotated[frozenset[str], BeforeValidator(_phrases)]
Endings = Annotated[tuple[str, ...], BeforeValidator(lambda listed: listed.split())]


class RoleEntry(Settings):
    """One listed role. docs/roles.md explains each key."""

    title: Phrase | None = None
    title_pt: Phrase | None = None
    domains: tuple[str, ...] = ()
    generic: bool = False
    aliases: tuple[Phrase, ...] = ()
    aliases_pt: tuple[Phrase, ...] = ()
    acronyms: tuple[Phrase, ...] = ()
    ambiguous: tuple[Phrase, ...] = ()
    strong: tuple[Phrase, ...] = ()
    exclude: tuple[Phrase, ...] = ()
    other_senses: tuple[Phrase, ...] = ()
    activities: tuple[Activity, ...] = ()
    activities_pt: tuple[Activity, ...] = ()
    duties: tuple[Phrase, ...] = ()

    @model_validator(mode="before")
    @classmethod
    def _name_alone(cls, given: Any) -> Any:
        return {} if given is None else given


def _by_activity(given: Any) -> Any:
    """Turn entries of the form `activity: ROLE` or `ROLE: [activity, activity]` into the first form."""
    if not isinstance(given, dict):
        return given
    pairs = ([(a, key) for a in value] if isinstance(value, list) else [(key, value)] for key, value in given.items())
    return {str(activity): role for listed in pairs for activity, role in listed}


class RolePatterns(Settings):
    """The content of `_ROLE_PATTERNS.yaml`: roles, fields of work, and phrases in which no role is found."""

    roles: dict[Phrase, RoleEntry]
    fields: dict[str, dict[Phrase, tuple[Phrase, ...]]]
    exclude: tuple[Phrase, ...]
    inference_map: Annotated[
        dict[Activity, Phrase], BeforeValidator(_by_activity), Field(validation_alias="_inference_map")
    ]

    def with_inferences(self) -> "RolePatterns":
        """Return a copy with each activity of `_inference_map` under its role, which is added if it is new."""
        roles = dict(self.roles)
        for activity, name in self.inference_map.items():
            key = _role_named(roles, name)
            # Of two roles with one activity, the later one gets it.
            entry = roles.pop(key, RoleEntry())
            verbs, _, things = activity.partition(" ")
            update = {
                field: (*getattr(entry, field), f"{'/'.join(found)} {things}")
                for field, bases in (("activities", english_bases), ("activities_pt", portuguese_bases))
                if (found := [base for verb in phrase_key(verbs).split() for base in bases(verb)])
            }
            roles[key] = entry.model_copy(update=update)
        return self.model_copy(update={"roles": roles})


def _role_named(roles: dict[str, RoleEntry], name: str) -> str:
    own = ((key, key) for key in roles)
    others = (
        (other, key)
        for key, role in roles.items()
        for other in (role.title, role.title_pt, *role.aliases, *role.aliases_pt, *role.acronyms)
    )
    return next((key for other, key in (*own, *others) if other and canonical_of(other) == canonical_of(name)), name)


class Grammar(Settings):
    """The word lists of `language/data/roles-grammar.yaml`, which explains each."""

    heads: Words
    of_heads: Words
    team_heads: Words
    expert_heads: Words
    bound_words: Words
    occupations: dict[str, tuple[str, ...]]
    seniority: dict[str, Words]
    qualifiers: Words
    capitals: Words
    connectors: Words
    connectors_pt: Words
    determiners: Words
    determiners_pt: Words
    possessives: Words
    articles: Words
    openers: Words
    prepositions_pt: Words
    subjects: Words
    negations: Words
    function_words: Words
    verbal_modifiers: Words
    verbs: Words
    base_verbs: Words
    adjectives: Words
    modified_nouns: Words
    job_terms: Words
    domain_words: dict[str, Words]
    thing_before: Words
    thing_after: Words
    spelling_links: Words
    seldom_jobs: Words
    software_heads: Words
    software_kinds: Words
    hiring: Words
    strong_before: Words
    strong_after: Words
    duty_verbs: Words
    particles: Words
    linked_verbs: Words
    amounts: Words
    activity_ends: Words
    machines: Words
    duty_cues: Words
    action_cues: Words
    opening_cues: Words
    person_nouns: Words
    non_roles: Words
    person_endings: Endings
    agent_endings: Endings
    abstract_endings: Endings
    adjective_endings: Endings
    irregular_plurals: dict[str, str]
    irregular_verbs: dict[str, Words]

    @cached_property
    def duty_openers(self) -> frozenset[str]:
        """Return the first word of each duty verb, such as the "charge" of "charge of"."""
        return frozenset(verb.split()[0] for verb in self.duty_verbs)

    @cached_property
    def small_words(self) -> frozenset[str]:
        """Return the words that never modify a noun: function words, subjects and determiners."""
        return self.function_words | self.subjects | self.determiners | self.determiners_pt


class ImportedTitles(Settings):
    """The content of `config/imported-titles.yaml`: one block of text, since a YAML list this long is slow to load."""

    titles: str = ""


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class RoleVocabulary:
    """All that role detection depends on."""

    patterns: RolePatterns
    grammar: Grammar
    imported: str
    """One title a line."""


@lru_cache(maxsize=4)
def parse_roles(own: bytes, imported: bytes) -> RoleVocabulary:
    """Return the shipped roles with a home's `_ROLE_PATTERNS.yaml` and `imported-titles.yaml` on top."""
    shipped = packaged(DEFAULTS / PATTERNS_FILE)
    patterns = override(RolePatterns, shipped, own, f"config/{PATTERNS_FILE}", extend_lists=True).with_inferences()
    titles = override(ImportedTitles, {"titles": ""}, imported, f"config/{IMPORTED_FILE}").titles
    return RoleVocabulary(patterns, Grammar.model_validate(packaged(_GRAMMAR_FILE)), titles)
