"""The knowledge items of a registry's agent logs and decision records, and `evidence/knowledge_items.json`."""

import json
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from functools import cache
from itertools import groupby
from pathlib import Path

from mega_brain_dagster.core.database import Row
from mega_brain_dagster.core.files import load_derived, save_derived
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.text import digest, fold, sentence_spans, text_hash
from mega_brain_dagster.memory.store import PARTLY_SUPERSEDED, SUPERSEDED, ItemKind, KnowledgeItem
from mega_brain_dagster.registry.database import Registry, published_builds

_MOST_TYPED_LINES = 12
_ORIGIN = ("agent", "session", "project", "branch", "model")


def items_of(registry: Registry) -> list[KnowledgeItem]:
    """Return a registry's knowledge items: those stored for this very build, or else distilled now."""
    stored = load_derived(
        items_file(registry.home),
        lambda content: [KnowledgeItem(**item) for item in content["builds"][_build_key(registry)]],
    )
    return _distil(registry) if stored is None else stored


def update_items(home: Home) -> list[KnowledgeItem]:
    """Store the items of the published registry and of its team build, and return the former."""
    with published_builds(home) as registries:
        builds = {_build_key(registry): items_of(registry) for registry in registries}
    plain = {key: [asdict(item) for item in items] for key, items in builds.items()}
    save_derived(items_file(home), {"builds": plain})
    return list(builds.values())[-1]


def items_file(home: Home) -> Path:
    """Return the path at which the distilled items are stored."""
    return home.evidence / "knowledge_items.json"


def _distil(registry: Registry) -> list[KnowledgeItem]:
    """Extract the knowledge items of a registry's decision records and agent logs."""
    rows = registry.rows("FROM sources WHERE status = 'indexed' AND kind <> 'prose' ORDER BY date, path, source_id")
    if not rows:
        return []

    sources = [row | {"facts": json.loads(row["facts"])} for row in rows]
    found = registry.rows(
        """SELECT c.chunk_id, source_id, c.heading, c.speaker, c.line FROM chunks c JOIN sources s USING (source_id)
        WHERE s.kind <> 'prose' AND c.quotable ORDER BY source_id, c.ordinal"""
    )
    texts = registry.texts(row["chunk_id"] for row in found)
    chunks = defaultdict(list)
    for row in found:
        chunks[row["source_id"]].append(row | {"text": texts[row["chunk_id"]]})
    logs, records = ([source for source in sources if source["kind"] == kind] for kind in ("agent_log", "adr"))
    return [*record_items(records, chunks), *_log_items(logs, chunks)]


def _log_items(sources: Sequence[Row], chunks: Mapping[str, Sequence[Row]]) -> list[KnowledgeItem]:
    """Extract the statements of agent logs. A resumed session repeats the one before, so each is kept only once."""

    items: dict[str, KnowledgeItem] = {}
    for source in sources:
        origin = {"path": source["path"], **{name: value for name in _ORIGIN if (value := source["facts"].get(name))}}
        for chunk, own_words in _own_words(chunks.get(source["source_id"], ())):
            for number, (kind, text) in enumerate(find_statements(own_words), 1):
                item = KnowledgeItem(
                    *(chunk["chunk_id"] + (f"#{number}" if number > 1 else ""), kind, text, source["title"]),
                    date=source["date"],
                    layer=source["layer"],
                    source_id=source["source_id"],
                    metadata=origin | {"speaker": chunk["speaker"]},
                )
                items.setdefault(text_hash(text), item)
    return list(items.values())


def _own_words(chunks: Sequence[Row]) -> Iterator[tuple[Row, str]]:
    """Yield each chunk with its writer's own words. Of a very long prompt, mostly pasted output, that is one line."""
    for (speaker, _), group in groupby(chunks, lambda chunk: (chunk["speaker"], chunk["line"])):
        message = list(group)
        if speaker == "user" and sum(chunk["text"].count("\n") + 1 for chunk in message) > _MOST_TYPED_LINES:
            yield message[0], message[0]["text"].partition("\n")[0]
        else:
            yield from ((chunk, chunk["text"]) for chunk in message)


