"""What each asset shows in the Dagster UI. Each function's docstring is its asset's description."""

import re
from base64 import b64encode
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import dagster as dg

from mega_brain_dagster.cells.contracts import MERGE_NAMES
from mega_brain_dagster.cells.events import read_events
from mega_brain_dagster.core.records import EntityType
from mega_brain_dagster.core.settings import load_settings
from mega_brain_dagster.core.text import count_of
from mega_brain_dagster.curation.review import quotes_for, review_items
from mega_brain_dagster.detection.vocabulary import load_vocabulary
from mega_brain_dagster.documents.decisions_log import describe_entry, history
from mega_brain_dagster.documents.inventory import Document, DocumentKind, live_documents, read_text
from mega_brain_dagster.documents.markdown import escape
from mega_brain_dagster.documents.notes import take_apart
from mega_brain_dagster.documents.pages import ReaderLinks, reader_address
from mega_brain_dagster.documents.report import key_chart
from mega_brain_dagster.documents.writer import Written
from mega_brain_dagster.evidence.listing import look_at_inbox
from mega_brain_dagster.evidence.manifest import load_manifest
from mega_brain_dagster.pipeline import Refresh
from mega_brain_dagster.registry.build import Build, Stage, load_inputs
from mega_brain_dagster.registry.database import Registry, open_registry, registry_tables
from mega_brain_dagster.registry.duplicates import COUNTING
from mega_brain_dagster.registry.history import TriggerKind
from mega_brain_dagster.registry.journal import in_force, read_journal
from mega_brain_dagster.registry.knowledge_items import items_of
from mega_brain_dagster.registry.lookup import Titles
from mega_brain_dagster.registry.names import RESOLUTION
from mega_brain_dagster.registry.policy import load_policy
from mega_brain_dagster.registry.queries import list_entities, list_triggers

Metadata = dict[str, Any]

_ROWS = 25
_LINKS = ReaderLinks()
_LOCAL_LINK = re.compile(r"(?<!\\)\[((?:\\.|[^]\\])*)\]\((?!<?https?://)[^)]*\)")


def table(rows: Sequence[Mapping[str, Any]], limit: int = _ROWS, total: int | None = None) -> dg.MetadataValue[Any]:
    """The first rows, and a last one that counts the rest. Unlike Markdown, a table shows users' text as text."""
    if not rows:
        return dg.MetadataValue.text("None.")
    records = [{name: _plain(value) for name, value in row.items()} for row in rows[:limit]]
    columns = list(records[0])
    if more := (total or len(rows)) - len(records):
        records.append(dict.fromkeys(columns, "") | {columns[0]: f"… and {more:,} more"})
    schema = dg.TableSchema([dg.TableColumn(name) for name in columns])
    return dg.MetadataValue.table([dg.TableRecord(dict(record)) for record in records], schema=schema)


def review_table(registry: Registry) -> dg.MetadataValue[Any]:
    """The open pairs, each with enough to decide on it."""
    items = review_items(registry)
    quotes = quotes_for(registry, items[:_ROWS])

    def example(entity_type: EntityType, name: str, mentions: int) -> str:
        quote = quotes.get((entity_type, name))
        return count_of(mentions, "mention") + (f": “{quote.text}” {quote.credit}" if quote else "")

    rows = [
        {
            "review id": item.review_id,
            "question": f"Are {item.name} and {item.candidate} the same {item.entity_type}? {item.score:.0%} alike.",
            "the first": example(item.entity_type, item.name, item.name_mentions),
            "the second": example(item.entity_type, item.candidate, item.candidate_mentions),
        }
        for item in items[:_ROWS]
    ]
    return table(rows, total=len(items))


def _plain(value: object) -> str:
    return "" if value is None else ", ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)


def _inbox_sources(run: Refresh) -> Metadata:
    """Your files in inbox/. Add, edit or delete one, and all that follows from it is made again."""
    files = look_at_inbox(run.home)
    unread = [{"path": file.path, "status": file.status, "reason": file.reason} for file in files if file.status]
    return {
        "files": len(files),
        "megabytes": round(sum(file.size for file in files) / 1e6, 2),
        "not_read": len(unread),
        "why_not": table(unread),
        "path": dg.MetadataValue.path(run.home.inbox),
    }


