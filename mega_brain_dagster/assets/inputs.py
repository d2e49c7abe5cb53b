"""The root assets: the five things that people edit. Materializing one observes it, and its hash is its data version.

Dagster's observable source assets would be left out of `--select '*'`.
"""

import dagster as dg

from mega_brain_dagster.assets.metadata import (
    Made,
    check_result,
    made,
    reader_link,
    table,
)
from mega_brain_dagster.checks import FILES_READ, check_files_read
from mega_brain_dagster.documents.decisions_log import describe_entry
from mega_brain_dagster.registry.journal import in_force
from mega_brain_dagster.resources import BrainResource


@dg.asset(group_name="inputs", kinds={"file"})
def inbox_sources(brain: BrainResource) -> Made:
    """Your files in inbox/. Add, edit or delete one, and all that follows from it is made again."""
    version, files = brain.observe("inbox_sources"), brain.run.roots.listing.files
    return made(
        version,
        {
            "reader": reader_link(brain.home, "sources"),
            "files": len(files),
            "megabytes": round(sum(file.size for file in files) / 1e6, 2),
            "path": dg.MetadataValue.path(brain.home.inbox),
        },
    )


@dg.asset_check(asset=inbox_sources, name=FILES_READ, additional_deps=["counted_chunks"])
def every_file_read(brain: BrainResource) -> dg.AssetCheckResult:
    """Each file in the inbox could be read. Each that could not is named, with the remedy."""
    return check_result("inbox_sources", check_files_read(brain.home))


@dg.asset(group_name="inputs", kinds={"yaml"})
def vocabulary(brain: BrainResource) -> Made:
    """The roles, themes and names to look for: the built-in ones, and yours in config/.

    Yours stand in _ROLE_PATTERNS.yaml and DOMAINS-TAXONOMY.yaml. After a change, every source is searched again.
    """
    version, themes = brain.observe("vocabulary"), brain.run.roots.vocabulary.taxonomy.themes
    return made(version, {"themes": len(themes), "path": dg.MetadataValue.path(brain.home.config)})


@dg.asset(group_name="inputs", kinds={"yaml"})
def policy(brain: BrainResource) -> Made:
    """How much evidence is enough (config/trigger_config.yaml), and which files are private (config/layers.yaml)."""
    version, rules = brain.observe("policy"), brain.run.roots.policy
    return made(
        version,
        {
            "policy_version": rules.version,
            "thresholds": dg.MetadataValue.json(rules.config.model_dump(mode="json")),
            "layers": dg.MetadataValue.json(rules.layers.model_dump(mode="json")),
        },
    )


@dg.asset(group_name="inputs", kinds={"json"})
def journal(brain: BrainResource) -> Made:
    """What people decided, such as which names are one person. The job `review` adds to it."""
    version, standing = brain.observe("journal"), in_force(brain.run.roots.journal)
    rows = [{"id": entry.id, "when": entry.timestamp, "decision": describe_entry(entry)} for entry in standing[::-1]]
    return made(
        version, {"reader": reader_link(brain.home, "decisions"), "decisions": len(standing), "latest": table(rows)}
    )


@dg.asset(group_name="inputs", kinds={"yaml"})
def settings(brain: BrainResource) -> Made:
    """The settings that shape documents and search: config/settings.yaml, cells.yaml and templates/."""
    version, chosen = brain.observe("settings"), brain.run.roots.settings
    return made(
        version,
        {
            "language": chosen.documents.language or "That of the sources.",
            "embedding_model": chosen.recall.embedding_model or "None.",
        },
    )
