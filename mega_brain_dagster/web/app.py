"""The reader's addresses, and what guards every one of them."""

from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware, RequestResponseEndpoint
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import FileResponse, PlainTextResponse, Response
from starlette.routing import Route

from mega_brain_dagster.core.errors import MegaBrainError, UsageError, describe_error
from mega_brain_dagster.core.log import log_error
from mega_brain_dagster.documents.pages import FOLDER, SECTIONS
from mega_brain_dagster.web import decisions, questions, views
from mega_brain_dagster.web.site import Site
from mega_brain_dagster.web.visit import NotFound, Visit, error_page

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; "
    "img-src data:; media-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    # With no-referrer, browsers would send our own forms without their origin.
    "Referrer-Policy": "same-origin",
    "Cache-Control": "private, no-cache",
}
_FILES = (FOLDER / "style.css", FOLDER / "pages.js", Path(__file__).with_name("reader.js"))
_MOST_FIELDS, _LONGEST_FIELD = 20, 10_000

View = Callable[[Visit], Response]


def build_app(site: Site) -> Starlette:
    """Return the reader's web app, which answers only on loopback and takes changes only from its own pages."""
    pages: dict[str, View] = {
        "/": views.home,
        "/status": views.status,
        "/report.html": views.report,
        "/search": questions.answer,
        "/brief": questions.briefing,
        "/brief.md": questions.briefing_file,
        "/files": views.files,
        "/sources": views.sources,
        "/sources/{name:path}": views.source,
        "/recordings/{name:path}": views.recording,
        "/review": decisions.review,
        "/decisions": decisions.standing_decisions,
    }
    for entity_type, section in SECTIONS.items():
        pages[f"/{section}"] = partial(views.subjects, entity_type)
        pages[f"/{section}/{{name:path}}"] = partial(views.subject, entity_type)
    routes = [
        *(Route(f"/static/{path.name}", _file(path)) for path in _FILES),
        *(Route(path, _endpoint(site, view)) for path, view in pages.items()),
        Route("/search", _endpoint(site, questions.answer), methods=["POST"]),
        Route("/decide", _endpoint(site, decisions.decide), methods=["POST"]),
        Route("/{name:path}", _endpoint(site, views.nothing)),
    ]
    guards = [
        Middleware(TrustedHostMiddleware, allowed_hosts=["127.0.0.1", "localhost"]),
        Middleware(BaseHTTPMiddleware, dispatch=_guard),
    ]
    return Starlette(routes=routes, middleware=guards)


async def _guard(request: Request, call_next: RequestResponseEndpoint) -> Response:
    if request.method in ("GET", "HEAD") or request.headers.get("origin") == f"http://{request.headers['host']}":
        response = await call_next(request)
    else:
        response = PlainTextResponse("Changes are taken only from the reader's own pages.", 403)
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    return response


def _file(path: Path) -> Callable[[Request], Response]:
    return lambda _: FileResponse(path)


def _endpoint(site: Site, view: View) -> Callable[[Request], Awaitable[Response]]:
    """Wrap a view so that it runs in a thread, and any error becomes a page that says what went wrong."""

    def respond(request: Request, form: dict[str, str]) -> Response:
        try:
            return view(Visit(site, request, form))
        except (MegaBrainError, OSError) as error:
            status = 404 if isinstance(error, NotFound) else 400 if isinstance(error, UsageError) else 409
            return error_page(site, describe_error(error), status)
        except Exception as error:
            log_error(site.home, error, during=f"reader {request.url.path.split('/')[1]}")
            told = f"Unexpected {type(error).__name__}. The home's logs/intelligence.log has the details."
            return error_page(site, told, 500)

    async def endpoint(request: Request) -> Response:
        async with request.form(max_files=0, max_fields=_MOST_FIELDS, max_part_size=_LONGEST_FIELD) as form:
            fields = {name: str(value) for name, value in form.items()}
        return await run_in_threadpool(respond, request, fields)

    return endpoint
