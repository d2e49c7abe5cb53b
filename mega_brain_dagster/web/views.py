"""The reader's pages for browsing: the start page, subjects and sources."""

from collections import Counter, defaultdict
from datetime import datetime

from starlette.responses import FileResponse, HTMLResponse, RedirectResponse, Response

from mega_brain_dagster.core.database import Row
from mega_brain_dagster.core.errors import MegaBrainError
from mega_brain_dagster.core.records import EntityType
from mega_brain_dagster.core.text import fold, words
from mega_brain_dagster.curation.explanations import UnknownCitationError, explain_entity, show_citation
from mega_brain_dagster.documents.insights import Shortlist
from mega_brain_dagster.documents.pages import SECTIONS
from mega_brain_dagster.documents.writer import held_back
from mega_brain_dagster.pipeline import journal_is_applied, why_outdated
from mega_brain_dagster.registry.database import open_registry
from mega_brain_dagster.registry.exclusions import Exclusions
from mega_brain_dagster.registry.jobs import job_of
from mega_brain_dagster.registry.lookup import UnknownEntityError
from mega_brain_dagster.registry.picks import quotes_about
from mega_brain_dagster.search.corpus import open_corpus
from mega_brain_dagster.web.questions import marker
from mega_brain_dagster.web.visit import NotFound, Visit

_AROUND = 12
"""Chunks on each side of the one that a source is opened at."""
_MOST_QUOTES, _SOURCES, _MOST_FOLDERS = 16, 40, 24
_MENTIONS = """
    SELECT source_id, count(*) AS mentions, arg_min(chunk_id, (-weight, chunk_id)) AS citation FROM mentions
    WHERE entity_type = 'role' AND canonical IN ? GROUP BY source_id ORDER BY mentions DESC, source_id LIMIT 6
"""
_RIVALS = "SELECT if(name = $2, candidate, name) FROM review_queue WHERE entity_type = $1 AND $2 IN (name, candidate)"
_ON_THEME = "SELECT source_id, count(*) FROM theme_assignments WHERE theme = ? GROUP BY ALL"
_REPORT_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:; form-action 'none'; "
    "frame-ancestors 'none'"
)


def home(visit: Visit) -> Response:
    """Show the start page, with example subjects and what the latest publish changed."""
    published, changes, examples = visit.published, defaultdict(list), []
    latest = published and visit.site.changes(published)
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
    """List the roles, the people, the themes or the frameworks."""
    body = visit.render("subjects.html", entity_type=entity_type, contents=visit.contents)
    return visit.page(body, SECTIONS[entity_type])


def subject(entity_type: EntityType, visit: Visit) -> Response:
    """Show one subject: its document or else its best quotes, and why it stands as it does."""
    name, contents, links = visit.request.path_params["name"], visit.contents, visit.pages.links
    as_agent = visit.text("view") == "agent"
    with visit.site.registry() as registry:
        if not (page := contents.subjects.get((entity_type, name))):
            try:
                why = explain_entity(registry, name, entity_type)
            except UnknownEntityError as error:
                raise NotFound(str(error)) from None
            canonical = job_of(registry, why.canonical) if entity_type == "role" else why.canonical
            if (entity_type, canonical) not in contents.subjects:
                raise NotFound(f"{why.title} has no page. {why.decision.reason}")
            return RedirectResponse(links.subject(entity_type, canonical, agent=as_agent), 303)
        evidence = ""
        if not page.documents:
            shortlist, quotes = Shortlist(registry), quotes_about(registry, entity_type, name, limit=_MOST_QUOTES)
            distilled = shortlist.of([page.subject.key])[page.subject.key]
            evidence = visit.pages.evidence(page.subject, distilled, shortlist.beside(distilled, quotes))
        rivals = registry.column(_RIVALS, [entity_type, name])
        mentions = registry.rows(_MENTIONS, [[name, *page.subject.titles]]) if entity_type == "role" else []
    kind = "agent" if as_agent and "agent" in page.documents else page.main_kind
    main = page.documents.get(page.main_kind)
    document = visit.site.home.relative(main) if main else None
    held = held_back(visit.site.home, entity_type, name, document, due=page.subject.ready and not main)
    values = {"rivals": rivals, "mentions": mentions, "held_back": held, "home_option": visit.site.home_option}
    return visit.page(visit.pages.subject(page, kind, evidence, **values), SECTIONS[entity_type])


