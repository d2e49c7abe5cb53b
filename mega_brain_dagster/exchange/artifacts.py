"""The agents, dossiers and notes that a home already holds, and the entities that each is about."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from mega_brain_dagster.build.scanning import detect
from mega_brain_dagster.detection.source_text import SourceText
from mega_brain_dagster.detection.vocabulary import Vocabulary
from mega_brain_dagster.documents.inventory import read_stamp, read_text
from mega_brain_dagster.foundation.home import Home
from mega_brain_dagster.foundation.records import GENERATED_MARK, EntityType, Layer
from mega_brain_dagster.foundation.text import fold, words
from mega_brain_dagster.policy.layers import LayerRules
from mega_brain_dagster.policy.naming import Naming
from mega_brain_dagster.privacy.leaks import NOTE_FOLDERS, files_in
from mega_brain_dagster.sources.fields import first
from mega_brain_dagster.sources.metadata import split_front_matter
from mega_brain_dagster.sources.reading import Unreadable, read_file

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
    path: str
    reason: str


def scan_artifacts(home: Home, vocabulary: Vocabulary, rules: LayerRules) -> Iterator[Artifact | Unread]:
    for folder in (home.agents, home.dossiers, *(home.root / name for name in NOTE_FOLDERS)):
        for path in files_in(home, [folder]):
            if path.suffix.lower() in _SUFFIXES:
                yield from _scan(home, folder, path, vocabulary, rules)


def _scan(
    home: Home, folder: Path, path: Path, vocabulary: Vocabulary, rules: LayerRules
) -> Iterator[Artifact | Unread]:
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
    except Unreadable:
        sources = []  # A blank agent file still names its role.
    declared: Layer = max(filter(None, (source.layer for source in sources)), default="L2")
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
    found = detect(text, vocabulary)
    yield from ((m.entity_type, m.name) for m in found.mentions if m.detection_type not in ("unresolved", "inferred"))
    yield from (("theme", vocabulary.taxonomy.themes[hit.theme_code].slug) for hit in found.themes)


def _subject(path: Path, text: str, title: str | None) -> set[tuple[EntityType, str]]:
    """The folder gives the type. The name is the declared one, else the file's; a title may spell that better."""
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
