from mega_brain_dagster.automation.gaps import sweep
from mega_brain_dagster.automation.task_runs import complete_task
from mega_brain_dagster.search.search import recall
from mega_brain_dagster.user_memory import give_feedback, remember, supersede
from tests.support import CLOSER_FILES, build


def use(home, query, *verdicts, k=1):
    for helped in verdicts:
        recall(home, query, k=k)
        if helped is not None:
            give_feedback(home, [], helped=helped, note="marmalade")


def test_only_what_is_often_recalled_and_mostly_fails_is_flagged(home):
    bad = remember(home, "Invoices go out on Fridays.").item
    for text in ("Demos last twenty minutes.", "Refunds take a week.", "Laptops are leased."):
        remember(home, text)
    use(home, "invoices", False, False, None)
    use(home, "demos", False, False, True, True, True)
    use(home, "refunds", False, False)
    use(home, "laptops", False, None, None, None)
    assert [(flag.subject, flag.recalls, flag.failed) for flag in sweep(home, dry_run=True)] == [(bad.id, 3, 2)]
    assert not list(home.tasks.glob("*.md"))
    assert sweep(home) == sweep(home)
    [path] = home.tasks.glob("*.md")
    assert not any(word in path.read_text().lower() for word in ("invoices", "marmalade"))
    complete_task(home, path.stem, {}, inputs={})
    assert sweep(home) == []


def test_a_superseded_item_is_no_longer_flagged(home):
    item = remember(home, "Invoices go out on Fridays.").item
    use(home, "invoices", False, False, False)
    supersede(home, item.id, "Invoices go out on Mondays.")
    assert sweep(home) == []


def test_the_scheduled_sweep_flags_a_role_whose_quotes_fail(home):
    from mega_brain_dagster.definitions import defs

    build(home, CLOSER_FILES)
    use(home, "closer", None, None, False, k=4)
    assert sweep(home) == []
    use(home, "closer", False, k=4)
    assert defs.resolve_job_def(defs.resolve_schedule_def("daily_sweep").job_name).execute_in_process().success
    [path] = home.tasks.glob("*.md")
    assert "role CLOSER" in path.read_text()
