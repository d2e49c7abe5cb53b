"""Architecture decision records in Markdown, as Michael Nygard's template and MADR have them."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import unquote

from mega_brain_dagster.core.records import Source
from mega_brain_dagster.core.text import bare_words, fold, words
from mega_brain_dagster.sources.fields import Fields, first, short_text

_STATUS_KEYS = ("status", "estado", "situacao")
_LABEL = r"(?:status|estado|situação)"
_STATUS = re.compile(
    rf"^(?:#{{1,4}} *+{_LABEL} *+:?\s++|{_LABEL} *+\n-{{3,}}+\s++|[-*#> ]{{0,8}}{_LABEL}[*_ ]{{0,3}}:[*_ ]{{0,4}})(.+)",
    re.IGNORECASE | re.MULTILINE,
)
_SECTION = re.compile(r"(?:\d+ )*(?:decision|decisao|context|contexto)\b")
_NUMBER = re.compile(r"(?:adr\W{0,3})?(\d{1,5})\b", re.IGNORECASE)
_STATUSES = {
    word: status
    for status, spellings in {
        "accepted": "accepted aceito aceita",
        "approved": "approved aprovado aprovada",
        "proposed": "proposed proposto proposta",
        "pending": "pending pendente",
        "draft": "draft rascunho",
        "rejected": "rejected rejeitado rejeitada",
        "deprecated": "deprecated obsolete obsoleto obsoleta depreciado depreciada",
        "superseded": "superseded superceded replaced substituido substituida",
    }.items()
    for word in spellings.split()
}
_RELATION = re.compile(
    r"\b(?:(?P<passive>super[sc]eded|substitu[ií]d[oa]s?)|super[sc]edes|substitui)\b(?P<rest>.{0,300})", re.IGNORECASE
)
_REPLACED = re.compile(r"\b(?P<passive>replaced)\b(?P<rest>.{0,300})", re.IGNORECASE)
_REFERENCE = re.compile(
    r"\]\((?P<link>[^()\s#]+\.(?:md|markdown))[^()]*\)|\[\[(?P<page>[^\[\]|#]+)"
    r"|(?:\bADR\W{0,3}|^\W*(?:(?:by|por|pel[oa])\W+)?)(?P<number>\d{1,5})\b(?![-/.]\d|[^\[\]]*\]\([^()]*\.md)",
    re.IGNORECASE,
)
_PARTLY = re.compile(r"\b(?:partly|partially|in part|parts? of|parcialmente|em parte)\b", re.IGNORECASE)


def as_decision_record(source: Source, body: str, fields: Fields) -> Source:
    """Return the source with its status and links if it is an ADR: one with a status, and a context or a decision.

    A link stays as written, a file's name or a number, since reading never sees the files beside this one.
    """
    declared = short_text(first(fields, _STATUS_KEYS))
    head = body[:3000]
    line = declared or (found[1] if _has_label(head) and (found := _STATUS.search(head)) else "")
    said = words(line)[:3]
    status = next((_STATUSES[word] for word in said if word in _STATUSES), None)
    sections = (bare_words(name) for chunk in source.chunks for name in (chunk.heading or "").split(" > "))
    if not status or not any(_SECTION.match(section) for section in sections):
        return source
    # A page whose front matter says "draft" is most often no record, so that needs a decision of its own.
    if declared and not any(re.search(r"\bdecis(?:ion|ao)", fold(chunk.heading or "")) for chunk in source.chunks):
        return source
    facts = {"status": f"partly {status}" if status == "superseded" and _PARTLY.search(line) else status}
    if number := _NUMBER.match(source.title or ""):
        facts["number"] = str(int(number[1]))
    links = [*_links(_REPLACED, line), *_links(_RELATION, f"{line}\n{body}")]
    for relation in ("superseded_by", "supersedes", "partly_supersedes"):
        if targets := list(dict.fromkeys(target for kind, target in links if kind == relation)):
            facts[relation] = json.dumps(targets, ensure_ascii=False)
    return replace(source, kind="adr", facts=(*source.facts, *facts.items()))


def _has_label(head: str) -> bool:
    """Tell whether a word for "status" occurs at all, which is far quicker than the pattern."""
    lower = head.lower()
    return "status" in lower or "estado" in lower or "situação" in lower


def _links(pattern: re.Pattern[str], text: str) -> Iterator[tuple[str, str]]:
    for line in text.split("\n"):
        if found := pattern.search(line):
            active = "partly_supersedes" if _PARTLY.search(line) else "supersedes"
            for reference in _REFERENCE.finditer(found["rest"]):
                page = reference["page"] and f"{reference['page'].strip()}.md"
                target = unquote(reference["link"] or "") or page or str(int(reference["number"]))
                yield "superseded_by" if found["passive"] else active, target
