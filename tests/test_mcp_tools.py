"""What the MCP tools say of themselves is true."""

import asyncio

import pytest

from mega_brain_dagster import mcp_server
from mega_brain_dagster.memory.store import load_memory
from mega_brain_dagster.pipeline import refresh
from mega_brain_dagster.user_memory import remember
from tests.support import CLOSER_FILES, COPYWRITER_PASSAGES, call_tool, configure, put


def call(tool, **arguments):
    return asyncio.run(mcp_server.build_server().call_tool(tool, arguments)).structured_content


def tools():
    return asyncio.run(mcp_server.build_server().list_tools())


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
    citation = call("entity", name="closer")["quotes"][0]["citation"]
    arguments = dict.fromkeys(("question", "topic", "query", "name"), "closer")
    arguments |= {"citation": citation, "text": "Demos are short.", "citations": [citation], "helped": True}
    put(home, COPYWRITER_PASSAGES)
    refresh(home)
    arguments |= {"id": call("distill_next")["id"], "reply": '{"insights": []}'}
    monkeypatch.setattr("mega_brain_dagster.insights.tasks.now", lambda: "2025-01-01T00:00:00Z")
    for tool in tools():
        unchanged = []
        for _ in range(2):
            before = files()
            call(tool.name, **{name: arguments[name] for name in tool.input_schema.get("required", ())})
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
        return told, [(hit["id"], hit["kind"]) for hit in call_tool("recall", query="Bia leaves")["results"]]

    if made_private == "later":
        remember(home, text, kind="decision")
    remember(home, text, kind="decision", private=True)
    beside_the_note = replies()
    assert [item.kind for item in load_memory(home).items if item.layer == "L3"] == ["decision"]
    monkeypatch.setenv("MEGA_BRAIN_HOME", str(tmp_path / "without the note"))
    assert beside_the_note == replies()
