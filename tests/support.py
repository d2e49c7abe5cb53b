"""What many tests share: filling an inbox, building it, and reading the result."""

import json
import multiprocessing
import os
import re
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

from mega_brain_dagster.documents.notes import NOTES_END
from mega_brain_dagster.insights.tasks import open_tasks, submit_reply
from mega_brain_dagster.pipeline import refresh
from mega_brain_dagster.registry.database import open_registry, registry_tables

FORKS = multiprocessing.get_context("forkserver")
FORKS.set_forkserver_preload(["tests.warm"])

# Invented. Together, and not alone, these two establish CLOSER.
CLOSER_FILES = {
    "one.txt": "Hire a closer once you have ten demos a week.\n\nOur closer handles the final call with the buyer.\n\n"
    "We hired a closer before we had any leads, and that was our biggest mistake.\n",
    "two.txt": "Our closer is responsible for the price negotiation.\n\nOur closer earns a 10% commission on each deal."
    "\n\nOur closer reports to the sales manager.\n",
}
# The same statements as full passages, each clearly worth quoting. These two earn agents/closer.md.
CLOSER_PASSAGES = {
    "one.txt": "Hire a closer once you have ten demos a week. Look for someone who has sold at your price before, and "
    "test that skill in the interview, because a good track record matters more than charm.\n\n"
    "Our closer handles the final call with the buyer. The job is to understand each objection, answer it honestly, "
    "and own the deal until the contract is signed.\n\n"
    "We hired a closer before we had any leads, and that was our biggest mistake. Nobody can do that job with an empty "
    "calendar, so you should build the demand first and hire afterwards.\n",
    "two.txt": "Our closer is responsible for the price negotiation. The job is to protect the margin, so they need to "
    "know what the customer values and when to walk away.\n\n"
    "Our closer earns a 10% commission on each deal. The base salary should be about half of their pay, because you "
    "want them to be rewarded for the revenue that they bring in.\n\n"
    "Our closer reports to the sales manager. They should review two recorded calls together every week, because "
    "regular coaching is what makes people good at this job.\n",
}
# Invented. A second role with an agent file.
COPYWRITER_PASSAGES = {
    "three.txt": "Our copywriter is responsible for the launch emails. The job is to understand what the customer "
    "wants, and to own each message until it is sent.\n\n"
    "Hire a copywriter once you send two emails a week. You should ask for a sample, because a short test tells you "
    "more about the skill than any interview.\n\nOur copywriter reports to the marketing manager.\n",
    "four.txt": "Our copywriter is responsible for the headline of each landing page. The job is to make sure that "
    "every page is measured, because you need to know which words sell.\n\n"
    "Our copywriter owns the weekly newsletter. They are responsible for keeping it current, so they need to "
    "understand the product and work closely with the team.\n\nOur copywriter earns a base salary of $50,000.\n",
}


def put(home, files):
    """Write files to the inbox, from paths to text or bytes."""
    for name, content in files.items():
        path = home.inbox / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())


def add_note(path, text):
    """Write at the end of a document's notes block."""
    before, end, after = path.read_text("utf-8").rpartition(NOTES_END)
    assert end
    path.write_text(f"{before}{text.strip()}\n\n{end}{after}", "utf-8")


def configure(home, name, text):
    home.config.mkdir(parents=True, exist_ok=True)
    (home.config / name).write_text(text, "utf-8")


def build(home, files=None):
    """Publish the registry without Dagster. Returns the paths that were extracted."""
    put(home, files or {})
    return refresh(home, ["entity_registry"]).parsed


def distil(home, *insights, private=True):
    """Reply to each open task with these insights, of which it keeps its own, and publish the registry."""
    for task in list(open_tasks(home, private=private)):
        if not submit_reply(home, task, json.dumps({"insights": insights}), model="scripted").finished:
            submit_reply(home, task, "[]", model="scripted")
    build(home)


def echo(task, **more):
    """A reply with an insight on each chunk of a task. Each claim has words of its quote, and the source's title."""
    title, texts = task.about.splitlines()[0], [chunk.turn.text for chunk in task.chunks]
    insights = [
        {"kind": "principle", "claim": f"It is told that {text[:200].rpartition(' ')[0]} ({title})", "quotes": [text]}
        for text in texts
    ]
    return json.dumps({"insights": [insight | more for insight in insights]})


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


def undated(report):
    """A report without the day on which it was made, so that two builds compare equal across midnight."""
    return re.sub(rb'(<time class="made">)[\d-]{10}', rb"\1", report)


def snapshot(home):
    """Every row of every table."""
    with open_registry(home, private=True) as registry:
        return {table: registry.rows(f"FROM {table}") for table in registry_tables()}


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def cli(*arguments, expect=0, stdin=None):
    """Run the real command in a process of its own."""
    arguments = list(map(str, arguments))
    if _start_up_variables() == _AT_START:
        result = _forked(arguments, stdin or "")
    else:
        command = [sys.executable, "-m", "mega_brain_dagster", *arguments]
        result = subprocess.run(command, capture_output=True, text=True, input=stdin or "", timeout=300, check=False)
    assert result.returncode == expect, result.stdout + result.stderr
    assert "Traceback" not in result.stderr
    return result


def _start_up_variables():
    """Python reads these only as it starts, so a test that changes one needs a new interpreter."""
    return {name: value for name, value in os.environ.items() if name.startswith(("PYTHON", "LC_", "LANG"))}


_AT_START = _start_up_variables()


def _forked(arguments, stdin):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "in").write_text(stdin)
        process = FORKS.Process(target=run_commands, args=(folder, dict(os.environ), [arguments]))
        process.start()
        process.join(300)
        process.kill()
        printed = [Path(folder, name).read_text() for name in ("out", "err")]
    return subprocess.CompletedProcess(arguments, process.exitcode, *printed)


def run_commands(folder, environment, commands, prepare=None):
    """The body of a forked process. Its standard streams are the files `in`, `out` and `err` of the folder."""
    from mega_brain_dagster.cli import main

    os.setsid()
    for number, name in enumerate(("in", "out", "err")):
        os.dup2(os.open(Path(folder, name), os.O_RDWR | os.O_CREAT), number)
    sys.stdin = os.fdopen(0, closefd=False)
    sys.stdout.reconfigure(line_buffering=True)
    os.environ.clear()
    os.environ.update(environment)
    if prepare:
        prepare()
    for arguments in commands:
        sys.argv = ["mega-brain", *arguments]
        try:
            main()
        except SystemExit as end:
            if end.code:
                raise


def cli_json(*arguments, **options):
    return json.loads(cli(*arguments, "--json", **options).stdout)


def call_tool(tool, *, fails=False, **arguments):
    """Call the MCP server through a real client, in this process. Returns its structured result, or else its text."""
    import asyncio

    from mcp import Client

    from mega_brain_dagster.mcp_server import build_server

    async def call():
        async with Client(build_server()) as client:
            return await client.call_tool(tool, arguments)

    result = asyncio.run(call())
    assert result.is_error == fails, result.content
    return result.structured_content or result.content[0].text
