"""The answer to a question, and the briefing on a topic."""

from collections.abc import Callable
from typing import Any
from urllib.parse import urlencode

from markupsafe import Markup, escape
from starlette.responses import Response

from mega_brain_dagster.answers.briefs import brief
from mega_brain_dagster.answers.router import respond
from mega_brain_dagster.core.errors import UsageError
from mega_brain_dagster.core.text import Span
from mega_brain_dagster.search.filters import Filters
from mega_brain_dagster.search.query import ParsedQuery, matching_spans
from mega_brain_dagster.web.visit import Visit

_FILTERS = ("speaker", "folder", "since", "until")
_PASSAGES, _MOST_PASSAGES = 10, 100


def answer(visit: Visit) -> Response:
    """A page that is only read changes nothing: the question is not recorded, and no sentence is a command."""

    def results(question: str, filters: Filters) -> dict[str, Any]:
        site = visit.site
        found = respond(site.home, question, private=site.private, filters=filters, knows_user=False, dry_run=True)
        if not (ranked := found.ranked):
            return {"answer": found, "warning": None}
        wanted, query = min(visit.number("show") or _PASSAGES, _MOST_PASSAGES), ranked.query
        given = {(hit.quote.citation, hit.quote.text) for hit in found.hits}
        hits = ranked.hits(ranked.candidates, wanted + 1)
        named = {("role", name) for name in query.roles} | {("theme", name) for name in query.topics}
        named |= {("person", name) for name in query.speakers}
        return {
            "answer": found,
            "warning": found.warning,
            "passages": [hit for hit in hits[:wanted] if (hit.quote.citation, hit.quote.text) not in given],
            "show_next": wanted + 2 * _PASSAGES if len(hits) > wanted and wanted < _MOST_PASSAGES else None,
            "named": [page for key, page in visit.contents.subjects.items() if key in named],
            "mark": marker(query),
        }

    return _page(visit, "search", results)


def briefing(visit: Visit) -> Response:
    def results(topic: str, filters: Filters) -> dict[str, Any]:
        found = brief(visit.site.home, topic, private=visit.site.private, filters=filters)
        # Above its quotes, a briefing has a title and a line on how to look them up in a terminal.
        quoted = found.text.split("\n\n", 2)[-1]
        return {"text": visit.pages.article(quoted), "warning": found.warning}

    return _page(visit, "brief", results)


def marker(query: ParsedQuery | None) -> Callable[[str], Markup]:
    """A function that gives a text with the query's words marked."""
    return lambda text: marked(text, matching_spans(text, query) if query else [])


def marked(text: str, spans: list[Span]) -> Markup:
    parts, done = [], 0
    for start, end in spans:
        parts.append(Markup("{}<mark>{}</mark>").format(text[done:start], text[start:end]))
        done = end
    return Markup().join([*parts, escape(text[done:])])


def _page(visit: Visit, name: str, results: Callable[[str, Filters], dict[str, Any]]) -> Response:
    """A filter that is wrong is told below the form, which keeps what was typed."""
    text, contents, published = visit.text("q"), visit.contents, visit.site.published()
    given = {key: visit.text(key) for key in _FILTERS}
    found, fault = None, None
    try:
        filters = Filters.of(given["speaker"].split(","), given["folder"] or None, given["since"], given["until"])
        found = results(text, filters) if text else None
    except UsageError as error:
        fault = str(error)
    folders = {
        "/".join(source["path"].split("/")[:-1][:depth]) for source in contents.sources.values() for depth in (1, 2)
    }
    body = visit.render(
        "asking.html",
        name=name,
        q=text,
        filters=given,
        query=urlencode({key: value for key, value in {"q": text, **given}.items() if value}),
        speakers=published.speakers if published else (),
        folders=sorted(filter(None, folders)),
        found=found,
        fault=fault,
    )
    return visit.page(body, status=400 if fault else 200, title=text)
