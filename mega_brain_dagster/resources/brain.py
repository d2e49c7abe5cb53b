"""The home as a Dagster resource."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

import dagster as dg
from pydantic import Field

from mega_brain_dagster.build.runs import run_stage, running, this_process, writing
from mega_brain_dagster.decisions.formats import refuse_newer_formats
from mega_brain_dagster.foundation.errors import MegaBrainError, describe_error
from mega_brain_dagster.foundation.home import Home
from mega_brain_dagster.resources.run_end import note_run_end

PROCESS_TAG = "mega_brain/process"


class HomeResource(dg.ConfigurableResource):  # type: ignore[type-arg]
    """The home, for what only reads it or takes the writer's place by itself."""

    path: str | None = Field(default=None, description="The home folder. By default MEGA_BRAIN_HOME, else ./data.")

    @property
    def home(self) -> Home:
        return Home.locate(self.path)


class BrainResource(HomeResource):
    """The home, held as its one writer for the whole run. Runs from the command line bypass Dagster's queue."""

    @contextmanager
    def yield_for_execution(self, context: dg.InitResourceContext) -> Iterator[Self]:
        if context.instance and context.run:
            context.instance.add_run_tags(context.run.run_id, {PROCESS_TAG: this_process()})
        with _as_failure(), writing(self.home):
            refuse_newer_formats(self.home)
            try:
                with running(self.home):
                    yield self
            finally:
                # Still as the writer, so that the status file is this run's.
                note_run_end(self.home, context)

    @contextmanager
    def stage(self, name: str) -> Iterator[Home]:
        """Wrap an asset's work: keeps the status file, obeys a cancel, and logs what fails."""
        with _as_failure(), run_stage(self.home, name):
            yield self.home


@contextmanager
def _as_failure() -> Iterator[None]:
    try:
        yield
    except (MegaBrainError, OSError) as error:
        raise dg.Failure(describe_error(error), allow_retries=False) from None
