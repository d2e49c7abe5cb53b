"""What people read: agent files, dossiers and the report, and the check on their quotes."""

from base64 import b64encode
from collections.abc import Iterator

import dagster as dg

from mega_brain_dagster.assets.metadata import CODE_VERSION, preview
from mega_brain_dagster.assets.registry import agent_triggers, dossier_triggers
from mega_brain_dagster.decisions.writing import write_documents
from mega_brain_dagster.documents.hand_edits import take_apart
from mega_brain_dagster.documents.inventory import DocumentKind, live_documents, read_text
from mega_brain_dagster.documents.report import write_report
from mega_brain_dagster.documents.report.key_chart import key_chart
from mega_brain_dagster.documents.verbatim import check_verbatim
from mega_brain_dagster.foundation.home import Home
from mega_brain_dagster.resources import BrainResource
from mega_brain_dagster.store.registry import open_registry


@dg.asset(deps=[agent_triggers], group_name="documents", kinds={"markdown"}, code_version=CODE_VERSION)
def agent_files(brain: BrainResource) -> dg.MaterializeResult[None]:
    """One Claude Code subagent for each established role that has enough to quote, in agents/."""
    with brain.stage("agent_files") as home:
        return _write(home, "agent")


@dg.asset(deps=[dossier_triggers], group_name="documents", kinds={"markdown"}, code_version=CODE_VERSION)
def dossiers(brain: BrainResource) -> dg.MaterializeResult[None]:
    """One Markdown page for each well-covered theme and person, and an index, in dossiers/."""
    with brain.stage("dossiers") as home:
        return _write(home, "dossier")


@dg.asset(deps=[agent_files, dossiers], group_name="documents", kinds={"plotly"}, code_version=CODE_VERSION)
def report(brain: BrainResource) -> dg.MaterializeResult[None]:
    """One page that works offline, report.html: the charts, a search, and each role's quotes."""
    with brain.stage("report") as home:
        changed = write_report(home)
        with open_registry(home, private=False) as registry:
            image = b64encode(key_chart(registry).encode()).decode()
    return dg.MaterializeResult(
        metadata={
            "roles": dg.MetadataValue.md(f"![Roles against their threshold](data:image/svg+xml;base64,{image})"),
            "path": dg.MetadataValue.path(home.report),
            "changed": changed,
        }
    )


_PROMISE = "Each quote in each file on disk stands word for word in the shared source that it cites."


@dg.multi_asset_check(
    specs=[
        dg.AssetCheckSpec("quotes_verbatim", asset=asset, description=_PROMISE) for asset in (agent_files, dossiers)
    ],
    can_subset=True,
)
def quotes_verbatim(context: dg.AssetCheckExecutionContext, brain: BrainResource) -> Iterator[dg.AssetCheckResult]:
    """Not blocking: what fails it is a person's edit, which must not hold back the other documents."""
    for key in sorted(context.selected_asset_check_keys):
        with brain.stage("quotes_verbatim") as home:
            result = check_verbatim(home, "agent" if key.asset_key == agent_files.key else "dossier")
        first = preview([{"finding": finding} for finding in result.findings])
        yield dg.AssetCheckResult(
            asset_key=key.asset_key,
            check_name=key.name,
            passed=not result.findings,
            metadata={"quotes": result.quotes, "findings": len(result.findings), "first": first},
        )


def _write(home: Home, kind: DocumentKind) -> dg.MaterializeResult[None]:
    result = write_documents(home, kind)
    live = [document.path for document in live_documents(home, kind)]
    outcomes = {"written": result.written, "retired": result.retired, "proposed": result.proposed}
    changes = [{"file": home.relative(path), "outcome": name} for name, paths in outcomes.items() for path in paths]
    shown = next((path for path in result.written if path in live), live[0] if live else None)
    return dg.MaterializeResult(
        metadata={
            "dagster/row_count": len(live),
            **{name: len(paths) for name, paths in outcomes.items()},
            "path": dg.MetadataValue.path(home.agents if kind == "agent" else home.dossiers),
            "changes": preview(changes),
            "preview": dg.MetadataValue.md(take_apart(read_text(shown) or "")[1] if shown else "No document yet."),
        }
    )
