"""Work that implies a role: a verb, in any form, and its object."""

from functools import cache

from mega_brain_dagster.detection.roles.context import skip_determiners
from mega_brain_dagster.detection.roles.inflection import english_verb_forms, portuguese_verb_forms
from mega_brain_dagster.detection.roles.lexicon import Lexicon
from mega_brain_dagster.detection.roles.spans import INFERRED, RoleSpan
from mega_brain_dagster.detection.roles.views import Views, phrase_key
from mega_brain_dagster.detection.roles.vocabulary import Grammar

Doers = dict[str, str]
"""For one object, the role that each verb form implies."""


def compile_activities(lexicon: Lexicon) -> dict[str, Doers]:
    """By object. The scan looks for objects alone, since they are far rarer than their verbs."""

    @cache
    def forms(verbs: str, portuguese: bool) -> set[str]:
        inflect = portuguese_verb_forms if portuguese else english_verb_forms
        irregular = lexicon.grammar.irregular_verbs
        spelled = {form for verb in phrase_key(verbs).split() for form in (*inflect(verb), *irregular.get(verb, ()))}
        # Forms of "dar" are spelled like the prepositions "de", "do" and "da".
        return spelled - lexicon.grammar.connectors_pt if portuguese else spelled

    objects: dict[str, Doers] = {}
    for role, entry in lexicon.roles.items():
        for portuguese, activities in ((False, entry.activities), (True, entry.activities_pt)):
            for activity in activities:
                verbs, _, things = activity.partition(" ")
                for thing in filter(None, map(phrase_key, things.split("/"))):
                    objects.setdefault(thing, {}).update(dict.fromkeys(forms(verbs, portuguese), role))
    return objects


def inferred(grammar: Grammar, views: Views, doers: Doers, start: int, end: int) -> RoleSpan | None:
    """The activity whose object is at `start:end`, if one of its verbs stands before it."""
    before = views.before(start)
    place = 0 if before[0] in doers else skip_determiners(grammar, before)
    verb, previous = before[place : place + 2] if before[place] else ("", "")
    if verb not in doers or previous in grammar.negations:
        return None
    # "The design systems" and "more qualified leads" hold no verb.
    if previous in ("the", "an", "our", "their", "your") or (
        verb.endswith("ed") and not place and previous not in grammar.subjects
    ):
        return None
    return RoleSpan(start - sum(map(len, before[: place + 1])) - place - 1, end, doers[verb], INFERRED)
