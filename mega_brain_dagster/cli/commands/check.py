"""Checking a home."""

import typer

from mega_brain_dagster.cli.options import EXPLAIN, HomeOption, JsonOption
from mega_brain_dagster.cli.output import print_json, say
from mega_brain_dagster.foundation.home import Home

app = typer.Typer()


@app.command(rich_help_panel=EXPLAIN, epilog="Example: mega-brain check --json")
def check(as_json: JsonOption = False, home: HomeOption = None) -> None:
    """Check the registry, the documents' quotes and the layers, and exit 1 on a finding."""
    from mega_brain_dagster.governance.checking import run_checks

    results = run_checks(Home.locate(home))
    passed = all(result.passed for result in results)
    if as_json:
        checks = [{"check": result.name, "passed": result.passed, "findings": result.findings} for result in results]
        print_json({"status": "success" if passed else "failure", "checks": checks})
    else:
        for result in results:
            say(f"{'ok    ' if result.passed else 'FAILED'} {result.name}")
            for finding in result.findings:
                say(f"       {finding}")
    if not passed:
        raise typer.Exit(1)
