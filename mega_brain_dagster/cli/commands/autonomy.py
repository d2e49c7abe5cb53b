"""The commands for proposals, and for the cells that make them."""

from dataclasses import asdict
from typing import Annotated

import typer

from mega_brain_dagster.cli.options import DryRunOption, HomeOption, JsonOption, PrivateOption, stands_alone
from mega_brain_dagster.cli.output import note, print_json, print_table, say, shows_history
from mega_brain_dagster.core.errors import UsageError
from mega_brain_dagster.core.home import Home

app = typer.Typer()
proposals = typer.Typer()
cells = typer.Typer()
app.add_typer(proposals, name="proposals")
app.add_typer(cells, name="cells")

CellName = Annotated[str, typer.Argument(metavar="CELL", help="From `mega-brain cells`.")]
ProposalIds = Annotated[list[str] | None, typer.Argument(metavar="[ID...]", help="From `mega-brain proposals`.")]
AllOption = Annotated[str | None, typer.Option("--all", metavar="CELL", help="Every open proposal of this cell.")]


@proposals.callback(invoke_without_command=True, epilog="Example: mega-brain proposals")
def proposals_group(
    context: typer.Context, private: PrivateOption = False, as_json: JsonOption = False, home: HomeOption = None
) -> None:
    """List, approve or decline the actions that wait for a person."""
    if stands_alone(context):
        list_proposals(private, as_json, home)


@proposals.command("list", epilog="Example: mega-brain proposals list --json")
def list_proposals(private: PrivateOption = False, as_json: JsonOption = False, home: HomeOption = None) -> None:
    """List the actions that wait for approval or are recommended."""
    from mega_brain_dagster.cells.gate import open_proposals

    events = open_proposals(Home.locate(home))
    if events and not shows_history(private=private):
        events = [event.without_names() for event in events]
    rows = [event.as_row() | {"params": event.action.params} for event in events]
    if as_json:
        print_json(rows)
    else:
        columns = {"id": "ID", "cell": "Cell", "status": "Status", "summary": "What", "reason": "Why"}
        print_table(rows, columns, empty="No proposal is open. `mega-brain proposals run` looks for new ones.")


@proposals.command(epilog="Example: mega-brain proposals run --dry-run")
def run(
    dry_run: DryRunOption = False, private: PrivateOption = False, as_json: JsonOption = False, home: HomeOption = None
) -> None:
    """Let each cell do what it may, and propose the rest."""
    from mega_brain_dagster.automation.autonomy import process, result_of
    from mega_brain_dagster.cli.decisions import say_applied

    effects = process(Home.locate(home), dry_run=dry_run)
    effects = effects if shows_history(private=private) else effects.without_names()
    result = result_of(Home.locate(home), effects)
    if as_json:
        print_json(result)
        raise typer.Exit(int(result["status"] != "success"))
    say_applied(effects)
    if not effects.events:
        say("Nothing needs doing.")
    for finding in result["findings"]:
        note(finding)


def _ids(ids: list[str] | None, cell: str | None) -> list[str]:
    from mega_brain_dagster.cells.contracts import require_cell
    from mega_brain_dagster.cells.gate import open_proposals

    if bool(ids) == bool(cell):
        raise UsageError("Give either the ids of proposals, or --all with a cell's name.")
    if cell:
        require_cell(Home.locate(), cell)
    return ids or [event.action_id for event in open_proposals(Home.locate(), cell)]


@proposals.command(epilog="Example: mega-brain proposals approve --all inbox_organizer")
def approve(
    ids: ProposalIds = None,
    all_of: AllOption = None,
    dry_run: DryRunOption = False,
    private: PrivateOption = False,
    home: HomeOption = None,
) -> None:
    """Approve proposals, and carry them out."""
    from mega_brain_dagster.cli.decisions import carry_out
    from mega_brain_dagster.curation.decisions import approve

    carry_out(
        Home.locate(home),
        [approve(Home.locate(home), _ids(ids, all_of), private=private)],
        dry_run=dry_run,
        private=private,
    )


@proposals.command(epilog="Example: mega-brain proposals decline a3f9c1e20b")
def decline(
    ids: ProposalIds = None,
    all_of: AllOption = None,
    dry_run: DryRunOption = False,
    private: PrivateOption = False,
    home: HomeOption = None,
) -> None:
    """Decline proposals, so that they are not made again."""
    from mega_brain_dagster.cli.decisions import carry_out
    from mega_brain_dagster.curation.decisions import decline

    carry_out(Home.locate(home), [decline(Home.locate(home), _ids(ids, all_of))], dry_run=dry_run, private=private)


@cells.callback(invoke_without_command=True, epilog="Example: mega-brain cells")
def cells_group(context: typer.Context, as_json: JsonOption = False, home: HomeOption = None) -> None:
    """Show the parts that act, and set how much each may do unasked."""
    if stands_alone(context):
        list_cells(as_json, home)


