"""Deciding from the Dagster UI, and the log of all that was decided."""

from dataclasses import asdict

import dagster as dg
from pydantic import Field

from mega_brain_dagster.assets.metadata import CODE_VERSION, preview
from mega_brain_dagster.foundation.errors import MegaBrainError, describe_error
from mega_brain_dagster.resources import BrainResource, HomeResource
from mega_brain_dagster.store.registry import open_registry


class ReviewAnswers(dg.Config):
    accept: list[str] = Field(default=[], description="The review ids of the pairs that are one entity.")
    reject: list[str] = Field(default=[], description="The review ids of the pairs that stay apart.")
    approve: list[str] = Field(default=[], description="The ids of the proposals that may run.")
    decline: list[str] = Field(default=[], description="The ids of the proposals that must not.")


@dg.asset(
    deps=["entity_registry", "agent_files", "dossiers"],
    group_name="governance",
    kinds={"markdown"},
    code_version=CODE_VERSION,
)
def decisions_log(brain: BrainResource) -> dg.MaterializeResult[None]:
    """One row for each decision of a person and each action of a cell, in DECISIONS-LOG.md."""
    from mega_brain_dagster.decisions.effects import update_history
    from mega_brain_dagster.decisions.merging import log_merges

    with brain.stage("decisions_log") as home:
        with open_registry(home) as registry:
            merges = log_merges(registry)
        items = update_history(home)
    return dg.MaterializeResult(
        metadata={
            "dagster/row_count": len(items),
            "new_merges": sum(event.status == "done" for event in merges),
            "latest": preview([asdict(item) for item in items[:25]]),
            "path": dg.MetadataValue.path(home.decisions_log),
        }
    )


@dg.op
def record_answers(context: dg.OpExecutionContext, config: ReviewAnswers, folder: HomeResource) -> None:
    """Journal the answers and let them take effect. The output's metadata shows what is still open."""
    from mega_brain_dagster.decisions.effects import decide
    from mega_brain_dagster.decisions.proposals import approve, decline, open_proposals
    from mega_brain_dagster.decisions.review import answer_reviews, review_items

    home = folder.home
    try:
        with open_registry(home) as registry:
            decisions = answer_reviews(registry, accept=config.accept, reject=config.reject)
        decisions += [make(home, ids) for make, ids in ((approve, config.approve), (decline, config.decline)) if ids]
        events = decide(home, decisions).events if decisions else []
        if failed := next((event for event in events if event.status in ("failed", "refused")), None):
            raise MegaBrainError(f"{failed.action.summary}: {failed.detail}")
        with open_registry(home) as registry:
            left = review_items(registry)
    except (MegaBrainError, OSError) as error:
        raise dg.Failure(describe_error(error), allow_retries=False) from None
    context.add_output_metadata(
        {
            "decided": preview([{"decision": decision.summary} for decision in decisions]),
            "open_reviews": len(left),
            "next_reviews": preview([asdict(item) for item in left]),
            "proposals": preview([event.as_row() for event in open_proposals(home)]),
        }
    )


@dg.job
def review() -> None:
    """Answer reviews and proposals by their ids, in the Launchpad. With no ids, it shows what is open."""
    record_answers()
