"""Recall: search over what is published, knowledge items, and what the user has asked us to remember."""
