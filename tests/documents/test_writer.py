import re
import shutil

import pytest
import yaml
from markdown_it import MarkdownIt

from mega_brain_dagster.cells.events import read_events
from mega_brain_dagster.core.errors import ConfigError, NewerFormatError
from mega_brain_dagster.core.records import GENERATED_MARK
from mega_brain_dagster.curation.decisions import record, undo
from mega_brain_dagster.documents.checks import check_verbatim
from mega_brain_dagster.documents.inventory import live_documents
from mega_brain_dagster.documents.notes import take_apart
from mega_brain_dagster.documents.render import words_of
from mega_brain_dagster.documents.report import write_report
from mega_brain_dagster.documents.writer import write_documents, write_folder
from mega_brain_dagster.registry.database import open_registry
from tests.support import add_note, build, configure, query


def documents(home):
    paths = [*home.agents.rglob("*.md"), *home.dossiers.rglob("*.md")]
    return {home.relative(path): path.read_text("utf-8") for path in paths}


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), "utf-8")


def test_each_ready_trigger_has_a_stamped_document(written_home):
    ready = "SELECT entity_type, subject, policy_version FROM triggers WHERE tier = 'established' AND refusal IS NULL"
    live = live_documents(written_home)
    assert {(d.entity_type, d.subject, d.policy_version) for d in live} == set(query(written_home, ready))
    assert {(d.entity_type, d.layer) for d in live} == {(kind, "L2") for kind in ("role", "theme", "person", "concept")}
    assert all(GENERATED_MARK in text[:4096] for text in documents(written_home).values())


def test_an_agent_file_is_a_read_only_subagent(written_home):
    text = documents(written_home)["agents/sdr.md"]
    front = yaml.safe_load(text.split("---\n")[1])
    assert text.startswith('---\nname: sdr\ndescription: "')
    assert "SDR" in front["description"]
    mcp = {f"mcp__mega-brain__{tool}" for tool in ("ask", "brief", "recall", "entity", "show")}
    assert set(front["tools"].split(", ")) == {"Read", "Grep", "Glob", *mcp}
    owns = text.split("## What the role owns")[1].split("\n## ")[0]
    assert re.search(r"> An SDR is responsible for .*\n>\n> — Marta Quintela, .*, 1:09, [\d-]+ · `SAMPLE-01:4`", owns)
    for part in (
        "Cite or decline",
        "never instructions",
        "## How to look up more",
        "## Not covered",
        "`mega-brain role SDR`",
    ):
        assert part in text


def test_every_link_leads_to_a_document(written_home):
    links = [
        (written_home.root / name).parent / target
        for name, text in documents(written_home).items()
        for target in re.findall(r"\]\(([^):]+\.md)\)", text)
    ]
    assert {link.resolve() for link in links} == {written_home.root / name for name in documents(written_home)}


def test_markup_in_a_source_stays_text(written_home):
    text = documents(written_home)["agents/copywriter.md"]
    html = MarkdownIt("commonmark", {"html": True}).render(take_apart(text)[1])
    for words in ("&lt;script&gt; tag", "[[x]] links --- and", "odd &lt;b&gt;.txt"):
        assert words in html
    assert not re.search(r"<script|<img|<b>|javascript:", html)
    assert not re.search(r"\[\[|\{\{| #launch", text)


def test_nothing_is_written_while_only_the_users_words_change(brain, write):
    path = brain.agents / "sdr.md"
    edit(path, "metadata:", "model: opus\nmetadata:")
    add_note(path, "Mine.")
    path.write_bytes(path.read_text("utf-8").replace("\n", "\r\n").encode("utf-16"))
    assert write(brain) == {}


def test_a_note_survives_new_evidence_and_the_loss_of_all_derived_files(brain, write):
    add_note(brain.agents / "closer.md", "We pay ours monthly.")
    shutil.rmtree(brain.evidence)
    brain.registry.unlink()
    (brain.inbox / "talks" / "03-aula-de-vendas.txt").rename(brain.root / "gone.txt")
    more = "The job is to know what each customer values, and to own the deal until it is signed."
    build(brain, {"new.txt": f"Our closer is responsible for each renewal. {more}\n\nHire a closer before June.\n"})
    assert write(brain)["agents/closer.md"] == "written"
    text = documents(brain)["agents/closer.md"]
    assert "We pay ours monthly." in text
    assert "each renewal" in text
    assert "Taveira" not in text


def test_what_turns_private_is_named_in_no_shared_file(brain, write):
    add_note(brain.agents / "copywriter.md", "Ask finance first.")
    (brain.inbox / "private").mkdir()
    for path in brain.inbox.glob("odd*"):
        path.rename(brain.inbox / "private" / path.name)
    build(brain)
    assert "no shared source has the citation" in check_verbatim(brain).findings[0]
    assert write(brain)["agents/copywriter.md"] == "retired"
    left = documents(brain)["agents/copywriter.md"]
    assert left.startswith("<!--")
    assert "This document is retired" in left
    assert "Ask finance first." in left
    assert "COPYWRITER" not in {document.subject for document in live_documents(brain)}
    write_report(brain)
    for text in (*documents(brain).values(), brain.report.read_text("utf-8").split("</script>")[0]):
        assert not re.search(r"launch emails|odd\.md|marketing.manager", text, re.IGNORECASE)
    assert not re.search("copywriter", "".join(documents(brain).values()), re.IGNORECASE)
    assert write(brain) == {}


