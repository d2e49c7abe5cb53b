"""Agent files copied into a project, as Claude Code subagents or as Agent Skills."""

import json
import logging
import re
import shlex
import sys
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

import yaml

from mega_brain_dagster.core.decoding import decode
from mega_brain_dagster.core.errors import MegaBrainError, UsageError
from mega_brain_dagster.core.files import write_file
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.text import slugify
from mega_brain_dagster.documents.copies import (
    FORMS,
    Installs,
    files_of,
    load_installs,
    origin_of,
    save_installs,
    unshareable,
)
from mega_brain_dagster.documents.front_matter import Front
from mega_brain_dagster.documents.inventory import (
    Document,
    Stamp,
    SubjectKey,
    live_documents,
    may_name_private_sources,
    read_stamp,
    read_text,
)
from mega_brain_dagster.documents.markdown import code
from mega_brain_dagster.documents.notes import (
    Draft,
    Notes,
    edited_elsewhere,
    notes_alone,
    parse_document,
    save_aside,
    take_apart,
    with_notes,
)
from mega_brain_dagster.documents.render import words_of
from mega_brain_dagster.privacy.screen import Screen, without_paragraphs
from mega_brain_dagster.registry.database import open_registry
from mega_brain_dagster.registry.lookup import Titles, home_language

SERVER = "mega-brain"
_LONGEST_SKILL_DESCRIPTION = 1024
_LOCAL_LINK = re.compile(r"(?<!\\)\[((?:\\.|[^\[\]\\])+)\]\((?:\.\./)*(?:dossiers/\w+/)?[a-z0-9-]+\.md\)")
_NAME = re.compile(r"^name: ((?:expert|topic)-[a-z0-9-]+)$", re.MULTILINE)


class NoAgentError(MegaBrainError):
    """A subject that was asked for has no agent file."""


@dataclass(frozen=True, slots=True)
class Installed:
    """What an install did to one file of a project or, in a dry run, would do."""

    path: Path
    outcome: Literal["installed", "updated", "unchanged", "retired", "not ours"]


def install_agents(
    home: Home, project: Path, *, only: Collection[SubjectKey] = (), skills: bool = False, dry_run: bool = False
) -> list[Installed]:
    """Copy the agent files, or those of the subjects in `only`, and add our server to the project's `.mcp.json`.

    Earlier copies are retired if their subject has no agent file, and rewritten if they hold what may not be shared.
    A file that this home did not install is never touched, and the notes in a copy are kept.
    """
    installer = _Installer(home, project)
    subjects = {(agent.entity_type, agent.subject) for agent in installer.agents}
    for entity_type, subject in sorted(set(only) - subjects):
        needs = " It needs a dossier, and the quotes that `agents` in config/trigger_config.yaml asks for."
        with open_registry(home) as registry:
            title = Titles(registry).of(entity_type, subject)
        why = f"`mega-brain why {shlex.quote(title)}` says why."
        raise NoAgentError(f"{title} has no agent file.{'' if entity_type == 'role' else needs} {why}")
    for form in FORMS:
        installer.plan(form, set(only or subjects) if (form == "skills") == skills else set())
    return installer.finish(dry_run=dry_run)


def update_installs(home: Home, projects: Sequence[Path] = (), *, dry_run: bool = False) -> list[Installed]:
    """Bring the existing copies up to date in these projects, by default in all where the home has installed any."""
    results = []
    for project in projects or [project for project in load_installs(home).projects if project.is_dir()]:
        installer = _Installer(home, project)
        for form in FORMS:
            installer.plan(form, None)
        results += installer.finish(dry_run=dry_run)
    return results


