"""Our server in a project's `.mcp.json`, through which installed agents look things up."""

import json
import sys
from pathlib import Path
from typing import Literal

from mega_brain_dagster.core.decoding import decode
from mega_brain_dagster.core.errors import MegaBrainError
from mega_brain_dagster.core.home import Home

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
