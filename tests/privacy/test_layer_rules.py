"""No rule is passed over in silence, and the user can see which one set a file's layer."""

import json

import pytest

from mega_brain_dagster.checks import check_layer_rules
from mega_brain_dagster.core.errors import ConfigError
from mega_brain_dagster.registry.policy import load_policy
from tests.privacy.running import REVIEW, printed
from tests.registry.test_counting import talk
from tests.support import CLOSER_PASSAGES, build, configure, query


@pytest.mark.parametrize(
    ("pattern", "path"),
    [
        ("./hr/", "hr/a.txt"),
        ("Call [id].txt", "calls/Call [id].txt"),
        ("#pay.txt", "#pay.txt"),
        ("hr\\reviews\\", "hr/reviews/a.txt"),
        ("./data/inbox/hr/", "hr/a.txt"),
        ("C:\\brain\\inbox\\hr", "hr/a.txt"),
        ("call-[0-9].txt", "call-1.txt"),
    ],
)
def test_a_pattern_works_as_it_was_meant(home, pattern, path):
    configure(home, "layers.yaml", json.dumps({"private": [pattern]}))
    rules = load_policy(home).layers
    assert (rules.layer_of(path), rules.layer_of("other/a.txt")) == ("L3", "L2")


def test_a_folder_named_like_private_is_private_until_a_pattern_names_it(home):
    private = ["public/private/a", "team/private/a", "privado/a", "_Privadas 2024/a", "privte/a", "a [private].txt"]
    private += ["PRIVATE - salaries.txt", "salaries_private.md", "PrivateNotes/a", "notasprivadas/a", "RHPrivado2.md"]
    shared = ["privacy-policy/a", "privately-held.txt", "provado/a", "confidence.md"]
    rules = load_policy(home).layers
    assert {rules.layer_of(path) for path in [*private, "private-equity/a"]} == {"L3"}
    assert {rules.layer_of(path) for path in shared} == {"L2"}
    configure(home, "layers.yaml", "team: [private-equity/, team/]")
    rules = load_policy(home).layers
    assert [rules.layer_of(path) for path in ("private-equity/a", "team/private/a")] == ["L2", "L3"]


@pytest.mark.parametrize(
    "name",
    ["layers.yml", "layer.yaml", "layers.yaml.txt", "Layers (1).yaml", "camadas.yaml", "layers", "../layers.yaml"],
)
def test_a_config_file_under_a_near_name_stops_the_run(home, name):
    configure(home, name, "private: [hr/]")
    with pytest.raises(ConfigError, match=r"is not read.*layers\.yaml"):
        build(home, {"hr/a.txt": "Salaries rise in May."})
    assert not home.registry.exists()


def test_an_editors_copies_of_a_config_file_stop_nothing(home):
    for name in ("layers.yaml", "layers.yaml~", "layers.yaml.bak", ".layers.yaml.swp"):
        configure(home, name, "private: [hr/]")
    assert load_policy(home).layers.layer_of("hr/a.txt") == "L3"


def test_status_and_why_tell_the_layers_and_all_that_is_in_doubt(home):
    configure(home, "layers.yaml", "private: [salarys/, board/, call-1.txt, '*.1on1.md']")
    rules = {
        "call-2.txt": ("L2", "default layer"),
        "public/a.txt": ("L1", "pattern /public/"),
        "ana.1on1.md": ("L3", "pattern *.1on1.md"),
        "salary/a.txt": ("L3", "salarys/ matches nothing"),
        "privado/a.txt": ("L3", 'says "privado"'),
        "doubt.txt": ("L3", "layer mark"),
        "doubt.mp3": ("L3", "named like a private file"),
    }
    build(home, {path: f"The words of {path}." for path in rules} | {"doubt.txt": "layer: hr\n\nSalaries rise."})
    assert dict(query(home, "SELECT path, layer FROM sources")) == {path: rule[0] for path, rule in rules.items()}
    for path, (layer, rule) in rules.items():
        told = json.loads(printed("why", f"inbox/{path}", "--json"))
        assert told["layer"] == layer and rule in told["rule"]

    status = printed("status")
    assert "1 public, 1 team, 5 private" in status and "doubt.txt" not in status
    assert "board/ matches no file" in status and "salarys/ matches no file. It seems meant for 1 file" in status
    assert "text that looks private: 1 file" in status
    assert "doubt.txt: A line near its start" in printed("status", "--private")
    check = check_layer_rules(home)
    assert len(check.findings) == 4


