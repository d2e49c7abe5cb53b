"""The pipeline as a plain catalogue, since nothing on this floor may import Dagster. A test holds it to the assets."""

from collections.abc import Mapping

STAGES: Mapping[str, tuple[str, ...]] = {
    "inbox_sources": (),
    "chunks": ("inbox_sources",),
    "counted_chunks": ("chunks",),
    "detected_roles": ("counted_chunks",),
    "normalized_entities": ("detected_roles",),
    "theme_assignments": ("normalized_entities",),
    "entity_registry": ("detected_roles", "normalized_entities", "theme_assignments"),
    "agent_triggers": ("entity_registry",),
    "dossier_triggers": ("entity_registry",),
    "agent_files": ("agent_triggers",),
    "dossiers": ("dossier_triggers",),
    "knowledge_items": ("entity_registry",),
    "search_index": ("entity_registry", "knowledge_items"),
    "decisions_log": ("agent_files", "dossiers", "entity_registry"),
    "report": ("agent_files", "dossiers"),
}
"""Each asset with those that it is made from, in an order in which they can run."""
