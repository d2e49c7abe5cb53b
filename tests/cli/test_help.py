from typer.main import get_command
from typer.testing import CliRunner

from mega_brain_dagster.cli import build_app
from tests.support import CLOSER_FILES, build, cli, cli_json


def test_the_help_is_short_and_every_other_command_is_under_list_or_admin():
    commands = get_command(build_app()).commands
    shown = [name for name, command in commands.items() if not command.hidden]
    assert shown[:5] == ["init", "run", "status", "read", "ui"] and len(shown) <= 18
    grouped = commands["list"].commands | commands["admin"].commands
    assert grouped.keys() == commands.keys() - set(shown)
    assert not any(command.hidden for command in grouped.values())


def test_no_help_shows_the_type_of_a_flag():
    app = build_app()
    for words in ([], ["run"], ["admin"], ["admin", "feedback"], ["review", "accept"], ["list", "themes", "suggest"]):
        result = CliRunner().invoke(app, [*words, "-h"])
        assert result.exit_code == 0 and "--help" in result.output and "<bool>" not in result.output


def test_a_command_is_the_same_with_and_without_its_group(home):
    build(home, CLOSER_FILES)
    assert cli_json("list", "roles") == cli_json("roles") != []
    assert "Would decide" in cli("admin", "ignore", "closer", "--dry-run").stdout
