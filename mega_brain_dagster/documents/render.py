"""Where agent files, dossiers and their index are rendered. Their templates are given values that are Markdown."""

import posixpath
import shlex
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property, lru_cache
from typing import Any, NamedTuple

from mega_brain_dagster.core.config import packaged
from mega_brain_dagster.core.text import digest, slugify, words
from mega_brain_dagster.documents.frameworks import Framework, read_frameworks, without_name, write_sections
from mega_brain_dagster.documents.front_matter import Front
from mega_brain_dagster.documents.insights import (
    Entry,
    entries_of,
    fitting,
    how_much_was_read,
    loose_quotes,
    names_of,
    sections_of,
    size_of,
)
from mega_brain_dagster.documents.inventory import DocumentKind, Stamp, SubjectKey
from mega_brain_dagster.documents.markdown import code, counted, escape, listed, name_source, write_parts
from mega_brain_dagster.documents.material import Material, gather
from mega_brain_dagster.documents.notes import Draft
from mega_brain_dagster.documents.sandbox import TEMPLATES, Templates
from mega_brain_dagster.documents.subjects import Catalogue, Profile, Subject, Tie
from mega_brain_dagster.documents.whole_quotes import ordinal_of
from mega_brain_dagster.language import guess_language
from mega_brain_dagster.passages.facets import GENERAL, ROLE_FACETS, facets_of, facets_touched
from mega_brain_dagster.registry.picks import PINNED, by_facet
from mega_brain_dagster.registry.quotes import Quote

INDEX = "dossiers/index.md"
_TOOLS = (
    "Read",
    "Grep",
    "Glob",
    *(f"mcp__mega-brain__{tool}" for tool in ("ask", "brief", "recall", "entity", "show")),
)
_SHOWN = {"person": 8, "role": 6, "theme": 5, "concept": 8, "source": 5}
_MOST_ALIASES = 3
_MOST_WARNINGS = 8
_AGENT_SORTS = {"role": "role", "person": "expert", "theme": "topic"}
_AGENT_QUOTES = {"role": 60, "expert": 20, "topic": 30}
_DOSSIER_QUOTES = {"theme": 24, "person": 10}
_FACET_OF_SECTION = {"principle": "principles", "method": "steps", "figure": "figures", "mistake": "mistakes"}
_MOST_AGENT_WORDS = 4000
_USUAL_FRAME, _BOOKKEEPING_WORDS = 310, 70
"""Words of an agent file outside its quotes; of these, those of the stamp and of the line that installing adds."""
Values = dict[str, Any]
Withheld = Mapping[DocumentKind, Collection[SubjectKey]]
"""For each kind of document, the subjects that a person has decided are to get none."""


def words_of(language: str) -> Mapping[str, Any]:
    """Return the documents' headings and sentences in one language."""
    words: Mapping[str, Any] = packaged(TEMPLATES / f"words-{language}.yaml")
    return words


class Target(NamedTuple):
    """A document that a registry calls for."""

    path: str
    """Relative to the home."""
    subject: Subject | None
    """None for the index."""
    title: str
    reason: str
    key: str
    """A hash of all that it is made from."""


