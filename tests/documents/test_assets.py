from base64 import b64decode
from xml.etree import ElementTree

from tests.support import add_note, cli, materialize


def test_the_assets_write_what_is_due_and_the_check_can_fail(brain):
    (brain.agents / "sdr.md").unlink()
    add_note(brain.agents / "closer.md", "> Our closer earns a 12% commission.\n>\n> — Marta · `SAMPLE-01:10`")
    result = materialize(["agent_files", "dossiers", "report"])
    agents, dossiers, report = (
        result.asset_materializations_for_node(name)[0].metadata for name in ("agent_files", "dossiers", "report")
    )
    assert (agents["written"].value, agents["retired"].value, dossiers["written"].value) == (1, 0, 0)
    assert agents["preview"].value.startswith("# SDR\n")
    assert agents["read"].value.startswith("[SDR](http://127.0.0.1:3030/roles/SDR?view=agent)")
    assert dossiers["reader"].value == "http://127.0.0.1:3030/topics"
    chart = ElementTree.fromstring(b64decode(report["roles"].value.partition("base64,")[2].rstrip(")")))
    assert "Closer" in list(chart.itertext())
    assert brain.report.is_file()
    checks = {
        c.asset_key.path[0]: c.passed for c in result.get_asset_check_evaluations() if c.check_name == "quotes_verbatim"
    }
    assert checks == {"agent_files": False, "dossiers": True}


def test_a_run_warns_of_an_edit_that_it_saves_aside(brain):
    closer = brain.agents / "closer.md"
    closer.write_text(closer.read_text("utf-8").replace("10% commission", "12% commission"), "utf-8")
    warned = cli("run").stderr
    (copy,) = (brain.logs / "edits").glob("*.md")
    assert "Warning: agents/closer.md was edited" in warned and brain.relative(copy) in warned
    assert "12% commission" in copy.read_text("utf-8") and "12% commission" not in closer.read_text("utf-8")
