"""`verify` passes true drafts however they are formatted, and finds each seeded fault."""

import random

import pytest

import mega_brain_dagster as brain
from mega_brain_dagster.answers.verification import verify_draft
from mega_brain_dagster.core.errors import UsageError
from mega_brain_dagster.core.home import HOME_VARIABLE, Home
from mega_brain_dagster.core.text import text_hash
from mega_brain_dagster.curation.explanations import show_citation
from mega_brain_dagster.registry.journal import append_entry
from tests.support import build, cli

# Invented. Each turn has a speaker, a sentence to quote, and a figure in that sentence.
TURNS = [
    ("Ana Prado", "We pay our closers a commission of 12% on every deal that they sign", "12"),
    ("Rui Matos", "You should not hire a manager before the team has 8 sellers at work", "8"),
    ("Mei Tanaka", "Our onboarding takes 45 days, and it's the best money that we spend", "45"),
    ("Omar Haddad", 'My rule is "no discounts" until a customer has paid for 18 months', "18"),
    ("João da Silva", "A nossa equipe fecha 30 contratos por mês sem nenhum desconto", "30"),
]
TALK = "---\nid: TALK\ntitle: Selling 101\ndate: 2024-03-05\nurl: https://youtu.be/abcdefghijk\n---\n\n" + "".join(
    f"{speaker} (00:{20 + number}:07):\nHere is how it went. {said}. That took us a long while to learn.\n\n"
    for number, (speaker, said, _) in enumerate(TURNS * 2)
).replace("Here is how it went.", "Let me tell you.", len(TURNS))
STORY = """---
id: Story 7
---

Ana Prado: What did you change first, when the sales stalled for three months?

Rui Matos: We never thought that the price was the problem. So we called forty customers [laughs] in two weeks.

Ana Prado: Right.

Rui Matos: And every one of them asked for a yearly plan, as Mei Tanaka had told us.

Ana Prado: What did the yearly plan do for you, once you had put it on the site for all to see?

Rui Matos: It doubled our cash.
"""
FORMS = [
    "{who} says “{said}” [{cite}]. {claim}",
    '{claim} As {who} puts it, "{said}." [{cite}]',
    "“{said},” said {who} ({cite}). {claim}",
    "- **{who}** (2024): {claim} *“{said}”* [{cite}]",
    "{claim} According to {who}:\n\n> {said}.\n> [{cite}]",
    "> “{said}.”\n> — {who}, March 5, 2024 [{cite}]\n> {claim}",
    "{claim} In short:\n\n> {said}.\n\n— {who}, Selling 101, {time} · `{cite}`",
    "| Who | Quote | Note |\n|---|---|---|\n| {who} | “{said}” [{cite}] | {claim} |",
    "| Point | {who} |\n|---|---|\n| {claim} | “{said}” [{cite}] |",
    "## {who}\n\n1. {claim} «{said}» [`{cite}`]",
    "{who} is blunt. {claim} The advice is “{said}”.[^1]\n\n[^1]: {cite}",
    "Unlike Lena Fischer, {who} argues that\n“{said}”\n[{cite}](https://www.youtube.com/watch?v=abcdefghijk). {claim}",
    "{claim} “{said}” ({who}, {time}, [{cite}])",
]
FAULTS = {
    "unknown source": ("citation", lambda d, rng: {"cite": f"s{rng.getrandbits(32):08x}:3"}),
    "unknown chunk": ("citation", lambda d, rng: {"cite": f"TALK:{rng.randint(20, 99)}"}),
    "next chunk": ("citation", lambda d, rng: {"cite": f"TALK:{int(d['cite'][5:]) + 1}"}),
    "word changed": ("quote", lambda d, rng: {"said": spliced(d["said"], rng, "mostly", 1)}),
    "word dropped": ("quote", lambda d, rng: {"said": spliced(d["said"], rng, "", 1)}),
    "negation added": ("quote", lambda d, rng: {"said": spliced(d["said"], rng, rng.choice(["not", "[not]"]), 0)}),
    "quoted figure": ("quote", lambda d, rng: {"said": d["said"].replace(d["figure"], str(rng.randint(50, 99)))}),
    "other speaker": ("speaker", lambda d, rng: {"who": rng.choice([t[0] for t in TURNS if t[0] != d["who"]])}),
    "stranger": ("speaker", lambda d, rng: {"who": rng.choice(["Peter Drucker", "Ana Ferreira", "Maria Okafor"])}),
    "own figure": ("figure", lambda d, rng: {"claim": f"The number is {rng.choice([3, 5, 7, 21, 101, 2500])}%."}),
}


