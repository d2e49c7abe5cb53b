"""Quotes are whole and in order, and a person's page says who they are. All text is invented."""

import shutil

import pytest

from mega_brain_dagster.core.home import Home
from mega_brain_dagster.curation import corrections
from mega_brain_dagster.curation.decisions import record
from mega_brain_dagster.detection.vocabulary import load_vocabulary
from mega_brain_dagster.documents.checks import check_verbatim
from mega_brain_dagster.documents.introductions import introduction_in
from mega_brain_dagster.documents.markdown import read_quotes
from mega_brain_dagster.documents.subjects import Catalogue
from mega_brain_dagster.documents.writer import plan_documents, write_documents
from mega_brain_dagster.language import guess_language
from mega_brain_dagster.registry.database import open_registry
from tests.support import build, configure, distil, query

INTRODUCTION = "Irene Valdmar is the founder of Plumeline. She has priced software for twenty years."
FIRST = (
    "The most important thing in pricing is to learn what the customer values before you name a price, because a "
    "price that comes from your costs tells you nothing about what they would pay."
)
SECOND = (
    "Then you should raise the price for every tenth new customer, and watch whether the share who buy falls, because "
    "most founders charge too little and never find out."
)
THIRD = (
    "You should never give a discount without getting something back, such as a longer contract, because a free "
    "discount teaches the buyer that your list price means nothing."
)


def talk(guest, *answers, opening="Hello again."):
    turns = [("Otto Brandvik", opening)]
    for answer in answers:
        turns += [("Otto Brandvik", "Which lesson took you longest to learn?"), (guest, answer)]
    said = "\n\n".join(f"{speaker} (00:{minute:02}:00):\n{text}" for minute, (speaker, text) in enumerate(turns))
    return f"---\ntitle: Talking shop\nhost: Otto Brandvik\n---\n# Talking shop\n\n## Transcript\n\n{said}\n"


@pytest.fixture(scope="module")
def talks(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("talks"))
    configure(home, "trigger_config.yaml", "thresholds: {dossier_creation: {person: {min_own_quotes: 1}}}")
    method = f"{FIRST}\n\nOtto Brandvik (00:02:20):\nRight.\n\nIrene Valdmar (00:02:30):\n{SECOND}"
    hiring = "You should hire for curiosity, because skills can be taught and the wish to learn from customers cannot."
    files = {
        "irene.md": talk("Irene Valdmar", method, THIRD, opening=f"Good morning. {INTRODUCTION} It rains here."),
        "nora.md": talk("Nora", hiring),
        "notes.md": "---\ntitle: On focus\n---\n# On focus\n\n## Transcript\n\nTomas Eklund (00:00:05):\nYou should do "
        "one thing at a time, because a team that has five goals will always choose the easiest of them.\n",
    }
    build(home, files)
    for kind in ("agent", "dossier"):
        write_documents(home, kind)
    return home


def page(home, name):
    return (home.dossiers / "people" / f"{name}.md").read_text("utf-8")


def test_a_point_made_over_two_turns_is_one_quote_in_order_and_each_part_is_cited(talks):
    blocks = [block for block in page(talks, "irene-valdmar").split("\n\n") if SECOND in block]
    assert len(blocks) == 1
    assert blocks[0].index(FIRST) < blocks[0].index(SECOND)
    assert THIRD not in blocks[0]
    assert not check_verbatim(talks).findings


def test_a_title_is_no_context(talks):
    [quote] = [block for block in page(talks, "tomas-eklund").split("\n\n") if block.startswith(">")]
    assert quote.startswith("> You should do one thing")


def test_a_person_is_introduced_in_the_words_of_the_source(talks):
    assert f"## Who they are\n\n> {INTRODUCTION}\n>\n> — Otto Brandvik, irene.md" in page(talks, "irene-valdmar")


def test_each_person_with_a_dossier_and_a_full_name_has_an_agent(talks):
    assert {path.stem for path in (talks.agents / "experts").iterdir()} == {"irene-valdmar", "tomas-eklund"}
    with open_registry(talks) as registry:
        catalogue = Catalogue(registry)
        [nora] = [subject for subject in catalogue.subjects if subject.canonical.startswith("Nora")]
        assert nora.ready
        assert "only a first name" in catalogue.why_no_agent(nora)


