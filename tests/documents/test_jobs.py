"""One agent file for each real job. All text is invented."""

import pytest

import mega_brain_dagster as api
from mega_brain_dagster.documents.installs import install_agents, update_installs
from mega_brain_dagster.registry.jobs import job_key
from mega_brain_dagster.registry.policy import default_config
from tests.support import CLOSER_PASSAGES, add_note, build, configure, query


def told_of(title, folder):
    """Two sources that establish a role, in words that no other call's sources repeat."""
    return {
        f"{folder}/{name}": " ".join(
            f"{word} {folder}" if n % 5 == 4 else word for n, word in enumerate(text.split(" "))
        )
        .replace(f"a {folder} closer", "a closer")
        .replace("closer", title)
        for name, text in CLOSER_PASSAGES.items()
    }


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("HEAD-OF-SALES", "VP-OF-SALES", True),
        ("SALES-DIRECTOR", "SALES-LEAD", True),
        ("CMO", "MARKETING-DIRECTOR", True),
        ("DEVELOPER", "SOFTWARE-ENGINEER", True),
        ("HEAD-OF-SALES", "SALES-MANAGER", False),
        ("HEAD-OF-SALES", "HEAD-OF-PRODUCT", False),
        ("TECH-LEAD", "HEAD-OF-TECH", False),
    ],
)
def test_which_titles_are_one_job(one, other, same):
    rules = default_config().agents
    assert (job_key(one, rules) == job_key(other, rules)) is same


def test_titles_that_join_share_a_file_and_their_notes_and_copies_follow_there_and_back(home, write, tmp_path):
    apart = "agents: {own_job: [VP of Sales]}"
    configure(home, "trigger_config.yaml", apart)
    more = {"more.txt": "Our head of sales owns the forecast, and is responsible for each quarter's plan."}
    build(home, told_of("head of sales", "north") | told_of("VP of sales", "south") | more)
    write(home)
    head, vp = home.agents / "head-of-sales.md", home.agents / "vp-of-sales.md"
    add_note(vp, "Ours starts in May.")
    (project := tmp_path / "project").mkdir()
    install_agents(home, project, only=[("role", "VP-OF-SALES")])
    add_note(project / ".claude/agents/vp-of-sales.md", "Ask about Lisbon.")

    configure(home, "trigger_config.yaml", "")
    build(home)
    write(home)
    text = head.read_text("utf-8")
    assert not vp.exists()
    assert "Head of Sales (VP of Sales" in text.partition("tools:")[0]
    assert "Ours starts in May." in text
    quotes = [block for block in text.split("\n\n") if block.startswith(">")]
    assert {("VP of sales" in quote, "on VP of Sales ·" in quote) for quote in quotes} == {(True, True), (False, False)}
    assert query(home, "SELECT subject, tier FROM triggers WHERE subject LIKE '%-OF-SALES'") == [
        ("HEAD-OF-SALES", "established"),
        ("VP-OF-SALES", "established"),
    ]
    assert api.load_registry()["roles"]["VP-OF-SALES"]["has_agent"]
    update_installs(home)
    [copy] = (project / ".claude/agents").glob("*-of-sales.md")
    assert copy.name == head.name
    assert "Ask about Lisbon." in copy.read_text("utf-8")
    assert copy in [each.path for each in install_agents(home, project, only=[("role", "VP-OF-SALES")])]

    configure(home, "trigger_config.yaml", apart)
    build(home)
    write(home)
    assert "Ours starts in May." in vp.read_text("utf-8")
    assert "Ours starts in May." not in head.read_text("utf-8")


def test_a_role_that_is_only_named_gets_no_agent_and_one_under_the_bar_says_all_that_it_lacks(home, write):
    days = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday")
    named = {
        f"{town}.txt": "\n\n".join(f"I met a barber in {town} on {day}." for day in days) for town in ("Faro", "Porto")
    }
    build(home, named | {"few.txt": "We saw a recruiter at lunch.\n\nLater a manager came by."})
    write(home)
    assert query(home, "SELECT tier, refusal FROM triggers WHERE subject = 'BARBER'") == [
        ("established", "It has 0 usable quotes, and an agent file needs 3.")
    ]
    assert not list(home.agents.glob("*.md"))
    reasons = dict(query(home, "SELECT canonical, reason FROM entities WHERE entity_type = 'role'"))
    assert reasons["RECRUITER"].endswith("1 more source. It has 0 usable quotes, and an agent file needs 3.")
    assert "more points" in reasons["MANAGER"]
    assert "The title is generic" in reasons["MANAGER"]
