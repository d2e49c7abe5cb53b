"""All the documents of a registry, written to a folder outside the home."""

from collections.abc import Collection
from pathlib import Path

from mega_brain_dagster.core.files import write_file
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.documents.report import render_report
from mega_brain_dagster.documents.subjects import SubjectKey
from mega_brain_dagster.documents.writer import plan_folder
from mega_brain_dagster.registry.database import Registry


def write_folder(registry: Registry, folder: Path, *, withheld: Collection[SubjectKey] = ()) -> list[Path]:
    """Write agent files, dossiers and the report, laid out as in a home. Returns the files that changed.

    The home's hand edits are not carried over, since they may be about anything. Those made in `folder` are kept.
    """
    target = Home(folder)
    changes = [
        *plan_folder(registry, target, "agent", withheld=withheld),
        *plan_folder(registry, target, "dossier", withheld=withheld),
    ]
    for change in changes:
        if change.content is None:
            change.path.unlink()
        else:
            write_file(change.path, change.content)
    changed = [change.path for change in changes]
    return [*changed, target.report] if write_file(target.report, render_report(registry, target)) else changed
