"""The MCP server as a command."""

import typer

from mega_brain_dagster.cli.options import EXCHANGE, HomeOption

app = typer.Typer()


@app.command(rich_help_panel=EXCHANGE, epilog="Example: claude mcp add mega-brain -- mega-brain mcp --home ~/brain")
def mcp(home: HomeOption = None) -> None:
    """Serve ask, recall, entity, show, remember and feedback to an MCP client, over stdio."""
    from mega_brain_dagster.mcp_server import build_server

    build_server().run("stdio")
