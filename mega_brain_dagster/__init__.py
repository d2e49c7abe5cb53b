"""Mega Brain: a cited registry of the roles, people, themes and concepts in an inbox of expert material.

The names in `__all__` and the module `definitions` are public. Every other module may change in any release.
"""

from importlib import import_module as _import_module
from typing import Any as _Any

_EXPORTS = {
    "MegaBrainError": "core.errors",
    "analyze_themes": "api.detection",
    "ask": "api.questions",
    "audit_layers": "api.operations",
    "autonomous_process": "api.operations",
    "bootstrap_registry": "api.operations",
    "brief": "api.questions",
    "check_agent_triggers": "api.entities",
    "check_dossier_triggers": "api.entities",
    "detect_people_in_text": "api.detection",
    "detect_roles_in_text": "api.detection",
    "execute_task": "api.operations",
    "load_registry": "api.entities",
    "normalize_entities_batch": "api.entities",
    "normalize_entity": "api.entities",
    "recall": "api.search",
    "understand": "api.questions",
    "validate_integrity": "api.operations",
}
__all__ = list(_EXPORTS)


def __getattr__(name: str) -> _Any:
    """Import on first use, so that importing the package costs nothing."""
    if name not in _EXPORTS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(_import_module(f"{__name__}.{_EXPORTS[name]}"), name)


def __dir__() -> list[str]:
    return __all__
