"""Agent files copied into a project, as Claude Code subagents or as Agent Skills."""

import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import yaml

from mega_brain_dagster.documents.front_matter import Front
from mega_brain_dagster.documents.hand_edits import Draft, hand_edits_alone, take_apart, with_hand_edits
from mega_brain_dagster.documents.inventory import Document, Stamp, live_documents, read_stamp, read_text
from mega_brain_dagster.documents.markdown import code
from mega_brain_dagster.documents.templating import words_of
from mega_brain_dagster.foundation.errors import MegaBrainError, UsageError
from mega_brain_dagster.foundation.files import write_file
from mega_brain_dagster.foundation.home import Home
from mega_brain_dagster.foundation.settings import load_settings
from mega_brain_dagster.foundation.text import digest

_LONGEST_SKILL_DESCRIPTION = 1024
_LOCAL_LINK = re.compile(r"(?<!\\)\[((?:\\.|[^\[\]\\])+)\]\((?:\.\./dossiers/\w+/)?[a-z0-9-]+\.md\)")


@dataclass(frozen=True, slots=True)
class Installed:
    path: Path
    outcome: Literal["installed", "updated", "unchanged", "retired", "not ours"]


def install_agents(
    home: Home, project: Path, *, only: set[str] | None = None, skills: bool = False, dry_run: bool = False
) -> list[Installed]:
    """Copy the agent files, or those of the roles in `only`, and retire earlier copies whose role has none any more.

    A file that this home did not install is never touched, and hand edits in a copy are kept.
    """
    if not project.is_dir():
        raise UsageError(f"{project} is not a folder. Give the root of a project.")
    folder = project / ".claude" / ("skills" if skills else "agents")
    words = words_of(load_settings(home).documents.language)
    origin = digest(str(home.root))[:8]
    agents = {folder / (f"{a.path.stem}/SKILL.md" if skills else a.path.name): a for a in live_documents(home, "agent")}
    if missing := sorted((only or set()) - {agent.subject for agent in agents.values()}):
        raise MegaBrainError(f"{missing[0]} has no agent file. `mega-brain why {shlex.quote(missing[0])}` says why.")
    footer = words["installed_from"].format(option=code(f"--home {shlex.quote(str(home.root))}"))
    changes: list[tuple[Installed, str | None]] = []
    for path, agent in agents.items():
        if only and agent.subject not in only:
            continue
        existing = read_text(path) if path.exists() else ""
        stamp = read_stamp(existing or "", path)
        if path.is_symlink() or (path.exists() and not (stamp and stamp.origin == origin)):
            changes.append((Installed(path, "not ours"), None))
            continue
        content = with_hand_edits(_copy(agent, origin, footer, skill=skills), existing or "")
        outcome: Literal["unchanged", "updated"] = "unchanged" if content == existing else "updated"
        changes.append((Installed(path, outcome if stamp else "installed"), content))
    notice = words["retired"].format(reason=words["no_agent_file"])
    for path, text, stamp in _copies(folder, "*/SKILL.md" if skills else "*.md", origin):
        if path not in agents:
            retired = replace(stamp, entity_type=None, subject=None, retired=True)
            changes.append((Installed(path, "retired"), hand_edits_alone(text, retired, notice)))
    if not dry_run:
        _apply(changes, folder)
    return [installed for installed, _ in changes]


def _apply(changes: list[tuple[Installed, str | None]], folder: Path) -> None:
    for installed, content in changes:
        path = installed.path
        if content is not None and installed.outcome != "unchanged":
            write_file(path, content)
        elif installed.outcome == "retired":
            path.unlink()
            if path.parent != folder and not any(path.parent.iterdir()):
                path.parent.rmdir()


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
        front = {"name": agent.path.stem, "description": description[:_LONGEST_SKILL_DESCRIPTION]}
    stamp = Stamp(agent.policy_version, agent.layer, agent.entity_type, agent.subject, origin=origin)
    body = _LOCAL_LINK.sub(r"\1", body)
    return Draft(stamp, front, f"{body}\n\n{footer}")