def _vocabulary(run: Refresh) -> Metadata:
    """The roles, themes and names to look for: the built-in ones, with yours from config/_ROLE_PATTERNS.yaml and
    config/DOMAINS-TAXONOMY.yaml. After a change, every file is read again."""
    return {"themes": len(load_vocabulary(run.home).taxonomy.themes), "path": dg.MetadataValue.path(run.home.config)}


def _policy(run: Refresh) -> Metadata:
    """How much evidence is enough (config/trigger_config.yaml), and which files are private (config/layers.yaml)."""
    policy = load_policy(run.home)
    return {
        "policy_version": policy.version,
        "thresholds": dg.MetadataValue.json(policy.config.model_dump(mode="json")),
        "layers": dg.MetadataValue.json(policy.layers.model_dump(mode="json")),
    }


def _journal(run: Refresh) -> Metadata:
    """What people decided, such as which names are one person. The job `review` adds to it."""
    standing = in_force(read_journal(run.home))
    rows = [{"id": entry.id, "when": entry.timestamp, "decision": describe_entry(entry)} for entry in standing[::-1]]
    return {"decisions": len(standing), "latest": table(rows)}


def _settings(run: Refresh) -> Metadata:
    """The settings that shape documents and search: config/settings.yaml, cells.yaml and templates/."""
    settings = load_settings(run.home)
    return {"language": str(settings.documents.language), "embedding_model": settings.recall.embedding_model or "None."}


def _chunks(run: Refresh) -> Metadata:
    """Your files cut into speakers' turns and paragraphs, with the roles, people, themes and quotes found in each.
    Only new or changed files are read."""
    manifest = load_manifest(run.home)
    return {
        "files_extracted": len(run.changes.extracted),
        "segments": len(manifest.segments) if manifest else 0,
        "extractor": manifest.extractor if manifest else "",
        "extracted": table([{"path": path} for path in run.changes.extracted]),
    }


def _counted_chunks(run: Refresh) -> Metadata:
    """The chunks that count as evidence. Copies of a file and repeated text, such as advertising, count once."""
    return _staged(
        run,
        COUNTING,
        "counted_chunks",
        counts="""
            SELECT count_if(status = 'indexed') AS indexed, count_if(status = 'duplicate') AS duplicates,
                count_if(status = 'skipped') AS skipped, count_if(status = 'failed') AS failed,
                sum(repeated_chunks) AS repeated_chunks
            FROM counted_sources""",
        not_indexed="""
            SELECT path, status, reason FROM counted_sources WHERE reason NOTNULL
            ORDER BY status = 'duplicate', status, path""",
    )


def _detected_roles(run: Refresh) -> Metadata:
    """One row for each place where a job role is named or described, with the points that this earns it."""
    return _staged(
        run,
        COUNTING,
        "role_mentions",
        counts="""
            SELECT count(DISTINCT name) AS roles, count_if(detection_type = 'direct') AS direct,
                count_if(detection_type = 'inferred') AS inferred, count_if(detection_type = 'emergent') AS emergent
            FROM role_mentions""",
        top_roles="""
            SELECT name AS role, sum(weight) AS points, count(DISTINCT source_id) AS sources
            FROM role_mentions GROUP BY ALL ORDER BY points DESC, role""",
    )


def _normalized_entities(run: Refresh) -> Metadata:
    """One row for each spelling of a role, person, theme or concept, with the one name that it is counted under."""
    return _staged(
        run,
        RESOLUTION,
        "names",
        counts="""
            SELECT count(DISTINCT (entity_type, canonical)) AS entities,
                (SELECT count(*) FROM name_merges) AS merges, (SELECT count(*) FROM review_pairs) AS to_review
            FROM names""",
        merged="SELECT entity_type, name, other, method, score FROM name_merges ORDER BY method, name",
    )


def _theme_assignments(run: Refresh) -> Metadata:
    """One row for each chunk and each theme that it is about, with the words that show it."""
    return _staged(
        run,
        RESOLUTION,
        "chunk_themes",
        counts="SELECT count(DISTINCT chunk_id) AS chunks_with_a_theme FROM chunk_themes",
        themes="""
            SELECT theme_code, count(*) AS chunks, count(DISTINCT source_id) AS sources
            FROM chunk_themes GROUP BY ALL ORDER BY theme_code""",
    )


