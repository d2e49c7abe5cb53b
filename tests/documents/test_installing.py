import pytest
import yaml

from mega_brain_dagster.documents.installing import install_agents
from mega_brain_dagster.foundation.errors import MegaBrainError
from tests.support import cli_json


@pytest.fixture
def project(tmp_path):
    (tmp_path / "project").mkdir()
    return tmp_path / "project"


def outcomes(home, project, **options):
    results = install_agents(home, project, **options)
    return {result.path.relative_to(project / ".claude").as_posix(): result.outcome for result in results}


def test_the_command_installs_one_role_as_a_subagent(brain, project):
    assert len(cli_json("agents", "install", project, "--role", "sdr")["files"]) == 1
    text = (project / ".claude/agents/sdr.md").read_text("utf-8")
    assert text.split("---\n")[1] == (brain.agents / "sdr.md").read_text("utf-8").split("---\n")[1]
    assert f"--home {brain.root}" in text
    assert ".md)" not in text.replace("hires.md)", "").replace("handbook.md)", "")


def test_a_skill_is_named_as_its_folder_and_has_only_known_keys(brain, project):
    assert outcomes(brain, project, skills=True)["skills/closer/SKILL.md"] == "installed"
    front = yaml.safe_load((project / ".claude/skills/closer/SKILL.md").read_text("utf-8").split("---\n")[1])
    assert front.keys() == {"name", "description"}
    assert front["name"] == "closer"
    (brain.agents / "closer.md").unlink()
    assert outcomes(brain, project, skills=True)["skills/closer/SKILL.md"] == "retired"
    assert not (project / ".claude/skills/closer").exists()


def test_a_dry_run_writes_nothing(brain, project):
    assert set(outcomes(brain, project, dry_run=True).values()) == {"installed"}
    assert list(project.iterdir()) == []


def test_files_of_others_are_never_touched(brain, written_home, project):
    outcomes(written_home, project, only={"CLOSER", "COPYWRITER"})
    (brain.agents / "copywriter.md").unlink()
    (project / ".claude/agents/sdr.md").write_text("My own.")
    before = {path: path.read_bytes() for path in project.rglob("*.md")}
    assert outcomes(brain, project) == {"agents/closer.md": "not ours", "agents/sdr.md": "not ours"}
    assert {path: path.read_bytes() for path in project.rglob("*.md")} == before


def test_edits_on_both_sides_survive_an_update(brain, project):
    outcomes(brain, project)
    copy, original = project / ".claude/agents/sdr.md", brain.agents / "sdr.md"
    copy.write_text(copy.read_text("utf-8") + "\nIn the project.\n", "utf-8")
    original.write_text(original.read_text("utf-8") + "\nIn the home.\n", "utf-8")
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
    with pytest.raises(MegaBrainError, match="FOUNDER has no agent file"):
        install_agents(brain, project, only={"FOUNDER"})
