"""People in a source: speakers, declared people, and names in running text."""

from mega_brain_dagster.detection.people.finder import People, find_people

__all__ = ["People", "find_people"]
