"""The copies of agent files in other projects: `logs/installs.json`, which says where they are, and their audit."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mega_brain_dagster.core.files import load_versioned, save_versioned
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.text import digest
from mega_brain_dagster.documents.inventory import read_stamp
from mega_brain_dagster.privacy.scope import AuditResult, CleanFiles, Finding
from mega_brain_dagster.registry.database import NoRegistryError, history_is_private, open_registry

if TYPE_CHECKING:
    from mega_brain_dagster.privacy.screen import Screen

INSTALLS_CURRENT = "installs_current"
FORMS = {"agents": "*.md", "skills": "*/SKILL.md"}
"""The folders below a project's `.claude` that hold copies, each with the pattern of its files."""

_FORMAT_VERSION = 1
_UPDATE = "`mega-brain agents update` mends every installed copy."


@dataclass(frozen=True, slots=True)
class Installs:
    """Where a home has installed copies."""

    origins: Sequence[str]
    """The marks by which its copies are known: a hash of each place where the home has been."""
    projects: Sequence[Path] = ()


def origin_of(root: Path) -> str:
    """Return the mark that a home at this path puts in its copies."""
    return digest(str(root))[:8]


def load_installs(home: Home) -> Installs:
    """Read where the home has installed copies. A moved home keeps its installs, and a copy of a home has none."""

    def parse(stored: dict[str, Any]) -> Installs | None:
        was = Path(stored["home"])
        if was != home.root and _record(Home(was)).exists():
            return None
        projects = (_found_again(Path(project), was, home.root) for project in stored["projects"])
        return Installs(list(dict.fromkeys([*stored["origins"], origin_of(home.root)])), list(projects))

    remedy = "Delete it, and run `mega-brain agents update DIR` for each project that has copies."
    return load_versioned(_record(home), _FORMAT_VERSION, parse, remedy=remedy) or Installs([origin_of(home.root)])


def save_installs(home: Home, installs: Installs) -> None:
    """Store what `load_installs` returns."""
    content = {"origins": sorted(set(installs.origins)), "projects": sorted(set(map(str, installs.projects)))}
    save_versioned(_record(home), _FORMAT_VERSION, {"home": str(home.root), **content}, indent=2)


def files_of(project: Path, form: str) -> list[Path]:
    """Return the files in one of a project's folders for copies, whoever wrote them. A link is never ours."""
    found = (project / ".claude" / form).glob(FORMS[form])
    return sorted(path for path in found if path.is_file() and not path.is_symlink())


def check_installs(home: Home, *, private: bool = False) -> AuditResult:
    """Find the installed copies that hold what may no longer be shared. Only changed ones are read again.

    A copy is named after its subject, so where that may be private, only its folder is named unless `private` is set.
    """
    installs = load_installs(home)
    paths = [path for project in installs.projects for form in FORMS for path in files_of(project, form)]
    if not paths:
        return AuditResult(INSTALLS_CURRENT, (), False, skipped="No agent is installed from this home.")
    try:
        findings = _stale_copies(home, paths, installs.origins, private=private)
    except NoRegistryError as error:
        fault = f"Its installed copies cannot be checked. {error}"
        findings = [Finding(str(project), None, fault, f"Then {_UPDATE}") for project in installs.projects]
    return AuditResult(INSTALLS_CURRENT, tuple(map(str, findings)), False, details=findings)


def _stale_copies(home: Home, paths: Sequence[Path], origins: Sequence[str], *, private: bool) -> list[Finding]:
    """Return the first finding in each of these files that is a copy of ours."""
    from mega_brain_dagster.privacy.screen import Screen

    screen = Screen(home)
    with open_registry(home) as registry:
        shared = set(registry.column("SELECT source_key FROM sources WHERE status = 'indexed'")) - registry.deleted
        subjects = set(registry.connection.execute("SELECT entity_type, canonical FROM entities").fetchall())
    files = CleanFiles(home, "installs", digest(screen.version, *origins), shared)
    texts = {
        place: text
        for place, text in files.changed(paths).items()
        if (stamp := read_stamp(text, place)) and stamp.origin in origins
    }
    findings, cited = unshareable(home, screen, texts)
    files.keep({finding.path for finding in findings}, cited | screen.private_words.witnesses)
    first = {finding.path: finding for finding in reversed(findings)}
    names_all = private or not first or not history_is_private(home)

    def shown(place: str) -> str:
        stamp, path = read_stamp(texts[place], place), Path(place)
        if names_all or not (stamp and stamp.subject) or (stamp.entity_type, stamp.subject) in subjects:
            return place
        return str(next(folder for folder in path.parents if folder.parent.name == ".claude") / "…")

    return [Finding(shown(place), first[place].line, first[place].fault, _UPDATE) for place in sorted(first)]


def unshareable(home: Home, screen: "Screen", texts: Mapping[str, str]) -> tuple[list[Finding], set[int]]:
    """Return what may not be handed out in these documents, and the keys of the shared sources that they cite.

    That is all that the screen finds, and each quote that the shared source which it cites does not have.
    """
    from mega_brain_dagster.documents.markdown import one_line, read_quotes

    quotes = [(place, quote) for place, text in texts.items() for quote in read_quotes(text)]
    with open_registry(home) as registry:
        cited = sorted({quote.citation for _, quote in quotes})
        chunks = registry.texts(cited)
        sql = """SELECT chunk_id, source_key FROM chunks JOIN sources USING (source_id)
            WHERE chunk_id IN (SELECT unnest(?::VARCHAR[])) AND NOT has_secret"""
        keys = dict(registry.connection.execute(sql, [cited]).fetchall())
        keys = {citation: key for citation, key in keys.items() if key not in registry.deleted}

    def lost() -> Iterator[Finding]:
        for place, quote in quotes:
            if quote.citation not in keys or one_line(quote.text) not in one_line(chunks[quote.citation]):
                yield Finding(place, quote.line, "It has a quote that no shared source has under its citation.", "")

    return [*screen.findings(texts), *lost()], set(keys.values())


def _found_again(project: Path, was: Path, root: Path) -> Path:
    """Return where a project is now. It may have moved together with the home."""
    if project.is_dir() or was == root or project.anchor != was.anchor:
        return project
    moved = (root / os.path.relpath(project, was)).resolve()
    return moved if moved.is_dir() else project


def _record(home: Home) -> Path:
    return home.logs / "installs.json"
