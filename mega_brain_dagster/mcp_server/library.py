"""The tools that browse: the library's lists and documents, a source's outline, and an entity."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from mega_brain_dagster.core.errors import UsageError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import EntityType
from mega_brain_dagster.core.text import count_of, words

if TYPE_CHECKING:
    from mega_brain_dagster.registry.database import Registry

Page = Annotated[int, Field(ge=1, description="A long reply comes in pages.")]
_PAGE_SIZE = 12_000
_MOST_SHOWN = 12


def library(
    home: Home,
    name: Annotated[
        str, Field(description="overview, sources, speakers, themes, documents, or the path of a document.")
    ] = "overview",
    match: Annotated[str, Field(description="Only the lines that have all these words.")] = "",
    page: Page = 1,
    *,
    private: bool,
) -> str:
    """See what the library holds, list its sources, speakers, themes or documents, or read a dossier or agent file."""
    wanted = words(match)
    lines = read(home, name, private=private).split("\n")
    kept = [line for line in lines if all(f" {word}" in f" {' '.join(words(line))}" for word in wanted)]
    return _paged(kept, page) or "Nothing is listed."


def read(home: Home, name: str, *, private: bool) -> str:
    """Read one of the library's lists, or the document at this path."""
    from mega_brain_dagster.documents.library import read_document
    from mega_brain_dagster.registry.database import open_registry

    with open_registry(home, private=private) as registry:
        if name in LISTS:
            return "\n".join(LISTS[name](registry))
        if not name.endswith(".md"):
            raise UsageError(
                f"The library has no {name!r}. Give `library` one of {', '.join(LISTS)}, or a document's path."
            )
        return read_document(registry, name)


def document_titles(home: Home, *, private: bool) -> dict[str, str]:
    """Return the title of each document, by its path."""
    from mega_brain_dagster.documents.library import library_documents
    from mega_brain_dagster.registry.database import open_registry

    with open_registry(home, private=private) as registry:
        return {row["path"]: row["title"] for row in library_documents(registry)}


def _overview(registry: "Registry") -> Iterator[str]:
    from mega_brain_dagster.documents.library import library_sources, library_speakers, library_themes

    sources, speakers = library_sources(registry), library_speakers(registry)
    dates = sorted(source["date"] for source in sources if source["date"])
    period = f"; {len(dates):,} are dated, from {dates[0]} to {dates[-1]}" if dates else ", none of them dated"
    distilled = sum(bool(source["insights"]) for source in sources)
    yield f"{count_of(len(sources), 'source')}{period}. {distilled:,} have insights."
    folders = Counter("/".join(source["path"].split("/")[:-1][:2]) for source in sources if "/" in source["path"])
    lists = {
        "Folders": [f"{folder} ({count})" for folder, count in folders.most_common()],
        "Themes": [theme["title"] for theme in library_themes(registry)],
        "Hosts": [one["speaker"] for one in speakers if one["is_host"]],
        "Other speakers": [one["speaker"] for one in speakers if not one["is_host"]],
    }
    for label, names in lists.items():
        more = f" and {len(names) - _MOST_SHOWN:,} more" if names[_MOST_SHOWN:] else ""
        yield from [_line(f"{label}: {', '.join(names[:_MOST_SHOWN])}{more}")] if names else []


def _sources(registry: "Registry") -> Iterator[str]:
    from mega_brain_dagster.documents.library import library_sources
    from mega_brain_dagster.registry.lookup import Titles

    titles = Titles(registry)
    for row in library_sources(registry):
        title = None if row["title"] in row["path"] else row["title"]
        themes = [titles.of("theme", theme) for theme in row["themes"]]
        yield _line(row["source_id"], title, row["path"], row["date"], row["speakers"][:4], themes)


def _speakers(registry: "Registry") -> Iterator[str]:
    from mega_brain_dagster.documents.library import library_speakers
    from mega_brain_dagster.registry.lookup import Titles

    titles = Titles(registry)
    for row in library_speakers(registry):
        themes = [titles.of("theme", theme) for theme in row["themes"]]
        yield _line(row["speaker"], row["is_host"] and "host", count_of(row["sources"], "source"), themes)