def _staged(run: Refresh, stage: Stage, main_table: str, *, counts: str, **previews: str) -> Metadata:
    with Build(run.home, load_inputs(run.home)) as build:

        def count(source: str) -> int:
            return int(build.rows(f"SELECT count(*) AS n FROM {source}")[0]["n"])

        columns = build.need(stage).rows(f"DESCRIBE {main_table}")
        return {
            "dagster/row_count": count(main_table),
            "dagster/column_schema": dg.TableSchema(
                [dg.TableColumn(c["column_name"], c["column_type"]) for c in columns]
            ),
            **{name: int(number or 0) for name, number in build.rows(counts)[0].items()},
            **{
                name: table(build.rows(f"{sql} LIMIT {_ROWS}"), total=count(f"({sql})"))
                for name, sql in previews.items()
            },
        }


def _entity_registry(run: Refresh) -> Metadata:
    """Every role, person, theme and concept with its evidence, in registry.duckdb. To answer the questions in
    review_queue, launch the job `review` with their ids, each in quotes."""
    with open_registry(run.home, private=True) as registry:
        counts = {name: registry.value(f"SELECT count(*) FROM {name}") for name in registry_tables()}
        return {
            "review_queue": review_table(registry),
            "top_roles": _top(registry, "role"),
            "top_people": _top(registry, "person"),
            "path": dg.MetadataValue.path(run.home.registry),
            "policy_version": registry.facts.policy_version,
            "dagster/row_count": counts["entities"],
            "dagster/column_schema": _schema("entities"),
            **{f"{name}_rows": count for name, count in counts.items()},
        }


def _top(registry: Registry, entity_type: EntityType) -> dg.MetadataValue[Any]:
    """Few columns, since the UI makes every table of an asset as wide as its widest."""
    rows = list_entities(registry, entity_type)
    return table([{"name": r["title"], "points": r["weighted_score"], "sources": r["source_count"]} for r in rows])


def _agent_triggers(run: Refresh) -> Metadata:
    """The roles that have enough evidence for an agent file, and what the nearest others still lack."""
    return _triggers(run, "agent")


def _dossier_triggers(run: Refresh) -> Metadata:
    """The themes and people that have enough evidence for a dossier, and what the nearest others still lack."""
    return _triggers(run, "dossier")


def _triggers(run: Refresh, kind: TriggerKind) -> Metadata:
    with open_registry(run.home, private=True) as registry:
        titles = Titles(registry)
        triggers = list(map(titles.in_trigger, list_triggers(registry, kind)))
    groups: dict[str, list[dict[str, str]]] = {"ready": [], "refused": [], "pending": []}
    for row in triggers:
        group = "pending" if row["tier"] != "established" else "refused" if row["refusal"] else "ready"
        groups[group].append({"subject": row["subject"], "reason": row["refusal"] or row["reason"]})
    changes = [titles.in_trigger(line) for line in run.changes.triggers if line["kind"] == kind]
    return {
        **{name: len(rows) for name, rows in groups.items()},
        **{f"top_{name}": table(rows) for name, rows in groups.items()},
        "changed": len(changes),
        "changes": table([{key: line[key] for key in ("change", "subject", "reason")} for line in changes]),
        "dagster/row_count": len(triggers),
        "dagster/column_schema": _schema("triggers"),
    }


def _schema(name: str) -> dg.TableSchema:
    return dg.TableSchema([dg.TableColumn(*column) for column in registry_tables()[name].columns])


def _knowledge_items(run: Refresh) -> Metadata:
    """The decisions and failures found in decision records and in the logs of coding agents."""
    with open_registry(run.home, private=True) as registry:
        items = items_of(registry)
    decay = load_policy(run.home).config.decay
    return {
        **Counter(f"{item.kind}_items" for item in items),
        "decayed": sum(decay.of(item.status) < 1 for item in items),
        "first": table([{"id": i.id, "kind": i.kind, "status": i.status, "text": i.text} for i in items]),
    }


def _search_index(run: Refresh) -> Metadata:
    """The index that questions and searches look things up in. Only what is new is added."""
    update = run.changes.index
    with open_registry(run.home, private=True) as registry:
        sources = registry.value("SELECT count(*) FROM sources WHERE status = 'indexed'")
    return {
        "sources": sources,
        "sources_added": update.added if update else 0,
        "sources_removed": update.removed if update else 0,
        "rebuilt": bool(update and update.rebuilt),
        "texts_embedded": run.changes.embedded,
    }


def _agent_files(run: Refresh) -> Metadata:
    """The Claude Code subagents in agents/, each made of cited quotes. Your own edits to them are kept."""
    return _documents(run, "agent")


