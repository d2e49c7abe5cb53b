import pytest

from mega_brain_dagster.sources.word_account import count_words


@pytest.mark.parametrize(
    ("markdown", "text"),
    [
        ("**Bold**, *it*, _em_ and ~~gone~~ `a_b*`", "Bold, it, em and gone a_b*"),
        ("From ~$5/~$6 to ~7~ in `~/brain`", "From ~$5/~$6 to ~7~ in ~/brain"),
        ("snake_case, 2 * 3, 2*3 and d**n", "snake_case, 2 * 3, 2*3 and d**n"),
        ('See [the *sales*\npage](/closer_(x) "t") and [that][ref].\n\n[ref]: /bdr', "See the sales page and that."),
        ("A ![closer](c.png) [![x](y.png)](z) view[^1]", "A view"),
        ("Guide (https://example.com/closer) at <https://example.com> now", "Guide at now"),
        ("Open https://example.com/a_b_ now", "Open https://example.com/a_b_ now"),
        ("[[Closer]] and [[People/Ana|Ana]]", "Closer and Ana"),
        ("\\*five\\* Q&amp;A R&D&notes", "*five* Q&A R&D&notes"),
        ("<b>Hi</b> <name>, 1 < 2 <!-- closer --> {{ x }} {: .red}", "Hi <name>, 1 < 2 {{ x }}"),
        ("A quote holds <script> unclosed", "A quote holds <script> unclosed"),
        ("> Quoted\n> words", "Quoted words"),
        ("- [x] done\n  - [ ] open", "done\nopen"),
        ("**Owner:** the closer\n**Due:** May", "Owner: the closer\nDue: May"),
        ("| Role | Pay |\n|---|:-:|\n| **BDR** | 5 \\| 6 |", "Role | Pay\nBDR | 5 | 6"),
        ("<table>\n<tr>\n<td>BDR\n</td>\n\n<td>**5**</td></tr><tr><td>AE</table>", "BDR | 5\nAE"),
    ],
)
def test_markup_is_not_prose(texts, markdown, text):
    assert texts(markdown, ".md") == [text]


@pytest.mark.parametrize(
    "block",
    [
        "```python\ncloser = 1\n\n# more\n```",
        "~~~\ncloser\n~~~",
        "    closer = hire()",
        "<!--\ncloser\n\ncloser\n-->",
        "<script>\nvar closer\n</script>",
        "- TOC\n{:toc}",
        "[//]: # (closer)",
        "* * *",
    ],
)
def test_code_and_comments_are_not_prose(read, block):
    chunks = read(f"Before.\n\n{block}\n\nAfter.", ".md").chunks
    assert [(chunk.text, chunk.line) for chunk in chunks] == [("Before.", 1), ("After.", block.count("\n") + 5)]


def test_words_around_a_comment_are_kept(texts):
    assert texts("<!-- a\nb --> Hire a closer.\n\n<!-- never closed\n\nMore.", ".md")[::2] == [
        "Hire a closer.",
        "More.",
    ]


def test_an_unclosed_code_block_is_reported(read):
    assert "line 3" in read("Before.\n\n```\ncode", ".md").warnings[0]


def test_headings_are_context(read):
    source = read("Sales\n=====\n\n## The **closer** ##\nOne.\n### Pay\nTwo.\n## C#\nThree.", ".md")
    assert source.title == "Sales"
    assert [(chunk.heading, chunk.text) for chunk in source.chunks] == [
        ("Sales > The closer", "One."),
        ("Sales > The closer > Pay", "Two."),
        ("Sales > C#", "Three."),
    ]


@pytest.mark.parametrize("language", ["", "text", "markdown", "roteiro"])
def test_prose_in_a_code_fence_is_read(read, language):
    script = "**Abra** a conversa com uma pergunta.\n\n│ Depois, ouça o que o cliente\n│ tem a dizer."
    chunks = read(f"# Aula\n\n```{language}\n{script}\n```\n\nFim.", ".md").chunks
    assert [(chunk.text, chunk.line, chunk.heading) for chunk in chunks] == [
        ("Abra a conversa com uma pergunta.", 4, "Aula"),
        ("Depois, ouça o que o cliente tem a dizer.", 6, "Aula"),
        ("Fim.", 10, "Aula"),
    ]


@pytest.mark.parametrize(
    "block",
    [
        "```python\n# Find the closer who is free for this call.\nfind(closer)\n```",
        "```\nfor closer in team:\n    if closer.is_free():\n        return closer\n```",
        "```\nSELECT name\nFROM closers\nWHERE team IS NOT NULL AND a IN b\n```",
        "```\ntitle: the name of a closer\nowner: who is in charge of it\n```",
    ],
)
def test_code_that_is_left_out_is_counted(read, block):
    source = read(f"Before.\n\n{block}", ".md")
    words = count_words(block)
    assert [chunk.text for chunk in source.chunks] == ["Before."]
    assert (dict(source.facts)["left_out"].split(", ")[0], source.warnings) == (f"code {words}", ())


def test_a_large_share_left_out_is_a_warning(read):
    assert "60 words of 61" in read("Before.\n\n```\n" + "x = y(z)\n" * 20 + "```", ".md").warnings[0]


@pytest.mark.parametrize(
    ("markdown", "text"),
    [
        ("It&amp;#39;s &amp;quot;done&amp;quot;", 'It\'s "done"'),
        ("**Owner: **the closer", "Owner: the closer"),
        ("He said bull**** twice", "He said bull**** twice"),
        ("| Role |\n|---|\n| BDR | earns five |", "Role\nBDR | earns five"),
        ("[Closer]: Agreed.", "[Closer]: Agreed."),
        ("We sell.\0\nThey buy.", "We sell. They buy."),
        ("We sell.\n---", "We sell."),
        ("<div>\n- one\n- two\n</div>", "one\ntwo"),
        ("Steps\n2. call\n3. close", "Steps\ncall\nclose"),
    ],
)
def test_what_people_write_is_read_where_the_standard_would_lose_it(texts, markdown, text):
    assert texts(markdown, ".md") == [text]


@pytest.mark.parametrize(("frame", "suffix"), [("{}", ".md"), ("```\n{}\n```", ".md"), ("{}", ".txt")])
@pytest.mark.parametrize(
    "outline",
    [
        "Sales\n├── the first call\n│   └── ask for a goal\n└── price of the plan",
        "Sales\n    the first call\n        ask for a goal\n    price of the plan",
    ],
)
def test_a_mind_map_keeps_its_lines(texts, frame, suffix, outline):
    assert texts(frame.format(outline), suffix) == ["Sales\nthe first call\nask for a goal\nprice of the plan"]


def test_every_chunk_has_its_line(read):
    text = "One.\n\n> Two.\n\n\n<p>Three.</p>\n\nFour.\n| Five | 5 |\n|---|---|\n| Six | 6 |\n\n    Seven.\n"
    lines = [(chunk.text[:4], chunk.line) for chunk in read(text, ".md").chunks]
    assert lines == [("One.", 1), ("Two.", 3), ("Thre", 6), ("Four", 8), ("Five", 9), ("Seve", 13)]


def test_html_copied_from_a_rendered_page_keeps_this_files_lines(read):
    [chunk] = read('\n<table><tr data-sourcepos="99:1-99:9"><td>Pay</td></tr></table>', ".md").chunks
    assert (chunk.text, chunk.line) == ("Pay", 2)
