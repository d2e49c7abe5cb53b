import pytest

ASK, REPLY = "Who takes the call?", "Our closer does."


@pytest.mark.parametrize("suffix", [".txt", ".md"])
@pytest.mark.parametrize(
    ("layout", "timed"),
    [
        ("{name} (00:{time}):\n{text}\n\n", True),
        ("{name} ({time}):\n{text}\n\n", True),
        ("{name} [{time}]: {text}\n", True),
        ("[00:{time}] {name}: {text}\n", True),
        ("00:{time} {name}: {text}\n", True),
        ("{name}  {time}  \n{text}\n\n", True),
        ("{name}:\n[{time}]\n{text}\n\n", True),
        ("{name}: {text}\n", False),
        ("{name}:\n{text}\n", False),
        ("[{name}]: {text}\n", False),
        ("{name}, Acme Bank: {text}\n\n", False),
        ("- {name}: {text} And that is how it goes.\n", False),
    ],
)
def test_speaker_layouts(read, suffix, layout, timed):
    said = [("Ana Reis", "01:05", ASK), ("Kofi Oduya", "01:09", REPLY)] * (2 if layout[0] == "-" else 1)
    chunks = read("".join(layout.format(name=n, time=t, text=s) for n, t, s in said), suffix).chunks
    assert [(chunk.speaker, chunk.start_seconds) for chunk in chunks[:2]] == [
        ("Ana Reis", 65 if timed else None),
        ("Kofi Oduya", 69 if timed else None),
    ]
    assert chunks[0].text.startswith(ASK)


@pytest.mark.parametrize("label", ["**Ana Reis:**", "**Ana Reis**:", "__Ana Reis:__", "*Ana Reis*:"])
def test_a_label_in_bold(turns, label):
    assert turns(f"{label} {REPLY}", ".md") == [("Ana Reis", None, REPLY)]


@pytest.mark.parametrize("name", ["Ana", "Alex Hormozi", "Kofi Oduya", "SPEAKER_00", "Dr. Oduya", "JOÃO DA SILVA"])
def test_one_line_is_enough_for_a_name(turns, name):
    assert turns(f"{name}: our closer takes the final call") == [(name, None, "our closer takes the final call")]


@pytest.mark.parametrize("suffix", [".txt", ".md"])
@pytest.mark.parametrize(
    "label", ["Note", "Pricing", "Cartões", "Goal", "Step 1", "Key Results", "Sales Manager", "Churn", "Dear Ana"]
)
def test_a_lead_in_is_no_speaker(turns, suffix, label):
    assert turns(f"{label}: we charge ten", suffix) == [(None, None, f"{label}: we charge ten")]
    dialogue = f"Ana: {ASK}\n\nBruno:\n{REPLY}\n\n{label}: we charge ten, as churn is low.\n\nAna: Thanks."
    assert [speaker for speaker, _, _ in turns(dialogue, suffix)] == ["Ana", "Bruno", "Ana"]


def test_the_repeated_fields_of_a_handbook_are_no_speakers(turns):
    page = "".join(f"## Case {n}\n\n**Vertical:** Retail chains.\n\n**Region:** North coast.\n\n" for n in range(6))
    assert {speaker for speaker, _, _ in turns(page, ".md")} == {None}


def test_a_list_of_people_is_no_dialogue(turns):
    assert {speaker for speaker, _, _ in turns("Team\n\n- Ana Reis: CEO\n- Bruno Dias: CFO", ".md")} == {None}


def test_any_labels_that_take_turns_are_speakers(turns):
    assert [turn[0] for turn in turns(f"Customer: {ASK}\nrep: {REPLY}\n" * 2)] == ["Customer", "rep"] * 2


def test_a_bare_time_goes_on_with_the_last_speaker(turns):
    assert turns(f"Ana (Nina) (00:00:05):\n{ASK}\n\n(00:02:00):\n{REPLY}") == [("Ana", 5, ASK), ("Ana", 120, REPLY)]


def test_a_name_and_title_above_the_text(turns):
    call = f"Sra. Ana Reis – Gerente de RI\n{ASK}\nSr. Rui Dias - CEO\n{REPLY}\nObrigado, Ana\n" * 2
    assert [turn[0] for turn in turns(call)] == ["Sra. Ana Reis", "Sr. Rui Dias"] * 2


