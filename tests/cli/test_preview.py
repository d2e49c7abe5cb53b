from tests.support import build, cli, cli_json, configure, put

CALL = "Ana Reis  0:07\nWe hire a closer.\n\nRui Dias  1:12\nWhen?\n\nAna Reis stopped transcription\n"


def test_preview_shows_the_layout_and_turns_and_stores_nothing(home, tmp_path):
    path = tmp_path / "call.txt"
    path.write_text(CALL)
    shown = cli("preview", str(path)).stdout
    assert all(part in shown for part in ("NAME TIME / TEXT", "4 words (notices 4)", "1:12", "We hire a closer."))
    [source] = cli_json("preview", str(path), "--limit", "1")
    assert (source["speakers"], len(source["chunks"]), source["chunk_count"]) == (["Ana Reis", "Rui Dias"], 1, 2)
    assert not home.registry.exists()


def test_preview_names_the_cause_of_a_refusal(home, tmp_path):
    path = tmp_path / "call.mp3"
    path.write_text("x")
    assert "Transcribe it" in cli("preview", str(path), expect=1).stderr


def test_sources_say_what_was_left_out(home):
    build(home, {"call.txt": CALL})
    assert [(row["left_out_words"], row["left_out"]) for row in cli_json("sources")] == [(4, "notices 4")]


def test_the_entry_that_preview_prints_can_be_edited_and_used(home):
    path = home.inbox / "calls [2024]" / "ação #1.txt"
    put(home, {path.relative_to(home.inbox): "SPEAKER_00: We count stock.\n\nSPEAKER_01: When do you count?\n"})
    [before] = cli_json("preview", str(path))
    configure(home, "sources.yaml", before["entry"].replace(": SPEAKER_01", ": Rui Dias"))
    [after] = cli_json("preview", str(path))
    assert (after["speakers"], after["read_words"]) == (["SPEAKER_00", "Rui Dias"], 7)
