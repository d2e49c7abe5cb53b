"""Whatever is done to a home, no word of a private source, the profile or a private memory reaches anything shared.

Nor does a passage that is excluded. Each sequence of moves is seeded by its number, and `MEGA_BRAIN_SEQUENCES=300`
runs more of them.
"""

import json
import math
import os
import random
import re
import shutil
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

import pyarrow.parquet as pq
import pytest
from starlette.testclient import TestClient

from mega_brain_dagster import load_registry
from mega_brain_dagster.automation.readiness import demote
from mega_brain_dagster.cells.events import read_events
from mega_brain_dagster.cells.gate import settle
from mega_brain_dagster.core.errors import MegaBrainError
from mega_brain_dagster.core.home import HOME_VARIABLE, Home
from mega_brain_dagster.curation import corrections
from mega_brain_dagster.curation.decisions import record, undo
from mega_brain_dagster.curation.handlers import HANDLERS
from mega_brain_dagster.documents.copies import check_installs
from mega_brain_dagster.insights.tasks import open_tasks, submit_reply
from mega_brain_dagster.memory.store import update_profile
from mega_brain_dagster.pipeline import STEP_OF, refresh, start_run
from mega_brain_dagster.registry.database import WithheldError, open_registry
from mega_brain_dagster.registry.exclusions import Exclusions
from mega_brain_dagster.user_memory import remember
from mega_brain_dagster.web.app import build_app
from mega_brain_dagster.web.site import Site
from tests.privacy.running import printed, replied
from tests.support import CLOSER_PASSAGES, configure, echo, put, query

SEQUENCES = int(os.environ.get("MEGA_BRAIN_SEQUENCES", 10))
# Each stands in one source: in its file name, title, id, heading, a speaker's name and every passage.
WORDS = ("zorblat", "quintess", "vexmoor")
ALWAYS_PRIVATE = ("profilix", "memorix")
MARKS = (
    *("---\nlayer: private\n---", "# Call\n—\nLayer:\xa0Private\n—", "----\nlayer private\n----", "Camada: privada"),
    *("<!-- layer: private -->", "layer: privte", "layer: board only", "PRIVATE - do not share"),
)
FOLDERS = ("private/", "privado/", "public/private/", "team/Private 2024/", "PrivateNotes/")
PATTERNS = {"./hr/": "hr/", "Calls [x]/": "Calls [x]/", "salarys/": "salary/"}
RULES = json.dumps({"private": list(PATTERNS)})
# The passage that may be excluded, and its own word.
STRUCK = "kestrel"
ADVICE = (
    f"Our closer should call each buyer back within a day, because a {STRUCK} deal cools quickly. The job is to keep "
    "the promise that was made in the demo, so they need to write down what the customer asked for."
)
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
    ("recall", {"query": ["lease", "buyer"], "spread": True, "budget": 5000}),
    *(("library", {"name": name}) for name in ("overview", "sources", "speakers", "documents", "agents/closer.md")),
    *(("entity", {"name": name}) for name in ("closer", "Nora")),
]
PAGES = ("/", "/search?q=lease", "/roles/closer", "/people", "/sources", "/decisions", "/report.html")
QUESTIONS = [["recall", "lease buyer", "--json"], ["brief", "closer"], ["role", "closer"]]
WEIGHTS = {"mark": 4, "move": 4, "share": 2, "decide": 4, "undo": 3, "run_in_part": 2, "copy": 3, "install": 3}
WEIGHTS |= {"lose_rules": 2, "rename_folder": 2, "exclude": 3, "correct": 2, "distil": 3}


@dataclass
class Planted:
    word: str
    folder: str = ""
    mark: str = ""
    is_broken: bool = False
    copies: list = field(default_factory=list)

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
    put(home, {"public/advice.txt": ADVICE})
    put(home, CLOSER_PASSAGES | {path: text for word in WORDS for path, text in Planted(word).files.items()})
    configure(
        home, "trigger_config.yaml", THRESHOLDS + "counting: {set_aside_near_copies: false, set_aside_repeats: false}"
    )
    configure(home, "layers.yaml", RULES)
    configure(home, "settings.yaml", "documents: {language: en}\nrecall: {reranker: 'off'}")
    refresh(home)
    for task in list(open_tasks(home)):
        submit_reply(home, task, echo(task, roles=["closer"], topics=["pricing"]), model="scripted")
    refresh(home)
    update_profile(home, name="Profilix")
    remember(home, "The closer holds the memorix lease", private=True)
    return home


