"""The index, and ranking passages for a query."""
