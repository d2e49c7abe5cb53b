"""Roles, people and themes in one text, by the detectors of the scan."""

from collections import defaultdict
from typing import Any

from mega_brain_dagster.api.entities import agent_triggers, open_editor
from mega_brain_dagster.api.protocol import reported
from mega_brain_dagster.core.errors import UsageError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import Chunk, Mention, ThemeHit
from mega_brain_dagster.core.text import excerpt, sentence_spans
from mega_brain_dagster.detection.people import find_people
from mega_brain_dagster.detection.source_text import SourceText, TidyText
from mega_brain_dagster.detection.themes import theme_detector
from mega_brain_dagster.exchange.saving import SavedMention, save_mentions
from mega_brain_dagster.registry.policy import level_of

_CHUNK_CHARACTERS = 1200


@reported
def detect_roles_in_text(
    text: str, source_id: str | None = None, registry: dict[str, Any] | None = None, *, auto_save: bool = False
) -> dict[str, Any]:
    """The roles in a text, one item for each role and level, which are also counted in `registry`.

    An item's `weight` is that of its strongest mention, and its `spans` are offsets in `text`.
    With `auto_save`, the mentions are stored too, once for each text and source.
    """
    editor, tidy = open_editor(registry), _tidy(text)
    mentions = editor.vocabulary.roles.find(SourceText.of([Chunk(tidy.text)]))
    canonical = editor.canonicals("role", {mention.name for mention in mentions})
    known = set(editor.entities("role"))
    found: defaultdict[tuple[str, str], list[tuple[Mention, str]]] = defaultdict(list)
    saved = []
    for mention in mentions:
        role, level = canonical[mention.name], mention.detection_type
        context = excerpt(tidy.text, mention.start, mention.end)
        alias = None if level == "inferred" else mention.surface.lower()
        editor.count("role", role, source_id, level=level_of(mention), alias=alias, context=context)
        # Stored as an alias, the words of one mention ("rep") would merge every role that they also name.
        saved.append(SavedMention(role, None, level_of(mention), context))
        found[role, level].append((mention, context))
    if auto_save:
        save_mentions(Home.locate(), "role", saved, source_id, text=tidy.text)
        # What was published may have held this text already.
        editor = editor if registry is not None else open_editor(None)
    weights = editor.policy.config.weights
    triggers = agent_triggers(editor, dict.fromkeys(role for role, _ in found if role in editor.entities("role")))
    return {
        "roles_detected": [
            {
                "role": role,
                "detection_type": level,
                "weight": max(weights.points("role", level_of(mention)) for mention, _ in group),
                "contexts": [context for _, context in group],
                "spans": [list(tidy.original(mention.start, mention.end)) for mention, _ in group],
            }
            for (role, level), group in found.items()
        ],
        "new_roles": [
            {"role": role, "detection_type": level}
            for role, level in found
            if level == "emergent" and role not in known
        ],
        "triggers_activated": [
            trigger | {"trigger_type": trigger["action"]} for trigger in triggers if trigger["action"] == "create_agent"
        ],
    }


@reported
def detect_people_in_text(
    text: str, source_id: str | None = None, registry: dict[str, Any] | None = None, *, auto_save: bool = False
) -> dict[str, Any]:
    """The people in a text, with their spans. A lone first name is listed, but is not counted in `registry`."""
    editor, tidy = open_editor(registry), _tidy(text)
    known = (*editor.vocabulary.known_people, *(name for name in editor.entities("person") if " " in name))
    mentions = find_people(SourceText.of([Chunk(tidy.text)]), known=known).mentions
    canonical = editor.canonicals("person", {m.name for m in mentions if m.detection_type != "unresolved"})
    spans: defaultdict[str, list[list[int]]] = defaultdict(list)
    saved = []
    for mention in mentions:
        name = canonical.get(mention.name, mention.name)
        spans[name].append(list(tidy.original(mention.start, mention.end)))
        if mention.detection_type != "unresolved":
            editor.count("person", name, source_id, alias=mention.name)
            saved.append(SavedMention(name, None if mention.name == name else mention.name))
    if auto_save:
        save_mentions(Home.locate(), "person", saved, source_id, text=tidy.text)
    return {"people_detected": [{"name": name, "spans": found} for name, found in spans.items()]}


@reported
def analyze_themes(
    text: str, source_id: str | None = None, registry: dict[str, Any] | None = None, *, auto_save: bool = False
) -> dict[str, Any]:
    """The themes of a text, best first. A long text is judged by chunks, and each theme keeps its best confidence."""
    editor = open_editor(registry)
    themes = editor.vocabulary.taxonomy.themes
    hits = theme_detector(editor.vocabulary.taxonomy).find(SourceText.of(_chunks(_tidy(text).text)))
    by_theme: defaultdict[str, list[ThemeHit]] = defaultdict(list)
    by_chunk: defaultdict[int, list[str]] = defaultdict(list)
    for hit in sorted(hits, key=lambda hit: -hit.confidence):
        by_theme[hit.theme_code].append(hit)
        by_chunk[hit.chunk].append(hit.theme_code)
        entity = editor.count("theme", themes[hit.theme_code].slug, source_id)
        if source_id:
            by_source = entity.setdefault("chunks_by_source", {})
            by_source[source_id] = by_source.get(source_id, 0) + 1
    if auto_save:
        saved = [SavedMention(themes[hit.theme_code].slug) for hit in hits]
        save_mentions(Home.locate(), "theme", saved, source_id, text=text)
    beside: defaultdict[str, list[str]] = defaultdict(list)
    for primary, *secondary in by_chunk.values():
        beside[primary] += secondary
    return {
        "themes_detected": [
            {
                "theme": themes[code].slug,
                "theme_code": code,
                "confidence": found[0].confidence,
                "keywords_matched": list(dict.fromkeys(keyword for hit in found for keyword in hit.keywords)),
            }
            for code, found in by_theme.items()
        ],
        "cross_references": [
            {"primary": primary, "secondary": list(dict.fromkeys(codes))} for primary, codes in beside.items() if codes
        ],
        "domain_ids": list(dict.fromkeys(domain for code in by_theme for domain in themes[code].domains)),
    }


def _tidy(text: str) -> TidyText:
    if not isinstance(text, str):
        raise UsageError(f"text is a {type(text).__name__}, but it must be a string.")
    return TidyText.of(text)


def _chunks(text: str) -> list[Chunk]:
    chunks, first = [], 0
    for start, end in sentence_spans(text):
        if end - first > _CHUNK_CHARACTERS and start > first:
            chunks.append(Chunk(text[first:start].strip()))
            first = start
    return [*chunks, Chunk(text[first:].strip())]