def _themes(registry: "Registry") -> Iterator[str]:
    from mega_brain_dagster.documents.library import library_themes

    return (_line(row["title"], count_of(row["sources"], "source"), row["voices"]) for row in library_themes(registry))


def _documents(registry: "Registry") -> Iterator[str]:
    from mega_brain_dagster.documents.library import library_documents

    return (_line(row["path"], row["title"]) for row in library_documents(registry))


LISTS: Mapping[str, Callable[["Registry"], Iterable[str]]] = {
    "overview": _overview,
    "sources": _sources,
    "speakers": _speakers,
    "themes": _themes,
    "documents": _documents,
}


def outline(
    home: Home,
    source: Annotated[str, Field(description="Its id, one of its citations, its path, or words of its title.")],
    page: Page = 1,
    *,
    private: bool,
) -> str:
    """Give a source's questions or headings, with their times, insights, and the range of citations that show reads."""
    from mega_brain_dagster.answers import outline as outlines

    found = outlines.outline(home, source, private=private)
    lines = [_line(f"# {found.title}", found.path, found.date, found.url, found.speakers, f"{found.words:,} words")]
    for part in found.sections:
        span = part.citation + ("" if part.last == part.citation else f"-{part.last.rpartition(':')[2]}")
        lines.append("  " * part.level + _line(f"[{span}] {part.title}", part.start_seconds is not None and part.place))
        lines += [_line(f"Model-written: {one.claim} [{one.quotes[0].citation}]") for one in part.insights]
    return _paged(lines, page)


def entity(
    home: Home,
    name: Annotated[str, Field(description="Any of its names, in any case.")],
    entity_type: Annotated[EntityType | None, Field(description="Needed only where two types have the name.")] = None,
    *,
    private: bool,
) -> str:
    """Look up a role, person, theme or concept by any of its names: its standing, document, sources and best quotes."""
    from mega_brain_dagster.curation.explanations import explain_entity
    from mega_brain_dagster.mcp_server.listing import cited, heading
    from mega_brain_dagster.mcp_server.messages import for_a_model
    from mega_brain_dagster.registry.database import open_registry
    from mega_brain_dagster.registry.picks import quotes_about

    with open_registry(home, private=private) as registry:
        found = explain_entity(registry, name, entity_type)
        quotes = quotes_about(registry, found.entity_type, found.canonical)
    evidence, decision = found.evidence, found.decision
    counts = f"{count_of(evidence.mention_count, 'mention')} in {count_of(evidence.source_count, 'source')}"
    facts = {
        "Also called": evidence.aliases[:_MOST_SHOWN],
        "Standing": [for_a_model(text) for text in (decision.reason, decision.held_back) if text],
        "Document": [decision.document] if decision.document else [],
        "Main sources": [f"{row['path']} [{row['citation']}]" for row in evidence.sources[: _MOST_SHOWN // 2]],
    }
    lines = [_line(found.title, found.entity_type, decision.tier or decision.status, counts)]
    lines += [_line(f"{label}: {', '.join(values)}") for label, values in facts.items() if values]
    return "\n\n".join(
        ["\n".join(lines), *(f"{heading(one, one.facet)}\n{cited(one.citation, one.text)}" for one in quotes)]
    )


def _line(*facts: str | Sequence[str] | bool | None) -> str:
    """Join the facts that are given into one line."""
    texts = (fact if isinstance(fact, str) else ", ".join(fact) for fact in facts if fact and fact is not True)
    return " ".join(" · ".join(texts).split())


def _paged(lines: Sequence[str], page: int) -> str:
    """Return one page of these lines, and say so if there are others."""
    pages, size = [list[str]()], 0
    for line in lines:
        if size + len(line) > _PAGE_SIZE and pages[-1]:
            pages, size = [*pages, []], 0
        pages[-1].append(line)
        size += len(line) + 1
    if page > len(pages):
        raise UsageError(f"page is {page}, but the last is {len(pages)}.")
    return "\n".join([*pages[page - 1], *([f"Page {page} of {len(pages)}."] if pages[1:] else [])])
