"""One request: what it asks for, and the frame around the page that answers it."""

from collections.abc import Mapping
from urllib.parse import urlencode

from markupsafe import Markup
from starlette.requests import Request
from starlette.responses import HTMLResponse

from mega_brain_dagster.core.errors import MegaBrainError, UsageError
from mega_brain_dagster.core.runs import run_status
from mega_brain_dagster.documents.pages import Contents, Pages, ReaderLinks
from mega_brain_dagster.web.site import TEMPLATES, Site

_LONGEST_NUMBER = 9


class NotFound(MegaBrainError):
    """Nothing has this address, or has it no longer."""


class Visit:
    def __init__(self, site: Site, request: Request, form: Mapping[str, str]) -> None:
        self.site, self.request, self.form = site, request, form
        self.pages = site.pages()

    @property
    def contents(self) -> Contents:
        if not self.pages.contents:
            raise NotFound("Nothing is published yet. Put files in the inbox, then run `mega-brain run`.")
        return self.pages.contents

    @property
    def here(self) -> str:
        """Its own address, without the note of a decision."""
        query = urlencode([pair for pair in self.request.query_params.multi_items() if pair[0] != "decided"])
        return f"{self.request.scope['raw_path'].decode()}?{query}".removesuffix("?")

    def text(self, name: str) -> str:
        return self.request.query_params.get(name, "").strip()

    def number(self, name: str) -> int | None:
        if (given := self.text(name)) and not (given.isdecimal() and len(given) <= _LONGEST_NUMBER):
            raise UsageError(f"In the address, {name} is {given!r}, but it must be a whole number.")
        return int(given) if given else None

    def render(self, template: str, **values: object) -> Markup:
        return self.pages.render(template, here=self.here, home_option=self.site.home_option, **values)

    def state(self, **values: object) -> Markup:
        """The notice that work is under way, or has failed."""
        site = self.site
        run = run_status(site.home)
        return self.render(
            "state.html",
            **{"outdated": None, "waited": False} | values,
            applying=site.is_applying,
            failure=site.failure,
            run=run.state if run else None,
        )

    def page(self, body: Markup, section: str = "", status: int = 200, *, title: str | None = None) -> HTMLResponse:
        published = self.site.published()
        framed = self.render(
            "frame.html",
            body=body,
            section=section,
            title=title or Markup(body.partition("<h1")[2].partition("</h1>")[0].partition(">")[2]).striptags(),
            state=self.state(),
            decided=self.site.decided.get(self.number("decided") or 0),
            private=self.site.private,
            hides_private=bool(published and published.hides_private),
        )
        return HTMLResponse(framed, status)


def error_page(site: Site, message: str, status: int) -> HTMLResponse:
    """It stands even where the fault is in the registry or the settings, which every other page needs."""
    try:
        pages = site.pages()
    except (MegaBrainError, OSError):
        pages = Pages(None, ReaderLinks(), TEMPLATES, "en")
    body = pages.render("error.html", message=message, status=status)
    frame = {"state": "", "decided": None, "private": site.private, "hides_private": False}
    return HTMLResponse(pages.render("frame.html", body=body, section="", title=str(status), **frame), status)
