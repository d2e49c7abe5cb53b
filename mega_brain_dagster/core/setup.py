"""The files of a new home: starter config, `.gitignore`, the sample, and Dagster's settings."""

from pathlib import Path

from mega_brain_dagster.core.config import DEFAULTS
from mega_brain_dagster.core.files import write_file
from mega_brain_dagster.core.home import Home

SAMPLE = DEFAULTS / "sample"
SAMPLE_INSIGHTS = DEFAULTS / "sample-insights"
_STARTERS = ("trigger_config.yaml", "layers.yaml", "settings.yaml")
_HOW = "# These are the defaults. To change one, take the # off its line and off the lines of the keys above it.\n\n"
_GITIGNORE = """\
# Private (L3): these hold or name everything in the inbox.
/inbox/**/*[Pp][Rr][Ii][Vv][Aa][Tt][Ee]*
/inbox/**/*[Pp][Rr][Ii][Vv][Aa][Dd][OoAa]*
/inbox/**/*[Cc][Oo][Nn][Ff][Ii][Dd][Ee][Nn][TtCc][Ii][Aa][LlIi]*
/inbox/**/*[Ss][Ii][Gg][Ii][Ll][Oo][Ss][OoAa]*
/memory/
/transcripts/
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
    """Create what a home lacks, and return those paths. No file is overwritten; a `.gitignore` gains our lines."""
    # Commented out, so that a later release's defaults still reach this home.
    files = {home.config / name: _HOW + _commented((DEFAULTS / name).read_text("utf-8")) for name in _STARTERS}
    if sample:
        files |= {home.inbox / "sample" / path.name: path.read_text("utf-8") for path in sorted(SAMPLE.iterdir())}
        for path in sorted(SAMPLE_INSIGHTS.rglob("*.json")):
            files[home.insights / path.relative_to(SAMPLE_INSIGHTS)] = path.read_text("utf-8")
    missing = [path for path in (*([home.inbox] if home.is_new else []), *files) if not path.exists()]
    ignores = _missing_ignores(home.root / ".gitignore")
    if not dry_run:
        prepare_history(home)
        for path in files.keys() & missing:
            write_file(path, files[path])
        if ignores:
            with (home.root / ".gitignore").open("ab") as file:
                file.write(ignores)
    return [*missing, *([home.root / ".gitignore"] if ignores else [])]


def _missing_ignores(path: Path) -> bytes:
    """Return the lines to append to a home's `.gitignore`, which may be a project's own, so that it has all of ours."""
    present = path.read_bytes() if path.exists() else b""
    lacking = [line for line in _GITIGNORE.encode().splitlines() if line not in present.splitlines()]
    if all(line.startswith(b"#") for line in lacking):
        return b""
    end = b"\r\n" if b"\r\n" in present else b"\n"
    return end.join([*([b""] if present else []), *lacking, b""])


def prepare_history(home: Home) -> Path:
    """Create the home, and return its folder for Dagster, whose settings turn telemetry off."""
    home.create()
    folder = home.logs / "dagster"
    if not (folder / "dagster.yaml").exists():
        write_file(folder / "dagster.yaml", (DEFAULTS / "dagster.yaml").read_bytes())
    return folder


def _commented(text: str) -> str:
    """Return a config file with each setting commented out."""
    kept = ("#", "version:")
    return "".join(line if line.isspace() or line.startswith(kept) else f"#{line}" for line in text.splitlines(True))
