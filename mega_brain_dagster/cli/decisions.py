"""Decisions in the terminal: printing what one did, and asking for the reviews one by one."""

import sys
from collections import Counter
from collections.abc import Sequence
from typing import Any

from mega_brain_dagster.cells.events import Event, summary_of_kind
from mega_brain_dagster.cli.output import note, say, shown_registry, shown_titles, shows_history
from mega_brain_dagster.core.errors import MegaBrainError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import EntityType
from mega_brain_dagster.core.text import count_of
from mega_brain_dagster.curation.corrections import Decision
from mega_brain_dagster.curation.decisions import Applied, apply_journal, catch_up, decide, record
from mega_brain_dagster.curation.review import Answers, ReviewItem, quote_for, review_items
from mega_brain_dagster.registry.database import Registry

_SHOWN = 5
_KEYS = {
    "y": "yes",
    "a": "yes",
    "accept": "yes",
    "n": "no",
    "r": "no",
    "reject": "no",
    "o": "other",
    "s": "skip",
    "": "skip",
    "q": "quit",
}


def carry_out(home: Home, decisions: Sequence[Decision], *, dry_run: bool, private: bool = False) -> None:
    """Print the warnings of these decisions, take them unless it is a dry run, and print what they changed."""
    for warning in filter(None, (decision.warning for decision in decisions)):
        note(warning)
    told = shows_history(private=private)
    summaries = [d.summary if told or not d.from_history else summary_of_kind(d.kind) for d in decisions]
    if dry_run:
        for summary in summaries:
            say(f"Would decide: {summary}")
        return
    applied = decide(home, decisions)
    for entry, summary in zip(applied.entries, summaries, strict=True):
        say(f"Decision {entry.id}: {summary}")
    say_applied(applied if told else applied.without_names())


def say_applied(applied: Applied) -> None:
    """Print what a decision changed. Raises afterwards if an action failed."""
    lines = map(shown_titles().in_trigger, applied.triggers) if applied.triggers else ()
    triggers = [f"{line['subject']}: {line['kind']} trigger {line['change']}. {line['reason']}" for line in lines]
    for line in triggers[:_SHOWN]:
        say(f"  {line}")
    if more := len(triggers[_SHOWN:]):
        say(f"  … and {count_of(more, 'more trigger')} changed")
    seen: Counter[tuple[str, str]] = Counter()
    for event in applied.events:
        group = _status(event), event.action.kind
        seen[group] += 1
        if seen[group] <= _SHOWN:
            why = f". {event.detail}" if event.detail and event.status in ("refused", "failed") else ""
            say(f"  {group[0]:<9} {event.action_id}  {event.action.summary}{why}")
    for (status, kind), count in seen.items():
        if count > _SHOWN:
            say(f"  {status:<9} … and {count - _SHOWN:,} more of the kind {kind}")
    if failed := sum(event.status == "failed" for event in applied.events):
        raise MegaBrainError(f"{count_of(failed, 'action')} failed. `mega-brain log` has the reasons.")


def walk_reviews(home: Home, entity_type: EntityType | None, *, dry_run: bool, private: bool) -> None:
    """Ask about each open review. Each answer is journalled at once, and the registry is rebuilt at the end."""
    given = 0
    if not dry_run:
        catch_up(home)
    with shown_registry(private=private) as registry:
        items, answers = review_items(registry, entity_type), Answers(registry)
        if not items:
            note("Nothing to review.")
        for number, item in enumerate(items, 1):
            if answers.settled(item) is not None:
                continue
            now = answers.current(item)
            _show(registry, item, f"[{number}/{len(items)}]")
            for was, name in {item.name: now.name, item.candidate: now.candidate}.items():
                if was != name:
                    say(f"  {was} is now part of {name}.")
            if (answer := _ask(now)) == "quit":
                break
            if answer != "skip":
                keep = {"yes": now.candidate, "other": now.name}.get(answer)
                decision = answers.give(item, accept=answer != "no", keep=keep)
                label = "Would decide" if dry_run else f"Decision {record(home, decision).id}"
                say(f"{label}: {decision.summary}")
                given += 1
    if given and not dry_run:
        note(f"\nApplying {count_of(given, 'decision')}…")
        applied = apply_journal(home)
        say_applied(applied if shows_history(private=private) else applied.without_names())


def _status(event: Event) -> str:
    return "would do" if (event.origin, event.status) == ("simulated", "done") else event.status


def _show(registry: Registry, item: ReviewItem, position: str) -> None:
    say(f"\n{position} {item.entity_type}, {item.score:.2f} alike, review {item.review_id}")
    sides: list[tuple[Any, ...]] = [
        (item.name, item.name_mentions, item.name_sources, item.name_chunk_id),
        (item.candidate, item.candidate_mentions, item.candidate_sources, item.candidate_chunk_id),
    ]
    for name, mentions, sources, chunk_id in sides:
        say(f"  {name}: {count_of(mentions, 'mention')} in {count_of(sources, 'source')}")
        if quote := quote_for(registry, item.entity_type, name, chunk_id):
            say(f'    "{" ".join(quote.text.split())}"\n    {quote.credit}')
        else:
            say("    No quotable text names it.")


def _ask(item: ReviewItem) -> str:
    """Ask whether two names are one, and return yes, other, no, skip or quit. The end of the input is quit."""
    while True:
        sys.stdout.flush()
        sys.stderr.write(
            f"The same {item.entity_type}? [y]es, as {item.candidate}; yes, as the [o]ther name; [n]o, [s]kip, [q]uit: "
        )
        sys.stderr.flush()
        try:
            line = sys.stdin.readline()
        except KeyboardInterrupt:
            line = ""
        if not line or not sys.stdin.isatty():
            note("")
        word = line.strip().lower() if line else "quit"
        if (answer := _KEYS.get(word, word)) in _KEYS.values():
            return answer
