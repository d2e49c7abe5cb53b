"""Each audit, with its fault planted."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from mega_brain_dagster import audit_layers
from mega_brain_dagster.core.errors import UsageError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.setup import set_up_home
from mega_brain_dagster.curation.decisions import apply_journal, record, undo, waivers
from mega_brain_dagster.memory.store import KnowledgeItem, Memory, save_memory
from mega_brain_dagster.privacy import audits, scope
from mega_brain_dagster.privacy.audits import run_audits
from tests.privacy.running import REVIEW
from tests.support import CLOSER_PASSAGES, build, cli, cli_json, configure, put, query

PLAN = "The board agreed to sell the Lisbon warehouse to Quintessa before the spring audit of our books begins."
SHORT = "We will dismiss Bartolomeu on Friday."
ACCENTED = "A comissão secreta do diretor não será divulgada à equipe & aos sócios."
PRIVATE = {"private/board.txt": f"Minutes of the meeting.\n\n{PLAN} {SHORT}\n\n{ACCENTED}\n"}
# In two parts, so that this file holds no key.
KEY = "ghp_" + "Zq7Lm2Xw9Rt4Vb6Nc1Kd8Hs3Jf5Gp0YaUe2i"


def git(folder, *arguments):
    subprocess.run(["git", "-C", str(folder), *arguments], check=True, capture_output=True)


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")


def audit(home, name):
    return next(result for result in run_audits(home, private=True) if result.name == name)


def places(home, name):
    return [(finding.path, finding.line) for finding in audit(home, name).details]


@pytest.fixture
def repository(home):
    """The home lies inside it, as ./data does in a project."""
    set_up_home(home, sample=False, dry_run=False)
    git(home.root.parent, "init")
    return home.root.parent


def test_private_text_is_found_however_it_was_pasted(home):
    build(home, CLOSER_PASSAGES | PRIVATE)
    apply_journal(home)
    assert audit_layers()["status"] == "success"

    agent = home.agents / "closer.md"
    pasted_at = agent.read_text("utf-8").count("\n") + 2
    write(agent, f"{agent.read_text('utf-8')}\n{PLAN}\n")
    write(home.dossiers / "own" / "wrapped.md", "# Mine\n\n> SELL the **Lisbon** warehouse\n> to Quintessa, before the")
    write(home.root / "notes" / "short.md", f"one\ntwo\nRemember that {SHORT.lower()}\n")
    write(home.root / "notes" / "data.json", json.dumps({"said": f"x\n{ACCENTED}"}))
    write(home.root / "notes" / "harmless.md", "The board agreed to sell the old van. We will dismiss it.\n")
    report = home.report.read_text("utf-8")
    write(home.report, f"{report}\n<p>{ACCENTED.replace('&', '&amp;').replace('ã', '&atilde;')}</p>")

    assert places(home, "no_private_text") == [
        ("agents/closer.md", pasted_at),
        ("dossiers/own/wrapped.md", 3),
        ("notes/data.json", 1),
        ("notes/short.md", 3),
        ("report.html", report.count("\n") + 2),
    ]
    assert "board.txt" not in json.dumps(audit_layers())
    result = audit_layers(private=True)
    assert result["status"] == "failure" and result["actions"]
    assert "inbox/private/board.txt, line 3" in result["findings"][0]["message"]
    assert not any(word in json.dumps(result, ensure_ascii=False) for word in ("Quintessa", "Bartolomeu", "secreta"))


def test_documents_are_found_when_their_source_turns_private_and_the_next_run_mends_them(home):
    build(home, CLOSER_PASSAGES)
    apply_journal(home)
    configure(home, "layers.yaml", "private: [two.txt]\n")
    assert {path for path, _ in places(home, "no_private_text")} >= {"agents/closer.md", "report.html"}
    apply_journal(home)
    assert audit(home, "no_private_text").passed


def test_a_private_remembered_item_is_private_text(home):
    build(home, CLOSER_PASSAGES)
    save_memory(home, Memory(items=(KnowledgeItem("memory:1", "note", PLAN, layer="L3"),)))
    write(home.agents / "mine.md", PLAN)
    assert places(home, "no_private_text") == [("agents/mine.md", 1)]


def test_private_text_in_any_tracked_file(home, repository):
    build(home, PRIVATE)
    write(repository / "README.md", "Nothing here.\n")
    git(repository, "add", "-A")
    assert audit_layers()["status"] == "success"
    write(repository / "README.md", f"Nothing here.\n{PLAN}\n")
    assert places(home, "no_private_text") == [(str(repository / "README.md"), 2)]


def test_text_that_a_private_and_a_team_file_share_can_be_waived_until_more_is_shared(home):
    build(home, PRIVATE | {"call.txt": f"Good morning.\n\nAs I said: {PLAN}\n\n{REVIEW}"})
    write(home.agents / "mine.md", PLAN)
    assert audit(home, "no_private_text").passed, "The team has these words anyway."
    result = audit(home, "no_shared_text")
    [finding] = result.details
    assert (finding.path, finding.line, result.blocking) == ("inbox/private/board.txt", 3, False)
    assert "inbox/call.txt, line 3" in str(finding) and "Quintessa" not in str(finding)

    with pytest.raises(UsageError, match="No open finding has the id w0"):
        waivers([result], ["w0"])
    record(home, *waivers([result], [finding.id]))
    assert audit(home, "no_shared_text").passed and audit(home, "no_shared_text").waived == 1
    build(home, {"public/post.txt": f"News of the week for everyone.\n\n{PLAN}\n"})
    [finding] = audit(home, "no_shared_text").details
    assert "inbox/public/post.txt" in str(finding)
    record(home, undo(home))
    assert len(audit(home, "no_shared_text").details) == 2


def test_a_copy_is_shared_text_and_a_stock_phrase_is_not(home):
    greeting = "Ana Lima (00:01):\nCan you all see my screen right now? {}\n\nRui Melo (00:09):\nYes.\n"
    calls = {"private/a.txt": greeting.format("Salaries first."), "b.txt": greeting.format("Roadmap first.")}
    build(home, calls | {"private/plan.txt": PLAN, "public/plan.txt": PLAN})
    assert places(home, "no_shared_text") == [("inbox/private/plan.txt", 1)]


def test_private_paths_that_git_does_not_ignore_or_tracks(home, repository):
    build(home, PRIVATE | {"diary.md": "---\nlayer: private\n---\nDear diary.\n", "team.txt": "Hello, team.\n"})
    for name in (".env", ".env.example", "home/inbox/.env.local"):
        write(repository / name, "DEBUG=1\n")
    assert places(home, "private_paths_ignored") == [(str(repository / ".env"), None), ("inbox/diary.md", None)]

    (home.root / ".gitignore").unlink()
    exposed = {path for path, _ in places(home, "private_paths_ignored")}
    assert exposed >= {"inbox/private/board.txt", "inbox/.env.local", "registry.duckdb", "evidence/", "logs/"}
    assert "inbox/team.txt" not in exposed and audit(home, "private_paths_untracked").passed

    git(repository, "add", "-A")
    write(repository / ".gitignore", "*\n")
    assert audit(home, "private_paths_ignored").passed
    assert {path for path, _ in places(home, "private_paths_untracked")} == exposed


def test_a_first_run_in_a_repository_passes_while_nothing_is_private(home):
    git(home.root.parent, "init")
    build(home, CLOSER_PASSAGES)
    assert audit_layers()["status"] == "success"


def test_keys_in_tracked_files(home, repository):
    settings = repository / "app" / "set tings é.py"
    write(settings, f"DEBUG = True\nTOKEN = '{KEY}'\nSAMPLE = '{KEY}'  # pragma: allowlist secret\n")
    (repository / "logo.png").write_bytes(b"\x89PNG\0\0\0")
    assert audit(home, "no_tracked_keys").passed, "It is not tracked yet."
    git(repository, "add", "-A")
    assert places(home, "no_tracked_keys") == [(str(settings), 2)]
    assert KEY[4:] not in json.dumps(audit_layers())

    write(settings, "DEBUG = True\n")
    assert places(home, "no_tracked_keys") == [(str(settings), 2)], "The next commit would still hold it."
    git(repository, "add", "-A")
    assert audit(home, "no_tracked_keys").passed
    write(settings, f"\n\n{KEY}\n")
    assert places(home, "no_tracked_keys") == [(str(settings), 3)]


def test_a_clean_file_is_scanned_once(home, repository, monkeypatch):
    git(repository, "add", "-A")
    run_audits(home)
    scanned = []
    monkeypatch.setattr(audits, "secret_lines", lambda text: scanned.append(text) or [])
    write(repository / "new.txt", "new")
    git(repository, "add", "-A")
    run_audits(home)
    assert scanned == ["new"]


def test_outside_git_and_before_a_run_nothing_applies(home):
    result = audit_layers()
    assert result["status"] == "skipped" and set(result["checks"].values()) == {None}
    assert "not in a git repository" in result["skipped"]["no_tracked_keys"]
    assert not home.root.exists()


def test_a_repository_that_git_cannot_read_is_a_failure(home, repository):
    (repository / ".git" / "index").write_bytes(b"damaged")
    assert "git cannot read the repository" in audit(home, "no_tracked_keys").findings[0]


def test_this_checkout_passes():
    checkout = Path(__file__).resolve().parents[2]
    if not (checkout / ".git").exists():
        pytest.skip("this is not a git checkout")
    results = run_audits(Home(checkout / "data" / "absent"))
    assert [finding for result in results for finding in result.findings] == []


def test_check_waives_and_tells_what_does_not_apply(home):
    build(home, PRIVATE | {"call.txt": f"Good morning.\n\n{PLAN}\n\n{REVIEW}"})
    result = cli_json("check", expect=1)
    [failed] = [row for row in result["checks"] if not row["passed"]]
    assert failed["check"] == "no_shared_text" and len(result["tasks"]) == 1
    shown = cli("check", "--waive", *failed["waivable"]).stdout
    assert "ok     no_shared_text (1 finding waived)" in shown
    assert "n/a    no_tracked_keys does not apply. The home is not in a git repository." in shown


def test_a_leak_fails_the_job_after_the_registry_is_published(home, tmp_path):
    put(home, CLOSER_PASSAGES | PRIVATE)
    write(home.agents / "mine.md", PLAN)
    command = [sys.executable, "-m", "dagster", "asset", "materialize", "-m", "mega_brain_dagster.definitions"]
    environment = {name: value for name, value in os.environ.items() if name != "DAGSTER_HOME"}
    done = subprocess.run([*command, "--select", "*"], capture_output=True, text=True, cwd=tmp_path, env=environment)
    assert done.returncode == 1 and "no_private_text" in done.stderr and "Quintessa" not in done.stderr
    assert query(home, "SELECT count(*) FROM sources") == [(3,)] and (home.agents / "closer.md").exists()


def test_private_text_in_a_tracked_task(home, repository):
    build(home, PRIVATE)
    write(home.tasks / "MINE.md", PLAN)
    git(repository, "add", "-f", "home/tasks")
    assert places(home, "no_private_text") == [("tasks/MINE.md", 1)]


def test_only_the_homes_own_files_can_fail_the_run(home, repository):
    write(repository / "tests" / "fixture.py", f"TOKEN = '{KEY}'\n")
    write(repository / ".env", "DEBUG=1\n")
    git(repository, "add", "-A")
    failed = {result.name: result.blocking for result in run_audits(home) if not result.passed}
    assert failed == {"no_tracked_keys": False, "private_paths_untracked": False}
    write(home.root / "notes" / "keys.md", KEY)
    git(repository, "add", "-A")
    assert audit(home, "no_tracked_keys").blocking


def test_only_changed_files_are_read_until_the_source_that_explains_one_is_gone(home, monkeypatch):
    build(home, PRIVATE | {"public/plan.txt": PLAN})
    for name, text in {"plan.md": PLAN, "other.md": "Nothing."}.items():
        write(home.agents / name, text)
    assert audit(home, "no_private_text").passed
    read, text_of = [], scope.text_of
    monkeypatch.setattr(scope, "text_of", lambda path: read.append(path.name) or text_of(path))
    build(home, {"new.txt": "Demos take an hour."})
    write(home.agents / "other.md", "Nothing at all.")
    assert audit(home, "no_private_text").passed and read == ["other.md"]
    (home.inbox / "public/plan.txt").unlink()
    build(home)
    assert places(home, "no_private_text") == [("agents/plan.md", 1)]


@pytest.mark.parametrize("own", [b"node_modules/", b"/logs/\r\n*.pyc\r\n"])
def test_init_adds_the_private_paths_to_a_repositorys_own_gitignore(home, own):
    home.root.mkdir()
    git(home.root, "init")
    (home.root / ".gitignore").write_bytes(own)
    assert home.root / ".gitignore" in set_up_home(home, sample=False, dry_run=False)
    build(home, PRIVATE | {"HR/PRIVATE - pay.txt": "Salaries rise in May."})
    assert audit(home, "private_paths_ignored").passed
    assert (home.root / ".gitignore").read_bytes().splitlines()[0] == own.splitlines()[0]
    assert set_up_home(home, sample=False, dry_run=False) == []
