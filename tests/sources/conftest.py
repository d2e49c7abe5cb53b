import pytest

from mega_brain_dagster.sources.reader import Unreadable, read_file


def _bytes(content):
    return content.encode() if isinstance(content, str) else content


@pytest.fixture
def read():
    """The one source in a file."""

    def read(content, suffix=".txt", sidecar=None):
        [source] = read_file(_bytes(content), suffix, sidecar)
        return source

    return read


@pytest.fixture
def texts(read):
    return lambda content, suffix=".txt": [chunk.text for chunk in read(content, suffix).chunks]


@pytest.fixture
def turns(read):
    def turns(content, suffix=".txt"):
        return [(chunk.speaker, chunk.start_seconds, chunk.text) for chunk in read(content, suffix).chunks]

    return turns


@pytest.fixture
def refusal():
    def refusal(content, suffix):
        with pytest.raises(Unreadable) as caught:
            read_file(_bytes(content), suffix)
        return caught.value

    return refusal
