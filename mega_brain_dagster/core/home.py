"""The home folder and the place of everything in it."""

import os
from dataclasses import dataclass
from pathlib import Path

HOME_VARIABLE = "MEGA_BRAIN_HOME"
DNA_FILE = "DNA-CONFIG.yaml"


@dataclass(frozen=True, slots=True)
class Home:
    """The folder that holds a user's inbox, config and outputs. It only knows paths: making one touches no file."""

    root: Path

    @classmethod
    def locate(cls, given: str | Path | None = None) -> "Home":
        """Find the home: the given folder, else `MEGA_BRAIN_HOME`, else `./data`."""
        return cls(Path(given or os.environ.get(HOME_VARIABLE) or "data").expanduser().resolve())

    def create(self) -> None:
        """Make the folders. Only a new home gets an inbox: an empty one would hide that the real one is missing."""
        for folder in (*([self.inbox] if self.is_new else []), self.config, self.tasks, self.logs, self.evidence):
            folder.mkdir(parents=True, exist_ok=True)

    @property
    def is_new(self) -> bool:
        """Tell whether nothing was ever built here."""
        return not any(map(Path.exists, (self.registry, self.evidence / "manifest.json", self.agents, self.dossiers)))

    def relative(self, path: Path) -> str:
        """Return a path as it is stored and shown: relative to the home, so that the home can be moved."""
        depth = len(root := self.root.parts)
        if path.parts[:depth] == root:  # Many times quicker than `relative_to`, and asked for each document.
            return "/".join(path.parts[depth:]) or "."
        return str(path)

    @property
    def inbox(self) -> Path:
        return self.root / "inbox"

    @property
    def config(self) -> Path:
        return self.root / "config"

    @property
    def tasks(self) -> Path:
        return self.root / "tasks"

    @property
    def memory(self) -> Path:
        return self.root / "memory"

    @property
    def insights(self) -> Path:
        return self.root / "insights"

    @property
    def transcripts(self) -> Path:
        return self.root / "transcripts"

    @property
    def journal(self) -> Path:
        return self.root / "journal.jsonl"

    @property
    def logs(self) -> Path:
        return self.root / "logs"

    @property
    def evidence(self) -> Path:
        """Return the folder of all derived data that users do not read: segments, tables and indexes."""
        return self.root / "evidence"

    @property
    def registry(self) -> Path:
        return self.root / "registry.duckdb"

    @property
    def agents(self) -> Path:
        return self.root / "agents"

    @property
    def dossiers(self) -> Path:
        return self.root / "dossiers"

    @property
    def report(self) -> Path:
        return self.root / "report.html"

    @property
    def decisions_log(self) -> Path:
        return self.root / "DECISIONS-LOG.md"
