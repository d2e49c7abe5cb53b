"""The HTML pages that the reader and the report share: their addresses and their rendering."""

import html
import re
import shlex
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, cast
from urllib.parse import quote, unquote, urlencode

import comrak
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from mega_brain_dagster.core.config import packaged
from mega_brain_dagster.core.files import load_derived, save_derived
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import EntityType
from mega_brain_dagster.documents.decisions_log import describe_entry
from mega_brain_dagster.documents.insights import Distilled, as_markdown, entries_of
from mega_brain_dagster.documents.inventory import DocumentKind, SubjectKey
from mega_brain_dagster.documents.library import Contents, SubjectPage, resolved
from mega_brain_dagster.documents.markdown import escape, one_line, place_of, steps_note, web_address, write_quote
from mega_brain_dagster.documents.render import INDEX, words_of
from mega_brain_dagster.documents.subjects import Subject
from mega_brain_dagster.passages.facets import GENERAL, facets_of
from mega_brain_dagster.registry.insights import Insight
from mega_brain_dagster.registry.picks import by_facet
from mega_brain_dagster.registry.quotes import Quote, clock
from mega_brain_dagster.sources.recordings import is_recording

READER_PORT = 3030
SECTIONS: Mapping[EntityType, str] = {"theme": "topics", "concept": "frameworks", "person": "people", "role": "roles"}
"""The name of the page that lists each type of subject."""
_MOST_ENTRIES = 12
# These read the library's own output, in which every bracket and quotation mark of the text is escaped.
_TITLE = re.compile(r"\A<h1>.*</h1>\n")
_HEADING = re.compile(r"<h2>(.*)</h2>")
_IMAGE = re.compile(r'<img src="([^"]*)" alt="([^"]*)"[^>]*>')
_LINK = re.compile(r'<a href="([^"]*)"[^>]*>(.*?)</a>', re.DOTALL)
_CONTEXT = re.compile(r"(<blockquote>|</span></p>)\n<p><strong>([^<]*)</strong></p>")
_CREDIT = re.compile(r"— (?:(?<=<p>— )|(?<=” — ))((?:(?!” — |<code>)[^\n])*) · <code>([^<]*:\d+)</code>")
_CLAIM = re.compile(r"<p><strong>([^<]*)</strong> <em>\(([^<]*)\)</em></p>(?=\n<blockquote>)")
_FIGURES = re.compile(
    r"<table>(?=\n<thead>\n<tr>\n<th>[^<]*</th>\n(?:<th>.*\n){3}</tr>\n</thead>\n<tbody>\n<tr>\n(?:.*\n){3}<td>“)"
)
_QUOTED = re.compile('<blockquote>|<table class="figures">')
_TAG = re.compile(r"<[^>]*>")
Resolve = Callable[[str], str | None]
Credit = Callable[[str, str], str]
FOLDER = Path(__file__).with_name("html")
_INSTALL_OPTIONS = {"role": "--role", "person": "--expert", "theme": "--topic"}
_FOR_TERMINAL = re.compile(r"^(?![>|#]).*`mega-brain[ `].*\n?", re.MULTILINE)
_EMPTY_SECTION = re.compile(r"^## .*\n+(?=## |\Z)", re.MULTILINE)
_LISTED_SOURCE = re.compile(r"(?<=^- ).+(?=: \d[^:\n]*$)", re.MULTILINE)
_TIME = re.compile(r"(?:^|, |>)(?:(\d+):)?(\d+):(\d\d)\b")
_COMMAND = re.compile(r"`([^`]+)`")


def reader_address(home: Home) -> str:
    """Return where this home's reader was last served, else where it is by default."""
    stored = load_derived(home.evidence / "reader.json", lambda content: str(content["address"]))
    return stored or f"http://127.0.0.1:{READER_PORT}"


