"""The MCP tools are made for a model, and what they say of themselves is true."""

import asyncio
import re

import pytest
from mcp import Client

from mega_brain_dagster import mcp_server
from mega_brain_dagster.automation.gaps import find_gaps
from mega_brain_dagster.core.home import HOME_VARIABLE, Home
from mega_brain_dagster.memory.activity import Recalled, read_activity
from mega_brain_dagster.memory.store import load_memory
from mega_brain_dagster.pipeline import refresh
from mega_brain_dagster.registry.database import open_registry
from mega_brain_dagster.user_memory import remember
from tests.support import CLOSER_FILES, CLOSER_PASSAGES, COPYWRITER_PASSAGES, build, call_tool, configure, put


def call(tool, **arguments):
    return asyncio.run(mcp_server.build_server().call_tool(tool, arguments)).structured_content


def tools():
    return asyncio.run(mcp_server.build_server().list_tools())


def cited(reply):
    return re.findall(r"\[(\S+:[\d-]+)\]", reply)


# Invented. Ana says much more on pricing than the others do.
ADVICE = {
    "Ana Prado": [
        "Raise your pricing every year, because customers who get more value from the product expect to pay more.",
        "Our pricing page lists three plans, and the pricing of the middle one is where we earn most of our money.",
        "Test your pricing on new customers first, since a pricing change for old ones needs months of notice.",
    ],
    "Rui Matos": ["We regret that we touched our pricing, because the loyal buyers left and never came back to us."],
    "Mei Tanaka": ["A free trial taught us more than any survey did, and it told us what our pricing had to be."],
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("served"))
    asked = "Lia Costa: Thank you. What else have you learned in all these years of running the company?\n\n"
    talks = {
        f"talks/{name}.txt": "---\ndate: 2024-05-01\n---\n" + "".join(f"{asked}{name}: {text}\n\n" for text in said)
        for name, said in ADVICE.items()
    }
    put(home, CLOSER_PASSAGES | talks | {"private/plan.txt": "Our closer gets a hidden yacht.\n"})
    refresh(home)
    return home


@pytest.fixture
def library(built, monkeypatch):
    monkeypatch.setenv(HOME_VARIABLE, str(built.root))
    return built


def test_recall_takes_wordings_and_phrases_and_spreads_over_voices(library):
    both = call_tool("recall", query=["closer commission", "free trial"], k=4)
    assert both.startswith("Verdict: ") and "10% commission" in both and "A free trial" in both
    assert set(re.findall("# (.+?) ·", call_tool("recall", query='"loyal buyers" pricing'))) == {"Rui Matos"}
    assert "never mention “Zorblat”" in call_tool("recall", query="What is the pricing at Zorblat?")
    spread = call_tool("recall", query="pricing", k=3, spread=True, folder="talks")
    assert set(re.findall("# (.+?) ·", spread)) == set(ADVICE)


def test_a_handbook_is_one_voice(home):
    pages = {f"acme/page {number}.txt": text for number, text in enumerate(ADVICE["Ana Prado"])}
    build(home, pages | {"beta/page.txt": ADVICE["Rui Matos"][0]})
    assert sorted(re.findall(r"\((acme|beta)\)", call_tool("recall", query="pricing", k=2, spread=True))) == [
        "acme",
        "beta",
    ]


@pytest.mark.parametrize("budget", [100, 150, 300, 2000])
def test_recall_keeps_to_its_budget_and_gives_each_quote_once_and_verbatim(library, budget):
    reply = asyncio.run(mcp_server.build_server().call_tool("recall", {"query": "closer", "k": 9, "budget": budget}))
    [text] = [part.text for part in reply.content]
    assert reply.structured_content is None and len(text.encode()) <= 4 * budget
    quotes = re.findall(r"\[(\S+)\] (?:… )?(.+?)(?: …)?$", text, re.MULTILINE)
    assert quotes and all(text.count(said) == 1 for _, said in quotes)
    assert call("verify", text="\n\n".join(f"“{said}” [{citation}]" for citation, said in quotes))["findings"] == []


def test_an_outline_gives_ranges_that_show_reads_with_each_chunk_once(library):
    ranges = cited(call_tool("outline", source="Ana Prado"))
    shown = call_tool("show", citation=[*ranges, ranges[0].partition("-")[0], "nothing:1"])
    assert len(cited(shown)) == len(set(cited(shown))) == 6
    assert "Ana Prado: [" in shown and "No chunk is cited as 'nothing:1'" in shown


def test_the_lists_and_documents_are_fetched_by_tool_and_as_resources(library):
    async def read_all():
        async with Client(mcp_server.build_server()) as client:
            listed = (await client.list_resources()).resources
            return {one.name: (await client.read_resource(one.uri)).contents[0].text for one in listed}

    texts = asyncio.run(read_all())
    assert "talks/Rui Matos.txt" in texts["sources"] and "Mei Tanaka" in texts["speakers"]
    assert "agents/closer.md" in texts["documents"] and "10% commission" in texts["agents/closer.md"]
    assert "plan.txt" not in str(texts) and "yacht" not in str(texts)
    assert call_tool("library") == texts["overview"]
    assert call_tool("library", name="agents/closer.md") == texts["agents/closer.md"]
    assert call_tool("library", name="speakers", match="tanak").startswith("Mei Tanaka")


