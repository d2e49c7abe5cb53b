"""The reader's answers and briefings."""

from collections.abc import Callable
from typing import Any
from urllib.parse import quote, urlencode

from markupsafe import Markup, escape
from starlette.responses import Response

from mega_brain_dagster.answers.briefs import brief
from mega_brain_dagster.answers.router import respond
from mega_brain_dagster.core.errors import UsageError
from mega_brain_dagster.core.text import Span, slugify
from mega_brain_dagster.search.filters import Filters
from mega_brain_dagster.search.query import ParsedQuery, matching_spans
from mega_brain_dagster.web.site import Visit

_FILTERS = ("speaker", "folder", "since", "until")
_PASSAGES, _MOST_PASSAGES = 10, 100


def answer(visit: Visit) -> Response:
    """Show the answer to a question, and more passages. The question is not recorded, and no sentence is a command."""

    def results(question: str, filters: Filters) -> dict[str, Any]:
        site = visit.site
        found = respond(site.home, question, private=site.private, filters=filters, dry_run=True, always_search=True)
        ranked = found.ranked
        assert ranked, "always_search gives a ranking"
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
    """Show the briefing on a topic."""

    def results(topic: str, filters: Filters) -> dict[str, Any]:
        found = brief(visit.site.home, topic, private=visit.site.private, filters=filters)
        # Above its quotes, a briefing has a title and a line on how to look them up in a terminal.
        quoted = found.text.split("\n\n", 2)[-1]
        return {"text": visit.pages.article(quoted), "briefing": found, "warning": found.warning}

    return _page(visit, "brief", results)


def briefing_file(visit: Visit) -> Response:
    """Give the briefing on a topic as a Markdown file, with its links and citations."""
    topic = visit.text("q")
    found = brief(visit.site.home, topic, private=visit.site.private, filters=_filters(visit))
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(slugify(topic))}.md"}
    return Response(f"{found.text}\n", headers=headers, media_type="text/markdown")


def _filters(visit: Visit) -> Filters:
    speakers, folder, since, until = map(visit.text, _FILTERS)
    return Filters.of(speakers.split(","), folder or None, since, until)


def marker(query: ParsedQuery | None) -> Callable[[str], Markup]:
    """Return a function that gives a text as HTML, with the query's words marked."""
    return lambda text: marked(text, matching_spans(text, query) if query else [])


def marked(text: str, spans: list[Span]) -> Markup:
    """Return a text as HTML, with these spans marked."""
    parts, done = [], 0
    for start, end in spans:
        parts.append(Markup("{}<mark>{}</mark>").format(text[done:start], text[start:end]))
        done = end
    return Markup().join([*parts, escape(text[done:])])


def _page(visit: Visit, name: str, results: Callable[[str, Filters], dict[str, Any]]) -> Response:
    """Render the search form with its results. A wrong filter is told below the form, which keeps what was typed."""
    text, published = visit.text("q"), visit.published
    given = {key: visit.text(key) for key in _FILTERS}
    found, fault = None, None
    try:
        filters = _filters(visit)
        found = results(text, filters) if text else None
    except UsageError as error:
        fault = str(error)
    body = visit.render(
        "asking.html",
        contents=visit.contents,
        name=name,
        q=text,
        filters=given,
        query=urlencode({key: value for key, value in {"q": text, **given}.items() if value}),
        speakers=published.speakers if published else (),
        folders=published.folders if published else (),
        found=found,
        fault=fault,
    )
    return visit.page(body, status=400 if fault else 200, title=text)
