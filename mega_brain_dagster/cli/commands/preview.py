"""The `preview` command, which shows how a file would be read."""

from pathlib import Path
from textwrap import shorten
from typing import Annotated, Any

import typer

from mega_brain_dagster.cli.options import HomeOption, JsonOption, LimitOption
from mega_brain_dagster.cli.output import note, note_rest, print_json, print_table, say
from mega_brain_dagster.core.errors import MegaBrainError
from mega_brain_dagster.core.home import Home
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
    """Show how a file is read: its speakers, first turns and what is left out. Nothing is stored."""
    from mega_brain_dagster.sources.inbox import fetch
    from mega_brain_dagster.sources.reader import Unreadable, refusal_before_reading
    from mega_brain_dagster.sources.recordings import hash_recording, is_recording, stored_transcripts
    from mega_brain_dagster.sources.source_config import load_source_config

    located = Home.locate(home)
    path = _path_in_inbox(file, located)
    entry = load_source_config(located).entry_for(path)
    transcript = stored_transcripts(located).get(hash_recording(file)) if is_recording(file.name) else None
    try:
        if not transcript and (refusal := refusal_before_reading(file.suffix.lower(), file.stat().st_size)):
            raise refusal
        sources = fetch(file.parent, file.name, entry, transcript).read()
    except Unreadable as error:
        raise MegaBrainError(f"{file}: {error}") from None
    previews = [_summary(source, path, entry, limit) for source in sources]
    if as_json:
        print_json(previews)
        return
    for summary in previews:
        _show(summary)


def _path_in_inbox(file: Path, home: Home) -> str:
    """Return the file's path below the inbox. One that lies elsewhere is taken as if it were dropped into it."""
    for place in (file.absolute(), file.resolve()):
        for inbox in (home.inbox, home.inbox.resolve()):
            if place.is_relative_to(inbox) and ".." not in place.parts:
                return place.relative_to(inbox).as_posix()
    return file.name


def _summary(source: Source, path: str, entry: str, limit: int) -> dict[str, Any]:
    from mega_brain_dagster.sources.notes import with_path
    from mega_brain_dagster.sources.word_account import count_words

    facts = dict(source.facts)
    shown = ("speaker", "start_seconds", "line", "page", "heading", "text")
    speakers = list(dict.fromkeys(chunk.speaker for chunk in source.chunks if chunk.speaker))
    return {
        **{"format": source.format, "title": source.title, "date": source.date, "url": source.url},
        **{"layout": facts.get("layout"), "speakers": speakers, "chunk_count": len(source.chunks)},
        "read_words": sum(count_words(chunk.text) for chunk in source.chunks),
        "left_out_words": int(facts.get("left_out_words", 0)),
        "left_out": facts.get("left_out"),
        "unexplained": [text for _, text in source.left_out[: limit or None]],
        "warnings": [with_path(warning, path) for warning in source.warnings],
        "entry": _entry_to_write(source, speakers, path, entry),
        "chunks": [{name: getattr(chunk, name) for name in shown} for chunk in source.chunks[: limit or None]],
    }


def _entry_to_write(source: Source, speakers: list[str], path: str, entry: str) -> str:
    """Return an entry for `config/sources.yaml` that holds what is settled already, and how the rest was read."""
    import json

    import yaml

    keys = json.loads(entry or "{}")
    labels = keys.get("labels", {})
    labels |= {name: name for name in speakers if name not in (*labels.values(), keys.get("speaker"))}
    unlabelled = {"speaker": ""} if any(not chunk.speaker for chunk in source.chunks) else {}
    read = {"host": source.host, "title": source.title, "date": source.date, "link": source.url}
    keys = (
        unlabelled | {key: value or "" for key, value in read.items()} | keys | ({"labels": labels} if labels else {})
    )
    return yaml.safe_dump({f"/{path}": keys}, allow_unicode=True, sort_keys=False, width=1000)


def _show(summary: dict[str, Any]) -> None:
    from mega_brain_dagster.sources.times import clock

    lost = summary["left_out_words"]
    lines = {
        **{"Title": summary["title"], "Date": summary["date"], "Link": summary["url"]},
        "Format": f"{summary['format']}, {count_of(summary['chunk_count'], 'chunk')}",
        "Layout": summary["layout"] or "none found",
        "Speakers": ", ".join(summary["speakers"]) or "none",
        "Read": count_of(summary["read_words"], "word"),
        "Left out": f"{count_of(lost, 'word')} ({summary['left_out']})" if lost else "nothing",
    }
    for label, value in lines.items():
        if value:
            say(f"{label + ':':<10}{value}")
    for text in summary["unexplained"]:
        say(f"{'Not read:':<10}{shorten(text, _SHOWN_CHARACTERS, placeholder=' …')}")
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
    say(f"\nTo correct any of this, add these lines to config/sources.yaml, and edit them:\n\n{summary['entry']}")
    for warning in summary["warnings"]:
        note(f"Warning: {warning}")
