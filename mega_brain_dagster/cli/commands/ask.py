"""`ask`, with one question or a prompt loop, and `brief`."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from mega_brain_dagster.cli.options import (
    START,
    DryRunOption,
    FolderOption,
    HomeOption,
    JsonOption,
    PrivateOption,
    SinceOption,
    SpeakerOption,
    UntilOption,
)
from mega_brain_dagster.cli.output import note, print_json, say
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.text import fold

if TYPE_CHECKING:
    from mega_brain_dagster.answers.answers import Answer

app = typer.Typer()

_LEAVING = {"exit", "quit", "bye", "sair", "tchau"}
_AGREEING = {"yes", "sim"}


@app.command(rich_help_panel=START, epilog='Example: mega-brain ask "When should I hire a closer?"')
def ask(
    question: Annotated[list[str] | None, typer.Argument(help="Without it, a prompt takes one after another.")] = None,
    explain: Annotated[bool, typer.Option("--explain", help="Show the signals and the route.")] = False,
    render: Annotated[bool, typer.Option("--render", help="Have the delegate command reword the quotes.")] = False,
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


@app.command(
    rich_help_panel=START, epilog='Example: mega-brain brief pricing --speaker "Ana Prado" --speaker "Rui Matos"'
)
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
    from mega_brain_dagster.answers import briefing
    from mega_brain_dagster.search.filters import Filters

    filters = Filters.of(speaker, folder, since, until)
    found = briefing.brief(Home.locate(home), " ".join(topic), private=private, filters=filters)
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
    """None at the end of the input. A prompt stays out of stdout, unless that is the terminal."""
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
