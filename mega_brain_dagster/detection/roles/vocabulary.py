"""The role vocabulary as data: the packaged files, the user's additions and the imported titles."""

from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from mega_brain_dagster.core.config import Settings, load_config, override, packaged
from mega_brain_dagster.core.errors import ConfigError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.text import digest
from mega_brain_dagster.detection.roles.inflection import english_bases, portuguese_bases
from mega_brain_dagster.detection.roles.views import canonical_of, phrase_key
from mega_brain_dagster.language import LANGUAGE_DATA

PATTERNS_FILE = "_ROLE_PATTERNS.yaml"
IMPORTED_FILE = "imported-titles.yaml"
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
    """An entry is `activity: ROLE`, or `ROLE: [activity, activity]`."""
    if not isinstance(given, dict):
        return given
    pairs = ([(a, key) for a in value] if isinstance(value, list) else [(key, value)] for key, value in given.items())
    return {str(activity): role for listed in pairs for activity, role in listed}


class RolePatterns(Settings):
    """`_ROLE_PATTERNS.yaml`."""

    roles: dict[Phrase, RoleEntry]
    fields: dict[str, dict[Phrase, tuple[Phrase, ...]]]
    exclude: tuple[Phrase, ...]
    inference_map: Annotated[
        dict[Activity, Phrase], BeforeValidator(_by_activity), Field(validation_alias="_inference_map")
    ]

    def with_inferences(self) -> "RolePatterns":
        """With each activity of `_inference_map` among those of its role, which is added if no role has that name."""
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
    """`language/data/roles-grammar.yaml`, which explains each list."""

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


class ImportedTitles(Settings):
    """`config/imported-titles.yaml`. One block of text, since a YAML list this long is slow to load."""

    titles: str = ""


@dataclass(frozen=True, slots=True)
class RoleVocabulary:
    """All that role detection depends on. Two vocabularies are equal when their digests are."""

    digest: str
    patterns: RolePatterns = field(compare=False, repr=False)
    grammar: Grammar = field(compare=False, repr=False)
    imported: str = field(compare=False, repr=False)
    """One title a line."""


def load_roles(home: Home) -> RoleVocabulary:
    """The packaged vocabulary with the home's additions. Files that have not changed are not parsed again."""
    return _load(home, _read(home, PATTERNS_FILE), _read(home, IMPORTED_FILE))


def _read(home: Home, name: str) -> bytes:
    path = home.config / name
    try:
        return path.read_bytes() if path.exists() else b""
    except OSError as error:
        raise ConfigError(f"{home.relative(path)} cannot be read ({error.strerror}). Mend or delete it.") from None


@lru_cache(maxsize=4)
def _load(home: Home, own: bytes, imported: bytes) -> RoleVocabulary:
    patterns = load_config(RolePatterns, PATTERNS_FILE, home, extend_lists=True).with_inferences()
    titles = override(ImportedTitles, {"titles": ""}, imported, home.relative(home.config / IMPORTED_FILE)).titles
    grammar, grammar_digest = _grammar()
    return RoleVocabulary(
        digest(patterns.model_dump_json(exclude_unset=True), grammar_digest, titles), patterns, grammar, titles
    )


@cache
def _grammar() -> tuple[Grammar, str]:
    content = packaged(_GRAMMAR_FILE)
    return Grammar.model_validate(content), digest(repr(content))