def spliced(said, rng, word, dropped):
    parts = said.split()
    at = rng.randrange(2, len(parts) - 2)
    return " ".join(filter(None, [*parts[:at], word, *parts[at + dropped :]]))


def true_facts(rng):
    who, said, figure = TURNS[number := rng.randrange(len(TURNS))]
    claim = rng.choice([f"The number is {figure}.", "That is the “golden rule” here.", ""])
    place = {"cite": f"TALK:{number + 1}", "time": f"{20 + number}:07"}
    return {"who": who, "said": said, "figure": figure, "claim": claim, **place}


def joined(drafts):
    """One text of many drafts, which is much faster to check, and the lines of each."""
    parts = [f"# Draft\n\n{draft.replace('[^1]', f'[^{number}]')}\n\n" for number, draft in enumerate(drafts)]
    return "".join(parts), [number for number, part in enumerate(parts) for _ in range(part.count("\n"))]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("verify"))
    secret = "---\nid: PAY\n---\n\nThe founder takes a salary of 90 thousand a year.\n"
    build(home, {"talk.md": TALK, "story.md": STORY, "private/pay.md": secret})
    return home


def test_100_true_drafts_pass_and_so_do_their_filled_forms(built):
    rng = random.Random(1)
    text, _ = joined(FORMS[number % len(FORMS)].format(**true_facts(rng)) for number in range(100))
    result = verify_draft(built, text)
    assert (result.findings, result.quote_count >= 100) == ([], True)
    again = verify_draft(built, result.filled)
    assert again.findings == []
    assert again.filled == result.filled


def test_each_of_300_seeded_faults_is_found_as_what_it_is(built):
    rng, drafts, kinds = random.Random(2), [], []
    for number in range(300):
        kind, fault = list(FAULTS.values())[number % len(FAULTS)]
        facts = true_facts(rng)
        drafts.append(FORMS[number % len(FORMS)].format(**facts | fault(facts, rng)))
        kinds.append(kind)
    text, draft_at = joined(drafts)
    found = {(draft_at[finding.line - 1], finding.kind) for finding in verify_draft(built, text).findings}
    assert [draft for number, draft in enumerate(drafts) if (number, kinds[number]) not in found] == []


@pytest.mark.parametrize(
    "draft",
    [
        "“So we called forty customers in two weeks. And every one of them asked” [Story 7:2]",
        "“we called forty customers … every one of them asked for [an annual] plan” [Story 7:2, Story 7:4]",
        "Rui told Ana Prado: “[I]t doubled our **cash**” [Story 7:6]",
        "They did not think “that the price was the problem” [Story 7:2].",
        "Matos called 40 customers [Story 7:2-4]. He says 'It doubled our cash' [Story 7:6].",
        "Mei Tanaka was right: “every one of them asked for a yearly plan” — Rui Matos [Story 7:4]",
        "Ana Prado asks about it, and Rui Matos says “It doubled our cash” [Story 7:6].",
        "Ana Prado (Selling #101, 5 March 2024) pays 12 percent [TALK:1].",
        "Sim: “A nossa equipe fecha 30 contratos” [TALK:5]",
        "You asked “How should we price the product for our first customers?” I would try 3 plans.",
    ],
)
def test_a_faithful_draft_passes(built, draft):
    assert verify_draft(built, draft).findings == []


