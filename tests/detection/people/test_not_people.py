"""Headings, labels and companies are not people, and a declared host is the host. All text is invented."""

import pytest

from mega_brain_dagster.core.records import Chunk
from mega_brain_dagster.detection.people import find_people
from mega_brain_dagster.detection.source_text import SourceText

PORTUGUESE = "Nesta aula você vai ver como é que se faz uma oferta para o seu cliente."
ENGLISH = "In this lesson you will see how to make an offer to the customer."


def found(*chunks, **options):
    return find_people(SourceText.of([Chunk(c) if isinstance(c, str) else c for c in chunks]), **options)


def names(*chunks, **options):
    return {mention.name for mention in found(*chunks, **options).mentions}


@pytest.mark.parametrize("text", [PORTUGUESE, ENGLISH])
@pytest.mark.parametrize(
    "label",
    [
        *("Próxima Ação", "Proxima Acao", "Dica Bônus", "Mindset Empreendedor", "Entregáveis"),
        *("Video", "Timestamps", "Attendees", "Deliverables", "Screenshot", "Grace Period"),
    ],
)
def test_a_label_of_ordinary_words_is_no_person(label, text):
    assert names(Chunk(text, label)) == set()
    assert names(text, f"{label}: {text}", f"{label}\n{text}") == set()


def test_a_heading_that_opens_with_a_given_name_is_no_person():
    assert names(PORTUGUESE, "Vitória Rápida\nMarco Zero\nClara Definição\nClara Tavares") == {"Clara Tavares"}


@pytest.mark.parametrize("label", ["Rosa Campos", "Will Page", "Ivy Sternly", "Zorvan Pelkith", "Zorvan", "Joy"])
def test_a_speaker_with_an_unusual_name_is_a_person(label):
    assert names(Chunk(ENGLISH, label)) == {label}


@pytest.mark.parametrize(
    "sign",
    [
        "Martin Pelkith, Inc.",
        "Martin Pelkith\nQ3 2024 Earnings Call",
        "Martin Pelkith (NYSE: MPK) third quarter results",
        "Our next question comes from Nora Tilden with Martin Pelkith.",
        "We heard Nora Tilden of Martin Pelkith.",
    ],
)
def test_a_company_is_no_person_anywhere_in_its_source(sign):
    said = "Last year Martin Pelkith said that margins would grow."
    assert names(said) == {"Martin Pelkith"}
    assert "Martin Pelkith" not in names(sign, said)


def test_the_title_can_show_that_a_name_is_a_company():
    assert names("Then Martin Pelkith said so.", title="Martin Pelkith Q2 2025 earnings call") == set()


TALK = [
    Chunk(text, speaker)
    for _ in range(4)
    for speaker, text in (("Nora Tilden", "Why did that work?"), ("Ben Pelkith", "We called every customer. " * 30))
]


def parts(chunks, **options):
    return {speaker.label: speaker.part for speaker in found(*chunks, **options).speakers}


@pytest.mark.parametrize("host", ["Ben Pelkith", "ben pelkith", "Ben", "Pelkith, Ben"])
def test_a_declared_host_overrides_what_the_conduct_suggests(host):
    assert parts(TALK) == {"Nora Tilden": "host", "Ben Pelkith": "guest"}
    assert parts(TALK, host=host) == {"Nora Tilden": None, "Ben Pelkith": "host"}


def test_a_declared_host_who_does_not_speak_changes_no_part():
    assert parts(TALK, host="Ada Quill") == parts(TALK)


def test_a_declared_host_gives_a_first_name_its_full_name():
    speakers = found(Chunk("Go on.", "Nora"), Chunk("Yes.", "Speaker 2"), host="Nora Tilden and Speaker 2").speakers
    assert [(speaker.name, speaker.part) for speaker in speakers] == [("Nora Tilden", "host"), (None, "host")]
