"""What a file or its config entry says of its speakers is used, and the result is held against it."""

import json
import textwrap

import pytest

from mega_brain_dagster.sources.reader import read_file

SAID = [
    f"The depot counts the {thing} every {day}, and it saves hours."
    for day in ("Monday", "Friday")
    for thing in ("pallets", "crates", "orders", "returns", "tickets", "invoices")
]
LONG = [f"We moved the {n} old racks to the north wall, so I could see what sells. " * 4 for n in range(10, 22)]


def who(source, phrase):
    [speaker] = {chunk.speaker for chunk in source.chunks if phrase.strip() in " ".join(chunk.text.split())}
    return speaker


def dialogue(labels, layout="{}: {}", between="\n\n"):
    return between.join(layout.format(label, text) for label, text in zip(labels, SAID, strict=False))


def assert_turns(source, names):
    assert [who(source, text) for text in SAID[: len(names)]] == names
    assert {chunk.speaker for chunk in source.chunks} - {None} == set(names) - {None}


CALL = ["Operator", "Nora Whitfield", "Chance Rivers", "Operator", "Tadeusz Wrzos", "Nora Whitfield"]
JOBS = {"Nora Whitfield": "Chief Executive Officer", "Chance Rivers": "CFO", "Tadeusz Wrzos": "Elmbank Securities"}


@pytest.mark.parametrize("between", ["\n", "\n\n"])
@pytest.mark.parametrize(
    "roster",
    [
        "Company Participants\n{0} - {3}\n{1} - {4}\nConference Call Participants\n{2} - {5}",
        "Executives:\n{0} -- {3}\n{1} -- {4}\nAnalysts:\n{2} -- {5}",
        "CORPORATE PARTICIPANTS\n{0}, {3}\n{1}, {4}\n{2}, {5}",
        "Participantes\n- {0} ({3})\n- {1} ({4})\n- {2} ({5})",
        "Speakers\n{0}\n{3}\n{1}\n{4}\n{2}\n{5}",
    ],
)
def test_a_call_with_a_list_of_participants(read, roster, between):
    head = "Morgan Foods, Inc. (NYSE:MRGF) Q3 2024 Earnings Call\n" + roster.format(*JOBS, *JOBS.values())
    source = read(f"{head}\n{dialogue(CALL, '{}' + between + '{}', between)}")
    assert_turns(source, CALL)
    assert not source.warnings


@pytest.mark.parametrize("suffix", [".txt", ".md"])
@pytest.mark.parametrize("layout", ["{} -- {}", "{}, {}", "{} ({})", "{} | {}", "{} – {}:", "{}\n\n{}", "{}—{}"])
def test_a_name_with_its_job_above_the_text(read, layout, suffix):
    names = ["Operator", "Nora Whitfield", "Paul Ashgrove", "Operator", "Tadeusz Wrzos", "Nora Whitfield"]
    jobs = JOBS | {"Paul Ashgrove": "Senior Vice President and Chief Financial Officer"}
    labels = [layout.format(name, jobs[name]) if name in jobs else name for name in names]
    source = read("Prepared Remarks:\n\n" + dialogue(labels, "{}\n\n{}"), suffix)
    assert_turns(source, names)
    assert not any("Chief" in chunk.text for chunk in source.chunks)


def test_a_rare_name_that_no_list_gives_is_not_the_speaker_before(read):
    assert who(read(dialogue(CALL, "{}\n{}", "\n")), SAID[2]) in (None, "Chance Rivers")


@pytest.mark.parametrize(
    "key",
    [
        "| Name | Initials |\n|-|-|\n| Nora Whitfield | NW |\n| Dara Oyelaran | DO |\n| Ife Quastel | IQL |",
        "| Code | Who | Team |\n|-|-|-|\n"
        "| NW | Nora Whitfield | A |\n| DO | Dara Oyelaran | B |\n| IQL | Ife Quastel | A |",
        "Present: Nora Whitfield (NW), Dara Oyelaran (DO) and Ife Quastel (IQL)",
        "- NW: Nora Whitfield\n- DO: Dara Oyelaran\n- IQL: Ife Quastel",
        "NW = Nora Whitfield\n\nDO = Dara Oyelaran\n\nIQL = Ife Quastel",
        "## Attendees\n\n- Nora Whitfield (NW), Elmbank\n- Dara Oyelaran (DO)\n- Ife Quastel (IQL)\n\n## Notes",
    ],
)
@pytest.mark.parametrize("layout", ["{}: {}", "**{}**: {}", "{} - {}"])
def test_initials_that_the_file_explains(read, key, layout):
    source = read(f"{key}\n\n{dialogue(['NW', 'DO', 'NW', 'IQL', 'DO', 'NW'], layout)}", ".md")
    nora, dara = "Nora Whitfield", "Dara Oyelaran"
    assert_turns(source, [nora, dara, nora, "Ife Quastel", dara, nora])


