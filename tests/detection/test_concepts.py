import pytest
from hypothesis import given
from hypothesis import strategies as st

from mega_brain_dagster.core.records import Chunk
from mega_brain_dagster.detection.concept_names import concept_key, format_concept
from mega_brain_dagster.detection.concepts import find_concepts
from mega_brain_dagster.detection.source_text import SourceText
from mega_brain_dagster.detection.vocabulary import load_vocabulary


def find(home, *chunks):
    source = SourceText.of([Chunk(chunk) if isinstance(chunk, str) else chunk for chunk in chunks])
    return find_concepts(source, load_vocabulary(home).taxonomy)


@pytest.mark.parametrize(
    ("text", "name", "kind", "detail"),
    [
        ("I call it the farm system.", "Farm System", "coined", None),
        ("I call it the farm system because it grows people.", "Farm System", "coined", None),
        ("It is what we call “slow lanes” around here.", "Slow Lanes", "coined", None),
        ("We call this the Wall of Maybes and fill it weekly.", "Wall of Maybes", "coined", None),
        ("É o que chamamos de escada de confiança.", "Escada de Confiança", "coined", None),
        ("We follow the Lantern framework here.", "Lantern Framework", "named", None),
        ("Try Jane Roe's Lantern framework.", "Lantern Framework", "named", "Jane Roe"),
        ("That is Roe’s law at work.", "Roe's Law", "named", None),
        ("Jane Roe calls it quiet selling.", "Quiet Selling", "named", "Jane Roe"),
        ("Keep to the 70/30 rule.", "70/30 Rule", "named", None),
        ("Usamos o método Ponte nas aulas.", "Método Ponte", "named", None),
        ("We lack product market fit.", "Product-Market Fit", "known", None),
        ("Fizemos uma matriz SWOT ontem.", "SWOT", "known", None),
        ("Set three OKRs.", "OKR", "known", None),
    ],
)
def test_a_concept_is_found(home, text, name, kind, detail):
    assert [(m.name, m.detection_type, m.detail, m.weight) for m in find(home, text)] == [(name, kind, detail, 1.0)]


@pytest.mark.parametrize(
    "text",
    [
        "Then we call it a day.",
        "We call them every morning.",
        "I call it Bob.",
        "Should we call it a minor release?",
        "Our framework is simple. Another method is slower.",
        "Under California law you may leave.",
        "She went to the Northgate Law School.",
        "It runs on the Lantern framework for Python.",
        "We trained the Sorting Model once.",
        "She sang a bant.",
    ],
)
def test_ordinary_speech_has_no_concept(home, text):
    assert find(home, text) == []


@pytest.mark.parametrize(
    ("text", "name", "uses"),
    [
        ("Builder mode is tiring. I was in builder mode for a year.", "Builder Mode", 2),
        ("She stayed in founder mode. Nobody taught her founder mode.", "Founder Mode", 2),
        ("We drew our referral loops. Each referral loop pays for the next.", "Referral Loops", 2),
        ("Mind the busy hero trap. Falling into the busy hero trap is easy.", "Busy Hero Trap", 2),
        ("Falta mentalidade de dono. A mentalidade de dono se ensina.", "Mentalidade de Dono", 2),
        ("Entrei no modo bombeiro. O modo bombeiro cansa.", "Modo Bombeiro", 2),
        ("I like this idea of slow lanes in sales. Slow lanes help. Open a slow lane.", "Slow Lanes", 3),
    ],
)
def test_a_phrase_in_lower_case_is_a_concept_once_it_is_used_again(home, text, name, uses):
    assert [m.name for m in find(home, text)] == [name] * uses
    assert find(home, text.partition(". ")[0]) == []


@pytest.mark.parametrize(
    "sentence",
    [
        "Turn on dark mode.",
        "It had a remarkable effect.",
        "That is a good mindset.",
        "The polling loop of the server hangs.",
        "She has the Boston mentality.",
        "Houve um efeito cambial e efeitos contábeis.",
    ],
)
def test_a_literal_phrase_is_no_concept_however_often_it_is_said(home, sentence):
    assert find(home, *[sentence] * 3) == []


def test_uses_before_and_after_take_the_name_and_the_speaker_is_credited_once(home):
    mentions = find(
        home,
        Chunk("Do farm-systems work?", speaker="Host"),
        Chunk("What I call the farm system works well.", speaker="Ana"),
        Chunk("So, a FARM system.", speaker="Host"),
    )
    assert [(m.chunk, m.name, m.surface, m.detection_type, m.detail) for m in mentions] == [
        (0, "Farm System", "farm-systems", "reused", None),
        (1, "Farm System", "farm system", "coined", "Ana"),
        (2, "Farm System", "FARM system", "reused", None),
    ]


def test_a_listed_concept_is_found_by_its_aliases(home):
    home.config.mkdir(parents=True)
    (home.config / "DOMAINS-TAXONOMY.yaml").write_text("concepts:\n  farm system: {aliases: [celeiro]}")
    assert [m.name for m in find(home, "Nossos celeiros, our farm system")] == ["Farm System"] * 2


PIECES = ["I call it", "the", "Farm", "system", "Roe's", "law", "método", '"', ".", "\n", "OKR", "é", "李", "of", "9x"]
PIECES += ["hero trap", "modo", "so-called"]


@given(st.lists(st.lists(st.sampled_from(PIECES), min_size=1, max_size=12).map(" ".join), max_size=4))
def test_mentions_are_exact_spans_that_never_overlap(home, texts):
    reached = (0, 0)
    for mention in find(home, *texts):
        assert texts[mention.chunk][mention.start : mention.end] == mention.surface != ""
        assert mention.name == format_concept(mention.name)
        assert (mention.chunk, mention.start) >= reached
        reached = (mention.chunk, mention.end)


@pytest.mark.parametrize(
    ("name", "formatted"),
    [
        ("farm  system", "Farm System"),
        ("the MEDDIC way of selling", "The MEDDIC Way of Selling"),
        ("roe's law", "Roe's Law"),
        ("product-led DevOps", "Product-Led DevOps"),
        ("área de escape", "Área de Escape"),
    ],
)
def test_format_concept(name, formatted):
    assert format_concept(name) == formatted


@given(st.text())
def test_format_concept_is_idempotent(name):
    assert format_concept(format_concept(name)) == format_concept(name)


@pytest.mark.parametrize(
    "variants",
    [
        ["Farm System", "the farm-systems", "FARMSYSTEM", "farm system's"],
        ["Roe's Law", "Roes law", "Roe law", "Roe’s laws"],
        ["Exit Strategy", "exit strategies"],
        ["Quiet Process", "quiet processes"],
        ["Value Base", "value bases", "valuebase"],
        ["Lição Semanal", "as lições semanais", "licao semanal"],
    ],
)
def test_variants_share_a_key(variants):
    assert len({concept_key(variant) for variant in variants}) == 1


def test_different_concepts_keep_different_keys():
    names = ["Farm System", "Firm System", "Farm", "A/B Test", "B Test", "70/30 Rule", "60/40 Rule", "!", "?"]
    assert len({concept_key(name) for name in names}) == len(names)
