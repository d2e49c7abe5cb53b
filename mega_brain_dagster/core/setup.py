"""Making a home to start from."""

from pathlib import Path

from mega_brain_dagster.core.config import DEFAULTS
from mega_brain_dagster.core.files import write_file
from mega_brain_dagster.core.home import Home

SAMPLE = DEFAULTS / "sample"
_STARTERS = ("trigger_config.yaml", "layers.yaml", "settings.yaml")
_HOW = "# These are the defaults. To change one, take the # off its line and off the lines of the keys above it.\n\n"
_GITIGNORE = """\
# Private (L3): these hold or name everything in the inbox.
/inbox/**/private/
/inbox/**/privado/
/memory/
/logs/
/evidence/
/registry.duckdb
/journal.jsonl
/DECISIONS-LOG.md
/tasks/
.*.lock
.env
.env.*
!.env.example
"""


def set_up_home(home: Home, *, sample: bool, dry_run: bool) -> list[Path]:
    """Create what is missing, and return it. No file is overwritten."""
    # Commented out, so that a later release's defaults still reach this home.
    files = {home.config / name: _HOW + _commented((DEFAULTS / name).read_text("utf-8")) for name in _STARTERS}
    files[home.root / ".gitignore"] = _GITIGNORE
    if sample:
        files |= {home.inbox / "sample" / path.name: path.read_text("utf-8") for path in sorted(SAMPLE.iterdir())}
    missing = [path for path in (*([home.inbox] if home.is_new else []), *files) if not path.exists()]
    if not dry_run:
        prepare_history(home)
        for path in files.keys() & missing:
            write_file(path, files[path])
    return missing


def prepare_history(home: Home) -> Path:
    """Create the home, and return its folder for Dagster, whose settings turn telemetry off."""
    home.create()
    folder = home.logs / "dagster"
    if not (folder / "dagster.yaml").exists():
        write_file(folder / "dagster.yaml", (DEFAULTS / "dagster.yaml").read_bytes())
    return folder


def _commented(text: str) -> str:
    kept = ("#", "version:")
    return "".join(line if line.isspace() or line.startswith(kept) else f"#{line}" for line in text.splitlines(True))
