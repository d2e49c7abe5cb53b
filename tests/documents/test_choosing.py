"""Whose words get into which document, on an invented podcast and handbook."""

import random
import re
import shutil

import pytest
import yaml

from mega_brain_dagster.core.home import Home
from mega_brain_dagster.curation import corrections
from mega_brain_dagster.documents.checks import check_verbatim
from mega_brain_dagster.documents.markdown import read_quotes
from mega_brain_dagster.documents.notes import NOTES_START, take_apart
from mega_brain_dagster.pipeline import refresh
from mega_brain_dagster.registry import triggers
from mega_brain_dagster.registry.database import open_registry
from mega_brain_dagster.registry.picks import quotes_about
from tests.curation.deciding_support import do
from tests.documents.podcast import FILES, GUEST, HOST, HOST_ADVICE, INTRO, SPONSOR_READ
from tests.support import build, configure, put, query


def quoted(path):
    return [quote.text for quote in read_quotes(path.read_text("utf-8"))]


def all_quoted(home):
    return " ".join(text for folder in (home.agents, home.dossiers) for p in folder.rglob("*.md") for text in quoted(p))


def parts(path):
    front, body = take_apart(path.read_text("utf-8"))
    return yaml.safe_load(front), body


@pytest.mark.parametrize("said", [SPONSOR_READ, INTRO, HOST_ADVICE], ids=["sponsor read", "intro", "host"])
def test_advertising_an_intro_and_a_hosts_talk_are_never_quoted(podcast, said):
    assert query(podcast, "SELECT count(*) FROM chunk_text WHERE text = ?", [said]) == [(1,)]
    assert "raise your prices" in all_quoted(podcast).lower()
    assert [sentence for sentence in said.split(". ") if sentence in all_quoted(podcast)] == []


def test_a_host_is_one_person_and_only_gives_the_context(podcast):
    speakers = query(podcast, "SELECT DISTINCT speaker, speaker_part FROM chunks WHERE speaker LIKE 'Noor%'")
    assert speakers == [(HOST, "host")]
    assert query(podcast, "FROM voices WHERE person LIKE 'Noor%'") == []
    assert not [*podcast.root.rglob("noor*.md")]
    assert "> **What do founders get wrong about pricing?**\n" in parts(podcast.dossiers / "themes/pricing.md")[1]


def test_an_expert_agent_quotes_one_person_and_never_speaks_as_them(podcast):
    path = podcast.agents / "experts/ingrid-vasko.md"
    front, body = parts(path)
    assert front["name"] == "expert-ingrid-vasko"
    assert f"You are not {GUEST}." in body
    assert f"`speaker` set to `{GUEST}`" in body
    assert set(re.findall(r"^> — ([^,]+),", body, re.MULTILINE)) == {GUEST}
    assert len(quoted(path)) >= 4


def test_a_weak_quote_is_left_out_of_a_document_and_makes_up_the_number_elsewhere(home, write, monkeypatch):
    monkeypatch.setitem(triggers.GOOD, "person", 0.999)
    monkeypatch.setattr(triggers, "SHORT_TALK_WORDS", 0)
    build(home, FILES)
    write(home)
    assert not quoted(home.dossiers / "people/ingrid-vasko.md")
    assert not list(home.agents.glob("experts/*"))
    with open_registry(home) as registry:
        assert len(quotes_about(registry, "person", GUEST)) == 3


def test_a_guest_with_less_to_say_gets_no_expert_agent(podcast):
    assert "Tomas Brandvold" in parts(podcast.dossiers / "themes/pricing.md")[1]
    assert [path.name for path in podcast.agents.glob("experts/*")] == ["ingrid-vasko.md"]


def test_a_topic_agent_goes_by_its_title_and_is_linked_from_the_index(podcast):
    front, body = parts(podcast.agents / "topics/pricing.md")
    assert (front["name"], body.split("\n")[0]) == ("topic-pricing", "# Pricing")
    assert len(set(re.findall(r"^> — ([^,]+),", body, re.MULTILINE))) > 1
    assert "(../agents/topics/pricing.md)" in parts(podcast.dossiers / "index.md")[1]


def test_what_is_said_to_be_missing_is_missing(podcast):
    body = parts(podcast.agents / "closer.md")[1]
    assert "10% commission" in body
    assert "## Pay" not in body
    missing = body.split("## Not covered")[1].split("\n## ")[0]
    assert "- Reporting line" in missing
    assert "- Pay" not in missing


def test_an_agent_reads_clean_text(podcast):
    text = (podcast.agents / "topics/pricing.md").read_text("utf-8")
    body = text.split("---\n", 2)[2]
    assert "from $40 to $55" in body
    assert "\\" not in body
    assert "<!--" not in body.partition(NOTES_START)[0]


