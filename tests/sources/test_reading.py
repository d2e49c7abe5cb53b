import subprocess
import sys
import unicodedata

import pytest

from mega_brain_dagster.core.records import GENERATED_MARK
from mega_brain_dagster.sources import limits
from mega_brain_dagster.sources.reader import FORMATS, refusal_before_reading

SENTENCE = "A comissão do closer é 10%"


def test_encoding_changes_nothing(read):
    encoded = [SENTENCE.encode(name) for name in ("utf-8", "utf-8-sig", "utf-16", "cp1252")]
    sources = {read(data) for data in [*encoded, unicodedata.normalize("NFD", SENTENCE).encode()]}
    assert [source.chunks[0].text for source in sources] == [SENTENCE]


@pytest.mark.parametrize(("encoding", "end"), [("cp850", b""), ("utf-8", b"\xc3")])
def test_an_encoding_that_is_not_read_gets_a_warning(read, encoding, end):
    source = read("A comissão e a negociação não são fáceis, mas você já sabe.".encode(encoding) + end)
    assert "Save it as UTF-8" in source.warnings[0]


@pytest.mark.parametrize(
    ("content", "suffix", "status", "cause"),
    [
        (b"", ".pdf", "skipped", "blank"),
        (" \n\n", ".json", "skipped", "blank"),
        ("[]", ".json", "skipped", "blank"),
        ("WEBVTT\n", ".vtt", "skipped", "blank"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", ".txt", "skipped", "not text"),
        (SENTENCE.encode("utf-16-le"), ".txt", "skipped", "UTF-8"),
        ("ação".encode("mac_roman"), ".txt", "skipped", "UTF-8"),
        (bytes(100), ".txt", "skipped", "not text"),
        (b"\xef\xbb\xbf", ".txt", "skipped", "blank"),
        ("x", ".doc", "skipped", "DOCX"),
        (f"<!-- {GENERATED_MARK} -->\n# Closer\n\nHire a closer.", ".md", "skipped", "never evidence"),
        ("x", ".mp3", "skipped", "Transcribe"),
        ("x", ".xlsx", "skipped", "CSV"),
        ("x", ".xyz", "skipped", "not read"),
        ('{"roles": {"CLOSER": {}}, "persons": {}}', ".json", "failed", "another shape"),
        ("[1, 2]", ".json", "failed", "another shape"),
        ('[\n{"text": "cut', ".json", "failed", "line 2"),
        ("[" * 201 + "]" * 201, ".json", "failed", "200 levels"),
        ("name,price\nPen,3", ".csv", "failed", "no column of text"),
        ("Only prose.", ".srt", "failed", "No timed captions"),
        ("%PDF-1.4 and no more", ".pdf", "failed", "broken"),
        ("not a zip", ".docx", "failed", "broken"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", ".docx", "failed", "encrypted"),
    ],
)
def test_a_refusal_has_a_status_a_cause_and_a_remedy(refusal, content, suffix, status, cause):
    error = refusal(content, suffix)
    assert (error.status, error.transient) == (status, False)
    assert cause in str(error)
    assert ". " in str(error)


def test_limits_on_size_and_lines(refusal):
    assert refusal_before_reading(".txt", limits.LARGEST_FILE) is None
    assert refusal_before_reading(".txt", limits.LARGEST_FILE + 1).status == "failed"
    assert refusal_before_reading(".mp4", limits.LARGEST_FILE + 1).status == "skipped"
    assert "lines" in str(refusal("a\n" * (limits.MOST_LINES + 1), ".txt"))


def test_a_large_file_on_one_line_is_read_whole(texts):
    line = "word " * (limits.LARGEST_IN_PROCESS // 5 + 1)
    assert " ".join(texts(line)) == line.strip()


def test_content_wins_over_a_suffix_that_says_only_text(read):
    assert read("<!DOCTYPE html><p>Hello there.</p>").format == "html"
    assert read("1\n00:00:01,000 --> 00:00:02,000\nHello there.\n", "").format == "srt"


def test_asking_for_a_refusal_imports_no_parser():
    script = "import sys, mega_brain_dagster.sources.reader; print({'yaml', 'pypdfium2', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_every_suffix_is_documented(request):
    page = (request.config.rootpath / "docs" / "formats.md").read_text(encoding="utf-8")
    assert [suffix for entry in FORMATS for suffix in entry.suffixes if suffix and f"`{suffix}`" not in page] == []
