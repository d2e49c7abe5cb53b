import json
import shutil
from collections import Counter

import pytest

from mega_brain_dagster.core.errors import UsageError
from mega_brain_dagster.registry.knowledge_items import find_statements
from mega_brain_dagster.search.search import knowledge_items, search
from mega_brain_dagster.sources.reader import Unreadable, read_file
from mega_brain_dagster.user_memory import forget, supersede
from tests.support import build, materialize, query


def jsonl(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def said(speaker, content, **more):
    origin = {"sessionId": "s-1", "cwd": "/home/ana/shop", "gitBranch": "carts", "timestamp": "2031-02-03T10:00:00Z"}
    return {"type": speaker, "message": {"role": speaker, "content": content}, **origin, **more}


def record(title, status, decision):
    head = f"# {title}\n\nDate: 2031-01-02\n\n## Status\n\n{status}\n\n"
    return f"{head}## Context\n\nWe must choose.\n\n## Decision\n\n{decision}\n"


LOG = jsonl(
    said("user", "<command-name>/clear</command-name>"),
    said("user", "A note from the program.", isMeta=True),
    said("user", "Our closer says that carts vanish. Please look.<system-reminder>Be brief.</system-reminder>"),
    said("assistant", [{"type": "thinking", "thinking": "hmm"}, {"type": "tool_use", "input": {"command": "zgrep"}}]),
    said("user", [{"type": "tool_result", "content": "zgrep failed with a very long error"}]),
    said("assistant", "The import failed because the cart table was locked.\nWe decided to queue all cart writes."),
    said("assistant", "Let me revert the queue and batch the writes.\n\n```py\nzgrep()\n```"),
)
RECORDS = {
    "adr/0001-queue.md": record("1. Queue", "Superseded by [Streams](0002-streams.md)", "Jobs wait in a pigeon queue."),
    "adr/0002-streams.md": record("2. Streams", "✅ Accepted", "Jobs flow through a stream."),
    "adr/0003-tabs.md": record("3. Tabs", "Accepted", "We indent with tabs."),
    "adr/0004-spaces.md": record("4. Spaces", "Accepted\n\nSupersedes ADR-0003", "We indent with spaces."),
    "adr/0005-dots.md": record("5. Dots", "Proposed\n\nSupersedes ADR-0004", "We indent with dots."),
    "other/0002-logo.md": record("2. Logo", "Superseded by ADR-4", "The logo is a heron."),
}


def found(home, words):
    hits, _ = search(home, words)
    return hits


def standing(home, **options):
    items = {item.id: item for item in knowledge_items(home, **options) if item.kind == "adr"}
    paths = {key: item.metadata["path"] for key, item in items.items()}
    return {paths[key]: (item.status, paths.get(item.superseded_by)) for key, item in items.items()}


def test_a_log_is_stripped_distilled_and_gives_no_mentions(home):
    build(home, {"one.jsonl": LOG, "resumed.jsonl": LOG + jsonl(said("user", "Thanks."))})
    result = materialize(["knowledge_items", "search_index"])
    assert result.asset_materializations_for_node("knowledge_items")[0].metadata["dagster/row_count"].value == 3
    assert result.asset_materializations_for_node("search_index")[0].metadata["sources_added"].value == 2
    items = knowledge_items(home)
    assert [(item.kind, item.text) for item in items] == [
        ("failure", "The import failed because the cart table was locked."),
        ("decision", "We decided to queue all cart writes."),
        ("change_of_course", "Let me revert the queue and batch the writes."),
    ]
    origin = {"path": "one.jsonl", "agent": "Claude Code", "session": "s-1", "project": "shop", "branch": "carts"}
    assert (items[0].metadata, items[0].date) == (origin | {"speaker": "assistant"}, "2031-02-03")
    best = found(home, "locked table")[0]
    assert (best.item, best.quote.path, best.quote.line) == (items[0], "one.jsonl", 6)
    assert found(home, "zgrep hmm brief clear program") == []
    assert query(home, "SELECT count(*) FROM mentions") == [(0,)]


def test_two_items_of_one_chunk_share_its_citation(home):
    text = "The nightly export failed because the disk filled up with old snapshots from last spring."
    build(home, {"log.jsonl": jsonl(said("assistant", f"{text} We decided to prune snapshots weekly."))})
    hits = found(home, "snapshots")
    assert sorted(hit.item.kind for hit in hits) == ["decision", "failure"]
    assert {(hit.quote.citation,) for hit in hits} == set(query(home, "SELECT chunk_id FROM chunks"))


def test_codex_and_plain_chat_logs_are_read_once_and_without_tools():
    def codex(kind, **payload):
        return {"type": kind, "payload": payload}

    codex_log = jsonl(
        codex("response_item", type="message", role="user", content=[{"type": "input_text", "text": "Count them"}]),
        codex("event_msg", type="user_message", message="Count them"),
        codex("response_item", type="function_call", name="shell"),
        codex("response_item", type="message", role="assistant", content=[{"type": "output_text", "text": "Nine."}]),
    )
    chat_log = jsonl(
        {"role": "user", "content": "Count them"},
        {"role": "assistant", "content": None, "tool_calls": [{"id": "1"}]},
        {"role": "tool", "content": "9"},
        {"role": "assistant", "content": "Nine."},
    )
    for log in (codex_log, chat_log):
        (source,) = read_file(log.encode(), ".jsonl")
        assert [chunk[:2] for chunk in source.chunks] == [("Count them", "user"), ("Nine.", "assistant")]
        assert (source.kind, dict(source.facts)["tool_calls"]) == ("agent_log", "1")


@pytest.mark.parametrize(
    ("sentence", "kind"),
    [
        ("We'll go with the smaller cache.", "decision"),
        ("Decidimos usar uma fila para os pedidos.", "decision"),
        ("O deploy falhou por falta de memória.", "failure"),
        ("The retry loop doesn't work under load.", "failure"),
        ("That failed, so I'll try a different approach here.", "change_of_course"),
        ("Has the nightly build failed again?", None),
        ("All done, and none of them failed.", None),
        ("We have not decided on a cache.", None),
        ("Let me read the file first.", None),
    ],
)
def test_statements(sentence, kind):
    assert list(find_statements(sentence)) == ([(kind, sentence)] if kind else [])


def test_records_get_their_status_and_successor(home):
    build(home, RECORDS)
    assert standing(home) == {
        "adr/0001-queue.md": ("superseded", "adr/0002-streams.md"),
        "adr/0002-streams.md": ("accepted", None),
        "adr/0003-tabs.md": ("superseded", "adr/0004-spaces.md"),
        "adr/0004-spaces.md": ("accepted", None),
        "adr/0005-dots.md": ("proposed", None),
        "other/0002-logo.md": ("superseded", None),
    }
    new, old = found(home, "pigeon")
    assert (new.quote.text, new.quote.path) == ("Jobs flow through a stream.", "adr/0002-streams.md")
    assert (old.item.superseded_by, old.item.date) == (new.quote.citation, "2031-01-02")
    assert old.score == pytest.approx(new.score / 2, abs=1e-6)

    by_hand = supersede(home, new.item.id, "Jobs run inline").item
    assert found(home, "pigeon")[0].item == by_hand
    with pytest.raises(UsageError, match="comes from the inbox"):
        forget(home, new.item.id)
    forget(home, by_hand.id)
    assert found(home, "pigeon")[0].item == new.item


def test_a_private_successor_is_not_named(home):
    name = "adr/0002-streams.md"
    build(home, RECORDS | {name: f"---\nlayer: private\n---\n{RECORDS[name]}"})
    assert standing(home)["adr/0001-queue.md"] == ("superseded", None)
    assert standing(home, private=True)["adr/0001-queue.md"] == ("superseded", name)


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("---\nstatus: deprecated\n---\n# Cache\n\n## Decision Outcome\n\nChosen option: none.", "deprecated"),
        ("# Cache\n\n* **Status:** rejected\n\n## Context and Problem Statement\n\nIt is slow.", "rejected"),
        ("# 7. Filas\n\n## Situação\n\nAceita\n\n## Decisão\n\nUsamos filas.", "accepted"),
        ("---\nstatus: draft\n---\n# Hiring\n\n## Context\n\nWe hire a closer.", None),
        ("# Weekly notes\n\n## Status\n\nAll is on track.\n\n## Decision\n\nWe hire a closer.", None),
        ("# Expenses\n\nStatus: approved\n\n## Limits\n\nTen a day.", None),
    ],
)
def test_what_is_a_record(text, status):
    (source,) = read_file(text.encode(), ".md")
    assert (source.kind, dict(source.facts).get("status")) == ("adr" if status else "prose", status)


