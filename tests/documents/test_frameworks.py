import pytest

from mega_brain_dagster.core.home import Home
from mega_brain_dagster.curation import corrections
from mega_brain_dagster.curation.decisions import decide
from mega_brain_dagster.documents.checks import check_documents
from mega_brain_dagster.documents.markdown import read_quotes
from mega_brain_dagster.passages.frameworks import use_or_objection
from mega_brain_dagster.pipeline import refresh
from mega_brain_dagster.registry.database import open_registry
from tests.support import add_note, build, configure, distil, put

STEPS = [
    "I call it the Lantern method. It is a way to decide which customer problem you should solve next, and it has "
    "three steps that any team can follow in a week.",
    "The first step is to write down every complaint that you heard last month, because memory "
    "keeps only the loud ones.",
    "The second step is to call the five customers who complained most, and ask what they did to work around it.",
    "The third step of the Lantern method is to pick the problem whose workaround costs the most, with one owner.",
]
OBJECTION = "The lantern method doesn't work for a new product, because you have no complaints yet to learn from."
FILES = {
    "origin.txt": "Rui Costa: How do you choose what to build?\n\n"
    + "\n\nRui Costa: Right.\n\n".join(f"Marta Reis: {step}" for step in STEPS)
    + "\n\nRui Costa: And what do you make of the market for office furniture these days?\n\n"
    "Marta Reis: Chairs are dear, and you should buy them used whenever a large company closes a floor.",
    "user.txt": "Omar Haddad: We use the Lantern framework every quarter, because it keeps the team from building "
    "whatever the loudest customer wants.\n\nRui Costa: Good.",
    "critic.txt": f"Lena Vogel: {OBJECTION}\n\nRui Costa: Fair.",
    "aula.txt": "O método Ponte, criado por Helena Duarte, é uma forma de preparar uma reunião de vendas. O método "
    "Ponte tem três passos: você ouve o cliente, resume o problema com as palavras dele e só então apresenta o preço.",
    "guide.md": "# Guide\n\n## 1. The Beacon Method (for launches)\n\nTell ten customers before you tell the press, "
    "because their questions show what the announcement lacks. You should wait until each of them has answered, and "
    "only then write the post that everyone else will read.\n\n## Payment Method\n\nYou should pay suppliers by bank "
    "transfer, because a card hides the cost from the people who own the budget. Ask the finance team before you "
    "promise any other way to pay.",
    "passing.txt": "Kanban is a great start for us. Our OKRs are due on Friday, and the NPS is in the same deck, so "
    "you should send your part to the team lead before then, because nobody has time to chase it.\n\n"
    "We call it the blue room, because "
    "of the walls, and you should book it early if you want a quiet place for a call with a customer on any busy day.",
    "private/board.txt": "Ivo Prates: I call it the Anvil method. It is a way to decide whom to let go first, and you "
    "should use it before each budget, because it shows what each person costs and earns.\n\nRui Costa: I see.\n\n"
    "Ivo Prates: We stopped using the Lantern method in the secret lab, because the board wanted faster results.",
}


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("frameworks"))
    put(home, FILES)
    refresh(home, ["dossiers"])
    return home


def page(home, slug="lantern-method"):
    return home.root / "dossiers" / "frameworks" / f"{slug}.md"


def sections(path):
    parts = (part.partition("\n") for part in path.read_text("utf-8").split("\n## ")[1:])
    return {heading: [quote.text for quote in read_quotes(body)] for heading, _, body in parts}


def test_only_a_shared_method_that_is_explained_gets_a_page(library):
    assert sorted(path.stem for path in page(library).parent.iterdir()) == [
        "beacon-method",
        "lantern-method",
        "metodo-ponte",
    ]
    assert "(frameworks/lantern-method.md)" in (library.root / "dossiers/index.md").read_text("utf-8")
    assert "secret lab" not in page(library).read_text("utf-8")


def test_a_page_has_the_steps_in_order_and_those_who_use_it_or_object(library):
    found = sections(page(library))
    assert found["As Marta Reis explains it"] == STEPS
    assert [text[:28] for text in found["Who else uses it"]] == ["We use the Lantern framework"]
    assert found["Who objects"] == [OBJECTION]


def test_a_page_names_its_spellings_and_whom_a_quote_credits(library):
    assert "Also written as Lantern Framework.\n\n**Marta Reis** gives it this name." in page(library).read_text(
        "utf-8"
    )
    assert "Credited to **Helena Duarte**." in page(library, "metodo-ponte").read_text("utf-8")


def test_a_page_gains_insights_keeps_notes_and_loses_what_is_excluded(library):
    add_note(page(library), "Try this in May.")
    steps = [{"claim": claim, "quotes": [STEPS[at]]} for at, claim in ((1, "List complaints."), (2, "Call customers."))]
    method = {"kind": "method", "claim": "Choose problems by complaints.", "quotes": STEPS[:1], "steps": steps}
    distil(library, method | {"ordered": True})
    with open_registry(library) as registry:
        assert "retires the page of Lantern Method" in corrections.exclude(registry, STEPS[0]).warning
        exclusion = corrections.exclude(registry, OBJECTION)
    decide(library, [exclusion])
    text = page(library).read_text("utf-8")
    assert text.index("1. List complaints.") < text.index("2. Call customers.") < text.index("Try this in May.")
    assert "Who objects" not in text
    assert [text.count(step) for step in STEPS] == [1, 1, 1, 1]


def test_a_method_that_only_an_insight_names_has_a_page_while_its_source_is_shared(home):
    said = [
        "Every Friday we hold the Sweep Review with the whole team, and it never takes more than an hour.",
        "We list the deals that nobody has touched for a week.",
        "Each owner then says what the buyer is waiting for.",
        "We close every deal that has no answer to that.",
    ]
    steps = [{"claim": text, "quotes": [text]} for text in said[1:]]
    steps.append({"claim": "Deals with no answer are closed.", "quotes": said[3:]})
    method = {"kind": "method", "claim": "The team reviews its deals.", "quotes": said[:1], "steps": steps}
    build(home, {"review.txt": "\n\n".join(said), "other.txt": "The office is closed on Sundays."})
    distil(home, method | {"name": "Sweep Review", "ordered": True})
    refresh(home)
    text = page(home, "sweep-review").read_text("utf-8")
    assert text.index("1. We list") < text.index("2. Each owner") < text.index("3. We close")
    assert [quote.text for quote in read_quotes(text)] == said and "4. Deals with no answer are closed. (`" in text
    assert "concept%3ASweep%20Review" in home.report.read_text("utf-8")
    assert not list(check_documents(home))
    with open_registry(home) as registry:
        assert "retires the page of Sweep Review" in corrections.exclude(registry, said[2]).warning
    configure(home, "layers.yaml", "private: [review.txt]")
    refresh(home)
    assert not page(home, "sweep-review").exists()
    assert "Sweep" not in home.report.read_text("utf-8") + (home.dossiers / "index.md").read_text("utf-8")


@pytest.mark.parametrize(
    ("text", "facet"),
    [
        ("I'm not a big fan of Kanban for research.", "objection"),
        ("Eu não acredito no Kanban.", "objection"),
        ("I don't disagree with Kanban at all.", None),
        ("We never use Kanban here.", None),
        ("We use Kanban, and the printer doesn't work.", "use"),
        ("Kanban doesn't work for you?", None),
        ("The Kanban board is by the door.", None),
    ],
)
def test_a_stance_is_read_only_from_the_words_that_touch_the_name(text, facet):
    start = text.index("Kanban")
    assert (use_or_objection(text, (start, start + 6), 0.5) or [None])[0] == facet