def test_a_label_in_the_middle_of_a_line(turns):
    assert turns(f"Operador: Pode prosseguir. Rui Dias, Banco Azul: {REPLY}") == [
        ("Operador", None, "Pode prosseguir."),
        ("Rui Dias", None, REPLY),
    ]


def test_paragraphs_of_a_turn_stay_together_until_a_heading(turns):
    assert turns(f"**Ana:** {ASK}\n\n{REPLY}\n\n## Links\n\nMore.", ".md") == [
        ("Ana", None, f"{ASK}\n{REPLY}"),
        (None, None, "More."),
    ]


def test_inline_timestamps_set_the_time_and_leave_the_text(turns):
    talk = "**Ana:** So \\[00:04:01.06\\] we \\[unintelligible 00:04:09.00\\] hire.\n\n"
    talk += "**Break:** \\[05:00\\]\n\n**Rui:** Yes."
    assert turns(talk, ".md") == [("Ana", None, "So we [unintelligible] hire."), ("Rui", 300, "Yes.")]


def test_a_transcript_copied_from_a_video_page(turns):
    assert turns("0:01\nwe hired a sales\n0:04\nmanager last\n0:07\nweek") == [
        (None, 1, "we hired a sales manager last week")
    ]


def test_the_hours_of_an_agenda_are_no_timestamps(read):
    [chunk] = read("9:00 Welcome.\n10:00 Demo.\n11:00 Lunch.").chunks
    assert chunk.start_seconds is None
    assert chunk.text.startswith("9:00 Welcome")


def test_a_surname_may_look_like_a_topic(turns):
    talk = f"Kofi Oduya: {ASK}\n\nIfe Manning: {REPLY}\n\nAnd then some more.\n\n" * 5
    assert [turn[0] for turn in turns(talk)] == ["Kofi Oduya", "Ife Manning"] * 5


def test_a_whole_dialogue_on_one_line(turns):
    assert [turn[0] for turn in turns(f"Ana: {ASK} Bruno: {REPLY} Ana: Good.")] == ["Ana", "Bruno", "Ana"]


@pytest.mark.parametrize("sections", [True, False])
@pytest.mark.parametrize(
    "labels",
    [
        ["**[TOM PRÁTICO]**\n", "**Exemplo:** ", "**[TOM SÉRIO]**\n\n", "**Metáfora:** "],
        ["[TOM PRÁTICO] ", "[MOSTRAR QUADRO] ", "[PAUSA] "],
        ["**[Tom Leve]**\n"],
        ["**Provocação:** ", "**Dica:** ", "**Virada:** ", "**Ponte Final:** "],
        ["[MARK THE BOARD]\n", "**Example:** ", "**Punchline:** ", "**Warm Up:** "],
    ],
)
def test_the_labels_of_a_script_are_no_speakers(turns, labels, sections):
    part = "".join(f"{label}Você já sabe quem fecha a venda?\n\n" for label in labels)
    script = "".join(f"## Parte {n}\n\n" * sections + part for n in range(4))
    assert {speaker for speaker, _, _ in turns(script, ".md")} == {None}


@pytest.mark.parametrize("layout", ["[{}] {}\n", "[{}]\n{}\n\n"])
@pytest.mark.parametrize("names", [("TOM REIS", "ANA DIAS"), ("Tom Reis", "Kofi Oduya"), ("ANA", "RUI")])
def test_people_in_brackets_are_speakers(turns, layout, names):
    talk = (layout.format(names[0], ASK) + layout.format(names[1], REPLY)) * 2
    assert [turn[0] for turn in turns(talk)] == [*names] * 2


def test_a_document_with_many_sections_keeps_the_times_inside_its_lines(turns):
    page = "".join(
        f"## Part {n}\n\n{'Topic ' * n}opens here [0{n}:30] and goes on.\n\nMore {'of it ' * n}follows.\n\n"
        for n in range(1, 7)
    )
    assert [start for _, start, text in turns(page, ".md") if text.startswith("More")] == [90, 150, 210, 270, 330, 390]