@pytest.mark.parametrize(
    ("draft", "kind", "right"),
    [
        ("“we called fifty customers” [Story 7:2]", "quote", "So we called forty customers [laughs] in two weeks."),
        (
            "“thought that the price was the problem” [Story 7:2]",
            "quote",
            "We never thought that the price was the problem.",
        ),
        (
            "“our cash … It doubled” [Story 7:6]",
            "quote",
            "It doubled our cash.",
        ),
        ("“for all to see? It doubled our cash” [Story 7:6]", "quote", "It doubled our cash."),
        ("“It doubled our cash” [Story 7:4]", "citation", "Story 7:6"),
        ("Mei Tanaka says “every one of them asked for a yearly plan” [Story 7:4]", "speaker", "Rui Matos"),
        ("Prado advises a yearly plan [Story 7:4].", "speaker", "Rui Matos"),
        ("It took six weeks [Story 7:2].", "figure", "So we called forty customers [laughs] in two weeks."),
        ("“We pay our closers” (Ana Prado, 21:07) [TALK:1]", "place", "20:07"),
        ("Rui Matos says “we fired the whole team”.", "citation", None),
        ("Bill Gates says “We pay our closers” [TALK:1]", "speaker", "Ana Prado"),
        ("**Rui Matos**\n\n> We pay our closers\n\n[TALK:1]", "speaker", "Ana Prado"),
        ("“You should … 8 sellers” [TALK:2]", "quote", f"{TURNS[1][1]}."),
        ("She pays $12 on a deal [TALK:1].", "figure", f"{TURNS[0][1]}."),
        ("“We pay our closers” (NOPE:1)", "citation", None),
        ("“The founder takes a salary” [PAY:1]", "citation", None),
    ],
)
def test_a_fault_comes_with_what_is_right(built, draft, kind, right):
    assert [(finding.kind, finding.right) for finding in verify_draft(built, draft).findings] == [(kind, right)]


def test_the_command_and_the_function_fill_in_and_report(built, monkeypatch, tmp_path):
    monkeypatch.setenv(HOME_VARIABLE, str(built.root))
    link = "[Selling 101, 20:07](https://www.youtube.com/watch?v=abcdefghijk&t=1207s)"
    draft = "Pay well: “We pay our closers” [TALK:1]."
    assert cli("verify", "-", "--fill", stdin=draft).stdout == f"{draft[:-1]} (Ana Prado, 2024-03-05, {link}).\n"
    (tmp_path / "memo.md").write_text("Fine.\r\n\r\n“We pay our openers” [TALK:1]", "utf-16")
    assert "Line 3: The quote" in cli("verify", tmp_path / "memo.md", expect=1).stdout
    assert brain.verify("“The founder takes a salary” [PAY:1]", private=True)["status"] == "success"
    ranges = "".join(f"[TALK:{first}-{first + 19}]\n\n" for first in range(1, 1020, 20))
    for text in ("", "a\n\n" * 70_000, "a" * 20_001, "[TALK:1]\n\n" * 1001, ranges):
        with pytest.raises(UsageError):
            brain.verify(text)


def test_excluded_words_are_neither_confirmed_nor_given(home):
    build(home, {"story.md": STORY})
    append_entry(home, "exclude", {"text_hash": text_hash(STORY.split("Rui Matos: ")[1].partition("\n")[0])})
    result = verify_draft(home, "“we called forty customers” [Story 7:2] and “we called forty” [Story 7:4]")
    assert [finding.kind for finding in result.findings] == ["quote", "quote"]
    assert "two weeks" not in str(result.findings)


def test_excluded_words_in_a_heading_are_neither_confirmed_nor_shown(home):
    said = "We close the Lisbon office before the summer"
    build(home, {"plan.md": f"---\nid: PLAN\n---\n# Plans\n\n## {said}\n\nThe desks go to the school.\n\n{said}.\n"})
    draft = f"“{said}” [PLAN:1]"
    assert said in show_citation(home, "PLAN:1").quote.context
    append_entry(home, "exclude", {"text_hash": text_hash(said)})
    assert "Lisbon" not in str(show_citation(home, "PLAN:1"))
    assert [finding.kind for finding in verify_draft(home, draft).findings] == ["quote"]
