"""The notes block and the user's keys are kept, and an edit anywhere else is saved aside."""

import re
import subprocess
import tarfile
import textwrap
from dataclasses import replace
from pathlib import Path

import pytest
import yaml

from mega_brain_dagster.core.decoding import decode
from mega_brain_dagster.core.records import GENERATED_MARK
from mega_brain_dagster.documents.inventory import STAMP, Stamp, read_stamp
from mega_brain_dagster.documents.notes import (
    NOTES_END,
    NOTES_START,
    Draft,
    edited_elsewhere,
    notes_alone,
    parse_document,
    take_apart,
    with_notes,
)
from mega_brain_dagster.documents.report import write_report
from mega_brain_dagster.documents.writer import write_documents
from tests.releases.make_home import HAND_EDIT
from tests.support import build, configure

CLOSER, RETIRED = Stamp("p1", "L2", "role", "CLOSER"), Stamp("p1", "L2", retired=True)


def draft(*quotes, description="About closers."):
    blocks = [f"> **Why?**\n>\n> Said {quote}.\n>\n> — Ana · `{quote}:1`" for quote in quotes]
    body = "\n\n".join(["# Closer", "## Pay", *blocks, "## More", "- ask\n- show"])
    return Draft(CLOSER, {"name": "closer", "description": description, "tools": "Read"}, body)


OLD, NEW = draft("alpha", "beta"), draft("gamma", "beta", description="New words.")
FILE = with_notes(OLD)
MINE = "    indented\n\n---\nkey: no front matter\n---\n\n## Pay\n\nComissão <!-- hm --> \\1"
NOTED = FILE.replace(NOTES_END, f"{MINE}\n{NOTES_END}")


def front(text):
    assert text.startswith("---\n")
    return yaml.safe_load(take_apart(text)[0])


def test_an_untouched_file_becomes_the_new_one():
    assert (with_notes(NEW, FILE), edited_elsewhere(FILE)) == (with_notes(NEW), False)
    assert notes_alone(FILE, RETIRED, "Retired.") is None


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_notes_are_kept_as_typed_in_any_encoding(encoding):
    saved = decode(NOTED.replace("\n", "\r\n").encode(encoding))
    text = with_notes(NEW, saved)
    assert (parse_document(text).notes.text, parse_document(text).body) == (MINE, NEW.body)
    assert (with_notes(NEW, text), edited_elsewhere(saved)) == (text, False)


def test_notes_without_their_last_mark_reach_to_the_end():
    assert with_notes(NEW, NOTED.replace(NOTES_END, "")) == with_notes(NEW, NOTED)


@pytest.mark.parametrize(
    "text",
    [
        NOTED.replace("Said alpha.", "Said **alpha**."),
        NOTED.replace("- ask\n", ""),
        f"Above.\n\n{NOTED}",
        f"{NOTED}Below.\n",
        STAMP.sub("", NOTED),
    ],
)
def test_an_edit_elsewhere_is_noticed_and_not_carried_on(text):
    assert edited_elsewhere(text)
    assert take_apart(with_notes(NEW, text))[1] == take_apart(with_notes(NEW, NOTED))[1]


@pytest.mark.parametrize("text", [NOTED.replace(NOTES_START, ""), re.sub("<!-- mega.*?-->", "", NOTED)])
def test_a_file_that_lost_its_marks_is_noticed_and_its_quotes_become_no_notes(text):
    assert edited_elsewhere(text)
    assert "alpha" not in with_notes(NEW, text)


def test_the_users_keys_stand_and_a_deleted_one_comes_back():
    def edited(old, new):
        text = FILE.replace(old, new, 1)
        assert not edited_elsewhere(text)
        return with_notes(NEW, text)

    assert front(edited("tools: Read\n", "model: opus\n")) == dict(NEW.front) | {"model": "opus"}
    assert front(edited('"About closers."', ">-\n  Mine,\n  folded."))["description"] == "Mine, folded."
    assert "name: closer # mine" in edited("name: closer", "name: closer # mine")
    assert edited('"About closers."', "About closers.") == with_notes(NEW)
    assert GENERATED_MARK in edited("tools: Read\n", f"tools: Read\nnote: {'long ' * 1000}\n")[:4096]
    assert (
        yaml.safe_load(edited("metadata:", "metadata:\n  owner: Ana").split("---\n")[1])["metadata"]["owner"] == "Ana"
    )


def test_front_matter_that_a_tool_wrote_anew_is_still_ours():
    _, keys, body = FILE.split("---\n")
    assert with_notes(NEW, f"---\n{yaml.safe_dump(yaml.safe_load(keys), width=40)}---\n{body}") == with_notes(NEW)


def test_a_file_of_the_user_becomes_the_notes():
    text = with_notes(NEW, "---\nname: mine\nmetadata: {owner: Ana}\n---\n# Closer\n\nMy own prompt.\n")
    assert (front(text)["name"], front(text)["metadata"]) == ("mine", {"owner": "Ana"})
    assert parse_document(text).notes.text == "# Closer\n\nMy own prompt."


def test_a_retired_file_is_no_subagent_and_its_notes_come_back():
    mine = NOTED.replace("name: closer", "name: mine")
    retired = notes_alone(mine, RETIRED, "Retired.")
    assert retired.startswith("<!--") and "closer" not in retired.lower()
    assert notes_alone(retired, RETIRED, "Retired.") == retired
    assert with_notes(NEW, retired) == with_notes(NEW, mine)