@pytest.mark.parametrize("first", ["{} ({})", "{} [{}]", "{}"])
def test_a_name_that_is_given_once(read, first):
    labels = [first.format("Anna Sewell", "AS"), first.format("Oscar Keane", "OK"), "AS", "OK", "AS"]
    assert_turns(read(dialogue(labels)), ["Anna Sewell", "Oscar Keane"] * 2 + ["Anna Sewell"])


def test_initials_that_fit_two_people_stay_as_they_are(read):
    source = read("---\nspeakers: [Anna Bell, Adam Bright, Carl Dunn]\n---\n" + dialogue(["AB", "CD"] * 2), ".md")
    assert_turns(source, ["AB", "Carl Dunn"] * 2)


@pytest.mark.parametrize("names", [("A.F.", "M.J."), ("A. F.", "M. J."), ("AF", "MJ"), ("P1", "P2"), ("J-P", "M.")])
def test_initials_that_nothing_explains(read, names):
    assert_turns(read(dialogue(names * 3, between="\n")), [*names] * 3)


@pytest.mark.parametrize("mark", [". ", ".—", " - ", ": ", ".-- "])
@pytest.mark.parametrize(
    "names",
    [
        ["The CHAIRMAN", "Mr. ASHGROVE", "Ms. KEANE", "Mr. ASHGROVE", "Dr. WRZOS", "The CHAIRMAN"],
        ["Chairman Keane", "Senator Ashgrove", "Chairman Keane", "Mrs. Wrzos", "Senator Ashgrove", "Mrs. Wrzos"],
    ],
)
def test_the_record_of_a_hearing(read, names, mark):
    turns = (f"    {name}{mark}{text} {text}" for name, text in zip(names, SAID, strict=False))
    assert_turns(read("HEARING ON FREIGHT\n\n" + "\n".join(textwrap.fill(turn, 70) for turn in turns)), names)


@pytest.mark.parametrize(
    "head",
    [
        "---\nspeakers: [Nora Whitfield]\n---\n",
        "# Racks\n\nPresenter: Nora Whitfield\n\n",
        "Speaker: Nora Whitfield, Elmbank\n\n",
    ],
)
@pytest.mark.parametrize(
    ("aside", "asker"),
    [
        ("Audience member: ", "Audience member"),
        ("Student: ", "Student"),
        ("Q - ", None),
        ("Oscar Keane: ", "Oscar Keane"),
        ("[Audience] ", "Audience"),
    ],
)
def test_a_lecture_goes_on_below_an_interruption(read, head, aside, asker):
    body = [*LONG[:2], f"{aside}Does that hold for small depots?", *LONG[2:8], f"{aside}And in winter?", *LONG[8:]]
    source = read(head + "\n\n".join(body), ".md")
    assert {who(source, text[:40]) for text in LONG} == {"Nora Whitfield"}
    assert who(source, "small depots") == who(source, "in winter") == asker


def test_an_interruption_that_runs_on_for_pages_is_in_doubt(read):
    source = read("\n\n".join([LONG[0], "Audience member: Louder, please?", *LONG[1:]]))
    assert {who(source, text[:40]) for text in LONG} == {None}
    assert who(source, "Louder") == "Audience member"
    assert "Line 5" in source.warnings[0]


def test_answers_are_the_lecturers_and_questions_nobodys(read):
    source = read(f"---\nspeaker: Nora Whitfield\n---\n{LONG[0]}\n\n## Q&A\n\n{dialogue('QAQA')}", ".md")
    assert_turns(source, [None, "Nora Whitfield"] * 2)


