"""The real command line and MCP tools, called in this process, which is far cheaper than starting one."""

import asyncio
import io
import sys
from contextlib import redirect_stderr, redirect_stdout
from functools import cache
from unittest.mock import patch

from typer.main import get_command

from mega_brain_dagster.cli import build_app
from mega_brain_dagster.core.errors import MegaBrainError

# Invented, and long enough for an edited copy to be known as one.
REVIEW = (
    "Bia asked for a raise in her spring review, and we agreed on ninety thousand from July. She is unhappy with the "
    "way that Rui hands out the large accounts, and has an offer from the Zorblat agency. We promised to look at her "
    "territory again before the summer, and to keep all of this between the two of us until the board has met."
)


@cache
def _app():
    return get_command(build_app())


def printed(*arguments, stdin=""):
    """All that a command prints on either stream, and its error message."""
    output = io.StringIO()
    with redirect_stdout(output), redirect_stderr(output), patch.object(sys, "stdin", io.StringIO(stdin)):
        try:
            _app().main(list(map(str, arguments)), "mega-brain", standalone_mode=False)
        except MegaBrainError as error:
            output.write(str(error))
    return output.getvalue()


@cache
def _server(private):
    from mega_brain_dagster.mcp_server import build_server

    return build_server(private=private)


def replied(tool, *, private=False, **arguments):
    """An MCP tool's reply or error message."""
    from mcp.server.mcpserver.exceptions import ToolError

    try:
        return asyncio.run(_server(private).call_tool(tool, arguments)).model_dump_json()
    except ToolError as error:
        assert isinstance(error.__cause__, ToolError), error
        return str(error)
