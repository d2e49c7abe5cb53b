"""The reader's pages: subjects, sources, answers, briefings, the review and decisions."""

from collections import defaultdict
from collections.abc import Callable
from datetime import datetime
from typing import Any
from urllib.parse import urlencode

from markupsafe import Markup, escape
from starlette.datastructures import URL
from starlette.responses import FileResponse, HTMLResponse, RedirectResponse, Response

from mega_brain_dagster.answers.briefs import brief
from mega_brain_dagster.answers.router import respond
from mega_brain_dagster.core.aligned import fold_aligned
from mega_brain_dagster.core.errors import MegaBrainError, UsageError
from mega_brain_dagster.core.records import ENTITY_TYPES, EntityType
from mega_brain_dagster.core.text import Span
from mega_brain_dagster.curation import corrections, decisions
from mega_brain_dagster.curation.explanations import UnknownCitationError, explain_entity, show_citation
from mega_brain_dagster.curation.review import answer_reviews, open_reviews, quotes_for
from mega_brain_dagster.documents.insights import Shortlist
from mega_brain_dagster.documents.pages import SECTIONS
from mega_brain_dagster.pipeline import journal_is_applied, why_outdated
from mega_brain_dagster.registry.changes import changes_since_previous
from mega_brain_dagster.registry.database import Registry, open_registry
from mega_brain_dagster.registry.insights import read_insights
from mega_brain_dagster.registry.journal import JournalEntry, in_force, read_journal
from mega_brain_dagster.registry.lookup import UnknownEntityError
from mega_brain_dagster.registry.picks import quotes_about
from mega_brain_dagster.search.corpus import open_corpus
from mega_brain_dagster.search.filters import Filters
from mega_brain_dagster.search.query import ParsedQuery, matching_spans
from mega_brain_dagster.web.site import NotFound, Site, Visit

_AROUND = 12
"""Chunks on each side of the one that a source is opened at."""
_MOST_QUOTES = 16
_REPORT_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:; form-action 'none'; "
    "frame-ancestors 'none'"
)


def home(visit: Visit) -> Response:
    """Show the start page, with example subjects and what the latest publish changed."""
    published, changes, examples = visit.published, defaultdict(list), []
    latest = published and changes_since_previous(visit.site.home, private=visit.site.private)
    if published and latest:
        for change in latest.differences:
            changes[change.aspect, change.change].append(change.name)
        examples = [*published.contents.ready("role")[:1], *published.contents.ready("theme")[:2]]
    body = visit.render(
        "home.html",
        examples=examples,
        inbox=visit.site.home.inbox,
        changes=dict(changes),
        withheld=latest and latest.withheld,
        news=sorted(latest.insights, key=lambda each: (-len(each.contradicts), -len(each.adds))) if latest else (),
        built_at=published and datetime.fromisoformat(published.built_at).astimezone().strftime("%Y-%m-%d %H:%M"),
    )
    return visit.page(body)


def report(visit: Visit) -> Response:
    """Serve the home's report, for the links of the Dagster UI. It holds its own style and script."""
    # The shared build does not open while one of its sources has turned private.
    with open_registry(visit.site.home):
        if not visit.site.home.report.is_file():
            raise NotFound("There is no report yet. `mega-brain run` writes it.")
    if not journal_is_applied(visit.site.home):
        raise NotFound("The report is older than the registry or a decision. `mega-brain run` renews it.")
    return FileResponse(visit.site.home.report, headers={"Content-Security-Policy": _REPORT_POLICY})


def status(visit: Visit) -> Response:
    """Return the notice on pending work.

    Pages fetch it after they are shown, since looking through the inbox takes a while.
    """
    site = visit.site
    is_due = not site.is_applying and visit.published and why_outdated(site.home)
    return HTMLResponse(visit.state(outdated=bool(is_due), waited=bool(visit.text("waited"))))


def subjects(entity_type: EntityType, visit: Visit) -> Response:
    """List the roles, the people or the themes."""
    body = visit.render("subjects.html", entity_type=entity_type, contents=visit.contents)
    return visit.page(body, SECTIONS[entity_type])


def subject(entity_type: EntityType, visit: Visit) -> Response:
    """Show one subject: its document or else its best quotes, and why it stands as it does."""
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
        evidence = ""
        if not page.documents:
            shortlist, quotes = Shortlist(registry), quotes_about(registry, entity_type, name, limit=_MOST_QUOTES)
            distilled = shortlist.of([page.subject.key])[page.subject.key]
            evidence = visit.pages.evidence(page.subject, distilled, shortlist.beside(distilled, quotes))
    kind = "agent" if as_agent and "agent" in page.documents else page.main_kind
    body = visit.pages.subject(page, kind, evidence, why=why, home_option=visit.site.home_option)
    return visit.page(body, SECTIONS[entity_type])


def sources(visit: Visit) -> Response:
    """List the sources."""
    return visit.page(visit.render("sources.html", contents=visit.contents), "sources")