class Renderer:
    """The agent files and dossiers of one registry. A withheld subject gets none, and no link leads to it."""

    def __init__(self, catalogue: Catalogue, withheld: Withheld) -> None:
        self.withheld = withheld
        self.catalogue = catalogue
        self.words = words_of(self.catalogue.language)
        self._templates = Templates(catalogue.registry.home)
        self._policy_version = catalogue.registry.facts.policy_version
        self._subjects = [subject for subject in self.catalogue.subjects if subject.key not in withheld[subject.kind]]
        self._paths = {subject.key: subject.path for subject in self._subjects if subject.ready}

    def stamp(self, subject: Subject | None = None, *, retired: bool = False) -> Stamp:
        """Return the stamp for a subject's document or, without a subject, for an index or a retired file."""
        entity_type, name = subject.key if subject else (None, None)
        return Stamp(self._policy_version, self.catalogue.layer, entity_type, name, retired)

    def targets(self, kind: DocumentKind) -> list[Target]:
        """Return the documents of this kind that are called for, with their keys. No quote is fetched."""
        paths = [(subject, path) for subject in self.catalogue.subjects if (path := self._path(subject, kind))]
        settings = digest(self._templates.digest, repr(self.withheld))
        targets = []
        for subject, path in paths:
            reason = self.catalogue.titles.in_reason(subject.reason)
            targets.append(
                Target(path, subject, subject.title, reason, digest(settings, self.catalogue.key(subject), reason))
            )
        if kind == "dossier":
            # The index shows a little of every subject, so its own text is its cheapest key.
            key = digest(self.catalogue.settings_key, self._index_text)
            targets.append(Target(INDEX, None, self.words["index"], "The index follows the triggers.", key))
        return targets

    def render(self, kind: DocumentKind, targets: Sequence[Target]) -> list[Draft]:
        """Fetch the evidence of these targets, which are the latest of this kind, and render each."""
        subjects = [target.subject for target in targets if target.subject]
        materials = gather(
            self.catalogue,
            subjects,
            lambda each: each.entity_type == "concept" or self._templates.shows_insights(_template(each, kind)),
        )
        frameworks = read_frameworks(
            self.catalogue.registry, [s.canonical for s in subjects if s.entity_type == "concept"]
        )

        def draft(subject: Subject | None, path: str) -> Draft:
            if not subject:
                return Draft(self.stamp(), {}, self._index_text)
            if subject.entity_type == "concept":
                return self._render_framework(materials[subject.key], frameworks[subject.canonical], path)
            return (self._render_agent if kind == "agent" else self._render_dossier)(materials[subject.key], path)

        return [draft(target.subject, target.path) for target in targets]

    def _block(self, parts: tuple[Quote, ...], note: str = "") -> str:
        return _written(parts, self.catalogue.language, note)

    def _quote(self, material: Material, quote: Quote) -> str:
        """Write a quote whole. In the file of a job with several titles, it says which of them it is on."""
        title = self.catalogue.title("role", material.profile.about[quote]) if material.profile.subject.titles else ""
        return self._block(material.parts[quote], title and self.words["on_title"].format(title=title))

    def _path(self, subject: Subject, kind: DocumentKind) -> str | None:
        return None if subject.key in self.withheld[kind] else self.catalogue.path(subject, kind)

    @cached_property
    def _index_text(self) -> str:
        return self._templates.render("index.md", self._index())

    def _render_dossier(self, material: Material, path: str) -> Draft:
        """Render the dossier of a theme or a person from its insights and its best quotes."""
        subject, entries = material.profile.subject, entries_of(material.profile.distilled, self.words)
        quotes = loose_quotes(list(material.parts), entries, _DOSSIER_QUOTES[subject.entity_type])
        return self._dossier(subject, subject.entity_type, self._values(material, entries, quotes, path))

    def _render_framework(self, material: Material, framework: Framework, path: str) -> Draft:
        """Render a framework's page from its insights, its explanation, and what others say of it."""
        profile, own, credit = material.profile, self.words["framework"], framework.credit
        speaker = next((quote.speaker for quote in framework.explanation), None)
        sections = {
            own["origin"]: [credit.quote] if credit and credit.quote not in framework.explanation else [],
            own["explained_by"].format(name=escape(speaker)) if speaker else own["explained"]: framework.explanation,
            own["uses"]: framework.uses,
            own["objections"]: framework.objections,
        }
        entries = entries_of(without_name(profile.distilled, profile.subject.title), self.words)
        texts, others = write_sections(sections, entries, lambda quote: self._block((quote,)))
        values = self._values(material, others, [], path)
        values |= {
            "named_in": max(profile.subject.source_count, len({quote.source_id for quote in profile.quotes})),
            "credit": credit and own["named_by" if credit.is_own else "credited_to"].format(name=escape(credit.name)),
            "sections": [{"heading": heading, "text": text} for heading, text in texts.items() if text],
            "warnings": list(self._warnings(replace(profile, ties={}), framework.quotes))[:_MOST_WARNINGS],
        }
        return self._dossier(profile.subject, "framework", values)

    def _dossier(self, subject: Subject, sort: str, values: Values) -> Draft:
        aliases = [subject.title, *self.catalogue.other_names(subject)]
        front = {"title": subject.title, "aliases": aliases, "tags": [sort]}
        return Draft(self.stamp(subject), front, self._templates.render(f"{sort}.md", values))

    def _render_agent(self, material: Material, path: str) -> Draft:
        """Render an agent file with as many of the best insights and quotes as fit into its limit of words."""
        profile, candidates = material.profile, list(material.parts)
        subject, sort = profile.subject, _AGENT_SORTS[profile.subject.entity_type]
        offered, limit = entries_of(profile.distilled, self.words), _AGENT_QUOTES[sort]
        room = _MOST_AGENT_WORDS - _USUAL_FRAME

        @cache
        def size(quote: Quote) -> int:
            return size_of(self._quote(material, quote))

        while True:
            first = loose_quotes(candidates, offered, 0, room=room, size=size) if offered else []
            entries = list(fitting(offered, room - sum(map(size, first))))
            taken = sum(size_of(entry.text) for entry in entries)
            quotes = loose_quotes(candidates, entries, limit, room=room - taken, size=size)
            values = self._values(material, entries, quotes, path)
            values |= self._instructions(subject, sort, has_claims=bool(entries))
            # The best evidence in the reader's language stands first.
            best = {facet: min(map(self._rank, some)) for facet, some in by_facet(quotes).items()}
            values["facets"].sort(key=lambda f: (f["name"] == GENERAL and sort == "role", best.get(f["name"])))
            facets = {*best, *_facets_of(subject, entries)}
            draft = Draft(
                self.stamp(subject),
                self._agent_front(profile, sort, facets, material.definitions),
                self._templates.render(_template(subject, "agent"), values),
            )
            excess = size_of(f"{draft.front} {draft.body}") + _BOOKKEEPING_WORDS - _MOST_AGENT_WORDS
            if excess <= 0 or not (quotes or entries):
                return draft
            room = max(min(room, taken + sum(map(size, quotes))) - excess, 0)

    def _rank(self, quote: Quote) -> tuple[bool, float]:
        """Return a key that sorts quotes in the documents' language first, and then the best."""
        language = self.catalogue.language
        return guess_language(quote.text, otherwise=language) != language, -(quote.score or 0)

    def _in_order(self, quotes: Sequence[Quote]) -> list[Quote]:
        """Order a section's quotes by `_rank`, but keep those of one source together and in the source's order."""
        ranked = sorted(quotes, key=self._rank)
        sources = list(dict.fromkeys(quote.source_id for quote in ranked))
        return sorted(ranked, key=lambda q: (q.score != PINNED, sources.index(q.source_id), ordinal_of(q)))

    def _instructions(self, subject: Subject, sort: str, *, has_claims: bool) -> Values:
        own, title = self.words["agents_of"][sort], escape(subject.title)
        rules = [*(rule.format(title=title) for rule in own["rules"]), *self.words["agent_rules"]]
        rules += [self.words["claims_rule"]] if has_claims else []
        look_up = (
            self.words["look_up_tools"] if sort != "expert" else own["look_up"].format(speaker=code(subject.title))
        )
        return {"intro": own["intro"].format(title=title), "rules": rules, "look_up": look_up}

    def _agent_front(self, profile: Profile, sort: str, facets: Collection[str], defined: Collection[str]) -> Front:
        subject = profile.subject
        aliases = self.catalogue.other_names(subject)[: len(subject.titles) + _MOST_ALIASES]
        if sort == "role":
            topics = [self.words["topics"][facet] for facet in ROLE_FACETS if facet in facets]
        else:
            themes = [tie.title for tie in profile.ties.get("theme", ())[:3]]
            topics = [*themes, *list(defined)[:2]] or [self.words["own_field"]]
        description = self.words["agents_of"][sort]["description"].format(
            title=f"{subject.title} ({', '.join(aliases)})" if aliases and sort != "expert" else subject.title,
            topics=self._listed(topics or [self.words["topics"][GENERAL]]),
        )
        name = (
            subject.slug if sort == "role" else slugify(f"{sort} {subject.title if sort == 'topic' else subject.slug}")
        )
        return {"name": name, "description": f"{description} {self.words['cites']}", "tools": ", ".join(_TOOLS)}

    def _values(self, material: Material, entries: Sequence[Entry], quotes: Sequence[Quote], path: str) -> Values:
        profile, _, definitions = material
        subject = profile.subject
        is_role = subject.entity_type == "role"
        order, headings = facets_of(subject.entity_type), self.words["role_facets" if is_role else "theme_facets"]
        grouped = by_facet(quotes)
        # A quote that stands under one facet may well say something on another.
        touched = {*grouped, GENERAL, *_facets_of(subject, entries)}
        for quote in quotes:
            touched |= set() if touched.issuperset(order) else facets_touched(subject.entity_type, quote.text)
        missing = [headings[facet] for facet in order if facet not in touched]
        if entries and quotes:
            grouped, headings = {GENERAL: list(quotes)}, {GENERAL: self.words["more_quotes"]}
        written = {facet: [self._quote(material, q) for q in self._in_order(some)] for facet, some in grouped.items()}
        cited = [insight.quotes[0] for entry in entries for insight in entry.insights]
        ties = {relation: self._ties(profile, relation, path) for relation in _SHOWN}
        return self._common() | {
            **self._figures(subject),
            "title": escape(subject.title),
            "name": subject.canonical if is_role else escape(subject.canonical),
            "aliases": [escape(alias) for alias in self.catalogue.other_names(subject)],
            "domains": [escape(domain.replace("-", " ").capitalize()) for domain in subject.domains],
            "command": code(_command(subject)),
            "index": _relative(INDEX, posixpath.dirname(path)),
            "titles": [escape(self.catalogue.title("role", role)) for role in subject.titles],
            "introduction": self._block((profile.introduction,)) if profile.introduction else "",
            "facets": [{"name": f, "heading": headings[f], "quotes": written[f]} for f in order if f in written],
            "shown_quotes": len(quotes),
            "insights": sections_of(entries, self.words),
            "shown_insights": len({insight.insight_id for entry in entries for insight in entry.insights}),
            "was_read": how_much_was_read(profile.distilled.coverage, self.words),
            "missing": missing,
            "definitions": [{"name": escape(name), "quote": self._block((q,))} for name, q in definitions.items()],
            "voices": ties["person"],
            "voice_count": _first(profile, "person", "out_of"),
            "spoken_sources": _first(profile, "source", "out_of"),
            "passages": _first(profile, "source", "all_chunks"),
            **{f"{relation}s": ties[relation] for relation in ("role", "theme", "concept", "source")},
            "warnings": list(self._warnings(profile, [*cited, *quotes, *definitions.values()]))[:_MOST_WARNINGS],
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
            "reason": escape(self.catalogue.titles.in_reason(subject.refusal or subject.reason)),
        }

    def _index(self) -> Values:
        def entries(subjects: Sequence[Subject]) -> list[Values]:
            ordered = sorted(subjects, key=lambda subject: (words(subject.title), subject.key))
            return [{"link": self._link(s.key, s.title, INDEX), **self._figures(s), "key": s.key} for s in ordered]

        ready = [subject for subject in self._subjects if subject.ready]
        by_key = {subject.key: subject for subject in ready}
        people = entries([subject for subject in ready if subject.entity_type == "person"])
        themes = entries([subject for subject in ready if subject.entity_type == "theme"])
        connection = self.catalogue.registry.connection
        voices = connection.execute("SELECT theme, person FROM voices WHERE rank <= 3 ORDER BY rank, theme").fetchall()
        known_for = "SELECT person, list(theme ORDER BY place)[:3] FROM known_for GROUP BY person"
        spoken = dict(connection.execute(known_for).fetchall())
        for entry in themes:
            found = [person for theme, person in voices if theme == entry["key"][1]]
            entry["voices"] = [self._link(("person", person), person, INDEX) for person in found]
        for entry in people:
            keys = [("theme", theme) for theme in spoken.get(entry["key"][1], ())]
            entry["themes"] = [self._link(key, self.catalogue.title(*key), INDEX) for key in keys]
        for entry, subject in ((entry, by_key[entry["key"]]) for entry in (*themes, *people)):
            path = self._path(subject, "agent")
            entry["agent"] = f"[{self.words['agent']}](../{path})" if path else ""
        return self._common() | {
            "source_count": len(self.catalogue.sources),
            "themes": themes,
            "people": people,
            "frameworks": entries([subject for subject in ready if subject.entity_type == "concept"]),
            "agents": entries([subject for subject in ready if subject.kind == "agent"]),
            "recommended": [
                {"name": escape(tally.name), "source_count": tally.sources, "by": names_of(tally.speakers, self.words)}
                for tally in self.catalogue.shortlist.most_recommended
            ],
            "refused": entries([subject for subject in self._subjects if subject.refusal]),
            "emerging": entries(
                [subject for subject in self._subjects if subject.tier == "emerging" and not subject.ready]
            ),
        }

    def _ties(self, profile: Profile, relation: str, path: str) -> list[Values]:
        ties = profile.ties.get(relation, ())
        # Where many chunks tie a subject to others, a single one is chance.
        least = 2 if ties and max(tie.chunks for tie in ties) >= 4 else 1
        return [
            {"link": self._tie_link(tie, path), "passages": tie.chunks}
            | {"source_count": tie.sources, "rank": tie.rank}
            for tie in ties
            if tie.chunks >= least
        ][: _SHOWN[relation]]

    def _tie_link(self, tie: Tie, origin: str) -> str:
        if tie.relation == "source":
            return self._source_link(tie.other)
        return self._link((tie.relation, tie.other), tie.title, origin)

    def _source_link(self, source_id: str) -> str:
        source = self.catalogue.sources[source_id]
        return name_source(source.title, source.path, source.url)

    def _link(self, key: SubjectKey, title: str, origin: str) -> str:
        if key not in self._paths:
            return escape(title)
        return f"[{escape(title)}]({_relative(self._paths[key], posixpath.dirname(origin))})"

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
        return counted(number, noun, self.words)

    def _listed(self, items: Sequence[str]) -> str:
        return listed(items, self.words)


