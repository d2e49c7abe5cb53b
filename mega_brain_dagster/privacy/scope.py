"""What the audits of one home share. Each part is worked out when the first audit asks for it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import Layer
from mega_brain_dagster.privacy.repository import Repository
from mega_brain_dagster.registry.database import Registry
from mega_brain_dagster.registry.journal import in_force, read_journal
from mega_brain_dagster.registry.layers import LayerRules
from mega_brain_dagster.registry.policy import load_policy

UNNAMED = "a private inbox file"
WAIVE = "waive"
"""The kind of journal entry that accepts the findings with its `keys`."""


class LayeredSource(NamedTuple):
    path: str
    layer: Layer
    title: str
    key: int | None
    """Of its evidence; None for a file that was not read."""


@dataclass(frozen=True)
class Scope:
    home: Home
    registry: Registry | None
    """The whole (L3) registry, or None where nothing is published."""
    names_private: bool = False
    """Whether a finding may name a private file."""

    def place(self, path: str, line: int | None = None) -> tuple[str, int | None]:
        """A path relative to the home, with its line, as a finding may give them."""
        inside = path.removeprefix("inbox/")
        if self.names_private or inside == path or self.rules.layer_of(inside, self.layers.get(inside)) != "L3":
            return path, line
        return UNNAMED, None

    @cached_property
    def repository(self) -> Repository:
        return Repository(self.home)

    @cached_property
    def rules(self) -> LayerRules:
        return load_policy(self.home).layers

    @cached_property
    def sources(self) -> list[LayeredSource]:
        """Every source with its layer, duplicates too. A rule that was added since the last run counts at once."""
        sql = "SELECT path, layer, title, source_key FROM sources ORDER BY path, source_id"
        rows = self.registry.connection.execute(sql).fetchall() if self.registry else []
        return [LayeredSource(path, self.rules.layer_of(path, layer), *more) for path, layer, *more in rows]

    @cached_property
    def layers(self) -> Mapping[str, Layer]:
        """The layer of each inbox path: that of the most private source in the file."""
        return {source.path: source.layer for source in sorted(self.sources, key=lambda source: source.layer)}

    @cached_property
    def private_files(self) -> list[str]:
        return [path for path, layer in self.layers.items() if layer == "L3"]

    @cached_property
    def waived(self) -> frozenset[str]:
        waivers = (entry for entry in in_force(read_journal(self.home)) if entry.kind == WAIVE)
        return frozenset(key for entry in waivers for key in entry.data.get("keys", ()))