class _Installer:
    """Plans the changes to one project, and then makes them all. Nothing that fails the screen is written."""

    def __init__(self, home: Home, project: Path) -> None:
        if not project.is_dir():
            raise UsageError(f"{project} is not a folder. Give the root of a project.")
        with open_registry(home) as registry:
            if may_name_private_sources(registry, "agent"):
                raise MegaBrainError("The agent files are older than the registry. Run `mega-brain run` first.")
        self._home, self._project, self._screen = home, project.resolve(), Screen(home)
        self._installs, self._server = load_installs(home), _Server.read(self._project / ".mcp.json")
        self._origins = [*self._installs.origins]
        # A home that has no record of this project may have moved from the place that its server names.
        if self._server.home and not self._server.home.exists():
            self._origins.append(origin_of(self._server.home))
        self._words = words_of(home_language(home))
        self._changes: list[tuple[Installed, str | None]] = []
        self._to_save: list[Path] = []
        self._warnings: list[str] = []
        self.agents = live_documents(home, "agent")

    def plan(self, form: str, wanted: Collection[SubjectKey] | None) -> None:
        """Plan to write the copies of the wanted subjects in one form, or with None all copies that exist."""
        folder, ending = self._project / ".claude" / form, "/SKILL.md" if form == "skills" else ".md"
        agents = {folder / f"{_name(agent)}{ending}": agent for agent in self.agents}
        texts = {path: read_text(path) or "" for path in files_of(self._project, form)}
        stamps = {path: read_stamp(text, path) for path, text in texts.items()}
        ours = {path: stamp for path, stamp in stamps.items() if stamp and stamp.origin in self._origins}
        stale = self._faulty({str(path): texts[path] for path in ours})
        due = {
            path: agent
            for path, agent in agents.items()
            if str(path) in stale or (path in ours if wanted is None else (agent.entity_type, agent.subject) in wanted)
        }
        originals = {self._home.relative(agent.path): read_text(agent.path) or "" for agent in due.values()}
        faulty = self._faulty(originals)
        for path, agent in due.items():
            if path not in ours and (path.exists() or path.is_symlink()):
                self._changes.append((Installed(path, "not ours"), None))
                continue
            place, existing = self._home.relative(agent.path), texts.get(path, "")
            keys, body = self._shareable(place, originals[place]) if place in faulty else take_apart(originals[place])
            draft = self._draft(agent, keys, body, skill=form == "skills")
            content = with_notes(draft, existing, self._sieve(path, existing, is_stale=str(path) in stale))
            outcome: Literal["unchanged", "updated"] = "unchanged" if content == existing else "updated"
            self._changes.append((Installed(path, outcome if path in ours else "installed"), content))
        for path, stamp in ours.items():
            if path not in agents and (not stamp.retired or str(path) in stale):
                retired = replace(stamp, entity_type=None, subject=None, retired=True)
                sieve = self._sieve(path, texts[path], is_stale=str(path) in stale)
                left = notes_alone(texts[path], retired, self._words["retired"], sieve)
                self._changes.append((Installed(path, "retired"), left))

    def finish(self, *, dry_run: bool) -> list[Installed]:
        """Make the planned changes, and return them. The project is recorded first, so that no copy goes unknown."""
        if any(installed.outcome != "retired" for installed, _ in self._changes):
            self._changes.append(self._server.serving(self._home))
        if not dry_run:
            if any(installed.outcome != "not ours" for installed, _ in self._changes):
                save_installs(self._home, Installs(self._origins, [*self._installs.projects, self._project]))
            for installed, content in self._changes:
                self._apply(installed, content)
        for warning in self._warnings:
            logging.getLogger("mega_brain_dagster").warning(warning)
        return [installed for installed, _ in self._changes]

    def _apply(self, installed: Installed, content: str | None) -> None:
        """Write or delete one file, after saving it aside if it would lose an edit."""
        path = installed.path
        if installed.outcome in ("unchanged", "not ours"):
            return
        if path in self._to_save:
            saved = self._home.relative(save_aside(self._home, path))
            cause = "was edited outside its notes block, or has notes that may not be shared"
            self._warnings.append(f"{path} {cause}. That version is saved in the home, as {saved}.")
        if content is not None:
            write_file(path.resolve(), content)
            return
        path.unlink()
        if path.name == "SKILL.md" and not any(path.parent.iterdir()):
            path.parent.rmdir()

    def _faulty(self, texts: Mapping[str, str]) -> set[str]:
        """Return the paths of those texts that hold something which may not be shared."""
        return {finding.path for finding in unshareable(self._home, self._screen, texts)[0]}

    def _cleaned(self, text: str, place: str = "") -> str:
        """Return notes without the paragraphs that may not be shared."""
        findings, _ = unshareable(self._home, self._screen, {place: text})
        return without_paragraphs(text, [finding.line or 0 for finding in findings]).strip()

    def _shareable(self, place: str, text: str) -> tuple[str, str]:
        """Return the front matter and body of an agent file that fails the screen, without the notes that fail it."""
        file, keys = parse_document(text), take_apart(text)[0]
        if findings := unshareable(self._home, self._screen, {place: f"{keys}\n\n{file.body}"})[0]:
            raise MegaBrainError(
                f"{place} cannot be handed out, so nothing was installed. {findings[0].fault} "
                "Run `mega-brain run` first; if that stays, it is in your front matter keys, so take it out."
            )
        self._warnings.append(f"{place} has notes that may not be shared. They are left out of its copy.")
        notes = (self._cleaned(part, place) for part in (file.notes.text, *(note.text for note in file.notes.carried)))
        return keys, "\n\n".join(filter(None, [file.body, *notes]))

    def _sieve(self, path: Path, existing: str, *, is_stale: bool) -> Callable[[Notes], Notes]:
        """Return what takes the unshareable out of a copy's own notes, and plan to save a copy that loses any edit."""
        if edited_elsewhere(existing):
            self._to_save.append(path)

        def sieve(notes: Notes) -> Notes:
            if not is_stale:
                return notes
            keys = tuple(key for key in notes.keys if self._screen.passes(key.text))
            carried = tuple(note._replace(text=text) for note in notes.carried if (text := self._cleaned(note.text)))
            if (kept := Notes(keys, self._cleaned(notes.text), carried)) != notes:
                self._to_save.append(path)
            return kept

        return sieve

    def _draft(self, agent: Document, keys: str, body: str, *, skill: bool) -> Draft:
        """Return the copy of an agent file, without the links that lead nowhere from a project."""
        try:
            front: Front = yaml.safe_load(keys)
            description = str(front["description"])
        except (yaml.YAMLError, TypeError, KeyError, ValueError):
            raise MegaBrainError(
                f"The front matter of {agent.path} is not valid, or has no description. Mend it, then try again."
            ) from None
        if skill:
            front = {"name": _name(agent), "description": description[:_LONGEST_SKILL_DESCRIPTION]}
        root = self._home.root
        stamp = Stamp(agent.policy_version, agent.layer, agent.entity_type, agent.subject, origin=origin_of(root))
        footer = self._words["installed_from"].format(option=code(f"--home {shlex.quote(str(root))}"))
        return Draft(stamp, front, "\n\n".join([_LOCAL_LINK.sub(r"\1", body), footer]))


