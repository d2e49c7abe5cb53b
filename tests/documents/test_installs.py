import asyncio
import json
import shutil

import pytest
import yaml
from mcp import Client, StdioServerParameters

from mega_brain_dagster.core.errors import MegaBrainError
from mega_brain_dagster.documents.installs import install_agents
from mega_brain_dagster.documents.markdown import read_quotes
from mega_brain_dagster.documents.notes import take_apart
from tests.documents.podcast import GUEST
from tests.support import add_note, cli_json, configure


@pytest.fixture
def project(tmp_path):
    (tmp_path / "project").mkdir()
    return tmp_path / "project"


def outcomes(home, project, **options):
    results = install_agents(home, project, **options)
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
    assert outcomes(brain, project) == dict.fromkeys(["agents/closer.md", "agents/sdr.md", ".mcp.json"], "not ours")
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


@pytest.mark.parametrize("text", ['{"mcpServers": {', '{"mcpServers": []}', "[]"])
def test_a_faulty_mcp_json_is_named_and_nothing_is_installed(podcast, project, text):
    (project / ".mcp.json").write_text(text)
    with pytest.raises(MegaBrainError, match=r"\.mcp\.json cannot be read"):
        install_agents(podcast, project)
    assert [path.read_text() for path in project.iterdir()] == [text]


def test_each_tool_of_an_installed_agent_answers_from_the_installed_server(podcast, home, project):
    shutil.copytree(podcast.root, home.root)
    configure(home, "settings.yaml", "recall: {reranker: 'off'}\n")
    install_agents(home, project, only={("person", GUEST)})
    text = (project / ".claude/agents/expert-ingrid-vasko.md").read_text("utf-8")
    [(server, entry)] = json.loads((project / ".mcp.json").read_text("utf-8"))["mcpServers"].items()
    named = yaml.safe_load(take_apart(text)[0])["tools"].split(", ")
    tools = [tool.removeprefix(f"mcp__{server}__") for tool in named if tool.startswith("mcp__")]
    quote = next(read_quotes(text))
    arguments = {
        "ask": {"question": "How many pricing tiers should a company have?", "speaker": GUEST},
        "brief": {"topic": "pricing", "speaker": GUEST},
        "recall": {"query": "discount", "speaker": GUEST},
        "entity": {"name": GUEST},
        "show": {"citation": quote.citation},
    }

    async def call_each():
        async with Client(StdioServerParameters(**entry, cwd=project, env={"HF_HUB_OFFLINE": "1"})) as client:
            return {tool: (await client.call_tool(tool, arguments[tool])).structured_content for tool in tools}

    got = asyncio.run(asyncio.wait_for(call_each(), 240))
    for found in (got["ask"]["quotes"], got["brief"]["quotes"], got["recall"]["results"], got["entity"]["quotes"]):
        assert {each["speaker"] for each in found} == {GUEST}
    assert quote.text in got["show"]["quote"]["text"]
