"""The router of a question: control, profile, system, knowledge, courtesy.

Each answers the clauses that are its own.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from mega_brain_dagster.answers.knowledge import answer_from_evidence
from mega_brain_dagster.answers.replies import (
    Answer,
    about_system,
    cancel,
    greeting,
    recall_profile,
    reply,
    store_profile,
    when_free,
    wipe_memory,
)
from mega_brain_dagster.answers.signals import Understanding, understand, word_list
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
    always_search: bool = False,
    confirmation: str | None = None,
    on_wait: Callable[[str], None] | None = None,
) -> Answer:
    """Answer a question from the sources, carry out a request to the system, or do both where it could be either.

    With `always_search`, the sources are searched even for what can only be a request. With `on_wait`, a wish to be
    told when the run ends waits for that, after telling `on_wait` so. Without `side_effects`, only the record of
    questions changes, and in a dry run not even that. The profile is told only with `private`, or where `knows_user`
    says that its owner is the one who asks.
    """
    side_effects = side_effects and not dry_run
    knows_user = knows_user or private
    said = understand(question)
    writer = _writer(home, private=private) if render else None
    parts = list(_control(home, said, side_effects, confirmation, on_wait))
    if "requests_memory_wipe" not in said.signals:
        parts += _profile(home, said, side_effects, knows_user)
    parts += [Answer(text, "system") for text in about_system(home, said.signals, said.language, private=private)]
    is_asked = _is_for_knowledge(said, answered=bool(parts))
    # A clause that describes the asker's situation helps the ranking, so only another stage's clauses are cut.
    is_mixed = parts or not _COURTESIES.isdisjoint(said.signals)
    searched = (is_mixed and said.to_search) or question
    if not (is_asked or parts):
        parts.append(_courtesy(home, said, knows_user))
    found = None
    if is_asked or always_search or said.to_search or not is_mixed:
        noted, rewrite = is_asked and not dry_run, writer if is_asked else None
        found = answer_from_evidence(
            home, question, searched, private=private, filters=filters, noted=noted, rewrite=rewrite
        )
    signals = {name: value for name, value in said.as_dict().items() if value}
    return replace(_joined(parts, found, is_asked=is_asked), signals=signals)


def _writer(home: Home, *, private: bool) -> Callable[[Answer], Answer]:
    """Return what has the delegate write an answer. Its checks are slow to import, so only `render` loads them."""
    from mega_brain_dagster.answers.written import delegate_command, written_answer

    return partial(written_answer, home, delegate_command(home), private=private)


def _joined(replies: Sequence[Answer], found: Answer | None, *, is_asked: bool) -> Answer:
    """Join the system's replies and the search's result. A search on a doubt is shown only if it found the words."""
    said = "\n".join(part.text for part in replies)
    routes = list(dict.fromkeys(part.route for part in replies))
    confirmation = next((part.confirmation for part in replies if part.confirmation), None)
    if found and (is_asked or _holds_the_words(found)):
        # "There is nothing to look up" would be untrue beside passages.
        said = "" if routes == ["courtesy"] else said
        text, route = "\n\n".join(filter(None, (said, found.text))), ", ".join([*(routes if said else ()), found.route])
        return replace(found, text=text, route=route, reply=said or None, confirmation=confirmation)
    alone = replace(replies[-1], text=said, route=", ".join(routes), reply=said, confirmation=confirmation)
    return replace(alone, closest=found.hits or found.closest, ranked=found.ranked) if found else alone


def _holds_the_words(found: Answer) -> bool:
    """Return whether one of the best passages has every word that matters in the question."""
    return any(set(hit.matched) >= set(found.resolved["terms"]) for hit in (*found.hits, *found.closest))


def _control(
    home: Home, said: Understanding, side_effects: bool, confirmation: str | None, on_wait: Callable[[str], None] | None
) -> Iterator[Answer]:
    """Carry out the requests to erase memory, cancel the run or wait for it, and yield the replies."""
    language = said.language
    refusal = reply(language, "read_only")
    if "requests_memory_wipe" in said.signals:
        yield wipe_memory(home, language, confirmation) if side_effects else Answer(refusal, "memory_wipe")
    if "asks_cancel" in said.signals:
        yield Answer(cancel(home, language) if side_effects else refusal, "cancel")
    if "asks_notify_when_free" in said.signals:
        yield Answer(when_free(home, language, on_wait), "notify_when_free")


def _profile(home: Home, said: Understanding, side_effects: bool, knows_user: bool) -> Iterator[Answer]:
    if said.name or said.age or said.address:
        if not side_effects:
            yield Answer(reply(said.language, "read_only"), "profile")
        else:
            yield from (Answer(text, "profile") for text in store_profile(home, said))
    yield from recall_profile(home, said, withheld=not knows_user)


def _is_for_knowledge(said: Understanding, *, answered: bool) -> bool:
    """Return whether the text asks about the inbox, or has words that nothing else took, such as "pricing"."""
    small = word_list(said.language, "small") | word_list(said.language, "courtesy")
    has_content = any(not small.issuperset(clause.words) for clause in said.rest)
    thanks = "expresses_gratitude" in said.signals
    return "asks_knowledge" in said.signals or (has_content and not answered and not thanks)


def _courtesy(home: Home, said: Understanding, knows_user: bool) -> Answer:
    if "expresses_gratitude" in said.signals:
        return Answer(reply(said.language, "welcome"), "courtesy")
    if "is_greeting" in said.signals:
        return Answer(
            greeting(home, said.language) if knows_user else reply(said.language, "hello", name=""), "courtesy"
        )
    return Answer(reply(said.language, "no_question"), "courtesy", "no_evidence")
