"""The registry: duplicates, names, policy, journal and triggers, and how it is published and queried."""