def test_a_name_that_may_say_private_is_held_back_with_a_remedy_that_works(home):
    build(home, {"private-equity.md": "Funds buy firms with debt."})
    assert "looks private: 1 file" in printed("status") and "`team` pattern" in printed("status")
    assert "private-equity.md: A name in its path" in printed("status", "--private")
    configure(home, "layers.yaml", "team: [private-equity.md]")
    assert load_policy(home).layers.layer_of("private-equity.md") == "L2"


@pytest.mark.parametrize(
    "name",
    [
        *("bia-salary (1).txt", "bia-salary - Copy.txt", "bia-salary - Cópia (2).txt", "bia-salary 2.txt"),
        *("bia-salary (Ana's conflicted copy 2025-03-04).txt", "bia-salary.sync-conflict-20250304-101500-ABC.txt"),
    ],
)
def test_a_copys_name_does_not_escape_a_private_pattern(home, name):
    configure(home, "layers.yaml", "private: ['*-salary.txt']")
    assert load_policy(home).layers.layer_of(f"hr/{name}") == "L3"


def test_a_copy_of_a_private_source_is_private_unless_a_rule_of_its_own_shares_it(home):
    edited = REVIEW.replace("spring", "autumn") + " She signed on Monday."
    copies = {"same.md": REVIEW.upper(), "edited.txt": edited, "short.txt": "Bia earns more."}
    shared = {"public/own.txt": REVIEW, "marked.md": f"layer: team\n\n{edited}", "other.txt": "Rui likes demos."}
    build(home, {"private/review.txt": REVIEW, "private/short.md": "Bia earns more!"} | copies | shared)
    assert {path for (path,) in query(home, "SELECT path FROM sources", private=False)} == set(shared)
    assert "copy of a private source" in printed("why", "inbox/edited.txt")


def test_a_private_note_that_quotes_a_shared_source_leaves_it_shared(home):
    build(home, {"talk.txt": "\n\n".join([*CLOSER_PASSAGES.values(), REVIEW]), "private/note.txt": REVIEW})
    assert query(home, "SELECT path FROM sources", private=False) == [("talk.txt",)]


def test_a_followed_link_into_a_private_folder_is_private(home, tmp_path):
    for folder in ("drive/private/hr", "drive/talks"):
        (tmp_path / folder).mkdir(parents=True)
        (tmp_path / folder / "a.txt").write_text(f"The words in {folder}.")
    configure(home, "settings.yaml", "inbox: {follow_links: true}")
    home.inbox.mkdir()
    for name, target in {"hr": "drive/private/hr", "one.txt": "drive/private/hr/a.txt", "talks": "drive/talks"}.items():
        (home.inbox / name).symlink_to(tmp_path / target)
    build(home)
    assert query(home, "SELECT path FROM sources", private=False) == [("talks/a.txt",)]


def test_a_footer_that_shared_sources_carry_makes_no_copy(home):
    footer, secret = talk("footer", 3), talk("secret", 1)
    files = {f"long-{n}.txt": f"{talk(n)}\n\n{footer}" for n in range(3)}
    files |= {"private/mail.txt": f"{secret}\n\n{footer}", "forwarded.txt": f"See below.\n\n{secret}\n\n{footer}"}
    build(home, files | {"mail.txt": f"{talk('office', 1)}\n\n{footer}"})
    assert query(home, "SELECT path FROM sources WHERE layer = 'L3' ORDER BY 1") == [
        ("forwarded.txt",),
        ("private/mail.txt",),
    ]
