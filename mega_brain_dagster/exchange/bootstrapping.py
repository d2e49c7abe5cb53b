"""Starting a registry from the taxonomy and from the files that a home already holds. None of it is evidence."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mega_brain_dagster.build.runs import writing
from mega_brain_dagster.decisions.effects import record
from mega_brain_dagster.decisions.undoing import checkpoint
from mega_brain_dagster.detection.taxonomy import Taxonomy
from mega_brain_dagster.detection.vocabulary import load_vocabulary
from mega_brain_dagster.exchange.artifacts import Artifact, Unread, scan_artifacts
from mega_brain_dagster.exchange.handlers import journal_import
from mega_brain_dagster.foundation.home import Home
from mega_brain_dagster.foundation.records import EntityType
from mega_brain_dagster.foundation.text import count_of, fold
from mega_brain_dagster.policy.naming import format_name
from mega_brain_dagster.policy.rules import load_policy
from mega_brain_dagster.queries.entity_dicts import Entity
from mega_brain_dagster.refresh import refresh
from mega_brain_dagster.store.journal import in_force, read_journal
from mega_brain_dagster.store.registry import open_registry

CHECKPOINT_NAME = "before-bootstrap"

_Key = tuple[EntityType, str]


@dataclass(frozen=True, slots=True)
class Bootstrapped:
    """In a dry run, what would be so."""

    skipped: bool
    actions: Sequence[str]
    unread: Sequence[Unread] = ()


def bootstrap(home: Home, *, force: bool = False, dry_run: bool = False) -> Bootstrapped:
    """The registry is built from the inbox and the journal as ever, so no evidence and no decision is dropped."""
    if home.registry.exists() and not force:
        remedy = "With --force (in Python, force=True), a checkpoint is taken and every decision stays."
        return Bootstrapped(True, [f"A registry exists at {home.registry}, and is left alone. {remedy}"])
    vocabulary = load_vocabulary(home)
    scanned = list(scan_artifacts(home, vocabulary, load_policy(home).layers))
    artifacts = [found for found in scanned if isinstance(found, Artifact)]
    listed = dict(_listed(vocabulary.taxonomy))
    files, named = len({found.path for found in artifacts}), len({found[:2] for found in artifacts})
    actions = [
        *([f"Take the checkpoint {CHECKPOINT_NAME}."] if force else []),
        f"Load {count_of(len(listed), 'entity', 'entities')} from the taxonomy.",
        f"Count {count_of(files, 'file')} as artifacts of {count_of(named, 'entity', 'entities')}.",
        f"Publish {home.registry}.",
    ]
    if not dry_run:
        with writing(home):
            _carry_out(home, listed, artifacts, force=force)
    return Bootstrapped(False, actions, [found for found in scanned if isinstance(found, Unread)])


def _carry_out(home: Home, listed: dict[_Key, Entity], artifacts: Sequence[Artifact], *, force: bool) -> None:
    if force:
        record(home, checkpoint(home, CHECKPOINT_NAME))
    refresh(home, ["entity_registry"])
    with open_registry(home) as registry:
        evidenced = set(registry.connection.execute("SELECT entity_type, canonical FROM entities").fetchall())
    paths: defaultdict[_Key, list[str]] = defaultdict(list)
    for found in artifacts:
        paths[found.entity_type, found.name].append(found.path)
    # The subject of one of our documents must leave the shared registry when its sources turn private.
    named: dict[_Key, Entity] = {
        (a.entity_type, a.name): {} for a in artifacts if not (a.generated and a[:2] in evidenced)
    }
    standing = [entry.data for entry in in_force(read_journal(home)) if entry.kind == "import"]
    # A second import of a name would replace the first.
    imported = {(e["entity_type"], fold(e["canonical"])) for data in standing for e in data["entities"]}
    entities = [
        {"entity_type": kind, "canonical": name, **facts}
        for (kind, name), facts in sorted((named | listed).items())
        if (kind, fold(name)) not in imported
    ]
    counts = [{"entity_type": kind, "name": name, "paths": found} for (kind, name), found in sorted(paths.items())]
    if entities or counts != next((data["artifacts"] for data in reversed(standing) if "artifacts" in data), []):
        summary = f"Bootstrap {count_of(len(entities), 'entity', 'entities')} from the taxonomy and existing files"
        journal_import(home, "bootstrap", summary, {"entities": entities, "artifacts": counts})
    refresh(home)


def _listed(taxonomy: Taxonomy) -> Iterator[tuple[_Key, Entity]]:
    """Aliases stay in the taxonomy, which resolves them in each build, so that taking one out still works."""
    for theme in taxonomy.themes.values():
        yield ("theme", theme.slug), {"theme_code": theme.code}
    yield from ((("person", format_name(name, "person")), {}) for name in taxonomy.people)
    yield from ((("concept", format_name(name, "concept")), {}) for name in taxonomy.concepts)
