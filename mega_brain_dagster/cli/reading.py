"""Opening the registry for a command whose output may reach others."""

from typing import TYPE_CHECKING

from mega_brain_dagster.cli.output import note
from mega_brain_dagster.foundation.home import Home

if TYPE_CHECKING:
    from mega_brain_dagster.queries.titles import Titles
    from mega_brain_dagster.store.registry import Registry


def shown_registry(*, private: bool) -> "Registry":
    from mega_brain_dagster.store.registry import open_registry

    registry = open_registry(Home.locate(), private=private)
    if registry.facts.ceiling != "L3":
        note("Private sources are left out. Add --private to include them.")
    return registry


def shown_titles(*, private: bool = True) -> "Titles":
    from mega_brain_dagster.queries.titles import Titles
    from mega_brain_dagster.store.registry import open_registry

    with open_registry(Home.locate(), private=private) as registry:
        return Titles(registry)
