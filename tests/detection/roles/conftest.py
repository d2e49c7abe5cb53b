import pytest

from mega_brain_dagster.core.records import Chunk
from mega_brain_dagster.detection.source_text import SourceText
from mega_brain_dagster.detection.vocabulary import load_vocabulary


@pytest.fixture
def detector(home):
    return load_vocabulary(home).roles


@pytest.fixture
def find(home):
    """The mentions in a source of the given chunks, with the home's vocabulary as it is at the time of the call."""
    return lambda *texts: load_vocabulary(home).roles.find(SourceText.of([Chunk(text) for text in texts]))


@pytest.fixture
def names(find):
    return lambda *texts: [mention.name for mention in find(*texts)]
