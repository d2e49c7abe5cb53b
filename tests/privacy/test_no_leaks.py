"""Whatever is done to a home, no word of a private source, the profile or a private memory reaches anything shared.

`MEGA_BRAIN_SEQUENCES=1000 pytest tests/privacy/test_no_leaks.py` runs more sequences. Each is seeded by its number.
"""

import json
import os
import random
import re
import shutil
from contextlib import suppress
from dataclasses import dataclass

import pyarrow.parquet as pq
import pytest

from mega_brain_dagster.automation.readiness import demote
from mega_brain_dagster.cells.events import read_events
from mega_brain_dagster.cells.gate import settle
from mega_brain_dagster.core.errors import MegaBrainError
from mega_brain_dagster.core.home import HOME_VARIABLE, Home
from mega_brain_dagster.curation import corrections
from mega_brain_dagster.curation.decisions import record, undo
from mega_brain_dagster.curation.handlers import HANDLERS
from mega_brain_dagster.memory.store import update_profile
from mega_brain_dagster.pipeline import STEP_OF, refresh
from mega_brain_dagster.registry.database import open_registry
from mega_brain_dagster.user_memory import remember
from tests.privacy.running import printed, replied
from tests.support import CLOSER_PASSAGES, configure, put

SEQUENCES = int(os.environ.get("MEGA_BRAIN_SEQUENCES", 1))
# In this one, a held-back index names a person whom no registry has any more.
FIRST = 10
# Each stands in one source: in its file name, title, id, heading, a speaker's name and every passage.
WORDS = ("zorblat", "quintess", "vexmoor")
ALWAYS_PRIVATE = ("profilix", "memorix")
MARKS = (
    *("---\nlayer: private\n---", "# Call\n—\nLayer:\xa0Private\n—", "----\nlayer private\n----", "Camada: privada"),
    *("<!-- layer: private -->", "layer: privte", "layer: board only"),
)
FOLDERS = ("private/", "privado/", "public/private/", "team/Private 2024/")
PATTERNS = {"./hr/": "hr/", "Calls [x]/": "Calls [x]/", "salarys/": "salary/"}
THRESHOLDS = """
thresholds:
  agent_creation_cargo: {established: {min_weighted_score: 2, min_sources: 1}}
  dossier_creation:
    {deep_source_chunks: 1, theme: {min_deep_sources: 1, min_chunks: 2}, person: {min_chunks: 1, min_own_quotes: 1}}
"""

COMMANDS = [
    *(["status"], ["sources"], ["sources", "--repeats"], ["roles"], ["people"], ["themes"], ["concepts"]),
    *(
        ["triggers"],
        ["role", "closer"],
        ["normalize", "person", "Nora Zorblatt"],
        ["experts", "pricing"],
        ["why", "closer"],
        ["why", "Nora"],
        ["gaps"],
    ),
    *(["changes"], ["log", "--limit", "0"], ["proposals"], ["review", "list"], ["task", "list"], ["check"]),
    *(["recall", "lease"], ["recall", "--list"], ["ask", "What does a closer earn?"]),
    *(["sql", "FROM stored_text"], ["sql", "FROM aliases"], ["brief", "lease"], ["run", "--dry-run"], ["cells"]),
    *(["whatif", "--set", "established.min_sources=3"], ["themes", "suggest"], ["proposals", "run", "--dry-run"]),
]
PLAIN_COMMANDS = [["undo", "--dry-run"], ["ignore", "Nora", "--dry-run"], ["exclude", "about the lease", "--dry-run"]]
TOOLS = [
    *(("ask", {"question": question}) for question in ("What is my name?", "Whom do I ask about the lease?")),
    ("brief", {"topic": "lease"}),
    ("recall", {"query": "lease", "k": 50}),
    *(("entity", {"name": name}) for name in ("closer", "Nora")),
]


@dataclass
class Planted:
    word: str
    folder: str = ""
    mark: str = ""
    is_broken: bool = False

    @property
    def is_private(self):
        return bool(self.mark) or self.folder not in ("", "public/")

    @property
    def person(self):
        return f"Nora {self.word.title()}"

    @property
    def files(self):
        name, said = f"{self.folder}{self.word}-call", "\n\n".join(CLOSER_PASSAGES.values()).split("\n\n")
        own = said[WORDS.index(self.word) :: 2]
        turns = [
            f"{self.person}: {text.strip().replace(' the ', f' the {self.word} ')} Ask {self.word} about the lease."
            for text in own
        ]
        head = f"---\nid: {self.word}\ntitle: On {self.word}\n---\n{self.mark}\n\n## {self.word} pay\n\n"
        text = head + "\n\nRui Melo: What else?\n\n".join(turns)
        transcript = {f"{name}.json": f"{self.mark}\n{{"} if self.is_broken else {f"{name}.md": text}
        return transcript | {f"{name}.info.json": json.dumps({"title": self.word})}


