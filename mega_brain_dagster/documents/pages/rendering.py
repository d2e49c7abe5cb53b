"""Filling the templates, in the home's language, for the reader or for the report."""

import html
import posixpath
import re
import shlex
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from mega_brain_dagster.core.config import packaged
from mega_brain_dagster.documents.decisions_log import describe_entry
from mega_brain_dagster.documents.drafting import INDEX
from mega_brain_dagster.documents.hand_edits import take_apart
from mega_brain_dagster.documents.inventory import DocumentKind, read_text
from mega_brain_dagster.documents.markdown import one_line, web_address
from mega_brain_dagster.documents.pages.addresses import SECTIONS, ReaderLinks, ReportLinks
from mega_brain_dagster.documents.pages.contents import Contents, SubjectPage
from mega_brain_dagster.documents.pages.markdown_html import Article, article
from mega_brain_dagster.documents.quote_blocks import place_of, write_quote
from mega_brain_dagster.documents.templating import words_of
from mega_brain_dagster.passages.facets import facets_of
from mega_brain_dagster.registry.picks import by_facet
from mega_brain_dagster.registry.quotes import Quote

FOLDER = Path(__file__).parent
_INSTALL_OPTIONS = {"role": "--role", "person": "--expert", "theme": "--topic"}
_COMMAND = re.compile(r"`([^`]+)`")


class Pages:
    """`templates` is a folder of further templates. Without `contents`, nothing is published."""

    def __init__(
        self, contents: Contents | None, links: ReaderLinks | ReportLinks, templates: Path, language: str
    ) -> None:
        self.contents, self.links = contents, links
        self._words = words_of(language)
        self._environment = _environment(templates, language)
        self._open = self._environment.get_template("parts.html").module.open_label()  # type: ignore[attr-defined]

    def render(self, template: str, **values: object) -> Markup:
        shared = {"contents": self.contents, "links": self.links, "pages": self}
        return Markup(self._environment.get_template(template).render(shared | values))

    def subject(self, page: SubjectPage, kind: DocumentKind, quotes: Sequence[Quote], **values: object) -> Markup:
        """Its document of this kind, or else these quotes."""
        assert self.contents
        subject, path = page.subject, page.documents.get(kind)
        file = self.contents.folder.relative(path) if path else ""
        if path:
            # That sentence tells how to look up a citation in a terminal.
            text = self.article(take_apart(read_text(path) or "")[1].replace(self._words["dossier_intro"], "", 1), file)
        else:
            text = (
                self.article(self._quoted(subject.entity_type, quotes)) if quotes else Article(Markup(), Markup(), ())
            )
        install = f"mega-brain agents install . {_INSTALL_OPTIONS[subject.entity_type]} {shlex.quote(subject.title)}"
        return self.render("subject.html", page=page, kind=kind, text=text, file=file, install=install, **values)

    def article(self, markdown: str, origin: str = "") -> Article:
        """`origin` is the file that the Markdown stands in, relative to the home."""

        def resolve(target: str) -> str | None:
            path = posixpath.normpath(posixpath.join(posixpath.dirname(origin), target))
            if not (self.contents and path in self.contents.by_path):
                return self.links.page("") if path == INDEX else None
            page, kind = self.contents.by_path[path]
            return self.links.subject(*page.subject.key, agent=kind != page.main_kind)

        return article(markdown, resolve=resolve, credit=self._credit)

    def place(self, quote: Quote) -> str:
        return place_of(quote, self._words)

    def _credit(self, who_and_where: str, citation: str) -> str:
        """HTML in and out. A document names the source's file, which an agent needs; a person is shown its title."""
        source = self.contents and self.contents.sources.get(citation.rpartition(":")[0])
        cited = f"<code>{html.escape(citation)}</code>"
        if source:
            who, path, where = who_and_where.rpartition(html.escape(one_line(source["path"]), quote=False))
            if path:
                speaker, comma, link = who.rpartition(", ")
                title = source_name(source["title"], source["path"], with_folder=not speaker)
                who_and_where = f"{speaker and f'<b>{speaker}</b>'}{comma}{link}{title}{where}"
            if isinstance(self.links, ReaderLinks):
                cited = f'<a class="open" href="{html.escape(self.links.passage(citation))}">{self._open}</a>'
        return f'<span class="credit"><span>{who_and_where}</span> {cited}</span>'

    def _quoted(self, entity_type: str, quotes: Sequence[Quote]) -> str:
        headings, grouped = self._words["role_facets" if entity_type == "role" else "theme_facets"], by_facet(quotes)
        return "\n\n".join(
            block
            for facet in facets_of(entity_type)
            if facet in grouped
            for block in (f"## {headings[facet]}", *(write_quote(q, self.place(q)) for q in grouped[facet]))
        )


def source_name(title: str, path: str, *, with_folder: bool) -> Markup:
    """A handbook's page seldom says whose it is, and its top folders mostly do."""
    folder = "/".join(path.split("/")[:-1][:2]) if with_folder else ""
    cited = f'<cite title="{html.escape(path)}">{html.escape(title)}</cite>'
    return Markup(f"{cited} · {html.escape(folder)}" if folder else cited)


def translations(language: str) -> Mapping[str, str]:
    """From each English sentence of the templates to this language's."""
    return {} if language == "en" else dict(packaged(FOLDER / f"words-{language}.yaml"))


@cache
def _environment(templates: Path, language: str) -> Environment:
    environment: Any = Environment(
        loader=FileSystemLoader([templates, FOLDER / "templates"]),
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
    environment.filters |= {
        "number": lambda value: f"{value:,.1f}".removesuffix(".0").translate(separators),
        "commands": lambda text: Markup(_COMMAND.sub(r"<code>\1</code>", str(escape(text)))),
        "web_address": web_address,
        "summary": describe_entry,
    }
    return environment  # type: ignore[no-any-return]
