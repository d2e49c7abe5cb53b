import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mega_brain_dagster.detection.names import format_person, is_placeholder, person_key


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("alex hormozi", "Alex Hormozi"),
        ("Silva, João da", "João da Silva"),
        ("JOÃO DA COSTA E SILVA", "João da Costa e Silva"),
        ("Dr. Ronan McDonald, PhD", "Ronan McDonald"),
        ("Sra.  Inês   Prates", "Inês Prates"),
        ("nora o'brien-mcleod", "Nora O'Brien-McLeod"),
        ("Tilden, Roy, Jr.", "Roy Tilden Jr."),
        ("Roy Tilden, Jr.", "Roy Tilden Jr."),
        ("roy tilden iii", "Roy Tilden III"),
        ("Lotte Van Der Meer", "Lotte van der Meer"),
        ("Van Tilden", "Van Tilden"),
        ("TJ Tilden", "TJ Tilden"),
        ("j.r.tilden", "J.R. Tilden"),
        ('Roberta "Bobbie" Tilden (she/her)', "Roberta Tilden"),
        ("Roy E Tilden", "Roy E Tilden"),
        ("王小明", "王小明"),
        ("", ""),
    ],
)
def test_a_name_is_shown_in_one_form(written, shown):
    assert format_person(written) == shown


PIECES = ["Dr.", "sr", "ana", "SILVA", "da", "E", "e", "J.", "jr", "III", "PhD", "mcleod", "Ünal", "İpek", "o'", "AJ"]
NAME_LIKE = st.lists(st.sampled_from([*PIECES, *' ,.-()"*', " ", " ", " "]), max_size=9).map("".join)


@given(st.one_of(NAME_LIKE, st.text(max_size=20)))
def test_formatting_twice_changes_nothing(name):
    assert format_person(format_person(name)) == format_person(name)


@pytest.mark.parametrize(
    "written", ["JOAO SILVA", "joão silva", "Silva, João", "Dr. João Silva", unicodedata.normalize("NFD", "João Silva")]
)
def test_case_accents_order_and_honorifics_share_a_key(written):
    assert person_key(written) == person_key("João Silva")


def test_other_names_have_other_keys():
    names = [
        "João Silva",
        "João P. Silva",
        "João Silva Filho",
        "Joana Silva",
        "王小明",
        "王小红",
        "कमल",
        "कमला",
        "🙂",
        "?",
    ]
    assert len(set(map(person_key, names))) == len(names)


@pytest.mark.parametrize(
    "label",
    ["Speaker 1", "SPEAKER_00", "Speaker B", "Unknown Speaker", "Operador", "Host", "Break", "Falante 2", "12", ""],
)
def test_placeholders(label):
    assert is_placeholder(label)


@pytest.mark.parametrize("label", ["Ana", "Roy Speaker", "Ana Prates (Host)", "TJ", "王"])
def test_names_are_not_placeholders(label):
    assert not is_placeholder(label)
