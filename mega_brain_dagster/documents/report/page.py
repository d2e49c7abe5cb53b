"""The report, put together from the shared pages. Each is an inert template until its address is opened."""

import hashlib
from base64 import b64encode
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from markupsafe import Markup

from mega_brain_dagster.core.files import write_file
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.documents.inventory import Stamp, read_stamp
from mega_brain_dagster.documents.pages.addresses import SECTIONS, ReportLinks
from mega_brain_dagster.documents.pages.contents import Contents
from mega_brain_dagster.documents.pages.rendering import FOLDER, Pages
from mega_brain_dagster.documents.profiles import Catalogue
from mega_brain_dagster.language import LANGUAGES, stopwords
from mega_brain_dagster.registry.database import Registry, open_registry
from mega_brain_dagster.registry.picks import pick

_HERE = Path(__file__).parent
_MOST_QUOTES = 8
"""On a subject that has no document."""
_REVIEWS = "SELECT entity_type, name, candidate FROM review_queue ORDER BY impact DESC, review_id"


class _Page(NamedTuple):
    address: str
    section: str
    body: Markup
    names: str = ""
    """Those by which the search finds it."""


def write_report(home: Home) -> bool:
    """Write the report of the shared (L2) registry. Returns whether it changed."""
    if home.report.is_file():
        with home.report.open(encoding="utf-8", errors="replace") as file:
            read_stamp(file.read(4096), home.report)  # Refuses a newer format.
    with open_registry(home, private=False) as registry:
        return write_file(home.report, render_report(registry, home))


def render_report(registry: Registry, folder: Home) -> bytes:
    """The file. It holds the documents that are in `folder`."""
    catalogue = Catalogue(registry)
    contents = Contents(catalogue, folder)
    pages = Pages(contents, ReportLinks(), _HERE / "templates", catalogue.language)
    style = (FOLDER / "style.css").read_text("utf-8")
    script = "\n".join(path.read_text("utf-8") for path in (FOLDER / "pages.js", _HERE / "report.js"))
    return pages.render(
        "report.html",
        stamp=Markup(Stamp(registry.facts.policy_version, catalogue.layer)),
        policy=f"default-src 'none'; style-src {_allowed(style)}; script-src {_allowed(script)}; img-src data:",
        style=Markup(style),
        script=Markup(script),
        section="",
        listed=list(_pages(catalogue, contents, pages)),
    ).encode()


def _pages(catalogue: Catalogue, contents: Contents, pages: Pages) -> Iterator[_Page]:
    links = pages.links
    yield _Page(links.page(""), "", pages.render("home.html", examples=(), inbox=None, home_option=""))
    for entity_type, section in SECTIONS.items():
        yield _Page(links.page(section), section, pages.render("subjects.html", entity_type=entity_type))
    yield _Page(links.page("sources"), "sources", pages.render("sources.html"))
    small_words = sorted({word for language in LANGUAGES for word in stopwords(language)})
    yield _Page(links.page("search"), "", pages.render("search.html", small_words=small_words))
    if contents.to_review:
        yield _Page(
            links.page("review"), "review", pages.render("review.html", pairs=catalogue.registry.rows(_REVIEWS))
        )
    for profile in catalogue.profiles():
        subject, page = profile.subject, contents.subjects[profile.subject.key]
        quotes = () if page.documents else pick(profile.quotes, limit=_MOST_QUOTES)
        for kind in page.documents or [page.main_kind]:
            is_main = kind == page.main_kind
            yield _Page(
                links.subject(*subject.key, agent=not is_main),
                SECTIONS[subject.entity_type],
                pages.subject(page, kind, quotes, why=None, home_option=""),
                "|".join([subject.title, *page.other_names]) if is_main else "",
            )


def _allowed(text: str) -> str:
    """The source of a content security policy that allows this very text."""
    return f"'sha256-{b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
