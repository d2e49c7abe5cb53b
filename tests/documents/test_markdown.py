import pytest
import yaml
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from mega_brain_dagster.documents.front_matter import scalar
from mega_brain_dagster.documents.markdown import (
    code,
    escape,
    link,
    name_source,
    one_line,
    read_quotes,
    unescape,
    write_quote,
)
from mega_brain_dagster.registry.quotes import Quote

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
PIECES = [*"\\`*_[]()<>#|~!&;-+=.:%${}^1aé \n\"'", "&lt;", "<script>", "---", "[[x]]", "{{ x }}", "— ", "**", "1. "]
texts = st.lists(st.sampled_from(PIECES), min_size=1, max_size=12).map("".join).filter(str.strip)


def shown(markdown):
    """The kinds of block, and the text of the last one, which must hold no markup."""
    tokens = PARSER.parse(markdown)
    inline = [token for token in tokens if token.type == "inline"][-1]
    assert {child.type for child in inline.children} == {"text"}
    return [token.type for token in tokens], "".join(child.content for child in inline.children)


@pytest.mark.parametrize("frame", ["{}", "# {}", "- {}", "> {}", "| a |\n|---|\n| {} |"])
@given(text=texts)
def test_text_stays_text(frame, text):
    assert shown(frame.format(escape(text))) == (shown(frame.format("x"))[0], one_line(text))


@given(texts)
def test_escaping_can_be_undone(text):
    assert unescape(escape(text)) == one_line(text)


@pytest.mark.parametrize("syntax", ["[[x]]", "%%", "==", "{{", "{%", " #tag", " ^id", "<script", "$x$", "$$"])
def test_what_obsidian_and_site_builders_read_is_broken_up(syntax):
    assert syntax not in escape(f"a {syntax} b")


def test_plain_prose_is_left_readable():
    prose = "R&D pays $5 to $8, or 10% (net) - ask in C# or snake_case > all."
    assert escape(prose) == prose


@given(texts)
def test_a_code_span_holds_any_text(text):
    (child,) = PARSER.parseInline(code(text))[0].children
    assert (child.type, child.content) == ("code_inline", one_line(text))


def test_only_web_addresses_become_links():
    assert link("a", "javascript:alert(1)") == "a"
    assert link("a]", "https://example.org/a (b)") == "[a\\]](https://example.org/a%20%28b%29)"


@given(texts | st.text(min_size=1))
@example("no")
@example("=SUM(A1)")
def test_a_front_matter_value_stays_one_string(text):
    written = scalar(text)
    assert yaml.safe_load(f"key: {written}") == {"key": one_line(text)}
    assert not any(part in written for part in ("\n", "---", "<"))


@given(text=texts, context=texts, speaker=texts, title=texts)
def test_a_quote_is_one_block_that_reads_back(text, context, speaker, title):
    quote = Quote(text, speaker, "a.txt", title, 3, None, None, None, "s`1:2", "s`1", context)
    block = write_quote(quote, quote.place)
    assert [token.type for token in PARSER.parse(block) if not token.level] == ["blockquote_open", "blockquote_close"]
    assert [(found.text, found.citation) for found in read_quotes(block)] == [(one_line(text), "s`1:2")]


def test_a_timed_quote_links_its_time():
    quote = Quote("Words.", "Ana", "a.vtt", "a", 3, None, 754.9, "https://example.org/?t=754s", "s:2", "s")
    assert write_quote(quote, quote.place).endswith("— Ana, a.vtt, [12:34](https://example.org/?t=754s) · `s:2`")


@given(title=texts, path=texts)
def test_a_sources_title_stays_text(title, path):
    assert one_line(path) in shown(name_source(title, path, "javascript:alert(1)"))[1]
