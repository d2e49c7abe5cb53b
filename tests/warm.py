"""Imported once by the process that commands are forked from, so that none pays for imports and word lists."""

import gc
import tempfile
from pathlib import Path

import mega_brain_dagster.automation.repairs
import mega_brain_dagster.definitions
from mega_brain_dagster.cli import build_app
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.setup import set_up_home
from mega_brain_dagster.pipeline import refresh
from mega_brain_dagster.resources.history import open_history

build_app()
mega_brain_dagster.definitions.defs.resolve_job_def("refresh_brain")
with tempfile.TemporaryDirectory() as _folder:
    _home = Home(Path(_folder))
    set_up_home(_home, sample=True, dry_run=False)
    refresh(_home)
    with open_history(_home, warn=print):
        pass
# A child's garbage collection would otherwise copy all of this memory.
gc.freeze()
