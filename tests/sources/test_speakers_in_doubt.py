"""Words never go under the speaker before them only because their own is written oddly, or not at all."""

import json
import random

import pytest

from tests.sources.talks import conversation

SAID = [f"We review the {topic} every Monday." for topic in ("forecast", "plan", "quota", "script", "list", "deck")]
PAIR = ["Ana Reis", "Rui Dias"] * 3


def written(layout, names=PAIR):
    rows = enumerate(zip(names, SAID, strict=False))
    return "\n".join(layout.format(name=name, time=f"00:00:{7 + 9 * at:02}", text=text) for at, (name, text) in rows)


def speakers(source):
    return [(chunk.speaker, chunk.text) for chunk in source.chunks]


@pytest.mark.parametrize("odd", ["iPhone de Marta", "conference room b", "Sales Team", "+55 11 98888-7777", "李明"])
@pytest.mark.parametrize(
    "layout",
    [
        "{name}  {time}\n{text}\n",
        "[{time}] {name}: {text}",
        "{name}: {text}",
        "{time}.000 --> {time}.900\n{name}: {text}\n",
    ],
)
def test_an_odd_name_that_speaks_once(read, odd, layout):
    names = [*PAIR[:3], odd, *PAIR[1:3]]
    assert speakers(read(written(layout, names))) == list(zip(names, SAID, strict=True))


@pytest.mark.parametrize(
    ("above", "layout", "suffix"),
    [
        ("Transcript;2024-03-01;\nspeaker;start;text\n", "{name};{time};{text}", ".csv"),
        ("", "{time},{name},{text}", ".csv"),
        ("", '["{time}", "{name}", "{text}"]', ".jsonl"),
        ("", '{{"a": "{time}", "s": "{name}", "x": "{text}"}}', ".jsonl"),
        ("", "1\n{time},000 --> {time},900 [{name}]\n{text}\n", ".srt"),
    ],
)
def test_columns_without_their_usual_names(turns, above, layout, suffix):
    assert turns(above + written(layout), suffix) == list(zip(PAIR, range(7, 60, 9), SAID, strict=True))


def test_a_layer_on_unknown_records_still_counts(read):
    assert read(json.dumps({"layer": "private", "x": list(zip(PAIR, SAID, strict=True))}), ".json").layer == "L3"


def test_letters_beside_times_are_speakers(read):
    assert [name for name, _ in speakers(read(written("[{time}] {name}: {text}", "ABAB")))] == [
        "Speaker A",
        "Speaker B",
    ] * 2


def test_a_summary_below_the_transcript_is_nobodys(read):
    source = read(written("{name}: {text}") + "\n\nAction items\n- Send the quote")
    assert speakers(source)[-2:] == [("Rui Dias", SAID[-1]), (None, "Action items\nSend the quote")]


def test_text_below_a_table_of_turns_is_nobodys(read):
    table = "| Time | Speaker | Text |\n|-|-|-|\n" + written("| {time} | {name} | {text} |", [*PAIR[:3], ""])
    assert speakers(read(f"{table}\n\nThe call was short.", ".md"))[-3:] == [
        ("Ana Reis", SAID[2]),
        ("Ana Reis", SAID[3]),
        (None, "The call was short."),
    ]


def test_marks_of_a_new_speaker_in_captions(turns):
    cues = written("{time}.000 --> {time}.900\n{name}{text}\n", ["ANA REIS: ", ">> ", "- ", "Kofi: "])
    assert [(name, text) for name, _, text in turns(cues, ".vtt")] == list(
        zip(["ANA REIS", None, None, "Kofi"], SAID, strict=False)
    )


def test_a_bare_caption_is_unnamed_where_each_other_repeats_its_name(read):
    names = ["Ana Reis: ", "Ana Reis: ", "Rui Dias: ", "Rui Dias: ", "", "Ana Reis: "]
    assert (None, SAID[4]) in speakers(read(written("{time}.000 --> {time}.900\n{name}{text}\n", names), ".vtt"))


def test_forwarded_and_quoted_messages(read):
    messages = [
        {"date": "2025-03-04T14:00:03", "from": "Ana Reis", "text": "*Big* news."},
        {"date": "2025-03-04T14:00:13", "from": "Ana Reis", "forwarded_from": "Kofi", "text": SAID[0]},
        {"date": "2025-03-04T14:00:23", "from": "Rui Dias", "text": "&gt; Big news.\nIt is."},
    ]
    source = read(json.dumps(messages), ".json")
    assert speakers(source) == [("Ana Reis", "Big news."), ("Kofi", SAID[0]), ("Rui Dias", "It is.")]
    assert "quoted messages 2" in dict(source.facts)["left_out"]


