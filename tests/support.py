"""What many tests share: filling an inbox, building it, and reading the result."""

import json
import subprocess
import sys

from mega_brain_dagster.build.extraction import extract_evidence
from mega_brain_dagster.build.listing import list_inbox
from mega_brain_dagster.build.publishing import publish
from mega_brain_dagster.build.runs import writing
from mega_brain_dagster.store.registry import open_registry
from mega_brain_dagster.store.schema import registry_tables

# Invented. Together, and not alone, these two establish CLOSER.
CLOSER_FILES = {
    "one.txt": "Hire a closer once you have ten demos a week.\n\nOur closer handles the final call with the buyer.\n\n"
    "We hired a closer before we had any leads, and that was our biggest mistake.\n",
    "two.txt": "Our closer is responsible for the price negotiation.\n\nOur closer earns a 10% commission on each deal."
    "\n\nOur closer reports to the sales manager.\n",
}


def put(home, files):
    """Write files to the inbox, from paths to text or bytes."""
    for name, content in files.items():
        path = home.inbox / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())


def configure(home, name, text):
    home.config.mkdir(parents=True, exist_ok=True)
    (home.config / name).write_text(text, "utf-8")


def build(home, files=None):
    """Publish the registry without Dagster. Returns the paths that were extracted."""
    put(home, files or {})
    with writing(home):
        list_inbox(home)
        extracted = extract_evidence(home).extracted
        publish(home)
    return list(extracted)


def materialize(selection=None, **options):
    """Run the main job, or some of its assets, in this process."""
    import dagster as dg

    from mega_brain_dagster.definitions import defs

    keys = selection and [dg.AssetKey(name) for name in selection]
    quiet = {"loggers": {"console": {"config": {"log_level": "ERROR"}}}}
    return defs.resolve_job_def("refresh_brain").execute_in_process(quiet, asset_selection=keys, **options)


def query(home, sql, parameters=(), *, private=True):
    with open_registry(home, private=private) as registry:
        return registry.with_text().connection.execute(sql, parameters).fetchall()


def snapshot(home):
    """Every row of every table."""
    with open_registry(home) as registry:
        return {table: registry.rows(f"FROM {table}") for table in registry_tables()}


def cli(*arguments, expect=0, stdin=None):
    """Run the real command in a process of its own."""
    command = [sys.executable, "-m", "mega_brain_dagster", *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, text=True, input=stdin or "", timeout=300, check=False)
    assert result.returncode == expect, result.stdout + result.stderr
    assert "Traceback" not in result.stderr
    return result


def cli_json(*arguments, **options):
    return json.loads(cli(*arguments, "--json", **options).stdout)


def dagster_cli(*arguments):
    command = [sys.executable, "-m", "dagster", *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)
