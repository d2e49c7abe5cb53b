"""Installing into a project: the researcher, copies of agent files as subagents or skills, and the MCP server."""

import logging
import re
import shlex
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import yaml

from mega_brain_dagster.core.errors import MegaBrainError, UsageError
from mega_brain_dagster.core.files import write_file
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.text import slugify
from mega_brain_dagster.documents.clients import CLAUDE_CODE, SERVER_FILES, Outcome, ServerFile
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
from mega_brain_dagster.documents.researcher import SUBAGENT, researcher_files
from mega_brain_dagster.privacy.screen import Screen, without_paragraphs
from mega_brain_dagster.registry.database import open_registry
from mega_brain_dagster.registry.lookup import Titles, home_language

_MOST_NAMED = 10
_CHARACTERS_IN_TOKEN = 4
# Claude Code puts a skill's arguments in the place of these.
_PLACEHOLDER = re.compile(r"(?<!\\)((?:\\\\)*)\$(?=\d|ARGUMENTS)")
_LONGEST_SKILL_DESCRIPTION = 1024
_LOCAL_LINK = re.compile(r"(?<!\\)\[((?:\\.|[^\[\]\\])+)\]\((?:\.\./)*(?:dossiers/\w+/)?[a-z0-9-]+\.md\)")
_NAME = re.compile(r"^name: ((?:expert|topic)-[a-z0-9-]+)$", re.MULTILINE)


class NoAgentError(MegaBrainError):
    """A subject that was asked for has no agent file."""


@dataclass(frozen=True, slots=True)
class Installed:
    """What an install did to one file of a project or, in a dry run, would do."""

    path: Path
    outcome: Outcome


def install_agents(
    home: Home,
    project: Path,
    *,
    only: Collection[SubjectKey] = (),
    everything: bool = False,
    skills: bool = False,
    dry_run: bool = False,
) -> list[Installed]:
    """Install the researcher and our server, or else the agents of the subjects in `only`. `everything` is all of them.

    The researcher alone retires the copies that were not installed by name and have no notes. Any copy is retired if
    its subject has no agent file, and rewritten if it holds what may not be shared.
    A file that this home did not install is never touched, and the notes in a copy are kept.
    """
    installer, is_default = _Installer(home, project), not (only or everything)
    only = {installer.job(*subject) for subject in only}
    subjects = {(agent.entity_type, agent.subject) for agent in installer.agents}
    for entity_type, subject in sorted(set(only) - subjects):
        needs = " It needs a dossier, and the quotes that `agents` in config/trigger_config.yaml asks for."
        with open_registry(home) as registry:
            title = Titles(registry).of(entity_type, subject)
        why = f"`mega-brain why {shlex.quote(title)}` says why."
        raise NoAgentError(f"{title} has no agent file.{'' if entity_type == 'role' else needs} {why}")
    for form in FORMS:
        wanted = (subjects if everything else set(only)) if (form == "skills") == skills else set()
        installer.plan(form, wanted, named=only, keeps_unnamed=not is_default, renews=is_default)
    if everything or not only:
        installer.plan_researcher([name for name in researcher_files() if not (skills and name == SUBAGENT)])
    return installer.finish(dry_run=dry_run)


def update_installs(home: Home, projects: Sequence[Path] = (), *, dry_run: bool = False) -> list[Installed]:
    """Bring the existing copies up to date in these projects, by default in all where the home has installed any."""
    results = []
    for project in projects or [project for project in load_installs(home).projects if project.is_dir()]:
        installer = _Installer(home, project)
        for form in FORMS:
            installer.plan(form, (), renews=True)
        installer.plan_researcher([name for name in researcher_files() if (project / name).is_file()])
        results += installer.finish(dry_run=dry_run)
    return results


def context_cost(home: Home) -> tuple[int, int]:
    """Return how many agent files there are, and about how many tokens their names and descriptions take."""
    fronts = [parse_document(read_text(agent.path) or "").front for agent in live_documents(home, "agent")]
    listed = (entry.text for front in fronts for entry in front if entry.key in ("name", "description", "tools"))
    return len(fronts), sum(map(len, listed)) // _CHARACTERS_IN_TOKEN


