"""The daily proof that what was built step by step equals a fresh build.

Only what is called up to date is compared. Evidence is not scanned again: it depends on one file's content alone, and
every run checks its seals.
"""

import shutil
from dataclasses import replace
from functools import partial

from mega_brain_dagster.checks import passed_checks_file
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.log import log_event
from mega_brain_dagster.documents.draft_cache import DraftCache, drafts_folder
from mega_brain_dagster.documents.inventory import DocumentKind
from mega_brain_dagster.documents.writer import plan_documents, withheld_subjects
from mega_brain_dagster.evidence.listing import has_unnoticed_edits
from mega_brain_dagster.evidence.manifest import forget_listing
from mega_brain_dagster.pipeline import outdated_assets
from mega_brain_dagster.registry.build import stored_inputs
from mega_brain_dagster.registry.database import open_registry
from mega_brain_dagster.registry.publisher import trial_registry
from mega_brain_dagster.search.index import index_is_complete, state_file


def verify(home: Home) -> dict[str, str]:
    """The steps whose results differ from fresh ones, each with a warning. The caller is the writer, and forces them.

    What these steps would have reused is deleted, and so is the note of the checks that have passed.
    """
    passed_checks_file(home).unlink(missing_ok=True)
    outdated, differing = outdated_assets(home), {}
    if has_unnoticed_edits(home):
        forget_listing(home)
        differing["chunks"] = "A file in the inbox has changed, although its size and times have not."
    if "entity_registry" not in outdated and (tables := _differing_tables(home)):
        shutil.rmtree(home.evidence / "staged", ignore_errors=True)
        differing["entity_registry"] = f"The registry differs from a fresh build, in {', '.join(sorted(tables))}."
    if "search_index" not in outdated and not index_is_complete(home):
        state_file(home).unlink(missing_ok=True)
        differing["search_index"] = "The search index differs from a fresh one."
    kinds: dict[str, DocumentKind] = {"agent_files": "agent", "dossiers": "dossier"}
    for step, kind in kinds.items():
        plan = partial(plan_documents, home, kind, withheld=withheld_subjects(home, f"{kind}_writer"))
        if step not in outdated and plan() != plan(earlier=DraftCache(home, kind)):
            differing[step] = f"A document of {step} differs from a fresh draft."
    if differing.keys() & kinds.keys():
        shutil.rmtree(drafts_folder(home), ignore_errors=True)
    for step, message in differing.items():
        log_event(home, "differed", level="warning", step=step, message=message)
    return {step: f"{message} This run repairs that." for step, message in differing.items()}


def _differing_tables(home: Home) -> set[str]:
    inputs, tables = stored_inputs(home), set[str]()
    with open_registry(home, private=True) as whole, open_registry(home, private=False) as team:
        for ceiling, published in {build.facts.ceiling: build for build in (whole, team)}.items():
            with trial_registry(home, replace(inputs, ceiling=ceiling), reuse=False) as fresh:
                tables.update(name for name, _ in published.checksums().items() ^ fresh.checksums().items())
    return tables