def _dossiers(run: Refresh) -> Metadata:
    """A page of cited quotes for each well-covered theme and person, in dossiers/. Your own edits are kept."""
    return _documents(run, "dossier")


def _documents(run: Refresh, kind: DocumentKind) -> Metadata:
    home, result = run.home, run.changes.documents.get(kind, Written((), (), (), ()))
    documents = live_documents(home, kind)
    live = [document.path for document in documents]
    outcomes = {"written": result.written, "retired": result.retired, "proposed": result.proposed}
    shown = next((path for path in result.written if path in live), live[0] if live else None)
    # A link to another file of the home leads nowhere in the browser.
    preview = _LOCAL_LINK.sub(r"\1", take_apart(read_text(shown) or "")[1]) if shown else "No document yet."
    return {
        "dagster/row_count": len(live),
        "read": _reader_links(sorted(documents, key=lambda document: document.path not in result.written)),
        **{name: len(paths) for name, paths in outcomes.items()},
        "path": dg.MetadataValue.path(home.agents if kind == "agent" else home.dossiers),
        "changes": table([{"file": home.relative(p), "outcome": name} for name, ps in outcomes.items() for p in ps]),
        "preview": dg.MetadataValue.md(preview),
    }


def _reader_links(documents: Sequence[Document]) -> dg.MetadataValue[Any]:
    links = [
        f"[{escape(d.subject)}]({reader_address()}{_LINKS.subject(d.entity_type, d.subject, agent=d.kind == 'agent')})"
        for d in documents[:_ROWS]
    ]
    return dg.MetadataValue.md(" · ".join(links) or "No document yet.")


def _report(run: Refresh) -> Metadata:
    """One file to pass on, which works offline: every document, with a search. Open its path in a browser."""
    with open_registry(run.home, private=False) as registry:
        image = b64encode(key_chart(registry).encode()).decode()
    return {
        "roles": dg.MetadataValue.md(f"![Roles against their threshold](data:image/svg+xml;base64,{image})"),
        "path": dg.MetadataValue.path(run.home.report),
        "changed": run.changes.report,
    }


def _decisions_log(run: Refresh) -> Metadata:
    """All that people decided and that Mega Brain did by itself, in DECISIONS-LOG.md."""
    items = history(read_events(run.home))
    rows = [{"id": i.id, "when": i.timestamp, "by": i.by, "what": i.summary, "status": i.status} for i in items]
    return {
        "new_merges": sum(event.action.kind == MERGE_NAMES and event.status == "done" for event in run.changes.events),
        "latest": table(rows),
        "path": dg.MetadataValue.path(run.home.decisions_log),
    }


class View(NamedTuple):
    group: str
    kind: str
    describe: Callable[[Refresh], Metadata]
    page: str | None = None
    """The page of the reader that shows it."""

    def metadata(self, run: Refresh) -> Metadata:
        link = {} if self.page is None else {"reader": dg.MetadataValue.url(reader_address() + _LINKS.page(self.page))}
        return link | self.describe(run)


VIEWS = {
    "inbox_sources": View("inputs", "file", _inbox_sources, "sources"),
    "vocabulary": View("inputs", "yaml", _vocabulary),
    "policy": View("inputs", "yaml", _policy),
    "journal": View("inputs", "json", _journal, "decisions"),
    "settings": View("inputs", "yaml", _settings),
    "chunks": View("evidence", "parquet", _chunks, "sources"),
    "counted_chunks": View("evidence", "duckdb", _counted_chunks, "sources"),
    "detected_roles": View("evidence", "duckdb", _detected_roles, "roles"),
    "normalized_entities": View("evidence", "duckdb", _normalized_entities, "review"),
    "theme_assignments": View("evidence", "duckdb", _theme_assignments, "topics"),
    "entity_registry": View("registry", "duckdb", _entity_registry, "review"),
    "agent_triggers": View("registry", "duckdb", _agent_triggers, "roles"),
    "dossier_triggers": View("registry", "duckdb", _dossier_triggers, "topics"),
    "knowledge_items": View("recall", "json", _knowledge_items, "search"),
    "search_index": View("recall", "tantivy", _search_index, "search"),
    "agent_files": View("documents", "markdown", _agent_files, "roles"),
    "dossiers": View("documents", "markdown", _dossiers, "topics"),
    "report": View("documents", "html", _report, ""),
    "decisions_log": View("documents", "markdown", _decisions_log, "decisions"),
}