class _Installer:
    """Plans the changes to one project, and then makes them all. Nothing that fails the screen is written."""

    def __init__(self, home: Home, project: Path) -> None:
        if not project.is_dir():
            raise UsageError(f"{project} is not a folder. Give the root of a project.")
        with open_registry(home) as registry:
            if may_name_private_sources(registry, "agent"):
                raise MegaBrainError("The agent files are older than the registry. Run `mega-brain run` first.")
            self._jobs: dict[str, str] = dict(registry.connection.execute("SELECT role, job FROM jobs").fetchall())
        self._home, self._project, self._screen = home, project.resolve(), Screen(home)
        self._installs, self._server = load_installs(home), ServerFile.read(self._project, CLAUDE_CODE)
        self._origins = [*self._installs.origins]
        # A home that has no record of this project may have moved from the place that its server names.
        if self._server.home and not self._server.home.exists():
            self._origins.append(origin_of(self._server.home))
        self._words = words_of(home_language(home))
        self._servers = [self._server]
        self._changes: list[tuple[Installed, str | None]] = []
        self._to_save: list[Path] = []
        self._warnings: list[str] = []
        self.agents = live_documents(home, "agent")

    def plan_researcher(self, names: Collection[str]) -> None:
        """Plan to write these files of the researcher and, if there are any, to serve every client."""
        for name in names:
            path = self._project / name
            existing = (read_text(path) or "") if path.is_file() else ""
            if path.is_symlink() or (path.exists() and not read_stamp(existing, path)):
                self._changes.append((Installed(path, "not ours"), None))
            else:
                sieve = self._sieve(path, existing, is_stale=False)
                self._write(path, existing, with_notes(researcher_files()[name], existing, sieve))
        if names:
            self._servers = [ServerFile.read(self._project, name) for name in SERVER_FILES]

    def plan(
        self,
        form: str,
        wanted: Collection[SubjectKey],
        *,
        named: Collection[SubjectKey] = (),
        keeps_unnamed: bool = True,
        renews: bool = False,
    ) -> None:
        """Plan to write the copies of the wanted subjects in one form. With `renews`, all that stay are written."""
        folder, ending = self._project / ".claude" / form, "/SKILL.md" if form == "skills" else ".md"
        agents = {folder / f"{_name(agent)}{ending}": agent for agent in self.agents}
        texts = {path: read_text(path) or "" for path in files_of(self._project, form)}
        stamps = {path: read_stamp(text, path) for path, text in texts.items()}
        ours = {path: stamp for path, stamp in stamps.items() if stamp and stamp.origin in self._origins}
        chosen, stale = _chosen(ours, len(agents)), self._faulty({str(path): texts[path] for path in ours})
        kept = [path for path in ours if keeps_unnamed or chosen[path] == "name" or _has_own_words(texts[path])]
        # The copy of a title that shares another's agent file gives way to the copy of that file.
        places = {(agent.entity_type, agent.subject): path for path, agent in agents.items()}
        heirs = {
            path: path
            if path in agents
            else places.get(self.job(ours[path].entity_type or "", ours[path].subject or ""))
            for path in kept
        }
        due = {heir for path, heir in heirs.items() if heir and (renews or heir != path or str(path) in stale)}
        due |= {places[subject] for subject in wanted}
        blocked = {path for path in due if path not in ours and (path.exists() or path.is_symlink())}
        self._changes += [(Installed(path, "not ours"), None) for path in sorted(blocked)]
        originals = {path: read_text(agents[path].path) or "" for path in sorted(due - blocked)}
        faulty = self._faulty({self._home.relative(agents[path].path): text for path, text in originals.items()})
        sieves = {path: partial(self._sieve, path, texts[path], is_stale=str(path) in stale) for path in ours}
        for path, original in originals.items():
            agent, place, existing = agents[path], self._home.relative(agents[path].path), texts.get(path, "")
            keys, body = self._shareable(place, original) if place in faulty else take_apart(original)
            earlier = [old for old, heir in heirs.items() if heir == path]
            is_named = (agent.entity_type, agent.subject) in named or any(chosen[old] == "name" for old in earlier)
            draft = self._draft(agent, keys, body, "name" if is_named else "all", skill=form == "skills")
            content = with_notes(draft, existing, sieves[path]()) if path in ours else with_notes(draft)
            for old in (old for old in earlier if old != path):
                content = with_notes(draft, content, partial(_joined, sieves[old]()(parse_document(texts[old]).notes)))
            self._write(path, existing, content)
        for path, stamp in ours.items():
            heir = heirs.get(path)
            if path in originals or heir == path or (stamp.retired and str(path) not in stale):
                continue
            retired = replace(stamp, entity_type=None, subject=None, retired=True)
            left = (
                None if heir in originals else notes_alone(texts[path], retired, self._words["retired"], sieves[path]())
            )
            self._changes.append((Installed(path, "retired"), left))

    def job(self, entity_type: str, subject: str) -> SubjectKey:
        """Return the subject of the agent file that this one has or shares."""
        return entity_type, self._jobs.get(subject, subject) if entity_type == "role" else subject

    def _write(self, path: Path, existing: str, content: str) -> None:
        outcome: Outcome = "unchanged" if content == existing else "updated" if existing else "installed"
        self._changes.append((Installed(path, outcome), content))

    def finish(self, *, dry_run: bool) -> list[Installed]:
        """Make the planned changes, and return them. The project is recorded first, so that no copy goes unknown."""
        if any(installed.outcome != "retired" for installed, _ in self._changes):
            for server in self._servers:
                outcome, text = server.serving(self._home)
                self._changes.append((Installed(server.path, outcome), text))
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
            # A client's file may hold the keys of other servers, and be closed to other users for that reason.
            mode = path.stat().st_mode if path.exists() else None
            write_file(path.resolve(), content)
            if mode and mode != path.stat().st_mode:
                path.chmod(mode)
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

    def _draft(self, agent: Document, keys: str, body: str, by: str, *, skill: bool) -> Draft:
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
            body = _PLACEHOLDER.sub(r"\1\\$", body)
        root = self._home.root
        stamp = Stamp(
            agent.policy_version, agent.layer, agent.entity_type, agent.subject, origin=origin_of(root), by=by
        )
        footer = self._words["installed_from"].format(option=code(f"--home {shlex.quote(str(root))}"))
        return Draft(stamp, front, "\n\n".join([_LOCAL_LINK.sub(r"\1", body), footer]))


def _chosen(copies: Mapping[Path, Stamp], agent_count: int) -> dict[Path, str]:
    """Tell for each copy whether it was installed by `name`, or with `all` the others.

    Release 1.1.0 did not record that. A few of its copies, out of many agents, can only have been named.
    """
    unknown = sum(not (stamp.by or stamp.retired) for stamp in copies.values())
    guess = "name" if unknown <= _MOST_NAMED and 2 * unknown <= agent_count else "all"
    return {path: stamp.by or guess for path, stamp in copies.items()}


def _joined(other: Notes, own: Notes) -> Notes:
    """Return a copy's notes together with those of a copy that it replaces."""
    return own.adopting(other.packed(None).text).carrying(*other.carried)


def _has_own_words(copy: str) -> bool:
    file = parse_document(copy)
    return bool(file.notes or file.edited)


def _name(agent: Document) -> str:
    """Return an agent's name in a project, where all share one folder: an expert's or topic's says what it is."""
    if agent.entity_type == "role":
        return agent.path.stem
    keys, _ = take_apart(read_text(agent.path) or "")
    named = _NAME.search(keys)
    return named[1] if named else slugify(f"{agent.path.parent.name.removesuffix('s')} {agent.path.stem}")
