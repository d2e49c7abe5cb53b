import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mega_brain_dagster.core.records import Chunk, Speaker
from mega_brain_dagster.detection.people import find_people
from mega_brain_dagster.detection.source_text import SourceText
from mega_brain_dagster.language import WORD_LISTS, dictionary


def people(*chunks, **options):
    return find_people(SourceText.of([Chunk(c) if isinstance(c, str) else c for c in chunks]), **options)


def named(*chunks, **options):
    return [(m.surface, m.name, m.detection_type) for m in people(*chunks, **options).mentions if m.end]


@pytest.mark.parametrize(
    ("text", "surfaces"),
    [
        ("Then Nora Quillfeather's team shipped it.", ["Nora Quillfeather"]),
        ("I read Dr. Roy T. Tilden Jr. last week.", ["Roy T. Tilden Jr."]),
        ("We asked Mrs. Table about it.", ["Table"]),
        ("It was Lotte van der Meer and Sean O'Hara-Tilden.", ["Lotte van der Meer", "Sean O'Hara-Tilden"]),
        ("Our founder Zorvan Pelkith said no.", ["Zorvan Pelkith"]),
        ("**Zorvan Pelkith:** We tried that.", ["Zorvan Pelkith"]),
        ("Thanks, Nora. That is all.", ["Nora"]),
        ("Signed by JOAO SILVA on the day.", ["JOAO SILVA"]),
        ("A meta foi definida por João da Silva Filho e Inês Taborda.", ["João da Silva Filho", "Inês Taborda"]),
        ("Falei com a Inês Taborda da Zorvatec sobre o plano.", ["Inês Taborda"]),
    ],
)
def test_names_in_running_text(text, surfaces):
    assert [surface for surface, _, _ in named(text)] == surfaces


@pytest.mark.parametrize(
    "text",
    [
        "The Sales Manager reports to the Sr. Director of Customer Success.",
        "We moved from Slack to Google Cloud and Morgan Stanley paid for it.",
        "She flew from San Diego to Austin in April.",
        "He studied at Roy Tilden University on Nora Street.",
        "Will Zorvatec pay? Mark the date. Grant Access first.",
        "We run the Jenkins server with Ruby 3.2 and Kafka.",
        "Open docs/Nora.md and call Roy() there.",
        "Thanks, Zorvify helps, and we zorvify all of it.",
        "A loja de São Paulo fica na Rua Inês Taborda, em Belo Horizonte.",
        "",
    ],
)
def test_roles_companies_products_and_places_are_not_people(text):
    assert named(text) == []


def test_first_and_last_names_are_resolved_inside_the_source():
    assert named("Nora called.", "I like Nora Quillfeather.", "We owe it to Quillfeather.") == [
        ("Nora", "Nora Quillfeather", "named"),
        ("Nora Quillfeather", "Nora Quillfeather", "named"),
        ("Quillfeather", "Nora Quillfeather", "named"),
    ]


def test_a_first_name_that_two_people_share_or_none_has_is_unresolved():
    found = named("Nora Quillfeather met Nora Tilden. Later Nora and Roy left.")
    assert found[2:] == [("Nora", "Nora", "unresolved"), ("Roy", "Roy", "unresolved")]


def test_a_name_that_is_also_a_word_is_resolved_only_where_it_is_a_name():
    found = named(Chunk("Will it work? I think Will knows. Will, go on.", "Will Tilden"))
    assert found == [("Will", "Will Tilden", "named")] * 2


def test_one_person_has_the_fullest_form_and_a_doubtful_pair_stays_apart():
    found = named("We met JOAO SILVA, then João Silva, then João P. Silva.")
    assert [name for _, name, _ in found] == ["João Silva", "João Silva", "João P. Silva"]
    assert {name for _, name, _ in named("I met Nora Quillfeather, or Nora T. Quillfeather.")} == {
        "Nora T. Quillfeather"
    }


