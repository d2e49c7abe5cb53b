"""The checks on documents on disk: their quotes are verbatim, their subjects exist, and their links lead somewhere."""

import posixpath
import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

import yaml

from mega_brain_dagster.cells.events import OPEN, read_events
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.documents.front_matter import LOADER, split_front
from mega_brain_dagster.documents.inventory import document_files, load_keys, read_stamp, read_text
from mega_brain_dagster.documents.markdown import QuoteBlock, one_line, read_quotes
from mega_brain_dagster.documents.subjects import shared_registry
from mega_brain_dagster.registry.database import Registry
from mega_brain_dagster.registry.named_methods import named_methods

_LINK = re.compile(r"(?<!\\)\]\(([^():#\s]+\.md)(?:#[^()\s]*)?\)")
_LINKED_FOLDERS = ("agents/", "dossiers/")
_RUN = "Run `mega-brain run`"


@dataclass(frozen=True, slots=True)
class Verbatim:
    """The result of comparing the quotes of documents with their sources."""

    quotes: int
    """How many were checked."""
    findings: tuple[str, ...]


def check_verbatim(
    home: Home,
    paths: Collection[Path] | None = None,
    registry: Registry | None = None,
    *,
    skip: Callable[[str], bool] = lambda _: False,
) -> Verbatim:
    """Compare each cited quote, in these documents or in all, with the shared (L2) chunk that it cites.

    Quotes in the user's notes count too. `skip` is given the text of each faulty quote, and says whether another check
    reports it.
    """
    findings: list[str] = []
    quotes: list[tuple[str, QuoteBlock]] = []
    for path in _files(home, paths):
        place, text = home.relative(path), read_text(path)
        if text is None:
            findings.append(f"{place} is not text, so it cannot be checked. Save it as UTF-8, or move it.")
        elif read_stamp(text, place):
            quotes += [(place, quote) for quote in read_quotes(text)]
    if not quotes:
        return Verbatim(0, tuple(findings))
    with shared_registry(home, registry) as shared:
        texts = shared.texts(quote.citation for _, quote in quotes)
    for place, quote in quotes:
        where = f"{place}, line {quote.line}"
        source = texts.get(quote.citation)
        if (source and (quote.text in source or one_line(quote.text) in one_line(source))) or skip(quote.text):
            continue
        if quote.citation not in texts:
            findings.append(
                f"{where}: no shared source has the citation {quote.citation}. "
                "Run `mega-brain run`; if the quote stays, it is in your notes, so delete it."
            )
        else:
            findings.append(
                f"{where}: the quote is not verbatim. "
                f"{_RUN}; if it stays, it is in your notes, so take its words from `mega-brain show {quote.citation}`."
            )
    return Verbatim(len(quotes), tuple(findings))


def check_documents(
    home: Home, paths: Collection[Path] | None = None, registry: Registry | None = None
) -> Iterator[str]:
    """Yield the faults of these documents or of all: a missing file or subject, bad front matter, or a dead link.

    A change that waits for approval, or that a cell may only observe, is no fault.
    """
    latest = read_events(home).latest.values()
    held = {event.action.params.get("path") for event in latest if event.status in (*OPEN, "observed")}
    for path in (*load_keys(home, "agent"), *load_keys(home, "dossier")) if paths is None else ():
        if not path.is_file() and home.relative(path) not in held:
            yield f"{home.relative(path)} is gone since the last run. {_RUN}."
    with shared_registry(home, registry) as shared:
        entities = set(shared.connection.execute("SELECT entity_type, canonical FROM entities").fetchall())
        entities |= {("concept", method.canonical) for method in named_methods(shared)}
    for path in _files(home, paths):
        place, text = home.relative(path), read_text(path) or ""
        if place in held or not (stamp := read_stamp(text, place)) or stamp.retired:
            continue
        if stamp.subject and (stamp.entity_type, stamp.subject) not in entities:
            yield f"{place} is about a {stamp.entity_type} that the shared registry lacks under that name. {_RUN}."
        if path.is_relative_to(home.agents) and stamp.subject and not _loads_as_agent(text):
            yield f"{place}: an agent needs front matter in YAML with a name and a description. Mend it."
        yield from _broken_links(home, place, text, held)


def _files(home: Home, paths: Collection[Path] | None) -> list[Path]:
    if paths is None:
        paths = [*(path for _, path in document_files(home)), *sorted(home.dossiers.glob("*.md"))]
    return [path for path in paths if path.is_file()]


def _loads_as_agent(text: str) -> bool:
    try:
        front = yaml.load("\n".join(entry.text for entry in split_front(text)[0]), LOADER)
    except (yaml.YAMLError, ValueError, RecursionError):
        return False
    return isinstance(front, dict) and bool(front.get("name") and front.get("description"))


def _broken_links(home: Home, place: str, text: str, held: Collection[object]) -> Iterator[str]:
    for number, line in enumerate(text.splitlines(), 1):
        for link in _LINK.findall(line) if "](" in line else ():
            target = posixpath.normpath(posixpath.join(posixpath.dirname(place), unquote(link)))
            if target.startswith(_LINKED_FOLDERS) and target not in held and not (home.root / target).is_file():
                yield f"{place}, line {number}: its link to {target} leads nowhere. {_RUN}; if it stays, mend it."
