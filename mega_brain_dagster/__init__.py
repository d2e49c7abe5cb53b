"""Mega Brain: a cited registry of the roles, people, themes and concepts in an inbox of expert material.

The names in `__all__` and the module `definitions` are public. Every other module may change in any release.
"""

from typing import Any as _Any

__all__ = [
    "MegaBrainError",
    "analyze_themes",
    "ask",
    "audit_layers",
    "autonomous_process",
    "bootstrap_registry",
    "brief",
    "check_agent_triggers",
    "check_dossier_triggers",
    "detect_people_in_text",
    "detect_roles_in_text",
    "execute_task",
    "load_registry",
    "normalize_entities_batch",
    "normalize_entity",
    "recall",
    "understand",
    "validate_integrity",
    "verify",
]


def __getattr__(name: str) -> _Any:
    """Import a public name on its first use, so that importing the package costs nothing."""
    match name:
        case "MegaBrainError":
            from mega_brain_dagster.core import errors

            return getattr(errors, name)
        case "ask" | "brief" | "recall" | "understand" | "verify":
            from mega_brain_dagster.api import questions

            return getattr(questions, name)
        case "audit_layers" | "autonomous_process" | "bootstrap_registry" | "execute_task" | "validate_integrity":
            from mega_brain_dagster.api import operations

            return getattr(operations, name)
        case _ if name in __all__:
            from mega_brain_dagster.api import entities

            return getattr(entities, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
