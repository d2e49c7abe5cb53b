"""The reader's answers and briefings."""

import re
from collections.abc import Callable, Sequence
from typing import Any
from urllib.parse import quote, urlencode

from markupsafe import Markup, escape
from starlette.responses import Response

from mega_brain_dagster.answers.briefs import brief
from mega_brain_dagster.answers.router import respond
from mega_brain_dagster.answers.written import delegate_command
from mega_brain_dagster.core.errors import UsageError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.text import Span, bare_words, slugify
from mega_brain_dagster.documents.pages import ReaderLinks
from mega_brain_dagster.search.filters import Filters
from mega_brain_dagster.search.hits import Hit
from mega_brain_dagster.search.matches import matching_spans
from mega_brain_dagster.search.query import ParsedQuery
from mega_brain_dagster.web.visit import Visit

_FILTERS = ("speaker", "folder", "since", "until")
_PASSAGES, _MOST_PASSAGES = 10, 100


def answer(visit: Visit) -> Response:
    """Show the answer to a question, and more passages. The question is not recorded, and no sentence is a command.

    On a POST, which only the button sends, the user's model writes the answer. It sees private text only on request.
    """
    site, render = visit.site, visit.request.method == "POST"
    private = site.private and (not render or "private" in visit.form)

    def results(question: str, filters: Filters) -> dict[str, Any]:
        found = respond(
            site.home, question, private=private, filters=filters, render=render, dry_run=True, always_search=True
        )
        ranked = found.ranked
        assert ranked, "always_search gives a ranking"
        wanted, query = min(visit.number("show") or _PASSAGES, _MOST_PASSAGES), ranked.query
        given = {(hit.quote.citation, hit.quote.text) for hit in found.hits}
        hits = ranked.hits(ranked.candidates, wanted + 1)
        named = {("role", visit.contents.jobs.get(name, name)) for name in query.roles}
        named |= {("theme", name) for name in query.topics}
        named |= {("person", name) for name in query.speakers}
        asked = f" {bare_words(found.searched_for or question)} "
        named |= {("concept", name) for name in visit.contents.frameworks if f" {bare_words(name)} " in asked}
        return {
            "answer": found,
            "warning": found.warning,
            "passages": [hit for hit in hits[:wanted] if (hit.quote.citation, hit.quote.text) not in given],
            "show_next": wanted + 2 * _PASSAGES if len(hits) > wanted and wanted < _MOST_PASSAGES else None,
            "named": [page for key, page in visit.contents.subjects.items() if key in named],
            "mark": marker(query),
            "written": found.written and _with_links(found.written, found.hits),
            "can_write": bool(hits) and not render and _has_delegate(site.home),
            "private": site.private,
        }

    return _page(visit, "search", results)


def _has_delegate(home: Home) -> bool:
    try:
        return bool(delegate_command(home))
    except UsageError:
        return False


def _with_links(written: str, hits: Sequence[Hit]) -> Markup:
    """Return a model's answer as HTML, with each citation as the number of its quote below, linked to its source."""
    numbers = {citation: n for n, hit in reversed(list(enumerate(hits, 1))) for citation in hit.thought.citations}
    cited = "|".join(map(re.escape, sorted(numbers, key=len, reverse=True)))
    parts, link = re.split(rf"(?<!\w)({cited})(?!\w)", written), Markup('<a href="{}">{}</a>')
    return Markup().join(
        link.format(ReaderLinks().passage(part), numbers[part]) if at % 2 else part for at, part in enumerate(parts)
    )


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
