import shutil

import dagster as dg
import pytest

from mega_brain_dagster.core.home import Home
from mega_brain_dagster.resources.history import quick_sqlite
from tests.support import CLOSER_PASSAGES, cli, put


@pytest.fixture(scope="session")
def home_with_history(tmp_path_factory):
    """A home after one `mega-brain run`. Tests change only copies of it."""
    home = Home(tmp_path_factory.mktemp("history"))
    put(home, CLOSER_PASSAGES)
    cli("run", "--home", home.root)
    return home


@pytest.fixture
def built(home_with_history, home):
    shutil.copytree(home_with_history.root, home.root)
    return home


@pytest.fixture
def instance(built):
    """The instance that `mega-brain ui` would open on that home."""
    with quick_sqlite(), dg.DagsterInstance.from_config(str(built.logs / "dagster")) as opened:
        yield opened
