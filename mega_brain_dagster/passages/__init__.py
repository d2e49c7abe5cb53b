"""Passages: cutting them from chunks, scoring them, and filing the best as quotes on roles, themes and people."""
