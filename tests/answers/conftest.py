import shutil
from pathlib import Path

import pytest

from mega_brain_dagster.core.home import Home
from mega_brain_dagster.search.index import update_index
from tests.support import build


@pytest.fixture(scope="session")
def invented_home(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("invented"))
    shutil.copytree(Path(__file__).with_name("invented") / "inbox", home.inbox)
    build(home)
    update_index(home)
    return home


@pytest.fixture
def invented(invented_home, home):
    """The default home, built from the invented sources. A test may change it."""
    shutil.copytree(invented_home.root, home.root)
    return home
