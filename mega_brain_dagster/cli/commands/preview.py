"""How a file would be read, before it is indexed."""

from pathlib import Path
from textwrap import shorten
from typing import Annotated, Any

import typer

from mega_brain_dagster.cli.options import HomeOption, JsonOption, LimitOption
from mega_brain_dagster.cli.output import note, note_rest, print_json, print_table, say
from mega_brain_dagster.core.errors import MegaBrainError
from mega_brain_dagster.core.records import Source
from mega_brain_dagster.core.text import count_of

app = typer.Typer()

_SHOWN_CHARACTERS = 160


@app.command(epilog="Example: mega-brain preview call.vtt")
def preview(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="A file of any format read.")],
    limit: LimitOption = 10,
    as_json: JsonOption = False,
    home: HomeOption = None,
) -> None:
    """Show how a file is read: its layout, speakers and first turns. Nothing is stored."""
    from mega_brain_dagster.sources.inbox import fetch
    from mega_brain_dagster.sources.reader import Unreadable, read_file, refusal_before_reading

    try:
        if refusal := refusal_before_reading(file.suffix.lower(), file.stat().st_size):
            raise refusal
        content = fetch(file.parent, file.name)
        sources = read_file(content.data, content.suffix, content.side_file)
    except Unreadable as error:
        raise MegaBrainError(f"{file}: {error}") from None
    previews = [_summary(source, limit) for source in sources]
    if as_json:
        print_json(previews)
        return
    for summary in previews:
        _show(summary)


def _summary(source: Source, limit: int) -> dict[str, Any]:
    facts = dict(source.facts)
    shown = ("speaker", "start_seconds", "line", "page", "heading", "text")
    return {
        "format": source.format,
        "title": source.title,
        "layout": facts.get("layout"),
        "speakers": list(dict.fromkeys(chunk.speaker for chunk in source.chunks if chunk.speaker)),
        "chunk_count": len(source.chunks),
        "left_out_words": int(facts.get("left_out_words", 0)),
        "left_out": facts.get("left_out"),
        "warnings": source.warnings,
        "chunks": [{name: getattr(chunk, name) for name in shown} for chunk in source.chunks[: limit or None]],
    }


def _show(summary: dict[str, Any]) -> None:
    from mega_brain_dagster.sources.times import clock

    lost = summary["left_out_words"]
    lines = {
        "Title": summary["title"],
        "Format": f"{summary['format']}, {count_of(summary['chunk_count'], 'chunk')}",
        "Layout": summary["layout"] or "none found",
        "Speakers": ", ".join(summary["speakers"]) or "none",
        "Left out": f"{count_of(lost, 'word')} ({summary['left_out']})" if lost else "nothing",
    }
    for label, value in lines.items():
        if value:
            say(f"{label + ':':<10}{value}")
    say()
    rows = [
        {
            "time": None if chunk["start_seconds"] is None else clock(chunk["start_seconds"]),
            "speaker": chunk["speaker"],
            "text": shorten(chunk["text"], _SHOWN_CHARACTERS, placeholder=" …"),
        }
        for chunk in summary["chunks"]
    ]
    print_table(rows, {"time": "Time", "speaker": "Speaker", "text": "Text"})
    note_rest(summary["chunk_count"], len(rows))
    for warning in summary["warnings"]:
        note(f"Warning: {warning}")
