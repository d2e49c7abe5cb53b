import asyncio
import json
import os
import re
import shutil
import tomllib

import pytest
import yaml
from mcp import Client, StdioServerParameters

from mega_brain_dagster.core.errors import MegaBrainError
from mega_brain_dagster.documents.installs import install_agents, update_installs
from mega_brain_dagster.documents.markdown import read_quotes
from mega_brain_dagster.documents.notes import take_apart
from tests.documents.podcast import GUEST
from tests.privacy.running import printed
from tests.support import add_note, cli_json


@pytest.fixture
def project(tmp_path):
    (tmp_path / "project").mkdir()
    return tmp_path / "project"


def outcomes(home, project, **options):
    results = install_agents(home, project, **{"everything": "only" not in options, **options})
    return {result.path.relative_to(project).as_posix().removeprefix(".claude/"): result.outcome for result in results}


def test_the_command_installs_one_role_as_a_subagent(brain, project):
    assert len(cli_json("agents", "install", project, "--role", "sdr")["files"]) == 1
    text = (project / ".claude/agents/sdr.md").read_text("utf-8")
    assert take_apart(text)[0] == take_apart((brain.agents / "sdr.md").read_text("utf-8"))[0]
    assert f"--home {brain.root}" in text
    assert ".md)" not in text.replace("hires.md)", "").replace("handbook.md)", "")


def test_a_skill_is_named_as_its_folder_and_has_only_known_keys(brain, project):
    assert outcomes(brain, project, skills=True)["skills/closer/SKILL.md"] == "installed"
    front = yaml.safe_load((project / ".claude/skills/closer/SKILL.md").read_text("utf-8").split("---\n")[1])
    assert front.keys() == {"name", "description", "metadata"}
    assert front["name"] == "closer"
    (brain.agents / "closer.md").unlink()
    assert outcomes(brain, project, skills=True)["skills/closer/SKILL.md"] == "retired"
    assert not (project / ".claude/skills/closer").exists()


def test_a_dry_run_writes_nothing(brain, project):
    assert set(outcomes(brain, project, dry_run=True).values()) == {"installed"}
    assert list(project.iterdir()) == []


def test_files_of_others_are_never_touched(brain, written_home, project):
    outcomes(written_home, project, only={("role", "CLOSER"), ("role", "COPYWRITER")})
    shutil.rmtree(brain.agents / "topics")
    (brain.agents / "copywriter.md").unlink()
    (project / ".claude/agents/sdr.md").write_text("My own.")
    before = {path: path.read_bytes() for path in [*project.rglob("*.md"), project / ".mcp.json"]}
    expected = dict.fromkeys(["agents/closer.md", "agents/sdr.md", ".mcp.json"], "not ours")
    assert outcomes(brain, project, only={("role", "CLOSER"), ("role", "SDR")}) == expected
    assert {path: path.read_bytes() for path in [*project.rglob("*.md"), project / ".mcp.json"]} == before


def test_edits_on_both_sides_survive_an_update(brain, project):
    outcomes(brain, project)
    copy, original = project / ".claude/agents/sdr.md", brain.agents / "sdr.md"
    add_note(copy, "In the project.")
    add_note(original, "In the home.")
    results = outcomes(brain, project)
    assert (results["agents/sdr.md"], results["agents/closer.md"]) == ("updated", "unchanged")
    assert "In the project." in copy.read_text("utf-8")
    assert "In the home." in copy.read_text("utf-8")
    original.unlink()
    outcomes(brain, project)
    assert "In the project." in copy.read_text("utf-8")
    assert "name: sdr" not in copy.read_text("utf-8")


def test_faults_are_named(brain, project):
    with pytest.raises(MegaBrainError, match="is not a folder"):
        install_agents(brain, project / "missing")
    with pytest.raises(MegaBrainError, match="Founder has no agent file"):
        install_agents(brain, project, only={("role", "FOUNDER")})


def test_roles_experts_and_topics_are_installed_under_their_own_names(podcast, project):
    chosen = ("--role", "closer", "--expert", "ingrid vasko", "--topic", "precificação")
    cli_json("agents", "install", project, *chosen, "--home", podcast.root)
    names = {
        path.stem: yaml.safe_load(take_apart(path.read_text("utf-8"))[0])["name"] for path in project.rglob("*.md")
    }
    assert names == {name: name for name in ("closer", "expert-ingrid-vasko", "topic-pricing")}


def test_the_other_entries_of_mcp_json_stay(podcast, project):
    own = {"note": "é", "mcpServers": {"other": {"command": "x"}, "mega-brain": {"command": "old", "env": {"A": "1"}}}}
    (project / ".mcp.json").write_text(json.dumps(own), "utf-8-sig")
    assert outcomes(podcast, project)[".mcp.json"] == "updated"
    config = json.loads((project / ".mcp.json").read_text("utf-8"))
    ours = config["mcpServers"].pop("mega-brain")
    assert config == {"note": "é", "mcpServers": {"other": {"command": "x"}}}
    assert (ours["env"], ours["args"][-2:]) == ({"A": "1"}, ["--home", str(podcast.root)])
    assert set(outcomes(podcast, project).values()) == {"unchanged"}


def test_a_client_file_that_others_cannot_read_stays_so(podcast, project):
    (project / ".mcp.json").touch(0o600)
    before = (project / ".mcp.json").stat().st_mode
    assert outcomes(podcast, project, only={("role", "CLOSER")})[".mcp.json"] == "installed"
    assert (project / ".mcp.json").stat().st_mode == before