def _build_key(registry: Registry) -> str:
    return digest(registry.facts.content, registry.facts.ceiling, _code())


@cache
def _code() -> str:
    return digest(Path(__file__).read_bytes())


_DECISION = re.compile(r" > (?:[\d.]+ )?(?:decision|decisao|proposal|proposta)(?! drivers)")
_PREAMBLE = re.compile(r" > (?:status|estado|situacao)\b")
_FILE_NUMBER = re.compile(r"(?:adr\W?)?(\d{1,5})(?!\d)", re.IGNORECASE)
_SHORTEST_DECISION = 4
_IN_FORCE = ("accepted", "approved", SUPERSEDED, PARTLY_SUPERSEDED)


def record_items(sources: Sequence[Row], chunks: Mapping[str, Sequence[Row]]) -> list[KnowledgeItem]:
    """Make one item of each decision record, from its decision's first paragraph, and link it to its successor."""
    records = {source["path"]: source for source in sources if chunks.get(source["source_id"])}
    items = {path: _item(source, chunks[source["source_id"]]) for path, source in records.items()}
    for path, source in records.items():
        if SUPERSEDED in items[path].status and (successors := _linked(source, "superseded_by", records)):
            items[path] = replace(items[path], superseded_by=items[successors[0]].id)
    # Often only the newer record has the link. A mere proposal does not yet unseat the older one.
    for path, source in records.items():
        for relation, status in (("supersedes", SUPERSEDED), ("partly_supersedes", PARTLY_SUPERSEDED)):
            for older in _linked(source, relation, records):
                item = items[older]
                if not item.superseded_by and (SUPERSEDED in item.status or source["facts"]["status"] in _IN_FORCE):
                    kept = item.status if SUPERSEDED in item.status else status
                    items[older] = replace(item, status=kept, superseded_by=items[path].id)
    return list(items.values())


def _item(source: Row, chunks: Sequence[Row]) -> KnowledgeItem:
    def rank(chunk: Row) -> tuple[bool, bool, bool]:
        section = " > " + fold(chunk["heading"] or "").removeprefix(fold(source["title"])).removeprefix(" > ")
        is_preamble = section == " > " or bool(_PREAMBLE.search(section))
        return not _DECISION.search(section), is_preamble, len(chunk["text"].split()) < _SHORTEST_DECISION

    chunk, facts = min(chunks, key=rank), source["facts"]
    return KnowledgeItem(
        *(chunk["chunk_id"], "adr", chunk["text"], source["title"], facts["status"]),
        date=source["date"],
        layer=source["layer"],
        source_id=source["source_id"],
        metadata={"path": source["path"], **({"number": number} if (number := _number(source)) else {})},
    )


def _linked(source: Row, relation: str, records: Mapping[str, Row]) -> list[str]:
    """Return the paths of the records that a record links to. A name or number counts in its own folder only."""
    folder = posixpath.dirname(source["path"])
    paths = []
    for target in json.loads(source["facts"].get(relation, "[]")):
        name = posixpath.basename(target)
        number = _FILE_NUMBER.match(name)
        exact = (posixpath.normpath(posixpath.join(folder, target)), posixpath.join(folder, name))
        numbered = (
            path
            for path, other in records.items()
            if number and posixpath.dirname(path) == folder and _number(other) == str(int(number[1]))
        )
        found = next((path for path in exact if path in records), None) or next(numbered, None)
        if found and found != source["path"]:
            paths.append(found)
    return paths


def _number(source: Row) -> str | None:
    """Return a record's number. Its file name decides, since a record begun as a copy often keeps the old title."""
    named = _FILE_NUMBER.match(posixpath.basename(source["path"]))
    return str(int(named[1])) if named else source["facts"].get("number")


