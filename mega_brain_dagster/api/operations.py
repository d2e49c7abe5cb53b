"""The functions that work on a whole home: bootstrap, checks, audits, tasks and autonomous processing."""

import sys
from collections.abc import Mapping
from typing import Annotated, Any

from mega_brain_dagster.api.protocol import logged, reported
from mega_brain_dagster.automation.autonomy import process, result_of
from mega_brain_dagster.automation.task_runs import Prompt, run_task
from mega_brain_dagster.checks import integrity_checks
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.documents.copies import check_installs
from mega_brain_dagster.exchange.bootstrap import bootstrap_home
from mega_brain_dagster.privacy.audits import run_audits
from mega_brain_dagster.registry.database import history_is_private


@reported
def bootstrap_registry(force: bool = False) -> dict[str, Any]:
    """Publish a registry with the taxonomy's entities and those of existing agents, dossiers and notes.

    `status` is `skipped` where a registry exists and `force` is not given. `findings` lists the files not scanned.
    """
    result = bootstrap_home(Home.locate(), force=force)
    return {
        "status": "skipped" if result.skipped else "success",
        "findings": [{"path": file.path, "message": f"{file.path}: {file.reason}"} for file in result.unread],
        "actions": list(result.actions),
    }


@reported
def validate_integrity(*, private: bool = False) -> dict[str, Any]:
    """Check the registry and the documents. `status` is `success` where there are no findings.

    Findings name private files only with `private`.
    """
    results = integrity_checks(Home.locate(), private=private)
    findings = [{"check": result.name, "message": finding} for result in results for finding in result.findings]
    return {
        "status": "failure" if findings else "success",
        "findings": findings,
        "actions": ["Run `mega-brain run`, which rebuilds all that is derived."] if findings else [],
        "checks": {result.name: result.passed for result in results},
    }


@reported
def audit_layers(*, private: bool = False) -> dict[str, Any]:
    """Look for private text in shared files, private paths that git sees, and keys in tracked files.

    `status` is `skipped` where no audit applies. In `checks`, one that does not apply is None; `skipped` says why.
    Findings name private files only with `private`.
    """
    results = [*run_audits(Home.locate(), private=private), check_installs(Home.locate(), private=private)]
    found = [(result, finding) for result in results for finding in result.details]
    return {
        "status": "failure" if found else "skipped" if all(result.skipped for result in results) else "success",
        "findings": [
            {"check": result.name, "path": finding.path, "line": finding.line, "id": finding.id}
            | {"message": str(finding)}
            for result, finding in found
        ],
        "actions": list(dict.fromkeys(finding.remedy for _, finding in found)),
        "checks": {result.name: None if result.skipped else result.passed for result in results},
        "skipped": {result.name: result.skipped for result in results if result.skipped},
    }


@logged
def execute_task(
    task_id: Annotated[str, "A wrong one gives a failure, not an error"],
    inputs: Mapping[str, Any],
    context: Mapping[str, Any] | None = None,
) -> dict[str, Any]:
    """Run `tasks/<task_id>.md` after its dependencies. The call is the approval of the commands that they run.

    `context` holds the outputs of earlier tasks by id, and those are not run again. The result has `task_id`, `status`
    (success, failure or skipped), `outputs`, `execution_time` in seconds and `errors`.
    """
    return run_task(Home.locate(), task_id, inputs, context, asked=True, prompt=terminal_prompt()).as_dict()


def terminal_prompt() -> Prompt | None:
    """Return a function that asks on the terminal, or None if there is no terminal."""

    def prompt(text: str) -> str | None:
        sys.stderr.write("".join(letter if letter.isprintable() or letter == "\n" else " " for letter in text))
        sys.stderr.flush()
        return line.strip() if (line := sys.stdin.readline()) else None

    return prompt if sys.stdin and sys.stdin.isatty() and sys.stderr.isatty() else None


@reported
def autonomous_process(*, dry_run: bool = False, private: bool = False) -> dict[str, Any]:
    """Do what is safe, and propose the rest.

    Reads the inbox, merges names that are nearly the same, writes the agent files and dossiers whose triggers are
    ready, updates their cross-references, and proposes to file loose inbox files by person or theme.

    Returns `status` (`success` or `failure`), `actions` (each with its `id`, `cell`, `kind`, `summary`, `status` and
    `reason`) and `findings` (what was refused or failed, and what awaits a person). Once a home has had a private
    source, these give names only with `private`.
    """
    home = Home.locate()
    applied = process(home, dry_run=dry_run)
    return result_of(home, applied if private or not history_is_private(home) else applied.without_names())
