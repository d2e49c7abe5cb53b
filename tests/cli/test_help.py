import re
import subprocess
import sys

from typer.main import get_command
from typer.testing import CliRunner

from mega_brain_dagster.cli import build_app


def test_the_help_is_short_and_names_every_command():
    app = build_app()
    commands, shown = get_command(app).commands, CliRunner().invoke(app, ["--help"]).output
    panels, _, others = shown.partition("More commands")
    described = re.findall(r"^│ ([a-z]+)  ", panels, re.M)
    named = [name for line in re.findall(r"^ *[A-Z][\w ]+: (.+)", others, re.M) for name in line.strip().split(", ")]
    assert described[:5] == ["init", "run", "status", "read", "ui"] and len(described) <= 18
    assert sorted(described + named) == sorted(commands)
    assert len(others.strip().splitlines()) <= 8


def test_no_command_is_registered_twice():
    def callbacks(group):
        for command in getattr(group, "commands", {}).values():
            yield from [command.callback.__wrapped__] if command.callback else []
            yield from callbacks(command)

    found = list(callbacks(get_command(build_app())))
    assert len(found) == len(set(found)) > 60


def test_no_help_shows_the_type_of_a_flag():
    app = build_app()
    for words in ([], ["run"], ["feedback"], ["review", "accept"], ["themes", "suggest"]):
        result = CliRunner().invoke(app, [*words, "-h"])
        assert result.exit_code == 0 and "--help" in result.output and "<bool>" not in result.output


def test_the_help_loads_no_heavy_library():
    code = "import sys; from mega_brain_dagster.cli import build_app; build_app(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"dagster", "duckdb", "numpy", "pydantic", "tantivy"}.intersection(loaded)