def source(visit: Visit) -> Response:
    """Show a source's insights, or a stretch of it around the cited chunk `at` or `near` another.

    An old citation is followed.
    """
    site, source_id, at = visit.site, visit.request.path_params["name"], visit.number("at")
    cited = None
    if at is not None:
        try:
            cited = show_citation(site.home, f"{source_id}:{at}", 0, private=site.private)
        except UnknownCitationError as error:
            raise NotFound(str(error)) from None
        source_id = cited.quote.source_id
        at = None if cited.is_removed else int(cited.quote.citation.rpartition(":")[2])
    found, near = visit.contents.sources.get(source_id), visit.number("near")
    if not found or (near is not None and not 1 <= near <= found["chunk_count"]):
        raise NotFound("No source has this passage. Search for it again.")
    with site.registry() as registry:
        person = registry.value("SELECT person FROM chunks WHERE chunk_id = ?", [f"{source_id}:{at}"])
        coverage = next(iter(registry.rows("FROM insight_coverage WHERE source_id = ?", [source_id])), None)
        insights = read_insights(registry, source_id=source_id) if coverage else []
        found = found | registry.rows("SELECT guests, warnings FROM sources WHERE source_id = ?", [source_id])[0]
    opening = min(_AROUND + 1, found["chunk_count"])
    frame = {"source": found, "coverage": coverage, "insight_count": len(insights), "opening": opening}
    if insights and not (cited or near or visit.text("q")):
        return visit.page(visit.render("source.html", **frame, insights=visit.pages.insights(insights)), "sources")
    near = near or at or opening
    shown = show_citation(site.home, f"{source_id}:{near}", _AROUND, private=site.private)
    query = None
    if text := visit.text("q"):
        with open_corpus(site.home, private=site.private) as corpus:
            query = corpus.parser.parse(text)
    first, last, step = near - len(shown.before), near + len(shown.after), 2 * _AROUND + 1
    body = visit.render(
        "source.html",
        **frame,
        insights=None,
        turns=list(enumerate((*shown.before, shown.quote, *shown.after), first)),
        at=at,
        cited=cited,
        person=person,
        q=text,
        mark=marker(query),
        earlier=max(near - step, 1) if first > 1 else None,
        later=min(near + step, found["chunk_count"]) if last < found["chunk_count"] else None,
    )
    return visit.page(body, "sources")


def nothing(_visit: Visit) -> Response:
    """Say that there is no page at this address."""
    raise NotFound("There is no page at this address.")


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
        return {"text": visit.pages.article(quoted), "warning": found.warning}

    return _page(visit, "brief", results)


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
    text, contents, published = visit.text("q"), visit.contents, visit.published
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


_PAIRS = 5


def review(visit: Visit) -> Response:
    """Show a few of the pairs of names that wait for a decision, with a quote for each side."""
    contents = visit.contents
    with visit.site.registry() as registry:
        seen, items = len(read_journal(visit.site.home)), open_reviews(registry)
        start = min(visit.number("skip") or 0, max(len(items) - 1, 0) // _PAIRS * _PAIRS)
        shown = items[start : start + _PAIRS]
        quotes = quotes_for(registry, shown)
    values = {"pairs": shown, "quotes": quotes, "start": start, "total": len(items), "size": _PAIRS, "seen": seen}
    return visit.page(visit.render("review.html", contents=contents, mark=_with_name_marked, **values), "review")


def standing_decisions(visit: Visit) -> Response:
    """List the decisions that this reader may undo."""
    site = visit.site
    body = visit.render("decisions.html", entries=_standing(site), shows_all=site.shows_history)
    return visit.page(body, "review")


def decide(visit: Visit) -> Response:
    """Take the decision that a form sends.

    One that would lose something is shown first, and taken once it is confirmed.
    """
    back = visit.form.get("back", "")
    if not back.startswith("/") or back.startswith("//") or "\\" in back or not back.isprintable():
        back = "/"
    with visit.site.deciding:
        if not (entry := visit.site.just_decided(visit.form)):
            with visit.site.registry() as registry:
                decision = _draft(visit, registry)
            if decision.warning and "confirmed" not in visit.form:
                return visit.page(visit.render("confirm.html", decision=decision, form=visit.form, back=back))
            entry = visit.site.decide(decision, visit.form)
    return RedirectResponse(URL(back).include_query_params(decided=entry.id), 303)


def _draft(visit: Visit, registry: Registry) -> corrections.Decision:
    """Return the decision that a form asks for, without recording it."""
    action, target = visit.form.get("action"), visit.form.get("target", "")
    if action in ("accept", "reject"):
        seen = visit.form.get("seen", "")
        if target not in {item.review_id for item in open_reviews(registry, int(seen) if seen.isdecimal() else 0)}:
            raise MegaBrainError(
                "This pair was withdrawn, since one of its names has been decided on since the page was shown. "
                "Nothing was changed. If it is still open, the review shows it anew."
            )
        if action == "reject":
            return answer_reviews(registry, reject=[target])[0]
        return answer_reviews(registry, accept=[target], keep=visit.form.get("keep"))[0]
    if action == "exclude":
        return corrections.exclude(registry, target)
    if action == "pin":
        given, _, subject = visit.form.get("to", "").partition(":")
        return corrections.pin(
            registry, target, subject or None, None, next((t for t in ENTITY_TYPES if t == given), None)
        )
    if action == "undo":
        if target not in {str(entry.id) for entry in _standing(visit.site)}:
            raise MegaBrainError("This decision is already undone, or is not one that the reader shows.")
        return decisions.undo(registry.home, target)
    raise UsageError("The form names no action. Reload the page, and try again.")


def _standing(site: Site) -> list[JournalEntry]:
    """Return the decisions that this reader may see and undo, the latest first."""
    standing = in_force(read_journal(site.home))[::-1]
    return standing if site.shows_history else [entry for entry in standing if entry.id in site.decided]


def _with_name_marked(text: str, name: str) -> Markup:
    start = fold_aligned(text).find(fold_aligned(name))
    return marked(text, [(start, start + len(name))] if start >= 0 else [])
