"""What a command may show: without `--private`, the shared build, and no history that could name more."""

from typing import TYPE_CHECKING

from mega_brain_dagster.cli.output import note
from mega_brain_dagster.core.home import Home

if TYPE_CHECKING:
    from mega_brain_dagster.registry.database import Registry
    from mega_brain_dagster.registry.titles import Titles


def shown_registry(*, private: bool) -> "Registry":
    from mega_brain_dagster.registry.database import open_registry

    registry = open_registry(Home.locate(), private=private)
    if registry.facts.ceiling != "L3":
        note("Private sources are left out. Add --private to include them.")
    return registry


def shows_history(*, private: bool) -> bool:
    """Whether the words of the journal and the logs may be shown. If not, the user is told so."""
    from mega_brain_dagster.registry.database import history_is_private

    if private or not history_is_private(Home.locate()):
        return True
    note("Names are left out, since the history may hold private ones. Add --private to include them.")
    return False


def shown_titles(*, private: bool = False) -> "Titles":
    from mega_brain_dagster.registry.database import open_registry
    from mega_brain_dagster.registry.titles import Titles

    with open_registry(Home.locate(), private=private) as registry:
        return Titles(registry)
