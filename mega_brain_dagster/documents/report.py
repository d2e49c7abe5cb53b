"""`report.html`: the shared pages in one file that works offline. Each is an inert template until it is opened."""

import hashlib
import html
import math
import re
from base64 import b64encode
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from markupsafe import Markup

from mega_brain_dagster.core.files import write_file
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.text import digest
from mega_brain_dagster.documents.inventory import MARK_REACH, Stamp, read_stamp
from mega_brain_dagster.documents.library import Contents
from mega_brain_dagster.documents.markdown import one_line
from mega_brain_dagster.documents.notes import NO_NOTES
from mega_brain_dagster.documents.pages import FOLDER, SECTIONS, Pages, ReportLinks
from mega_brain_dagster.documents.subjects import Catalogue, shared_registry
from mega_brain_dagster.language import LANGUAGES, stopwords
from mega_brain_dagster.registry.database import Registry
from mega_brain_dagster.registry.picks import pick
from mega_brain_dagster.registry.policy import load_policy

_HERE = FOLDER / "report"
_MOST_QUOTES = 8
"""On a subject that has no document."""
_KEYED_PAGE = re.compile(r' data-key="(\w+)-(\w+)">')
_CITED_SOURCE = re.compile(r"· `+ ?([^`\n].*):\d+ ?`")
_LOCAL_LINK = re.compile(r"\]\(([^():#]+\.md)")
_ROLES, _ROW, _LEFT, _SPAN, _TOP, _LONGEST_TITLE = 15, 22, 190, 380, 28, 28
_COLOURS = {"ready": "#0f766e", "refused": "#c2801a", "below": "#94a3b8"}


class _Page(NamedTuple):
    """One page of the report."""

    address: str
    section: str
    body: Markup
    names: str = ""
    """Those by which the search finds it."""
    key: str = ""
    """A hash of what it is made from, and one of its body."""


def write_report(home: Home, catalogue: Catalogue | None = None) -> bool:
    """Write the report of the shared (L2) registry. Returns whether it changed."""
    earlier = home.report.read_bytes().decode(errors="replace") if home.report.is_file() else ""
    read_stamp(earlier[:MARK_REACH], home.report)  # Refuses a newer format.
    with shared_registry(home, catalogue.registry if catalogue else None) as registry:
        return write_file(home.report, render_report(catalogue or Catalogue(registry), home, earlier))


def render_report(catalogue: Catalogue, folder: Home, earlier: str = "") -> bytes:
    """Return the report, with the documents that are in `folder`. Unchanged pages come from the `earlier` report."""
    contents = Contents(catalogue, folder)
    pages = Pages(contents, ReportLinks(), _HERE, catalogue.language)
    style = (FOLDER / "style.css").read_text("utf-8")
    script = "\n".join(path.read_text("utf-8") for path in (FOLDER / "pages.js", _HERE / "report.js"))
    return pages.render(
        "report.html",
        stamp=Markup(Stamp(catalogue.registry.facts.policy_version, catalogue.layer)),
        policy=f"default-src 'none'; style-src {_allowed(style)}; script-src {_allowed(script)}; img-src data:",
        style=Markup(style),
        script=Markup(script),
        section="",
        date=_date(catalogue),
        listed=list(_pages(catalogue, contents, pages, earlier)),
    ).encode()


def _date(catalogue: Catalogue) -> Markup:
    """Return the day of the build, which is all in a report that does not follow from the inputs."""
    return Markup('<time class="made">{}</time>').format(catalogue.registry.facts.built_at[:10])


def _pages(catalogue: Catalogue, contents: Contents, pages: Pages, earlier: str) -> Iterator[_Page]:
    links = pages.links
    yield _Page(links.page(""), "", pages.render("home.html", examples=(), date=_date(catalogue)))
    for entity_type, section in SECTIONS.items():
        yield _Page(links.page(section), section, pages.render("subjects.html", entity_type=entity_type))
    yield _Page(links.page("sources"), "sources", pages.render("sources.html"))
    small_words = sorted({word for language in LANGUAGES for word in stopwords(language)})
    yield _Page(links.page("search"), "", pages.render("search.html", small_words=small_words))
    yield from _subject_pages(catalogue, contents, pages, earlier)


