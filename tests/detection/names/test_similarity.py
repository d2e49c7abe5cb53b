import random
from itertools import combinations

import pytest

from mega_brain_dagster.detection.name_similarity import name_similarity, similar_names


def band(a, b):
    score = name_similarity(a, b)
    assert score == name_similarity(b, a)
    return "merge" if score >= 0.95 else "review" if score >= 0.85 else "apart"


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("João Silva", "JOAO SILVA"),
        ("Nora Quillfeather", "Nora T. Quillfeather"),
        ("Nora Quillfeather", "Nora Jane Quillfeather"),
        ("Nora Quillfeather", "Nora Quilfeather"),
        ("Jürgen Möllenbrink", "Jürgen Moellenbrink"),
        ("Xiao-Lan Qiu", "Xiaolan Qiu"),
        ("Lotte van Wijngaard", "Lotte Wijngaard"),
        ("Roy Tilden Jr.", "Roy Tilden Junior"),
    ],
)
def test_merged_unasked(a, b):
    assert band(a, b) == "merge"


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("João Silva", "João P. Silva"),
        ("João Silva", "João da Silva"),
        ("Inês Taborda", "Inês Ferreira Taborda"),
        ("Robert Tilden", "Bob Tilden"),
        ("Francisco Taborda", "Chico Taborda"),
        ("Luiz Taborda", "Luis Taborda"),
        ("N. Quillfeather", "Nora Quillfeather"),
        ("Nora Q.", "Nora Quillfeather"),
        ("Nroa Quillfeather", "Nora Quillfeather"),
        ("Quillfeather Nora", "Nora Quillfeather"),
        ("Roy Tilden", "Roy Tilden Jr."),
        ("Hormozi", "Alex Hormozi"),
        ("Otávio Taborda", "José Otávio Taborda"),
    ],
)
def test_sent_to_review(a, b):
    assert band(a, b) == "review"


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Gabriel Oliveira", "Gabriela Oliveira"),
        ("Paulo Quillfeather", "Paula Quillfeather"),
        ("Nora", "Nora Quillfeather"),
        ("Xandrelle", "Xandrelle Quillfeather"),
        ("Silva", "João Silva"),
        ("Ana", "Ana Neto"),
        ("Roy Tilden Jr.", "Roy Tilden Sr."),
        ("Roy A. Tilden", "Roy B. Tilden"),
        ("Roy Tilden", "Nora Tilden"),
        ("R. Tilden", "Roy T."),
        ("", "Roy Tilden"),
    ],
)
def test_kept_apart(a, b):
    assert band(a, b) == "apart"


def crowd(seed, size):
    """Names from so few tokens that every rule is met many times."""
    givens = "Ana Anna Anabel Robert Rob Bob Roberta Rboert R. A. Luiz Luis Beth Elizabeth Xiao-Lan Xiaolan"
    surnames = "Tilden Tildne Tilder T. Silva Silvas Quillfeather Quilfeather Quillfe Möller Moeller Robert"
    givens, surnames = givens.split(), surnames.split()
    pick = random.Random(seed).choice
    forms = [
        lambda: [pick(givens + surnames)],
        lambda: [pick(givens), pick(surnames)],
        lambda: [pick(surnames), pick(givens)],
        lambda: [pick(givens), pick([*givens, *surnames, "da"]), pick(surnames)],
        lambda: [pick(givens), pick(givens), pick(surnames), pick(surnames)],
    ]
    return [" ".join(pick(forms)() + pick([[], [], [], [], ["Jr."], ["Neto"]])) for _ in range(size)]


@pytest.mark.parametrize("seed", range(3))
def test_blocking_finds_what_comparing_all_pairs_finds(seed):
    names = crowd(seed, 350)
    scores = [(i, j, name_similarity(names[i], names[j])) for i, j in combinations(range(len(names)), 2)]
    for threshold in (0.5, 0.85, 0.95):
        expected = [pair for pair in scores if pair[2] >= threshold]
        assert expected
        assert list(similar_names(names, threshold)) == expected


def test_pairs_do_not_depend_on_order():
    def pairs(names):
        return {(frozenset((names[i], names[j])), score) for i, j, score in similar_names(names, 0.85)}

    names = crowd(7, 300)
    assert pairs(names) == pairs(names[::-1]) != set()


def test_a_sentence_given_as_a_name_matches_only_itself():
    sentence = " ".join(["Roy Tilden"] * 200)
    assert list(similar_names([sentence, f"{sentence} Tilden", sentence.upper()], 0.5)) == [(0, 2, 1.0)]
