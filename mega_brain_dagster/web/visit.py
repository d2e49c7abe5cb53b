"""One request to the reader, and the frame around the page that answers it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, TypeVar
from urllib.parse import urlencode

from markupsafe import Markup
from starlette.requests import Request
from starlette.responses import HTMLResponse

from mega_brain_dagster.core.errors import MegaBrainError, UsageError
from mega_brain_dagster.core.runs import run_status
from mega_brain_dagster.documents.library import Contents
from mega_brain_dagster.documents.pages import Pages, ReaderLinks
from mega_brain_dagster.web.site import TEMPLATES, Published, Site

_LONGEST_NUMBER = 9
Item = TypeVar("Item")


@dataclass(frozen=True, slots=True)
class Paged(Generic[Item]):
    """One page of a list."""

    items: Sequence[Item]
    start: int
    total: int
    earlier: str | None
    """The address of the page before, if there is one."""
    later: str | None


class NotFound(MegaBrainError):
    """Nothing has this address."""


class Visit:
    """One request to the reader: what it asks for, and the means to render the page that answers it."""

    def __init__(self, site: Site, request: Request, form: Mapping[str, str]) -> None:
        self.site, self.request, self.form = site, request, form

    @cached_property
    def published(self) -> Published | None:
        """What is published, read once for the whole request."""
        return self.site.published()

    @cached_property
    def pages(self) -> Pages:
        """The renderer of this request's page."""
        return self.site.pages(self.published)

    @property
    def contents(self) -> Contents:
        """The published subjects and sources. Before the first run, asking for them gives a page that says so."""
        if not self.pages.contents:
            raise NotFound("Nothing is published yet. Put files in the inbox, then run `mega-brain run`.")
        return self.pages.contents

    def address(self, **changed: object) -> str:
        """Return the request's own address with these parameters changed, and none that announces a decision."""
        given = {**self.request.query_params, "decided": None, **changed}
        query = urlencode({name: value for name, value in given.items() if value})
        return f"{self.request.scope['raw_path'].decode()}?{query}".removesuffix("?")

    def paged(self, items: Sequence[Item], size: int) -> Paged[Item]:
        """Return the page of a list that the parameter `skip` asks for, or the last if the list has become shorter."""
        start = min(self.number("skip") or 0, max(len(items) - 1, 0) // size * size)
        earlier = self.address(skip=max(start - size, 0)) if start else None
        later = self.address(skip=start + size) if start + size < len(items) else None
        return Paged(items[start : start + size], start, len(items), earlier, later)

    def text(self, name: str) -> str:
        """Return a parameter of the address, or an empty text."""
        return self.request.query_params.get(name, "").strip()

    def number(self, name: str) -> int | None:
        """Return a parameter of the address as a whole number, or None if it is absent."""
        if (given := self.text(name)) and not (given.isdecimal() and len(given) <= _LONGEST_NUMBER):
            raise UsageError(f"In the address, {name} is {given!r}, but it must be a whole number.")
        return int(given) if given else None

    def render(self, template: str, **values: object) -> Markup:
        """Render a template with these values and the request's own address."""
        own = {"here": self.address(), "address": self.address, "home_option": self.site.home_option}
        return self.pages.render(template, **own, **values)

    def state(self, **values: object) -> Markup:
        """Render the notice that work is under way, has failed or is due."""
        site = self.site
        run = run_status(site.home)
        return site.pages(None).render(
            "state.html",
            **{"outdated": None, "waited": False} | values,
            applying=site.is_applying,
            failure=site.failure,
            run=run.state if run else None,
        )

    def page(self, body: Markup, section: str = "", status: int = 200, *, title: str | None = None) -> HTMLResponse:
        """Return a whole page: this body inside the navigation and the notices."""
        published = self.published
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
    """Return a page with an error message. It renders even where the fault is in the registry or the settings."""
    try:
        pages = site.pages(site.published())
    except (MegaBrainError, OSError):
        pages = Pages(None, ReaderLinks(), TEMPLATES, "en")
    body = pages.render("error.html", message=message, status=status)
    frame = {"state": "", "decided": None, "private": site.private, "hides_private": False}
    return HTMLResponse(pages.render("frame.html", body=body, section="", title=str(status), **frame), status)