def test_real_logs(shared_data):
    def read(name):
        (source,) = read_file((shared_data / "formats/agent-logs" / name).read_bytes(), ".jsonl")
        return source, dict(source.facts)

    for name, counts in {"tiny": ("2", "3", "1"), "short": ("1", "1", "0"), "large": ("21", "126", "152")}.items():
        source, facts = read(f"claude-code/{name}-conversation.jsonl")
        assert (facts["prompts"], facts["replies"], facts["tool_calls"]) == counts
        assert {chunk.speaker for chunk in source.chunks} == {"user", "assistant"}
    assert facts["started"] == "2025-09-20T04:34:59.560Z"
    assert not any("<command-" in chunk.text or chunk.text.startswith("Caveat") for chunk in source.chunks)
    with pytest.raises(Unreadable, match="no conversation"):
        read("claude-code/medium-conversation.jsonl")
    spoken = Counter(chunk[:2] for chunk in read("codex/small.jsonl")[0].chunks if "trimmed" not in chunk.text)
    assert [(speaker, count) for (_, speaker), count in spoken.items()] == [("user", 1), ("assistant", 1)]


def test_real_records(home, shared_data):
    shutil.copytree(shared_data / "formats/adr", home.inbox)
    build(home)
    found = {
        (path[:3], path.split("/")[1][:4]): (status, successor and successor.split("/")[1][:4])
        for path, (status, successor) in standing(home).items()
    }
    assert Counter((folder, status) for (folder, _), (status, _) in found.items() if "superseded" not in status) == {
        **{("gov", "accepted"): 28, ("gov", "pending"): 6, ("gov", "proposed"): 1, ("gov", "approved"): 1},
        **{("moj", "accepted"): 35, ("moj", "rejected"): 6, ("moj", "proposed"): 2},
    }
    assert {key: value for key, value in found.items() if "superseded" in value[0]} == {
        ("gov", "0003"): ("partly superseded", "0033"),
        ("gov", "0004"): ("superseded", "0015"),
        ("moj", "0004"): ("superseded", "0019"),
        ("moj", "0025"): ("superseded", None),
    }
