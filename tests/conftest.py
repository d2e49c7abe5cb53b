import gc
import os
import pkgutil
import tempfile
from importlib import import_module
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import mega_brain_dagster
from mega_brain_dagster.core.home import HOME_VARIABLE, Home
from mega_brain_dagster.core.machine import collect_rarely

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_configure(config):
    """No test, and no process that one starts, reaches the hub or finds a model in the user's cache."""
    cache = tempfile.TemporaryDirectory(prefix="mega-brain-cache-")
    config.add_cleanup(cache.cleanup)
    for name in [name for name in os.environ if name.startswith(("HF_", "HUGGINGFACE_"))]:
        del os.environ[name]
    os.environ.update(XDG_CACHE_HOME=cache.name, HF_HUB_OFFLINE="1", MEGA_BRAIN_NO_RERANKER="1")


def pytest_xdist_auto_num_workers():
    """One more than there are cores, since tests often wait for the disk or a process. Each takes up to a gigabyte."""
    return min((os.cpu_count() or 1) + 1, 8)


def pytest_collection_finish():
    """Load the whole package, so that the seeded examples do not depend on which tests ran before.

    Hypothesis also draws on the literals of the modules that are loaded.
    """
    for module in pkgutil.walk_packages(mega_brain_dagster.__path__, "mega_brain_dagster."):
        import_module(module.name)
    # What the imports made stays to the end, so garbage collection need not search it again and again.
    gc.freeze()
    collect_rarely()


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """A home that does not exist yet. It is the default one, so that no test touches `./data`."""
    monkeypatch.setenv(HOME_VARIABLE, str(tmp_path / "home"))
    return Home.locate()


@pytest.fixture(scope="session")
def shared_data():
    """Other people's corpus and labelled sets, which are kept beside the checkout and never in it."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("../shared/data is not beside this checkout")
    return folder
