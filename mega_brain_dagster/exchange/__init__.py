"""Exports of the registry, and imports of entities from outside the inbox."""