def test_every_quote_is_verbatim(podcast):
    checked = check_verbatim(podcast)
    assert checked.findings == ()
    assert checked.quotes > 20


THINGS = (
    "berth tide chart anchor tanker ferry channel buoy radar engine cargo crew rudder harbour current weather barge "
    "lock quay beacon fog draught ballast mooring convoy trawler estuary sandbar radio logbook ladder launch"
)
SENTENCES = (
    "Our wharfinger is responsible for the {} {}, the {} {} and each {} {}.",
    "The wharfinger owns every {} {} and manages the {} {} with our {} {}.",
    "We measure the wharfinger on {} {}, on {} {} and on {} {} each month.",
    "A good wharfinger must check the {} {} before any {} {} reaches the {} {}.",
)
KELP = [
    "The biggest mistake in kelp farming is seeding the lines too late. You should seed each kelp line in October, "
    "because cold water keeps the young kelp free of fouling and doubles the harvest.",
    "My rule of thumb for kelp farming is to keep each kelp line two metres below the surface. Any shallower and "
    "storms tear the kelp off, and any deeper it gets too little light to grow.",
    "Start kelp farming with one kelp line and one buyer, then add lines only when the harvest is sold in advance. "
    "Wet kelp spoils within a day, so the buyer matters more than the yield.",
    "In kelp farming you should always dry a sample from each kelp line before the harvest. Buyers pay for dry "
    "weight, and the sample tells you which week gives the best return on the work.",
    "We learned that kelp farming fails on permits more often than on weather. Apply a full year before you set a "
    "kelp line, and talk to the local fishermen first, because one objection can cost you a season.",
    "The key to kelp farming is tension. Check every kelp line once a week and after each storm, because a slack line "
    "tangles with its neighbour and you lose the crop on both of them.",
    "Never run a kelp farming business on one site. When disease reaches one kelp line it takes the whole bay, so we "
    "split the crop over three bays and accept the extra fuel as insurance.",
    "The first step in kelp farming is to measure the current for a month. A kelp line needs moving water to feed, "
    "and a sheltered cove that looks perfect will usually give you half the growth.",
]


@pytest.fixture(scope="module")
def own_vocabulary(tmp_path_factory):
    """A role and a theme that only the home's config knows. The role has far more text than an agent file holds."""
    home, chance = Home(tmp_path_factory.mktemp("own")), random.Random(1)
    configure(home, "_ROLE_PATTERNS.yaml", "roles:\n  WHARFINGER:\n    domains: [OPERATIONS]\n")
    theme = "themes:\n  11-ALGAS:\n    title: Kelp farming\n    strong_terms: [kelp farming, kelp line]\n"
    configure(home, "DOMAINS-TAXONOMY.yaml", theme)

    def paragraph():
        return " ".join(sentence.format(*chance.sample(THINGS.split(), 6)) for sentence in SENTENCES)

    put(home, {f"port-{number}.txt": "\n\n".join(paragraph() for _ in range(25)) for number in range(3)})
    put(home, {"kelp-1.txt": "\n\n".join(KELP[:4]), "kelp-2.txt": "\n\n".join(KELP[4:])})
    refresh(home, ["agent_files", "dossiers"])
    return home


def test_a_role_of_the_user_gets_an_agent_that_fills_4000_words_and_no_more(own_vocabulary):
    path = own_vocabulary.agents / "wharfinger.md"
    assert parts(path)[0]["name"] == "wharfinger"
    [(usable,)] = query(own_vocabulary, "SELECT sum(len(split(text, ' '))) FROM quotes WHERE canonical = 'WHARFINGER'")
    assert usable > 4000
    assert 3700 < len(path.read_text("utf-8").split()) <= 4000


def test_the_next_best_quote_steps_in_for_an_excluded_one(own_vocabulary, home):
    shutil.copytree(own_vocabulary.root, home.root)
    before = quoted(home.agents / "wharfinger.md")
    do(home, corrections.exclude, before[0])
    after = quoted(home.agents / "wharfinger.md")
    assert before[0] not in after
    assert set(after) - set(before)


def test_a_theme_of_the_user_gets_a_dossier_and_an_agent(own_vocabulary):
    for path in (own_vocabulary.dossiers / "themes/algas.md", own_vocabulary.agents / "topics/algas.md"):
        assert parts(path)[1].startswith("# Kelp farming\n")
        assert len(quoted(path)) >= 3
        assert all(text in " ".join(KELP) for text in quoted(path))
