import asyncio
import os
import sys

from mcp import Client, StdioServerParameters

from mega_brain_dagster.core.runs import writing
from mega_brain_dagster.memory.activity import Feedback, read_activity
from mega_brain_dagster.memory.store import load_memory
from mega_brain_dagster.user_memory import remember
from tests.support import CLOSER_FILES, build

NOTHING = {"results": [], "warning": None}


def serve(home, conversation):
    """Run a conversation with the real command, through a real client over stdio."""

    async def talk():
        arguments = ["-m", "mega_brain_dagster", "mcp", "--home", str(home.root)]
        async with Client(
            StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
        ) as client:

            async def call(tool, *, fails=False, **given):
                result = await client.call_tool(tool, given)
                assert result.is_error == fails, result.content
                return result.content[0].text if fails else result.structured_content

            await conversation(client, call)

    asyncio.run(asyncio.wait_for(talk(), 240))


def test_a_client_over_stdio(home):
    async def conversation(client, call):
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        assert {name: tool.annotations.read_only_hint for name, tool in tools.items()} == {
            **dict.fromkeys(["brief", "entity", "show"], True),
            **dict.fromkeys(["ask", "recall", "remember", "feedback", "distill_next", "distill_submit"], False),
        }
        assert all(tool.output_schema["properties"] for tool in tools.values())
        assert "mega-brain run" in await call("entity", name="closer", fails=True)
        assert await call("recall", query="closer") == NOTHING
        assert not home.root.exists()

        build(home, CLOSER_FILES | {"private/deal.txt": "Our closer gets a hidden yacht from the launch captain.\n"})
        secret = remember(home, "The yacht is leased", private=True).item.id
        with writing(home):
            best = (await call("recall", query="commission", k=1))["results"][0]
            stored = await call("remember", text="Demos last 20 minutes", kind="decision")
        assert (best["text"], best["path"]) == ("Our closer earns a 10% commission on each deal.", "two.txt")
        shown = await call("show", citation=best["citation"])
        assert (shown["quote"]["text"], len(shown["before"]), len(shown["after"])) == (best["text"], 1, 1)
        closer = await call("entity", name="closer")
        assert (closer["canonical"], closer["tier"], closer["source_count"]) == ("CLOSER", "established", 2)
        assert closer["quotes"] and "yacht" not in str(closer)

        assert await call("recall", query="yacht") == NOTHING
        assert "No knowledge item" in await call("show", citation=secret, fails=True)
        assert "No knowledge item" in await call("remember", text="It is sold", supersedes=secret, fails=True)

        answer = await call("ask", question="What commission does a closer earn?")
        assert (answer["status"], answer["quotes"][0]["citation"]) == ("answered", best["citation"])
        assert (await call("ask", question="Who gets a yacht?"))["status"] == "no_evidence"
        before = load_memory(home)
        await call("ask", question="My name is Zuleika")
        assert load_memory(home) == before

        newer = await call("remember", text="Demos last 25 minutes", supersedes=stored["id"])
        assert [found["id"] for found in (await call("recall", query="minutes"))["results"]] == [newer["id"]]
        assert (await call("show", citation=newer["id"]))["quote"]["text"] == "Demos last 25 minutes"
        await call("feedback", citations=[newer["id"], best["citation"]], helped=True)
        assert len(read_activity(home, Feedback)) == 2

        (home.inbox / "two.txt").unlink()
        build(home)
        assert await call("recall", query="commission") == NOTHING

    serve(home, conversation)