def test_the_keys_of_one_subject_are_not_given_to_another_that_takes_its_path():
    other = replace(NEW, stamp=replace(CLOSER, subject="OPENER"))
    text = with_notes(other, NOTED.replace("name: closer", "name: mine"))
    assert (front(text), MINE in text) == (NEW.front, True)


def rewrapped(line):
    return textwrap.fill(line[0], 30, subsequent_indent="> ")


@pytest.mark.parametrize("level", ["controlled", "observe_only"])
@pytest.mark.parametrize("change", [rewrapped, lambda line: line[0].replace("launch", "**launch**")])
def test_an_edited_quote_does_not_outlive_its_sources_privacy_and_is_not_lost(brain, level, change):
    path = brain.agents / "copywriter.md"
    path.write_text(edited := re.sub(r"(?m)^> .*launch emails.*", change, path.read_text("utf-8")), "utf-8")
    configure(brain, "cells.yaml", f"cells: {{agent_writer: {{autonomy_default: {level}}}}}")
    (brain.inbox / "private").mkdir()
    (brain.inbox / "odd.md").rename(brain.inbox / "private" / "odd.md")
    build(brain)
    result = write_documents(brain, "agent")
    write_documents(brain, "dossier")
    write_report(brain)
    for shared in (*brain.agents.rglob("*.md"), brain.report):
        assert "customer wants" not in " ".join(shared.read_text("utf-8").replace(">", " ").split())
    copy = result.saved_aside[path]
    assert copy.read_text("utf-8") == edited
    assert "agents/copywriter.md" in result.warnings[0] and brain.relative(copy) in result.warnings[0]
    subprocess.run(["git", "init", "-q", brain.root], check=True)
    assert subprocess.run(["git", "check-ignore", "-q", copy], cwd=brain.root, check=False).returncode == 0


@pytest.fixture(scope="module", params=["1.0.0", "1.1.0"])
def released(request):
    """The documents of a released home, by path."""
    with tarfile.open(Path(__file__).parents[1] / "releases" / f"home-{request.param}.tar.xz") as archive:
        found = (member for member in archive if re.fullmatch(r"\./(agents|dossiers)/.*\.md", member.name))
        return {member.name[2:]: archive.extractfile(member).read().decode() for member in found}


def test_of_a_released_home_only_the_hand_edit_becomes_a_note(released):
    files = {path: parse_document(text) for path, text in released.items()}
    assert len(files) > 5
    assert {path: file.notes.text for path, file in files.items() if file.notes or file.edited} == {
        "agents/closer.md": HAND_EDIT
    }


@pytest.mark.parametrize("path", ["agents/sdr.md", "dossiers/themes/pricing.md"])
def test_each_kind_of_edit_in_a_released_document_is_migrated(released, path):
    text = released[path]
    quotes = re.findall(r"(?m)^> \w.*", text)
    heading = re.search(r"## .*", text)[0]
    changed = heading.replace("## ", "## My ")
    for old, new in (
        ("\n---\n", "\nowner: Rita\n---\n"),
        ("\n# ", "\nAbove the title.\n\n# "),
        (heading, f"## Our way\n\n- first\n- second\n\n> My motto.\n\n{changed}"),
        (quotes[0], f"{quotes[0]} (Doubtful)"),
        (quotes[1], textwrap.fill(quotes[1], 25)),
        (quotes[2], quotes[2].replace(" ", " **", 2)),
    ):
        text = text.replace(old, new, 1)
    text = re.sub(r"(?m)^(description|title): .*", r"\1: Mine", text) + "\nAt the end.\n"
    new = replace(NEW, stamp=read_stamp(text, path))
    file = parse_document(migrated := with_notes(new, text))
    assert {key.text for key in file.notes.keys} in (
        {"owner: Rita", f"{key}: Mine"} for key in ("description", "title")
    )
    assert file.notes.text.split("\n\n") == [
        *("Above the title.", "## Our way", "- first\n- second", "> My motto."),
        *(changed, "(Doubtful)", "At the end."),
    ]
    assert (edited_elsewhere(text), file.edited, with_notes(new, migrated)) == (True, False, migrated)


def test_a_released_document_is_saved_aside_once_as_it_is_migrated(released, brain):
    (path := brain.agents / "closer.md").write_text(released["agents/closer.md"], "utf-8")
    assert write_documents(brain, "agent").saved_aside[path].read_text("utf-8") == released["agents/closer.md"]
    assert parse_document(path.read_text("utf-8")).notes.text == HAND_EDIT
    assert not write_documents(brain, "agent").warnings


def test_a_document_that_release_1_1_retired_gives_its_edits_back():
    stub = (
        "<!-- mega-brain:generated format=1 policy=p layer=L2 state=retired was=0123456789 -->\n\n"
        "```yaml front-matter\nmodel: opus\n```\n\nMine.\n\n> Reworded.\n> — (edited by hand) · `s1:4`\n\n"
        "<!-- mega-brain:note of=abcdef0123 -->\nMerged in.\n<!-- mega-brain:note end -->\n\n"
        "<!-- mega-brain:lines (protects your edits) front=; body=; -->\n"
    )
    assert parse_document(notes_alone(stub, RETIRED, "Retired.")).notes.carried == (
        ("0123456789", "```yaml front-matter\nmodel: opus\n```\n\nMine."),
        ("abcdef0123", "Merged in."),
    )
