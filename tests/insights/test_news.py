"""What `changes` tells of a new source."""

from mega_brain_dagster.registry.changes import changes_since_previous
from tests.insights.test_comparing import ALWAYS, NEVER, SAID, SPRING, YEARLY, compare, question, read
from tests.support import build, cli

OWN = "Show your price on the first call."


def told(relations):
    return [(each.question, each.insight.claim, [other.claim for other in each.others]) for each in relations]


def test_a_new_source_adds_until_a_comparison_says_what_it_confirms_and_contradicts(home):
    read(home, {"ana.txt": SAID["ana.txt"]})
    read(home, {"rui.txt": (*SAID["rui.txt"], OWN), "private/eva.txt": SAID["private/eva.txt"]})
    [news] = changes_since_previous(home).insights
    assert (len(news.adds), news.confirms, news.contradicts) == (3, [], [])

    discounts = question(home, "Should one discount?", no=[NEVER], yes=[ALWAYS])
    compare(home, discounts, question(home, "How often to raise?", yearly=[SPRING, YEARLY]))
    build(home)
    [news] = changes_since_previous(home).insights
    assert (news.path, [insight.claim for insight in news.adds]) == ("rui.txt", [OWN])
    assert told(news.confirms) == [("How often to raise?", YEARLY, [SPRING])]
    assert told(news.contradicts) == [("Should one discount?", ALWAYS, [NEVER])]
    printed = cli("changes").stdout
    assert printed.index("Contradicts (1)") < printed.index(f"“{NEVER}” — Ana Prado") < printed.index("Confirms (1)")
    assert "walrus" not in printed and "walrus" in cli("changes", "--private", "--json").stdout
