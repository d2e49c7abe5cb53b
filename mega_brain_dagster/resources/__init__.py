"""What the assets, jobs and sensors are given: the home, and the right to write to it."""

from mega_brain_dagster.resources.brain import PROCESS_TAG, BrainResource, HomeResource

__all__ = ["PROCESS_TAG", "BrainResource", "HomeResource"]
