"""Imported once by the process that commands are forked from, so that none pays for imports and word lists."""

import io
import tempfile
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from unittest.mock import patch

import mega_brain_dagster.decisions.effects  # noqa: F401
from mega_brain_dagster.build.setup import set_up_home
from mega_brain_dagster.cli import build_app
from mega_brain_dagster.cli.running import run_job
from mega_brain_dagster.foundation.home import HOME_VARIABLE, Home

build_app()
with (
    tempfile.TemporaryDirectory() as _folder,
    patch.dict("os.environ", {HOME_VARIABLE: _folder}),
    redirect_stdout(io.StringIO()),
    redirect_stderr(io.StringIO()),
):
    set_up_home(Home(Path(_folder)), sample=True, dry_run=False)
    run_job(Home(Path(_folder)), as_json=True)
