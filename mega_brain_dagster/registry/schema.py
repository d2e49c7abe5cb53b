"""The registry's tables, from `schema.yaml`."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple


class Column(NamedTuple):
    name: str
    type: str
    about: str


@dataclass(frozen=True, slots=True)
class Table:
    name: str
    about: str
    columns: tuple[Column, ...]


@cache
def registry_tables() -> dict[str, Table]:
    # Imported here, since a command that only reads the registry should not wait for the config models.
    from mega_brain_dagster.core.config import packaged

    return {
        name: Table(name, table["about"], tuple(Column(column, *facts) for column, facts in table["columns"].items()))
        for name, table in packaged(Path(__file__).with_name("schema.yaml")).items()
    }