def test_an_entry_for_another_home_stays_however_it_names_that(podcast, project, tmp_path):
    own = json.dumps({"mcpServers": {"mega-brain": {"command": "mega-brain", "args": ["mcp", f"--home={tmp_path}"]}}})
    (project / ".mcp.json").write_text(own)
    assert outcomes(podcast, project, only={("role", "CLOSER")})[".mcp.json"] == "not ours"
    assert (project / ".mcp.json").read_text() == own


@pytest.mark.parametrize("text", ['{"mcpServers": {', '{"mcpServers": []}', "[]", '{"mcpServers": {"mega-brain": []}}'])
def test_a_faulty_mcp_json_is_named_and_nothing_is_installed(podcast, project, text):
    (project / ".mcp.json").write_text(text)
    with pytest.raises(MegaBrainError, match=r"\.mcp\.json cannot be read"):
        install_agents(podcast, project)
    assert [path.read_text() for path in project.iterdir()] == [text]


def copies(project):
    return {path.stem for path in (project / ".claude/agents").iterdir()} - {"mega-brain-researcher"}


def test_the_default_is_a_small_researcher_that_each_client_can_read_and_start(podcast, project):
    (project / ".codex").mkdir()
    own = '# Mine.\nmodel = "x"\n\n[mcp_servers.other]\ncommand = "y"  # Too.\n\n[tui]\nwide = true\n'
    (project / ".codex/config.toml").write_text(own)
    install_agents(podcast, project)
    files = {
        path.relative_to(project).as_posix(): path.read_text("utf-8") for path in project.rglob("*.*") if path.is_file()
    }
    skill, subagent = files[".claude/skills/mega-brain/SKILL.md"], files[".claude/agents/mega-brain-researcher.md"]
    assert len(files) == 6 and sum(map(len, files.values())) < 20_000
    assert files[".agents/skills/mega-brain/SKILL.md"] == skill
    assert not any(list(read_quotes(text)) or GUEST in text for text in files.values())

    front, agent = (yaml.safe_load(text.split("---\n")[1]) for text in (skill, subagent))
    assert skill.startswith("---\n") and subagent.startswith("---\n")
    assert front.keys() == {"name", "description", "metadata"} and all(map(str.isascii, front["metadata"].values()))
    assert front["name"] == "mega-brain" and len(front["description"]) <= 1024 and skill.count("\n") < 500
    assert re.fullmatch("[a-z-]+", agent["name"]) and agent["skills"] == [front["name"]]
    assert set(own.splitlines()) <= set(files[".codex/config.toml"].splitlines())
    codex = tomllib.loads(files[".codex/config.toml"])
    entries = [json.loads(files[name])["mcpServers"]["mega-brain"] for name in (".mcp.json", ".cursor/mcp.json")]
    assert entries == [codex["mcp_servers"]["mega-brain"]] * 2 and codex["tui"] == {"wide": True}

    async def start():
        async with Client(StdioServerParameters(**entries[0], cwd=project, env=dict(os.environ))) as client:
            found = await client.call_tool("recall", {"query": "discount", "speaker": GUEST})
            return (await client.list_tools()).tools, found.content[0].text

    (project / "email.py").write_text("raise SystemExit")
    (project / "mcp").mkdir()
    (project / "mcp/__init__.py").write_text("raise SystemExit")
    tools, found = asyncio.run(asyncio.wait_for(start(), 240))
    assert f"# {GUEST}" in found
    reading = {f"mcp__mega-brain__{tool.name}" for tool in tools if tool.annotations.read_only_hint}
    assert set(agent["tools"].split(", ")) == reading | {"Read"}
    by_name = {tool.name: tool.input_schema["properties"] for tool in tools}
    assert all(argument in by_name[tool] for tool, argument in re.findall(r"`(\w+)\((\w+)=", skill))


def test_the_researcher_retires_the_copies_that_were_not_named_and_have_no_notes(brain, project):
    outcomes(brain, project, only={("role", "SDR")})
    assert "tokens of the client's context" in printed("agents", "install", project, "--all")
    assert copies(project) > {"sdr", "closer"}
    add_note(project / ".claude/agents/closer.md", "Mine.")
    add_note(project / ".claude/skills/mega-brain/SKILL.md", "Answer briefly.")
    update_installs(brain)
    install_agents(brain, project)
    assert copies(project) == {"sdr", "closer"}
    assert "name: closer" in (project / ".claude/agents/closer.md").read_text("utf-8")
    assert "Answer briefly." in (project / ".claude/skills/mega-brain/SKILL.md").read_text("utf-8")


@pytest.mark.parametrize(("options", "left"), [({}, set()), ({"only": {("role", "SDR")}}, {"sdr"})])
def test_copies_that_do_not_say_how_they_came_were_named_if_they_are_few(brain, project, options, left):
    outcomes(brain, project, **options)
    for path in (project / ".claude/agents").iterdir():
        path.write_text(re.sub(r" by=\w+", "", path.read_text("utf-8")), "utf-8")
    install_agents(brain, project)
    assert copies(project) == left


def test_an_amount_in_a_skill_is_not_taken_for_an_argument(brain, project):
    add_note(brain.agents / "copywriter.md", "We raised $5 million.")
    outcomes(brain, project, only={("role", "COPYWRITER")}, skills=True)
    text = (project / ".claude/skills/copywriter/SKILL.md").read_text("utf-8")
    assert r"We raised \$5 million." in text and not re.search(r"(?<!\\)\$\d", text)
