"""The assets that people read: agent files, dossiers, the report and the log of decisions, with their checks."""

import re
from base64 import b64encode
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import dagster as dg

from mega_brain_dagster import steps
from mega_brain_dagster.assets.inputs import journal, settings
from mega_brain_dagster.assets.metadata import (
    ROWS,
    Made,
    MadeAndChecked,
    check_result,
    made,
    reader_link,
    table,
)
from mega_brain_dagster.assets.registry import entity_registry
from mega_brain_dagster.cells.contracts import MERGE_NAMES
from mega_brain_dagster.cells.events import read_events
from mega_brain_dagster.checks import check_links, check_quotes
from mega_brain_dagster.core.code import code_version
from mega_brain_dagster.documents.copies import INSTALLS_CURRENT, check_installs
from mega_brain_dagster.documents.decisions_log import history
from mega_brain_dagster.documents.inventory import Document, DocumentKind, live_documents, noted_documents, read_text
from mega_brain_dagster.documents.markdown import escape
from mega_brain_dagster.documents.notes import take_apart
from mega_brain_dagster.documents.pages import ReaderLinks, reader_address
from mega_brain_dagster.documents.report import key_chart
from mega_brain_dagster.documents.writer import Written
from mega_brain_dagster.privacy.audits import AUDITS, run_audits
from mega_brain_dagster.registry.database import Registry
from mega_brain_dagster.registry.lookup import Titles
from mega_brain_dagster.resources import BrainResource
from mega_brain_dagster.resources.brain import as_failure
from mega_brain_dagster.resources.history import UP_TO_DATE, check_up_to_date

_LOCAL_LINK = re.compile(r"(?<!\\)\[((?:\\.|[^]\\])*)\]\((?!<?https?://)[^)]*\)")
_VERBATIM = "Each quote that was written stands word for word in the shared source that it cites."
_WHOLE = "Each document is there, is about a known entity, and has no broken link."


@dg.asset(
    deps=[entity_registry, journal, settings],
    group_name="documents",
    kinds={"markdown"},
    code_version=code_version(),
    check_specs=[dg.AssetCheckSpec("quotes_verbatim", asset="agent_files", description=_VERBATIM)],
)
def agent_files(brain: BrainResource) -> MadeAndChecked:
    """The Claude Code subagents in agents/, each made of cited quotes. Your notes in them are kept."""
    version = brain.make(steps.write_agent_files)
    metadata = {"reader": reader_link(brain.home, "roles"), **_documents(brain, "agent")}
    yield made(version, metadata)
    yield check_result("agent_files", check_quotes(brain.home, _to_check(brain, "agent"), _shared(brain)))


@dg.asset(
    deps=[entity_registry, journal, settings],
    group_name="documents",
    kinds={"markdown"},
    code_version=code_version(),
    check_specs=[dg.AssetCheckSpec("quotes_verbatim", asset="dossiers", description=_VERBATIM)],
)
def dossiers(brain: BrainResource) -> MadeAndChecked:
    """A page of cited quotes for each well-covered theme and person, in dossiers/. Your notes in them are kept."""
    version = brain.make(steps.write_dossiers)
    metadata = {"reader": reader_link(brain.home, "topics"), **_documents(brain, "dossier")}
    yield made(version, metadata)
    yield check_result("dossiers", check_quotes(brain.home, _to_check(brain, "dossier"), _shared(brain)))


@dg.asset(
    deps=[entity_registry, agent_files, dossiers, settings],
    group_name="documents",
    kinds={"html"},
    code_version=code_version(),
    check_specs=[dg.AssetCheckSpec("documents_whole", asset="report", description=_WHOLE)],
)
def report(brain: BrainResource) -> MadeAndChecked:
    """One file to pass on, which works offline: every document, with a search."""
    version = brain.make(steps.assemble_report)
    image = b64encode(key_chart(_shared(brain)).encode()).decode()
    metadata = {
        "open": reader_link(brain.home, "report.html"),
        "reader": reader_link(brain.home, ""),
        "roles": dg.MetadataValue.md(f"![Roles against their threshold](data:image/svg+xml;base64,{image})"),
        "path": dg.MetadataValue.path(brain.home.report),
        "changed": brain.run.changes.report,
    }
    yield made(version, metadata)
    yield check_result("report", check_links(brain.home, _to_check(brain, "agent", "dossier"), _shared(brain)))


