"""The stages from inbox to published registry, as plain functions."""
