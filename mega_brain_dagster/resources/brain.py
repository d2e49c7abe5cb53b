"""The home as a Dagster resource."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Self

import dagster as dg
from pydantic import Field, PrivateAttr

from mega_brain_dagster.checks import differing_tables
from mega_brain_dagster.core.errors import MegaBrainError, describe_error
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.runs import run_stage, running, this_process
from mega_brain_dagster.evidence.manifest import forget_listing, save_listing
from mega_brain_dagster.pipeline import ASSET_INPUTS, Run, outdated_assets, start_run
from mega_brain_dagster.registry.journal import journal_warnings
from mega_brain_dagster.resources.history import quick_sqlite, unheard_events
from mega_brain_dagster.resources.run_end import note_run_end
from mega_brain_dagster.roots import ROOTS, Roots
from mega_brain_dagster.steps import STEPS, row_before
from mega_brain_dagster.work import Confirmation, Work

PROCESS_TAG = "mega_brain/process"


class HomeResource(dg.ConfigurableResource):  # type: ignore[type-arg]
    """The home, for jobs that only read it or that take the writer's lock by themselves."""

    path: str | None = Field(default=None, description="The home folder. By default MEGA_BRAIN_HOME, else ./data.")

    @property
    def home(self) -> Home:
        """Return the home that this resource names."""
        return Home.locate(self.path)

    def setup_for_execution(self, context: dg.InitResourceContext) -> None:
        """Tag the run with its process, so that the sensor can tell when that was killed."""
        if context.instance and context.run:
            context.instance.add_run_tags(context.run.run_id, {PROCESS_TAG: this_process()})


class BrainResource(HomeResource):
    """The home, with its writer's lock held for the whole run. Runs from the command line bypass Dagster's queue."""

    accept_missing_sources: bool = Field(
        default=False, description="Confirm that the sources of a missing or emptied inbox are to be dropped."
    )
    accept_shared_sources: bool = Field(
        default=False, description="Confirm that sources which were private are to be shared."
    )
    verify: bool = Field(
        default=False, description="Hash every file of the inbox again, and compare the registry with a fresh build."
    )
    _run: Run = PrivateAttr()

    @property
    def run(self) -> Run:
        """Return this run's pass along the row of steps."""
        return self._run

    def observe(self, root: str) -> str:
        """Read a root, and return its version. A fault in it fails the asset, with the file and line."""
        with as_failure(), run_stage(self.home, root):
            return self._run.version(root)

    def make(self, step_function: Callable[[Work], None]) -> str:
        """Run a step, unless its receipt shows it to be up to date, and return the version of what it made."""
        name = next(step.name for step in STEPS if step.run is step_function)
        with as_failure(), run_stage(self.home, name):
            return self._run.update(name).version

    @contextmanager
    def yield_for_execution(self, context: dg.InitResourceContext) -> Iterator[Self]:
        """Hold the writer's lock and keep the status file from before the first step until after the last."""
        self.setup_for_execution(context)
        accepted: dict[Confirmation, bool] = {
            "missing_sources": self.accept_missing_sources,
            "shared_sources": self.accept_shared_sources,
        }
        with (
            as_failure(),
            start_run(self.home, [name for name in accepted if accepted[name]]) as run,
            running(self.home),
            quick_sqlite(),
        ):
            self._run = run
            try:
                for warning in (*journal_warnings(self.home), *(self._verify() if self.verify else ())):
                    if context.log:
                        context.log.warning(warning)
                if context.instance and context.run:
                    self._make_inputs(context.instance, context.run)
                yield self
            finally:
                note_run_end(self.home, context)

    def _make_inputs(self, instance: dg.DagsterInstance, run: dg.DagsterRun) -> None:
        """Bring up to date what the selected assets are made from, and tell Dagster of each step and root that changed.

        This comes before the first asset, since Dagster reads the versions of an asset's inputs as that asset starts.
        """
        selected = set(run.step_keys_to_execute or ASSET_INPUTS)
        others = [step.name for step in row_before(selected) if step.name not in selected]
        versions = {}
        try:
            for name in ROOTS.keys() - selected:
                with suppress(MegaBrainError):  # It fails the first step that needs it.
                    versions[name] = self._run.version(name)
            for name in others:
                with run_stage(self.home, name):
                    versions[name] = self._run.update(name).version
        finally:
            for event in unheard_events(instance, versions, self._run.version):
                instance.report_runless_asset_event(event)

    def _verify(self) -> Iterator[str]:
        """Distrust the inbox's stamps and the stored tables, and yield a warning for each difference that is found."""
        stamped = Roots(self.home).listing
        forget_listing(self.home)
        if self._run.roots.listing.state != stamped.state:
            yield "A file in the inbox has changed, although its size and times have not. This run reads it again."
        elif "entity_registry" not in outdated_assets(self.home, self._run.roots) and (
            tables := differing_tables(self.home)
        ):
            self._run.forced.update(["entity_registry", *(step.name for step in STEPS if step.tables)])
            yield f"The registry differs from a fresh build, in {', '.join(tables)}. This run repairs that."
        save_listing(self.home, self._run.roots.listing)


@contextmanager
def as_failure() -> Iterator[None]:
    """Show an error that a user can mend as its message alone."""
    try:
        yield
    except (MegaBrainError, OSError) as error:
        raise dg.Failure(describe_error(error), allow_retries=False) from None