@lru_cache(maxsize=4096)
def _written(parts: tuple[Quote, ...], language: str, note: str) -> str:
    """Write a quote as Markdown. Most stand in several documents, so the result is kept."""
    return write_parts(parts, words_of(language), note)


def _template(subject: Subject, kind: DocumentKind) -> str:
    """Return the name of the template for a subject's document of this kind."""
    if kind == "dossier":
        return f"{subject.entity_type}.md"
    return "agent.md" if subject.entity_type == "role" else f"{_AGENT_SORTS[subject.entity_type]}.md"


def _facets_of(subject: Subject, entries: Sequence[Entry]) -> set[str]:
    """Return the facets on which these entries say something, by their kinds and their words."""
    facets = {_FACET_OF_SECTION.get(entry.section, GENERAL) for entry in entries}
    claims = (insight.claim for entry in entries for insight in entry.insights)
    return facets.union(*(facets_touched(subject.entity_type, claim) for claim in claims))


def _relative(path: str, folder: str) -> str:
    """Return the link from a folder of the home to a file in it. It is `posixpath.relpath`, many times quicker."""
    up = ""
    while folder and not path.startswith(f"{folder}/"):
        up, folder = f"../{up}", folder.rpartition("/")[0]
    return up + path.removeprefix(f"{folder}/")


def _first(profile: Profile, relation: str, figure: str) -> int:
    return int(getattr(ties[0], figure)) if (ties := profile.ties.get(relation)) else 0


def _command(subject: Subject) -> str:
    command = {"role": "role", "theme": "brief", "concept": "brief", "person": "brief TOPIC --speaker"}[
        subject.entity_type
    ]
    return f"mega-brain {command} {shlex.quote(subject.title)}"
