"""The files of a batch pass each stage of a scan together, and none affects another's rows."""

from mega_brain_dagster.core.code import code_version
from mega_brain_dagster.evidence.chunks import parse_file
from mega_brain_dagster.evidence.scan import Item, scan_batch
from mega_brain_dagster.evidence.segments import from_bytes
from mega_brain_dagster.sources.inbox import Content

FILES = {
    "notes.md": b"# Plans\n\nlayer: private\n\nWe hire two closers in the spring, and train them for a month.\n",
    "blank.txt": b" \n\n",
    "talk.txt": b"Ana Reis: Who owns the pipeline?\nRui Melo: Our sales manager does, and she reviews it weekly.\n",
    "page.rtf": rb"{\rtf1 The password is k3yb0ard7 for now.\par}",  # pragma: allowlist secret
}


def parsed(names):
    batch = [Item(name, Content(FILES[name], name[name.index(".") :], None), len(FILES[name])) for name in names]
    scanned = scan_batch(code_version(), "chunks", parse_file, batch)
    assert not scanned.failures
    return {name: table.to_pylist() for name, table in from_bytes(scanned.streams).items()}


def test_a_batch_gives_the_rows_of_its_files_parsed_alone_in_their_order():
    together, alone = parsed(FILES), [parsed([name]) for name in FILES]

    assert together == {name: [row for tables in alone for row in tables[name]] for name in together}
    assert [row["key"] for row in together["refusals"]] == ["blank.txt"]
    assert [row["layer"] for row in together["sources"]] == ["L3", None, None]
    assert together["chunks"][-1]["has_secret"]
