"""Concepts: named frameworks and coined terms."""

from mega_brain_dagster.detection.concepts.finder import find_concepts
from mega_brain_dagster.detection.concepts.naming import concept_key, format_concept

__all__ = ["concept_key", "find_concepts", "format_concept"]
