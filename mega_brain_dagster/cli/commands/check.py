"""The commands `check` and `verify`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from mega_brain_dagster.cli.options import DryRunOption, HomeOption, JsonOption, PrivateOption
from mega_brain_dagster.cli.output import note, print_json, say
from mega_brain_dagster.core.errors import UsageError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.text import count_of

if TYPE_CHECKING:
    from mega_brain_dagster.registry.integrity import CheckResult

app = typer.Typer()

_SHOWN = 20


@app.command(epilog="Example: mega-brain check --json")
def check(
    waive: Annotated[
        list[str] | None, typer.Option("--waive", metavar="ID", help="Accept this finding as harmless, in the journal.")
    ] = None,
    dry_run: DryRunOption = False,
    private: PrivateOption = False,
    as_json: JsonOption = False,
    home: HomeOption = None,
) -> None:
    """Check the registry, the documents and the layers, and exit 1 on a finding."""
    from mega_brain_dagster.automation.repairs import note_checks
    from mega_brain_dagster.checks import run_checks
    from mega_brain_dagster.privacy.scope import UNNAMED
    from mega_brain_dagster.registry.journal import journal_warnings

    place = Home.locate(home)
    if waive:
        _waive(place, waive, dry_run=dry_run)
    for warning in journal_warnings(place):
        note(f"Warning: {warning}")
    results = run_checks(place)
    passed = all(result.passed for result in results)
    # Tasks are made from `results`, so that these never name a private source.
    rows = [_described(result) for result in (run_checks(place, private=True) if private and not passed else results)]
    tasks = [] if dry_run else note_checks(place, results)
    if as_json:
        print_json({"status": "success" if passed else "failure", "checks": rows, "tasks": tasks})
    else:
        for row in rows:
            _say_check(row)
        if not private and any(UNNAMED in finding for row in rows for finding in row["findings"]):
            note("Add --private to have the private files named.")
        if tasks:
            note(f"Open for this: {', '.join(tasks)}. `mega-brain task list` shows the tasks.")
    if not passed:
        raise typer.Exit(1)


@app.command(epilog="Example: mega-brain verify memo.md --fill")
def verify(
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE", exists=True, dir_okay=False, allow_dash=True, help="The draft; - reads it from stdin."
        ),
    ],
    fill: Annotated[bool, typer.Option("--fill", help="Print the draft with speakers, dates and timed links.")] = False,
    private: PrivateOption = False,
    as_json: JsonOption = False,
    home: HomeOption = None,
) -> None:
    """Check a draft's citations, quotes, speakers and figures, and exit 1 on a finding."""
    from mega_brain_dagster.answers.verification import verify_draft
    from mega_brain_dagster.documents.inventory import text_of

    if (text := text_of(sys.stdin.buffer.read() if str(file) == "-" else file.read_bytes())) is None:
        raise UsageError(f"{file} is not a text file. Save the draft as Markdown or plain text.")
    result = verify_draft(Home.locate(home), text, private=private)
    if as_json:
        print_json(result.as_dict())
    else:
        if fill:
            say(result.filled.rstrip("\n"))
        for line in (*result.findings, result.summary):
            (note if fill else say)(str(line))
    if result.findings:
        raise typer.Exit(1)


def _waive(home: Home, ids: list[str], *, dry_run: bool) -> None:
    """Journal a waiver for each of these findings, and say how to take it back."""
    from mega_brain_dagster.curation.decisions import decide, waivers
    from mega_brain_dagster.privacy.audits import run_audits

    decisions = waivers(run_audits(home), ids)
    if dry_run:
        for decision in decisions:
            note(f"Would record: {decision.summary}.")
        return
    for decision, entry in zip(decisions, decide(home, decisions).entries, strict=True):
        note(f"{decision.summary}. `mega-brain undo {entry.id}` takes that back.")


def _described(result: "CheckResult") -> dict[str, Any]:
    """Return a check's result as a row of the JSON output."""
    from mega_brain_dagster.privacy.scope import AuditResult

    details = result.details if isinstance(result, AuditResult) else ()
    return {
        "check": result.name,
        "passed": result.passed,
        "findings": result.findings,
        "skipped": result.skipped,
        "waived": result.waived,
        "waivable": [finding.id for finding in details if finding.id],
    }


def _say_check(row: dict[str, Any]) -> None:
    """Print a check's outcome, and its first findings."""
    if row["skipped"]:
        say(f"n/a    {row['check']} does not apply. {row['skipped']}")
        return
    waived = f" ({count_of(row['waived'], 'finding')} waived)" if row["waived"] else ""
    say(f"{'ok    ' if row['passed'] else 'FAILED'} {row['check']}{waived}")
    for finding in row["findings"][:_SHOWN]:
        say(f"       {finding}")
    if (more := len(row["findings"]) - _SHOWN) > 0:
        say(f"       --json lists {count_of(more, 'more finding')}.")
