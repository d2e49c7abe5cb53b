"""Insights: the tasks that a model reads, the checks of what it writes, and the store of what was sound."""