def test_a_chat_message_may_name_anyone_and_any_hour(turns):
    chat = "04/03/2025 14:10 - Ana: Lista:\nRui Dias: liga às 10:30\n05/03/2025 09:00 - Rui: Certo."
    assert turns(chat) == [("Ana", None, "Lista:\nRui Dias: liga às 10:30"), ("Rui", None, "Certo.")]


def test_times_without_speakers_get_a_warning(read):
    source = read(
        "0:000 segundoNosso vendedor revisa\n0:077 segundos20 propostas\n"
        "0:099 segundospor dia\n1:011 minuto e 1 segundosem errar."
    )
    assert speakers(source) == [(None, "Nosso vendedor revisa 20 propostas por dia sem errar.")]
    assert "no speakers were found" in source.warnings[0]
    assert read("\n\n".join(SAID)).warnings == ()


@pytest.mark.parametrize("typed", ["\xa0-\xa0", " – ", " — "])
def test_one_header_that_an_editor_retyped(read, typed):
    lines = written("04/03/2025 {time} - {name}: {text}").split("\n")
    lines[3] = lines[3].replace(" - ", typed).replace("2025 ", f"2025{typed[0]}")
    assert speakers(read("\n".join(lines))) == list(zip(PAIR, SAID, strict=True))


def test_round_figures_are_not_times(turns):
    assert turns("200s - Success\n\n400s - Refused") == [(None, None, "200s - Success"), (None, None, "400s - Refused")]


STRANGERS = ["Ottoline Verrault", "Bartholomew", "MX. QUILLON", "Dr. Ng", "j.okonkwo", "Caller 7", "+1 415 555 0101"]
UNKNOWN_LABELS = [
    *("{} >> ", "{} => ", "<{}> ", "{{{}}} ", "{} | ", "{} — ", "{} :: ", "@{} ", "{} » ", "== {} == ", "{}\t"),
    *("{}\n", "{}: ", "— {}: ", "{} said: ", "{} (phone): ", "[{}] ", "({}) ", "{} ~ ", "{} / ", "{}> ", "«{}» "),
    *("{} (00:00:40): ", "[0:40] {} - ", "{} • 0:40\n", "#{}# ", "{} [remote] ", "*{}* "),
]
KNOWN_LABELS = [
    "{0.name}: ",
    "{0.name}:\n",
    "[{0.hms}] {0.name}: ",
    "{0.name} ({0.hms}):\n",
    "{0.name}  {0.ms}\n",
    "{0.name} – ",
]


@pytest.mark.parametrize("unknown", UNKNOWN_LABELS)
def test_the_words_of_an_unknown_label_never_go_to_someone_else(read, unknown):
    for seed in range(len(STRANGERS) * len(KNOWN_LABELS)):
        draw, talk, stranger = random.Random(unknown + str(seed)), conversation(seed), STRANGERS[seed % len(STRANGERS)]
        lines = [KNOWN_LABELS[seed % len(KNOWN_LABELS)].format(turn) + turn.text for turn in talk]
        lines.insert(draw.randrange(1, len(lines) + 1), f"{unknown.format(stranger)}The lighthouse is closed today.")
        source = read(draw.choice(["\n", "\n\n"]).join(lines))
        [speaker] = [chunk.speaker for chunk in source.chunks if "lighthouse" in chunk.text]
        assert speaker not in {turn.name for turn in talk}, lines
        assert speaker or "Line " in source.warnings[0]
        kept = [
            (chunk.speaker, " ".join(chunk.text.split())) for chunk in source.chunks if "lighthouse" not in chunk.text
        ]
        assert kept == [(turn.name, turn.text) for turn in talk], lines


def test_a_phone_number_that_speaks_once(turns):
    names = [*PAIR[:3], "+1 415 555 0101", *PAIR[:2]]
    assert turns(written("{name} ({time}):\n{text}\n", names)) == list(zip(names, range(7, 60, 9), SAID, strict=True))


@pytest.mark.parametrize(("start", "speaker"), [("00:16", None), ("00:04", "Ana Reis")])
def test_a_cue_without_a_voice_is_nobodys_after_a_silence(read, start, speaker):
    cues = f"WEBVTT\n\n00:01.000 --> 00:04.000\n<v Ana Reis>{SAID[0]}\n\n{start}.000 --> 00:19.000\n{SAID[1]}"
    assert read(cues, ".vtt").chunks[-1].speaker == speaker


@pytest.mark.parametrize("name", ["Conceição", "Assunção", "Nascimento"])
def test_one_cue_in_cp1252(turns, name):
    cue = f"1\n00:00:01,000 --> 00:00:04,000\n{name}: Na região sul vendemos mais."
    assert turns(cue.encode("cp1252"), ".srt") == [(name, 1, "Na região sul vendemos mais.")]


