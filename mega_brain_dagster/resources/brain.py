"""The home as a Dagster resource."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

import dagster as dg
from pydantic import Field, PrivateAttr

from mega_brain_dagster.core.errors import MegaBrainError, describe_error
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.runs import run_stage, running, this_process, writing
from mega_brain_dagster.pipeline import Refresh, begin_refresh
from mega_brain_dagster.resources.run_end import note_run_end
from mega_brain_dagster.verifying import verify

PROCESS_TAG = "mega_brain/process"


class HomeResource(dg.ConfigurableResource):  # type: ignore[type-arg]
    """The home, for jobs that only read it or that take the writer's lock by themselves."""

    path: str | None = Field(default=None, description="The home folder. By default MEGA_BRAIN_HOME, else ./data.")

    @property
    def home(self) -> Home:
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
    verify: bool = Field(
        default=False, description="First compare what is up to date with a fresh build, and repair what differs."
    )
    _refresh: Refresh = PrivateAttr()

    @property
    def refresh(self) -> Refresh:
        """This run's pass over the steps."""
        return self._refresh

    @contextmanager
    def yield_for_execution(self, context: dg.InitResourceContext) -> Iterator[Self]:
        self.setup_for_execution(context)
        with as_failure(), writing(self.home):
            warnings = begin_refresh(self.home, sources_accepted=self.accept_missing_sources)
            with running(self.home):
                try:
                    differing = verify(self.home) if self.verify else {}
                    for warning in (*warnings, *differing.values()):
                        if context.log:
                            context.log.warning(warning)
                    self._refresh = Refresh(self.home, force=differing, sources_accepted=self.accept_missing_sources)
                    yield self
                finally:
                    note_run_end(self.home, context)

    @contextmanager
    def stage(self, name: str) -> Iterator[Home]:
        """Wrap an asset's work: keeps the status file, obeys a cancel, and logs what fails."""
        with as_failure(), run_stage(self.home, name):
            yield self.home


@contextmanager
def as_failure() -> Iterator[None]:
    """Show an error that a user can mend as its message alone."""
    try:
        yield
    except (MegaBrainError, OSError) as error:
        raise dg.Failure(describe_error(error), allow_retries=False) from None