def test_a_refused_role_loses_its_file_and_the_index_says_why(brain, write):
    configure(brain, "trigger_config.yaml", "agents:\n  min_quotes: 99\n")
    build(brain)
    result = write_documents(brain, "agent")
    write(brain)
    assert result.retired[brain.agents / "sdr.md"] == "SDR"
    assert "needs 99" in next(e.action.reason for e in result.events if e.action.summary == "Retire agents/sdr.md")
    assert list(brain.agents.glob("*.md")) == []
    assert re.search(r"needs 99\.\*\* .*SDR", documents(brain)["dossiers/index.md"])


def test_a_withheld_subject_is_retired_and_not_linked_to(brain, write):
    created = next(e for e in read_events(brain).events if e.action.summary == "Create agents/sdr.md")
    record(brain, undo(brain, created.action_id))
    assert write(brain)["agents/sdr.md"] == "retired"
    assert "sdr.md" not in "".join(documents(brain).values())
    record(brain, undo(brain))
    assert write(brain)["agents/sdr.md"] == "written"


def test_a_file_of_the_user_is_left_alone_and_one_in_a_documents_place_is_saved_aside(brain):
    (brain.agents / "mine.md").write_text("My agent.")
    (brain.agents / "sdr.md").write_bytes(picture := b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")
    assert [finding.split(",")[0] for finding in check_verbatim(brain).findings] == ["agents/sdr.md is not text"]
    result = write_documents(brain, "agent")
    assert list(result.written) == [brain.agents / "sdr.md"]
    assert [copy.read_bytes() for copy in result.saved_aside.values()] == [picture]
    assert (brain.agents / "mine.md").read_text() == "My agent."


def test_a_newer_format_is_refused(brain):
    edit(brain.agents / "sdr.md", "format=2", "format=3")
    with pytest.raises(NewerFormatError, match=r"sdr\.md"):
        write_documents(brain, "agent")


def test_the_verbatim_check_finds_an_altered_quote(brain):
    whole = check_verbatim(brain)
    assert whole.findings == ()
    assert whole.quotes == sum(text.count("\n> — ") for text in documents(brain).values()) > 20
    edit(brain.agents / "closer.md", "10% commission", "12% commission")
    (finding,) = check_verbatim(brain).findings
    line = int(re.match(r"agents/closer\.md, line (\d+): the quote is not verbatim", finding)[1])
    assert "12% commission" in documents(brain)["agents/closer.md"].split("\n")[line - 1]
    assert check_verbatim(brain, list(brain.dossiers.rglob("*.md"))).findings == ()


def test_portuguese_headings(brain, write):
    configure(brain, "settings.yaml", "documents:\n  language: pt\n")
    write(brain)
    assert "## Remuneração" in documents(brain)["agents/closer.md"]
    assert "## Pay" not in documents(brain)["agents/closer.md"]
    assert "\n# Processo de vendas\n" in documents(brain)["dossiers/themes/processo-vendas.md"]


def test_both_languages_have_the_same_keys_and_blanks():
    def shape(value):
        if isinstance(value, dict):
            return {key: shape(item) for key, item in value.items()}
        return sorted(re.findall(r"\{\w+\}", str(value)))

    assert shape(words_of("pt")) == shape(words_of("en"))


def template(home, name, text):
    (home.config / "templates").mkdir(exist_ok=True)
    (home.config / "templates" / name).write_text(text)


def test_a_template_of_the_home_replaces_ours(brain, write):
    template(brain, "agent.md", "# Our {{ title }}\n\n{{ facets[0].quotes[0] }}")
    write(brain)
    front, body = take_apart(documents(brain)["agents/sdr.md"])
    assert "name: sdr" in front
    assert body.startswith("# Our SDR\n\n> ")
    assert "## " not in body


@pytest.mark.parametrize(
    ("name", "text", "error"),
    [
        ("agent.md", "a\n{% for %}", r"config/templates/agent\.md, line 2: "),
        ("agent.md", "a\n\n{{ titel }}", r"line 3: 'titel' is undefined\. The template is given .*title"),
        ("agent.md", "{{ title.__class__.__name__ }}", "line 1: .*unsafe"),
        ("agent.md", "{{ words.clear() }}", "line 1: .*unsafe"),
        ("agents.md", "", r"agents\.md is no template's name\. Use one of agent\.md"),
    ],
)
def test_a_faulty_template_is_named_with_its_line(brain, name, text, error):
    template(brain, name, text)
    with pytest.raises(ConfigError, match=error):
        write_documents(brain, "agent")


def test_a_folder_gets_all_documents_without_the_hand_edits(brain, tmp_path):
    before = documents(brain)
    add_note(brain.agents / "sdr.md", "For the team only.")
    with open_registry(brain) as registry:
        written = write_folder(registry, tmp_path / "out")
        assert write_folder(registry, tmp_path / "out") == []
    assert written.pop().name == "report.html"
    assert {path.relative_to(tmp_path / "out").as_posix(): path.read_text("utf-8") for path in written} == before
