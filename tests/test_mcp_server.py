import asyncio
import os
import re
import sys

from mcp import Client, StdioServerParameters

from mega_brain_dagster.core.runs import writing
from mega_brain_dagster.memory.activity import Feedback, read_activity
from mega_brain_dagster.memory.store import load_memory
from mega_brain_dagster.user_memory import remember
from tests.support import CLOSER_FILES, build

NOTHING = "Nothing matches"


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
                return result.structured_content or result.content[0].text

            await conversation(client, call)

    asyncio.run(asyncio.wait_for(talk(), 240))


def test_a_client_over_stdio_sees_each_new_run_and_nothing_private(home):
    async def conversation(client, call):
        assert "up to date" in await call("entity", name="closer", fails=True)
        assert NOTHING in await call("recall", query="closer")
        assert not home.root.exists()

        build(home, CLOSER_FILES | {"private/deal.txt": "Our closer gets a hidden yacht from the launch captain.\n"})
        secret = remember(home, "The yacht is leased", private=True).item.id
        with writing(home):
            found = await call("recall", query="commission", k=1)
            stored = await call("remember", text="Demos last 20 minutes", kind="decision")
        [citation] = re.findall(r"\[(.+)\] Our closer earns a 10% commission on each deal", found)
        assert (await call("show", citation=citation)).count("] Our closer") == 3
        closer = await call("entity", name="closer")
        assert "established" in closer and "in 2 sources" in closer and "yacht" not in closer

        assert NOTHING in await call("recall", query="yacht")
        assert "No knowledge item" in await call("show", citation=secret, fails=True)
        assert "No knowledge item" in await call("remember", text="It is sold", supersedes=secret, fails=True)

        assert citation in await call("ask", question="What commission does a closer earn?")
        assert "No evidence" in await call("ask", question="Who gets a yacht?")
        before = load_memory(home)
        await call("ask", question="My name is Zuleika")
        assert load_memory(home) == before

        newer = await call("remember", text="Demos last 25 minutes", supersedes=stored["id"])
        assert re.findall(r"\[(.+)\]", await call("recall", query="minutes")) == [newer["id"]]
        assert await call("show", citation=newer["id"]) == f"[{newer['id']}] Demos last 25 minutes"
        await call("feedback", citations=[newer["id"], citation], helped=True)
        assert len(read_activity(home, Feedback)) == 2

        (home.inbox / "two.txt").unlink()
        build(home)
        assert NOTHING in await call("recall", query="commission")

    serve(home, conversation)
