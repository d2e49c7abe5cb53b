import pytest

from mega_brain_dagster.core.records import Chunk
from mega_brain_dagster.detection.role_vocabulary import load_roles
from mega_brain_dagster.detection.roles import role_detector
from mega_brain_dagster.detection.source_text import SourceText


@pytest.fixture
def detector(home):
    return role_detector(load_roles(home))


@pytest.fixture
def find(home):
    """The mentions in a source of the given chunks, with the home's vocabulary as it is at the time of the call."""
    return lambda *texts: role_detector(load_roles(home)).find(SourceText.of([Chunk(text) for text in texts]))


@pytest.fixture
def names(find):
    return lambda *texts: [mention.name for mention in find(*texts)]
