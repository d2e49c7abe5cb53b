"""Personal names: their display form, their key, and how alike two of them are."""

from mega_brain_dagster.detection.names.blocking import similar_names
from mega_brain_dagster.detection.names.forms import format_person, is_placeholder, person_key
from mega_brain_dagster.detection.names.similarity import name_similarity

__all__ = ["format_person", "is_placeholder", "name_similarity", "person_key", "similar_names"]
