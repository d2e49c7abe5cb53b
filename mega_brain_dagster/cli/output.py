"""What commands print: data to stdout, all else to stderr, and nothing private without `--private`.

Users' text is never taken for markup or terminal codes.
"""

import json
import re
import shutil
import sys
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import asdict, is_dataclass
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from mega_brain_dagster.core.home import Home

if TYPE_CHECKING:
    from mega_brain_dagster.registry.quotes import Quote

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_PIPE_WIDTH = 200
_MOST_WRAPPED, _WIDEST_COLUMN = 200, 80
_READING_WIDTH = 110


def say(text: str = "") -> None:
    """Print a line of data to stdout."""
    sys.stdout.write(_printable(text, sys.stdout.encoding) + "\n")


def note(text: str) -> None:
    """Print a line for the user to stderr."""
    sys.stderr.write(_printable(text, sys.stderr.encoding) + "\n")


def note_rest(total: int, shown: int) -> None:
    """Tell how many rows were left out, if any."""
    if total > shown:
        note(f"{total - shown:,} more. Add --limit 0 to see all.")


def say_quote(quote: "Quote", *, bar: str = ">") -> None:
    """Print a quote behind a bar, with its context above and its credit below."""
    width = min(shutil.get_terminal_size().columns, _READING_WIDTH) - 4
    say(f"\n  ({quote.context})" if quote.context else "")
    for paragraph in quote.text.splitlines():
        for line in textwrap.wrap(paragraph, width) if sys.stdout.isatty() else [paragraph]:
            say(f"  {bar} {line}")
    say(f"    {quote.credit}{f' {quote.url}' if quote.url else ''}")


def print_json(data: object) -> None:
    """Print data as JSON. Dataclasses become objects, decimals numbers, and named tuples lists."""
    utf8 = (sys.stdout.encoding or "").lower() == "utf-8"
    text = json.dumps(data, indent=2, ensure_ascii=not utf8, default=_encoded)
    sys.stdout.write(_CONTROL.sub(lambda control: f"\\u{ord(control[0]):04x}", text) + "\n")


def print_table(rows: Sequence[Mapping[str, Any]], columns: Mapping[str, str], *, empty: str = "Nothing.") -> None:
    """Print rows as a table, or `empty` if there are none. `columns` maps a row's keys to their headings."""
    if not rows:
        note(empty)
        return
    cells = [[_printable(_cell(row[key]), sys.stdout.encoding) for key in columns] for row in rows]
    numeric = [any(isinstance(row[key], int | float | Decimal) for row in rows) for key in columns]
    (_print_wrapped if len(rows) <= _MOST_WRAPPED else _print_aligned)(list(columns.values()), cells, numeric)


def _print_wrapped(headings: list[str], cells: list[list[str]], numeric: list[bool]) -> None:
    """Print a table whose cells are wrapped to the width of the terminal."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for heading, is_numeric in zip(headings, numeric, strict=True):
        table.add_column(Text(heading), justify="right" if is_numeric else "left", overflow="fold")
    for row in cells:
        table.add_row(*map(Text, row))
    Console(width=None if sys.stdout.isatty() else _PIPE_WIDTH).print(table)


def _print_aligned(headings: list[str], cells: list[list[str]], numeric: list[bool]) -> None:
    """Print a long table with one line for each row. Wrapping would take a second for each thousand."""
    lines = [headings, *([" ".join(cell.split()) for cell in row] for row in cells)]
    widths = [min(max(map(len, column)), _WIDEST_COLUMN) for column in zip(*lines, strict=True)]
    layout = "   ".join(f"{{:{'>' if right else '<'}{width}}}" for right, width in zip(numeric, widths, strict=True))
    say("\n".join(layout.format(*line).rstrip() for line in lines))


def _cell(value: object) -> str:
    return "" if value is None else "; ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)


def _printable(text: str, encoding: str | None) -> str:
    return _CONTROL.sub(" ", text).encode(encoding or "utf-8", "replace").decode(encoding or "utf-8")


def _encoded(value: object) -> object:
    if is_dataclass(value) and not isinstance(value, type):
        return asdict(value)
    if isinstance(value, Mapping):
        return dict(value)
    return float(value) if isinstance(value, Decimal) else str(value)


if TYPE_CHECKING:
    from mega_brain_dagster.registry.database import Registry
    from mega_brain_dagster.registry.lookup import Titles


def shown_registry(*, private: bool) -> "Registry":
    """Open the registry that a command may show, and tell the user if private sources are left out."""
    from mega_brain_dagster.registry.database import open_registry

    registry = open_registry(Home.locate(), private=private)
    if registry.facts.ceiling != "L3":
        note("Private sources are left out. Add --private to include them.")
    return registry


def shows_history(*, private: bool) -> bool:
    """Return whether the words of the journal and the logs may be shown. If not, tell the user so."""
    from mega_brain_dagster.registry.database import history_is_private

    if private or not history_is_private(Home.locate()):
        return True
    note("Names are left out, since the history may hold private ones. Add --private to include them.")
    return False


def shown_titles(*, private: bool = False) -> "Titles":
    """Load the display titles of the entities that a command may show."""
    from mega_brain_dagster.registry.database import open_registry
    from mega_brain_dagster.registry.lookup import Titles

    with open_registry(Home.locate(), private=private) as registry:
        return Titles(registry)