@pytest.mark.parametrize(
    "other",
    [
        "Please welcome Nora, who runs our depot.\n\n{}",
        "Please welcome our guest, who runs our depot.\n\nThanks for having me. {}",
        "## Opening (Oscar Keane)\n\nOur guest runs our depot.\n\n## Racks\n\n{}",
    ],
)
def test_an_introduction_is_not_the_lecturers(read, other):
    source = read("---\nspeaker: Nora Whitfield\n---\n" + other.format(LONG[0]), ".md")
    assert (who(source, "runs our depot"), who(source, LONG[0][:40])) == (None, "Nora Whitfield")
    assert "Line 4" in source.warnings[0] or "Line 6" in source.warnings[0]


@pytest.mark.parametrize(
    "head",
    [
        "speakers: [Nora Whitfield, Oscar Keane]\n---",
        "guest: Nora Whitfield\n---",
        "speaker: Nora Whitfield\n---\nThis talk was anonymized.",
    ],
)
def test_text_without_a_label_is_nobodys_where_several_may_speak(read, head):
    assert {chunk.speaker for chunk in read(f"---\n{head}\n\n" + "\n\n".join(LONG), ".md").chunks} == {None}


def test_a_listed_speaker_who_is_given_the_floor_but_has_no_label(read):
    handed = f"Nora Whitfield: {SAID[0]} I will turn the call over to Oscar.\n\n{LONG[0]}\n\nOperator: {SAID[1]}"
    source = read(f"Speakers: Nora Whitfield, Oscar Keane\n\n{handed}")
    assert [who(source, text) for text in (SAID[0], LONG[0], SAID[1])] == ["Nora Whitfield", None, "Operator"]
    assert "Line 5" in source.warnings[0]
    assert "Oscar Keane is listed as a speaker" in source.warnings[0]


def test_a_speaker_who_is_thanked_inside_their_own_turn(read):
    source = read(f"Nora Whitfield: {SAID[0]}\n\nThank you, Nora. {SAID[1]}\n\nOscar Keane: {SAID[2]}")
    assert_turns(source, ["Nora Whitfield", None, "Oscar Keane"])
    assert "Line 3" in source.warnings[0]


@pytest.mark.parametrize(
    "entry",
    [
        "transcript:\n- header: Opening\n{}",
        "episode:\n  number: 4\nlines:\n{}",
    ],
)
@pytest.mark.parametrize(
    "row", ["- who: {}\n  time: '0:{}'\n  line: {}\n", "- speaker: {}\n  start: {}\n  text: {} [laughs]\n"]
)
def test_a_list_of_turns_in_the_front_matter(read, entry, row):
    rows = "".join(row.format(name, 10 + at, SAID[at]) for at, name in enumerate(["Nora", "Kofi", "Nora"]))
    source = read(f"---\ntitle: Racks\n{entry.format(rows)}---\nLinks follow.", ".md")
    assert [(chunk.speaker, chunk.start_seconds) for chunk in source.chunks] == [
        ("Nora", 10),
        ("Kofi", 11),
        ("Nora", 12),
        (None, None),
    ]
    assert (source.title, source.warnings) == ("Racks", ())


def test_a_long_text_of_turns_in_the_front_matter(read):
    turns = textwrap.indent(
        "\n".join([dialogue(["Nora Whitfield", "Oscar Keane"] * 6, "{}: {} [laughs]", "\n")] * 150), "  "
    )
    assert_turns(read(f"---\ntranscript: |\n{turns}\n---\n", ".md"), ["Nora Whitfield", "Oscar Keane"] * 6)


@pytest.mark.parametrize(
    "turn",
    [
        '<t:speech><t:speaker>{0}</t:speaker><t:item start="00:00:{1}.000" end="00:00:{1}.900">{2}</t:item></t:speech>',
        '<t:speech><t:speaker><t:name>{0}</t:name></t:speaker><t:item start="{1}" end="{1}.5">{2}</t:item></t:speech>',
        '<turn speaker="{0}" startTime="{1}">{2}</turn>',
        "<utterance><speaker>{0}</speaker><start>0:{1}</start><text>{2}</text></utterance>",
    ],
)
def test_xml_that_names_speakers(turns, turn):
    said = [(name, 10 + at, SAID[at]) for at, name in enumerate(["Nora Whitfield", "Kofi", "Nora Whitfield"])]
    assert turns(f'<t:all xmlns:t="urn:t">{"".join(turn.format(*row) for row in said)}</t:all>', ".xml") == said


