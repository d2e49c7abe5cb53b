"""What to collect next."""

from dataclasses import asdict

import typer

from mega_brain_dagster.cli.options import EXPLAIN, HomeOption, JsonOption, LimitOption, PrivateOption
from mega_brain_dagster.cli.output import note_rest, print_json, print_table
from mega_brain_dagster.cli.reading import shown_registry

app = typer.Typer()


@app.command(rich_help_panel=EXPLAIN, epilog="Example: mega-brain gaps --limit 10")
def gaps(
    limit: LimitOption = 20, private: PrivateOption = False, as_json: JsonOption = False, home: HomeOption = None
) -> None:
    """Rank what to collect next: unanswered questions, empty facets, roles near their threshold, thin themes."""
    from mega_brain_dagster.tasks.hygiene.gaps import find_gaps

    with shown_registry(private=private) as registry:
        found = find_gaps(registry, private=private)
    shown = found[: limit or None]
    if as_json:
        print_json(shown)
        return
    rows = [asdict(gap) | {"kind": gap.kind.replace("_", " ")} for gap in shown]
    print_table(rows, {"kind": "Gap", "subject": "Subject", "reason": "What lacks"}, empty="No gap is known.")
    note_rest(len(found), len(shown))
