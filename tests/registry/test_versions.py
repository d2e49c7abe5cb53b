"""Versions of one text: what they share counts once, and what differs is kept from each."""

import pytest

from tests.registry.test_counting import statuses, talk
from tests.support import build, query

PAY = (
    "Our closer is paid every month, whatever the quarter brings, because nobody sells well while worrying about the "
    "rent, and we would rather keep good people for years. The base salary of a closer is {}."
)
HIRING = "Hire a recruiter early."


def handbook(pay, date=None, *, more=""):
    head = f"---\ndate: {date}\n---\n" if date else ""
    return f"{head}{talk('a', 4)}\n\n{PAY.format(pay)}\n\n{HIRING}\n\n{talk('b', 4)}\n\n{more}"


def ranks(home):
    return dict(query(home, "SELECT path, version_rank FROM sources"))


def quotable(home, words):
    sql = """SELECT path FROM chunks JOIN chunk_text USING (chunk_id, source_id) JOIN sources USING (source_id)
        WHERE quotable AND contains(text, ?) ORDER BY version_rank, path"""
    return [path for (path,) in query(home, sql, [words])]


def mentions(home):
    return dict(query(home, "SELECT canonical, mention_count FROM entities WHERE entity_type = 'role'"))


@pytest.mark.parametrize(
    ("older", "newer", "dates"),
    [
        ("handbook.md", "handbook-v2.md", ()),
        ("handbook v9.md", "handbook v10.md", ()),
        ("2024/pay.md", "2025/pay.md", ()),
        ("manual (antigo).md", "manual.md", ()),
        ("b-final.md", "a.md", ("2024-12-01", "2025-01-15")),
    ],
)
def test_both_figures_are_kept_and_the_newer_counts(home, older, newer, dates):
    build(home, {older: handbook("$48,000", *dates[:1]), newer: handbook("$55,000", *dates[1:])})
    assert ranks(home) == {newer: 1, older: 2}
    assert (quotable(home, "48,000"), quotable(home, "55,000"), quotable(home, HIRING)) == ([older], [newer], [newer])
    assert mentions(home) == {"CLOSER": 2, "RECRUITER": 1}
    assert query(home, "FROM quotes WHERE contains(text, '48,000')") == []
    revised = "SELECT t.text FROM chunks c JOIN chunk_text t ON t.chunk_id = c.revised_by"
    assert query(home, revised) == [(PAY.format("$55,000"),)]


def test_three_versions_are_not_widespread_text_and_a_rewritten_section_parts_none(home):
    files = {f"pay-v{n}.md": handbook(f"${n}0,000", more=talk(n, 3)) for n in (1, 2, 3)}
    build(home, files)
    assert quotable(home, "base salary") == ["pay-v3.md", "pay-v2.md", "pay-v1.md"]
    assert quotable(home, talk("a", 1)) == ["pay-v3.md"]
    assert query(home, "SELECT sum(repeated_chunks) FROM sources") == [(20,)]


def test_no_order_is_made_up_and_another_currency_is_no_copy(home):
    build(home, {"north.md": handbook("$48,000"), "south.md": handbook("€48,000")})
    assert ranks(home) == {"north.md": 1, "south.md": 1}
    assert quotable(home, "48,000") == ["north.md", "south.md"]


def test_short_notes_are_versions_by_their_names(home):
    build(home, {"pay.md": "A closer earns $48,000 a year.", "pay-v2.md": "A closer earns $55,000 a year."})
    build(home, {"pay-old.md": "The office is shut on Fridays."})
    assert ranks(home) == {"pay-v2.md": 1, "pay.md": 2, "pay-old.md": None}
    assert quotable(home, "closer") == ["pay-v2.md", "pay.md"]


def test_a_paragraph_that_two_other_texts_share_keeps_both_figures(home):
    build(home, {f"{n}.md": f"{talk(n)}\n\n{PAY.format(pay)}" for n, pay in enumerate(("$48,000", "$55,000"))})
    assert set(ranks(home).values()) == {None}
    assert (quotable(home, "base salary"), mentions(home)) == (["0.md", "1.md"], {"CLOSER": 2})


def test_an_excerpt_is_a_duplicate_however_it_is_cut(home):
    build(home, {"whole.txt": talk("a"), "part.txt": talk("a", 3).replace("\n\n", " ", 1)})
    assert statuses(home) == {"whole.txt": "indexed", "part.txt": "duplicate"}
    assert set(ranks(home).values()) == {None}


def test_short_revisions_are_ordered_by_dates_as_people_write_them(home):
    pairs = [
        ("gym March 2025.txt", "gym October 2025.txt"),
        ("ferias_jan2025.txt", "ferias_ago2025.txt"),
        ("miles 15-01-2025.txt", "miles 20-06-2025.txt"),
        ("quota 2025 Q1.txt", "quota 2025 Q3.txt"),
        ("rules 2023.txt", "terms 2025.txt"),
    ]
    text = "{} The refund is {} euros."
    build(home, {name: text.format(talk(pair[0], 1), n) for pair in pairs for n, name in enumerate(pair)})
    assert ranks(home) == {name: 2 - n for pair in pairs for n, name in enumerate(pair)}


@pytest.mark.parametrize(("old", "new"), [("-5% a year", "+5% a year"), ("paid if sales > 50", "paid if sales < 50")])
def test_another_sign_is_another_figure(home, old, new):
    build(home, {"pay.md": handbook(old), "pay-v2.md": handbook(new)})
    assert (quotable(home, old), quotable(home, new)) == (["pay.md"], ["pay-v2.md"])
