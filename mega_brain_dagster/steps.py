"""The row of steps from the inbox to the documents. Each makes one asset, and none starts another.

Each step imports its work when it runs, so that `status` and a run with nothing to do start quickly.
"""

import logging
from collections.abc import Collection, Iterable
from functools import partial
from typing import TYPE_CHECKING

from mega_brain_dagster.core.errors import MegaBrainError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.runs import current_run, report_progress
from mega_brain_dagster.evidence.manifest import Kind, load_manifest, manifest_files, save_listing
from mega_brain_dagster.registry.insights import PLACED_TABLES
from mega_brain_dagster.registry.losses import missing_sources
from mega_brain_dagster.roots import INBOX, TRANSCRIPTS
from mega_brain_dagster.work import Step, Work

if TYPE_CHECKING:
    from mega_brain_dagster.documents.inventory import DocumentKind


def row_before(names: Collection[str]) -> list[Step]:
    """Return the steps that these assets are made from, directly or not, in the order of the row."""
    needed = {parent for name in names if name in STEP_OF for parent in STEP_OF[name].parents}
    for step in reversed(STEPS):
        if step.name in needed:
            needed.update(step.parents)
    return [step for step in STEPS if step.name in needed]


def parse_sources(work: Work) -> None:
    """Cut each new or changed file of the inbox into chunks."""
    from mega_brain_dagster.evidence.extraction import parse_inbox

    listing = work.roots.listing
    # A drive may have gone since the run began.
    if "missing_sources" not in work.confirmed and (loss := missing_sources(work.home, listing.files)):
        raise MegaBrainError(loss)
    save_listing(work.home, listing)
    work.roots.listing, parsed = parse_inbox(work.home, listing)
    work.changes.parsed += parsed


def detect_roles(work: Work) -> None:
    """Find the roles in each new source, and in the same pass its people, concepts, themes and quotes."""
    from mega_brain_dagster.evidence.extraction import detect_mentions

    work.changes.searched = detect_mentions(work.home, work.roots.vocabulary)


def count_chunks(work: Work) -> None:
    """Give each source its layer and status, and have copies and repeated text count once.

    It stops the run if a source that was private would be shared, unless a person has confirmed that.
    """
    from mega_brain_dagster.registry.duplicates import count_once
    from mega_brain_dagster.registry.private_record import guard_private_sources

    guard_private_sources(work.build(), accepted="shared_sources" in work.confirmed)
    work.derive(count_once)


def normalize_entities(work: Work) -> None:
    """Decide which names across the sources are one entity."""
    from mega_brain_dagster.cells.contracts import require_name_resolver
    from mega_brain_dagster.registry.names import normalize_names

    require_name_resolver(work.home)
    work.derive(normalize_names)


def assign_themes(work: Work) -> None:
    """Give each chunk its themes, under their names after merges and renames."""
    from mega_brain_dagster.registry.names import assign_chunk_themes

    work.derive(assign_chunk_themes)


def score_entities(work: Work) -> None:
    """Add up each entity's mentions, quotes and voices."""
    from mega_brain_dagster.registry.triggers import add_up_evidence

    work.derive(add_up_evidence)


def trigger_agents(work: Work) -> None:
    """Fire a trigger for each role that has, or nearly has, the evidence for an agent file."""
    from mega_brain_dagster.registry.triggers import fire_agent_triggers

    work.derive(fire_agent_triggers)


def trigger_dossiers(work: Work) -> None:
    """Fire a trigger for each theme, person and framework that has, or nearly has, the evidence for a dossier."""
    from mega_brain_dagster.registry.triggers import fire_dossier_triggers

    work.derive(fire_dossier_triggers)


def load_insights(work: Work) -> None:
    """Check what a model wrote against the sources as they are now, and give each insight its place."""
    from mega_brain_dagster.insights.placement import place_readings, put_placed

    may_empty = "missing_sources" in work.confirmed
    placement = place_readings(work.build(), work.roots.readings, may_empty=may_empty)
    work.derive(partial(put_placed, placement=placement))


def publish_registry(work: Work) -> None:
    """Write the tables into a new registry, check it, put it in place, and log what changed."""
    from mega_brain_dagster.cells.outcomes import log_derived_themes, log_merges
    from mega_brain_dagster.registry.history import log_new_sources, log_trigger_changes
    from mega_brain_dagster.registry.integrity import as_shared
    from mega_brain_dagster.registry.publisher import NotPublished, publish

    try:
        work.changes.checks = as_shared(work.home, publish(*work.builds()))
    except NotPublished as refusal:
        work.changes.checks = list(refusal.checks)
        raise
    finally:
        work.close()
    registry = work.registry(private=True)
    log_new_sources(registry)
    work.changes.triggers = [*log_trigger_changes(registry, "agent"), *log_trigger_changes(registry, "dossier")]
    work.changes.events += [*log_merges(registry), *log_derived_themes(registry, work.registry(private=False))]


def collect_knowledge(work: Work) -> None:
    """Collect the decisions and failures from decision records and the logs of coding agents."""
    from mega_brain_dagster.registry.knowledge_items import update_items

    update_items(work.home)


def index_passages(work: Work) -> None:
    """Add the new sources' passages to the search index, and take out those that are gone."""
    from mega_brain_dagster.search.index import update_index

    progress = partial(report_progress, work.home, "search_index")
    work.changes.index = update_index(work.home, progress)
    if model := work.roots.settings.recall.embedding_model:
        from mega_brain_dagster.search.semantic import update_vectors

        work.changes.embedded = update_vectors(work.home, model, progress)