def note_reader_address(home: Home, address: str) -> None:
    """Record where the reader is served, for the links of every later run. A home that was never run is left alone."""
    with suppress(OSError):
        if home.evidence.is_dir():
            save_derived(home.evidence / "reader.json", {"address": address}, durable=False)


class ReaderLinks:
    """The addresses of the reader's pages."""

    live = True

    def page(self, name: str) -> str:
        """Return the address of a page that has a fixed name, such as "roles"."""
        return f"/{name}"

    def subject(self, entity_type: str, name: str, *, agent: bool = False) -> str:
        """Return the address of a subject's page or, with `agent`, of the agent file beside its dossier."""
        return f"/{SECTIONS[cast(EntityType, entity_type)]}/{quote(name, safe='')}{'?view=agent' if agent else ''}"

    def source(self, source_id: str, **query: object) -> str:
        """Return the address of a source's text. Empty values of the query are left out."""
        given = urlencode({name: value for name, value in query.items() if value})
        return f"/sources/{quote(source_id, safe='')}{'?' if given else ''}{given}"

    def passage(self, citation: str, marked: str = "") -> str:
        """Return the address that opens a source at a cited chunk, with the `marked` words highlighted."""
        source_id, _, ordinal = citation.rpartition(":")
        return f"{self.source(source_id, at=ordinal, q=marked)}#cited"


class ReportLinks:
    """The addresses inside the report, which holds no source's full text."""

    live = False

    def page(self, name: str) -> str:
        """Return the address of a page that has a fixed name, such as "roles"."""
        return f"#{name}"

    def subject(self, entity_type: str, name: str, *, agent: bool = False) -> str:
        """Return the address of a subject's page. The report has no agent file beside a dossier."""
        return "#" + quote(f"{entity_type}:{name}", safe="")


class Article(NamedTuple):
    """A document as HTML, in the parts that a page places apart."""

    opening: Markup
    """What stands between the title and the first section that holds a quote."""
    body: Markup
    headings: Sequence[tuple[str, str]]
    """The id and the text of each section of the body."""


def article(markdown: str, *, resolve: Resolve, credit: Credit) -> Article:
    """Convert Markdown to HTML, without raw HTML or images, and lead its links and citations to other pages.

    `resolve` gives the address for a link to a local file, if there is one. `credit` rewrites a quote's last line, from
    the HTML that stands before the citation and the citation itself.
    """

    def link(match: re.Match[str]) -> str:
        target = html.unescape(match[1])
        if address := web_address(target):
            return f'<a href="{html.escape(address)}" rel="noreferrer">{match[2]}</a>'
        address = resolve(unquote(target.partition("#")[0]))
        return f'<a href="{html.escape(address)}">{match[2]}</a>' if address else match[2]

    def cited(match: re.Match[str]) -> str:
        return credit(match[1], html.unescape(match[2]))

    text = _IMAGE.sub(r'<a href="\1">\2</a>', _TITLE.sub("", _rendered(markdown)))
    text = _CONTEXT.sub(r'\1\n<p class="context">\2</p>', _CREDIT.sub(cited, _LINK.sub(link, text)))
    text = _CLAIM.sub(
        r'<p class="claim"><b>\1</b> <small>\2</small></p>', _FIGURES.sub('<table class="figures">', text)
    )
    text = text.replace("<table", '<div class="scroll" tabindex="0"><table').replace("</table>", "</table></div>")
    text = text.replace("></th>", ">#</th>")
    start = text.rfind("<h2>", 0, quoted.start()) if (quoted := _QUOTED.search(text)) else 0
    headings: list[tuple[str, str]] = []

    def heading(match: re.Match[str]) -> str:
        headings.append((f"section-{len(headings) + 1}", html.unescape(_TAG.sub("", match[1]))))
        return f'<h2 id="{headings[-1][0]}">{match[1]}</h2>'

    return Article(Markup(text[: max(start, 0)]), Markup(_HEADING.sub(heading, text[max(start, 0) :])), headings)


