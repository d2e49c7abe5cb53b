"""The bootstrap: a registry started from the taxonomy and a home's agents, dossiers and notes, which earn no points."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from mega_brain_dagster.cells.gate import why_unable
from mega_brain_dagster.core.errors import MegaBrainError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import GENERATED_MARK, EntityType, Layer
from mega_brain_dagster.core.runs import writing
from mega_brain_dagster.core.text import count_of, fold, words
from mega_brain_dagster.curation.decisions import checkpoint, record
from mega_brain_dagster.curation.handlers import HANDLERS, IMPORT_ENTITIES, IMPORTER
from mega_brain_dagster.detection.source_text import SourceText
from mega_brain_dagster.detection.taxonomy import Taxonomy
from mega_brain_dagster.detection.vocabulary import Vocabulary, load_vocabulary
from mega_brain_dagster.documents.inventory import read_stamp, read_text
from mega_brain_dagster.evidence.mentions import detect
from mega_brain_dagster.exchange.imports import journal_import
from mega_brain_dagster.exchange.registry_dict import Entity
from mega_brain_dagster.pipeline import refresh, require_layers_settled
from mega_brain_dagster.privacy.leaks import NOTE_FOLDERS, files_in
from mega_brain_dagster.registry.database import open_registry
from mega_brain_dagster.registry.journal import in_force, read_journal
from mega_brain_dagster.registry.layers import LayerRules
from mega_brain_dagster.registry.name_forms import Naming, format_name
from mega_brain_dagster.registry.policy import load_policy
from mega_brain_dagster.sources.fields import first
from mega_brain_dagster.sources.metadata import split_front_matter
from mega_brain_dagster.sources.reader import Unreadable, read_file

_SUFFIXES = (".md", ".markdown", ".txt")
_PEOPLE_FOLDERS = {"people", "persons", "pessoas"}
_NAMED_BY_FOLDER = {"agent", "skill"}
_NO_SUBJECT = {"index", "readme"}
_KIND_OF_FILE = re.compile(r"^(?:agente?|dossier|dossie)[ :_-]+|[ _-]+(?:agente?|dossier|dossie)$", re.IGNORECASE)


class Artifact(NamedTuple):
    """A file that is about an entity, or names it."""

    entity_type: EntityType
    name: str
    path: str
    generated: bool = False


class Unread(NamedTuple):
    """A file that was not scanned, and why."""

    path: str
    reason: str


def scan_artifacts(home: Home, vocabulary: Vocabulary, rules: LayerRules) -> Iterator[Artifact | Unread]:
    """Yield the entities that the home's agents, dossiers and notes are about, and each file that is skipped."""
    for folder in (home.agents, home.dossiers, *(home.root / name for name in NOTE_FOLDERS)):
        for path in files_in(home, [folder]):
            if path.suffix.lower() in _SUFFIXES:
                yield from _scan(home, folder, path, vocabulary, rules)


def _scan(
    home: Home, folder: Path, path: Path, vocabulary: Vocabulary, rules: LayerRules
) -> Iterator[Artifact | Unread]:
    """Yield the entities that one file is about or names. A private file is skipped."""
    place = home.relative(path)
    if (text := read_text(path)) is None:
        yield Unread(place, "It is not text. Save it as UTF-8.")
        return
    namings = {kind: Naming(kind, vocabulary) for kind in ("role", "person", "theme", "concept")}
    if GENERATED_MARK in text:
        stamp = read_stamp(text, place)
        if stamp and stamp.subject and stamp.layer != "L3" and stamp.entity_type in namings:
            yield Artifact(namings[stamp.entity_type].entity_type, stamp.subject, place, generated=True)
        return
    try:
        sources = read_file(path.read_bytes(), path.suffix.lower())
        declared: Layer = max(filter(None, (source.layer for source in sources)), default="L2")
    except Unreadable as refusal:
        sources, declared = [], refusal.layer or "L2"  # A blank agent file still names its role.
    if rules.layer_of(path.relative_to(folder).as_posix(), declared) == "L3":
        yield Unread(place, "It is private, and what a bootstrap finds is shared. Move it to inbox/private.")
        return
    if folder.name in NOTE_FOLDERS:
        named = {pair for source in sources for pair in _named(SourceText.of(source.chunks), vocabulary)}
    else:
        named = _subject(path.relative_to(home.root), text, next((source.title for source in sources), None))
    for kind, name in sorted(named):
        if canonical := namings[kind].listed(name) or namings[kind].format(name):
            yield Artifact(kind, canonical, place)


def _named(text: SourceText, vocabulary: Vocabulary) -> Iterator[tuple[EntityType, str]]:
    """Yield the type and name of each entity that a note's text names outright."""
    found = detect(text, vocabulary)
    yield from ((m.entity_type, m.name) for m in found.mentions if m.detection_type not in ("unresolved", "inferred"))
    yield from (("theme", vocabulary.taxonomy.themes[hit.theme_code].slug) for hit in found.themes)


def _subject(path: Path, text: str, title: str | None) -> set[tuple[EntityType, str]]:
    """Return the entity that a file is about. Its folder gives the type, and its name or front matter the name."""
    if fold(path.stem) in _NO_SUBJECT or path.name.startswith("_"):
        return set()
    is_person = not _PEOPLE_FOLDERS.isdisjoint(map(fold, path.parts[:-1]))
    kind: EntityType = "person" if is_person else "role" if path.parts[0] == "agents" else "theme"
    declared = first(split_front_matter(text)[0], ("name", "nome"))
    own = path.parent.name if fold(path.stem) in _NAMED_BY_FOLDER and len(path.parts) > 2 else path.stem
    name = _KIND_OF_FILE.sub("", declared if isinstance(declared, str) and words(declared) else own)
    title = _KIND_OF_FILE.sub("", title or "")
    name = title if words(title) == words(name) else name if " " in name else re.sub("[-_]+", " ", name)
    return {(kind, name)} if words(name) else set()


CHECKPOINT_NAME = "before-bootstrap"

_Key = tuple[EntityType, str]


@dataclass(frozen=True, slots=True)
class Bootstrapped:
    """What a bootstrap did or, in a dry run, would do."""

    skipped: bool
    actions: Sequence[str]
    unread: Sequence[Unread] = ()


def bootstrap_home(home: Home, *, force: bool = False, dry_run: bool = False) -> Bootstrapped:
    """Journal the listed entities and the artifacts, and refresh. No evidence and no decision is dropped."""
    if home.registry.exists() and not force:
        remedy = "With --force (in Python, force=True), a checkpoint is taken and every decision stays."
        return Bootstrapped(True, [f"A registry exists at {home.registry}, and is left alone. {remedy}"])
    if fault := why_unable(home, IMPORTER, IMPORT_ENTITIES, HANDLERS):
        raise MegaBrainError(f"Nothing was imported. {fault}")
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
    """Journal the entities and artifacts that are new, and bring the home up to date."""
    require_layers_settled(home)
    if force:
        record(home, checkpoint(home, CHECKPOINT_NAME))
    refresh(home, ["entity_registry"])
    with open_registry(home, private=True) as registry:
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
    """Yield the taxonomy's entities. Their aliases stay in the taxonomy, so that taking one out there still works."""
    for theme in taxonomy.themes.values():
        yield ("theme", theme.slug), {"theme_code": theme.code}
    yield from ((("person", format_name(name, "person")), {}) for name in taxonomy.people)
    yield from ((("concept", format_name(name, "concept")), {}) for name in taxonomy.concepts)
