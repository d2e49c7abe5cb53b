import multiprocessing
import os
import sys
import time

import pytest

from mega_brain_dagster.sources.limits import MOST_MEMORY, Unreadable, run_isolated


def test_a_crash_fails_for_good():
    with pytest.raises(Unreadable, match="crashed") as caught:
        run_isolated(os.abort, seconds=60)
    assert (caught.value.status, caught.value.transient) == ("failed", False)


def test_a_hang_is_stopped_and_may_be_tried_again():
    with pytest.raises(Unreadable, match="was stopped") as caught:
        run_isolated(time.sleep, 600, seconds=0.5)
    assert caught.value.transient


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_memory_is_capped():
    with pytest.raises(Unreadable, match="memory"):
        run_isolated(bytes, MOST_MEMORY, seconds=60)


def test_what_a_parser_prints_does_not_spoil_the_answer():
    assert run_isolated(os.write, 1, b"noise", seconds=60) == 5


def test_a_daemonic_worker_can_isolate():
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.apply(run_isolated, (abs, -3), {"seconds": 60}) == 3
