"""Bytes to sources and their chunks."""
