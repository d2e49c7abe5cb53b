"""What a step is, and what the steps of one run share."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from mega_brain_dagster.core.errors import MegaBrainError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import Layer
from mega_brain_dagster.core.runs import report_progress
from mega_brain_dagster.core.sealed import remove_others
from mega_brain_dagster.evidence.manifest import load_manifest
from mega_brain_dagster.roots import Roots

if TYPE_CHECKING:
    from mega_brain_dagster.cells.events import Event
    from mega_brain_dagster.core.database import Row
    from mega_brain_dagster.documents.inventory import DocumentKind
    from mega_brain_dagster.documents.subjects import Catalogue
    from mega_brain_dagster.documents.writer import Written
    from mega_brain_dagster.registry.build import Build
    from mega_brain_dagster.registry.database import Registry
    from mega_brain_dagster.registry.integrity import CheckResult
    from mega_brain_dagster.search.index import IndexUpdate

Confirmation = Literal["missing_sources", "shared_sources"]
"""What only a person may allow: dropping the sources of a vanished inbox, or sharing ones that were private."""


@dataclass(slots=True)
class Changes:
    """What the steps of one run did. A step that is skipped adds nothing."""

    parsed: list[str] = field(default_factory=list)
    searched: list[str] = field(default_factory=list)
    checks: list["CheckResult"] = field(default_factory=list)
    """The results of the checks on the new registry."""
    triggers: list["Row"] = field(default_factory=list)
    """The lines that the trigger log gained."""
    index: "IndexUpdate | None" = None
    embedded: int = 0
    documents: dict["DocumentKind", "Written"] = field(default_factory=dict)
    report: bool = False
    events: list["Event"] = field(default_factory=list)
    """What the cells did or proposed."""


class Work:
    """What the steps of one run share: the roots, the builds of the registry, and the record of what was done."""

    def __init__(self, home: Home, confirmed: Collection[Confirmation] = ()) -> None:
        self.home = home
        self.confirmed = confirmed
        self.roots = Roots(home)
        self.changes = Changes()
        self.done: list[Step] = []
        """The steps that are up to date so far. The builds hold their tables."""
        self._builds: dict[Layer, Build] = {}
        self._catalogue: Catalogue | None = None
        self._registries: dict[bool, Registry] = {}

    def build(self, ceiling: Layer = "L3") -> "Build":
        """Return the build of the sources up to this layer, with the tables of the steps that are done."""
        from mega_brain_dagster.registry.build import Build, Inputs

        if ceiling not in self._builds:
            if not (manifest := load_manifest(self.home, "mentions")):
                raise MegaBrainError(f"The evidence in {self.home.evidence} is missing. Run `mega-brain run` again.")
            roots = self.roots
            inputs = Inputs(manifest, roots.vocabulary, roots.policy, roots.decisions, ceiling)
            self._builds[ceiling] = Build(self.home, inputs)
        for step in self.done:
            self._builds[ceiling].load(tables_folder(self.home, step.name, ceiling), step.tables)
        return self._builds[ceiling]

    def builds(self) -> Iterator["Build"]:
        """Yield the builds that a step works on: the whole one and, if a source is private, one that lacks those."""
        yield (whole := self.build())
        if whole.has_private_sources():
            yield self.build("L2")

    def derive(self, make: Callable[["Build"], None]) -> None:
        """Make the running step's tables in each build, and store them in place of those that it made before."""
        step = self._running
        remove_others(tables_folder(self.home, step.name), set())
        for build in self.builds():
            build.derive(make, step.tables, tables_folder(self.home, step.name, build.inputs.ceiling))

    def perform(self, step: "Step") -> None:
        """Run a step, whatever its receipt says."""
        self._running = step
        report_progress(self.home, step.name)
        step.run(self)

    def registry(self, *, private: bool) -> "Registry":
        """Return the published registry, whole or shared. It is opened once for all the steps after publishing."""
        from mega_brain_dagster.registry.database import open_registry

        if private not in self._registries:
            self._registries[private] = open_registry(self.home, private=private)
        return self._registries[private]

    def catalogue(self) -> "Catalogue":
        """Return the subjects of the published shared registry, which the documents and the report have in common."""
        from mega_brain_dagster.documents.subjects import Catalogue, shared_registry

        if not self._catalogue:
            with shared_registry(self.home, self.registry(private=False)) as registry:
                self._catalogue = Catalogue(registry)
        return self._catalogue

    def close(self) -> None:
        """Give back the memory of the builds, registries and catalogue. Each is opened again when it is asked for."""
        while self._builds:
            self._builds.popitem()[1].close()
        while self._registries:
            self._registries.popitem()[1].close()
        self._catalogue = None


@dataclass(frozen=True, slots=True)
class Step:
    """One step of the row, named after the asset that it makes."""

    name: str
    run: Callable[[Work], None]
    inputs: tuple[str, ...]
    """Roots, parts of roots, and earlier steps."""
    files: tuple[str, ...] | Callable[[Home], Iterable[Path]] = ()
    """What it leaves in the home, or glob patterns for that. It runs again when one is changed, added or deleted."""
    tables: tuple[str, ...] = ()
    """The tables that it leaves for later steps."""
    repeat: Callable[[Home], bool] = lambda _: False
    """Whether to run it although its receipt holds."""

    @property
    def parents(self) -> tuple[str, ...]:
        """Return the assets that it is made from."""
        return tuple(name.partition(".")[0] for name in self.inputs)

    def outputs(self, home: Home) -> Iterable[Path]:
        """Return the step's files as they are in the home now."""
        if self.tables:
            return tables_folder(home, self.name).glob("*/*.parquet")
        return self.files(home) if callable(self.files) else (f for glob in self.files for f in home.root.glob(glob))


def tables_folder(home: Home, step: str, ceiling: str = "") -> Path:
    """Return the folder in which a step stores its tables, for one build or for all."""
    return home.evidence / "tables" / step / ceiling