def test_a_nickname_finds_a_speaker():
    assert named(Chunk("Hello.", "Robert Tilden"), Chunk("Thanks, Bob.", "Nora")) == [("Bob", "Robert Tilden", "named")]


def test_known_names_are_people_in_any_case_and_only_as_whole_words():
    found = named("We asked blue sky and Zim, not zim, Zimmer or blue skyline.", known=("Sky, Blue", "Zim"))
    assert found[:2] == [("blue sky", "Blue Sky", "named"), ("Zim", "Zim", "named")]
    assert "Zim" not in [name for _, name, _ in found[2:]]


def test_known_names_in_other_scripts_match_exactly():
    assert named("We met Иван Петров and Олег Иванов.", known=("Иван Петров",)) == [("Иван Петров",) * 2 + ("named",)]


def test_speakers_and_declared_people_have_the_empty_span():
    found = people(
        Chunk("Hi.", "Nora"), Chunk("Hi.", "Speaker 2", people=("roy tilden",)), guests=["Nora Quillfeather"]
    )
    assert {(m.chunk, m.start, m.end, m.name, m.detection_type, m.weight) for m in found.mentions} == {
        (0, 0, 0, "Nora Quillfeather", "speaker", 1.0),
        (0, 0, 0, "Nora Quillfeather", "declared", 1.0),
        (1, 0, 0, "Roy Tilden", "declared", 1.0),
    }
    assert found.speakers == [Speaker("Nora", "Nora Quillfeather", "guest"), Speaker("Speaker 2", None, "host")]


@pytest.mark.parametrize(
    ("label", "name"),
    [
        ("Dr. Nora Tilden (CFO)", "Nora Tilden"),
        ("Nora Tilden, Zorvatec", "Nora Tilden"),
        ("Nora Tilden - Sales", "Nora Tilden"),
        ("Tilden, Nora", "Nora Tilden"),
        ("Host (Nora Tilden)", "Nora Tilden"),
        ("Nora's iPhone", "Nora"),
        ("ZORVAN PELKITH", "Zorvan Pelkith"),
        ("Will", "Will"),
        ("Closer", None),
        ("Иван Петров", "Иван Петров"),
        ("王小明", "王小明"),
        ("SPEAKER_00", None),
        ("Sales Manager", None),
        ("Zorvatec Support Team", None),
        ("Google", None),
    ],
)
def test_the_name_in_a_speaker_label(label, name):
    assert people(Chunk("That is the plan.", label)).speakers[0].name == name


@pytest.mark.parametrize(
    ("turns", "name"),
    [
        ([("Roy", "Welcome, Adam Smith."), ("Adam", "Thanks.")], "Adam Smith"),
        ([("Adam", "I'm Adam Smith.")], "Adam Smith"),
        ([("Adam", "I have been reading Adam Smith.")], "Adam"),
        ([("Roy", "I know Adam Smith and Adam Tilden."), ("Adam", "Yes.")], "Adam"),
        ([("Adam Smith", "Hello."), ("Adam", "As I was saying.")], "Adam Smith"),
    ],
)
def test_a_speakers_first_name_is_completed_only_when_the_source_shows_it(turns, name):
    assert people(*(Chunk(text, label) for label, text in turns)).speakers[-1].name == name


def test_the_one_who_asks_is_the_host():
    turns = [Chunk("How did you do it?", "Nora"), Chunk("We hired slowly, right? And we trained well. " * 3, "Roy")]
    assert [speaker.part for speaker in people(*turns * 4).speakers] == ["host", "guest"]


def test_an_even_conversation_has_no_host():
    turns = [Chunk("Is it done? I think so.", "Nora"), Chunk("Is it good? I hope so.", "Roy")]
    assert [speaker.part for speaker in people(*turns * 4).speakers] == [None, None]