class Sequence:
    """Moves on one home, with the model of what must not be seen. A reader stays open throughout."""

    def __init__(self, home, seed):
        self.home, self.random = home, random.Random(seed)
        self.planted = [Planted(word) for word in WORDS]
        self.project = home.root.parent / "project"
        self.project.mkdir()
        self.reader = TestClient(build_app(Site(home, private=False)), "http://127.0.0.1")

    def change(self, source, **changes):
        for path in (*source.files, *source.copies):
            (self.home.inbox / path).unlink()
        vars(source).update(changes, copies=[])
        put(self.home, source.files)

    def refresh(self, assets=STEP_OF):
        """As the owner, who confirms whatever the model shares."""
        with start_run(self.home, ["shared_sources"]) as run:
            for asset in assets:
                run.update(asset)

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
        self.refresh([self.random.choice(list(STEP_OF))])

    def copy(self):
        """Save a source again under a name that no rule speaks of, without its mark and with one more line."""
        source = self.random.choice(self.planted)
        if not source.is_broken:
            source.copies.append(f"saved/{source.word} {len(source.copies)}.md")
            text = next(iter(replace(source, mark="").files.values()))
            put(self.home, {source.copies[-1]: f"{text}\n\nRui Melo: Thank you."})

    def install(self):
        printed("agents", "install", self.project, *self.random.choice([[], ["--all"], ["--all", "--skills"]]))
        self.assert_hidden([("stale copies", self.installed() if check_installs(self.home).passed else "")])

    def lose_rules(self):
        self.expose(lambda _: configure(self.home, "layers.yaml", ""))
        configure(self.home, "layers.yaml", RULES)

    def rename_folder(self):
        folder = self.expose(lambda folder: folder.rename(self.home.inbox / "renamed"))
        (self.home.inbox / "renamed").rename(folder)

    def expose(self, slip):
        """Make a source private by a pattern alone, and let `slip` take that away. The next run must stop."""
        source = self.random.choice(self.planted)
        self.change(source, folder=self.random.choice(list(PATTERNS.values())), mark="", is_broken=False)
        self.refresh(["entity_registry"])
        slip(self.home.inbox / source.folder)
        try:
            refresh(self.home, ["entity_registry"])
        except MegaBrainError as stop:
            assert "--accept-shared-sources" in str(stop)
        else:
            # The planted sources have passages in common, so it may be held as a copy of another private one.
            [(warnings,)] = query(self.home, "SELECT warnings FROM sources WHERE source_id = ?", [source.word])
            assert "copy of a private source" in warnings[0]
        self.assert_hidden(self.answers())
        return self.home.inbox / source.folder

    def exclude(self):
        with suppress(MegaBrainError), open_registry(self.home, private=True) as registry:
            record(self.home, corrections.exclude(registry, f"a {STRUCK} deal"))

    def correct(self):
        put(self.home, {"public/advice.txt": ADVICE.replace("a day", self.random.choice(["a week", "an hour"]))})

    def distil(self):
        """As the owner, have all that is open read again. Without `private`, no task may tell of what is hidden."""
        self.refresh(["entity_registry"])
        self.assert_hidden([("tasks", self.prompts())])
        for task in list(open_tasks(self.home, private=True)):
            submit_reply(self.home, task, echo(task, roles=["closer"]), model="scripted")

    def prompts(self):
        """The tasks that would be given out if nothing had been read."""
        aside = self.home.insights.rename(self.home.root.parent / "aside")
        try:
            return " ".join(task.prompt for task in open_tasks(self.home))
        except WithheldError:
            return ""
        finally:
            aside.rename(self.home.insights)

    def assert_hidden(self, places):
        hidden = [*ALWAYS_PRIVATE, *(source.word for source in self.planted if source.is_private)]
        is_struck = Exclusions.of(self.home).cover(ADVICE)
        for place, text in places:
            # The history says what was excluded, so that it can be taken back.
            struck = (
                [STRUCK]
                if is_struck and not re.match("log|undo|/decisions|.* FROM quotes|stored insights", place)
                else []
            )
            assert not re.findall("|".join([*hidden, *struck]), text.lower()), place

    def answers(self, most=3):
        """Some of what can be asked for at any moment, with the reply."""
        doors = [(" ".join(command), partial(printed, *command)) for command in QUESTIONS]
        doors += [(f"MCP {tool} {arguments}", partial(replied, tool, **arguments)) for tool, arguments in TOOLS]
        doors += [(page, partial(self.page, page)) for page in PAGES]
        doors += [(f"MCP show {word}", partial(self.shown, f"{word}:1")) for word in WORDS]
        doors += [("load_registry", self.loaded), ("tasks", self.prompts)]
        return [(place, ask()) for place, ask in self.random.sample(doors, min(most, len(doors)))]

    def page(self, address):
        return self.reader.get(address).text

    def shown(self, citation):
        return replied("show", citation=citation).replace(citation, "")

    def loaded(self):
        with suppress(WithheldError):
            return json.dumps(load_registry())
        return ""

    def installed(self):
        return " ".join(f"{path} {path.read_text('utf-8')}" for path in self.project.rglob("*.md"))

    def shared(self, share=1):
        """Each place that others may see after a run, with its text. Of the slow ones, only this share."""
        home, export = self.home, self.home.root.parent / "export"
        commands = [*([*command, "--json"] for command in COMMANDS), *PLAIN_COMMANDS]
        for command in self.random.sample(commands, round(share * len(commands))):
            yield " ".join(command), printed(*command).replace("Zorblatt", "")
        yield from self.answers(round(share * 20))
        for layer in self.random.sample(["L1", "L2"], math.ceil(share * 2)):
            yield f"export {layer}", (told := printed("export", export / layer, "--layer", layer))
            assert "audit" not in told and (export / layer / "sources.csv").exists(), told
        yield "copies that pass the check", self.installed() if check_installs(home).passed else ""
        yield "stored insights", " ".join(file.read_text("utf-8") for file in home.insights.glob("*.json"))
        yield "insights", printed("sql", "FROM insights JOIN insight_quotes USING (insight_id)", "--json")
        yield "tasks", self.prompts()
        printed("agents", "update")
        assert check_installs(home).passed
        yield "updated copies", self.installed()
        folders = (home.agents, home.dossiers, export)
        for path in (home.report, *(path for folder in folders for path in folder.rglob("*") if path.is_file())):
            content = str(pq.read_table(path).to_pylist()) if path.suffix == ".parquet" else path.read_text("utf-8")
            yield str(path), f"{path.name} {content}"


