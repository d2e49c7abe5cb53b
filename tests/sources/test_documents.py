import io
import zipfile

import pytest

from mega_brain_dagster.sources.limits import LARGEST_UNPACKED, MEGABYTE


def pdf(*pages, trailer=""):
    objects = ["<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"]
    for lines in pages:
        stream = "BT /F 10 Tf 14 TL 50 750 Td " + " ".join(f"({line}) Tj T*" for line in lines) + " ET"
        objects.append(f"<</Length {len(stream)}>>stream\n{stream}\nendstream")
        resources = "/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>"
        objects.append(f"<</Type/Page/Parent 2 0 R{resources}/Contents {len(objects)} 0 R>>")
    kids = " ".join(f"{number} 0 R" for number in range(5, len(objects) + 1, 2))
    objects[1] = f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"
    body = "".join(f"{number} 0 obj\n{content}\nendobj\n" for number, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R{trailer}>>\n%%EOF".encode()


def docx(body, styles=""):
    buffer = io.BytesIO()
    space = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", f"<w:document {space}><w:body>{body}</w:body></w:document>")
        archive.writestr("word/styles.xml", f"<w:styles {space}>{styles}</w:styles>")
    return buffer.getvalue()


def paragraph(*lines, settings=""):
    runs = "<w:br/>".join(f"<w:t>{line}</w:t>" for line in lines)
    return f"<w:p><w:pPr>{settings}</w:pPr><w:r>{runs}</w:r></w:p>"


def test_pdf_lines_are_joined_across_pages_without_headers(read):
    source = read(
        pdf(
            ["Acme call", "Ana Reis: After a long nego-", "tiation we hired a sales", "Page 1 of 2"],
            ["Acme call", "manager in May.", "Rui Dias: Good.", "Page 2 of 2"],
        ),
        ".pdf",
    )
    assert [(chunk.speaker, chunk.page, chunk.text) for chunk in source.chunks] == [
        ("Ana Reis", 1, "After a long negotiation we hired a sales manager in May."),
        ("Rui Dias", 2, "Good."),
    ]


def test_pdf_pages_without_text_are_reported(read, refusal):
    assert "OCR" in str(refusal(pdf([]), ".pdf"))
    assert "1 page of 2" in read(pdf(["Hello."], []), ".pdf").warnings[0]


def test_an_encrypted_pdf(refusal):
    lock = f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'ab' * 32}>/U<{'cd' * 32}>>>"
    assert "encrypted" in str(refusal(pdf(["Secret."], trailer=lock), ".pdf"))


def test_docx_headings_lists_tables_and_tracked_changes(read):
    cell = f"<w:tc>{paragraph('BDR')}</w:tc>"
    body = (
        paragraph("Roles", settings='<w:pStyle w:val="Ttulo1"/>')
        + paragraph("The closer owns:")
        + paragraph("the call", settings="<w:numPr/>")
        + "<w:p><w:del><w:r><w:t>Old</w:t></w:r></w:del><w:ins><w:r><w:t>New</w:t></w:r></w:ins></w:p>"
        + f"<w:tbl><w:tr>{cell}{cell}</w:tr></w:tbl>"
    )
    source = read(docx(body, '<w:style w:styleId="Ttulo1"><w:name w:val="heading 1"/></w:style>'), ".docx")
    assert [chunk.text for chunk in source.chunks] == ["The closer owns:\nthe call", "New", "BDR | BDR"]
    assert {source.title, *(chunk.heading for chunk in source.chunks)} == {"Roles"}


@pytest.mark.parametrize(
    ("first", "second", "start"),
    [
        (("0:0:2.90 --> 0:0:4.0", "Ana Reis"), ("0:0:5.0 --> 0:0:6.0", "Kofi Oduya"), 2.09),
        (("Ana Reis   0:02",), ("Kofi Oduya   0:05",), 2),
    ],
)
def test_teams_transcripts(turns, first, second, start):
    document = docx(paragraph(*first, "Hello.") + paragraph(*second, "Hi."))
    assert turns(document, ".docx") == [("Ana Reis", start, "Hello."), ("Kofi Oduya", 5, "Hi.")]


def test_docx_bombs_are_refused(refusal):
    assert "nests" in str(refusal(docx("<w:p>" * 300 + "</w:p>" * 300), ".docx"))
    buffer = io.BytesIO()
    archive = zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1)
    with archive, archive.open("word/document.xml", "w") as part:
        for _ in range(LARGEST_UNPACKED // MEGABYTE + 1):
            part.write(b" " * MEGABYTE)
    assert "unpacks" in str(refusal(buffer.getvalue(), ".docx"))


def test_html_gives_what_a_browser_shows(read):
    source = read(
        """<html><head><title>Roles &amp; pay</title><style>p {}</style><meta name="layer" content="private"></head>
        <nav><nav>Menu</nav>Menu</nav><script>if (a<b) x = "<p>no</p>"</script><!-- <p>no</p> -->
        <h1>The <b>closer</b></h1><div hidden>no</div>
        <p title="a > b">Owns the fi<i>nal</i>
        call &lt;always&gt;:<ul><li>offer<li><p>contract</p></ul>
        <pre>code</pre><table><tr><th>Role<th>Pay<tr><td><p>BDR<td>5</table><p>One<br>Two<br><br>Three""",
        ".html",
    )
    assert (source.title, source.layer) == ("Roles & pay", "L3")
    assert [(chunk.line, chunk.text) for chunk in source.chunks] == [
        (4, "Owns the final call <always>:\noffer\ncontract"),
        (6, "Role | Pay\nBDR | 5"),
        (6, "One\nTwo"),
        (6, "Three"),
    ]
    assert {chunk.heading for chunk in source.chunks} == {"The closer"}


def test_html_transcripts(turns):
    page = "<cite>Ana:</cite><time>0:05</time><p>Hello.</p><cite>Rui:</cite>\n<time>1:05</time><p>Hi.</p>"
    assert turns(page, ".html") == [("Ana", 5, "Hello."), ("Rui", 65, "Hi.")]
    assert turns("<pre>Ana: Hello.\nRui: Hi.</pre>", ".html") == [("Ana", None, "Hello."), ("Rui", None, "Hi.")]