def _subject_pages(catalogue: Catalogue, contents: Contents, pages: Pages, earlier: str) -> Iterator[_Page]:
    """Yield the page of each subject that has any to show. One whose key is unchanged is taken from `earlier`."""
    kept, listed = _keyed_pages(earlier), []
    for page in (page for page in contents.subjects.values() if page.has_text):
        shown = _shown_of(contents, page.documents.get(page.main_kind))
        listed.append((page, digest(catalogue.key(page.subject), repr(page.other_names), shown)))
    bare = [page.subject for page, key in listed if key not in kept and not page.documents]
    quotes, distilled = catalogue.quotes(bare), catalogue.shortlist.of([subject.key for subject in bare])
    for page, key in listed:
        subject = page.subject
        if not (keyed := kept.get(key)):
            evidence = ""
            if not page.documents:
                loose = catalogue.shortlist.beside(distilled[subject.key], list(quotes[subject.key]))
                evidence = pages.evidence(subject, distilled[subject.key], pick(loose, limit=_MOST_QUOTES))
            body = pages.subject(page, page.main_kind, evidence)
            keyed = body, digest(body)
        names, address = "|".join([subject.title, *page.other_names]), pages.links.subject(*subject.key)
        yield _Page(address, SECTIONS[subject.entity_type], keyed[0], names, f"{key}-{keyed[1]}")


def _shown_of(contents: Contents, path: Path | None) -> str:
    """Return a hash of a document, with the titles of the sources that it cites and the pages that it links to."""
    if not path:
        return ""
    text, place = path.read_bytes().decode(errors="replace"), contents.folder.relative(path)
    if NO_NOTES not in text:  # What may be shown of the notes depends on the private sources too.
        text = contents.markdown(path, whole=False)
    cited = (contents.sources.get(source_id) for source_id in dict.fromkeys(_CITED_SOURCE.findall(text)))
    linked = (contents.linked_page(place, target) for target in dict.fromkeys(_LOCAL_LINK.findall(text)))
    titles = [source and (source["title"], source["path"]) for source in cited]
    return digest(text, place, repr(titles), repr(list(linked)))


def _keyed_pages(report: str) -> dict[str, tuple[Markup, str]]:
    """Return the body and the checksum of each page of a report, by its key. One that was altered since is left out."""
    found = (_KEYED_PAGE.search(part) for part in report.split("</template>"))
    bodies = ((match, match.string[match.end() :]) for match in found if match)
    return {match[1]: (Markup(body), match[2]) for match, body in bodies if digest(body) == match[2]}


def _allowed(text: str) -> str:
    """Return the source expression by which a content security policy allows this very script or style."""
    return f"'sha256-{b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def key_chart(registry: Registry) -> str:
    """Draw the strongest roles against their threshold, as an SVG of bars on a logarithmic scale."""
    bar = float(load_policy(registry.home).tiers.established.min_weighted_score)
    roles = registry.rows(f"""
        SELECT e.title, e.weighted_score::DOUBLE AS points,
            CASE WHEN t.refusal NOTNULL THEN 'refused' WHEN t.tier = 'established' THEN 'ready' ELSE 'below' END state
        FROM entities e LEFT JOIN triggers t ON t.entity_type = e.entity_type AND t.subject = e.canonical
        WHERE e.entity_type = 'role' ORDER BY points DESC, e.canonical LIMIT {_ROLES}
    """)
    scale = _SPAN / math.log1p(max([bar, 1, *(role["points"] for role in roles)]))
    height, line = _TOP + _ROW * len(roles) + 8, _LEFT + scale * math.log1p(bar)
    shapes = [f'<path d="M{line:.0f} 20V{height}" stroke="#475569" stroke-dasharray="4 3"/>']
    shapes.append(f'<text x="{line:.0f}" y="14" text-anchor="middle">threshold: {bar:g} points (log scale)</text>')
    for index, role in enumerate(roles):
        top, width = _TOP + _ROW * index, scale * math.log1p(role["points"])
        title = html.escape(one_line(role["title"])[:_LONGEST_TITLE])
        points = f"{role['points']:,.1f}".removesuffix(".0")
        note = ", not written" if role["state"] == "refused" else ""
        shapes += [
            f'<text x="{_LEFT - 8}" y="{top + 12}" text-anchor="end">{title}</text>',
            f'<rect x="{_LEFT}" y="{top}" width="{width:.0f}" height="16" rx="2" fill="{_COLOURS[role["state"]]}"/>',
            f'<text x="{_LEFT + width + 6:.0f}" y="{top + 12}">{points}{note}</text>',
        ]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="700" height="{height}" font-family="sans-serif" '
        f'font-size="12" fill="#1e293b"><rect width="100%" height="100%" fill="#fff"/>{"".join(shapes)}</svg>'
    )
