"""The files in which a project names its MCP servers for Claude Code, Cursor and Codex, and our entry in them."""

import json
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import tomlkit
from tomlkit.exceptions import TOMLKitError

from mega_brain_dagster.core.decoding import decode
from mega_brain_dagster.core.errors import MegaBrainError
from mega_brain_dagster.core.home import HOME_VARIABLE, Home

SERVER = "mega-brain"
CLAUDE_CODE = ".mcp.json"
SERVER_FILES = {CLAUDE_CODE: "mcpServers", ".cursor/mcp.json": "mcpServers", ".codex/config.toml": "mcp_servers"}
"""Each client's file in a project, with the key that holds its servers."""

Outcome = Literal["installed", "updated", "unchanged", "retired", "not ours"]


@dataclass(frozen=True, slots=True)
class ServerFile:
    """One client's list of servers."""

    path: Path
    key: str
    text: str
    entry: dict[str, Any]
    """Ours, or empty."""
    home: Path | None
    """The home that the entry serves."""

    @classmethod
    def read(cls, project: Path, name: str) -> "ServerFile":
        """Read one of `SERVER_FILES`, which may be missing. Raise if it is not a valid one."""
        path, key = project / name, SERVER_FILES[name]
        try:
            text = decode(path.read_bytes()) if path.exists() else ""
            entry = {**_parsed(path, text).get(key, {}).get(SERVER, {})}
            arguments, named = list(map(str, entry.get("args", ()))), dict(entry.get("env", {})).get(HOME_VARIABLE)
        except (ValueError, TOMLKitError, AttributeError, TypeError) as error:
            cause = (
                f"{key} must map each name to its settings" if isinstance(error, AttributeError | TypeError) else error
            )
            raise MegaBrainError(
                f"{path} cannot be read ({cause}). Nothing was installed. Mend it, and try again."
            ) from None
        named = arguments[arguments.index("--home") + 1] if "--home" in arguments[:-1] else named
        named = next((each.removeprefix("--home=") for each in arguments if each.startswith("--home=")), named)
        return cls(path, key, text, entry, project / Path(str(named)).expanduser() if named else None)

    def serving(self, home: Home) -> tuple[Outcome, str | None]:
        """Return the change that has the entry serve this home. One that serves another home is not ours to change."""
        if self.home and self.home.is_dir() and self.home.resolve() != home.root.resolve():
            return "not ours", None
        # The interpreter itself, since a client's PATH seldom has the environment in which we are installed.
        # Without -P, it would import the project's own email.py or mcp/ in place of the real ones.
        ours = {"command": sys.executable, "args": ["-P", "-m", "mega_brain_dagster", "mcp", "--home", str(home.root)]}
        if all(self.entry.get(name) == value for name, value in ours.items()):
            return "unchanged", None
        config = _parsed(self.path, self.text)
        if self.key not in config:
            config[self.key] = {SERVER: ours}
        elif SERVER not in config[self.key]:
            config[self.key][SERVER] = ours
        else:
            config[self.key][SERVER].update(ours)
        is_toml = self.path.suffix == ".toml"
        text = tomlkit.dumps(config) if is_toml else json.dumps(config, indent=2, ensure_ascii=False) + "\n"
        return "updated" if self.entry else "installed", text


def _parsed(path: Path, text: str) -> Any:
    """Parse a file so that it can be written again. TOML keeps its comments and layout."""
    return tomlkit.parse(text) if path.suffix == ".toml" else json.loads(text.strip() or "{}")
