"""The commands that ask, search and remember."""

import sys
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, replace
from enum import StrEnum
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from mega_brain_dagster.cli.options import (
    DryRunOption,
    FolderOption,
    HomeOption,
    JsonOption,
    PrivateOption,
    SinceOption,
    SpeakerOption,
    UntilOption,
)
from mega_brain_dagster.cli.output import note, print_json, print_table, say
from mega_brain_dagster.core.errors import UsageError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.text import fold

if TYPE_CHECKING:
    from mega_brain_dagster.answers.replies import Answer

app = typer.Typer()

_LEAVING = {"exit", "quit", "bye", "sair", "tchau"}
_AGREEING = {"yes", "sim"}


@app.command(epilog='Example: mega-brain ask "When should I hire a closer?"')
def ask(
    question: Annotated[list[str] | None, typer.Argument(help="Without it, a prompt takes one after another.")] = None,
    explain: Annotated[bool, typer.Option("--explain", help="Show the signals and the route.")] = False,
    render: Annotated[bool, typer.Option("--render", help="Have your model choose and write the answer.")] = False,
    speaker: SpeakerOption = None,
    folder: FolderOption = None,
    since: SinceOption = None,
    until: UntilOption = None,
    private: PrivateOption = False,
    dry_run: DryRunOption = False,
    as_json: JsonOption = False,
    home: HomeOption = None,
) -> None:
    """Answer a question with cited quotes, or say that there is no evidence."""
    from mega_brain_dagster.answers.router import respond
    from mega_brain_dagster.search.filters import Filters

    filters = Filters.of(speaker, folder, since, until)
    for text in [" ".join(question)] if question else _questions():
        answer_to = partial(
            respond,
            Home.locate(home),
            text,
            private=private,
            knows_user=True,
            render=render,
            filters=filters,
            dry_run=dry_run,
            on_wait=note,
        )
        answer = answer_to()
        if answer.confirmation:
            note(answer.text)
            if fold(_read("Type yes to erase it: ") or "") in _AGREEING:
                answer = answer_to(confirmation=answer.confirmation)
            elif not as_json:
                say("Nothing was erased.")
                continue
        _show(answer, explain=explain, as_json=as_json)


@app.command(epilog='Example: mega-brain brief pricing --speaker "Ana Prado" --speaker "Rui Matos"')
def brief(
    topic: Annotated[list[str], typer.Argument(help="Any topic, in a few words.")],
    speaker: SpeakerOption = None,
    folder: FolderOption = None,
    since: SinceOption = None,
    until: UntilOption = None,
    private: PrivateOption = False,
    as_json: JsonOption = False,
    home: HomeOption = None,
) -> None:
    """Write a one-page cited briefing on a topic, by voice. Two or more speakers stand side by side."""
    from mega_brain_dagster.answers import briefs
    from mega_brain_dagster.search.filters import Filters

    filters = Filters.of(speaker, folder, since, until)
    found = briefs.brief(Home.locate(home), " ".join(topic), private=private, filters=filters)
    if found.warning:
        note(found.warning)
    if as_json:
        print_json(found.as_dict())
    else:
        say(found.text)


def _questions() -> Iterator[str]:
    if sys.stdin.isatty():
        with suppress(ImportError):
            import readline  # noqa: F401 (gives `input` editing and history)
        note("Ask in English or Portuguese. Type exit to leave.")
    while (line := _read("> " if sys.stdin.isatty() else "")) is not None and fold(line) not in _LEAVING:
        if line.strip():
            yield line


def _read(prompt: str) -> str | None:
    """Read a line, or return None at the end of the input. The prompt goes to stdout only on a terminal."""
    at_terminal = sys.stdin.isatty() and sys.stdout.isatty()
    if prompt and not at_terminal:
        note(prompt)
    try:
        sys.stdout.flush()
        return input(prompt if at_terminal else "")
    except (EOFError, KeyboardInterrupt):
        return None


def _show(answer: "Answer", *, explain: bool, as_json: bool) -> None:
    if answer.warning:
        note(answer.warning)
    if as_json:
        print_json(answer.as_dict())
        return
    if explain:
        signals = [name if value is True else f"{name}={value}" for name, value in answer.signals.items()]
        for label, value in {"signals": signals or "none", "route": answer.route, **answer.resolved}.items():
            if value:
                say(f"{label.capitalize():<9} {', '.join(value) if isinstance(value, list) else value}")
        say()
    say(answer.text)


