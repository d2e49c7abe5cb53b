"""The cascade: control, profile, system, knowledge, courtesy. Each stage answers the clauses that are its own."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from mega_brain_dagster.answers import personal, system
from mega_brain_dagster.answers.answers import Answer, reply
from mega_brain_dagster.answers.knowledge import answer_from_evidence
from mega_brain_dagster.answers.signals import Understanding, understand
from mega_brain_dagster.answers.wording import word_list
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.search.filters import Filters
from mega_brain_dagster.search.search import NO_FILTERS

_COURTESIES = {"is_greeting", "expresses_gratitude"}


def respond(
    home: Home,
    question: str,
    *,
    private: bool = False,
    render: bool = False,
    filters: Filters = NO_FILTERS,
    knows_user: bool = False,
    side_effects: bool = True,
    dry_run: bool = False,
    confirmation: str | None = None,
    on_wait: Callable[[str], None] | None = None,
) -> Answer:
    """With `on_wait`, a wish to be told when the run ends waits for that, after telling `on_wait` so.

    Without `side_effects`, only the record of questions changes. In a dry run, that does not either.
    The profile is told only with `private`, or where `knows_user` says that its owner is the one who asks.
    """
    side_effects = side_effects and not dry_run
    knows_user = knows_user or private
    said = understand(question)
    if render:
        from mega_brain_dagster.answers import rendering

        command = rendering.delegate_command(home)
    parts = list(_control(home, said, side_effects, confirmation, on_wait))
    if "requests_memory_wipe" not in said.signals:
        parts += _profile(home, said, side_effects, knows_user)
    parts += [
        Answer(text, "system") for text in system.about_system(home, said.signals, said.language, private=private)
    ]
    if _is_for_knowledge(said, answered=bool(parts)):
        # A clause that describes the asker's situation helps the ranking, so only another stage's clauses are cut.
        asked = " ".join(clause.text for clause in said.rest) if parts or _COURTESIES & set(said.signals) else question
        found = answer_from_evidence(home, question, asked, private=private, filters=filters, noted=not dry_run)
        parts.append(rendering.reworded(home, command, question, found) if render and found.hits else found)
    parts = parts or [_courtesy(home, said, knows_user)]
    return replace(
        parts[-1],
        text="\n".join(part.text for part in parts),
        route=", ".join(dict.fromkeys(part.route for part in parts)),
        confirmation=parts[0].confirmation,
        signals={name: value for name, value in said.as_dict().items() if value},
    )


def _control(
    home: Home, said: Understanding, side_effects: bool, confirmation: str | None, on_wait: Callable[[str], None] | None
) -> Iterator[Answer]:
    language = said.language
    refusal = reply(language, "read_only")
    if "requests_memory_wipe" in said.signals:
        yield personal.wipe_memory(home, language, confirmation) if side_effects else Answer(refusal, "memory_wipe")
    if "asks_cancel" in said.signals:
        yield Answer(system.cancel(home, language) if side_effects else refusal, "cancel")
    if "asks_notify_when_free" in said.signals:
        yield Answer(system.when_free(home, language, on_wait), "notify_when_free")


def _profile(home: Home, said: Understanding, side_effects: bool, knows_user: bool) -> Iterator[Answer]:
    if said.name or said.age or said.address:
        if not side_effects:
            yield Answer(reply(said.language, "read_only"), "profile")
        else:
            yield from (Answer(text, "profile") for text in personal.store_profile(home, said))
    yield from personal.recall_profile(home, said, withheld=not knows_user)


def _is_for_knowledge(said: Understanding, *, answered: bool) -> bool:
    """A question on knowledge, or words that no other stage took, such as a bare "pricing"."""
    small = word_list(said.language, "small") | word_list(said.language, "courtesy")
    has_content = any(not small.issuperset(clause.words) for clause in said.rest)
    thanks = "expresses_gratitude" in said.signals
    return "asks_knowledge" in said.signals or (has_content and not answered and not thanks)


def _courtesy(home: Home, said: Understanding, knows_user: bool) -> Answer:
    if "expresses_gratitude" in said.signals:
        return Answer(reply(said.language, "welcome"), "courtesy")
    if "is_greeting" in said.signals:
        return Answer(
            personal.greeting(home, said.language) if knows_user else reply(said.language, "hello", name=""), "courtesy"
        )
    return Answer(reply(said.language, "no_question"), "courtesy", "no_evidence")