def _rendered(markdown: str) -> str:
    """Convert Markdown to HTML. Raw HTML and links that would run code are left out."""
    extensions = comrak.ExtensionOptions()
    extensions.table = extensions.strikethrough = True
    return comrak.render_markdown(markdown, extensions)


class Pages:
    """The renderer of pages, in one language, for the reader or for the report.

    `templates` is a folder of further templates. `contents` is None while nothing is published.
    """

    def __init__(
        self, contents: Contents | None, links: ReaderLinks | ReportLinks, templates: Path, language: str
    ) -> None:
        self.contents, self.links = contents, links
        self._words = words_of(language)
        self._environment = _environment(templates, language)
        self._parts: Any = self._environment.get_template("parts.html").module

    def render(self, template: str, **values: object) -> Markup:
        """Fill a template with these values, the contents and the links."""
        shared = {"contents": self.contents, "links": self.links, "pages": self}
        return Markup(self._environment.get_template(template).render(shared | values))

    def subject(self, page: SubjectPage, kind: DocumentKind, evidence: str, **values: object) -> Markup:
        """Render a subject's page, with its document of this kind or, if it has none, with `evidence` as its text."""
        assert self.contents
        subject, path = page.subject, page.documents.get(kind)
        file = self.contents.folder.relative(path) if path else ""
        markdown = self.contents.markdown(path, whole=self.links.live, trim=self._trimmed) if path else evidence
        text, option = self.article(markdown, file, subject.key), _INSTALL_OPTIONS.get(subject.entity_type)
        install = f"mega-brain agents install . {option} {shlex.quote(subject.title)}"
        return self.render("subject.html", page=page, kind=kind, text=text, file=file, install=install, **values)

    def _trimmed(self, markdown: str) -> str:
        """Take out of a document the lines that give commands and, in the report, the warnings to its sender.

        In the reader, the sources that it lists become links.
        """
        if self.links.live:
            markdown = _LISTED_SOURCE.sub(self._source_link, markdown)
        else:
            markdown = re.sub(rf"^## {re.escape(self._words['warnings'])}\n(?:- .*\n|\n)*", "", markdown, flags=re.M)
        return _EMPTY_SECTION.sub("", _FOR_TERMINAL.sub("", markdown.replace(f"\n## {self._words['look_up']}\n", "")))

    def _source_link(self, named: re.Match[str]) -> str:
        source = self.contents and self.contents.source_named.get(named[0])
        return f"[{escape(source['title'])}]({ReaderLinks().source(source['source_id'])})" if source else named[0]

    def article(self, markdown: str, origin: str = "", subject: SubjectKey | None = None) -> Article:
        """Convert Markdown to HTML, with links relative to the file `origin`, and the pins to `subject` marked."""

        def resolve(target: str) -> str | None:
            if linked := self.contents and self.contents.linked_page(origin, target):
                return self.links.subject(*linked[0], agent=linked[1])
            if isinstance(self.links, ReaderLinks) and target.startswith("/sources/"):
                return self.links.source(target.removeprefix("/sources/"))
            return self.links.page("") if resolved(origin, target) == INDEX else None

        return article(markdown, resolve=resolve, credit=partial(self._credit, subject))

    def place(self, quote: Quote) -> str:
        """Return a quote's time, page or line, in the language of the pages."""
        return place_of(quote, self._words)

    def position(self, place: str) -> str:
        """Return a bare time, page or line in the language of the pages."""
        unit, _, number = place.partition(" ")
        return f"{self._words[unit]} {number}" if number else place

    def play(self, citation: str, seconds: float | None) -> Markup:
        """Return the button that plays a quote from this time, or nothing if its source has no recording."""
        source_id = citation.rpartition(":")[0]
        if seconds is None or not (self.links.live and self.contents and self.contents.recording(source_id)):
            return Markup()
        return Markup(self._parts.play(f"/recordings/{quote(source_id, safe='')}#t={int(seconds)}", clock(seconds)))

    def authorship(self, insight: Insight) -> str:
        """Return the mark that says what a model wrote of an insight, in the language of the pages."""
        return "; ".join(filter(None, [self._words["model_written"], steps_note(insight, self._words)]))

    def _credit(self, subject: SubjectKey | None, who_and_where: str, citation: str) -> str:
        """Rewrite the HTML of a quote's last line, so that it shows the source's title in place of its file."""
        source = self.contents and self.contents.sources.get(citation.rpartition(":")[0])
        cited = f"<code>{html.escape(citation)}</code>"
        if self.contents and source:
            who, path, where = who_and_where.rpartition(html.escape(one_line(source["path"]), quote=False))
            if path:
                speaker, comma, link = who.rpartition(", ")
                title = source_name(source["title"], source["path"], with_folder=not speaker)
                who_and_where = f"{speaker and f'<b>{speaker}</b>'}{comma}{link}{title}{where}"
            if isinstance(self.links, ReaderLinks):
                is_pinned = subject in self.contents.pins.get(citation, ())
                time = _TIME.search(where)
                seconds = time and 3600 * int(time[1] or 0) + 60 * int(time[2]) + int(time[3])
                cited = f"{self.play(citation, seconds)} {self._parts.opening(self.links.passage(citation), is_pinned)}"
        return f'<span class="credit"><span>{who_and_where}</span> {cited}</span>'

    def evidence(self, subject: Subject, distilled: Distilled, quotes: Sequence[Quote]) -> str:
        """Return, as Markdown, the insights and quotes of a subject that has no document."""
        entries = entries_of(distilled, self._words)[:_MOST_ENTRIES]
        grouped = by_facet(quotes)
        headings = self._words["role_facets" if subject.entity_type == "role" else "theme_facets"]
        if entries and grouped:
            grouped, headings = {GENERAL: [*chain(*grouped.values())]}, {GENERAL: self._words["more_quotes"]}
        blocks = [as_markdown(entries, self._words)]
        for facet in (facet for facet in facets_of(subject.entity_type) if facet in grouped):
            blocks += [f"## {headings[facet]}", *(write_quote(quote, self.place(quote)) for quote in grouped[facet])]
        return "\n\n".join(blocks)


