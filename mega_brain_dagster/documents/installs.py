"""Agent files copied into a project, as Claude Code subagents or as Agent Skills."""

import json
import logging
import re
import shlex
import sys
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import yaml

from mega_brain_dagster.core.decoding import decode
from mega_brain_dagster.core.errors import MegaBrainError, UsageError
from mega_brain_dagster.core.files import write_file
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.text import digest, slugify
from mega_brain_dagster.documents.front_matter import Front
from mega_brain_dagster.documents.inventory import Document, Stamp, SubjectKey, live_documents, read_stamp, read_text
from mega_brain_dagster.documents.markdown import code
from mega_brain_dagster.documents.notes import (
    Draft,
    edited_elsewhere,
    notes_alone,
    save_aside,
    saved_warning,
    take_apart,
    with_notes,
)
from mega_brain_dagster.documents.render import words_of
from mega_brain_dagster.registry.database import open_registry
from mega_brain_dagster.registry.lookup import Titles, home_language

_LONGEST_SKILL_DESCRIPTION = 1024
_LOCAL_LINK = re.compile(r"(?<!\\)\[((?:\\.|[^\[\]\\])+)\]\((?:\.\./)*(?:dossiers/\w+/)?[a-z0-9-]+\.md\)")
_NAME = re.compile(r"^name: ((?:expert|topic)-[a-z0-9-]+)$", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Installed:
    path: Path
    outcome: Literal["installed", "updated", "unchanged", "retired", "not ours"]


def install_agents(
    home: Home, project: Path, *, only: Collection[SubjectKey] = (), skills: bool = False, dry_run: bool = False
) -> list[Installed]:
    """Copy the agent files, or those of the subjects in `only`, and add our server to the project's `.mcp.json`.

    Earlier copies are retired where their subject has no agent file any more.
    A file that this home did not install is never touched, and hand edits in a copy are kept.
    """
    if not project.is_dir():
        raise UsageError(f"{project} is not a folder. Give the root of a project.")
    folder = project / ".claude" / ("skills" if skills else "agents")
    words = words_of(home_language(home))
    origin = digest(str(home.root))[:8]
    agents = {folder / f"{_name(a)}{'/SKILL' if skills else ''}.md": a for a in live_documents(home, "agent")}
    for entity_type, subject in sorted(set(only) - {(a.entity_type, a.subject) for a in agents.values()}):
        needs = (
            ""
            if entity_type == "role"
            else " It needs a dossier, and the quotes that `agents` in config/trigger_config.yaml asks for."
        )
        with open_registry(home, private=False) as registry:
            title = Titles(registry).of(entity_type, subject)
        raise MegaBrainError(f"{title} has no agent file.{needs} `mega-brain why {shlex.quote(title)}` says why.")
    footer = words["installed_from"].format(option=code(f"--home {shlex.quote(str(home.root))}"))
    changes: list[tuple[Installed, str | None]] = []
    for path, agent in agents.items():
        if only and (agent.entity_type, agent.subject) not in only:
            continue
        existing = read_text(path) if path.exists() else ""
        stamp = read_stamp(existing or "", path)
        if path.is_symlink() or (path.exists() and not (stamp and stamp.origin == origin)):
            changes.append((Installed(path, "not ours"), None))
            continue
        content = with_notes(_copy(agent, origin, footer, skill=skills), existing or "")
        outcome: Literal["unchanged", "updated"] = "unchanged" if content == existing else "updated"
        changes.append((Installed(path, outcome if stamp else "installed"), content))
    notice = words["retired"]
    for path, text, stamp in _copies(folder, "*/SKILL.md" if skills else "*.md", origin):
        if path not in agents:
            retired = replace(stamp, entity_type=None, subject=None, retired=True)
            changes.append((Installed(path, "retired"), notes_alone(text, retired, notice)))
    if agents:
        served, config = with_our_server(home, project / ".mcp.json")
        changes.append((Installed(project / ".mcp.json", served), None if served == "not ours" else config))
    if not dry_run:
        for installed, _ in changes:
            if installed.outcome in ("updated", "retired") and installed.path.suffix == ".md":
                _save_if_edited(home, installed.path)
        _apply(changes, folder)
    return [installed for installed, _ in changes]


def _save_if_edited(home: Home, path: Path) -> None:
    if edited_elsewhere(read_text(path) or ""):
        logging.getLogger("mega_brain_dagster").warning(saved_warning(home, path, save_aside(home, path)))


def _apply(changes: list[tuple[Installed, str | None]], folder: Path) -> None:
    for installed, content in changes:
        path = installed.path
        if content is not None and installed.outcome != "unchanged":
            write_file(path.resolve(), content)
        elif installed.outcome == "retired":
            path.unlink()
            if path.parent != folder and not any(path.parent.iterdir()):
                path.parent.rmdir()


def _name(agent: Document) -> str:
    """A project keeps all its agents in one folder, so an expert's and a topic's say what they are."""
    if agent.entity_type == "role":
        return agent.path.stem
    keys, _ = take_apart(read_text(agent.path) or "")
    named = _NAME.search(keys)
    return named[1] if named else slugify(f"{agent.path.parent.name.removesuffix('s')} {agent.path.stem}")


def _copies(folder: Path, pattern: str, origin: str) -> Iterator[tuple[Path, str, Stamp]]:
    for path in sorted(folder.glob(pattern)):
        text = "" if path.is_symlink() else read_text(path) or ""
        if (stamp := read_stamp(text, path)) and stamp.origin == origin and not stamp.retired:
            yield path, text, stamp


def _copy(agent: Document, origin: str, footer: str, *, skill: bool) -> Draft:
    """The agent file as it stands, hand edits included, without the links that lead nowhere from a project."""
    keys, body = take_apart(read_text(agent.path) or "")
    try:
        front: Front = yaml.safe_load(keys)
        description = str(front["description"])
    except (yaml.YAMLError, TypeError, KeyError, ValueError):
        raise MegaBrainError(
            f"The front matter of {agent.path} is not valid, or has no description. Mend it, then try again."
        ) from None
    if skill:
        front = {"name": _name(agent), "description": description[:_LONGEST_SKILL_DESCRIPTION]}
    stamp = Stamp(agent.policy_version, agent.layer, agent.entity_type, agent.subject, origin=origin)
    body = _LOCAL_LINK.sub(r"\1", body)
    return Draft(stamp, front, f"{body}\n\n{footer}")


SERVER = "mega-brain"
Outcome = Literal["installed", "updated", "unchanged", "not ours"]


def with_our_server(home: Home, path: Path) -> tuple[Outcome, str]:
    """The file's new content, in which all else stays. An entry that serves another home is not ours to change."""
    try:
        text = decode(path.read_bytes()) if path.exists() else ""
        config = json.loads(text) if text.strip() else {}
        servers = config.setdefault("mcpServers", {})
        entry = dict(servers.get(SERVER, {}))
        arguments, named = list(entry.get("args", ())), dict(entry.get("env", {})).get("MEGA_BRAIN_HOME")
    except (ValueError, AttributeError, TypeError) as error:
        cause = error if isinstance(error, ValueError) else "mcpServers must map each name to an object"
        raise MegaBrainError(
            f"{path} cannot be read ({cause}). Nothing was installed. Mend it, and try again."
        ) from None
    named = arguments[arguments.index("--home") + 1] if "--home" in arguments[:-1] else named
    served = path.parent / Path(str(named)).expanduser() if named else home.root
    if served.is_dir() and served.resolve() != home.root.resolve():
        return "not ours", text
    # The interpreter itself, since a client's PATH seldom has the environment in which we are installed.
    ours = entry | {"command": sys.executable, "args": ["-m", "mega_brain_dagster", "mcp", "--home", str(home.root)]}
    if ours == entry:
        return "unchanged", text
    servers[SERVER] = ours
    return "updated" if entry else "installed", json.dumps(config, indent=2, ensure_ascii=False) + "\n"
