"""Try each limit on a file just below and just above, with 4 GB of memory: `python -m benchmarks.limits`.

Each trial is a whole `mega-brain run` whose processes are held to 4 GB of address space, as by `ulimit -v`.
"""

import argparse
import io
import json
import os
import random
import resource
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.setup import SAMPLE
from mega_brain_dagster.registry.database import open_registry
from mega_brain_dagster.sources import limits

_CAP = 4 * 2**30
_WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
_SENTENCE = "Our closer handles the final call with the buyer."


def prose(size: int) -> bytes:
    """Exactly so many bytes of paragraphs that never repeat: runs of the sample's words, in random order."""
    words = [
        word for word in (SAMPLE / "01-first-sales-hires.md").read_text().split() if word.isalpha() and word.isascii()
    ]
    runs, chance = [" ".join(words[start : start + 3]) for start in range(len(words))], random.Random(size)
    parts, length = [], 0
    while length < size:
        parts.append(" ".join(" ".join(chance.choices(runs, k=6)).capitalize() + "." for _ in range(5)) + "\n\n")
        length += len(parts[-1])
    return "".join(parts).encode()[:size]


def characters(count: int) -> bytes:
    """Prose whose paragraphs hold exactly so many characters."""
    text = prose(count + count // 50).decode("ascii", "ignore")
    kept = []
    for paragraph in text.split("\n\n"):
        if count < len(paragraph) + 20:
            break
        kept.append(paragraph)
        count -= len(paragraph)
    return "\n\n".join([*kept, ("Go on " * count)[: count - 2] + "x."]).encode()


def page_with_image(size: int) -> bytes:
    start, end = f"<html><body><p>{_SENTENCE}</p>".encode(), b"</body></html>"
    image = b'<img src="data:image/png;base64,' + b"A" * 2**20 + b'">'
    room = size - len(start) - len(end)
    return start + image * (room // len(image)) + b" " * (room % len(image)) + end


def lines(count: int) -> bytes:
    """Captions, which is what a real file of so many lines holds."""
    chance, words = random.Random(count), _SENTENCE.lower().rstrip(".").split()

    def cue(at: int) -> str:
        start, end = (f"{s // 3600:02}:{s // 60 % 60:02}:{s % 60:02},000" for s in (at, at + 1))
        return f"{at + 1}\n{start} --> {end}\n{' '.join(chance.choices(words, k=3))} {at}.\n\n"

    return ("".join(map(cue, range(count // 4))) + "\n" * (count % 4)).encode()


def pages(count: int) -> bytes:
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", b"", b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"]
    for text in prose(count * 80).decode().replace("\n", " ").split(". ")[:count] * 2:
        if len(objects) < 3 + 2 * count:
            stream = f"BT /F 8 Tf 20 400 Td ({text}.) Tj ET".encode("ascii", "ignore")
            objects.append(b"<</Length %d>>stream\n%s\nendstream" % (len(stream), stream))
            page = b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<</F 3 0 R>>>>/Contents %d 0 R>>"
            objects.append(page % len(objects))
    kids = b" ".join(b"%d 0 R" % number for number in range(5, len(objects) + 1, 2))
    objects[1] = b"<</Type/Pages/Count %d/Kids[%s]>>" % (count, kids)
    file, table = io.BytesIO(), [b"0000000000 65535 f \n"]
    file.write(b"%PDF-1.4\n")
    for number, body in enumerate(objects, 1):
        table.append(b"%010d 00000 n \n" % file.tell())
        file.write(b"%d 0 obj\n%s\nendobj\n" % (number, body))
    end = b"trailer\n<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n" % (len(table), file.tell())
    return file.getvalue() + b"xref\n0 %d\n" % len(table) + b"".join(table) + end


def docx(body: str, parts: int = 1) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("word/document.xml", f"<w:document {_WORD}><w:body>{body}</w:body></w:document>")
        for number in range(parts - 1):
            archive.writestr(f"word/media/{number}.png", b"")
    return file.getvalue()


def paragraph(text: str, properties: str = "") -> str:
    return f"<w:p><w:r>{properties}<w:t>{text}</w:t></w:r></w:p>"


def unpacked(size: int) -> bytes:
    """As in Word's own files, most of the XML is formatting."""
    properties = "<w:rPr>" + '<w:rFonts w:ascii="Calibri" w:hAnsi="Calibri" w:cs="Calibri"/>' * 70 + "</w:rPr>"
    room, parts = size - len(f"<w:document {_WORD}><w:body></w:body></w:document>"), []
    for text in prose(size // 16).decode("ascii", "ignore").split("\n\n"):
        if len(part := paragraph(text, properties)) > room:
            break
        parts.append(part)
        room -= len(part)
    return docx("".join(parts) + " " * room)


def nested_json(depth: int) -> bytes:
    deep = "[" * (depth - 1) + "]" * (depth - 1)
    return f'{{"segments": [{json.dumps({"text": _SENTENCE})}], "more": {deep}}}'.encode()


def nested_docx(depth: int) -> bytes:
    around = depth - 5
    return docx("<w:customXml>" * around + paragraph(f"Deep down: {_SENTENCE}") + "</w:customXml>" * around)


def nested_html(depth: int) -> bytes:
    return f"<html><body>{'<div>' * (depth - 2)}On a page: {_SENTENCE}{'</div>' * (depth - 2)}".encode()


class Limit(NamedTuple):
    name: str
    most: int
    suffix: str
    make: Callable[[int], bytes]
    heavy: bool = False
    """A file just below it gets a run of its own."""


LIMITS = (
    Limit("text", _CAP // limits.MEMORY_PER_CHARACTER, ".txt", characters, heavy=True),
    Limit("size", limits.LARGEST_FILE, ".html", page_with_image, heavy=True),
    Limit("lines", limits.MOST_LINES, ".srt", lines, heavy=True),
    Limit("unpacked", limits.LARGEST_UNPACKED, ".docx", unpacked, heavy=True),
    Limit("pages", limits.MOST_PAGES, ".pdf", pages),
    Limit("parts", limits.MOST_PARTS, ".docx", lambda count: docx(paragraph(f"In parts: {_SENTENCE}"), count)),
    Limit("html-nesting", limits.DEEPEST_HTML, ".html", nested_html),
    Limit("json-nesting", limits.DEEPEST_NESTING, ".json", nested_json),
    Limit("docx-nesting", limits.DEEPEST_NESTING, ".docx", nested_docx),
)


def trial(chosen: list[Limit], excess: int) -> Iterator[bool]:
    """One run on a file for each limit. Gives whether each was read, or above its limit refused for that."""
    with tempfile.TemporaryDirectory() as folder:
        home = Home(Path(folder))
        home.create()
        for limit in chosen:
            (home.inbox / f"{limit.name}{limit.suffix}").write_bytes(limit.make(limit.most + excess))
        run = subprocess.Popen(
            [sys.executable, "-m", "mega_brain_dagster", "run", "--home", folder],
            stdout=subprocess.DEVNULL,
            stderr=(errors := tempfile.TemporaryFile()),  # noqa: SIM115
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (_CAP, _CAP)),
        )
        _, status, used = os.wait4(run.pid, 0)
        print(f"A run of {used.ru_utime + used.ru_stime:.0f} CPU s; its largest process: {used.ru_maxrss >> 10} MB")
        if status:
            errors.seek(0)
            print(f"  FAILED  {', '.join(limit.name for limit in chosen)}: {errors.read().decode()[-2000:]}")
            yield False
            return
        with open_registry(home) as registry:
            for row in registry.rows("SELECT path, status, coalesce(reason, '') AS reason FROM sources ORDER BY path"):
                right = "limit" in row["reason"] if excess else row["status"] == "indexed"
                side = "above" if excess else "at the limit"
                print(f"  {'ok    ' if right else 'FAILED'}  {row['path']}, {side}: {row['status']}. {row['reason']}")
                yield right


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"Only these of: {', '.join(limit.name for limit in LIMITS)}.")
    names = parser.parse_args().names
    chosen = [limit for limit in LIMITS if limit.name in names or not names]
    largest = Limit("largest-prose", limits.LARGEST_FILE - 1, ".txt", prose)
    trials = [
        ([*chosen, *([largest] if "text" in names or not names else [])], 1),
        ([limit for limit in chosen if not limit.heavy], 0),
    ]
    trials += [([limit], 0) for limit in chosen if limit.heavy]
    results = [right for some, excess in trials if some for right in trial(some, excess)]
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