@pytest.mark.parametrize("label", ["TOM PRÁTICO", "Tom Sério", "Exemplo", "Próximos Passos", "Key Takeaway"])
@pytest.mark.parametrize("speech", ["Defina o preço da oferta antes da reunião.", "Set the price before the call."])
def test_a_label_or_direction_of_a_script_is_no_person(label, speech):
    assert people(Chunk(speech, label), f"[{label}] {speech}", f"{label}: {speech}").mentions == []


def test_a_person_whose_given_name_is_a_word_keeps_it():
    labels = ["Tom Jobim", "Marco Oliveira", "Rosa Quelvim", "Aurora", "Hazel Softly"]
    assert [s.name for s in people(*(Chunk("Não é o preço da oferta.", label) for label in labels)).speakers] == labels


def parts(*turns, **options):
    return {s.label: s.part for s in people(*(Chunk(text, label) for label, text in turns), **options).speakers}


def test_a_host_who_asks_no_question_is_told_by_requests_or_greetings():
    answer = ("Rui", "A gente contratou devagar, né? E treinou bem. " * 5)
    assert parts(*[("Bia", "Conta pra gente como foi."), answer] * 4) == {"Bia": "host", "Rui": "guest"}
    greeted = [("Bia", "Seja bem-vindo."), ("Rui", "Obrigado pelo convite."), ("Bia", "Vamos lá."), answer]
    assert parts(*greeted) == {"Bia": "host", "Rui": "guest"}


def test_a_guest_who_asks_and_answers_their_own_questions_stays_a_guest():
    musing = ("Roy", "Why? Who pays? How? " + "We hired slowly and trained well. " * 10)
    assert parts(*[("Nora", "And what came next?"), musing] * 4) == {"Nora": "host", "Roy": "guest"}


@pytest.mark.parametrize("label", ["Nora", "Host"])
def test_a_lone_speaker_or_lecturer_is_no_host(label):
    lecture = (label, "Welcome to the class. " + "Price follows value. " * 30 + "Any questions?")
    assert parts(lecture)[label] is None
    assert parts(*[lecture, ("Roy", "No, go on.")] * 5, guests=["Roy"])[label] is None


PIECES = ["Nora", "Tilden", "Dr.", "J.", "da", "Jr.", "Will", "É", "O'", "SILVA", "Łuk", "王", "\ud800", *" ,.-'\n:*("]
TEXTS = st.one_of(st.lists(st.sampled_from([*PIECES, " ", " ", " "]), max_size=25).map("".join), st.text(max_size=40))


@given(st.lists(st.builds(Chunk, TEXTS, st.none() | TEXTS), max_size=3), st.lists(TEXTS, max_size=2))
def test_any_input_gives_true_spans_that_do_not_overlap(chunks, names):
    last = (-1, 0)
    for mention in people(*chunks, guests=names, known=names).mentions:
        assert mention.name
        if mention.end:
            assert chunks[mention.chunk].text[mention.start : mention.end] == mention.surface
            assert (mention.chunk, mention.start) >= last
            last = (mention.chunk, mention.end)


@pytest.mark.parametrize("language", ["en", "pt"])
def test_searching_the_dictionary_in_place_agrees_with_parsing_it(language):
    lines = gzip.decompress((WORD_LISTS / f"counts-{language}.tsv.gz").read_bytes()).decode().splitlines()
    counts = {word: int(count) for word, count in (line.split("\t") for line in lines)}
    words = sorted(counts)
    for word in [*words[::97], words[-1], "zzzzq", ""]:
        assert dictionary(language).count(word) == counts.get(word, 0)


def test_two_speakers_are_not_fused_into_one_full_name():
    said = [("Laura", "Next is a chat between Kevin Martin and Denise Harrow."), ("Kevin", "Hi."), ("Martin", "Hi.")]
    people = find_people(SourceText.of([Chunk(text, name) for name, text in said]))
    assert [speaker[1] for speaker in people.speakers] == ["Laura", "Kevin", "Martin"]