def source_name(title: str, path: str, *, with_folder: bool) -> Markup:
    """Return a source's title as HTML and, with `with_folder`, its top folders, which tell whose handbook it is."""
    folder = "/".join(path.split("/")[:-1][:2]) if with_folder else ""
    cited = f'<cite title="{html.escape(path)}">{html.escape(title)}</cite>'
    return Markup(f"{cited} · {html.escape(folder)}" if folder else cited)


def translations(language: str) -> Mapping[str, str]:
    """Return this language's wording of each English sentence in the templates."""
    return {} if language == "en" else dict(packaged(FOLDER / f"words-{language}.yaml"))


@cache
def _environment(templates: Path, language: str) -> Environment:
    environment: Any = Environment(
        loader=FileSystemLoader([templates, FOLDER]),
        autoescape=True,
        auto_reload=False,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        extensions=["jinja2.ext.i18n"],
    )
    known, separators = translations(language), str.maketrans(",.", words_of(language)["separators"])

    def translate(sentence: str) -> str:
        return known.get(sentence, sentence)

    environment.install_gettext_callables(translate, lambda one, many, n: translate(one if n == 1 else many), True)
    environment.globals |= {"language": language, "sections": SECTIONS, "source_name": source_name}
    environment.tests["recording"] = is_recording
    environment.filters |= {
        "number": lambda value: f"{value:,.1f}".removesuffix(".0").translate(separators),
        "commands": lambda text: Markup(_COMMAND.sub(r"<code>\1</code>", str(Markup.escape(text)))),
        "web_address": web_address,
        "summary": describe_entry,
    }
    return environment  # type: ignore[no-any-return]
