def vtt(*cues):
    return "WEBVTT\n\n" + "".join(f"00:00:{n:02}.000 --> 00:00:{n + 1:02}.000\n{cue}\n\n" for n, cue in enumerate(cues))


def test_captions_are_joined_into_turns(turns):
    srt = (
        "1\n00:00:01,500 --> 00:00:02,000\nAna: We hired a <i>sales</i>\n\n"
        "2\n00:00:02,000 --> 00:00:03,000\n{\\an8}manager in\n2024\n\n"
        "3\n00:00:03,000 --> 00:00:04,000\nRui: How many?\n\n"
        "4\n00:00:04,000 --> 00:00:05,000\n12\n"
    )
    assert turns(srt, ".srt") == [("Ana", 1.5, "We hired a sales manager in 2024"), ("Rui", 3, "How many? 12")]


def test_one_talk_has_the_same_words_in_each_format(texts):
    talk = ["We hired a sales manager."]
    assert texts(vtt("We hired a sales", "manager."), ".vtt") == talk
    assert texts("0:00:01.000,0:00:02.000\nWe hired a sales\n\n0:00:02.000,0:00:03.000\nmanager.", ".sbv") == talk
    assert texts("We hired a sales\nmanager.") == talk


def test_voices_ids_and_notes(turns):
    text = (
        "WEBVTT\n\nNOTE not speech\n\nid/1\n00:01.000 --> 00:02.000 line:0\n<v.loud Reis, Ana>Q&amp;A\nnow</v>\n\n"
        "NOTE nor\nthis\n\nid/2\n00:02.000 --> 00:03.000\n<v Rui>Yes. <v Eva>No."
    )
    assert turns(text, ".vtt") == [("Ana Reis", 1, "Q&A now"), ("Rui", 2, "Yes."), ("Eva", 2, "No.")]


def test_meeting_tools_use_any_display_name(turns):
    text = vtt("iPhone 12: Hello.", "Ana Reis: Hi.", "iPhone 12: Ready?", "Ana Reis: Yes.")
    assert [turn[0] for turn in turns(text, ".vtt")] == ["iPhone 12", "Ana Reis"] * 2


def test_rolling_captions_are_read_once(texts):
    cues = [" \nwe<00:00:00.500><c> hired</c>", "we hired\n ", "we hired\na closer", "a closer\n ", "a closer\ntoday"]
    assert texts(vtt(*cues), ".vtt") == ["we hired a closer today"]


def test_a_speaker_may_repeat_themselves(texts):
    assert texts(vtt("No.", "No.", "No."), ".vtt") == ["No. No. No."]


def test_each_part_of_a_long_turn_has_the_time_of_its_cue(read):
    chunks = read(vtt(*(f"Cue {n} has just these nine plain words here." for n in range(50))), ".vtt").chunks
    assert len(chunks) == 3
    assert all(chunk.text.startswith(f"Cue {chunk.start_seconds:.0f} ") for chunk in chunks)


def test_a_long_pause_starts_a_chunk(turns):
    text = vtt("Ana: Welcome.") + "00:12:34.900 --> 00:12:36.000\nAna: our closer takes the final call"
    assert turns(text, ".vtt") == [("Ana", 0, "Welcome."), ("Ana", 754.9, "our closer takes the final call")]