@cells.command("list", epilog="Example: mega-brain cells list --json")
def list_cells(as_json: JsonOption = False, home: HomeOption = None) -> None:
    """List the cells, with their autonomy, health and readiness."""
    from mega_brain_dagster.automation.readiness import cell_reports

    reports = cell_reports(Home.locate(home))
    if as_json:
        print_json([report.as_dict() for report in reports])
        return
    rows = [
        asdict(report) | {"ready": f"{sum(not c.fault for c in report.readiness)}/{len(report.readiness)}"}
        for report in reports
    ]
    counts = {"done": "Done", "open": "Open", "failed": "Failed", "ready": "Ready"}
    print_table(rows, {"name": "Cell", "status": "Status", "autonomy": "Autonomy", "health": "Health", **counts})
    for drift in dict.fromkeys(drift for report in reports for drift in report.drift):
        say(f"Drift: {drift}")
    note("`mega-brain cells show CELL` gives a cell's readiness list and runbook.")


@cells.command(epilog="Example: mega-brain cells show inbox_organizer")
def show(name: CellName, as_json: JsonOption = False, home: HomeOption = None) -> None:
    """Show one cell's contract, runbook and readiness list."""
    from mega_brain_dagster.automation.readiness import cell_report

    report = cell_report(Home.locate(home), name)
    if as_json:
        print_json(report.as_dict())
        return
    cell = report.contract
    facts = {
        "Cell": f"{name}: {cell.name}",
        "Status": f"{report.status}, {report.health}; last event {report.last_event or 'never'}",
        "Autonomy": f"{report.autonomy}, and at most {cell.ceiling}",
        "Reads": ", ".join(filter(None, [*cell.source_contract, cell.other_inputs])),
        "Actions": ", ".join(cell.canonical_events),
        "Gates": ", ".join(cell.evaluation_gates),
        "Owner": cell.owner,
        "Runbook": cell.runbook,
    }
    for label, text in facts.items():
        say(f"{label:<9} {text}")
    say()
    rows = [asdict(criterion) | {"met": "no" if criterion.fault else "yes"} for criterion in report.readiness]
    print_table(rows, {"name": "Readiness", "needed_for": "Needed for", "met": "Met", "fault": "What lacks"})


@cells.command(epilog="Example: mega-brain cells outcomes --json")
def outcomes(as_json: JsonOption = False, home: HomeOption = None) -> None:
    """Show accept, reject and undo rates by cell and score band, and the threshold that they suggest."""
    from mega_brain_dagster.automation.autonomy import NO_RECOMMENDATION, recommendation
    from mega_brain_dagster.cells.events import read_events
    from mega_brain_dagster.cells.outcomes import rates, read_outcomes

    found, advice = rates(read_outcomes(read_events(Home.locate(home)))), recommendation(Home.locate(home))
    if as_json:
        print_json({"rates": found, "recommendation": advice})
        return
    shares = {"accept_rate": "Accept rate", "reject_rate": "Reject rate", "undo_rate": "Undo rate"}
    rows = [row | {key: f"{row[key]:.0%}" for key in shares if row[key] is not None} for row in map(asdict, found)]
    counts = {key: key.capitalize() for key in ("unasked", "accepted", "rejected", "undone")}
    print_table(rows, {"cell": "Cell", "band": "Score", **counts, **shares}, empty="No outcomes yet.")
    say(f"{advice.summary}? {advice.reason} `mega-brain cells tune` applies it." if advice else NO_RECOMMENDATION)


@cells.command(epilog="Example: mega-brain cells tune --dry-run")
def tune(dry_run: DryRunOption = False, private: PrivateOption = False, home: HomeOption = None) -> None:
    """Apply the recommended threshold to config/trigger_config.yaml."""
    from mega_brain_dagster.automation.autonomy import NO_RECOMMENDATION, recommendation, tune
    from mega_brain_dagster.cli.decisions import carry_out

    if not (advice := recommendation(Home.locate(home))):
        say(NO_RECOMMENDATION)
    elif dry_run:
        say(f"Would decide: {advice.summary}. {advice.reason}")
    else:
        carry_out(Home.locate(home), [tune(Home.locate(home))], dry_run=False, private=private)


@cells.command(epilog="Example: mega-brain cells promote agent_writer")
def promote(
    name: CellName, dry_run: DryRunOption = False, private: PrivateOption = False, home: HomeOption = None
) -> None:
    """Give a cell the next level of autonomy, if its gates pass."""
    from mega_brain_dagster.automation.readiness import promote
    from mega_brain_dagster.cli.decisions import carry_out

    carry_out(Home.locate(home), [promote(Home.locate(home), name)], dry_run=dry_run, private=private)


@cells.command(epilog="Example: mega-brain cells demote agent_writer")
def demote(
    name: CellName, dry_run: DryRunOption = False, private: PrivateOption = False, home: HomeOption = None
) -> None:
    """Take one level of autonomy from a cell."""
    from mega_brain_dagster.automation.readiness import demote
    from mega_brain_dagster.cli.decisions import carry_out

    carry_out(Home.locate(home), [demote(Home.locate(home), name)], dry_run=dry_run, private=private)