if TYPE_CHECKING:
    from mega_brain_dagster.search.hits import Hit


_BUDGET = 1500
_ITEM = "The item's id, its text, or words that only it holds."


class Kind(StrEnum):
    """The kinds of item that a user can remember."""

    note = "note"
    decision = "decision"
    failure = "failure"
    change_of_course = "change_of_course"


@app.command(epilog='Example: mega-brain recall "closer commission" --context --budget 800')
def recall(
    query: Annotated[list[str] | None, typer.Argument(help="Any words. Those in double quotes must stand so.")] = None,
    limit: Annotated[int | None, typer.Option("--limit", "-k", min=1, help="How many results; 5 by default.")] = None,
    speaker: SpeakerOption = None,
    folder: FolderOption = None,
    since: SinceOption = None,
    until: UntilOption = None,
    context: Annotated[bool, typer.Option("--context", help="Print a <knowledge_items> block for a prompt.")] = False,
    budget: Annotated[int | None, typer.Option(help=f"The block's most tokens; {_BUDGET} by default.")] = None,
    history: Annotated[bool, typer.Option("--history", help="Give superseded remembered items too.")] = False,
    list_items: Annotated[bool, typer.Option("--list", help="List the knowledge items, and search nothing.")] = False,
    private: PrivateOption = False,
    as_json: JsonOption = False,
    home: HomeOption = None,
) -> None:
    """Search the inbox's text and the knowledge items."""
    from mega_brain_dagster.answers.replies import reply
    from mega_brain_dagster.search import search
    from mega_brain_dagster.search.filters import Filters
    from mega_brain_dagster.search.hits import context_block, verdict_of

    place = Home.locate(home)
    if list_items == (query is not None):
        raise UsageError("Give either the words to search for, or --list for all knowledge items.")
    if list_items:
        _list_items(place, private=private, as_json=as_json)
        return
    as_block = context or budget is not None
    k = limit or (20 if as_block else 5)
    filters = Filters.of(speaker, folder, since, until)
    hits, warning = search.recall(place, " ".join(query or ()), k=k, private=private, filters=filters, history=history)
    if warning:
        note(warning)
    if hits and not as_json and (verdict := verdict_of(hits)) != "sure":
        note(reply("en", verdict))
    block = context_block(hits, _BUDGET if budget is None else budget) if as_block else None
    if as_json:
        print_json({"context": block} if block else [hit.as_dict() for hit in hits])
    elif block or hits:
        say(block or "\n\n".join(map(_described, hits)))
    if not hits:
        unbuilt = "" if place.registry.exists() else f" {place.root} has no registry yet: run `mega-brain run`."
        note(f"Nothing matches.{unbuilt}")


@app.command(epilog='Example: mega-brain remember "Our closers earn 10% of a deal"')
def remember(
    text: Annotated[list[str], typer.Argument(help="What to remember; - reads it from stdin.")],
    kind: Annotated[Kind, typer.Option(help="What kind of item it is.")] = Kind.note,
    private: Annotated[bool, typer.Option("--private", help="Show it only where --private is given.")] = False,
    dry_run: DryRunOption = False,
    as_json: JsonOption = False,
    home: HomeOption = None,
) -> None:
    """Store a knowledge item, which can be recalled at once."""
    from mega_brain_dagster import user_memory

    result = user_memory.remember(Home.locate(home), _text(text), kind=kind.value, private=private, dry_run=dry_run)
    item = result.item
    if as_json:
        print_json(result)
    elif result.outcome == "superseded":
        say(f"{item.id} says that, and is superseded by {item.superseded_by}. To bring it back, supersede that one.")
    elif result.outcome == "known":
        say(f"Already remembered as {item.id}")
    else:
        say(f"{'Would remember' if dry_run else 'Remembered'} {item.id}")


