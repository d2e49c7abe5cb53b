"""Answers about the user: storing and recalling the profile, and erasing memory."""

from collections.abc import Iterator
from dataclasses import replace

from mega_brain_dagster.answers.answers import Answer, reply
from mega_brain_dagster.answers.signals import Understanding
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.text import digest
from mega_brain_dagster.language import Language
from mega_brain_dagster.memory.wiping import Wipe, wipe
from mega_brain_dagster.registry.remembered import load_profile, update_profile

_FIELDS = {"name": "asks_name_recall", "age": "asks_age_recall", "address": "asks_address_preference_recall"}


def store_profile(home: Home, said: Understanding) -> Iterator[str]:
    address = said.address and f" {reply(said.language, 'or')} ".join(filter(None, said.address))
    profile = update_profile(
        home, name=said.name or False, age=int(said.age) if said.age else False, address=address or False
    )
    for field, given in (("name", said.name), ("age", said.age), ("address", address)):
        if given:
            yield f"{reply(said.language, 'noted')} {reply(said.language, field, value=getattr(profile, field))}"


def recall_profile(home: Home, said: Understanding, *, withheld: bool) -> Iterator[Answer]:
    summary = "asks_owner_summary" in said.signals
    if not (asked := [field for field, signal in _FIELDS.items() if summary or signal in said.signals]):
        return
    if withheld:
        yield Answer(reply(said.language, "profile_withheld"), "profile", "no_evidence")
        return
    profile = load_profile(home)
    if not profile.address and not summary:
        profile = replace(profile, address=profile.name)
    known = {field: value for field in asked if (value := getattr(profile, field)) is not None}
    yield from (Answer(reply(said.language, field, value=value), "profile") for field, value in known.items())
    unknown = ([] if known else ["profile"]) if summary else [field for field in asked if field not in known]
    yield from (Answer(reply(said.language, f"no_{field}"), "profile", "no_evidence") for field in unknown)


def greeting(home: Home, language: Language) -> str:
    profile = load_profile(home)
    name = (profile.address or "").partition(f" {reply(language, 'or')} ")[0] or profile.name
    return reply(language, "hello", name=f", {name}" if name else "")


def wipe_memory(home: Home, language: Language, confirmation: str | None) -> Answer:
    """Erase only for the code that an earlier answer gave, so that no single call or sentence can do it."""
    covered = wipe(home, dry_run=True)
    code = digest("wipe", str(home.root), repr(covered))[:8]
    if confirmation == code:
        return Answer(reply(language, "wiped", what=_contents(wipe(home), language)), "memory_wipe")
    return Answer(reply(language, "wipe", what=_contents(covered, language)), "memory_wipe", confirmation=code)


def _contents(covered: Wipe, language: Language) -> str:
    return reply(language, "wipe_covers", wipe=covered)
