"""From the registry to the generated text of each document. Templates are given values that are Markdown already."""

import posixpath
import shlex
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from mega_brain_dagster.quotes.facets import ROLE_FACETS, THEME_FACETS
from mega_brain_dagster.documents.front_matter import Front
from mega_brain_dagster.documents.hand_edits import Draft
from mega_brain_dagster.documents.inventory import DocumentKind, Stamp
from mega_brain_dagster.documents.markdown import code, escape
from mega_brain_dagster.documents.profiles import Catalogue, Profile, Subject, SubjectKey, Tie
from mega_brain_dagster.documents.quote_blocks import name_source, place_of, write_quote
from mega_brain_dagster.documents.templating import Templates, words_of
from mega_brain_dagster.foundation.text import words
from mega_brain_dagster.store.quotes import Quote
from mega_brain_dagster.store.registry import Registry

INDEX = "dossiers/index.md"
_TOOLS = ("Read", "Grep", "Glob", *(f"mcp__mega-brain__{tool}" for tool in ("ask", "recall", "entity", "show")))
_SHOWN = {"person": 8, "role": 6, "theme": 5, "concept": 8, "source": 5}
_MOST_ALIASES = 3
_MOST_DEFINITIONS = 4

Values = dict[str, Any]


class Drafted(NamedTuple):
    path: str
    """Relative to the home."""
    subject: Subject | None
    draft: Draft