def _name(agent: Document) -> str:
    """Return an agent's name in a project, where all share one folder: an expert's or topic's says what it is."""
    if agent.entity_type == "role":
        return agent.path.stem
    keys, _ = take_apart(read_text(agent.path) or "")
    named = _NAME.search(keys)
    return named[1] if named else slugify(f"{agent.path.parent.name.removesuffix('s')} {agent.path.stem}")


@dataclass(frozen=True, slots=True)
class _Server:
    """A project's `.mcp.json`, through whose entry for our server the installed agents look things up."""

    path: Path
    config: dict[str, Any]
    entry: dict[str, Any]
    home: Path | None
    """The home that the entry serves."""

    @classmethod
    def read(cls, path: Path) -> "_Server":
        """Read the file, which may be missing. Raise if it is not a valid one."""
        try:
            text = decode(path.read_bytes()) if path.exists() else ""
            config = json.loads(text) if text.strip() else {}
            entry = dict(config.setdefault("mcpServers", {}).get(SERVER, {}))
            arguments, named = list(entry.get("args", ())), dict(entry.get("env", {})).get("MEGA_BRAIN_HOME")
        except (ValueError, AttributeError, TypeError) as error:
            cause = error if isinstance(error, ValueError) else "mcpServers must map each name to an object"
            raise MegaBrainError(
                f"{path} cannot be read ({cause}). Nothing was installed. Mend it, and try again."
            ) from None
        named = arguments[arguments.index("--home") + 1] if "--home" in arguments[:-1] else named
        return cls(path, config, entry, path.parent / Path(str(named)).expanduser() if named else None)

    def serving(self, home: Home) -> tuple[Installed, str | None]:
        """Return the change that has the entry serve this home. One that serves another home is not ours to change."""
        if self.home and self.home.is_dir() and self.home.resolve() != home.root.resolve():
            return Installed(self.path, "not ours"), None
        # The interpreter itself, since a client's PATH seldom has the environment in which we are installed.
        ours = {"command": sys.executable, "args": ["-m", "mega_brain_dagster", "mcp", "--home", str(home.root)]}
        if ours.items() <= self.entry.items():
            return Installed(self.path, "unchanged"), None
        config = self.config | {"mcpServers": self.config["mcpServers"] | {SERVER: self.entry | ours}}
        outcome: Literal["updated", "installed"] = "updated" if self.entry else "installed"
        return Installed(self.path, outcome), json.dumps(config, indent=2, ensure_ascii=False) + "\n"
