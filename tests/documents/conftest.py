import shutil

import pytest

from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.setup import SAMPLE
from mega_brain_dagster.documents.writer import write_documents
from mega_brain_dagster.pipeline import refresh
from tests.documents.distilled import MORE, compare, read
from tests.documents.podcast import CONFIG, FILES
from tests.support import build, configure, put

# Invented. These two establish COPYWRITER, and are full of markup.
ODD_FILES = {
    "odd.md": "---\ntitle: 'A </script><img src=x onerror=alert(1)> | [[title]] {{ x }}'\n"
    "url: 'javascript:alert(1)'\n---\n"
    "Our copywriter is responsible for the launch emails. The job is to understand what the customer wants, and to own "
    "each message until it is sent.\n\n"
    "Hire a copywriter once you send two emails a week. Look for someone who has written for your buyers before, and "
    "test that skill in the interview.\n\n"
    "Our copywriter reports to the marketing manager.\n",
    "odd <b>.txt": "Our copywriter is responsible for the <script> tag on each landing page. The job is to "
    "make sure that every page is measured, because you need to know which words sell.\n\n"
    "Our copywriter owns the [[x]] links --- and the fields of the #launch page. They are responsible for "
    "keeping it current, so they need to understand the product and work closely with the team.\n\n"
    "Our copywriter earns a base salary of $50,000 and a bonus of $2,000.\n",
}


def _write(home):
    results = [write_documents(home, kind) for kind in ("agent", "dossier")]
    return {home.relative(path): verb for r in results for verb in ("written", "retired") for path in getattr(r, verb)}


@pytest.fixture
def write():
    """Write the documents, and say of each changed path whether it was written or retired."""
    return _write


@pytest.fixture(scope="session")
def written_home(tmp_path_factory):
    """The sample and the odd files, with their documents. Shared, so not to be changed."""
    home = Home(tmp_path_factory.mktemp("written"))
    build(home, {f"talks/{path.name}": path.read_bytes() for path in SAMPLE.iterdir()} | ODD_FILES)
    _write(home)
    return home


@pytest.fixture
def brain(written_home, home):
    """A copy of that home, as the default one."""
    shutil.copytree(written_home.root, home.root)
    return home


@pytest.fixture(scope="session")
def podcast(tmp_path_factory):
    """The invented podcast, after a whole run. Shared, so not to be changed."""
    home = Home(tmp_path_factory.mktemp("podcast"))
    configure(home, "trigger_config.yaml", CONFIG)
    put(home, FILES)
    refresh(home)
    return home


@pytest.fixture(scope="session")
def distilled(podcast, tmp_path_factory):
    """That podcast, with all episodes but the second read and compared. Shared, so not to be changed."""
    home = Home(shutil.copytree(podcast.root, tmp_path_factory.mktemp("distilled") / "home"))
    build(home, MORE)
    read(home, ["show/1.txt", "show/3.txt", *MORE])
    compare(home)
    return home