@dg.asset(
    deps=[entity_registry, agent_files, dossiers, journal],
    group_name="documents",
    kinds={"markdown"},
    code_version=code_version(),
)
def decisions_log(brain: BrainResource) -> Made:
    """All that people decided and that Mega Brain did by itself, in DECISIONS-LOG.md."""
    version = brain.make(steps.log_decisions)
    items, events = history(read_events(brain.home)), brain.run.changes.events
    rows = [{"id": i.id, "when": i.timestamp, "by": i.by, "what": i.summary, "status": i.status} for i in items]
    return made(
        version,
        {
            "reader": reader_link(brain.home, "decisions"),
            "new_merges": sum(event.action.kind == MERGE_NAMES and event.status == "done" for event in events),
            "latest": table(rows),
            "path": dg.MetadataValue.path(brain.home.decisions_log),
        },
    )


# On an earlier asset, a blocking audit would hold back the very documents that take private text out again.
@dg.multi_asset_check(
    specs=[dg.AssetCheckSpec(a.name, asset=report, description=a.about, blocking=a.blocking) for a in AUDITS],
    can_subset=True,
)
def layer_audits(context: dg.AssetCheckExecutionContext, brain: BrainResource) -> Iterator[dg.AssetCheckResult]:
    """Look for private text, private paths and keys where others can see them."""
    selected = {key.name for key in context.selected_asset_check_keys}
    with as_failure():
        results = run_audits(brain.home)
    yield from (check_result("report", result) for result in results if result.name in selected)


@dg.asset_check(asset=report, name=INSTALLS_CURRENT)
def installs_current(brain: BrainResource) -> dg.AssetCheckResult:
    """No agent that was installed in a project holds what may no longer be shared."""
    with as_failure():
        return check_result("report", check_installs(brain.home))


@dg.asset_check(asset=report, name=UP_TO_DATE, additional_deps=[decisions_log, "search_index"])
def up_to_date(brain: BrainResource) -> dg.AssetCheckResult:
    """No asset is out of date. Dagster marks only the direct children of a change as unsynced; this names all."""
    return check_result("report", check_up_to_date(brain.home))


def _to_check(brain: BrainResource, *kinds: DocumentKind) -> list[Path]:
    """Return the documents that this run made anew, and all that hold the user's words, which no key covers."""
    done = [brain.run.changes.documents.get(kind, Written()) for kind in kinds]
    noted = [path for kind in kinds for path in noted_documents(brain.home, kind)]
    return list(dict.fromkeys([*(path for result in done for path in result.written), *noted]))


def _shared(brain: BrainResource) -> Registry:
    """Return the shared registry. If a source has turned private during the run, the asset fails and says so."""
    with as_failure():
        return brain.run.registry(private=False)


def _documents(brain: BrainResource, kind: DocumentKind) -> dict[str, Any]:
    """Describe the documents of one kind: links to them, what this run did to them, and one as a preview."""
    home, result = brain.home, brain.run.changes.documents.get(kind, Written())
    documents = sorted(live_documents(home, kind), key=lambda document: document.path not in result.written)
    outcomes = {"written": result.written, "retired": result.retired, "proposed": result.proposed}
    # A link to another file of the home leads nowhere in the browser.
    text = (
        _LOCAL_LINK.sub(r"\1", take_apart(read_text(documents[0].path) or "")[1]) if documents else "No document yet."
    )
    return {
        "dagster/row_count": len(documents),
        "read": _links(brain.run.registry(private=True), documents),
        **{name: len(paths) for name, paths in outcomes.items()},
        "path": dg.MetadataValue.path(home.agents if kind == "agent" else home.dossiers),
        "changes": table([{"file": home.relative(p), "outcome": name} for name, ps in outcomes.items() for p in ps]),
        "preview": dg.MetadataValue.md(text),
        "saved_aside": len(result.saved_aside),
        **({"warnings": dg.MetadataValue.md("\n\n".join(map(escape, result.warnings)))} if result.warnings else {}),
    }


def _links(registry: Registry, documents: Sequence[Document]) -> dg.MetadataValue[Any]:
    """Link the first documents to the reader by their titles, and say how many more there are."""
    reader, pages, titles = reader_address(registry.home), ReaderLinks(), Titles(registry)
    links = [
        f"[{escape(titles.of(d.entity_type, d.subject))}]"
        f"({reader}{pages.subject(d.entity_type, d.subject, agent=d.kind == 'agent')})"
        for d in documents[:ROWS]
    ]
    more = [f"[and {len(documents) - ROWS:,} more]({reader}{pages.page('')})"] if len(documents) > ROWS else []
    return dg.MetadataValue.md(" · ".join(links + more) or "No document yet.")