def write_agent_files(work: Work) -> None:
    """Render and write each agent file whose evidence has changed, and retire those that are not due."""
    _write_documents(work, "agent")


def write_dossiers(work: Work) -> None:
    """Render and write each dossier whose evidence has changed, retire those not due, and renew the DNA files."""
    from mega_brain_dagster.documents.dna import refresh_dna

    _write_documents(work, "dossier")
    for warning in refresh_dna(work.home):
        logging.getLogger("mega_brain_dagster").warning("Warning: %s", warning)


def assemble_report(work: Work) -> None:
    """Put the documents and the lists together as report.html."""
    from mega_brain_dagster.documents.report import write_report

    work.changes.report = write_report(work.home, work.catalogue())


def log_decisions(work: Work) -> None:
    """Write what people decided and what the cells did to DECISIONS-LOG.md."""
    from mega_brain_dagster.cells.events import forget_old_contents, read_events
    from mega_brain_dagster.documents.decisions_log import write_decisions_log

    log = read_events(work.home)
    forget_old_contents(log)
    write_decisions_log(log)


def _write_documents(work: Work, kind: "DocumentKind") -> None:
    from mega_brain_dagster.documents.writer import write_documents

    written = work.changes.documents[kind] = write_documents(work.home, kind, catalogue=work.catalogue())
    work.changes.events += written.events
    for warning in written.warnings:
        logging.getLogger("mega_brain_dagster").warning("Warning: %s", warning)


def has_failed_scans(home: Home, kinds: Iterable[Kind] = ("chunks", "mentions")) -> bool:
    """Tell whether a file crashed or timed out while it was parsed or searched, which another try may mend."""
    return any(manifest.has_failures for kind in kinds if (manifest := load_manifest(home, kind)))


def _retry(kind: Kind, home: Home) -> bool:
    """Try failed files again, but only in a run: a file that hangs its scan must not hold up every decision."""
    return bool(current_run(home)) and has_failed_scans(home, [kind])


STEPS = (
    Step(
        "chunks",
        parse_sources,
        (INBOX, TRANSCRIPTS),
        partial(manifest_files, kind="chunks"),
        repeat=partial(_retry, "chunks"),
    ),
    Step(
        "detected_roles",
        detect_roles,
        ("chunks", "vocabulary"),
        partial(manifest_files, kind="mentions"),
        repeat=partial(_retry, "mentions"),
    ),
    Step(
        "counted_chunks",
        count_chunks,
        ("chunks", "detected_roles", "policy.counting"),
        tables=("counted_sources", "counted_chunks", "speakers"),
    ),
    Step(
        "normalized_entities",
        normalize_entities,
        ("counted_chunks", "vocabulary", "policy.names", "journal.names"),
        tables=(
            "name_uses",
            "names",
            "name_merges",
            "review_pairs",
            "declared",
            "source_names",
            "topic_names",
        ),
    ),
    Step("theme_assignments", assign_themes, ("normalized_entities",), tables=("chunk_themes",)),
    Step(
        "entity_scores",
        score_entities,
        ("normalized_entities", "theme_assignments", "journal.tables"),
        tables=(
            "counted_quotes",
            "pinned_quotes",
            "resolved_imports",
            "figures",
            "theme_coverage",
            "theme_voices",
            "explained",
            "further_uses",
            "speaker_entities",
        ),
    ),
    Step("agent_triggers", trigger_agents, ("entity_scores", "policy"), tables=("agent_triggers", "role_jobs")),
    Step("dossier_triggers", trigger_dossiers, ("entity_scores", "policy"), tables=("dossier_triggers",)),
    Step(
        "insights",
        load_insights,
        ("counted_chunks", "readings", "vocabulary", "journal.tables"),
        tables=tuple(PLACED_TABLES),
    ),
    Step(
        "entity_registry",
        publish_registry,
        ("entity_scores", "agent_triggers", "dossier_triggers", "insights", "policy"),
        (
            "registry.duckdb",
            "registry.duckdb.wal",
            "evidence/registries/previous.duckdb",
            "evidence/registries/*-team.duckdb",
        ),
    ),
    Step("knowledge_items", collect_knowledge, ("entity_registry",), ("evidence/knowledge_items.json",)),
    Step(
        "search_index",
        index_passages,
        ("entity_registry", "knowledge_items", "settings.search"),
        ("evidence/search/[!.]*", "evidence/vectors/*/[!.]*"),
    ),
    Step(
        "agent_files",
        write_agent_files,
        ("entity_registry", "journal.standing", "settings.documents"),
        ("agents/**/*.md", "evidence/documents/agent.json"),
    ),
    Step(
        "dossiers",
        write_dossiers,
        ("entity_registry", "journal.standing", "settings.documents"),
        ("dossiers/**/*.md", "evidence/documents/dossier.json"),
    ),
    Step(
        "report",
        assemble_report,
        ("entity_registry", "agent_files", "dossiers", "settings.documents"),
        ("report.html",),
    ),
    # It also shows what tasks did, which is history and no input. It is cheap, and written only where it differs.
    Step(
        "decisions_log",
        log_decisions,
        ("entity_registry", "agent_files", "dossiers", "journal"),
        ("DECISIONS-LOG.md",),
        repeat=lambda _: True,
    ),
)
STEP_OF = {step.name: step for step in STEPS}
