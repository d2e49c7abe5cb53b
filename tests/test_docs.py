"""The manual is complete, its examples run and print what it shows, and its links lead somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from typer.main import get_command
from typer.testing import CliRunner

import mega_brain_dagster
from mega_brain_dagster.cli import build_app
from mega_brain_dagster.core.home import HOME_VARIABLE
from mega_brain_dagster.registry.database import registry_tables

ROOT = Path(__file__).resolve().parents[1]
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(DOCS.glob("*.md"))]
SERVERS = {"ui", "read", "mcp"}
# A block under a line such as "`tasks/count.py`:" is a file of the home. A task is written there for later examples to
# use, and a dossier is compared with the real one.
BLOCK = re.compile(
    r"^(?:[^\n]*`(?P<file>(?:tasks|dossiers)/[^`]+)`:\n\n)?(?P<fence>```+)(?P<language>\w*)\n(?P<body>.*?)^(?P=fence)$",
    re.M | re.S,
)
LINK = re.compile(r"\]\((?!\w+:)([^)#\s]*)(?:#([^)\s]*))?\)")


def read(page):
    return page.read_text("utf-8")


def prose(page):
    return BLOCK.sub("", read(page))


def examples(page):
    return [
        block for block in BLOCK.finditer(read(page)) if block["file"] or block["language"] in ("console", "python")
    ]


def commands(group=None, above=""):
    """Each command that does something, by the words that call it."""
    for name, command in (group or get_command(build_app())).commands.items():
        if getattr(command, "invoke_without_command", True):
            yield above + name, command
        if hasattr(command, "commands"):
            yield from commands(command, f"{above}{name} ")


def invoke(*arguments):
    result = CliRunner().invoke(build_app(), arguments, catch_exceptions=False)
    assert result.exit_code == 0, f"mega-brain {shlex.join(arguments)}\n{result.output}"
    return result.stdout


def assert_shows(shown, real):
    """What the manual shows is the whole real text, but for how it is wrapped. A line "…" stands for any lines."""
    pieces = (r"\s+".join(map(re.escape, piece.split())) for piece in re.split(r"^…$", shown, flags=re.M))
    assert re.fullmatch(".*".join(pieces), real.strip(), re.S), f"The manual shows:\n{shown}\nThe real text is:\n{real}"


@pytest.fixture(scope="module")
def sample_home(tmp_path_factory):
    root = tmp_path_factory.mktemp("docs") / "home"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(HOME_VARIABLE, str(root))
        invoke("init", "--sample")
        invoke("run")
    return root


def test_every_command_is_documented_and_no_other():
    first_cells = re.findall(r"^\| (`[a-z].*?) \|", read(DOCS / "commands.md"), re.M)
    documented = {name.strip() for cell in first_cells for name in re.findall(r"`([a-z][a-z ]*)", cell)}
    assert documented == set(dict(commands()))


def test_every_command_has_help_an_example_and_the_common_options():
    for name, command in commands():
        options = {flag for parameter in command.params for flag in parameter.opts}
        assert command.help, name
        assert f"mega-brain {name}" in (command.epilog or ""), name
        assert "--home" in options, name
        assert name in SERVERS or options & {"--json", "--dry-run"}, name


def test_every_public_name_is_documented():
    text = read(DOCS / "python.md")
    assert [name for name in mega_brain_dagster.__all__ if not re.search(rf"`{name}[(`]", text)] == []


def test_every_table_and_column_is_documented_and_no_other():
    sections = (section.partition("\n") for section in read(DOCS / "registry.md").split("\n## ")[1:])
    documented = {name: re.findall(r"^\| `(\w+)` \| (.+?) \|", body, re.M) for name, _, body in sections}
    assert documented == {
        name: [(column.name, column.type) for column in table.columns] for name, table in registry_tables().items()
    }


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.name)
def test_examples_run(page, sample_home, home, tmp_path, monkeypatch):
    if "$ mega-brain init" not in read(page):
        shutil.copytree(sample_home, home.root)
    monkeypatch.chdir(tmp_path)
    namespace = {}
    for block in examples(page):
        if (block["file"] or "").startswith("dossiers/"):
            assert_shows(block["body"], read(home.root / block["file"]))
        elif block["file"]:
            home.tasks.mkdir(exist_ok=True)
            (home.root / block["file"]).write_text(block["body"], "utf-8")
        elif block["language"] == "python":
            exec(compile(block["body"], page.name, "exec"), namespace)
        else:
            for line, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block["body"], re.M):
                program, *arguments = shlex.split(line, comments=True)
                assert program == "mega-brain", f"Put `{line}` in an sh block, which is not run."
                assert arguments[0] not in SERVERS, f"Put `{line}` in an sh block, which is not run."
                printed = invoke(*arguments)
                if shown:
                    assert_shows(shown, printed.replace(str(home.root), "~/brain"))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    def anchors(target):
        headings = re.findall(r"^#+ (.*)", prose(target), re.M)
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

    links = [(page.parent / path if path else page, anchor) for path, anchor in LINK.findall(prose(page))]
    assert [link for link in links if not link[0].exists() or (link[1] and link[1] not in anchors(link[0]))] == []