_WE = r"(?:i|we)(?:'ll| will|'re going to|'m going to| should)|let's|let me"
# In order of precedence, over folded text. Giving up one way for another also names a failure and a decision.
_CUES: dict[ItemKind, str] = {
    "change_of_course": rf"""
        (?:{_WE}) (?:revert|roll back|undo|switch|abandon|go back)\b | \b(?:switch|pivot)(?:ed|ing) (?:to|from|away)\b
        | \b(?:different|another|new|simpler|alternative|wrong) (?:approach|strategy)\b
        | \bchange of (?:plans?|course)\b | \bon second thoughts?\b | \bscrap that\b
        | \b(?:reverted|rolled back|abandoned)\b | \binstead[,.:!]? ?$
        | ^instead, | ^(?:wait|actually)\b.{{0,40}}\b(?:wrong|not right|mistake|already tried)\b | \bi was wrong\b
        | \b(?:mudanca de planos?|outra abordagem|pensando bem|revertemos|reverti|desistimos|mudamos para)\b
        | \b(?:vou|vamos) (?:reverter|desfazer|voltar atras|mudar para|trocar)\b
    """,
    "decision": rf"""
        \b(?:decided|chose|opted|settled on|agreed (?:to|on|that))\b | \bdecision(?::| is\b| was\b)
        | (?:{_WE}) (?:use|go with|keep|stick|adopt|standardi[sz]e)\b | \b(?:going|went) with\b | \bfrom now on\b
        | \bthe (?:\w+ )?(?:fix|solution|approach|plan) (?:is|was)\b | ^solution: | \b(?:now uses?|use) .+ instead of\b
        | ^(?:always|never) (?!mind)\w+
        | \b(?:decidi|decidimos|decidido|optei|optamos|escolhi|escolhemos|a solucao (?:e|foi)|de agora em diante)\b
        | \bdecisao: | \b(?:vou|vamos) (?:usar|adotar|manter)\b
    """,
    "failure": r"""
        \b(?:failed|fails|failing|broke|broken|crash(?:ed|es|ing)|timed out|deadlocked)\b | \broot cause\b
        | \b(?:did|does|do|is|are|was|wo)(?:n't| not) work(?:ing)?\b | \b(?:was|is) caused by\b
        | \bthe (?:\w+ )?(?:issue|problem|bug|cause|error|failure) (?:is|was)\b | ^(?:the )?(?:issue|problem|error):
        | \b(?:falhou|falharam|falhando|quebrou|travou|deu erro|causa raiz|nao funcion\w+)\b
        | \b(?:o (?:problema|erro) (?:e|era))\b
    """,
}
_DENIED = re.compile(
    r"\b(?:no|not|nothing|none|never|0|zero|no longer|if|whether|why|unless|nada|nenhum|nao|ainda nao)"
    r"(?: \w+){0,2} $|n't (?:\w+ )?$|\bfixed (?:the )?$"
)
_FEWEST_WORDS = 5
_ENOUGH_WORDS = 14


def find_statements(text: str) -> Iterator[tuple[ItemKind, str]]:
    """Yield the sentences of a log that state a decision, a failure or a change of course, each with its kind.

    One that is short, or leads up to something, takes the next one along.
    """
    spans = list(sentence_spans(text))
    kinds = [_kind(text[start:end]) for start, end in spans]
    at = 0
    while at < len(spans):
        kind, (start, end) = kinds[at], spans[at]
        at += 1
        if not kind:
            continue
        while at < len(spans) and (kinds[at] == kind or (not kinds[at] and _goes_on(text, start, end))):
            end = spans[at][1]
            at += 1
        if len(text[start:end].split()) >= _FEWEST_WORDS:
            yield kind, text[start:end]


@cache
def _patterns() -> dict[ItemKind, re.Pattern[str]]:
    return {kind: re.compile("|".join(re.split(r"\s+\| ", cues.strip()))) for kind, cues in _CUES.items()}


def _kind(sentence: str) -> ItemKind | None:
    folded = fold(sentence)
    if folded.endswith("?"):
        return None
    for kind, pattern in _patterns().items():
        if any(not _DENIED.search(folded[max(0, cue.start() - 60) : cue.start()]) for cue in pattern.finditer(folded)):
            return kind
    return None


def _goes_on(text: str, start: int, end: int) -> bool:
    return text[end - 1] == ":" or (text[end] != "\n" and len(text[start:end].split()) < _ENOUGH_WORDS)
