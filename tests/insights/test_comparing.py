"""The comparing task: its checks, when it is due, and how it follows the insights."""

import json
import shutil

import pytest

from mega_brain_dagster.automation.distillation import submit
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.curation import corrections
from mega_brain_dagster.curation.decisions import record
from mega_brain_dagster.insights.comparisons import open_comparisons
from mega_brain_dagster.insights.tasks import open_tasks
from mega_brain_dagster.registry.database import open_registry
from tests.support import build, configure, query

SAID = {
    "ana.txt": ("Ana Prado", "Never give a discount on the list price.", "Raise the price of your plans each spring."),
    "rui.txt": ("Rui Matos", "Give a discount on the price to every early buyer.", "Raise your price once a year."),
    "private/eva.txt": ("Eva Lopes", "The walrus account gets a secret discount on its price."),
}
NEVER, SPRING, ALWAYS, YEARLY = *SAID["ana.txt"][1:], *SAID["rui.txt"][1:]


def read(home, said):
    """Add a transcript for each speaker, and store each of their sentences as an insight on pricing."""
    lines = {
        path: [f"[00:0{at}:00] {who}: {text}\n\n" for at, text in enumerate(own)] for path, (who, *own) in said.items()
    }
    build(home, {path: f"---\nguest: {said[path][0]}\n---\n\n{''.join(own)}" for path, own in lines.items()})
    for task in list(open_tasks(home, private=True)):
        found = [{"kind": "principle", "claim": s, "quotes": [s], "topics": ["Pricing"]} for s in said[task.path][1:]]
        assert submit(home, task.id, json.dumps({"insights": found})).kept == len(found)
    build(home)


def question(home, text, **stances):
    ids = dict(query(home, "SELECT claim, insight_id FROM insights"))
    positions = [{"stance": s, "ids": [ids.get(claim, claim) for claim in claims]} for s, claims in stances.items()]
    return {"question": text, "positions": positions}


def compare(home, *questions):
    [task] = open_comparisons(home)
    return submit(home, task.id, f"Here:\n```json\n{json.dumps({'questions': questions})}\n```", model="model-a")


def positions(home, **options):
    build(home)
    return query(
        home,
        "SELECT disputed, position, stance, claim FROM positions JOIN insights USING (insight_id) ORDER BY ALL",
        **options,
    )


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    read(home := Home(tmp_path_factory.mktemp("comparing")), SAID)
    return home.root


@pytest.fixture(autouse=True)
def sources(home, template):
    shutil.copytree(template, home.root)


@pytest.fixture
def compared(home):
    discounts = question(home, "Should one discount?", no=[NEVER], yes=[ALWAYS])
    assert compare(home, discounts, question(home, "How often to raise?", yearly=[SPRING, YEARLY])).kept == 2


def test_agreements_and_disagreements_reach_the_registry(home, compared):
    assert positions(home, private=False) == [
        (False, 1, "yearly", SPRING),
        (False, 1, "yearly", YEARLY),
        (True, 1, "no", NEVER),
        (True, 2, "yes", ALWAYS),
    ]
    assert query(home, "SELECT DISTINCT entity_type, canonical, model FROM positions") == [
        ("theme", "pricing", "model-a")
    ]


def test_unsound_questions_are_refused_and_the_task_stays_open(home):
    [task] = open_comparisons(home, private=True)
    assert ALWAYS in task.prompt and "walrus" not in task.prompt and "Eva" not in task.prompt
    unsound = [
        (question(home, "Invented id?", no=[NEVER], yes=["i000"]), "has the id"),
        (question(home, "Private id?", no=[NEVER], yes=[SAID["private/eva.txt"][1]]), "has the id"),
        (question(home, "Against oneself?", no=[NEVER], yes=[SPRING]), "two of its positions"),
        (question(home, "Alone?", no=[NEVER, SPRING]), "Only one voice"),
        (question(home, "A figure?", no=[NEVER], **{"Give 40%.": [ALWAYS]}), "a figure or a name"),
        (question(home, "No difference?", yes=[SPRING], Yes=[YEARLY]), "same stance"),
        ({"question": "No positions?", "positions": "none"}, "list of positions"),
        (7, "list of positions"),
    ]
    outcome = compare(home, *(item for item, _ in unsound))
    assert [said in refusal.reason for (_, said), refusal in zip(unsound, outcome.refused, strict=True)] == [True] * 8
    assert not outcome.finished and compare(home).finished
    assert list(open_comparisons(home)) == [] and positions(home) == []


def test_it_is_redone_only_when_enough_has_changed(home, compared):
    read(home, {"ivo.txt": ("Ivo Reis", "Show every price and discount on your pricing page.")})
    assert list(open_comparisons(home)) == [] and len(positions(home)) == 4
    read(home, {"lia.txt": ("Lia Dias", "Test a higher price before you think of any discount.")})
    compare(home, question(home, "Is a discount wise?", never=[NEVER], always=[ALWAYS]))
    assert [row[2] for row in positions(home)] == ["never", "always"]


def test_it_follows_a_renamed_subject_and_ends_when_its_voices_are_merged(home, compared):
    def decide(draft, *names):
        with open_registry(home) as registry:
            record(home, draft(registry, *names))

    decide(corrections.rename, "pricing", "price-setting")
    assert len(positions(home)) == 4 and list(open_comparisons(home)) == []
    assert query(home, "SELECT DISTINCT canonical FROM positions") == [("price-setting",)]
    decide(corrections.merge, "Rui Matos", "Ana Prado")
    assert positions(home) == []


@pytest.mark.parametrize("change", ["made private", "deleted"])
def test_it_goes_with_a_source_that_it_stands_on(home, compared, change):
    assert positions(home)
    if change == "deleted":
        (home.inbox / "rui.txt").unlink()
    else:
        configure(home, "layers.yaml", "private: ['/rui.txt']")
    assert positions(home, private=False) == []
    assert not any("Should one" in file.read_text() for file in home.insights.rglob("*.json"))
