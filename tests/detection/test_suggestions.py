import pytest

from mega_brain_dagster.detection.theme_suggestions import ChunkText, describe_theme, suggest_themes
from mega_brain_dagster.detection.vocabulary import load_vocabulary

BEES = [
    "I learned about swarm control from the apiary.",
    "With swarm control, the apiary stays calm.",
    "Most of swarm control is a swarm box on the apiary.",
    "Trust in swarm control, and in a swarm box.",
]
NO_SUBJECTS = [
    "We heard about Rita Moss, and about the sales process.",
    "Ask about team members, and about account executives.",
    "Care about money, and about the green door.",
]
SAILING = ["Falamos sobre vela de competição.", "Vivo de vela de competição.", "Há arte na vela de competição, não é?"]


def sources(name, count, texts):
    return [
        ChunkText(f"{name}{source}", f"{name}{source}:{place}", f"{text} ({source})")
        for source in range(count)
        for place, text in enumerate(texts, 1)
    ]


def corpus():
    others = [f"{text} {round_}" for round_ in range(3) for text in NO_SUBJECTS]
    return sources("bees", 3, BEES) + sources("talk", 5, others) + sources("vela", 2, SAILING)


def suggest(home, chunks, limit=20):
    return suggest_themes(chunks, load_vocabulary(home), limit=limit)


def test_subjects_are_suggested_in_both_languages_and_names_roles_things_and_known_themes_are_not(home):
    assert [theme.name for theme in suggest(home, corpus())] == ["Swarm control", "Vela de competição"]


def test_a_suggestion_has_its_terms_counts_and_verbatim_samples_from_several_sources(home):
    (theme,) = suggest(home, corpus(), limit=1)
    assert theme.terms[:2] == ("swarm control", "swarm box")
    assert "apiary" in theme.weak_terms
    assert "swarm box" not in theme.weak_terms
    assert (theme.sources, theme.chunks) == (3, 12)
    texts = {chunk.citation: chunk.text for chunk in corpus()}
    assert all("swarm control" in text and text in texts[citation] for citation, text in theme.samples)
    assert len({citation.partition(":")[0] for citation, _ in theme.samples}) == 3


def test_a_guest_is_sampled_before_a_host(home):
    chunks = [chunk._replace(by_host=not chunk.citation.endswith(":2")) for chunk in corpus()]
    assert {citation[-2:] for citation, _ in suggest(home, chunks)[0].samples} == {":2"}


def test_suggestions_depend_neither_on_the_order_of_sources_nor_on_copies(home):
    backwards = sorted(corpus(), key=lambda chunk: chunk.source_id, reverse=True)
    copies = [chunk._replace(source_id=f"z{chunk.source_id}") for chunk in corpus()]
    assert suggest(home, copies + backwards) == suggest(home, corpus())


def test_a_suggested_name_is_described_as_that_suggestion(home):
    for theme in suggest(home, corpus()):
        assert describe_theme(theme.name, [], corpus(), load_vocabulary(home)) == theme
    assert describe_theme("Knitting", ["wool"], corpus(), load_vocabulary(home)) is None


@pytest.mark.parametrize("texts", [[], [""], ["!"], ["one lonely sentence"], ["李 😀", "é"]])
def test_too_little_text_suggests_nothing(home, texts):
    assert suggest(home, [ChunkText("a", f"a:{place}", text) for place, text in enumerate(texts)]) == []
