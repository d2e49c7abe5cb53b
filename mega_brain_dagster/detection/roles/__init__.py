"""Roles in text: titles by a grammar, activities that imply a role, and titles that no list holds."""

from mega_brain_dagster.detection.roles.detector import RoleDetector, role_detector
from mega_brain_dagster.detection.roles.importing import TitleImport, import_titles
from mega_brain_dagster.detection.roles.naming import RoleInfo
from mega_brain_dagster.detection.roles.vocabulary import RoleVocabulary, load_roles

__all__ = ["RoleDetector", "RoleInfo", "RoleVocabulary", "TitleImport", "import_titles", "load_roles", "role_detector"]