@app.command(epilog='Example: mega-brain supersede "earn 10%" "Our closers earn 12%"')
def supersede(
    item: Annotated[str, typer.Argument(help=_ITEM)],
    text: Annotated[list[str], typer.Argument(help="What holds now; - reads it from stdin.")],
    dry_run: DryRunOption = False,
    as_json: JsonOption = False,
    home: HomeOption = None,
) -> None:
    """Replace a knowledge item, and keep the old one as history."""
    from mega_brain_dagster import user_memory

    result = user_memory.supersede(Home.locate(home), item, _text(text), dry_run=dry_run)
    if as_json:
        print_json(result)
    else:
        say(f"{result.item.id} {'would supersede' if dry_run else 'supersedes'} {result.replaces}")


@app.command(epilog="Example: mega-brain forget memory:32f3ef5298")
def forget(
    item: Annotated[str | None, typer.Argument(help=_ITEM)] = None,
    everything: Annotated[bool, typer.Option("--all", help="Erase all of memory, after asking.")] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False,
    private: PrivateOption = False,
    dry_run: DryRunOption = False,
    as_json: JsonOption = False,
    home: HomeOption = None,
) -> None:
    """Erase a remembered item, or all of memory."""
    from mega_brain_dagster import user_memory
    from mega_brain_dagster.user_memory import wipe

    place = Home.locate(home)
    if everything == (item is not None):
        raise UsageError("Give either one item to forget, or --all.")
    if item is not None:
        gone = user_memory.forget(place, item, dry_run=dry_run)
        gone = gone if private or gone.layer != "L3" else replace(gone, text="(private)")
        result, told = asdict(gone), f"{gone.id}: {gone.text}"
    else:
        if not (yes or dry_run):
            typer.confirm(f"This erases {wipe(place, dry_run=True).summary}. Go on?", abort=True, err=True)
        covered = wipe(place, dry_run=dry_run)
        result, told = asdict(covered), f"{covered.summary}."
    if as_json:
        print_json(result)
    else:
        say(f"{'Would erase' if dry_run else 'Erased'} {told}")


@app.command(epilog='Example: mega-brain feedback --failed --note "out of date"')
def feedback(
    citations: Annotated[list[str] | None, typer.Argument(help="By default, all that the latest recall gave.")] = None,
    helped: Annotated[bool | None, typer.Option("--helped/--failed", help="Whether they helped.")] = None,
    remark: Annotated[str, typer.Option("--note", help="Why.")] = "",
    dry_run: DryRunOption = False,
    private: PrivateOption = False,
    as_json: JsonOption = False,
    home: HomeOption = None,
) -> None:
    """Record whether recalled items helped."""
    from mega_brain_dagster.user_memory import give_feedback

    if helped is None:
        raise UsageError("Say how it went, with --helped or --failed.")
    place = Home.locate(home)
    records = give_feedback(place, citations or (), helped=helped, note=remark, private=private, dry_run=dry_run)
    if as_json:
        print_json(records)
    else:
        cited = ", ".join(record.citation for record in records)
        say(f"{'Would record' if dry_run else 'Recorded'} that {cited} {'helped' if helped else 'failed'}.")


def _text(given: list[str]) -> str:
    return sys.stdin.read() if given == ["-"] else " ".join(given)


def _list_items(home: Home, *, private: bool, as_json: bool) -> None:
    from mega_brain_dagster.search.search import knowledge_items

    rows = [asdict(item) for item in knowledge_items(home, private=private)]
    if as_json:
        print_json(rows)
        return
    shortened = [row | {"text": textwrap.shorten(row["text"], 160)} for row in rows]
    columns = {"id": "Id", "kind": "Kind", "status": "Status", "superseded_by": "Successor", "text": "Text"}
    print_table(shortened, columns, empty="No knowledge items yet. Add one with `mega-brain remember`.")


def _described(hit: "Hit") -> str:
    from mega_brain_dagster.search.hits import with_claim

    text = f"“{hit.quote.text}”" if hit.insight else hit.marked
    lines = [text, f"  {hit.credit}{' (older version)' if hit.version == 'older' else ''}"]
    if item := hit.item:
        facts = [f"ADR {item.title}" if item.kind == "adr" else item.kind.replace("_", " ")]
        if item.status != "current":
            facts.append(item.status + (f" by {item.superseded_by}" if item.superseded_by else ""))
        lines.append(f"  {', '.join(facts)}")
    return with_claim(hit, "\n".join([*lines, *([f"  {hit.quote.url}"] if hit.quote.url else [])]), "en")
