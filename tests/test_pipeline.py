"""However a home came to be as it is, a refresh gives what a fresh build gives, and nothing stale is called current.

`MEGA_BRAIN_SEQUENCES=1000 pytest tests/test_pipeline.py` runs more sequences than the default.
"""

import os
import shutil
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

from hypothesis import event, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule

from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.text import text_hash
from mega_brain_dagster.curation.corrections import Decision
from mega_brain_dagster.curation.decisions import decide, record, undo
from mega_brain_dagster.insights.tasks import open_tasks, submit_reply
from mega_brain_dagster.pipeline import STEP_OF, outdated_assets, refresh
from mega_brain_dagster.registry.alignment import sketch
from mega_brain_dagster.registry.database import WithheldError, open_registry, registry_tables
from mega_brain_dagster.registry.journal import in_force, read_journal
from tests.support import CLOSER_PASSAGES, configure, echo, put, undated

LONG = (
    "Our account executive walks each buyer through the price list, explains which discount applies to an annual "
    "contract, and then writes down every objection so that the sales manager can read it on the following morning."
)
PARAGRAPHS = [
    *CLOSER_PASSAGES.values(),
    "João Silva: Our closer earns a 10% commission.",
    "JOAO SILVA: The biggest mistake in pricing is a discount.",
    "João P. Silva: Our launch captain handles the webinar.",
    "Nora T. Quillfeather: O gerente de vendas define as metas.",
    "Nora Quillfeather: We spent May running paid ads.",
    LONG,
    LONG.replace("morning", "evening"),
]
PATHS = st.sampled_from([*CLOSER_PASSAGES, "b.md", "x/one.txt", "private/c.txt", "public/d.txt"])
TEXTS = st.lists(st.sampled_from(PARAGRAPHS), max_size=4).map("\n\n".join)
CONFIGS = [
    ("trigger_config.yaml", "agents: {min_quotes: 99}"),
    ("trigger_config.yaml", "thresholds: {agent_creation_cargo: {established: {min_sources: 1}}}"),
    ("trigger_config.yaml", "thresholds: {entity_canonicalization: {auto_merge_threshold: 0.86}}"),
    ("trigger_config.yaml", "counting: {set_aside_near_copies: false, set_aside_repeats: false}"),
    ("trigger_config.yaml", ""),
    ("layers.yaml", "private: [two.txt]"),
    ("layers.yaml", "default: L3"),
    ("layers.yaml", ""),
    ("settings.yaml", "documents: {language: pt}"),
    ("settings.yaml", "documents: {language: en}"),
]
DECISIONS = [
    Decision("ignore", "Ignore", {"entity_type": "role", "name": "CLOSER"}),
    Decision("rename", "Rename", {"entity_type": "role", "name": "CLOSER", "other": "FINISHER"}),
    Decision("merge", "Merge", {"entity_type": "role", "name": "SALES-MANAGER", "other": "CLOSER"}),
    Decision("merge", "Merge", {"entity_type": "person", "name": "João P. Silva", "other": "João Silva"}),
    Decision("exclude", "Exclude", {"text_hash": text_hash(LONG), "sketch": sketch(LONG)}),
    Decision("register", "Register", {"entity_type": "concept", "name": "Farm System"}),
    Decision("veto", "Veto", {"actions": [{"id": "a0", "cell": "agent_writer", "key": "role:CLOSER"}]}),
]


def registry_rows(home):
    found = {}
    for private in (True, False):
        with open_registry(home, private=private) as registry:
            found |= {(table, private): registry.rows(f"FROM {table}") for table in registry_tables()}
    return found


def texts_in(folder):
    return {path.relative_to(folder): path.read_text("utf-8") for path in folder.rglob("*.md")}


RESULTS = {
    "entity_registry": registry_rows,
    "agent_files": lambda home: texts_in(home.agents),
    "dossiers": lambda home: texts_in(home.dossiers),
    "report": lambda home: undated(home.report.read_bytes()),
}


@cache
def first_home():
    """Each sequence starts from a copy of this built home. The folder lives as long as the cache."""
    folder = tempfile.TemporaryDirectory()
    home = Home(Path(folder.name))
    put(home, CLOSER_PASSAGES | {"b.md": "\n\n".join(PARAGRAPHS[2:-1])})
    configure(home, "settings.yaml", "documents: {language: en}")
    refresh(home)
    for task in list(open_tasks(home, ["one.txt", "b.md"])):
        submit_reply(home, task, echo(task, roles=["closer"]), model="scripted")
    refresh(home)
    return folder


class Refreshing(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.home = Home(shutil.copytree(first_home().name, self.folder / "home"))

    @rule(path=PATHS, text=TEXTS)
    def write(self, path, text):
        put(self.home, {path: text})

    @rule(which=st.integers(0, 5), to=PATHS | st.none())
    def rename_or_delete(self, which, to):
        # One file stays: an inbox that has vanished is another matter.
        files = sorted(path for path in self.home.inbox.rglob("*") if path.is_file())
        file = files[which % len(files)]
        if to:
            (self.home.inbox / to).parent.mkdir(exist_ok=True)
            file.replace(self.home.inbox / to)
        elif len(files) > 1:
            file.unlink()

    @rule(which=st.integers(0, 5), role=st.sampled_from(["closer", "sales manager"]))
    def reply(self, which, role):
        """A model reads one open task, with a claim on each of its chunks."""
        with suppress(WithheldError):
            if tasks := list(open_tasks(self.home, private=True)):
                submit_reply(self.home, task := tasks[which % len(tasks)], echo(task, roles=[role]), model="scripted")

    @rule(config=st.sampled_from(CONFIGS))
    def change_config(self, config):
        configure(self.home, *config)

    @rule(decision=st.sampled_from(DECISIONS), killed=st.booleans())
    def decide(self, decision, killed):
        """A killed decision is in the journal, and nothing else has happened."""
        if killed:
            record(self.home, decision)
        else:
            decide(self.home, [decision])
            assert not outdated_assets(self.home)

    @precondition(lambda self: any(entry.kind != "register" for entry in in_force(read_journal(self.home))))
    @rule(killed=st.booleans())
    def undo(self, killed):
        self.decide(undo(self.home), killed)

    @rule(assets=st.sets(st.sampled_from(list(STEP_OF)), min_size=1, max_size=2))
    def materialize(self, assets):
        refresh(self.home, sorted(assets))
        assert not assets & outdated_assets(self.home).keys()

    def teardown(self):
        """Each prefix of a sequence is a sequence too, so one fresh build at the end checks every kind of state."""
        try:
            fresh = Home(self.folder / "fresh")
            for name in ("inbox", "config", "insights"):
                shutil.copytree(self.home.root / name, fresh.root / name)
            if self.home.journal.exists():
                shutil.copy(self.home.journal, fresh.journal)
            refresh(fresh, RESULTS)
            expected = {asset: read(fresh) for asset, read in RESULTS.items()}
            current = RESULTS.keys() - outdated_assets(self.home).keys()
            event(f"called current before the last refresh: {sorted(current)}")
            assert [asset for asset in current if RESULTS[asset](self.home) != expected[asset]] == []
            refresh(self.home)
            assert [asset for asset in RESULTS if RESULTS[asset](self.home) != expected[asset]] == []
            assert not outdated_assets(self.home)
        finally:
            shutil.rmtree(self.folder)


TestRefreshing = Refreshing.TestCase
TestRefreshing.settings = settings(max_examples=int(os.environ.get("MEGA_BRAIN_SEQUENCES", 6)), stateful_step_count=8)