@pytest.mark.parametrize(
    "labels",
    [["Próxima Ação", "Ponto Chave"], ["Video", "Timestamps"], ["Next Action", "Big Idea"], ["Hook", "Copy Matadora"]],
)
@pytest.mark.parametrize("layout", ["{}: {}", "{}:\n{}", "{}\n{}"])
def test_the_labels_of_a_course_are_no_speakers(read, labels, layout):
    assert {chunk.speaker for chunk in read("\n\n".join(map(layout.format, labels * 6, SAID * 2))).chunks} == {None}


@pytest.mark.parametrize(
    "title",
    [
        "Elmbank Holdings: Results call",
        "Quorvex\nResults of the third quarter.",
        "Quorvex Labs: Our results.",
        "Globex: results of the quarter",
        "Globex",
    ],
)
def test_the_company_above_its_call_is_no_speaker(read, title):
    assert {name for name, _ in speakers(read(f"{title}\n{written('{name}: {text}')}"))} == {None, *PAIR}


@pytest.mark.parametrize("suffix", [".txt", ".md"])
@pytest.mark.parametrize(
    "entry", ["- {} - {}", "{} {}", "[{}] {}", "- {1} ({0})", "{1} [{0}]", "{}\n{}", "({}) Part: {}"]
)
def test_a_list_of_chapters_gives_no_time_to_the_text_below(read, entry, suffix):
    chapters = zip(
        ["00:00", "02:10", "07:45", "13:20"], ["Welcome", "Ana Reis", "Parts and mark-up", "Why say no?"], strict=True
    )
    source = read("\n".join(entry.format(*chapter) for chapter in chapters) + "\n\n" + "\n\n".join(SAID), suffix)
    assert [(chunk.speaker, chunk.start_seconds) for chunk in source.chunks[-6:]] == [(None, None)] * 6


def test_display_names_with_tags_and_logins(read):
    labels = [
        "Ana Reis (she/her)",
        "[Sales] Rui Dias",
        "kofi.oduya",
        "Deputy - Eva Lins",
        "(EU) Rui Dias",
        "kofi_99@example.org",
    ]
    source = read(written("{time}.000 --> {time}.900\n{name}: {text}\n", labels), ".vtt")
    assert [name for name, _ in speakers(source)] == [*PAIR[:2], "kofi.oduya", "Eva Lins", "Rui Dias", labels[-1]]


@pytest.mark.parametrize("layout", ["{name}\n{text}", "{name}: {text}", "[{time}] {name}: {text}"])
@pytest.mark.parametrize("label", ["Ottoline Verrault\n", "Ottoline Verrault => "])
def test_a_label_below_a_line_without_a_full_stop(read, layout, label):
    lines = written(layout).replace(SAID[2], f"{SAID[2][:-1]}\n{label}The lighthouse is closed.")
    [speaker] = [chunk.speaker for chunk in read(lines).chunks if "lighthouse" in chunk.text]
    assert speaker in (None, "Ottoline Verrault")


@pytest.mark.parametrize("name", ["Jag Verrault", "Chance Summer", "An Nguyen"])
def test_a_name_of_everyday_words_among_long_turns(read, name):
    names = [*PAIR, name, *PAIR]
    source = read("\n\n".join(f"{label}: Part {at} follows.\n\n" + "\n\n".join(SAID) for at, label in enumerate(names)))
    assert {chunk.speaker for chunk in source.chunks if "Part 6" in chunk.text} <= {None, name}


@pytest.mark.parametrize("mark", [",", ";", " -"])
def test_a_label_in_mid_sentence_leaves_the_rest_of_the_turn_to_nobody(read, mark):
    said = written("{name}: {text}\n").replace("script every Monday.", f"script{mark} Ana Reis: No, on Fridays.")
    source = read(said)
    assert speakers(source)[3:6] == [
        ("Rui Dias", f"We review the script{mark}"),
        (None, "Ana Reis: No, on Fridays."),
        ("Ana Reis", SAID[4]),
    ]
    assert "7" in source.warnings[0] and '"Ana Reis:" stands inside a turn' in source.warnings[0]


@pytest.mark.parametrize(
    ("title", "speaker"),
    [
        ("A conversation with Ana Reis", None),
        ("Entrevista com Ana Reis", None),
        ("How to run an interview", "Ana Reis"),
    ],
)
def test_an_unlabelled_dialogue_does_not_go_to_its_one_declared_speaker(read, title, speaker):
    source = read(f"---\ntitle: {title}\nspeakers: [Ana Reis]\n---\n" + "\n\n".join(SAID), ".md")
    assert {chunk.speaker for chunk in source.chunks} == {speaker}
    assert bool(source.warnings) == (speaker is None)
