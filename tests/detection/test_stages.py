from mega_brain_dagster.core.code import code_version
from mega_brain_dagster.evidence.scan import Item, scan_batch
from mega_brain_dagster.evidence.segments import from_bytes


def test_a_file_that_fails_in_a_late_stage_leaves_no_rows_and_the_others_keep_their_order():
    def task(key, number):
        yield "speakers", [(number, "early", None, None)]
        yield None
        if key == "bad":
            raise ValueError(key)
        yield "speakers", [(number, "late", None, None)]

    scanned = scan_batch(code_version(), "mentions", task, [Item("a", 1, 0), Item("bad", 2, 0), Item("c", 3, 0)])
    rows = [(row["source_key"], row["label"]) for row in from_bytes(scanned.streams)["speakers"].to_pylist()]
    assert rows == [(1, "early"), (1, "late"), (3, "early"), (3, "late")]
    assert [(failure.key, "ValueError: bad" in failure.stack_trace) for failure in scanned.failures] == [("bad", True)]