def settled(content, suffix, **entry):
    [source] = read_file(content.encode(), suffix, None, json.dumps(entry))
    return source


@pytest.mark.parametrize(
    ("layout", "suffix"),
    [
        ("{}: {}", ".txt"),
        ("00:01.000 --> 00:02.000\n<v {}>{}", ".vtt"),
        ('{{"speaker": "{}", "text": "{}"}}', ".jsonl"),
        ('{{"from": "{}", "text": "{}", "date": "2025-03-04T14:00:03"}}', ".jsonl"),
    ],
)
def test_the_config_maps_labels_to_people(layout, suffix):
    source = settled(dialogue(["Speaker 1", "Room"] * 2, layout), suffix, labels={"speaker 1": "Nora", "Room": "Kofi"})
    assert_turns(source, ["Nora", "Kofi"] * 2)


def test_the_config_settles_a_doubt_either_way():
    talk = dialogue(["Nora Whitfield", "Oscar Keane", "Kofi Oduya", "Nora Whitfield"]).replace("Oduya:", "Oduya =>")
    assert who(settled(talk, ".txt"), SAID[2]) is None
    assert who(settled(talk, ".txt", labels={"Kofi Oduya": "Kofi Oduya"}), SAID[2]) == "Kofi Oduya"
    assert who(settled(talk, ".txt", labels={"Kofi Oduya": ""}), SAID[2]) == "Oscar Keane"


@pytest.mark.parametrize(
    ("layout", "suffix"),
    [("{1}", ".txt"), ("## {0}\n\n{1}", ".md"), ("00:0{0}.000 --> 00:09.000\n{1}", ".vtt"), ('"{1}"', ".jsonl")],
)
def test_the_config_names_the_speaker_of_a_file(layout, suffix):
    assert_turns(settled(dialogue("123456", layout), suffix, speaker="Nora"), ["Nora"] * 6)


def test_the_config_names_the_host():
    assert_turns(settled(dialogue(["Host", "Kofi Oduya"] * 2), ".txt", host="Nora"), ["Nora", "Kofi Oduya"] * 2)


def test_a_dialogue_without_labels_is_not_the_declared_speakers(read):
    body = "\n\n".join(f"Is rack {n} full?\n\nYes, {text}" for n, text in enumerate(SAID))
    source = read(f"---\nspeaker: Nora Whitfield\n---\n{body}", ".md")
    assert {chunk.speaker for chunk in source.chunks} == {None}
    assert "Line 6" in source.warnings[0]


def test_a_call_that_marks_who_asks_and_who_answers(read):
    labels = [*CALL[:2], "Operator", "Q - Tadeusz Wrzos", "A - Nora Whitfield", "Q - Tadeusz Wrzos"]
    source = read(dialogue(labels, "{}\n{}", "\n").replace("\nOperator", "\nQuestion-and-Answer Session\nOperator"))
    assert_turns(source, [label.rpartition(" - ")[2] for label in labels])
    assert not any("Session" in chunk.text for chunk in source.chunks)


def test_unexplained_initials_speak_beside_explained_ones(read):
    source = read("Oscar Keane (OKN)\n\n" + dialogue(["MKR", "OKN", "MKR", "OKN"]) + "\n\n" + "\n\n".join(LONG[:3]))
    assert_turns(source, ["MKR", "Oscar Keane"] * 2)


@pytest.mark.parametrize("label", ["[Audience]: 00:10:02\n\n", "Question from the audience: ", "Oscar Keane: "])
def test_a_short_talk_with_one_question(read, label):
    source = read(f"---\nspeaker: Nora Whitfield\n---\n{SAID[0]}\n\n{label}Why so?\n\n{SAID[1]}", ".md")
    assert who(source, SAID[0]) == who(source, SAID[1]) == "Nora Whitfield" != who(source, "Why so?")


def test_questions_and_answers_without_labels_are_in_doubt(read):
    source = read(dialogue(["Nora Whitfield", "Oscar Keane"]) + "\n\nPerguntas e Respostas\n\n" + "\n\n".join(LONG[:2]))
    assert who(source, LONG[0][:40]) is None
    assert "Line 5" in source.warnings[0]