def sources(visit: Visit) -> Response:
    """List the sources that fit the filters: the latest first or, on a topic, those that say the most on it."""
    contents, given = visit.contents, {name: visit.text(name) for name in ("q", "topic", "speaker", "folder")}
    wanted, inside = words(given["q"]), f"{given['folder']}/" if given["folder"] else ""

    def fits(source: Row) -> bool:
        if not source["path"].startswith(inside) or given["speaker"] not in ("", *source["speakers"]):
            return False
        names = fold(" ".join([source["title"], source["path"], *source["speakers"]])) if wanted else ""
        return all(word in names for word in wanted)

    found, passages = list(filter(fits, contents.sources.values())), dict[str, int]()
    if given["topic"]:
        with visit.site.registry() as registry:
            passages = dict(registry.connection.execute(_ON_THEME, [given["topic"]]).fetchall())
        found = [source for source in found if source["source_id"] in passages]
        found.sort(key=lambda source: -passages[source["source_id"]])
    below = (source["path"].removeprefix(inside).partition("/") for source in found)
    folders = sorted(Counter(folder for folder, slash, _ in below if slash).most_common(_MOST_FOLDERS))
    values = {"listed": visit.paged(found, _SOURCES), "given": given, "folders": folders, "passages": passages}
    return visit.page(visit.render("sources.html", **values), "sources")


def files(visit: Visit) -> Response:
    """List the files that could not be read, were read with a warning, or are copies."""
    return visit.page(visit.render("files.html", contents=visit.contents), "sources")


def source(visit: Visit) -> Response:
    """Show a source's outline, or a stretch of its text around the cited chunk `at` or `near` another.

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
        warnings = registry.value("SELECT warnings FROM sources WHERE source_id = ?", [source_id])
        sections = site.outline(registry, found).sections
    has_outline = len(sections) > 1 or any(section.insights for section in sections)
    frame = {"source": found, "coverage": coverage, "warnings": warnings or ()}
    frame["outline"] = sections if has_outline else ()
    if has_outline and not (cited or near or visit.text("q")):
        return visit.page(visit.render("source.html", **frame, turns=None, mark=marker(None)), "sources")
    near = near or at or min(_AROUND + 1, found["chunk_count"])
    shown = show_citation(site.home, f"{source_id}:{near}", _AROUND, private=site.private)
    query = None
    if text := visit.text("q"):
        with open_corpus(site.home, private=site.private) as corpus:
            query = corpus.parser.parse(text)
    first, last, step = near - len(shown.before), near + len(shown.after), 2 * _AROUND + 1
    body = visit.render(
        "source.html",
        **frame,
        near=near,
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


def recording(visit: Visit) -> Response:
    """Serve the recording of a source, in the ranges that a player asks for, unless it holds what may not be shown."""
    source_id, site = visit.request.path_params["name"], visit.site
    if not (file := visit.contents.recording(source_id)):
        raise NotFound("No source with this id has a recording.")
    recordings = visit.contents.recordings
    # Captions and notes may stand beside one recording, and what is hidden in either is heard in it.
    source_ids = [other for other, path in recordings.items() if path == recordings[source_id]]
    with site.registry() as registry:
        chunks = registry.rows("SELECT chunk_id, has_secret FROM chunks WHERE source_id IN ?", [source_ids])
        exclusions = Exclusions.of(site.home)
        texts = registry.texts(chunk["chunk_id"] for chunk in chunks) if exclusions else {}
    if any(chunk["has_secret"] for chunk in chunks) or any(map(exclusions.cover, texts.values())):
        raise MegaBrainError("This recording is not played here, since it holds an excluded passage or a secret.")
    return FileResponse(file)


def nothing(_visit: Visit) -> Response:
    """Say that there is no page at this address."""
    raise NotFound("There is no page at this address.")