@pytest.fixture(scope="module")
def first_home(tmp_path_factory):
    """All is shared at first, so that documents, logs and the previous registry hold what then turns private."""
    home = Home(tmp_path_factory.mktemp("leaks"))
    put(home, CLOSER_PASSAGES | {path: text for word in WORDS for path, text in Planted(word).files.items()})
    configure(
        home, "trigger_config.yaml", THRESHOLDS + "counting: {set_aside_near_copies: false, set_aside_repeats: false}"
    )
    configure(home, "layers.yaml", json.dumps({"private": list(PATTERNS)}))
    configure(home, "settings.yaml", "documents: {language: en}\nrecall: {reranker: 'off'}")
    refresh(home)
    update_profile(home, name="Profilix")
    remember(home, "The closer holds the memorix lease", private=True)
    return home


class Sequence:
    def __init__(self, home, seed):
        self.home, self.random = home, random.Random(seed)
        self.planted = [Planted(word) for word in WORDS]

    def change(self, source, **changes):
        for path in source.files:
            (self.home.inbox / path).unlink()
        vars(source).update(changes)
        put(self.home, source.files)

    def mark(self):
        source = self.random.choice(self.planted)
        self.change(source, mark=self.random.choice(MARKS), is_broken=self.random.random() < 0.15)

    def move(self):
        self.change(self.random.choice(self.planted), folder=self.random.choice([*FOLDERS, *PATTERNS.values()]))

    def share(self):
        self.change(self.random.choice(self.planted), folder=self.random.choice(["", "public/"]), mark="")

    def decide(self):
        """As the owner, with `--private`. The next refresh applies it."""
        one, other = self.random.sample(self.planted, 2)
        choices = (
            lambda registry: corrections.merge(registry, self.random.choice(["Rui Melo", one.person]), other.person),
            lambda registry: corrections.rename(registry, "closer", "finisher"),
            lambda registry: corrections.ignore(registry, one.person),
            lambda registry: corrections.exclude(registry, f"{one.word}:1"),
            lambda registry: corrections.pin(registry, f"{one.word}:3", "closer"),
            lambda _: demote(self.home, self.random.choice(["agent_writer", "dossier_writer"])),
        )
        with suppress(MegaBrainError), open_registry(self.home, private=True) as registry:
            record(self.home, self.random.choice(choices)(registry))

    def undo(self):
        done = [event.action_id for event in read_events(self.home).latest.values() if event.status == "done"]
        with suppress(MegaBrainError):
            record(self.home, undo(self.home, self.random.choice([None, *done[-4:]]), private=True))
            settle(self.home, HANDLERS)

    def run_in_part(self):
        refresh(self.home, [self.random.choice(list(STEP_OF))])

    def run(self):
        refresh(self.home)
        private = [*ALWAYS_PRIVATE, *(source.word for source in self.planted if source.is_private)]
        found = {place: set(re.findall("|".join(private), text.lower())) for place, text in self.shared()}
        assert {place: words for place, words in found.items() if words} == {}

    def shared(self):
        """Each place that others may see, with its text."""
        home, export = self.home, self.home.root.parent / "export"
        for command in [*([*command, "--json"] for command in COMMANDS), *PLAIN_COMMANDS]:
            yield " ".join(command), printed(*command).replace("Zorblatt", "")
        for tool, arguments in TOOLS:
            yield f"MCP {tool} {arguments}", replied(tool, **arguments)
        for source in self.planted:
            citation = f"{source.word}:1"
            yield f"MCP show {citation}", replied("show", citation=citation).replace(citation, "")
        for layer in ("L1", "L2"):
            yield f"export {layer}", (told := printed("export", export / layer, "--layer", layer))
            assert "audit" not in told and (export / layer / "sources.csv").exists(), told
        folders = (home.agents, home.dossiers, export)
        for path in (home.report, *(path for folder in folders for path in folder.rglob("*") if path.is_file())):
            content = str(pq.read_table(path).to_pylist()) if path.suffix == ".parquet" else path.read_text("utf-8")
            yield str(path), f"{path.name} {content}"


@pytest.fixture
def home(first_home, tmp_path, monkeypatch):
    monkeypatch.setenv(HOME_VARIABLE, str(shutil.copytree(first_home.root, tmp_path / "home")))
    yield Home.locate()
    shutil.rmtree(tmp_path)


@pytest.mark.parametrize("seed", range(FIRST, FIRST + SEQUENCES))
def test_nothing_private_is_shared(home, seed):
    sequence = Sequence(home, seed)
    weights = {"mark": 4, "move": 4, "share": 2, "decide": 5, "undo": 4, "run_in_part": 2, "run": 0.5}
    steps = [
        *sequence.random.choices(list(weights), list(weights.values()), k=6),
        sequence.random.choice(["mark", "move"]),
    ]
    sequence.random.shuffle(steps)
    for step in (*steps, "run"):
        getattr(sequence, step)()


def test_the_search_finds_the_words_while_they_are_shared(home):
    holding = [place for place, text in Sequence(home, 0).shared() if WORDS[0] in text.lower()]
    for kind in (
        "sources",
        "sql",
        "log",
        "normalize",
        "MCP recall",
        "MCP brief",
        "agents/closer.md",
        "report.html",
        "quotes.parquet",
    ):
        assert any(kind in place for place in holding), kind
