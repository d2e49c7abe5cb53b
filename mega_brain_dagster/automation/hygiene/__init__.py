"""Keeping the brain sound: tasks for failures, flags for what misleads, and a ranking of what is missing."""
