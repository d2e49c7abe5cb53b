import shutil

import pytest

from mega_brain_dagster.core.home import Home
from mega_brain_dagster.pipeline import refresh
from tests.faults.commands import FILES, outcome, succeed
from tests.support import put


@pytest.fixture(scope="session")
def model(tmp_path_factory):
    """A home with a decision, a memory, and a previous and a team registry. Tests change only copies of it."""
    home = Home(tmp_path_factory.mktemp("model"))
    put(home, FILES)
    refresh(home)
    succeed(home, "rename CLOSER 'Deal Closer'", "remember 'Never hire in December.'", "run")
    return home


@pytest.fixture(scope="session")
def sound(model):
    return outcome(model)


@pytest.fixture
def built(model, home):
    shutil.copytree(model.root, home.root)
    return home
