"""Remembered items, and the record of what was asked."""
