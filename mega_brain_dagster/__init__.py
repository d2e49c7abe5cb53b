"""Mega Brain: a cited registry of the roles, people, themes and concepts in an inbox of expert material.

The names in `__all__` and the module `definitions` are public. Every other module may change in any release.
"""

from importlib import import_module as _import_module
from typing import Any as _Any

_EXPORTS = {
    "MegaBrainError": "foundation.errors",
    "analyze_themes": "_api.detection",
    "ask": "_api.questions",
    "audit_layers": "_api.operations",
    "autonomous_process": "_api.operations",
    "bootstrap_registry": "_api.operations",
    "brief": "_api.questions",
    "check_agent_triggers": "_api.entities",
    "check_dossier_triggers": "_api.entities",
    "detect_people_in_text": "_api.detection",
    "detect_roles_in_text": "_api.detection",
    "execute_task": "_api.operations",
    "load_registry": "_api.entities",
    "normalize_entities_batch": "_api.entities",
    "normalize_entity": "_api.entities",
    "recall": "_api.search",
    "understand": "_api.questions",
    "validate_integrity": "_api.operations",
}
__all__ = list(_EXPORTS)


def __getattr__(name: str) -> _Any:
    """Import on first use, so that importing the package costs nothing."""
    if name not in _EXPORTS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(_import_module(f"{__name__}.{_EXPORTS[name]}"), name)


def __dir__() -> list[str]:
    return __all__