@pytest.mark.parametrize("excluded", [FIRST, INTRODUCTION])
def test_an_exclusion_leaves_every_part_and_renders_only_the_documents_on_its_source(talks, home, excluded):
    shutil.copytree(talks.root, home.root)
    with open_registry(home) as registry:
        before = plan_documents(Catalogue(registry), home, "dossier").keys
        [citation] = registry.with_text().column("SELECT chunk_id FROM chunk_text WHERE contains(text, ?)", [excluded])
        record(home, corrections.exclude(registry, citation))
    build(home)
    with open_registry(home) as registry:
        rendered = plan_documents(Catalogue(registry), home, "dossier", known=before).rendered
    assert {path.stem for path in rendered} - {"index"} == {"irene-valdmar"}
    write_documents(home, "dossier")
    assert excluded not in page(home, "irene-valdmar")
    assert SECOND in page(home, "irene-valdmar")


@pytest.mark.parametrize(
    ("text", "is_speaker", "expected"),
    [
        ("Hello. We talk to Ana Prado, CEO of Tessel. It rains.", False, "We talk to Ana Prado, CEO of Tessel."),
        (
            "My guest is Ana Prado. She's the author of a book. Hi.",
            False,
            "My guest is Ana Prado. She's the author of a book.",
        ),
        ("Bom dia. Está aqui a nossa CFO, Sra. Ana Prado.", False, "Está aqui a nossa CFO, Sra. Ana Prado."),
        ("Thanks. I'm a product manager at Tessel.", True, "I'm a product manager at Tessel."),
        ("I'm a product manager at Tessel.", False, None),
        ("I'm hiring a product manager at Tessel.", True, None),
        ("We talk to Ana Prado, about founders.", False, None),
        ("Here are Ana Prado, Rui Seixas, CEO of Tessel.", False, None),
    ],
)
def test_what_introduces_a_person(home, text, is_speaker, expected):
    span = introduction_in(text, ["Ana Prado"], load_vocabulary(home).roles.find, is_speaker=is_speaker)
    assert (span and text[slice(*span)]) == expected


def test_an_english_agent_opens_on_an_english_quote(written_home):
    sections = (written_home.agents / "closer.md").read_text("utf-8").split("\n## ")[2:]
    owns = next(section for section in sections if section.startswith("What the role owns"))
    assert owns.index("Our closers are responsible") < owns.index("O closer é responsável")
    assert guess_language(next(read_quotes(sections[0])).text) == "en"


def test_a_person_is_known_only_for_themes_on_which_they_speak_at_length(podcast):
    [known] = [line for line in page(podcast, "ingrid-vasko").split("\n") if line.startswith("**Known for")]
    spoken = query(podcast, "SELECT theme, chunk_count FROM voices WHERE person = 'Ingrid Vasko'")
    assert "[Pricing]" in known
    assert known.count("passage") <= sum(chunks >= 3 for _, chunks in spoken) < len(spoken)


def test_a_theme_is_also_called_only_what_the_sources_call_it(podcast):
    assert "Precifica" not in (podcast.agents / "topics/pricing.md").read_text("utf-8")


def test_insights_that_clear_the_bar_give_a_theme_its_dossier_and_no_trigger(talks, home):
    shutil.copytree(talks.root, home.root)
    rule = "{deep_source_chunks: 1, theme: {min_chunks: 2, min_deep_sources: 2}}"
    configure(home, "trigger_config.yaml", f"thresholds: {{dossier_creation: {rule}}}")
    build(home, {"plan.txt": "A good strategy says which market you will not enter."})
    before = query(home, "FROM triggers")
    write_documents(home, "dossier")
    assert not (home.dossiers / "themes/strategy.md").exists()
    said = ("You should do one thing at a time", "A good strategy says which market you will not enter.")
    distil(home, *({"kind": "principle", "claim": each, "quotes": [each], "topics": ["strategy"]} for each in said))
    write_documents(home, "dossier")
    assert all(each in (home.dossiers / "themes/strategy.md").read_text("utf-8") for each in said)
    assert query(home, "FROM triggers") == before