@pytest.mark.parametrize(
    ("tool", "arguments", "remedy"),
    [
        ("recall", {"query": "pricing", "speakers": ["Ana Prado"]}, "no argument speakers"),
        ("recall", {"query": "pricing", "speaker": "Xqz"}, "`library`"),
        ("entity", {"name": "xqzxqz"}, "`library`"),
        ("show", {"citation": "memory:0"}, "`recall`"),
        ("library", {"name": "../journal.md"}, "no document"),
        ("remember", {"text": "The key is AKIA" + "IOSFODNN7QWERTYU"}, "Leave that out."),
        ("distill_submit", {"id": "0", "reply": "[]"}, "`distill_next`"),
        ("feedback", {"helped": False}, "nothing to record"),
    ],
)
def test_an_error_names_a_tool_and_no_command(library, tool, arguments, remedy):
    message = call_tool(tool, fails=True, **arguments)
    assert remedy in message and "mega-brain" not in message and "--" not in message


def test_feedback_records_a_gap_and_a_search(library):
    citation = cited(call_tool("recall", query="closer"))[0]
    call_tool("feedback", question="What does a welder earn?", helped=False)
    call_tool("feedback", question="What does a closer earn?", citations=[citation], helped=True)
    with open_registry(library) as registry:
        gaps = [gap.subject for gap in find_gaps(registry, private=False) if gap.kind == "unanswered_question"]
    assert gaps == ["What does a welder earn?"]
    assert [search.citations for search in read_activity(library, Recalled)] == [[citation]]


def test_each_tool_has_a_title_and_each_argument_a_description():
    assert all(tool.title and tool.title == tool.annotations.title for tool in tools())
    arguments = [(tool.name, *pair) for tool in tools() for pair in tool.input_schema["properties"].items()]
    assert [(tool, name) for tool, name, schema in arguments if not schema.get("description")] == []


def test_a_tool_is_marked_read_only_or_idempotent_exactly_where_it_is(home, monkeypatch):
    def files():
        return {path: path.read_bytes() for path in home.root.rglob("[!.]*") if path.is_file()}

    configure(home, "settings.yaml", "recall: {reranker: off}")
    put(home, CLOSER_FILES)
    refresh(home)
    citation = cited(call_tool("recall", query="closer"))[0]
    arguments = dict.fromkeys(("question", "topic", "query", "name"), "closer") | {"source": "one.txt"}
    arguments |= {"citation": citation, "text": "Demos are short.", "citations": [citation], "helped": True}
    put(home, COPYWRITER_PASSAGES)
    refresh(home)
    arguments |= {"id": call("distill_next")["id"], "reply": '{"insights": []}'}
    monkeypatch.setattr("mega_brain_dagster.insights.tasks.now", lambda: "2025-01-01T00:00:00Z")
    for tool in tools():
        unchanged = []
        for _ in range(2):
            before = files()
            names = [*tool.input_schema.get("required", ()), *tool.input_schema["properties"].keys() & {"citations"}]
            call(tool.name, **{name: arguments[name] for name in names})
            unchanged.append(files() == before)
        assert unchanged == [tool.annotations.read_only_hint, tool.annotations.idempotent_hint], tool.name


def test_remember_takes_a_kind_with_supersedes():
    first = call("remember", text="Demos last 20 minutes.")
    second = call("remember", text="Demos last 25 minutes.", kind="decision", supersedes=first["id"])
    third = call("remember", text="Demos last 30 minutes.", supersedes=second["id"])
    assert [(stored["kind"], stored["replaces"]) for stored in (first, second, third)] == [
        ("note", None),
        ("decision", first["id"]),
        ("decision", second["id"]),
    ]


@pytest.mark.parametrize("made_private", ["at once", "later"])
def test_a_shared_server_gives_no_sign_of_a_private_note(home, tmp_path, monkeypatch, made_private):
    text = "Bia leaves the company in May."

    def replies():
        other = call_tool("remember", text="Nobody leaves this year.")["id"]
        told = [call_tool("remember", text=text), call_tool("remember", text=text)]
        told.append(call_tool("remember", text=text, supersedes=other))
        return told, call_tool("recall", query="Bia leaves")

    if made_private == "later":
        remember(home, text, kind="decision")
    remember(home, text, kind="decision", private=True)
    beside_the_note = replies()
    assert [item.kind for item in load_memory(home).items if item.layer == "L3"] == ["decision"]
    monkeypatch.setenv("MEGA_BRAIN_HOME", str(tmp_path / "without the note"))
    assert beside_the_note == replies()