class Drafter:
    """Drafts the documents of one registry. A withheld subject gets none, and no link leads to it."""

    def __init__(self, registry: Registry, withheld: Collection[SubjectKey] = ()) -> None:
        self.catalogue = Catalogue(registry)
        self.words = words_of(self.catalogue.language)
        self._templates = Templates(registry.home)
        self._policy_version = registry.facts.policy_version
        self._subjects = [subject for subject in self.catalogue.subjects if subject.key not in withheld]
        self._paths = {subject.key: subject.path for subject in self._subjects if subject.ready}

    def stamp(self, subject: Subject | None = None, *, retired: bool = False) -> Stamp:
        entity_type, name = subject.key if subject else (None, None)
        return Stamp(self._policy_version, self.catalogue.layer, entity_type, name, retired)

    def drafts(self, kind: DocumentKind) -> Iterator[Drafted]:
        profiles = [p for p in self.catalogue.profiles() if p.subject.key in self._paths and p.subject.kind == kind]
        definitions = self.catalogue.definitions(profiles) if kind == "dossier" else {}
        for profile in profiles:
            subject = profile.subject
            template = "agent.md" if kind == "agent" else f"{subject.entity_type}.md"
            body = self._templates.render(template, self._values(profile, definitions.get(subject.key, {})))
            yield Drafted(subject.path, subject, Draft(self.stamp(subject), self._front(profile), body))
        if kind == "dossier":
            yield Drafted(INDEX, None, Draft(self.stamp(), {}, self._templates.render("index.md", self._index())))

    def _front(self, profile: Profile) -> Front:
        subject = profile.subject
        aliases = self.catalogue.other_names(subject)
        if subject.kind == "dossier":
            return {"title": subject.title, "aliases": [subject.title, *aliases], "tags": [subject.entity_type]}
        covered = [self.words["topics"][facet] for facet in ROLE_FACETS if facet in profile.quotes]
        description = self.words["description"].format(
            role=f"{subject.title} ({', '.join(aliases[:_MOST_ALIASES])})" if aliases else subject.title,
            topics=self._listed(covered or [self.words["topics"]["general"]]),
        )
        return {"name": subject.slug, "description": description, "tools": ", ".join(_TOOLS)}

    def _values(self, profile: Profile, definitions: Mapping[str, Quote]) -> Values:
        subject = profile.subject
        is_role = subject.entity_type == "role"
        order, headings = (ROLE_FACETS, "role_facets") if is_role else (THEME_FACETS, "theme_facets")
        quoted = [quote for facet in order for quote in profile.quotes.get(facet, ())]
        explained = dict(list(definitions.items())[:_MOST_DEFINITIONS])
        ties = {relation: self._ties(profile, relation) for relation in _SHOWN}
        return self._common() | {
            **self._figures(subject),
            "title": escape(subject.title),
            "name": subject.canonical if is_role else escape(subject.canonical),
            "aliases": [escape(alias) for alias in self.catalogue.other_names(subject)],
            "domains": [escape(domain.replace("-", " ").capitalize()) for domain in subject.domains],
            "command": code(_command(subject)),
            "index": posixpath.relpath(INDEX, posixpath.dirname(subject.path)),
            "facets": [
                {"name": facet, "heading": self.words[headings][facet], "quotes": list(map(self._quote, quotes))}
                for facet in order
                if (quotes := profile.quotes.get(facet))
            ],
            "shown_quotes": len(quoted),
            "missing": [self.words[headings][f] for f in order if f not in profile.quotes and f != "general"],
            "definitions": [{"name": escape(name), "quote": self._quote(quote)} for name, quote in explained.items()],
            "voices": ties["person"],
            "voice_count": _first(profile, "person", "out_of"),
            "spoken_sources": _first(profile, "source", "out_of"),
            "passages": _first(profile, "source", "all_chunks"),
            **{f"{relation}s": ties[relation] for relation in ("role", "theme", "concept", "source")},
            "warnings": list(self._warnings(profile, [*quoted, *explained.values()])),
        }

    def _common(self) -> Values:
        return {"words": self.words, "count": self._count, "listed": self._listed, "policy": self._policy_version}

    def _figures(self, subject: Subject) -> Values:
        return {
            "points": float(subject.weighted_score),
            "mentions": subject.mention_count,
            "direct_mentions": subject.direct_count,
            "source_count": subject.source_count,
            "quote_count": subject.quote_count,
            "reason": escape(subject.refusal or subject.reason),
        }

    def _index(self) -> Values:
        def entries(subjects: Sequence[Subject]) -> list[Values]:
            ordered = sorted(subjects, key=lambda subject: (words(subject.title), subject.key))
            return [{"link": self._link(s.key, s.title, INDEX), **self._figures(s), "key": s.key} for s in ordered]

        ready = [subject for subject in self._subjects if subject.ready]
        people = entries([subject for subject in ready if subject.entity_type == "person"])
        themes = entries([subject for subject in ready if subject.entity_type == "theme"])
        leading = "SELECT theme, person FROM voices WHERE rank <= 3 ORDER BY rank, theme"
        voices = self.catalogue.registry.connection.execute(leading).fetchall()
        for entry in themes:
            found = [person for theme, person in voices if theme == entry["key"][1]]
            entry["voices"] = [self._link(("person", person), person, INDEX) for person in found]
        for entry in people:
            keys = [("theme", theme) for theme, person in voices if person == entry["key"][1]]
            entry["themes"] = [self._link(key, self.catalogue.title(*key), INDEX) for key in keys]
        return self._common() | {
            "source_count": len(self.catalogue.sources),
            "themes": themes,
            "people": people,
            "agents": entries([subject for subject in ready if subject.kind == "agent"]),
            "refused": entries([subject for subject in self._subjects if subject.refusal]),
            "emerging": entries([subject for subject in self._subjects if subject.tier == "emerging"]),
        }

    def _ties(self, profile: Profile, relation: str) -> list[Values]:
        ties = profile.ties.get(relation, ())
        # Where many chunks tie a subject to others, a single one is chance.
        least = 2 if ties and max(tie.chunks for tie in ties) >= 4 else 1
        return [
            {"link": self._tie_link(tie, profile.subject), "passages": tie.chunks}
            | {"source_count": tie.sources, "rank": tie.rank}
            for tie in ties
            if tie.chunks >= least
        ][: _SHOWN[relation]]

    def _tie_link(self, tie: Tie, subject: Subject) -> str:
        if tie.relation == "source":
            return self._source_link(tie.other)
        return self._link((tie.relation, tie.other), tie.title, subject.path)

    def _source_link(self, source_id: str) -> str:
        source = self.catalogue.sources[source_id]
        return name_source(source.title, source.path, source.url)

    def _link(self, key: SubjectKey, title: str, origin: str) -> str:
        if key not in self._paths:
            return escape(title)
        return f"[{escape(title)}]({posixpath.relpath(self._paths[key], posixpath.dirname(origin))})"

    def _quote(self, quote: Quote) -> str:
        return write_quote(quote, place_of(quote, self.words))

    def _warnings(self, profile: Profile, quoted: Sequence[Quote]) -> Iterator[str]:
        sources = profile.ties.get("source", ())
        if sources and profile.subject.entity_type != "person" and 2 * sources[0].chunks > sources[0].all_chunks:
            share = round(100 * sources[0].chunks / sources[0].all_chunks)
            yield self.words["one_sided"].format(source=self._source_link(sources[0].other), share=share)
        used = [*(quote.source_id for quote in quoted), *(tie.other for tie in sources[: _SHOWN["source"]])]
        for source_id in dict.fromkeys(used):
            for warning in self.catalogue.sources[source_id].warnings:
                yield f"{self._source_link(source_id)}: {escape(warning)}"

    def _count(self, number: float, noun: str) -> str:
        """A number with its noun, in the documents' language."""
        digits = f"{number:,.1f}".removesuffix(".0").translate(str.maketrans(",.", self.words["separators"]))
        return f"{digits} {self.words['nouns'][noun][number != 1]}"

    def _listed(self, items: Sequence[str]) -> str:
        return f" {self.words['and']} ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))


def _first(profile: Profile, relation: str, figure: str) -> int:
    return int(getattr(ties[0], figure)) if (ties := profile.ties.get(relation)) else 0


def _command(subject: Subject) -> str:
    command = {"role": "role", "theme": "experts", "person": "why"}[subject.entity_type]
    return f"mega-brain {command} {shlex.quote(subject.canonical)}"
