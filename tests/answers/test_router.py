import subprocess
import sys
import threading
from datetime import date
from pathlib import Path

import pytest

import mega_brain_dagster
from mega_brain_dagster import ask
from mega_brain_dagster.answers.router import respond
from mega_brain_dagster.core.runs import Cancelled, report_progress, running
from mega_brain_dagster.language import LANGUAGES, language_data
from mega_brain_dagster.memory.store import Profile, load_memory, load_profile
from mega_brain_dagster.pipeline import ASSET_INPUTS
from mega_brain_dagster.user_memory import remember
from tests.support import build, cli, cli_json, configure


def answer(question, **options):
    return ask(question, **options)["answer"]


def test_the_profile_is_stored_and_recalled(home):
    assert ask("What is my name?")["status"] == "no_evidence"
    ask("Hi, my name is ana prado and I am 34 years old. Call me captain or boss.")
    assert load_profile(home) == Profile("Ana Prado", 34, "Captain or Boss")
    assert answer("Qual é o meu nome?") == "Seu nome é Ana Prado."
    assert answer("how old am I") == "You are 34 years old."
    assert all(fact in answer("What do you know about me?") for fact in ("Ana Prado", "34", "Captain"))
    assert answer("hello").startswith("Hello, Captain.")


def test_a_wipe_asks_first_and_then_erases(home):
    ask("my name is Zuleika")
    remember(home, "The gate code is kept by Zuleika.")
    first = ask("Wipe your memory. Yes, I confirm.")
    assert "1 remembered item" in first["answer"]
    ask("Wipe your memory", confirmation="yes")
    ask("hello", confirmation=first["confirmation"])
    assert load_memory(home).items
    assert ask("Wipe your memory", confirmation=first["confirmation"])["answer"].startswith("Erased")
    assert not [path for path in home.root.rglob("*") if path.is_file() and b"Zuleika" in path.read_bytes()]


def test_a_confirmation_covers_only_what_was_shown(home):
    code = ask("forget everything")["confirmation"]
    remember(home, "Demos are on Tuesdays.")
    assert ask("forget everything", confirmation=code)["confirmation"] not in (None, code)
    assert load_memory(home).items


def test_without_side_effects_no_sentence_changes_anything(home):
    ask("my name is Ana")
    code = ask("wipe your memory")["confirmation"]
    with running(home):
        for text in ("my name is Eve", "cancel the run", "wipe your memory"):
            assert "Nothing was changed" in answer(text, side_effects=False, confirmation=code)
        report_progress(home, "chunks")
    assert load_profile(home).name == "Ana"


def test_status_and_cancel_use_the_real_run(home):
    assert "nothing to cancel" in answer("cancel the run")
    with pytest.raises(Cancelled), running(home):
        report_progress(home, "chunks", 3, 9)
        assert "chunks (3/9)" in answer("are you busy?")
        ask("stop")
        report_progress(home, "chunks", 4, 9)
    assert "was cancelled" in answer("status")


def test_notify_waits_for_the_run_to_end(home):
    started, waiting = threading.Event(), threading.Event()

    def run():
        with running(home):
            started.set()
            waiting.wait(30)

    thread = threading.Thread(target=run)
    thread.start()
    started.wait(30)
    assert "under way, at" in answer("let me know when you are free")
    told = respond(home, "let me know when you are free", on_wait=lambda _: waiting.set())
    thread.join()
    assert "succeeded" in told.text


def test_the_system_tells_of_its_real_parts(home):
    assert str(home.root) in answer("where do you run?")
    assert str(Path(mega_brain_dagster.__file__).parent) in answer("where is your code?")
    assert "I do not review code" in answer("inspect your code")
    assert all(stage in answer("how do you work?") for stage in ASSET_INPUTS)
    assert "no access" in answer("look at my screen")
    assert date.today().isoformat() in answer("what is the date?")
    configure(home, "cells.yaml", "cells: {agent_writer: {autonomy_default: observe_only}}")
    assert "agent_writer (observe_only)" in answer("what is your architecture?")


def test_every_reply_is_in_both_languages():
    assert {tuple(sentences) for sentences in language_data("replies").values()} == {LANGUAGES}


def test_the_catalogue_equals_the_asset_graph():
    from mega_brain_dagster.definitions import defs

    graph = defs.resolve_asset_graph()
    real = {
        key.to_user_string(): {parent.to_user_string() for parent in graph.get(key).parent_keys}
        for key in graph.get_all_asset_keys()
    }
    assert {name: set(inputs) for name, inputs in ASSET_INPUTS.items()} == real
    assert all(set(inputs) <= set(list(ASSET_INPUTS)[:at]) for at, inputs in enumerate(ASSET_INPUTS.values()))


def test_the_prompt_loop_explains_and_asks_before_a_wipe(home):
    lines = ["my name is Ana", "wipe your memory", "no", "what is my name", "wipe your memory", "yes", "exit", "hello"]
    out = cli("ask", "--explain", stdin="\n".join(lines)).stdout
    assert "declared_name=Ana" in out
    assert "Route     profile" in out
    assert out.index("Nothing was erased") < out.rindex("Your name is Ana") < out.index("Erased")
    assert "Hello" not in out
    assert load_profile(home).name is None


def test_the_command_answers_without_heavy_libraries(home):
    build(home, {"a.txt": "Our closer earns a 10% commission on each deal.\n"})
    assert cli_json("ask", "what", "does", "a", "closer", "earn")["quotes"][0]["path"] == "a.txt"
    code = "import sys, mega_brain_dagster as m; m.ask('What does a closer earn?'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"pandas", "pyarrow", "dagster", "ctranslate2", "huggingface_hub"}.intersection(loaded)