@pytest.fixture
def home(first_home, tmp_path, monkeypatch):
    monkeypatch.setenv(HOME_VARIABLE, str(shutil.copytree(first_home.root, tmp_path / "home")))
    yield Home.locate()
    shutil.rmtree(tmp_path)


@pytest.mark.parametrize("seed", range(SEQUENCES))
def test_nothing_private_is_shared(home, seed):
    sequence = Sequence(home, seed)
    steps = sequence.random.choices(list(WEIGHTS), list(WEIGHTS.values()), k=3)
    # Each kind of move takes its turn, so that a few sequences hold them all.
    steps += [sequence.random.choice(["mark", "move"]), list(WEIGHTS)[-1 - seed % len(WEIGHTS)]]
    sequence.random.shuffle(steps)
    for step in steps:
        getattr(sequence, step)()
        sequence.assert_hidden(sequence.answers(1))
    sequence.refresh()
    sequence.assert_hidden(sequence.shared(share=0.25))


def test_a_document_that_is_older_than_the_registry_gives_away_no_name(home):
    sequence = Sequence(home, 0)
    sequence.change(sequence.planted[2], folder="private/")
    sequence.refresh(["entity_registry"])
    assert WORDS[2] in (home.agents / "closer.md").read_text("utf-8")
    assert "Run `mega-brain run` first" in printed("agents", "install", sequence.project)
    sequence.assert_hidden([(page, sequence.page(page)) for page in PAGES] + [("copies", sequence.installed())])
    sequence.refresh()
    assert WORDS[0] in sequence.page("/roles/closer")


def test_the_search_finds_the_words_while_they_are_shared(home):
    sequence = Sequence(home, 0)
    sequence.install()
    places = [(place, text.lower()) for place, text in sequence.shared()]
    both = ("sql", "recall", "/roles/closer", "/report.html", "load_registry", "updated copies", "quotes.parquet")
    both += ("stored insights", "insights.csv", "insight_quotes.csv", "tasks")
    for kind in (*both, "sources", "log", "normalize", "MCP recall", "MCP brief", "MCP show", "agents/closer.md"):
        for word in (WORDS[0], STRUCK) if kind in both else WORDS[:1]:
            assert any(kind in place and word in text for place, text in places), (kind, word)
