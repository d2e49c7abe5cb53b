"""The pages that show what is published: home, the subjects and the sources."""

from collections import defaultdict
from datetime import datetime

from starlette.responses import HTMLResponse, RedirectResponse, Response

from mega_brain_dagster.core.records import EntityType
from mega_brain_dagster.curation.explaining import explain_entity, show_citation
from mega_brain_dagster.documents.pages import SECTIONS
from mega_brain_dagster.pipeline import why_outdated
from mega_brain_dagster.registry.lookup import UnknownEntityError
from mega_brain_dagster.registry.picks import quotes_about
from mega_brain_dagster.search.corpus import open_corpus
from mega_brain_dagster.web.asking import marker
from mega_brain_dagster.web.visit import NotFound, Visit

_AROUND = 12
"""Chunks on each side of the one that a source is opened at."""
_MOST_QUOTES = 16


def home(visit: Visit) -> Response:
    published, changes, examples = visit.site.published(), defaultdict(list), []
    if published:
        for change in published.changes.differences:
            changes[change.aspect, change.change].append(change.name)
        examples = [*published.contents.ready("role")[:1], *published.contents.ready("theme")[:2]]
    body = visit.render(
        "home.html",
        examples=examples,
        inbox=visit.site.home.inbox,
        changes=dict(changes),
        withheld=published and published.changes.withheld,
        built_at=published and datetime.fromisoformat(published.built_at).astimezone().strftime("%Y-%m-%d %H:%M"),
    )
    return visit.page(body)


def status(visit: Visit) -> Response:
    """Pages fetch this after they are shown, since looking through the inbox takes a while."""
    site = visit.site
    is_due = visit.pages.contents and not site.is_applying and why_outdated(site.home)
    return HTMLResponse(visit.state(outdated=bool(is_due), waited=bool(visit.text("waited"))))


def subjects(entity_type: EntityType, visit: Visit) -> Response:
    body = visit.render("subjects.html", entity_type=entity_type, contents=visit.contents)
    return visit.page(body, SECTIONS[entity_type])


def subject(entity_type: EntityType, visit: Visit) -> Response:
    name, contents, links = visit.request.path_params["name"], visit.contents, visit.pages.links
    as_agent = visit.text("view") == "agent"
    with visit.site.registry() as registry:
        try:
            why = explain_entity(registry, name, entity_type)
        except UnknownEntityError as error:
            raise NotFound(str(error)) from None
        if not (page := contents.subjects.get((entity_type, why.canonical))):
            raise NotFound(f"{why.title} has no page. {why.decision.reason}")
        if why.canonical != name:
            return RedirectResponse(links.subject(entity_type, why.canonical, agent=as_agent), 303)
        quotes = [] if page.documents else quotes_about(registry, entity_type, name, limit=_MOST_QUOTES)
    kind = "agent" if as_agent and "agent" in page.documents else page.main_kind
    body = visit.pages.subject(page, kind, quotes, why=why, home_option=visit.site.home_option)
    return visit.page(body, SECTIONS[entity_type])


def sources(visit: Visit) -> Response:
    return visit.page(visit.render("sources.html", contents=visit.contents), "sources")


def source(visit: Visit) -> Response:
    """A stretch of a source: around the cited chunk `at`, or `near` another."""
    site, source_id, at = visit.site, visit.request.path_params["name"], visit.number("at")
    found = visit.contents.sources.get(source_id)
    near = visit.number("near") or at
    if not found or not all(1 <= n <= found["chunk_count"] for n in (at, near) if n is not None):
        raise NotFound("No source has this passage. Citations change with a source's words, so search for it again.")
    near = near or min(_AROUND + 1, found["chunk_count"])
    shown = show_citation(site.home, f"{source_id}:{near}", _AROUND, private=site.private)
    query = None
    if text := visit.text("q"):
        with open_corpus(site.home, private=site.private) as corpus:
            query = corpus.parser.parse(text)
    first, last, step = near - len(shown.before), near + len(shown.after), 2 * _AROUND + 1
    body = visit.render(
        "source.html",
        source=found,
        turns=list(enumerate((*shown.before, shown.quote, *shown.after), first)),
        at=at,
        q=text,
        mark=marker(query),
        earlier=max(near - step, 1) if first > 1 else None,
        later=min(near + step, found["chunk_count"]) if last < found["chunk_count"] else None,
    )
    return visit.page(body, "sources")


def nothing(_visit: Visit) -> Response:
    raise NotFound("There is no page at this address.")
