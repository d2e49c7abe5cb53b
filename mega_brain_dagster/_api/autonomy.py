"""`autonomous_process`."""

from typing import Any

from mega_brain_dagster._api.protocol import reported
from mega_brain_dagster.decisions.processing import process, result_of
from mega_brain_dagster.foundation.home import Home


@reported
def autonomous_process(*, dry_run: bool = False) -> dict[str, Any]:
    """Do what is safe, and propose the rest.

    Reads the inbox, merges names that are nearly the same, writes the agent files and dossiers whose triggers are
    ready, updates their cross-references, and proposes to file loose inbox files by person or theme.

    Returns `status` (`success` or `failure`), `actions` (each with its `id`, `cell`, `kind`, `summary`, `status` and
    `reason`) and `findings` (what was refused or failed, and what awaits a person).
    """
    home = Home.locate()
    return result_of(home, process(home, dry_run=dry_run))
